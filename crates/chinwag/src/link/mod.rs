//! The linker: joins modules, gives each use its own state, and applies overrides.
//!
//! It reads a module's names and the statements that overrides touch, so its work does not grow with
//! the amount of text. Only where there are temps or values to give does it read whole sections.

mod audit;
mod bindings;
mod borrowing;
mod chain;
mod globals;
mod guards;
mod instances;
mod layers;
mod misfits;
mod moved;
mod overrides;
mod pools;

pub(crate) use moved::surveyed;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::error::{Error, Issue, IssueKind, Location, refuse};
use crate::format::module::{Mod, Module, Package, unreadable};
use crate::format::sets::Bytes;
use crate::format::*;
use crate::order;
use crate::view::Linked;

/// Modules with the tables that join them.
#[derive(Clone)]
pub(crate) struct Joined {
    /// Every module, in the order of the link tables.
    pub package: Package,
    pub links: Bytes,
    pub issues: Vec<Issue>,
    /// The module, line and fingerprint of each `[over]` that is missing.
    pub stamps: Vec<(String, u32, u32)>,
    /// In a [`sketch`], each override that was applied, with its target.
    pub applied: Vec<(Pos, Pos)>,
}

/// The origin of the game's own modules. Mods count from 1, in load order.
const GAME: usize = 0;

struct Unit<'a> {
    name: String,
    module: &'a Module,
    origin: usize,
}

#[derive(Default)]
struct Linker<'a> {
    /// Sorted by name.
    units: Vec<Unit<'a>>,
    out: LinksBuilder,
    globals: globals::Globals<'a>,
    edits: chain::Edits,
    loans: borrowing::Loans,
    misfits: misfits::Misfits,
    moves: moved::Moves<'a>,
    issues: Vec<Issue>,
    reported: FxHashSet<Issue>,
    /// What lies beneath each `reword` and `replace`, for `fmt` to stamp.
    stamps: FxHashMap<(u32, u32), u32>,
    /// The module that a [`sketch`] is of.
    sketched: Option<u32>,
    linked_items: usize,
    longest_walk: usize,
}

pub(crate) fn link(game: &Package, mods: &[Mod]) -> Result<Joined, Error> {
    let mut names = FxHashSet::default();
    for Mod { name, .. } in mods {
        if name.is_empty() || name.contains([':', '|', '@']) {
            refuse!(
                "`{name}` cannot be a mod's name, which needs some letters and no `:`, `|` or `@`"
            );
        } else if !names.insert(name) {
            refuse!("two mods are named `{name}`");
        }
    }
    let mut active: Vec<&Mod> = mods.iter().collect();
    let mut left_out = Vec::new();
    loop {
        let mut parts = link_what_fits(game, &active)?;
        let blamed = |issue: &Issue| mod_of(&issue.location.module).map(str::to_owned);
        let errors = parts.issues.iter().filter(|issue| issue.is_error);
        let Some(broken) = errors.clone().map(blamed).min() else {
            left_out.append(&mut parts.issues);
            return Ok(Joined { issues: left_out, ..parts });
        };
        let named = active.iter().position(|each| Some(&each.name) == broken.as_ref());
        let Some(position) = named.or_else(|| first_to_break(game, &active)) else {
            left_out.append(&mut parts.issues);
            return Err(Error::Link(left_out));
        };
        let name = &active.remove(position).name;
        left_out.extend(errors.filter(|issue| blamed(issue) == broken).map(|issue| Issue {
            message: format!("the mod `{name}` is left out: {}", issue.message),
            ..issue.clone()
        }));
    }
}

/// Some overrides are only seen not to fit once all are in place. It then links again without them.
fn link_what_fits(game: &Package, mods: &[&Mod]) -> Result<Joined, Error> {
    const MOST_TRIES: usize = 8;
    let (mut misfits, mut tries) = (misfits::Misfits::default(), 1);
    loop {
        let known = misfits.len();
        let mut linker = Linker { misfits, ..Linker::new(game, mods) };
        let joined = linker.run(game)?;
        // Each is also an error, which stands if this was the last try.
        if linker.misfits.len() == known || tries == MOST_TRIES {
            return Ok(joined);
        }
        (misfits, tries) = (linker.misfits, tries + 1);
    }
}

/// Applies the overrides within one module's tree of uses, and no more: see [`Story::sketch`].
///
/// [`Story::sketch`]: crate::Story::sketch
pub(crate) fn sketch(game: &Package, mods: &[Mod], module: &str) -> Option<Joined> {
    let linker = Linker::new(game, &Vec::from_iter(mods));
    let module = linker.units.iter().position(|unit| unit.name == module)?;
    Linker { sketched: Some(module as u32), ..linker }.run(game).ok()
}

/// The name of the mod that a module belongs to.
fn mod_of(module: &str) -> Option<&str> {
    module.split_once(':').map(|(origin, _)| origin)
}

/// The mod with which a game that is sound by itself first has an error in its own modules.
fn first_to_break(game: &Package, mods: &[&Mod]) -> Option<usize> {
    let is_broken = |count: &usize| {
        let is_games = |issue: &Issue| mod_of(&issue.location.module).is_none();
        let parts = link_what_fits(game, &mods[..*count]);
        parts.is_ok_and(|parts| parts.issues.iter().any(|issue| issue.is_error && is_games(issue)))
    };
    (0..mods.len()).find(is_broken).unwrap_or(mods.len()).checked_sub(1)
}

