//! The text that each recording was made for, and the state of an audio folder.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::Take;

/// One JSON object on each line, sorted by key, so that branches merge.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Manifest(BTreeMap<String, Entry>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    key: String,
    /// Whether a file has been seen. If not, the text has only gone out in a script.
    recorded: bool,
    text: String,
}

/// A recording whose line has since been changed.
#[derive(Clone, Debug, Serialize)]
pub struct Outdated {
    /// Its voice key.
    pub key: String,
    /// The text that it was made for.
    pub was: String,
    /// The text today.
    pub now: String,
}

/// How the audio files compare with the story.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Audit {
    /// How many keys have a file that was made for today's text.
    pub current: usize,
    /// The keys with no file.
    pub missing: Vec<String>,
    /// The files that were made for other words.
    pub outdated: Vec<Outdated>,
    /// The files that no line asks for.
    pub orphaned: Vec<String>,
}

/// The words of each key. A key that stands for several texts has them all.
pub struct Wanted<'t>(BTreeMap<&'t str, String>);

impl<'t> Wanted<'t> {
    /// What these takes ask for.
    pub fn of(takes: &'t [Take]) -> Self {
        let mut texts = BTreeMap::<_, BTreeSet<_>>::new();
        takes.iter().for_each(|it| _ = texts.entry(&*it.key).or_default().insert(&*it.text));
        Self(texts.into_iter().map(|(key, all)| (key, Vec::from_iter(all).join("\n"))).collect())
    }

    /// Every key, sorted.
    pub fn keys(&self) -> impl Iterator<Item = &'t str> {
        self.0.keys().copied()
    }
}

impl Manifest {
    /// Reads a manifest. An error has its line, counted from 1, and its cause.
    pub fn parse(text: &str) -> Result<Self, (u32, String)> {
        let mut entries = BTreeMap::new();
        let rows = (1..).zip(text.trim_start_matches('\u{feff}').lines());
        for (line, row) in rows.filter(|(_, row)| !row.trim().is_empty()) {
            let entry: Entry = serde_json::from_str(row).map_err(|_| {
                let cause = match row.get(..7) {
                    Some("<<<<<<<") => "a merge was left unfinished here",
                    _ => "this row is not an object with `key`, `recorded` and `text`",
                };
                (line, cause.to_owned())
            })?;
            let (key, text) = (entry.key.clone(), entry.text.clone());
            if entries.insert(key.clone(), entry).is_some_and(|other| other.text != text) {
                return Err((line, format!("`{key}` is listed twice, with different texts")));
            }
        }
        Ok(Self(entries))
    }

    /// The file's contents.
    pub fn to_text(&self) -> String {
        self.0.values().flat_map(serde_json::to_string).map(|row| row + "\n").collect()
    }

    /// Notes the texts that go out in a script. An earlier text stays, since it may have been
    /// recorded, unless an audit shows that its file has never come.
    pub fn note_export(&mut self, wanted: &Wanted, audit: Option<&Audit>) {
        for key in audit.iter().flat_map(|audit| &audit.missing) {
            if self.0.get(key).is_some_and(|entry| !entry.recorded) {
                self.0.remove(key);
            }
        }
        wanted.0.iter().for_each(|(key, text)| _ = self.entry(key, text));
    }

    /// Takes a key's recording to be of today's text. False if no line has that key.
    pub fn accept(&mut self, wanted: &Wanted, key: &str) -> bool {
        wanted.0.get(key).map(|text| self.entry(key, text).text.clone_from(text)).is_some()
    }

    /// Compares audio files, named by their paths in the folder with `/`, and notes them as seen.
    pub fn audit(&mut self, wanted: &Wanted, files: &[String]) -> Audit {
        let present: FxHashSet<_> = files.iter().map(|file| key_of(file)).collect();
        let orphans = files.iter().filter(|file| !wanted.0.contains_key(key_of(file)));
        let mut audit = Audit { orphaned: orphans.cloned().collect(), ..Audit::default() };
        for (&key, now) in &wanted.0 {
            if !present.contains(key) {
                audit.missing.push(key.into());
                continue;
            }
            let entry = self.entry(key, now);
            entry.recorded = true;
            if entry.text == *now {
                audit.current += 1;
            } else {
                let (key, was, now) = (key.into(), entry.text.clone(), now.clone());
                audit.outdated.push(Outdated { key, was, now });
            }
        }
        audit
    }

    fn entry(&mut self, key: &str, text: &str) -> &mut Entry {
        let new = || Entry { key: key.into(), recorded: false, text: text.into() };
        self.0.entry(key.into()).or_insert_with(new)
    }
}

fn key_of(file: &str) -> &str {
    file.rsplit_once('.').map_or(file, |(key, _)| key)
}
