//! Turns a line's parts into plain text and ranges.

use std::fmt::Write;

use super::eval::{DAMAGED, Eval, Flow, MAX_TEXT};
use super::retell::Retold;
use crate::Value;
use crate::cursor::{Entry, Mark, Noted, Shown};
use crate::format::*;
use crate::linked::At;
use crate::value::{Val, push_float};

/// The parts of a text: a script's own, or those of its translation.
#[derive(Clone, Copy)]
pub(super) struct Words<'r> {
    /// The node that holds the script's text.
    pub source: At<'r>,
    pub code: &'r Code<'r>,
    pub first: u32,
    /// What a translation has in place of expressions.
    pub blanks: Option<&'r Table<'r, Blank>>,
    /// Tells its values from those of the phrases that it holds, and of an earlier wording.
    pub key: u32,
}

impl<'r> Words<'r> {
    /// `within` is the key of the value that holds a phrase, and otherwise 0.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn of(source: At<'r>, within: u32) -> Self {
        let first = source.node.a;
        let key = if within == 0 { 0 } else { within ^ source.code.parts.at(first).b };
        Self { source, code: source.code, first, blanks: None, key }
    }

    /// The key of a value, by its part in the script's text. Saves hold these.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn key_of(&self, part: u32) -> u32 {
        self.key.wrapping_mul(0x9E37_79B1).wrapping_add(part)
    }
}

/// A value that goes into a text.
pub(super) struct Shows {
    pub value: Val,
    pub key: u32,
    /// Whether it is a speaker, whose name is wanted.
    pub is_name: bool,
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
    buffer: &'p mut String,
    marks: &'p mut Vec<Mark>,
    filling: Filling<'p>,
    start: usize,
    first_mark: usize,
}

impl<'p> Page<'p> {
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn new(buffer: &'p mut String, marks: &'p mut Vec<Mark>, filling: Filling<'p>) -> Self {
        Self { start: buffer.len(), first_mark: marks.len(), buffer, marks, filling }
    }

    fn len(&self) -> u32 {
        (self.buffer.len() - self.start) as u32
    }

    /// Its text and its marks.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn written(&self) -> (Run, Run) {
        (Run::new(self.start, self.buffer.len()), Run::new(self.first_mark, self.marks.len()))
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn is_retold(&self) -> bool {
        matches!(self.filling, Filling::From(_))
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn noted(&self) -> &'p [Noted] {
        if let Filling::From(noted) = self.filling { noted } else { &[] }
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn find(&self, key: u32) -> Option<&'p Noted> {
        self.noted().iter().find(|noted| noted.key == key)
    }
}

/// The end of a tag that has not been closed yet.
const OPEN: u32 = u32::MAX;

impl Entry {
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(crate) fn new(pos: Pos) -> Self {
        let (text, marks, values, route) = Default::default();
        Self {
            pos,
            module: NONE,
            text,
            marks,
            values,
            route,
            enabled: true,
            spoken: false,
            fallback: false,
            spent_by_showing: false,
        }
    }

    /// Points at a node's text, if that is plain.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn borrow_text(&mut self, wording: At) -> bool {
        let is_plain = !wording.node.has(Node::RICH);
        if is_plain {
            self.module = wording.instance.module;
            self.text = Run { start: wording.node.a, len: wording.node.len.into() };
        }
        is_plain
    }
}

impl Shown {
    /// Shows a line, if its speaker and text are constants.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn show_plain(&mut self, line: At) -> bool {
        let mut entry = Entry::new(line.pos);
        let speaker = line.code.ops.all().get(line.detail().operand as usize);
        if speaker.is_some_and(|op| op.code != OpCode::Constant as u8)
            || !entry.borrow_text(line.wording())
        {
            return false;
        }
        self.speaker =
            speaker.map(|op| Val::Literal { module: line.instance.module, text: op.run() });
        self.entries.clear();
        self.entries.push(entry);
        true
    }
}

