//! Listing and setting variables in mid-play.

use chinwag::Value;
use chinwag_formats::strife::host::SAVED_HOST;
use chinwag_playtest::Moment;
use chinwag_playtest::typed::{as_typed, give_typed};

use super::{Output, Session};
use crate::player::prompt::Prompt;
use crate::player::text::Text;

impl Session {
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

    pub(super) fn list_variables(&mut self, part: &str) -> Result<(), String> {
        let variables = self.variables(part);
        for (name, value) in &variables {
            self.output.push(Output::Text(Text::plain(&format!("{name} = {}", as_typed(value)))));
        }
        if variables.is_empty() { self.report("no variables") } else { Ok(()) }
    }

    pub(super) fn set(&mut self, name: &str, typed: &str) -> Result<(), String> {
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
}
