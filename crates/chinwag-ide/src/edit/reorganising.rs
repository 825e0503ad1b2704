//! Renames and moves, which reach every script.

use chinwag_compiler::Symbol;

use super::editor::{self, Editor};
use super::{Change, Refusal, declaring, refuse};
use crate::Workspace;
use crate::graph::View;
use crate::language::{
    Renaming, TextPosition, declared_by, definition, move_symbol, name_of, rename, rename_symbol,
};
use crate::pool::{pool_key, pool_symbol};
use crate::row::RowRef;

/// A module's name, as it may be typed.
pub(super) fn module_name(typed: &str) -> String {
    typed.trim().trim_end_matches(".wag").split_whitespace().collect::<Vec<_>>().join("_")
}

impl Change {
    fn of(renaming: Result<Renaming, String>, focus: Option<String>) -> Result<Self, Refusal> {
        let renaming = renaming.map_err(|why| Refusal::because(&why, None))?;
        Ok(Self {
            edits: renaming.edits.clone(),
            focus,
            renamed: Some(renaming),
            notices: Vec::new(),
        })
    }

    /// If this rename takes back the last one, leaves no `[was]` of either. That is safe only
    /// where no save can know the name between them.
    pub fn forget_passing_name(&mut self, workspace: &Workspace) {
        let Some(Renaming { edits, names, .. }) = &mut self.renamed else { return };
        let [(old, new)] = &names[..] else { return };
        let sigil = if matches!(old, Symbol::Statement { .. }) { "@" } else { "" };
        let is_was = |written: &str, symbol| {
            let name = written.strip_prefix("[was ").and_then(|it| it.strip_suffix(']'));
            name.is_some_and(|it| it.trim_matches('"') == [sigil, name_of(symbol)].concat())
        };
        for edit in edits.iter_mut() {
            let Some(at) = edit.text.rfind(" [was ").filter(|at| is_was(&edit.text[at + 1..], old))
            else {
                continue;
            };
            let text = workspace.text(&edit.file).unwrap_or_default();
            let (before, after) = text.split_at(edit.end as usize);
            let Some(last) = before.rfind("[was ").filter(|&last| is_was(&before[last..], new))
            else {
                continue;
            };
            let start = before[..last].trim_end_matches([' ', '\t']).len();
            edit.text.truncate(at);
            edit.start = edit.start.min(start as u32);
            // A module's `[was]` may be all that its row holds.
            if matches!(&before[..start], "" | "\u{feff}") {
                let ending = ["\r\n", "\n"].into_iter().find(|it| after.starts_with(it));
                edit.end += ending.map_or(0, str::len) as u32;
            }
        }
        self.edits.clone_from(edits);
    }
}

impl<'a> Editor<'a> {
    /// The row of the opened dialogue that declares what a key names.
    fn named(&self, key: &str) -> Result<(RowRef<'a>, Symbol), Refusal> {
        let row = match self.declaration(key)? {
            Some(row) => row,
            None => match self.pick(key)? {
                picked if !picked.is_own() => {
                    return Err(editor::not_overridable(picked.author(), "names"));
                }
                picked => picked.row().ok_or_else(editor::headless)?,
            },
        };
        match declared_by(self.places.workspace, row) {
            Some(symbol) => Ok((row, symbol)),
            None => refuse!("This has no name of its own."),
        }
    }
}

