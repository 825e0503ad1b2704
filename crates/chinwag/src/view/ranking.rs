//! What a `pick` needs in order to leave most of a pool's members untested: the order in which they
//! could win, and the values that their conditions ask for. It is worked out at the first pick.

use std::cmp::Reverse;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::{At, Expr, Operation, Pool, Source, Term};
use crate::format::{BaseType, Binary, PickMode, Pos, fingerprint, forms};
use crate::order;
use crate::value::Value;

/// How many terms of one condition count, and how deep in brackets. Damage can make them endless.
const MOST_TERMS: u32 = 1_000;
const MOST_BRACKETS: u32 = 200;
/// How many terms of a member are looked at for a subject.
const MOST_COMPARED: u32 = 16;
/// How many subjects a pool is sifted by. Each has 16 bits of a word.
const SUBJECTS: usize = 4;

#[derive(Default)]
pub(super) struct Rankings {
    /// As written, for `best`, and for `specific`.
    by_mode: [OnceLock<Ranking>; 3],
    places: OnceLock<FxHashMap<Pos, u32>>,
}

/// A pool's members in the order in which one kind of `pick` tests them.
#[derive(Default)]
pub(crate) struct Ranking {
    pub entrants: Vec<Entrant>,
    /// By their [keys](Expr::key), what most members compare with a constant, such as the `event`
    /// of `event == hurt`. Reading them asks and rolls nothing.
    pub subjects: Vec<(u32, u32)>,
}

#[derive(Clone, Copy)]
pub(crate) struct Entrant {
    /// In the pool.
    pub place: u32,
    /// See [`At::standing`].
    pub standing: i64,
    /// It cannot pass unless the subjects are so.
    pub wants: Subjects,
}

/// A short hash of the value of each of some subjects.
#[derive(Clone, Copy, Default)]
pub(crate) struct Subjects {
    hashes: u64,
    known: u64,
}

impl Subjects {
    pub fn set(&mut self, subject: usize, value: &Value) {
        let hash = match value {
            Value::Int(value) => (value.wrapping_mul(0x2545_F491_4F6C_DD1D) >> 48) as u16,
            Value::Text(text) => fingerprint(&forms::composed(text)) as u16,
            Value::Bool(_) | Value::Float(_) | Value::List(_) => return,
        };
        let bits = 0xFFFF << (16 * subject);
        self.hashes = self.hashes & !bits | u64::from(hash) << (16 * subject);
        self.known |= bits;
    }

    #[inline]
    pub fn may_agree(self, other: Self) -> bool {
        (self.hashes ^ other.hashes) & self.known & other.known == 0
    }
}

/// Visits the terms that `and` joins, last first.
fn each_term<'s>(mut all: Expr<'s>, depth: u32, left: &mut u32, visit: &mut dyn FnMut(Expr<'s>)) {
    while *left > 0 {
        let Some((Operation::And, rest, last)) = all.operation().filter(|_| depth < MOST_BRACKETS)
        else {
            *left -= 1;
            return visit(all);
        };
        each_term(last, depth + 1, left, visit);
        all = rest;
    }
}

/// In `subject == constant`: a number that tells the subject from others, itself, and the constant.
fn comparison(term: Expr<'_>) -> Option<(i64, Expr<'_>, Value<'_>)> {
    let (Operation::Binary(Binary::Equal), left, right) = term.operation()? else { return None };
    let (left, right) = (left.resolved(), right.resolved());
    let (subject, value) =
        right.literal().map(|it| (left, it)).or_else(|| Some((right, left.literal()?)))?;
    let read = subject.term();
    let (number, ty) = if let Term::Read { source: Source::Variable(it), whose: None, .. } = read {
        (it.index.into(), it.ty)
    } else {
        let is_npc = matches!(read, Term::Npc);
        (is_npc || matches!(read, Term::Player))
            .then_some((-1 - i64::from(is_npc), BaseType::Speaker))?
    };
    // Values of other types can be equal and yet differ, as 1 and 1.0 do.
    let is_text = matches!(ty, BaseType::Text | BaseType::Speaker | BaseType::Enum);
    let is_exact =
        is_text && value.as_text().is_some() || ty == BaseType::Int && value.as_int().is_some();
    is_exact.then_some((number, subject, value))
}

impl<'s> At<'s> {
    fn each_term(self, visit: &mut dyn FnMut(Expr<'s>)) {
        let mut left = MOST_TERMS;
        self.conditions().for_each(|condition| each_term(condition, 0, &mut left, visit));
    }

    /// How many terms its conditions and guards join by `and`, which is what `pick specific` counts.
    pub fn terms(self) -> u32 {
        let mut count = 0;
        self.each_term(&mut |_| count += 1);
        count
    }

    /// A priority and a number of terms as one number, by which `pick specific` goes.
    pub fn standing(priority: i32, terms: u32) -> i64 {
        i64::from(priority) << 32 | i64::from(terms)
    }
}

impl<'s> Pool<'s> {
    pub(crate) fn ranking(self, mode: PickMode) -> Option<&'s Ranking> {
        let kind =
            usize::from(mode == PickMode::Best) + 2 * usize::from(mode == PickMode::Specific);
        let all = self.story.rankings.get(self.index as usize)?;
        Some(all.by_mode[kind].get_or_init(|| self.rank(mode)))
    }

    pub(super) fn place_of(self, member: Pos) -> Option<usize> {
        let all = self.story.rankings.get(self.index as usize)?;
        let places = all.places.get_or_init(|| self.positions().iter().copied().zip(0..).collect());
        places.get(&member).map(|&place| place as usize)
    }

    fn rank(self, mode: PickMode) -> Ranking {
        // Each comparison with its member, and each subject with how often it is compared.
        let (mut compared, mut subjects) = (Vec::new(), Vec::new());
        let (mut entrants, mut numbers) = (Vec::new(), FxHashMap::default());
        for (place, member) in (0..).zip(self.members()) {
            let mut terms = 0;
            member.each_term(&mut |term| {
                terms += 1;
                let found = (terms <= MOST_COMPARED).then(|| comparison(term)).flatten();
                let Some((number, subject, value)) = found else { return };
                let index = *numbers.entry(number).or_insert_with(|| {
                    subjects.push((Reverse(0), subjects.len(), subject.key()));
                    subjects.len() - 1
                });
                subjects[index].0.0 += 1;
                compared.push((place as usize, index, value));
            });
            let standing =
                At::standing(member.priority(), if mode == PickMode::Specific { terms } else { 0 });
            entrants.push(Entrant { place, standing, wants: Subjects::default() });
        }
        order::sort_unstable(&mut subjects, Ord::cmp);
        subjects.truncate(SUBJECTS);
        for (place, index, value) in compared {
            if let Some(subject) = subjects.iter().position(|it| it.1 == index) {
                entrants[place].wants.set(subject, &value);
            }
        }
        if mode.goes_by_standing() {
            order::sort(&mut entrants, |a, b| b.standing.cmp(&a.standing));
        }
        Ranking { entrants, subjects: subjects.into_iter().map(|it| it.2).collect() }
    }
}
