//! Adding and moving statements.

use chinwag_syntax::{Override, RowKind, is_blank};

use super::draft::{Line, below, indent};
use super::editor::{Address, Editor, Picked, overridden_code, own};
use super::names::Piece;
use super::parts::read;
use super::{Done, NewStatement, Refusal, Spot, refuse};
use crate::graph::prose;

/// The words of a row that has to exist before it is written.
const PLACEHOLDER: &str = "…";

/// How new lines stand to a section or statement.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Side {
    Before,
    After,
    /// At the top of an inherited section, or in an empty block.
    Within,
    /// At the end of an inherited section's first menu.
    InMenu,
}

pub(super) type Gap<'a> = (Side, Picked<'a>);

impl<'a> Editor<'a> {
    pub fn add(&mut self, spot: &Spot, statement: &NewStatement) -> Done {
        let at = self.pick(spot.key())?;
        let words = |text: &str| prose::written(if is_blank(text) { PLACEHOLDER } else { text });
        let typed = match statement {
            NewStatement::Line { speaker, direction, text } => {
                self.line_code(&at, speaker.as_deref(), direction.as_deref(), &words(text))?
            }
            NewStatement::Piece { text } if is_blank(text) => format!("+{PLACEHOLDER}"),
            NewStatement::Piece { text } => format!("+{}", prose::written_piece(text)),
            NewStatement::Choice { text, once: Some(false) } => format!("* {}", words(text)),
            NewStatement::Choice { text, .. } => format!("* {} [once]", words(text)),
            NewStatement::Code { code }
                if read(code, |row| row.kind().is_declaration()) == Some(true) =>
            {
                let home = &self.home.view.module;
                self.notices
                    .push(format!("This is a declaration, so it is with those of `{home}`."));
                return self.add_declaration(code);
            }
            NewStatement::Code { code } => self.statement_code(&at, &self.home, code)?,
        };
        let code = match statement {
            NewStatement::Code { .. } => typed,
            _ => {
                self.tell_of_new_markup(&typed);
                self.typed_over(&at, &self.home, Piece::Row, &typed)
            }
        };
        let kind = read(&code, |row| row.kind()).unwrap_or(RowKind::Invalid);
        let mut lines = vec![Line::focused(code)];
        if matches!(kind, RowKind::If(_) | RowKind::ElseIf(_) | RowKind::Else | RowKind::Pick(_)) {
            lines.extend(self.draft.nested(vec![Line::new(format!(": {PLACEHOLDER}"))]));
        }
        let gap = self.gap(spot, at, matches!(kind, RowKind::Choice { .. }) || kind.is_offer())?;
        match (kind, &gap) {
            (RowKind::ElseIf(_), (Side::After, branch)) if let Some(row) = branch.own_row() => {
                self.draft.insert_after(row, lines);
                Ok(())
            }
            _ => self.fill(&gap, lines),
        }
    }

