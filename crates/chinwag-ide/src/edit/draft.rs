//! A script being changed, line by line. What is left alone keeps its bytes.

use std::ops::Range;
use std::sync::Arc;

use chinwag_syntax::SourceFile;
use rustc_hash::FxHashSet;

use crate::row::RowRef;
use crate::{Script, TextEdit, apply_edits};

#[derive(Clone, Default)]
pub(super) struct Line {
    pub text: String,
    ending: &'static str,
    /// The row of the old script that it carries on.
    pub was: Option<usize>,
    /// Whether the operation wrote it.
    pub is_written: bool,
    /// Whether its id must be written down, because something names it.
    pub is_named: bool,
    pub is_focus: bool,
    /// Whether it is the `remove` of a statement that has moved to the focused line.
    pub is_move: bool,
}

impl Line {
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), is_written: true, ..Self::default() }
    }

    pub fn focused(text: impl Into<String>) -> Self {
        Self { is_focus: true, ..Self::new(text) }
    }

    /// Whether nothing can know it by an id yet.
    pub fn is_new(&self) -> bool {
        self.was.is_none() && !self.is_named
    }

    fn indented(mut self, indent: &str) -> Self {
        if !self.text.is_empty() {
            self.text.insert_str(0, indent);
        }
        self
    }
}

/// One line of the old script, and what is put above it.
#[derive(Default)]
struct Slot {
    old: Range<usize>,
    above: Vec<Line>,
    line: Option<Line>,
}

/// Lines are counted from 1.
pub(super) struct Draft {
    pub file: String,
    old: Arc<SourceFile>,
    /// The last stands for the end of the file.
    slots: Vec<Slot>,
    ending: &'static str,
    /// One level of indentation, as the file has it.
    step: String,
    /// The rows whose blocks have gained lines.
    pub filled: FxHashSet<usize>,
}

impl Draft {
    pub fn new(script: Script) -> Self {
        let old = script.text();
        let body = old.strip_prefix('\u{feff}').unwrap_or(old);
        let mut slots = Vec::with_capacity(script.source.file.line_of(u32::MAX) as usize + 1);
        let mut start = old.len() - body.len();
        for whole in body.split_inclusive('\n') {
            let ending = ["\r\n", "\n"].into_iter().find(|it| whole.ends_with(it)).unwrap_or("");
            let text = whole[..whole.len() - ending.len()].to_owned();
            let line = Some(Line { text, ending, ..Line::default() });
            slots.push(Slot { old: start..start + whole.len(), above: Vec::new(), line });
            start += whole.len();
        }
        slots.push(Slot { old: start..start, ..Slot::default() });
        let first = slots[0].line.as_ref().map(|line| line.ending);
        let ending = first.filter(|ending| !ending.is_empty()).unwrap_or("\n");
        let step_under = |row: RowRef| {
            let step = indent(row.children().next()?).strip_prefix(indent(row))?;
            (!step.is_empty() && step.is_ascii()).then(|| step.to_owned())
        };
        let step = RowRef::all(script).find_map(step_under).unwrap_or_else(|| "    ".into());
        let (file, filled) = (script.file().to_owned(), FxHashSet::default());
        let mut draft = Self { file, old: script.source.file.clone(), slots, ending, step, filled };
        for row in RowRef::all(script) {
            draft.line_mut(row.line()).into_iter().for_each(|line| line.was = Some(row.index));
        }
        draft
    }

    /// The line after the last.
    pub fn end(&self) -> u32 {
        self.slots.len() as u32
    }

    pub fn line(&self, number: u32) -> Option<&Line> {
        self.slots.get((number as usize).checked_sub(1)?)?.line.as_ref()
    }

    pub fn line_mut(&mut self, number: u32) -> Option<&mut Line> {
        self.slots.get_mut((number as usize).checked_sub(1)?)?.line.as_mut()
    }

    pub fn is_blank(&self, number: u32) -> bool {
        self.line(number).is_some_and(|line| line.text.trim().is_empty())
    }

    pub fn is_deleted(&self, row: RowRef) -> bool {
        self.line(row.line()).is_none()
    }

    /// Puts code in place of a row's, keeping its indentation and comment.
    pub fn rewrite(&mut self, row: RowRef, code: &str) {
        let start = indent(row).len();
        let old = start..start + row.row().span.range().len();
        if let Some(line) = self.line_mut(row.line()).filter(|it| it.text[old.clone()] != *code) {
            line.text.replace_range(old, code);
            line.is_written = true;
        }
    }

    pub fn focus(&mut self, row: RowRef) {
        self.line_mut(row.line()).into_iter().for_each(|line| line.is_focus = true);
    }

    pub fn insert(&mut self, above: u32, indent: &str, lines: Vec<Line>) {
        let lines = lines.into_iter().map(|line| line.indented(indent));
        self.slots[above as usize - 1].above.extend(lines);
    }

    pub fn insert_before(&mut self, row: RowRef, lines: Vec<Line>) {
        self.insert(self.top_of(row), indent(row), lines);
    }

    pub fn insert_after(&mut self, row: RowRef, lines: Vec<Line>) {
        self.insert(below(row), indent(row), lines);
    }

