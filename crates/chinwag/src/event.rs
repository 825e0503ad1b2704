//! What a talk delivers. Events borrow from the talk and the story, so they cost no allocation.

use std::fmt;
use std::ops::{Deref, Range};

use crate::Value;
use crate::cursor::{Entry, Shown, Told};
use crate::format::*;
use crate::linked::{At, Linked};
use crate::value::Val;

/// The next thing for the host to do.
#[derive(Clone, Copy, Debug)]
pub enum Event<'a> {
    /// Show a line, then ask for the next event.
    Line(Line<'a>),
    /// Show choices, then call [`Talk::choose`](crate::Talk::choose).
    Menu(Menu<'a>),
    /// Carry something out. If it [`returns`](Call::returns) a value, give that to
    /// [`Talk::answer`](crate::Talk::answer).
    Command(Call<'a>),
    /// Look something up, change nothing, and call [`Talk::answer`](crate::Talk::answer).
    Query(Call<'a>),
    /// The talk is over, with the outcome that its `end` named.
    End(Option<&'a str>),
}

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

    fn marked(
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

/// Something that is said or narrated.
#[derive(Clone, Copy)]
pub struct Line<'a>(pub(crate) Passage<'a>);

impl<'a> Line<'a> {
    /// The name to show, or `None` for narration.
    #[inline]
    pub fn speaker(&self) -> Option<&'a str> {
        self.character().map(|character| self.0.story.display_name(character))
    }

    /// Who is speaking, as the script or the host names them. Use it to find a portrait.
    #[inline]
    pub fn character(&self) -> Option<&'a str> {
        self.0.shown.speaker.as_ref().map(|speaker| self.0.story.text(speaker))
    }

    /// The key of the line's recording: its `[#voice: …]`, or else `module/id`, then `.speaker`,
    /// then `.case` for each `select` branch that was taken.
    pub fn voice(&self) -> String {
        let cases = self.marked(PartKind::Case).map(|(code, case, _)| code.constant_text(case.a));
        self.statement().voice(self.character().into_iter().chain(cases))
    }
}

impl<'a> At<'a> {
    /// A statement's data, with that of its `reword` laid over it.
    #[inline]
    pub fn data(self) -> Data<'a> {
        let (own, wording) = (Data::of(self.code, self.node.detail), self.wording());
        Data { over: Data::of(wording.code, wording.node.detail).under, ..own }
    }

    /// A statement's voice key, given its speaker, if any, and then each `select` case taken.
    pub fn voice<'w>(self, words: impl Iterator<Item = &'w str>) -> String {
        let mut key = String::with_capacity(48);
        self.write_voice(words, &mut key);
        key
    }

    /// Adds [`Self::voice`] to the end of `key`.
    pub fn write_voice<'w>(self, words: impl Iterator<Item = &'w str>, key: &mut String) {
        let wording = self.wording();
        if let Some(own) = Data::of(wording.code, wording.node.detail).get("voice") {
            return key.push_str(&own.to_string());
        }
        let module = self.story.module_name(wording.instance.module);
        push_mended(key, module, |letter| letter != ':', '/');
        key.push('/');
        key.push_str(wording.id());
        for word in words {
            // The key is likely to become a file's name, and a speaker may come from the player.
            key.push('.');
            push_mended(key, word, char::is_alphanumeric, '_');
        }
    }
}

/// Adds a word, with `stand_in` for each letter that is not fit. Nearly every word goes in whole.
#[cfg_attr(not(target_family = "wasm"), inline(always))]
fn push_mended(key: &mut String, word: &str, is_fit: impl Fn(char) -> bool, stand_in: char) {
    if word.bytes().all(|byte| byte.is_ascii() && is_fit(byte.into())) {
        return key.push_str(word);
    }
    key.extend(word.chars().map(|letter| if is_fit(letter) { letter } else { stand_in }));
}

/// One entry of a menu.
#[derive(Clone, Copy)]
pub struct Choice<'a>(Passage<'a>);

impl Choice<'_> {
    /// False if it is to be shown, but cannot be picked.
    #[inline]
    pub fn enabled(&self) -> bool {
        self.0.entry.enabled
    }
}

macro_rules! passages {
    ($($name:ident),*) => {$(
        impl<'a> Deref for $name<'a> {
            type Target = Passage<'a>;

            #[inline]
            fn deref(&self) -> &Passage<'a> {
                &self.0
            }
        }

        impl fmt::Debug for $name<'_> {
            fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
                out.debug_tuple(stringify!($name)).field(&self.text()).finish()
            }
        }
    )*};
}
passages!(Line, Choice);

