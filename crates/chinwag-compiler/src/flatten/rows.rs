//! Splices the pieces of a row from their sources, under the new names.

use std::ops::Range;

use chinwag::format::{
    BindingKind, Declared, NodeKind, Once, OpCode, Pos, Role, Root, Scope, SymbolKind,
};
use chinwag::view::At;
use chinwag_syntax::{
    AttributeKind, BinaryOp, ExprId, ExprKind, Row, RowKind, Span, Speaker, guarded,
    guarded_choice, speaker_spelling,
};

use super::names::Space;
use super::page::section_symbol;
use super::{Flattener, Written};
use crate::emit::Meaning;

impl<'s> Flattener<'s> {
    /// A range of an instance's source, with each name as the flattened script spells it.
    pub(super) fn splice(&mut self, instance: u32, range: Range<usize>) -> Written<String> {
        let page = self.page(instance)?;
        let (mut out, mut done) = (String::new(), range.start);
        for (_, &(span, meaning)) in page.trace.names.range(range.start as u32..range.end as u32) {
            let mut replaced = span.range();
            let new = match meaning {
                Meaning::Import(import) => self.value_name(instance, import),
                Meaning::Local => Some(self.names.local(page.source(span))),
                Meaning::Speaker => {
                    self.found
                        .speakers
                        .add((self.story.instance_record(instance).module, span.start));
                    None
                }
                Meaning::Asked(op) => {
                    let asker = self.story.at(Pos { instance, node: 0 });
                    let op = asker.code.ops.at(op);
                    if op.code() == OpCode::Section {
                        self.found.entrances.insert(asker.resolve(op.a).pos);
                    }
                    self.asked_name(asker.resolve(op.a)).or_else(|| {
                        let start = page.text[..replaced.start].rfind("seen")?;
                        replaced = start..page.after(')', span.end);
                        Some("false".into())
                    })
                }
            };
            if let Some(new) = new {
                out.extend([&page.text[done..replaced.start], &new]);
                done = replaced.end;
            }
        }
        out += &page.text[done..range.end];
        Ok(out.trim().to_owned())
    }

    /// Absent for what is visible everywhere, which keeps its name.
    fn value_name(&mut self, instance: u32, index: u32) -> Option<String> {
        let (story, code) = (self.story, self.story.code_of(instance));
        let (import, importer) = (code.imports.at(index), story.instance_record(instance));
        let (kind, name) = (SymbolKind::from_byte(import.kind), code.text.at(import.name));
        // A patch has the variables of its module's shared copy.
        let home_of = |instance| match story.instance_record(instance) {
            layer if layer.role() == Role::Layer => layer.module,
            _ => instance,
        };
        let root = match Root::from_byte(import.root) {
            Root::Global => {
                self.found.globals.add(story.find_global(kind, name)?);
                return None;
            }
            Root::Home => home_of(instance),
            Root::Patched => home_of(importer.parent),
            Root::Module => {
                let module = code.text.at(import.module);
                let origin = story.module_name(importer.module).split_once(':');
                let own = origin
                    .and_then(|(origin, _)| story.find_instance(&format!("{origin}:{module}")));
                own.or_else(|| story.find_instance(module))?
            }
        };
        let mut aliases = code.text.at(import.path).split('.').filter(|alias| !alias.is_empty());
        let owner = aliases.try_fold(root, |user, alias| {
            Some(
                story.used_instance(user, story.code_of(user).find_symbol(SymbolKind::Use, alias)?),
            )
        })?;
        self.include(owner);
        let symbol = story.code_of(owner).find_symbol(kind, name)?;
        Some(self.names.symbol(Declared { instance: owner, symbol }))
    }

    /// The target of `seen`, `visits` or `available`, unless that is a statement that never runs.
    fn asked_name(&mut self, target: At<'s>) -> Option<String> {
        let heir = target.successor();
        let keeps_mark = heir.is_live() && heir.identity().pos == target.identity().pos;
        keeps_mark.then(|| self.target_name(heir))
    }

    pub(super) fn target_name(&mut self, target: At<'s>) -> String {
        if matches!(target.root().kind(), NodeKind::Use | NodeKind::Patch) {
            return format!("@{}", self.nothing(Space::Id));
        }
        self.include(target.root().pos.instance);
        if target.kind() == NodeKind::Section {
            let symbol = section_symbol(target);
            return self.names.symbol(Declared { instance: target.pos.instance, symbol });
        }
        self.found.anchors.insert(target.pos);
        format!("@{}", self.names.id(target.pos))
    }

