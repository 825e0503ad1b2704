//! What a writer can do to the graph.

use serde::{Deserialize, Serialize};

use crate::graph::OnceMark;

/// One gesture, made in a view. Keys are those of that view's graph.
///
/// Inside a used module it writes an override in the dialogue that was opened.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Operation {
    /// Sets the words of a line or choice, the code of any other statement or of a declaration,
    /// or the parameters of a section or use. Changing only a name that is in use renames it.
    SetText {
        key: String,
        text: String,
    },
    /// With no speaker, the line is narration. It keeps its direction.
    SetSpeaker {
        key: String,
        speaker: Option<String>,
    },
    /// How a line is said. It is plain words.
    SetDirection {
        key: String,
        direction: Option<String>,
    },
    /// Of a statement or section. On an inherited statement, a new condition is a `guard`.
    SetCondition {
        key: String,
        condition: Option<String>,
    },
    SetNeeds {
        key: String,
        needs: Option<String>,
    },
    /// What follows `for`, as in `ware in stock()`. Changing only the item's name renames it.
    SetEach {
        key: String,
        each: Option<String>,
    },
    /// The type of a section's value. One that had none gets a `return` to start from.
    SetGives {
        key: String,
        gives: Option<String>,
    },
    /// Of a statement or section.
    SetOnce {
        key: String,
        once: Option<OnceMark>,
    },
    /// The pools that a section is in, with commas between them.
    SetPools {
        key: String,
        pools: Option<String>,
    },
    /// Of a section, or of a statement under a `pick`.
    SetOdds {
        key: String,
        odds: Odds,
        number: Option<String>,
    },
    SetNote {
        key: String,
        note: Option<String>,
    },
    Add {
        at: Spot,
        statement: NewStatement,
    },
    /// Blanks in the name become `_`. With `from`, that statement or section is linked to it.
    AddSection {
        name: String,
        from: Option<String>,
    },
    /// A row of code such as `global gold = 5` or `character Ida`.
    AddDeclaration {
        code: String,
    },
    /// Deletes a statement and its block, a section, a use or a declaration.
    /// Plain links to it go too. If anything else needs it, the deletion is refused.
    Delete {
        key: String,
    },
    /// Moves a statement and its block, or a section before or after another.
    Move {
        key: String,
        to: Spot,
    },
    /// Makes a statement, or the end of a section, lead to a section, statement or use.
    /// Either end may be inside a use. With no `how`, an existing link keeps its kind, and a new
    /// one is a jump. A link to a pool takes from it, and one from a pool makes a section a member.
    Link {
        from: String,
        to: String,
        how: Option<LinkKind>,
    },
    /// Takes away the link that a statement makes.
    Unlink {
        key: String,
    },
    /// Drops in a module. The alias is by default the last part of its name.
    AddUse {
        module: String,
        alias: Option<String>,
        arguments: Vec<Argument>,
    },
    /// Makes a script with an empty `start`. It needs no view.
    CreateModule {
        name: String,
    },
    /// Of a section, a use, a pool, a declaration or a statement's id, in every script.
    Rename {
        key: String,
        name: String,
    },
    /// It needs no view.
    RenameModule {
        module: String,
        name: String,
    },
    /// Takes a section, a variable or a pool to another module, which is made if need be.
    MoveToModule {
        key: String,
        module: String,
    },
    /// Makes a new section of two statements of one block and all between them.
    Extract {
        from: String,
        to: String,
        name: String,
    },
    /// Says, by its layer's key, that an override which is out of date still fits.
    Confirm {
        key: String,
    },
    /// Takes away one override by its layer's key, or by any other key all those that the opened
    /// dialogue has on that statement, section or use. An added statement goes alone, a moved one
    /// goes back, and what was written inside a replaced one stays.
    Revert {
        key: String,
    },
}

/// What the writer can do so that a refused operation goes through.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Remedy {
    pub label: String,
    pub operation: Operation,
}

/// A place among statements.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Spot {
    Before {
        key: String,
    },
    /// After the statement and its block.
    After {
        key: String,
    },
    /// At the top of a section or block.
    Start {
        key: String,
    },
    /// At the bottom of a section or block, but above a closing jump, `return` or `end`.
    /// A choice joins the last menu there.
    End {
        key: String,
    },
}

/// A statement to add.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum NewStatement {
    /// With no speaker, it is narration.
    Line { speaker: Option<String>, direction: Option<String>, text: String },
    /// A `+` row. A blank at the start of its text is kept, and none is added.
    Piece { text: String },
    /// It is `[once]` unless `once` is false.
    Choice { text: String, once: Option<bool> },
    /// One row of code, such as `set gold += 1`, `if rich`, `pick cycle` or `end`.
    Code { code: String },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum LinkKind {
    Jump,
    Call,
    Offer,
}

/// What bears on whether a `pick` takes something.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Odds {
    Priority,
    Cooldown,
    Weight,
}

/// The value for a param: code, or for a `text` or `speaker` also plain words.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Argument {
    pub name: String,
    pub value: String,
}

impl Operation {
    /// Whether it may bring in a speaker who is not declared.
    pub(super) fn may_name_speakers(&self) -> bool {
        use Operation::*;
        matches!(self, SetSpeaker { .. } | AddUse { .. } | AddDeclaration { .. })
            || matches!(self, Add { statement: NewStatement::Line { .. }, .. })
    }
}

impl Spot {
    pub(super) fn key(&self) -> &str {
        let (Self::Before { key } | Self::After { key } | Self::Start { key } | Self::End { key }) =
            self;
        key
    }
}
