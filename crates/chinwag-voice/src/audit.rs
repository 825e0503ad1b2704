//! Whether each recording is of today's words. One that may be of others never counts as current.

use std::collections::{BTreeMap, BTreeSet};

use chinwag_syntax::composed;
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::key::part_of;
use crate::manifest::Entry;
use crate::shifts::{Known, Renaming, renamings};
use crate::{Manifest, Take};

/// A file in the audio folder.
#[derive(Clone)]
pub struct Recording {
    /// Its path there, with `/`.
    pub path: String,
    /// Of its bytes. `None` if it has none.
    pub checksum: Option<String>,
}

impl Recording {
    fn key(&self) -> String {
        composed(self.path.rsplit_once('.').map_or(&*self.path, |(key, _)| key)).into_owned()
    }
}

/// A recording that is, or may be, of other words than its line's.
#[derive(Clone, Debug, Serialize)]
pub struct Outdated {
    /// Its voice key.
    pub key: String,
    /// The text that it was, or may have been, made for.
    pub was: String,
    /// The text today.
    pub now: String,
}

/// How the audio files compare with the story.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Audit {
    /// How many keys have only files that were made for today's text.
    pub current: usize,
    /// The keys with no file.
    pub missing: Vec<String>,
    /// The keys with a file that may be of other words.
    pub outdated: Vec<Outdated>,
    /// The keys with a file, but with no text on record.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unknown: Vec<String>,
    /// The files that no line asks for.
    pub orphaned: Vec<String>,
    /// What would put files under the keys that have their words, in an order that loses none.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub renamings: Vec<Renaming>,
}

/// The words of each key, and what it has in common with its speaker's other keys for its line. A
/// key that stands for several texts has them all.
pub struct Wanted<'t>(BTreeMap<String, BTreeSet<&'t str>>, FxHashMap<String, String>);

impl<'t> Wanted<'t> {
    /// What these takes ask for.
    pub fn of(takes: &'t [Take]) -> Self {
        let mut texts = BTreeMap::<_, BTreeSet<_>>::new();
        for take in takes {
            texts.entry(composed(&take.key).into_owned()).or_default().insert(&*take.text);
        }
        let part = |take: &Take| {
            let key = composed(&take.key).into_owned();
            let part = part_of(&key, take.speaker.is_some() && !take.has_own_key).to_owned();
            (key, part)
        };
        Self(texts, takes.iter().map(part).collect())
    }

    /// Every key, sorted.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }
}

fn joined(texts: &BTreeSet<&str>) -> String {
    Vec::from_iter(texts.iter().copied()).join("\n")
}

/// An audio folder, as far as a story is concerned.
pub struct Audio {
    /// The checksums of each wanted key's files.
    sounds: FxHashMap<String, Vec<String>>,
    orphaned: Vec<String>,
    files: Vec<Recording>,
}

impl Audio {
    /// Sorts the files by key. An empty file is no recording.
    pub fn of(wanted: &Wanted, files: &[Recording]) -> Self {
        let mut audio =
            Self { sounds: FxHashMap::default(), orphaned: Vec::new(), files: files.to_vec() };
        for file @ Recording { path, checksum } in files {
            let key = file.key();
            if wanted.0.contains_key(&key) {
                audio.sounds.entry(key).or_default().extend(checksum.clone());
            } else {
                audio.orphaned.push(path.clone());
            }
        }
        audio
    }

    fn sounds(&self, key: &str) -> &[String] {
        self.sounds.get(key).map_or(&[], Vec::as_slice)
    }
}

impl Manifest {
    /// Gives each new key the texts of the keys that it may have been, and that are now gone: a
    /// line keeps its id when it moves, or when its module or speaker is renamed.
    pub fn follow_renames(&mut self, wanted: &Wanted) {
        let mut gone = FxHashMap::<_, BTreeSet<&str>>::default();
        for (key, entry) in self.0.iter().filter(|(key, _)| !wanted.0.contains_key(*key)) {
            for likeness in likenesses(key) {
                gone.entry(likeness).or_default().extend(entry.wordings.iter().map(|it| &*it.text));
            }
        }
        let new = wanted.keys().filter(|key| !self.0.contains_key(*key));
        let heirs = Vec::from_iter(new.filter_map(|key| {
            let mut entry = Entry::default();
            let texts = likenesses(key).into_iter().filter_map(|it| gone.get(&it)).flatten();
            texts.for_each(|text| _ = entry.wording(text));
            (!entry.wordings.is_empty()).then(|| (key.to_owned(), entry))
        }));
        self.0.extend(heirs);
        for (key, texts) in &wanted.0 {
            self.0.get_mut(key).into_iter().for_each(|entry| entry.respell(&joined(texts)));
        }
    }

    /// Notes what another language's manifest knows of these files: one may be in the wrong folder.
    pub fn learn_from(&mut self, other: &Self, audio: &Audio) {
        for (key, theirs) in &other.0 {
            for sound in audio.sounds(key) {
                let text = theirs.known_as(sound).next();
                if let Some(text) = text
                    && let own = self.0.entry(key.clone()).or_default()
                    && own.known_as(sound).next().is_none()
                {
                    own.wording(text).takes.insert(sound.clone());
                }
            }
        }
    }

    /// Notes the texts that go out in a script.
    pub fn note_export(&mut self, wanted: &Wanted) {
        for (key, texts) in &wanted.0 {
            self.0.entry(key.clone()).or_default().wording(&joined(texts));
        }
    }

