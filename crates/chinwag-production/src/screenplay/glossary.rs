//! What the names in conditions and braces stand for, and the words that may fill a line's gaps.

use chinwag::Story;
use chinwag::view::{Declared, Instance, SymbolKind};
use chinwag_compiler::Notes;
use rustc_hash::FxHashMap;

use super::model::Entry;
use super::prose::{Prose, prose};
use super::speech::speech;
use super::terms::Teller;

pub fn glossary<'s>(story: &'s Story, order: &[Instance<'s>], notes: &Notes) -> Vec<Entry> {
    let (linked, teller) = (story.linked(), Teller::new(story, u32::MAX));
    let kinds = [SymbolKind::Phrase, SymbolKind::Let, SymbolKind::Var];
    let local =
        order.iter().flat_map(|it| kinds.into_iter().flat_map(|kind| it.declarations(kind)));
    let (mut entries, mut firsts) = (Vec::<Entry>::new(), FxHashMap::default());
    for declared in linked.globals().chain(local.filter(|it| !it.is_global())) {
        for (index, mut entry) in entries_of(&teller, declared, notes).into_iter().enumerate() {
            let key = (declared.instance.module(), declared.index, index);
            let first = *firsts.entry(key).or_insert(entries.len());
            // A use is listed only if its params give it another meaning.
            if entries.get(first).is_none_or(|first| first.meaning != entry.meaning) {
                if !declared.is_global() {
                    entry.name =
                        prose![entry.name, ", in ", Prose::quoted(declared.instance.path())];
                }
                entries.push(entry);
            }
        }
    }
    entries
}

fn entries_of<'s>(teller: &Teller<'s>, declared: Declared<'s>, notes: &Notes) -> Vec<Entry> {
    let parameters = || declared.parameters().map(|(name, _)| name);
    let name = || match Prose::list(parameters().map(Prose::name), ", ") {
        none if none.is_empty() => Prose::name(declared.name()),
        given => prose![Prose::name(declared.name()), " (", given, ")"],
    };
    let text = |name, at| {
        let note = notes.on(at).map(str::to_owned);
        Entry { name, meaning: speech(teller, at, None), note, is_text: true }
    };
    if declared.kind() == SymbolKind::Phrase {
        vec![text(name(), declared.statement())]
    } else if let Some(value) = declared.value().filter(|_| declared.kind() == SymbolKind::Let) {
        let meaning = teller.definition(parameters().collect(), value);
        vec![Entry { name: name(), meaning, note: None, is_text: false }]
    } else if matches!(declared.kind(), SymbolKind::Global | SymbolKind::Var) {
        let meaning = declared.value().map(|first| prose!["at first ", teller.value(first)]);
        Vec::from_iter(meaning.map(|meaning| Entry {
            name: name(),
            meaning,
            note: None,
            is_text: false,
        }))
    } else {
        let of = declared.instance.story.find_enum(declared.name());
        let shown = declared.variants().filter_map(|it| Some((it, of?.shown_name(it)?)));
        let named = |it: &str| prose![Prose::name(declared.name()), " “", Prose::quoted(it), "”"];
        shown.map(|(variant, at)| text(named(variant), at)).collect()
    }
}
