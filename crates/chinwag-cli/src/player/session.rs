//! A sitting of play, at a keyboard or from a pipe: actions go in, and a transcript comes out.

use std::error::Error;

use chinwag::{Event, Story, Talk, Value};
use chinwag_playtest::Playtest;
use chinwag_playtest::typed::{answers_to, as_typed, give_typed};
use chinwag_project::LanguageSource;

use super::action::{Action, COMMANDS, ITEM_COMMANDS};
use super::prompt::{self, Prompt};
use super::saves;
use super::text::Text;
use super::transcript::{Output, Paragraphs, echo};
use crate::options::PlayOptions;
use crate::report::Failure;

/// If it is an error, then the action is refused, and nothing has changed.
type Outcome = Result<(), Box<dyn Error>>;

pub struct Session {
    pub play: Playtest<Paragraphs>,
    options: PlayOptions,
    languages: LanguageSource,
}

impl Session {
    /// Starts a talk at `--at` or the story's default start, or else asks whom to talk to.
    pub fn new(
        mut play: Playtest<Paragraphs>,
        options: PlayOptions,
        languages: LanguageSource,
    ) -> Result<Self, Failure> {
        let story = play.now.world.story();
        let at = options.at.clone().or_else(|| play.now.game.default_start(story));
        if at.is_some() || story.modules().next().is_none() {
            play.talk_to(&at.unwrap_or_default(), options.cast())
                .map_err(|cause| Failure::new(cause.to_string()))?;
            play.play_on();
        }
        Ok(Self { play, options, languages })
    }

    pub fn prompt(&self) -> Prompt {
        match self.play.waiting() {
            _ if self.play.now.talk.is_none() => Prompt::Whom(self.places()),
            _ if self.play.is_paused => Prompt::Pause,
            Some(Event::Menu(menu)) => Prompt::menu(menu),
            Some(Event::Command(call) | Event::Query(call)) => Prompt::Answer(answers_to(call)),
            Some(Event::Line(_) | Event::End(_)) | None => Prompt::Line,
        }
    }

    /// Where a talk can start, beginning with the latest.
    fn places(&self) -> Vec<String> {
        let (now, latest) = (&self.play.now, self.latest_start());
        let others = now.game.places(now.world.story()).into_iter().filter(|place| place != latest);
        (!latest.is_empty()).then(|| latest.to_owned()).into_iter().chain(others).collect()
    }

    /// Where the latest talk started; empty before the first.
    pub fn latest_start(&self) -> &str {
        &self.play.now.at
    }

    /// A place as a list shows it.
    pub fn label(&self, at: &str) -> String {
        let name = self.play.now.game.name_at(self.play.now.world.story(), at);
        name.map_or_else(|| at.to_owned(), |name| format!("{at} ({name})"))
    }

    pub fn has_items(&self) -> bool {
        self.play.now.game.items().is_ok()
    }

    pub fn variables(&self, part: &str) -> Vec<(String, Value<'static>)> {
        self.play.variables(part, self.options.cast())
    }

    /// What has been added to the transcript since the last call.
    pub fn take_output(&mut self) -> Vec<Output> {
        self.play.transcript.take()
    }

    /// Carries out an action. One that is refused changes nothing. Quitting is up to the front end.
    pub fn act(&mut self, action: &Action) -> Result<(), String> {
        self.carry_out(action).map_err(|cause| cause.to_string())
    }

    fn carry_out(&mut self, action: &Action) -> Outcome {
        let now = &mut self.play.now;
        match action {
            Action::Quit => {}
            Action::Help => {
                let all = [COMMANDS].into_iter().chain(self.has_items().then_some(ITEM_COMMANDS));
                let all = Vec::from_iter(all).join(", ").replace(", ", "\n");
                self.play.note(&format!("commands:\n{all}"));
            }
            Action::Variables(part) => {
                let row = |(name, value)| format!("{name} = {}", as_typed(&value));
                self.list(self.variables(part).into_iter().map(row).collect(), "no variables");
            }
            Action::Set(name, typed) => {
                let value = as_typed(&self.play.set_typed(name, typed, self.options.cast())?);
                let note = format!("{name} is now {value}");
                if !(self.play.is_question(name) && self.play.ask_anew(std::slice::from_ref(&note)))
                {
                    let is_menu = self.play.is_at_menu();
                    let caveat =
                        if is_menu { "; the open menu stays as it was offered" } else { "" };
                    self.play.note(&(note + caveat));
                }
            }
            Action::Items => {
                let row = |(item, count)| format!("{item} = {count}");
                let rows = now.game.items()?.into_iter().map(row).collect();
                self.list(rows, "no items");
            }
            Action::Item(item, count) => {
                let told = now.game.set_item(now.world.story(), item, count)?;
                self.play.note(&told);
            }
            Action::Save(file) => {
                let mut world = now.world.clone();
                now.game.store(&mut world)?;
                let talk = now.talk.as_ref().map(|talk| (&*now.at, talk));
                saves::write(file, &world, talk, &now.answers)?;
                self.play.note(&format!("saved to {file}"));
            }
            Action::Back => {
                self.play.back().then_some(()).ok_or("there is nothing to go back to")?
            }
            Action::Language(tag) => self.switch_language(tag)?,
            Action::Load(file) => {
                self.undoably(|it| it.load(file))?;
                self.play.show_again(&[]);
            }
            Action::Next => self.advance(|_| Ok(()))?,
            Action::Reply(typed) => self.advance(|it| it.reply(typed))?,
            Action::Talk(at) => self.advance(|it| it.talk_to(at))?,
            Action::Stop => self.advance(|it| {
                it.play.leave().map_err(|_| "there is no talk to leave")?;
                it.play.note("you leave");
                Ok(())
            })?,
            Action::Kill => self.advance(|it| {
                let (actor, at) = it.play.now.game.victim()?;
                it.play.start(&at, it.options.cast())?;
                it.play.note(&format!("you kill {actor}"));
                Ok(())
            })?,
        }
        Ok(())
    }

