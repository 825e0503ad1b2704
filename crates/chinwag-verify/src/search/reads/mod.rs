//! What an expression reads, and how it uses each thing.

mod collections;
mod functions;
mod repeated;
mod texts;

use chinwag::Value;
use chinwag::view::{
    At, BaseType, Binary, Collective, Expr, Function, HostCall, Linked, Once, Pos, Scope, Source,
    Term, Text,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::cells::{Cell, Usage};
use super::temps::Unset;
pub(super) use collections::goes_through;
use functions::Frame;
pub(super) use repeated::Repeated;

/// Deeper than this, the runtime has faulted long since.
pub(super) const MAX_DEPTH: u32 = 2_000;
/// How many parts one statement's expressions may have, with all that they name written out.
const MAX_STEPS: u32 = 4_000_000;
/// A step no larger than this takes too long to overflow for anyone to see it.
pub(super) const SMALL_STEP: f64 = 1e9;

#[derive(Clone, PartialEq)]
pub(super) enum Use {
    /// It goes straight into a text, or to the game.
    Written,
    /// It goes into or chooses something that is only written.
    Shown,
    Truth,
    Against(Value<'static>),
    /// It is a set or list, which is asked whether it holds this.
    Holding(Value<'static>),
    Opaque,
}

/// What an expression can name that holds more expressions.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Named {
    Let((u32, u32)),
    /// Apart from `Let`, since equal bodies have one key and the two are counted differently.
    Function((u32, u32)),
    /// With whether it is written, in which case less of it is noted.
    Phrase(Pos, bool),
    Target(Pos),
}

#[derive(Default)]
pub(super) struct Reader {
    pub usage: FxHashMap<Cell, Usage>,
    /// The sections that are used as values, each with the instance that names it.
    pub section_values: Vec<(u32, Pos)>,
    /// The variables that are read with `of`.
    pub read_of_others: FxHashSet<u32>,
    /// A phrase that can fault is used as a value. It is worked out wherever that is shown.
    pub passes_risky_phrase: bool,
    /// That is known from an earlier reading, so any text that is kept is taken to fault.
    pub fears_phrases: bool,
    /// Something that was read rolls the dice.
    pub rolls: bool,
    /// A phrase that rolls is used as a value.
    pub keeps_dice: bool,
    /// An expression was too large to read, so nothing else here can be relied on.
    pub has_given_up: bool,
    pub unset: Unset,
    /// A `[for]` may repeat the statement that is being read.
    pub is_repeated: bool,
    /// The functions that are being read, the innermost last.
    frames: Vec<Frame>,
    steps: u32,
    cells: Vec<Cell>,
    shown: Vec<Cell>,
    may_fault: bool,
    /// How often each has been met in this [`Reader::collect`].
    met: FxHashMap<Named, u32>,
    depth: u32,
}

/// In a comparison, `true` is 1 and `false` is 0.
pub(super) fn number(value: &Value) -> Option<f64> {
    value.as_float().or(value.as_bool().map(f64::from))
}

impl Use {
    fn is_only_shown(&self) -> bool {
        matches!(self, Self::Written | Self::Shown)
    }

    /// The use of what goes into a value that is used so.
    fn of_parts(&self) -> &'static Self {
        if self.is_only_shown() { &Self::Shown } else { &Self::Opaque }
    }
}

impl Reader {
    /// The cells that `work` reads, and whether their values could make it fault.
    pub fn collect(&mut self, work: impl FnOnce(&mut Self)) -> (Vec<Cell>, bool) {
        if !self.met.is_empty() {
            self.met = FxHashMap::default();
        }
        self.steps = 0;
        work(self);
        let (cells, may_fault) =
            (std::mem::take(&mut self.cells), std::mem::take(&mut self.may_fault));
        // What is only shown may still choose the case of a text that faults.
        for cell in self.shown.drain(..).filter(|_| may_fault) {
            self.usage.entry(cell).or_default().is_opaque = true;
        }
        (cells, may_fault)
    }

    /// The cells that some expressions read.
    pub fn cells_of<'s>(
        &mut self,
        all: impl IntoIterator<Item = Expr<'s>>,
        used: &Use,
    ) -> Vec<Cell> {
        self.collect(|reader| reader.all(all, used)).0
    }

    /// The cells in what is only shown or sent, which matter only if that can fault.
    pub fn risks_of<'s>(
        &mut self,
        text: Option<Text>,
        values: impl IntoIterator<Item = Expr<'s>>,
    ) -> Vec<Cell> {
        self.risks_in(|reader| reader.written(text, values))
    }

    /// As [`Self::risks_of`]. Its text may read `speaker`, which for a `+` row is state.
    pub fn risks_of_line(&mut self, line: At, speaker: Option<Expr>, text: Text) -> Vec<Cell> {
        self.risks_in(|reader| {
            reader.cells.extend(line.continues().then_some(Cell::Speaker(line.pos)));
            reader.all(speaker, &Use::Shown);
            reader.written(Some(text), line.live_data().map(|datum| datum.1));
        })
    }

    fn written<'s>(&mut self, text: Option<Text>, values: impl IntoIterator<Item = Expr<'s>>) {
        text.into_iter().for_each(|text| self.text(text, &Use::Written));
        self.all(values, &Use::Written);
    }

    fn risks_in(&mut self, work: impl FnOnce(&mut Self)) -> Vec<Cell> {
        let (cells, may_fault) = self.collect(work);
        if may_fault { cells } else { Vec::new() }
    }

    pub fn note(&mut self, cell: Cell, used: &Use) {
        self.cells.push(cell);
        match used {
            Use::Opaque => self.usage.entry(cell).or_default().is_opaque = true,
            Use::Against(value) | Use::Holding(value) => {
                self.usage.entry(cell).or_default().constants.push(value.clone())
            }
            Use::Written | Use::Shown => self.shown.push(cell),
            Use::Truth => {}
        }
    }

    /// All that decides whether a statement or section passes.
    pub fn conditions(&mut self, statement: At, once: Option<Once>) {
        if once.is_some() && statement.is_each() {
            self.cells.push(Cell::Spent(statement.identity().pos));
        } else if let Some(once) = once {
            match once.scope {
                Scope::Playthrough | Scope::Game => self.seen(statement),
                Scope::Talk | Scope::Npc | Scope::Player => {}
            }
            self.cells.extend(once.needs_mark().then(|| Cell::Spent(statement.identity().pos)));
        }
        self.all(statement.conditions(), &Use::Truth);
    }

    fn seen(&mut self, target: At) {
        if target.is_section() {
            self.note(Cell::Visits(target.pos), &Use::Against(0.into()));
        } else {
            self.cells.push(Cell::Seen(target.identity().pos));
        }
    }

    pub fn availability(&mut self, target: At) {
        let target = target.landing();
        if !target.is_each() && self.meet(Named::Target(target.pos)) == 1 {
            let first = self.cells.len();
            self.conditions(target, target.once_under(None));
            // The target's section may not be the one that runs.
            self.may_fault |= self.cells[first..].iter().any(|cell| cell.is_local());
        }
    }

    fn meet(&mut self, named: Named) -> u32 {
        *self.met.entry(named).and_modify(|count| *count += 1).or_insert(1)
    }

    pub fn all<'s>(&mut self, all: impl IntoIterator<Item = Expr<'s>>, used: &Use) {
        all.into_iter().for_each(|expr| self.expression(expr, used));
    }

    pub fn ask(&mut self, call: HostCall, used: &Use) {
        // Equal arguments get one answer within a statement, so they matter too.
        self.all(call.args, &Use::Opaque);
        self.note(Cell::Query(call.global), used);
    }

    pub fn expression(&mut self, expr: Expr, used: &Use) {
        self.may_fault |= self.depth >= MAX_DEPTH;
        self.has_given_up |= self.steps > MAX_STEPS;
        if self.depth >= MAX_DEPTH || self.has_given_up {
            return;
        }
        // So deep, the runtime faults. Only a circle in a damaged file goes there very often.
        self.steps += if self.depth + 1 == MAX_DEPTH { MAX_DEPTH } else { 1 };
        self.depth += 1;
        self.may_fault |= self.fears_phrases && may_be_kept_phrase(expr);
        match expr.term() {
            Term::Read { source, whose, .. } => {
                if let (Source::Variable(variable), Some(_)) = (source, whose) {
                    self.read_of_others.insert(variable.index);
                }
                self.all(whose, &Use::Opaque);
                self.source(expr.statement().story, source, used);
            }
            Term::Not(value) | Term::Fit { value, ty: BaseType::Bool } => {
                self.expression(value, &Use::Truth)
            }
            Term::And(left, right) | Term::Or(left, right) => self.all([left, right], &Use::Truth),
            Term::Binary { operator, left, right } => self.binary(operator, left, right),
            Term::Conditional { condition, then, otherwise } => {
                self.expression(condition, &Use::Truth);
                self.all([then, otherwise], used);
            }
            Term::Function { function, args } => {
                use Function::*;
                // Any function that is not listed is taken to fault.
                let is_total = matches!(
                    function,
                    Min | Max | Clamp | Text | Bool | BitAnd | BitOr | BitXor | Contains
                );
                self.rolls |= function == Random;
                self.may_fault |=
                    { args }.any(|arg| is_any(arg) || !is_total && arg.constant().is_none());
                self.all(args, &Use::Opaque);
            }
            Term::Fit { value, ty: BaseType::List } => self.expression(value, used.of_parts()),
            Term::Fit { value, .. } => {
                self.may_fault |= is_any(value);
                self.expression(value, if is_any(value) { &Use::Opaque } else { used });
            }
            Term::Ask(call) => self.ask(call, used),
            Term::Seen(target) => self.seen(target),
            Term::Visits(section) => self.note(Cell::Visits(section.pos), used),
            Term::Available(target) => self.availability(target),
            Term::Section(section) => self.section_values.push((expr.pos.instance, section.pos)),
            Term::ShownName(speaker) | Term::Datum { speaker, .. } => {
                self.expression(speaker, &Use::Opaque)
            }
            Term::Damaged => self.may_fault = true,
            Term::Temp(temp) => {
                self.may_fault |= self.unset.may_fault(expr, temp);
                self.note(Cell::Temp(temp.key()), used);
            }
            Term::Local { index, .. } => {
                Cell::parameter(expr, index).into_iter().for_each(|cell| self.note(cell, used))
            }
            Term::Argument { index, .. } => self.argument(index, used),
            Term::Apply { function, args } => self.apply(function, args, used),
            Term::Collective { function, args, .. } => self.collective(function, args, used),
            // The cast always tells a talk from others.
            Term::Npc | Term::Player => {}
            Term::Constant(_) | Term::Speaker | Term::Offered => {}
        }
        self.depth -= 1;
    }

    pub fn source(&mut self, story: &Linked, source: Source, used: &Use) {
        // What is reached twice is read the second time as if anything about it mattered, and
        // then no more, so that `let`s which build on each other do not multiply the work.
        match source {
            Source::Variable(variable) => self.variable(story, variable.index, used),
            Source::Extern(global) => self.note(Cell::Query(global), used),
            Source::Param(value) => self.expression(value, used),
            Source::Let { value, .. } => match self.meet(Named::Let(value.key())) {
                1 => self.expression(value, used),
                2 => self.expression(value, &Use::Opaque),
                _ => {}
            },
            Source::Phrase(phrase) => {
                if self.meet(Named::Phrase(phrase.pos, *used == Use::Written)) <= 2 {
                    self.phrase(phrase, used);
                }
            }
            Source::Unbound => self.may_fault = true,
        }
    }

    fn binary(&mut self, operator: Binary, left: Expr, right: Expr) {
        use Binary::*;
        let size = |side: Expr| Some(side.constant()?.as_float().map_or(0.0, f64::abs));
        let is_small = |side| size(side).is_some_and(|size| size <= SMALL_STEP);
        let (is_total, is_comparison) = match operator {
            Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual => (true, true),
            In | AddTags | RemoveTags => (true, false),
            Add | Subtract => (is_small(left) || is_small(right), false),
            Divide | Remainder => (size(right).is_some_and(|size| size >= 1.0), false),
            Multiply => (false, false),
        };
        let is_equality = matches!(operator, Equal | NotEqual);
        self.may_fault |= !is_total || !is_equality && (is_any(left) || is_any(right));
        for (side, other) in [(left, right), (right, left)] {
            let against = self.constant(other);
            let against =
                against.filter(|it| is_equality || is_comparison && it.as_text().is_none());
            self.expression(side, &against.map_or(Use::Opaque, Use::Against));
        }
    }
}

