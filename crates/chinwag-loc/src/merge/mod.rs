//! Bringing the scripts, the project's translations and a translator's file together. No
//! translation is dropped: one whose text is gone is retired.

mod bare;
mod export;
mod garbled;
mod import;
mod remarks;
mod verdict;

use std::mem::take;

use chinwag::view::forms::{self, composed};
use rustc_hash::FxHashMap;

use crate::revision::source_print;
use crate::{Catalogue, Entry, Revision, Template};
pub use import::{Imported, Side};
use remarks::{EARLIER, add_lines};

impl Template {
    /// A catalogue with exactly the template's entries, in its order.
    pub fn fill(&self, mut old: Catalogue) -> Catalogue {
        // The file may have been edited by hand since its revisions were written.
        old.entries.iter_mut().chain(&mut old.retired).for_each(Entry::note_revision);
        let (found, unknown) = self.match_up(&mut old);
        let fill =
            |(text, found): (&Entry, Option<Entry>)| carried_over(text, found.unwrap_or_default());
        old.entries = self.entries.iter().zip(found).map(fill).collect();
        old.entries.iter_mut().for_each(Entry::note_revision);
        old.retired.extend(unknown);
        prune_retired(&mut old);
        old
    }

    /// Takes from a catalogue the entry for each text, and the entries that are for none.
    fn match_up(&self, catalogue: &mut Catalogue) -> (Vec<Option<Entry>>, Vec<Entry>) {
        let index: FxHashMap<_, usize> =
            self.entries.iter().enumerate().map(|(at, text)| (composed(&text.key), at)).collect();
        let position = |key: &str| {
            index.get(&*composed(key)).copied().or_else(|| {
                let (module, id) = key.rsplit_once('@')?;
                let module = forms::find(module, |name| self.renames.get(name))?;
                index.get(&*composed(&format!("{module}@{id}"))).copied()
            })
        };
        let mut found: Vec<Option<Entry>> = vec![None; self.entries.len()];
        let mut unknown = Vec::new();
        // The first to claim a text gets it: an entry under its present name, or the newest retired.
        let (present, former): (Vec<_>, Vec<_>) = take(&mut catalogue.entries)
            .into_iter()
            .partition(|it| index.contains_key(&*composed(&it.key)));
        let live = present.into_iter().chain(former).map(|entry| (entry, false));
        let retired = take(&mut catalogue.retired).into_iter().rev().map(|entry| (entry, true));
        for (mut entry, is_retired) in live.chain(retired) {
            match position(&entry.key).map(|at| &mut found[at]) {
                Some(Some(first)) if !first.translation.is_empty() => {
                    first.remark(EARLIER, &entry.translation);
                }
                Some(slot) => {
                    slot.iter().for_each(|first| add_lines(&mut entry.comments, &first.comments));
                    *slot = Some(entry);
                }
                None if is_retired => catalogue.retired.push(entry),
                None => unknown.push(entry),
            }
        }
        catalogue.retired.reverse();
        (found, unknown)
    }
}

/// An old entry's translation, beside the text as it is now.
fn carried_over(text: &Entry, old: Entry) -> Entry {
    let is_translated = !old.translation.is_empty();
    let made_for = Some(old.made_for()).filter(|source| is_translated && !source.is_empty());
    let old_source = made_for.filter(|&source| source != text.source).map(str::to_owned);
    // If the source is back to what was translated, the reason for the mark is gone.
    let is_restored = old.old_source.as_ref() == Some(&text.source)
        && old.source != text.source
        && !was_draft(&old, &text.source);
    Entry {
        key: text.key.clone(),
        source: text.source.clone(),
        speaker: text.speaker.clone(),
        notes: text.notes.clone(),
        neighbour: text.neighbour.clone(),
        script: text.script.clone(),
        is_stale: is_translated && (old_source.is_some() || old.is_stale && !is_restored),
        old_source,
        ..old
    }
}

/// Whether an entry was last marked as a draft when it had this source.
fn was_draft(entry: &Entry, source: &str) -> bool {
    let (source, words) = (source_print(source), Revision::of(entry).words);
    let then = entry.revisions.iter().rfind(|it| it.source == source);
    then.is_some_and(|it| it.is_stale && it.words == words)
}

/// Leaves one retired entry for each key: the last, with the others' words in its remarks.
fn prune_retired(catalogue: &mut Catalogue) {
    let mut positions = FxHashMap::default();
    let retired = take(&mut catalogue.retired).into_iter();
    for mut entry in retired.filter(|it| !it.translation.is_empty() || !it.comments.is_empty()) {
        let at = *positions.entry(entry.key.clone()).or_insert(catalogue.retired.len());
        let Some(first) = catalogue.retired.get_mut(at) else {
            catalogue.retired.push(entry);
            continue;
        };
        let mut comments = take(&mut first.comments);
        add_lines(&mut comments, &take(&mut entry.comments));
        let earlier = std::mem::replace(first, Entry { comments, ..entry });
        first.remark(EARLIER, &earlier.translation);
    }
}
