//! Takes a section, a variable or a pool to another module.
//!
//! First each reference is mended where it stands, and then the rows are cut and pasted.

use std::iter::successors;
use std::ops::Range;

use chinwag::view::SymbolKind;
use chinwag_compiler::{Mention, Symbol};
use chinwag_syntax::{AttributeKind, Node, Override, Row, RowKind, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use super::refusals::{check_compiles, check_meanings, check_not_former, check_readable};
use super::{Renaming, insertion, keeping, line_end, module, pools, trial, was, without_was};
use crate::language::index::{Index, home_of, name_of};
use crate::row::RowRef;
use crate::{Script, TextEdit, Workspace, apply_edits, module_of};

struct Move<'a> {
    index: &'a Index<'a>,
    source: Script<'a>,
    /// The two modules, as the story names them.
    from: String,
    to: String,
    /// The section's header, or the declaration.
    row: usize,
    /// The rows that go. Declarations that stand in a section are no part of it.
    rows: FxHashSet<usize>,
    names: FxHashMap<Symbol, Symbol>,
}

/// Moves something to the end of the module `to`, which is made if need be.
pub fn move_symbol(workspace: &Workspace, symbol: &Symbol, to: &str) -> Result<Renaming, String> {
    use SymbolKind::*;
    check_compiles(workspace, "first mend this error")?;
    let (index, name) = (Index::of(workspace).ok_or("there is no such script")?, name_of(symbol));
    if !matches!(symbol, Symbol::Declared { kind: Section | Var | Global | Let | Pool, .. }) {
        return Err(format!("`{name}` cannot be moved: only a section, a variable or a pool can"));
    }
    let (source, span) = match index.declarations(symbol)[..] {
        [(script, span)] if index.is_own(script) => (script, span),
        [_, _, ..] => return Err(format!("`{name}` is declared in several modules")),
        _ => return Err(format!("`{name}` belongs to the game, not to this mod")),
    };
    let target =
        workspace.scripts().find(|it| module_of(it.file()) == chinwag_syntax::composed(to));
    let file =
        target.map_or_else(|| module::free_file(&index, to, None), |it| Ok(it.file().into()))?;
    if file == source.file() {
        return Ok(Renaming::default());
    }
    let refused = |cause| format!("`{name}` cannot be moved: {cause}");
    if home_of(symbol).is_some() {
        check_homes(&index, symbol, source, target).map_err(refused)?;
        if index.mentions_of(symbol).any(|(script, it)| !it.declares && script.file() != file) {
            check_readable(to, symbol).map_err(refused)?;
        }
    }
    let row = source.row_from(span.start).ok_or("there is no such row")?;
    let it = Move::new(&index, symbol, source, row, workspace.story_name(&file));

    it.check_free(symbol, target).map_err(refused)?;
    it.check_can_read_home().map_err(refused)?;

    let mut edits = Vec::from_iter(workspace.scripts().flat_map(|script| it.references(script)));
    if matches!(symbol, Symbol::Declared { kind: Section | Var, .. }) {
        edits.extend(it.former_names(name));
    }
    let pins = keeping::ids(&index, &trial(workspace, &edits)?, &edits);
    edits.extend(pins);
    let mended = trial(workspace, &edits)?;
    let (rest, cut) = it.cut(mended.script(source.file()).ok_or("the script would be lost")?)?;
    let pasted = paste(mended.text(&file), &cut);
    edits.retain(|edit| edit.file != file && edit.file != source.file());
    for (file, text) in [(source.file(), rest), (&file, pasted)] {
        edits.push(TextEdit::new(file, 0..workspace.text(file).map_or(0, str::len), text));
    }

    let result = trial(workspace, &edits)?;
    check_compiles(&result, &refused("it would cause this".into()))
        .map_err(|cause| it.patch_advice().map_or(cause, refused))?;
    check_meanings(&index, &result, |old| it.names.get(&old).cloned().unwrap_or(old))
        .map_err(refused)?;
    let renewed = keeping::fingerprints(workspace, &result).into_iter();
    edits.extend(renewed.filter(|edit| edit.file != file && edit.file != source.file()));
    let is_section = matches!(symbol, Symbol::Declared { kind: Section, .. });
    let reordered = pools::reordered(workspace, &result, |old, section| {
        if is_section && old == source.file() && section == name { &file } else { old }
    });
    let notices =
        is_section.then(|| notice(&index, source, symbol)).flatten().into_iter().chain(reordered);
    Ok(Renaming {
        edits: super::joined(edits),
        notice: notices.reduce(|first, second| format!("{first} {second}")),
        names: it.names.into_iter().collect(),
        moved_file: None,
    })
}

fn has_ending(script: Script) -> bool {
    script.tree.rows.iter().any(|row| matches!(row.kind, RowKind::OnEnd))
}

