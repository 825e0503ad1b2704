//! What a save records of its story, so that a later one can tell what has moved from what is new.
//!
//! Without it, a mark of a deleted `tib@hello` could not be told from one that has moved to the
//! `maud@hello` that was there all along.

use std::borrow::Cow;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::{At, Instance, Linked, Term};
use crate::format::ids::Ids;
use crate::format::{Code, OpCode, Root, SymbolKind, forms};

/// Before a section's name, it makes a key. A statement's key is its id.
pub(crate) const SECTION: &str = "=";
/// Before a variable's name, it makes a key.
pub(crate) const VARIABLE: &str = "$";
/// Before a section's name in [`Census::watched`], it says that being entered spends the section.
pub(crate) const SPENT_SECTION: &str = "!";

/// Lists of names, packed once for all the saves of a story.
#[derive(Default)]
pub(crate) struct Census {
    pub modules: Ids<'static>,
    /// `user@alias@module` for each use, and `user@@module` for each shared copy that is named.
    pub ties: Ids<'static>,
    /// The keys that stand in more than one module.
    pub shared: Ids<'static>,
    /// `module@key` for each statement or section whose having played makes a difference.
    pub watched: Ids<'static>,
}

/// The modules that have each key: a statement's id, `=section` or `$variable`.
pub struct Homes(FxHashMap<u64, Vec<u32>>);

impl Homes {
    /// It may give a module that lacks the key, though hardly ever.
    pub fn of(&self, key: &str) -> &[u32] {
        self.0.get(&hash(key.as_bytes())).map_or(&[], Vec::as_slice)
    }
}

fn hash(key: &[u8]) -> u64 {
    let composed = (!key.is_ascii()).then(|| forms::composed(str::from_utf8(key).unwrap_or("")));
    FxBuildHasher.hash_one(composed.as_deref().map_or(key, str::as_bytes))
}

/// The key of each statement, phrase, section and variable of a module.
fn keys<'s>(code: &'s Code<'s>) -> impl Iterator<Item = Cow<'s, [u8]>> {
    let ids = (0..code.ids.len() as u32).map(|node| code.id_bytes(node));
    let ids = ids.filter(|id| !id.is_empty() && !id.starts_with(SECTION.as_bytes()));
    let named = move |(kind, sign): (SymbolKind, &'static str)| {
        code.symbols_of(kind)
            .map(move |it| [sign, code.symbol_name(it)].concat().into_bytes().into())
    };
    let kinds = [
        (SymbolKind::Section, SECTION),
        (SymbolKind::Var, VARIABLE),
        (SymbolKind::Global, VARIABLE),
    ];
    let ids = ids.chain(code.former_ids().map(|(old, _)| old.as_bytes()));
    ids.map(Cow::from).chain(kinds.into_iter().flat_map(named))
}

impl<'s> Linked<'s> {
    pub(crate) fn census(&'s self) -> &'s Census {
        self.census.get_or_init(|| {
            let mut census = Census { shared: self.shared_keys(), ..Census::default() };
            for module in self.instances().take(self.codes.len()) {
                census.modules.push(module.module_name().as_bytes());
                for (alias, other) in module.links() {
                    let tie = [module.module_name(), alias, other.module_name()].join("@");
                    census.ties.push(tie.as_bytes());
                }
            }
            self.watched().into_iter().for_each(|name| census.watched.push(name.as_bytes()));
            census
        })
    }

    /// An index by which to find what has moved to another module. It takes a pass over the story.
    pub fn homes(&self) -> Homes {
        let mut homes = FxHashMap::<_, Vec<u32>>::default();
        for (module, code) in (0..).zip(&self.codes) {
            keys(code).for_each(|key| homes.entry(hash(&key)).or_default().push(module));
        }
        Homes(homes)
    }

    fn shared_keys(&self) -> Ids<'static> {
        let (mut shared, mut counts) = (Ids::default(), FxHashMap::<u64, u8>::default());
        for key in self.codes.iter().filter(|_| self.codes.len() > 1).flat_map(keys) {
            let count = counts.entry(hash(&key)).or_default();
            *count = count.saturating_add(1);
            if *count == 2 {
                shared.push(&key);
            }
        }
        shared
    }

    fn watched(&'s self) -> Vec<String> {
        let (mut names, mut known) = (Vec::new(), FxHashSet::default());
        let mut add = |target: At, sign: &str| {
            let (home, is_spent) = (target.instance(), sign == SPENT_SECTION);
            if known.insert((home.module(), target.pos.node, is_spent)) {
                let key = target.section().map_or(["", target.id()], |it| [sign, it.name()]);
                names.push([home.module_name(), "@", key[0], key[1]].concat());
            }
        };
        let asking = |code: &Code| {
            let ops = (0..).zip(code.ops.iter());
            let asks = ops.filter(|(_, op)| matches!(op.code(), OpCode::Seen | OpCode::Visits));
            Vec::from_iter(asks.map(|(number, _)| number))
        };
        let asking = Vec::from_iter(self.codes.iter().map(asking));
        for instance in self.instances() {
            for &number in asking.get(instance.module() as usize).into_iter().flatten() {
                if let Term::Seen(target) | Term::Visits(target) =
                    instance.expression(number).term()
                {
                    add(target, SECTION);
                }
            }
        }
        for module in self.instances().take(self.codes.len()) {
            let sections = module.declarations(SymbolKind::Section).map(|it| it.statement());
            for section in sections.filter(|it| it.own_once().is_some_and(|once| once.is_lasting()))
            {
                add(section, SPENT_SECTION);
            }
        }
        names
    }
}

impl<'s> Instance<'s> {
    /// The shared copy of each module that it uses, with the alias, and of each module whose shared
    /// copy it names, with none.
    pub(crate) fn links(self) -> Vec<(&'s str, Self)> {
        let (code, mut known) = (self.code(), FxHashSet::default());
        let uses = self.declarations(SymbolKind::Use).map(|it| (it.name(), it.definition()));
        let imports =
            code.imports.iter().filter(|import| Root::from_byte(import.root) == Root::Module);
        let named = imports.map(|import| ("", code.text.at(import.module)));
        let links = uses.chain(named).filter(|&link| known.insert(link));
        links.filter_map(|(alias, module)| Some((alias, self.module_named(module)?))).collect()
    }
}
