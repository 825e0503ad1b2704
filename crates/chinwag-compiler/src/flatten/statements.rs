//! Writes blocks of statements, in the order that overrides have left them in.

use std::iter::successors;

use chinwag::view::{Action, At, Pos, Role, Statement, Type};
use chinwag_syntax::RowKind;

use super::page::SourceRow;
use super::{Flattener, ShownIds, Written, refusal};

/// No script may nest deeper.
const MOST_DEPTH: usize = 200;

pub(super) const HIDDEN_CHOICE: &str = "* (removed) [if false]";

/// What has been written so far in one block.
#[derive(Default)]
pub(super) struct Block {
    depth: usize,
    /// Whom `|` would stand for.
    speaker: Option<String>,
    /// The override that brought the latest statement.
    layer: Option<Pos>,
    is_after_menu: bool,
}

impl Block {
    pub fn at_depth(depth: usize) -> Self {
        Self { depth, ..Self::default() }
    }
}

impl<'s> Flattener<'s> {
    /// Writes all the children but an `else`.
    pub(super) fn write_block(&mut self, parent: At<'s>, block: &mut Block) -> Written {
        if block.depth > MOST_DEPTH {
            let place = parent.location();
            let message =
                format!("{place}: with its overrides, this nests more than {MOST_DEPTH} deep");
            return Err(refusal(message, "move the inner part to its own section"));
        }
        for child in successors(parent.first_child(), |it| it.next()).take_while(|it| !it.is_else())
        {
            if child.is_removed() {
                self.write_removed(child, block);
            } else {
                self.write_statement(child, block)?;
            }
        }
        // These blocks may not be empty, and a `pick` of nothing but offers would join a menu.
        let needs_row = parent.is_if()
            || parent.is_else()
            || parent.is_pick() && parent.pool().is_none()
            || parent.is_on_end();
        if needs_row && parent.children().all(|it| it.is_else() || parent.is_pick() && it.is_menu())
        {
            self.write(block.depth, never_runs(parent));
        }
        Ok(())
    }

    fn write_removed(&mut self, gone: At<'s>, block: &mut Block) {
        if let Some(by) = gone.removed_by().filter(|by| by.action == Action::Remove) {
            let what =
                if gone.id().is_empty() { "a menu".into() } else { format!("@{}", gone.id()) };
            self.write(block.depth, &format!("// {what} removed by {}", by.at.location()));
            block.layer = None;
        }
        if self.found.anchors.contains(&gone.pos) {
            let row = format!("{} [{}]", never_runs(gone), self.names.id(gone));
            self.write(block.depth, "// A jump here goes on to what follows.");
            self.write(block.depth, &row);
            block.is_after_menu = false;
        }
    }

    fn write_statement(&mut self, at: At<'s>, block: &mut Block) -> Written {
        let (row, mut inner) = (self.row(at)?, Block::at_depth(block.depth + 1));
        let head = match at.statement() {
            Statement::Menu => return self.write_menu(at, block),
            Statement::Line { .. } if at.continues() => format!("+{}", self.wording(at)?),
            Statement::Line { speaker, .. } => {
                let (speaker, text) = (self.speaker(row, speaker), self.wording(at)?);
                let is_ditto = matches!(row.kind(), RowKind::Line { is_ditto: true, .. });
                inner.speaker = Some(speaker.clone());
                let before = block.speaker.replace(speaker.clone());
                if is_ditto && before == inner.speaker {
                    format!("| {text}")
                } else if let RowKind::Line { direction, .. } = row.kind()
                    && !direction.is_empty()
                {
                    let direction = &row.page.text[direction.range()];
                    format!("{speaker} ({direction}): {text}").trim_start().into()
                } else {
                    format!("{speaker}: {text}")
                }
            }
            Statement::Choice { .. } => format!("* {}", self.wording(at)?),
            Statement::Offer { .. } if at.offered().is_none() => {
                format!("offer {}", self.nothing().0)
            }
            Statement::Offer { section, .. } => {
                format!("offer {}{}", self.entrance(at, section), self.after_target(row))
            }
            Statement::Jump(way) => format!("-> {}", self.destination(at, way)?),
            Statement::Call(way) => {
                let call = format!("call {}", self.destination(at, way)?);
                self.assignment(at, row, Some(call))
            }
            Statement::If => "if".into(),
            Statement::Else => "else".into(),
            Statement::Set { .. } | Statement::Do { .. } => self.assignment(at, row, None),
            Statement::Pick { mode } => self.pick(at, mode, row),
            Statement::Return { .. } | Statement::End { .. } => self.splice(row, row.head()),
            Statement::Section | Statement::OnEnd | Statement::Inert => return Ok(()),
        };
        self.write_row(at, head, block)?;
        block.is_after_menu = false;
        self.write_entering(at, inner.depth);
        self.write_block(at, &mut inner)?;
        let mut later_branches = at.is_if().then(|| at.branches().skip(1)).into_iter().flatten();
        later_branches.try_for_each(|branch| self.write_statement(branch, block))
    }

