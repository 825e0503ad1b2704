//! Finds the text that each entry of a file is for, wherever that has moved.

use std::mem::take;

use chinwag::view::Trace;
use chinwag::view::forms::{self, composed};
use chinwag_compiler::{gist, respelled};
use rustc_hash::{FxHashMap, FxHashSet};

use super::remarks::{CLASHING, EARLIER, add_lines};
use crate::revision::source_print;
use crate::{Catalogue, Entry, Template};

impl Template {
    /// Takes from a catalogue the entry for each text, and the entries that are for none. The
    /// project has found that the texts of `gone` were deleted, so those have not moved.
    pub(super) fn match_up(
        &self,
        catalogue: &mut Catalogue,
        gone: &[Entry],
    ) -> (Vec<Option<Entry>>, Vec<Entry>) {
        let (live, retired) = (take(&mut catalogue.entries), take(&mut catalogue.retired));
        let (live_places, retired_places) = self.places(&live, &retired, gone);
        let mut found: Vec<Option<Entry>> = vec![None; self.entries.len()];
        let mut unknown = Vec::new();
        // The first to claim a text gets it: an entry under its present name, or the newest retired.
        let (present, former): (Vec<_>, Vec<_>) =
            live.into_iter().zip(live_places).partition(|(entry, place)| {
                place.is_some_and(|at| forms::same(&self.entries[at].key, &entry.key))
            });
        let live = present.into_iter().chain(former).map(|entry| (entry, false));
        let retired = retired.into_iter().zip(retired_places).rev().map(|entry| (entry, true));
        for ((mut entry, place), is_retired) in live.chain(retired) {
            place.into_iter().for_each(|at| entry.respell_for(&self.entries[at].source));
            match place.map(|at| &mut found[at]) {
                Some(Some(first)) if !first.translation.is_empty() => {
                    // So it is when two branches have each translated a new text.
                    let is_rival = !is_retired && !entry.is_stale && entry.source == first.source;
                    first.remark(if is_rival { CLASHING } else { EARLIER }, &entry.translation);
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

    /// Where the text of each live entry is among [`Self::entries`], and that of each retired one.
    fn places(&self, live: &[Entry], retired: &[Entry], gone: &[Entry]) -> (Places, Places) {
        let index: FxHashMap<_, usize> =
            self.entries.iter().enumerate().map(|(at, text)| (composed(&text.key), at)).collect();
        let in_place = |entry: &Entry| {
            index.get(&*composed(&entry.key)).copied().or_else(|| {
                let (module, id) = entry.key.rsplit_once('@')?;
                let module = forms::find(module, |name| self.renames.get(name))?;
                index.get(&*composed(&format!("{module}@{id}"))).copied()
            })
        };
        let gone = FxHashSet::from_iter(gone.iter().map(|it| composed(&it.key)));
        let may_move = |entry: &Entry| {
            let is_own = entry.id().is_some_and(|id| !self.foreign_ids.contains(&*composed(id)));
            is_own && !gone.contains(&composed(&entry.key))
        };
        let follow = |entries: &[Entry], taken: &[Option<usize>]| {
            let mut places = Vec::from_iter(entries.iter().map(in_place));
            let lost =
                entries.iter().enumerate().filter(|it| places[it.0].is_none() && may_move(it.1));
            let (numbers, mut old): (Vec<_>, Vec<_>) =
                lost.map(|(at, it)| (at, it.trace())).unzip();
            if !old.is_empty() {
                let new = Vec::from_iter(self.entries.iter().map(Entry::trace));
                old.extend(places.iter().chain(taken).flatten().map(|&at| new[at]));
                numbers
                    .into_iter()
                    .zip(Trace::follow(&old, &new))
                    .for_each(|(at, it)| places[at] = it);
            }
            places
        };
        let live = follow(live, &[]);
        let retired = follow(retired, &live);
        (live, retired)
    }
}

type Places = Vec<Option<usize>>;

impl Entry {
    fn trace(&self) -> Trace<'_> {
        let gist = match self.source.is_empty() {
            true => self.revisions.last().map(|it| it.source),
            false => Some(source_print(&self.source)),
        };
        Trace::of_key(&self.key, gist).unwrap_or(Trace { module: "", id: &self.key, gist })
    }

    /// Spells its names as `source` does, if that differs from its own in nothing else.
    fn respell_for(&mut self, source: &str) {
        let mut has_changed = self.source.is_empty();
        for own in [&mut self.source].into_iter().chain(&mut self.old_source) {
            if own != source && gist(own) == gist(source) {
                (*own, has_changed) = (source.into(), true);
            }
        }
        if let Some(translation) =
            has_changed.then(|| respelled(&self.translation, source)).flatten()
        {
            self.translation = translation;
        }
    }
}
