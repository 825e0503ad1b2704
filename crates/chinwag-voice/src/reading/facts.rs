//! What a reading takes to be so of the values that only play can tell.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

use chinwag::Value;
use chinwag::view::{
    Aspect, BaseType, Binary, Collective, Expr, Form, Function, Origin, Pos, Source, Term, Type,
};
use chinwag_compiler::formula::formula;
use rustc_hash::FxHashSet;

use super::holes::Given;
use super::{OTHER, Pass};
use crate::values::Holder;

/// How many terms of a condition are looked at. `let`s may share theirs without end.
const MOST_TERMS: u32 = 200;

/// Equal for two values that are sure to be the same within one line.
#[derive(PartialEq)]
enum Identity {
    Held(Holder),
    /// An expression as an instance spells it.
    Spelled(u32, String, Names),
}

/// What the names in an expression stand for, where its spelling does not tell.
#[derive(Default, PartialEq)]
struct Names {
    /// The statement and the call whose parameters and temps it reads.
    scope: Option<(Pos, Option<usize>)>,
    targets: Vec<Pos>,
}

#[derive(PartialEq)]
struct Subject<'s> {
    identity: Identity,
    aspect: Aspect<'s>,
    /// It stands for whether the value holds, and that is not known to be a bool.
    is_tested: bool,
}

/// What is taken to be so of one value.
#[derive(Default)]
pub(super) struct Fact<'s> {
    /// Absent for a value that may differ at each reading of it.
    subject: Option<Subject<'s>>,
    is: Option<Value<'s>>,
    is_not: Vec<Value<'s>>,
    /// The case that each plural on it has taken, by the plural's call and shape.
    counts: Vec<((Option<usize>, String), usize)>,
    /// Where it is told among the directions.
    direction: Option<usize>,
}

impl<'s> Fact<'s> {
    /// `all` are the values that it can have, if there are only so many.
    fn rule_out(&mut self, values: Vec<Value<'s>>, all: Option<Vec<Value<'s>>>) {
        self.is_not.extend(values);
        let mut left = all.into_iter().flatten().filter(|it| !self.is_not.contains(it));
        self.is = self.is.take().or(left.next().filter(|_| left.next().is_none()));
    }
}

/// A condition that comes to whether something has one value.
struct Claim<'s> {
    about: Given<'s>,
    subject: Subject<'s>,
    value: Value<'s>,
    is_denied: bool,
}