/// What a module does for its sections and variables must be the same on both sides.
fn check_homes(
    index: &Index,
    symbol: &Symbol,
    source: Script,
    target: Option<Script>,
) -> Result<(), String> {
    let is_section = matches!(symbol, Symbol::Declared { kind: SymbolKind::Section, .. });
    // A value can take a section to any module.
    let is_value = |at: Span| {
        let holds = |node| matches!(node, Node::Target(it) if source.tree[it].span.range().contains(&(at.start as usize)));
        !source.tree.walk_all().any(holds)
    };
    let is_named_outside = || {
        let mut mentions = index.mentions_of(symbol).filter(|it| !it.1.declares);
        let is_member = |header: RowRef| {
            header.pools().next().is_some() && header.name().as_deref() == Some(name_of(symbol))
        };
        mentions.any(|(script, it)| script.file() != source.file() || is_value(it.span))
            || RowRef::all(source).any(is_member)
    };
    for script in [source].into_iter().chain(target) {
        let module = module_of(script.file());

        if index.workspace.census().used.contains(&module) {
            return Err(format!(
                "each `use` of `{module}` has a copy of its own, with its own state"
            ));
        } else if is_section
            && has_ending(script)
            && (script.file() != source.file() || is_named_outside())
        {
            return Err(format!("that would change which talks play the `on end` of `{module}`"));
        }
    }
    // With no section left, a talk at the module is refused, and does not play something else.
    let sections = sections_of(index, source);
    if is_section && is_start(index, source, symbol) && (sections > 1 || name_of(symbol) == "start")
    {
        return Err(
            "talks in its module begin there. To move all of the module, rename that".into()
        );
    }
    Ok(())
}

fn sections_of(index: &Index, script: Script) -> usize {
    index
        .names
        .declared_in(&index.module_of(script))
        .filter(|it| it.kind == SymbolKind::Section)
        .count()
}

fn is_start(index: &Index, script: Script, section: &Symbol) -> bool {
    let story = index.workspace.linked().map(|it| it.linked());
    let start =
        story.and_then(|it| it.instance(it.find_instance(&index.module_of(script))?).start());
    start.and_then(|it| it.section()).is_some_and(|it| it.name() == name_of(section))
}

/// What the move of a section changes for a game that starts talks there.
fn notice(index: &Index, source: Script, section: &Symbol) -> Option<String> {
    let (name, module) = (name_of(section), module_of(source.file()));
    if is_start(index, source, section) {
        Some(format!("`{module}` has nothing left to play, so the game cannot start a talk there."))
    } else {
        has_ending(source).then(|| {
            format!("If the game starts a talk at `{name}`, that no longer plays the `on end` of `{module}`.")
        })
    }
}

impl<'a> Move<'a> {
    fn new(
        index: &'a Index<'a>,
        symbol: &Symbol,
        source: Script<'a>,
        row: usize,
        to: String,
    ) -> Self {
        let (tree, from) = (source.tree, index.module_of(source));
        let mut rows = FxHashSet::from_iter(row..tree.rows[row].end as usize);
        for inner in
            (row + 1..tree.rows[row].end as usize).filter(|&it| tree.rows[it].kind.is_declaration())
        {
            (inner..tree.rows[inner].end as usize).for_each(|it| _ = rows.remove(&it));
        }
        let mut names = FxHashMap::default();
        for id in rows.iter().filter_map(|&it| tree.rows[it].id(source.text())) {
            let statement =
                |module: &String| Symbol::Statement { module: module.clone(), id: id.to_string() };
            names.insert(statement(&from), statement(&to));
        }
        if let Symbol::Declared { module: Some(_), kind, name } = symbol.clone() {
            names.insert(symbol.clone(), Symbol::Declared { module: Some(to.clone()), kind, name });
        }
        Self { index, source, from, to, row, rows, names }
    }

    /// The rows that go must be able to name the variables that stay.
    fn check_can_read_home(&self) -> Result<(), String> {
        let goes = |it: &Mention| {
            self.source.row_from(it.span.start).is_some_and(|row| self.rows.contains(&row))
        };
        let stays = |it: &Symbol| home_of(it) == Some(&self.from) && !self.names.contains_key(it);
        let mentions = self.index.mentions(self.source).into_iter();
        let mut read = mentions.filter(|it| goes(it) && stays(&it.symbol));
        read.try_for_each(|it| check_readable(bare(&self.from), &it.symbol))
    }

