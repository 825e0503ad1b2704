//! Turns a line's parts into plain text and ranges.

use std::fmt::Write;

use super::eval::{DAMAGED, Eval, Flow, MAX_TEXT};
use crate::Value;
use crate::cursor::{Entry, Mark, Shown};
use crate::format::*;
use crate::linked::At;
use crate::value::{Val, push_float};

/// Where one text is being written.
struct Page<'p> {
    buffer: &'p mut String,
    marks: &'p mut Vec<Mark>,
    start: usize,
    first_mark: usize,
}

impl Page<'_> {
    fn len(&self) -> u32 {
        (self.buffer.len() - self.start) as u32
    }
}

/// The end of a tag that has not been closed yet.
const OPEN: u32 = u32::MAX;

impl Entry {
    #[inline(always)]
    pub(crate) fn new(pos: Pos) -> Self {
        let (text, marks, route) = Default::default();
        Self {
            pos,
            module: NONE,
            text,
            marks,
            route,
            enabled: true,
            spoken: false,
            fallback: false,
            spent_by_showing: false,
        }
    }

    /// Points at a node's text, if that is plain.
    #[inline(always)]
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
    #[inline(always)]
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
        let (start, first_mark) = (shown.buffer.len(), shown.marks.len());
        self.write_text(
            &wording,
            &mut Page { buffer: &mut shown.buffer, marks: &mut shown.marks, start, first_mark },
        )?;
        entry.module = NONE;
        entry.text = Run::new(start, shown.buffer.len());
        entry.marks = Run::new(first_mark, shown.marks.len());
        Ok(())
    }

    pub(super) fn phrase_text(&mut self, phrase: Pos) -> Flow<Val> {
        let phrase = self.story.at(phrase);
        let mut entry = Entry::new(phrase.pos);
        if entry.borrow_text(phrase) {
            return Ok(Val::Literal { module: entry.module, text: entry.text });
        }
        let (mut buffer, mut marks) = Default::default();
        let mut page = Page { buffer: &mut buffer, marks: &mut marks, start: 0, first_mark: 0 };
        self.nested(|eval| eval.write_text(&phrase, &mut page))?;
        Ok(Val::text(buffer))
    }

    fn write_text(&mut self, wording: &At<'r>, page: &mut Page) -> Flow<()> {
        let first = wording.node.a;
        self.write_parts(
            wording,
            first.saturating_add(1),
            wording.code.parts.at(first).a,
            None,
            page,
        )?;
        let is_closed = page.marks[page.first_mark..].iter().all(|mark| mark.end != OPEN);
        if is_closed { Ok(()) } else { Err(self.fault(DAMAGED)) }
    }

    /// `number` is what `#` stands for.
    fn write_parts(
        &mut self,
        wording: &At<'r>,
        start: u32,
        end: u32,
        number: Option<&Val>,
        page: &mut Page,
    ) -> Flow<()> {
        let mut index = start;
        while index < end {
            self.spend(1)?;
            let part = wording.code.parts.at(index);
            match part.kind() {
                PartKind::Literal => page.buffer.push_str(wording.code.text.at(part.run())),
                PartKind::Value => {
                    let value = self.plain_value(wording, part.a)?;
                    self.write_value(&value, page.buffer);
                }
                PartKind::Number => self.write_value(number.unwrap_or(&Val::EMPTY), page.buffer),
                PartKind::Open => page.marks.push(Mark {
                    part: index - wording.node.a,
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
                    self.nested(|eval| eval.write_form(wording, index, number, page))?;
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
        wording: &At<'r>,
        form: u32,
        outer: Option<&Val>,
        page: &mut Page,
    ) -> Flow<()> {
        let (code, part) = (wording.code, wording.code.parts.at(form));
        let value = self.plain_value(wording, part.a)?;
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
            .or_else(|| find(&|case| case.as_text() == Some(key)))
            .or_else(|| find(&|case| case.as_text() == Some("other")));
        page.buffer.truncate(key_start);

        let Some(case) = case else { return Ok(()) };
        if is_select {
            page.marks.push(Mark { part: case - wording.node.a, start: 0, end: 0 });
        }
        let number = if is_select { outer } else { Some(&counted) };
        self.write_parts(wording, case.saturating_add(1), code.parts.at(case).b, number, page)
    }
}
