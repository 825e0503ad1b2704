//! The text of a line or choice, with its markup.

use std::ops::Range;

use super::Data;
use crate::Value;
use crate::cursor::{Entry, Shown, Told};
use crate::format::*;
use crate::linked::{At, Linked};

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
        match (self.told, self.entry.module) {
            (Some(&Told::Plain { book, text }), _) => {
                self.book(book).map_or("", |code| code.text.at(text))
            }
            (Some(Told::Written { text, .. }), _) => {
                self.shown.told_buffer.get(text.range()).unwrap_or_default()
            }
            (_, NONE) => self.shown.buffer.get(self.entry.text.range()).unwrap_or_default(),
            (_, module) => self.story.code(module).text.at(self.entry.text),
        }
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn book(&self, book: u32) -> Option<&'a Code<'a>> {
        Some(&self.story.translation.as_ref()?.books.get(book as usize)?.code)
    }

    /// The statement's id, which is unique within [`Self::module`].
    pub fn id(&self) -> &'a str {
        self.statement().id()
    }

    /// The module in which the statement is written.
    pub fn module(&self) -> &'a str {
        self.story.module_name(self.statement().instance.module)
    }

    /// The file and line at which the statement is written.
    pub fn location(&self) -> crate::Location {
        self.story.location(self.entry.pos)
    }

    /// The statement's `[#key: value]` attributes.
    pub fn data(&self) -> Data<'a> {
        self.statement().data()
    }

    /// The tags, in the order in which they open.
    pub fn markup(&self) -> impl Iterator<Item = Markup<'a>> + use<'a> {
        self.marked(PartKind::Open).filter_map(move |(code, part, range)| {
            let (tag, attributes) = code.data.run(part.run()).split_first()?;
            let has_value = tag.value.code() == OpCode::Constant;
            Some(Markup {
                name: code.text.at(tag.key),
                range,
                value: has_value.then(|| Value::constant(code, tag.value)),
                attributes: Data { under: (code, attributes), over: (code, &[]) },
            })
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

    pub(super) fn marked(
        &self,
        kind: PartKind,
    ) -> impl Iterator<Item = (&'a Code<'a>, Part, Range<usize>)> + use<'a> {
        let wording = self.statement().wording();
        let (code, first, marks) = match self.told {
            Some(Told::Plain { .. }) => (wording.code, 0, None),
            Some(&Told::Written { book, first, marks, .. }) => {
                let marks = self.shown.told_marks.get(marks.range());
                (self.book(book).unwrap_or(wording.code), first, marks)
            }
            _ => (wording.code, wording.node.a, self.shown.marks.get(self.entry.marks.range())),
        };
        marks.unwrap_or_default().iter().filter_map(move |mark| {
            let part = code.parts.at(first.wrapping_add(mark.part));
            (part.kind() == kind).then_some((code, part, mark.start as usize..mark.end as usize))
        })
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
