//! Pools, and the rows that take from them.
//!
//! `pick … from` is a `pick` whose children are a `call` of each member, and `offer from` one whose
//! children are an `offer` of each. Those children are *seats*. They are written nowhere and take
//! no memory, but have positions like any other, so whatever follows [`At::children`] finds them.

use std::borrow::Cow;
use std::ops::Range;

use super::{At, Declared, Instance, Linked};
use crate::format::{Drawing, FIRST_SEAT, NONE, Pos};

/// Between the id of a seat's row and the name of its member.
const SEAT_JOINT: &str = ">";

/// The id of the row and the name of the member in a seat's [key](At::key).
pub(crate) fn split_seat_key(key: &str) -> Option<(&str, &str)> {
    key.split_once(SEAT_JOINT).filter(|(row, _)| !row.is_empty())
}

/// A group of sections.
#[derive(Clone, Copy)]
pub struct Pool<'s> {
    pub(super) story: &'s Linked<'s>,
    /// Its place among the story's pools, which are sorted by name.
    pub index: u32,
}

impl<'s> Pool<'s> {
    /// Its first `pool` row.
    pub fn declared(self) -> Declared<'s> {
        self.story.global(self.story.first_pool().wrapping_add(self.index))
    }

    /// Its sections, each in its module's shared copy: by module and then by place, a mod's last.
    pub fn members(self) -> impl ExactSizeIterator<Item = At<'s>> + Clone {
        self.positions().iter().map(move |&pos| self.story.at(pos))
    }

    pub(crate) fn positions(self) -> &'s [Pos] {
        self.story.links.pooled.run(self.story.links.pools.at(self.index))
    }
}

impl<'s> Linked<'s> {
    /// Every pool, by name.
    pub fn pools(&'s self) -> impl ExactSizeIterator<Item = Pool<'s>> + Clone {
        (0..self.links.pools.len() as u32).map(|index| Pool { story: self, index })
    }

    /// The pools are the last of the globals.
    fn first_pool(&self) -> u32 {
        self.links.globals.len().saturating_sub(self.links.pools.len()) as u32
    }

    fn seats_of(&self, drawing: &Drawing) -> Range<u32> {
        let count = self.links.pooled.run(self.links.pools.at(drawing.pool)).len() as u32;
        drawing.first_seat..drawing.first_seat.saturating_add(count)
    }

    /// These two take numbers, so that their callers need not put an `At` in memory.
    #[cold]
    #[inline(never)]
    pub(super) fn next_seat(&self, drawing: u32, seat: u32) -> u32 {
        let seats = self.seats_of(&self.links.drawings.at(drawing));
        Some(seat.wrapping_add(1)).filter(|next| seats.contains(next)).unwrap_or(NONE)
    }

    /// The member for which a seat stands.
    #[inline(never)]
    pub(super) fn seated(&self, drawing: u32, seat: u32) -> Pos {
        let Drawing { pool, first_seat, .. } = self.links.drawings.at(drawing);
        let members = self.links.pooled.run(self.links.pools.at(pool));
        members.get(seat.wrapping_sub(first_seat) as usize).copied().unwrap_or(Pos::NONE)
    }

    /// The row of which a node is a seat.
    pub(super) fn drawing_of(&self, node: u32) -> Option<&'s Drawing> {
        let all = Some(self.links.drawings.all()).filter(|_| node >= FIRST_SEAT)?;
        let found = all[..all.partition_point(|it| it.first_seat <= node)].last()?;
        self.seats_of(found).contains(&node).then_some(found)
    }
}

impl<'s> Instance<'s> {
    /// The rows of its module that take from a pool, in source order.
    pub fn pool_rows(self) -> impl Iterator<Item = At<'s>> {
        let (all, module) = (self.story.links.drawings.all(), self.module());
        let onwards = all[all.partition_point(|it| it.module < module)..].iter();
        onwards.take_while(move |it| it.module == module).map(move |it| self.at(it.seat.parent))
    }
}

impl<'s> At<'s> {
    #[inline]
    fn drawing(self) -> Option<&'s Drawing> {
        if self.is_pick() && self.detail().operand != NONE { self.find_drawing() } else { None }
    }

    #[inline(never)]
    fn find_drawing(self) -> Option<&'s Drawing> {
        let (all, row) = (self.story.links.drawings.all(), (self.instance.module, self.pos.node));
        all.get(all.binary_search_by_key(&row, |it| (it.module, it.seat.parent)).ok()?)
    }

    /// The pool from which it takes, if it is a `pick … from` or an `offer from`.
    #[inline]
    pub fn pool(self) -> Option<Pool<'s>> {
        self.drawing().map(|it| Pool { story: self.story, index: it.pool })
    }

    /// The pools that a section's `[in]`s name. Only its shared copy is a member of those.
    pub fn pools(self) -> impl Iterator<Item = Pool<'s>> {
        self.code.pools_of(self.pos.node).filter_map(move |import| {
            let global = self.story.binding(self.instance, import).a;
            self.story.pools().nth(global.checked_sub(self.story.first_pool())? as usize)
        })
    }

    /// Whether it is the `call` or `offer` that stands for a member under a row that takes from a
    /// pool. A seat has no id, attributes or overrides, and is not among
    /// [`Instance::written`]: its [`Pos::node`] is far past those.
    #[inline]
    pub fn is_seat(self) -> bool {
        self.pos.node >= FIRST_SEAT && self.node.parent != NONE
    }

    /// The row of which it is a [seat](Self::is_seat).
    pub fn pool_row(self) -> Option<Self> {
        self.parent().filter(|_| self.is_seat())
    }

    /// The seat that it has for a member of its pool.
    pub fn seat_for(self, member: At) -> Option<Self> {
        let place = self.pool()?.place_of(member.pos)?;
        Some(self.go(self.pos.at(self.seats()?.nth(place)?)))
    }

    /// Its id, or for a [seat](Self::is_seat) that of its row, `>` and its member's whole name.
    pub fn key(self) -> Cow<'s, str> {
        let Some(row) = self.pool_row() else { return self.id().into() };
        [row.id(), SEAT_JOINT, &self.story.section_name(self.fixed_target().pos)].concat().into()
    }

    /// The nodes of its seats, if it takes from a pool.
    #[inline]
    pub(crate) fn seats(self) -> Option<Range<u32>> {
        self.drawing().map(|it| self.story.seats_of(it))
    }

    #[inline]
    pub(super) fn first_seat(self) -> Pos {
        self.pos.at(self.seats().and_then(|mut seats| seats.next()).unwrap_or(NONE))
    }
}
