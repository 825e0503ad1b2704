//! Refuses a mod that holds an earlier name which cannot be followed.
//!
//! A compiled variant or speaker is a text like any other, so nothing tells which texts to change.
//! And a mod that declares a global or pool would keep one of its own under the earlier name.

use rustc_hash::FxHashSet;

use super::{GAME, Issue, IssueKind, Linker};
use crate::format::*;
use crate::view::renames::{Among, variant_names};

/// Before a name, it makes the key of one that the game had given up when the mod was built.
pub(super) const GIVEN_UP: &str = "!";

/// A name that a mod holds, and that its game has changed.
pub(super) struct Outdated<'a> {
    pub old: &'a str,
    new: &'a str,
    noun: &'static str,
}

impl<'a> Linker<'a> {
    pub(in crate::link) fn refuse_outdated_names(&mut self) {
        let mut issues = Vec::new();
        for user in (0..self.units.len() as u32).filter(|&module| self.origin(module) != GAME) {
            let is_meant = |it: &Outdated| {
                self.code(user).landmark("", &[GIVEN_UP, it.old].concat()).is_some()
            };
            let outdated = self.outdated_names(user).into_iter().filter(|it| !is_meant(it));
            issues.extend(outdated.map(|Outdated { old, new, noun }| {
                let message = format!(
                    "`{}` has `{old}`, and the game has renamed that {noun} to `{new}`; \
                     the mod must be built again with the new name",
                    self.name(user)
                );
                Issue::error(IssueKind::Unresolved, self.line_in(user, 1), message)
            }));
        }
        issues.into_iter().for_each(|issue| self.report(issue));
    }

    pub(super) fn outdated_names(&self, user: u32) -> Vec<Outdated<'a>> {
        let code = self.code(user);
        let is_text =
            |op: &&Op| op.code() == OpCode::Constant && !BaseType::from_byte(op.mode).is_scalar();
        let texts =
            Vec::from_iter(code.ops.iter().filter(is_text).map(|it| code.text.at(it.run())));
        // A variant can only meet a value whose type the mod spells out somewhere.
        let is_enum = |it: &Import| it.kind == SymbolKind::Enum as u8;
        let signatures =
            code.imports.iter().map(|it| if is_enum(it) { it.name } else { it.signature });
        let signatures = signatures.chain(code.temps.iter().map(|it| it.ty));
        let signatures = signatures.chain(code.symbols.iter().map(|it| it.signature));
        let words =
            signatures.flat_map(|it| code.text.at(it).split([' ', ',', '(', ')', '<', '>']));
        let enums = code.symbols_of(SymbolKind::Enum).map(|it| code.symbol_name(it));
        let mut met = FxHashSet::default();
        let enums = words.chain(enums).chain(texts.iter().copied()).filter(|&it| met.insert(it));
        let enums = enums.flat_map(|name| self.renamed_variants(name));
        let mut variants = Vec::from_iter(enums);
        variants.retain(|it| texts.iter().any(|text| forms::same(text, it.old)));

        let renamed = |among: Among, noun: &'static str, old: &'a str| {
            let spot = self.renamed(among, old).filter(|it| self.origin(it.module) == GAME)?;
            let symbol = self.code(spot.module).symbols.at(spot.index);
            let new = self.code(spot.module).symbol_name(spot.index);
            self.games_global(symbol.kind(), old).is_none().then_some(Outdated { old, new, noun })
        };
        let characters = texts.iter().filter_map(|&it| renamed(Among::Characters, "character", it));
        let globals = code.symbols_of(SymbolKind::Global).map(|it| code.symbol_name(it));
        let globals = globals.filter_map(|it| renamed(Among::Globals, "global", it));
        let pools = code.symbols_of(SymbolKind::Pool).map(|it| code.symbol_name(it));
        let pools = pools.filter_map(|it| renamed(Among::Pools, "pool", it));
        variants.into_iter().chain(characters).chain(globals).chain(pools).collect()
    }

    /// The game's own declaration of a name that is visible everywhere.
    fn games_global(&self, kind: SymbolKind, name: &'a str) -> Option<Declared> {
        let declared = self.out.globals[self.globals.find(kind, name)? as usize];
        (self.origin(declared.instance) == GAME).then_some(declared)
    }

    fn renamed_variants(&self, of: &'a str) -> Vec<Outdated<'a>> {
        let Some(declared) = self.games_global(SymbolKind::Enum, of) else { return Vec::new() };
        // Any of its declarations may have the `[was]`.
        let game =
            (declared.instance..self.units.len() as u32).filter(|&it| self.origin(it) == GAME);
        let was = game.map(|module| self.code(module)).filter_map(|code| {
            Some(code.text.at(code.symbols.at(code.find_symbol(SymbolKind::Enum, of)?).was))
        });
        let pairs = was.flat_map(str::lines).filter_map(variant_names);
        pairs
            .filter(|it| it.0 != it.1)
            .map(|(old, new)| Outdated { old, new, noun: "variant" })
            .collect()
    }
}
