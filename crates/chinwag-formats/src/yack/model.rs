//! A Yack file as flat rows. A block of code is spelled out as rows too.

use super::Report;
use crate::writer::{Op, Type};

/// The most `if` blocks inside one another, and the most conditions on a row.
pub const MAX_NESTING: usize = 32;

pub struct Script {
    pub module: String,
    pub dialect: Dialect,
    /// The remarks at the top of the file, once they are taken from the rows.
    pub heading: Vec<Row>,
    pub rows: Vec<Row>,
    pub first_values: Vec<FirstValue>,
    /// The variables that code left to the host mentions, each with its line.
    pub in_host_code: Vec<(Variable, u32)>,
    pub report: Report,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Delores,
    Lua,
    Thimbleweed,
}

/// An assignment of a constant in `init`, with the comments beside it.
pub struct FirstValue {
    pub variable: Variable,
    pub value: Code,
    pub comments: Vec<String>,
    pub line: u32,
}

#[derive(Clone)]
pub struct Row {
    pub line: u32,
    pub kind: Kind,
    pub tags: Tags,
}

#[derive(Clone)]
pub enum Kind {
    Blank,
    Comment(String),
    Label(String),
    /// To a label, or with none to the end of the talk.
    Jump(Option<String>),
    Say {
        speaker: String,
        words: Code,
    },
    Choice(Choice),
    /// `declares` is set by `<-`, which makes a new variable.
    Set {
        variable: Variable,
        op: Option<Op>,
        value: Code,
        declares: bool,
    },
    Do {
        name: String,
        args: Vec<Code>,
        into: Option<Variable>,
    },
    If,
    ElseIf,
    Else,
    EndIf,
    Parrot(bool),
    Limit(i64),
    Override(String),
    /// Runs the part of `init` that is more than first values, unless it has run.
    CallInit,
    Return,
}

#[derive(Clone)]
pub struct Choice {
    pub slot: u32,
    pub words: Code,
    pub target: Option<String>,
}

/// What stands in the brackets after a row.
#[derive(Clone, Default)]
pub struct Tags {
    pub tests: Vec<Code>,
    pub once: Option<Once>,
    /// Of neighbouring rows with the same number here, one is picked.
    pub random: Option<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Once {
    pub shown: bool,
    pub scope: Scope,
}

/// How widely a once-mark holds, narrowest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    Talk,
    Player,
    Everyone,
}

#[derive(Clone, PartialEq)]
pub enum Code {
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(Words),
    Variable(Variable),
    /// A function of the host.
    Call(String, Vec<Code>),
    /// A function of Chinwag, with the type of its answer.
    Builtin(&'static str, Vec<Code>, Type),
    /// `yackChoices()`
    SlotsFilled,
    Not(Box<Code>),
    Negate(Box<Code>),
    Binary(Box<Code>, Op, Box<Code>),
    Either(Box<[Code; 3]>),
}

/// A string, or strings and values joined.
#[derive(Clone, Default, PartialEq)]
pub struct Words {
    /// The `SAY` number.
    pub number: Option<String>,
    pub parts: Vec<Part>,
    pub marks: Marks,
}

#[derive(Clone, PartialEq)]
pub enum Part {
    Plain(String),
    Value(Code),
}

/// What the first characters of a spoken text tell the engine.
#[derive(Clone, Default, PartialEq)]
pub struct Marks {
    pub untranslated: bool,
    pub animation: Option<String>,
    /// `{notalk}`, which stands where an animation would, but is none.
    pub keeps_still: bool,
    pub aside: Option<String>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Variable {
    /// `YACK("x")`, in the file of this index.
    Own(usize, String),
    /// `YACK(x)`
    Yack(String),
    /// `GLOBAL(x)`
    Global(String),
    /// `getProperty("door", "open")`, as `door.open`, if that names none of the files.
    Property(String),
    /// A name or dotted path: the host's, unless a script defines it.
    Path(String),
    /// Holds a command's answer until the next row uses it.
    Answer(usize, String),
}

impl Variable {
    pub fn name(&self) -> &str {
        match self {
            Variable::Own(_, name)
            | Variable::Yack(name)
            | Variable::Global(name)
            | Variable::Property(name)
            | Variable::Path(name)
            | Variable::Answer(_, name) => name,
        }
    }
}

impl Tags {
    pub fn test(code: Code) -> Self {
        Self { tests: vec![code], ..Self::default() }
    }

    /// Whether the row always runs.
    pub fn is_empty(&self) -> bool {
        self.tests.is_empty() && self.once.is_none() && self.random.is_none()
    }

