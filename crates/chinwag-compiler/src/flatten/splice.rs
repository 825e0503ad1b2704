//! Splices the pieces of a row from their sources, under the new names.

use std::ops::Range;

use chinwag::view::{At, BaseType, Destination, Expr, Place, Scope, Source, SymbolKind, Term, Way};
use chinwag_syntax::{
    AssignOp, Assigned, Assignment, AttributeKind, BinaryOp, ExprKind, Override, RowKind, Speaker,
    Str, guarded, guarded_choice, quote, speaker_spelling,
};

use super::names::Key;
use super::page::SourceRow;
use super::{Flattener, Written};
use crate::emit::{Meaning, TempName};
use crate::interface::speaker_name;

impl<'s> Flattener<'s> {
    /// A range of a row, with each name as the flattened script spells it.
    pub(super) fn splice(&mut self, row: SourceRow<'s>, range: Range<usize>) -> String {
        let (page, mut out, mut done) = (row.page, String::new(), range.start);
        for (_, &(span, meaning)) in page.names.range(range.start as u32..range.end as u32) {
            let (mut replaced, written) = (span.range(), page.source(span));
            let new = match meaning {
                Meaning::Import(import) => match row.instance.import(import).declared() {
                    Some(own) if !own.is_global() => {
                        self.include(own.instance);
                        self.names.of(own)
                    }
                    global => {
                        self.found.globals.extend(global.map(|it| it.name()));
                        continue;
                    }
                },
                Meaning::Local => {
                    let temp = page.temps.get(&span.start).and_then(|&name| match name {
                        TempName::Own(index) => Some(row.instance.temp(index)),
                        TempName::Borrowed(import) => row.instance.import(import).borrowed_temp(),
                    });
                    match temp {
                        Some(temp) => self.names.temp(temp),
                        None => self.names.give(self.root, Key::Local, written),
                    }
                }
                Meaning::Speaker => {
                    let name = Str { span, quoted: written.starts_with('"') };
                    self.found.speakers.insert(speaker_name(name, page.text).into());
                    // A mod's global would hide a speaker of the game's.
                    if self.root.story.find_global(SymbolKind::Global, written).is_none() {
                        continue;
                    }
                    quote(written)
                }
                Meaning::Asked(op) => {
                    self.asked(row.instance.expression(op)).unwrap_or_else(|| {
                        let start =
                            page.text[..replaced.start].rfind("seen").unwrap_or(replaced.start);
                        replaced = start..page.after(')', span.end);
                        "false".into()
                    })
                }
            };
            out.extend([&page.text[done..replaced.start], &new]);
            done = replaced.end;
        }
        (out + &page.text[done..range.end]).trim().to_owned()
    }

    /// The place that an expression names, unless it is the `seen` of a mark that nothing sets.
    fn asked(&mut self, question: Expr<'s>) -> Option<String> {
        use Term::{Available, Section, Seen, Visits};
        let (Seen(target) | Visits(target) | Available(target) | Section(target)) = question.term()
        else {
            return None;
        };
        let heir = target.successor();
        let keeps_mark = heir.is_remembered() && heir.identity().pos == target.identity().pos;
        (heir.is_section() || keeps_mark && heir.is_live()).then(|| self.name_of(heir))
    }

    /// A section or statement as a target, which the script must therefore have.
    pub(super) fn name_of(&mut self, target: At<'s>) -> String {
        let root = target.root();
        if !root.is_section() && !root.is_on_end() {
            return self.nothing().1;
        }
        self.include(root.instance());
        self.found.anchors.insert(target.pos);
        match target.section() {
            Some(section) => self.names.of(section),
            None => self.names.id(target),
        }
    }

    /// A section with an empty menu, and its one hidden choice. They stand for an offered menu
    /// whose choices are all removed, and for a statement whose override was skipped.
    pub(super) fn nothing(&mut self) -> (String, String) {
        self.found.needs_nothing = true;
        let id = self.names.give(self.root, Key::Id(u32::MAX), "nothing");
        (self.names.helper(self.root, "nothing"), id)
    }

    /// Where a jump or call leads, with its arguments.
    pub(super) fn destination(&mut self, leap: At<'s>, way: Way<'s>) -> Written<String> {
        // The jump at the end of a choice or `redirect` is on that one's row.
        let holder = way.written.written_parent().filter(|_| way.written.is_implied());
        let row = self.row(holder.unwrap_or(way.written))?;
        let name = match way.destination() {
            Destination::Fixed(target) => {
                self.check_landing(row, target.landing());
                self.check_candidate(row, leap, target);
                self.entrance(leap, target)
            }
            Destination::Computed(_) => String::new(),
        };
        Ok(name + &self.after_target(row))
    }

