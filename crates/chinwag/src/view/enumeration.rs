//! Enums: the order of their variants, and the names by which those are shown.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::{At, Declared, Linked};
use crate::format::{NONE, Run, SymbolKind, forms};
use crate::value::Val;

/// An enum. A variant is held as its name, so that saves and mods outlive a change of order.
#[derive(Clone, Copy)]
pub struct Enumeration<'s> {
    story: &'s Linked<'s>,
    /// Its number for [`Linked::global`].
    pub global: u32,
}

/// One for each global, made when an enum's order is first needed.
pub(super) type Orders = OnceLock<Vec<OnceLock<Order>>>;

#[derive(Default)]
pub(super) struct Order {
    module: u32,
    names: Vec<Run>,
    places: FxHashMap<Box<str>, u32>,
}

impl Order {
    fn of(declared: Declared) -> Self {
        let (whole, start) = (declared.definition(), declared.symbol().signature.start);
        let mut order = Self { module: declared.instance.module(), ..Self::default() };
        for (place, name) in (0..).zip(declared.variants()) {
            let offset = (name.as_ptr().addr() - whole.as_ptr().addr()) as u32;
            order.names.push(Run { start: start.wrapping_add(offset), len: name.len() as u32 });
            order.places.insert(name.into(), place);
        }
        order
    }
}

impl<'s> Linked<'s> {
    /// An enum, by its number among the globals.
    #[inline]
    pub fn enumeration(&'s self, global: u32) -> Enumeration<'s> {
        Enumeration { story: self, global }
    }

    /// An enum, by its name.
    pub fn find_enum(&'s self, name: &str) -> Option<Enumeration<'s>> {
        self.find_global(SymbolKind::Enum, name).map(|global| self.enumeration(global))
    }
}

impl<'s> Enumeration<'s> {
    fn order(self) -> Option<&'s Order> {
        let unmade = || self.story.globals().map(|_| OnceLock::new()).collect();
        let order = self.story.orders.get_or_init(unmade).get(self.global as usize)?;
        Some(order.get_or_init(|| Order::of(self.declared())))
    }

    /// Its declaration.
    pub fn declared(self) -> Declared<'s> {
        self.story.global(self.global)
    }

    /// How many variants it has.
    pub fn count(self) -> u32 {
        self.order().map_or(0, |order| order.names.len() as u32)
    }

    /// Where a variant stands, counted from 0. A mod may know it by an earlier name.
    pub fn place(self, variant: &str) -> Option<u32> {
        let places = &self.order()?.places;
        let find = |name| forms::find(name, |name| places.get(name).copied());
        find(variant).or_else(|| find(self.story.renamed_variant(self.declared().name(), variant)?))
    }

    /// The variant at a place.
    pub fn variant(self, place: u32) -> Option<&'s str> {
        let order = self.order()?;
        Some(self.story.pooled(order.module, *order.names.get(place as usize)?))
    }

    /// As [`Self::variant`], but it borrows nothing.
    pub(crate) fn held_variant(self, place: u32) -> Option<Val> {
        let order = self.order()?;
        Some(Val::Literal { module: order.module, text: *order.names.get(place as usize)? })
    }

    pub(crate) fn empty_set(self) -> Val {
        Val::set(self.global, self.count().div_ceil(64) as usize, &|_| 0)
    }

    /// Whether any of its variants has a shown name.
    pub fn has_shown_names(self) -> bool {
        let declared = self.declared();
        !declared.code.items(declared.symbol().value).is_empty()
    }

    /// The phrase that holds a variant's shown name, if it has one.
    pub fn shown_name(self, variant: &str) -> Option<At<'s>> {
        let declared = self.declared();
        let nodes =
            Some(declared.code.items(declared.symbol().value)).filter(|it| !it.is_empty())?;
        let node = nodes.get(self.place(variant)? as usize)?.value;
        (node != NONE).then(|| declared.instance.at(node))
    }
}
