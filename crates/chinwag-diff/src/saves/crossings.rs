//! The effects that have crossed a saved place, and so play twice or never.

use std::collections::{BTreeMap, VecDeque};

use chinwag::trial::Resumed;
use chinwag::view::{At, Pos};
use rustc_hash::{FxHashMap, FxHashSet};

use super::flow::{Bits, Flow};
use super::outline::{is_call, is_effect, landing, written};
use super::pairing::Pairing;
use super::probe::{Fate, Probe};
use crate::loss::{Kind, Loss, quoted, quoted_old};

/// How many effects are followed besides those of the sections that were rearranged, nearest first.
const MOST_BYSTANDERS: usize = 4096;
/// How many effects a loss names.
const MOST_NAMED: usize = 3;
/// How many saved places a loss lists.
pub const MOST_PLACES: usize = 20;

/// An effect that both stories have, a call that stands for those of a section with many callers,
/// or a way out that has a condition.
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

fn is_exit(row: At) -> bool {
    row.statement().leaves() && !row.is_certain()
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

impl<'p, 's> Crossings<'p, 's> {
    pub fn new(pairing: &'p Pairing<'p, 's>) -> Self {
        Self { pairing, flows: None, probes: Vec::new() }
    }

    pub fn add(&mut self, resumed: &Resumed) {
        let probe = Probe::of(self.pairing, resumed);
        if probe.has_moved || self.pairing.has_disturbance() {
            let flows = self.flows.get_or_insert_with(|| flows(self.pairing));
            self.probes.push(probe.traced(self.pairing, flows, resumed));
        }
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
            let counts =
                |&&it: &&At| is_effect(it) || is_exit(it) || is_call(it) && stands_for_effects(it);
            for &row in rows.filter(counts) {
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
        let mut found = BTreeMap::<(usize, Fate), Vec<&Probe>>::new();
        for (first, some) in
            (0..).step_by(Bits::BITS as usize).zip(items.chunks(Bits::BITS as usize))
        {
            let sides = [0, 1].map(|side| {
                let mut own = vec![0; flows[side].statements.len()];
                for (bit, steps) in steps[side][first..first + some.len()].iter().enumerate() {
                    steps.iter().for_each(|&step| own[step] |= 1 << bit);
                }
                (flows[side].spread(&own), own)
            });
            let such = |fits: fn(&Item) -> bool| {
                some.iter().rfold(0, |all: Bits, it| all << 1 | Bits::from(fits(it)))
            };
            let (disturbed, exits) = (such(|it| it.is_disturbed), such(|it| is_exit(it.old)));
            let mut wanted = [Bits::MAX; Fate::ALL.len()];
            for probe in &self.probes {
                for (fate, mut bits) in Fate::ALL.into_iter().zip(probe.fates(&sides, exits)) {
                    bits &= wanted[fate as usize]
                        & if probe.is_disturbed { Bits::MAX } else { disturbed };
                    while bits != 0 {
                        let bit = bits.trailing_zeros() as usize;
                        bits &= bits - 1;
                        if fate == Fate::Repeated && self.is_spent(&some[bit], probe)
                            || fate == Fate::Bypassed && !self.is_beside(&some[bit], probe)
                        {
                            continue;
                        }
                        let told = if fate == Fate::Bypassed { Fate::Skipped } else { fate };
                        let probes = found.entry((first + bit, told)).or_default();
                        let is_new = probes.iter().all(|it| it.stacks[0][0] != probe.stacks[0][0]);
                        if is_new && probes.len() < MOST_PLACES {
                            probes.push(probe);
                        }
                        wanted[fate as usize] &= !(Bits::from(probes.len() == MOST_PLACES) << bit);
                    }
                }
            }
        }
        // Effects that have stayed where they were suffer together, from the place that has moved.
        let mut groups = BTreeMap::<_, (Vec<&Item>, Vec<&Probe>)>::new();
        for ((item, fate), probes) in found {
            let alone = pairing.is_displaced(items[item].old).then_some(item);
            let key = (probes[0].stacks[0][0], fate, alone);
            groups.entry(key).or_insert((Vec::new(), probes)).0.push(&items[item]);
        }
        groups.into_iter().map(|(key, (items, probes))| self.loss(&items, key.1, &probes)).collect()
    }

    /// Whether an effect is in the section of a talk's place, in both stories.
    fn is_beside(&self, item: &Item, probe: &Probe) -> bool {
        [item.old, item.new].iter().zip(&probe.stacks).all(|(effect, stack)| {
            stack
                .first()
                .is_some_and(|&it| written(effect.story.at(it).root()) == written(effect.root()))
        })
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

    fn loss(&self, items: &[&Item], fate: Fate, probes: &[&Probe]) -> Loss {
        let (old, item) = (self.pairing.old.story, items[0]);
        let place = old.at(probes[0].stacks[0][0]);
        let others = match probes.len() {
            1 => String::new(),
            2 => ", or at 1 other place,".into(),
            MOST_PLACES => ", or at many other places,".into(),
            count => format!(", or at {} other places,", count - 1),
        };
        let more = items[1..].iter().take(MOST_NAMED - 1);
        let mut effects = quoted(item.new);
        effects.extend(more.map(|it| format!(", {} ({})", quoted(it.new), it.new.location())));
        effects.extend(
            (items.len() > MOST_NAMED).then(|| format!(" and {} more", items.len() - MOST_NAMED)),
        );
        let (them, row) = (if items.len() == 1 { "it" } else { "them" }, quoted(place));
        let (kind, fate, help) = match fate {
            Fate::Repeated => {
                let can_be_spent =
                    items.iter().all(|it| it.old.is_remembered() && it.new.once().is_none());
                let by_once =
                    format!("; or if once in a playthrough is meant, put `[once]` on {them}");
                let help =
                    format!("keep {them} before {row}{}", if can_be_spent { &by_once } else { "" });
                (Kind::Repeat, format!("plays {effects} a second time"), help)
            }
            Fate::Skipped | Fate::Bypassed => {
                (Kind::Skip, format!("never plays {effects}"), format!("keep {them} after {row}"))
            }
            Fate::Unearned => (
                Kind::Place,
                format!("is carried to where the player did not go, and plays {effects}"),
                format!(
                    "leave {row} where it was with `[if false]`, and write a copy with a new id"
                ),
            ),
        };
        let message = format!("a talk saved at {}{others} {fate}", quoted_old(place));
        let saved_at = probes.iter().map(|it| old.location(it.stacks[0][0])).collect();
        Loss { saved_at, ..Loss::new(kind, message, help).between(Some(item.old), Some(item.new)) }
    }
}
