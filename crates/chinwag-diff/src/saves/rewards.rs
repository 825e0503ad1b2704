//! What happened once under one `[once]`, and now stands under another.

use chinwag::view::At;
use rustc_hash::{FxHashMap, FxHashSet};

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
    for &new in playing {
        let Some(olds) = olds.get(&written(new)) else { continue };
        let is_its =
            |old: &&At| pairing.found(old.root()).is_some_and(|it| it.pos == new.root().pos);
        let old = *olds.iter().take(64).find(is_its).unwrap_or(&olds[0]);
        for loss in compare(pairing, old, new).into_iter().flatten() {
            losses.extend(told.insert((loss.kind, written(old))).then_some(loss));
        }
    }
    losses
}

fn compare<'s>(pairing: &Pairing<'_, 's>, old: At<'s>, new: At<'s>) -> [Option<Loss>; 2] {
    let guards = pairing.new.guards(new);
    let Some(&nearest) = guards.first() else { return [None, None] };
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
    let is_told = |guard: &At| pairing.found(*guard).is_none() && pairing.twin(*guard).is_some();
    let repeat = former.first().filter(|_| {
        !guards.iter().any(|it| is_spent(it) && was_passed(it))
            && guards.iter().any(|it| is_new(it) || has_changed(it) && !was_passed(it))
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
            true if old.is_remembered() && is_effect(old) => {
                "put `[once]` on the row itself".into()
            }
            true => format!("keep it under {}", quoted(guard)),
            false => format!("give {} the old id `[@{}]`", quoted(nearest), guard.id()),
        };
        loss(Kind::Repeat, message, help)
    });
    let was_once = |guard: &At| {
        pairing.forebear(*guard).is_some_and(|it| pairing.old.story.at(it).once().is_some())
    };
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
