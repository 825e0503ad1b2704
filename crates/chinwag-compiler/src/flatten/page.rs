//! One module's source, and the way from its compiled nodes back to its rows.

use std::ops::Range;

use chinwag::format::{NONE, Node, NodeKind};
use chinwag::view::{At, Linked};
use chinwag_syntax::{Attribute, Row, RowKind, Span};
use rustc_hash::FxHashMap;

use crate::Compiler;
use crate::emit::Trace;
use crate::script::Script;

pub(super) struct Page<'s> {
    pub script: &'s Script,
    pub text: &'s str,
    pub trace: Trace,
    pub language: &'s str,
    row_of_node: Vec<u32>,
}

impl<'s> Page<'s> {
    /// A page for each of a story's modules that the compiler built.
    pub fn of_story(compiler: &'s Compiler, story: &Linked) -> Vec<Option<Self>> {
        let mut pages = FxHashMap::default();
        for (mod_name, project) in compiler.projects() {
            for (script, module, trace) in project.traces() {
                let mut row_of_node = vec![NONE; module.code().nodes.len()];
                for (row, &node) in (0..).zip(&trace.node_of_row).filter(|pair| *pair.1 != NONE) {
                    row_of_node[node as usize] = row;
                }
                let (text, language) = (&script.source.file.text, project.language());
                let page = Self { script, text, trace, language, row_of_node };
                let prefix = mod_name.map(|name| format!("{name}:")).unwrap_or_default();
                pages.insert(prefix + module.name(), page);
            }
        }
        let page = |module| pages.remove(story.module_name(module));
        (0..story.module_count()).map(page).collect()
    }

    pub fn row(&self, index: usize) -> &'s Row {
        &self.script.tree.rows[index]
    }

    /// The row of a node. The jump at the end of a choice or `redirect` shares that row.
    pub fn index_of(&self, at: At) -> Option<usize> {
        let node = match at.kind() {
            NodeKind::Section => return self.script.sites[section_symbol(at) as usize].row,
            NodeKind::Jump if at.node.has(Node::IMPLIED) => at.node.parent,
            _ => at.pos.node,
        };
        self.row_of_node.get(node as usize).filter(|&&row| row != NONE).map(|&row| row as usize)
    }

    pub fn row_of(&self, at: At) -> Option<&'s Row> {
        self.index_of(at).map(|index| self.row(index))
    }

    pub fn attributes(&self, row: &Row) -> &'s [Attribute] {
        &self.script.tree[row.attributes]
    }

    /// A row without its attributes.
    pub fn head(&self, row: &Row) -> Range<usize> {
        let end = self.attributes(row).first().map_or(row.span.end, |first| first.span.start);
        row.span.start as usize..end as usize
    }

    /// The offset after the next `sign`.
    pub fn after(&self, sign: char, from: u32) -> usize {
        let from = from as usize;
        self.text[from..].find(sign).map_or(from, |at| from + at + sign.len_utf8())
    }

    pub fn source(&self, span: Span) -> &'s str {
        self.script.composed.at(self.text, span)
    }

    /// The comments and notes above a row, or with the index after the last row, below that.
    pub fn comments_above(&self, index: usize) -> impl Iterator<Item = &'s str> + use<'s> {
        let rows = &self.script.tree.rows;
        let start = match index.checked_sub(1) {
            Some(before) => self.after_line(rows[before].span),
            None => self.heading_len(),
        };
        let end = rows.get(index).map_or(self.text.len(), |row| row.span.start as usize);
        comments_in(&self.text[start.min(end)..end])
    }

    /// The comments that open the file and stand apart from its first row.
    pub fn heading(&self) -> impl Iterator<Item = &'s str> + use<'s> {
        comments_in(&self.text[..self.heading_len()])
    }

    fn heading_len(&self) -> usize {
        let Some(first) = self.script.tree.rows.first() else { return 0 };
        let end = first.note.non_empty().unwrap_or(first.span).start as usize;
        let lines = self.text[..end].split_inclusive('\n').rev();
        let is_gap = |line: &&str| line.ends_with('\n') && line.trim().is_empty();
        lines.skip_while(|line| !is_gap(line)).map(str::len).sum()
    }

    pub fn comment_after(&self, row: &Row) -> Option<&'s str> {
        let rest = &self.text[row.span.end as usize..self.after_line(row.span)];
        rest.find("//").map(|start| rest[start..].trim_end())
    }

    fn after_line(&self, span: Span) -> usize {
        let end = span.end as usize;
        self.text[end..].find('\n').map_or(self.text.len(), |at| end + at + 1)
    }

    pub fn on_end_rows(&self) -> impl Iterator<Item = usize> + use<'s> {
        let rows = self.script.tree.rows.iter().enumerate();
        rows.filter(|(_, row)| matches!(row.kind, RowKind::OnEnd)).map(|(index, _)| index)
    }
}

pub(super) fn section_symbol(section: At) -> u32 {
    section.code.symbols_of(chinwag::format::SymbolKind::Section).start + section.node.a
}

fn comments_in(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter_map(|line| {
        let (before, _) = line.split_once("//")?;
        // The module's attributes are no row, and may hold slashes.
        (!before.contains('[')).then(|| line[before.len()..].trim_end())
    })
}