    /// A section with an empty menu, or its one hidden choice. It stands for an offered menu whose
    /// choices are all removed, and for a statement whose override was skipped.
    pub(super) fn nothing(&mut self, space: Space) -> String {
        self.found.needs_nothing = true;
        self.names.for_instance(self.root, space as u32, space, "nothing")
    }

    /// Where a jump, call or offer leads, with its arguments.
    pub(super) fn destination(&mut self, leap: At<'s>) -> Written<String> {
        let way = leap.redirect().unwrap_or(leap);
        let page = self.page(way.pos.instance)?;
        let name = match leap.computed_way() {
            Some(_) => String::new(),
            None => self.entrance(leap, way.target().landing())?,
        };
        let Some(row) = page.row_of(way) else { return Ok(name) };
        let target = match row.kind {
            RowKind::Jump(target)
            | RowKind::Call(target)
            | RowKind::Choice { target: Some(target), .. }
            | RowKind::Override { action: chinwag_syntax::Override::Redirect(target), .. } => {
                page.script.tree[target]
            }
            _ => return Ok(name),
        };
        let end_of_name = target.id.unwrap_or(target.path).end as usize;
        Ok(name + &self.splice(way.pos.instance, end_of_name..page.head(row).end)?)
    }

    /// What stands before a line's colon.
    pub(super) fn speaker(&mut self, instance: u32, speaker: Speaker) -> Written<String> {
        let page = self.page(instance)?;
        Ok(match speaker {
            Speaker::Narrator => String::new(),
            Speaker::Named(name) => match self.fixed_speaker(instance, name.span)? {
                Some(fixed) => speaker_spelling(fixed),
                None => self.splice(instance, name.span.range())?,
            },
            Speaker::Value(expr) => {
                format!("{{{}}}", self.splice(instance, page.script.tree[expr].span.range())?)
            }
        })
    }

