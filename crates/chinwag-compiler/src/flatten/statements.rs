//! Writes blocks of statements, in the order that overrides have left them in.

use std::iter::successors;

use chinwag::format::{Node, NodeKind, Pos, Role};
use chinwag::view::At;
use chinwag_syntax::{Row, RowKind};

use super::{Flattener, ShownIds, Written, refuse};

/// No script may nest deeper.
const MOST_DEPTH: usize = 200;

/// What has been written so far in one block.
#[derive(Default)]
pub(super) struct Block {
    depth: usize,
    /// Whom `|` would stand for.
    speaker: Option<String>,
    /// The override that brought the latest statement.
    layer: Option<Pos>,
    is_after_menu: bool,
    /// Its choices are offered from elsewhere, so picking one enters this instance.
    is_entrance: bool,
}

impl<'s> Flattener<'s> {
    /// The statements of a section or `on end`.
    pub(super) fn write_body(&mut self, root: At<'s>, depth: usize) -> Written {
        self.section = root.pos;
        self.write_children(root, &mut Block { depth, ..Block::default() }, None)
    }

    /// Writes all the children but an `else`, and but the jump that is on its choice's row.
    fn write_children(
        &mut self,
        parent: At<'s>,
        block: &mut Block,
        on_row: Option<Pos>,
    ) -> Written {
        if block.depth > MOST_DEPTH {
            let place = self.story.location(parent.pos);
            let message =
                format!("{place}: with its overrides, this nests more than {MOST_DEPTH} deep");
            return refuse(message, "move the inner part to its own section");
        }
        let is_offered = self.found.offered.contains(&parent.pos);
        let offered_menu = is_offered.then(|| parent.first_menu()).flatten().map(|menu| menu.pos);
        for child in successors(parent.first_child(), |child| child.next()) {
            match child.kind() {
                NodeKind::Else => break,
                _ if Some(child.pos) == on_row => {}
                _ if child.is_removed() => self.write_removed(child, block),
                NodeKind::Menu => {
                    block.is_entrance = Some(child.pos) == offered_menu;
                    self.write_menu(child, block)?;
                    block.is_entrance = false;
                }
                _ => self.write_statement(child, block)?,
            }
        }
        Ok(())
    }

    fn write_removed(&mut self, gone: At<'s>, block: &mut Block) {
        let remover = gone.splice.map(|splice| gone.go(splice.removed_by));
        if let Some(by) = remover.filter(|by| by.kind() == NodeKind::Remove) {
            let what =
                if gone.id().is_empty() { "a menu".into() } else { format!("@{}", gone.id()) };
            self.write_row(
                block.depth,
                &format!("// {what} removed by {}", self.story.location(by.pos)),
            );
            block.layer = None;
        }
        if self.found.anchors.contains(&gone.pos) {
            let row =
                format!("{} [@{}]", never_runs(gone.menu().is_some()), self.names.id(gone.pos));
            self.write_row(block.depth, "// A jump here goes on to what follows.");
            self.write_row(block.depth, &row);
            block.is_after_menu = false;
        }
    }

    fn write_menu(&mut self, menu: At<'s>, block: &mut Block) -> Written {
        let is_in_pick = menu.parent().is_some_and(|parent| parent.kind() == NodeKind::Pick);
        let needs_row = !menu.node.has(Node::IMPLIED)
            || block.is_after_menu && !is_in_pick
            || menu.guards().next().is_some()
            || self.found.anchors.contains(&menu.pos);
        if needs_row {
            self.write_own_row(menu, "menu".into(), block)?;
        }
        self.write_children(menu, block, None)?;
        block.is_after_menu = true;
        Ok(())
    }

