use std::path::PathBuf;

use chinwag_editor::{Server, check_page};

use crate::report::Failure;

/// Open the editor in a browser: a graph, the text and a playtest
#[derive(clap::Args)]
#[command(after_help = "\
Every edit is written to the .wag files at once. Only this machine can connect, and only with the
token in the printed address.

Examples:
  chinwag edit my-story
  chinwag edit inn.wag --no-open --port 8080")]
pub struct Args {
    /// A project folder, an empty folder, or a .wag script
    #[arg(default_value = ".")]
    path: PathBuf,

    /// Treat PATH as a mod of this game, which may be source or a compiled .wagc
    #[arg(long, value_name = "GAME")]
    game: Option<PathBuf>,

    /// Only print the address
    #[arg(long)]
    no_open: bool,

    /// The port to listen on [default: the same for a project each time, if it is free]
    #[arg(long, value_name = "NUMBER")]
    port: Option<u16>,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let port = args.port.unwrap_or(0);
    let server = match &args.game {
        Some(game) => Server::open_mod(&args.path, game, port)?,
        None => Server::open(&args.path, port)?,
    };
    check_page()?;
    anstream::println!("The editor is at {}\nPress Ctrl-C to stop it.", server.address());
    if !args.no_open && open::that_detached(server.address_for_one_visit()?).is_err() {
        anstream::eprintln!("No browser could be started, so open that address yourself.");
    }
    server.run()
}
