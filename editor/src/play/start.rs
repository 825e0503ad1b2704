//! How a playthrough began, for it to begin so again.

use std::collections::BTreeMap;

use chinwag::view::At;
use chinwag::{Cast, Error, Story};
use chinwag_playtest::{Answers, Playtest};
use similar::{Algorithm, capture_diff_slices};

use super::entry::earlier_entry;
use super::transcript::Entries;

/// Values as they would be typed, by name.
pub type Typed = BTreeMap<String, String>;

#[derive(Clone, Default)]
pub struct Start {
    pub at: String,
    pub npc: String,
    pub player: String,
    /// What the writer had set beforehand.
    pub values: Typed,
}

impl Start {
    pub fn cast(&self) -> Cast<'_> {
        Cast { npc: &self.npc, player: &self.player }
    }

    /// Opens the talk and plays. Returns true if it waits instead, as its row would be passed over.
    pub fn begin(&self, play: &mut Playtest<Entries>) -> Result<bool, Error> {
        let earlier = earlier_entry(play.now.world.story().linked(), &self.at);
        let at = earlier.as_ref().unwrap_or(&self.at);
        play.talk_to(at, self.cast())?;
        if earlier.is_some() {
            play.note("Starting further up, where this row's temps and items get their values.");
        }
        let (answers, mut variables): (Typed, Typed) =
            self.values.clone().into_iter().partition(|(name, _)| play.is_question(name));
        // An edit may have taken a variable away.
        variables.retain(|name, typed| play.set_typed(name, typed, self.cast()).is_ok());
        let kept = variables.iter().chain(&answers).map(|(name, it)| format!("{name} = {it}"));
        let kept = Vec::from_iter(kept).join(", ");
        play.now.answers = Answers::from_typed(answers);
        if !kept.is_empty() {
            play.note(&format!("Starting with {kept}."));
        }
        let is_held = play.now.skips_its_start();
        if is_held {
            play.note("This row's condition is false. Change a variable, or continue past it.");
            play.transcript.current = Some(at.clone());
        } else {
            play.play_on();
        }
        Ok(is_held)
    }

    /// An unstamped row is named by its words, so an edit may take its name away. What stands in
    /// its place is then taken, or else what follows it.
    pub fn follow(&mut self, old: &Story, new: &Story) {
        let (old, new) = (old.linked(), new.linked());
        let Some(lost) = old.find_statement(&self.at).map(|pos| old.at(pos)) else { return };
        let Some(instance) = new.find_instance(&lost.instance().path()) else { return };
        if new.find_statement(&self.at).is_some() {
            return;
        }
        let has_row = |it: &At| !it.is_implied() && !it.is_section();
        let before = Vec::from_iter(lost.instance().written().filter(has_row));
        let after = Vec::from_iter(new.instance(instance).written().filter(has_row));
        let Some(index) = before.iter().position(|it| it.pos == lost.pos) else { return };
        let [old_ids, new_ids] =
            [&before, &after].map(|rows| Vec::from_iter(rows.iter().map(|it| it.id())));
        let changes = capture_diff_slices(Algorithm::Patience, &old_ids, &new_ids);
        let Some(change) = changes.iter().find(|it| it.old_range().contains(&index)) else {
            return;
        };
        let (gone, come) = (change.old_range(), change.new_range());
        let offset = (index - gone.start).min(come.len().saturating_sub(1));
        if let Some(heir) = after.get(come.start + offset).or(after.last()) {
            self.at = new.place_name(heir.pos);
        }
    }
}
