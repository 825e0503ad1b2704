//! What renaming a variant changes, beyond the names that the compiler looks up.

use chinwag::view::SymbolKind;
use chinwag_compiler::{Mention, Symbol};
use chinwag_syntax::{AttributeKind, CaseKey, ExprKind, Node, Part, Row, RowKind, Span, composed};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{insertion, without_was};
use crate::language::index::{Index, may_name, name_of};
use crate::row::RowRef;
use crate::{Script, TextEdit, Workspace};

/// Adds `[was old as new]`, and leads the variant's earlier names to the new one.
pub(super) fn former_names(script: Script, row: &Row, old: &str, new: &str) -> Vec<TextEdit> {
    let mut edits = Vec::new();
    for attribute in &script.tree[row.attributes] {
        let AttributeKind::Was(was) = attribute.kind else { continue };
        let written = script.written(was.span);
        match written.split_whitespace().collect::<Vec<_>>()[..] {
            [first, _, last] if first == new && last == old => {
                edits.extend(without_was(script, row, written));
            }
            [first, _, last] if last == old => {
                edits.push(TextEdit::new(
                    script.file(),
                    was.span.range(),
                    format!("{first} as {new}"),
                ));
            }
            _ => {}
        }
    }
    edits.push(insertion(script, row.span.end, format!(" [was {old} as {new}]")));
    edits
}

/// Refuses a case of a `select` that may mean the variant, although the compiler cannot tell.
pub(super) fn check_cases(index: &Index, of: &str, old: &str) -> Result<(), String> {
    for script in index.workspace.scripts().filter(|&it| may_name(it, old)) {
        let (tree, mentions) = (script.tree, index.mentions(script));
        for node in tree.walk_all() {
            let Node::Part(Part::Form(form)) = node else { continue };
            let is_old = |key| matches!(key, CaseKey::Word(it) if it.value(script.text()) == old);
            let Some(case) = tree[tree[form].cases].iter().find(|it| is_old(it.key)) else {
                continue;
            };
            if mentions.iter().any(|it| case.key_span.range().contains(&(it.span.start as usize))) {
                continue;
            }
            let subject = tree[tree[form].subject];
            let name = match subject.kind {
                ExprKind::Path(name) | ExprKind::Of { variable: name, .. } => Some(name),
                ExprKind::Call(call) => Some(call.name),
                _ => None,
            };
            match name.and_then(|name| type_of(index, &mentions, name)) {
                Some(ty) if ty != "any" => {}
                _ => {
                    let (file, line) =
                        (script.file(), script.source.file.line_of(subject.span.start));
                    return Err(format!(
                        "the `select` at {file}:{line} may or may not be on a `{of}`: give its value a name with `let`"
                    ));
                }
            }
        }
    }
    Ok(())
}

/// Each name that a text reads and that holds or gives variants of an enum, with the key by which
/// translations know that text.
pub fn holders_of_variants(workspace: &Workspace, of: &str) -> FxHashSet<(String, String)> {
    let Some(index) = Index::of(workspace) else { return FxHashSet::default() };
    let (mut found, mut verdicts) = (FxHashSet::default(), FxHashMap::default());
    for script in workspace.scripts() {
        for mention in index.own_mentions(script) {
            let holds =
                || type_named(&index, &mention).is_some_and(|ty| ty.rsplit(' ').next() == Some(of));
            let row = script.row_from(mention.span.start).map(|index| RowRef { script, index });
            let Some(row) =
                row.filter(|_| *verdicts.entry(mention.symbol.clone()).or_insert_with(holds))
            else {
                continue;
            };
            let id = match row.kind() {
                RowKind::Phrase { name, .. } => Some(format!(":{}", composed(row.source(name)))),
                _ => row.id().map(|id| id.to_string()),
            };
            let name = name_of(&mention.symbol);
            found.extend(id.map(|id| (format!("{}@{id}", script.source.module), name.to_owned())));
        }
    }
    found
}

fn type_of(index: &Index, mentions: &[Mention], path: Span) -> Option<String> {
    type_named(index, mentions.iter().rfind(|it| it.span.end == path.end)?)
}

fn type_named(index: &Index, Mention { symbol, local_type, .. }: &Mention) -> Option<String> {
    match symbol {
        Symbol::Field(_) => Some("text".into()),
        Symbol::Declared { kind: SymbolKind::Character, .. } => Some("speaker".into()),
        Symbol::Local { .. } => local_type.clone(),
        _ => Some(index.declaration(symbol)?.signature.rsplit(' ').next()?.into()),
    }
}
