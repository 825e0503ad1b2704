//! A linked story.

mod language;

use std::fmt;
use std::sync::Arc;

use language::Chosen;

use crate::error::{Error, Issue};
use crate::format::Links;
use crate::format::module::{Mod, Package, unreadable};
use crate::format::sets::Bytes;
use crate::link::{self, Joined};
use crate::view::{Data, Linked, Pos, Role, Translation};

struct Parts {
    joined: Joined,
    chosen: Option<Chosen>,
}

self_cell::self_cell!(
    struct StoryCell {
        owner: Parts,
        #[covariant]
        dependent: Linked,
    }
);

/// Everything that a game's scripts say. It never changes, and its clones share one copy.
#[derive(Clone)]
pub struct Story(Arc<StoryCell>);

impl Story {
    /// Loads a `.wagc` file, after checking that it is whole. The bytes are used in place, so
    /// they may be a [`Buffer`](crate::Buffer), a mapped file or `include_bytes!`.
    pub fn from_bytes(bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Result<Self, Error> {
        match Package::read(Bytes::new(bytes))? {
            (package, Some(links)) => {
                let (issues, stamps, applied) = Default::default();
                Self::new(Joined { package, links, issues, stamps, applied }, None)
            }
            (package, None) => Self::link(&package, &[]),
        }
    }

    /// Joins a game's modules and its mods, given in load order.
    ///
    /// Only a mistake in the game itself is an error. An override that does not fit across mods
    /// is skipped, and a mod that does not fit at all is left out: see [`Self::issues`].
    pub fn link(game: &Package, mods: &[Mod]) -> Result<Self, Error> {
        Self::new(link::link(game, mods)?, None)
    }

    /// One module and all that it uses, with their overrides and patches applied in spite of any
    /// errors or missing params. It is for showing: no name is bound, so it cannot play.
    #[doc(hidden)]
    pub fn sketch(game: &Package, mods: &[Mod], module: &str) -> Option<Self> {
        Self::new(link::sketch(game, mods, module)?, None).ok()
    }

    /// Each override that fits a [sketch](Self::sketch), with its target, in the order applied.
    #[doc(hidden)]
    pub fn applied_overrides(&self) -> &[(Pos, Pos)] {
        &self.joined().applied
    }

    /// This story's links over a game that the compiler knows to differ only in its words.
    #[doc(hidden)]
    pub fn reworded(&self, game: &Package) -> Result<Self, Error> {
        // Copied, since stories that share their tables are taken to share their scripts.
        let links = Bytes::new(self.joined().links.get().to_vec());
        let joined = Joined { package: game.clone(), links, ..self.joined().clone() };
        Self::new(joined, self.chosen().cloned())
    }

    fn new(joined: Joined, chosen: Option<Chosen>) -> Result<Self, Error> {
        let cell = StoryCell::try_new(Parts { joined, chosen }, |parts| {
            let Joined { package, links, .. } = &parts.joined;
            let links = Links::read(links.get()).ok_or_else(unreadable)?;
            let mut linked = Linked::new(&package.modules, links).ok_or_else(unreadable)?;
            let chosen = parts.chosen.as_ref().filter(|chosen| !chosen.languages.is_empty());
            linked.translation = chosen.map(|chosen| Translation::new(&linked, &chosen.languages));
            Ok::<_, Error>(linked)
        })?;
        Ok(Self(Arc::new(cell)))
    }

    fn with(&self, chosen: Chosen) -> Self {
        Self::new(self.joined().clone(), Some(chosen)).expect("these tables have been read before")
    }

    fn joined(&self) -> &Joined {
        &self.0.borrow_owner().joined
    }

    fn chosen(&self) -> Option<&Chosen> {
        self.0.borrow_owner().chosen.as_ref()
    }

    /// A `.wagc` file that needs no linking when it is loaded.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.joined().package.write(self.joined().links.get())
    }

    /// The game's own modules, to link again with other mods.
    pub fn game(&self) -> Package {
        let (package, linked) = (&self.joined().package, self.linked());
        let modules = (0..).zip(&package.modules);
        let own = modules.filter(|&(index, module)| linked.module_name(index) == module.name());
        Package { modules: own.map(|(_, module)| module.clone()).collect(), ..package.clone() }
    }

    /// What the linker has to report: skipped overrides, conflicts, stale rewords and mods that
    /// were left out.
    pub fn issues(&self) -> &[Issue] {
        &self.joined().issues
    }

    /// The modules at which a talk can start, sorted by name.
    pub fn modules(&self) -> impl Iterator<Item = &str> {
        let shared = self.linked().shared_copies();
        let startable = shared.filter(|it| it.role() == Role::Shared && it.start().is_some());
        startable.map(|instance| instance.module_name())
    }

    /// Where a talk starts when the host names no place: the project's `start` setting, or else
    /// its only module that can be started.
    pub fn default_start(&self) -> Option<&str> {
        let only = || {
            let mut own = self.modules().filter(|name| !name.contains(':'));
            own.next().filter(|_| own.next().is_none())
        };
        self.joined().package.start.as_deref().or_else(only)
    }

    /// The data of a module (`orloth`), section (`orloth.hub`) or statement (`orloth@greeting`).
    pub fn data(&self, at: &str) -> Result<Data<'_>, Error> {
        let linked = self.linked();
        if let Some(instance) = linked.find_instance(at) {
            return Ok(linked.instance(instance).data());
        }
        Ok(linked.at(linked.find_place(at)?).own_data())
    }

    /// The data of a declared character, by its name in the script.
    pub fn character_data(&self, character: &str) -> Option<Data<'_>> {
        Some(self.linked().character(character)?.data())
    }

    /// A freshly compiled mod, with a record of its game by which to follow what moves there later.
    #[doc(hidden)]
    pub fn surveyed(own: &Mod, game: &Package) -> Package {
        crate::link::surveyed(own, game)
    }

    /// For each `reword` and `replace` with no `over` stamp: its module, its line, and the stamp.
    #[doc(hidden)]
    pub fn missing_stamps(&self) -> &[(String, u32, u32)] {
        &self.joined().stamps
    }

    /// What it says, for tools.
    #[inline]
    pub fn linked(&self) -> &Linked<'_> {
        self.0.borrow_dependent()
    }

    #[inline]
    pub(crate) fn is(&self, other: &Story) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// Whether they differ in nothing but language.
    #[cold]
    pub(crate) fn has_scripts_of(&self, other: &Story) -> bool {
        std::ptr::eq(self.joined().links.get(), other.joined().links.get())
    }
}

impl fmt::Debug for Story {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Story").field("modules", &self.linked().module_count()).finish()
    }
}
