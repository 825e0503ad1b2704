//! What the scripts of a project declare between them.

use chinwag::view::forms;
use chinwag_syntax::RowKind;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::row::RowRef;
use crate::script::Script;

/// The little that a graph needs from the whole project. It is taken once for each revision.
#[derive(Default)]
pub(crate) struct Census {
    /// By the patched module's name as written: the module and row of each `patch`.
    pub patches: FxHashMap<String, Vec<(String, usize)>>,
    /// The modules that some `use` names, as written.
    pub used: FxHashSet<String>,
    pub characters: Vec<String>,
    /// Globals and externs.
    pub globals: FxHashSet<String>,
}

impl Census {
    /// Each script comes with its name in the story.
    pub fn of<'a>(scripts: impl Iterator<Item = (String, Script<'a>)>) -> Self {
        let mut census = Self::default();
        for (name, script) in scripts {
            RowRef::all(script).for_each(|row| census.count(&name, row));
        }
        census
    }

    fn count(&mut self, name: &str, row: RowRef) {
        let module =
            || Some(forms::composed(&row.used()?.module.value(row.script.text())).into_owned());
        match row.kind() {
            RowKind::Use(_) => self.used.extend(module()),
            RowKind::Patch(_) => {
                let patches = self.patches.entry(module().unwrap_or_default()).or_default();
                patches.push((name.to_owned(), row.index));
            }
            RowKind::Character(_) => self.characters.extend(row.name()),
            _ if row.is_project_wide() => self.globals.extend(row.name()),
            _ => {}
        }
    }
}
