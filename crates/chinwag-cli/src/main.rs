//! The `chinwag` command: files, the terminal and pipes. The work is done in the other crates.

mod commands;
mod json;
mod listing;
mod options;
mod player;
mod protocol;
mod report;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use commands::{
    build, check, completions, diff, edit, flatten, fmt, ids, import, loc, new, play, strife, test,
    tree, verify, voice,
};

// It takes memory from the system in large pages, which keeps a vast project's time linear.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const AFTER_HELP: &str = "\
To begin:
  chinwag new my-story
  chinwag play my-story

Exit status: 0 fine, 1 the input has errors or a check failed, 2 wrong usage.";

/// Write, play, check and build dialogue for games.
#[derive(Parser)]
#[command(name = "chinwag", version, after_help = AFTER_HELP, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    New(new::Args),
    Edit(edit::Args),
    Play(play::Args),
    Check(check::Args),
    Test(test::Args),
    Verify(verify::Args),
    Fmt(fmt::Args),
    Rename(commands::rename::RenameArgs),
    Move(commands::rename::MoveArgs),
    Build(build::Args),
    Diff(diff::Args),
    Flatten(flatten::Args),
    Tree(tree::Args),
    Ids(ids::Args),
    Import(import::Args),
    Voice(voice::Args),
    Loc(loc::Args),
    Stats(commands::stats::Args),
    Script(commands::script::Args),
    Strife(strife::Args),
    Lsp(commands::lsp::Args),
    Completions(completions::Args),
}

fn main() -> ExitCode {
    let ran = match Cli::parse().command {
        Command::New(args) => new::run(args),
        Command::Edit(args) => edit::run(args),
        Command::Play(args) => play::run(args),
        Command::Check(args) => check::run(args),
        Command::Test(args) => test::run(args),
        Command::Verify(args) => verify::run(args),
        Command::Fmt(args) => fmt::run(args),
        Command::Rename(args) => commands::rename::rename(args),
        Command::Move(args) => commands::rename::relocate(args),
        Command::Build(args) => build::run(args),
        Command::Diff(args) => diff::run(args),
        Command::Flatten(args) => flatten::run(args),
        Command::Tree(args) => tree::run(args),
        Command::Ids(args) => ids::run(args),
        Command::Import(args) => import::run(args),
        Command::Voice(args) => voice::run(args),
        Command::Loc(args) => loc::run(args),
        Command::Stats(args) => commands::stats::run(args),
        Command::Script(args) => commands::script::run(args),
        Command::Strife(args) => strife::run(args),
        Command::Lsp(args) => commands::lsp::run(args),
        Command::Completions(args) => completions::run(args),
    };
    match ran {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            report::show(&failure.0);
            ExitCode::FAILURE
        }
    }
}
