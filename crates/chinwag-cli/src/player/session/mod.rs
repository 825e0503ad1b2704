//! A sitting of play, whichever front end shows it: actions go in, and a transcript comes out.

mod events;
mod variables;

use std::collections::VecDeque;

use chinwag::{Location, Story, Talk, World};
use chinwag_formats::strife::host::Host;
use chinwag_playtest::Moment;
use chinwag_playtest::strife::default_start;
use chinwag_playtest::typed::give_typed;
use chinwag_project::LanguageSource;
use chinwag_verify::testing::Act;
use crossterm::style::{ContentStyle, Stylize};

use super::action::{Action, COMMANDS};
use super::look::Palette;
use super::prompt::{self, Prompt};
use super::tape::Tape;
use super::text::Text;
use super::{saves, strife};
use crate::options::PlayOptions;
use crate::report::Failure;

/// How many steps can be taken back.
const HISTORY: usize = 1000;

/// How many events may pass before [`Prompt::Pause`].
pub const EVENTS_BETWEEN_PAUSES: usize = 1000;

/// Whether play waits at each line.
#[derive(Clone, Copy, PartialEq)]
pub enum Pace {
    ByLine,
    Flowing,
}

/// A paragraph of the transcript.
pub enum Output {
    Text(Text),
    Fault(String),
}

pub struct Session {
    now: Moment<Tape>,
    history: VecDeque<Moment<Tape>>,
    prompt: Prompt,
    output: Vec<Output>,
    palette: Palette,
    pace: Pace,
    options: PlayOptions,
    languages: LanguageSource,
}

impl Session {
    /// Starts a talk at `--at` or the story's default start, or else asks whom to talk to.
    pub fn new(
        world: World,
        host: Option<Host>,
        tape: Tape,
        options: PlayOptions,
        languages: LanguageSource,
        pace: Pace,
    ) -> Result<Self, String> {
        let (story, at) = (world.story().clone(), options.at.clone());
        let mut session = Self {
            now: Moment::new(world, host, tape),
            history: VecDeque::new(),
            prompt: Prompt::Pause,
            output: Vec::new(),
            palette: Palette::default(),
            pace,
            options,
            languages,
        };
        match at.or_else(|| default_start(&story)) {
            None if story.modules().next().is_some() => session.ask_whom(),
            at => {
                session.open(&at.unwrap_or_default())?;
                session.play_on();
            }
        }
        Ok(session)
    }

    pub fn prompt(&self) -> &Prompt {
        &self.prompt
    }

    /// Where the latest talk started; empty before the first.
    pub fn latest_start(&self) -> &str {
        &self.now.at
    }

    /// A place as a list shows it.
    pub fn label(&self, at: &str) -> String {
        let name = Host::name_at(self.now.world.story(), at);
        name.map_or_else(|| at.to_owned(), |name| format!("{at} ({name})"))
    }

    pub fn is_strife(&self) -> bool {
        self.now.host.is_some()
    }

    pub fn location(&self) -> Option<Location> {
        self.now.talk.as_ref().map(Talk::location)
    }

    /// What has been added to the transcript since the last call.
    pub fn take_output(&mut self) -> Vec<Output> {
        std::mem::take(&mut self.output)
    }

    /// Carries out an action. One that is refused changes nothing. Quitting is up to the front end.
    pub fn act(&mut self, action: &Action) -> Result<(), String> {
        let before = self.now.clone();
        match action {
            Action::Quit => return Ok(()),
            Action::Help => {
                let more = self.now.host.as_ref().map(|_| strife::COMMANDS);
                let all = [COMMANDS].into_iter().chain(more).collect::<Vec<_>>().join(", ");
                return self.report(&format!("commands:\n{}", all.replace(", ", "\n")));
            }
            Action::Variables(part) => return self.list_variables(part),
            Action::Set(name, typed) => return self.set(name, typed),
            Action::Items => {
                let items = strife::items(&self.now.host)?;
                self.output.extend(items.iter().map(|item| Output::Text(Text::plain(item))));
                return if items.is_empty() { self.report("no items") } else { Ok(()) };
            }
            Action::Item(item, count) => {
                let story = self.now.world.story();
                let told = strife::set_item(story, &mut self.now.host, item, count)?;
                return self.report(&told);
            }
            Action::Kill => {
                let (actor, at) = strife::victim(&self.now.host)?;
                self.start(&at)?;
                self.note(&format!("you kill {actor}"));
            }
            Action::Save(file) => {
                saves::write(
                    file,
                    &strife::with_host(&self.now.world, &self.now.host)?,
                    self.now.talk.as_ref().map(|talk| (&*self.now.at, talk)),
                )?;
                return self.report(&format!("saved to {file}"));
            }
            Action::Back => return self.back(),
            Action::Language(tag) => return self.switch_language(tag),
            Action::Next => {}
            Action::Reply(typed) => self.reply(typed)?,
            Action::Load(file) => self.load(file)?,
            Action::Stop => {
                self.now.talk.as_mut().ok_or("there is no talk to leave")?.stop();
                self.now.tape.push(|| Act::Stop);
                self.note("you leave");
            }
            Action::Talk(at) => self.talk_to(at)?,
        }
        if !matches!(self.prompt, Prompt::Pause) {
            self.history.drain(..self.history.len().saturating_sub(HISTORY - 1));
            self.history.push_back(before);
        }
        (self.now.lead_in, self.now.approach) = (None, None);
        if matches!(action, Action::Load(_)) {
            self.show_again()
        } else {
            self.play_on()
        }
        Ok(())
    }

    /// Moves play into a changed story, and shows where it stands in the new wording.
    pub fn reload(&mut self, story: &Story) {
        self.note("reloaded");
        self.move_into(story, self.now.edition + 1);
    }

