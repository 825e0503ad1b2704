//! One file for each command, and the arguments that several of them share.

pub mod build;
pub mod check;
pub mod completions;
pub mod flatten;
pub mod fmt;
pub mod import;
pub mod new;
pub mod play;
pub mod tree;

use std::path::PathBuf;

use crate::project::{Loader, mod_name};
use crate::report::Failure;

#[derive(clap::Args)]
pub struct PathArg {
    /// A project folder, a .wag script, a compiled .wagc or a folder of them, or a foreign file
    #[arg(default_value = ".")]
    path: PathBuf,
}

#[derive(clap::Args)]
pub struct ModArgs {
    /// Load a mod after the game: a folder, .wag or .wagc (repeatable; the later wins)
    #[arg(long = "mod", value_name = "PATH")]
    mods: Vec<PathBuf>,
}

/// The project that a command works on: a game, or a mod of one.
#[derive(clap::Args)]
pub struct Subject {
    #[command(flatten)]
    path: PathArg,

    /// Treat PATH as a mod of this game, which may be source or a compiled .wagc
    #[arg(long, value_name = "GAME")]
    game: Option<PathBuf>,
}

impl Subject {
    /// If the subject is a mod, it is loaded after `mods`.
    fn loader(&self, mut mods: Vec<PathBuf>) -> Loader {
        let path = self.path.path.clone();
        let Some(game) = self.game.clone() else { return Loader::new(path, mods) };
        mods.push(path);
        Loader::new(game, mods)
    }

    fn mod_name(&self) -> Result<Option<String>, Failure> {
        self.game.as_ref().map(|_| mod_name(&self.path.path)).transpose()
    }
}
