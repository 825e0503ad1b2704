//! Statements as they play, with all overrides applied.

use std::iter::successors;

use super::Linked;
use crate::format::*;
use crate::order;

/// A node of one instance, with what is needed to read it.
#[derive(Clone, Copy)]
pub struct At<'s> {
    pub story: &'s Linked<'s>,
    pub code: &'s Code<'s>,
    pub instance: &'s Instance,
    pub splice: Option<&'s Splice>,
    pub node: &'s Node,
    pub pos: Pos,
}

impl<'s> Linked<'s> {
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn at(&'s self, pos: Pos) -> At<'s> {
        let instance = self.instance(pos.instance);
        At::new(self, self.code(instance.module), instance, pos)
    }

    /// The nodes of an instance's sections and `on end`s, in source order.
    pub fn roots(&self, instance: u32) -> Vec<u32> {
        let code = self.code_of(instance);
        let sections = code.symbols_of(SymbolKind::Section).map(|it| code.symbols.at(it).value);
        let mut roots = Vec::from_iter(sections.chain(code.on_ends()));
        order::sort_unstable(&mut roots, Ord::cmp);
        roots
    }

    /// The section at which a talk with an instance starts.
    pub(crate) fn start_of(&self, instance: u32) -> Pos {
        Pos { instance, node: 0 }.at(self.code_of(instance).header().start)
    }
}

impl<'s> At<'s> {
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn new(story: &'s Linked<'s>, code: &'s Code<'s>, instance: &'s Instance, pos: Pos) -> Self {
        static NO_NODE: Node = Node::DAMAGED;
        let node = code.nodes.all().get(pos.node as usize).unwrap_or(&NO_NODE);
        let (splice, node) = if instance.splices.len == 0 {
            (None, node)
        } else {
            spliced(story, instance, pos, node)
        };
        Self { story, code, instance, splice, node, pos }
    }

    /// Another node, found faster if it is in the same instance.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn go(self, pos: Pos) -> Self {
        if pos.instance == self.pos.instance {
            Self::new(self.story, self.code, self.instance, pos)
        } else {
            self.story.at(pos)
        }
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn own(self, node: u32) -> Option<Self> {
        if node == NONE {
            return None;
        }
        Some(Self::new(self.story, self.code, self.instance, Pos { node, ..self.pos }))
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn try_go(self, pos: Pos) -> Option<Self> {
        if pos.is_some() { Some(self.go(pos)) } else { None }
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn kind(self) -> NodeKind {
        self.node.kind()
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn detail(self) -> &'s Detail {
        self.code.details.all().get(self.node.detail as usize).unwrap_or(&Detail::BARE)
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn once(self) -> Option<Once> {
        if self.node.has(Node::GUARDED) { Once::from_byte(self.detail().once) } else { None }
    }

    pub fn id(self) -> &'s str {
        self.code.id(self.pos.node)
    }

    /// The next sibling, even if it has been removed.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn next(self) -> Option<Self> {
        match self.splice {
            Some(splice) => self.try_go(splice.next),
            None => self.own(self.node.next()),
        }
    }

    /// The first child, even if it has been removed.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn first_child(self) -> Option<Self> {
        match self.splice {
            Some(splice) => self.try_go(splice.first_child),
            None => self.own(self.node.first_child(self.pos.node)),
        }
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn parent(self) -> Option<Self> {
        match self.splice {
            Some(splice) => self.try_go(splice.parent),
            None => self.own(self.node.parent),
        }
    }

    /// The children that have not been removed.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn children(self) -> Children<'s> {
        Children {
            parent: self,
            next: self.first_child().map_or(Pos::NONE, |child| child.pos),
            left: self.story.longest_walk,
        }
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

    /// The menu of which it is a choice, `offer` or `pick`.
    #[inline]
    pub fn menu(self) -> Option<Self> {
        let holder = self.lineage().skip(1).find(|node| node.kind() != NodeKind::Pick);
        holder.filter(|node| node.kind() == NodeKind::Menu)
    }

    /// The menu that `offer` and `extend` find in a section.
    pub fn first_menu(self) -> Option<Self> {
        self.children().find(|child| child.kind() == NodeKind::Menu)
    }

    /// The name and type of each parameter, if it is a section.
    pub fn parameters(self) -> impl Iterator<Item = (&'s str, &'s str)> {
        let is_section = self.kind() == NodeKind::Section;
        let symbol =
            if is_section { self.code.section_symbol(*self.node) } else { Symbol::default() };
        split_names(self.code.text.at(symbol.parameters))
            .zip(split_signature(self.code.text.at(symbol.signature)).0)
    }

    /// This `if` and each `else` after it.
    pub fn branches(self) -> impl Iterator<Item = Self> {
        successors(Some(self), |branch| branch.try_go(branch.pos.at(branch.node.a)))
            .take(self.story.longest_walk)
    }

    /// The statement to which play passes when this one is done, or `None` at the end of a
    /// section or of a choice from the `offered` menu.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn following(self, offered: Pos) -> Option<Self> {
        let mut done = self;
        for _ in 0..self.story.longest_walk {
            let parent = done.parent()?;
            match parent.kind() {
                NodeKind::Menu if parent.pos == offered => return None,
                NodeKind::Menu | NodeKind::Pick => {}
                _ => {
                    if let Some(next) = done.next().filter(|next| next.kind() != NodeKind::Else) {
                        return Some(next);
                    }
                }
            }
            done = parent;
        }
        None
    }