impl<'a> Linker<'a> {
    fn new(game: &'a Package, mods: &[&'a Mod]) -> Self {
        let mut units = Vec::new();
        let packages = mods.iter().map(|each| (format!("{}:", each.name), &each.package));
        for (origin, (prefix, package)) in
            [(String::new(), game)].into_iter().chain(packages).enumerate()
        {
            let unit = |module: &'a Module| Unit {
                name: [&prefix, module.name()].concat(),
                module,
                origin,
            };
            // Reversed, so that the last module of a name is the one that survives.
            units.extend(package.modules.iter().rev().map(unit));
        }
        order::sort(&mut units, |a, b| a.name.cmp(&b.name));
        units.dedup_by(|a, b| a.name == b.name);
        let longest_walk = units.iter().map(|unit| unit.module.code().nodes.len() * 2).sum();
        Self { units, longest_walk, moves: moved::Moves::for_mods(mods.len()), ..Self::default() }
    }

    fn run(&mut self, game: &Package) -> Result<Joined, Error> {
        for unit in &self.units {
            let name = self.out.add_text(&unit.name);
            self.out.members.push(Member { name });
        }
        self.out.totals.push(Totals::default());
        let is_whole = self.sketched.is_none();
        if is_whole {
            self.merge_globals();
            self.refuse_outdated_names();
        }
        if self.expand_uses() {
            self.apply_layers();
            self.write_splices();
            if is_whole {
                self.bind_imports();
                self.fill_pools();
            }
            self.report_likely_moves();
        }
        let modules: Vec<_> = self.units.iter().map(|unit| unit.module.clone()).collect();
        let links = self.out.to_bytes();
        let tables = Links::read(&links).and_then(|links| Linked::new(&modules, links));
        if is_whole {
            self.audit(&tables.ok_or_else(unreadable)?);
        }
        order::sort(&mut self.issues, |a, b| a.location.cmp(&b.location));
        let stamps = self.stamps.iter().map(|(&(module, node), &stamp)| {
            (
                self.units[module as usize].name.clone(),
                self.units[module as usize].module.line_of(node),
                stamp,
            )
        });
        Ok(Joined {
            stamps: stamps.collect(),
            package: Package { modules, start: game.start.clone() },
            links: Bytes::new(links),
            issues: std::mem::take(&mut self.issues),
            applied: if is_whole { Vec::new() } else { std::mem::take(&mut self.edits.applied) },
        })
    }

    fn code(&self, module: u32) -> &'a Code<'a> {
        self.units[module as usize].module.code()
    }

    fn name(&self, module: u32) -> &str {
        &self.units[module as usize].name
    }

    fn origin(&self, module: u32) -> usize {
        self.units[module as usize].origin
    }

    fn instance(&self, instance: u32) -> Instance {
        self.out.instances[instance as usize]
    }

    fn module_of(&self, pos: Pos) -> u32 {
        self.instance(pos.instance).module
    }

    fn code_at(&self, pos: Pos) -> &'a Code<'a> {
        self.code(self.module_of(pos))
    }

    fn node(&self, pos: Pos) -> Node {
        self.code_at(pos).nodes.at(pos.node)
    }

    /// Modules in load order: the game's, then each mod's.
    fn load_order(&self) -> Vec<u32> {
        let mut modules: Vec<u32> = (0..self.units.len() as u32).collect();
        order::sort(&mut modules, |&a, &b| self.origin(a).cmp(&self.origin(b)));
        modules
    }

    /// The module that `user` means by a name, which for a mod may be an earlier one.
    fn find_module(&self, user: u32, name: &str) -> Option<u32> {
        self.find_module_named(user, name).or_else(|| self.heir_of_module(user, name))
    }

    /// The module that has a name now: one of the user's own mod, or else of the game.
    fn find_module_named(&self, user: u32, name: &str) -> Option<u32> {
        let exact =
            |name: &str| self.units.binary_search_by(|unit| unit.name.as_str().cmp(name)).ok();
        let find = |name: &str| forms::find(name, exact);
        let own = mod_of(self.name(user)).and_then(|origin| find(&format!("{origin}:{name}")));
        own.or_else(|| find(name)).map(|module| module as u32)
    }

    fn line_in(&self, module: u32, line: u32) -> Location {
        self.code(module).location(self.name(module), line)
    }

    fn location(&self, pos: Pos) -> Location {
        let module = self.module_of(pos);
        self.line_in(module, self.units[module as usize].module.line_of(pos.node))
    }

    /// Reports an issue once, however many uses meet it.
    fn report(&mut self, issue: Issue) {
        if self.reported.insert(issue.clone()) {
            self.issues.push(issue);
        }
    }

    /// Explains that a name is missing; in a mod, the likely reason is the wrong game.
    fn not_found(&self, user: u32, what: &str) -> String {
        let user_name = self.name(user);
        match self.origin(user) {
            GAME => format!("`{user_name}` needs {what}, which the story does not have"),
            _ => format!(
                "`{user_name}` needs {what}, which this game does not have; \
                 it was made for another game, or for another version"
            ),
        }
    }
}
