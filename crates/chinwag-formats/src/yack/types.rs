//! Infers types, which Yack does not have, from what the scripts do with each value.

use std::collections::{HashMap, HashSet};

use super::model::{Code, Kind, Row, Script, Variable};
use super::symbols::{Cast, Symbol};
use crate::writer::{Op, Type};

/// How far a type is followed from one variable to the next. What is still open then is `any`.
const ROUNDS: usize = 16;

#[derive(Default)]
pub struct Types {
    uses: HashMap<Symbol, Uses>,
    types: HashMap<Symbol, Type>,
    signatures: HashMap<Symbol, Signature>,
}

/// How a value is read.
#[derive(Clone, Copy, Default)]
struct Uses {
    /// The type of the literals that it is compared with for equality.
    equal_to: Option<Type>,
    /// The same for `<`, `>` and arithmetic.
    reckoned_with: Option<Type>,
    is_tested: bool,
    /// Stored, shown or handed to a function.
    is_passed: bool,
}

#[derive(Clone)]
pub struct Signature {
    pub parameters: Vec<Type>,
    /// Whether some calls have more arguments than that.
    pub takes_more: bool,
    pub answer_is_used: bool,
}

/// The type in which two values are compared, or reckoned with. `YES` and `NO` are 1 and 0.
pub fn common(left: Type, right: Type) -> Type {
    let as_number = |ty| if ty == Type::Bool { Type::Int } else { ty };
    match (left, right) {
        _ if left == right => left,
        (Type::Any, _) | (_, Type::Any) => Type::Any,
        (Type::Text | Type::Speaker, _) | (_, Type::Text | Type::Speaker) => Type::Text,
        _ => as_number(left).join(as_number(right)),
    }
}

/// The type of `left op right`, for an operator of arithmetic.
pub fn reckoned(left: Type, op: Op, right: Type) -> Type {
    let is_text = |ty| matches!(ty, Type::Text | Type::Speaker);
    match common(left, right) {
        _ if op == Op::Add && (is_text(left) || is_text(right)) => Type::Text,
        Type::Bool => Type::Int,
        ty => ty,
    }
}

fn join(known: Option<Type>, more: Type) -> Type {
    known.map_or(more, |known| known.join(more))
}

fn literal_type(code: &Code) -> Option<Type> {
    match code {
        Code::Bool(_) => Some(Type::Bool),
        Code::Int(_) => Some(Type::Int),
        Code::Float(_) => Some(Type::Float),
        Code::Text(_) => Some(Type::Text),
        _ => None,
    }
}

pub fn infer(scripts: &[Script], cast: &Cast) -> Types {
    let mut inference = Inference { cast, found: Types::default() };
    let rows = || scripts.iter().flat_map(|script| &script.rows);
    let mut assignments = Vec::new();
    for script in scripts {
        assignments.extend(script.first_values.iter().map(|it| (&it.variable, None, &it.value)));
    }
    for row in rows() {
        inference.note_uses(row);
        if let Kind::Set { variable, op, value, .. } = &row.kind {
            assignments.push((variable, *op, value));
        }
    }
    inference.type_by_uses(&assignments);
    let in_host_code = scripts.iter().flat_map(|it| &it.in_host_code).map(|(variable, _)| variable);
    let answered = rows().filter(|row| matches!(row.kind, Kind::Do { .. })).flat_map(Row::assigned);
    for variable in in_host_code.chain(answered) {
        inference.widen(variable, Type::Any);
    }
    inference.type_by_assignments(&assignments);
    rows().for_each(|row| inference.note_signatures(row));
    inference.found
}

impl Types {
    /// The type of a variable, or of a function's answer.
    pub fn of(&self, symbol: &Symbol) -> Type {
        self.types.get(symbol).copied().unwrap_or(Type::Any)
    }

    pub fn signature(&self, function: &Symbol) -> &Signature {
        &self.signatures[function]
    }

    pub fn is_tested(&self, symbol: &Symbol) -> bool {
        self.uses.get(symbol).is_some_and(|uses| uses.is_tested)
    }
}

type Assignment<'a> = (&'a Variable, Option<Op>, &'a Code);

struct Inference<'a> {
    cast: &'a Cast,
    found: Types,
}

