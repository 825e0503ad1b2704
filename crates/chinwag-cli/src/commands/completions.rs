use clap::CommandFactory;
use clap_complete::Shell;

use crate::Cli;
use crate::report::{Failure, print};

/// Print a script that teaches a shell to complete chinwag's commands
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  source <(chinwag completions bash)
  chinwag completions fish > ~/.config/fish/completions/chinwag.fish")]
pub struct Args {
    shell: Shell,
}

pub fn run(args: Args) -> Result<(), Failure> {
    // The generator panics if it cannot write, so it never gets the pipe itself.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "chinwag", &mut script);
    print(script)
}