impl Workspace {
    pub(super) fn plan_rename(
        &self,
        view: &View,
        key: &str,
        typed: &str,
    ) -> Result<Change, Refusal> {
        if let Some(pool) = pool_symbol(key) {
            let name = declaring::name_from(typed)?;
            return Change::of(rename_symbol(self, &pool, &name), Some(pool_key(&name)));
        }
        let editor = Editor::new(self, view)?;
        let ((row, symbol), home) = (editor.named(key)?, &editor.home.name);
        let is_card = row.is_header() || row.used().is_some();
        let (name, focus) = match symbol {
            _ if is_card && declaring::name_from(typed)? == name_of(&symbol) => {
                return Ok(Change::default());
            }
            _ if is_card => {
                editor.free_name(typed).map(|it| (it.clone(), format!("{home}.{it}")))?
            }
            Symbol::Statement { .. } => {
                let id = typed.trim().trim_start_matches('@');
                (id.into(), format!("{home}@{id}"))
            }
            _ => (typed.trim().into(), key.into()),
        };
        Change::of(rename_symbol(self, &symbol, &name), Some(focus))
    }

    pub(super) fn plan_module_rename(&self, module: &str, typed: &str) -> Result<Change, Refusal> {
        let story_name = |module: &str| self.story_name(&format!("{module}.wag"));
        let (symbol, name) = (Symbol::Module(story_name(module)), module_name(typed));
        Change::of(rename_symbol(self, &symbol, &name), Some(story_name(&name)))
    }

    pub(super) fn plan_move(&self, view: &View, key: &str, typed: &str) -> Result<Change, Refusal> {
        let ((row, symbol), module) = (Editor::new(self, view)?.named(key)?, module_name(typed));
        let home = self.story_name(&format!("{module}.wag"));
        let focus = row.is_header().then(|| format!("{home}.{}", name_of(&symbol)));
        Change::of(move_symbol(self, &symbol, &module), focus)
    }

    /// A declaration, a `temp`, a `[for]` or a section's parameters that were typed over, as a
    /// rename: if one word differs, and it is one that the row declares.
    pub(super) fn plan_retyped_name(
        &self,
        view: &View,
        key: &str,
        typed: &str,
        is_each: bool,
    ) -> Option<Result<Change, Refusal>> {
        let row =
            Editor::new(self, view).ok()?.within_reach(key).ok()?.site().and_then(editor::own)?;
        let (start, old) = match row.brackets() {
            _ if is_each => {
                let (item, _) = row.script.tree.each(row.row().attributes)?;
                (item.start as usize, row.each()?.to_owned())
            }
            Some(brackets) => {
                let old = row.parameters()?;
                (brackets.start + row.script.text()[brackets].find(&old)?, old)
            }
            None if row.kind().is_declaration() || row.temp().is_some() => {
                (row.head().start, row.code().to_owned())
            }
            None => return None,
        };
        let (at, name) = changed_word(&old, typed.trim())?;
        let (file, source) = (row.script.file(), &row.script.source.file);
        let at = TextPosition::of(source, (start + at) as u32);
        definition(self, file, at).iter().find(|it| it.file == file && it.range.start == at)?;
        let notices = vec![format!("Renamed to `{name}` wherever it is used.")];
        let renaming = rename(self, file, at, name);
        // A statement's derived id may change with the name.
        let heir = || {
            let renamed = renaming.as_ref().ok().filter(|_| row.plays())?.result(self).ok()?;
            let id = RowRef { script: renamed.script(file)?, index: row.index }.id()?;
            Some(format!("{}@{id}", self.story_name(file)))
        };
        let focus = heir().unwrap_or_else(|| key.into());
        let change = Change::of(renaming, Some(focus));
        Some(change.map(|change| Change { notices, ..change }))
    }
}

/// Where the only word that differs starts, and what it has become.
fn changed_word<'n>(old: &str, new: &'n str) -> Option<(usize, &'n str)> {
    let is_in_word = |c: char| chinwag_syntax::is_name_char(c) || c == '.';
    let differs = old.char_indices().find(|&(at, c)| !new[at..].starts_with(c));
    let start = old[..differs.map_or(old.len(), |it| it.0)].trim_end_matches(is_in_word).len();
    let [rest, new_rest] = [old, new].map(|it| it[start..].trim_start_matches(is_in_word));
    let word = &new[start..new.len() - new_rest.len()];
    (rest == new_rest && !word.is_empty()).then_some((start, word))
}
