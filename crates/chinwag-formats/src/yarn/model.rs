//! A Yarn script as it was written.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::sync::Arc;

use chinwag_syntax::{Place, SourceFile};

use crate::writer::Op;

pub struct Script {
    pub file: Arc<SourceFile>,
    pub projects: Membership,
    pub version: Version,
    pub tags: Vec<Tag>,
    /// What a project file declares, outside any node.
    pub declarations: Vec<Statement>,
    pub nodes: Vec<Node>,
    pub last_comments: Vec<String>,
}

/// The numbers of the projects that a script is in. One that is in none goes with them all.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Membership(pub BTreeSet<usize>);

impl Membership {
    pub fn meets(&self, other: &Self) -> bool {
        self.0.is_empty() || other.0.is_empty() || !self.0.is_disjoint(&other.0)
    }
}

impl Script {
    /// Every statement, at any depth.
    pub fn statements(&self) -> impl Iterator<Item = &Statement> {
        self.declarations.iter().chain(self.nodes.iter().flat_map(|it| statements(&it.body)))
    }
}

/// The release of Yarn Spinner whose rules read a script.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Version {
    /// 0.9 and 1.0, whose text holds no values.
    Zero,
    /// 1.1 and 1.2
    One,
    /// 2.0 to 2.2
    EarlyTwo,
    Two,
    #[default]
    Three,
}

impl Version {
    /// Whether it is Yarn 1, the language with links and no types.
    pub(super) fn is_old(self) -> bool {
        matches!(self, Version::Zero | Version::One)
    }
}

/// A hashtag or a header: its key, and what follows the colon.
pub type Tag = (String, Option<String>);

pub struct Node {
    pub title: String,
    pub place: Place,
    pub headers: Vec<Tag>,
    /// Where an editor shows it.
    pub position: Option<[f64; 2]>,
    /// Its `when` headers, which make it a member of a group.
    pub when: Vec<Guard>,
    pub comments: Vec<String>,
    pub body: Vec<Statement>,
}

impl Node {
    pub fn header(&self, key: &str) -> Option<&str> {
        self.headers.iter().find(|it| it.0 == key)?.1.as_deref()
    }
}

#[derive(Default)]
pub struct Guard {
    pub once: bool,
    pub condition: Option<Expr>,
}

impl Guard {
    /// Yarn's score for how particular a condition is.
    pub fn complexity(&self) -> usize {
        let mut score = usize::from(self.once) + usize::from(self.condition.is_some());
        self.condition.iter().for_each(|condition| {
            condition.walk(&mut |expr| {
                let is_logic =
                    matches!(expr.kind, ExprKind::Xor(_) | ExprKind::Binary(Op::And | Op::Or, _));
                score += usize::from(is_logic);
            })
        });
        score
    }

    pub fn is_empty(&self) -> bool {
        !self.once && self.condition.is_none()
    }
}

pub struct Statement {
    pub place: Place,
    pub kind: Kind,
}

pub enum Kind {
    Comment(String),
    Line(Line),
    Options(Vec<Item>),
    /// `[[text|Title]]`, until it is put in a menu.
    Link(Item),
    LineGroup(Vec<Item>),
    /// An `if` or a `once`, with its other branches.
    Branches(Vec<Branch>),
    /// The variable, the operator of a `+=` or its like, and the value.
    Set(Expr, Option<Op>, Expr),
    /// The variable, its value, and the type after `as`.
    Declare(Expr, Expr, Option<String>),
    Enum(String, Vec<Case>),
    Call(Expr),
    /// Its words, and the values that they show.
    Command(Vec<Vec<Part>>, Vec<Expr>),
    Jump(Expr),
    Detour(Expr),
    Return,
    Stop,
}

pub struct Item {
    pub comments: Vec<String>,
    pub line: Line,
    pub body: Vec<Statement>,
}

pub struct Branch {
    pub place: Place,
    pub guard: Guard,
    pub body: Vec<Statement>,
}

pub struct Case {
    pub place: Place,
    pub name: String,
    pub raw: Option<Expr>,
}

pub struct Line {
    pub place: Place,
    pub speech: Speech,
    pub version: Version,
    /// The text as a strings file has it.
    pub listed: String,
    pub values: Vec<Expr>,
    pub guard: Guard,
    pub id: Option<String>,
    pub shadow: Option<String>,
    pub tags: Vec<Tag>,
}

#[derive(Default, PartialEq)]
pub struct Speech {
    /// Empty, and not absent, for a line that starts with a colon.
    pub speaker: Option<Vec<Part>>,
    pub parts: Vec<Part>,
}

