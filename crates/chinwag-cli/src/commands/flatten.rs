use std::io::{self, IsTerminal};

use chinwag_compiler::ShownIds;
use chinwag_project::Loader;

use super::ModArgs;
use crate::report::{Failure, print, printable, show};

/// Print a module as it plays: one script, with all its uses and overrides in place
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  chinwag flatten my-story orloth
  chinwag flatten my-story orloth.gossip --ids
  chinwag flatten my-story orloth --mod dragons > orloth-with-dragons.wag")]
pub struct Args {
    /// A project folder, a .wag script or a foreign file
    path: std::path::PathBuf,

    /// A module (orloth), or one of its uses (orloth.gossip)
    module: String,

    /// Show every statement's id, and the name by which an override reaches it
    #[arg(long)]
    ids: bool,

    #[command(flatten)]
    mods: ModArgs,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let mut loader = Loader::new(args.path, args.mods.mods);
    let (story, warnings) = loader.story()?;
    let ids = if args.ids { ShownIds::All } else { ShownIds::Needed };
    let flat = loader.compiler().flatten(&story, &args.module, ids).map_err(|error| *error)?;
    show(&[warnings, flat.warnings].concat());
    if io::stdout().is_terminal() {
        print(String::from_iter(flat.text.lines().flat_map(|row| [printable(row), "\n".into()])))
    } else {
        print(flat.text)
    }
}
