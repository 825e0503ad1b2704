//! Writes the `[#recorded_in]` by which a moved line keeps its keys, in as few places as will do.

use std::collections::BTreeMap;
use std::ops::Range;

use chinwag::view::RECORDED_IN;
use chinwag_syntax::{
    Attribute, AttributeKind, Constant, Row, RowKind, Tree, composed, parse, quote,
};
use rustc_hash::FxHashMap;

use crate::{Moved, Stem, Take};

/// The attribute that keeps keys in a folder.
pub fn pin(folder: &str) -> String {
    format!("[#{RECORDED_IN}: {}]", quote(folder))
}

/// The folder that each line of one module must have.
pub struct Pins {
    own_folder: String,
    /// By line number. Any will do for a line that has been neither recorded nor handed out.
    needs: BTreeMap<u32, Option<Stem>>,
}

impl Pins {
    /// By module. `is_known` tells whether any manifest has a line.
    pub fn of<'t>(
        takes: &'t [Take],
        moved: &[Moved],
        is_known: impl Fn(&Stem) -> bool,
    ) -> BTreeMap<&'t str, Self> {
        let moved = moved.iter().map(|it| ((&it.location.module, it.location.line), &it.from));
        let moved = FxHashMap::from_iter(moved);
        let mut modules = BTreeMap::new();
        for take in takes.iter().filter(|it| !it.has_own_key) {
            let Some(stem) = Stem::of(&take.key) else { continue };
            let empty = || Self { own_folder: take.own_folder(), needs: BTreeMap::new() };
            let pins = modules.entry(&*take.location.module).or_insert_with(empty);
            let need = moved
                .get(&(&take.location.module, take.location.line))
                .copied()
                .or(is_known(&stem).then_some(&stem));
            pins.needs.insert(take.location.line, need.cloned());
        }
        modules
    }

    /// The module's script, with the attributes that its lines need, and none that say nothing.
    pub fn write(&self, script: &str) -> String {
        let tree = parse(script);
        let mut writer = Writer { script, tree: &tree, pins: self, edits: Vec::new() };
        let (loose, sections) = writer.spoken_rows();
        let open = sections.iter().filter(|it| writer.pin_in(&tree[it.0.attributes]).is_none());
        let open = Vec::from_iter(open.map(|it| &it.1));
        // A section's own attribute goes with it when it moves again.
        let has_needs = |rows: &[&Row]| rows.iter().any(|row| writer.need(row).is_some());
        let is_wide = has_needs(&loose) || open.iter().filter(|rows| has_needs(rows)).count() > 1;
        let rows = Vec::from_iter(loose.iter().chain(open.into_iter().flatten()).copied());
        let own = &tree[tree.module_attributes];
        let folder = writer.choose(own, &rows, &self.own_folder, is_wide);
        writer.put(None, own, &folder, &self.own_folder);
        writer.pin_rows(&loose, &folder);
        for (section, rows) in sections {
            let own = &tree[section.attributes];
            let inner = writer.choose(own, &rows, &folder, true);
            writer.put(Some(section), own, &inner, &folder);
            writer.pin_rows(&rows, &inner);
        }

        writer.edits.sort_by_key(|(range, _)| range.start);
        let (mut out, mut done) = (String::new(), 0);
        for (range, text) in writer.edits {
            out.extend([&script[done..range.start], &text]);
            done = range.end;
        }
        out + &script[done..]
    }
}

struct Writer<'a> {
    script: &'a str,
    tree: &'a Tree,
    pins: &'a Pins,
    edits: Vec<(Range<usize>, String)>,
}

impl<'a> Writer<'a> {
    /// Those that are in no section, and each section with its own.
    fn spoken_rows(&self) -> (Vec<&'a Row>, Vec<(&'a Row, Vec<&'a Row>)>) {
        let (mut loose, mut sections) = (Vec::new(), Vec::<(_, Vec<_>)>::new());
        // What a `use` or `on end` holds is in no section, wherever it is written.
        let mut declaration_end = 0;
        for (at, row) in (0..).zip(self.tree.rows.iter()) {
            if matches!(row.kind, RowKind::Section { .. }) {
                sections.push((row, Vec::new()));
            } else if row.kind.is_declaration() {
                declaration_end = row.end.max(declaration_end);
            } else if self.pins.needs.contains_key(&row.line) {
                let section = sections.last_mut().filter(|_| at >= declaration_end);
                section.map_or(&mut loose, |it| &mut it.1).push(row);
            }
        }
        (loose, sections)
    }