    /// What to do about an override of what moves, which a `patch` of its old module cannot reach.
    fn patch_advice(&self) -> Option<String> {
        let mentions = self.names.keys().flat_map(|it| self.index.mentions_of(it));
        let places = mentions.filter_map(|(script, it)| {
            let index = script.row_from(it.span.start)?;
            let is_target = match (RowRef { script, index }).action()? {
                Override::Redirect(to) => it.span.start < script.tree[to].span.start,
                _ => true,
            };
            let is_place = matches!(
                it.symbol,
                Symbol::Statement { .. } | Symbol::Declared { kind: SymbolKind::Section, .. }
            );
            (is_target && is_place)
                .then(|| (script.file().to_owned(), script.tree.rows[index].line))
        });
        let ((file, line), from, to) = (places.min()?, bare(&self.from), bare(&self.to));
        Some(format!(
            "{file}:{line} overrides it, and a `patch {from}` cannot reach `{to}`. \
             Take that override out, move again, and put it back under `patch {to}`"
        ))
    }

    /// Its name and ids must be free in the module that gets it.
    fn check_free(&self, symbol: &Symbol, target: Option<Script>) -> Result<(), String> {
        let (Some(heir), Some(target)) = (self.names.get(symbol), target) else { return Ok(()) };
        if self.index.declaration(heir).is_some() {
            return Err(format!(
                "{} has that name already. Rename one of them first",
                target.file()
            ));
        }
        let stamped = target.tree.rows.iter().filter(|row| row.has_explicit_id());
        for id in stamped.filter_map(|row| row.id(target.text())) {
            let own = Symbol::Statement { module: self.from.clone(), id: id.to_string() };
            if self.names.contains_key(&own) {
                return Err(format!(
                    "{} has the id `{id}` too. Rename one of them first",
                    target.file()
                ));
            }
        }
        check_not_former(self.index, heir, symbol)
    }

    /// Gives each path in a script the module that it must now begin with, or none.
    fn references(&self, script: Script) -> Vec<TextEdit> {
        let (own, mentions) = (self.index.module_of(script), self.index.mentions(script));
        let follows = |a: &Mention, b: &Mention| {
            matches!(script.text().get(a.span.end as usize..b.span.start as usize), Some("." | "@"))
        };
        let mend = |path: &[Mention]| {
            let (start, member) = match path {
                [Mention { symbol: Symbol::Module(_), span, .. }, member, ..] => {
                    (Some(span.start), member)
                }
                [member, ..] if home_of(&member.symbol) == Some(&own) => (None, member),
                _ => return None,
            };
            let (sigil, joint) = match member.symbol {
                Symbol::Statement { .. } => ("@", "@"),
                Symbol::Declared { .. } => ("", "."),
                _ => return None,
            };
            let has_left =
                own == self.from && self.rows.contains(&script.row_from(member.span.start)?);
            let heir = self.names.get(&member.symbol);
            if member.declares || !has_left && heir.is_none() {
                return None;
            }
            let home = home_of(heir.unwrap_or(&member.symbol))?;
            let is_local = home == if has_left { &self.to } else { &own };
            let lead = if is_local { sigil.into() } else { [bare(home), joint].concat() };
            let end = member.span.start as usize;
            let range = start.map_or(end - sigil.len(), |it| it as usize)..end;
            (script.text()[range.clone()] != lead)
                .then(|| TextEdit::new(script.file(), range, lead))
        };
        mentions.chunk_by(follows).filter_map(mend).collect()
    }

    /// Each name that it has had in its module, under each name that the module has had.
    fn former_names(&self, name: &str) -> Vec<TextEdit> {
        let (script, tree, text) = (self.source, self.source.tree, self.source.text());
        let (row, mut edits, mut names) = (&tree.rows[self.row], Vec::new(), Vec::new());
        for attribute in &tree[row.attributes] {
            let AttributeKind::Was(old) = attribute.kind else { continue };
            let old = old.value(text);
            let rewritten = match old.rsplit_once('.') {
                Some((module, own)) if module == bare(&self.to) && own == name => {
                    edits.extend(without_was(script, row, &old));
                    continue;
                }
                Some((module, own)) if module == bare(&self.to) => own.to_owned(),
                Some(_) => continue,
                None => {
                    names.push(old.to_string());
                    format!("{}.{old}", bare(&self.from))
                }
            };
            edits.push(TextEdit::new(
                script.file(),
                attribute.span.range(),
                was(&rewritten).trim_start(),
            ));
        }
        names.push(name.into());
        let mut added = was(&format!("{}.{name}", bare(&self.from)));
        for module in
            tree.former_names(tree.module_attributes, text).filter(|it| it != bare(&self.from))
        {
            added.extend(names.iter().map(|name| was(&format!("{module}.{name}"))));
        }
        edits.push(insertion(script, row.span.end, added));
        edits
    }

