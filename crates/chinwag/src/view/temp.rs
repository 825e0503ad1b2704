//! What lasts only while a section runs: its `temp`s, and the items of its `[for]`s.

use super::{At, Expr, Instance, Type};
use crate::format::{self as raw, Node, Pos, TempRole};

/// A `temp`, or what a `[for]` keeps.
#[derive(Clone, Copy)]
pub struct Temp<'s> {
    instance: Instance<'s>,
    index: u32,
}

/// A statement's `[for item in items]`.
#[derive(Clone, Copy)]
pub struct Each<'s> {
    /// What holds each item in turn.
    pub item: Temp<'s>,
    /// A set or a list. It is read once.
    pub items: Expr<'s>,
}

impl<'s> Temp<'s> {
    fn record(self) -> raw::Temp {
        self.instance.code().temps.at(self.index)
    }

    /// The same for all that name it, and different for any other. It is no statement's position.
    #[inline]
    pub fn key(self) -> Pos {
        Pos { instance: self.instance.index, node: self.index }
    }

    /// Its name. What is left of a `[for]` has that of the item.
    pub fn name(self) -> &'s str {
        self.instance.code().text.at(self.record().name)
    }

    /// The type of its value.
    pub fn ty(self) -> Type<'s> {
        Type::named(self.instance.code().text.at(self.record().ty))
    }

    /// What it is for.
    pub fn role(self) -> TempRole {
        TempRole::from_byte(self.record().role)
    }

    /// The first statement to declare it, or that with the `[for]`.
    pub fn declared_at(self) -> At<'s> {
        self.instance.at(self.record().node)
    }
}

impl<'s> Each<'s> {
    /// What holds the items that are still to come. A choice has none.
    #[inline]
    pub fn rest(self) -> Temp<'s> {
        self.item.instance.temp(self.item.index.wrapping_add(1))
    }
}

impl<'s> Instance<'s> {
    /// A temp, by the second half of its [`Temp::key`].
    #[inline]
    pub fn temp(self, index: u32) -> Temp<'s> {
        Temp { instance: self, index }
    }

    /// How many of its temps are declared above a node. They are in the order of their rows.
    pub(crate) fn temps_before(self, node: u32) -> u32 {
        let temps = &self.code().temps;
        let (mut low, mut high) = (0, temps.len() as u32);
        while low < high {
            let middle = low.midpoint(high);
            (low, high) =
                if temps.at(middle).node < node { (middle + 1, high) } else { (low, middle) };
        }
        low
    }

    /// Every temp that is written in its module.
    pub fn temps(self) -> impl Iterator<Item = Temp<'s>> + Clone {
        (0..self.code().temps.len() as u32).map(move |index| self.temp(index))
    }
}

impl<'s> At<'s> {
    /// Whether it has a `[for]`.
    #[inline]
    pub fn is_each(self) -> bool {
        self.node.has(Node::EACH)
    }

    /// Whether it plays once for each item. A choice with a `[for]` is shown for each instead.
    #[inline]
    pub fn repeats(self) -> bool {
        self.node.has(Node::REPEATS)
    }

    /// Its `[for]`. All its other attributes apply to each item.
    pub fn each(self) -> Option<Each<'s>> {
        let item = self.is_each().then(|| self.instance().temp(self.detail().item))?;
        Some(Each { item, items: self.expr(item.record().items) })
    }
}
