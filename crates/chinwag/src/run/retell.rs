//! Puts a delivered line or menu into the story's language.
//!
//! Play itself is always in the source language, and notes the values that go into each text.
//! A translation is written from those afterwards, so no language can change what happens.

use super::eval::{Allowance, DAMAGED, Eval, Flow, STATEMENT_FUEL};
use super::text::{Filling, Page, Shows, Words};
use crate::cursor::{Cursor, Phase, Shown, Told};
use crate::format::*;
use crate::linked::{At, Linked, Translation};
use crate::state::State;
use crate::value::Val;

/// Only a damaged file needs more, and then the source text is shown.
const FUEL: i64 = 100_000 * STATEMENT_FUEL;

#[cfg_attr(not(target_family = "wasm"), inline(always))]
pub(crate) fn retell(story: &Linked, translation: &Translation, world: &State, talk: &mut Cursor) {
    let Shown { entries, told, .. } = &mut talk.shown;
    told.clear();
    if !matches!(talk.phase, Phase::Line | Phase::Menu) {
        return;
    }
    let mut has_parts = false;
    for entry in entries.iter() {
        told.push(match translation.of(story.at(entry.pos).wording()) {
            Some(fit) if fit.text.len != NONE => Told::Plain { book: fit.book, text: fit.text },
            fit => {
                // An untranslated text may hold a phrase or a name that is translated.
                has_parts |= fit.is_some() || entry.values.len > 0;
                Told::Source
            }
        });
    }
    if has_parts {
        write_all(story, world, talk);
    }
}

#[inline(never)]
fn write_all(story: &Linked, world: &State, talk: &mut Cursor) {
    let Cursor { context, dialogue, shown, phase, at, .. } = talk;
    let Shown { entries, speaker, values, told, told_buffer, told_marks, .. } = shown;
    let allowance =
        &mut Allowance { dice: world.dice, fuel: FUEL, host: &mut |_| None, rigged: None };
    let (questions, arguments) = (dialogue.questions.len(), dialogue.values.len());
    let mut eval = Eval::new(story, world, context, dialogue, allowance, *at);
    eval.speaker =
        if *phase == Phase::Menu { Some(context.player.clone()) } else { speaker.clone() };
    told_buffer.clear();
    told_marks.clear();
    for (entry, told) in entries.iter().zip(told).filter(|(_, told)| **told == Told::Source) {
        let wording = story.at(entry.pos).wording();
        let (book, words) = match eval.translated(wording, 0) {
            Some(Retold::Parts(book, words)) => (book, words),
            None if entry.values.len > 0 => (NONE, Words::of(wording, 0)),
            _ => continue,
        };
        let noted = values.get(entry.values.range()).unwrap_or_default();
        let mut page = Page::new(told_buffer, told_marks, Filling::From(noted));
        if eval.write_text(&words, &mut page).is_ok() {
            let (text, marks) = page.written();
            *told = Told::Written { book, first: words.first, text, marks };
        } else {
            eval.dialogue.stack.clear();
            eval.dialogue.questions.truncate(questions);
            eval.dialogue.values.truncate(arguments);
        }
    }
}

/// A translation, ready to write.
pub(super) enum Retold<'r> {
    Plain(&'r str),
    Parts(u32, Words<'r>),
}

impl<'r> Eval<'r, '_> {
    /// `within` is the key of the value that holds a phrase.
    #[inline]
    pub(super) fn translated(&self, wording: At<'r>, within: u32) -> Option<Retold<'r>> {
        let translation = self.story.translation.as_ref()?;
        let fit = translation.of(wording)?;
        let book = translation.books.get(fit.book as usize)?;
        if fit.text.len != NONE {
            return Some(Retold::Plain(book.code.text.at(fit.text)));
        }
        let (code, first, blanks) = (&book.code, fit.text.start, Some(&book.index.blanks));
        Some(Retold::Parts(fit.book, Words { code, first, blanks, ..Words::of(wording, within) }))
    }

    /// The value of one of a translation's blanks.
    pub(super) fn fill_blank(
        &mut self,
        words: &Words<'r>,
        blank: Blank,
        page: &Page,
    ) -> Flow<Shows> {
        let mut key = 0;
        let value = match BlankOrigin::from_byte(blank.origin) {
            BlankOrigin::Speaker => self.speaker.clone().unwrap_or(Val::EMPTY),
            BlankOrigin::Player => self.context.player.clone(),
            BlankOrigin::Npc => self.context.npc.clone(),
            BlankOrigin::Source => {
                let mut parts = words.code.list(blank.parts);
                let first = parts.clone().next().ok_or_else(|| self.fault(DAMAGED))?;
                self.spend((parts.len() * page.noted().len()) as i64 / 8)?;
                let noted = parts.find_map(|part| page.find(words.key_of(part)));
                key = noted.map_or(words.key_of(first), |noted| noted.key);
                match noted {
                    Some(noted) => noted.value.clone(),
                    // The source had it only in a case that was not taken.
                    None => self.source_value(&words.source, first)?,
                }
            }
        };
        let access = Access::from_byte(blank.access);
        let value = match access {
            Access::Datum => {
                let speaker = self.plain(value)?;
                self.datum(&speaker, words.code.text.at(blank.key), Type::from_byte(blank.ty))?
            }
            _ => value,
        };
        Ok(Shows { value, key, is_name: access == Access::Name })
    }
}
