//! One saved talk, with what lies behind it and ahead of it in each story.
//!
//! An effect is repeated if the old story plays it before the place, and only the new one after it.
//! It is skipped in the opposite case. Either way, the player gets what neither story gives.

use chinwag::trial::{Next, Resumed, Stand};
use chinwag::view::{At, Pos};

use super::flow::{Bits, Flow, Spread};
use super::outline::{Outline, written};
use super::pairing::Pairing;

/// What happens to an effect.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fate {
    Repeated,
    Skipped,
    /// It plays in a branch that the player did not take.
    Unearned,
    /// It was ahead in the innermost call, and no longer is. That is a skip if neither it nor the
    /// place has left their section, even though a later call may play it.
    Bypassed,
}

impl Fate {
    pub const ALL: [Self; 4] = [Self::Repeated, Self::Skipped, Self::Unearned, Self::Bypassed];
}

/// What one level of a talk adds to its past and future.
#[derive(Clone, Copy, Default)]
struct Level {
    /// What may precede this step has played.
    at: Option<u32>,
    /// This step's own statement has played.
    played: Option<u32>,
    /// All from this step onwards has played.
    past: Option<u32>,
    next: Option<u32>,
    /// Whether the other story has the same call under way beneath it, or it is the last.
    closes: bool,
}

/// Its pairs are for the old story and the new.
pub struct Probe {
    /// The place, and then the calls under way.
    pub stacks: [Vec<Pos>; 2],
    /// In the same order, and then the `on end` blocks.
    levels: [Vec<Level>; 2],
    /// Whether the place itself has moved, rather than the effects around it.
    pub has_moved: bool,
    /// Whether it has moved into a choice or a scene that the player did not enter.
    is_carried_off: bool,
    /// Whether it has moved, or anything on its stack is in a section that was rearranged.
    pub is_disturbed: bool,
}

fn stack<'s>(outline: &Outline<'s>, stands: &[Stand]) -> Vec<At<'s>> {
    stands.iter().rev().filter(|it| it.at.is_some()).map(|it| outline.story.at(it.at)).collect()
}

/// The lines and choices in whose blocks a talk is.
fn holders<'s>(stack: &[At<'s>]) -> impl Iterator<Item = At<'s>> {
    stack.iter().flat_map(|it| it.lineage().skip(1)).filter(|it| it.has_text())
}

fn levels(
    outline: &Outline,
    flow: &Flow,
    stands: &[Stand],
    is_shared: impl Fn(At) -> bool,
) -> Vec<Level> {
    let (mut levels, mut returns) = (Vec::<Level>::new(), true);
    let mut entered = Vec::new();
    for (depth, &stand) in stands.iter().rev().enumerate().filter(|it| it.1.at.is_some()) {
        let at = outline.story.at(stand.at);
        if let Some(inner) = levels.last_mut() {
            inner.closes = is_shared(at);
        }
        let (step, (next, goes_on)) = (flow.step(stand.at, stand.offered), flow.next(at, stand));
        let played = step.filter(|_| depth == 0 && stand.next != Next::Itself);
        levels.push(Level { at: step, played, next: next.filter(|_| returns), ..Level::default() });
        returns &= goes_on;
        entered.push(at.root());
    }
    for root in entered {
        let step = |it: At| flow.step(it.pos, Pos::NONE);
        let instance = root.instance();
        if root.is_on_end() {
            levels.extend(instance.start().map(|it| Level { past: step(it), ..Level::default() }));
        }
        for block in instance.on_ends().filter(|it| it.pos != root.pos) {
            let is_past = root.is_on_end() && block.pos < root.pos;
            let (past, next) = if is_past { (step(block), None) } else { (None, step(block)) };
            levels.push(Level { past, next, ..Level::default() });
        }
    }
    levels
}

