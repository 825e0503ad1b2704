//! A linked story.

use std::fmt;
use std::sync::Arc;

use crate::event::Data;
use crate::format::{Links, NONE, Role};
use crate::language::Chosen;
use crate::link::{self, Issue};
use crate::linked::{Linked, Translation};
use crate::module::{Bytes, unreadable};
use crate::{Error, Mod, Package};

#[derive(Clone)]
pub(crate) struct Parts {
    /// Every module, in the order of the link tables.
    pub package: Package,
    pub links: Bytes,
    pub issues: Vec<Issue>,
    pub stamps: Vec<(String, u32, u32)>,
    pub chosen: Option<Chosen>,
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
                let (issues, stamps, chosen) = Default::default();
                Self::new(Parts { package, links, issues, stamps, chosen })
            }
            (package, None) => Self::link(&package, &[]),
        }
    }

    /// Joins a game's modules and its mods, given in load order.
    ///
    /// Only a mistake in the game itself is an error. An override that does not fit across mods
    /// is skipped, and a mod that does not fit at all is left out: see [`Self::issues`].
    pub fn link(game: &Package, mods: &[Mod]) -> Result<Self, Error> {
        link::link(game, mods)
    }

    /// This story's links over a game that the compiler knows to differ only in its words.
    #[doc(hidden)]
    pub fn reworded(&self, game: &Package) -> Result<Self, Error> {
        let parts = self.0.borrow_owner().clone();
        // Copied, since stories that share their tables are taken to share their scripts.
        let links = Bytes::new(parts.links.get().to_vec());
        Self::new(Parts { package: game.clone(), links, ..parts })
    }

    pub(crate) fn new(parts: Parts) -> Result<Self, Error> {
        let cell = StoryCell::try_new(parts, |parts| {
            let links = Links::read(parts.links.get()).ok_or_else(unreadable)?;
            let mut linked = Linked::new(&parts.package.modules, links).ok_or_else(unreadable)?;
            let chosen = parts.chosen.as_ref().filter(|chosen| !chosen.languages.is_empty());
            linked.translation = chosen.map(|chosen| Translation::new(&linked, &chosen.languages));
            Ok::<_, Error>(linked)
        })?;
        Ok(Self(Arc::new(cell)))
    }

    pub(crate) fn with(&self, chosen: Chosen) -> Self {
        let parts = Parts { chosen: Some(chosen), ..self.0.borrow_owner().clone() };
        Self::new(parts).expect("these tables have been read before")
    }

    pub(crate) fn chosen(&self) -> Option<&Chosen> {
        self.0.borrow_owner().chosen.as_ref()
    }

    /// A `.wagc` file that needs no linking when it is loaded.
    pub fn to_bytes(&self) -> Vec<u8> {
        let parts = self.0.borrow_owner();
        parts.package.write(parts.links.get())
    }

    /// The game's own modules, to link again with other mods.
    pub fn game(&self) -> Package {
        let (package, linked) = (&self.0.borrow_owner().package, self.linked());
        let modules = (0..).zip(&package.modules);
        let own = modules.filter(|&(index, module)| linked.module_name(index) == module.name());
        Package { modules: own.map(|(_, module)| module.clone()).collect(), ..package.clone() }
    }

    /// What the linker has to report: skipped overrides, conflicts, stale rewords and mods that
    /// were left out.
    pub fn issues(&self) -> &[Issue] {
        &self.0.borrow_owner().issues
    }

    /// The modules at which a talk can start, sorted by name.
    pub fn modules(&self) -> impl Iterator<Item = &str> {
        let linked = self.linked();
        (0..linked.module_count())
            .filter(|&module| linked.instance(module).role() == Role::Shared)
            .filter(|&module| linked.code(module).header().start != NONE)
            .map(|module| linked.module_name(module))
    }

    /// Where a talk starts when the host names no place: the project's `start` setting, or else
    /// its only module that can be started.
    pub fn default_start(&self) -> Option<&str> {
        let only = || {
            let mut own = self.modules().filter(|name| !name.contains(':'));
            own.next().filter(|_| own.next().is_none())
        };
        self.0.borrow_owner().package.start.as_deref().or_else(only)
    }

    /// The data of a module (`orloth`), section (`orloth.hub`) or statement (`orloth@greeting`).
    pub fn data(&self, at: &str) -> Result<Data<'_>, Error> {
        let linked = self.linked();
        if let Some(instance) = linked.find_instance(at) {
            let code = linked.code_of(instance);
            return Ok(Data::of(code, code.header().detail));
        }
        let found = linked.at(linked.find_place(at)?);
        Ok(Data::of(found.code, found.node.detail))
    }

    /// The data of a declared character, by its name in the script.
    pub fn character_data(&self, character: &str) -> Option<Data<'_>> {
        let (module, symbol) = self.linked().character(character)?;
        Some(Data::of(self.linked().code(module), symbol.value))
    }

    /// For each `reword` and `replace` with no `over` stamp: its module, its line, and the stamp.
    #[doc(hidden)]
    pub fn missing_stamps(&self) -> &[(String, u32, u32)] {
        &self.0.borrow_owner().stamps
    }

    #[doc(hidden)]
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
        std::ptr::eq(self.0.borrow_owner().links.get(), other.0.borrow_owner().links.get())
    }
}

impl fmt::Debug for Story {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Story").field("modules", &self.linked().module_count()).finish()
    }
}
