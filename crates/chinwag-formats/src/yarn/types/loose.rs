//! Yarn 1 has no types. A variable gets that of the values that it is set to, or else the one that
//! its uses suggest, as does a function's answer. What has several types is an `any`.

use std::collections::{HashMap, HashSet};

use super::{Ty, Types, Variable, is_whole};
use crate::writer::{Op, Type};
use crate::yarn::model::{Expr, ExprKind, Kind, Part, Statement};
use crate::yarn::warning;

/// A chain of assignments that is still changing after this many passes makes everything an `any`.
const MOST_PASSES: usize = 64;
const SLOTS: [Option<Ty>; 4] = [None, Some(Ty::Bool), Some(Ty::Number), Some(Ty::Text)];

/// Whether it is a variable, and its name.
type Key<'a> = (bool, &'a str);
type Assignment<'a> = (&'a Expr, Option<Op>, &'a Expr);

fn key(expr: &Expr) -> Option<Key<'_>> {
    match &expr.kind {
        ExprKind::Variable(name) => Some((true, name)),
        ExprKind::Call(name, _) => Some((false, name)),
        _ => None,
    }
}

#[derive(Default)]
struct Guesses<'a> {
    known: HashMap<Key<'a>, Type>,
    assigned: HashSet<Key<'a>>,
}

impl<'a> Guesses<'a> {
    fn of(&self, expr: &Expr) -> Option<Type> {
        Some(match &expr.kind {
            ExprKind::Null | ExprKind::Case(..) => return None,
            ExprKind::Number(number) if is_whole(*number) && !expr.written().contains('.') => {
                Type::Int
            }
            ExprKind::Number(_) => Type::Float,
            ExprKind::Text(_) => Type::Text,
            ExprKind::Variable(_) | ExprKind::Call(..) => *self.known.get(&key(expr)?)?,
            ExprKind::Negate(inner) => self.of(inner)?,
            ExprKind::Binary(op, pair) if op.is_arithmetic() => {
                self.result(&pair[0], *op, &pair[1])?
            }
            _ => Type::Bool,
        })
    }

    fn result(&self, left: &Expr, op: Op, right: &Expr) -> Option<Type> {
        let side = |expr: &Expr| match (&expr.kind, self.of(expr)) {
            (ExprKind::Null, _) | (_, Some(Type::Bool)) => Some(Type::Int),
            (_, ty) => ty,
        };
        match (op, side(left), side(right)) {
            (Op::Add, Some(Type::Text), _) | (Op::Add, _, Some(Type::Text)) => Some(Type::Text),
            (Op::Divide, ..) => Some(Type::Float),
            (_, left, right) => Some(left?.join(right?)),
        }
    }

    /// Gives whether that was news.
    fn widen(&mut self, key: Key<'a>, ty: Type) -> bool {
        let wider = self.known.get(&key).map_or(ty, |old| old.join(ty));
        self.known.insert(key, wider) != Some(wider)
    }

    fn assign(&mut self, sets: &[Assignment<'a>]) -> bool {
        let widens = |&&(variable, op, value): &&Assignment<'a>| {
            let ty = op.map_or(self.of(value), |op| self.result(variable, op, value));
            key(variable).zip(ty).is_some_and(|(key, ty)| self.widen(key, ty))
        };
        sets.iter().filter(widens).count() > 0
    }

