//! `chinwag lsp`.

use std::path::PathBuf;

use crate::report::Failure;

/// Serve a text editor, over standard input and output
#[derive(clap::Args)]
#[command(after_help = "\
Your editor starts this. It speaks the Language Server Protocol.

Examples:
  chinwag lsp
  chinwag lsp --game game.wagc")]
pub struct Args {
    /// Treat every other project as a mod of this game, which may be source or a compiled .wagc
    #[arg(long, value_name = "GAME")]
    game: Option<PathBuf>,

    // Some editors always pass it.
    #[arg(long, hide = true)]
    stdio: bool,
}

pub fn run(args: Args) -> Result<(), Failure> {
    chinwag_lsp::run(args.game)
}
