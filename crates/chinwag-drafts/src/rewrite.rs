//! Edits that may change what a story does, and may lose what a save holds.

use fastrand::Rng;

use crate::draft::{Draft, Key, Row, all, is_statement, replace};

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
    /// A `do`, `set` or `call`, to anywhere in its section.
    MoveEffect,
    /// To another menu.
    MoveChoice,
    /// A call or jump leads to another section.
    Retarget,
    /// Each way into the section passes another value.
    AddParameter,
    /// With no `[was]`.
    RenameVariant,
    /// A variety gains a first branch.
    InsertBranch,
    /// Its first.
    DeleteBranch,
    DeleteVariety,
    ChangeMode,
    /// A line becomes a piece, or the reverse.
    ChangePiece,
    LeavePool,
    /// With no `[was]`.
    RenameMember,
}

use Rewrite::*;

impl Rewrite {
    #[rustfmt::skip]
    pub const ALL: [Self; 15] = [
        DeleteRow, InsertRow, ShiftRow, MoveRow, Reword, ChangeId, ChangeOnce, RenameSection,
        RenameVariable, ChangePer, MoveEffect, MoveChoice, Retarget, AddParameter, RenameVariant,
    ];
    /// Those that only a draft [with prose](Draft::with_prose) is for.
    pub const OF_PROSE: [Self; 7] = [
        InsertBranch,
        DeleteBranch,
        DeleteVariety,
        ChangeMode,
        ChangePiece,
        LeavePool,
        RenameMember,
    ];
}

/// Where a text's first `sequence`, `cycle` or `shuffle` begins, and where its first branch does.
fn variety(text: &str) -> Option<(usize, usize)> {
    let found = ["{sequence ", "{cycle ", "{shuffle "]
        .map(|it| text.find(it).map(|at| (at, at + it.len())));
    found.into_iter().flatten().min()
}

/// A text without the braces that open at a place, and what they hold.
fn without_braces(text: &str, start: usize) -> Option<String> {
    let mut depth = 0;
    let len = text[start..].bytes().position(|it| {
        depth += i32::from(it == b'{') - i32::from(it == b'}');
        depth == 0
    })?;
    Some([text[..start].trim_end(), &text[start + len + 1..]].concat())
}

fn target(row: &Row) -> Option<Key> {
    row.text.split(['«', '»']).nth(1)?.parse().ok()
}

fn leave_to_the_game(rows: &mut [Row]) {
    for row in rows {
        let asked =
            |condition: &str| match ["«", "mood", "paid"].iter().any(|it| condition.contains(it)) {
                true => format!("ask({}) and ({condition} or true)", row.key),
                false => condition.into(),
            };
        // A jump back must still come to an end.
        if !row.is("-> «") {
            row.condition = row.condition.as_deref().map(asked);
        }
        if let Some((keyword, condition)) =
            row.text.split_once("if ").filter(|_| row.is("if") || row.is("else"))
        {
            row.text = format!("{keyword}if {}", asked(condition));
        }
        if row.text.contains("call «") || row.text.contains("-> «") {
            row.text = row.text.replace(" + «", " + 0 * «");
        }
        row.attributes = row.attributes.replace("needs not paid", "needs ask(0)");
        leave_to_the_game(&mut row.block);
    }
}

impl Draft {
    /// Lets the game's answers decide each condition, which still reads what it did. An edit to one
    /// row then seldom changes, by way of the story's state, whether another plays.
    pub fn with_steady_conditions(mut self) -> Self {
        self.sections.iter_mut().for_each(|section| leave_to_the_game(&mut section.rows));
        self
    }

    /// Makes an edit at a random place. Returns false if it found none that compiles.
    pub fn rewrite(&mut self, edit: Rewrite, rng: &mut Rng) -> bool {
        self.attempt(|draft| {
            let (block, index) = draft.any_row(rng, |row, holder| match edit {
                InsertRow | MoveRow => is_statement(row, holder),
                Reword => row.is("Ann") || row.is("* "),
                ChangeId | ChangeOnce => row.id.is_some(),
                MoveEffect => ["do ", "set ", "call "].iter().any(|it| row.is(it)),
                MoveChoice => row.is("* "),
                Retarget | AddParameter => row.is("call «") || row.is("-> «"),
                InsertBranch | DeleteBranch | DeleteVariety | ChangeMode => {
                    variety(&row.text).is_some()
                }
                ChangePiece => row.is("+") || row.is("Ann:"),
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
                MoveEffect | MoveChoice => {
                    let row = rows.remove(index);
                    let own = all(&draft.sections[block[0]].rows);
                    let (block, index) = draft.any_row(rng, |other, holder| match edit {
                        MoveChoice => other.is("* "),
                        _ => {
                            is_statement(other, holder) && own.iter().any(|it| it.key == other.key)
                        }
                    })?;
                    draft.block(&block).insert(index, row);
                }
                Retarget => {
                    let old = target(&rows[index])?;
                    // A later section, so that talks still end.
                    let new = rng.choice(draft.sections.get(block[0].max(1) + 1..)?)?.key;
                    let row = &mut draft.block(&block)[index];
                    row.text = row.text.replace(&format!("«{old}»"), &format!("«{new}»"));
                    // It is a jump back no more, so its count of visits need not decide it.
                    if row.is("-> «") && row.condition.is_some() {
                        row.condition = Some(format!("ask({})", row.key));
                    }
                    (old != new).then_some(())?;
                }
                AddParameter => {
                    let section = target(&rows[index]).filter(|&it| it != draft.sections[0].key)?;
                    for (other, number) in draft.sections.iter_mut().zip(key * 100..) {
                        for way in ["call", "->"].map(|it| format!("{it} «{section}»")) {
                            replace(&mut other.rows, &way, &format!("{way}({number})"));
                        }
                    }
                    let section = draft.sections.iter_mut().find(|it| it.key == section)?;
                    section.parameters.push(format!("p{key}"));
                    let text = format!("Ann: L{key} of {{‹p{key}›}}.");
                    section.rows.push(Row { key, text, ..Row::default() }.stamped());
                }
                RenameVariant => {
                    *draft.variants.iter_mut().find(|it| **it == "glad")? = "merry";
                    draft.sections.iter_mut().for_each(|it| replace(&mut it.rows, "glad", "merry"));
                }
                InsertBranch | DeleteBranch | DeleteVariety | ChangeMode => {
                    let text = &mut rows[index].text;
                    let (start, first) = variety(text)?;
                    match edit {
                        InsertBranch => text.insert_str(first, &format!("{{w{key}}} ")),
                        DeleteBranch => *text = without_braces(text, first)?,
                        DeleteVariety => *text = without_braces(text, start)?,
                        _ => text.replace_range(start..first, rng.choice(["{cycle ", "{random "])?),
                    }
                }
                ChangePiece => {
                    let (old, new) =
                        if rows[index].is("+") { ("+", "Ann:") } else { ("Ann:", "+") };
                    rows[index].text = rows[index].text.replacen(old, new, 1);
                }
                LeavePool | RenameMember => {
                    let members =
                        draft.sections.iter_mut().filter(|it| it.gate.contains("[in barks]"));
                    let member = rng.choice(Vec::from_iter(members))?;
                    match edit {
                        LeavePool => member.gate = member.gate.replace("[in barks]", "[in cries]"),
                        _ => member.name = format!("s{key}"),
                    }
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
                    variable.words.is_none().then_some(())?;
                    variable.per = if variable.per.is_empty() { " per npc" } else { "" };
                }
            }
            Some(())
        })
    }
}
