//! Carries a rename or a move out in every file of the project.

use std::time::Duration;

use chinwag_compiler::Symbol;
use chinwag_ide::edit::Change;
use chinwag_ide::language::name_of;
use chinwag_ide::layout;
use chinwag_project::files::{Step, all_or_nothing};
use chinwag_reorganise::Plan;

use super::history::{Moves, Swap};
use super::{OpenProject, is_script};
use crate::api::Refusal;

/// No player's save knows a name that was made up so lately. An editor may stay open for days.
const PASSING: Duration = Duration::from_secs(10 * 60);

impl OpenProject {
    /// What a change comes to on disk, if it is a rename or a move.
    pub(super) fn reorganise(
        &self,
        change: &mut Change,
    ) -> Result<Option<(Vec<Swap>, Moves)>, Refusal> {
        if let Some([(old, _)]) = change.renamed.as_ref().map(|it| &it.names[..])
            && self.coined.get(old).is_some_and(|made| made.elapsed() < PASSING)
        {
            change.forget_passing_name(&self.workspace);
        }
        let Some(renaming) = &change.renamed else { return Ok(None) };
        let files = Vec::from_iter(self.folder.list().flatten());
        let read = |file: &str| Ok(self.folder.read(file)?.unwrap_or_default());
        let Plan { rewrites, moves, notices } =
            chinwag_reorganise::plan(&self.workspace, renaming, &files, &read)?;
        change.notices.extend(notices);

        let swaps =
            rewrites.into_iter().map(|it| Swap { file: it.file, old: it.old, new: Some(it.new) });
        let (mut swaps, mut others) = (Vec::from_iter(swaps), Moves::new());
        for (from, to) in moves {
            self.folder.path(&to)?;
            let rewritten = swaps.iter().position(|it| it.file == from).map(|at| swaps.remove(at));
            let (old, new) = match rewritten {
                Some(Swap { old, new, .. }) => (old, new),
                None if is_script(&from) || from == layout::file_beside(&from) => {
                    self.folder.read(&from).map(|text| (text.clone(), text))?
                }
                None => {
                    others.push((from, to));
                    continue;
                }
            };
            swaps.extend([Swap { file: from, old, new: None }, Swap { file: to, old: None, new }]);
        }
        Ok(Some((swaps, others)))
    }

    /// The names that a change makes up. One that is a `[was]` somewhere is not new.
    pub(super) fn coined_by(&self, change: &Change) -> Vec<Symbol> {
        let is_new = |symbol: &&Symbol| {
            let name = name_of(symbol);
            let marks = ["[was ", "[was @", "[was \""].map(|lead| [lead, name].concat());
            let is_former = |text: &str| {
                let mut rests = marks.iter().flat_map(|mark| text.split(mark.as_str()).skip(1));
                rests.any(|rest| rest.starts_with([']', '"']))
            };
            !self.workspace.scripts().any(|script| is_former(script.text()))
        };
        let names = change.renamed.iter().flat_map(|it| &it.names);
        names.map(|(_, new)| new).filter(is_new).cloned().collect()
    }

    /// Makes all of the moves or none.
    pub(super) fn move_files(&self, moves: &[(String, String)]) -> Result<(), Refusal> {
        let step = |(from, to): &(String, String)| {
            Ok::<_, Refusal>(Step::Move {
                from: self.folder.path(from)?,
                to: self.folder.path(to)?,
            })
        };
        Ok(all_or_nothing(&moves.iter().map(step).collect::<Result<Vec<_>, _>>()?)?)
    }
}
