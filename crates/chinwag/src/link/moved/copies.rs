//! Which instance of a module takes over what has moved there from an instance of another.

use std::cell::{OnceCell, RefCell};
use std::iter::successors;

use rustc_hash::{FxHashMap, FxHashSet};

use super::survey::WHOLE;
use super::{GAME, Linker};
use crate::format::*;

/// How far from the old instance the new one may be.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::link) enum Reach {
    /// Among its own uses, since no other user of the module is meant.
    Below,
    /// Anywhere that no other use of the old module leads as well.
    Own,
    /// Anywhere.
    Shared,
}

#[derive(Default)]
pub(super) struct Copies {
    /// By module, the instances that the game's uses make.
    used: OnceCell<FxHashMap<u32, Vec<u32>>>,
    ties: OnceCell<AllTies>,
    /// By module.
    below: RefCell<FxHashMap<u32, Counts>>,
}

/// By instance, how many copies of a module are at or below it, and the last.
type Counts = FxHashMap<u32, (usize, u32)>;

/// How the game's other modules come to one.
#[derive(Clone, Copy, Default)]
pub(super) struct Ties {
    pub uses: u32,
    /// Whether any names its shared copy.
    pub is_named: bool,
}

#[derive(Default)]
struct AllTies {
    by_module: FxHashMap<u32, Ties>,
    /// Each module, with one that it uses or names.
    pairs: FxHashSet<(u32, u32)>,
}

impl Linker<'_> {
    fn all_ties(&self) -> &AllTies {
        self.moves.copies.ties.get_or_init(|| {
            let mut all = AllTies::default();
            for user in (0..self.units.len() as u32).filter(|&module| self.origin(module) == GAME) {
                let code = self.code(user);
                let uses = code
                    .symbols_of(SymbolKind::Use)
                    .map(|it| (code.symbols.at(it).signature, true));
                let named =
                    code.imports.iter().filter(|it| Root::from_byte(it.root) == Root::Module);
                for (name, is_use) in uses.chain(named.map(|it| (it.module, false))) {
                    let Some(module) = self.find_module_named(user, code.text.at(name)) else {
                        continue;
                    };
                    let ties = all.by_module.entry(module).or_default();
                    ties.uses += u32::from(is_use);
                    ties.is_named |= !is_use && module != user;
                    all.pairs.insert((user, module));
                }
            }
            all
        })
    }

    pub(super) fn ties(&self, module: u32) -> Ties {
        self.all_ties().by_module.get(&module).copied().unwrap_or_default()
    }

    pub(super) fn is_tied(&self, user: u32, module: u32) -> bool {
        self.all_ties().pairs.contains(&(user, module))
    }

    fn lineage(&self, instance: u32) -> impl Iterator<Item = u32> {
        successors(Some(instance), |&it| {
            Some(self.instance(it).parent).filter(|&parent| parent < it)
        })
    }

    fn used_copies(&self, module: u32) -> &[u32] {
        let all = self.moves.copies.used.get_or_init(|| {
            let (mut used, mut is_games) = (FxHashMap::<_, Vec<_>>::default(), Vec::new());
            for (index, it) in (0..).zip(&self.out.instances) {
                let is_own = is_games
                    .get(it.parent as usize)
                    .copied()
                    .unwrap_or(self.origin(it.module) == GAME);
                is_games.push(is_own);
                if is_own && it.role() == Role::Used {
                    used.entry(it.module).or_default().push(index);
                }
            }
            used
        });
        all.get(&module).map_or(&[], Vec::as_slice)
    }

    fn copies_below(&self, module: u32, above: u32) -> (usize, u32) {
        let mut all = self.moves.copies.below.borrow_mut();
        let counts = all.entry(module).or_insert_with(|| {
            let mut counts = Counts::default();
            let is_copy = |it: &Instance| {
                it.module == module && matches!(it.role(), Role::Shared | Role::Used)
            };
            for (copy, _) in (0..).zip(&self.out.instances).filter(|(_, it)| is_copy(it)) {
                for above in self.lineage(copy) {
                    let (count, last) = counts.entry(above).or_default();
                    (*count, *last) = (*count + 1, copy);
                }
            }
            counts
        });
        counts.get(&above).copied().unwrap_or_default()
    }

    /// The instance of `module` that is nearest to `base`, if one is.
    pub(super) fn copy_near(&self, base: u32, module: u32, reach: Reach) -> Option<u32> {
        let old = self.instance(base).module;
        if old == module {
            return (self.instance(base).role() != Role::Dormant).then_some(base);
        }
        for above in self.lineage(base) {
            let is_own = || above == base || self.copies_below(old, above).0 == 1;
            match self.copies_below(module, above) {
                (0, _) if reach == Reach::Below => return None,
                (0, _) => {}
                // It names the shared copy, and so does not mean its user's use.
                _ if above != base && self.is_tied(old, module) => break,
                (1, copy) => return (reach == Reach::Shared || is_own()).then_some(copy),
                _ => return None,
            }
        }
        let is_shared = self.instance(module).role() == Role::Shared;
        let copy = match self.used_copies(module) {
            _ if is_shared && self.is_tied(old, module) => module,
            [] if is_shared => module,
            &[copy] if !self.ties(module).is_named => copy,
            _ => return None,
        };
        (reach == Reach::Shared || self.used_copies(old).len() <= 1).then_some(copy)
    }

    /// The use that plays in place of a shared copy which a mod names, if the game has made it one.
    pub(in crate::link) fn use_for_shared_copy(
        &self,
        user: u32,
        name: &str,
        module: u32,
    ) -> Option<u32> {
        let then = self.code(user).landmark(name, WHOLE)?.numbers;
        (then[Landmark::IS_NAMED] != 0 && then[Landmark::USES] == 0).then_some(())?;
        let &[copy] = self.used_copies(module) else { return None };
        (!self.ties(module).is_named).then_some(copy)
    }
}
