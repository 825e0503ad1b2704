//! What each of ink's operations gives, from what it is given.

use super::shape::*;
use crate::ink::model::{Builtin, Expr, Kind, ListId, Operator};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operation {
    Binary(Operator),
    /// `POW` with a whole power that is known not to be negative.
    Power,
    Builtin(Builtin),
    Not,
    Negate,
    FromList(ListId),
    Truth,
    /// The text that ink prints.
    Words,
    /// What a variable holds after an assignment, from its old value and the new one.
    Keep,
    Become(Shape),
}

impl Operation {
    /// None for a literal, and for what depends on the story's flow or storage.
    pub fn of(expr: &Expr) -> Option<Operation> {
        use Builtin::*;
        Some(match expr {
            Expr::Builtin(ChoiceCount | Turns | TurnsSince | ReadCount | SeedRandom, _) => {
                return None;
            }
            Expr::Builtin(Pow, operands) if matches!(operands[..], [_, Expr::Int(0..)]) => {
                Operation::Power
            }
            Expr::Builtin(builtin, _) => Operation::Builtin(*builtin),
            Expr::FromList(list, Some(_)) => Operation::FromList(*list),
            Expr::Not(_) => Operation::Not,
            Expr::Negate(_) => Operation::Negate,
            Expr::Binary(_, operator, _) => Operation::Binary(*operator),
            _ => return None,
        })
    }

    /// `is_exact` asks for what few uses can tell: that a whole number is a float, and which
    /// `LIST`s an empty list remembers.
    pub fn result(self, operands: &[Shape], is_exact: bool) -> Shape {
        let result = self.unmarked(operands, is_exact).without(MARKED);
        match self {
            Operation::Become(shape) => shape,
            _ if is_exact && result.needs_marks() => result.with(MARKED),
            _ => result,
        }
    }

    fn unmarked(self, operands: &[Shape], is_exact: bool) -> Shape {
        if let Some(index) = operands.iter().position(|it| it.is_mixed()) {
            let [list, scalar] = operands[index]
                .parts()
                .map(|part| self.unmarked(&replaced(operands, index, part), is_exact));
            return list.join(scalar);
        }
        match (self, operands) {
            (Operation::Keep, &[old, new]) if old.may(LIST) && new.may(LIST) && new.may(EMPTY) => {
                Shape { from: old.from.join(new.from), ..new.without(EMPTY).with(EMPTIED) }
                    .with(old.kinds & BLANK)
            }
            (Operation::Keep, &[_, new]) => new,
            _ if operands.iter().any(|it| it.is_never()) => Shape::NEVER,
            (Operation::Truth, _) => Shape::of(BOOL),
            (Operation::Words, _) => Shape::of(TEXT),
            _ if operands.iter().any(|it| it.kinds == VOID) => Shape::NEVER,
            (Operation::Binary(Operator::And | Operator::Or), _) => Shape::of(BOOL),
            (_, [first, rest @ ..]) if first.may(LIST) => self.on_list(*first, rest),
            _ if operands.iter().any(|it| it.may(LIST)) => Shape::NEVER,
            (Operation::FromList(list), [number]) if number.may(INT) => {
                Shape { kinds: FILLED | BLANK, from: Lists::One(list) }
            }
            _ => Shape::of(self.on_scalars(operands, is_exact)),
        }
    }

    fn on_list(self, list: Shape, rest: &[Shape]) -> Shape {
        use Builtin::*;
        use Operator::*;
        let list = list.without(VOID);
        let like = |kinds| Shape { kinds, ..list };
        let items = list.kinds & (FILLED | SEVERAL);
        let if_ever = |is_so: bool, kinds: Kinds| if is_so { kinds } else { 0 };
        let blank_if_empty = if_ever(list.may(EMPTY), BLANK);
        match (self, rest) {
            (Operation::Binary(operator), &[other]) if other.may(LIST) => match operator {
                Add => Shape {
                    kinds: items
                        | other.kinds & (FILLED | SEVERAL)
                        | if_ever(list.may(FILLED) && other.may(FILLED), SEVERAL)
                        | if_ever(other.may(EMPTY), list.kinds & EMPTY),
                    from: list.from.join(other.from),
                },
                Subtract => list.with(if_ever(list.may(FILLED), EMPTIED)),
                Intersect => like(items | BLANK),
                Multiply | Divide | Remainder => Shape::NEVER,
                _ => Shape::of(BOOL),
            },
            (Operation::Binary(Add | Subtract), [steps]) if steps.may(INT) => like(items | BLANK),
            (Operation::Not | Operation::Builtin(ListValue | ListCount), []) => Shape::of(INT),
            (Operation::Builtin(ListMin | ListMax | ListRandom), []) => {
                like(list.kinds & FILLED | blank_if_empty)
            }
            (Operation::Builtin(ListAll), []) => like(FILLED | SEVERAL | list.kinds & BLANK),
            (Operation::Builtin(ListInvert), []) => like(FILLED | SEVERAL | BLANK),
            (Operation::Builtin(ListRange), [_, _]) => {
                like(items | if_ever(list.may(FILLED), EMPTIED) | blank_if_empty)
            }
            _ => Shape::NEVER,
        }
    }