    /// Puts rows under these tags: the one row itself, or an `if` around several.
    pub fn guard(self, line: u32, mut rows: Vec<Row>) -> Vec<Row> {
        let mut acting = rows.iter_mut().filter(|row| !row.is_remark());
        match (acting.next(), acting.next()) {
            _ if self.is_empty() => {}
            (Some(only), None) if only.tags.is_empty() => only.tags = self,
            _ => {
                rows.insert(0, Row { line, kind: Kind::If, tags: self });
                rows.push(Row::new(line, Kind::EndIf));
            }
        }
        rows
    }
}

impl Row {
    pub fn new(line: u32, kind: Kind) -> Self {
        Self { line, kind, tags: Tags::default() }
    }

    pub fn is_remark(&self) -> bool {
        matches!(self.kind, Kind::Blank | Kind::Comment(_))
    }

    /// Whether play never reaches the next row from this one.
    pub fn always_leaves(&self) -> bool {
        matches!(self.kind, Kind::Jump(_) | Kind::Return) && self.tags.is_empty()
    }

    /// The variable that the row sets.
    pub fn assigned(&self) -> Option<&Variable> {
        match &self.kind {
            Kind::Set { variable, .. } => Some(variable),
            Kind::Do { into, .. } => into.as_ref(),
            _ => None,
        }
    }

    /// The row's own code, without its conditions.
    pub fn values(&self) -> &[Code] {
        match &self.kind {
            Kind::Say { words: code, .. }
            | Kind::Choice(Choice { words: code, .. })
            | Kind::Set { value: code, .. } => std::slice::from_ref(code),
            Kind::Do { args, .. } => args,
            _ => &[],
        }
    }

    /// Visits all the row's code, conditions included.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Code)) {
        self.tags.tests.iter().chain(self.values()).for_each(|code| code.walk(visit));
    }
}

impl Code {
    pub fn text(plain: impl Into<String>) -> Self {
        Code::Text(Words { parts: vec![Part::Plain(plain.into())], ..Words::default() })
    }

    pub fn path(name: &str) -> Self {
        Code::Variable(Variable::Path(name.to_owned()))
    }

    /// The characters of a string that holds no values.
    pub fn plain(&self) -> Option<&str> {
        match self {
            Code::Text(Words { parts, .. }) => match parts.as_slice() {
                [Part::Plain(plain)] => Some(plain),
                _ => None,
            },
            _ => None,
        }
    }

    pub fn is_constant(&self) -> bool {
        matches!(self, Code::Bool(_) | Code::Int(_) | Code::Float(_)) || self.plain().is_some()
    }

    /// Visits this code, then all that it holds.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Code)) {
        visit(self);
        match self {
            Code::Text(words) => words.values().for_each(|value| value.walk(visit)),
            Code::Call(_, args) | Code::Builtin(_, args, _) => {
                args.iter().for_each(|arg| arg.walk(visit));
            }
            Code::Not(inner) | Code::Negate(inner) => inner.walk(visit),
            Code::Binary(left, _, right) => [left, right].iter().for_each(|side| side.walk(visit)),
            Code::Either(parts) => parts.iter().for_each(|part| part.walk(visit)),
            Code::Bool(_) | Code::Int(_) | Code::Float(_) => {}
            Code::Variable(_) | Code::SlotsFilled => {}
        }
    }

    pub fn holds(&self, wanted: impl Fn(&Code) -> bool) -> bool {
        let mut found = false;
        self.walk(&mut |code| found |= wanted(code));
        found
    }
}

impl Words {
    /// Any value, as the text that shows it.
    pub fn of(code: Code) -> Self {
        match code {
            Code::Text(words) => words,
            value => Self { parts: vec![Part::Value(value)], ..Self::default() },
        }
    }

    pub fn values(&self) -> impl Iterator<Item = &Code> {
        self.parts.iter().filter_map(|part| match part {
            Part::Value(value) => Some(value),
            Part::Plain(_) => None,
        })
    }

    pub fn is_blank(&self) -> bool {
        self.parts.iter().all(|part| matches!(part, Part::Plain(plain) if plain.trim().is_empty()))
    }

    /// Adds a value at the end. A plain string joins as words.
    pub fn push(&mut self, code: Code) {
        match code {
            Code::Text(Words { number: None, parts, .. }) => self.parts.extend(parts),
            value => self.parts.push(Part::Value(value)),
        }
    }

    /// Takes off the `^` that keeps a text from being translated, and says if there was one.
    pub fn take_caret(&mut self) -> bool {
        match self.parts.first_mut() {
            Some(Part::Plain(first)) if first.starts_with('^') => first.remove(0) == '^',
            _ => false,
        }
    }

    /// Sets the `SAY` number, for which zero means none yet.
    pub fn set_number(&mut self, digits: &str) {
        self.number = digits.bytes().any(|digit| digit != b'0').then(|| digits.to_owned());
    }
}
