//! Reads a [`PlayedTree`] from the linker, which alone knows what overrides do.
//!
//! The linker works on compiled statements and the graph shows rows. They differ in shape: a menu
//! holds its choices, an `if` holds its `else`s, and some rows with errors compile to nothing.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

use std::collections::VecDeque;
use std::rc::Rc;

use chinwag::view::{Action, At, Linked, Pos, Role};
use chinwag_syntax::RowKind;
use rustc_hash::{FxHashMap, FxHashSet};

use super::item::Item;
use super::places::{Instance, Place, Places, Site};
use super::played::PlayedTree;
use crate::row::RowRef;

/// A statement that has a row, with what it takes over from the holders around it that have none.
struct Compiled<'s> {
    at: At<'s>,
    guards: Vec<At<'s>>,
    remover: Option<At<'s>>,
}

struct Reader<'r, 'a> {
    places: &'r Places<'a>,
    tree: PlayedTree<'a>,
    is_wanted: &'r dyn Fn(RowRef) -> bool,
    /// When each override was applied, counted from the innermost.
    turns: FxHashMap<Pos, usize>,
    /// The overrides that were applied to each statement.
    applied: FxHashMap<Pos, Vec<Pos>>,
    /// By the linker's number for an instance: the row of each of its nodes.
    sites: FxHashMap<u32, Vec<Option<Site<'a>>>>,
}

impl<'a> PlayedTree<'a> {
    /// Where nothing overrides the instance, it leaves out the rows that are not wanted, and their blocks.
    pub fn new(
        places: &Places<'a>,
        instance: Rc<Instance<'a>>,
        is_wanted: &dyn Fn(RowRef) -> bool,
    ) -> Self {
        let mut passing = places.overrides_around(&instance);
        let root = instance.lineage().last().unwrap_or(&instance);
        let needs_link = !places.is_as_written(&instance);
        let is_wanted = &|row: RowRef| needs_link || is_wanted(row);
        let sketch = needs_link.then(|| places.workspace.compiler().sketch(&root.name)).flatten();
        let (turns, applied, sites) = Default::default();
        let tree = Self::empty(instance.clone());
        let mut reader = Reader { places, tree, is_wanted, turns, applied, sites };
        let (mut compiled, mut met) = (FxHashMap::default(), FxHashSet::default());
        // A use that closes a circle is not linked, and so is shown as written.
        if let Some(sketch) = &sketch
            && let story = sketch.linked()
            && let Some(linked) = story.find_instance(&instance.name).map(|it| story.instance(it))
            && linked.plays_sections()
            && linked.module_name() == instance.module.name
        {
            for (turn, &(by, target)) in sketch.applied_overrides().iter().enumerate() {
                if story.at(target).root().instance().index == linked.index {
                    reader.turns.insert(by, turn);
                    reader.applied.entry(target).or_default().push(by);
                    met.extend(reader.site(story, by).map(|by| by.key()));
                }
            }
            for at in linked.roots() {
                compiled.insert(reader.site(story, at.pos).map(|site| site.index), at);
            }
        }
        let ends =
            RowRef::all(instance.module.script).filter(|row| matches!(row.kind(), RowKind::OnEnd));
        let roots = instance.sections().chain(ends.map(|row| Place::Row(instance.site(row))));
        for root in roots.filter(|root| is_wanted(root.first_row())) {
            let at = compiled.get(&root.site().map(|site| site.index));
            let compiled = at.map(|&at| Compiled { at, guards: Vec::new(), remover: None });
            let root = reader.add(root, compiled, None);
            reader.tree.roots.push(root);
        }
        passing.retain(|by| !met.contains(&by.key()));
        reader.tree.passing = passing;
        reader.tree
    }
}

