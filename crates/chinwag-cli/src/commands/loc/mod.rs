//! Files for translators, out and back in.

mod export;
mod import;
mod project;
mod status;

use std::path::Path;

use chinwag_loc::Format;
use chinwag_project::files::has_extension;

use crate::report::Failure;

/// Send text to translators, take it back, and see what is left
#[derive(clap::Args)]
#[command(after_help = "\
A project keeps each language in locales/LANG.po. Scripts must be stamped, with `chinwag fmt`.

Examples:
  chinwag loc export my-story --lang de -o de.xlsx
  chinwag loc import my-story de.xlsx --lang de
  chinwag loc export my-story -o my-story.pot
  chinwag loc status my-story --check")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Export(export::Args),
    Import(import::Args),
    Status(status::Args),
}

pub fn run(args: Args) -> Result<(), Failure> {
    match args.command {
        Command::Export(args) => export::run(args),
        Command::Import(args) => import::run(args),
        Command::Status(args) => status::run(args),
    }
}

fn format_of(path: &Path) -> Result<Format, Failure> {
    let known = Format::EXTENSIONS.iter().find(|(extension, _)| has_extension(path, extension));
    known.map(|&(_, format)| format).ok_or_else(|| {
        let extensions = Format::EXTENSIONS.map(|(extension, _)| extension).join(", .");
        Failure::about(path, "this is not a kind of translation file")
            .with_help(format!("save it as one of these: .{extensions}"))
    })
}

/// A language becomes a file's name, so it may hold nothing that leads to another folder.
pub fn language_tag(typed: &str) -> Result<String, &'static str> {
    let is_part = |part: &str| {
        (1..=8).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_alphanumeric())
    };
    let typed = chinwag_compiler::locale::file_name(typed);
    let is_tag = typed.split(['-', '_']).all(is_part);
    if is_tag { Ok(typed) } else { Err("write a language tag, such as de or pt-BR") }
}
