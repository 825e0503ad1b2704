//! What an expression reads, and how it uses each thing.

use chinwag::Value;
use chinwag::format::*;
use chinwag::view::{At, Linked};
use rustc_hash::{FxHashMap, FxHashSet};

/// Deeper than this, the runtime has faulted long since.
pub(super) const MAX_DEPTH: u32 = 2_000;
/// How many parts one statement's expressions may have, with all that they name written out.
const MAX_STEPS: u32 = 4_000_000;
/// A step no larger than this takes too long to overflow for anyone to see it.
pub(super) const SMALL_STEP: f64 = 1e9;

/// One part of the state, or a source of the host's answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Cell {
    Variable(u32),
    Query(u32),
    Seen(Pos),
    /// A once-mark that is not simply "has been seen".
    Spent(Pos),
    /// What a `pick` has taken.
    Ranks(Pos),
    Visits(Pos),
}

/// All that the story does with a cell.
#[derive(Clone, Debug, Default)]
pub(super) struct Traits {
    /// What it is compared with.
    pub constants: Vec<Value<'static>>,
    /// It is used in some other way, so every value may make a difference.
    pub is_opaque: bool,
    pub rises: bool,
    pub falls: bool,
}

#[derive(Clone, PartialEq)]
pub(super) enum Use {
    Shown,
    Truth,
    Against(Value<'static>),
    Opaque,
}

#[derive(Default)]
pub(super) struct Reader {
    pub traits: FxHashMap<Cell, Traits>,
    /// The sections that are used as values, each with the instance that names it.
    pub section_values: Vec<(u32, Pos)>,
    /// The variables that are read with `of`.
    pub read_of_others: FxHashSet<u32>,
    /// A phrase that can fault is used as a value. It is worked out wherever that is shown.
    pub passes_risky_phrase: bool,
    /// Something that was read rolls the dice.
    pub rolls: bool,
    /// An expression was too large to read, so nothing else here can be relied on.
    pub has_given_up: bool,
    steps: u32,
    cells: Vec<Cell>,
    shown: Vec<Cell>,
    may_fault: bool,
    opened: FxHashSet<(Pos, u32)>,
    depth: u32,
}

/// The value of an expression that is a literal, or a param that was given one.
pub(super) fn constant(scope: At, op: u32) -> Option<Value<'static>> {
    let (mut scope, mut op) = (scope, scope.code.ops.at(op));
    for _ in 0..MAX_DEPTH {
        let binding = scope.story.binding(scope.instance, op.a);
        match (op.code(), binding.kind()) {
            (OpCode::Constant, _) => return Some(Value::constant(scope.code, op).into_owned()),
            (OpCode::Read, BindingKind::Constant) => scope = within(scope, binding.a),
            _ => break,
        }
        op = scope.code.ops.at(binding.b);
    }
    None
}

/// In a comparison, `true` is 1 and `false` is 0.
pub(super) fn number(value: &Value) -> Option<f64> {
    value.as_float().or(value.as_bool().map(f64::from))
}