impl Inference<'_> {
    fn note(&mut self, code: &Code, change: impl FnOnce(&mut Uses)) {
        let symbol = match code {
            Code::Variable(variable) => Symbol::Variable(variable.clone()),
            Code::Call(name, _) => Symbol::Query(name.clone()),
            _ => return,
        };
        change(self.found.uses.entry(symbol).or_default());
    }

    fn note_uses(&mut self, row: &Row) {
        let (tested, passed) =
            (|it: &mut Uses| it.is_tested = true, |it: &mut Uses| it.is_passed = true);
        row.tags.tests.iter().for_each(|test| self.note(test, tested));
        row.values().iter().for_each(|value| self.note(value, passed));
        row.walk(&mut |code| match code {
            Code::Not(inner) => self.note(inner, tested),
            Code::Binary(left, Op::And | Op::Or, right) => {
                [left, right].iter().for_each(|side| self.note(side, tested));
            }
            Code::Binary(left, op, right) => {
                self.note_operand(left, *op, right);
                self.note_operand(right, *op, left);
            }
            Code::Either(parts) => {
                self.note(&parts[0], tested);
                parts[1..].iter().for_each(|branch| self.note(branch, passed));
            }
            Code::Negate(inner) => self.note(inner, passed),
            Code::Text(words) => words.values().for_each(|value| self.note(value, passed)),
            Code::Call(_, args) | Code::Builtin(_, args, _) => {
                args.iter().for_each(|arg| self.note(arg, passed));
            }
            _ => {}
        });
    }

    fn note_operand(&mut self, operand: &Code, op: Op, other: &Code) {
        self.note(operand, |uses| match (literal_type(other), op) {
            (Some(ty), Op::Equal | Op::NotEqual) => uses.equal_to = Some(join(uses.equal_to, ty)),
            (Some(ty), _) if ty.is_number() => {
                uses.reckoned_with = Some(join(uses.reckoned_with, ty))
            }
            _ => uses.is_passed = true,
        });
    }

    fn type_by_uses(&mut self, assignments: &[Assignment]) {
        let assigned: HashSet<_> = assignments.iter().map(|it| it.0).collect();
        for (symbol, uses) in &self.found.uses {
            let (is_hosts, is_assigned) = match symbol {
                Symbol::Variable(it) => (self.cast.is_hosts(it), assigned.contains(it)),
                _ => (true, false),
            };
            let ty = match (uses.equal_to, uses.reckoned_with) {
                (Some(ty), None) => ty,
                (Some(ty), Some(number)) if !ty.is_number() => ty.join(number),
                (Some(ty), Some(_)) => ty,
                _ if is_assigned => continue,
                // `clock() > 5` does not promise that the game answers with a whole number.
                (None, Some(_)) if is_hosts => Type::Float,
                (None, Some(number)) => number,
                (None, None) if uses.is_tested && !uses.is_passed => Type::Bool,
                (None, None) => Type::Any,
            };
            self.found.types.insert(symbol.clone(), ty);
        }
    }

    fn type_by_assignments(&mut self, assignments: &[Assignment]) {
        for _ in 0..ROUNDS {
            let mut changed = false;
            for &(variable, op, value) in assignments {
                let Some(value) = self.type_of(value) else { continue };
                let old = self.found.types.get(&Symbol::Variable(variable.clone())).copied();
                let new = op.map_or(value, |op| reckoned(old.unwrap_or(value), op, value));
                changed |= self.widen(variable, new);
            }
            if !changed {
                // Variables that are only set from one another have no type yet.
                for &(variable, _, value) in assignments {
                    changed |= self.type_of(value).is_none() && self.widen(variable, Type::Any);
                }
            }
            if !changed {
                return;
            }
        }
        for &(variable, ..) in assignments.iter().filter(|it| !it.2.is_constant()) {
            self.widen(variable, Type::Any);
        }
    }

    /// Lets a variable hold a type too, and says whether it could not before.
    fn widen(&mut self, variable: &Variable, ty: Type) -> bool {
        // A variable of speakers would have no first value.
        let ty = if ty == Type::Speaker { Type::Any } else { ty };
        let symbol = Symbol::Variable(variable.clone());
        let old = self.found.types.get(&symbol).copied();
        self.found.types.insert(symbol, join(old, ty));
        old != Some(join(old, ty))
    }

    /// `None` while it depends on a variable that has no type yet.
    fn type_of(&self, code: &Code) -> Option<Type> {
        Some(match code {
            Code::Variable(variable) if self.cast.is_actor(variable) => Type::Speaker,
            Code::Variable(it) => *self.found.types.get(&Symbol::Variable(it.clone()))?,
            Code::Call(name, _) => self.found.of(&Symbol::Query(name.clone())),
            Code::Builtin(.., ty) => *ty,
            Code::SlotsFilled => Type::Int,
            Code::Negate(inner) => reckoned(Type::Int, Op::Subtract, self.type_of(inner)?),
            Code::Binary(left, op, right) if op.is_arithmetic() => {
                let (left, right) = (self.type_of(left), self.type_of(right));
                reckoned(left.or(right)?, *op, right.or(left)?)
            }
            Code::Not(_) | Code::Binary(..) => Type::Bool,
            Code::Either(parts) => common(self.type_of(&parts[1])?, self.type_of(&parts[2])?),
            Code::Bool(_) | Code::Int(_) | Code::Float(_) | Code::Text(_) => literal_type(code)?,
        })
    }

    fn note_signatures(&mut self, row: &Row) {
        if let Kind::Do { name, args, into } = &row.kind {
            self.note_call(Symbol::Command(name.clone()), args, into.is_some());
        }
        row.walk(&mut |code| {
            if let Code::Call(name, args) = code {
                self.note_call(Symbol::Query(name.clone()), args, true);
            }
        });
    }

    fn note_call(&mut self, function: Symbol, args: &[Code], answer_is_used: bool) {
        let given: Vec<_> = args.iter().map(|it| self.type_of(it).unwrap_or(Type::Any)).collect();
        let first = || Signature { parameters: given.clone(), takes_more: false, answer_is_used };
        let signature = self.found.signatures.entry(function).or_insert_with(first);
        signature.answer_is_used |= answer_is_used;
        signature.takes_more |= signature.parameters.len() != given.len();
        signature.parameters.truncate(given.len());
        signature.parameters.iter_mut().zip(given).for_each(|(known, ty)| *known = known.join(ty));
    }
}