    /// Who a param stands for, if that is someone named outright.
    fn fixed_speaker(&self, mut instance: u32, name: Span) -> Written<Option<&'s str>> {
        let story = self.story;
        let Some(&(_, Meaning::Import(mut import))) =
            self.page(instance)?.trace.names.get(&name.start)
        else {
            return Ok(None);
        };
        // Each step leads to a user, or to another param of one module.
        for _ in 0..story.links.bindings.len() {
            let binding = story.binding(story.instance_record(instance), import);
            let (code, is_param) =
                (story.code_of(binding.a), binding.kind() == BindingKind::Constant);
            match code.ops.at(binding.b) {
                op if is_param && op.code() == OpCode::Read => {
                    (instance, import) = (binding.a, op.a)
                }
                op if is_param && op.code() == OpCode::Constant => {
                    return Ok(Some(code.text.at(op.run())));
                }
                _ => break,
            }
        }
        Ok(None)
    }

    /// The text of a line or choice, as it is worded by now.
    pub(super) fn wording(&mut self, statement: At<'s>) -> Written<String> {
        let wording = statement.wording();
        let page = self.page(wording.pos.instance)?;
        let Some(row) = page.row_of(wording) else { return Ok(String::new()) };
        let (tree, head) = (&page.script.tree, page.head(row));
        let range = match row.kind {
            RowKind::Override { target, .. } => page.after(':', tree[target].span.end)..head.end,
            RowKind::Choice { target: Some(target), .. } => {
                let arrow = page.text[..tree[target].span.start as usize].rfind("->");
                head.start + 1..arrow.unwrap_or(head.end)
            }
            RowKind::Line { speaker: Speaker::Named(name), continues: false, .. } => {
                page.after(':', name.span.end)..head.end
            }
            RowKind::Line { speaker: Speaker::Value(expr), continues: false, .. } => {
                page.after(':', tree[expr].span.end)..head.end
            }
            _ => head.start + 1..head.end,
        };
        // An arrow that was plain text in its own module may name a section in this one.
        let words = guarded(self.splice(wording.pos.instance, range)?);
        Ok(if statement.kind() == NodeKind::Choice { guarded_choice(words) } else { words })
    }

    /// A condition, and whether it needs brackets beside an `and`.
    fn condition(&mut self, instance: u32, expr: ExprId) -> Written<(String, bool)> {
        let expr = self.page(instance)?.script.tree[expr];
        let is_loose =
            matches!(expr.kind, ExprKind::If { .. } | ExprKind::Binary { op: BinaryOp::Or, .. });
        Ok((self.splice(instance, expr.span.range())?, is_loose))
    }

    fn own_condition(&mut self, at: At<'s>) -> Written<Option<(String, bool)>> {
        let page = self.page(at.pos.instance)?;
        let mut attributes = page.row_of(at).into_iter().flat_map(|row| page.attributes(row));
        let expr = attributes.find_map(|attribute| match attribute.kind {
            AttributeKind::If(expr) => Some(expr),
            _ => None,
        });
        expr.map(|expr| self.condition(at.pos.instance, expr)).transpose()
    }

    /// All that a statement must pass, in the order in which play tests it. `branch` is the
    /// condition of an `if` or `else if`.
    pub(super) fn conditions(&mut self, at: At<'s>, branch: Option<ExprId>) -> Written<String> {
        let mut terms =
            Vec::from_iter(self.shared_mark(at)?.map(|spent| (format!("not {spent}"), false)));
        terms.extend(self.own_condition(at)?);
        terms.extend(branch.map(|expr| self.condition(at.pos.instance, expr)).transpose()?);
        for guard in at.guards() {
            terms.extend(self.own_condition(guard)?);
        }
        let is_alone = terms.len() == 1;
        let fit = |(term, is_loose)| if is_loose && !is_alone { format!("({term})") } else { term };
        Ok(terms.into_iter().map(fit).collect::<Vec<_>>().join(" and "))
    }

    /// The `let` that tells whether any copy of a `[once per game]` statement has run.
    fn shared_mark(&mut self, at: At<'s>) -> Written<Option<String>> {
        let once = match at.kind() {
            NodeKind::Menu => None,
            NodeKind::Choice => at.own_once().or(at.menu().and_then(At::own_once)),
            _ => at.own_once(),
        };
        let Some(Once { scope: Scope::Game, when_shown }) = once else { return Ok(None) };
        let original = Pos { instance: at.identity().instance.module, ..at.identity().pos };
        let copies = self.found.copies.entry(original).or_default();
        if self.is_rehearsal {
            copies.push(at.pos);
        }
        let &[first, _, ..] = copies.as_slice() else { return Ok(None) };
        if when_shown && first == at.pos {
            let message = "several uses share this `[once shown per game]`, which one script cannot say; \
                in the flattened one, the other copies go only when one is picked";
            self.warn(at, message)?;
        }
        Ok(Some(self.names.for_statement(first, Space::Value, "spent")))
    }

    /// A row's attributes but for its `[if]` and its id, each with a blank before it.
    pub(super) fn other_attributes(&mut self, at: At<'s>, row: &Row) -> Written<String> {
        let (page, wording) = (self.page(at.pos.instance)?, at.wording());
        let reworder = self.page(wording.pos.instance)?;
        let reword = reworder.row_of(wording).filter(|_| wording.pos != at.pos);
        let new_data = reword.into_iter().flat_map(|row| reworder.attributes(row));
        let new_data: Vec<_> = new_data
            .filter_map(|attribute| match attribute.kind {
                AttributeKind::Data(pair) => Some((reworder.source(pair.key), attribute.span)),
                _ => None,
            })
            .collect();
        let mut out = String::new();
        for attribute in page.attributes(row) {
            let is_kept = match attribute.kind {
                AttributeKind::If(_) | AttributeKind::Id(_) => false,
                AttributeKind::Was(_) => at.pos.instance == self.root,
                AttributeKind::Priority(_) => {
                    at.parent().is_none_or(|parent| parent.kind() == NodeKind::Pick)
                }
                AttributeKind::Data(pair) => {
                    new_data.iter().all(|new| new.0 != page.source(pair.key))
                }
                _ => true,
            };
            if is_kept {
                out.extend([" ", &self.splice(at.pos.instance, attribute.span.range())?]);
            }
        }
        out.extend(new_data.iter().flat_map(|&(_, span)| [" ", reworder.source(span)]));
        Ok(out)
    }
}
