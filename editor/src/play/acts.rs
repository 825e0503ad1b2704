//! What the writer does in a playthrough. One that is refused changes nothing.

use chinwag::{Cast, Error, Talk, Value, World};
use chinwag_playtest::typed::{as_typed, give_typed};

use super::stage::Stage;
use crate::api::{Entry, Prompt};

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

impl Stage {
    pub fn open(&mut self, at: &str, cast: Cast) -> Result<(), Error> {
        let mut host = self.now.host.clone();
        let met = host.as_mut().and_then(|host| host.meet(self.now.world.story(), at));
        self.now.talk = Some(Talk::start(&self.now.world, met.as_deref().unwrap_or(at), cast)?);
        (self.now.host, self.now.at) = (host, at.into());
        Ok(())
    }

    /// Does something to the open talk.
    pub fn give(
        &mut self,
        act: impl FnOnce(&mut Self, &mut Talk) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut talk = self.now.talk.take().ok_or(Error::Refused("no talk is open".into()))?;
        let result = act(self, &mut talk);
        self.now.talk = Some(talk);
        result
    }

    pub fn choose(&mut self, index: usize) -> Result<(), Error> {
        self.give(|stage, talk| talk.choose(&mut stage.now.world, index))?;
        if let Prompt::Menu { choices } = &self.prompt {
            let picked = choices.get(index).map(|it| Entry::Picked { words: it.words.clone() });
            self.transcript.extend(picked);
        }
        Ok(())
    }

    pub fn set(&mut self, name: &str, value: Value, cast: Cast) -> Result<(), Error> {
        set_in(&mut self.now.world, self.now.talk.as_mut(), name, value, cast)
    }

    /// Sets a variable, and works out the open menu again if that can be done faithfully.
    pub fn set_typed(&mut self, name: &str, typed: &str, cast: Cast) -> Result<(), Error> {
        let before = self.variables(cast);
        let value = give_typed(typed, |value| {
            self.set(name, value.clone(), cast).map(|()| value.into_owned())
        })?;
        let note = format!("{name} is now {}", as_typed(&value));
        // If the script set anything on the way here, coming again would set that twice or undo this.
        self.now.approach.take_if(|(world, talk)| {
            talk.variables(world).ok() != Some(before)
                || set_in(world, Some(talk), name, value, cast).is_err()
        });
        if !self.is_at_menu() {
            self.show_again(vec![format!("{note}.")]);
        } else if !self.offer_anew(vec![format!("{note}.")]) {
            self.show_again(vec![format!("{note}. The open menu stays as it was offered.")]);
        }
        Ok(())
    }

    pub fn variables(&self, cast: Cast) -> Vec<(String, Value<'static>)> {
        let in_talk = self.now.talk.as_ref().and_then(|talk| talk.variables(&self.now.world).ok());
        in_talk.unwrap_or_else(|| self.now.world.variables(cast))
    }
}
