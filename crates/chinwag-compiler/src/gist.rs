//! A text apart from where its names are kept. `{trust}` becomes `{voss.trust}` when the line or the
//! variable moves, and still says the same.

use std::borrow::Cow;
use std::ops::Range;

use chinwag_syntax::{ExprKind, Node, Text, Tree, parse_text};
use rustc_hash::FxHashMap;

/// Where each name in a text's braces is written, in order.
fn names(tree: &Tree, text: Text) -> Vec<Range<usize>> {
    let found = tree.walk(Node::Text(text)).filter_map(|node| match node {
        Node::Expr(expr) => match tree[expr].kind {
            ExprKind::Path(name) | ExprKind::Of { variable: name, .. } => Some(name.range()),
            _ => None,
        },
        Node::Call(call) => Some(call.name.range()),
        Node::Target(target) => tree[target].value.is_none().then(|| tree[target].span.range()),
        _ => None,
    });
    let mut names = Vec::from_iter(found.filter(|name| !name.is_empty()));
    names.sort_by_key(|name| name.start);
    names
}

/// A name without its module or use. Whose name or data it is stays, since that changes the sense.
fn bare(name: &str) -> &str {
    if let Some(at) = name.rfind('@') {
        return &name[at..];
    }
    let Some((owners, last)) = name.rsplit_once('.') else { return name };
    let owner = owners.rsplit('.').next().unwrap_or(owners);
    let stays = last == "name"
        || matches!(owner, "speaker" | "player" | "npc")
        || owner.starts_with(char::is_uppercase);
    if stays { &name[owners.len() - owner.len()..] } else { last }
}

/// The full spelling of each bare name, unless two names would be taken for one.
fn spellings<'t>(names: &[Range<usize>], typed: &'t str) -> Option<FxHashMap<&'t str, &'t str>> {
    let mut spellings = FxHashMap::default();
    let mut names = names.iter().map(|name| &typed[name.clone()]);
    names.all(|name| *spellings.entry(bare(name)).or_insert(name) == name).then_some(spellings)
}

fn rewritten<'t>(
    typed: &'t str,
    whole: Range<usize>,
    names: &[Range<usize>],
    spell: impl Fn(&'t str) -> Cow<'t, str>,
) -> String {
    let (mut out, mut done) = (String::new(), whole.start);
    for name in names {
        out.extend([&typed[done..name.start], &spell(&typed[name.clone()])]);
        done = name.end;
    }
    out + &typed[done..whole.end]
}

/// The `whole` of a text with bare names, if that is another spelling.
pub(crate) fn of_parsed(
    tree: &Tree,
    text: Text,
    typed: &str,
    whole: Range<usize>,
) -> Option<String> {
    typed.get(whole.clone()).filter(|it| it.contains(['.', '@']))?;
    let names = names(tree, text);
    names.iter().all(|name| whole.start <= name.start && name.end <= whole.end).then_some(())?;
    let differs = spellings(&names, typed)?.iter().any(|(bare, full)| bare != full);
    differs.then(|| rewritten(typed, whole, &names, |name| bare(name).into()))
}

fn parsed(text: &str) -> Option<(Tree, Text)> {
    text.contains('{').then(|| parse_text(text)).filter(|(tree, _)| tree.errors.is_empty())
}

/// A source or translation with no module before its names: `{voss.trust}` is `{trust}`.
pub fn gist(text: &str) -> Cow<'_, str> {
    let bare = parsed(text).and_then(|(tree, it)| of_parsed(&tree, it, text, 0..text.len()));
    bare.map_or(text.into(), Cow::from)
}

/// A translation of a text with the [`gist`] of `source`, with its names spelled as they are there.
pub fn respelled(translation: &str, source: &str) -> Option<String> {
    let ((tree, text), (own_tree, own)) = parsed(source).zip(parsed(translation))?;
    let spellings = spellings(&names(&tree, text), source)?;
    let names = names(&own_tree, own);
    Some(rewritten(translation, 0..translation.len(), &names, |name| {
        // A translation may add a speaker's data, as in `{keeper.gender}`.
        let as_datum = || {
            let (owner, key) = name.rsplit_once('.')?;
            Some(format!("{}.{key}", spellings.get(bare(owner))?).into())
        };
        let whole = spellings.get(bare(name)).map(|&full| full.into());
        whole.or_else(as_datum).unwrap_or(name.into())
    }))
}
