//! The places at which a talk of the old story can be saved, each with the calls that lead there.

use std::collections::VecDeque;

use chinwag::trial::{Rest, Waiting};
use chinwag::view::{At, Destination, Expr, Pos, Statement};
use rustc_hash::{FxHashMap, FxHashSet};

use super::outline::{Outline, is_jump, landing, queries};
use super::pairing::Pairing;

/// How many chains of calls each place is tried with. Every call is tried once besides.
const MOST_CHAINS: usize = 6;
/// How many of a chain's calls are kept, from the innermost.
const LONGEST_CHAIN: usize = 12;
/// How many of a chain's last calls tell it from another.
const TELLING_CALLS: usize = 2;

type Chain = Vec<Pos>;

/// Every place in a section that has changed. One that has not is all of a piece, so its first
/// place stands for the rest, wherever something around it has changed.
pub fn worth_trying(pairing: &Pairing) -> Vec<Rest> {
    let old = pairing.old;
    let intact = Vec::from_iter(old.sections().map(|it| pairing.is_intact(it)));
    if intact.iter().all(|&it| it) {
        return Vec::new();
    }
    let ways = Ways::of(old);
    let (chains, mut rests) = (ways.chains(), Vec::new());
    let mut firsts = FxHashMap::default();
    for (section, is_intact) in old.sections().zip(intact) {
        if is_intact && !pairing.has_disturbance() {
            continue;
        }
        let mut own = Vec::from_iter(section.iter().flat_map(|&it| rests_at(it, pairing)));
        if is_intact {
            own.truncate(1);
        }
        // A talk may also be saved within a call, or beyond a jump, from here.
        for &site in section.iter().filter(|_| !is_intact) {
            for target in ways.targets(site) {
                let key = (target.pos, site.is_offer());
                let inner =
                    firsts.entry(key).or_insert_with(|| ways.first_rest(site, target, pairing));
                own.extend(inner.clone().map(|mut rest| {
                    rest.calls.splice(..0, (!is_jump(site)).then_some(site.pos));
                    rest
                }));
            }
        }
        for chain in chains.get(&section[0].pos).into_iter().flatten() {
            let caller = chain.last().map(|&it| old.story.at(it));
            let is_reached = |rest: &&Rest| {
                let first = old.story.at(*rest.calls.first().unwrap_or(&rest.at));
                let is_root = first.root().pos == section[0].pos;
                is_root && caller.is_none_or(|caller| leads_through(caller, first, rest))
                    || !is_root && caller.is_none_or(|it| !it.is_offer())
            };
            rests.extend(
                own.iter()
                    .filter(is_reached)
                    .map(|rest| Rest { calls: [&chain[..], &rest.calls].concat(), ..rest.clone() }),
            );
        }
    }
    rests
}

/// An offer plays nothing of its section but the choices of one menu.
fn leads_through(caller: At, statement: At, rest: &Rest) -> bool {
    let offered = caller.offered().filter(|it| it.section.pos == statement.root().pos);
    offered.is_none_or(|offered| {
        let mut holders = statement.lineage().skip(1);
        let is_inside = holders.any(|holder| holder.pos == offered.menu.pos);
        is_inside
            && (statement.pos != rest.at || !statement.is_pick() || statement.menu().is_none())
    })
}

/// What is worked out while a talk stands at a statement to test it.
fn tested(statement: At<'_>) -> Vec<Expr<'_>> {
    let (mut all, mut pending) = (statement.expressions(), vec![statement]);
    let mut known = FxHashSet::default();
    while let Some(holder) = pending.pop() {
        let tests_all = holder.is_menu() || holder.is_pick();
        for child in holder.children().filter(|it| tests_all || it.is_else()) {
            if child.is_choice() || child.is_offer() {
                all.extend(child.expressions())
            } else {
                all.extend(child.conditions())
            }
            all.extend(landing(child).into_iter().flat_map(At::conditions));
            let offered = child.offered().map(|it| it.menu).filter(|it| known.insert(it.pos));
            pending.extend(offered.or(Some(child).filter(|it| it.is_pick() || it.is_if())));
        }
    }
    all
}

fn rests_at(statement: At, pairing: &Pairing) -> Vec<Rest> {
    let sends = matches!(statement.statement(), Statement::Do { .. });
    let mut ways = Vec::new();
    ways.extend((statement.has_text() || statement.is_menu() || sends).then_some(Waiting::Done));
    if statement.is_menu()
        && !statement.children().any(|it| it.is_choice() && it.is_certain() && it.once().is_none())
    {
        // The only choice on show takes the talk with it, wherever it has gone.
        let leaving = statement.children().filter(|&it| it.is_choice() && pairing.is_displaced(it));
        ways.extend(leaving.map(|choice| Waiting::Offering(choice.pos)));
    }
    let items = statement.each().filter(|_| statement.repeats()).map(|it| it.items);
    ways.extend(queries(Vec::from_iter(items)).into_iter().map(Waiting::Listing));
    if statement.parent().is_some_and(At::is_pick) && statement.menu().is_none() {
        let conditions = statement.conditions().count();
        let own = statement.expressions().split_off(conditions);
        ways.extend(queries(own).into_iter().map(Waiting::Taken));
    } else if statement.parent().is_some() && statement.menu().is_none() && !statement.is_else() {
        let mut tested = tested(statement);
        tested.retain(|&it| Some(it) != items);
        ways.extend(queries(tested).into_iter().map(Waiting::Testing));
    }
    ways.into_iter().map(|waiting| Rest { calls: Vec::new(), at: statement.pos, waiting }).collect()
}

struct Ways<'w, 's> {
    old: &'w Outline<'s>,
    sections: FxHashMap<Pos, &'w [At<'s>]>,
    /// The sections that a value may hold, by instance.
    values: FxHashMap<u32, Vec<At<'s>>>,
}

