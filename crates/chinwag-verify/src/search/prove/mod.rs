//! Proves that statements cannot be reached, by following every way through the story with most
//! of the state left vague. It may reach what real play cannot, but never misses what that can.
//!
//! The first pass tracks nothing, and learns which values each cell can ever have. Later passes
//! each track a few cells exactly.

mod collections;
mod cost;
mod eval;
mod flow;
mod locals;
mod select;
mod state;
mod values;
mod ways;

use std::borrow::Cow;
use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Instant;

use chinwag::explore::MAX_CALL_DEPTH;
use chinwag::view::{At, Linked, Pos, Scope, Statement};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Search;
use super::cells::Cell;
use super::graph::{forced, has_cycle, longest_path, reaching};
use state::Tracked;
use values::Possible;

/// With more openings than this, the prover does not tell their casts apart.
const MAX_CASTS: usize = 32;
/// In place of the number of a state or opening.
const NONE: u32 = u32::MAX;

/// Each child of a pick, with each higher one for which it is passed over.
type Losses = FxHashSet<(Pos, Pos)>;

/// What holds in every state.
#[derive(Clone, Default)]
pub(super) struct Facts {
    /// The values of each cell that ever changes.
    cells: FxHashMap<Cell, Possible>,
    /// For each call or offer, the calls and offers within which it may run.
    callers: FxHashMap<Pos, FxHashSet<Pos>>,
    /// For each section, the calls and offers that begin it.
    sites: FxHashMap<Pos, FxHashSet<Pos>>,
    /// The most items that each `[for]` may repeat for.
    turns: FxHashMap<Pos, i64>,
    /// The instances with an `on end` that may be entered.
    entered: FxHashSet<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Fact {
    Cell(Cell),
    Callers(Pos),
    Entered,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Point {
    /// Between talks.
    Idle,
    Test,
    /// A statement that repeats is tested for one item.
    Item,
    Run,
    Return,
    /// The `on end` blocks are running.
    Closing,
    /// After the talk, if no other may follow.
    Over,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct State {
    point: Point,
    at: Pos,
    /// The innermost call or offer.
    caller: Pos,
    /// The opening that began the talk.
    cast: u32,
    /// Which of [`Prover::worlds`].
    world: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Edge {
    Silent,
    Delivered,
    /// Delivered, and the player can always take it.
    Chosen,
    /// To the next item of a `[for]`, so it is taken only so many times in a row.
    Again {
        is_silent: bool,
    },
}

struct Prover<'s> {
    search: &'s Search<'s>,
    story: &'s Linked<'s>,
    facts: Cow<'s, Facts>,
    is_learning: bool,
    knows_cast: bool,
    tracked: Vec<Tracked>,
    /// As they were asked for: of a set, only some members may be.
    tracked_parts: FxHashSet<Cell>,

    states: Vec<State>,
    numbers: FxHashMap<State, u32>,
    worlds: Vec<Arc<[Possible]>>,
    world_numbers: FxHashMap<Arc<[Possible]>, u32>,
    pending: VecDeque<u32>,
    is_pending: Vec<bool>,
    /// The statements and sections that may run, and the choices that may be shown.
    reached: FxHashSet<Pos>,
    /// Kept only if wanted.
    losses: Option<Losses>,
    /// For a pass that comes after the search.
    deadline: Option<Instant>,
    /// While learning: the states to look at again when a fact grows, and each state's ways on.
    dependents: FxHashMap<Fact, FxHashSet<u32>>,
    ways_on: Vec<Vec<(u32, Edge)>>,
    faulty: FxHashSet<u32>,
    /// The most fuel that the runtime may spend on each state.
    costs: Vec<i64>,

    // The state that is being looked at.
    number: u32,
    here: State,
    current: Vec<Possible>,
    edge: Edge,
    /// The arguments of each function that is being worked out, the innermost last.
    arguments: Vec<Vec<Possible>>,
    /// The key and the item of the choice that is being worked out.
    item: Option<(Pos, Possible)>,
    /// By that key, for how many items it is worked out in play.
    items_stood_for: FxHashMap<Pos, i64>,
    cost: i64,
    /// What is worked out may belong to a section that is not running.
    is_elsewhere: bool,
    may_fault: bool,
    depth: u32,
    fuel: u32,
}

/// Whether a statement is marked when it runs and at no other time.
fn is_marked_plainly(statement: At) -> bool {
    use Statement::*;
    match statement.statement() {
        Section | OnEnd | Line { .. } | Choice { .. } | If | Else | Set { .. } | Do { .. } => true,
        Jump(_) | Call(_) | Return { .. } | End { .. } | Inert => true,
        Pick { .. } | Offer { .. } | Menu => false,
    }
}

impl<'s> Prover<'s> {
    fn new(search: &'s Search<'s>, facts: Option<&'s Facts>) -> Self {
        Self {
            search,
            story: search.story,
            facts: facts.map_or_else(Cow::default, Cow::Borrowed),
            is_learning: facts.is_none(),
            knows_cast: facts.is_some() && search.rules.openings.len() <= MAX_CASTS,
            tracked: Vec::new(),
            tracked_parts: FxHashSet::default(),
            states: Vec::new(),
            numbers: FxHashMap::default(),
            worlds: Vec::new(),
            world_numbers: FxHashMap::default(),
            pending: VecDeque::new(),
            is_pending: Vec::new(),
            reached: FxHashSet::default(),
            losses: None,
            deadline: None,
            dependents: FxHashMap::default(),
            ways_on: Vec::new(),
            faulty: FxHashSet::default(),
            costs: Vec::new(),
            number: NONE,
            here: State {
                point: Point::Idle,
                at: Pos::NONE,
                caller: Pos::NONE,
                cast: NONE,
                world: 0,
            },
            current: Vec::new(),
            edge: Edge::Silent,
            arguments: Vec::new(),
            item: None,
            items_stood_for: FxHashMap::default(),
            cost: 0,
            is_elsewhere: false,
            may_fault: false,
            depth: 0,
            fuel: eval::EXPRESSION_STEPS,
        }
    }

    fn track(&mut self, part: Cell) {
        let cell = part.whole();
        let is_followed = match part {
            Cell::Variable(variable) | Cell::Member(variable, _) => {
                !self.search.changed.contains(&variable)
            }
            Cell::Temp(_) | Cell::Parameter(..) => self.can_track_local(cell),
            Cell::Query(_) | Cell::Ranks(_) | Cell::Turns(..) | Cell::Speaker(_) => false,
            Cell::Seen(_) | Cell::Spent(_) | Cell::Visits(_) => true,
        };
        self.tracked_parts.insert(part);
        let scope = self.scope_of(cell);
        let owners: Vec<Option<Arc<str>>> = match scope {
            Scope::Npc | Scope::Player => {
                let openings = self.search.rules.openings.iter().filter(|_| self.knows_cast);
                openings.map(|it| Some(it.0.member(scope == Scope::Npc))).collect()
            }
            Scope::Playthrough | Scope::Talk | Scope::Game => vec![None],
        };
        for tracked in owners.into_iter().map(|owner| Tracked { cell, owner }) {
            if is_followed && !self.tracked.contains(&tracked) {
                let first = self.first_value(cell);
                self.current.push(first);
                self.tracked.push(tracked);
            }
        }
    }

    /// Returns false if it gave up.
    fn explore(&mut self, max_states: usize) -> bool {
        self.go(Point::Idle, Pos::NONE, Pos::NONE);
        for looked_at in 1usize.. {
            let Some(number) = self.pending.pop_front() else { break };
            let bytes = self.states.len() * 120 + self.worlds.len() * self.tracked.len() * 80;
            if self.states.len() > max_states
                || bytes > self.search.memory
                || (looked_at % 1024 == 0 || self.cost > cost::SLOW_FUEL) && self.is_late()
            {
                return false;
            }
            self.is_pending[number as usize] = false;
            (self.number, self.here) = (number, self.states[number as usize]);
            self.current = self.worlds[self.here.world as usize].to_vec();
            (self.edge, self.may_fault, self.fuel) = (Edge::Silent, false, eval::EXPRESSION_STEPS);
            self.ways_on.get_mut(number as usize).into_iter().for_each(Vec::clear);
            self.cost = cost::STATE_FUEL;
            self.advance();
            self.may_fault |= self.cost > cost::SAFE_FUEL;
            if let Some(most) = self.costs.get_mut(number as usize) {
                *most = self.cost.max(*most);
            }
            self.faulty.extend((self.may_fault && self.is_learning).then_some(number));
        }
        true
    }

    /// The first pass leaves half of the time for finding paths.
    fn is_late(&self) -> bool {
        let search = self.search;
        if let Some(deadline) = self.deadline {
            return Instant::now() > deadline;
        }
        search.is_over() || self.is_learning && search.began.elapsed() > search.time / 2
    }

    fn go(&mut self, point: Point, at: Pos, caller: Pos) {
        let world = self.world_numbers.get(&self.current[..]).copied().unwrap_or_else(|| {
            let world: Arc<[Possible]> = self.current[..].into();
            self.world_numbers.insert(world.clone(), self.worlds.len() as u32);
            self.worlds.push(world);
            self.worlds.len() as u32 - 1
        });
        let state = State { point, at, caller, cast: self.here.cast, world };
        let number = *self.numbers.entry(state).or_insert(self.states.len() as u32);
        if number as usize == self.states.len() {
            self.states.push(state);
            self.is_pending.push(true);
            self.pending.push_back(number);
            self.ways_on.extend(self.is_learning.then(Vec::new));
            self.costs.extend(self.is_learning.then_some(0));
        }
        if let Some(ways) = self.ways_on.get_mut(self.number as usize) {
            ways.push((number, self.edge));
        }
    }

    fn depend_on(&mut self, fact: Fact) {
        if self.is_learning {
            self.dependents.entry(fact).or_default().insert(self.number);
        }
    }

    fn revisit(&mut self, fact: Fact) {
        for &number in self.dependents.get(&fact).into_iter().flatten() {
            if !std::mem::replace(&mut self.is_pending[number as usize], true) {
                self.pending.push_back(number);
            }
        }
    }

    fn edges(&self, is_wanted: impl Fn(Edge) -> bool) -> Vec<(u32, u32)> {
        let all = (0..)
            .zip(&self.ways_on)
            .flat_map(|(from, ways)| ways.iter().map(move |&(to, edge)| (from, to, edge)));
        all.filter(|way| is_wanted(way.2)).map(|(from, to, _)| (from, to)).collect()
    }

    fn may_circle(&self) -> bool {
        has_cycle(self.states.len(), &self.edges(|edge| edge == Edge::Silent))
    }

    fn may_nest_too_deep(&self) -> bool {
        let sites: FxHashMap<Pos, u32> = self.facts.callers.keys().copied().zip(0..).collect();
        let mut edges = Vec::new();
        for (site, callers) in &self.facts.callers {
            edges.extend(callers.iter().filter_map(|it| Some((sites[site], *sites.get(it)?))));
        }
        longest_path(sites.len(), &edges).is_none_or(|nodes| nodes >= MAX_CALL_DEPTH)
    }
}

/// What the first pass finds.
pub(super) struct Overview {
    pub facts: Facts,
    pub reached: FxHashSet<Pos>,
    /// The lines and menus from which no way leads to the end of the talk.
    pub doomed: FxHashSet<Pos>,
    pub is_free_of_faults: bool,
    pub is_free_of_traps: bool,
}

pub(super) fn overview(search: &Search) -> Option<Overview> {
    let mut prover = Prover::new(search, None);
    if !prover.explore(usize::MAX) {
        return None;
    }
    let states = &prover.states;
    let ends =
        |number: usize| matches!(states[number].point, Point::Idle | Point::Closing | Point::Over);
    let all_edges = prover.edges(|_| true);
    let may_end = reaching(
        &all_edges,
        (0..states.len())
            .map(|number| ends(number) || prover.faulty.contains(&(number as u32)))
            .collect(),
    );
    let places = |can_end: bool| {
        (0..states.len())
            .filter(|&number| may_end[number] == can_end)
            .map(|number| states[number].at)
            .collect::<FxHashSet<_>>()
    };
    let stops = (0..states.len()).map(|number| ends(number) || prover.ways_on[number].is_empty());
    let onward = prover.edges(|edge| !matches!(edge, Edge::Again { .. }));
    let must_end = forced(&onward, &prover.edges(|edge| edge == Edge::Chosen), stops.collect());
    // A phrase that is held in a variable may fault wherever that is shown.
    let knows_faults = !search.survey.reader.passes_risky_phrase;
    Some(Overview {
        doomed: &places(false) - &places(true),
        is_free_of_faults: knows_faults
            && prover.faulty.is_empty()
            && !prover.may_nest_too_deep()
            && !prover.may_circle()
            && prover.cost_of_silent_turns() <= cost::SAFE_FUEL,
        is_free_of_traps: !must_end.contains(&false),
        reached: prover.reached,
        facts: prover.facts.into_owned(),
    })
}

/// All that may be reached when some cells are followed exactly, unless that takes too long.
pub(super) fn reachable(
    search: &Search,
    facts: &Facts,
    cells: &[Cell],
    max_states: usize,
) -> Option<FxHashSet<Pos>> {
    let mut prover = Prover::new(search, Some(facts));
    cells.iter().for_each(|&cell| prover.track(cell));
    prover.explore(max_states).then_some(prover.reached)
}

/// As [`reachable`], and also who loses to whom.
pub(super) fn losses(
    search: &Search,
    facts: &Facts,
    cells: &[Cell],
    deadline: Instant,
) -> Option<(FxHashSet<Pos>, Losses)> {
    let mut prover = Prover::new(search, Some(facts));
    (prover.losses, prover.deadline) = (Some(FxHashSet::default()), Some(deadline));
    cells.iter().for_each(|&cell| prover.track(cell));
    let is_whole = prover.explore(search.survey.statements.len() * 32 + 20_000);
    Some((prover.reached, prover.losses.filter(|_| is_whole)?))
}

/// Each line, menu or choice, with each that may come next, or with none if the talk may end.
#[cfg(test)]
pub(super) fn successions(search: &Search) -> FxHashSet<(Pos, Pos)> {
    let mut prover = Prover::new(search, None);
    assert!(prover.explore(usize::MAX));
    let mut pairs = FxHashSet::default();
    for (first, from) in prover.states.iter().enumerate().filter(|it| it.1.point == Point::Run) {
        let (mut pending, mut known) = (vec![first], FxHashSet::default());
        while let Some(number) = pending.pop() {
            for &(next, _) in prover.ways_on[number].iter().filter(|way| known.insert(way.0)) {
                let State { point, at, .. } = prover.states[next as usize];
                let is_idle = matches!(point, Point::Idle | Point::Over);
                let is_stop = is_idle || point == Point::Run && search.story.at(at).is_line();
                pairs.extend((is_idle || point == Point::Run).then_some((from.at, at)));
                pending.extend((!is_stop).then_some(next as usize));
            }
        }
    }
    pairs
}