    /// Gives what has no type yet the one suggested. The game's own numbers may be fractions.
    fn suggest(&mut self, hints: impl IntoIterator<Item = (&'a Expr, Type)>) -> bool {
        let keyed = hints.into_iter().filter_map(|(expr, ty)| Some((key(expr)?, ty)));
        let open: Vec<_> = keyed.filter(|it| !self.known.contains_key(&it.0)).collect();
        for &(key, ty) in &open {
            let is_the_games = ty == Type::Int && !self.assigned.contains(&key);
            self.widen(key, if is_the_games { Type::Float } else { ty });
        }
        !open.is_empty()
    }

    /// What each side of an operator or assignment says of the other.
    fn hints(&self, meetings: &[Assignment<'a>]) -> Vec<(&'a Expr, Type)> {
        let sides = meetings.iter().flat_map(|&(a, op, b)| [(a, op, b), (b, op, a)]);
        let hint = |(own, op, other): Assignment<'a>| match (op, self.of(other)) {
            (Some(Op::And | Op::Or), _) | (Some(Op::Add), Some(Type::Text)) => None,
            (None | Some(Op::Equal | Op::NotEqual | Op::Add), ty) => Some((own, ty?)),
            (_, Some(Type::Float)) => Some((own, Type::Float)),
            _ => Some((own, Type::Int)),
        };
        sides.filter_map(hint).collect()
    }
}

impl<'a> Types<'a> {
    pub(super) fn loose(all: &[&'a Statement]) -> Self {
        let mut types = Self { is_loose: true, known: SLOTS.into(), ..Self::default() };
        let (mut exprs, mut sets, mut tested) = (Vec::new(), Vec::new(), Vec::new());
        let mut counted = Vec::new();
        for statement in all {
            tested.extend(statement.conditions());
            let roots = match &statement.kind {
                Kind::Call(call) => call.operands().iter().collect(),
                _ => statement.values(),
            };
            statement.conditions().chain(roots).for_each(|it| it.walk(&mut |it| exprs.push(it)));
            if let Kind::Set(variable, op, value) = &statement.kind {
                sets.push((variable, *op, value));
            }
            for line in statement.lines() {
                for part in &line.speech.parts {
                    if let Part::Form("plural" | "selectordinal", subject, _) = part
                        && let [Part::Value(index)] = subject[..]
                    {
                        counted.push((&line.values[index], Type::Int));
                    }
                }
            }
        }
        let mut meetings = sets.clone();
        for expr in &exprs {
            match &expr.kind {
                ExprKind::Not(_) | ExprKind::Xor(_) | ExprKind::Binary(Op::And | Op::Or, _) => {
                    tested.extend(expr.operands())
                }
                ExprKind::Binary(op, pair) => meetings.push((&pair[0], Some(*op), &pair[1])),
                ExprKind::Negate(inner) => counted.push((inner, Type::Int)),
                _ => {}
            }
        }
        let mut guesses = Guesses {
            known: [((false, "visited"), Type::Bool), ((false, "visitCount"), Type::Int)].into(),
            assigned: sets.iter().filter_map(|it| key(it.0)).collect(),
        };
        let each = |exprs: &[&'a Expr], ty| Vec::from_iter(exprs.iter().map(|&it| (it, ty)));
        let is_settled = (0..MOST_PASSES).any(|_| {
            !(guesses.assign(&sets)
                || guesses.suggest(guesses.hints(&meetings).into_iter().chain(counted.clone()))
                || guesses.suggest(each(&tested, Type::Bool))
                || guesses.suggest(each(&exprs, Type::Any)))
        });
        for expr in exprs {
            let Some((is_variable, name)) = key(expr) else { continue };
            let guess = guesses.of(expr).filter(|_| is_settled);
            let ty = match guess {
                Some(Type::Bool) => Some(Ty::Bool),
                Some(Type::Int | Type::Float) => Some(Ty::Number),
                Some(Type::Text) => Some(Ty::Text),
                _ => None,
            };
            expr.slot.set(SLOTS.iter().position(|&it| it == ty).unwrap_or(0));
            if is_variable {
                types.variables.entry(name).or_insert(Variable { first: expr, value: None });
                types.fractional.extend((guess == Some(Type::Float)).then_some(name));
            } else {
                types.queries.insert(name);
            }
        }
        types.warn_of_nulls(&sets, &meetings);
        types
    }

    /// Yarn 1 orders an unset variable as the word `null`, and finds it equal to most texts. That
    /// shows where no script gives the variable a first value.
    fn warn_of_nulls(&mut self, sets: &[Assignment], meetings: &[Assignment]) {
        let starts = |&&(variable, op, value): &&Assignment| {
            let mut is_relative = op.is_some();
            value.walk(&mut |it| is_relative |= it.name() == variable.name());
            !is_relative
        };
        let mut told: HashSet<_> = sets.iter().filter(starts).map(|it| it.0.name()).collect();
        for &(left, op, right) in meetings {
            let differs = match op {
                Some(Op::Less | Op::LessOrEqual | Op::Greater | Op::GreaterOrEqual) => true,
                Some(Op::Equal | Op::NotEqual) => {
                    right.fixed_text().is_some_and(|it| !it.is_empty())
                }
                _ => false,
            };
            if differs && !left.name().is_empty() && told.insert(left.name()) {
                let cause = format!(
                    "no script gives `${}` a first value; unless the game does, Yarn 1 compares \
                     `null` here, and Chinwag 0 or empty text",
                    left.name()
                );
                self.log.push(warning(&left.place, cause));
            }
        }
    }
}
