use super::{ModArgs, Subject};
use crate::options::PlayOptions;
use crate::report::Failure;
use crate::{player, protocol};

/// Play a story in the terminal, or host it over a pipe
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  chinwag play my-story --watch
  chinwag play my-story --at inn.hub --set gold=20 --seed 7
  chinwag play game.wagc --mod dragons
  echo '{\"do\":\"start\"}' | chinwag play my-story --json")]
pub struct Args {
    #[command(flatten)]
    subject: Subject,

    #[command(flatten)]
    options: PlayOptions,

    #[command(flatten)]
    mods: ModArgs,

    /// Let another program be the game: one JSON request a line in, one reply a line out
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let loader = args.subject.loader(args.mods.mods).in_language(args.options.lang.clone());
    let loader = loader.starting_at(args.subject.start()?);
    if args.json { protocol::run(loader, args.options) } else { player::run(loader, args.options) }
}
