//! One conversation, as the host drives it.

use std::fmt;

use crate::error::{Error, Location, refuse};
use crate::event::{Call, Event, Line, Menu, Passage};
use crate::format::language_file::Language;
use crate::run::{Host, Runner, Stop, command_at, retell, step_plainly};
use crate::state::{Cursor, Phase};
use crate::story::Story;
use crate::value::Value;
use crate::view::{Role, RunOn};
use crate::world::{Cast, World};

/// One conversation. Nothing happens in it until the host asks for the next event.
///
/// Any number may be open on one [`World`].
#[derive(Clone)]
pub struct Talk {
    pub(crate) story: Story,
    pub(crate) cursor: Cursor,
}

impl Talk {
    /// Opens a talk at a module (`orloth`), a section (`orloth.hub`) or a statement
    /// (`orloth@greeting`). With an empty name it opens at [`Story::default_start`].
    pub fn start(world: &World, at: &str, cast: Cast) -> Result<Self, Error> {
        let story = world.story();
        let name = match (at, story.modules().next()) {
            ("", None) => refuse!("the story has nothing to play"),
            ("", Some(first)) => match story.default_start() {
                Some(name) => name,
                None => refuse!(
                    "the story has several modules, so say where to start, such as `{first}`"
                ),
            },
            _ => at,
        };
        let target = story.linked().at(story.linked().find_place(name)?);
        let section = target.landing().root();
        if section.instance().role() == Role::Dormant {
            refuse!(
                "a talk cannot start at `{name}`, because its module needs a param; start at a use of it"
            );
        } else if !section.is_section() || !section.instance().plays_sections() {
            refuse!("a talk cannot start at `{name}`, because it is not in a section");
        }
        if section.parameters().next().is_some() {
            refuse!("a talk cannot start at `{name}`, because its section takes parameters");
        }
        Ok(Self {
            story: story.clone(),
            cursor: Cursor::new(target.pos, Phase::Start, cast.context()),
        })
    }