impl<'r> Eval<'r, '_> {
    /// Works out a line's speaker and text.
    #[inline(never)]
    pub(super) fn write_line(&mut self, line: &At<'r>, shown: &mut Shown) -> Flow<()> {
        shown.clear();
        self.speaker = match line.detail().operand {
            NONE => None,
            speaker => Some(self.plain_value(line, speaker)?),
        };
        let mut entry = Entry::new(line.pos);
        self.write_entry(*line, &mut entry, shown)?;
        shown.entries.push(entry);
        shown.speaker = self.speaker.take();
        Ok(())
    }

    /// Gives an entry the text of its statement.
    #[inline]
    pub fn write_entry(
        &mut self,
        statement: At<'r>,
        entry: &mut Entry,
        shown: &mut Shown,
    ) -> Flow<()> {
        let wording = statement.wording();
        if entry.borrow_text(wording) {
            return Ok(());
        }
        self.blamed = wording.pos;
        let Shown { buffer, marks, values, .. } = shown;
        let first_value = values.len();
        let mut page = Page::new(buffer, marks, Filling::Into(values));
        self.write_text(&Words::of(wording, 0), &mut page)?;
        (entry.text, entry.marks) = page.written();
        (entry.module, entry.values) = (NONE, Run::new(first_value, values.len()));
        Ok(())
    }

    /// A phrase as scripts and the host see it, which is always in the source language.
    pub(super) fn phrase_text(&mut self, phrase: Pos) -> Flow<Val> {
        let phrase = self.story.at(phrase);
        let mut entry = Entry::new(phrase.pos);
        if entry.borrow_text(phrase) {
            return Ok(Val::Literal { module: entry.module, text: entry.text });
        }
        let (mut buffer, mut marks, mut values) = Default::default();
        let mut page = Page::new(&mut buffer, &mut marks, Filling::Into(&mut values));
        self.write_phrase(phrase.pos, 0, &mut page)?;
        Ok(Val::text(buffer))
    }

    fn write_phrase(&mut self, phrase: Pos, key: u32, page: &mut Page) -> Flow<()> {
        let phrase = self.story.at(phrase);
        let words = match page.is_retold().then(|| self.translated(phrase, key)).flatten() {
            Some(Retold::Parts(_, words)) => words,
            Some(Retold::Plain(text)) => {
                page.buffer.push_str(text);
                return Ok(());
            }
            None if phrase.node.has(Node::RICH) => Words::of(phrase, key),
            None => {
                let text = Run { start: phrase.node.a, len: phrase.node.len.into() };
                page.buffer.push_str(phrase.code.text.at(text));
                return Ok(());
            }
        };
        // The cases that a phrase takes are not the line's, so they leave no marks.
        let (outer, marks) = (page.first_mark, page.marks.len());
        page.first_mark = marks;
        self.nested(|eval| eval.write_text(&words, page))?;
        page.marks.truncate(marks);
        page.first_mark = outer;
        Ok(())
    }

    pub(super) fn write_text(&mut self, words: &Words<'r>, page: &mut Page) -> Flow<()> {
        let end = words.code.parts.at(words.first).a;
        self.write_parts(words, words.first.saturating_add(1), end, None, page)?;
        let is_closed = page.marks[page.first_mark..].iter().all(|mark| mark.end != OPEN);
        if is_closed { Ok(()) } else { Err(self.fault(DAMAGED)) }
    }

    /// `number` is what `#` stands for.
    fn write_parts(
        &mut self,
        words: &Words<'r>,
        start: u32,
        end: u32,
        number: Option<&Val>,
        page: &mut Page,
    ) -> Flow<()> {
        let mut index = start;
        while index < end {
            self.spend(1)?;
            let part = words.code.parts.at(index);
            match part.kind() {
                PartKind::Literal => page.buffer.push_str(words.code.text.at(part.run())),
                PartKind::Value => {
                    let shows = self.fill(words, index, page)?;
                    self.write_shown(shows, page)?;
                }
                PartKind::Number => self.write_value(number.unwrap_or(&Val::EMPTY), page.buffer),
                PartKind::Open => page.marks.push(Mark {
                    part: index - words.first,
                    start: page.len(),
                    end: OPEN,
                }),
                PartKind::Close => {
                    let end = page.len();
                    let innermost =
                        page.marks[page.first_mark..].iter_mut().rfind(|mark| mark.end == OPEN);
                    innermost.ok_or_else(|| self.fault(DAMAGED))?.end = end;
                }
                PartKind::Plural | PartKind::Ordinal | PartKind::Select if part.b > index => {
                    self.nested(|eval| eval.write_form(words, index, number, page))?;
                    index = part.b - 1;
                }
                _ => return Err(self.fault(DAMAGED)),
            }
            if page.buffer.len() > MAX_TEXT {
                return Err(self.too_long());
            }
            index += 1;
        }
        Ok(())
    }

    /// The value of a part.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn fill(&mut self, words: &Words<'r>, index: u32, page: &mut Page) -> Flow<Shows> {
        let operand = words.code.parts.at(index).a;
        if let Some(blanks) = words.blanks {
            return self.fill_blank(words, blanks.at(operand), page);
        }
        let (part, op) = (index - words.first, words.code.ops.at(operand));
        let key = words.key_of(part);
        self.spend(page.noted().len() as i64 / 8)?;
        let value = match page.find(key) {
            Some(noted) => noted.value.clone(),
            None => self.source_value(&words.source, part)?,
        };
        if let Filling::Into(noted) = &mut page.filling {
            noted.push(Noted { key, value: value.clone() });
        }
        Ok(Shows { value, key, is_name: op.code == OpCode::Name as u8 })
    }

    /// Works out a part of a script's text. For a speaker's name, it gives the speaker.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn source_value(&mut self, source: &At<'r>, part: u32) -> Flow<Val> {
        let operand = source.code.parts.at(source.node.a.wrapping_add(part)).a;
        let op = source.code.ops.at(operand);
        self.value(source, if op.code == OpCode::Name as u8 { op.a } else { operand })
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn write_shown(&mut self, shows: Shows, page: &mut Page) -> Flow<()> {
        if let (Val::Phrase(phrase), false) = (&shows.value, shows.is_name) {
            return self.write_phrase(*phrase, shows.key, page);
        }
        let value = self.plain(shows.value)?;
        if !shows.is_name || value.scalar().is_some() {
            self.write_value(&value, page.buffer);
        } else if page.is_retold() {
            page.buffer.push_str(self.story.display_name(self.story.text(&value)));
        } else {
            page.buffer.push_str(self.story.source_name(self.story.text(&value)));
        }
        Ok(())
    }

    #[inline]
    fn write_value(&self, value: &Val, out: &mut String) {
        match *value {
            Val::Int(value) => out.push_str(itoa::Buffer::new().format(value)),
            Val::Float(value) => push_float(out, value),
            Val::Bool(value) => drop(write!(out, "{value}")),
            _ => out.push_str(self.story.text(value)),
        }
    }

    /// Writes the case of a plural, ordinal or select that fits its value.
    fn write_form(
        &mut self,
        words: &Words<'r>,
        form: u32,
        outer: Option<&Val>,
        page: &mut Page,
    ) -> Flow<()> {
        let (code, part) = (words.code, words.code.parts.at(form));
        let Shows { value, is_name, .. } = self.fill(words, form, page)?;
        let value = self.plain(value)?;
        let value = if is_name { self.name_of(value) } else { value };
        let is_select = part.kind() == PartKind::Select;
        let offset = Some(code.parts.at(form + 1)).filter(|next| next.kind() == PartKind::Offset);
        let counted = if is_select {
            value.clone()
        } else {
            let offset = Value::Int(offset.map_or(0, |offset| offset.a.into()));
            Binary::Subtract
                .apply(&self.story.value(&value), &offset)
                .map_err(|cause| self.fault(cause))?
                .into()
        };

        // The case's key is written where the text goes on, so that no buffer is needed for it.
        let key_start = page.buffer.len();
        self.write_value(&counted, page.buffer);
        let key = match &page.buffer[key_start..] {
            shown if is_select => shown,
            shown => plural_category(&code.plural_ranges, part.kind() == PartKind::Ordinal, shown),
        };
        let next_case =
            |&case: &u32| Some(code.parts.at(case).b).filter(|&next| case < next && next < part.b);
        let cases = std::iter::successors(Some(form + 1 + u32::from(offset.is_some())), next_case);
        let find = |matches: &dyn Fn(Value) -> bool| {
            cases
                .clone()
                .find(|&case| matches(Value::constant(code, code.ops.at(code.parts.at(case).a))))
        };
        let exact = self.story.value(&value).as_float();
        let case = find(&|case| exact.is_some() && case.as_float() == exact)
            .or_else(|| find(&|case| case.as_text().is_some_and(|case| forms::same(case, key))))
            .or_else(|| find(&|case| case.as_text() == Some("other")));
        page.buffer.truncate(key_start);

        let Some(case) = case else { return Ok(()) };
        if is_select {
            page.marks.push(Mark { part: case - words.first, start: 0, end: 0 });
        }
        let number = if is_select { outer } else { Some(&counted) };
        self.write_parts(words, case.saturating_add(1), code.parts.at(case).b, number, page)
    }
}
