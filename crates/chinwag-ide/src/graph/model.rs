//! What the editor draws.
//!
//! Everything has a *key*, which is the name that the runtime gives it:
//!
//! | key | names |
//! |---|---|
//! | `tib.hub`, `tib.shop.start` | a section: `Linked::section_name` |
//! | `tib@leave`, `tib.shop@pitch` | a statement: `Linked::place_name` |
//! | `tib.shop` | a use: `Linked::instance_path` |
//! | `[in barks]` | a pool |
//! | `tib#gold` | a declaration, by its name |
//! | `tib#12` | any other row with no id, by its line. It lasts until the next edit |
//!
//! A statement that an override adds has the key of its author's instance, as it does in play.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::Members;

/// A dialogue, and the uses that have been descended into from it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct View {
    /// The dialogue that was opened. Every edit is written to its file.
    pub module: String,
    /// The alias of each use on the way down.
    pub path: Vec<String>,
}

/// One view, with every override applied.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Graph {
    pub view: View,
    /// The module on show: the last of the crumbs.
    pub module: String,
    pub file: String,
    /// From the dialogue that was opened down to this view.
    pub crumbs: Vec<Crumb>,
    /// Sections in source order, then uses, then pools, then what lies outside.
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
    /// Those of the module on show. Uses are nodes instead.
    pub declarations: Vec<Declaration>,
    /// Speakers to suggest, as `setSpeaker` takes them.
    pub speakers: Vec<String>,
    /// Overrides of this module whose target is gone. They can only be reverted.
    pub strays: Vec<Layer>,
}

/// A step of the breadcrumbs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Crumb {
    /// The use's alias, or at the top the module's name.
    pub name: String,
    pub module: String,
    pub view: View,
}

/// A box on the canvas.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Node {
    pub key: String,
    pub kind: NodeKind,
    /// A section's name, a use's alias, or the name of something outside.
    pub name: String,
    /// A section's parameters or a use's arguments, as written, without the brackets.
    pub parameters: Option<String>,
    /// The type of the value that a section gives.
    pub gives: Option<String>,
    /// Whether a talk with the module begins here.
    pub is_start: bool,
    pub condition: Option<String>,
    pub once: Option<OnceMark>,
    /// The pools that a section's `[in]`s name.
    pub pools: Vec<String>,
    /// As a statement's.
    pub flags: Vec<String>,
    pub data: Vec<Datum>,
    pub note: Option<String>,
    pub file: String,
    pub line: u32,
    pub standing: Standing,
    /// For a section, the overrides that name it. For a use, all that reach into it.
    pub layers: Vec<Layer>,
    pub statements: Arc<Vec<Statement>>,
    /// Two nodes with the same one hold the same statements, as far below their own lines.
    #[serde(skip)]
    pub fingerprint: Option<u128>,
    /// For a use or something outside: its module.
    pub module: Option<String>,
    /// The view that opening it leads to. A use of a missing module has none.
    pub opens: Option<View>,
    /// For a use: its sections, as ends for a link. Its start is first.
    pub ports: Vec<Port>,
    /// For a pool.
    pub members: Option<Members>,
    /// Its name in the layout file of the module on show.
    pub layout_id: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum NodeKind {
    Section,
    /// An `on end` block.
    OnEnd,
    /// A used module.
    Use,
    /// A pool that the module on show declares, joins or takes from.
    Pool,
    /// Where links leave the view: a user of this module, or another module's shared copy.
    Outside,
}

/// A section of a used module.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Port {
    pub key: String,
    pub name: String,
}

