//! A sitting of play, whichever front end shows it: actions go in, and a transcript comes out.

use std::collections::VecDeque;

use chinwag::format::NodeKind;
use chinwag::{Error, Event, Location, Story, Talk, Value, World};
use chinwag_formats::strife::host::{Host, SAVED_HOST};
use chinwag_playtest::strife::{default_start, perform, places};
use chinwag_playtest::typed::{as_typed, give_typed};
use chinwag_playtest::{Moment, leads_to_menu, wording};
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

    /// The variables whose names hold `part`, sorted.
    pub fn variables(&self, part: &str) -> Vec<(String, Value<'static>)> {
        let in_talk = self.now.talk.as_ref().and_then(|talk| talk.variables(&self.now.world).ok());
        let mut variables =
            in_talk.unwrap_or_else(|| self.now.world.variables(self.options.cast()));
        variables.retain(|(name, _)| name.to_lowercase().contains(&part.to_lowercase()));
        variables.retain(|(name, _)| name != SAVED_HOST);
        variables.sort_by(|left, right| left.0.cmp(&right.0));
        variables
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

    fn list_variables(&mut self, part: &str) -> Result<(), String> {
        let variables = self.variables(part);
        for (name, value) in &variables {
            self.output.push(Output::Text(Text::plain(&format!("{name} = {}", as_typed(value)))));
        }
        if variables.is_empty() { self.report("no variables") } else { Ok(()) }
    }

    fn set(&mut self, name: &str, typed: &str) -> Result<(), String> {
        let cast = self.options.cast();
        let Moment { world, talk, tape, .. } = &mut self.now;
        let given = give_typed(typed, |value| {
            let shown = as_typed(&value);
            match talk {
                Some(talk) => talk.set(world, name, value.clone()),
                None => world.set_for(name, value.clone(), cast),
            }?;
            tape.set(name, value);
            Ok(shown)
        });
        let value = given.map_err(|error| error.to_string())?;
        // Rewinding to it would undo the change.
        self.now.approach = None;
        let is_menu = matches!(self.prompt, Prompt::Menu(_));
        let caveat = if is_menu { "; the open menu stays as it was offered" } else { "" };
        self.report(&format!("{name} is now {value}{caveat}"))
    }

    pub fn note(&mut self, note: &str) {
        self.output.push(Output::Text(Text::dim(&format!("({note})"))));
    }

    fn report(&mut self, note: &str) -> Result<(), String> {
        self.note(note);
        Ok(())
    }

    fn ask_whom(&mut self) {
        let latest = Some(&*self.now.at).filter(|at| !at.is_empty());
        let places = places(self.now.world.story());
        let others = places.into_iter().filter(|place| Some(&**place) != latest);
        self.prompt = Prompt::Whom(latest.map(str::to_owned).into_iter().chain(others).collect());
    }

    fn show_again(&mut self) {
        if let Some(Event::Line(line)) = self.now.lead_in.as_ref().and_then(Talk::waiting) {
            self.output.push(Output::Text(self.palette.line(line)));
        }
        self.play(true);
    }

    fn play_on(&mut self) {
        self.play(false);
    }

    /// Plays until there is something to wait for, beginning with the waiting event if `again`.
    fn play(&mut self, mut again: bool) {
        let Some(mut talk) = self.now.talk.take() else { return self.ask_whom() };
        self.prompt = Prompt::Pause;
        for _ in 0..EVENTS_BETWEEN_PAUSES {
            let is_repeat = std::mem::take(&mut again) && talk.waiting().is_some();
            let approach =
                (self.options.watch && !is_repeat).then(|| (self.now.world.clone(), talk.clone()));
            let event = match talk.waiting().filter(|_| is_repeat) {
                Some(event) => Ok(event),
                None => {
                    let Moment { world, host, tape, .. } = &mut self.now;
                    tape.push(|| Act::Next);
                    talk.next_with(world, |query| {
                        let answer = host.as_ref()?.answer(query)?;
                        tape.answer(&answer);
                        tape.push(|| Act::Next);
                        Some(answer)
                    })
                }
            };
            let wait = match event {
                // The transcript already has a `[say]` choice, as it was picked.
                Ok(Event::Line(line))
                    if !is_repeat && line.statement().kind() == NodeKind::Choice =>
                {
                    None
                }
                Ok(Event::Line(line)) => {
                    self.output.push(Output::Text(self.palette.line(line)));
                    if !is_repeat {
                        self.now.approach = approach;
                    }
                    let is_lead_in = leads_to_menu(&self.now.world, self.now.host.as_ref(), &talk);
                    self.now.lead_in = is_lead_in.then(|| talk.clone());
                    (!is_lead_in && self.pace == Pace::ByLine).then_some(Prompt::Line)
                }
                Ok(Event::Menu(menu)) => {
                    self.output.extend(
                        wording::data(menu.data()).map(|data| Output::Text(Text::dim(&data))),
                    );
                    Some(Prompt::menu(menu))
                }
                Ok(Event::Command(call) | Event::Query(call))
                    if let Some((answer, told)) = perform(&mut self.now.host, call) =>
                {
                    told.iter().for_each(|effect| self.note(effect));
                    self.now.tape.answer(&answer);
                    if call.returns().is_some()
                        && let Err(error) = talk.answer(answer)
                    {
                        return self.fault(&error);
                    }
                    None
                }
                Ok(event @ (Event::Command(call) | Event::Query(call))) => {
                    let is_command = matches!(event, Event::Command(_));
                    self.now.commands_sent += u64::from(is_command);
                    let verb = if is_command { "do" } else { "ask" };
                    match (call.returns(), call.stand_in().map(Value::into_owned)) {
                        (None, _) => {
                            self.note(&format!("{verb} {call}"));
                            None
                        }
                        (_, Some(stand_in)) => {
                            self.note(&format!("{verb} {call} -> {}", as_typed(&stand_in)));
                            self.now.tape.answer(&stand_in);
                            if let Err(error) = talk.answer(stand_in) {
                                return self.fault(&error);
                            }
                            None
                        }
                        (_, None) => {
                            self.output.push(Output::Text(prompt::question(call)));
                            Some(Prompt::answer(call))
                        }
                    }
                }
                Ok(Event::End(outcome)) => {
                    self.note(&outcome.map_or("the talk ends".into(), |outcome| {
                        format!("the talk ends: {outcome}")
                    }));
                    return self.ask_whom();
                }
                Err(error) => return self.fault(&error),
            };
            if let Some(prompt) = wait {
                self.prompt = prompt;
                break;
            }
        }
        self.now.talk = Some(talk);
    }

    fn fault(&mut self, error: &Error) {
        self.output.push(Output::Fault(error.to_string()));
        self.ask_whom();
    }
}