    fn write_statement(&mut self, at: At<'s>, block: &mut Block) -> Written {
        let page = self.page(at.pos.instance)?;
        let Some(row) = page.row_of(at) else { return Ok(()) };
        let mut inner = Block { depth: block.depth + 1, ..Block::default() };
        let mut on_row = None;
        let head = match (at.kind(), row.kind) {
            _ if at.is_group() => format!("if {}", self.conditions(at, None)?),
            (NodeKind::Call, _) => format!("call {}", self.destination(at)?),
            (NodeKind::Offer, _) => {
                self.check_offer(at, block.is_entrance)?;
                format!("offer {}", self.destination(at)?)
            }
            (kind, _) if kind == NodeKind::Jump || at.redirect().is_some() => {
                format!("-> {}", self.destination(at)?)
            }
            (_, RowKind::Line { speaker, continues, .. }) => {
                let (speaker, text) = (self.speaker(at.pos.instance, speaker)?, self.wording(at)?);
                let continues = continues && block.speaker.as_ref() == Some(&speaker);
                let head =
                    if continues { format!("| {text}") } else { format!("{speaker}: {text}") };
                block.speaker = Some(speaker);
                inner.speaker.clone_from(&block.speaker);
                head
            }
            (NodeKind::Choice, _) => {
                let is_on_row =
                    |last: &At| last.kind() == NodeKind::Jump && last.node.has(Node::IMPLIED);
                let mut head = format!("* {}", self.wording(at)?);
                if let Some(jump) = at.children().last().filter(is_on_row) {
                    self.write_changes(jump, block);
                    head += &format!(" -> {}", self.destination(jump)?);
                    on_row = Some(jump.pos);
                }
                head
            }
            (_, RowKind::If(condition)) => format!("if {}", self.conditions(at, Some(condition))?),
            (_, RowKind::ElseIf(condition)) => {
                format!("else if {}", self.conditions(at, Some(condition))?)
            }
            _ => self.splice(at.pos.instance, page.head(row))?,
        };
        self.write_own_row(at, head, block)?;
        block.is_after_menu = false;

        match at.kind() {
            NodeKind::Pick => inner.is_entrance = block.is_entrance,
            NodeKind::Choice if block.is_entrance => {
                self.write_entering(self.section.instance, inner.depth)
            }
            _ => {}
        }
        self.write_children(at, &mut inner, on_row)?;
        // A `pick` with nothing but offers would become a place in a menu.
        let is_empty = match at.kind() {
            NodeKind::Pick => at.children().all(|child| child.kind() == NodeKind::Menu),
            NodeKind::If | NodeKind::Else => {
                at.children().all(|child| child.kind() == NodeKind::Else)
            }
            _ => false,
        };
        if is_empty {
            self.write_row(
                inner.depth,
                never_runs(at.kind() == NodeKind::Pick && at.menu().is_some()),
            );
        }
        let mut later_branches =
            (at.kind() == NodeKind::If).then(|| at.branches().skip(1)).into_iter().flatten();
        later_branches.try_for_each(|branch| self.write_statement(branch, block))
    }

    /// Writes a row with its attributes, and with what stands above it.
    fn write_own_row(&mut self, at: At<'s>, mut text: String, block: &mut Block) -> Written {
        let page = self.page(at.pos.instance)?;
        let index = page.index_of(at).filter(|_| !at.node.has(Node::IMPLIED));
        let row = index.map(|index| page.row(index));
        self.write_changes(at, block);
        if self.ids == ShownIds::All && index.is_some() && at.pos.instance != self.root {
            self.write_row(block.depth, &format!("// {}", self.override_name(at)));
        }
        let is_branch =
            row.is_some_and(|row| matches!(row.kind, RowKind::If(_) | RowKind::ElseIf(_)));
        if !is_branch && !at.is_group() && (at.kind() != NodeKind::Jump || index.is_some()) {
            text += &self.condition_attribute(at)?;
        }
        if let Some(row) = row {
            text += &self.other_attributes(at, row)?;
        }
        let shows_id = |row: &Row| self.ids == ShownIds::All || row.has_explicit_id();
        if row.is_some_and(shows_id) || self.found.anchors.contains(&at.pos) {
            text += &format!(" [@{}]", self.names.id(at.pos));
        }
        let wording = Some(at.wording()).filter(|wording| wording.pos != at.pos);
        for source in index.map(|_| at).into_iter().chain(wording) {
            let row = self.page(source.pos.instance)?.index_of(source);
            self.write_comments(source.pos.instance, row, block.depth)?;
        }
        text.extend(
            row.and_then(|row| page.comment_after(row))
                .into_iter()
                .flat_map(|comment| [" ", comment]),
        );
        self.write_row(block.depth, &text);
        Ok(())
    }

