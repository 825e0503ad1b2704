//! One instance's statements as they play, and what has been removed from among them.

use std::rc::Rc;

use chinwag_syntax::{Override, RowKind};
use rustc_hash::FxHashMap;

use super::Standing;
use super::item::Item;
use super::places::{Instance, Site};

pub(crate) struct PlayedTree<'a> {
    pub instance: Rc<Instance<'a>>,
    pub items: Vec<Item<'a>>,
    /// Sections and `on end`s.
    pub roots: Vec<usize>,
    /// The overrides of its users and patches that name nothing here, innermost first.
    pub passing: Vec<Site<'a>>,
    by_key: FxHashMap<String, usize>,
}

impl<'a> PlayedTree<'a> {
    pub(super) fn empty(instance: Rc<Instance<'a>>) -> Self {
        let (items, roots, passing, by_key) = Default::default();
        Self { instance, items, roots, passing, by_key }
    }

    pub(super) fn push(&mut self, item: Item<'a>) -> usize {
        self.by_key.insert(item.key.clone(), self.items.len());
        self.items.push(item);
        self.items.len() - 1
    }

    pub fn find(&self, key: &str) -> Option<usize> {
        self.by_key.get(key).copied()
    }

    pub fn lineage(&self, item: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(item), |&item| self.items[item].parent)
    }

    pub fn root(&self, item: usize) -> &Item<'a> {
        &self.items[self.lineage(item).last().unwrap_or(item)]
    }

    pub fn is_removed(&self, item: usize) -> bool {
        self.lineage(item).any(|item| self.items[item].is_removed)
    }

    pub fn standing(&self, index: usize) -> Standing {
        let item = &self.items[index];
        match item.origin.as_ref().and_then(|by| by.action()) {
            _ if self.is_removed(index) => Standing::Removed,
            _ if !item.changes.is_empty() => Standing::Changed,
            Some(Override::Replace) => Standing::Changed,
            Some(_) => Standing::Added,
            None if self.instance.outer.is_none() => Standing::Own,
            None => Standing::Inherited,
        }
    }

    /// The overrides that bear on an item. One that adds a whole block is named only at its top.
    pub fn layers(&self, index: usize) -> impl Iterator<Item = &Site<'a>> {
        let item = &self.items[index];
        let holder = item.origin.as_ref().and_then(|_| item.place.site()?.lineage().nth(1));
        let is_top = holder.is_some_and(|holder| holder.action().is_some());
        item.origin.iter().filter(move |_| is_top).chain(&item.changes)
    }

    /// Whether an override adds it: it neither stands in another's place, nor in an added block.
    pub fn is_addition(&self, index: usize) -> bool {
        let item = &self.items[index];
        let Some((by, row)) = item.origin.as_ref().zip(item.row()) else { return false };
        let is_top = by.instance.module.parent(row).is_some_and(|it| it.index == by.index);
        let RowKind::Override { target, action } = by.kind() else { return false };
        let follows_heir = by.script.tree[target].id.is_some() && row.index > by.index + 1;
        is_top && (!matches!(action, Override::Replace) || follows_heir)
    }

    pub fn live_children(&self, item: usize) -> impl DoubleEndedIterator<Item = usize> {
        self.items[item].children.iter().copied().filter(|&child| !self.items[child].is_removed)
    }

    /// The statement that now answers to this one's id.
    pub fn successor(&self, item: usize) -> usize {
        self.items[item].heir.as_ref().and_then(|heir| self.find(heir)).unwrap_or(item)
    }

    /// An item and those that follow it in its block.
    pub fn onwards(&self, item: usize) -> &[usize] {
        let (parent, at) = self.position(item).unwrap_or_default();
        self.items[parent].children.get(at..).filter(|it| it.first() == Some(&item)).unwrap_or(&[])
    }

    /// A statement, and for an `if` its `else`s.
    pub fn with_branches(&self, item: usize) -> Vec<usize> {
        let is_if = matches!(self.items[item].kind(), Some(RowKind::If(_)));
        let later = self.onwards(item).iter().skip(1).copied();
        [item]
            .into_iter()
            .chain(later.take_while(|&it| is_if && self.items[it].is_else()))
            .collect()
    }

    /// The `+` rows that stand straight below a statement.
    pub fn pieces_below(&self, item: usize) -> impl Iterator<Item = usize> {
        let later = self.onwards(item).iter().skip(1).copied();
        later.filter(|&it| !self.items[it].is_removed).take_while(|&it| self.items[it].is_piece())
    }

    /// The `if` of an `else`, or any other statement itself.
    pub fn first_branch(&self, item: usize) -> usize {
        let Some((parent, at)) = self.position(item) else { return item };
        let earlier = self.items[parent].children[..=at].iter().rev();
        earlier.copied().find(|&it| !self.items[it].is_else()).unwrap_or(item)
    }

    pub fn is_menu_item(&self, item: usize) -> bool {
        self.items[item].row().is_some_and(|row| row.script.tree.is_menu_item(row.index))
    }

    pub fn end_of_first_menu(&self, section: usize) -> Option<usize> {
        let menu = self.live_children(section).skip_while(|&child| !self.is_menu_item(child));
        menu.take_while(|&child| self.is_menu_item(child)).last()
    }

    /// The statement whose link a `redirect` of this one changes.
    pub fn way_out(&self, item: usize) -> usize {
        let last = self.live_children(item).next_back();
        let has_own = self.items[item].link().is_some();
        last.filter(|&last| !has_own && self.items[last].always_leaves()).unwrap_or(item)
    }

    fn position(&self, item: usize) -> Option<(usize, usize)> {
        let parent = self.items[item].parent?;
        Some((parent, self.items[parent].children.iter().position(|&child| child == item)?))
    }
}
