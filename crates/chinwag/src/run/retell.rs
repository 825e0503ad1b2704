//! Puts a delivered line or menu into the story's language.
//!
//! Play itself is always in the source language, and notes the values that go into each text.
//! A translation is written from those afterwards, so no language can change what happens.

use std::mem::take;

use super::eval::{Allowance, Eval, STATEMENT_FUEL};
use super::text::{Filling, Keys, Page};
use crate::state::{Cursor, Given, Phase, Shown, State, Told};
use crate::view::Linked;

/// Only a damaged file needs more, and then the source text is shown.
const FUEL: i64 = 100_000 * STATEMENT_FUEL;

#[inline]
pub(crate) fn retell(story: &Linked, world: &State, talk: &mut Cursor) {
    let Shown { entries, told, .. } = &mut talk.shown;
    told.clear();
    if !matches!(talk.phase, Phase::Line | Phase::Menu) {
        return;
    }
    let mut has_parts = false;
    for entry in entries.iter() {
        told.push(match story.plain_translation(story.at(entry.pos)) {
            Some(Some((book, text))) => Told::Plain { book, text },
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
    let Cursor { context, questions, shown, phase, at, .. } = talk;
    let (mut told_buffer, mut told_marks) =
        (take(&mut shown.told_buffer), take(&mut shown.told_marks));
    let allowance =
        &mut Allowance { dice: world.dice, fuel: FUEL, host: &mut |_| None, rigged: None };
    let (asked, arguments) = (questions.asked.len(), questions.values.len());
    let mut eval = Eval::new(story, world, context, questions, allowance, *at);
    eval.speaker =
        if *phase == Phase::Menu { Some(context.player.clone()) } else { shown.speaker.clone() };
    told_buffer.clear();
    told_marks.clear();
    for (index, entry) in shown.entries.iter().enumerate() {
        if shown.told[index] != Told::Source {
            continue;
        }
        let source = story.at(entry.pos).text();
        let translated = source.translated();
        let Some(text) = translated.or((entry.values.len > 0).then_some(source)) else { continue };
        if *phase == Phase::Menu {
            eval.questions.given = shown.given_to(story.at(entry.pos), entry);
        }
        let noted = shown.values.get(entry.values.range()).unwrap_or_default();
        let mut page = Page::new(&mut told_buffer, &mut told_marks, Filling::From(noted));
        if eval.write_text(text, Keys::default(), &mut page).is_ok() {
            let (text, marks) = page.written();
            shown.told[index] = Told::Written { is_translated: translated.is_some(), text, marks };
        } else {
            eval.questions.stack.clear();
            eval.questions.asked.truncate(asked);
            eval.questions.values.truncate(arguments);
        }
    }
    eval.questions.given = Given::default();
    (shown.told_buffer, shown.told_marks) = (told_buffer, told_marks);
}
