//! Works out what an expression or condition may come to.

use chinwag::Value;
use chinwag::view::{
    At, BaseType, Binary, Case, Expr, Exprs, Form, FormKind, Function, HostCall, Once, Piece,
    Pieces, Place, Scope, Source, Term, Text, Type,
};

use super::collections::set_with;
use super::cost::STEP_FUEL;
use super::values::{Known, Possible, Truth};
use super::{Prover, is_marked_plainly};
use crate::search::cells::Cell;
use crate::search::reads::MAX_DEPTH;

/// How many steps one statement's expressions may take before they are given up on.
pub(super) const EXPRESSION_STEPS: u32 = 20_000;
/// Up to this depth of expressions, picks and offers, the runtime's own limit is surely not met.
const SAFE_DEPTH: u32 = 64;
/// A phrase's arguments count as so much deeper, since phrases may nest less deep than all else.
const PHRASE_DEPTH: u32 = 3;
/// A function that calls itself is followed no further.
const MAX_APPLIED: usize = 32;

impl<'s> Prover<'s> {
    /// Whether all of some conditions hold, tested in order.
    pub(super) fn holds(&mut self, conditions: impl IntoIterator<Item = Expr<'s>>) -> Truth {
        let all = conditions.into_iter();
        all.fold(Truth::of(true), |so_far, next| so_far.and(|| self.value(next).truth()))
    }

    /// As the runtime tests a statement: unspent, and allowed by its condition and guards.
    pub(super) fn passes(&mut self, statement: At<'s>, once: Option<Once>) -> Truth {
        let unspent = once.map_or(Truth::of(true), |once| self.is_spent(statement, once).not());
        Truth::of(!statement.is_removed())
            .and(|| unspent)
            .and(|| self.holds(statement.conditions()))
    }

    /// As `available` tests a target, which leaves out the `once` of a choice's menu.
    pub(super) fn is_available(&mut self, target: At<'s>) -> Truth {
        let landing = target.landing();
        if landing.is_each() {
            return Truth::of(!landing.is_removed());
        }
        let outer = std::mem::replace(&mut self.is_elsewhere, true);
        let passes = self.passes(landing, landing.once_under(None));
        self.is_elsewhere = outer;
        passes
    }

    fn is_spent(&mut self, statement: At<'s>, once: Once) -> Truth {
        match once.scope {
            _ if statement.is_each() => Truth::EITHER,
            Scope::Playthrough if !once.when_shown => self.is_seen(statement),
            Scope::Talk if !once.when_shown && is_marked_plainly(statement) => {
                self.read(Cell::Spent(statement.identity().pos), None).truth()
            }
            Scope::Playthrough | Scope::Talk | Scope::Npc | Scope::Player | Scope::Game => {
                Truth::EITHER
            }
        }
    }

    fn is_seen(&mut self, statement: At<'s>) -> Truth {
        if statement.is_section() {
            let visits = self.read(Cell::Visits(statement.pos), None);
            Possible::binary(Binary::Greater, visits, Possible::int(0), &mut false).truth()
        } else if is_marked_plainly(statement.successor()) {
            self.read(Cell::Seen(statement.identity().pos), None).truth()
        } else {
            Truth::EITHER
        }
    }

    /// Works out a text's values, for the faults that they may hold.
    pub(super) fn show(&mut self, text: Text<'s>) {
        self.show_pieces(text.pieces());
    }

    fn show_pieces(&mut self, pieces: Pieces<'s>) {
        for piece in pieces {
            self.spend(STEP_FUEL);
            match piece {
                Piece::Literal(_) | Piece::Number | Piece::Open { .. } | Piece::Close => {}
                Piece::Value(hole) => drop(self.values(hole.expr())),
                Piece::List(listing) => drop(self.values(listing.items().expr())),
                Piece::Form(form) => {
                    self.cases_taken(form).into_iter().for_each(|case| self.show_case(case))
                }
                Piece::Variety(variety) => variety.branches().for_each(|it| self.show_case(it)),
                Piece::Damaged => self.may_fault = true,
            }
        }
    }

