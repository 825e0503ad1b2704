//! Makes the overrides that a gesture writes borrow the locals that they name.

use chinwag_syntax::RowKind;

use super::editor::Editor;
use super::names::values_in;
use super::upkeep::{ParsedDraft, column};
use super::{Done, refuse};
use crate::language::type_of_local;
use crate::locals::Local;
use crate::row::RowRef;

impl<'a> Editor<'a> {
    /// Otherwise such a name would be unknown, or be taken for a variable without a word.
    pub fn borrow_locals(&mut self) -> Done {
        self.draft.end_lines();
        let reading = ParsedDraft::of(&self.draft);
        let is_written = Vec::from_iter(self.draft.lines().iter().map(|line| line.is_written));
        let uses =
            RowRef::all(reading.script()).filter(|row| matches!(row.kind(), RowKind::Use(_)));
        for (block, by) in uses.flat_map(|block| block.children().map(move |by| (block, by))) {
            let RowKind::Override { target, .. } = by.kind() else { continue };
            let (target, mut names) = (by.script.tree[target], Vec::new());
            for row in by.with_block().filter(|row| is_written[row.line() as usize - 1]) {
                let known = row.locals();
                names.extend(values_in(row).filter(|name| known.iter().all(|it| it.name != *name)));
            }
            if names.is_empty() {
                continue;
            }
            let mut added = Vec::<String>::new();
            for local in self.lent_by(block, by.source(target.span)) {
                if !names.contains(&local.name) {
                    continue;
                }
                names.retain(|name| *name != local.name);
                let Some(ty) = type_of_local(self.places.workspace, local) else {
                    refuse!(
                        "The type of `{}` is not known. Mend {} first.",
                        local.name,
                        local.row.script.file()
                    )
                };
                added.push(format!("{}: {ty}", local.name));
            }
            let (at, code) = match by.script.tree[target.borrowed].last() {
                _ if added.is_empty() => continue,
                Some(last) => (last.ty.end, format!(", {}", added.join(", "))),
                None => (target.span.end, format!("({})", added.join(", "))),
            };
            self.draft.lines()[by.line() as usize - 1]
                .text
                .insert_str(column(by, at as usize), &code);
        }
        Ok(())
    }

    /// What an override under a `use` may borrow.
    fn lent_by(&self, block: RowRef, target: &str) -> Vec<Local<'a>> {
        let joint = if target.starts_with('@') { "" } else { "." };
        let key = format!("{}.{}{joint}{target}", self.home.name, block.name().unwrap_or_default());
        let Some(place) = self.places.find(&key) else { return Vec::new() };
        let row = place.site().map(|site| site.row).or_else(|| place.statements().pop());
        row.map_or(Vec::new(), RowRef::lent)
    }
}