    /// The source without the rows that go, and those rows. Comments go with the row below them.
    fn cut(&self, script: Script) -> Result<(String, String), String> {
        let (tree, text) = (script.tree, script.text());
        let is_section = matches!(tree.rows[self.row].kind, RowKind::Section { .. });
        let mut whole = block(script, self.row);
        if is_section {
            whole.end += closing_comments(&text[whole.end..]);
        }
        let (mut cut, mut kept, mut done) = (String::new(), String::new(), whole.start);
        for row in (self.row..tree.rows[self.row].end as usize).filter(|it| !self.rows.contains(it))
        {
            let range = block(script, row);
            if range.start >= done {
                cut += &text[done..range.start];
                kept += &dedented(script, &tree.rows[row], range.clone());
                done = range.end;
            }
        }
        cut += &text[done..whole.end];
        if !is_section {
            cut = dedented(script, &tree.rows[self.row], whole.clone());
        } else if text[whole.end..].trim().is_empty() {
            whole =
                line_after(text, text[..whole.start].trim_end().len()).min(whole.start)..text.len();
        } else {
            let rest = &text[whole.end..];
            whole.end += rest.len() - rest.trim_start_matches(['\r', '\n']).len();
        }
        // In the section above, they would stand at a depth that is not its body's.
        let mut edits = vec![TextEdit::new("", whole.clone(), "")];
        let first =
            (0..tree.rows.len()).find(|&it| matches!(tree.rows[it].kind, RowKind::Section { .. }));
        let top = first.map_or(0, |first| block(script, first).start).min(whole.start);
        let above = text[..top].trim_end();
        let top = if above.trim_start_matches('\u{feff}').is_empty() {
            top
        } else {
            line_after(text, above.len())
        };
        edits.push(TextEdit::new("", top..top, kept));
        Ok((apply_edits(text, &edits).ok_or("its rows overlap")?, cut))
    }
}

/// A module's name without its mod's.
fn bare(module: &str) -> &str {
    module.rsplit(':').next().unwrap_or(module)
}

/// A byte-order mark is no part of the first line.
fn line_start(script: Script, line: u32) -> usize {
    let rest = &script.text()[script.source.file.line_span(line).start as usize..];
    script.text().len() - rest.trim_start_matches('\u{feff}').len()
}

fn line_after(text: &str, at: usize) -> usize {
    text[at..].find('\n').map_or(text.len(), |end| at + end + 1)
}

/// The whole lines of a row and its block, with the comments and notes above it.
fn block(script: Script, index: usize) -> Range<usize> {
    let (file, text, row) = (&script.source.file, script.text(), &script.tree.rows[index]);
    let is_comment =
        |line: &u32| script.written(file.line_span(*line)).trim_start().starts_with("//");
    // What stands at the very top is about the file.
    let first = (2..row.line).rev().take_while(is_comment).last().unwrap_or(row.line);
    let noted =
        Some(row.note).filter(|it| !it.is_empty()).map_or(first, |it| file.line_of(it.start));
    let last = &script.tree.rows[row.end as usize - 1];
    line_start(script, first.min(noted))..line_after(text, last.span.end as usize)
}

/// The length of the comments that stand right under a section, and above no row.
fn closing_comments(below: &str) -> usize {
    let comments = below.split_inclusive('\n').take_while(|it| it.trim_start().starts_with("//"));
    let len = comments.map(str::len).sum();
    if below[len..].lines().next().is_none_or(|next| next.trim().is_empty()) { len } else { 0 }
}

fn dedented(script: Script, row: &Row, lines: Range<usize>) -> String {
    let indent = &script.text()[line_start(script, row.line)..row.span.start as usize];
    let lines = script.text()[lines].lines().map(|line| line.strip_prefix(indent).unwrap_or(line));
    lines.flat_map(|line| [line, line_end(script.text())]).collect()
}

/// A section goes to the end, and a declaration above the first statement or section.
fn paste(text: Option<&str>, cut: &str) -> String {
    let (text, end) = (text.unwrap_or_default(), line_end(text.unwrap_or(cut)));
    let rows = String::from_iter(cut.lines().flat_map(|line| [line, end]));
    if text.trim().is_empty() {
        return rows;
    }
    let tree = chinwag_syntax::parse(text);
    let source = chinwag_syntax::Source::new("", text);
    let is_section = |row: &Row| matches!(row.kind, RowKind::Section { .. });
    let goes_last = chinwag_syntax::parse(cut).rows.first().is_some_and(is_section);
    let mut outermost = successors(Some(0), |&it| Some(tree.rows.get(it)?.end as usize));
    let first = outermost.find(|&it| {
        tree.rows.get(it).is_some_and(|it| is_section(it) || !it.kind.is_declaration())
    });
    match first.filter(|_| !goes_last) {
        Some(first) => {
            let (above, below) =
                text.split_at(block(Script { source: &source, tree: &tree }, first).start);
            [above, &rows, end, below].concat()
        }
        None => [
            text[..line_after(text, text.trim_end().len())].trim_end_matches(['\r', '\n']),
            end,
            end,
            &rows,
        ]
        .concat(),
    }
}
