//! An ink story with its names resolved and its weave made plain.
//!
//! Nodes run in order. A choice is only collected where it stands; the menu comes when the flow
//! stops. Whatever ink does without a mark in the script, such as a line's end or the way from a
//! choice to its gather, is a node here.

use std::sync::Arc;

use chinwag_syntax::SourceFile;

pub type FileId = usize;
pub type FlowId = usize;
pub type PlaceId = usize;
pub type VariableId = usize;
pub type ListId = usize;
pub type ExternalId = usize;

/// The flow that holds whatever stands above the knots, in all files.
pub const ROOT: FlowId = 0;

#[derive(Debug, Default)]
pub struct Story {
    /// The main file is the first.
    pub files: Vec<File>,
    /// In the order of their files and lines, so a knot's stitches follow it.
    pub flows: Vec<Flow>,
    pub places: Vec<Place>,
    pub variables: Vec<Variable>,
    pub lists: Vec<List>,
    pub externals: Vec<External>,
}

#[derive(Debug)]
pub struct File {
    pub source: Arc<SourceFile>,
    /// Its path from the main file's folder, without the extension.
    pub module: String,
}

/// A line of a file, counted from 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct At {
    pub file: FileId,
    pub line: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FlowKind {
    Root,
    Knot,
    /// With its knot. A stitch outside any knot counts as a knot.
    Stitch(FlowId),
    Function,
}

#[derive(Debug)]
pub struct Flow {
    pub kind: FlowKind,
    pub place: PlaceId,
    pub parameters: Vec<VariableId>,
    /// The comments that stand straight above its heading.
    pub comments: Vec<String>,
    /// It never runs off its end: the last node is one that leaves. A knot that opens with a
    /// stitch diverts to it, a function ends with a `Return`, and the root with a `Done`.
    pub body: Vec<Node>,
}

/// What can be diverted to and has a read count: a flow, a gather or a choice.
#[derive(Debug)]
pub struct Place {
    /// Its own name, without its knot's. A gather or choice may have none, and the root has none.
    pub name: Option<String>,
    /// The flow that it is, or is in.
    pub flow: FlowId,
    pub at: At,
}

#[derive(Debug)]
pub struct Variable {
    pub name: String,
    pub kind: VariableKind,
    pub at: At,
}

#[derive(Debug)]
pub enum VariableKind {
    /// A `VAR`, or the variable that a `LIST` is, with its first value.
    Global(Expr),
    Constant(Expr),
    /// All the `temp`s of one name in a flow are one variable, which is the parameter if there is one.
    Temp(FlowId),
    Parameter(FlowId),
    /// A `ref` parameter. Its argument is always an [`Expr::Variable`].
    Reference(FlowId),
}

#[derive(Debug)]
pub struct List {
    /// The variable of the same name.
    pub variable: VariableId,
    /// Each name with its number, as they are written.
    pub items: Vec<(String, i64)>,
}

