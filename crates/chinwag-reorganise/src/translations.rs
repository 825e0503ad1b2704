//! Translations keep their texts, and stay as fresh as they were.

use std::sync::Arc;

use chinwag::view::Type;
use chinwag_compiler::Symbol;
use chinwag_ide::{TextEdit, apply_edits};
use chinwag_loc::{Entry, Format, po};
use chinwag_project::Failure;
use chinwag_syntax::{CaseKey, ExprKind, Node, Part, SourceFile, Span, composed, parse_text};
use chinwag_verify::testing::Named;
use rustc_hash::FxHashMap;

use crate::cases::{RenamedCase, renamed_keys};
use crate::heirs::Heirs;

const CHARACTER: &str = "character:";

pub(crate) fn follow(heirs: &Heirs, file: &Arc<SourceFile>) -> Result<String, Failure> {
    let catalogue = Format::Po.read(&file.path, file.text.as_bytes()).map_err(Failure)?;
    let ([before, after], [old_template, new_template]) = (heirs.sources(), heirs.templates());
    // Texts may have been moved by hand since the file was written.
    let (mut catalogue, mut has_changed) = (old_template.fill(catalogue), false);
    let case = RenamedCase::of(heirs);
    for entry in catalogue.entries.iter_mut().chain(&mut catalogue.retired) {
        has_changed |= case.as_ref().is_some_and(|it| it.respell(entry));
        let key = key(heirs, &entry.key).unwrap_or_else(|| entry.key.clone());
        // A character's text is the name itself, which a translator must look at again.
        if let Some((old, new)) = before.get(&entry.key).zip(after.get(&key))
            && !key.starts_with(CHARACTER)
        {
            has_changed |= respell(heirs, entry, old, new);
        }
        has_changed |= respell_grammar(heirs, entry);
        has_changed |= key != entry.key;
        entry.key = key;
    }
    Ok(if has_changed { po::write(&new_template.fill(catalogue)) } else { file.text.clone() })
}

fn key(heirs: &Heirs, old: &str) -> Option<String> {
    if let Some(name) = old.strip_prefix(CHARACTER) {
        return Some([CHARACTER, &heirs.of(Named::Speaker, name)?].concat());
    }
    let (module, id) = old.rsplit_once('@')?;
    let ((module, id), joint) = match id.strip_prefix(':') {
        Some(phrase) => (heirs.phrase(&heirs.in_story(module), phrase), "@:"),
        None => (heirs.statement(&heirs.in_story(module), id), "@"),
    };
    Some([module.rsplit(':').next()?, joint, &id].concat())
}

/// Gives an entry the names that its source has gained. Returns whether it differs.
fn respell(heirs: &Heirs, entry: &mut Entry, old: &str, new: &str) -> bool {
    let (was, is) = (names(old), names(new));
    let pairs = was.iter().zip(&is).filter(|_| was.len() == is.len());
    let mut renamed: FxHashMap<_, _> =
        pairs.map(|(a, b)| ((composed(&old[a.0.range()]), a.1), &new[b.0.range()])).collect();
    // A language may choose by a speaker where the source does not.
    if let (Some((old, new)), [(Symbol::Declared { .. }, _)]) =
        (heirs.word(), &heirs.renaming.names[..])
    {
        [true, false]
            .into_iter()
            .for_each(|is_case| _ = renamed.entry((old.into(), is_case)).or_insert(new));
    }
    let mut has_changed = false;
    for text in [&mut entry.source, &mut entry.translation].into_iter().chain(&mut entry.old_source)
    {
        let edits = names(text).into_iter().filter_map(|(span, is_case)| {
            let written = &text[span.range()];
            // It may read a key of a speaker that the source only names: `keeper.gender`.
            let head = written.rsplit_once('.').map(|it| it.0).filter(|_| !is_case);
            let (name, heir) = [written]
                .into_iter()
                .chain(head)
                .find_map(|it| Some((it, *renamed.get(&(composed(it), is_case))?)))?;
            Some(TextEdit::new("", span.start as usize..span.start as usize + name.len(), heir))
        });
        let respelled = match *text == old {
            true => Some(new.to_owned()),
            false => apply_edits(text, &Vec::from_iter(edits)),
        };
        if let Some(respelled) = respelled.filter(|it| it != text) {
            (*text, has_changed) = (respelled, true);
        }
    }
    has_changed
}

/// Renames a `[#grammar]` global, or a variant of one, where only the translation names it.
fn respell_grammar(heirs: &Heirs, entry: &mut Entry) -> bool {
    let ([(old, new)], text) = (&heirs.renaming.names[..], &entry.translation) else {
        return false;
    };
    if !text.contains('{') {
        return false;
    }
    let own = names(&entry.source);
    let global = |span: Span| {
        let name = composed(&text[span.range()]);
        let is_sources =
            own.iter().any(|it| !it.1 && composed(&entry.source[it.0.range()]) == name);
        heirs.grammar().get(&*name).filter(|_| !is_sources).map(|&ty| (name.clone(), ty))
    };
    let mut edits = Vec::new();
    match (old, new) {
        (Symbol::Declared { module: None, name: old, .. }, Symbol::Declared { name: new, .. }) => {
            for (span, _) in names(text).into_iter().filter(|it| !it.1) {
                // It may read a key of a speaker: `hero.gender`.
                let len = text[span.range()].rfind('.').filter(|_| global(span).is_none());
                let head = len.map_or(span, |len| Span { end: span.start + len as u32, ..span });
                if global(head).is_some_and(|it| it.0 == **old) {
                    edits.push(TextEdit::new("", head.range(), new));
                }
            }
        }
        (Symbol::Variant { of, name: old }, Symbol::Variant { name: new, .. }) => {
            let (tree, words) = parse_text(text);
            for node in tree.walk(Node::Text(words)) {
                if let Node::Part(Part::Form(form)) = node
                    && global(tree[tree[form].subject].span)
                        .is_some_and(|it| it.1 == Type::Enum(of))
                {
                    edits.extend(renamed_keys(&tree[tree[form].cases], text, old, new));
                }
            }
        }
        _ => {}
    }
    edits.sort_by_key(|it| it.start);
    let respelled = apply_edits(text, &edits).filter(|_| !edits.is_empty());
    respelled.map(|it| entry.translation = it).is_some()
}

/// Each name in a text's braces, and whether it is the key of a case.
fn names(text: &str) -> Vec<(Span, bool)> {
    let ((tree, words), mut found) = (parse_text(text), Vec::new());
    for node in tree.walk(Node::Text(words)) {
        match node {
            Node::Expr(it) => {
                if let ExprKind::Path(name)
                | ExprKind::Words(name)
                | ExprKind::Of { variable: name, .. } = tree[it].kind
                {
                    found.push((name, false));
                }
            }
            Node::Call(call) => found.push((call.name, false)),
            Node::Target(it) => found.push((tree[it].span, false)),
            Node::Part(Part::Form(it)) => {
                let cases =
                    tree[tree[it].cases].iter().filter(|it| matches!(it.key, CaseKey::Word(_)));
                found.extend(cases.map(|it| (it.key_span, true)));
            }
            _ => {}
        }
    }
    found
}