/// Whether an expression is directly a value of type `any`. What is made of one is caught there.
pub(super) fn is_any(expr: Expr) -> bool {
    matches!(expr.term(), Term::Conditional { .. }) || held_as(expr) == Some(BaseType::Any)
}

/// Whether it reads a variable, temp or parameter that may hold a phrase.
fn may_be_kept_phrase(expr: Expr) -> bool {
    use Term::{Local, Read, Temp};
    matches!(expr.term(), Read { source: Source::Variable(_), .. } | Local { .. } | Temp(_))
        && matches!(held_as(expr), Some(BaseType::Text | BaseType::Any | BaseType::List))
}

/// How a value is held. It is sure to tell a set, a list, and what is directly of type `any`.
pub(super) fn held_as(expr: Expr) -> Option<BaseType> {
    use Term::*;
    let mut expr = expr;
    for _ in 0..MAX_DEPTH {
        expr = match expr.term() {
            Read { ty, .. } | Local { ty, .. } | Datum { ty, .. } | Argument { ty, .. } => {
                return Some(ty);
            }
            Fit { ty, .. } => return ty.is_collection().then_some(ty),
            Temp(temp) => return Some(temp.ty().base()),
            Ask(call) => return Some(expr.statement().story.global(call.global).ty().base()),
            Apply { function: Source::Let { declared, .. }, .. } => {
                return Some(declared.ty().base());
            }
            Conditional { then, .. } => then,
            Collective { function, mut args, .. } => {
                use self::Collective::*;
                match function {
                    Set | All => return Some(BaseType::Set),
                    List | Range => return Some(BaseType::List),
                    Add | Remove | Common | Shown => args.next()?,
                    First | Last | At | Random => return Some(BaseType::Any),
                    Count | Within | Equal | Place | Variant => return None,
                }
            }
            Damaged => break,
            Constant(_) | Npc | Player | Speaker | Section(_) | ShownName(_) | Offered => {
                return None;
            }
            Not(_) | And(..) | Or(..) | Binary { .. } | Function { .. } => return None,
            Seen(_) | Visits(_) | Available(_) | Apply { .. } => return None,
        };
    }
    Some(BaseType::Any)
}

/// Whether an operand is a set or a list, and not one item.
pub(super) fn is_collection(expr: Expr) -> bool {
    held_as(expr).is_some_and(BaseType::is_collection)
}