/// Choices to pick from. At least one is enabled.
#[derive(Clone, Copy)]
pub struct Menu<'a> {
    pub(crate) story: &'a Linked<'a>,
    pub(crate) shown: &'a Shown,
    pub(crate) pos: Pos,
}

impl<'a> Menu<'a> {
    /// The choices in order, disabled ones included.
    #[inline]
    pub fn choices(&self) -> impl ExactSizeIterator<Item = Choice<'a>> + Clone + use<'a> {
        let Self { story, shown, .. } = *self;
        let entries = shown.entries.iter().enumerate();
        entries.map(move |(at, entry)| {
            Choice(Passage { story, shown, entry, told: shown.told.get(at) })
        })
    }

    /// The `[#key: value]` attributes of the `menu` line.
    pub fn data(&self) -> Data<'a> {
        let menu = self.story.at(self.pos);
        Data::of(menu.code, menu.node.detail)
    }
}

impl fmt::Debug for Menu<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_list().entries(self.choices()).finish()
    }
}

/// A command or query for the host. An `extern` is read by a query and set by a command.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub(crate) story: &'a Linked<'a>,
    pub(crate) global: u32,
    pub(crate) args: &'a [Val],
}

impl<'a> Call<'a> {
    fn declared(&self) -> Declared {
        self.story.links.globals.at(self.global)
    }

    /// The name under which the script declares it.
    pub fn name(&self) -> &'a str {
        self.story.symbol_name(self.declared())
    }

    /// The arguments, in order.
    pub fn args(&self) -> impl ExactSizeIterator<Item = Value<'a>> + Clone + use<'a> {
        let story = self.story;
        self.args.iter().map(move |arg| story.value(arg))
    }

    /// One argument, counted from 0.
    pub fn arg(&self, index: usize) -> Option<Value<'a>> {
        self.args().nth(index)
    }

    /// The type of the answer, if one is needed: `bool`, `int`, `float`, `text`, `speaker`, `any`
    /// or an enum's name.
    pub fn returns(&self) -> Option<&'a str> {
        let is_extern = self.story.symbol(self.declared()).kind() == SymbolKind::Extern;
        let answer = split_signature(self.story.signature(self.declared())).1;
        (!answer.is_empty() && (self.args.is_empty() || !is_extern)).then_some(answer)
    }

    /// If the answer is an enum, the texts that it may be.
    pub fn variants(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.story.variants(self.returns().unwrap_or_default())
    }

    /// The answer that the script suggests for when no game is attached.
    pub fn stand_in(&self) -> Option<Value<'a>> {
        let code = self.story.code_of(self.declared().instance);
        let op = code.ops.at(self.story.symbol(self.declared()).value);
        (op.code() == OpCode::Constant && self.returns().is_some())
            .then(|| Value::constant(code, op))
    }
}

/// As a script would spell it: `give("ale", 2)`.
impl fmt::Display for Call<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let args: Vec<_> = self.args().map(|arg| arg.spelled()).collect();
        write!(out, "{}({})", self.name(), args.join(", "))
    }
}

impl fmt::Debug for Call<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, out)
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

/// Keys with constant values. A key written alone has the value `true`.
#[derive(Clone, Copy)]
pub struct Data<'a> {
    under: (&'a Code<'a>, &'a [Datum]),
    /// A reword's own data, which wins.
    over: (&'a Code<'a>, &'a [Datum]),
}

impl<'a> Data<'a> {
    #[inline]
    pub(crate) fn of(code: &'a Code<'a>, detail: u32) -> Self {
        Self { under: (code, code.data.run(code.details.at(detail).data)), over: (code, &[]) }
    }

    /// Whether it has no keys.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.under.1.is_empty() && self.over.1.is_empty()
    }

    /// Every key with its value.
    pub fn iter(&self) -> impl Iterator<Item = (&'a str, Value<'a>)> + use<'a> {
        let pairs = |(code, data): (&'a Code<'a>, &'a [Datum])| {
            data.iter()
                .map(move |datum| (code.text.at(datum.key), Value::constant(code, datum.value)))
        };
        let over = self.over;
        pairs(self.under)
            .filter(move |(key, _)| pairs(over).all(|other| other.0 != *key))
            .chain(pairs(over))
    }

    /// The value of one key.
    #[inline]
    pub fn get(&self, key: &str) -> Option<Value<'a>> {
        if self.is_empty() {
            return None;
        }
        self.iter().find(|pair| pair.0 == key).map(|pair| pair.1)
    }
}

impl fmt::Debug for Data<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_map().entries(self.iter()).finish()
    }
}
