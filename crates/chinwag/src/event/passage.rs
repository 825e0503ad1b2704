//! The text of a line or choice, with its markup.

use std::ops::Range;

use crate::error::Location;
use crate::format::NONE;
use crate::state::{Entry, Mark, Shown, Told};
use crate::value::Value;
use crate::view::{At, Data, Linked, Tag, Taken, Text};

/// The text of a line or choice, and what goes with it.
#[derive(Clone, Copy)]
pub struct Passage<'a> {
    pub(crate) story: &'a Linked<'a>,
    pub(crate) shown: &'a Shown,
    pub(crate) entry: &'a Entry,
    /// Absent in the source language.
    pub(crate) told: Option<&'a Told>,
}

impl<'a> Passage<'a> {
    /// The text, with values filled in and markup removed.
    #[inline]
    pub fn text(&self) -> &'a str {
        if self.shown.spaced.is_empty() { self.words() } else { &self.shown.spaced }
    }

    /// The text without the blank that a `[runs on]` has put before it.
    #[doc(hidden)]
    #[inline]
    pub fn words(&self) -> &'a str {
        if self.told.is_none() && self.entry.module != NONE {
            return self.story.pooled(self.entry.module, self.entry.text);
        }
        self.other_text()
    }

    /// One that has been worked out or translated.
    fn other_text(&self) -> &'a str {
        match (self.told, self.entry.module) {
            (Some(&Told::Plain { book, text }), _) => self.story.translated_words(book, text),
            (Some(Told::Written { text, .. }), _) => {
                self.shown.told_buffer.get(text.range()).unwrap_or_default()
            }
            (_, NONE) => self.shown.buffer.get(self.entry.text.range()).unwrap_or_default(),
            (_, module) => self.story.pooled(module, self.entry.text),
        }
    }

    /// The statement's id, which is unique within [`Self::module`].
    pub fn id(&self) -> &'a str {
        self.statement().id()
    }

    /// The module in which the statement is written.
    pub fn module(&self) -> &'a str {
        self.statement().instance().module_name()
    }

    /// The file and line at which the statement is written.
    pub fn location(&self) -> Location {
        self.story.location(self.entry.pos)
    }

    /// The statement's `[#key: value]` attributes.
    pub fn data(&self) -> Data<'a> {
        let noted = self.shown.values.get(self.entry.values.range()).unwrap_or_default();
        self.statement().data().with(self.story, noted)
    }

    /// The tags, in the order in which they open.
    pub fn markup(&self) -> impl Iterator<Item = Markup<'a>> + use<'a> {
        let (text, marks) = self.marks();
        let blank = usize::from(!self.shown.spaced.is_empty());
        marks.iter().filter(|mark| !mark.has_word()).filter_map(move |mark| {
            let Tag { name, value, attributes } = text.tag_at(mark.part)?;
            let range = mark.start as usize + blank..mark.end as usize + blank;
            Some(Markup { name, range, value, attributes })
        })
    }

    /// As [`Self::markup`], with ranges counted as another language counts its strings.
    pub fn markup_in(&self, units: Units) -> impl Iterator<Item = Markup<'a>> + use<'a> {
        let text = self.text();
        // Where each unit starts, in bytes.
        let mut starts: Option<Vec<usize>> = None;
        self.markup().map(move |markup| {
            let starts = starts.get_or_insert_with(|| {
                let each = |(at, letter)| std::iter::repeat_n(at, units.of(letter));
                text.char_indices().flat_map(each).collect()
            });
            let before = |byte| starts.partition_point(|&at| at < byte);
            Markup { range: before(markup.range.start)..before(markup.range.end), ..markup }
        })
    }

    /// What goes into its voice key.
    pub(super) fn taken(&self) -> impl Iterator<Item = Taken<'a>> + Clone + use<'a> {
        let (text, marks) = self.marks();
        let is_retold = matches!(self.told, Some(Told::Written { .. }));
        let all = if is_retold { &self.shown.told_marks } else { &self.shown.marks };
        marks.iter().filter_map(move |mark| all.taken(mark, text))
    }

    /// The tags and cases of what is shown, with the text whose parts they name.
    fn marks(&self) -> (Text<'a>, &'a [Mark]) {
        let text = self.statement().text();
        let (text, marks) = match self.told {
            Some(Told::Plain { .. }) => (text, None),
            Some(&Told::Written { is_translated, marks, .. }) => {
                let told = text.translated().filter(|_| is_translated).unwrap_or(text);
                (told, self.shown.told_marks.get(marks.range()))
            }
            Some(Told::Source) | None => (text, self.shown.marks.get(self.entry.marks.range())),
        };
        (text, marks.unwrap_or_default())
    }

    /// A quick test that the text has no markup and took no `select` branch. It may miss one.
    #[doc(hidden)]
    #[inline]
    pub fn is_plain(&self) -> bool {
        self.entry.marks.range().is_empty() && !matches!(self.told, Some(Told::Written { .. }))
    }

    #[doc(hidden)]
    #[inline]
    pub fn statement(&self) -> At<'a> {
        self.story.at(self.entry.pos)
    }
}

/// A tag in a text, such as `<wave speed=2>…</wave>` or `<pause 0.5/>`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Markup<'a> {
    /// The tag's name.
    pub name: &'a str,
    /// The part of the text that it covers, in bytes or the [`Units`] that were asked for. It is
    /// empty if the tag closes itself.
    pub range: Range<usize>,
    /// The value straight after the name.
    pub value: Option<Value<'a>>,
    /// Its `key=value` pairs.
    pub attributes: Data<'a>,
}

/// What a position in a text counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Units {
    /// UTF-8 bytes, as in Rust and C.
    Bytes,
    /// UTF-16 code units, as in C# and JavaScript.
    Utf16,
    /// Unicode scalar values, as in GDScript and Python.
    Scalars,
}

impl Units {
    fn of(self, letter: char) -> usize {
        match self {
            Self::Bytes => letter.len_utf8(),
            Self::Utf16 => letter.len_utf16(),
            Self::Scalars => 1,
        }
    }
}