/// Somewhere in an instance, to read its expressions from.
pub(super) fn within(from: At<'_>, instance: u32) -> At<'_> {
    from.go(Pos { instance, node: 0 })
}

/// The variable that a place names, unless it is a parameter.
pub(super) fn variable_of(scope: At, place: u32) -> Option<u32> {
    let place = Some(scope.code.ops.at(place))
        .filter(|op| matches!(op.code(), OpCode::Read | OpCode::ReadOf))?;
    let binding = scope.story.binding(scope.instance, place.a);
    matches!(binding.kind(), BindingKind::Cell | BindingKind::Stored).then_some(binding.a)
}

/// Whether a cell is a variable that may hold a phrase.
pub(super) fn holds_text(story: &Linked, cell: Cell) -> bool {
    let Cell::Variable(variable) = cell else { return false };
    matches!(story.symbol(story.links.variables.at(variable)).ty(), Type::Text | Type::Any)
}

/// The place that a `set` or `do` writes to, and the expression that gives the value.
pub(super) fn assignment(statement: At) -> Option<(u32, u32)> {
    let op = statement.code.ops.at(statement.node.a);
    match statement.kind() {
        NodeKind::Set => Some((op.a, op.b)),
        NodeKind::Do => {
            Some((statement.detail().operand, statement.node.a)).filter(|pair| pair.0 != NONE)
        }
        _ => None,
    }
}

/// The expressions in the text of a line, choice or phrase.
pub(super) fn values_in(wording: At<'_>) -> impl Iterator<Item = Part> + use<'_> {
    let first = wording.node.a;
    let end = if wording.node.has(Node::RICH) { wording.code.parts.at(first).a } else { 0 };
    let parts = wording.code.parts.all().get(first as usize..end as usize).unwrap_or_default();
    let has_value = |part: &Part| {
        matches!(
            part.kind(),
            PartKind::Value | PartKind::Plural | PartKind::Ordinal | PartKind::Select
        )
    };
    parts.iter().copied().filter(has_value)
}

impl Reader {
    /// The cells that `work` reads, and whether their values could make it fault.
    pub fn collect(&mut self, work: impl FnOnce(&mut Self)) -> (Vec<Cell>, bool) {
        if !self.opened.is_empty() {
            self.opened = FxHashSet::default();
        }
        self.steps = 0;
        work(self);
        let (cells, may_fault) =
            (std::mem::take(&mut self.cells), std::mem::take(&mut self.may_fault));
        // What is only shown may still choose the case of a text that faults.
        for cell in self.shown.drain(..).filter(|_| may_fault) {
            self.traits.entry(cell).or_default().is_opaque = true;
        }
        (cells, may_fault)
    }

    pub fn note(&mut self, cell: Cell, used: &Use) {
        self.cells.push(cell);
        match used {
            Use::Opaque => self.traits.entry(cell).or_default().is_opaque = true,
            Use::Against(value) => {
                self.traits.entry(cell).or_default().constants.push(value.clone())
            }
            Use::Shown => self.shown.push(cell),
            Use::Truth => {}
        }
    }

    /// All that decides whether a statement or section passes.
    pub fn conditions(&mut self, statement: At, once: Option<Once>) {
        if let Some(once) = once {
            let own = statement.identity().pos;
            match (once.scope, statement.kind()) {
                (Scope::Playthrough | Scope::Game, NodeKind::Section) => {
                    self.note(Cell::Visits(own), &Use::Against(0.into()))
                }
                (Scope::Playthrough | Scope::Game, _) => self.cells.push(Cell::Seen(own)),
                _ => {}
            }
            self.cells.extend(once.needs_mark().then_some(Cell::Spent(own)));
        }
        for holder in [statement].into_iter().chain(statement.guards()) {
            self.expression(holder, holder.detail().condition, &Use::Truth);
        }
    }

    pub fn availability(&mut self, target: At) {
        let target = target.landing();
        if target.pos.is_some() && self.opened.insert((target.pos, NONE)) {
            self.conditions(target, target.own_once());
        }
    }

    pub fn text(&mut self, wording: At, used: &Use) {
        for part in values_in(wording) {
            self.may_fault |= part.kind() != PartKind::Value
                && part.kind() != PartKind::Select
                && is_any(wording, part.a);
            self.expression(wording, part.a, used);
        }
    }

    pub fn list(&mut self, scope: At, list: u32, used: &Use) {
        scope.code.list(list).for_each(|op| self.expression(scope, op, used));
    }

    pub fn expression(&mut self, scope: At, index: u32, used: &Use) {
        self.may_fault |= self.depth >= MAX_DEPTH;
        self.has_given_up |= self.steps > MAX_STEPS;
        if index == NONE || self.depth >= MAX_DEPTH || self.has_given_up {
            return;
        }
        // So deep, the runtime faults. Only a circle in a damaged file goes there very often.
        self.steps += if self.depth + 1 == MAX_DEPTH { MAX_DEPTH } else { 1 };
        self.depth += 1;
        let op = scope.code.ops.at(index);
        match op.code() {
            OpCode::Read => self.binding(scope, op, used),
            OpCode::ReadOf => {
                self.read_of_others.extend(variable_of(scope, index));
                self.expression(scope, op.b, &Use::Opaque);
                self.binding(scope, op, used);
            }
            OpCode::Not => self.expression(scope, op.a, &Use::Truth),
            OpCode::And | OpCode::Or => {
                [op.a, op.b].into_iter().for_each(|side| self.expression(scope, side, &Use::Truth))
            }
            OpCode::Binary => self.binary(scope, op),
            OpCode::Conditional => {
                let uses = [&Use::Truth, used, used];
                scope
                    .code
                    .list(op.b)
                    .zip(uses)
                    .for_each(|(part, used)| self.expression(scope, part, used));
            }
            OpCode::Function => {
                use Function::*;
                let is_total = matches!(
                    Function::from_byte(op.mode),
                    Min | Max | Clamp | Text | Bool | BitAnd | BitOr | BitXor
                );
                self.rolls |= Function::from_byte(op.mode) == Random;
                let mut args = scope.code.list(op.b);
                self.may_fault |= args
                    .any(|arg| is_any(scope, arg) || !is_total && constant(scope, arg).is_none());
                self.list(scope, op.b, &Use::Opaque);
            }
            OpCode::Fit if Type::from_byte(op.mode) == Type::Bool => {
                self.expression(scope, op.a, &Use::Truth)
            }
            OpCode::Fit => {
                self.may_fault |= is_any(scope, op.a);
                self.expression(scope, op.a, if is_any(scope, op.a) { &Use::Opaque } else { used });
            }
            OpCode::Ask => {
                // Equal arguments get one answer within a statement, so they matter too.
                self.list(scope, op.b, &Use::Opaque);
                self.binding(scope, op, used);
            }
            OpCode::Seen if scope.resolve(op.a).kind() != NodeKind::Section => {
                self.cells.push(Cell::Seen(scope.resolve(op.a).identity().pos));
            }
            OpCode::Seen => {
                self.note(Cell::Visits(scope.resolve(op.a).pos), &Use::Against(0.into()))
            }
            OpCode::Visits => self.note(Cell::Visits(scope.resolve(op.a).pos), used),
            OpCode::Available => self.availability(scope.resolve(op.a)),
            OpCode::Section => {
                self.section_values.push((scope.pos.instance, scope.resolve(op.a).pos))
            }
            OpCode::Name | OpCode::Field => self.expression(scope, op.a, &Use::Opaque),
            _ => {}
        }
        self.depth -= 1;
    }

    fn binding(&mut self, scope: At, op: Op, used: &Use) {
        let binding = scope.story.binding(scope.instance, op.a);
        // What is reached twice is read the second time as if anything about it mattered, and
        // then no more, so that `let`s which build on each other do not multiply the work.
        let mut open = |key: Pos| match self.opened.insert((key, 0)) {
            true => Some(used),
            false => self.opened.insert((key, 1)).then_some(&Use::Opaque),
        };
        match binding.kind() {
            BindingKind::Cell | BindingKind::Stored => self.note(Cell::Variable(binding.a), used),
            BindingKind::Host => self.note(Cell::Query(binding.a), used),
            BindingKind::Constant => self.expression(within(scope, binding.a), binding.b, used),
            BindingKind::Derived => {
                if let Some(used) = open(Pos { node: !binding.b, ..binding.pos() }) {
                    let owner = within(scope, binding.a);
                    self.expression(owner, owner.code.symbols.at(binding.b).value, used);
                }
            }
            BindingKind::Node if open(binding.pos()).is_some() => {
                self.phrase(scope.go(binding.pos()), used)
            }
            _ => {}
        }
    }

    fn phrase(&mut self, phrase: At, used: &Use) {
        if *used == Use::Shown {
            return self.text(phrase, used);
        }
        let first = self.cells.len();
        self.text(phrase, &Use::Opaque);
        // A phrase that shows a variable which holds that phrase never comes to an end.
        let shows_text = self.cells[first..].iter().any(|&cell| holds_text(phrase.story, cell));
        self.passes_risky_phrase |= self.may_fault || shows_text;
    }

    fn binary(&mut self, scope: At, op: Op) {
        let operator = Binary::from_byte(op.mode);
        let (left, right) = (constant(scope, op.a), constant(scope, op.b));
        let is_equality = matches!(operator, Binary::Equal | Binary::NotEqual);
        let is_comparison = (Binary::Equal..=Binary::GreaterOrEqual).contains(&operator);
        let size = |value: &Option<Value>| value.as_ref().and_then(Value::as_float).map(f64::abs);
        let is_total = match operator {
            Binary::Add | Binary::Subtract => [&left, &right]
                .into_iter()
                .any(|side| side.is_some() && size(side).unwrap_or(0.0) <= SMALL_STEP),
            Binary::Divide | Binary::Remainder => size(&right).is_some_and(|size| size >= 1.0),
            Binary::Multiply => false,
            _ => true,
        };
        self.may_fault |= !is_total || !is_equality && (is_any(scope, op.a) || is_any(scope, op.b));
        for (side, other) in [(op.a, right), (op.b, left)] {
            let against =
                other.filter(|other| is_equality || is_comparison && other.as_text().is_none());
            self.expression(scope, side, &against.map_or(Use::Opaque, Use::Against));
        }
    }
}

/// Whether an expression is directly a value of type `any`. What is made of one is caught there.
fn is_any(scope: At, op: u32) -> bool {
    let op = scope.code.ops.at(op);
    match op.code() {
        OpCode::Read | OpCode::ReadOf | OpCode::Local | OpCode::Field => {
            Type::from_byte(op.mode) == Type::Any
        }
        OpCode::Ask => {
            let global = scope.story.links.globals.at(scope.story.binding(scope.instance, op.a).a);
            scope.story.symbol(global).ty() == Type::Any
        }
        OpCode::Conditional => true,
        _ => false,
    }
}
