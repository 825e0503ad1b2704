//! Puts a delivered line or menu into the story's language.
//!
//! Play itself is always in the source language, and notes the values that go into each text.
//! A translation is written from those afterwards, so no language can change what happens.
//! What else it needs is worked out on the side, with dice that are thrown away.

use std::mem::take;

use super::eval::{Allowance, Eval, Flow, Host, STATEMENT_FUEL, Stop};
use super::text::{Filling, Keys, Page};
use crate::event::Call;
use crate::state::{Cursor, Dice, Given, Phase, Shown, State, Told};
use crate::value::Val;
use crate::view::{Form, Linked, Origin};

/// Only a damaged file needs more, and then the source text is shown.
const FUEL: i64 = 100_000 * STATEMENT_FUEL;

/// The entries before `first` are done already. With a `host` that says "later", it leaves
/// [`Questions::untold`](crate::state::Questions::untold) set.
#[inline]
pub(crate) fn retell(
    story: &Linked,
    world: &State,
    talk: &mut Cursor,
    first: u32,
    host: Option<Host>,
) {
    if first > 0 || has_parts(story, talk) {
        write_all(story, world, talk, first, host);
    }
}

/// Finds the plain translations, and tells whether any text has to be written.
#[inline]
fn has_parts(story: &Linked, talk: &mut Cursor) -> bool {
    let Shown { entries, told, .. } = &mut talk.shown;
    told.clear();
    if !matches!(talk.phase, Phase::Line | Phase::Menu) {
        return false;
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
    has_parts
}

#[inline(never)]
fn write_all(story: &Linked, world: &State, talk: &mut Cursor, first: u32, host: Option<Host>) {
    let Cursor { context, questions, shown, phase, at, .. } = talk;
    let (mut told_buffer, mut told_marks) =
        (take(&mut shown.told_buffer), take(&mut shown.told_marks));
    let (may_ask, mut no_host) = (host.is_some(), |_: Call| None);
    let host: Host = if let Some(host) = host { host } else { &mut no_host };
    let allowance = &mut Allowance { dice: world.dice, fuel: FUEL, host, rigged: None };
    let mut eval = Eval::new(story, world, context, questions, allowance, *at);
    eval.speaker =
        if *phase == Phase::Menu { Some(context.player.clone()) } else { shown.speaker.clone() };
    if first == 0 {
        told_buffer.clear();
        told_marks.clear();
    }
    let mut untold = None;
    for (index, entry) in shown.entries.iter().enumerate().skip(first as usize) {
        if shown.told.get(index) != Some(&Told::Source) {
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
        // An entry that has to wait is written again, and must then roll the same.
        eval.allowance.dice = Dice(world.dice.0 ^ (index as u64) << 32);
        eval.questions.untold = may_ask.then_some(index as u32);
        let Err(stop) = eval.write_text(text, Keys::default(), &mut page) else {
            let (text, marks) = page.written();
            shown.told[index] = Told::Written { is_translated: translated.is_some(), text, marks };
            continue;
        };
        eval.questions.stack.clear();
        if may_ask && matches!(stop, Stop::Ask) {
            untold = eval.questions.untold;
            break;
        }
        // A fault here is the translation's alone, so the story goes on with the source text.
        eval.questions.asked.pop_if(|question| question.answer.is_none());
    }
    (eval.questions.given, eval.questions.untold) = (Given::default(), untold);
    (shown.told_buffer, shown.told_marks) = (told_buffer, told_marks);
}

impl Eval<'_, '_> {
    /// With no host to ask for a `[#grammar]` extern, a translation takes its `other` case.
    /// `height` is that of the stack before the subject was tried.
    #[cold]
    pub(super) fn unknown_subject(&mut self, form: Form, stop: Stop, height: usize) -> Flow<Val> {
        let is_grammar = matches!(form.subject().origin, Origin::Grammar(_));
        if !is_grammar || !matches!(stop, Stop::Ask) || self.questions.untold.is_some() {
            return Err(stop);
        }
        self.questions.asked.pop();
        self.questions.stack.truncate(height);
        Ok(Val::EMPTY)
    }
}
