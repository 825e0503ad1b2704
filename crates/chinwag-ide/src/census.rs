//! What the scripts of a project declare between them.

use std::sync::Arc;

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
    /// By name: the module and row of a pool's first declaration.
    pub pools: FxHashMap<String, (String, usize)>,
    /// By a pool's name: the module and header of each member, in the pool's order.
    pub members: FxHashMap<String, Vec<(Arc<str>, usize)>>,
}

impl Census {
    /// Each script comes with its name in the story.
    pub fn of<'a>(scripts: impl Iterator<Item = (String, Script<'a>)>) -> Self {
        let mut census = Self::default();
        for (name, script) in scripts {
            let name = Arc::from(name);
            RowRef::all(script).for_each(|row| census.count(&name, row));
        }
        census.members.values_mut().for_each(|members| members.sort());
        census
    }

    fn count(&mut self, name: &Arc<str>, row: RowRef) {
        let module =
            || Some(forms::composed(&row.used()?.module.value(row.script.text())).into_owned());
        match row.kind() {
            RowKind::Use(_) => self.used.extend(module()),
            RowKind::Patch(_) => {
                let patches = self.patches.entry(module().unwrap_or_default()).or_default();
                patches.push((name.to_string(), row.index));
            }
            RowKind::Pool(pool) => {
                let pool = forms::composed(row.source(pool)).into_owned();
                self.pools.entry(pool).or_insert_with(|| (name.to_string(), row.index));
            }
            RowKind::Section { .. } => {
                for pool in row.pools() {
                    self.members.entry(pool.into()).or_default().push((name.clone(), row.index));
                }
            }
            RowKind::Character(_) => self.characters.extend(row.name()),
            _ if row.is_project_wide() => self.globals.extend(row.name()),
            _ => {}
        }
    }
}