    /// What follows the name of a row's target: its arguments, or all of a `{value}`.
    pub(super) fn after_target(&mut self, row: SourceRow<'s>) -> String {
        let tree = &row.page.script.tree;
        let target = if let RowKind::Jump(target)
        | RowKind::Call(target)
        | RowKind::Offer(target)
        | RowKind::Choice { target: Some(target), .. }
        | RowKind::Override { action: Override::Redirect(target), .. } = row.kind()
        {
            tree[target]
        } else if let RowKind::Set(assignment) = row.kind()
            && let Assigned::Result(target) = tree[assignment].value
        {
            tree[target]
        } else {
            return String::new();
        };
        self.splice(row, target.id.unwrap_or(target.path).end as usize..row.head().end)
    }

    /// A row that may store a value, with `call` in place of any call that it keeps.
    pub(super) fn assignment(
        &mut self,
        at: At<'s>,
        row: SourceRow<'s>,
        call: Option<String>,
    ) -> String {
        let (page, head) = (row.page, row.head());
        let RowKind::Set(assignment) = row.kind() else {
            return call.unwrap_or_else(|| self.splice(row, head));
        };
        let Assignment { is_temp, name, op, .. } = page.script.tree[assignment];
        let place = at.statement().written_place().and_then(Expr::place);
        // Only a `temp` has a type, and only a `set` an `of`, which may hold an `=`.
        let value = page.after('=', name.end);
        let start = match place {
            // Overrides may have taken away the row that declared it, or may come before that.
            Some(Place::Temp(temp))
                if op == AssignOp::Set
                    && self.declared.insert(temp.key())
                    && temp.declared_at().pos != at.pos =>
            {
                let declaration = format!("temp {}: {} =", self.names.temp(temp), temp.ty());
                if at.is_each() {
                    self.warn(row, "this is the first to set a `temp`, which a row with `[for]` cannot declare");
                }
                declaration
            }
            Some(Place::Local { .. }) if is_temp => {
                format!("set {} =", self.splice(row, name.range()))
            }
            Some(Place::Variable { .. } | Place::Local { .. } | Place::Temp(_)) | None => {
                if call.is_none() {
                    return self.splice(row, head);
                }
                self.splice(row, head.start..value)
            }
        };
        format!("{start} {}", call.unwrap_or_else(|| self.splice(row, value..head.end)))
    }

    /// What stands before a line's colon. A param is shown as whoever it stands for.
    pub(super) fn speaker(&mut self, row: SourceRow<'s>, who: Option<Expr>) -> String {
        let RowKind::Line { speaker, .. } = row.kind() else { return String::new() };
        let is_param = |who: &Expr| {
            matches!(who.term(), Term::Read { source: Source::Param(_), ty: BaseType::Speaker, .. })
        };
        match (speaker, who.filter(is_param).and_then(Expr::constant)) {
            (Speaker::Narrator | Speaker::Last, _) => String::new(),
            (Speaker::Named(_), Some(fixed)) => speaker_spelling(&fixed.to_string()),
            (Speaker::Named(name), None) => self.splice(row, name.span.range()),
            (Speaker::Value(expr), _) => {
                format!("{{{}}}", self.splice(row, row.page.script.tree[expr].span.range()))
            }
        }
    }

    /// The text of a line or choice, as it is worded by now.
    pub(super) fn wording(&mut self, at: At<'s>) -> Written<String> {
        let row = self.row(at.wording())?;
        let (page, tree, head) = (row.page, &row.page.script.tree, row.head());
        let mut range = head.start + 1..head.end;
        let piece_start = row.get().and_then(|it| tree.piece_start(it, page.text));
        if let Some(start) = piece_start {
            range.start = start;
        } else if let RowKind::Override { target, .. } = row.kind() {
            range.start = page.after(':', tree[target].last_word_end(tree));
        } else if let RowKind::Choice { target: Some(target), .. } = row.kind() {
            range.end =
                page.text[..tree[target].span.start as usize].rfind("->").unwrap_or(head.end);
        } else if let RowKind::Line { speaker, is_ditto: false, direction, .. } = row.kind() {
            range.start = match speaker {
                _ if !direction.is_empty() => page.after(':', direction.end),
                Speaker::Named(name) => page.after(':', name.span.end),
                Speaker::Value(expr) => page.after(':', tree[expr].span.end),
                Speaker::Narrator | Speaker::Last => range.start,
            };
        }
        self.check_language(row, at.text())?;
        // An arrow that was plain text in its own module may name a section in this one.
        let typed = &page.text[range.clone()];
        let blanks = &typed[..piece_start.map_or(0, |_| typed.len() - typed.trim_start().len())];
        let words = [blanks, guarded(self.splice(row, range)).trim_start()].concat();
        Ok(if at.is_choice() { guarded_choice(words) } else { words })
    }

