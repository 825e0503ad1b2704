//! Bringing the scripts, the project's translations and a translator's file together. No
//! translation is dropped: one whose text is gone is retired.

mod bare;
mod export;
mod garbled;
mod import;
mod matching;
mod remarks;
mod verdict;

use std::mem::take;

use chinwag::view::forms;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::revision::source_print;
use crate::{Catalogue, Entry, Revision, Template};
pub use import::{Imported, Side};
use remarks::{EARLIER, add_lines};

impl Template {
    /// A catalogue with exactly the template's entries, in its order.
    pub fn fill(&self, mut old: Catalogue) -> Catalogue {
        // The file may have been edited by hand since its revisions were written.
        old.entries.iter_mut().chain(&mut old.retired).for_each(Entry::note_revision);
        let (found, unknown) = self.match_up(&mut old, None);
        let fill =
            |(text, found): (&Entry, Option<Entry>)| carried_over(text, found.unwrap_or_default());
        old.entries = self.entries.iter().zip(found).map(fill).collect();
        old.entries.iter_mut().for_each(Entry::note_revision);
        old.retired.extend(unknown);
        prune_retired(&mut old, &self.entries);
        old
    }
}

/// An old entry's translation, beside the text as it is now.
fn carried_over(text: &Entry, mut old: Entry) -> Entry {
    if let Some((from, to)) = old.key.rsplit_once('@').zip(text.key.rsplit_once('@')) {
        old.was_in.retain(|module| module != from.0 && module != to.0);
        old.was_in.extend((!forms::same(from.0, to.0)).then(|| from.0.to_owned()));
    }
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

/// Leaves one retired entry for each key: the last, with the others' words in its remarks. One
/// that holds no work stays only while one of `texts` has its id, lest that seem to be it, moved.
fn prune_retired(catalogue: &mut Catalogue, texts: &[Entry]) {
    let ids = FxHashSet::from_iter(texts.iter().filter_map(Entry::id));
    let has_twin = |entry: &Entry| entry.id().is_some_and(|id| ids.contains(id));
    let mut positions = FxHashMap::default();
    let retired = take(&mut catalogue.retired).into_iter();
    for mut entry in retired.filter(|it| it.holds_work() || has_twin(it)) {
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
