//! Which statements may play before a place, and which after it, whatever their conditions.
//!
//! A way that closes a loop is left out, or in a hub everything would be both before and after.

use chinwag::trial::{Next, Stand};
use chinwag::view::{At, Pos, Statement};
use rustc_hash::{FxHashMap, FxHashSet};

use super::outline::{Outline, is_jump, landing};

/// Up to 128 statements, a bit for each.
pub type Bits = u128;

/// A statement, and the menu at whose end its call returns.
type Key = (Pos, Pos);

const UNFINISHED: u32 = u32::MAX;

/// Its steps are numbered so that each comes after all that it leads to.
pub struct Flow {
    numbers: FxHashMap<Key, u32>,
    /// The statement of each step.
    pub statements: Vec<Pos>,
    /// For a call or offer, the step at which it enters.
    callees: Vec<Option<u32>>,
    /// Each step with one that may play next, in the order of the former.
    edges: Vec<(u32, u32)>,
    /// Whether play can get from a step to the end of its call.
    returns: Vec<bool>,
    /// The jumps that close a loop. Each does so however it is reached, as by an offer or not.
    cuts: FxHashSet<Pos>,
}

/// For each step, what may play in its call before it, and from it onwards.
pub struct Spread {
    pub before: Vec<Bits>,
    pub onwards: Vec<Bits>,
}

/// What follows a statement, once each `[for]` that it ends has taken its last item.
fn onwards_from(mut done: At<'_>, offered: Pos) -> Option<At<'_>> {
    loop {
        let next = done.following(offered)?;
        if !next.repeats() || done.lineage().skip(1).all(|holder| holder.pos != next.pos) {
            return Some(next);
        }
        done = next;
    }
}

/// A step whose ways on are being followed.
struct Open<'s> {
    at: At<'s>,
    offered: Pos,
    callee: Option<Key>,
    /// Where it leads within its call, apart from what follows it.
    inner: Vec<Key>,
    /// How many of the callee, those, and what follows have been followed.
    done: usize,
}

impl<'s> Open<'s> {
    fn new(at: At<'s>, offered: Pos) -> Self {
        use Statement::*;
        let within = |it: At| (it.pos, offered);
        let (mut callee, mut inner) = (None, Vec::new());
        match at.statement() {
            Section | OnEnd | Line { .. } | Choice { .. } | Else => {
                inner.extend(at.block().map(within))
            }
            If => {
                inner.extend(at.block().map(within));
                inner.extend(at.branches().skip(1).map(within));
            }
            Menu | Pick { .. } => inner.extend(at.children().map(within)),
            Offer { .. } => callee = at.offered().map(|it| (it.menu.pos, it.menu.pos)),
            Call(_) => callee = landing(at).map(|it| (it.pos, Pos::NONE)),
            Jump(_) if Self::ends_offer(at, offered) => {}
            Jump(_) => inner.extend(landing(at).map(|it| {
                let stays = it.lineage().any(|holder| holder.pos == offered);
                (it.pos, if stays { offered } else { Pos::NONE })
            })),
            Return { .. } | End { .. } | Set { .. } | Do { .. } | Inert => {}
        }
        Self { at, offered, callee, inner, done: 0 }
    }

    fn ends_offer(jump: At, offered: Pos) -> bool {
        landing(jump).is_some_and(|it| it.arrival().leap_in(Pos::NONE, offered).is_some())
    }

    /// Whether play can go from it straight to what follows, given that its callee returns.
    fn falls_through(&self, callee_returns: bool) -> bool {
        let at = self.at;
        let may_be_skipped = at.is_each() || !at.is_certain() && at.parent().is_some();
        let chooses = at.is_if() || at.is_menu() || at.is_pick();
        may_be_skipped
            || chooses
            || callee_returns && self.inner.is_empty() && !at.statement().leaves()
    }

    fn returns_at_once(&self) -> bool {
        let statement = self.at.statement();
        matches!(statement, Statement::Return { .. })
            || matches!(statement, Statement::Jump(_)) && self.inner.is_empty()
    }
}

