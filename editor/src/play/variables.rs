//! The playtest's variables, externs and answers: listing them, and changing them.

use std::collections::HashMap;

use chinwag::World;
use chinwag_playtest::typed::as_typed;

use super::PlayPane;
use crate::api::{Refusal, Variable, Variables};
use crate::project::OpenProject;

const MOST_VARIABLES: usize = 200;

impl PlayPane {
    pub fn variables(&mut self, project: &OpenProject, query: &str) -> Variables {
        self.follow(project);
        let Some(play) = &self.play else { return Variables::default() };
        let cast = play.now.talk.as_ref().map_or(self.start.cast(), |talk| talk.cast());
        let first = World::new(play.now.world.story(), 0).variables(cast);
        let (first, given) = (HashMap::<_, _>::from_iter(first), play.now.answers.to_typed());
        let mut shown: Vec<_> = (play.variables(query, cast).into_iter())
            .map(|(name, value)| Variable {
                value: as_typed(&value),
                is_bool: value.as_bool().is_some(),
                is_answer: play.is_question(&name),
                is_changed: first.get(&name).map_or(given.contains_key(&name), |it| *it != value),
                name,
            })
            .collect();
        let total = shown.len() as u32;
        shown.sort_by_key(|it| !it.is_changed);
        shown.truncate(MOST_VARIABLES);
        shown.sort_by(|a, b| a.name.cmp(&b.name));
        let locals = (play.now.talk.iter().flat_map(|talk| talk.locals()))
            .filter(|(name, _)| name.to_lowercase().contains(&query.to_lowercase()))
            .map(|(name, value)| (name.to_owned(), as_typed(&value)))
            .collect();
        Variables { npc: cast.npc.into(), has_set: !self.typed.is_empty(), shown, total, locals }
    }

    /// What is on show is worked out again if it can be. If not, the note comes after it.
    pub(super) fn set(&mut self, name: String, typed: &str) -> Result<(), Refusal> {
        let start = self.start.clone();
        let value = as_typed(&self.started()?.set_typed(&name, typed, start.cast())?);
        let note = [format!("{name} is now {value}.")];
        self.typed.insert(name.clone(), value);
        if self.is_held {
            return self.begin(super::Start { values: self.typed.clone(), ..start });
        }
        let play = self.started()?;
        if !(play.is_question(&name) && play.ask_anew_for_line(&note) || play.offer_anew(&note)) {
            let caveat =
                if play.is_at_menu() { " The open menu stays as it was offered." } else { "" };
            play.note(&[&note[0], caveat].concat());
            if play.now.talk.is_none() {
                play.settle();
            }
        }
        Ok(())
    }
}
