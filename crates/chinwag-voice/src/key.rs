//! The parts of a voice key: `folder/id`, and then a word for the speaker and for each case.

use chinwag::view::Trace;
use chinwag_syntax::composed;

/// A key's `folder/id`, and the rest, in which a dot comes before each word.
pub fn split_key(key: &str) -> (&str, &str) {
    let name = key.rfind('/').map_or(0, |slash| slash + 1);
    key.split_at(key[name..].find('.').map_or(key.len(), |dot| name + dot))
}

/// A key's speaker and cases.
pub(crate) fn ending(key: &str) -> &str {
    split_key(key).1
}

/// A key without its cases.
pub(crate) fn part_of(key: &str, has_speaker: bool) -> &str {
    let (stem, ending) = split_key(key);
    let speaker = ending.split('.').nth(1).filter(|_| has_speaker);
    &key[..stem.len() + speaker.map_or(0, |it| it.len() + 1)]
}

/// What all the keys of one line begin with: `folder/id`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Stem {
    /// The line's module, or its `[#recorded_in]`.
    pub folder: String,
    /// The line's id.
    pub id: String,
}

impl Stem {
    /// Of a key, or of a file's path.
    pub fn of(key: &str) -> Option<Self> {
        let key = composed(key);
        let (folder, id) = split_key(&key).0.rsplit_once('/')?;
        Some(Self { folder: folder.into(), id: id.into() })
    }

    pub(crate) fn trace(&self, gist: Option<u32>) -> Trace<'_> {
        Trace { module: &self.folder, id: &self.id, gist }
    }
}

impl std::fmt::Display for Stem {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{}/{}", self.folder, self.id)
    }
}
