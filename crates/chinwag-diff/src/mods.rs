//! What mods that fit the old game lose when they are linked with the new.

use chinwag::view::At;
use chinwag::{Error, Issue, IssueKind, Mod, Story};
use rustc_hash::FxHashSet;

use crate::loss::{Kind, Loss, quoted};
use crate::saves::save_losses;
use crate::texts::{Texts, old_id_advice};

const OR_UPDATE: &str = "or have the mod updated";

/// Links the mods with both games. It gives what only the new one refuses, and what the saves of
/// those who play with the mods lose beyond `known`.
pub fn mod_losses(
    old: &Story,
    new: &Story,
    mods: &[Mod],
    is_format_1: bool,
    known: &[Loss],
) -> Result<Vec<Loss>, Error> {
    let (before, after) = (Story::link(&old.game(), mods)?, Story::link(&new.game(), mods)?);
    let usual = before.issues().iter().chain(new.issues());
    let usual = FxHashSet::from_iter(usual.map(|it| (&it.kind, &it.location)));
    let fresh = after.issues().iter().filter(|it| !usual.contains(&(&it.kind, &it.location)));
    let texts = Texts::of(old, new);
    let mut losses = Vec::from_iter(fresh.map(|issue| Loss {
        old: Some(issue.location.clone()),
        new: issue.other.clone(),
        ..Loss::new(
            Kind::Mod,
            format!("{}: {}", issue.location, issue.message),
            advice(issue, &texts),
        )
    }));
    // A mod that is left out loses all its state, which says nothing more.
    if !after.issues().iter().any(|issue| issue.is_error) {
        let known = FxHashSet::from_iter(known.iter().map(|it| (it.kind, &it.old)));
        let of_saves = save_losses(&before, &after, is_format_1).into_iter();
        losses.extend(of_saves.filter(|it| !known.contains(&(it.kind, &it.old))));
        losses.extend(deserted_pools(old, [&before, &after]));
    }
    Ok(losses)
}

/// The members of the pools that a story takes from, each with its pool's name.
fn drawn(story: &Story) -> Vec<(At<'_>, &str)> {
    let rows = story.linked().instances().flat_map(|it| it.written()).filter(|it| it.is_live());
    let mut known = FxHashSet::default();
    let pools = rows.filter_map(At::pool).filter(|it| known.insert(it.index));
    pools.flat_map(|pool| pool.members().map(move |it| (it, pool.declared().name()))).collect()
}

/// A mod that declares a pool itself still links when the game no longer takes from that one.
fn deserted_pools(game: &Story, [before, after]: [&Story; 2]) -> Vec<Loss> {
    let name = |member: At| member.story.section_name(member.pos);
    let playing = FxHashSet::from_iter(drawn(after).into_iter().map(|it| name(it.0)));
    let is_a_mods = |it: At| game.linked().find_module(it.instance().module_name()).is_none();
    let mut told = FxHashSet::default();
    let deserted = drawn(before).into_iter().filter(|&(member, pool)| {
        is_a_mods(member) && !playing.contains(&name(member)) && told.insert(pool)
    });
    let lost = deserted.map(|(member, pool)| {
        let message = format!(
            "{}: {} no longer plays, since nothing takes from the pool `{pool}`",
            member.location(),
            quoted(member)
        );
        let help = format!("keep the pool's name and a row that takes from it, {OR_UPDATE}");
        Loss::new(Kind::Mod, message, help).between(Some(member), None)
    });
    lost.collect()
}

fn advice(issue: &Issue, texts: &Texts) -> String {
    if let IssueKind::MissingModule(module) = &issue.kind {
        return format!(
            "if the module was renamed, put `[was {module}]` on its first row; {OR_UPDATE}"
        );
    } else if issue.kind == IssueKind::Stale {
        return "the mod's words still play in place of the new ones, so tell its author".into();
    }
    let IssueKind::MissingTarget { module, target } = &issue.kind else {
        return format!("keep what the mod names as it was, {OR_UPDATE}");
    };
    let Some(id) = target.strip_prefix('@') else {
        return format!(
            "if the section was renamed, put `[was {target}]` on it, or if it has moved, \
             `[was {module}.{target}]`; {OR_UPDATE}"
        );
    };
    let is_it = |&(&old, _): &(&usize, _)| {
        texts.old[old].id() == id && texts.old[old].instance().module_name() == module
    };
    match texts.twins.iter().find(is_it) {
        Some((&old, &new)) => {
            format!(
                "at {}, {}",
                texts.new[new].location(),
                old_id_advice(texts.old[old], texts.new[new])
            )
        }
        None => format!("keep a row with `[@{id}]` in `{module}`, {OR_UPDATE}"),
    }
}