impl Probe {
    pub fn of(pairing: &Pairing, Resumed { saved, loaded, .. }: &Resumed) -> Self {
        let (old, new) = (stack(pairing.old, saved), stack(pairing.new, loaded));
        let is_elsewhere = old.last().zip(new.last()).is_some_and(|(old, new)| {
            pairing.heir(old.root()).is_some_and(|it| it != written(new.root()))
        });
        let entered = Vec::from_iter(holders(&old).filter_map(|it| pairing.heir(it)));
        let within = holders(&new).filter(|&it| pairing.forebear(it).is_some());
        let within = Vec::from_iter(within.map(written));
        let is_carried_off = within.iter().any(|it| !entered.contains(it))
            || is_elsewhere && new.last().is_some_and(|it| pairing.forebear(it.root()).is_some());
        let calls = old.iter().skip(1).map(|&it| pairing.heir(it));
        let has_moved = is_elsewhere
            || entered != within
            || !calls.eq(new.iter().skip(1).map(|&it| Some(written(it))))
            || old.iter().flat_map(|it| it.lineage()).any(|it| pairing.is_displaced(it));
        let is_disturbed = has_moved
            || old.iter().any(|it| pairing.was_disturbed(it.root()))
            || new.iter().any(|it| pairing.is_disturbed(it.root()));
        let stacks = [old, new].map(|stack| stack.into_iter().map(|it| it.pos).collect());
        Self { stacks, levels: Default::default(), has_moved, is_carried_off, is_disturbed }
    }

    /// Finds its steps in each story's flow.
    pub fn traced(self, pairing: &Pairing, flows: &[Flow; 2], resumed: &Resumed) -> Self {
        let calls = |outline, stands| stack(outline, stands).into_iter().skip(1);
        let old =
            Vec::from_iter(calls(pairing.old, &resumed.saved).filter_map(|it| pairing.heir(it)));
        let new = Vec::from_iter(calls(pairing.new, &resumed.loaded).map(written));
        let is_kept = |call: At| pairing.heir(call).is_some_and(|it| new.contains(&it));
        let levels = [
            levels(pairing.old, &flows[0], &resumed.saved, is_kept),
            levels(pairing.new, &flows[1], &resumed.loaded, |it| old.contains(&written(it))),
        ];
        Self { levels, ..self }
    }

    /// The statements that meet each [`Fate`]. Of `exits`, only those that have crossed it count.
    ///
    /// A section may be called both before and after a place, which would hide what has happened
    /// within it. So the two talks are compared at each call that they share, from the inside out.
    pub fn fates(&self, sides: &[(Spread, Vec<Bits>); 2], exits: Bits) -> [Bits; 4] {
        let (mut before, mut after, mut done) = ([0; 2], [0; 2], [0; 2]);
        let (mut repeated, mut skipped, mut bypassed) = (0, 0, None);
        while done[0] < self.levels[0].len() || done[1] < self.levels[1].len() {
            for (side, (spread, own)) in sides.iter().enumerate() {
                let of = |bits: &[Bits], step: Option<u32>| step.map_or(0, |it| bits[it as usize]);
                for level in &self.levels[side][done[side]..] {
                    before[side] |= of(&spread.before, level.at) | of(own, level.played);
                    before[side] |= of(&spread.onwards, level.past);
                    after[side] |= of(&spread.onwards, level.next);
                    done[side] += 1;
                    if level.closes {
                        break;
                    }
                }
            }
            repeated |= before[0] & !before[1] & after[1] & !after[0];
            skipped |= before[1] & !before[0] & after[0] & !after[1];
            bypassed.get_or_insert(after[0] & !after[1]);
        }
        // A talk that has been moved misses all that it had ahead of it, wherever that is now.
        if self.has_moved {
            repeated |= before[0] & after[1] & !after[0];
            skipped |= after[0] & !after[1] & !exits;
        }
        let unearned = if self.is_carried_off { after[1] & !after[0] & !before[0] } else { 0 };
        let bypassed = bypassed.filter(|_| self.has_moved).unwrap_or(0) & !skipped;
        [repeated & !exits, skipped, unearned & !exits, bypassed & !exits]
    }
}
