//! Edits the order of statements without touching their modules, by recording splices.

use std::iter::successors;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Linker;
use crate::format::*;
use crate::order;

#[derive(Default)]
pub(super) struct Edits {
    splices: FxHashMap<Pos, Splice>,
    /// Blocks whose statements have changed.
    reshaped: FxHashSet<Pos>,
    /// By block and following statement, what was inserted there last. It saves a walk.
    latest: FxHashMap<(Pos, Pos), Pos>,
    /// What took the place of each replaced statement.
    pub replacements: FxHashMap<Pos, Vec<Pos>>,
    /// The other way round: the statement whose place each of those took.
    pub predecessors: FxHashMap<Pos, Pos>,
    /// Each `replace` of a statement, with that statement, in the order applied.
    pub replaced: Vec<(Pos, Pos)>,
    /// Each override with its target, in the order applied.
    pub applied: Vec<(Pos, Pos)>,
    /// Each override of a mod, with the statement that it names, and one that it changed or added.
    pub of_mods: Vec<(Pos, Pos, Pos)>,
    /// The end of what the present layer has inserted after a statement or before a section.
    pub tails: FxHashMap<Pos, Pos>,
    /// The overrides that have rewritten each statement or section.
    pub rewrites: FxHashMap<Pos, Vec<Pos>>,
    /// Each insertion's override and first statement.
    pub insertions: Vec<(Pos, Pos)>,
    /// The overrides that were not applied.
    pub skipped: Vec<Pos>,
}