    fn write_menu(&mut self, menu: At<'s>, block: &mut Block) -> Written {
        let would_join = block.is_after_menu && !menu.parent().is_some_and(At::is_pick);
        let is_anchor = self.found.anchors.contains(&menu.pos);
        if !menu.is_implied() || !menu.is_certain() || would_join || is_anchor {
            self.write_row(menu, "menu".into(), block)?;
        }
        self.write_block(menu, block)?;
        block.is_after_menu = true;
        Ok(())
    }

    /// Writes the head of a statement with its attributes, and with what stands above it.
    pub(super) fn write_row(&mut self, at: At<'s>, mut text: String, block: &mut Block) -> Written {
        let row = self.row(at)?;
        let row = SourceRow { index: row.index.filter(|_| !at.is_implied()), ..row };
        self.check_values(row, at);
        self.write_changes(at, block)?;
        text += &match self.conditions(at, row)? {
            none if none.is_empty() => none,
            all if at.is_if() => format!(" {all}"),
            all if at.is_else() => format!(" if {all}"),
            all => format!(" [if {all}]"),
        };
        text += &self.attributes(at, row)?;
        if at.parent().is_some() {
            let shows_all = self.ids == ShownIds::All && row.index.is_some();
            if shows_all && at.pos.instance != self.root.index {
                self.write(block.depth, &format!("// {}", self.override_name(at)));
            }
            let has_own = row.get().is_some_and(|row| row.has_explicit_id());
            if shows_all || has_own || self.found.anchors.contains(&at.pos) {
                text += &format!(" [{}]", self.names.id(at));
            }
        }
        let reword = Some(self.row(at.wording())?).filter(|_| at.wording().pos != at.pos);
        self.write_commented(block.depth, row, reword, text);
        Ok(())
    }

    pub(super) fn write_commented(
        &mut self,
        depth: usize,
        row: SourceRow,
        reword: Option<SourceRow>,
        mut text: String,
    ) {
        let comments = row.comments().chain(reword.into_iter().flat_map(SourceRow::comments));
        comments.for_each(|comment| self.write(depth, comment));
        text.extend(row.remark().into_iter().flat_map(|remark| [" ", remark]));
        self.write(depth, &text);
    }

    /// The comments of a row that is itself left out. Its notes would pass to another row.
    pub(super) fn write_stray_comments(&mut self, depth: usize, row: SourceRow) {
        for comment in row.comments().chain(row.remark()) {
            self.write(depth, &format!("//{}", comment.trim_start_matches('/')));
        }
    }

    /// Says which overrides brought or changed a statement.
    fn write_changes(&mut self, at: At<'s>, block: &mut Block) -> Written {
        let layer = at.as_override().or(at.added_by()).map(|by| by.at);
        let before = std::mem::replace(&mut block.layer, layer.map(|layer| layer.pos));
        let reword = Some(at.wording()).filter(|wording| wording.pos != at.pos);
        let redirect = at.redirect().and_then(At::written_parent);
        let changes = [layer.filter(|_| before != block.layer), reword, redirect];
        for by in changes.into_iter().flatten().chain(at.guards()).filter_map(At::as_override) {
            let verb = match by.action {
                Action::Reword => "reworded",
                Action::Replace => "replaced",
                Action::Guard => "guarded",
                Action::Redirect => "redirected",
                Action::Remove => "removed",
                Action::Before | Action::After | Action::Extend => "added",
            };
            self.write(block.depth, &format!("// {verb} by {}", by.at.location()));
            if by.action != Action::Reword {
                self.write_stray_comments(block.depth, self.row(by.at)?);
            }
        }
        Ok(())
    }

    /// A statement as an override under a `use` or `patch` of the flattened module names it.
    fn override_name(&self, at: At) -> String {
        let (id, path) = (at.id(), at.instance().path());
        if at.instance().role() == Role::Layer {
            return format!("@{id} of the patch in {}", at.instance().module_name());
        }
        match path.strip_prefix(&format!("{}.", self.root.path())) {
            Some(aliases) => format!("{aliases}@{id}"),
            None => format!("@{id} of {path}"),
        }
    }
}

/// A row that holds a place: for an id, or in a block that may not be empty.
fn never_runs(beside: At) -> &'static str {
    let gives_value = beside.root().section().is_some_and(|it| it.ty() != Type::Nothing);
    match beside.menu() {
        Some(_) => HIDDEN_CHOICE,
        None if gives_value => "end [if false]",
        None => "return [if false]",
    }
}
