//! What a save records of its story, so that a later one can tell what has moved from what is new.
//!
//! Without it, a mark of a deleted `tib@hello` could not be told from one that has moved to the
//! `maud@hello` that was there all along.

use std::borrow::Cow;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::{At, Destination, Instance, Linked, Statement, Term};
use crate::format::ids::Ids;
use crate::format::{Code, Node, NodeKind, OpCode, Root, SymbolKind, fingerprint, forms};

/// Before a section's name, it makes a key. A statement's key is its id.
pub(crate) const SECTION: &str = "=";
/// Before a variable's name, it makes a key.
pub(crate) const VARIABLE: &str = "$";

/// Begins a remark on a key that `seen()` or `visits()` reads.
pub(crate) const WATCHED: &str = "?";
/// Begins a remark on a section that being entered spends.
pub(crate) const SPENT_BY_ENTRY: &str = "!";
/// Begins a remark on a call that holds a once-mark, rank or cooldown: its id, the section that it
/// calls, and that section's first stamped statement, with a `^` for each holder to go out by.
pub(crate) const LEADS_TO: &str = ">";

/// Worked out once for all the saves of a story.
#[derive(Default)]
pub(crate) struct Census {
    /// `name@print@ties` for each module. The print is its [`Linked::print_of`] in hex. A tie is
    /// `alias=n` for a use of module `n`, and `=n` for naming its shared copy.
    pub modules: Ids<'static>,
    /// The lasting keys that stand in more than one module.
    pub shared: Ids<'static>,
    /// By module, what a save is to remark on some nodes if they have played.
    pub remarks: Vec<Vec<(u32, String)>>,
}

/// The modules that have each key: a statement's id, `=section` or `$variable`.
pub struct Homes(FxHashMap<u64, Vec<u32>>);

impl Homes {
    pub(crate) fn new<'s>(codes: impl Iterator<Item = &'s Code<'s>>) -> Self {
        let mut homes = FxHashMap::<_, Vec<u32>>::default();
        for (module, code) in (0..).zip(codes) {
            let former = symbols(code).flat_map(|(sign, symbol)| {
                let names = code.text.at(code.symbols.at(symbol).was).lines();
                names.map(move |name| Cow::from([sign, name].concat().into_bytes()))
            });
            let former_ids = code.former_ids().map(|(old, _)| Cow::from(old.as_bytes()));
            for key in keys(code, |_| true).chain(former).chain(former_ids) {
                let modules = homes.entry(hash(&key)).or_default();
                modules.extend((modules.last() != Some(&module)).then_some(module));
            }
        }
        Self(homes)
    }

    /// It also gives those that have the key as a former name, and hardly ever one that lacks it.
    pub fn of(&self, key: &str) -> &[u32] {
        self.0.get(&hash(key.as_bytes())).map_or(&[], Vec::as_slice)
    }
}

fn hash(key: &[u8]) -> u64 {
    let composed = (!key.is_ascii()).then(|| forms::composed(str::from_utf8(key).unwrap_or("")));
    FxBuildHasher.hash_one(composed.as_deref().map_or(key, str::as_bytes))
}

/// Each section and variable of a module, with the sign of its key.
fn symbols<'s>(code: &'s Code<'s>) -> impl Iterator<Item = (&'static str, u32)> {
    let kinds = [
        (SymbolKind::Section, SECTION),
        (SymbolKind::Var, VARIABLE),
        (SymbolKind::Global, VARIABLE),
    ];
    kinds.into_iter().flat_map(|(kind, sign)| code.symbols_of(kind).map(move |it| (sign, it)))
}

/// The key of each section and variable of a module, and of each statement that fits.
fn keys<'s>(code: &'s Code<'s>, fits: fn(Node) -> bool) -> impl Iterator<Item = Cow<'s, [u8]>> {
    let nodes = (0..code.ids.len() as u32).filter(move |&node| fits(code.nodes.at(node)));
    let ids = nodes.map(|node| code.id_bytes(node));
    let ids = ids.filter(|id| !id.is_empty() && !id.starts_with(SECTION.as_bytes()));
    let named = symbols(code).map(|(sign, it)| [sign, code.symbol_name(it)].concat().into_bytes());
    ids.map(Cow::from).chain(named.map(Cow::from))
}

/// The id of any other comes from its words, and so is in many modules by chance.
fn is_lasting(node: Node) -> bool {
    node.has(Node::TRACKED) || node.kind() == NodeKind::Phrase
}

