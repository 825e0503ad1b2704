//! What the writer does in a playthrough. One that is refused changes nothing, and none plays on.

use chinwag::{Cast, Error, Event, Talk, Value, World};
use chinwag_syntax::composed;
use chinwag_verify::testing::Act;

use super::{Playtest, verb};
use crate::transcript::{Answer, Happening, Transcript};
use crate::typed::give_typed;

fn no_talk() -> Error {
    Error::Refused("no talk is open".into())
}

impl<T: Transcript> Playtest<T> {
    /// Starts a talk at a place, or with whomever the stand-in game knows by that name.
    pub fn talk_to(&mut self, who: &str, cast: Cast) -> Result<(), Error> {
        let mut game = self.now.game.clone();
        let met = game.meet(self.now.world.story(), who);
        self.start(met.as_deref().unwrap_or(who), cast)?;
        (self.now.game, self.now.at) = (game, who.into());
        Ok(())
    }

    /// Starts a talk in place of any open one, and leaves the game turned to the same NPC.
    pub fn start(&mut self, at: &str, cast: Cast) -> Result<(), Error> {
        let talk = Talk::start(&self.now.world, at, cast)?;
        if self.now.talk.take().is_some() {
            self.record_state();
        }
        (self.now.talk, self.now.asking, self.now.faulted) = (Some(talk), None, None);
        self.record(|| Act::Start(at.into()));
        Ok(())
    }

    /// Records that play goes on from a state that it did not lead to.
    pub fn record_state(&mut self) {
        let load = || Act::load(&self.now.world, self.now.talk.as_ref());
        super::record(&mut self.recording, || load().expect("the talk is one of this world"));
    }

    /// The player walks away.
    pub fn leave(&mut self) -> Result<(), Error> {
        self.now.talk.as_mut().ok_or_else(no_talk)?.stop();
        self.now.asking = None;
        self.record(|| Act::Stop);
        Ok(())
    }

    pub fn choose(&mut self, index: usize) -> Result<(), Error> {
        let talk = self.now.talk.as_mut().ok_or_else(no_talk)?;
        let offered = talk.clone();
        talk.choose(&mut self.now.world, index)?;
        self.now.asking = None;
        self.record(|| Act::Choose(index));
        if let Some(Event::Menu(menu)) = offered.waiting()
            && let Some(choice) = menu.choices().nth(index)
        {
            self.transcript.add(Happening::Picked(choice));
        }
        Ok(())
    }

    /// Answers the waiting query or command.
    pub fn answer(&mut self, value: Value) -> Result<(), Error> {
        let talk = self.now.talk.as_mut().ok_or_else(no_talk)?;
        let asked = talk.clone();
        talk.answer(value.clone())?;
        self.keep_answer(&asked, &value)?;
        if let Some(event @ (Event::Command(call) | Event::Query(call))) = asked.waiting() {
            let answer = Answer::Given(&value);
            self.transcript.add(Happening::Call { verb: verb(event), call, answer });
        }
        self.record(|| Act::Answer(value.into_owned()));
        Ok(())
    }

    /// Sets a variable as the game would. `cast` is for when no talk is open.
    pub fn set(&mut self, name: &str, value: Value, cast: Cast) -> Result<(), Error> {
        let talk = self.now.talk.as_mut().or(self.now.faulted.as_mut().filter(|_| T::IS_REDRAWN));
        set_in(&mut self.now.world, talk, name, value.clone(), cast)?;
        self.record(|| Act::Set(name.into(), value.into_owned()));
        Ok(())
    }

    /// Sets one of [`Self::variables`] as the writer typed it, and gives its value.
    pub fn set_typed(
        &mut self,
        name: &str,
        typed: &str,
        cast: Cast,
    ) -> Result<Value<'static>, Error> {
        if self.is_question(name) {
            return self.change_answer(name, typed);
        }
        let before = self.all_variables(cast);
        let value = give_typed(typed, |value| {
            self.set(name, value.clone(), cast).map(|()| value.into_owned())
        })?;
        // If the script set anything on the way here, coming again would set that twice or undo this.
        let follows = |world: &mut World, talk: &mut Talk| {
            talk.variables(world).is_ok_and(|then| then == before)
                && set_in(world, Some(talk), name, value.clone(), cast).is_ok()
        };
        self.now.approach.take_if(|(world, talk)| !T::IS_REDRAWN || !follows(world, talk));
        for kept in [&mut self.now.asking, &mut self.now.asked] {
            kept.take_if(|asking| !follows(&mut asking.world, &mut asking.talk));
        }
        // A set has an order of its own, and no repeats.
        let held = || self.all_variables(cast).into_iter().find(|it| it.0 == composed(name));
        Ok(value.as_list().and_then(|_| held()).map_or(value, |it| it.1))
    }

    /// The variables, externs and answers whose names hold `part` in any letter case, sorted.
    pub fn variables(&self, part: &str, cast: Cast) -> Vec<(String, Value<'static>)> {
        let (mut variables, part) = (self.all_variables(cast), part.to_lowercase());
        variables.extend(self.answers());
        variables.retain(|(name, _)| {
            name.to_lowercase().contains(&part) && !self.now.game.is_stored_in(name)
        });
        variables.sort_by(|left, right| left.0.cmp(&right.0));
        variables
    }

    fn all_variables(&self, cast: Cast) -> Vec<(String, Value<'static>)> {
        let talk = self.now.talk.as_ref().or(self.now.faulted.as_ref().filter(|_| T::IS_REDRAWN));
        let in_talk = talk.and_then(|talk| talk.variables(&self.now.world).ok());
        in_talk.unwrap_or_else(|| self.now.world.variables(cast))
    }
}

fn set_in(
    world: &mut World,
    talk: Option<&mut Talk>,
    name: &str,
    value: Value,
    cast: Cast,
) -> Result<(), Error> {
    match talk {
        Some(talk) => talk.set(world, name, value),
        None => world.set_for(name, value, cast),
    }
}
