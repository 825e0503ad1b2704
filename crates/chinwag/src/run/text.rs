//! Turns a line's parts into plain text and ranges.

use std::fmt::Write;

use super::Turning;
use super::eval::{DAMAGED, Eval, Flow, MAX_TEXT};
use crate::format::{NONE, Run};
use crate::state::{Entry, Mark, Marks, Shown};
use crate::value::{Noted, Val, push_float};
use crate::view::{
    Aspect, At, Case, Data, Expr, Form, FormKind, Hole, Keying, Numerals, Origin, Piece, Pieces,
    Pos, Text,
};

/// Tells one text's values from those of the phrases that it holds, and of an earlier wording.
/// Saves hold the keys that it gives.
#[derive(Clone, Copy, Default)]
pub(super) struct Keys(u32);

impl Keys {
    /// For a phrase that is the value with this key.
    fn within(key: u32, phrase: Text) -> Self {
        Self(if key == 0 { 0 } else { key ^ phrase.fingerprint() })
    }

    #[inline]
    pub fn of(self, part: u32) -> u32 {
        self.0.wrapping_mul(0x9E37_79B1).wrapping_add(part)
    }
}

/// Where a text's values come from.
pub(super) enum Filling<'p> {
    /// They are worked out, and noted here.
    Into(&'p mut Vec<Noted>),
    /// They were noted before, and the text is being put into the story's language.
    From(&'p [Noted]),
}

/// Where one text is being written.
pub(super) struct Page<'p> {
    pub buffer: &'p mut String,
    marks: &'p mut Marks,
    filling: Filling<'p>,
    /// Values that need not be worked out again.
    noted: &'p [Noted],
    start: usize,
    first_mark: usize,
    pub reader: Reader,
    /// What holds the innermost text, whose script says how numbers are written.
    holder: Pos,
    /// Absent while that text has no say in the voice key.
    pub keying: Option<Keying>,
}

/// For whom a text is written.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reader {
    /// Scripts and the game, for which a float has a full stop in every language.
    Script,
    /// A player of the source language.
    Source,
    /// A player of the story's language.
    Translation,
}

impl<'p> Page<'p> {
    #[inline]
    pub fn new(buffer: &'p mut String, marks: &'p mut Marks, filling: Filling<'p>) -> Self {
        let (reader, noted) = match filling {
            Filling::From(noted) => (Reader::Translation, noted),
            Filling::Into(_) => (Reader::Source, &[][..]),
        };
        let (start, first_mark) = (buffer.len(), marks.len());
        let (holder, keying) = (Pos::NONE, Some(Keying::LINE));
        Self { start, first_mark, buffer, marks, filling, noted, reader, holder, keying }
    }

    /// A page that goes on with this one, for a phrase whose values were noted elsewhere.
    pub fn with_noted<'n>(&'n mut self, noted: &'n [Noted]) -> Page<'n> {
        let page = Page::new(self.buffer, self.marks, Filling::From(noted));
        Page { reader: self.reader, keying: self.keying, ..page }
    }

    fn len(&self) -> u32 {
        (self.buffer.len() - self.start) as u32
    }

    /// Its text and its marks.
    #[inline]
    pub fn written(&self) -> (Run, Run) {
        (Run::new(self.start, self.buffer.len()), Run::new(self.first_mark, self.marks.len()))
    }

    #[inline]
    pub fn is_retold(&self) -> bool {
        matches!(self.filling, Filling::From(_))
    }

    #[inline]
    pub fn is_translated(&self) -> bool {
        self.reader == Reader::Translation
    }