    /// Adds to the end of a row's block.
    pub fn append(&mut self, parent: RowRef, lines: Vec<Line>) {
        self.filled.insert(parent.index);
        match parent.children().last() {
            Some(last) => self.insert_after(last, lines),
            None if parent.is_header() => self.insert_after(parent, lines),
            None => self.insert_after(parent, self.nested(lines)),
        }
    }

    /// Lines one level deeper.
    pub fn nested(&self, lines: Vec<Line>) -> Vec<Line> {
        lines.into_iter().map(|line| line.indented(&self.step)).collect()
    }

    /// Takes lines out, and gives them without an indentation.
    pub fn cut(&mut self, lines: Range<u32>, indent: &str) -> Vec<Line> {
        let slots = &mut self.slots[lines.start as usize - 1..lines.end as usize - 1];
        let outdent = |mut line: Line| {
            line.text = line.text.strip_prefix(indent).unwrap_or(line.text.trim_start()).to_owned();
            line
        };
        slots.iter_mut().filter_map(|slot| slot.line.take()).map(outdent).collect()
    }

    /// Deletes a row, its note and its block. Comments above it stay.
    pub fn delete(&mut self, row: RowRef) {
        self.delete_note(row);
        self.cut(row.line()..below(row), "");
    }

    pub fn delete_note(&mut self, row: RowRef) {
        for number in note_top(row)..row.line() {
            let is_note = |line: &mut Line| {
                line.text.trim_start().strip_prefix("///").is_some_and(|it| !it.starts_with('/'))
            };
            self.slots[number as usize - 1].line.take_if(is_note);
        }
    }

    /// Deletes the blank line that set apart some lines which are gone.
    pub fn close_gap(&mut self, gone: Range<u32>) {
        let (has_above, has_below) = (self.is_blank(gone.start - 1), self.is_blank(gone.end));
        if has_above && (has_below || gone.end == self.end()) {
            self.cut(gone.start - 1..gone.start, "");
        } else if has_below && gone.start == 1 {
            self.cut(gone.end..gone.end + 1, "");
        }
    }

    /// The first line of a row's note and of the comments that lead into it. Comments that open
    /// the file are about the file.
    pub fn top_of(&self, row: RowRef) -> u32 {
        let is_comment = |number| {
            let text = self.line(number).and_then(|line| line.text.strip_prefix(indent(row)));
            text.is_some_and(|text| text.starts_with("//"))
        };
        let note = note_top(row);
        let top = (1..note).rev().take_while(|&number| is_comment(number)).last();
        top.filter(|&top| top > 1).unwrap_or(note)
    }

    pub fn lines(&mut self) -> Vec<&mut Line> {
        self.slots.iter_mut().flat_map(|slot| slot.above.iter_mut().chain(&mut slot.line)).collect()
    }

    /// Gives each new line the file's line end. A file that had no final one still has none.
    pub fn end_lines(&mut self) {
        let usual = self.ending;
        let is_open = self.line_ends_open();
        let mut lines = self.lines();
        lines.iter_mut().filter(|line| line.ending.is_empty()).for_each(|line| line.ending = usual);
        if let Some(last) = lines.last_mut().filter(|_| is_open) {
            last.ending = "";
        }
    }

    fn line_ends_open(&self) -> bool {
        self.slots.len() > 1 && !self.old.text.ends_with('\n')
    }

    pub fn text(&self) -> String {
        apply_edits(&self.old.text, &self.edits()).expect("the edits are made from this text")
    }

    pub fn edits(&self) -> Vec<TextEdit> {
        let mut edits: Vec<TextEdit> = Vec::new();
        let mut push = |range: Range<usize>, text: &str| match edits.last_mut() {
            _ if range.is_empty() && text.is_empty() => {}
            Some(last) if last.end as usize == range.start => {
                last.end = range.end as u32;
                last.text += text;
            }
            _ => edits.push(TextEdit::new(&self.file, range, text)),
        };
        for Slot { old: range, above, line } in &self.slots {
            let old = &self.old.text[range.clone()];
            let is_same = |it: &Line| old.strip_prefix(&it.text) == Some(it.ending);
            if above.is_empty() && line.as_ref().is_some_and(is_same) {
                continue;
            }
            push(range.start..range.start, &joined(above));
            let new = joined(line);
            let start = common_len(old.chars(), new.chars());
            let end = common_len(old[start..].chars().rev(), new[start..].chars().rev());
            push(range.start + start..range.end - end, &new[start..new.len() - end]);
        }
        edits
    }
}

fn joined<'l>(lines: impl IntoIterator<Item = &'l Line>) -> String {
    lines.into_iter().flat_map(|line| [line.text.as_str(), line.ending]).collect()
}

fn common_len(old: impl Iterator<Item = char>, new: impl Iterator<Item = char>) -> usize {
    old.zip(new).take_while(|(old, new)| old == new).map(|(same, _)| same.len_utf8()).sum()
}

pub(super) fn indent(row: RowRef<'_>) -> &str {
    let start = row.script.source.file.line_span(row.line()).start;
    &row.script.text()[start as usize..row.row().span.start as usize]
}

/// The line after a row's block.
pub(super) fn below(row: RowRef) -> u32 {
    row.at(row.row().end as usize - 1).line() + 1
}

fn note_top(row: RowRef) -> u32 {
    let note = row.row().note.non_empty();
    note.map_or(row.line(), |note| row.script.source.file.line_of(note.start))
}