impl<'w, 's> Ways<'w, 's> {
    fn of(old: &'w Outline<'s>) -> Self {
        let mut values = FxHashMap::<_, Vec<_>>::default();
        old.values.iter().for_each(|&it| values.entry(it.pos.instance).or_default().push(it));
        Self { old, sections: old.sections().map(|it| (it[0].pos, it)).collect(), values }
    }

    /// The sections that a row may lead to.
    fn targets(&self, site: At<'s>) -> Vec<At<'s>> {
        match site.statement().exit() {
            Some(Destination::Computed(_)) => {
                let near = self.values.get(&site.instance().index).into_iter().flatten();
                near.chain(&self.old.values).take(MOST_CHAINS).copied().collect()
            }
            Some(Destination::Fixed(_)) => landing(site).map(At::root).into_iter().collect(),
            None => Vec::new(),
        }
    }

    fn rows(&self, section: At) -> &'w [At<'s>] {
        self.sections.get(&section.pos).copied().unwrap_or_default()
    }

    /// The nearest place to rest behind a jump, call or offer.
    fn first_rest(&self, site: At<'s>, target: At<'s>, pairing: &Pairing) -> Option<Rest> {
        let mut pending = VecDeque::from([(Chain::new(), site, target)]);
        let mut known = FxHashSet::from_iter([target.pos]);
        while let Some((calls, caller, section)) = pending.pop_front() {
            for &row in self.rows(section) {
                let rest =
                    rests_at(row, pairing).into_iter().find(|it| leads_through(caller, row, it));
                if let Some(rest) = rest {
                    return Some(Rest { calls, ..rest });
                }
                for next in self.targets(row).into_iter().filter(|_| calls.len() < LONGEST_CHAIN) {
                    let calls = calls.iter().copied().chain((!is_jump(row)).then_some(row.pos));
                    pending.extend(known.insert(next.pos).then(|| (calls.collect(), row, next)));
                }
            }
        }
        None
    }

    /// For each section, some of the chains of calls under which it plays.
    fn chains(&self) -> FxHashMap<Pos, Vec<Chain>> {
        let mut chains = FxHashMap::<Pos, Vec<Chain>>::default();
        let roots = || self.old.sections().map(|it| it[0]);
        let entrances = roots().filter(|&it| self.old.is_entrance(it)).map(|it| (it, true));
        // What no entrance leads to is a circle, which the game enters somewhere.
        for (start, is_entrance) in entrances.chain(roots().map(|it| (it, false))) {
            if !is_entrance && chains.contains_key(&start.pos) {
                continue;
            }
            let mut pending = VecDeque::from([(start, Chain::new())]);
            while let Some((section, chain)) = pending.pop_front() {
                let own = chains.entry(section.pos).or_default();
                let telling = |chain: &Chain| {
                    chain.iter().rev().take(TELLING_CALLS).copied().collect::<Chain>()
                };
                if own.len() == MOST_CHAINS || own.iter().any(|it| telling(it) == telling(&chain)) {
                    continue;
                }
                own.push(chain.clone());
                let caller = chain.last().map(|&it| self.old.story.at(it));
                let offered =
                    caller.and_then(At::offered).filter(|it| it.section.pos == section.pos);
                for &site in self.rows(section) {
                    for target in self.targets(site) {
                        let is_in = |menu: At| site.lineage().any(|it| it.pos == menu.pos);
                        // A jump to a section that waits on a call abandons that call.
                        let is_waiting = |&it: &Pos| self.old.story.at(it).root().pos == target.pos;
                        if offered.is_some_and(|it| !is_in(it.menu)) || chain.iter().any(is_waiting)
                        {
                            continue;
                        }
                        let mut chain = chain.clone();
                        chain.extend((!is_jump(site)).then_some(site.pos));
                        chain.drain(..chain.len().saturating_sub(LONGEST_CHAIN));
                        pending.push_back((target, chain));
                    }
                }
            }
        }
        chains
    }
}