impl<'s> Linked<'s> {
    pub(crate) fn census(&'s self) -> &'s Census {
        self.census.get_or_init(|| {
            let (mut shared, mut counts) = (Ids::default(), FxHashMap::<u64, u8>::default());
            let codes = self.codes.iter().filter(|_| self.codes.len() > 1);
            counts.reserve(codes.clone().map(|code| code.ids.len()).sum());
            // Few are shared, so this table stays in the cache.
            let mut repeated = FxHashSet::default();
            for key in codes.flat_map(|code| keys(code, is_lasting)) {
                let count = counts.entry(hash(&key)).or_default();
                *count = count.saturating_add(1);
                if *count == 2 {
                    shared.push(&key);
                    repeated.insert(hash(&key));
                }
            }
            let mut modules = Ids::default();
            for module in self.instances().take(self.codes.len()) {
                let print = self.print_of(module.index, |key| repeated.contains(&hash(key)));
                let tie = |(alias, other): (&str, Instance)| format!("{alias}={}", other.index);
                let ties = Vec::from_iter(module.links().into_iter().map(tie)).join(" ");
                modules.push(format!("{}@{print:x}@{ties}", module.module_name()).as_bytes());
            }
            Census { modules, shared, remarks: self.remarks() }
        })
    }

    /// The sum of the fingerprints of a module's shared keys, which shows if it has gained or lost any.
    pub(crate) fn print_of(&self, module: u32, is_shared: impl Fn(&[u8]) -> bool) -> u32 {
        let shared = keys(self.code(module), is_lasting).filter(|key| is_shared(key));
        shared.map(|key| fingerprint(str::from_utf8(&key).unwrap_or(""))).fold(0, u32::wrapping_add)
    }

    /// An index by which to find what has moved to another module. It takes a pass over the story.
    pub fn homes(&self) -> Homes {
        Homes::new(self.codes.iter())
    }

    fn remarks(&'s self) -> Vec<Vec<(u32, String)>> {
        let (mut remarks, mut known) = (vec![Vec::new(); self.codes.len()], FxHashSet::default());
        let mut add = |on: At, sign: &'static str, rest: &str| {
            let (module, node) = (on.instance().module(), on.pos.node);
            let key = on.section().map_or(["", on.id()], |it| [SECTION, it.name()]);
            if let Some(list) = remarks.get_mut(module as usize)
                && known.insert((module, node, sign))
            {
                list.push((node, [sign, key[0], key[1], rest].concat()));
            }
        };
        let asking = |code: &Code| {
            let ops = (0..).zip(code.ops.iter());
            let asks = ops.filter(|(_, op)| matches!(op.code(), OpCode::Seen | OpCode::Visits));
            Vec::from_iter(asks.map(|(number, _)| number))
        };
        let (asking, mut met) =
            (Vec::from_iter(self.codes.iter().map(asking)), FxHashSet::default());
        for instance in self.instances() {
            for &number in asking.get(instance.module() as usize).into_iter().flatten() {
                if let Term::Seen(target) | Term::Visits(target) =
                    instance.expression(number).term()
                {
                    add(target, WATCHED, "");
                }
            }
            if !instance.plays_sections() || !met.insert(instance.module()) {
                continue;
            }
            for row in instance.written() {
                if row.is_section() && row.own_once().is_some_and(|once| once.is_lasting()) {
                    add(row, SPENT_BY_ENTRY, "");
                } else if let Some(lead) = row.lead() {
                    add(row, LEADS_TO, &lead);
                }
            }
        }
        remarks
    }
}

impl At<'_> {
    /// The end of a [`LEADS_TO`] remark, by which a call's state outlives its being inlined.
    fn lead(self) -> Option<String> {
        let Statement::Call(way) = self.statement() else { return None };
        let Destination::Fixed(section) = way.destination() else { return None };
        let is_ranked = self.parent().is_some_and(
            |parent| matches!(parent.statement(), Statement::Pick { mode } if mode.has_memory()),
        );
        let has_state = is_ranked || self.cooldown().is_some() || self.own_once().is_some();
        let name = section.section().filter(|_| has_state)?.name();
        let inside = (1..=section.written_inside()).map(|it| section.pos.node.wrapping_add(it));
        let first = inside.map(|node| section.instance().at(node)).find(|it| it.is_remembered())?;
        let top = first.lineage().take_while(|it| !it.is_section()).enumerate().last()?;
        // One that has a `[once]` of its own cannot take the call's.
        let hats = "^".repeat(top.0 + usize::from(top.1.own_once().is_some()));
        Some(format!(" {name} {hats}{}", first.id()))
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