    #[inline]
    pub fn noted(&self) -> &'p [Noted] {
        self.noted
    }

    #[inline]
    pub fn note(&mut self, key: u32, value: Val) {
        if let Filling::Into(noted) = &mut self.filling {
            noted.push(Noted { key, value });
        }
    }

    /// What has last been noted under a key while this page was written.
    pub fn last_noted(&self, key: u32) -> Option<&Val> {
        let Filling::Into(noted) = &self.filling else { return None };
        noted.iter().rfind(|it| it.key == key).map(|it| &it.value)
    }

    /// Puts a plural's case before the marks that were made within it. Keys have never had the case
    /// of one that holds no more than a `select`.
    fn mark_count(&mut self, form: Form, case: &Case, first: usize) {
        if self.keying.is_none() {
            return;
        }
        let within = self.marks[first..].iter().filter_map(|it| self.marks.word(it));
        let within = within.map(|it| it.is_branch).max();
        if let Some(is_branch) = within.max(form.holds_branches().then_some(true)) {
            self.marks.push_word(&case.key.to_string(), is_branch);
            self.marks[first..].rotate_right(1);
        }
    }

    /// Notes a case or branch that was taken, for the voice key.
    pub fn mark_case(&mut self, case: &Case, is_branch: bool) {
        match &self.keying {
            None => {}
            Some(keying) if is_branch || keying.is_within_phrase() => {
                self.marks.push_word(case.word(), is_branch)
            }
            Some(_) => self.marks.push(Mark { part: case.part, start: 0, end: 0 }),
        }
    }
}

/// The end of a tag that has not been closed yet.
const OPEN: u32 = u32::MAX;

impl Entry {
    #[inline]
    pub(crate) fn new(pos: Pos) -> Self {
        let (text, marks, values, route) = Default::default();
        Self {
            pos,
            module: NONE,
            text,
            marks,
            values,
            route,
            item: NONE,
            enabled: true,
            spoken: false,
            fallback: false,
            spent_by_showing: false,
        }
    }

    /// Points at a statement's text, if that is plain.
    #[cfg_attr(not(any(debug_assertions, target_family = "wasm")), inline(always))]
    pub(super) fn borrow_text(&mut self, statement: At) -> bool {
        let words = statement.plain_words();
        (self.module, self.text) = words.unwrap_or((self.module, self.text));
        words.is_some()
    }
}

impl Shown {
    /// Shows a line, if its speaker and text are constants and it has no part in a `[runs on]`.
    #[cfg_attr(not(any(debug_assertions, target_family = "wasm")), inline(always))]
    pub(super) fn show_plain(&mut self, line: At) -> bool {
        let mut entry = Entry::new(line.pos);
        let is_joined = self.runs_on.is_some() | self.run_into.is_some() | line.runs_on().is_some();
        if is_joined || !entry.borrow_text(line) {
            return false;
        }
        let Some(speaker) = line.plain_speaker() else { return false };
        self.speaker = speaker;
        self.entries.clear();
        self.entries.push(entry);
        true
    }
}

