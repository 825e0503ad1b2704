//! How a play begins, whether in the terminal or over the protocol.

use std::str::FromStr;

use chinwag::{Cast, Error, Story, Talk, Value, World};
use chinwag_compiler::suggest_place;
use chinwag_playtest::typed::give_typed;
use chinwag_syntax::{Diagnostic, closest};

use crate::report::Failure;

/// The name under which a save holds a talk that was given none.
pub const UNNAMED_TALK: &str = "";

#[derive(clap::Args, Clone, Debug)]
pub struct PlayOptions {
    /// Where to start: a module (orloth), section (orloth.hub) or statement (orloth@greeting)
    #[arg(long, value_name = "PLACE")]
    pub at: Option<String>,

    /// The same seed and choices give the same play [default: random]
    #[arg(long, value_name = "NUMBER")]
    pub seed: Option<u64>,

    /// Play in a translation, such as de or pt-BR; qps is a pseudo-language
    #[arg(long, value_name = "LANGUAGE", conflicts_with = "record")]
    pub lang: Option<String>,

    /// Who is being talked to
    #[arg(long, value_name = "NAME", default_value = Cast::default().npc)]
    pub npc: String,

    /// Who is choosing
    #[arg(long, value_name = "NAME", default_value = Cast::default().player)]
    pub player: String,

    /// Give a variable a value first, such as gold=20 (repeatable)
    #[arg(long = "set", value_name = "NAME=VALUE")]
    pub sets: Vec<Assignment>,

    /// Start a Strife story holding an item, such as Coin=50 (repeatable)
    #[arg(long = "item", value_name = "NAME=COUNT", conflicts_with = "json")]
    pub items: Vec<Assignment>,

    /// Reload when a file is saved, and play on from the same line
    #[arg(long, conflicts_with = "json")]
    pub watch: bool,

    /// Write the play-through as a test, to a new .wagtest file
    #[arg(long, value_name = "FILE", conflicts_with_all = ["json", "watch"])]
    pub record: Option<std::path::PathBuf>,
}

impl PlayOptions {
    pub fn cast(&self) -> Cast<'_> {
        Cast { npc: &self.npc, player: &self.player }
    }

    /// A new playthrough, seeded, with every `--set` applied. It fails if `--at` is no place.
    pub fn world(&self, story: &Story) -> Result<World, Failure> {
        let mut world = World::new(story, self.seed.unwrap_or_else(|| fastrand::u64(..)));
        for set in &self.sets {
            if let Err(cause) = set.apply(|name, value| world.set_for(name, value, self.cast())) {
                let variables = world.variables(self.cast());
                let meant = closest(&set.name, variables.iter().map(|(name, _)| name.as_str()));
                let meant = meant.filter(|meant| *meant != set.name);
                let help = meant.map(|meant| format!("did you mean `{meant}`?"));
                let error = Diagnostic::error(None, format!("--set: {cause}"));
                return Err(Diagnostic { help, ..error }.into());
            }
        }
        if let Some(at) = &self.at
            && let Err(cause) = Talk::start(&world, at, self.cast())
        {
            let error = Diagnostic::error(None, cause.to_string());
            return Err(Diagnostic { help: suggest_place(story, at), ..error }.into());
        }
        Ok(world)
    }
}

/// `name=value`, as a person types it.
#[derive(Clone, Debug)]
pub struct Assignment {
    pub name: String,
    pub value: String,
}

impl FromStr for Assignment {
    type Err = &'static str;

    fn from_str(typed: &str) -> Result<Self, Self::Err> {
        match typed.split_once('=') {
            Some((name, value)) if !name.trim().is_empty() => {
                Ok(Self { name: name.trim().to_owned(), value: value.trim().to_owned() })
            }
            _ => Err("write a name, `=` and a value, such as gold=20"),
        }
    }
}

impl Assignment {
    /// Hands the value to `set`, as [`give_typed`] does.
    pub fn apply(
        &self,
        mut set: impl FnMut(&str, Value) -> Result<(), Error>,
    ) -> Result<(), Error> {
        give_typed(&self.value, |value| set(&self.name, value))
    }
}
