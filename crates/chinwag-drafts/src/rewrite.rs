//! Edits that may change what a story does, and may lose what a save holds.

use fastrand::Rng;

use crate::draft::{Draft, Row};
use crate::reorganise::is_statement;

/// An arbitrary edit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rewrite {
    DeleteRow,
    InsertRow,
    /// Up or down in its block.
    ShiftRow,
    /// To anywhere in the story.
    MoveRow,
    Reword,
    ChangeId,
    /// Adds, drops or rescopes a `[once]`.
    ChangeOnce,
    /// With no `[was]`.
    RenameSection,
    /// With no `[was]`.
    RenameVariable,
    ChangePer,
}

use Rewrite::*;

impl Rewrite {
    #[rustfmt::skip]
    pub const ALL: [Self; 10] = [
        DeleteRow, InsertRow, ShiftRow, MoveRow, Reword, ChangeId, ChangeOnce, RenameSection,
        RenameVariable, ChangePer,
    ];
}

impl Draft {
    /// Makes an edit at a random place. Returns false if it found none that compiles.
    pub fn rewrite(&mut self, edit: Rewrite, rng: &mut Rng) -> bool {
        self.attempt(|draft| {
            let (block, index) = draft.any_row(rng, |row, holder| match edit {
                InsertRow | MoveRow => is_statement(row, holder),
                Reword => row.is("Ann") || row.is("* "),
                ChangeId | ChangeOnce => row.id.is_some(),
                _ => true,
            })?;
            let key = draft.key();
            let rows = draft.block(&block);
            match edit {
                DeleteRow => drop(rows.remove(index)),
                InsertRow => {
                    let text = rng.choice([format!("Ann: L{key}."), format!("do give({key})")])?;
                    rows.insert(index, Row { key, text, ..Row::default() }.stamped());
                }
                ShiftRow => {
                    let other = Some(rng.usize(..rows.len())).filter(|&it| it != index)?;
                    let row = rows.remove(index);
                    rows.insert(other, row);
                }
                MoveRow => {
                    let row = rows.remove(index);
                    let (block, index) = draft.any_row(rng, is_statement)?;
                    draft.block(&block).insert(index, row);
                }
                Reword => rows[index].text += " Truly.",
                ChangeId => rows[index].id = Row { key, ..Row::default() }.stamped().id,
                ChangeOnce => {
                    let onces = [None, Some("once"), Some("once per npc"), Some("once per talk")];
                    rows[index].once = rng.choice(onces).filter(|&it| it != rows[index].once)?;
                }
                RenameSection => draft.sections[block[0]].name = format!("s{key}"),
                RenameVariable => rng.choice(&mut draft.variables)?.name = format!("v{key}"),
                ChangePer => {
                    let variable = rng.choice(&mut draft.variables)?;
                    variable.per = if variable.per.is_empty() { " per npc" } else { "" };
                }
            }
            Some(())
        })
    }
}
