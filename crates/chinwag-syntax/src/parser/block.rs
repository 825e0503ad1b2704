//! Indentation: which block a row is in, and which rows may have one.

use std::borrow::Cow;

use super::Parser;
use crate::tree::{Takes, ids};
use crate::{Override, Row, RowKind, Span, Speaker, scan};

const MOST_DEPTH: usize = 200;

/// The blocks that are open. The first is the body of the section.
#[derive(Default)]
pub struct Blocks<'a> {
    open: Vec<Block<'a>>,
    section: Option<usize>,
    /// How far the file's first row is indented, and so its headers.
    margin: Option<usize>,
    too_deep: bool,
}

#[derive(Default)]
struct Block<'a> {
    indent: Indent<'a>,
    /// The indentation of its latest row. It differs from `indent` only after an error.
    latest_indent: Indent<'a>,
    parent: Option<usize>,
    latest_row: Option<usize>,
    /// Whom `|` stands for.
    speaker: Option<Speaker>,
    /// What ids are derived from.
    scope: u64,
    holds_overrides: bool,
}

impl<'a> Blocks<'a> {
    pub fn new() -> Self {
        let start = Block { scope: ids::scope(0, "start"), ..Block::default() };
        Self { open: vec![start], ..Self::default() }
    }

    fn current(&self) -> &Block<'a> {
        &self.open[self.open.len() - 1]
    }

    fn current_mut(&mut self) -> &mut Block<'a> {
        self.open.last_mut().expect("the section's body stays open")
    }

    pub fn scope(&self) -> u64 {
        self.current().scope
    }

    pub fn speaker(&self) -> Option<Speaker> {
        self.current().speaker
    }

    pub fn parent(&self) -> Option<usize> {
        self.current().parent
    }

    pub fn holds_overrides(&self) -> bool {
        self.current().holds_overrides
    }
}

/// A row's leading blanks, without direction marks. A non-breaking space counts as a space.
#[derive(Clone, Default)]
pub struct Indent<'a> {
    width: usize,
    blanks: Cow<'a, str>,
}

impl PartialEq for Indent<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.width == other.width && (self.width == 0 || self.blanks == other.blanks)
    }
}

impl<'a> Indent<'a> {
    pub fn new(written: &'a str) -> Self {
        let blanks = if written.is_ascii() {
            written.into()
        } else {
            written
                .replace(scan::is_invisible, "")
                .replace(['\u{a0}', '\u{2007}', '\u{202f}'], " ")
                .into()
        };
        Self { width: scan::width(written), blanks }
    }

    fn is_deeper_than(&self, outer: &Self) -> bool {
        self.width > outer.width && self.blanks.starts_with(&*outer.blanks)
    }
}

impl<'a> Parser<'a> {
    fn whole_row(&self) -> Span {
        Span::new(self.at, self.end)
    }

    pub(super) fn open_section(&mut self, indent: Indent<'a>) {
        self.close_section();
        self.blocks.section = Some(self.tree.rows.len());
        if indent.width > *self.blocks.margin.get_or_insert(indent.width) {
            let help = "start it at the left edge; sections do not nest";
            self.report(self.whole_row(), "a section's header cannot be indented", help);
        }
    }

    pub(super) fn close_section(&mut self) {
        self.failed = false;
        self.errors_on_line = 0;
        self.close_blocks(1);
        if let Some(section) = self.blocks.section {
            self.tree.rows[section].end = self.tree.rows.len() as u32;
        }
    }

    /// Opens or closes blocks for a row that is indented like this.
    pub(super) fn follow_indent(&mut self, indent: Indent<'a>) {
        let blocks = &mut self.blocks;
        let margin = *blocks.margin.get_or_insert(indent.width);
        let matches = |block: &Block| indent == block.indent || indent == block.latest_indent;
        if blocks.current().latest_row.is_none() {
            blocks.current_mut().indent = indent.clone();
        } else if matches(blocks.current()) {
            self.close_blocks(self.blocks.open.len());
        } else if indent.is_deeper_than(&blocks.current().latest_indent) {
            self.open_block(&indent);
        } else if let Some(level) = blocks.open.iter().rposition(matches) {
            self.close_blocks(level + 1);
        } else if indent.width == 0
            || (indent.width == margin && margin < blocks.open[0].indent.width)
        {
            // A body that was indented as a whole is over.
            self.close_blocks(1);
            self.blocks.current_mut().indent = indent.clone();
        } else {
            self.misaligned(&indent);
        }
        self.blocks.current_mut().latest_indent = indent;
    }

    /// Reports the row, and puts it where it seems to belong.
    #[cold]
    fn misaligned(&mut self, indent: &Indent<'a>) {
        let above = &self.blocks.current().latest_indent;
        let seems_deeper = indent.width > above.width;
        let (message, help) = if above.is_deeper_than(indent) {
            ("this line's indentation matches no line above it", "line it up with its block")
        } else {
            (
                "this line is indented with a different kind of blank from the line above it",
                "use only tabs or only ordinary spaces",
            )
        };
        if !self.blocks.too_deep {
            self.report(self.whole_row(), message, help);
        }
        if seems_deeper {
            return self.open_block(indent);
        }
        let open = &self.blocks.open;
        let outer = open.iter().take_while(|block| block.indent.width < indent.width).count();
        self.close_blocks((outer + 1).min(open.len()));
    }

