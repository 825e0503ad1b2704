//! Joins texts so that the phrases, names and floats in them can still be translated.

use super::eval::{Eval, Flow};
use super::text::{Page, Reader};
use crate::format::Run;
use crate::value::{Inset, Joined, Val};
use crate::view::Hole;

/// The key under which an inset's phrase notes its values.
const KEY: u32 = 1;

impl Eval<'_, '_> {
    /// As [`Self::plain`], but a text keeps what it was made from.
    pub(super) fn joinable(&mut self, value: Val) -> Flow<Val> {
        let Some((phrase, args)) = value.as_phrase() else {
            return if value.as_joined().is_some() { Ok(value) } else { self.plain(value) };
        };
        let (text, noted) = self.phrase_words(phrase, args, KEY)?;
        Ok(Joined::whole(text, value, noted))
    }

    /// The value for `text`, which `+` has made of two joinable ones.
    pub(super) fn joined(&self, text: String, left: &Val, right: &Val) -> Val {
        let mut joined = Joined::new(text);
        let middle = match left.scalar() {
            Some(_) => joined.text.len().saturating_sub(self.story.text(right).len()),
            None => self.story.text(left).len().min(joined.text.len()),
        };
        for (side, at) in
            [(left, Run::new(0, middle)), (right, Run::new(middle, joined.text.len()))]
        {
            if let Some(side) = side.as_joined() {
                joined.add_all(at.start, side);
            } else if side.has_fraction() {
                joined.add(at, side.clone(), Vec::new());
            }
        }
        joined.into()
    }

    /// A speaker's shown name, as a value.
    pub(super) fn joinable_name(&self, speaker: Val) -> Val {
        let name = self.name_of(speaker.clone());
        match self.story.text(&name) {
            "" => name,
            words => Joined::whole(words.into(), speaker, Vec::new()),
        }
    }

    #[inline(never)]
    pub(super) fn write_joined(
        &mut self,
        joined: &Joined,
        hole: Hole,
        page: &mut Page,
    ) -> Flow<()> {
        let (mut done, is_translated) = (0, page.is_translated());
        // In the source language, only a decimal mark can differ from what scripts see.
        let differs = page.reader == Reader::Source && self.numerals(page).decimal_mark() != ".";
        for Inset { at, value, noted, .. } in &joined.insets {
            // A phrase is written again for the sake of its cases, if those add to the voice key.
            let keyed = page.keying.zip(value.as_phrase());
            let is_keyed =
                keyed.is_some_and(|it| it.0.within(hole, self.story.at(it.1.0)).is_some());
            if !(is_translated || is_keyed || differs && joined.text[at.range()].contains('.')) {
                continue;
            }
            self.spend(1)?;
            page.buffer.push_str(&joined.text[done..at.start as usize]);
            done = at.range().end;
            if let Some((phrase, args)) = value.as_phrase() {
                let own = &mut page.with_noted(noted);
                self.nested(|eval| eval.write_phrase(phrase, args, Some(hole), KEY, own))?;
            } else if value.scalar().is_some() {
                self.write_prose(value, false, page);
            } else if is_translated {
                page.buffer.push_str(self.story.display_name(self.story.text(value)));
            } else {
                done = at.start as usize;
            }
        }
        page.buffer.push_str(&joined.text[done..]);
        Ok(())
    }
}
