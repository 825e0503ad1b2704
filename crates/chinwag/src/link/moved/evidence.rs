//! Which module has what a mod can no longer find. A name alone is no evidence, since any module
//! may have a `hub` or a `@leave` of its own.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::references::{Mention, Reference, mentions};
use super::survey::{USE, WHOLE};
use super::{Among, GAME, Homes, Linker, Spot};
use crate::format::*;
use crate::order::only;

/// All that one mod names and the game no longer has in that place.
#[derive(Default)]
pub(super) struct Trails<'a> {
    pub lost: BTreeMap<Reference<'a>, Lost<'a>>,
    /// For each module that is gone, the one that has most of what the mod names in it.
    pub heirs: FxHashMap<&'a str, u32>,
}

pub(super) struct Lost<'a> {
    /// The mod's module that first names it, and where.
    pub user: u32,
    pub line: u32,
    /// The name of the module that had it; or if a use is gone, maybe only of one above that.
    pub module: &'a str,
    is_module_known: bool,
    /// That module, if the game still has it.
    pub present: Option<u32>,
    pub was_used_once: bool,
    /// With the name of the section, where a module's start is meant.
    sought: Reference<'a>,
    over: Option<u32>,
    landmark: Option<Landmark>,
    /// Whatever has its name now, and is not known to have had it before.
    candidates: Vec<Spot>,
    pub found: Option<Found>,
}

#[derive(Clone, Copy)]
pub(super) struct Found {
    pub spot: Spot,
    pub is_sure: bool,
}

impl Lost<'_> {
    fn only(&self, test: impl Fn(Spot) -> bool) -> Option<Spot> {
        only(self.candidates.iter().copied().filter(|&spot| test(spot)))
    }

    fn is_stamp(&self) -> bool {
        self.sought.symbol_kind().is_none() && stamps::is_stamp(self.sought.name)
    }

    fn is_sure(&self) -> bool {
        self.found.is_some_and(|found| found.is_sure)
    }
}

