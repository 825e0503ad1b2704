//! Lines that have moved to another module since their keys went into the manifest.

use std::collections::BTreeMap;

use chinwag::view::{Trace, fingerprint};
use chinwag::{Location, Story};
use chinwag_syntax::composed;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::key::{ending, part_of};
use crate::manifest::gist;
use crate::{Manifest, Recording, Stem, Take};

impl Stem {
    /// That of the line whose `[was]` gives this module and id.
    fn heir(&self, story: &Story) -> Option<Self> {
        let heir = story.linked().find_moved_statement(&self.folder, &self.id)?;
        Self::of(&heir.without_overrides().voice(None, std::iter::empty()))
    }
}

/// A line whose keys are not those that the manifest has for it.
#[derive(Clone, Debug)]
pub struct Moved {
    /// Where it is written.
    pub location: Location,
    /// What its keys were.
    pub from: Stem,
    /// What they are.
    pub to: Stem,
    /// Whether a file has been seen. If not, the old keys have only gone out in scripts.
    pub is_recorded: bool,
    /// If not, it only may be that line: it has a twin, or other words, or another id.
    pub is_sure: bool,
    /// Whether the manifest has its new keys as another line's.
    pub displaces: bool,
}

/// A line that the manifest has, and the story has not.
#[derive(Default)]
struct Lost {
    is_recorded: bool,
    /// That of a line which has its id, and words that it has had.
    gist: Option<u32>,
}

/// A key of a take's line, without its speaker.
fn cases(key: &str, take: &Take) -> String {
    let key = composed(key);
    let part = part_of(&key, take.speaker.is_some() && !take.has_own_key);
    [part_of(&key, false), &key[part.len()..]].concat()
}

/// The first take of each line.
fn lines_of(takes: &[Take]) -> BTreeMap<Stem, &Take> {
    takes.iter().rev().filter_map(|take| Some((Stem::of(&take.key)?, take))).collect()
}

impl Manifest {
    /// Whether one of its ids has come to a folder, left one or changed. `takes` may be in any language.
    pub fn may_have_moves(&self, story: &Story, takes: &[Take]) -> bool {
        let lines = lines_of(takes);
        let new = FxHashSet::from_iter(lines.keys().filter(|it| !self.has(it)).map(|it| &it.id));
        let stems = FxHashSet::from_iter(self.0.keys().filter_map(|key| Stem::of(key)));
        let ids = FxHashSet::from_iter(lines.keys().map(|it| &it.id));
        stems.iter().any(|it| {
            new.contains(&it.id)
                || !lines.contains_key(it) && (ids.contains(&it.id) || it.heir(story).is_some())
        })
    }

