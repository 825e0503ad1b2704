//! What ink or Yarn Spinner would obey, and a player here would read.

use chinwag::view::{At, Instance, Piece, Type};
use chinwag_syntax::{Diagnostic, Node, Part, Place, RowKind};

use super::rows;
use crate::foreign_marks;
use crate::script::Script;

/// ink hides `* {wet} Go north` unless `wet` holds.
fn starts_with_condition(choice: At) -> bool {
    let mut pieces = choice.own_text().pieces();
    let (Some(Piece::Value(hole)), Some(Piece::Literal(words))) = (pieces.next(), pieces.next())
    else {
        return false;
    };
    words.starts_with(' ') && hole.expr().and_then(|it| it.declared_type()) == Some(Type::Bool)
}

pub(super) fn foreign(module: Instance, script: &Script) -> Vec<Diagnostic> {
    let (tree, typed, mut warnings) = (&script.tree, &script.source.file.text, Vec::new());
    let may_have = |row: &usize| {
        matches!(tree.rows[*row].kind, RowKind::Line { .. } | RowKind::Choice { .. })
            && typed[tree.rows[*row].span.range()].bytes().any(|it| b"#/>".contains(&it))
    };
    for node in (0..tree.rows.len()).filter(may_have).flat_map(|it| tree.walk(Node::Row(it))) {
        if let Node::Part(Part::Literal { span, .. }) = node
            && let Some(help) = foreign_marks::advice(&typed[span.range()])
        {
            let message = "the player will read this as it is written";
            warnings.push(Diagnostic::warning(script.source.place(span), message).with_help(help));
        }
    }
    for choice in rows(module).filter(|it| it.is_choice() && starts_with_condition(*it)) {
        let place = Place::at_line(&script.source.file, choice.line());
        warnings.push(
            Diagnostic::warning(place, "this choice begins with the word `true` or `false`")
                .with_help("to show it only on a condition, end it with `[if condition]`"),
        );
    }
    warnings
}