#[derive(Debug)]
pub struct External {
    pub name: String,
    pub parameters: Vec<String>,
    /// The ink function of the same name.
    pub fallback: Option<FlowId>,
    pub at: At,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    pub at: At,
    pub kind: Kind,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    /// Words as ink outputs them, with the blanks at their ends, and no line break.
    Text(String),
    /// `{value}`
    Print(Expr),
    Glue,
    /// Wherever ink outputs a line break, even one that it then drops.
    Newline,
    /// What follows a `#`.
    Tag(Vec<Node>),
    /// One line of a comment or `TODO:`. One that follows code is put before that line's nodes.
    Comment(String),
    /// Where a `VAR`, `CONST` or `LIST` is written.
    Declaration(VariableId),
    /// Where an `EXTERNAL` is written.
    External(ExternalId),
    /// `x++` and `x += y` are spelled out.
    Assign {
        variable: VariableId,
        value: Expr,
        declares: bool,
    },
    /// A call whose value is dropped.
    Run(Expr),
    Return(Option<Expr>),
    Divert(Jump),
    Tunnel(Jump),
    Thread(Jump),
    /// `->->`, with the place to go to instead of back.
    TunnelReturn(Option<Jump>),
    Done,
    End,
    /// With a subject, each branch's test is a value to compare that with.
    If {
        subject: Option<Expr>,
        branches: Vec<Branch>,
    },
    Sequence {
        order: Order,
        branches: Vec<Vec<Node>>,
    },
    Choice(Box<Choice>),
    /// A gather, which the flow enters if it gets here.
    Gather(PlaceId),
    /// The way from a loose end to its gather, which is further down.
    Onward(PlaceId),
    /// The content runs out, as it does after the last choice before a gather.
    Stop,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Branch {
    pub at: At,
    /// None for `else`, which is the last.
    pub test: Option<Expr>,
    pub body: Vec<Node>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    Stopping,
    Cycle,
    Once,
    Shuffle,
    ShuffleOnce,
    ShuffleStopping,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    pub place: PlaceId,
    pub is_sticky: bool,
    /// It has no text, and is taken unasked if no other choice is on offer.
    pub is_fallback: bool,
    pub condition: Option<Expr>,
    /// What stands before the brackets. It is run for the menu, and again before `body`.
    pub start: Vec<Node>,
    /// What stands in the brackets.
    pub bracketed: Vec<Node>,
    /// The rest of its line, then all that is nested under it. The last node is one that leaves.
    pub body: Vec<Node>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Jump {
    pub target: Target,
    pub arguments: Vec<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Place(PlaceId),
    /// Wherever the variable or constant points.
    Variable(VariableId),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Bool(bool),
    Int(i64),
    Float(f64),
    /// A string in quotes, which may hold whatever a line can but diverts.
    Text(Vec<Node>),
    /// `-> place`
    Address(PlaceId),
    /// A list item by its name alone, or any number of them in brackets: the list, then the index.
    Items(Vec<(ListId, usize)>),
    Variable(VariableId),
    /// The name of a place, which is its read count.
    Count(PlaceId),
    /// A call of a function, whose place the target is or points to.
    Call(Jump),
    External(ExternalId, Vec<Expr>),
    /// `Colours(2)`, or with no number `Colours()`.
    FromList(ListId, Option<Box<Expr>>),
    Builtin(Builtin, Vec<Expr>),
    Not(Box<Expr>),
    Negate(Box<Expr>),
    Binary(Box<Expr>, Operator, Box<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builtin {
    ChoiceCount,
    Turns,
    TurnsSince,
    ReadCount,
    Random,
    SeedRandom,
    Min,
    Max,
    Pow,
    Floor,
    Ceiling,
    Int,
    Float,
    ListValue,
    ListCount,
    ListMin,
    ListMax,
    ListAll,
    ListInvert,
    ListRange,
    ListRandom,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    And,
    Or,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Has,
    Hasnt,
    Intersect,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

impl Expr {
    /// The expressions straight within this one, in the order in which ink works them out.
    pub fn operands(&self) -> Vec<&Expr> {
        match self {
            Expr::Call(Jump { arguments, .. })
            | Expr::External(_, arguments)
            | Expr::Builtin(_, arguments) => arguments.iter().collect(),
            Expr::FromList(_, number) => number.as_deref().into_iter().collect(),
            Expr::Not(inner) | Expr::Negate(inner) => vec![inner],
            Expr::Binary(left, _, right) => vec![left, right],
            _ => Vec::new(),
        }
    }

    /// Visits this expression and all within it, and the nodes of its strings.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(Part<'a>)) {
        visit(Part::Expr(self));
        if let Expr::Text(nodes) = self {
            walk(nodes, visit);
        }
        self.operands().into_iter().for_each(|it| it.walk(visit));
    }
}

impl Kind {
    pub fn jump(&self) -> Option<&Jump> {
        match self {
            Kind::Divert(jump) | Kind::Tunnel(jump) | Kind::Thread(jump) => Some(jump),
            Kind::TunnelReturn(jump) => jump.as_ref(),
            _ => None,
        }
    }

    /// The node's own expressions.
    pub fn expressions(&self) -> Vec<&Expr> {
        match self {
            Kind::Print(value) | Kind::Assign { value, .. } | Kind::Run(value) => vec![value],
            Kind::Return(value) => value.iter().collect(),
            Kind::If { subject, branches } => {
                subject.iter().chain(branches.iter().filter_map(|it| it.test.as_ref())).collect()
            }
            Kind::Choice(choice) => choice.condition.iter().collect(),
            _ => self.jump().iter().flat_map(|jump| &jump.arguments).collect(),
        }
    }

    /// The runs of nodes straight within this one.
    pub fn blocks(&self) -> Vec<&[Node]> {
        match self {
            Kind::Tag(nodes) => vec![nodes],
            Kind::If { branches, .. } => branches.iter().map(|it| &it.body[..]).collect(),
            Kind::Sequence { branches, .. } => branches.iter().map(Vec::as_slice).collect(),
            Kind::Choice(choice) => vec![&choice.start, &choice.bracketed, &choice.body],
            _ => Vec::new(),
        }
    }
}

#[derive(Clone, Copy)]
pub enum Part<'a> {
    Node(&'a Node),
    Expr(&'a Expr),
}

/// Visits every node and expression, outer ones first.
pub fn walk<'a>(nodes: &'a [Node], visit: &mut impl FnMut(Part<'a>)) {
    for node in nodes {
        visit(Part::Node(node));
        node.kind.expressions().into_iter().for_each(|it| it.walk(visit));
        node.kind.blocks().into_iter().for_each(|it| walk(it, visit));
    }
}

impl Story {
    /// Visits all the nodes and expressions of the flows, and the first values of the variables.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(Part<'a>)) {
        self.flows.iter().for_each(|flow| walk(&flow.body, visit));
        for variable in &self.variables {
            if let VariableKind::Global(first) | VariableKind::Constant(first) = &variable.kind {
                first.walk(visit);
            }
        }
    }

    pub fn uses(&self, builtins: &[Builtin]) -> bool {
        let mut found = false;
        self.walk(&mut |part| {
            found |= matches!(part, Part::Expr(Expr::Builtin(it, _)) if builtins.contains(it))
        });
        found
    }

    /// The line, as messages name it.
    pub fn locate(&self, at: At) -> chinwag_syntax::Place {
        chinwag_syntax::Place::at_line(&self.files[at.file].source, at.line)
    }
}