    /// The lines that have, or may have, moved away from their keys. `takes` are those of `story`,
    /// in the manifest's language.
    pub fn moves(&self, story: &Story, takes: &[Take]) -> Vec<Moved> {
        let is_noted = |take: &Take| {
            let entry = self.0.get(&*composed(&take.key));
            entry.is_some_and(|entry| entry.wordings.iter().any(|it| it.text == take.text))
        };
        if takes.iter().all(is_noted) {
            return Vec::new();
        }
        let exchanged = self.exchanges(takes);
        let settled = FxHashSet::from_iter(exchanged.iter().flat_map(|it| [&it.from, &it.to]));
        let lines = lines_of(takes);
        let print = |take: &Take| fingerprint(&gist(&take.text));
        let mut gists = FxHashMap::default();
        for (stem, take) in takes.iter().filter_map(|it| Some((Stem::of(&it.key)?, it))) {
            gists.insert((stem.id.clone(), gist(&take.text)), print(lines[&stem]));
        }
        let mut lost = BTreeMap::<_, Lost>::new();
        for (stem, entry) in self.0.iter().filter_map(|(key, it)| Some((Stem::of(key)?, it))) {
            if !lines.contains_key(&stem) && !settled.contains(&stem) {
                let mut words = entry.wordings.iter().map(|it| (stem.id.clone(), gist(&it.text)));
                let found = words.find_map(|it| gists.get(&it).copied());
                let line = lost.entry(stem).or_default();
                (line.is_recorded, line.gist) =
                    (line.is_recorded | entry.recorded, line.gist.or(found));
            }
        }

        let new = Vec::from_iter(lines.iter().map(|(stem, take)| stem.trace(Some(print(take)))));
        let lines = Vec::from_iter(&lines);
        let mut is_taken =
            Vec::from_iter(lines.iter().map(|(stem, _)| self.has(stem) || settled.contains(stem)));
        let (linked, mut found) = (story.linked(), Vec::new());
        // A key that was only ever handed out must not put a recorded one in doubt.
        for is_recorded in [true, false] {
            let lost = Vec::from_iter(lost.iter().filter(|it| it.1.is_recorded == is_recorded));
            let stated = Vec::from_iter(lost.iter().map(|(stem, _)| stem.heir(story)));
            let old = lost.iter().zip(&stated).map(|((stem, line), stated)| {
                if let Some(heir) = stated {
                    return heir.trace(None);
                }
                let renamed = linked.find_module(&stem.folder).map(|it| linked.module_name(it));
                let is_there = |folder: &&str| {
                    let heir = Stem { folder: (*folder).into(), id: stem.id.clone() };
                    lines.binary_search_by(|it| it.0.cmp(&heir)).is_ok_and(|at| !is_taken[at])
                };
                let module = renamed.filter(is_there).unwrap_or(&stem.folder);
                Trace { module, ..stem.trace(line.gist.or(Some(0))) }
            });
            let stayed = new.iter().zip(&is_taken).filter(|it| *it.1).map(|it| *it.0);
            let old = Vec::from_iter(old.chain(stayed));
            for (((from, _), old), at) in lost.iter().zip(&old).zip(Trace::follow(&old, &new)) {
                let Some(at) = at.filter(|&at| !is_taken[at]) else { continue };
                is_taken[at] = true;
                let is_sure = old.module == new[at].module || old.gist == new[at].gist;
                let ((to, take), from) = (lines[at], (*from).clone());
                let (location, to) = (take.location.clone(), to.clone());
                found.extend((!take.has_own_key).then_some(Moved {
                    location,
                    from,
                    to,
                    is_recorded,
                    is_sure,
                    displaces: false,
                }));
            }
        }
        // A recording is played whatever its words, so an id is evidence only in good company.
        let road = |line: &Moved| (line.from.folder.clone(), line.to.folder.clone());
        let roads = FxHashSet::from_iter(found.iter().filter(|it| it.is_sure).map(road));
        found.iter_mut().for_each(|line| line.is_sure = roads.contains(&road(line)));
        found.retain(|line| line.is_sure || line.is_recorded);

        found.iter().for_each(|line| _ = lost.remove(&line.from));
        let placed = FxHashSet::from_iter(found.iter().map(|line| line.to.clone()));
        let is_new =
            |stem: &Stem| !placed.contains(stem) && !settled.contains(stem) && !self.has(stem);
        found.extend(self.lookalikes(|stem| lost.contains_key(stem), is_new, takes));
        found.into_iter().chain(exchanged).collect()
    }

