//! Keeps each `{cycle …}` and the like at its place, though its text has been edited.

use super::schema::SavedVariety;
use crate::state::{Slot, State, Turns};
use crate::value::Val;
use crate::view::{At, MAX_BRANCHES, MAX_VARIETIES, PickMode, Variety};

fn prints(variety: Variety) -> Vec<u32> {
    variety.branches().map(|it| it.fingerprint()).collect()
}

fn varieties(holder: At<'_>) -> impl Iterator<Item = Variety<'_>> {
    let has_text = holder.has_text() || holder.is_phrase() || holder.is_reword();
    let text = has_text.then(|| holder.without_overrides().text());
    text.into_iter().flat_map(|it| it.varieties()).take(MAX_VARIETIES)
}

/// Those that have yet to be shown are there too, so that a load can tell them from new ones.
pub(super) fn capture<'a>(holder: At<'a>, state: &State) -> Vec<SavedVariety<'a>> {
    let saved = |variety: Variety| {
        let Turns { used, last, count, chance } = state.turns((holder.pos, variety.place()));
        let branches = prints(variety);
        let used = (0..branches.len() as u8).filter(|it| used >> it & 1 != 0).collect();
        SavedVariety { mode: variety.keyword().into(), branches, used, last, count, chance }
    };
    varieties(holder).map(saved).collect()
}

/// Gives `put` the memory of each variety that is still in the text.
pub(super) fn restore(holder: At, saved: &[SavedVariety], put: &mut dyn FnMut(Slot, Val)) {
    let saved = &saved[..saved.len().min(MAX_VARIETIES)];
    let now = Vec::from_iter(varieties(holder).map(|it| (it, prints(it))));
    let likeness = |old: usize, new: usize| {
        let (old, (variety, prints)) = (&saved[old], &now[new]);
        let branches = old.branches.iter().take(MAX_BRANCHES);
        // Many have an empty branch, whose print is 0.
        let shared = branches.filter(|&&it| it != 0 && prints.contains(&it)).count();
        if shared == 0 { 0 } else { 2 * shared + usize::from(old.mode.0 == variety.keyword()) }
    };
    for (old, heir) in saved.iter().zip(heirs(saved.len(), now.len(), &likeness)) {
        let Some((variety, prints)) = heir.filter(|_| old.count > 0).map(|it| &now[it]) else {
            continue;
        };
        for (slot, value) in turns(old, variety.mode, prints).slots((holder.pos, variety.place())) {
            put(slot, value);
        }
    }
}

fn turns(saved: &SavedVariety, mode: PickMode, prints: &[u32]) -> Turns {
    let old = &saved.branches[..saved.branches.len().min(MAX_BRANCHES)];
    let heirs = heirs(old.len(), prints.len(), &|a, b| usize::from(old[a] == prints[b]));
    let heir = |branch: &u8| heirs.get(usize::from(*branch)).copied().flatten();
    let mut used = saved.used.iter().filter_map(heir).fold(0u64, |used, it| used | 1 << it);
    // As in a `pick`, a branch that is new above the place that it has got to is passed over.
    if matches!(mode, PickMode::Sequence | PickMode::Cycle) {
        let reached = (u64::BITS - used.leading_zeros()) as usize;
        (0..reached).filter(|&it| !heirs.contains(&Some(it))).for_each(|it| used |= 1 << it);
    }
    let last = heir(&saved.last).map_or(saved.last, |it| it as u8);
    let used = if mode == PickMode::Random { 0 } else { used };
    Turns { used, last, count: saved.count, chance: saved.chance }
}

/// For each old thing, the new one that is most like it. Those that are like none have been
/// reworded, if as many are left between the same neighbours as there were.
fn heirs(old: usize, new: usize, likeness: &dyn Fn(usize, usize) -> usize) -> Vec<Option<usize>> {
    let (mut heirs, mut is_taken) = (vec![None; old], vec![false; new]);
    let mut pairs =
        Vec::from_iter((0..old * new).map(|it| (it / new, it % new)).filter_map(|(a, b)| {
            Some((!Some(likeness(a, b)).filter(|&it| it > 0)?, a.abs_diff(b), a, b))
        }));
    crate::order::sort_unstable(&mut pairs, Ord::cmp);
    for (_, _, a, b) in pairs {
        if heirs[a].is_none() && !std::mem::replace(&mut is_taken[b], true) {
            heirs[a] = Some(b);
        }
    }
    let mut first = 0;
    while first < old {
        let gap = heirs[first..].iter().take_while(|it| it.is_none()).count();
        let start = first.checked_sub(1).and_then(|it| heirs[it]).map_or(0, |it| it + 1);
        if is_taken[start..].iter().take_while(|&&it| !it).count() == gap {
            (0..gap).for_each(|it| {
                (heirs[first + it], is_taken[start + it]) = (Some(start + it), true)
            });
        }
        first += gap + 1;
    }
    heirs
}