impl<'s> Pass<'s, '_> {
    /// The value that this reading gives to the subject of a form with these keys, or `other`.
    pub(super) fn settle(
        &mut self,
        given: Given<'s>,
        mut keys: Vec<Value<'s>>,
    ) -> Option<Value<'s>> {
        if let Some(value) = self.known(given, &mut { MOST_TERMS }) {
            return Some(value);
        }
        let at = self.fact_of(subject_of(given, false));
        let (fact, all) = (&self.facts[at], self.values_of(given));
        if fact.is.is_some() {
            return fact.is.clone();
        }
        keys.retain(|key| key.as_text() != Some(OTHER) && !fact.is_not.contains(key));
        keys.sort_by_cached_key(Value::to_string);
        keys.dedup();
        let listed = FxHashSet::from_iter(keys.iter().chain(&fact.is_not).map(Value::to_string));
        let has_other =
            all.as_ref().is_none_or(|all| all.iter().any(|it| !listed.contains(&it.to_string())));
        let taken = self.turn(keys.len() + usize::from(has_other))?;
        let (name, fact) = (self.spelled(given), &mut self.facts[at]);
        match keys.get(taken) {
            Some(key) => fact.is = Some(key.clone()),
            None => fact.rule_out(keys, all),
        }
        let (value, place) = (fact.is.clone(), fact.direction);
        let direction = match (&value, Vec::from_iter(fact.is_not.iter().map(Value::to_string))) {
            (Some(value), _) => format!("when {name} is {value}"),
            (None, others) if others.is_empty() => return Some(OTHER.into()),
            (None, others) => format!("when {name} is not {}", others.join(" or ")),
        };
        self.facts[at].direction = Some(self.direct(place, direction));
        value.or(Some(OTHER.into()))
    }

    /// Which case of a plural this reading takes. Those of one shape on one value agree.
    pub(super) fn settle_count(&mut self, given: Given<'s>, form: Form<'s>) -> Option<usize> {
        let keys = Vec::from_iter(form.cases().map(|it| it.key.to_string()));
        let shape =
            (self.call, format!("{:?} {:?} {keys:?}", form.kind, form.counted(&Value::Int(0))));
        let at = self.fact_of(subject_of(given, false));
        if let Some(earlier) = self.facts[at].counts.iter().find(|it| it.0 == shape) {
            return Some(earlier.1);
        }
        let taken = self.turn(keys.len())?;
        self.facts[at].counts.push((shape, taken));
        self.direct(None, format!("when {} counts as {}", self.spelled(given), keys[taken]));
        Some(taken)
    }

    /// Whether the condition of an `if` holds in this reading.
    pub(super) fn settle_condition(&mut self, condition: Given<'s>) -> Option<bool> {
        if let Some(holds) = self.holds(condition, &mut { MOST_TERMS }) {
            return Some(holds);
        }
        let holds = self.turn(2)? == 0;
        self.assume(condition, holds, &mut { MOST_TERMS });
        let direction = match condition.hole.expr().map(Expr::term) {
            _ if holds => format!("when {}", self.spelled(condition)),
            Some(Term::Not(inner)) => {
                format!("when {}", self.spelled(self.operand(condition, inner)))
            }
            _ => format!("unless {}", self.spelled(condition)),
        };
        self.direct(None, direction);
        Some(holds)
    }

    fn find(&self, subject: &Subject<'s>) -> Option<usize> {
        self.facts.iter().position(|it| it.subject.as_ref() == Some(subject))
    }

    fn fact_of(&mut self, subject: Option<Subject<'s>>) -> usize {
        subject.as_ref().and_then(|it| self.find(it)).unwrap_or_else(|| {
            self.facts.push(Fact { subject, ..Fact::default() });
            self.facts.len() - 1
        })
    }

    /// A value that needs nothing to be assumed.
    fn known(&self, given: Given<'s>, terms: &mut u32) -> Option<Value<'static>> {
        *terms = terms.checked_sub(1)?;
        if let Some(value) = self.fixed_for_scripts(given.hole) {
            return Some(value);
        }
        let mut known = |operand| self.known(self.operand(given, operand), terms);
        if let Some(Term::Binary { operator, left, right }) = term_of(given) {
            return operator.apply(&known(left)?, &known(right)?).ok();
        }
        let Some(Term::Fit { value, ty }) = term_of(given) else { return None };
        ty.is_scalar().then(|| ty.fit(known(value)?).ok()).flatten()
    }

    fn holds(&self, condition: Given<'s>, terms: &mut u32) -> Option<bool> {
        *terms = terms.checked_sub(1)?;
        let mut holds = |operand| self.holds(self.operand(condition, operand), terms);
        let joined = |both: [Option<bool>; 2], decides: bool| match both.contains(&Some(decides)) {
            true => Some(decides),
            false => both[0].and(both[1]),
        };
        let by_parts = match term_of(condition) {
            Some(Term::Not(inner)) => return holds(inner).map(|it| !it),
            Some(Term::And(left, right)) => joined([left, right].map(holds), false),
            Some(Term::Or(left, right)) => joined([left, right].map(holds), true),
            _ => self.known(condition, terms).and_then(|it| it.as_bool()),
        };
        by_parts.or_else(|| {
            let Claim { subject, value, is_denied, .. } = self.claim_of(condition)?;
            let fact = &self.facts[self.find(&subject)?];
            let is_so = fact.is.as_ref().map(|it| *it == value);
            is_so.or(fact.is_not.contains(&value).then_some(false)).map(|it| it != is_denied)
        })
    }

    fn assume(&mut self, condition: Given<'s>, holds: bool, terms: &mut u32) {
        let Some(left) = terms.checked_sub(1) else { return };
        *terms = left;
        let implied = match (term_of(condition), holds) {
            (Some(Term::Not(inner)), _) => vec![(inner, !holds)],
            (Some(Term::And(left, right)), true) | (Some(Term::Or(left, right)), false) => {
                vec![(left, holds), (right, holds)]
            }
            _ => Vec::new(),
        };
        for (operand, holds) in implied {
            self.assume(self.operand(condition, operand), holds, terms);
        }
        let Some(Claim { about, subject, value, is_denied }) = self.claim_of(condition) else {
            return;
        };
        let all = if subject.is_tested { None } else { self.values_of(about) };
        let at = self.fact_of(Some(subject));
        match holds != is_denied {
            true => self.facts[at].is = Some(value),
            false => self.facts[at].rule_out(vec![value], all),
        }
    }

    fn claim_of(&self, condition: Given<'s>) -> Option<Claim<'s>> {
        if let Some(Term::Binary { operator, left, right }) = term_of(condition)
            && matches!(operator, Binary::Equal | Binary::NotEqual)
            && let about = self.operand(condition, left)
            && matches!(self.type_of(about), Some(Type::Enum(_)))
            && let Some(value) = self.known(self.operand(condition, right), &mut { MOST_TERMS })
            && self.values_of(about).is_some_and(|all| all.contains(&value))
        {
            let (subject, is_denied) = (subject_of(about, false)?, operator == Binary::NotEqual);
            return Some(Claim { about, subject, value, is_denied });
        }
        let subject = subject_of(condition, self.type_of(condition) != Some(Type::Bool))?;
        Some(Claim { about: condition, subject, value: "true".into(), is_denied: false })
    }

    fn type_of(&self, Given { hole, .. }: Given<'s>) -> Option<Type<'s>> {
        match (hole.aspect, hole.variants_of, hole.origin) {
            (Aspect::Datum { ty: BaseType::Bool, .. }, ..) => Some(Type::Bool),
            (Aspect::Datum { .. } | Aspect::Name, ..) => None,
            (_, Some(of), _) => Some(Type::Enum(of.declared().name())),
            (.., Origin::Grammar(global)) => Some(global.ty()),
            (.., Origin::Script(expr)) => {
                if let Term::Temp(temp) = expr.term() {
                    Some(temp.ty())
                } else if let Term::Local { index, .. } = expr.term() {
                    expr.section().parameters().nth(index as usize).map(|it| it.1)
                } else {
                    expr.declared_type()
                }
            }
            (.., Origin::Speaker | Origin::Player | Origin::Npc) => None,
        }
    }

    /// All that a bool or enum can be.
    fn values_of(&self, given: Given<'s>) -> Option<Vec<Value<'s>>> {
        let ty = self.type_of(given)?;
        if let Type::Enum(name) = ty {
            let variants = Vec::from_iter(self.story.linked().variants(name).map(Value::from));
            return Some(variants).filter(|it| !it.is_empty());
        }
        (ty == Type::Bool).then(|| vec!["true".into(), "false".into()])
    }
}

fn term_of(given: Given<'_>) -> Option<Term<'_>> {
    given.whole().map(|it| it.resolved().term())
}

fn subject_of(Given { hole, call }: Given<'_>, is_tested: bool) -> Option<Subject<'_>> {
    let identity = match (Holder::of_origin(hole.origin), hole.expr().map(Expr::resolved)) {
        (Holder::Other(..), Some(expr)) => {
            let names = names_in(expr, call)?;
            let spelled = Some(formula(expr, &ARGUMENTS)).filter(|it| !it.contains('…'))?;
            Identity::Spelled(expr.pos.instance, spelled, names)
        }
        (holder, _) => Identity::Held(holder),
    };
    Some(Subject { identity, aspect: hole.aspect, is_tested })
}

/// Names for a phrase's parameters that nothing else can have.
const ARGUMENTS: [&str; 8] = ["$0", "$1", "$2", "$3", "$4", "$5", "$6", "$7"];

/// `None` if it may roll dice or turn a variety.
fn names_in(whole: Expr, call: Option<usize>) -> Option<Names> {
    let (mut waiting, mut met, mut names) = (vec![whole], FxHashSet::default(), Names::default());
    while let Some(expr) = waiting.pop() {
        if !met.insert(expr.key()) {
            continue;
        }
        waiting.extend(expr.operands());
        match expr.term() {
            Term::Function { function: Function::Random, .. }
            | Term::Collective { function: Collective::Random, .. }
            | Term::Available(_)
            | Term::Damaged => return None,
            Term::Read { source, .. } | Term::Apply { function: source, .. } => match source {
                Source::Param(value) | Source::Let { value, .. } => waiting.push(value),
                Source::Phrase(phrase) => _ = phrase.text().plain()?,
                Source::Variable(_) | Source::Extern(_) | Source::Unbound => {}
            },
            Term::Local { .. } | Term::Temp(_) | Term::Argument { .. } => {
                names.scope = Some((whole.pos, call))
            }
            Term::Seen(at) | Term::Visits(at) | Term::Section(at) => names.targets.push(at.pos),
            Term::Constant(_) | Term::Npc | Term::Player | Term::Speaker | Term::Offered => {}
            Term::Not(_) | Term::And(..) | Term::Or(..) | Term::Binary { .. } | Term::Ask(_) => {}
            Term::Conditional { .. } | Term::Function { .. } | Term::Collective { .. } => {}
            Term::Fit { .. } | Term::ShownName(_) | Term::Datum { .. } => {}
        }
    }
    Some(names)
}
