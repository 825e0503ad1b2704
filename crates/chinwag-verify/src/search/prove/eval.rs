//! Works out what an expression or condition may come to.

use chinwag::Value;
use chinwag::format::*;
use chinwag::view::At;

use super::Prover;
use super::values::{Known, Possible, Truth};
use crate::search::reads::{Cell, MAX_DEPTH, values_in, within};
use crate::search::survey::once_of;

/// How many steps one statement's expressions may take before they are given up on.
pub(super) const EXPRESSION_STEPS: u32 = 20_000;
/// Up to this depth of expressions, picks and offers, the runtime's own limit is surely not met.
const SAFE_DEPTH: u32 = 64;

impl<'s> Prover<'s> {
    pub(super) fn holds(&mut self, scope: At<'s>, op: u32) -> Truth {
        if op == NONE { Truth::of(true) } else { self.value(scope, op).truth() }
    }

    /// As the runtime tests a statement: unspent, and allowed by its condition and guards.
    pub(super) fn passes(&mut self, statement: At<'s>) -> Truth {
        self.passes_with(statement, once_of(statement))
    }

    /// As a `pick` tests a jump's target, which leaves out the `once` of a choice's menu.
    pub(super) fn is_open(&mut self, target: At<'s>) -> Truth {
        let landing = target.landing();
        self.passes_with(landing, once_of(landing).and(landing.own_once()))
    }

    fn passes_with(&mut self, statement: At<'s>, once: Option<Once>) -> Truth {
        let unspent = once.map_or(Truth::of(true), |once| self.is_spent(statement, once).not());
        let holders = [statement].into_iter().chain(statement.guards());
        let there = Truth::of(!statement.is_removed()).and(|| unspent);
        holders.fold(there, |so_far, holder| {
            so_far.and(|| self.holds(holder, holder.detail().condition))
        })
    }

    fn is_spent(&mut self, statement: At<'s>, once: Once) -> Truth {
        match once.scope {
            _ if once.when_shown => Truth::EITHER,
            Scope::Playthrough => self.is_seen(statement),
            Scope::Talk if super::is_marked_plainly(statement) => {
                self.read(Cell::Spent(statement.identity().pos), None).truth()
            }
            _ => Truth::EITHER,
        }
    }

    fn is_seen(&mut self, statement: At<'s>) -> Truth {
        match statement.kind() {
            NodeKind::Section => {
                let visits = self.read(Cell::Visits(statement.pos), None);
                Possible::binary(Binary::Greater, visits, Possible::just(Known::Int(0)), &mut false)
                    .truth()
            }
            _ if super::is_marked_plainly(statement.successor()) => {
                self.read(Cell::Seen(statement.identity().pos), None).truth()
            }
            _ => Truth::EITHER,
        }
    }

    /// Works out a text's values, for the faults that they may hold.
    pub(super) fn show(&mut self, wording: At<'s>) {
        for part in values_in(wording) {
            let value = self.value(wording, part.a);
            if matches!(part.kind(), PartKind::Plural | PartKind::Ordinal) {
                Possible::binary(
                    Binary::Subtract,
                    value,
                    Possible::just(Known::Int(0)),
                    &mut self.may_fault,
                );
            }
        }
    }

    pub(super) fn values(&mut self, scope: At<'s>, list: u32) -> Vec<Possible> {
        scope.code.list(list).map(|op| self.value(scope, op)).collect()
    }

    pub(super) fn value(&mut self, scope: At<'s>, op: u32) -> Possible {
        let Some(fuel) = self.fuel.checked_sub(1) else {
            self.may_fault = true;
            return Possible::Anything;
        };
        self.fuel = fuel;
        self.deeper(|prover| prover.operate(scope, scope.code.ops.at(op)))
            .unwrap_or(Possible::Anything)
    }

