//! Answering for the game, and changing those answers.

use std::collections::BTreeSet;

use chinwag::view::SymbolKind;
use chinwag::{Call, Error, Event, Talk, Value};

use super::Playtest;
use crate::answers::{declaration, is_extern, question};
use crate::moment::Asking;
use crate::transcript::Transcript;
use crate::typed::give_typed;

/// A call whose arguments never repeat would otherwise fill the list of answers.
const MOST_QUESTIONS: usize = 10_000;

/// Past so many queries, a menu is found again from its first. A copy of the talk for each would
/// hold all the answers before it.
const LONG_MENU: usize = 64;

impl<T: Transcript> Playtest<T> {
    /// The answer that is given without asking the writer, if there is one.
    pub(super) fn known_answer(&mut self, call: Call) -> Option<Value<'static>> {
        let story = self.now.world.story();
        let question = question(story, call);
        let answer = self.now.answers.get(story, &question)?;
        if self.met.len() < MOST_QUESTIONS {
            self.met.insert(question);
        }
        (!self.asks_always).then_some(answer)
    }

    /// A command's answer is not kept, since each time that it is sent is a deed of its own.
    pub(super) fn keep_answer(&mut self, asked: &Talk, value: &Value) -> Result<(), Error> {
        self.note_question(asked);
        let story = self.now.world.story();
        match asked.waiting() {
            Some(Event::Query(call)) if self.keeps_answers => {
                self.now.answers.set(story, &question(story, call), value.clone())
            }
            _ => Ok(()),
        }
    }

    /// To be called just before a talk is answered.
    pub(super) fn note_question(&mut self, talk: &Talk) {
        let now = &mut self.now;
        if matches!(talk.waiting(), Some(Event::Query(_))) {
            let (world, settled, led_in) = (&now.world, now.settled, now.lead_in.len());
            let first =
                || Asking { world: world.clone(), talk: talk.clone(), settled, count: 0, led_in };
            now.asking.get_or_insert_with(first).count += 1;
        }
    }

    /// Whether a copy of play from before the next event may be of use after an edit.
    pub(super) fn needs_approach(&self, talk: &Talk) -> bool {
        let at = self.now.world.story().linked().at(talk.position());
        let is_in_long_menu = self.now.asking.as_ref().is_some_and(|it| it.count > LONG_MENU)
            && (at.is_choice() || at.is_menu());
        self.expects_edits && self.now.lead_in.is_empty() && !is_in_long_menu
    }

    /// The externs, and the calls that have been met in this sitting, each with its present answer.
    pub(super) fn answers(&self) -> impl Iterator<Item = (String, Value<'static>)> {
        let (story, answers) = (self.now.world.story(), &self.now.answers);
        let externs = story.linked().globals().filter(|it| it.kind() == SymbolKind::Extern);
        let met = self.met.iter().map(String::as_str).chain(answers.questions());
        let questions: BTreeSet<_> = externs.map(|it| it.name()).chain(met).collect();
        questions.into_iter().filter_map(|it| Some((it.to_owned(), answers.get(story, it)?)))
    }

    /// Whether a name is an extern's or spells a call, and so is no variable's.
    pub fn is_question(&self, name: &str) -> bool {
        name.contains('(') || is_extern(self.now.world.story(), name)
    }

    pub(super) fn change_answer(
        &mut self,
        question: &str,
        typed: &str,
    ) -> Result<Value<'static>, Error> {
        let (story, answers) = (self.now.world.story(), &mut self.now.answers);
        // Arguments that were mistyped would make an answer to nothing.
        let is_bare = declaration(story, question)
            .is_some_and(|it| question == it.name() || question == format!("{}()", it.name()));
        if !is_bare && !self.met.contains(question) && answers.given(story, question).is_none() {
            return Err(Error::Refused(format!("the story has not asked `{question}`")));
        }
        give_typed(typed, |value| answers.set(story, question, value))?;
        let value = answers.given(story, question).expect("it has just been set");
        // It holds the old answers of the menu that it leads to.
        self.now.approach.take_if(|_| self.now.asking.is_some() && self.now.lead_in.is_empty());
        Ok(value)
    }

    /// Comes to the open menu a second time from its first query, if it had one. The notes come first.
    pub fn ask_anew(&mut self, notes: &[String]) -> bool {
        let is_at_menu = self.is_at_menu();
        let asking = self.now.asking.take_if(|_| is_at_menu);
        asking.map(|asking| self.ask_from(asking, notes)).is_some()
    }

    /// As [`Self::ask_anew`], for the line on show.
    pub fn ask_anew_for_line(&mut self, notes: &[String]) -> bool {
        let Some(asked) = self.now.asked.take() else { return false };
        (self.now.approach, self.now.asking) = (None, None);
        self.now.lead_in.truncate(asked.led_in);
        self.ask_from(asked, notes);
        true
    }

    fn ask_from(&mut self, asking: Asking, notes: &[String]) {
        let now = &mut self.now;
        (now.world, now.talk, now.settled) = (asking.world, Some(asking.talk), asking.settled);
        self.record_state();
        self.show_again(notes);
    }
}
