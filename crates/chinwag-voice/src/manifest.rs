//! The texts that each key has had, and which of them each known recording is of.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use chinwag_syntax::composed;
use serde::{Deserialize, Serialize};

/// One JSON object on each line, sorted by key, so that branches merge.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Manifest(pub(crate) BTreeMap<String, Entry>);

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Entry {
    /// Whether a file has been seen. If not, the texts have only gone out in scripts.
    pub recorded: bool,
    /// None is ever forgotten, since a take of any may yet arrive.
    pub wordings: Vec<Wording>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Wording {
    pub text: String,
    /// The checksums of the recordings that are known to be of it.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub takes: BTreeSet<String>,
}

/// An entry as it is stored, with its first wording in line.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Row {
    key: String,
    recorded: bool,
    text: String,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    takes: BTreeSet<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    others: Vec<Wording>,
}

/// A take's words with no module before the names in them. `{trust}` becomes `{voss.trust}` when
/// the line or the variable moves, and is still read aloud the same.
pub(crate) fn gist(text: &str) -> Cow<'_, str> {
    if !text.contains('{') {
        return text.into();
    }
    // A plural's cases stand in braces too, so only the innermost hold values.
    let pieces = text.split_inclusive('}').map(|piece| match piece.rfind('{') {
        Some(at) => [&piece[..at], &chinwag_compiler::gist(&piece[at..])].concat(),
        None => piece.to_owned(),
    });
    pieces.collect::<String>().into()
}

impl Entry {
    /// Whether it has these words, and knows all their recordings.
    pub fn holds(&self, other: &Wording) -> bool {
        self.wordings.iter().any(|it| it.text == other.text && it.takes.is_superset(&other.takes))
    }

    /// Spells the names in its words as `text` does, where that is all the difference.
    pub fn respell(&mut self, text: &str) {
        if text.contains('{') {
            for Wording { text: own, takes } in std::mem::take(&mut self.wordings) {
                let spelled = if gist(&own) == gist(text) { text } else { &own };
                self.wording(spelled).takes.extend(takes);
            }
        }
    }

    pub fn wording(&mut self, text: &str) -> &mut Wording {
        let at = self.wordings.iter().position(|it| it.text == text).unwrap_or_else(|| {
            self.wordings.push(Wording { text: text.into(), takes: BTreeSet::new() });
            self.wordings.len() - 1
        });
        &mut self.wordings[at]
    }

    pub fn take_in(&mut self, other: Self) {
        self.recorded |= other.recorded;
        other.wordings.into_iter().for_each(|it| self.wording(&it.text).takes.extend(it.takes));
    }
}

impl Manifest {
    /// Reads a manifest. An error has its line, counted from 1, and its cause.
    pub fn parse(text: &str) -> Result<Self, (u32, String)> {
        let mut entries = BTreeMap::<_, Entry>::new();
        for (line, row) in (1..).zip(text.lines()).filter(|(_, row)| !row.trim().is_empty()) {
            let Row { key, recorded, text, takes, mut others } = serde_json::from_str(row)
                .map_err(|_| {
                    let cause = match row.get(..7) {
                        Some("<<<<<<<") => "a merge was left unfinished here",
                        _ => "this row is not an object with `key`, `recorded` and `text`",
                    };
                    (line, cause.to_owned())
                })?;
            others.insert(0, Wording { text, takes });
            // A merge may keep both branches' rows, and either's text may have been recorded.
            let entry = entries.entry(composed(&key).into_owned()).or_default();
            entry.take_in(Entry { recorded, wordings: others });
        }
        Ok(Self(entries))
    }

    /// The keys for which a file has been seen.
    pub fn recorded_keys(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter(|(_, entry)| entry.recorded).map(|(key, _)| key.as_str())
    }

    /// Whether a file is known to have been made for these words.
    pub fn has_recording(&self, key: &str, text: &str) -> bool {
        let mut wordings = self.0.get(&*composed(key)).into_iter().flat_map(|it| &it.wordings);
        wordings.any(|it| it.text == text && !it.takes.is_empty())
    }

    /// The key and the words of each known recording whose key is `part`, or that with more words.
    pub fn recordings_under(&self, part: &str) -> Vec<(&str, &str)> {
        let rows = self.0.range(part.to_owned()..).take_while(|it| it.0.starts_with(part));
        let rows = rows.filter(|it| matches!(it.0.as_bytes().get(part.len()), None | Some(b'.')));
        let wordings = rows.flat_map(|(key, entry)| entry.wordings.iter().map(move |it| (key, it)));
        wordings.filter(|it| !it.1.takes.is_empty()).map(|(key, it)| (&**key, &*it.text)).collect()
    }

    /// Whether it has a row for a key.
    pub fn has_key(&self, key: &str) -> bool {
        self.0.contains_key(key)
    }

    /// Whether a file has been seen for a key.
    pub fn is_recorded(&self, key: &str) -> bool {
        self.0.get(key).is_some_and(|entry| entry.recorded)
    }

    /// The checksums of the files that are known for a key.
    pub fn sounds(&self, key: &str) -> BTreeSet<&str> {
        let wordings = self.0.get(key).into_iter().flat_map(|it| &it.wordings);
        wordings.flat_map(|it| &it.takes).map(String::as_str).collect()
    }

    /// The file's contents.
    pub fn to_text(&self) -> String {
        let rows = self.0.iter().filter_map(|(key, Entry { recorded, wordings })| {
            let (first, others) = wordings.split_first()?;
            let Wording { text, takes } = first.clone();
            Some(Row { key: key.clone(), recorded: *recorded, text, takes, others: others.into() })
        });
        rows.flat_map(|row| serde_json::to_string(&row)).map(|row| row + "\n").collect()
    }

    /// The same recordings under the keys that `heir` gives, with each key's texts `respelled`.
    pub fn renamed(
        &self,
        heir: impl Fn(&str) -> Option<String>,
        respelled: impl Fn(&str, &str) -> String,
    ) -> Self {
        let mut entries = BTreeMap::<_, Entry>::new();
        for (key, mut entry) in self.0.clone() {
            entry.wordings.iter_mut().for_each(|it| it.text = respelled(&key, &it.text));
            entries.entry(heir(&key).unwrap_or(key)).or_default().take_in(entry);
        }
        Self(entries)
    }

    /// Each key, and whether a file has been seen for it.
    pub fn keys(&self) -> impl Iterator<Item = (&str, bool)> {
        self.0.iter().map(|(key, entry)| (key.as_str(), entry.recorded))
    }

    /// Adds the manifest that a script had to itself, now that it is `module` of a project.
    pub fn take_in(&mut self, own: Self, module: &str) {
        let name = module.rsplit('/').next().unwrap_or(module);
        for (key, entry) in own.0 {
            let rest = key.strip_prefix(name).filter(|rest| rest.starts_with('/'));
            let key = rest.map_or_else(|| key.clone(), |rest| format!("{module}{rest}"));
            self.0.entry(key).or_default().take_in(entry);
        }
    }
}