    /// Does something one level deeper, unless the runtime has surely faulted by then.
    pub(super) fn deeper<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.may_fault |= self.depth >= SAFE_DEPTH;
        self.depth += 1;
        let result = (self.depth <= MAX_DEPTH).then(|| work(self));
        self.depth -= 1;
        result
    }

    fn operate(&mut self, scope: At<'s>, op: Op) -> Possible {
        match op.code() {
            OpCode::Constant => Possible::just(Value::constant(scope.code, op)),
            OpCode::Read => self.binding(scope, op, None),
            OpCode::ReadOf => {
                let whose = self.value(scope, op.b);
                self.binding(scope, op, Some(whose))
            }
            OpCode::Npc | OpCode::Player => self.cast_member(op.code() == OpCode::Npc),
            OpCode::Not => self.holds(scope, op.a).not().into(),
            OpCode::And => self.holds(scope, op.a).and(|| self.holds(scope, op.b)).into(),
            OpCode::Or => {
                self.holds(scope, op.a).not().and(|| self.holds(scope, op.b).not()).not().into()
            }
            OpCode::Binary => {
                let (left, right) = (self.value(scope, op.a), self.value(scope, op.b));
                Possible::binary(Binary::from_byte(op.mode), left, right, &mut self.may_fault)
            }
            OpCode::Conditional => {
                let mut parts = scope.code.list(op.b);
                let truth = self.holds(scope, parts.next().unwrap_or(NONE));
                let taken = parts.zip([truth.may_hold, truth.may_fail]).filter(|part| part.1);
                taken.fold(Possible::NOTHING, |so_far, (part, _)| {
                    so_far.join(&self.value(scope, part))
                })
            }
            OpCode::Function => {
                let args = self.values(scope, op.b);
                self.function(Function::from_byte(op.mode), &args)
            }
            OpCode::Fit => {
                let value = self.value(scope, op.a);
                self.fit(value, Type::from_byte(op.mode))
            }
            OpCode::Ask => {
                self.values(scope, op.b);
                self.binding(scope, op, None)
            }
            OpCode::Seen => self.is_seen(scope.resolve(op.a)).into(),
            OpCode::Visits => self.read(Cell::Visits(scope.resolve(op.a).pos), None),
            OpCode::Available => self.is_open(scope.resolve(op.a)).into(),
            OpCode::Section => Possible::just(Known::Section(scope.resolve(op.a).pos)),
            OpCode::Offered => Possible::Ints(0, u32::MAX.into()),
            OpCode::Name | OpCode::Field => {
                self.value(scope, op.a);
                Possible::Anything
            }
            _ => self.any_of_type(Type::from_byte(op.mode).word()),
        }
    }

    pub(super) fn fit(&mut self, value: Possible, ty: Type) -> Possible {
        let fit = |values: &[Value]| ty.fit(values[0].clone().into_owned());
        match Possible::combine(std::slice::from_ref(&value), &mut self.may_fault, fit) {
            Some(fitted) => fitted,
            None if ty == Type::Any || ty == Type::Int && value.range().is_some() => value,
            None => {
                self.may_fault |=
                    ty != Type::Bool && (ty != Type::Float || value.range().is_none());
                self.any_of_type(ty.word())
            }
        }
    }

    fn function(&mut self, function: Function, args: &[Possible]) -> Possible {
        let ranges: Option<Vec<_>> = args.iter().map(Possible::range).collect();
        let listed = (function != Function::Random)
            .then(|| Possible::combine(args, &mut self.may_fault, |values| function.apply(values)));
        if let Some(result) = listed.flatten() {
            return result;
        }
        match (function, ranges.as_deref()) {
            (Function::Random, Some(&[low, high])) => {
                self.may_fault |= low.1 > high.0;
                let is_narrow = high.1.saturating_sub(low.0) < 64;
                if is_narrow {
                    Possible::any_of((low.0..=high.1).map(Known::Int))
                } else {
                    Possible::Ints(low.0, high.1)
                }
            }
            (Function::Min, Some(&[a, b])) => Possible::Ints(a.0.min(b.0), a.1.min(b.1)),
            (Function::Max, Some(&[a, b])) => Possible::Ints(a.0.max(b.0), a.1.max(b.1)),
            (Function::Clamp, Some(&[a, low, high])) => {
                Possible::Ints(a.0.max(low.0).min(high.0), a.1.max(low.1).min(high.1))
            }
            (Function::BitAnd | Function::BitOr | Function::BitXor, Some(_)) => {
                Possible::Ints(i64::MIN, i64::MAX)
            }
            (Function::Bool, _) => Truth::EITHER.into(),
            _ => {
                self.may_fault |= function != Function::Text;
                Possible::Anything
            }
        }
    }

    pub(super) fn binding(&mut self, scope: At<'s>, op: Op, whose: Option<Possible>) -> Possible {
        let binding = self.story.binding(scope.instance, op.a);
        match binding.kind() {
            BindingKind::Cell | BindingKind::Stored => self.read(Cell::Variable(binding.a), whose),
            BindingKind::Constant => self.value(within(scope, binding.a), binding.b),
            BindingKind::Derived => self.derived(binding),
            BindingKind::Host => self.any_of_type(
                split_signature(self.story.signature(self.story.links.globals.at(binding.a))).1,
            ),
            _ => {
                self.show(scope.go(binding.pos()));
                Possible::Anything
            }
        }
    }

    pub(super) fn derived(&mut self, binding: Binding) -> Possible {
        let owner = self.story.at(Pos { instance: binding.a, node: 0 });
        self.value(owner, owner.code.symbols.at(binding.b).value)
    }

    pub(super) fn any_of_type(&self, name: &str) -> Possible {
        match Type::named(name) {
            Type::Bool => Truth::EITHER.into(),
            Type::Int => Possible::Ints(i64::MIN, i64::MAX),
            Type::Enum if name != Type::Enum.word() => Possible::any_of(
                self.story.variants(name).map(|variant| Known::Text(variant.into())),
            ),
            _ => Possible::Anything,
        }
    }
}
