//! One model for binary and text scripts. Numbers stay as the file has them, since the two rule
//! sets read them differently. A text that the file leaves out is empty.

use std::sync::Arc;

use chinwag_syntax::{Place, SourceFile};

pub use super::host::Rules;
use super::language::Lexicon;

/// The two sizes of binary page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    Retail,
    Teaser,
}

/// How a script is written. Each text dialect has the keys of those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Binary(Layout),
    Usdf,
    Zsdf,
    Gzsdf,
}

impl Dialect {
    /// The rules that apply unless the user picks others.
    pub fn rules(self) -> Rules {
        match self {
            Dialect::Binary(_) | Dialect::Usdf => Rules::Vanilla,
            Dialect::Zsdf | Dialect::Gzsdf => Rules::GzDoom,
        }
    }
}

/// When a game loads a script.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Role {
    /// On one map, such as `MAP02`.
    Map(String),
    /// On every map: this is SCRIPT00.
    Common,
    /// On the maps that have no script. It only loads what MAPINFO names.
    OtherMaps,
    /// When something includes or names it.
    Other,
}

/// One lump or loose file. A file that several scripts include is read once.
#[derive(Clone, Debug)]
pub struct Script {
    /// The module that it becomes: unique in any letter case; letters, digits and `_` only.
    pub module: String,
    /// Its name as a lump, in upper case.
    pub lump: String,
    pub role: Role,
    pub dialect: Dialect,
    /// The dialect's own rules, or those that the user picked.
    pub rules: Rules,
    /// The text that every place points into. For a binary lump, that is its decompiled text.
    pub file: Arc<SourceFile>,
    pub includes: Vec<Include>,
    /// The scripts that MAPINFO has a map load ahead of this one. An include does not bring them.
    pub added: Vec<usize>,
    /// The SCRIPT00 behind this script, as an index among the scripts, if the engine would load it
    /// unasked. It is searched after this one, and its first page is vanilla's fallback.
    pub common: Option<usize>,
    /// In a binary lump, one for each run of adjacent pages with the same speaker.
    pub conversations: Vec<Conversation>,
    pub(super) lexicon: Lexicon,
}

#[derive(Clone, Debug)]
pub struct Include {
    pub name: String,
    pub place: Place,
    /// How many of the script's own conversations stand before it.
    pub position: usize,
    /// An index among the scripts; none if it was not found. Includes never form a cycle.
    pub script: Option<usize>,
}

/// A kind of actor or item.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Item {
    Number(i32),
    /// A class name as typed. The engine ignores its letter case.
    Class(String),
}

#[derive(Clone, Debug)]
pub struct Conversation {
    pub place: Place,
    pub actor: Option<Item>,
    /// The number by which a map gives this conversation to one of its things.
    pub id: Option<i32>,
    /// The `class` key: the menu that draws it.
    pub menu_class: String,
    pub pages: Vec<Page>,
}

#[derive(Clone, Debug)]
pub struct Page {
    pub place: Place,
    /// The `pagename` key.
    pub label: String,
    /// The speaker's name.
    pub name: String,
    /// The backdrop.
    pub panel: String,
    /// A teaser's voice number is spelled out here, as `VOC<n>`.
    pub voice: String,
    /// Escapes are undone in all texts, and the colour escape `\c` is `COLOUR`.
    pub dialog: String,
    pub goodbye: String,
    pub userstring: String,
    /// None for 0.
    pub drop: Option<Item>,
    /// Where to go instead, if `if_items` are held. None for 0; it may be negative.
    pub link: Option<Link>,
    /// A binary lump's slots, less the empty ones at the end.
    pub if_items: Vec<Need>,
    /// All that are written. `Page::choices_by` gives those that are offered.
    pub choices: Vec<Choice>,
}

/// The character that opens a colour code.
pub(super) const COLOUR: char = '\u{1c}';

#[derive(Clone, Debug)]
pub struct Choice {
    pub place: Place,
    pub text: String,
    /// In a binary lump, whether the first cost's amount is above 0.
    pub display_cost: bool,
    pub yes_message: String,
    pub no_message: String,
    pub log: Option<Log>,
    /// None for -1. The number 0 is no gift either, but ends vanilla's list of choices.
    pub give: Option<Item>,
    pub special: Option<Special>,
    pub args: [i32; 5],
    /// The page to remember. A number here is above 0.
    pub next: Option<Link>,
    /// Whether the talk closes instead of showing `next`. Always true if there is no `next`.
    pub closes: bool,
    /// A binary lump's slots, less the empty ones at the end.
    pub costs: Vec<Need>,
    pub requires: Vec<Need>,
    pub excludes: Vec<Need>,
}

/// An `ifitem`, `cost`, `require` or `exclude`.
#[derive(Clone, Debug)]
pub struct Need {
    pub place: Place,
    /// The number 0 if the block names none.
    pub item: Item,
    /// -1 if it is left out, as it is in a binary page's checks.
    pub amount: i32,
}

#[derive(Clone, Debug)]
pub struct Link {
    pub place: Place,
    pub target: Target,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    /// Counted from 1.
    Number(i32),
    /// A page's label, which may not exist.
    Label(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Log {
    /// The lump `LOG<n>`.
    Number(u32),
    /// The message itself.
    Text(String),
}

/// A line special, which a choice runs with its `args`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Special {
    Number(i32),
    Name(String),
}

impl Page {
    /// The choices that an engine offers, before any `require` or `exclude`.
    pub(super) fn choices_by(&self, rules: Rules) -> impl Iterator<Item = &Choice> {
        let is_vanilla = rules == Rules::Vanilla;
        (self.choices.iter())
            .take_while(move |choice| !(is_vanilla && choice.give == Some(Item::Number(0))))
            .filter(move |choice| is_vanilla || !choice.text.is_empty())
    }
}

/// The conversations of a script and of all that it adds and includes, in the order in which they
/// load, as indices of script and conversation. A later one overrides one for the same speaker.
/// What is included twice stands once, at its last place.
pub fn load_order(scripts: &[Script], script: usize) -> Vec<(usize, usize)> {
    fn backwards(scripts: &[Script], at: usize, seen: &mut [bool], out: &mut Vec<(usize, usize)>) {
        if std::mem::replace(&mut seen[at], true) {
            return;
        }
        let mut end = scripts[at].conversations.len();
        for include in scripts[at].includes.iter().rev() {
            out.extend((include.position..end).rev().map(|index| (at, index)));
            end = include.position;
            if let Some(included) = include.script {
                backwards(scripts, included, seen, out);
            }
        }
        out.extend((0..end).rev().map(|index| (at, index)));
    }
    let (mut order, mut seen) = (Vec::new(), vec![false; scripts.len()]);
    for &root in scripts[script].added.iter().chain([&script]).rev() {
        backwards(scripts, root, &mut seen, &mut order);
    }
    order.reverse();
    order
}
