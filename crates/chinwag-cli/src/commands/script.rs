use std::path::PathBuf;

use chinwag_production::{Layout, Screenplay};
use chinwag_project::files::{Kind, Target, has_extension};
use chinwag_project::{Loader, mod_name, project_for};
use chinwag_syntax::did_you_mean;

use super::{ImportArgs, ModArgs, PathArg};
use crate::report::{Failure, ReportArgs, counted};

type Format = (Kind, fn(&Screenplay) -> String);

const FORMATS: [Format; 2] = [
    (
        Kind { noun: "a screenplay", extension: "html", recognises: Screenplay::is_html },
        Screenplay::html,
    ),
    (
        Kind {
            noun: "a screenplay as `chinwag script` wrote it",
            extension: "fountain",
            recognises: Screenplay::is_fountain,
        },
        Screenplay::fountain,
    ),
];

/// Write the story as a screenplay, for reviewers and actors to read
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  chinwag script my-story -o my-story.html
  chinwag script my-story -o my-story.fountain
  chinwag script my-story --character Baker --lang de -o baker.html")]
pub struct Args {
    #[command(flatten)]
    path: PathArg,

    /// A page to read or print (.html), or a file for screenwriting programs (.fountain)
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,

    /// Keep only the scenes in which this character speaks
    #[arg(long, value_name = "NAME")]
    character: Option<String>,

    /// Write out every use of a module, and not only what differs in each
    #[arg(long)]
    full: bool,

    /// Use a translation, such as de
    #[arg(long, value_name = "LANGUAGE")]
    lang: Option<String>,

    /// The heading [default: the project's name]
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,

    #[command(flatten)]
    mods: ModArgs,

    #[command(flatten)]
    import: ImportArgs,

    #[command(flatten)]
    report: ReportArgs,
}

pub fn run(args: Args) -> Result<(), Failure> {
    args.report.run(|report| {
        let format = FORMATS.iter().find(|(kind, _)| has_extension(&args.output, kind.extension));
        let (kind, write) = format.ok_or_else(|| {
            Failure::about(&args.output, "a screenplay cannot have this name")
                .with_help("end the name in .html or .fountain")
        })?;
        let mut target = Target::of_kind(&args.output, kind)?;
        let mut loader = Loader::new(args.path.path.clone(), args.mods.mods.clone())
            .importing(args.import.options())
            .in_language(args.lang.clone());
        let story;
        (story, report.diagnostics) = loader.story()?;
        if let Some(tag) = args.lang.as_ref().filter(|_| story.translations().next().is_none()) {
            return Err(Failure::new(format!("--lang: there is no translation into `{tag}`")));
        }
        let title =
            args.title.clone().map_or_else(|| mod_name(&project_for(&args.path.path)), Ok)?;
        let layout = Layout {
            title: &title,
            source_language: loader.compiler().source_language().unwrap_or_default(),
            character: args.character.as_deref(),
            is_full: args.full,
        };
        let notes = loader.compiler().notes(&story);
        let screenplay = Screenplay::of(&story, &notes, layout).map_err(|cast| {
            let name = layout.character.unwrap_or_default();
            let meant = did_you_mean(name, cast.iter().map(String::as_str));
            Failure::new(format!("--character: `{name}` has no lines"))
                .with_help(meant.unwrap_or("`chinwag stats` lists those who do".into()))
        })?;
        target.write(write(&screenplay))?;
        report.files.push(args.output.clone());
        report.fields.insert("scenes".into(), screenplay.scene_count().into());
        Ok(format!(
            "Wrote {} to {}.",
            counted(screenplay.scene_count(), "scene"),
            args.output.display()
        ))
    })
}
