//! Shapes for what nothing sets, such as the parameters of a function that is never called.

use super::graph::{Slot, Source};
use super::infer::Inference;
use super::rules::Operation;
use super::shape::*;
use crate::ink::model::{Builtin, Expr, Operator, Target, VariableKind};

// How much a use tells.
const A_NUMBER: u8 = 1;
const LIKE_ANOTHER: u8 = 2;
const A_LIST: u8 = 3;
const THIS_LIST: u8 = 4;
const A_PLACE: u8 = 5;

impl Inference<'_> {
    /// The surest guesses come first, since the rest may follow from them.
    pub(super) fn guess_unset(&mut self) {
        let (story, graph) = (self.graph.story, &self.graph);
        let is_given = |it: &Source| !matches!(it, Source::Assigned(_));
        let variables = Vec::from_iter(story.variables.iter().enumerate().map(|(id, it)| {
            let is_parameter =
                matches!(it.kind, VariableKind::Parameter(_) | VariableKind::Reference(_));
            (graph.variable(id), if is_parameter { ANY } else { INT })
        }));
        let is_unpassed =
            |it: &(Slot, Kinds)| it.1 == ANY && !graph.sources[it.0].iter().any(is_given);
        let unpassed = Vec::from_iter(variables.iter().copied().filter(is_unpassed));
        let results = (0..story.flows.len()).map(|flow| (graph.result(flow), INT));
        let all = Vec::from_iter(variables.into_iter().chain(results));
        for least in [THIS_LIST, A_LIST, A_LIST, LIKE_ANOTHER, A_NUMBER, 0] {
            self.guess(&unpassed, least);
        }
        // These are only passed in a circle, or given what ink cannot work out.
        for least in [A_LIST, 0] {
            self.guess(&all, least);
        }
    }

    /// Each slot comes with what it is if no use tells.
    fn guess(&mut self, slots: &[(Slot, Kinds)], least: u8) {
        let unset = Vec::from_iter(slots.iter().filter(|it| self.shapes[it.0].is_never()));
        if unset.is_empty() {
            return;
        }
        let guesses = self.guesses_from_use();
        for &(slot, otherwise) in unset {
            let (weight, shape) = guesses[slot].unwrap_or((0, Shape::of(otherwise)));
            self.graph.sources[slot].extend((weight >= least).then_some(Source::Fixed(shape)));
        }
        self.solve();
    }

    /// The slots whose values this one is given as they are.
    fn copied_to(&self, slot: Slot) -> impl Iterator<Item = Slot> {
        self.graph.sources[slot].iter().filter_map(|it| self.graph.slot(it.expr()?))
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
        let weight =
            |shape: Shape| if shape.from == Lists::None { LIKE_ANOTHER } else { THIS_LIST };
        for (operation, operands) in self.operations() {
            for (index, operand) in operands.iter().enumerate() {
                let slot = self.graph.slot(operand);
                let other = self.shape(operands[operands.len() - 1 - index]);
                match operation {
                    Operation::Not | Operation::Binary(And | Or) => {}
                    Operation::Binary(_) if other.may(LIST) && other.from == Lists::None => {
                        guess(slot, A_LIST, any_list);
                    }
                    Operation::Binary(_) if !other.is_never() => guess(slot, weight(other), other),
                    Operation::Binary(Equal | NotEqual) => {}
                    Operation::Binary(Has | Hasnt | Intersect) => guess(slot, A_LIST, any_list),
                    Operation::Builtin(
                        ListValue | ListCount | ListMin | ListMax | ListAll | ListInvert
                        | ListRange | ListRandom,
                    ) if index == 0 => guess(slot, A_LIST, any_list),
                    _ => guess(slot, A_NUMBER, Shape::of(INT)),
                }
            }
        }
        for (_, expr) in &self.graph.exprs {
            if let Expr::Builtin(TurnsSince | ReadCount, operands) = expr {
                guess(
                    operands.first().and_then(|it| self.graph.slot(it)),
                    A_PLACE,
                    Shape::of(SECTION),
                );
            }
        }
        for jump in &self.graph.jumps {
            if let Target::Variable(id) = jump.target {
                guess(Some(self.graph.variable(id)), A_PLACE, Shape::of(SECTION));
            }
        }
        for (slot, &shape) in self.shapes.iter().enumerate() {
            self.copied_to(slot).for_each(|from| guess(Some(from), weight(shape), shape));
        }
        // What is only passed on should suit where it goes.
        let mut waiting = Vec::from_iter((0..guesses.len()).filter(|&it| guesses[it].is_some()));
        while let Some(slot) = waiting.pop() {
            for from in self.copied_to(slot).filter(|_| self.shapes[slot].is_never()) {
                if guesses[from].map(|it| it.0) < guesses[slot].map(|it| it.0) {
                    guesses[from] = guesses[slot];
                    waiting.push(from);
                }
            }
        }
        guesses
    }
}
