//! Lays a saved talk's calls out again, where statements have been extracted into sections or inlined.

use rustc_hash::FxHashSet;

use super::finder::Finder;
use super::routes::{Match, compare, landing};
use super::schema::Level;
use crate::state::State;
use crate::view::At;

/// One place on the new stack.
#[derive(Clone, Copy)]
pub(super) enum Place<'r, 'c> {
    /// A saved level at its statement.
    Kept(&'c Level<'c>, At<'r>),
    /// A saved level whose statement is gone, at the first survivor of what followed it.
    After(&'c Level<'c>, Option<At<'r>>),
    /// A call or offer that has come since, and is now under way.
    Added(At<'r>),
}

impl<'r> Place<'r, '_> {
    pub fn statement(self) -> Option<At<'r>> {
        match self {
            Self::Kept(_, at) | Self::Added(at) => Some(at),
            Self::After(_, at) => at,
        }
    }
}

/// `found` has each level's statement, if the story still has it.
pub(super) fn lay_out<'r, 'c>(
    finder: &Finder<'r>,
    levels: &'c [Level<'c>],
    found: &[Option<At<'r>>],
    state: &State,
) -> Vec<Place<'r, 'c>> {
    let (mut places, mut first) = (Vec::<Place>::new(), 0);
    while first < levels.len() {
        let level = &levels[first];
        let caller = places.last().and_then(|place| place.statement());
        let bridge = |run, statement| Bridge { finder, run, statement, caller, state }.best();
        // Levels whose calls are gone may have been inlined, and so be one with the next.
        let last = (first..levels.len()).find(|&level| found[level].is_some());
        let joined =
            last.and_then(|last| Some((last, bridge(&levels[first..=last], found[last]?)?)));
        let (place, chain) = match (joined, found[first]) {
            (Some((last, chain)), _) => {
                first = last;
                (found[last].map(|it| Place::Kept(&levels[last], it)), chain)
            }
            (None, Some(statement)) => (Some(Place::Kept(level, statement)), Vec::new()),
            (None, None) => {
                let survivor = level.survivor(finder);
                let chain = survivor.and_then(|it| bridge(&levels[first..=first], it));
                (Some(Place::After(level, survivor)), chain.unwrap_or_default())
            }
        };
        let root = place.and_then(Place::statement).map(|it| it.root().pos);
        let has_left = |home: At| chain.is_empty() && Some(home.pos) != root;
        // A statement that has moved out into a caller's section has no more need of that call.
        if levels[first].home(finder).is_some_and(has_left) {
            let is_there = |it: &Place| it.statement().map(|it| it.root().pos) == root;
            places.truncate(places.iter().rposition(is_there).unwrap_or(places.len()));
        }
        places.extend(chain.into_iter().map(Place::Added).chain(place));
        first += 1;
    }
    places
}

/// The search for the calls between where some levels were and where their statement is.
struct Bridge<'b, 'r> {
    finder: &'b Finder<'r>,
    /// The level of the statement, after those above it whose own statements are gone.
    run: &'b [Level<'b>],
    statement: At<'r>,
    /// The call that is under way beneath them.
    caller: Option<At<'r>>,
    state: &'b State,
}

impl<'r> Bridge<'_, 'r> {
    /// `None` if nothing shows that the statement is still reached from there.
    fn best(&self) -> Option<Vec<At<'r>>> {
        let (finder, statement, root) = (self.finder, self.statement, self.statement.root().pos);
        let (home, own_home) = (self.run[0].home(finder), self.run.last()?.home(finder));
        let is_lone = self.run.len() == 1;
        if is_lone && home.is_some_and(|home| home.pos == root) || !self.run.last()?.is_under_way()
        {
            return is_lone.then(Vec::new);
        }
        let survivors = Vec::from_iter(self.run.iter().flat_map(|level| level.survivors(finder)));
        let followers = FxHashSet::from_iter(survivors.iter().map(|it| it.pos));
        let mut origins = Vec::from_iter(home);
        if home.is_none() {
            let called = self.caller.and_then(landing).filter(|_| finder.former().is_outlined);
            let mut known = FxHashSet::from_iter([root]);
            let roots = called.into_iter().chain(survivors).map(At::root);
            origins.extend(roots.filter(|root| known.insert(root.pos)));
        }
        // Where a call was deleted and its section is still there, another call to that section
        // is no heir unless it is followed by just the same.
        let is_strict = !is_lone
            && own_home.is_none_or(|home| home.pos == root)
            && (own_home.is_some() || !finder.former().is_outlined);
        let fits = |chain: &[At], found: Match| {
            let is_later = |site: &At| followers.contains(&site.pos);
            found.repeats == 0
                && !(is_strict && (found.strangers > 0 || chain.iter().any(is_later)))
        };
        let mut best: Option<((usize, usize), Vec<At>)> = None;
        for chain in origins.iter().flat_map(|&origin| finder.routes().chains(origin, statement)) {
            let found = compare(&chain, statement, &followers, self.state);
            let score = (found.met, usize::MAX - found.strangers);
            if fits(&chain, found) && best.as_ref().is_none_or(|best| score > best.0) {
                best = Some((score, chain));
            }
        }
        // With no known origin, a call is added only if it leads to followers that would be lost.
        let alone = compare(&[], statement, &followers, self.state).met;
        let is_needed =
            |((met, _), _): &((usize, usize), _)| *met > alone || *met == alone && home.is_some();
        let is_whole =
            is_lone || home.is_none() && own_home.is_none() && (alone > 0 || followers.is_empty());
        best.filter(is_needed).map(|best| best.1).or(is_whole.then(Vec::new))
    }
}
