//! Follows what a mod names in its game to wherever that has moved since the mod was built.
//!
//! | job | where |
//! |---|---|
//! | what a mod names | `references` |
//! | what a mod records of its game when it is built | `survey` |
//! | which module has it now | `evidence` |
//! | which use of that module is meant | `copies` |
//! | which earlier names cannot be followed | `outdated` |
//!
//! Nothing is worked out until a name is missing.

mod copies;
mod evidence;
mod outdated;
mod references;
mod survey;

use std::cell::OnceCell;

pub(super) use copies::Reach;
use evidence::Trails;
pub(super) use references::Reference;
use rustc_hash::FxHashSet;
pub(crate) use survey::surveyed;

use super::bindings::Unbound;
use super::{GAME, Issue, IssueKind, Linker};
use crate::format::*;
use crate::view::census::Homes;
use crate::view::renames::{Among, Renames};

#[derive(Default)]
pub(super) struct Moves<'a> {
    renames: OnceCell<Renames>,
    homes: OnceCell<Homes>,
    /// By origin.
    trails: Vec<OnceCell<Trails<'a>>>,
    copies: copies::Copies,
    /// The module and node of each override that was followed, with where it was applied.
    pub applied: FxHashSet<(u32, u32, Pos)>,
}

impl Moves<'_> {
    pub fn for_mods(count: usize) -> Self {
        Self { trails: (0..=count).map(|_| OnceCell::new()).collect(), ..Self::default() }
    }
}

/// A statement by its node, or anything else by its symbol.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Spot {
    module: u32,
    index: u32,
}

/// An instance, with a node if a statement was sought, and otherwise a symbol.
pub(super) type Followed = Result<(u32, u32), Unbound>;

impl<'a> Linker<'a> {
    fn renamed(&self, among: Among, name: &str) -> Option<Spot> {
        let all = || Renames::of(self.units.iter().map(|it| (&*it.name, it.module.code())));
        let (module, index) = self.moves.renames.get_or_init(all).find(among, name)?;
        Some(Spot { module, index })
    }

    /// The module of that name, or else the game's whose `[was]` gives it.
    fn stated_module(&self, user: u32, name: &str) -> Option<u32> {
        let renamed = || Some(self.renamed(Among::Modules(""), name)?.module);
        self.find_module_named(user, name).or_else(renamed)
    }

    fn stated_symbol(&self, module: u32, kind: SymbolKind, name: &str) -> Option<u32> {
        let renamed = || Some(self.renamed(Among::Symbols(module, kind), name)?.index);
        self.code(module).find_symbol(kind, name).or_else(renamed)
    }

    fn trails(&self, user: u32) -> &Trails<'a> {
        self.moves.trails[self.origin(user)].get_or_init(|| self.search(self.origin(user)))
    }

    /// The module that stands, to a mod, for one that the game no longer has.
    pub(super) fn heir_of_module(&self, user: u32, name: &str) -> Option<u32> {
        (self.origin(user) != GAME).then_some(())?;
        self.stated_module(user, name).or_else(|| self.trails(user).heirs.get(name).copied())
    }

    /// Whether a mod may `use` a module in place of the one that it names.
    pub(super) fn starts_as(&self, user: u32, name: &str, used: u32) -> bool {
        let starts_there = |spot: Spot| {
            let code = self.code(spot.module);
            spot.module == used && code.symbols.at(spot.index).value == code.header().start
        };
        self.stated_module(user, name).is_some()
            || (self.trails(user).lost.get(&Reference::start_of(name)))
                .is_some_and(|lost| lost.found.is_some_and(|it| starts_there(it.spot)))
    }

    /// The name that a global has now, if a mod knows it by an earlier one.
    pub(super) fn renamed_global(
        &self,
        user: u32,
        kind: SymbolKind,
        name: &str,
    ) -> Option<&'a str> {
        (self.origin(user) != GAME).then_some(())?;
        let among = match kind {
            SymbolKind::Phrase => Among::Phrases,
            SymbolKind::Pool => Among::Pools,
            _ => Among::Globals,
        };
        let spot = self.renamed(among, name)?;
        Some(self.code(spot.module).symbol_name(spot.index))
    }

    /// Whether a name must be followed, given what was found under it. If a mod has lost a whole
    /// module, its heir may have other things of the same names.
    pub(super) fn may_have_moved<T>(&self, user: u32, found: &Result<T, Unbound>) -> bool {
        match found {
            _ if self.origin(user) == GAME => false,
            Ok(_) => self.moves.trails[self.origin(user)].get().is_some(),
            Err(unbound) => !matches!(unbound, Unbound::Quietly),
        }
    }

    /// Where a reference leads from the instance `root`, unless it means what it always did or
    /// the usual message tells why it fails.
    pub(super) fn follow_reference(
        &self,
        user: u32,
        reference: Reference<'a>,
        root: u32,
        reach: Reach,
    ) -> Option<Followed> {
        let lost = self.trails(user).lost.get(&reference)?;
        let missing = |cause: &str| {
            let (module, target) = (lost.module.to_owned(), reference.target());
            let message =
                format!("the module `{module}` has no {} `{target}`{cause}", reference.noun());
            Err(Unbound::Because(IssueKind::MissingTarget { module, target }, message))
        };
        let Some(Spot { module, index }) = lost.found.map(|found| found.spot) else {
            let is_adopted =
                lost.present.is_none() && self.trails(user).heirs.contains_key(reference.root);
            return is_adopted.then(|| missing(""));
        };
        if reference.kind != Import::STATEMENT && self.code(module).symbols.at(index).is_global() {
            return Some(Ok((module, index)));
        }
        let mut base = root;
        let is_reached =
            self.stated_module(user, reference.root).is_some() || reference.path.is_empty();
        let is_reached = is_reached
            && reference
                .aliases()
                .all(|alias| self.stated_use(base, alias).map(|it| base = it).is_some());
        let reach = if is_reached || lost.was_used_once { reach } else { Reach::Below };
        Some(match self.copy_near(base, module, reach) {
            Some(instance) => Ok((instance, index)),
            None if !is_reached => return None,
            None => missing(&format!(
                ": it has moved to `{}`, and no one use of that takes this one's place",
                self.name(module)
            )),
        })
    }

    fn stated_use(&self, user: u32, alias: &str) -> Option<u32> {
        let module = self.instance(user).module;
        let symbol = self.stated_symbol(module, SymbolKind::Use, alias)?;
        self.used(user, self.code(module).symbol_name(symbol))
    }

    /// Warns of what was followed on evidence that chance could also explain.
    pub(super) fn report_likely_moves(&mut self) {
        let all = self.moves.trails.iter().filter_map(OnceCell::get).flat_map(|it| &it.lost);
        let issues = Vec::from_iter(all.filter_map(|(reference, lost)| {
            let Spot { module, .. } = lost.found.filter(|found| !found.is_sure)?.spot;
            let message = format!(
                "the {} `{}` of `{}` is taken to have moved to `{}`, though no `[was]` says so",
                reference.noun(),
                reference.target(),
                lost.module,
                self.name(module)
            );
            Some(Issue::warning(IssueKind::Moved, self.line_in(lost.user, lost.line), message))
        }));
        issues.into_iter().for_each(|issue| self.report(issue));
    }
}