    /// All that a statement must pass, in the order in which play tests it.
    pub(super) fn conditions(&mut self, at: At<'s>, own: SourceRow<'s>) -> Written<String> {
        let unspent = self.unspent(at, own);
        let mut terms = Vec::from_iter(self.added_term(at, own, unspent).map(|term| (term, false)));
        for row in [Ok(own)].into_iter().chain(Vec::from_iter(at.guards().map(|it| self.row(it)))) {
            let row = row?;
            let attributes = row.attributes().iter();
            let mut written = Vec::from_iter(attributes.filter_map(|attribute| {
                if let AttributeKind::If(expr) = attribute.kind { Some(expr) } else { None }
            }));
            if let RowKind::If(expr) | RowKind::ElseIf(expr) = row.kind() {
                written.push(expr);
            }
            for expr in written.into_iter().map(|expr| row.page.script.tree[expr]) {
                let is_loose = matches!(
                    expr.kind,
                    ExprKind::If { .. } | ExprKind::Binary { op: BinaryOp::Or, .. }
                );
                terms.push((self.splice(row, expr.span.range()), is_loose));
            }
        }
        let is_alone = terms.len() == 1;
        let fit = |(term, is_loose)| if is_loose && !is_alone { format!("({term})") } else { term };
        Ok(Vec::from_iter(terms.into_iter().map(fit)).join(" and "))
    }

    /// The test that no other copy of a `[once per game]` statement has run.
    fn unspent(&mut self, at: At<'s>, row: SourceRow) -> Option<String> {
        let once = at.once().filter(|once| once.scope == Scope::Game)?;
        let mark = at.mark_key(Scope::Game);
        let copies = self.found.copies.entry(mark).or_default();
        copies.insert(at.pos);
        if copies.len() == 1 {
            return None;
        }
        if at.is_each() {
            self.warn(
                row,
                "several uses share this `[once per game]` for each item, which one script cannot \
                say; in the flattened one, each copy has its own",
            );
            return None;
        } else if once.when_shown {
            self.warn(
                row,
                "several uses share this `[once shown per game]`, which one script \
                cannot say; in the flattened one, the other copies go only when one is picked",
            );
        }
        Some(format!("not {}", self.names.helper_at(at.go(mark), "spent")))
    }

    /// A statement's attributes but for its `[if]` and its id, each with a blank before it.
    pub(super) fn attributes(&mut self, at: At<'s>, row: SourceRow<'s>) -> Written<String> {
        let (reword, is_reworded) = (self.row(at.wording())?, at.wording().pos != at.pos);
        let new_data = reword.attributes().iter().filter(|_| is_reworded);
        let new_data = Vec::from_iter(new_data.filter_map(|attribute| {
            let AttributeKind::Data(pair) = attribute.kind else { return None };
            Some((reword.page.source(pair.key), attribute.span))
        }));
        let mut out = String::new();
        for attribute in row.attributes() {
            use AttributeKind::*;
            let is_kept = match attribute.kind {
                // A former name is of use only to the story's own saves.
                If(_) | Id(_) | Was(_) | FormerId(_) | Over(_) => false,
                Priority(_) => priority(at) != 0,
                Cooldown(_) | Weight(_) => may_be_picked(at),
                In(pool) => self.is_member(at) && self.found.pools.contains(row.page.source(pool)),
                // That recording is of the old words.
                Data(pair) if is_reworded && row.page.source(pair.key) == "voice" => false,
                Data(pair) => new_data.iter().all(|new| new.0 != row.page.source(pair.key)),
                Once { .. } | Needs(_) | Fallback | Say(_) | For { .. } | RunsOn { .. } => true,
            };
            if is_kept {
                out.extend([" ", &self.splice(row, attribute.span.range())]);
            }
        }
        new_data
            .iter()
            .for_each(|&(_, span)| out.extend([" ", &self.splice(reword, span.range())]));
        Ok(out)
    }
}

/// Only a section or the child of a `pick` may have a priority, cooldown or weight.
fn may_be_picked(at: At) -> bool {
    !at.is_removed() && at.parent().is_none_or(At::is_pick)
}

/// Its priority in the script.
pub(super) fn priority(at: At) -> i32 {
    if may_be_picked(at) { at.priority() } else { 0 }
}