    pub(super) fn condition_attribute(&mut self, at: At<'s>) -> Written<String> {
        let conditions = self.conditions(at, None)?;
        Ok(if conditions.is_empty() { conditions } else { format!(" [if {conditions}]") })
    }

    pub(super) fn write_comments(
        &mut self,
        instance: u32,
        row: Option<usize>,
        depth: usize,
    ) -> Written {
        let page = self.page(instance)?;
        let comments = row.into_iter().flat_map(|row| page.comments_above(row));
        comments.for_each(|comment| self.write_row(depth, comment));
        Ok(())
    }

    /// The comments of a row that is itself left out. Its notes would pass to another row.
    pub(super) fn write_stray_comments(&mut self, instance: u32, index: usize, depth: usize) {
        let Ok(page) = self.page(instance) else { return };
        let after = page.script.tree.rows.get(index).and_then(|row| page.comment_after(row));
        for comment in page.comments_above(index).chain(after) {
            self.write_row(depth, &format!("//{}", comment.trim_start_matches('/')));
        }
    }

    /// Says which overrides brought or changed a statement.
    fn write_changes(&mut self, at: At<'s>, block: &mut Block) {
        let written_parent = |node: At<'s>| node.go(node.pos.at(node.node.parent));
        let holder = Some(written_parent(at)).filter(|holder| !holder.node.has(Node::IMPLIED));
        let holder = holder.unwrap_or_else(|| written_parent(written_parent(at)));
        let layer = Some(holder).filter(|holder| holder.kind() >= NodeKind::Reword);
        let layer = if at.is_group() { Some(at) } else { layer };
        let is_new = layer.map(|layer| layer.pos) != block.layer;
        block.layer = layer.map(|layer| layer.pos);
        let reword = Some(at.wording()).filter(|wording| wording.pos != at.pos);
        let changes = layer.filter(|_| is_new).into_iter().chain(reword).chain(at.guards());
        for by in changes.chain(at.redirect().map(written_parent)) {
            let verb = match by.kind() {
                NodeKind::Reword => "reworded",
                NodeKind::Replace | NodeKind::If => "replaced",
                NodeKind::Guard => "guarded",
                NodeKind::Redirect => "redirected",
                _ => "added",
            };
            self.write_row(block.depth, &format!("// {verb} by {}", self.story.location(by.pos)));
            let row = self.page(by.pos.instance).ok().and_then(|page| page.index_of(by));
            if let Some(row) = row.filter(|_| by.kind() != NodeKind::Reword) {
                self.write_stray_comments(by.pos.instance, row, block.depth);
            }
        }
    }

    /// A statement as an override under a `use` or `patch` of the flattened module names it.
    fn override_name(&self, at: At) -> String {
        let (story, id) = (self.story, at.id());
        if at.instance.role() == Role::Layer {
            return format!("@{id} of the patch in {}", story.module_name(at.instance.module));
        }
        let (path, root) = (story.instance_path(at.pos.instance), story.instance_path(self.root));
        match path.strip_prefix(&*root).and_then(|rest| rest.strip_prefix('.')) {
            Some(aliases) => format!("{aliases}@{id}"),
            None => format!("@{id} of {path}"),
        }
    }
}

/// A row that holds a place: for an id, or in a block that may not be empty.
pub(super) fn never_runs(is_in_menu: bool) -> &'static str {
    if is_in_menu { "* (removed) [if false]" } else { "return [if false]" }
}