/// A row of a section, as it plays.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Statement {
    pub key: String,
    pub kind: StatementKind,
    /// As `setSpeaker` takes it. Narration has none.
    pub speaker: Option<String>,
    /// How a line is said. One that is worked out in play is among the data instead.
    pub direction: Option<String>,
    /// Whether it is a `+` row. Its text then begins with its blank, if it has one.
    pub is_piece: bool,
    /// What `setText` takes: the words of a line or choice with their `{values}` and markup, or
    /// else the whole code, such as `set gold += 1` or `-> hub`. It holds no attributes.
    pub text: String,
    /// Where it leads, as written: for a jump, call, offer, choice or redirected line.
    pub target: Option<String>,
    /// What follows the `for` of its `[for]`: `ware in stock()`.
    pub each: Option<String>,
    /// Its `[if]` and its guards, joined by `and`.
    pub condition: Option<String>,
    pub needs: Option<String>,
    pub once: Option<OnceMark>,
    /// Its other attributes, without brackets: `say`, `runs on`, `fallback`, `priority 2`, `cooldown 3`.
    pub flags: Vec<String>,
    pub data: Vec<Datum>,
    pub note: Option<String>,
    /// The module and file that hold its row.
    pub module: String,
    pub file: String,
    pub line: u32,
    /// Whether a syntax error cut its row short. Its kind is then `invalid`.
    pub broken: bool,
    pub standing: Standing,
    /// The overrides that added, changed or removed it, innermost first. One that adds or removes
    /// a whole block is named only at its top.
    pub layers: Vec<Layer>,
    /// Its block.
    pub children: Vec<Statement>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum StatementKind {
    Line,
    Choice,
    Menu,
    Offer,
    Jump,
    Call,
    Return,
    End,
    If,
    ElseIf,
    Else,
    Pick,
    Set,
    Do,
    /// A row that could not be read. Its text is the row as written.
    Invalid,
}

/// How a statement came to be as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Standing {
    /// Written in the dialogue that was opened.
    Own,
    /// As the used module has it.
    Inherited,
    /// Reworded, guarded or redirected, or standing in the place of a replaced statement.
    Changed,
    /// Inserted by an override.
    Added,
    /// Removed or replaced, or in a block that is. It no longer plays.
    Removed,
}

/// One override.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Layer {
    /// What `revert` takes.
    pub key: String,
    pub action: Action,
    /// The module that wrote it.
    pub module: String,
    pub file: String,
    pub line: u32,
    /// Whether it stands under `patch`, and so applies to every use.
    pub is_patch: bool,
    /// A guard's condition, a redirect's target, or the words that a reword covers.
    pub detail: Option<String>,
    /// Whether the text beneath it has changed since it was written.
    pub is_stale: bool,
    /// Whether it is in the dialogue that was opened, so that it can be reverted from here.
    pub revertible: bool,
}

/// What an override does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Action {
    Reword,
    Replace,
    Before,
    After,
    Extend,
    Guard,
    Redirect,
    Remove,
}

/// `[once shown per npc]`
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct OnceMark {
    pub shown: bool,
    pub per: Option<OncePer>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum OncePer {
    Talk,
    Npc,
    Player,
    Game,
}

/// `[#key: value]`
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Datum {
    pub key: String,
    pub value: Option<String>,
}

/// An arrow.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Edge {
    /// Unique in its graph.
    pub key: String,
    pub kind: EdgeKind,
    /// The key of the node that it leaves.
    pub from: String,
    /// The statement that makes it, which `unlink` takes. If `from` is a use, it is inside that.
    pub statement: String,
    /// The key of the node that it enters.
    pub to: String,
    /// The section or statement that it names, which may be inside a use or outside.
    pub target: String,
    /// Words to show on it, where an end is hidden inside a use or outside.
    pub label: Option<String>,
    /// Whether a condition, once-mark or `[for]` stands on the statement or around it.
    pub conditional: bool,
    pub standing: Standing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum EdgeKind {
    Jump,
    Call,
    Offer,
    Choice,
    Redirect,
    /// From a pool to one of its sections. Its statement is the pool.
    Member,
}

/// A variable, character, param or the like.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Declaration {
    /// `setText`, `setNote` and `delete` take it.
    pub key: String,
    /// The word for its kind: `global`, `var`, `param`, `character` and so on.
    pub keyword: String,
    pub name: String,
    /// Its code, without attributes.
    pub text: String,
    pub note: Option<String>,
    pub file: String,
    pub line: u32,
}
