//! One instance's statements, with every layer applied as the linker would apply it.
//!
//! The linker's own result cannot serve: there is none while scripts have errors.

use std::rc::Rc;

use chinwag_syntax::{Override, RowKind};
use rustc_hash::FxHashMap;

use super::Standing;
use super::item::Item;
use super::places::{Instance, Place, Places, Site};
use super::row::RowRef;

pub(crate) struct Stage<'a> {
    pub instance: Rc<Instance<'a>>,
    pub items: Vec<Item<'a>>,
    /// Sections and `on end`s.
    pub roots: Vec<usize>,
    /// The overrides of its users and patches that name nothing here, innermost first.
    pub passing: Vec<Site<'a>>,
    by_key: FxHashMap<String, usize>,
    /// The last statement that the present layer has put at each target.
    tails: FxHashMap<usize, usize>,
}

impl<'a> Stage<'a> {
    pub fn new(places: &Places<'a>, instance: Rc<Instance<'a>>) -> Self {
        let (items, roots, passing, by_key, tails) = Default::default();
        let mut stage = Self { instance: instance.clone(), items, roots, passing, by_key, tails };
        let ends =
            RowRef::all(instance.module.script).filter(|row| matches!(row.kind(), RowKind::OnEnd));
        for root in instance.sections().chain(ends.map(|row| Place::Row(instance.site(row)))) {
            let root = stage.add(root, None, None);
            stage.roots.push(root);
        }
        for subject in instance.lineage() {
            let name = &subject.module.script.source.module;
            for (module, row) in places.workspace.census().patches.get(name).into_iter().flatten() {
                let Some(layer) = places.layer(subject, module) else { continue };
                stage.apply_block(places, &layer.site(layer.module.row(*row)));
            }
            if let (Some(user), Some(alias)) = (&subject.outer, subject.view.path.last())
                && let Some(row) = user.module.use_named(alias)
            {
                stage.apply_block(places, &user.site(row));
            }
        }
        stage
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

    pub fn live_children(&self, item: usize) -> impl DoubleEndedIterator<Item = usize> {
        self.items[item].children.iter().copied().filter(|&child| !self.items[child].is_removed)
    }

    /// The statement that now answers to this one's id.
    pub fn successor(&self, item: usize) -> usize {
        let heir = |&item: &usize| self.items[item].replacement.first().copied();
        std::iter::successors(Some(item), heir).last().unwrap_or(item)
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

    /// The `if` of an `else`, or any other statement itself.
    pub fn first_branch(&self, item: usize) -> usize {
        let Some((parent, at)) = self.position(item) else { return item };
        let earlier = self.items[parent].children[..=at].iter().rev();
        earlier.copied().find(|&it| !self.items[it].is_else()).unwrap_or(item)
    }

    pub fn is_menu_item(&self, item: usize) -> bool {
        let is_offer = |&item: &usize| matches!(self.items[item].kind(), Some(RowKind::Offer(_)));
        match self.items[item].kind() {
            Some(RowKind::Choice { .. } | RowKind::Offer(_)) => true,
            Some(RowKind::Pick(_)) => (self.items[item].children.iter().copied())
                .find(|child| !is_offer(child))
                .is_none_or(|child| self.is_menu_item(child)),
            _ => false,
        }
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

    fn add(&mut self, place: Place<'a>, parent: Option<usize>, origin: Option<&Site<'a>>) -> usize {
        let (index, key, instance) = (self.items.len(), place.key(), place.instance().clone());
        let block: Vec<_> = match place.site() {
            Some(site) => site.children().collect(),
            None => instance.module.outermost().collect(),
        };
        self.by_key.insert(key.clone(), index);
        self.items.push(Item {
            place,
            key,
            parent,
            children: Vec::new(),
            origin: origin.cloned(),
            changes: Vec::new(),
            redirect: None,
            is_removed: false,
            replacement: Vec::new(),
        });
        for row in block.into_iter().filter(|row| row.plays()) {
            let child = self.add(Place::Row(instance.site(row)), Some(index), origin);
            self.items[index].children.push(child);
        }
        index
    }

    fn apply_block(&mut self, places: &Places<'a>, block: &Site<'a>) {
        self.tails.clear();
        for row in block.children().filter(|row| row.action().is_some()) {
            let by = block.instance.site(row);
            let named = places.overridden(&by).and_then(|(_, place)| self.find(&place?.key()));
            if named.and_then(|named| self.apply(&by, named)).is_none() {
                self.passing.push(by);
            }
        }
    }

    /// Gives `None` if the override does not fit.
    fn apply(&mut self, by: &Site<'a>, named: usize) -> Option<()> {
        let (target, action) = (self.successor(named), by.action()?);
        if self.is_removed(target) {
            return None;
        }
        let after = |stage: &Self, item| stage.position(item).map(|(parent, at)| (parent, at + 1));
        let tail = self.tails.get(&named).and_then(|&tail| after(self, tail));
        let Some(beside) = self.position(target) else {
            let at = match action {
                Override::Before => tail.unwrap_or((target, 0)),
                Override::Extend => after(self, self.end_of_first_menu(target)?)?,
                Override::Replace => {
                    self.remove(self.live_children(target).collect(), by);
                    (target, self.items[target].children.len())
                }
                _ => return None,
            };
            let added = self.insert(by, at);
            if let (Override::Before, Some(&last)) = (action, added.last()) {
                self.tails.insert(named, last);
            }
            self.items[target].changes.push(by.clone());
            return Some(());
        };
        let group = self.group(named);
        let after_group = after(self, *group.last()?)?;
        match action {
            Override::Before => _ = self.insert(by, beside),
            Override::After => {
                let added = self.insert(by, tail.unwrap_or(after_group));
                self.tails.extend(added.last().map(|&last| (named, last)));
            }
            Override::Replace => {
                self.items[target].replacement = self.insert(by, after_group);
                self.remove(group, by);
            }
            Override::Remove => self.remove(group, by),
            Override::Reword(_) | Override::Guard => self.items[target].changes.push(by.clone()),
            Override::Redirect(_) => {
                let way_out = self.way_out(target);
                self.items[way_out].redirect = Some(by.clone());
                self.items[way_out].changes.push(by.clone());
                if way_out != target {
                    self.items[target].changes.push(by.clone());
                }
            }
            Override::Extend => return None,
        }
        Some(())
    }

    /// The statements that stand in a statement's place by now.
    fn group(&self, named: usize) -> Vec<usize> {
        match &self.items[named].replacement[..] {
            [] => self.with_branches(named),
            heirs => heirs.iter().flat_map(|&heir| self.group(heir)).collect(),
        }
    }

    fn insert(&mut self, by: &Site<'a>, (parent, at): (usize, usize)) -> Vec<usize> {
        let rows = by.children().filter(|row| row.plays());
        let add = |row| self.add(Place::Row(by.instance.site(row)), Some(parent), Some(by));
        let added: Vec<_> = rows.map(add).collect();
        self.items[parent].children.splice(at..at, added.iter().copied());
        added
    }

    fn remove(&mut self, items: Vec<usize>, by: &Site<'a>) {
        for item in items {
            if !std::mem::replace(&mut self.items[item].is_removed, true) {
                self.items[item].changes.push(by.clone());
            }
        }
    }
}
