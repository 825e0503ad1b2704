//! One language's translations, whatever file they came from.

use chinwag_syntax::Place;

use crate::revision::{Revision, source_print, words_print};

/// Of a file that is read: in bytes, both on disk and unpacked.
pub const LARGEST_FILE: usize = 256 << 20;

#[derive(Clone, Debug, Default)]
pub struct Catalogue {
    /// The language that the file says it is in.
    pub language: Option<String>,
    /// Where it says so.
    pub language_place: Option<Place>,
    pub entries: Vec<Entry>,
    /// Translations of texts that are no longer in the scripts. They are kept, and never played.
    pub retired: Vec<Entry>,
    /// A PO file's header entry, as it was read.
    pub header: Option<Entry>,
    /// Whether a PO file's lines end in CRLF.
    pub has_crlf: bool,
    /// A sheet with no status column cannot say that a translation is no longer stale.
    pub lacks_status: bool,
    /// The tabs of a workbook that hold something other than translations.
    pub other_tabs: Vec<String>,
}

/// One text. `source` and `translation` are spelled as in a script.
#[derive(Clone, Debug, Default)]
pub struct Entry {
    /// Such as `topics/shop@greeting`.
    pub key: String,
    pub source: String,
    /// Empty if there is none.
    pub translation: String,
    /// The translation needs another look. PO calls this fuzzy.
    pub is_stale: bool,
    /// Editing the translation is not enough to make it fresh: its mark must be cleared.
    pub needs_approval: bool,
    /// The source that the translation was made for, if that has changed since.
    pub old_source: Option<String>,
    /// In the project, each state that it has been in. In an export, the one that it started from.
    pub revisions: Vec<Revision>,
    /// The modules that the text has moved from. Another branch may still know it there.
    pub was_in: Vec<String>,
    pub speaker: String,
    /// The writer's notes, one on each line.
    pub notes: String,
    /// The line next to this one.
    pub neighbour: String,
    /// The script that holds the text.
    pub script: String,
    /// The translator's own remarks, one on each line.
    pub comments: String,
    /// PO flags other than `fuzzy`.
    pub flags: Vec<String>,
    /// The title and cell of each column that somebody added to a sheet.
    pub added_cells: Vec<(String, String)>,
    /// Where the translation stands in the file that was read.
    pub place: Option<Place>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Missing,
    Stale,
    Translated,
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::Missing => "missing",
            Self::Stale => "stale",
            Self::Translated => "translated",
        }
    }
}

impl Entry {
    /// Without its module. A speaker's name has none.
    pub(crate) fn id(&self) -> Option<&str> {
        self.key.rsplit_once('@').map(|(_, id)| id)
    }

    /// Whether it has a translation or remarks.
    pub fn holds_work(&self) -> bool {
        !self.translation.is_empty() || !self.comments.is_empty()
    }

    /// The source that the translation translates.
    pub(crate) fn made_for(&self) -> &str {
        self.old_source.as_deref().filter(|_| self.is_stale).unwrap_or(&self.source)
    }

    /// Whether only its status says that it is stale. A `removed` status must not hide that.
    pub(crate) fn is_draft(&self) -> bool {
        self.is_stale && self.old_source.is_none()
    }

    pub(crate) fn repeats_source(&self) -> bool {
        self.translation == self.made_for()
    }

    pub fn status(&self) -> Status {
        match (self.translation.is_empty(), self.is_stale) {
            (true, _) => Status::Missing,
            (false, true) => Status::Stale,
            (false, false) => Status::Translated,
        }
    }

    /// Adds its present state to its revisions, unless that is the last already.
    pub(crate) fn note_revision(&mut self) {
        if !self.is_as_noted() && !self.source.is_empty() {
            self.revisions.push(Revision::of(self));
        }
    }

    /// Whether a row's translation is known not to be the one that was exported.
    pub(crate) fn is_edited(&self) -> bool {
        self.revisions.last().is_some_and(|base| base.words != words_print(&self.translation))
    }

    /// Whether it is as Chinwag last wrote it.
    pub(crate) fn is_as_noted(&self) -> bool {
        self.revisions.last().is_some_and(|last| last.is_like(&Revision::of(self)))
    }

    /// Whether it has had the translation of another version of itself, and has moved on.
    pub(crate) fn outdates(&self, other: &Entry) -> bool {
        let has_had = |entry: &Entry, other: &Entry| {
            let words = words_print(&other.translation);
            entry.revisions.iter().any(|it| it.words == words)
        };
        has_had(self, other) && !has_had(other, self)
    }

    /// Whether the project has known the text with another source.
    pub(crate) fn was_reworded(&self) -> bool {
        let source = source_print(&self.source);
        self.old_source.is_some() || self.revisions.iter().any(|it| it.source != source)
    }

    /// Notes an earlier source that only another language's entry has met.
    pub(crate) fn note_rewording_of(&mut self, other: &Entry) {
        let sources = other.revisions.iter().map(|it| it.source);
        let mut sources = sources.chain(other.old_source.as_deref().map(source_print));
        let present = source_print(&self.source);
        if let Some(source) = sources.find(|&it| it != present && !self.was_reworded()) {
            let earlier = Revision { number: 0, source, words: words_print(""), is_stale: false };
            self.revisions.insert(0, earlier);
        }
    }

    /// Whether its translation has taken the place of another.
    pub(crate) fn was_corrected(&self) -> bool {
        let plain = [words_print(""), words_print(&self.translation)];
        self.revisions.iter().any(|it| !plain.contains(&it.words))
    }
}

impl Revision {
    pub(crate) fn of(entry: &Entry) -> Self {
        Self {
            number: entry.revisions.last().map_or(1, |last| last.number.saturating_add(1)),
            source: source_print(&entry.source),
            words: words_print(&entry.translation),
            is_stale: entry.is_stale && !entry.translation.is_empty(),
        }
    }
}
