//! A translation may `select` on a variant where its source only shows it.

use chinwag_compiler::{Names, Symbol};
use chinwag_ide::language::holders_of_variants;
use chinwag_ide::{TextEdit, apply_edits};
use chinwag_loc::Entry;
use chinwag_syntax::{Case, CaseKey, ExprKind, Node, Part, composed, parse_text};
use rustc_hash::FxHashSet;

use crate::heirs::Heirs;

/// The edits that give a variant's case its new name.
pub(crate) fn renamed_keys(cases: &[Case], text: &str, old: &str, new: &str) -> Vec<TextEdit> {
    let is_old =
        |it: &&Case| matches!(it.key, CaseKey::Word(word) if composed(&word.value(text)) == old);
    cases.iter().filter(is_old).map(|it| TextEdit::new("", it.key_span.range(), new)).collect()
}

/// A variant that gets another name.
pub(crate) struct RenamedCase<'a> {
    old: &'a str,
    new: &'a str,
    holders: FxHashSet<(String, String)>,
}

impl<'a> RenamedCase<'a> {
    pub fn of(heirs: &Heirs<'a>) -> Option<Self> {
        let [(Symbol::Variant { of, name: old }, Symbol::Variant { name: new, .. })] =
            &heirs.renaming.names[..]
        else {
            return None;
        };
        Some(Self { old, new, holders: holders_of_variants(heirs.old, of) })
    }

    /// Returns whether the translation differs.
    pub fn respell(&self, entry: &mut Entry) -> bool {
        let (text, mut edits) = (&entry.translation, Vec::new());
        let (tree, words) = parse_text(text);
        for node in tree.walk(Node::Text(words)) {
            let Node::Part(Part::Form(form)) = node else { continue };
            // A built-in function that gives a variant takes it from its first value.
            let name = tree.walk(Node::Expr(tree[form].subject)).find_map(|node| match node {
                Node::Call(call) => Some(call.name)
                    .filter(|it| Names::built_in().all(|own| *own != text[it.range()])),
                Node::Expr(it)
                    if let ExprKind::Path(name) | ExprKind::Of { variable: name, .. } =
                        tree[it].kind =>
                {
                    Some(name)
                }
                _ => None,
            });
            let Some(name) = name.map(|it| composed(&text[it.range()])) else { continue };
            let mut spellings = [&*name, name.rsplit('.').next().unwrap_or_default()].into_iter();
            if spellings.any(|it| self.holders.contains(&(entry.key.clone(), it.into()))) {
                edits.extend(renamed_keys(&tree[tree[form].cases], text, self.old, self.new));
            }
        }
        let respelled = apply_edits(text, &edits).filter(|_| !edits.is_empty());
        respelled.map(|it| entry.translation = it).is_some()
    }
}