    fn gap(&self, spot: &Spot, at: Picked<'a>, is_menu_item: bool) -> Result<Gap<'a>, Refusal> {
        match spot {
            Spot::Before { .. } | Spot::After { .. } if at.parent.is_none() => {
                refuse!("A statement goes inside a section, not beside one.")
            }
            Spot::Before { .. } if at.is_else() => {
                refuse!("Nothing can stand between an `if` and its `else`.")
            }
            Spot::Before { .. } => Ok((Side::Before, at)),
            Spot::After { .. } => Ok((Side::After, at)),
            _ if !at.takes_block() => {
                refuse!("Only a line, choice, `if`, `else` or `pick` has statements under it.")
            }
            Spot::Start { .. } => Ok(match reachable_children(&at).first() {
                Some(first) if first.is_own() || !at.is_section() || is_menu_item => {
                    (Side::Before, first.clone())
                }
                _ => (Side::Within, at),
            }),
            Spot::End { .. } => Ok(end_of(at, is_menu_item)),
        }
    }

    /// Writes lines into a gap: beside the dialogue's own rows, or else under an override.
    pub fn fill(&mut self, (side, at): &Gap<'a>, lines: Vec<Line>) -> Done {
        let at =
            &at.at(if *side == Side::After { at.played.first_branch(at.index) } else { at.index });
        let Some(row) = at.own_row() else {
            let keyword = match side {
                Side::Within if !at.is_section() => {
                    return self.replace(at, |shape| _ = shape.ending.splice(..0, lines));
                }
                Side::Before | Side::Within => "before",
                Side::After => "after",
                Side::InMenu => "extend",
            };
            self.insert_by_override(&self.address(at)?, keyword, *side, lines);
            return Ok(());
        };
        let parent = self.home.module.parent(row);
        // The first statement of a `replace` has the old one's id, and must stay first.
        let replaced = at.origin.as_ref().and_then(own).filter(|by| {
            matches!(by.action(), Some(Override::Replace))
                && by.index + 1 == row.index
                && overridden_code(*by).is_some_and(|target| target.contains('@'))
        });
        match (
            side,
            replaced.and_then(|by| Some((self.home.module.parent(by)?, overridden_code(by)?))),
        ) {
            (Side::Before, Some((block, target))) => {
                self.insert_by_override(
                    &Address { block, target: target.into() },
                    "before",
                    *side,
                    lines,
                );
                return Ok(());
            }
            (Side::Before, None) => self.draft.insert_before(row, lines),
            (Side::After, _) => {
                let last =
                    at.played.with_branches(at.index).pop().and_then(|last| at.at(last).row());
                self.draft.insert_after(last.unwrap_or(row), lines);
            }
            (Side::Within | Side::InMenu, _) => {
                self.draft.append(row, lines);
                return Ok(());
            }
        }
        self.draft.filled.extend(parent.map(|parent| parent.index));
        Ok(())
    }

    fn insert_by_override(
        &mut self,
        address: &Address<'a>,
        keyword: &str,
        side: Side,
        lines: Vec<Line>,
    ) {
        let is_on_top = matches!(side, Side::After | Side::Within);
        let mut blocks = address.existing(keyword);
        let Some(block) = (if is_on_top { blocks.next() } else { blocks.last() }) else {
            return self.add_override(address, keyword, "", lines);
        };
        self.draft.filled.insert(block.index);
        match block.children().next().filter(|_| is_on_top) {
            Some(first) => self.draft.insert_before(first, lines),
            None => self.draft.append(block, lines),
        }
    }

    pub fn move_to(&mut self, key: &str, spot: &Spot) -> Done {
        let (moved, at) = (self.pick(key)?, self.pick(spot.key())?);
        if moved.parent.is_none() {
            return self.move_section(&moved, spot, &at);
        } else if moved.is_else() {
            refuse!("An `else` moves with its `if`.")
        }
        let branches: Vec<_> =
            moved.played.with_branches(moved.index).into_iter().map(|it| moved.at(it)).collect();
        let gap = self.gap(spot, at, moved.played.is_menu_item(moved.index))?;
        let (side, anchor) = &gap;
        let is_moved =
            |item: usize| branches.iter().any(|it| it.key == anchor.played.items[item].key);
        if is_moved(anchor.index) && *side != Side::Within {
            return Ok(());
        } else if anchor.played.lineage(anchor.index).any(is_moved) {
            refuse!("A statement cannot be moved into itself.")
        } else if *side == Side::Within
            && !anchor.is_own()
            && !anchor.is_section()
            && !anchor.children.is_empty()
        {
            refuse!("All that stood under this has been removed. Revert that first.")
        }
        self.tell_of_pieces_left(&moved);
        let (Some(first), Some(last)) =
            (moved.own_row(), branches.last().and_then(Picked::own_row))
        else {
            let shape = self.shape(&moved, false)?;
            let lines = self.copy(&moved, &mut Some((moved.index, shape)), false)?;
            self.fill(&gap, lines)?;
            let address = self.address(&moved)?;
            let mut removal = Line::new(format!("remove {}", address.target));
            removal.is_move = true;
            self.draft.append(address.block, vec![removal]);
            return Ok(());
        };
        self.draft.focus(first);
        let lines = self.draft.cut(self.draft.top_of(first)..below(last), indent(first));
        self.fill(&gap, lines)
    }

    fn move_section(&mut self, moved: &Picked<'a>, spot: &Spot, at: &Picked<'a>) -> Done {
        let header = |it: &Picked<'a>| it.own_row().filter(|_| it.is_section());
        let (Some(row), Some(anchor)) = (header(moved), header(at)) else {
            refuse!(
                "A section can only move among the other sections with headers in its own file."
            )
        };
        if row.index == anchor.index {
            return Ok(());
        }
        let (top, span) = (self.draft.top_of(anchor), self.draft.top_of(row)..below(row));
        self.draft.focus(row);
        let (lines, gap) = (self.draft.cut(span.clone(), ""), vec![Line::new("")]);
        self.draft.close_gap(span);
        match spot {
            Spot::Before { .. } => self.draft.insert(top, "", [lines, gap].concat()),
            Spot::After { .. } => self.draft.insert(below(anchor), "", [gap, lines].concat()),
            _ => refuse!("Sections do not nest."),
        }
        let first = self.home.module.headers().next().map(|it| it.index);
        let takes_the_lead = first == Some(anchor.index) && matches!(spot, Spot::Before { .. });
        if !self.home.module.has_section("start") && (takes_the_lead || first == Some(row.index)) {
            let notice =
                "This module has no `start`, so a talk begins in whichever section is now first.";
            self.notices.push(notice.into());
        }
        Ok(())
    }
}

/// The statements of a block that something can be put beside.
pub(super) fn reachable_children<'a>(parent: &Picked<'a>) -> Vec<Picked<'a>> {
    let children = parent.played.live_children(parent.index).map(|child| parent.at(child));
    children.filter(|child| !child.author().is_patch).collect()
}

/// See [`Spot::End`].
pub(super) fn end_of(parent: Picked<'_>, is_menu_item: bool) -> Gap<'_> {
    let (played, mut children) = (parent.played.clone(), reachable_children(&parent));
    let last_item = children.iter().rfind(|child| is_menu_item && played.is_menu_item(child.index));
    if let Some(last) = last_item {
        let ends_first_menu =
            parent.is_section() && played.end_of_first_menu(parent.index) == Some(last.index);
        return match ends_first_menu && !last.is_own() {
            true => (Side::InMenu, parent),
            false => (Side::After, last.clone()),
        };
    }
    let is_pick = matches!(parent.kind(), Some(RowKind::Pick(_)));
    match children.pop() {
        Some(last) if last.always_leaves() && !is_pick => (Side::Before, last),
        Some(last) => (Side::After, last),
        None => (Side::Within, parent),
    }
}