    /// The lines that have moved to or from a key which has had two lines. Only an id that is used
    /// in several modules allows that, and only their words tell such lines apart.
    fn exchanges(&self, takes: &[Take]) -> Vec<Moved> {
        let mut stems = FxHashMap::<_, FxHashMap<_, _>>::default();
        for (key, entry) in &self.0 {
            let Some(stem) = Stem::of(key) else { continue };
            for text in entry.wordings.iter().flat_map(|it| it.text.lines()) {
                let words = (stem.id.clone(), ending(key).to_owned(), gist(text));
                stems.entry(words).or_default().insert(stem.clone(), entry.recorded);
            }
        }
        // Each line, with those of its words that some stem has had.
        let mut lines = BTreeMap::<_, (&Take, Vec<_>)>::new();
        for take in takes.iter().filter(|it| !it.has_own_key) {
            let Some(stem) = Stem::of(&take.key) else { continue };
            let words = (
                stem.id.clone(),
                ending(&composed(&take.key)).to_owned(),
                gist(take.text.lines().next().unwrap_or("")),
            );
            let place = (stem, &take.location.module, take.location.line);
            let (_, said) = lines.entry(place).or_insert((take, Vec::new()));
            if let Some((known, _)) = stems.get_key_value(&words) {
                said.push(known);
            }
        }
        let (fitting, others): (Vec<_>, Vec<_>) =
            lines.iter().partition(|((stem, ..), (_, said))| {
                said.iter().any(|&it| stems[it].contains_key(stem))
            });
        let held = FxHashSet::from_iter(fitting.iter().map(|((stem, ..), _)| stem));
        let used = FxHashSet::from_iter(others.iter().map(|((stem, ..), _)| stem));
        // Two are enough to show that there is more than one.
        let vacant = FxHashMap::from_iter(stems.iter().map(|(words, fits)| {
            (words, Vec::from_iter(fits.iter().filter(|it| !held.contains(it.0)).take(2)))
        }));
        let (mut found, mut claims) = (Vec::new(), FxHashMap::<_, usize>::default());
        for ((to, ..), (take, said)) in others {
            let free = BTreeMap::from_iter(said.iter().flat_map(|it| &vacant[it]).copied());
            let free = Vec::from_iter(free);
            let displaces = self.has(to);
            if let [(from, &is_recorded)] = free[..]
                && (displaces || used.contains(from))
            {
                *claims.entry(from).or_default() += 1;
                let (location, from, to) = (take.location.clone(), from.clone(), to.clone());
                found.push(Moved { location, from, to, is_recorded, is_sure: true, displaces });
            }
        }
        // A key cannot be given back while another line is to keep it.
        let left = FxHashSet::from_iter(found.iter().map(|it| it.to.clone()));
        for Moved { from, is_sure, .. } in &mut found {
            *is_sure = claims[&*from] == 1 && (!used.contains(&*from) || left.contains(from));
        }
        found.retain(|line| line.is_sure || line.is_recorded);
        found
    }

    /// For each new line, a lost recording of its words by its speaker. One with its id comes first.
    fn lookalikes(
        &self,
        is_lost: impl Fn(&Stem) -> bool,
        is_new: impl Fn(&Stem) -> bool,
        takes: &[Take],
    ) -> Vec<Moved> {
        let mut lost = FxHashMap::default();
        for (key, entry) in self.0.iter().rev().filter(|(_, entry)| entry.recorded) {
            let Some(stem) = Stem::of(key).filter(&is_lost) else { continue };
            for (wording, id) in entry.wordings.iter().flat_map(|it| [(it, &*stem.id), (it, "")]) {
                lost.insert((ending(key), gist(&wording.text), id.to_owned()), stem.clone());
            }
        }
        let mut told = FxHashSet::default();
        let alike =
            takes.iter().filter(|it| !it.has_own_key && !lost.is_empty()).filter_map(|take| {
                let to = Stem::of(&take.key).filter(&is_new)?;
                let key = composed(&take.key);
                let find =
                    |id: &str| lost.get(&(ending(&key), gist(&take.text), id.to_owned())).cloned();
                let (from, location) = (find(&to.id).or_else(|| find(""))?, take.location.clone());
                told.insert(to.clone()).then_some(Moved {
                    location,
                    from,
                    to,
                    is_recorded: true,
                    is_sure: false,
                    displaces: false,
                })
            });
        alike.collect()
    }

    /// Notes the recordings that have been moved to their lines' own folders, and gives those of
    /// `moved` that are still astray.
    pub fn follow_files(&mut self, takes: &[Take], moved: &mut Vec<Moved>, files: &[Recording]) {
        let filed = FxHashSet::from_iter(files.iter().filter_map(|it| Stem::of(&it.path)));
        for line in
            Vec::from_iter(moved.extract_if(.., |line| !line.displaces && filed.contains(&line.to)))
        {
            if line.is_sure {
                self.rekey(&line.from, &line.to);
            }
        }
        let lines = lines_of(takes);
        for (now, take) in lines.iter().filter(|it| !it.1.has_own_key && !filed.contains(it.0)) {
            let own = Stem { folder: take.own_folder(), id: now.id.clone() };
            if filed.contains(&own) && self.has(now) && !self.has(&own) && !lines.contains_key(&own)
            {
                self.rekey(now, &own);
                let (location, to) = (take.location.clone(), now.clone());
                moved.push(Moved {
                    location,
                    from: own,
                    to,
                    is_recorded: true,
                    is_sure: true,
                    displaces: false,
                });
            }
        }
    }

