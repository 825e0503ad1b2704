//! Writing a test, from what a host did.

use chinwag::{Cast, Error, Story, Talk, Value, World};

use super::playthrough::{Played, Playthrough};
use super::run::assignment;
use super::spelling::spell_name;

/// One thing that the host did.
#[derive(Clone, Debug)]
pub enum Act {
    /// Names who takes part in later talks, and whose variables are meant between talks.
    /// In an open talk it does nothing.
    Cast {
        npc: String,
        player: String,
    },
    Start(String),
    /// Forces the rolls of the next step, in which queries are then answered on the way.
    Roll(Vec<u64>),
    Next,
    Choose(usize),
    Answer(Value<'static>),
    Set(String, Value<'static>),
    Stop,
    /// A save, as JSON. Its waiting event is shown again.
    Load(String),
}

impl Act {
    pub fn cast(cast: Cast) -> Self {
        Self::Cast { npc: cast.npc.into(), player: cast.player.into() }
    }

    /// Puts this world and talk in the place of those being played.
    pub fn load(world: &World, talk: Option<&Talk>) -> Result<Self, Error> {
        let save = chinwag::Save::new(world, talk.map(|talk| ("", talk)))?.to_json();
        Ok(Self::Load(save.lines().map(str::trim).collect()))
    }
}

/// Plays the acts in a new world, and returns the test of that. It ends by expecting each variable
/// that has changed. With no seed, all rolls must be forced.
pub fn transcribe(story: &Story, seed: Option<u64>, mut acts: &[Act]) -> Result<String, Error> {
    let mut game = Playthrough::new(story, seed.unwrap_or_default());
    let first_values: rustc_hash::FxHashMap<_, _> = game.variables().into_iter().collect();
    let mut out = Played::default();
    out.rows.extend(seed.map(|seed| format!("seed {seed}")));
    // A test plays on after these, which the host did not.
    while let [earlier @ .., Act::Start(_) | Act::Choose(_) | Act::Stop] = acts {
        acts = earlier;
    }
    for (index, act) in acts.iter().enumerate() {
        let rows = &mut out.rows;
        let follows_talk = rows.last().is_some_and(|row| row.split(' ').next() == Some("end"));
        if follows_talk {
            rows.push(String::new());
        }
        match act {
            Act::Cast { .. } if game.is_open() => {}
            Act::Cast { npc, player } => {
                let roles = [("npc", &mut game.npc, npc), ("player", &mut game.player, player)];
                for (role, old, new) in roles.into_iter().filter(|(_, old, new)| old != new) {
                    old.clone_from(new);
                    rows.push(format!("{role} {}", spell_name(new)));
                }
            }
            Act::Start(at) => {
                game.start(at)?;
                rows.push(format!("talk {}", spell_name(at)));
            }
            Act::Roll(rolls) => {
                let spelled: Vec<_> = rolls.iter().map(u64::to_string).collect();
                rows.push(format!("roll {}", spelled.join(", ")).trim_end().into());
                game.rolls = Some(rolls.clone());
            }
            Act::Choose(choice) => {
                rows.extend(game.menu().get(*choice).map(|choice| choice.pick_row()));
                game.choose(*choice)?;
            }
            Act::Set(name, value) => {
                game.set(name, value.clone())?;
                rows.push(assignment("set", name, value));
            }
            Act::Stop => {
                game.stop();
                rows.push("stop".into());
            }
            Act::Load(save) => {
                game.load(save)?;
                rows.push(format!("load {save}"));
            }
            Act::Next | Act::Answer(_) => {}
        }
        if matches!(act, Act::Next) || game.repeats() {
            let mut answers = answers_at_start(&acts[index + 1..]);
            game.step(&mut |_, _| answers.next(), &mut out)?;
        }
    }
    let variables = game.variables().into_iter();
    let changed = variables.filter(|(name, value)| first_values.get(name) != Some(value));
    out.rows.extend(changed.map(|(name, value)| assignment("expect", &name, &value)));
    out.rows.pop_if(|row| row.is_empty());
    Ok(out.rows.iter().flat_map(|row| [row, "\n"]).collect())
}

/// It makes no difference whether a variable is set just before an answer or just after.
fn answers_at_start(acts: &[Act]) -> impl Iterator<Item = Value<'static>> {
    let acts = acts.iter().filter(|act| !matches!(act, Act::Set(..)));
    acts.map_while(|act| if let Act::Answer(answer) = act { Some(answer.clone()) } else { None })
}