    fn pin_in(&self, attributes: &[Attribute]) -> Option<(Range<usize>, String)> {
        attributes.iter().find_map(|it| match it.kind {
            AttributeKind::Data(pair) if &self.script[pair.key.range()] == RECORDED_IN => {
                let Constant::Text(folder) = pair.value else {
                    return Some((it.span.range(), String::new()));
                };
                Some((it.span.range(), composed(&folder.value(self.script)).into_owned()))
            }
            _ => None,
        })
    }

    fn need(&self, row: &Row) -> Option<&'a str> {
        Some(&self.pins.needs.get(&row.line)?.as_ref()?.folder)
    }

    /// The id in a row's keys, if that is one which it had before.
    fn former_id(&self, row: &Row) -> Option<&'a str> {
        let needed = &self.pins.needs.get(&row.line)?.as_ref()?.id;
        let own = &self.tree[row.attributes];
        let is_was =
            |it: &Attribute| matches!(it.kind, AttributeKind::Was(_) | AttributeKind::FormerId(_));
        let may_differ =
            own.iter().any(is_was) || self.pin_in(own).is_some_and(|it| it.1.contains('@'));
        (may_differ && *composed(&row.id(self.script)?) != **needed).then_some(needed.as_str())
    }

    /// The folder for a module or section. It changes only if no line there needs it as it is, and
    /// most need one other.
    fn choose(&self, own: &[Attribute], rows: &[&Row], outer: &str, may_add: bool) -> String {
        let own = self.pin_in(own).map(|(_, folder)| folder);
        let present = own.as_deref().filter(|it| !it.is_empty()).unwrap_or(outer);
        let mut votes = BTreeMap::<_, usize>::new();
        for row in rows.iter().filter(|row| self.pin_in(&self.tree[row.attributes]).is_none()) {
            *votes.entry(self.need(row)).or_default() += 1;
        }
        let indifferent = votes.remove(&None).unwrap_or(0);
        let is_worth = |count: usize| own.is_some() || may_add && count > indifferent.max(1);
        let best = votes.iter().max_by_key(|it| it.1).filter(|it| is_worth(*it.1));
        let best = best.and_then(|it| *it.0).filter(|_| !votes.contains_key(&Some(present)));
        best.unwrap_or(present).to_owned()
    }

    fn pin_rows(&mut self, rows: &[&Row], outer: &str) {
        for row in rows {
            if let Some(folder) = self.need(row) {
                let id = self.former_id(row).map(|id| format!("@{id}")).unwrap_or_default();
                self.put(Some(row), &self.tree[row.attributes], &[folder, &id].concat(), outer);
            }
        }
    }

    /// Gives a folder to a row, or else to the module, where it would have `outer`.
    fn put(&mut self, row: Option<&Row>, own: &[Attribute], folder: &str, outer: &str) {
        let script = self.script;
        let edit = match (self.pin_in(own), folder == outer) {
            (None, true) => return,
            (Some((_, written)), false) if written == folder => return,
            (Some((range, _)), false) => (range, pin(folder)),
            (Some((range, _)), true) => match script[..range.start].strip_suffix(' ') {
                Some(before) => (before.len()..range.end, String::new()),
                None => {
                    (range.start..script.len() - script[range.end..].trim_start().len(), "".into())
                }
            },
            (None, false) => {
                let id = own.iter().find(|it| matches!(it.kind, AttributeKind::Id(_)));
                let end = row.map(|it| it.span.end).or(own.last().map(|it| it.span.end));
                let (at, text) = match (id, end) {
                    (Some(id), _) => (id.span.start as usize, pin(folder) + " "),
                    (_, Some(end)) => (end as usize, format!(" {}", pin(folder))),
                    _ => {
                        let gap = if script.contains("\r\n") { "\r\n\r\n" } else { "\n\n" };
                        (
                            script.len() - script.trim_start_matches('\u{feff}').len(),
                            pin(folder) + gap,
                        )
                    }
                };
                (at..at, text)
            }
        };
        self.edits.push(edit);
    }
}
