//! One module's source, and the way from its statements and declarations back to their rows.

use std::collections::BTreeMap;
use std::ops::Range;

use chinwag::view::{At, Declared, Instance, Linked};
use chinwag_syntax::{Attribute, Row, RowKind, Span};
use rustc_hash::FxHashMap;

use crate::Compiler;
use crate::emit::{Meaning, TempName};
use crate::script::Script;

pub(super) struct Page<'s> {
    pub script: &'s Script,
    pub text: &'s str,
    pub language: &'s str,
    /// That of its mod.
    pub load_place: Option<usize>,
    /// What each name stands for, by where it starts.
    pub names: BTreeMap<u32, (Span, Meaning)>,
    pub temps: BTreeMap<u32, TempName>,
    row_of_node: FxHashMap<u32, usize>,
}

impl<'s> Page<'s> {
    /// A page for each of a story's modules that the compiler built.
    pub fn of_story(compiler: &'s Compiler, story: &'s Linked<'s>) -> Vec<Option<Self>> {
        let mut traced = FxHashMap::default();
        for (mod_name, project) in compiler.packages() {
            let prefix = mod_name.map(|name| format!("{name}:")).unwrap_or_default();
            for (script, module, trace) in project.traces() {
                traced.insert(prefix.clone() + module.name(), (script, project.language(), trace));
            }
        }
        let page = |shared: Instance| {
            let (script, language, trace) = traced.remove(shared.module_name())?;
            let mut row_of_node = FxHashMap::from_iter(trace.node_of_row.into_iter().zip(0..));
            let rows = script.tree.rows.iter().zip(0..);
            let on_ends = rows.filter(|(row, _)| matches!(row.kind, RowKind::OnEnd));
            row_of_node.extend(shared.on_ends().zip(on_ends).map(|(at, row)| (at.pos.node, row.1)));
            let text = &script.source.file.text;
            Some(Self {
                script,
                text,
                language,
                load_place: compiler.load_place(shared.module_name()),
                names: trace.names,
                temps: trace.temps,
                row_of_node,
            })
        };
        story.shared_copies().map(page).collect()
    }

    pub fn row_of(&'s self, at: At<'s>) -> SourceRow<'s> {
        let index = self.row_of_node.get(&{ at.pos.node }).copied();
        let statement = SourceRow { page: self, instance: at.instance(), index };
        at.section().map_or(statement, |section| self.declaring(section))
    }

    pub fn declaring(&'s self, declared: Declared<'s>) -> SourceRow<'s> {
        let index = self.script.sites[declared.index as usize].row;
        SourceRow { page: self, instance: declared.instance, index }
    }

    /// The offset after the next `sign`.
    pub fn after(&self, sign: char, from: u32) -> usize {
        let from = from as usize;
        self.text[from..].find(sign).map_or(from, |at| from + at + sign.len_utf8())
    }

    pub fn source(&self, span: Span) -> &'s str {
        self.script.composed.at(self.text, span)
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

    fn line_end(&self, span: Span) -> usize {
        let end = span.end as usize;
        self.text[end..].find('\n').map_or(self.text.len(), |at| end + at + 1)
    }
}

/// A row, as one instance reads it.
#[derive(Clone, Copy)]
pub(super) struct SourceRow<'s> {
    pub page: &'s Page<'s>,
    pub instance: Instance<'s>,
    /// What is implied has none. The end of the file has the one after the last row's.
    pub index: Option<usize>,
}

impl<'s> SourceRow<'s> {
    pub fn get(self) -> Option<&'s Row> {
        self.page.script.tree.rows.get(self.index?)
    }

    pub fn kind(self) -> RowKind {
        self.get().map_or(RowKind::Invalid, |row| row.kind)
    }

    pub fn attributes(self) -> &'s [Attribute] {
        self.get().map_or(&[], |row| &self.page.script.tree[row.attributes])
    }

    /// All but its attributes.
    pub fn head(self) -> Range<usize> {
        let whole = self.get().map_or(0..0, |row| row.span.range());
        whole.start..self.attributes().first().map_or(whole.end, |first| first.span.start as usize)
    }

    /// The comments and notes above it.
    pub fn comments(self) -> impl Iterator<Item = &'s str> {
        let page = self.page;
        let end = self.get().map_or(page.text.len(), |row| row.span.start as usize);
        let start = match self.index {
            None => end,
            Some(0) => page.heading_len(),
            Some(index) => page.line_end(page.script.tree.rows[index - 1].span),
        };
        comments_in(&page.text[start.min(end)..end])
    }

    /// The comment at its end.
    pub fn remark(self) -> Option<&'s str> {
        let span = self.get()?.span;
        let rest = &self.page.text[span.end as usize..self.page.line_end(span)];
        rest.find("//").map(|start| rest[start..].trim_end())
    }
}

fn comments_in(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter_map(|line| {
        let (before, _) = line.split_once("//")?;
        // The module's attributes are no row, and may hold slashes.
        (!before.contains('[')).then(|| line[before.len()..].trim_end())
    })
}
