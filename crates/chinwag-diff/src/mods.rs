//! What mods that fit the old game lose when they are linked with the new.

use chinwag::{Error, Issue, IssueKind, Mod, Story};
use rustc_hash::FxHashSet;

use crate::loss::{Kind, Loss};
use crate::saves::save_losses;
use crate::texts::{Texts, old_id_advice};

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
    }
    Ok(losses)
}

fn advice(issue: &Issue, texts: &Texts) -> String {
    let or_update = "or have the mod updated";
    if let IssueKind::MissingModule(module) = &issue.kind {
        return format!(
            "if the module was renamed, put `[was {module}]` on its first row; {or_update}"
        );
    } else if issue.kind == IssueKind::Stale {
        return "the mod's words still play in place of the new ones, so tell its author".into();
    }
    let IssueKind::MissingTarget { module, target } = &issue.kind else {
        return format!("keep what the mod names as it was, {or_update}");
    };
    let Some(id) = target.strip_prefix('@') else {
        return format!(
            "if the section was renamed, put `[was {target}]` on it, or if it has moved, \
             `[was {module}.{target}]`; {or_update}"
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
        None => format!("keep a row with `[@{id}]` in `{module}`, {or_update}"),
    }
}
