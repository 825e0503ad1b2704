//! Jumps that a word processor has turned into text.

use std::collections::HashSet;

use crate::{Diagnostic, Part, RowKind, Source, Tree};

/// What autocorrection makes of `->`.
pub(crate) const CORRECTED_ARROWS: [&str; 5] = ["→", "–>", "—>", "➔", "⟶"];

/// A warning for each choice that ends with such an arrow and the name of a section in its file.
/// Any other arrow may well be meant as text.
pub fn corrected_arrows(source: &Source, tree: &Tree) -> Vec<Diagnostic> {
    let script = &source.file.text;
    let suspects = Vec::from_iter(tree.rows.iter().filter_map(|row| {
        let RowKind::Choice { text, target: None } = row.kind else { return None };
        let Part::Literal { span, .. } = *tree[text].last()? else { return None };
        let words = Some(&script[span.range()]).filter(|words| !words.is_ascii())?;
        let split = |&arrow: &&'static str| Some((span, arrow, words.rsplit_once(arrow)?.1.trim()));
        CORRECTED_ARROWS.iter().find_map(split)
    }));
    if suspects.is_empty() {
        return Vec::new();
    }
    let sections = HashSet::<&str>::from_iter(tree.rows.iter().filter_map(|row| match row.kind {
        RowKind::Section { name, .. } => Some(&script[name.range()]),
        _ => None,
    }));
    let warn = |(span, arrow, name)| {
        let message = format!("`{arrow} {name}` is shown to the player, and is no jump");
        Diagnostic::warning(source.place(span), message)
            .with_help(format!("to jump, type a hyphen and `>`: `-> {name}`"))
    };
    suspects.into_iter().filter(|(_, _, name)| sections.contains(name)).map(warn).collect()
}