    fn show_case(&mut self, case: Case<'s>) {
        self.deeper(|prover| prover.show_pieces(case.pieces));
    }

    /// Works out a form's subject, and gives the cases that it may take.
    fn cases_taken(&mut self, form: Form<'s>) -> Vec<Case<'s>> {
        let subject = self.values(form.subject().expr()).pop().unwrap_or(Possible::Anything);
        if form.is_if() {
            let Truth { may_hold, may_fail } = subject.truth();
            let cases = form.cases().zip([may_hold, may_fail]);
            return cases.filter_map(|(case, is_taken)| is_taken.then_some(case)).collect();
        } else if form.kind != FormKind::Select {
            Possible::binary(Binary::Subtract, subject, Possible::int(0), &mut self.may_fault);
        }
        form.cases().collect()
    }

    pub(super) fn values(&mut self, all: impl IntoIterator<Item = Expr<'s>>) -> Vec<Possible> {
        all.into_iter().map(|expr| self.value(expr)).collect()
    }

    pub(super) fn value(&mut self, expr: Expr<'s>) -> Possible {
        let Some(fuel) = self.fuel.checked_sub(1) else { return self.give_up() };
        self.fuel = fuel;
        self.spend(STEP_FUEL);
        self.deeper(|prover| prover.operate(expr)).unwrap_or(Possible::Anything)
    }

    pub(super) fn give_up(&mut self) -> Possible {
        self.may_fault = true;
        Possible::Anything
    }

    /// Does something one level deeper, unless the runtime has surely faulted by then.
    pub(super) fn deeper<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.may_fault |= self.depth >= SAFE_DEPTH;
        self.depth += 1;
        let result = (self.depth <= MAX_DEPTH).then(|| work(self));
        self.depth -= 1;
        result
    }

    fn operate(&mut self, expr: Expr<'s>) -> Possible {
        match expr.term() {
            Term::Constant(value) => value.into(),
            Term::Read { source, whose, .. } => {
                let whose = whose.map(|who| self.value(who));
                self.source(source, whose)
            }
            Term::Local { index, ty } => self.parameter(expr, index, ty),
            Term::Temp(temp) => self.temp(expr, temp),
            Term::Argument { index, .. } => {
                let given = self.arguments.last().and_then(|it| it.get(index as usize)).cloned();
                given.unwrap_or_else(|| self.give_up())
            }
            Term::Apply { function, args } => self.apply(function, args),
            Term::Collective { function, of, args } => self.collective(function, of, args),
            Term::Npc => self.cast_member(true),
            Term::Player => self.cast_member(false),
            Term::Speaker => Possible::Anything,
            Term::Not(value) => self.holds([value]).not().into(),
            Term::And(left, right) => self.holds([left, right]).into(),
            Term::Or(left, right) => {
                self.holds([left]).not().and(|| self.holds([right]).not()).not().into()
            }
            Term::Binary { operator, left, right } => {
                Possible::binary(operator, self.value(left), self.value(right), &mut self.may_fault)
            }
            Term::Conditional { condition, then, otherwise } => {
                let Truth { may_hold, may_fail } = self.holds([condition]);
                let taken =
                    may_hold.then_some(then).into_iter().chain(may_fail.then_some(otherwise));
                taken.fold(Possible::NOTHING, |so_far, part| so_far.join(&self.value(part)))
            }
            Term::Function { function, args } => {
                let args = self.values(args);
                self.function(function, &args)
            }
            Term::Fit { value, ty } => {
                let value = self.value(value);
                self.fit(value, ty)
            }
            Term::Ask(call) => self.ask(call),
            Term::Seen(target) => self.is_seen(target).into(),
            Term::Visits(section) => self.read(Cell::Visits(section.pos), None),
            Term::Available(target) => self.is_available(target).into(),
            Term::Section(section) => Possible::just(Known::Section(section.pos)),
            Term::Offered => Possible::Ints(0, u32::MAX.into()),
            Term::ShownName(speaker) | Term::Datum { speaker, .. } => {
                self.value(speaker);
                Possible::Anything
            }
            Term::Damaged => self.give_up(),
        }
    }

