//! What lets a load find a `use` that is gone.

use chinwag::view::{Declared, Instance, SymbolKind};

use super::pairing::Pairing;

/// How many sections of a use are asked who led to them.
const MOST_SECTIONS: usize = 16;

/// `[was]` renames a use within its module. Nothing follows one that has left it.
pub fn advice_on_use(pairing: &Pairing, used: Declared) -> String {
    let (gone, alias, user) = (used.used(), used.name(), used.instance.module_name());
    if may_be_renamed(pairing, used) {
        return format!("if the use `{}` was renamed, put `[was {alias}]` on it", gone.path());
    }
    format!(
        "a save knows this use only as `{}`, so undo the move, inlining or swap of file names: \
         keep `use {} as {alias}` in `{user}`, and play its rows through that",
        gone.path(),
        gone.module_name(),
    )
}

/// Whether its user still has the rows that led to it, and has a new use that may be it.
fn may_be_renamed(pairing: &Pairing, used: Declared) -> bool {
    let (old, new, gone) = (pairing.old.story, pairing.new.story, used.used());
    let Some(user) = new.find_instance(&used.instance.path()) else { return false };
    let sections = gone.declarations(SymbolKind::Section).take(MOST_SECTIONS);
    let sites = sections.flat_map(|it| pairing.old.ways_in(it.statement()));
    let own = sites.filter(|it| it.pos.instance == used.instance.index);
    let homes = Vec::from_iter(own.filter_map(|&it| pairing.found(it)).map(|it| it.pos.instance));
    let module = new.find_module(gone.module_name());
    let may_be_it = |other: Instance| {
        let was_there = |it: Declared| {
            let mut names = it.former_names().chain([it.name()]);
            names.any(|it| old.find_declared(used.instance.index, SymbolKind::Use, it).is_some())
        };
        module.is_none_or(|it| it == other.module()) && !other.made_by().is_some_and(was_there)
    };
    (homes.is_empty() || homes.contains(&user)) && new.instance(user).uses().any(may_be_it)
}
