//! Finds the text that each entry of a file is for, wherever that has moved.

use std::mem::{swap, take};

use chinwag::view::Trace;
use chinwag::view::forms::{self, composed};
use chinwag_compiler::{gist, respelled};
use rustc_hash::{FxHashMap, FxHashSet};

use super::remarks::{CLASHING, EARLIER, add_lines};
use crate::revision::source_print;
use crate::{Catalogue, Entry, Status, Template};

impl Template {
    /// Takes from a catalogue the entry for each text, and the entries that are for none. For a
    /// translator's file, the `project` tells which texts it has seen move, and which were deleted.
    pub(super) fn match_up(
        &self,
        catalogue: &mut Catalogue,
        project: Option<&Catalogue>,
    ) -> (Vec<Option<Entry>>, Vec<Entry>) {
        let (mut live, retired) = (take(&mut catalogue.entries), take(&mut catalogue.retired));
        let heirs = self.heirs(project.map_or(&live, |it| &it.entries));
        for entry in &mut live {
            heirs.get(&entry.key).into_iter().flatten().for_each(|key| entry.key.clone_from(key));
        }
        let gone = project.map_or(&[][..], |it| &it.retired);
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
                Some(Some(first)) if is_retired && !first.translation.is_empty() => {
                    first.remark(EARLIER, &entry.translation);
                }
                Some(Some(first)) => {
                    first.take_in(entry, place.map_or("", |at| &self.entries[at].source));
                }
                Some(slot) => *slot = Some(entry),
                None if is_retired => catalogue.retired.push(entry),
                None => unknown.push(entry),
            }
        }
        catalogue.retired.reverse();
        (found, unknown)
    }

    /// The key of the entry that has moved from each key which is not in use. `None` if several have.
    fn heirs(&self, entries: &[Entry]) -> FxHashMap<String, Option<String>> {
        let mut heirs = FxHashMap::default();
        for (entry, id) in entries.iter().filter_map(|it| Some((it, it.id()?))) {
            for module in &entry.was_in {
                let heir = heirs.entry(format!("{module}@{id}")).or_insert(Some(entry.key.clone()));
                heir.take_if(|key| *key != entry.key);
            }
        }
        if !heirs.is_empty() {
            self.entries.iter().for_each(|text| _ = heirs.remove(&*composed(&text.key)));
        }
        heirs
    }

    /// Where the text of each live entry is among [`Self::entries`], and that of each retired one.
    fn places(&self, live: &[Entry], retired: &[Entry], gone: &[Entry]) -> (Places, Places) {
        let index: FxHashMap<_, usize> =
            self.entries.iter().enumerate().map(|(at, text)| (composed(&text.key), at)).collect();
        let in_place = |entry: &Entry| {
            index.get(&*composed(&entry.key)).copied().or_else(|| {
                let (module, id) = entry.key.rsplit_once('@')?;
                let renamed = forms::find(module, |name| self.renames.get(name));
                let key = format!("{}@{id}", renamed.map_or(module, String::as_str));
                let key = composed(&key);
                index
                    .get(&*key)
                    .or_else(|| index.get(self.former_keys.get(&*key)?.as_str()))
                    .or_else(|| index.get(self.shown_names.get(&*composed(id))?.as_str()))
                    .copied()
            })
        };
        let gone = FxHashSet::from_iter(gone.iter().map(|it| composed(&it.key)));
        let may_move = |entry: &Entry| {
            let is_own = entry.id().is_some_and(|id| !self.foreign_ids.contains(&*composed(id)));
            is_own && !gone.contains(&composed(&entry.key))
        };
        let follow = |entries: &[Entry], taken: &[Option<usize>]| {
            let mut places = Vec::from_iter(entries.iter().map(in_place));
            let (mut numbers, mut old) = (Vec::new(), Vec::new());
            for (at, (entry, place)) in entries.iter().zip(&mut places).enumerate() {
                // Its key may have gone to another text.
                let text = place.map(|at| &self.entries[at]);
                let differs = |text: &Entry| {
                    text.source != entry.source
                        && entry.trace().gist.is_some_and(|it| Some(it) != text.trace().gist)
                };
                if text.is_none_or(differs) && may_move(entry) {
                    let trace = entry.trace();
                    old.push(text.map_or(trace, |text| Trace { gist: trace.gist, ..text.trace() }));
                    numbers.push(at);
                    *place = None;
                }
            }
            if !old.is_empty() {
                let new = Vec::from_iter(self.entries.iter().map(Entry::trace));
                let settled = FxHashSet::from_iter(places.iter().chain(taken).flatten().copied());
                // These go first, so that another version of one of them goes where that is.
                old.splice(..0, settled.iter().map(|&at| new[at]));
                let found = Trace::follow(&old, &new).into_iter().skip(settled.len());
                numbers.into_iter().zip(found).for_each(|(at, it)| places[at] = it);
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
    /// Becomes the better of two versions of itself, such as a merge of branches leaves, for a text
    /// that now has `source`. The other's translation goes into the remarks.
    fn take_in(&mut self, mut other: Entry, source: &str) {
        let is_ready = |it: &Entry| it.status() == Status::Translated && it.source == source;
        let is_behind = |it: &Entry, other: &Entry| it.translation.is_empty() || other.outdates(it);
        if is_behind(self, &other) && !is_ready(self)
            || is_ready(&other) && (!is_ready(self) || other.outdates(self))
        {
            swap(self, &mut other);
        }
        let is_rival = is_ready(&other) && !self.outdates(&other);
        add_lines(&mut self.comments, &other.comments);
        self.remark(if is_rival { CLASHING } else { EARLIER }, &other.translation);
        other.was_in.retain(|module| !self.was_in.contains(module));
        self.was_in.extend(other.was_in);
    }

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