    /// Plays on to the next event. Queries arrive as [`Event::Query`].
    #[inline]
    pub fn next(&mut self, world: &mut World) -> Result<Event<'_>, Error> {
        self.next_with(world, |_| None)
    }

    /// As [`Self::next`], but `answer` is asked each query first. If it returns `None`, the query
    /// arrives as an event, to be answered later.
    #[inline]
    pub fn next_with(
        &mut self,
        world: &mut World,
        mut answer: impl FnMut(Call<'_>) -> Option<Value<'static>>,
    ) -> Result<Event<'_>, Error> {
        if !self.story.is(&world.story) {
            self.follow(world)?;
        }
        world.state.turn += 1;
        let mut first = 0;
        if self.cursor.questions.untold.is_some() {
            first = self.take_untold()?;
        } else if !step_plainly(self.story.linked(), &mut world.state, &mut self.cursor) {
            self.advance(world, &mut answer)?;
        }
        self.retell(world, first, Some(&mut answer));
        Ok(self.event().unwrap_or(Event::End(None)))
    }

    /// The entry from which a translation goes on, now that it has its answer.
    #[cold]
    fn take_untold(&mut self) -> Result<u32, Error> {
        self.check_answered()?;
        Ok(self.cursor.questions.untold.take().unwrap_or(0))
    }

    /// Lets the translation of the waiting line or menu ask what it needs, after a change of language
    /// or a load. If `answer` returns `None`, [`Self::waiting`] gives the query, and once that is
    /// answered [`Self::next`] delivers the line or menu again.
    pub fn translate_with(
        &mut self,
        world: &World,
        mut answer: impl FnMut(Call<'_>) -> Option<Value<'static>>,
    ) -> Result<(), Error> {
        self.follow(world)?;
        if self.cursor.questions.untold.is_none() {
            self.retell(world, 0, Some(&mut answer));
        }
        Ok(())
    }

    /// Takes on the language of its world.
    #[cold]
    pub(crate) fn follow(&mut self, world: &World) -> Result<(), Error> {
        self.check_world(world)?;
        self.story = world.story.clone();
        self.cursor.shown.told.clear();
        match &mut self.cursor.questions.untold {
            Some(first) => *first = 0,
            None => self.retell(world, 0, None),
        }
        Ok(())
    }

    #[cfg_attr(not(any(debug_assertions, target_family = "wasm")), inline(always))]
    pub(crate) fn retell(&mut self, world: &World, first: u32, host: Option<Host>) {
        let story = self.story.linked();
        if story.translation.is_some() {
            retell(story, &world.state, &mut self.cursor, first, host);
        }
        self.space_line();
    }

    /// Puts the blank before a line that has been run into, once its language is settled.
    #[inline]
    pub(crate) fn space_line(&mut self) {
        if self.cursor.shown.run_into == Some(RunOn::Spaced) {
            self.write_spaced();
        }
    }

    #[cold]
    fn write_spaced(&mut self) {
        let mut spaced = std::mem::take(&mut self.cursor.shown.spaced);
        spaced.clear();
        if let Some(Event::Line(line)) = self.event()
            && line.takes_blank()
        {
            spaced.push(' ');
            spaced.push_str(line.text());
        }
        self.cursor.shown.spaced = spaced;
    }

    fn advance(&mut self, world: &mut World, host: Host) -> Result<(), Error> {
        self.check_turn()?;
        let story = self.story.linked();
        let result =
            Runner::new(story, &mut world.state, &mut self.cursor, world.budget, host).run();
        self.settle(result)
    }

    #[inline]
    pub(crate) fn check_turn(&self) -> Result<(), Error> {
        if self.cursor.phase == Phase::Menu {
            refuse!("the talk is waiting for a choice");
        }
        self.check_answered()
    }

    #[inline]
    fn check_answered(&self) -> Result<(), Error> {
        if let Some(call) = self.awaited() {
            refuse!("the talk is waiting for the answer to `{call}`");
        }
        Ok(())
    }

    /// A fault ends the talk, at the statement that is blamed.
    #[inline]
    pub(crate) fn settle(&mut self, result: Result<(), Stop>) -> Result<(), Error> {
        match result {
            Ok(()) | Err(Stop::Ask) => Ok(()),
            Err(Stop::Fault(blame)) => {
                let (fault, at) = *blame;
                self.cursor = Cursor::new(at, Phase::Ended, self.cursor.context.clone());
                Err(Error::Fault(Box::new(fault)))
            }
        }
    }

    /// Picks a choice of the waiting menu, counted from 0 with the disabled ones included.
    ///
    /// If another talk has spent that `[once]` choice meanwhile, the menu comes again without it.
    pub fn choose(&mut self, world: &mut World, index: usize) -> Result<(), Error> {
        self.check_world(world)?;
        let entries = &self.cursor.shown.entries;
        match entries.get(index) {
            _ if self.cursor.phase != Phase::Menu || self.cursor.questions.untold.is_some() => {
                refuse!("the talk is not waiting for a choice")
            }
            None => refuse!(
                "there is no choice {index}: the menu has {}, counted from 0",
                entries.len()
            ),
            Some(entry) if !entry.enabled => refuse!("choice {index} is disabled"),
            Some(&entry) => {
                world.state.turn += 1;
                Runner::new(
                    self.story.linked(),
                    &mut world.state,
                    &mut self.cursor,
                    0,
                    &mut |_| None,
                )
                .choose(entry);
                Ok(())
            }
        }
    }

    /// Answers the waiting query or command. The value must fit its type.
    pub fn answer<'v>(&mut self, value: impl Into<Value<'v>>) -> Result<(), Error> {
        let Some(call) = self.awaited() else { refuse!("the talk is not waiting for an answer") };
        let answer = Some(call.admit(value.into()).map_err(Error::Refused)?);
        match self.cursor.questions.asked.last_mut().filter(|question| question.answer.is_none()) {
            Some(question) => question.answer = answer,
            None => (self.cursor.reply, self.cursor.phase) = (answer, Phase::Answered),
        }
        Ok(())
    }

    /// The player walks away. The events that follow are those of `on end`, then the end.
    pub fn stop(&mut self) {
        self.cursor.shown.runs_on = None;
        match self.cursor.phase {
            Phase::Ended => {}
            // The game has acted on its answer, so the script must still learn of it.
            Phase::Answered | Phase::Leaving => {
                self.cursor.frames.clear();
                self.cursor.phase = Phase::Leaving;
            }
            _ => self.cursor.wind_up(),
        }
    }

    /// The event to show again after a load: the waiting line or menu, or the query or command
    /// that still needs its answer. With `None`, go on with [`Self::next`].
    pub fn waiting(&self) -> Option<Event<'_>> {
        self.event().filter(|_| !matches!(self.cursor.phase, Phase::Command | Phase::Ended))
    }

    /// Whether the talk has delivered its end, or was stopped by a fault.
    pub fn is_over(&self) -> bool {
        self.cursor.phase == Phase::Ended
    }

    /// Who is taking part.
    pub fn cast(&self) -> Cast<'_> {
        let (story, context) = (self.story.linked(), &self.cursor.context);
        Cast { npc: story.text(&context.npc), player: story.text(&context.player) }
    }

    /// The statement that the talk is at.
    pub fn location(&self) -> Location {
        self.story.linked().location(self.cursor.at)
    }

    /// As [`World::get`], as this talk sees it: with its cast and its `per talk` variables.
    pub fn get(&self, world: &World, name: &str) -> Result<Value<'static>, Error> {
        self.check_world(world)?;
        world.read(name, &self.cursor.context)
    }

    /// As [`World::set`], with this talk's cast and its `per talk` variables.
    pub fn set<'v>(
        &mut self,
        world: &mut World,
        name: &str,
        value: impl Into<Value<'v>>,
    ) -> Result<(), Error> {
        self.check_world(world)?;
        let own = world.write(name, value.into(), &self.cursor.context)?;
        self.cursor.context.memory.extend(own);
        Ok(())
    }

    /// As [`World::variables`], as this talk sees them.
    pub fn variables(&self, world: &World) -> Result<Vec<(String, Value<'static>)>, Error> {
        self.check_world(world)?;
        Ok(world.list(&self.cursor.context))
    }

    #[inline]
    pub(crate) fn check_world(&self, world: &World) -> Result<(), Error> {
        if !self.story.is(&world.story) && !self.story.has_scripts_of(&world.story) {
            refuse!("the talk and the world belong to different stories");
        }
        Ok(())
    }

    #[inline]
    fn awaited(&self) -> Option<Call<'_>> {
        let (story, questions) = (self.story.linked(), &self.cursor.questions);
        match questions.unanswered() {
            Some(question) => Some(Call {
                story,
                global: question.global,
                args: &questions.values[question.args.range()],
            }),
            None if self.cursor.phase == Phase::Awaiting => {
                command_at(story.at(self.cursor.at), &questions.stack)
            }
            None => None,
        }
    }

    /// The event that was delivered last, unless the host has acted on it.
    #[cfg_attr(not(any(debug_assertions, target_family = "wasm")), inline(always))]
    pub(crate) fn event(&self) -> Option<Event<'_>> {
        let (story, Cursor { at, shown, questions, outcome, .. }) =
            (self.story.linked(), &self.cursor);
        match self.cursor.phase {
            Phase::Line if questions.untold.is_none() => {
                let (entry, told) = (shown.entries.first()?, shown.told.first());
                Some(Event::Line(Line(Passage { story, shown, entry, told })))
            }
            Phase::Menu if questions.untold.is_none() => {
                Some(Event::Menu(Menu { story, shown, pos: *at }))
            }
            Phase::Command | Phase::Awaiting => {
                command_at(story.at(*at), &questions.stack).map(Event::Command)
            }
            Phase::Ended => Some(Event::End(outcome.as_ref().map(|outcome| story.text(outcome)))),
            _ => self.awaited().map(Event::Query),
        }
    }
}

impl World {
    /// Goes on in another language, chosen as by [`Story::in_language`]. Nothing is rolled, spent
    /// or asked again. Then show each talk's [`Talk::waiting`] again. An open talk that is not
    /// passed changes over at its next event. See also [`Talk::translate_with`].
    pub fn set_language<'t>(
        &mut self,
        tag: &str,
        languages: &[Language],
        talks: impl IntoIterator<Item = &'t mut Talk>,
    ) -> Result<(), Error> {
        let talks: Vec<&mut Talk> = talks.into_iter().collect();
        talks.iter().try_for_each(|talk| talk.check_world(self))?;
        self.story = self.story.in_language(tag, languages);
        talks.into_iter().try_for_each(|talk| talk.follow(self))
    }
}

impl fmt::Debug for Talk {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Talk")
            .field("at", &self.location())
            .field("waiting", &self.waiting())
            .finish()
    }
}
