//! The effects that have crossed a saved place, and so play twice or never.
//!
//! An effect is repeated if the old story plays it before the place, and only the new one after it.
//! It is skipped in the opposite case. Either way, the player gets what neither story gives.

use std::collections::{BTreeMap, VecDeque};

use chinwag::Location;
use chinwag::trial::{Next, Resumed, Stand};
use chinwag::view::{At, Pos};
use rustc_hash::{FxHashMap, FxHashSet};

use super::flow::{Bits, Flow, Spread};
use super::outline::{Outline, is_call, is_effect, landing, written};
use super::pairing::Pairing;
use crate::loss::{Kind, Loss, quoted, quoted_old};

/// How many effects are followed besides those of the sections that were rearranged, nearest first.
const MOST_BYSTANDERS: usize = 4096;
/// How many saved places a loss lists.
pub const MOST_PLACES: usize = 20;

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

/// A saved talk on both sides of the load, with its innermost level first.
struct Probe {
    levels: [Vec<Level>; 2],
    /// The place, and then the calls under way, in the old story and the new.
    stacks: [Vec<Pos>; 2],
    /// Whether the place itself has moved, rather than the effects around it.
    has_moved: bool,
    /// Whether anything on its stack is in a section that was rearranged.
    is_disturbed: bool,
}

/// An effect that both stories have, or a call that stands for those of a section with many callers.
struct Item<'s> {
    old: At<'s>,
    new: At<'s>,
    is_disturbed: bool,
}

pub struct Crossings<'p, 's> {
    pairing: &'p Pairing<'p, 's>,
    flows: Option<[Flow; 2]>,
    probes: Vec<Probe>,
}