    fn open_block(&mut self, indent: &Indent<'a>) {
        if self.blocks.open.len() > MOST_DEPTH {
            if !std::mem::replace(&mut self.blocks.too_deep, true) {
                let message = format!("blocks are nested more than {MOST_DEPTH} deep");
                self.report(self.whole_row(), message, "move the inner part to its own section");
            }
            return;
        }
        let index = self.tree.rows.len() - 1;
        let parent = self.tree.rows[index];
        if parent.kind.takes() == Takes::NoBlock && !parent.broken {
            let message =
                format!("this line is indented, but {} takes no block", self.shown(parent.span));
            let help = match parent.kind {
                RowKind::Menu => "a menu's choices follow it at the same indentation",
                RowKind::PickFrom { .. } | RowKind::OfferFrom(_) | RowKind::Pool(_) => {
                    "a section joins a pool in its header: `== rain [in barks]`"
                }
                _ => "line it up with the line above",
            };
            self.report(self.whole_row(), message, help);
        }
        let speaker = match parent.kind {
            RowKind::Line { speaker: Speaker::Last, .. } => self.blocks.speaker(),
            RowKind::Line { speaker, .. } => Some(speaker),
            _ => None,
        };
        let holds_overrides = match parent.kind {
            RowKind::Use(_) | RowKind::Patch(_) => true,
            RowKind::Invalid => matches!(scan::word(self.written(parent.span)), "use" | "patch"),
            _ => false,
        };
        self.blocks.open.push(Block {
            indent: indent.clone(),
            latest_indent: indent.clone(),
            parent: Some(index),
            latest_row: None,
            speaker,
            scope: self.scope_within(&parent),
            holds_overrides,
        });
    }

    /// Leaves `depth` blocks open. The latest row turns out to have no block.
    fn close_blocks(&mut self, depth: usize) {
        if let Some(row) = self.tree.rows.last()
            && row.kind.takes() == Takes::Block
            && !(row.broken || self.blocks.too_deep)
        {
            let help = match row.kind {
                RowKind::Override { action: Override::Replace, .. } => {
                    "indent the new lines under it, or write `remove` to delete"
                }
                _ => "indent the lines that belong to it",
            };
            self.report(row.span, format!("{} has no block under it", self.shown(row.span)), help);
        }
        let end = self.tree.rows.len() as u32;
        for parent in self.blocks.open.drain(depth..).filter_map(|block| block.parent) {
            self.tree.rows[parent].end = end;
        }
    }

    /// The scope of the ids in a row's block. A `[was]` keeps it the same after a rename.
    fn scope_within(&self, row: &Row) -> u64 {
        let named = |outer, name: &str| {
            let was = self.tree.former_names(row.attributes, self.text).next();
            // A section that came from another file has `inn.hub`, and was `hub` there.
            ids::scope(outer, was.as_deref().and_then(|it| it.rsplit('.').next()).unwrap_or(name))
        };
        match row.kind {
            RowKind::Section { name, .. } => named(0, self.written(name)),
            RowKind::Use(used) | RowKind::Patch(used) => {
                let used = self.tree[used];
                let alias = used.alias.map(|alias| self.written(alias).into());
                named(ids::scope(0, "use"), &alias.unwrap_or_else(|| used.module.value(self.text)))
            }
            RowKind::Override { target, .. } => {
                ids::scope(self.blocks.scope(), self.written(self.tree[target].span))
            }
            _ => self.blocks.scope(),
        }
    }

    pub(super) fn add_row(&mut self, row: Row) {
        if matches!(row.kind, RowKind::ElseIf(_) | RowKind::Else) {
            self.check_else(row.span);
        }
        if let RowKind::Section { .. } = row.kind {
            self.blocks.open[0] = Block { scope: self.scope_within(&row), ..Block::default() };
        } else {
            let block = self.blocks.current_mut();
            block.latest_row = Some(self.tree.rows.len());
            match row.kind {
                RowKind::Line { speaker: Speaker::Last, .. } => {}
                RowKind::Line { speaker, .. } => block.speaker = Some(speaker),
                // It may have been meant as a line, so a `|` after it is no second error.
                RowKind::Invalid => block.speaker = Some(Speaker::Narrator),
                _ => {}
            }
        }
        self.tree.rows.push(row);
    }

    fn check_else(&mut self, span: Span) {
        let before = self.blocks.current().latest_row.map(|row| self.tree.rows[row].kind);
        if !matches!(before, Some(RowKind::If(_) | RowKind::ElseIf(_) | RowKind::Invalid)) {
            let help = "it must come straight after the block of an `if` or `else if`, and line up with it";
            self.report(span, "this `else` has no `if`", help);
        }
    }
}