    fn apply(&mut self, function: Source<'s>, args: Exprs<'s>) -> Possible {
        let extra = if matches!(function, Source::Phrase(_)) { PHRASE_DEPTH } else { 0 };
        self.depth += extra;
        let args = self.values(args);
        self.arguments.push(args);
        let is_too_deep = self.arguments.len() > MAX_APPLIED;
        let value = if is_too_deep { self.give_up() } else { self.source(function, None) };
        self.arguments.pop();
        self.depth -= extra;
        value
    }

    /// As a command's answer, or what a section gives, is converted when it is stored.
    pub(super) fn fit_to_place(&mut self, value: Possible, place: Expr) -> Possible {
        let ty = place.place().map_or(BaseType::Any, Place::ty);
        if ty.is_scalar() || ty == BaseType::List {
            return self.fit(value, ty);
        }
        if ty == BaseType::Tags { Possible::Anything } else { value }
    }

    pub(super) fn fit(&mut self, value: Possible, ty: BaseType) -> Possible {
        if ty == BaseType::List {
            let list = self.as_list(&value);
            self.spend_on(&list);
            return list;
        }
        let fit = |values: &[Value]| ty.fit(values[0].clone().into_owned());
        match Possible::combine(std::slice::from_ref(&value), &mut self.may_fault, fit) {
            Some(fitted) => fitted,
            None if ty == BaseType::Any || ty == BaseType::Int && value.range().is_some() => value,
            None => {
                self.may_fault |=
                    ty != BaseType::Bool && (ty != BaseType::Float || value.range().is_none());
                Possible::of_type(ty)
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
                Possible::between(low.0, high.1)
            }
            (Function::Min, Some(&[a, b])) => Possible::Ints(a.0.min(b.0), a.1.min(b.1)),
            (Function::Max, Some(&[a, b])) => Possible::Ints(a.0.max(b.0), a.1.max(b.1)),
            (Function::Clamp, Some(&[a, low, high])) => {
                Possible::Ints(a.0.max(low.0).min(high.0), a.1.max(low.1).min(high.1))
            }
            (Function::BitAnd | Function::BitOr | Function::BitXor, Some(_)) => {
                Possible::Ints(i64::MIN, i64::MAX)
            }
            (Function::Bool | Function::Contains, _) => Truth::EITHER.into(),
            (Function::Text, _) => Possible::Anything,
            _ => self.give_up(),
        }
    }

    pub(super) fn ask(&mut self, call: HostCall<'s>) -> Possible {
        self.values(call.args);
        self.answer(call.global)
    }

    fn answer(&mut self, global: u32) -> Possible {
        let (search, ty) = (self.search, self.story.global(global).ty());
        match search.fixed_answers.get(&global) {
            Some(value) => self.admitted(value, ty),
            None => self.any_of_type(ty),
        }
    }

    pub(super) fn source(&mut self, source: Source<'s>, whose: Option<Possible>) -> Possible {
        match source {
            Source::Variable(variable) => self.read(Cell::Variable(variable.index), whose),
            Source::Param(value) | Source::Let { value, .. } => self.value(value),
            Source::Extern(global) => self.answer(global),
            Source::Phrase(phrase) => {
                self.show(phrase.text());
                Possible::Anything
            }
            Source::Unbound => self.give_up(),
        }
    }

    pub(super) fn any_of_type(&self, ty: Type) -> Possible {
        if let Type::Set(name) = ty {
            return self
                .story
                .find_enum(name)
                .map_or(Possible::Anything, |it| set_with(it, Truth::EITHER));
        } else if let Some(item) = ty.item() {
            return Possible::items(self.any_of_type(item), (0, i64::MAX));
        }
        let Type::Enum(name) = ty else { return Possible::of_type(ty.base()) };
        Possible::any_of(self.story.variants(name).map(|variant| Known::Text(variant.into())))
    }
}