    fn switch_language(&mut self, tag: &str) -> Result<(), String> {
        if self.options.record.is_some() {
            return Err("a test is recorded in the source language".into());
        }
        let first_cause =
            |failure: Failure| failure.0.first().map(ToString::to_string).unwrap_or_default();
        let (languages, warnings) = (self.languages)(tag).map_err(first_cause)?;
        warnings.iter().for_each(|warning| self.note(&warning.to_string()));
        self.move_into(&self.now.world.story().in_language(tag, &languages), self.now.edition + 1);
        Ok(())
    }

    fn move_into(&mut self, story: &Story, edition: u64) {
        let moved = self.now.move_into(story, edition);
        moved.notes.iter().for_each(|note| self.note(note));
        if moved.is_rewound { self.play_on() } else { self.show_again() }
    }

    fn back(&mut self) -> Result<(), String> {
        let earlier = self.history.pop_back().ok_or("there is nothing to go back to")?;
        let later = std::mem::replace(&mut self.now, earlier);
        self.now.tape.rewind();
        let has_sent = later.commands_sent > self.now.commands_sent;
        self.note(if has_sent {
            "back; commands that were already sent are not undone"
        } else {
            "back"
        });
        if later.edition == self.now.edition {
            self.show_again();
        } else {
            self.move_into(later.world.story(), later.edition);
        }
        Ok(())
    }

    fn load(&mut self, file: &str) -> Result<(), String> {
        let loaded = saves::read(file, self.now.world.story())?;
        self.now.host =
            strife::loaded_host(&loaded.world).map_err(|cause| format!("{file}: {cause}"))?;
        self.note(&format!("loaded {file}"));
        loaded.notes.iter().for_each(|note| self.note(note));
        let mut open = loaded.talks.into_iter().filter(|(_, talk)| !talk.is_over());
        (self.now.world, self.now.talk) = (loaded.world, None);
        if let Some((name, talk)) = open.next() {
            // A game may give its talks any name.
            let met =
                self.now.host.clone().and_then(|mut it| it.meet(self.now.world.story(), &name));
            let is_place = met.is_some()
                || Talk::start(&self.now.world, &name, talk.cast()).is_ok() && !name.is_empty();
            self.now.at = if is_place { name } else { talk.location().module };
            self.now.talk = Some(talk);
        }
        self.now.tape.load(&self.now.world, self.now.talk.as_ref());
        open.for_each(|(name, _)| {
            self.note(&format!("the save's other talk, `{name}`, is left out"))
        });
        Ok(())
    }

    fn open(&mut self, at: &str) -> Result<(), String> {
        let mut host = self.now.host.clone();
        let met = host.as_mut().and_then(|host| host.meet(self.now.world.story(), at));
        self.start(met.as_deref().unwrap_or(at))?;
        (self.now.host, self.now.at) = (host, at.into());
        Ok(())
    }

    fn start(&mut self, at: &str) -> Result<(), String> {
        let talk = Talk::start(&self.now.world, at, self.options.cast());
        if self.now.talk.replace(talk.map_err(|error| error.to_string())?).is_some() {
            self.now.tape.load(&self.now.world, None);
        }
        self.now.tape.push(|| Act::Start(at.into()));
        Ok(())
    }

    fn talk_to(&mut self, at: &str) -> Result<(), String> {
        if self.now.talk.is_some() {
            return Err("this talk is still open; leave it first with `/stop`".into());
        }
        let at = if at.is_empty() { &self.now.at } else { at }.to_owned();
        self.open(&at)?;
        self.note(&format!("talking to {at}"));
        Ok(())
    }

    fn reply(&mut self, typed: &str) -> Result<(), String> {
        let echo = match (&self.prompt, &mut self.now.talk) {
            (Prompt::Menu(choices), Some(talk)) => {
                let index = prompt::numbered(typed, choices.len()).ok_or_else(|| {
                    format!("`{typed}` is not a choice; give a number from 1 to {}", choices.len())
                })?;
                let choice = &choices[index];
                if !choice.enabled {
                    return Err(format!(
                        "choice {typed}, \"{}\", is disabled",
                        choice.text.as_str()
                    ));
                }
                talk.choose(&mut self.now.world, index).map_err(|error| error.to_string())?;
                self.now.tape.push(|| Act::Choose(index));
                choice.text.clone()
            }
            (Prompt::Answer(_), Some(talk)) => {
                let tape = &mut self.now.tape;
                give_typed(typed, |value| talk.answer(value.clone()).map(|()| tape.answer(&value)))
                    .map_err(|error| error.to_string())?;
                Text::plain(typed)
            }
            (Prompt::Whom(places), _) => {
                let is_number =
                    typed.parse::<usize>().is_ok() && !places.iter().any(|place| place == typed);
                let at = match prompt::numbered(typed, places.len()) {
                    // A number left over from a talk that ended early must not start another.
                    _ if is_number && !self.now.at.is_empty() => {
                        return Err(format!(
                            "the talk is over, so `{typed}` picks nothing; `/talk` starts another"
                        ));
                    }
                    Some(index) if is_number => places[index].clone(),
                    _ => typed.to_owned(),
                };
                return self.talk_to(&at);
            }
            _ => return Err("nothing is being asked".into()),
        };
        let bold = ContentStyle::new().bold();
        self.output.push(Output::Text(Text::new("> ", bold).join(&echo, Stylize::bold)));
        Ok(())
    }

    pub fn note(&mut self, note: &str) {
        self.output.push(Output::Text(Text::dim(&format!("({note})"))));
    }

    fn report(&mut self, note: &str) -> Result<(), String> {
        self.note(note);
        Ok(())
    }
}
