//! A script as it is written, with names that are not yet resolved.

use crate::ink::model::{At, Kind, Operator, Order, PlaceId};

/// How deep choices, gathers and braces may stand within one another.
pub const DEEPEST_BLOCK: usize = 64;

pub fn too_deep() -> String {
    format!("choices, gathers and braces are nested more than {DEEPEST_BLOCK} deep here")
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Heading {
    #[default]
    Root,
    Knot,
    Function,
    Stitch,
    /// A stitch above its file's first knot.
    LoneStitch,
}

#[derive(Default)]
pub struct Flow {
    pub at: At,
    pub heading: Heading,
    pub name: String,
    pub parameters: Vec<Parameter>,
    pub comments: Vec<String>,
    pub body: Vec<Item>,
}

#[derive(Clone)]
pub struct Parameter {
    pub name: String,
    pub is_reference: bool,
    /// It is marked with `->`.
    pub is_target: bool,
}

pub struct Item {
    pub at: At,
    pub form: Form,
}

pub enum Form {
    /// What has no names in it.
    Plain(Kind),
    /// Unlike a comment, this counts as content.
    Todo(String),
    Print(Term),
    Tag(Vec<Item>),
    Global {
        name: String,
        value: Term,
        is_constant: bool,
    },
    List {
        name: String,
        entries: Vec<Entry>,
    },
    External {
        name: String,
        parameters: Vec<String>,
    },
    Assign {
        name: String,
        value: Term,
        declares: bool,
    },
    /// `x += y` or `x--`
    Step {
        name: String,
        operator: Operator,
        amount: Term,
    },
    Run(Term),
    Return(Option<Term>),
    Go(Way, Call),
    TunnelReturn(Option<Call>),
    If {
        subject: Option<Term>,
        branches: Vec<Branch>,
    },
    Sequence {
        order: Order,
        branches: Vec<Vec<Item>>,
    },
    Choice(Box<Choice>),
    Gather {
        depth: usize,
        label: Option<String>,
    },
    Include(String),
    /// What stands above the knots of an included file.
    Included(Vec<Item>),
    /// While a weave is flattened: a way out, by number, whose end may not be known yet.
    Exit(usize),
    /// While a weave is flattened: where the exit of this number leads.
    Join(usize),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Way {
    Divert,
    Tunnel,
    Thread,
}

pub struct Entry {
    pub name: String,
    pub number: i64,
    pub is_on: bool,
}

pub struct Branch {
    pub at: At,
    pub test: Option<Term>,
    pub body: Vec<Item>,
}

pub struct Choice {
    pub depth: usize,
    pub label: Option<String>,
    /// Set when the weave is flattened.
    pub place: PlaceId,
    pub is_sticky: bool,
    pub is_fallback: bool,
    pub conditions: Vec<Term>,
    pub start: Vec<Item>,
    pub bracketed: Vec<Item>,
    pub body: Vec<Item>,
}

/// A name, with dots between its parts.
pub type Path = String;

pub struct Call {
    pub path: Path,
    pub arguments: Vec<Term>,
}

pub enum Term {
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(Vec<Item>),
    Address(Call),
    Items(Vec<Path>),
    Name(Path),
    Call(Call),
    /// `x++` or `x--`
    Step(Path, Operator),
    Not(Box<Term>),
    Negate(Box<Term>),
    Binary(Box<Term>, Operator, Box<Term>),
}

impl Item {
    pub fn plain(at: At, kind: Kind) -> Self {
        Self { at, form: Form::Plain(kind) }
    }

    pub fn is_comment(&self) -> bool {
        matches!(self.form, Form::Plain(Kind::Comment(_)))
    }

    /// The runs of items straight within this one, apart from those in strings.
    pub fn blocks(&mut self) -> Vec<&mut Vec<Item>> {
        match &mut self.form {
            Form::Tag(items) => vec![items],
            Form::If { branches, .. } => branches.iter_mut().map(|it| &mut it.body).collect(),
            Form::Sequence { branches, .. } => branches.iter_mut().collect(),
            Form::Choice(choice) => {
                vec![&mut choice.start, &mut choice.bracketed, &mut choice.body]
            }
            _ => Vec::new(),
        }
    }
}

/// Visits every item, outer ones first.
pub fn walk(items: &mut [Item], visit: &mut impl FnMut(&mut Item)) {
    for item in items {
        visit(item);
        item.blocks().into_iter().for_each(|it| walk(it, visit));
    }
}

pub fn is_keyword(name: &str) -> bool {
    "true false not return else VAR CONST temp LIST function".split(' ').any(|it| it == name)
}