    /// The first statement of its block.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn block(self) -> Option<Self> {
        self.first_child().filter(|child| child.kind() != NodeKind::Else)
    }

    /// Whether an override removed or replaced this very node.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn is_removed(self) -> bool {
        self.splice.is_some_and(|splice| splice.removed_by.is_some())
    }

    /// Whether it is a `replace` of a guarded statement, which plays as an `if` around its block.
    pub fn is_group(self) -> bool {
        self.kind() == NodeKind::If && self.node.has(Node::IMPLIED)
    }

    /// The statement that now answers to this one's id: itself, unless it was replaced.
    pub fn successor(self) -> Self {
        let heirs = successors(Some(self), |node| node.try_go(node.splice?.successor));
        heirs.take(self.story.longest_walk).last().unwrap_or(self)
    }

    /// Whether it can play: it is in a section or `on end`, and nothing around it is removed.
    pub fn is_live(self) -> bool {
        matches!(self.root().kind(), NodeKind::Section | NodeKind::OnEnd)
            && !self.lineage().any(At::is_removed)
    }

    /// Where a jump to this statement lands. If that is removed, play goes on to what follows.
    pub fn landing(self) -> Self {
        let heir = self.successor();
        let Some(gone) = heir.lineage().filter(|node| node.is_removed()).last() else {
            // A jump to a replaced statement must pass the guards that were on it.
            let beside = self.parent().map(|parent| parent.pos);
            let groups =
                heir.lineage().skip(1).take_while(|it| it.is_group() && Some(it.pos) != beside);
            return groups.last().unwrap_or(heir);
        };
        // If choices followed it, they may have joined the menu before it.
        let has_joined =
            |menu: &Self| menu.splice.is_some_and(|splice| splice.successor == splice.removed_by);
        let onwards = successors(Some(gone.successor()), |node| node.next());
        let mut removed = onwards.take(self.story.longest_walk).take_while(|it| it.is_removed());
        removed.find(has_joined).unwrap_or(gone).successor()
    }

    /// The node that holds its text.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn wording(self) -> Self {
        if let Some(splice) = self.splice { self.go(splice.wording) } else { self }
    }

    /// The node under whose id it is marked and saved.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn identity(self) -> Self {
        if let Some(splice) = self.splice { self.go(splice.identity) } else { self }
    }

    /// The jump that an override put in the place of this jump, call, `return` or `end`.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn redirect(self) -> Option<Self> {
        self.try_go(self.splice?.redirect)
    }

    /// The `guard` overrides on it.
    pub fn guards(self) -> impl Iterator<Item = Self> {
        let guard_of = |node: &Self| node.try_go(node.splice?.guard);
        successors(guard_of(&self), guard_of).take(self.story.longest_walk)
    }

    /// What a target in this node's code refers to.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn resolve(self, target: u32) -> Self {
        if target & IMPORTED == 0 {
            self.go(self.pos.at(target))
        } else {
            self.go(self.story.binding(self.instance, target & !IMPORTED).pos())
        }
    }

    /// For a jump or call that leads to a value, the node whose `a` is that expression.
    pub fn computed_way(self) -> Option<Self> {
        Some(self.redirect().unwrap_or(self)).filter(|way| way.node.has(Node::COMPUTED))
    }

    /// Where a jump, call or offer leads; nowhere, if only play can tell.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn target(self) -> Self {
        let jump = self.redirect().unwrap_or(self);
        if jump.node.has(Node::COMPUTED) { jump.go(Pos::NONE) } else { jump.resolve(jump.node.a) }
    }

    /// Whether play never gets past it.
    pub fn always_leaves(self) -> bool {
        self.kind().leaves() && !self.node.has(Node::GUARDED) && self.guards().next().is_none()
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

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn next(&mut self) -> Option<At<'s>> {
        loop {
            let child = self.parent.try_go(self.next)?;
            self.left = self.left.checked_sub(1)?;
            self.next = child
                .splice
                .map_or(Pos { node: child.node.next(), ..child.pos }, |splice| splice.next);
            if !child.is_removed() {
                return Some(child);
            }
        }
    }
}

/// A node's splice, and the node that it plays as.
#[inline(never)]
fn spliced<'s>(
    story: &Linked<'s>,
    instance: &Instance,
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
