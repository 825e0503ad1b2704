//! Finds the compiled text that each entry of a translation is for.

use chinwag::Module;
use chinwag::view::{Trace, forms};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Entry;
use super::parsed::Parsed;
use super::spacing::blanks_of;
use crate::Compiler;

/// A module's name, and whether it belongs to what is being translated and not to a mod's game.
type Home<'c> = (&'c str, bool);

#[derive(Clone, Copy)]
pub(super) struct Found<'c> {
    pub is_own: bool,
    pub module: &'c Module,
    pub node: u32,
    pub id: &'c str,
}

impl<'c> Found<'c> {
    pub fn home(self) -> Home<'c> {
        (self.module.name(), self.is_own)
    }
}

impl Compiler {
    /// A mod's entries for its game's texts follow those when they move. All others are under
    /// today's keys already.
    pub(super) fn places_of<'c>(
        &'c self,
        mod_name: Option<&str>,
        entries: &'c [Entry],
    ) -> Vec<Option<Found<'c>>> {
        let mut modules = FxHashMap::default();
        for (is_own, module) in self.visible_modules(mod_name) {
            modules.entry(module.name()).or_insert((is_own, module));
        }
        for (_, module) in self.visible_modules(mod_name).filter(|(is_own, _)| !is_own) {
            module.former_names().for_each(|old| _ = modules.entry(old).or_insert((false, module)));
        }
        let home = |name: &str| forms::find(name, |name| modules.get(name)).copied();
        let present = |name: &'c str| home(name).map_or(name, |(_, module)| module.name());
        let mut heirs = FxHashMap::default();
        for (_, module) in self.visible_modules(mod_name).filter(|(is_own, _)| !is_own) {
            for ((from, old), id) in module.former_keys() {
                let node = module.find_id(id.as_bytes());
                let heir = node.map(|node| Found { is_own: false, module, id, node });
                let key = (forms::composed(present(from)), forms::composed(old));
                heirs.extend(heir.map(|heir| (key, heir)));
            }
        }
        let stated = |module: &'c str, id: &'c str| {
            heirs.get(&(forms::composed(present(module)), forms::composed(id))).copied()
        };
        let mut places = Vec::from_iter(entries.iter().map(|entry| {
            let (module, id) = entry.key.rsplit_once('@')?;
            let in_place = home(module).and_then(|(is_own, module)| {
                Some(Found { is_own, module, id, node: module.find_id(id.as_bytes())? })
            });
            in_place.filter(|it| it.is_own).or_else(|| stated(module, id)).or(in_place)
        }));
        if mod_name.is_none() {
            return places;
        }

        let foreign =
            entries.iter().enumerate().filter(|it| places[it.0].is_none_or(|it| !it.is_own));
        // An entry for a piece lacks the blanks that are part of that one's words.
        let pieces = self.compiled_texts(mod_name).filter_map(|(found, trace)| {
            let code = found.module.code();
            let blanks =
                Some(blanks_of(code, code.nodes.at(found.node))).filter(|it| !it.is_empty());
            Some((forms::composed(trace.id), (blanks?, trace.gist?)))
        });
        let mut blanks = FxHashMap::<_, Vec<_>>::default();
        pieces.for_each(|(id, piece)| blanks.entry(id).or_default().push(piece));
        let gist_of = |entry: &Entry| {
            let after = |blanks| Parsed::after(blanks, &entry.source).ok().map(|it| it.gist());
            let pieces =
                entry.key.rsplit_once('@').and_then(|it| blanks.get(&forms::composed(it.1)));
            let piece = pieces.into_iter().flatten().find(|it| after(it.0) == Some(it.1));
            piece.map(|it| it.1).or_else(|| after(""))
        };
        let (numbers, old): (Vec<_>, Vec<_>) = foreign
            .filter_map(|(at, entry)| {
                let old = Trace::of_key(&entry.key, gist_of(entry))?;
                let heir = stated(old.module, old.id).map(|it| (it.module.name(), it.id));
                let (module, id) = heir.unwrap_or((present(old.module), old.id));
                Some((at, Trace { module, id, ..old }))
            })
            .unzip();
        let gist = |it: Found| it.module.code().gist(it.module.code().nodes.at(it.node));
        if numbers
            .iter()
            .zip(&old)
            .any(|(&at, old)| places[at].is_none_or(|it| Some(gist(it)) != old.gist))
        {
            let game = self.compiled_texts(mod_name).filter(|(found, _)| !found.is_own);
            let (found, new): (Vec<_>, Vec<_>) = game.unzip();
            for (at, place) in numbers.into_iter().zip(Trace::follow(&old, &new)) {
                places[at] = place.map(|place| found[place]);
            }
        }
        places
    }

    /// The texts that are not `listed`, but have the id of one that is.
    pub(super) fn twins<'c>(
        &'c self,
        mod_name: Option<&str>,
        listed: &FxHashSet<(Home<'c>, u32)>,
    ) -> Vec<Found<'c>> {
        let (listed, others): (Vec<_>, Vec<_>) = self
            .compiled_texts(mod_name)
            .partition(|(it, _)| listed.contains(&(it.home(), it.node)));
        let id = |(found, trace): &(Found, Trace<'c>)| (found.is_own, forms::composed(trace.id));
        let ids = FxHashSet::from_iter(listed.iter().map(id));
        others.iter().filter(|it| ids.contains(&id(it))).map(|it| it.0).collect()
    }

    /// The ids of the game's texts, as a mod sees them. The game itself is given none.
    pub fn foreign_ids(&self, mod_name: Option<&str>) -> Vec<&str> {
        let game = self.visible_modules(mod_name).filter(|(is_own, _)| !is_own);
        game.flat_map(|(_, module)| module.traces()).map(|(_, trace)| trace.id).collect()
    }

    fn compiled_texts(
        &self,
        mod_name: Option<&str>,
    ) -> impl Iterator<Item = (Found<'_>, Trace<'_>)> {
        self.visible_modules(mod_name).flat_map(|(is_own, module)| {
            module
                .traces()
                .map(move |(node, trace)| (Found { is_own, module, node, id: trace.id }, trace))
        })
    }
}