    /// Drops the rows whose every recording has gone to another folder, and is known there. Left
    /// in, they would make the line's next move ambiguous.
    pub fn forget_vacated(&mut self, takes: &[Take], files: &[Recording]) {
        let filed = FxHashSet::from_iter(files.iter().filter_map(|it| Stem::of(&it.path)));
        let lines = lines_of(takes);
        let name = |key: &'_ str| key.rsplit('/').next().unwrap_or(key).to_owned();
        let is_live = |key: &str| {
            Stem::of(key).is_none_or(|it| lines.contains_key(&it) || filed.contains(&it))
        };
        let mut heirs = FxHashMap::default();
        for (key, entry) in self.0.iter().filter(|(key, _)| is_live(key)) {
            let sounds = entry.wordings.iter().flat_map(|it| &it.takes);
            heirs.extend(sounds.map(|sound| ((name(key), sound), entry)));
        }
        let vacated = self.0.iter().filter(|(key, entry)| {
            let mut sounds =
                entry.wordings.iter().flat_map(|it| &it.takes).filter(|_| !is_live(key));
            let heir = sounds.find_map(|sound| heirs.get(&(name(key), sound)));
            heir.is_some_and(|heir| entry.wordings.iter().all(|it| heir.holds(it)))
        });
        for key in Vec::from_iter(vacated.map(|(key, _)| key.clone())) {
            self.0.remove(&key);
        }
    }

    /// For each line that was recorded before its phrases had a say in its keys, and has not been
    /// recorded since: one of its takes, and the key of that recording.
    pub fn outgrown<'t>(&self, takes: &'t [Take]) -> Vec<(&'t Take, String)> {
        let keyed = takes.iter().filter(|it| it.key_without_phrases.is_some());
        let mut lines = BTreeMap::<_, Vec<&Take>>::new();
        keyed.for_each(|take| lines.entry(Stem::of(&take.key)).or_default().push(take));
        let wanted = FxHashSet::from_iter(takes.iter().map(|it| cases(&it.key, it)));
        let outgrown = lines.into_iter().filter_map(|(stem, takes)| {
            let stem = stem?;
            let recorded = self.keys_of(&stem).filter(|key| self.is_recorded(key));
            // The game may name speakers that no take has.
            let recorded = FxHashMap::from_iter(recorded.map(|key| (cases(key, takes[0]), key)));
            if takes.iter().any(|it| recorded.contains_key(&cases(&it.key, it))) {
                return None;
            }
            takes.into_iter().find_map(|take| {
                let was = cases(take.key_without_phrases.as_ref()?, take);
                Some((take, (*recorded.get(&was).filter(|_| !wanted.contains(&was))?).clone()))
            })
        });
        outgrown.collect()
    }

    /// Whether it has a row for any of a line's keys.
    pub fn has(&self, line: &Stem) -> bool {
        self.keys_of(line).next().is_some()
    }

    /// Puts a line's rows under other keys.
    pub fn rekey(&mut self, from: &Stem, to: &Stem) {
        for key in Vec::from_iter(self.keys_of(from).cloned()) {
            let entry = self.0.remove(&key).unwrap_or_default();
            let heir = format!("{to}{}", &key[from.to_string().len()..]);
            self.0.entry(heir).or_default().take_in(entry);
        }
    }

    /// Makes a line's rows what they are in `earlier`.
    pub fn restore(&mut self, line: &Stem, earlier: &Self) {
        for key in Vec::from_iter(self.keys_of(line).cloned()) {
            self.0.remove(&key);
        }
        self.0.extend(earlier.keys_of(line).map(|key| (key.clone(), earlier.0[key].clone())));
    }

    fn keys_of(&self, line: &Stem) -> impl Iterator<Item = &String> {
        let bare = self.0.get_key_value(&line.to_string());
        bare.into_iter().chain(self.0.range(format!("{line}.")..format!("{line}/"))).map(|it| it.0)
    }
}
