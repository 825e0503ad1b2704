//! What renaming a variant changes, beyond the names that the compiler looks up.

use chinwag::view::SymbolKind;
use chinwag_compiler::{Mention, Symbol};
use chinwag_syntax::{AttributeKind, CaseKey, ExprKind, Node, Part, Row, RowKind, Span};

use super::{insertion, without_was};
use crate::language::index::{Index, may_name};
use crate::{Script, TextEdit};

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

/// Renames the case in each `select` on a value of the enum.
pub(super) fn cases(
    index: &Index,
    of: &str,
    old: &str,
    new: &str,
) -> Result<Vec<TextEdit>, String> {
    let mut edits = Vec::new();
    for script in index.workspace.scripts().filter(|&it| may_name(it, old)) {
        let (tree, mentions) = (script.tree, index.mentions(script));
        for node in tree.walk_all() {
            let Node::Part(Part::Form(form)) = node else { continue };
            let is_old = |key| matches!(key, CaseKey::Word(it) if it.value(script.text()) == old);
            let Some(case) = tree[tree[form].cases].iter().find(|it| is_old(it.key)) else {
                continue;
            };
            let subject = tree[tree[form].subject];
            let name = match subject.kind {
                ExprKind::Path(name) | ExprKind::Of { variable: name, .. } => Some(name),
                ExprKind::Call(call) => Some(call.name),
                _ => None,
            };
            match name.and_then(|name| type_of(index, script, &mentions, name)) {
                Some(ty) if ty == of => {
                    edits.push(TextEdit::new(script.file(), case.key_span.range(), new));
                }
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
    Ok(edits)
}

fn type_of(index: &Index, script: Script, mentions: &[Mention], path: Span) -> Option<String> {
    let symbol = &mentions.iter().rfind(|it| it.span.end == path.end)?.symbol;
    match symbol {
        Symbol::Field(_) => Some("text".into()),
        Symbol::Declared { kind: SymbolKind::Character, .. } => Some("speaker".into()),
        Symbol::Local { row, name, .. } => {
            let RowKind::Section { params, .. } = script.tree.rows[*row].kind else { return None };
            let param = script.tree[params].iter().find(|it| script.written(it.name) == name)?;
            Some(script.written(param.ty).into())
        }
        _ => Some(index.declaration(symbol)?.signature.rsplit(' ').next()?.into()),
    }
}
