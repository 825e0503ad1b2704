//! Statements as they play, with all overrides applied.

use std::iter::successors;

use super::{Instance, Linked};
use crate::error::Location;
use crate::format::{self as raw, *};

/// A statement of one instance, in the tree that overrides have left. See [`At::statement`].
#[derive(Clone, Copy)]
pub struct At<'s> {
    /// The story that it is in.
    pub story: &'s Linked<'s>,
    pub(super) code: &'s Code<'s>,
    pub(super) instance: &'s raw::Instance,
    pub(super) splice: Option<&'s Splice>,
    pub(super) node: &'s Node,
    /// Where it is, as plain numbers that borrow nothing.
    pub pos: Pos,
}

impl<'s> Linked<'s> {
    /// The statement at a position. One that the story lacks is [`Statement::Inert`](super::Statement).
    #[inline]
    pub fn at(&'s self, pos: Pos) -> At<'s> {
        let instance = self.instance_record(pos.instance);
        At::new(self, self.code(instance.module), instance, pos)
    }
}

impl<'s> At<'s> {
    #[inline]
    fn new(
        story: &'s Linked<'s>,
        code: &'s Code<'s>,
        instance: &'s raw::Instance,
        pos: Pos,
    ) -> Self {
        let node = code.nodes.all().get(pos.node as usize).unwrap_or_else(|| unwritten(story, pos));
        let (splice, node) = if instance.splices.len == 0 {
            (None, node)
        } else {
            spliced(story, instance, pos, node)
        };
        Self { story, code, instance, splice, node, pos }
    }

    /// Another node, found faster if it is in the same instance.
    #[inline]
    pub fn go(self, pos: Pos) -> Self {
        if pos.instance == self.pos.instance {
            Self::new(self.story, self.code, self.instance, pos)
        } else {
            self.story.at(pos)
        }
    }

    #[inline]
    fn own(self, node: u32) -> Option<Self> {
        if node == NONE {
            return None;
        }
        Some(Self::new(self.story, self.code, self.instance, Pos { node, ..self.pos }))
    }

    #[inline]
    fn try_go(self, pos: Pos) -> Option<Self> {
        if pos.is_some() { Some(self.go(pos)) } else { None }
    }

    #[inline]
    pub(super) fn detail(self) -> &'s Detail {
        self.code.details.all().get(self.node.detail as usize).unwrap_or(&Detail::BARE)
    }

