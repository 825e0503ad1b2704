use chinwag_project::{host_uses, project_for, statements_in};

use super::spelling::Proofreader;
use super::{ModArgs, Subject};
use crate::report::{Failure, ReportArgs, counted};

/// Report every error and warning in a project
#[derive(clap::Args)]
#[command(after_help = "\
Warnings alone leave the exit status at 0.

Examples:
  chinwag check my-story
  chinwag check my-story --spelling
  chinwag check my-story --mod dragons --mod ghosts
  chinwag check dragons --game game.wagc")]
pub struct Args {
    #[command(flatten)]
    subject: Subject,

    #[command(flatten)]
    mods: ModArgs,

    /// Also check the spelling of what players read; an unknown word is an error
    #[arg(long)]
    spelling: bool,

    #[command(flatten)]
    report: ReportArgs,
}

pub fn run(args: Args) -> Result<(), Failure> {
    args.report.run(|report| {
        let mut loader = args.subject.loader(args.mods.mods.clone());
        let mut build = loader.load()?;
        args.subject.hold_to_game(&mut build)?;
        report.diagnostics = build.diagnostics;
        let mut host = host_uses(&statements_in(&args.subject.project())?);
        if let Some(story) = &build.story {
            chinwag_stand_in::for_story(story).add_uses(story, &mut host);
            let only_mod = args.subject.mod_name()?;
            report.diagnostics.extend(loader.compiler().lints(story, &host, only_mod.as_deref()));
            report.diagnostics.extend(super::voice::changed_keys(&args.subject, &loader, story)?);
            let (translations, mistakes) = loader.translations(None);
            report.diagnostics.extend(mistakes);
            if !translations.is_empty() {
                report
                    .diagnostics
                    .extend(loader.compiler().untranslatable(story, only_mod.as_deref()));
            }
        }
        let packages = build.mods.iter().map(|added| &added.package).chain([&build.game]);
        let modules = packages.map(|package| package.modules.len()).sum();
        let closing = format!("No errors in {}.", counted(modules, "module"));
        if !args.spelling {
            return Ok(closing);
        }
        let (mut reader, compiler) = (Proofreader::default(), loader.compiler());
        let (project, modules) = (args.subject.project(), &build.game.modules[..]);
        if let Some(game) = &args.subject.game {
            reader.check(compiler, &project, Some((&project_for(game), modules)), report)?;
        } else {
            reader.check(compiler, &project, None, report)?;
            for path in &args.mods.mods {
                reader.check(compiler, path, Some((&project, modules)), report)?;
            }
        }
        Ok(format!("{closing} {}", reader.conclude(report)))
    })
}
