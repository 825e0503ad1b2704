//! Steers random play towards one member of a pool, which chance alone would seldom let pass.

use chinwag::Value;
use chinwag::view::{At, Binary, Expr, Pos, Source, Term};
use fastrand::Rng;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Search;
use super::contests::terms_of;
use super::goals::Goal;
use super::play::{Decision, question_of};

/// Beside the variables that the member asks for, so many others may be changed, to stop its rivals.
const MOST_OTHER_CHANGES: usize = 32;

/// What the game should do for a line to be shown. It is a guide, and proves nothing.
#[derive(Default)]
pub(super) struct Aim {
    pub goal: Goal,
    /// The seats of its member.
    seats: FxHashSet<Pos>,
    openings: Vec<usize>,
    /// By question, the answers that fit.
    answers: FxHashMap<u64, Vec<usize>>,
    /// Those of [`Rules::changes`](super::play::Rules) that are yet to be made.
    pub changes: Vec<usize>,
}

/// That a value, or how it compares with a constant, is true or else false.
struct Wish<'s> {
    subject: Expr<'s>,
    /// With whether the constant stands on the left.
    comparison: Option<(Binary, Value<'s>, bool)>,
    holds: bool,
}

impl<'s> Wish<'s> {
    fn of((term, holds): (Expr<'s>, bool)) -> Self {
        let compared = || {
            let Term::Binary { operator, left, right } = term.term() else { return None };
            let on_right = right.constant().map(|value| (left, (operator, value, false)));
            on_right.or_else(|| Some((right, (operator, left.constant()?, true))))
        };
        let (subject, comparison) = compared().unzip();
        Self { subject: subject.unwrap_or(term).resolved(), comparison, holds }
    }

    fn allows(&self, value: &Value) -> bool {
        let result = match &self.comparison {
            None => Ok(value.clone()),
            Some((operator, constant, true)) => operator.apply(constant, value),
            Some((operator, constant, false)) => operator.apply(value, constant),
        };
        result.ok().and_then(|it| it.as_bool()) != Some(!self.holds)
    }
}

impl Aim {
    pub fn at(search: &Search, line: At, goal: Goal, rng: &mut Rng) -> Self {
        let (story, rules) = (search.story, &search.rules);
        let ways = search.survey.ways_in.get(&line.root().pos).into_iter().flatten();
        let mut aim = Self { goal, seats: ways.copied().collect(), ..Self::default() };
        aim.openings.extend(0..rules.openings.len());
        let mut changes = FxHashMap::<u32, Vec<usize>>::default();
        (0..)
            .zip(&rules.changes)
            .for_each(|(index, it)| changes.entry(it.0).or_default().push(index));
        let mut wished = FxHashSet::default();
        let terms = terms_of(line.lineage().flat_map(At::conditions)).unwrap_or_default();
        for wish in terms.into_iter().map(Wish::of) {
            let term = wish.subject.term();
            if let Term::Read { source: Source::Variable(variable), whose: None, .. } = term {
                wished.insert(variable.index);
                let Some(values) = changes.get_mut(&variable.index) else { continue };
                values.retain(|&index| wish.allows(&rules.changes[index].2));
            } else if matches!(term, Term::Npc | Term::Player) {
                let is_npc = matches!(term, Term::Npc);
                let name = |index: usize| rules.openings[index].0.member(is_npc);
                aim.openings.retain(|&index| wish.allows(&(*name(index)).into()));
            } else if let Some((global, args)) = asked(term) {
                let name = story.global(global).name();
                let Some(domain) = rules.answers.get(name) else { continue };
                let answers = aim.answers.entry(question_of(name, args.into_iter()));
                let answers = answers.or_insert_with(|| (0..domain.values.len()).collect());
                answers.retain(|&index| wish.allows(&domain.values[index]));
            }
        }
        let share = rng.f64();
        for (variable, values) in changes {
            let is_other = aim.changes.len() < MOST_OTHER_CHANGES && rng.f64() < share;
            aim.changes
                .extend(rng.choice(values).filter(|_| is_other || wished.contains(&variable)));
        }
        aim
    }

    pub fn decide(&self, what: Decision, rng: &mut Rng) -> Option<usize> {
        match what {
            Decision::Opening => rng.choice(&self.openings).copied(),
            Decision::Child(children) => children.iter().position(|it| self.seats.contains(it)),
            Decision::Answer(question) => rng.choice(self.answers.get(&question)?).copied(),
            Decision::Change | Decision::Choice | Decision::Roll => None,
        }
    }
}

/// The query or extern that a term asks, if its arguments are constants.
fn asked(term: Term<'_>) -> Option<(u32, Vec<Value<'_>>)> {
    if let Term::Read { source: Source::Extern(global), .. } = term {
        return Some((global, Vec::new()));
    }
    let Term::Ask(call) = term else { return None };
    Some((call.global, call.args.map(Expr::constant).collect::<Option<_>>()?))
}