impl<'a> Linker<'a> {
    pub(super) fn search(&self, origin: usize) -> Trails<'a> {
        let mut trails = Trails::default();
        for user in (0..self.units.len() as u32).filter(|&module| self.origin(module) == origin) {
            for mention in mentions(self.code(user)) {
                match trails.lost.get_mut(&mention.reference) {
                    Some(lost) => lost.over = lost.over.or(mention.over),
                    None => trails
                        .lost
                        .extend(self.lost(user, &mention).map(|it| (mention.reference, it))),
                }
            }
        }
        let mut by_module = FxHashMap::<_, Vec<_>>::default();
        for (reference, lost) in &mut trails.lost {
            lost.found = self
                .stated(lost)
                .map(|spot| Found { spot, is_sure: true })
                .or_else(|| self.inferred(lost));
            if lost.is_module_known {
                by_module.entry(lost.module).or_default().push((reference.name.is_empty(), lost));
            }
        }
        for (name, company) in by_module {
            let (starts, mut company): (Vec<bool>, Vec<&mut Lost>) = company.into_iter().unzip();
            self.follow_company(&mut company);
            let mut votes = BTreeMap::<u32, (usize, usize)>::new();
            for lost in company.iter().filter(|lost| lost.present.is_none()) {
                if let Some(Found { spot, .. }) = lost.found {
                    // A variable may well have gone to a file of its own.
                    let is_place = self.root_of(lost.sought, spot).is_some();
                    let (places, values) = votes.entry(spot.module).or_default();
                    *if is_place { places } else { values } += 1;
                }
            }
            let Some((heir, _)) =
                votes.into_iter().max_by_key(|&(module, count)| (count, Reverse(module)))
            else {
                continue;
            };
            trails.heirs.insert(name, heir);
            // With no landmark, the name of the section at which it started is unknown.
            let starts = company.into_iter().zip(starts).filter(|(lost, is_start)| {
                *is_start && lost.found.is_none() && !self.is_surveyed(lost)
            });
            for (lost, _) in starts {
                let start = self.spot_in(heir, Reference::start_of(name));
                lost.found = start.map(|spot| Found { spot, is_sure: false });
            }
        }
        for (reference, lost) in trails.lost.iter().filter(|it| !it.0.path.is_empty()) {
            if let Some(user) = self.user_of_lost_use(*reference, lost) {
                trails.heirs.entry(reference.root).or_insert(user);
            }
        }
        trails
    }

    /// What is known of a reference, unless it is to the mod's own or still leads where it says.
    fn lost(&self, user: u32, mention: &Mention<'a>) -> Option<Lost<'a>> {
        let (reference, own) = (mention.reference, self.code(user));
        let (mut module, mut present) = (reference.root, self.stated_module(user, reference.root));
        let (mut is_module_known, mut is_as_written) = (true, present.is_some());
        for alias in reference.aliases() {
            let used = present.and_then(|user| {
                let code = self.code(user);
                let symbol = code.symbols.at(self.stated_symbol(user, SymbolKind::Use, alias)?);
                is_as_written &= forms::same(code.text.at(symbol.name), alias);
                Some((user, code.text.at(symbol.signature)))
            });
            let recorded =
                own.landmark(module, &[USE, alias].concat()).map(|it| own.text.at(it.notes));
            is_as_written &= used.is_some();
            (module, present) = match (used, recorded) {
                (Some((user, name)), _) => {
                    (recorded.unwrap_or(name), self.stated_module(user, name))
                }
                (None, Some(name)) => (name, self.stated_module(user, name)),
                (None, None) => {
                    is_module_known = false;
                    break;
                }
            };
        }
        let has_stayed = |module| is_as_written && self.spot_in(module, reference).is_some();
        if module.contains(':')
            || present.is_some_and(|it| self.origin(it) != GAME || has_stayed(it))
        {
            return None;
        }
        let whole = own.landmark(module, WHOLE);
        let start = whole.map_or("start", |it| own.text.at(it.notes));
        let name = if reference.name.is_empty() { start } else { reference.name };
        let sought = Reference { name, ..reference };
        let landmark = own.landmark(module, &sought.key()).filter(|_| is_module_known);
        let others = landmark.iter().flat_map(|it| own.text.at(it.notes).lines());
        let others = Vec::from_iter(others.map(|name| self.stated_module(user, name)));
        let mut candidates = self.holders(sought);
        candidates.retain(|spot| !others.contains(&Some(spot.module)));
        Some(Lost {
            user,
            line: mention.line,
            module,
            is_module_known,
            present,
            was_used_once: is_module_known
                && whole.is_some_and(|it| { it.numbers }[Landmark::USES] == 1),
            sought,
            over: mention.over,
            landmark,
            candidates,
            found: None,
        })
    }

    /// Where a module is gone, the only one that has come to use what it did, under the same alias.
    fn user_of_lost_use(&self, reference: Reference, lost: &Lost) -> Option<u32> {
        let is_gone = self.stated_module(lost.user, reference.root).is_none();
        let used = lost.found.filter(|_| is_gone && lost.was_used_once)?.spot.module;
        let uses_it = |&user: &u32| {
            let symbol = self.code(user).find_symbol(SymbolKind::Use, reference.path);
            let name = symbol.map(|index| {
                self.code(user).text.at(self.symbol_at(Spot { module: user, index }).signature)
            });
            self.origin(user) == GAME
                && name.and_then(|it| self.find_module_named(user, it)) == Some(used)
        };
        only((0..self.units.len() as u32).filter(uses_it))
    }

    /// The place that a `[was]` gives it: its own, or that of its section.
    fn stated(&self, lost: &Lost) -> Option<Spot> {
        lost.is_module_known.then_some(())?;
        let (name, kind) = (lost.sought.name, lost.sought.symbol_kind());
        let homes = || [lost.module].into_iter().chain(lost.present.map(|it| self.name(it)));
        let in_place = lost.present.and_then(|module| match kind {
            Some(kind) => Some(Spot { module, index: self.stated_symbol(module, kind, name)? }),
            None => self.spot_in(module, lost.sought),
        });
        let (among, joint) =
            kind.map_or((Among::Statements(""), "@"), |it| (Among::Moved("", it), "."));
        let with_section = |spot: Spot| {
            let code = self.code(spot.module);
            let root = self.root_of(lost.sought, spot).map(|root| code.nodes.at(root));
            let section = root.filter(|it| it.kind() == NodeKind::Section && kind.is_none());
            let mut was = section
                .into_iter()
                .flat_map(|it| code.text.at(code.section_symbol(it).was).lines());
            was.any(|old| {
                old.rsplit_once('.').is_some_and(|(old, _)| homes().any(|it| forms::same(it, old)))
            })
        };
        let by_was = |home: &str| {
            let spot = self.renamed(among, &[home, joint, name].concat())?;
            let heir =
                || Reference { name: self.code(spot.module).heir_id(spot.index), ..lost.sought };
            if kind.is_some() { Some(spot) } else { self.spot_in(spot.module, heir()) }
        };
        in_place.or_else(|| homes().find_map(by_was)).or_else(|| lost.only(with_section))
    }

    /// The place that other evidence about it alone gives.
    fn inferred(&self, lost: &Lost) -> Option<Found> {
        let (sought, kind) = (lost.sought, lost.sought.symbol_kind());
        let signs = lost.landmark.map(|it| it.numbers).unwrap_or_default();
        let has_sign = |spot| {
            signs[0] != 0
                && self.texts_around(sought, spot).any(|text| text != 0 && signs.contains(&text))
        };
        let is_global = |spot: Spot| kind.is_some() && self.symbol_at(spot).is_global();
        // A module cannot have a `var` and a `global` of one name, so the one became the other.
        let in_place =
            |spot: Spot| is_global(spot) && self.is_seen_from(lost, spot) && lost.is_module_known;
        if let Some(spot) = lost.only(in_place).or_else(|| lost.only(has_sign)) {
            return Some(Found { spot, is_sure: true });
        }
        let spot = lost.only(|_| true)?;
        let node = kind.is_none().then(|| self.code(spot.module).nodes.at(spot.index));
        let is_seen = self.is_seen_from(lost, spot);
        let is_sure = if lost.is_stamp() && !stamps::is_derived(sought.name) {
            true
        } else if lost.landmark.is_some() {
            let is_tied = lost.present.is_some_and(|it| self.is_tied(it, spot.module));
            let is_place = self.root_of(sought, spot).is_some();
            let has_words = node.map_or(signs[0] != 0, |node| node.kind().has_text());
            (lost.is_stamp() || !is_place || is_tied).then_some(lost.is_stamp() || !has_words)?
        } else if lost.is_stamp() {
            // Two modules can each have derived it.
            is_seen || lost.present == Some(spot.module)
        } else if self.is_surveyed(lost) || !lost.is_module_known {
            return None;
        } else {
            let text =
                node.filter(|it| it.kind().has_text()).map(|it| self.code(spot.module).gist(it));
            let has_words = text.is_some() && text == lost.over;
            (is_seen || has_words).then_some(is_seen && has_words)?
        };
        Some(Found { spot, is_sure })
    }

    /// Lets what was in one module tell of the rest, since things are moved together.
    fn follow_company(&self, company: &mut [&mut Lost]) {
        let section =
            |lost: &Lost, spot: Spot| Some((spot.module, self.root_of(lost.sought, spot)?));
        let mut stamps = FxHashMap::<u32, FxHashSet<&str>>::default();
        for lost in company.iter().filter(|lost| lost.is_stamp()) {
            if let Some(found) = lost.found {
                stamps.entry(found.spot.module).or_default().insert(lost.sought.name);
            }
        }
        let agreed =
            FxHashSet::from_iter(stamps.iter().filter(|it| it.1.len() > 1).map(|it| *it.0));
        for lost in company.iter_mut().filter(|lost| lost.is_stamp()) {
            lost.found.iter_mut().for_each(|it| it.is_sure |= agreed.contains(&it.spot.module));
        }

        let moved = company.iter().filter_map(|lost| Some((&**lost, lost.found?)));
        let moved = moved.filter(|(lost, found)| lost.present != Some(found.spot.module));
        // `true` if one of those that went there surely did.
        let (mut sections, mut modules) = (FxHashMap::<_, bool>::default(), FxHashSet::default());
        for (lost, found) in moved {
            if let Some(section) = section(lost, found.spot) {
                *sections.entry(section).or_default() |= found.is_sure;
            }
            modules.insert(found.spot.module);
        }
        // A module that alone has every one of several names is likely the same under another.
        let names = FxHashSet::from_iter(company.iter().map(|lost| lost.sought.key()));
        if modules.is_empty() && names.len() > 1 {
            let has_all = |module: &u32| {
                company.iter().all(|lost| lost.only(|it| it.module == *module).is_some())
            };
            modules.extend(only(company[0].candidates.iter().map(|it| it.module).filter(has_all)));
        }
        for lost in company.iter_mut().filter(|lost| !lost.is_sure()) {
            if self.is_surveyed(lost) && lost.landmark.is_none() {
                continue;
            }
            let verdict = |spot| sections.get(&section(lost, spot)?).copied();
            let by_section = lost.only(|spot| verdict(spot).is_some());
            let by_section =
                by_section.map(|spot| Found { spot, is_sure: verdict(spot) == Some(true) });
            let by_module = lost.only(|spot| modules.contains(&spot.module));
            let by_module = by_module.filter(|_| lost.present.is_none() || lost.landmark.is_some());
            let by_module = by_module.map(|spot| Found { spot, is_sure: false });
            lost.found = by_section.or(lost.found).or(by_module);
        }
    }

    fn is_surveyed(&self, lost: &Lost) -> bool {
        !self.code(lost.user).landmarks.is_empty()
    }

    /// Whether its old module now names that very declaration, or the section that holds it.
    fn is_seen_from(&self, lost: &Lost, spot: Spot) -> bool {
        let (Some(old), code) = (lost.present, self.code(spot.module)) else { return false };
        let root = self.root_of(lost.sought, spot).map(|root| code.nodes.at(root));
        let symbol = match root {
            Some(root) if root.kind() == NodeKind::Section => code.section_symbol(root),
            Some(_) => return false,
            None => self.symbol_at(spot),
        };
        let (own, name) = (self.code(old), code.text.at(symbol.name));
        let is_it = |it: &&Import| {
            it.kind == symbol.kind && own.text.at(it.name) == name && it.overridden == 0
        };
        let leads_there = |&import: &Import| match Reference::of_import(own, import) {
            Some((it, _)) => {
                it.path.is_empty() && self.find_module_named(old, it.root) == Some(spot.module)
            }
            None => symbol.is_global(),
        };
        symbol.is_global() && own.find_symbol(symbol.kind(), name).is_some()
            || own.imports.iter().filter(is_it).any(leads_there)
    }

    /// Everything in the game that has a reference's name. A `var` may have become a `global`.
    pub(super) fn holders(&self, reference: Reference) -> Vec<Spot> {
        let homes = self
            .moves
            .homes
            .get_or_init(|| Homes::new(self.units.iter().map(|it| it.module.code())));
        let mut modules = match reference.symbol_kind() {
            None | Some(SymbolKind::Section | SymbolKind::Var) => {
                homes.of(&reference.key()).to_vec()
            }
            Some(_) => (0..self.units.len() as u32).collect(),
        };
        modules.retain(|&module| self.origin(module) == GAME);
        modules.dedup();
        let global = Reference { kind: SymbolKind::Global as u8, ..reference };
        let as_global = modules.iter().find_map(|&module| self.spot_in(module, global));
        let as_global = as_global.filter(|_| reference.symbol_kind() == Some(SymbolKind::Var));
        modules
            .iter()
            .filter_map(|&module| self.spot_in(module, reference))
            .chain(as_global)
            .collect()
    }

    /// What has a reference's name in one module.
    pub(super) fn spot_in(&self, module: u32, reference: Reference) -> Option<Spot> {
        let (code, start) = (self.code(module), self.code(module).header().start);
        let index = match reference.symbol_kind() {
            None => self.units[module as usize].module.find_id(reference.name.as_bytes())?,
            Some(kind) if reference.name.is_empty() => (start != NONE)
                .then(|| code.symbols_of(kind).start.wrapping_add(code.nodes.at(start).a))?,
            Some(kind) => code.find_symbol(kind, reference.name)?,
        };
        Some(Spot { module, index })
    }

    fn symbol_at(&self, spot: Spot) -> Symbol {
        self.code(spot.module).symbols.at(spot.index)
    }

    /// The node of a section, or of whatever a statement is written in. A value has none.
    pub(super) fn root_of(&self, reference: Reference, spot: Spot) -> Option<u32> {
        match reference.symbol_kind() {
            None => Some(self.code(spot.module).written_root(spot.index)),
            Some(kind) => (kind == SymbolKind::Section).then(|| self.symbol_at(spot).value),
        }
    }
}
