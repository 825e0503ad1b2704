//! The narrowest shape of each slot.

use std::collections::HashSet;

use super::graph::{Graph, Slot, Source};
use super::rules::{Operation, fixed_shape};
use super::shape::*;
use crate::ink::model::{Builtin, Expr, Operator, Part, Story, Target, VariableKind};

pub(super) struct Inference<'a> {
    pub graph: Graph<'a>,
    pub shapes: Vec<Shape>,
    /// The operations whose result must be exact, each as it is spelled.
    exact: HashSet<String>,
}

impl<'a> Inference<'a> {
    pub fn of(story: &'a Story) -> Self {
        let mut this =
            Inference { graph: Graph::of(story), shapes: Vec::new(), exact: HashSet::new() };
        this.solve();
        this.guess_unset(true);
        this.guess_unset(false);
        this.drop_what_is_never_seen();
        this.keep_whole_floats();
        this.solve();
        this.mark_emptied_lists();
        this
    }

    pub fn is_exact(&self, expr: &Expr) -> bool {
        !self.exact.is_empty() && self.exact.contains(&format!("{expr:?}"))
    }

    pub fn make_exact(&mut self, expr: &Expr) {
        self.exact.insert(format!("{expr:?}"));
    }

    pub fn shape(&self, expr: &Expr) -> Shape {
        match (Operation::of(expr), self.graph.slot(expr)) {
            (Some(operation), _) => operation.result(&self.operands(expr), self.is_exact(expr)),
            (_, Some(slot)) => self.shapes[slot],
            _ => fixed_shape(expr),
        }
    }

    pub fn operands(&self, expr: &Expr) -> Vec<Shape> {
        expr.operands().into_iter().map(|it| self.shape(it)).collect()
    }

    /// Every operation with its operands. The cases of a switch are comparisons.
    pub fn operations(&self) -> Vec<(Operation, Vec<&'a Expr>)> {
        let exprs = self.graph.exprs.iter();
        let written = exprs.filter_map(|(_, expr)| Some((Operation::of(expr)?, expr.operands())));
        let equal = Operation::Binary(Operator::Equal);
        written.chain(self.graph.compared.iter().map(|pair| (equal, pair.to_vec()))).collect()
    }

    /// What the source adds to the slot.
    pub fn given(&self, slot: Slot, source: Source) -> Shape {
        match source {
            Source::Expr(expr) => self.shape(expr),
            Source::Assigned(_) if self.shapes[slot].is_never() => Shape::NEVER,
            Source::Assigned(expr) => {
                Operation::Keep.result(&[self.shapes[slot], self.shape(expr)], false)
            }
            Source::Slot(from) => self.shapes[from],
            Source::Fixed(shape) => shape,
        }
    }

    fn solve(&mut self) {
        let count = self.graph.sources.len();
        self.shapes = vec![Shape::NEVER; count];
        let (mut readers, mut waiting) = (vec![Vec::new(); count], Vec::new());
        for (slot, sources) in self.graph.sources.iter().enumerate() {
            for &source in sources {
                waiting.push((slot, source));
                let mut read = |from: Slot| readers[from].push((slot, source));
                match source {
                    Source::Assigned(_) => read(slot),
                    Source::Slot(from) => read(from),
                    Source::Expr(_) | Source::Fixed(_) => {}
                }
                source.expr().into_iter().for_each(|expr| {
                    expr.walk(&mut |part| {
                        if let Part::Expr(expr) = part {
                            self.graph.slot(expr).into_iter().for_each(&mut read);
                        }
                    });
                });
            }
        }
        while let Some((slot, source)) = waiting.pop() {
            let joined = self.shapes[slot].join(self.given(slot, source));
            if joined != self.shapes[slot] {
                self.shapes[slot] = joined;
                waiting.extend(&readers[slot]);
            }
        }
    }

    /// Gives a shape to what nothing sets, such as the parameters of a function that is never
    /// called. Those that have no argument come first, since the rest may follow from them.
    fn guess_unset(&mut self, is_first: bool) {
        let story = self.graph.story;
        let mut guesses = self.guesses_from_use();
        let is_passed = |slot: Slot| {
            self.graph.sources[slot].iter().any(|it| !matches!(it, Source::Assigned(_)))
        };
        let variables = story.variables.iter().enumerate().filter_map(|(id, variable)| {
            let is_parameter =
                matches!(variable.kind, VariableKind::Parameter(_) | VariableKind::Reference(_));
            let slot = self.graph.variable(id);
            (!is_first || is_parameter && !is_passed(slot))
                .then_some((slot, if is_parameter { ANY } else { INT }))
        });
        let results = (0..story.flows.len()).map(|flow| (self.graph.result(flow), INT));
        let slots = variables.chain(results.filter(|_| !is_first));
        let unset = Vec::from_iter(slots.filter(|it| self.shapes[it.0].is_never()));
        for &(slot, otherwise) in &unset {
            let guess = guesses[slot].get_or_insert((0, Shape::of(otherwise))).1;
            self.graph.sources[slot].push(Source::Fixed(guess));
        }
        if !unset.is_empty() {
            self.solve();
        }
    }

    /// For each slot, the shape that its uses best suit, with how sure that is.
    fn guesses_from_use(&self) -> Vec<Option<(u8, Shape)>> {
        use Builtin::*;
        use Operator::*;
        let mut guesses = vec![None::<(u8, Shape)>; self.shapes.len()];
        let mut guess = |slot: Option<Slot>, weight: u8, shape: Shape| {
            if let Some(slot) = slot
                && !shape.is_never()
                && guesses[slot].is_none_or(|it| it.0 < weight)
            {
                guesses[slot] = Some((weight, shape));
            }
        };
        let any_list = Shape { kinds: FILLED | SEVERAL | EMPTIED, from: Lists::One(0) };
        let weight = |shape: Shape| if shape.from == Lists::None { 2 } else { 4 };
        for (operation, operands) in self.operations() {
            for (index, operand) in operands.iter().enumerate() {
                let slot = self.graph.slot(operand);
                let other = self.shape(operands[operands.len() - 1 - index]);
                match operation {
                    Operation::Not | Operation::Binary(And | Or) => {}
                    Operation::Binary(_) if other.may(LIST) && other.from == Lists::None => {
                        guess(slot, 3, any_list);
                    }
                    Operation::Binary(_) if !other.is_never() => guess(slot, weight(other), other),
                    Operation::Binary(Equal | NotEqual) => {}
                    Operation::Binary(Has | Hasnt | Intersect) => guess(slot, 3, any_list),
                    Operation::Builtin(
                        ListValue | ListCount | ListMin | ListMax | ListAll | ListInvert
                        | ListRange | ListRandom,
                    ) if index == 0 => guess(slot, 3, any_list),
                    _ => guess(slot, 1, Shape::of(INT)),
                }
            }
        }
        for (_, expr) in &self.graph.exprs {
            if let Expr::Builtin(TurnsSince | ReadCount, operands) = expr {
                guess(operands.first().and_then(|it| self.graph.slot(it)), 5, Shape::of(SECTION));
            }
        }
        for jump in &self.graph.jumps {
            if let Target::Variable(id) = jump.target {
                guess(Some(self.graph.variable(id)), 5, Shape::of(SECTION));
            }
        }
        for (sources, &shape) in self.graph.sources.iter().zip(&self.shapes) {
            for expr in sources.iter().filter_map(|it| it.expr()) {
                guess(self.graph.slot(expr), weight(shape), shape);
            }
        }
        guesses
    }
}