impl<'r> Eval<'r, '_> {
    /// Works out a line's speaker and text.
    #[inline(never)]
    pub(super) fn write_line(
        &mut self,
        line: At<'r>,
        speaker: Option<Expr<'r>>,
        shown: &mut Shown,
    ) -> Flow<()> {
        shown.clear();
        self.speaker = match speaker {
            _ if line.continues() => shown.speaker.clone(),
            speaker => speaker.map(|speaker| self.plain_value(speaker)).transpose()?,
        };
        let mut entry = Entry::new(line.pos);
        self.write_entry(line, &mut entry, shown)?;
        shown.entries.push(entry);
        shown.speaker = self.speaker.take();
        shown.begin_line(line);
        Ok(())
    }

    /// Gives an entry the text and the data of its statement.
    #[inline]
    pub(super) fn write_entry(
        &mut self,
        statement: At<'r>,
        entry: &mut Entry,
        shown: &mut Shown,
    ) -> Flow<()> {
        self.with_turning(Turning::MovesOn, |eval| {
            eval.write_words(statement, &[], entry, shown)?;
            if statement.has_live_data() {
                eval.turning = Turning::Sends;
                eval.write_data(statement, &mut shown.values)?;
                entry.values = Run::new(entry.values.start as usize, shown.values.len());
            }
            Ok(())
        })
    }

    /// `kept` are the values that a save has for these very words.
    #[inline]
    pub fn write_words(
        &mut self,
        statement: At<'r>,
        kept: &[Noted],
        entry: &mut Entry,
        shown: &mut Shown,
    ) -> Flow<()> {
        if entry.borrow_text(statement) {
            return Ok(());
        }
        self.blamed = statement.wording().pos;
        let Shown { buffer, marks, values, .. } = shown;
        let first_value = values.len();
        let mut page = Page::new(buffer, marks, Filling::Into(values));
        page.noted = kept;
        self.write_text(statement.text(), Keys::default(), &mut page)?;
        (entry.text, entry.marks) = page.written();
        (entry.module, entry.values) = (NONE, Run::new(first_value, values.len()));
        Ok(())
    }

    /// Works out the `{…}` in a statement's data, which is for the game and so never translated.
    #[inline(never)]
    pub(super) fn write_data(&mut self, statement: At<'r>, values: &mut Vec<Noted>) -> Flow<()> {
        for (key, value) in statement.live_data() {
            self.blamed = value.pos;
            values.push(Noted { key: Data::note_key(key), value: self.plain_value(value)? });
        }
        Ok(())
    }

    /// A phrase as scripts and the host see it, which is always in the source language.
    pub(super) fn phrase_text(&mut self, phrase: Pos, args: &[Val]) -> Flow<Val> {
        if let Some((module, text)) = self.story.at(phrase).plain_words() {
            return Ok(Val::Literal { module, text });
        }
        // Even within a line, this is for a test and not for show.
        let turning = if self.turning == Turning::Sends { Turning::Sends } else { Turning::Looks };
        Ok(Val::text(self.with_turning(turning, |eval| eval.phrase_words(phrase, args, 0))?.0))
    }

    /// As [`Self::phrase_text`], with the values that went into it.
    pub(super) fn phrase_words(
        &mut self,
        phrase: Pos,
        args: &[Val],
        key: u32,
    ) -> Flow<(String, Vec<Noted>)> {
        let (mut buffer, mut marks, mut values) = Default::default();
        let mut page = Page::new(&mut buffer, &mut marks, Filling::Into(&mut values));
        (page.reader, page.keying) = (Reader::Script, None);
        self.write_phrase(phrase, args, None, key, &mut page)?;
        Ok((buffer, values))
    }

    /// `hole` is what shows it.
    pub(super) fn write_phrase(
        &mut self,
        phrase: Pos,
        args: &[Val],
        hole: Option<Hole>,
        key: u32,
        page: &mut Page,
    ) -> Flow<()> {
        let source = self.story.at(phrase).text();
        let text = page.is_translated().then(|| source.translated()).flatten().unwrap_or(source);
        if let Some(words) = text.plain() {
            page.buffer.push_str(words);
            return Ok(());
        }
        let outer = (page.first_mark, page.keying);
        page.first_mark = page.marks.len();
        page.keying = page.keying.zip(hole).and_then(|it| it.0.within(it.1, source.holder()));
        let (base, keys) = (self.questions.stack.len(), Keys::within(key, source));
        self.questions.stack.extend_from_slice(args);
        self.given(base, |eval| eval.nested(|eval| eval.write_text(text, keys, page)))?;
        (page.first_mark, page.keying) = outer;
        Ok(())
    }

    #[inline]
    pub(super) fn write_text(&mut self, text: Text<'r>, keys: Keys, page: &mut Page) -> Flow<()> {
        let outer = std::mem::replace(&mut page.holder, text.holder_pos());
        self.write_pieces(text.pieces(), keys, None, page)?;
        page.holder = outer;
        let is_closed = page.marks[page.first_mark..].iter().all(|mark| mark.end != OPEN);
        if is_closed { Ok(()) } else { Err(self.fault(DAMAGED)) }
    }

    /// `number` is what `#` stands for.
    pub(super) fn write_pieces(
        &mut self,
        pieces: Pieces<'r>,
        keys: Keys,
        number: Option<&Val>,
        page: &mut Page,
    ) -> Flow<()> {
        for piece in pieces {
            self.spend(1)?;
            match piece {
                Piece::Literal(words) => page.buffer.push_str(words),
                Piece::Value(hole) => self.write_hole(hole, keys, page)?,
                Piece::List(listing) => self.write_listing(listing, keys, page)?,
                Piece::Number => self.write_prose(number.unwrap_or(&Val::EMPTY), false, page),
                // Only damage puts a tag in a phrase, and its part would be taken for the line's.
                Piece::Open { .. } if page.keying.is_none_or(|it| it.is_within_phrase()) => {
                    return Err(self.fault(DAMAGED));
                }
                Piece::Open { part } => {
                    let start = page.len();
                    page.marks.push(Mark { part, start, end: OPEN })
                }
                Piece::Close => {
                    let end = page.len();
                    let innermost =
                        page.marks[page.first_mark..].iter_mut().rfind(|mark| mark.end == OPEN);
                    innermost.ok_or_else(|| self.fault(DAMAGED))?.end = end;
                }
                Piece::Form(form) => {
                    self.nested(|eval| eval.write_form(form, keys, number, page))?
                }
                Piece::Variety(variety) => {
                    self.nested(|eval| eval.write_variety(variety, keys, number, page))?
                }
                Piece::Damaged => return Err(self.fault(DAMAGED)),
            }
            if page.buffer.len() > MAX_TEXT {
                return Err(self.too_long());
            }
        }
        Ok(())
    }

    /// The value for a hole, and the key under which it is noted. For a name, it is the speaker.
    #[inline]
    pub(super) fn fill(&mut self, hole: Hole<'r>, keys: Keys, page: &mut Page) -> Flow<(Val, u32)> {
        let (value, key) = match hole.origin {
            Origin::Speaker => (self.speaker.clone().unwrap_or(Val::EMPTY), 0),
            Origin::Player => (self.context.player.clone(), 0),
            Origin::Npc => (self.context.npc.clone(), 0),
            // Nothing is noted under this key, so a phrase that it holds is worked out afresh.
            Origin::Grammar(global) => (self.read(global.global_source(), None)?, NONE),
            Origin::Script(expr) => match self.noted_for(hole, keys, page.noted())? {
                Some(noted) => (noted.value.clone(), noted.key),
                // A translation may need what the source had only in a case that was not taken.
                None => (self.value(expr)?, keys.of(hole.parts().next().unwrap_or(0))),
            },
        };
        page.note(key, value.clone());
        let Aspect::Datum { key: name, ty } = hole.aspect else { return Ok((value, key)) };
        let speaker = self.plain(value)?;
        Ok((self.datum(&speaker, name, ty)?, key))
    }

    #[inline]
    fn noted_for<'n>(
        &mut self,
        hole: Hole,
        keys: Keys,
        noted: &'n [Noted],
    ) -> Flow<Option<&'n Noted>> {
        if noted.is_empty() {
            return Ok(None);
        }
        self.spend((hole.parts().count() * noted.len()) as i64 / 8)?;
        Ok(hole.parts().find_map(|part| noted.iter().find(|noted| noted.key == keys.of(part))))
    }

    #[inline]
    fn write_hole(&mut self, hole: Hole<'r>, keys: Keys, page: &mut Page) -> Flow<()> {
        let (value, key) = self.fill(hole, keys, page)?;
        if value.is_collection() {
            return self.write_items(&value, hole, key, None, page);
        } else if page.keying.is_some() && hole.keys_variant() {
            self.mark_variant(&value, hole, page);
        }
        self.write_shown(value, hole, key, page)
    }

    /// By today's name, since a mod may know it by an earlier one.
    #[inline(never)]
    fn mark_variant(&self, value: &Val, hole: Hole, page: &mut Page) {
        let name = self.story.text(value);
        let today = hole.variants_of.and_then(|of| of.variant(of.place(name)?));
        page.marks.push_word(today.unwrap_or(name), false);
    }

    /// Writes a hole's value, or one of its items.
    #[inline]
    pub(super) fn write_shown(
        &mut self,
        value: Val,
        hole: Hole<'r>,
        key: u32,
        page: &mut Page,
    ) -> Flow<()> {
        let is_name = hole.aspect == Aspect::Name;
        if let Some((phrase, args)) = value.as_phrase().filter(|_| !is_name) {
            return self.write_phrase(phrase, args, Some(hole), key, page);
        } else if let Some(name) =
            hole.variants_of.and_then(|of| of.shown_name(self.story.text(&value)))
        {
            return self.write_phrase(name.pos, &[], Some(hole), key, page);
        } else if let Some(joined) = value.as_joined().filter(|_| !is_name) {
            return self.write_joined(joined, hole, page);
        }
        let value = self.plain(value)?;
        if !is_name || value.scalar().is_some() {
            self.write_prose(&value, hole.is_grouped, page);
        } else if page.is_translated() {
            page.buffer.push_str(self.story.display_name(self.story.text(&value)));
        } else {
            page.buffer.push_str(self.story.source_name(self.story.text(&value)));
        }
        Ok(())
    }

    /// Writes a plain value as the page's reader would.
    #[inline]
    pub(super) fn write_prose(&self, value: &Val, is_grouped: bool, page: &mut Page) {
        let start = page.buffer.len();
        self.write_value(value, page.buffer);
        let is_number = || matches!(value, Val::Int(_) | Val::Float(_));
        if is_grouped && is_number() || matches!(value, Val::Float(_)) {
            self.restyle(start, is_grouped, page);
        }
    }

    pub(super) fn numerals(&self, page: &Page) -> Numerals<'r> {
        self.story.at(page.holder).numerals(page.is_translated())
    }

    /// Gives the number at the end of a page its language's marks.
    #[inline(never)]
    fn restyle(&self, start: usize, is_grouped: bool, page: &mut Page) {
        let numerals = self.numerals(page);
        if is_grouped || page.reader != Reader::Script && numerals.decimal_mark() != "." {
            let spelled = page.buffer.split_off(start);
            numerals.write(&spelled, is_grouped, page.buffer);
        }
    }

    #[inline]
    fn write_value(&self, value: &Val, out: &mut String) {
        match *value {
            Val::Int(value) => out.push_str(itoa::Buffer::new().format(value)),
            Val::Float(value) => push_float(out, value),
            Val::Bool(value) => drop(write!(out, "{value}")),
            Val::Literal { .. }
            | Val::Shared(_)
            | Val::Phrase(_)
            | Val::Section(_)
            | Val::Set { .. } => out.push_str(self.story.text(value)),
        }
    }

    /// Writes the case of a plural, ordinal or select that fits its value.
    fn write_form(
        &mut self,
        form: Form<'r>,
        keys: Keys,
        outer: Option<&Val>,
        page: &mut Page,
    ) -> Flow<()> {
        let height = self.questions.stack.len();
        let value = match self.fill(form.subject(), keys, page) {
            Ok((value, _)) => value,
            Err(stop) => self.unknown_subject(form, stop, height)?,
        };
        let value = self.plain(value)?;
        let value = if form.subject().aspect == Aspect::Name { self.name_of(value) } else { value };
        let is_select = form.kind == FormKind::Select;
        let counted = if is_select {
            value.clone()
        } else {
            form.counted(&self.story.value(&value)).map_err(|cause| self.fault(cause))?.into()
        };

        // The value is spelled where the text goes on, so that no buffer is needed for it.
        let start = page.buffer.len();
        self.write_value(&counted, page.buffer);
        let case = form.case_for(&self.story.value(&value), &page.buffer[start..]);
        page.buffer.truncate(start);

        let case = case.ok_or_else(|| self.fault(DAMAGED))?;
        if is_select {
            page.mark_case(&case, form.is_if());
            return self.write_pieces(case.pieces, keys, outer, page);
        }
        let first_mark = page.marks.len();
        self.write_pieces(case.pieces, keys, Some(&counted), page)?;
        page.mark_count(form, &case, first_mark);
        Ok(())
    }
}