#[derive(Clone, PartialEq)]
pub enum Part {
    Words(String),
    /// An index into the values of the line.
    Value(usize),
    /// Markup, as Chinwag spells it.
    Tag(String),
    /// `select`, `plural` or `selectordinal`, what chooses, and the cases.
    Form(&'static str, Vec<Part>, Vec<(String, Vec<Part>)>),
}

#[derive(Clone)]
pub struct Expr {
    pub place: Place,
    pub kind: ExprKind,
    /// Where inference keeps its type.
    pub slot: Cell<usize>,
}

#[derive(Clone)]
pub enum ExprKind {
    Null,
    Bool(bool),
    Number(f64),
    Text(String),
    Variable(String),
    /// `Food.Apple`, or `.Apple` with no enum.
    Case(Option<String>, String),
    Call(String, Vec<Expr>),
    Not(Box<Expr>),
    Negate(Box<Expr>),
    Binary(Op, Box<[Expr; 2]>),
    Xor(Box<[Expr; 2]>),
}

impl Expr {
    pub fn new(place: Place, kind: ExprKind) -> Self {
        Self { place, kind, slot: Cell::new(0) }
    }

    pub fn operands(&self) -> &[Expr] {
        match &self.kind {
            ExprKind::Call(_, args) => args,
            ExprKind::Not(inner) | ExprKind::Negate(inner) => std::slice::from_ref(inner),
            ExprKind::Binary(_, pair) | ExprKind::Xor(pair) => &pair[..],
            _ => &[],
        }
    }

    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        visit(self);
        self.operands().iter().for_each(|operand| operand.walk(visit));
    }

    /// A declaration with any other value makes a smart variable.
    pub fn is_literal(&self) -> bool {
        self.operands().is_empty()
            && !matches!(self.kind, ExprKind::Variable(_) | ExprKind::Call(..))
    }

    pub fn written(&self) -> &str {
        &self.place.file.text[self.place.span.range()]
    }

    /// The name of a variable.
    pub fn name(&self) -> &str {
        if let ExprKind::Variable(name) = &self.kind { name } else { "" }
    }

    /// Its text, if that is known before play.
    pub fn fixed_text(&self) -> Option<String> {
        match &self.kind {
            ExprKind::Text(text) => Some(text.clone()),
            ExprKind::Binary(Op::Add, pair) => Some(pair[0].fixed_text()? + &pair[1].fixed_text()?),
            _ => None,
        }
    }
}

impl Statement {
    pub fn lines(&self) -> impl Iterator<Item = &Line> {
        let (own, items) = match &self.kind {
            Kind::Line(line) => (Some(line), &[][..]),
            Kind::Options(items) | Kind::LineGroup(items) => (None, &items[..]),
            _ => (None, &[][..]),
        };
        own.into_iter().chain(items.iter().map(|item| &item.line))
    }

    pub fn conditions(&self) -> impl Iterator<Item = &Expr> {
        let branches = if let Kind::Branches(branches) = &self.kind { &branches[..] } else { &[] };
        let guards = self.lines().map(|it| &it.guard).chain(branches.iter().map(|it| &it.guard));
        guards.filter_map(|guard| guard.condition.as_ref())
    }

    /// Its expressions that are not conditions.
    pub fn values(&self) -> Vec<&Expr> {
        match &self.kind {
            Kind::Set(variable, _, value) | Kind::Declare(variable, value, _) => {
                vec![variable, value]
            }
            Kind::Call(value) | Kind::Jump(value) | Kind::Detour(value) => vec![value],
            Kind::Command(_, values) => values.iter().collect(),
            _ => self.lines().flat_map(|line| &line.values).collect(),
        }
    }
}

/// Every statement of a body, at any depth.
pub fn statements(body: &[Statement]) -> Vec<&Statement> {
    fn gather<'a>(body: &'a [Statement], all: &mut Vec<&'a Statement>) {
        for statement in body {
            all.push(statement);
            match &statement.kind {
                Kind::Options(items) | Kind::LineGroup(items) => {
                    items.iter().for_each(|item| gather(&item.body, all))
                }
                Kind::Branches(branches) => branches.iter().for_each(|it| gather(&it.body, all)),
                _ => {}
            }
        }
    }
    let mut all = Vec::new();
    gather(body, &mut all);
    all
}

/// Every node, with the index of its script.
pub fn nodes(scripts: &[Script]) -> impl Iterator<Item = (usize, &Node)> {
    scripts.iter().enumerate().flat_map(|(index, it)| it.nodes.iter().map(move |it| (index, it)))
}