    /// Takes a key's files to be of today's text. It fails, with the cause, if there are none.
    pub fn accept(&mut self, wanted: &Wanted, audio: &Audio, key: &str) -> Result<(), String> {
        let key = &*composed(key);
        let texts = wanted.0.get(key).ok_or(format!("no line has the voice key `{key}`"))?;
        let (now, sounds) = (joined(texts), audio.sounds(key));
        if sounds.is_empty() {
            return Err(format!("the audio folder has no recording of `{key}`"));
        }
        let entry = self.0.entry(key.into()).or_default();
        entry.wordings.iter_mut().for_each(|it| it.takes.retain(|take| !sounds.contains(take)));
        entry.wording(&now).takes.extend(sounds.iter().cloned());
        entry.wordings.sort_by_key(|it| it.text != now);
        Ok(())
    }

    /// Compares the audio with the story, and notes what that shows of each file. With
    /// `trusts_unknown`, a key with no text on record is taken to be recorded as it stands.
    pub fn audit(&mut self, wanted: &Wanted, audio: &Audio, trusts_unknown: bool) -> Audit {
        let moved = self.takes_astray(audio);
        let known = Vec::from_iter(audio.files.iter().filter_map(|file| {
            let (key, sound) = (file.key(), file.checksum.as_ref()?);
            let [text] = self.0.get(&key)?.texts_of(sound, moved.get(sound)).try_into().ok()?;
            Some(Known { path: &file.path, key, text })
        }));
        let mut audit = Audit { orphaned: audio.orphaned.clone(), ..Audit::default() };
        for (key, texts) in &wanted.0 {
            let (now, sounds) = (joined(texts), audio.sounds(key));
            let is_known =
                self.0.contains_key(key) || sounds.iter().any(|it| moved.contains_key(it));
            if sounds.is_empty() {
                audit.missing.push(key.clone());
                continue;
            } else if !is_known && !trusts_unknown {
                audit.unknown.push(key.clone());
                continue;
            }
            let entry = self.0.entry(key.clone()).or_default();
            entry.recorded = true;
            let mut was = None;
            for sound in sounds {
                let mut possible = entry.texts_of(sound, moved.get(sound));
                if possible.is_empty() {
                    possible.push(now.clone());
                }
                if texts.len() > 1 && entry.known_as(sound).next().is_none() {
                    // One file cannot be all of a key's texts. Only a person can say it will do.
                    possible.extend(texts.iter().map(|&text| text.to_owned()));
                }
                if let [only] = &possible[..] {
                    entry.wording(only).takes.insert(sound.clone());
                }
                was = was.or(possible.into_iter().rfind(|text| *text != now));
            }
            // The report shows it, and so it may be recorded.
            entry.wording(&now);
            match was {
                None => audit.current += 1,
                Some(was) => audit.outdated.push(Outdated { key: key.clone(), was, now }),
            }
        }
        let lacking = audit.missing.iter().chain(audit.outdated.iter().map(|it| &it.key));
        let lacking = lacking.map(|key| (&**key, joined(&wanted.0[key])));
        let has_its_words =
            |it: &Known| wanted.0.get(&it.key).is_some_and(|now| joined(now) == it.text);
        let astray = known.iter().filter(|it| !has_its_words(it));
        let paths = audio.files.iter().filter(|it| it.checksum.is_some()).map(|it| &*it.path);
        audit.renamings = renamings(astray, lacking, &wanted.1, paths.collect());
        audit
    }

    /// The keys with no recording of today's text, as far as is known without their files. If a
    /// key has been recorded with several texts, its file is of the one that was last accepted.
    pub fn unrecorded(&self, wanted: &Wanted) -> Vec<String> {
        let recorded = |key: &str| self.0.get(key)?.wordings.iter().find(|it| !it.takes.is_empty());
        let lacking = (wanted.0.iter())
            .filter(|(key, texts)| recorded(key).is_none_or(|it| it.text != joined(texts)));
        lacking.map(|(key, _)| key.clone()).collect()
    }

    /// The texts of each known recording that is no longer under its own key, by its checksum.
    fn takes_astray(&self, audio: &Audio) -> FxHashMap<String, BTreeSet<String>> {
        let mut astray = FxHashMap::<_, BTreeSet<_>>::default();
        for (key, entry) in &self.0 {
            for wording in &entry.wordings {
                for take in wording.takes.iter().filter(|it| !audio.sounds(key).contains(it)) {
                    astray.entry(take.clone()).or_default().insert(wording.text.clone());
                }
            }
        }
        astray
    }
}

impl Entry {
    fn known_as(&self, sound: &str) -> impl Iterator<Item = &str> {
        self.wordings.iter().filter(move |it| it.takes.contains(sound)).map(|it| &*it.text)
    }

    /// All that a file may be of: what it is known as, here or elsewhere, or else any of our texts.
    fn texts_of(&self, sound: &str, elsewhere: Option<&BTreeSet<String>>) -> Vec<String> {
        match (Vec::from_iter(self.known_as(sound).map(str::to_owned)), elsewhere) {
            (known, _) if !known.is_empty() => known,
            (_, Some(texts)) => texts.iter().cloned().collect(),
            _ => self.wordings.iter().map(|it| it.text.clone()).collect(),
        }
    }
}

/// A key without its module, and without its speaker.
pub(crate) fn likenesses(key: &str) -> [[Option<&str>; 4]; 2] {
    let (module, name) = key.rsplit_once('/').unwrap_or(("", key));
    let mut parts = name.splitn(3, '.');
    let (id, speaker, cases) = (parts.next(), parts.next(), parts.next());
    [[None, id, speaker, cases], [Some(module), id, None, cases]]
}