impl Linker<'_> {
    pub(super) fn splice(&self, pos: Pos) -> Splice {
        let edited = self.edits.splices.get(&pos).copied();
        edited.unwrap_or_else(|| Splice::as_written(self.code_at(pos), pos))
    }

    pub(super) fn edit(&mut self, pos: Pos) -> &mut Splice {
        let code = self.code_at(pos);
        self.edits.splices.entry(pos).or_insert_with(|| Splice::as_written(code, pos))
    }

    /// Follows one of a splice's links for as long as it leads somewhere.
    pub(super) fn follow(&self, first: Pos, link: fn(Splice) -> Pos) -> impl Iterator<Item = Pos> {
        let existing = |pos: Pos| Some(pos).filter(|pos| pos.is_some());
        successors(existing(first), move |&pos| existing(link(self.splice(pos))))
            .take(self.longest_walk)
    }

    pub(super) fn is_removed(&self, pos: Pos) -> bool {
        self.splice(pos).removed_by.is_some()
    }

    pub(super) fn all_children(&self, parent: Pos) -> impl Iterator<Item = Pos> {
        self.follow(self.splice(parent).first_child, |splice| splice.next)
    }

    pub(super) fn children(&self, parent: Pos) -> Vec<Pos> {
        self.all_children(parent).filter(|&child| !self.is_removed(child)).collect()
    }

    /// The sibling before, even if it has been removed.
    pub(super) fn previous(&self, pos: Pos) -> Option<Pos> {
        let parent = self.splice(pos).parent;
        let is_sibling = |&other: &Pos| self.splice(other).parent == parent;
        // Starting from the sibling that was written before it saves a walk down a long block.
        let before = self.follow(pos.at(pos.node.wrapping_sub(1)), |splice| splice.parent);
        let written = before.take_while(|&other| other != parent).find(is_sibling);
        let precedes = |&other: &Pos| self.splice(other).next == pos;
        let nearby = || {
            written.and_then(|written| self.follow(written, |splice| splice.next).find(precedes))
        };
        let from_start =
            || self.all_children(parent).take_while(|&other| other != pos).find(precedes);
        self.inserted_before(parent, pos).or_else(nearby).or_else(from_start)
    }

    /// What was inserted last before `next`, or with none at the end, if it is still there.
    fn inserted_before(&self, parent: Pos, next: Pos) -> Option<Pos> {
        let latest = *self.edits.latest.get(&(parent, next))?;
        let splice = self.splice(latest);
        (splice.parent == parent && splice.next == next).then_some(latest)
    }

    /// Puts statements into a block: after one of its children, or else first.
    pub(super) fn insert(&mut self, parent: Pos, after: Option<Pos>, statements: &[Pos]) {
        let mut next =
            after.map_or(self.splice(parent).first_child, |after| self.splice(after).next);
        self.edits.latest.extend(statements.last().map(|&last| ((parent, next), last)));
        for &statement in statements.iter().rev() {
            let splice = self.edit(statement);
            (splice.parent, splice.next) = (parent, next);
            next = statement;
        }
        match after {
            Some(after) => self.edit(after).next = next,
            None => self.edit(parent).first_child = next,
        }
        self.edits.reshaped.insert(parent);
    }

    pub(super) fn append(&mut self, parent: Pos, statements: &[Pos]) {
        let last = self.inserted_before(parent, Pos::NONE);
        self.insert(parent, last.or_else(|| self.all_children(parent).last()), statements);
    }

    /// Makes a run of siblings the block of `holder`, which takes their place.
    pub(super) fn enclose(&mut self, first: Pos, last: Pos, holder: Pos) {
        let (parent, before) = (self.splice(first).parent, self.previous(first));
        let mut run = Vec::from_iter(self.follow(first, |it| it.next).take_while(|&it| it != last));
        run.push(last);
        let rest = self.splice(last).next;
        match before {
            Some(before) => self.edit(before).next = rest,
            None => self.edit(parent).first_child = rest,
        }
        self.edit(holder).first_child = Pos::NONE;
        self.insert(holder, None, &run);
        self.insert(parent, before, &[holder]);
    }

    pub(super) fn remove(&mut self, pos: Pos, by: Pos) {
        self.edit(pos).removed_by = by;
        self.edits.reshaped.insert(self.splice(pos).parent);
    }

    /// The last of the neighbouring menus that will settle into a section's first.
    pub(super) fn end_of_first_menu(&self, section: Pos) -> Option<Pos> {
        let mut statements = self.all_children(section).filter(|&pos| !self.is_removed(pos));
        let first = statements.find(|&pos| self.node(pos).kind() == NodeKind::Menu)?;
        Some(statements.take_while(|&menu| self.joins(first, menu)).last().unwrap_or(first))
    }

    /// Whether a statement is choices that belong to the menu before them. A guard on choices
    /// that replaced a line is like a `menu` row, and holds for no others.
    fn joins(&self, menu: Pos, statement: Pos) -> bool {
        let is_implied =
            |pos| self.node(pos).kind() == NodeKind::Menu && self.node(pos).has(Node::IMPLIED);
        let is_guarded = |pos| is_implied(pos) && self.is_guarded(pos);
        is_implied(statement) && !is_guarded(statement) && !is_guarded(menu)
    }

    /// Makes menus what they would be if the result were written out: one with no choices left is
    /// gone, and choices that have become neighbours are one menu.
    pub(super) fn settle_menus(&mut self) {
        let is_menu = |linker: &Self, pos: Pos| linker.node(pos).kind() == NodeKind::Menu;
        let mut reshaped: Vec<Pos> =
            self.edits.reshaped.drain().filter(|pos| pos.is_some()).collect();
        order::sort_unstable(&mut reshaped, Ord::cmp);
        for &holder in &reshaped {
            if is_menu(self, holder) && self.children(holder).is_empty() {
                let by = self
                    .all_children(holder)
                    .next()
                    .map_or(holder, |choice| self.splice(choice).removed_by);
                self.remove(holder, by);
            }
        }
        reshaped.extend(self.edits.reshaped.drain().filter(|pos| pos.is_some()));
        order::sort_unstable(&mut reshaped, Ord::cmp);
        for block in reshaped {
            if self.node(block).kind() == NodeKind::Pick {
                continue;
            }
            // The open menu, with its last choice.
            let mut open_menu = None;
            for statement in self.children(block) {
                open_menu = match open_menu {
                    Some((menu, last)) if self.joins(menu, statement) => {
                        let choices: Vec<Pos> = self.all_children(statement).collect();
                        self.insert(menu, last, &choices);
                        let merged = self.edit(statement);
                        (merged.first_child, merged.removed_by, merged.successor) =
                            (Pos::NONE, menu, menu);
                        Some((menu, choices.last().copied().or(last)))
                    }
                    _ => is_menu(self, statement)
                        .then(|| (statement, self.all_children(statement).last())),
                };
            }
        }
    }

    pub(super) fn write_splices(&mut self) {
        let mut splices: Vec<(Pos, Splice)> = self.edits.splices.drain().collect();
        order::sort_unstable(&mut splices, |a, b| a.0.cmp(&b.0));
        for own in splices.chunk_by(|a, b| a.0.instance == b.0.instance) {
            let start = self.out.splices.len();
            self.out.splices.extend(own.iter().map(|&(_, splice)| splice));
            self.out.instances[own[0].0.instance as usize].splices =
                Run::new(start, start + own.len());
        }
    }
}
