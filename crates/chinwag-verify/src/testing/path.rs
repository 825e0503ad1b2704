//! A path that a search has found, as a test.

use chinwag::{Cast, Error, Story};

use super::record::{Act, transcribe};
use crate::{Move, Opening, Path};

impl Path {
    /// `story` is the one that was searched, with or without a mod that only declares conditions.
    pub fn to_test(&self, story: &Story) -> Result<String, Error> {
        let mut acts = Vec::new();
        for step in self.moves() {
            match step {
                Move::Start(Opening { at, npc, player }) => {
                    acts.extend([Act::Cast { npc, player }, Act::Start(at)]);
                }
                // With no roll to force, each query is an event of its own.
                Move::Next { rolls, answers } if rolls.is_empty() => {
                    acts.extend(answers.into_iter().flat_map(|it| [Act::Next, Act::Answer(it)]));
                    acts.push(Act::Next);
                }
                Move::Next { rolls, answers } => {
                    acts.extend([Act::Roll(rolls), Act::Next]);
                    acts.extend(answers.into_iter().map(Act::Answer));
                }
                Move::Choose(index) => acts.push(Act::Choose(index)),
                Move::Answer(value) => acts.push(Act::Answer(value)),
                Move::Set { variable, value } => {
                    acts.extend([Act::cast(Cast::default()), Act::Set(variable, value)]);
                }
            }
        }
        transcribe(story, None, &acts)
    }
}