impl Flow {
    /// Loops are cut where a search from `first`, and then from all else, comes round.
    pub fn of<'s>(outline: &Outline<'s>, first: impl Iterator<Item = At<'s>>) -> Self {
        let (numbers, statements, callees, edges, returns, cuts) = Default::default();
        let mut flow = Self { numbers, statements, callees, edges, returns, cuts };
        first.chain(outline.statements.iter().copied()).for_each(|start| flow.search(start));
        flow
    }

    fn search(&mut self, start: At) {
        let (mut open, mut next) = (Vec::<Open>::new(), Some((start.pos, Pos::NONE)));
        loop {
            if let Some(key) = next.take().filter(|key| !self.numbers.contains_key(key)) {
                self.numbers.insert(key, UNFINISHED);
                let mut step = Open::new(start.go(key.0), key.1);
                let is_open = |key: &Key| self.numbers.get(key) == Some(&UNFINISHED);
                if self.cuts.contains(&key.0) {
                    step.inner.clear();
                } else if is_jump(step.at) && step.inner.iter().any(is_open) {
                    self.cuts.insert(key.0);
                }
                open.push(step);
            }
            let Some(step) = open.last_mut() else { return };
            step.done += 1;
            let mut ways = step.callee.iter().chain(&step.inner);
            let count = step.inner.len() + usize::from(step.callee.is_some());
            if step.done <= count {
                next = ways.nth(step.done - 1).copied();
                continue;
            }
            let number = |key: &Key| self.numbers.get(key).copied().filter(|&it| it != UNFINISHED);
            // What lies round a loop is taken to return in the end.
            let returns = |key: &Key| number(key).is_none_or(|it| self.returns[it as usize]);
            let falls_through = step.falls_through(step.callee.as_ref().is_none_or(returns));
            let following = onwards_from(step.at, step.offered).filter(|_| falls_through);
            let following = following.map(|it| (it.pos, step.offered));
            if step.done == count + 1 && following.is_some() {
                next = following;
                continue;
            }
            let (own, nexts) = (self.statements.len() as u32, step.inner.iter().chain(&following));
            let can_return = step.returns_at_once()
                || falls_through && following.is_none()
                || nexts.clone().any(returns);
            self.edges.extend(nexts.filter_map(number).map(|next| (own, next)));
            self.callees.push(step.callee.as_ref().and_then(number));
            self.statements.push(step.at.pos);
            self.returns.push(can_return);
            self.numbers.insert((step.at.pos, step.offered), own);
            open.pop();
        }
    }

    pub fn step(&self, at: Pos, offered: Pos) -> Option<u32> {
        self.numbers.get(&(at, offered)).or_else(|| self.numbers.get(&(at, Pos::NONE))).copied()
    }

    /// The step that plays next at a level of a talk, and whether the level can then return.
    pub fn next(&self, at: At, stand: Stand) -> (Option<u32>, bool) {
        let following = || onwards_from(at, stand.offered);
        let next = match stand.next {
            Next::Itself => Some(at),
            Next::Block => at.block().or_else(following),
            Next::Following => following(),
            Next::Nothing => None,
        };
        let step = next.and_then(|it| self.step(it.pos, stand.offered));
        (step, step.is_none_or(|it| self.returns[it as usize]))
    }

    /// `own` has the bits of each step's own statement.
    pub fn spread(&self, own: &[Bits]) -> Spread {
        let (mut before, mut onwards) = (vec![0; own.len()], own.to_vec());
        let mut within = own.to_vec();
        let mut edges = self.edges.iter().peekable();
        for (step, callee) in self.callees.iter().enumerate() {
            if let Some(callee) = *callee {
                within[step] |= onwards[callee as usize];
                onwards[step] = within[step];
            }
            while let Some(&(_, next)) = edges.next_if(|edge| edge.0 as usize == step) {
                onwards[step] |= onwards[next as usize];
            }
        }
        for &(step, next) in self.edges.iter().rev() {
            before[next as usize] |= before[step as usize] | within[step as usize];
        }
        Spread { before, onwards }
    }
}