    fn on_scalars(self, operands: &[Shape], is_exact: bool) -> Kinds {
        use Builtin::*;
        use Operator::*;
        let either = operands.iter().fold(0, |all, it| all | it.kinds);
        let are = |kinds: Kinds| operands.iter().all(|it| it.may(kinds));
        let if_so = |is_so: bool, kinds: Kinds| if is_so { kinds } else { 0 };
        let number = |kinds: Kinds| if_so(are(NUMBER), kinds | either & DOTTED);
        let (has_float, fraction) = (either & (FRACTION | WHOLE) != 0, INT | FRACTION | LONG);
        let sum = number(if either & FRACTION != 0 { fraction } else { INT });
        let has_text = either & TEXT != 0 && are(NUMBER | TEXT);
        let plain =
            number(either & (FRACTION | LONG) | if_so(either & (NUMBER ^ FRACTION) != 0, INT));
        match (self, operands.len()) {
            (Operation::Not, 1) => BOOL,
            (Operation::Binary(Add), 2) => sum | if_so(has_text, TEXT),
            (Operation::Binary(Subtract | Multiply | Remainder) | Operation::Power, 2) => sum,
            (Operation::Binary(Divide), 2) => number(if has_float { fraction } else { INT }),
            (Operation::Builtin(Pow), 2) => number(fraction),
            (Operation::Binary(Equal | NotEqual), 2) => {
                if_so(are(NUMBER | TEXT) || are(SECTION), BOOL)
            }
            (Operation::Binary(Less | LessOrEqual | Greater | GreaterOrEqual), 2) => {
                if_so(are(NUMBER), BOOL)
            }
            (Operation::Binary(Has | Hasnt), 2) => if_so(has_text, BOOL),
            (Operation::Negate, 1) => {
                number(either & (fraction | WHOLE) | if_so(either & BOOL != 0, INT))
            }
            (Operation::Builtin(Float), 1) if is_exact => {
                if_so(are(NUMBER), either & (FRACTION | LONG) | WHOLE)
            }
            (Operation::Builtin(Floor | Ceiling), 1) if is_exact => {
                number(if_so(has_float, WHOLE) | if_so(either & (BOOL | INT) != 0, INT))
            }
            (Operation::Builtin(Float), 1) | (Operation::Builtin(Min | Max), 2) => plain,
            (Operation::Builtin(Floor | Ceiling), 1) => number(INT),
            (Operation::Builtin(Int), 1) | (Operation::Builtin(Random), 2) => {
                if_so(are(NUMBER), INT)
            }
            _ => 0,
        }
    }
}

pub(super) fn replaced<T: Clone>(all: &[T], index: usize, new: T) -> Vec<T> {
    let mut all = all.to_vec();
    all[index] = new;
    all
}

/// The words of a string that holds nothing else.
pub(super) fn plain_words(expr: &Expr) -> Option<String> {
    let Expr::Text(nodes) = expr else { return None };
    let words = nodes.iter().map(|node| match &node.kind {
        Kind::Text(words) => Some(words.as_str()),
        _ => None,
    });
    words.collect()
}

/// The shape of an expression that is neither an operation nor read from anywhere.
pub(super) fn fixed_shape(expr: &Expr) -> Shape {
    Shape::of(match expr {
        Expr::Bool(_) => BOOL,
        Expr::Float(value) if value.fract() == 0.0 => INT | DOTTED,
        Expr::Float(value) if format!("{value:.6}").parse() == Ok(*value) => FRACTION,
        Expr::Float(_) => FRACTION | LONG,
        Expr::Text(_) => TEXT,
        Expr::Address(_) => SECTION,
        Expr::Items(items) => {
            let from = items.iter().fold(Lists::None, |all, it| all.join(Lists::One(it.0)));
            return Shape { kinds: [BLANK, FILLED, FILLED | SEVERAL][items.len().min(2)], from };
        }
        Expr::FromList(list, _) => return Shape { kinds: EMPTIED, from: Lists::One(*list) },
        Expr::Builtin(Builtin::SeedRandom, _) => VOID,
        // A call of a variable that points nowhere.
        Expr::Call(_) => ANY,
        _ => INT,
    })
}
