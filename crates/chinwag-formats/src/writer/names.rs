//! Foreign names as legal ones.

use std::collections::HashMap;

use chinwag_syntax::{is_id, is_keyword, is_name};

/// The built-in functions and types, which are no keywords but would mislead as names.
const RESERVED: &str = "seen visits available offered random min max abs clamp floor ceil round sqrt pow \
    int float text bool any bit_and bit_or bit_xor";

/// Those of them that no importer writes, so that a game's query may take their place.
const SPARE: &str = "abs clamp sqrt pow any";

/// The words that an expression never reads as the start of a query's name.
const OPERATORS: &str = "and or not if then else of in per do true false speaker";

/// The legal name that is closest to a foreign one.
pub fn legal_name(foreign: &str) -> String {
    let is_legal = |c: char| is_id(c.encode_utf8(&mut [0; 4]));
    let words: Vec<_> = foreign.split(|c| !is_legal(c)).filter(|word| !word.is_empty()).collect();
    let name = words.join("_");
    if name.is_empty() {
        "unnamed".to_owned()
    } else if is_keyword(&name) || RESERVED.split(' ').any(|word| word == name) {
        name + "_"
    } else if is_name(&name) {
        name
    } else {
        format!("_{name}")
    }
}

/// Whether a command of the game can keep its name, which may be any word of the language.
pub fn can_name_command(foreign: &str) -> bool {
    foreign.split('.').all(|part| is_name(part) || is_keyword(part))
}

/// The same for a query. With a built-in function's name, it hides that from every script.
pub fn can_name_query(foreign: &str) -> bool {
    let has = |words: &str, name: &str| words.split(' ').any(|word| word == name);
    let first = foreign.split('.').next().unwrap_or_default();
    can_name_command(foreign)
        && !has(OPERATORS, first)
        && (!has(RESERVED, foreign) || has(SPARE, foreign))
}

/// The names taken in one scope, each with the last number that was added to it.
#[derive(Clone, Debug, Default)]
pub struct Names(HashMap<String, u32>);

impl Names {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn contains(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    /// A legal name, close to the foreign one, that was not yet taken: `hub`, then `hub_2`.
    pub fn fresh(&mut self, foreign: &str) -> String {
        self.unique(legal_name(foreign))
    }

    /// The same for a name that may be dotted, such as that of a global or a query.
    pub fn fresh_dotted(&mut self, foreign: &str) -> String {
        // Only the first part could be taken for a word of the language.
        let part = |(index, part): (usize, &str)| match index {
            1.. if is_name(part) || is_keyword(part) => part.to_owned(),
            _ => legal_name(part),
        };
        self.unique(foreign.split('.').enumerate().map(part).collect::<Vec<_>>().join("."))
    }

    /// The name of a command, which is the game's own wherever it can be.
    pub fn command(&mut self, foreign: &str) -> String {
        if can_name_command(foreign) {
            self.unique(foreign.into())
        } else {
            self.fresh_dotted(foreign)
        }
    }

    /// The same for a query.
    pub fn query(&mut self, foreign: &str) -> String {
        if can_name_query(foreign) {
            self.unique(foreign.into())
        } else {
            self.fresh_dotted(foreign)
        }
    }

    /// Takes a name that is legal already, or else the first free one with a number added.
    pub fn unique(&mut self, wanted: String) -> String {
        let mut number = self.0.get(&wanted).copied().unwrap_or(1);
        let mut name = wanted.clone();
        while self.contains(&name) {
            number += 1;
            name = format!("{wanted}_{number}");
        }
        self.0.insert(name.clone(), 1);
        self.0.insert(wanted, number);
        name
    }
}
