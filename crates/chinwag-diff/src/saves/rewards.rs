//! What happened once under one `[once]`, and now stands under another, or under none.

use chinwag::view::At;
use rustc_hash::{FxHashMap, FxHashSet};

use super::flags::Flags;
use super::outline::{is_effect, written};
use super::pairing::Pairing;
use crate::loss::{Kind, Loss, quoted};

pub fn losses(pairing: &Pairing) -> Vec<Loss> {
    let (mut losses, mut told) = (Vec::new(), FxHashSet::default());
    let playing = pairing.new.statements.iter().filter(|&&it| is_effect(it) || it.once().is_some());
    let mut olds = FxHashMap::<_, Vec<At>>::default();
    for &old in pairing.old.statements.iter().filter(|&&it| is_effect(it) || it.once().is_some()) {
        pairing.heir(old).into_iter().for_each(|heir| olds.entry(heir).or_default().push(old));
    }
    let flags = Flags::of(pairing.old);
    for &new in playing {
        let Some(olds) = olds.get(&written(new)) else { continue };
        let is_its =
            |old: &&At| pairing.found(old.root()).is_some_and(|it| it.pos == new.root().pos);
        let old = *olds.iter().take(64).find(is_its).unwrap_or(&olds[0]);
        let has_no_once = is_effect(old) && pairing.old.guards(old).is_empty();
        let of_flag = has_no_once.then(|| flags.loss(pairing, old, new)).flatten();
        for loss in compare(pairing, old, new).into_iter().flatten().chain(of_flag) {
            losses.extend(told.insert((loss.kind, written(old))).then_some(loss));
        }
    }
    losses
}

/// What keeps an effect from playing again for those who had it under a `[once]`.
fn advice_on_repeat(pairing: &Pairing, old: At, guard: At) -> String {
    let has_once = pairing.heir(guard).is_some_and(|it| pairing.new.story.at(it).once().is_some());
    if old.is_remembered() && is_effect(old) {
        "put `[once]` on the row itself".into()
    } else if has_once {
        format!("keep it under {}", quoted(guard))
    } else {
        format!("keep the `[once]` on {}, with the row under it", quoted(guard))
    }
}

/// An effect has left the block of a `[once]` that is still there, and has come under no other.
fn unguarded<'s>(pairing: &Pairing<'_, 's>, old: At<'s>, new: At<'s>) -> Option<Loss> {
    let with_heir = |guard: At<'s>| Some((guard, pairing.new.story.at(pairing.heir(guard)?)));
    let guards = old.lineage().skip(1).filter(|it| is_effect(old) && it.once().is_some());
    let (guard, heir) = guards.filter_map(with_heir).find(|it| it.1.once().is_some())?;
    // A new section may have been extracted from that block, and have several ways in.
    let has_left =
        written(heir.root()) == written(new.root()) || pairing.forebear(new.root()).is_some();
    let is_called_within = |site: &At| site.lineage().any(|it| written(it) == written(heir));
    let ways = pairing.new.ways_in(new.root());
    if !has_left || !ways.is_empty() && ways.iter().all(is_called_within) {
        return None;
    }
    let message = format!(
        "a player who has had {} under the `[once]` of {} has it again, since it is now under none",
        quoted(new),
        quoted(guard),
    );
    let help = advice_on_repeat(pairing, old, guard);
    Some(Loss::new(Kind::Repeat, message, help).between(Some(old), Some(new)))
}

fn compare<'s>(pairing: &Pairing<'_, 's>, old: At<'s>, new: At<'s>) -> [Option<Loss>; 2] {
    let guards = pairing.new.guards(new);
    let Some(&nearest) = guards.first() else { return [unguarded(pairing, old, new), None] };
    let former = pairing.old.guards(old);
    let loss = |kind, message, help| Loss::new(kind, message, help).between(Some(old), Some(new));
    let is_spent = |guard: &At| pairing.carried.spent.contains(&guard.pos);
    // A row that has played is spent when it is given a `[once]`, if it was remembered.
    let was_passed = |guard: &At| {
        let mut passed = former.iter().copied().chain(old.lineage());
        pairing.forebear(*guard).is_none()
            || passed.any(|it| pairing.heir(it) == Some(written(*guard)))
    };
    let has_changed = |guard: &At| {
        pairing.was_disturbed(old.root())
            || [new, *guard].iter().any(|it| pairing.is_disturbed(it.root()))
    };
    let is_new = |guard: &At| pairing.forebear(*guard).is_none();
    let was_once = |guard: &At| {
        pairing.forebear(*guard).is_some_and(|it| pairing.old.story.at(it).once().is_some())
    };
    // A plain `set` leaves no seen mark, so no save has spent a `[once]` that is put on one.
    let is_fresh = |guard: &At| is_new(guard) || !was_once(guard) && !is_spent(guard);
    let is_told = |guard: &At| pairing.found(*guard).is_none() && pairing.twin(*guard).is_some();
    let repeat = former.first().filter(|_| {
        !guards.iter().any(|it| is_spent(it) && was_passed(it))
            && guards.iter().any(|it| is_fresh(it) || has_changed(it) && !was_passed(it))
            && !former.iter().any(is_told)
    });
    let repeat = repeat.map(|&guard| {
        let message = format!(
            "a player who has had {} under the `[once]` of {} has it again under that of {}",
            quoted(new),
            quoted(guard),
            quoted(nearest),
        );
        let help = match guard.is_section() || pairing.heir(guard).is_some() {
            true => advice_on_repeat(pairing, old, guard),
            false => format!("give {} the old id `[@{}]`", quoted(nearest), guard.id()),
        };
        loss(Kind::Repeat, message, help)
    });
    let blocks = |it: &&At| is_spent(it) && !was_passed(it) && was_once(it) && has_changed(it);
    let is_moved = pairing.was_disturbed(old.root()) && is_effect(old);
    let skip = guards.iter().filter(|it| !it.is_section()).find(blocks).filter(|_| is_moved).map(
        |&guard| {
            let message = format!(
                "a player who has spent {}, and has not had {}, now never has it",
                quoted(guard),
                quoted(new),
            );
            loss(Kind::Skip, message, format!("keep it out from under {}", quoted(guard)))
        },
    );
    [repeat, skip]
}