fn flows(pairing: &Pairing) -> [Flow; 2] {
    let Pairing { old, new, .. } = *pairing;
    let roots = || old.sections().map(|it| it[0]);
    let order = Vec::from_iter(roots().filter(|&it| old.is_entrance(it)).chain(roots()));
    // Both searches begin at the same places, so that they cut a loop at the same place.
    let heir = |&root: &At| pairing.found(root).or_else(|| pairing.twin(root));
    let fresh = new.sections().map(|it| it[0]);
    let fresh = fresh.filter(|&it| new.is_entrance(it) && pairing.forebear(it).is_none());
    let (entrances, others) = order.split_at(order.len() - old.roots.len());
    let heirs =
        entrances.iter().filter_map(heir).chain(fresh).chain(others.iter().filter_map(heir));
    [Flow::of(old, order.iter().copied()), Flow::of(new, heirs)]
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

impl<'p, 's> Crossings<'p, 's> {
    pub fn new(pairing: &'p Pairing<'p, 's>) -> Self {
        Self { pairing, flows: None, probes: Vec::new() }
    }

    pub fn add(&mut self, Resumed { saved, loaded, .. }: &Resumed) {
        let pairing = self.pairing;
        let stack = |outline: &Outline<'s>, stands: &[Stand]| {
            let stands = stands.iter().rev().filter(|it| it.at.is_some());
            Vec::from_iter(stands.map(|it| outline.story.at(it.at)))
        };
        let (old, new) = (stack(pairing.old, saved), stack(pairing.new, loaded));
        let heirs = Vec::from_iter(old.iter().skip(1).map(|&it| pairing.heir(it)));
        let calls = Vec::from_iter(new.iter().skip(1).map(|&it| Some(written(it))));
        let is_same_call = |old: &At, new: &At| {
            pairing.heir(old.root()).is_none_or(|it| it == written(new.root()))
        };
        let has_moved = heirs != calls
            || !old.last().zip(new.last()).is_some_and(|(old, new)| is_same_call(old, new))
            || old.iter().flat_map(|it| it.lineage()).any(|it| pairing.is_displaced(it));
        if !has_moved && !pairing.has_disturbance() {
            return;
        }
        let is_disturbed = has_moved
            || old.iter().any(|it| pairing.was_disturbed(it.root()))
            || new.iter().any(|it| pairing.is_disturbed(it.root()));
        let [old_flow, new_flow] = self.flows.get_or_insert_with(|| flows(pairing));
        let levels = [
            levels(pairing.old, old_flow, saved, |it| calls.contains(&pairing.heir(it))),
            levels(pairing.new, new_flow, loaded, |it| heirs.contains(&Some(written(it)))),
        ];
        let stacks = [old, new].map(|stack| stack.into_iter().map(|it| it.pos).collect());
        self.probes.push(Probe { levels, stacks, has_moved, is_disturbed });
    }

    /// The effects of the sections in which a tried place has moved, and of the nearest others.
    fn items(&self, old_flow: &Flow) -> Vec<Item<'s>> {
        let (pairing, old) = (self.pairing, self.pairing.old);
        let own = old_flow.statements.iter().map(|&it| Bits::from(is_effect(old.story.at(it))));
        let effects = old_flow.spread(&Vec::from_iter(own)).onwards;
        let mut callers = FxHashMap::<Pos, FxHashSet<Pos>>::default();
        let mut neighbours = FxHashMap::<Pos, Vec<Pos>>::default();
        for section in old.sections() {
            for (site, target) in section.iter().filter_map(|&it| Some((it, landing(it)?.root()))) {
                if target.pos != section[0].pos {
                    callers.entry(written(target)).or_default().insert(written(site));
                    neighbours.entry(section[0].pos).or_default().push(target.pos);
                    neighbours.entry(target.pos).or_default().push(section[0].pos);
                }
            }
        }
        let stands_for_effects = |site: At| {
            landing(site).is_none_or(|target| {
                callers.get(&written(target.root())).is_some_and(|it| it.len() > 1)
                    && old_flow
                        .step(target.pos, Pos::NONE)
                        .is_some_and(|it| effects[it as usize] > 0)
            })
        };
        let sections = FxHashMap::from_iter(old.sections().map(|it| (it[0].pos, it)));
        let is_heart = |&root: &At| {
            pairing.was_disturbed(root)
                || pairing.twin(root).is_some_and(|it| pairing.is_disturbed(it))
        };
        let moved = self.probes.iter().filter(|it| it.has_moved).flat_map(|it| &it.stacks[0]);
        let hearts = old.sections().map(|it| it[0]).filter(is_heart);
        let hearts = hearts.chain(moved.map(|&it| old.story.at(it).root()));
        let mut known = FxHashSet::default();
        let mut pending =
            VecDeque::from_iter(hearts.map(|it| it.pos).filter(|&it| known.insert(it)));
        let (mut items, mut listed, mut hearts, mut most) =
            (Vec::new(), FxHashSet::default(), pending.len(), usize::MAX);
        while let Some(root) = pending.pop_front().filter(|_| items.len() < most) {
            let rows = sections.get(&root).copied().unwrap_or_default().iter();
            for &row in rows.filter(|&&it| is_effect(it) || is_call(it) && stands_for_effects(it)) {
                let Some(heir) = pairing.heir(row).filter(|_| listed.insert(written(row))) else {
                    continue;
                };
                let new = pairing.new.story.at(heir);
                let is_disturbed =
                    pairing.was_disturbed(row.root()) || pairing.is_disturbed(new.root());
                items.push(Item { old: row, new, is_disturbed });
            }
            hearts = hearts.saturating_sub(1);
            if hearts == 0 {
                most = most.min(items.len() + MOST_BYSTANDERS);
            }
            pending.extend(
                neighbours.get(&root).into_iter().flatten().filter(|&&it| known.insert(it)),
            );
        }
        items
    }

    pub fn losses(&self) -> Vec<Loss> {
        let Some(flows) = &self.flows else { return Vec::new() };
        let (pairing, items) = (self.pairing, self.items(&flows[0]));
        let steps = [0, 1].map(|side| {
            let story = [pairing.old, pairing.new][side].story;
            let row = |it: &Item| written([it.old, it.new][side]);
            let numbers = FxHashMap::from_iter(items.iter().map(row).zip(0usize..));
            let mut steps = vec![Vec::new(); items.len()];
            for (step, &pos) in flows[side].statements.iter().enumerate() {
                numbers
                    .get(&written(story.at(pos)))
                    .into_iter()
                    .for_each(|&it| steps[it].push(step));
            }
            steps
        });
        let mut found = BTreeMap::<(usize, Kind), Vec<&Probe>>::new();
        for (batch, some) in items.chunks(Bits::BITS as usize).enumerate() {
            let first = batch * Bits::BITS as usize;
            let sides = [0, 1].map(|side| {
                let mut own = vec![0; flows[side].statements.len()];
                for (bit, steps) in steps[side][first..first + some.len()].iter().enumerate() {
                    steps.iter().for_each(|&step| own[step] |= 1 << bit);
                }
                (flows[side].spread(&own), own)
            });
            let bits = some.iter().enumerate();
            let disturbed = bits.fold(0, |all, (bit, it)| all | Bits::from(it.is_disturbed) << bit);
            let mut wanted = [Bits::MAX; 2];
            for probe in &self.probes {
                for (which, mut bits) in probe.crossed(&sides).into_iter().enumerate() {
                    bits &= wanted[which] & if probe.is_disturbed { Bits::MAX } else { disturbed };
                    while bits != 0 {
                        let (bit, kind) =
                            (bits.trailing_zeros(), [Kind::Repeat, Kind::Skip][which]);
                        bits &= bits - 1;
                        if kind == Kind::Repeat && self.is_spent(&some[bit as usize], probe) {
                            continue;
                        }
                        let probes = found.entry((first + bit as usize, kind)).or_default();
                        probes.extend(
                            probes
                                .iter()
                                .all(|it| it.stacks[0][0] != probe.stacks[0][0])
                                .then_some(probe),
                        );
                        wanted[which] &= !(Bits::from(probes.len() == MOST_PLACES) << bit);
                    }
                }
            }
        }
        found
            .into_iter()
            .map(|((item, kind), probes)| self.loss(&items[item], kind, &probes))
            .collect()
    }

    /// Whether a `[once]` that the talk has left behind keeps an effect from playing again.
    fn is_spent(&self, item: &Item<'s>, probe: &Probe) -> bool {
        let pairing = self.pairing;
        let stack = probe.stacks[1].iter().flat_map(|&it| pairing.new.story.at(it).lineage());
        let entered = FxHashSet::from_iter(stack.map(written));
        let passed = pairing.old.guards(item.old).into_iter().chain([item.old]);
        let passed = Vec::from_iter(passed.filter_map(|it| pairing.found(it)));
        let guards = pairing.new.guards(pairing.found(item.old).unwrap_or(item.new));
        guards.into_iter().any(|guard| {
            let is_passed = |it: &&At| written(**it) == written(guard);
            let spent = passed
                .iter()
                .find(is_passed)
                .is_some_and(|it| pairing.carried.spent.contains(&it.pos));
            spent && !guard.is_section() && !entered.contains(&written(guard))
        })
    }

    fn loss(&self, item: &Item, kind: Kind, probes: &[&Probe]) -> Loss {
        let old = self.pairing.old.story;
        let place = old.at(probes[0].stacks[0][0]);
        let others = match probes.len() {
            1 => String::new(),
            2 => ", or at 1 other place,".into(),
            MOST_PLACES => ", or at many other places,".into(),
            count => format!(", or at {} other places,", count - 1),
        };
        let (effect, row) = (quoted(item.new), quoted(place));
        let (fate, help) = if kind == Kind::Repeat {
            let by_once = "; or put `[once]` on it, if it is meant to happen once in a playthrough";
            let by_once =
                if item.old.is_remembered() && item.new.once().is_none() { by_once } else { "" };
            (format!("plays {effect} a second time"), format!("keep it before {row}{by_once}"))
        } else {
            (format!("never plays {effect}"), format!("keep it after {row}"))
        };
        let message = format!("a talk saved at {}{others} {fate}", quoted_old(place));
        let saved_at: Vec<Location> =
            probes.iter().map(|it| old.location(it.stacks[0][0])).collect();
        Loss { saved_at, ..Loss::new(kind, message, help).between(Some(item.old), Some(item.new)) }
    }
}

impl Probe {
    /// What it repeats, and what it skips.
    ///
    /// A section may be called both before and after a place, which would hide what has happened
    /// within it. So the two talks are compared at each call that they share, from the inside out.
    fn crossed(&self, sides: &[(Spread, Vec<Bits>); 2]) -> [Bits; 2] {
        let (mut before, mut after, mut done) = ([0; 2], [0; 2], [0; 2]);
        let (mut repeated, mut skipped) = (0, 0);
        while (0..2).any(|side| done[side] < self.levels[side].len()) {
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
        }
        // A talk that has been carried off elsewhere misses all that it had ahead of it.
        if self.has_moved {
            repeated |= before[0] & after[1] & !after[0];
            skipped |= after[0] & !after[1];
        }
        [repeated, skipped]
    }
}
