//! What a dialogue's names are called in Chinwag, and the declarations that they need.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::writer::{Expr, Names, Type, Writer, legal_name};

const GENDER: &str = "player_gender";
const HOST_NAMES: [&str; 4] = [GENDER, "python", "python_test", "python_text"];

/// Kinds of name. A script declares them in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    Quest,
    Npc,
    Player,
    Talk,
    Local,
    Constant,
    Host,
    Method,
    Phrase,
    Alias,
}

/// The names of a whole project, so that files agree on a global and nothing hides one.
pub struct Vocabulary {
    taken: Names,
    known: HashMap<(Kind, String), String>,
}

impl Vocabulary {
    pub fn new() -> Self {
        let mut taken = Names::new();
        HOST_NAMES.iter().for_each(|name| _ = taken.fresh(name));
        Self { taken, known: HashMap::new() }
    }

    /// The name for `key`, which is close to `wanted` and the same each time.
    pub fn name(&mut self, kind: Kind, key: &str, wanted: &str) -> String {
        let entry = self.known.entry((kind, key.to_owned()));
        let take = if kind == Kind::Host { Names::command } else { Names::fresh_dotted };
        entry.or_insert_with(|| take(&mut self.taken, wanted)).clone()
    }
}

/// One module's declarations.
pub struct Scope<'a> {
    vocabulary: &'a mut Vocabulary,
    /// Python's modules, whose attributes look like a quest's variables.
    pub imported: HashSet<String>,
    /// A name may be here many times.
    declared: Vec<(Kind, String, String)>,
}

impl<'a> Scope<'a> {
    pub fn new(vocabulary: &'a mut Vocabulary, imported: HashSet<String>) -> Self {
        Self { vocabulary, imported, declared: Vec::new() }
    }

    /// Runs a translation, and forgets what it declared if it fails.
    pub fn attempt<T>(&mut self, translate: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let before = self.declared.len();
        let result = translate(self);
        if result.is_none() {
            self.declared.truncate(before);
        }
        result
    }

    /// A name that the caller declares.
    pub fn name(&mut self, kind: Kind, foreign: &str) -> String {
        self.vocabulary.name(kind, foreign, &legal_name(foreign))
    }

    /// The name of a phrase, which the caller declares.
    pub fn phrase(&mut self, words: &str, wanted: &str) -> String {
        self.vocabulary.name(Kind::Phrase, words, wanted)
    }

    pub fn quest_variable(&mut self, quest: &str, variable: &str) -> Expr {
        let wanted = format!("{}.{}", self.name(Kind::Quest, quest), legal_name(variable));
        let name = self.vocabulary.name(Kind::Quest, &format!("{quest}.{variable}"), &wanted);
        self.declare(Kind::Quest, &name, format!("global {name} = 0"));
        Expr::name(name, Type::Int)
    }

    /// A variable of a character, of the talk, or of one piece of code.
    pub fn variable(&mut self, kind: Kind, foreign: &str) -> Expr {
        let (keyword, prefix, keeper) = match kind {
            Kind::Npc => ("global", "", "npc"),
            Kind::Player => ("global", "player_", "player"),
            _ => ("var", "", "talk"),
        };
        let name = self.name(kind, &format!("{prefix}{foreign}"));
        self.declare(kind, &name, format!("{keyword} {name} = 0 per {keeper}"));
        Expr::name(name, Type::Int)
    }

    pub fn gender(&mut self) -> Expr {
        self.declare(Kind::Player, GENDER, format!("global {GENDER} = \"unknown\" per player"));
        Expr::name(GENDER, Type::Text)
    }

    /// One of the engine's constants.
    pub fn constant(&mut self, foreign: &str) -> Option<Expr> {
        let value = match foreign {
            "DWARF" | "FEMALE" => 0,
            "ELF" | "MALE" => 1,
            "HALFELF" => 2,
            "HUMAN" => 3,
            _ => return None,
        };
        let name = self.name(Kind::Constant, foreign);
        self.declare(Kind::Constant, &name, format!("let {name} = {value}"));
        Some(Expr::name(name, Type::Int))
    }

    /// The command for a method of the engine's characters.
    pub fn command(&mut self, method: &str) -> String {
        let name = self.vocabulary.name(Kind::Host, method, method);
        self.declare(Kind::Host, &name, format!("command {name}(who: speaker, args: any...)"));
        name
    }

    /// Hands Python to the host: a query if it has an answer's type, or else a command.
    /// Returns its name, and the call.
    pub fn python(&mut self, code: &str, answer: Option<Type>) -> (&'static str, Expr) {
        let (name, declaration) = match answer {
            None => ("python", "command python(code: text)"),
            Some(Type::Bool) => ("python_test", "query python_test(code: text) -> bool = false"),
            Some(_) => ("python_text", "query python_text(code: text) -> text = \"\""),
        };
        self.declare(Kind::Host, name, declaration.to_owned());
        (name, Expr::call(name, [Expr::text(code.trim())], answer.unwrap_or(Type::Any)))
    }

    fn declare(&mut self, kind: Kind, name: &str, row: String) {
        self.declared.push((kind, name.to_owned(), row));
    }

    pub fn declarations(self) -> Writer {
        let rows = self.declared.into_iter().map(|(kind, name, row)| ((kind, name), row));
        let mut writer = Writer::new();
        rows.collect::<BTreeMap<_, _>>().values().for_each(|row| writer.row(row));
        writer
    }
}