impl<'a> Reader<'_, 'a> {
    fn add(
        &mut self,
        place: Place<'a>,
        compiled: Option<Compiled>,
        parent: Option<usize>,
    ) -> usize {
        let mut item = Item::as_written(place.clone(), parent);
        let mut block = Vec::new();
        if let Some(compiled) = compiled {
            self.note_changes(&mut item, &compiled);
            let inside = all_children(compiled.at).filter(|&it| !stands_beside(compiled.at, it));
            inside.for_each(|child| spread(child, &[], None, &mut block));
        }
        let index = self.tree.push(item);
        let mut block: Vec<_> = (block.into_iter())
            .filter_map(|it| Some((self.site(it.at.story, it.at.pos)?, Some(it))))
            .collect();
        let is_own = |site: &Site| site.instance.name == place.instance().name;
        let own = block.iter().map(|(site, _)| site).filter(|site| is_own(site));
        let compiled_rows: FxHashSet<_> = own.map(|site| site.index).collect();
        let is_due = |row: &RowRef| !compiled_rows.contains(&row.index) && (self.is_wanted)(*row);
        for row in place.statements().into_iter().filter(is_due) {
            let above = block.iter().rposition(|(site, _)| is_own(site) && site.index < row.index);
            block.insert(above.map_or(0, |at| at + 1), (place.instance().site(row), None));
        }
        for (site, compiled) in block {
            let child = self.add(Place::Row(site), compiled, Some(index));
            self.tree.items[index].children.push(child);
        }
        index
    }

    fn note_changes(&mut self, item: &mut Item<'a>, Compiled { at, guards, remover }: &Compiled) {
        let mut changes = Vec::from_iter(guards.iter().chain(remover).map(|by| by.pos));
        // The jump that ends a choice or a redirected line is shown as a part of that row.
        let last = at.pool().is_none().then(|| at.children().last()).flatten();
        let ending = last.filter(|it| it.is_implied() && it.statement().leaves());
        let jump = at.redirect().or(ending.map(|it| it.redirect().unwrap_or(it)));
        if let Some(by) = jump.and_then(At::added_by).map(|by| by.at.pos) {
            item.redirect = self.site(at.story, by);
            changes.push(by);
        }
        let is_in_place = |by: &Pos| {
            let action = at.go(*by).as_override().map(|by| by.action);
            at.is_section() || matches!(action, Some(Action::Reword | Action::Redirect))
        };
        changes
            .extend(self.applied.get(&at.pos).into_iter().flatten().copied().filter(is_in_place));
        let heir = at.successor();
        if heir.pos != at.pos {
            // A menu with no row is shown by its first choice.
            let shown =
                heir.written_children().next().filter(|_| heir.is_implied()).unwrap_or(heir);
            item.heir = self.site(at.story, shown.pos).map(|site| site.key());
        }
        changes.sort_by_key(|by| self.turns.get(by));
        changes.dedup();
        item.changes = changes.into_iter().filter_map(|by| self.site(at.story, by)).collect();
        item.is_removed = remover.is_some();
    }

    /// The row that a node was compiled from.
    fn site<'s>(&mut self, story: &'s Linked<'s>, pos: Pos) -> Option<Site<'a>> {
        if !self.sites.contains_key(&{ pos.instance }) {
            let linked = story.instance(pos.instance);
            let sites = sites_of(&self.author(linked)?, linked);
            self.sites.insert(pos.instance, sites);
        }
        self.sites[&{ pos.instance }].get(pos.node as usize)?.clone()
    }

    /// Whatever writes into a tree is its instance, a user of that, or a patch on one of those.
    fn author(&self, linked: chinwag::view::Instance) -> Option<Rc<Instance<'a>>> {
        if linked.role() == Role::Layer {
            return self.places.layer(&self.author(linked.parent()?)?, linked.module_name());
        }
        let depth = linked.lineage().count() - 1;
        self.tree.instance.lineage().find(|it| it.view.path.len() == depth).cloned()
    }
}

/// The row of each node, found by its line. In an imported script several rows may show one line,
/// and are then paired in order.
fn sites_of<'a>(
    author: &Rc<Instance<'a>>,
    linked: chinwag::view::Instance,
) -> Vec<Option<Site<'a>>> {
    let (script, module) = (author.module.script, linked.story.module(linked.module()));
    let mut by_line: FxHashMap<u32, VecDeque<RowRef>> = FxHashMap::default();
    let has_node = |row: &RowRef| {
        !row.kind().is_declaration()
            || row.used().is_some()
            || matches!(row.kind(), RowKind::OnEnd | RowKind::Phrase { .. })
    };
    for row in RowRef::all(script).filter(has_node) {
        by_line.entry(script.source.shown_line(row.line())).or_default().push_back(row);
    }
    let site = |at: At| {
        let rows = by_line.get_mut(&module?.line_of(at.pos.node))?;
        let has_row = !at.is_implied() || at.is_group();
        // A `start` with no header has the line of some other row.
        let row = rows.pop_front_if(|row| has_row && row.is_header() == at.is_section())?;
        Some(author.site(row))
    };
    linked.written().map(site).collect()
}

/// Removed ones too.
fn all_children(parent: At) -> impl Iterator<Item = At> {
    std::iter::successors(parent.first_child(), |child| child.next())
}

/// Whether a child is written below its parent, and not indented under it.
fn stands_beside(parent: At, child: At) -> bool {
    parent.is_group() || parent.is_menu() || child.is_else()
}

/// Lists a statement and what stands beside it, as rows of one block.
fn spread<'s>(
    at: At<'s>,
    guards: &[At<'s>],
    remover: Option<At<'s>>,
    block: &mut Vec<Compiled<'s>>,
) {
    let mut guards = Vec::from_iter(at.guards().chain(guards.iter().copied()));
    let remover = at.removed_by().map(|by| by.at).or(remover);
    if !at.is_implied() {
        block.push(Compiled { at, guards: std::mem::take(&mut guards), remover });
    }
    for child in all_children(at).filter(|&child| stands_beside(at, child)) {
        spread(child, &guards, remover, block);
    }
}
