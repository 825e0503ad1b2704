//! A script's sections, declarations, overrides and choices, as a tree.

use std::ops::Range;

use chinwag_syntax::{RowKind, Span};

use super::{TextRange, TokenKind};
use crate::row::RowRef;
use crate::{Script, Workspace};

shared! {
    pub struct Heading {
        pub name: String,
        pub kind: TokenKind,
        /// With its block.
        pub range: TextRange,
        pub name_range: TextRange,
        pub children: Vec<Heading>,
    }
}

pub fn outline(workspace: &Workspace, file: &str) -> Vec<Heading> {
    workspace.script(file).map_or(Vec::new(), |script| headings(script, 0..script.tree.rows.len()))
}

fn headings(script: Script, rows: Range<usize>) -> Vec<Heading> {
    let (tree, file) = (script.tree, &script.source.file);
    let mut found = Vec::new();
    for index in tree.siblings(rows) {
        let row = &tree.rows[index];
        let children = headings(script, index + 1..row.end as usize);
        let bare = match tree[row.attributes].first() {
            Some(first) => Span { end: first.span.start, ..row.span },
            None => row.span,
        };
        let is_function = RowRef { script, index }.is_function();
        let value = if is_function { TokenKind::Function } else { TokenKind::Variable };
        let (kind, name) = match row.kind {
            RowKind::Section { name, .. } => (TokenKind::Section, name),
            RowKind::Variable(variable) => (value, tree[variable].name),
            RowKind::Phrase { name, .. } => (value, name),
            RowKind::Function(function) => (TokenKind::Function, tree[function].name),
            RowKind::Enum { name, .. } => (TokenKind::Type, name),
            RowKind::Character(character) => (TokenKind::Speaker, tree[character].name.span),
            RowKind::Use(used) => {
                (TokenKind::Module, tree[used].alias.unwrap_or(tree[used].module.span))
            }
            RowKind::Pool(name) => (TokenKind::Module, name),
            RowKind::Patch(_) => (TokenKind::Module, bare),
            RowKind::OnEnd => (TokenKind::Keyword, bare),
            RowKind::Override { target, .. } => {
                (TokenKind::Keyword, row.span.to(tree[target].span))
            }
            RowKind::Choice { .. } => (TokenKind::Choice, bare),
            _ => (TokenKind::Text, Span::default()),
        };
        let written = script.written(name).trim();
        if written.is_empty() {
            found.extend(children);
            continue;
        }
        let whole = row.span.to(tree.rows[row.end as usize - 1].span);
        let whole = Span { end: whole.end.max(name.end), ..whole };
        let (range, name_range) = (TextRange::of(file, whole), TextRange::of(file, name));
        found.push(Heading { name: written.to_owned(), kind, range, name_range, children });
    }
    found
}