    /// The instance whose names it uses. For what an override added, that is the override's.
    #[inline]
    pub fn instance(self) -> Instance<'s> {
        self.story.instance(self.pos.instance)
    }

    /// Its id, which is unique in its module. An implied menu has none.
    pub fn id(self) -> &'s str {
        self.code.id(self.pos.node)
    }

    /// Where it is written.
    pub fn location(self) -> Location {
        self.story.location(self.pos)
    }

    /// The line of [`Self::location`], with no allocation.
    pub fn line(self) -> u32 {
        let node = self.pool_row().unwrap_or(self).pos.node;
        self.story.module(self.instance.module).map_or(1, |module| module.line_of(node))
    }

    /// This row as its own script has it, as if no override lay on it.
    pub fn without_overrides(self) -> Self {
        let node = self.code.nodes.all().get(self.pos.node as usize).unwrap_or(self.node);
        Self { splice: None, node, ..self }
    }

    /// The next sibling, even if it has been removed.
    #[inline]
    pub fn next(self) -> Option<Self> {
        match self.splice {
            Some(splice) => self.try_go(splice.next),
            None => self.own(self.next_node()),
        }
    }

    #[inline]
    fn next_node(self) -> u32 {
        match self.node.next() {
            NONE if self.is_seat() => self.story.next_seat(self.node.a, self.pos.node),
            next => next,
        }
    }

    /// The first child, even if it has been removed. It is never a [seat](Self::is_seat).
    #[cfg_attr(not(any(debug_assertions, target_family = "wasm")), inline(always))]
    pub fn first_child(self) -> Option<Self> {
        match self.splice {
            Some(splice) => self.try_go(splice.first_child),
            None => self.own(self.node.first_child(self.pos.node)),
        }
    }

    /// The statement whose block it is in.
    #[cfg_attr(not(any(debug_assertions, target_family = "wasm")), inline(always))]
    pub fn parent(self) -> Option<Self> {
        match self.splice {
            Some(splice) => self.try_go(splice.parent),
            None => self.own(self.node.parent),
        }
    }

    /// The children that have not been removed. Under a row that takes from a pool, they are its
    /// [seats](Self::is_seat).
    #[cfg_attr(not(any(debug_assertions, target_family = "wasm")), inline(always))]
    pub fn children(self) -> Children<'s> {
        Children {
            parent: self,
            next: self.first_child().map_or_else(|| self.first_seat(), |child| child.pos),
            left: self.story.longest_walk,
        }
    }

    /// It and its later siblings, but for those that have been removed.
    pub fn onwards(self) -> Children<'s> {
        Children { parent: self, next: self.pos, left: self.story.longest_walk }
    }

    /// How many statements are written inside it. They follow it in [`Instance::written`].
    pub fn written_inside(self) -> u32 {
        self.node.end.saturating_sub(self.pos.node).saturating_sub(1)
    }

    /// This node, its parent, and so on up to a root.
    #[inline]
    pub fn lineage(self) -> impl Iterator<Item = Self> {
        successors(Some(self), |node| node.parent()).take(self.story.longest_walk)
    }

    /// The section or `on end` that it is in.
    pub fn root(self) -> Self {
        self.lineage().last().unwrap_or(self)
    }

    /// This `if` and each `else` after it.
    pub fn branches(self) -> impl Iterator<Item = Self> {
        successors(Some(self), |branch| branch.try_go(branch.pos.at(branch.node.a)))
            .take(self.story.longest_walk)
    }

    /// Whether an override has changed it, its block or its neighbours.
    #[inline]
    pub fn is_overridden(self) -> bool {
        self.splice.is_some()
    }

    /// Whether an override removed or replaced this very node.
    #[inline]
    pub fn is_removed(self) -> bool {
        self.splice.is_some_and(|splice| splice.removed_by.is_some())
    }

    /// Whether it is a `replace` of a guarded statement, which plays as an `if` around its block.
    pub fn is_group(self) -> bool {
        self.is_if() && self.is_implied()
    }

    /// The statement that now answers to this one's id: itself, unless it was replaced.
    pub fn successor(self) -> Self {
        let heirs = successors(Some(self), |node| node.try_go(node.splice?.successor));
        heirs.take(self.story.longest_walk).last().unwrap_or(self)
    }

    /// Whether it can play: it is in a section or `on end`, and nothing around it is removed.
    pub fn is_live(self) -> bool {
        (self.root().is_section() || self.root().is_on_end()) && !self.lineage().any(At::is_removed)
    }

    /// The node that holds its text.
    #[inline]
    pub fn wording(self) -> Self {
        if let Some(splice) = self.splice { self.go(splice.wording) } else { self }
    }

    /// The node under whose id it is marked and saved.
    #[inline]
    pub fn identity(self) -> Self {
        if let Some(splice) = self.splice { self.go(splice.identity) } else { self }
    }

    /// The jump that an override put in the place of this jump, call, `return` or `end`.
    #[inline]
    pub fn redirect(self) -> Option<Self> {
        self.try_go(self.splice?.redirect)
    }

    /// The `guard` overrides on it.
    pub fn guards(self) -> impl Iterator<Item = Self> {
        let guard_of = |node: &Self| node.try_go(node.splice?.guard);
        successors(guard_of(&self), guard_of).take(self.story.longest_walk)
    }

    /// What a jump, call or offer names, unless that is worked out.
    #[cfg_attr(not(any(debug_assertions, target_family = "wasm")), inline(always))]
    pub(super) fn fixed_target(self) -> Self {
        if self.is_seat() {
            self.story.at(self.story.seated(self.node.a, self.pos.node))
        } else {
            self.resolve(self.node.a)
        }
    }

    /// What a target in this node's code refers to.
    #[cfg_attr(not(any(debug_assertions, target_family = "wasm")), inline(always))]
    pub(crate) fn resolve(self, target: u32) -> Self {
        if target & IMPORTED == 0 {
            self.go(self.pos.at(target))
        } else {
            self.go(self.story.binding(self.instance, target & !IMPORTED).pos())
        }
    }
}

/// See [`At::children`].
#[derive(Clone)]
pub struct Children<'s> {
    parent: At<'s>,
    next: Pos,
    left: usize,
}

impl<'s> Iterator for Children<'s> {
    type Item = At<'s>;

    #[cfg_attr(not(any(debug_assertions, target_family = "wasm")), inline(always))]
    fn next(&mut self) -> Option<At<'s>> {
        loop {
            let child = self.parent.try_go(self.next)?;
            self.left = self.left.checked_sub(1)?;
            self.next = match child.splice {
                Some(splice) => splice.next,
                None => Pos { node: child.next_node(), ..child.pos },
            };
            if !child.is_removed() {
                return Some(child);
            }
        }
    }
}

/// What a position that is not in its module plays as.
#[cold]
#[inline(never)]
fn unwritten<'s>(story: &Linked<'s>, pos: Pos) -> &'s Node {
    static NO_NODE: Node = Node::DAMAGED;
    story.drawing_of(pos.node).map_or(&NO_NODE, |drawing| &drawing.seat)
}

/// A node's splice, and the node that it plays as.
#[inline(never)]
fn spliced<'s>(
    story: &Linked<'s>,
    instance: &raw::Instance,
    pos: Pos,
    node: &'s Node,
) -> (Option<&'s Splice>, &'s Node) {
    static GROUP: Node = Node::GROUP;
    let splices = story.links.splices.run(instance.splices);
    let found = splices.binary_search_by_key(&{ pos.node }, |splice| splice.node);
    let splice = found.ok().map(|index| &splices[index]);
    let is_group = node.kind() == NodeKind::Replace && splice.is_some_and(|it| it.guard.is_some());
    (splice, if is_group { &GROUP } else { node })
}