    fn advance(&mut self, act: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        self.undoably(act).map(|()| self.play.play_on())
    }

    fn undoably(&mut self, act: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        let before = self.play.snapshot();
        act(self)?;
        if !self.play.is_paused {
            self.play.remember(before);
        }
        Ok(())
    }

    fn list(&mut self, rows: Vec<String>, if_none: &str) {
        rows.iter().for_each(|row| self.play.transcript.push(Text::plain(row)));
        if rows.is_empty() {
            self.play.note(if_none);
        }
    }

    /// Moves play into a changed story, and shows where it stands in the new wording.
    pub fn reload(&mut self, story: &Story) {
        self.play.note("reloaded");
        self.play.move_into(story);
    }

    fn switch_language(&mut self, tag: &str) -> Outcome {
        if self.options.record.is_some() {
            return Err("a test is recorded in the source language".into());
        }
        let first_cause =
            |failure: Failure| failure.0.first().map(ToString::to_string).unwrap_or_default();
        let (languages, warnings) = (self.languages)(tag).map_err(first_cause)?;
        warnings.iter().for_each(|warning| self.play.note(&warning.to_string()));
        self.play.move_into(&self.play.now.world.story().in_language(tag, &languages));
        Ok(())
    }

    fn load(&mut self, file: &str) -> Outcome {
        let play = &mut self.play;
        let (loaded, answers) = saves::read(file, play.now.world.story())?;
        play.now.enter(loaded.world, answers).map_err(|cause| format!("{file}: {cause}"))?;
        play.note(&format!("loaded {file}"));
        loaded.notes.iter().for_each(|note| play.note(note));
        let mut open = loaded.talks.into_iter().filter(|(_, talk)| !talk.is_over());
        if let Some((name, talk)) = open.next() {
            let now = &mut play.now;
            // A game may give its talks any name.
            let is_place = now.game.clone().meet(now.world.story(), &name).is_some()
                || Talk::start(&now.world, &name, talk.cast()).is_ok() && !name.is_empty();
            now.at = if is_place { name } else { talk.location().module };
            now.talk = Some(talk);
        }
        play.record_state();
        open.for_each(|(name, _)| {
            play.note(&format!("the save's other talk, `{name}`, is left out"))
        });
        Ok(())
    }

    fn talk_to(&mut self, at: &str) -> Outcome {
        if self.play.now.talk.is_some() {
            return Err("this talk is still open; leave it first with `/stop`".into());
        }
        let at = if at.is_empty() { self.latest_start() } else { at }.to_owned();
        self.play.talk_to(&at, self.options.cast())?;
        self.play.note(&format!("talking to {at}"));
        Ok(())
    }

    fn reply(&mut self, typed: &str) -> Outcome {
        match self.prompt() {
            Prompt::Menu(choices) => {
                let index = prompt::numbered(typed, choices.len()).ok_or_else(|| {
                    format!("`{typed}` is not a choice; give a number from 1 to {}", choices.len())
                })?;
                if !choices[index].enabled {
                    let text = choices[index].text.as_str();
                    return Err(format!("choice {typed}, \"{text}\", is disabled").into());
                }
                Ok(self.play.choose(index)?)
            }
            Prompt::Answer(_) => {
                give_typed(typed, |value| self.play.answer(value))?;
                self.play.transcript.push(echo(&Text::plain(typed)));
                Ok(())
            }
            Prompt::Whom(places) => {
                let is_number =
                    typed.parse::<usize>().is_ok() && !places.iter().any(|place| place == typed);
                // A number left over from a talk that ended early must not start another.
                if is_number && !self.latest_start().is_empty() {
                    let cause = format!("the talk is over, so `{typed}` picks nothing");
                    return Err(format!("{cause}; `/talk` starts another").into());
                }
                let index = prompt::numbered(typed, places.len()).filter(|_| is_number);
                self.talk_to(index.map_or(typed, |index| &places[index]))
            }
            Prompt::Line | Prompt::Pause => Err("nothing is being asked".into()),
        }
    }
}
