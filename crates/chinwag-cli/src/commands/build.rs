use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use chinwag::Package;
use chinwag_project::files::{has_extension, identity, path_within, write_file};
use chinwag_project::{COMPILED, LANGUAGE, SCRIPT, compiled_beside, mod_name};
use chinwag_syntax::Diagnostic;
use chinwag_web::{Page, Parts};

use super::Subject;
use crate::report::{Failure, ReportArgs, counted, gather};

/// Compile a project for a game to load, or into a web page
#[derive(clap::Args)]
#[command(after_help = "\
Scripts must be stamped first, with `chinwag fmt`.

Examples:
  chinwag build my-story -o game.wagc
  chinwag build my-story --modules -o dialogue
  chinwag build my-story --html -o story.html
  chinwag build dragons --game game.wagc -o dragons.wagc")]
pub struct Args {
    #[command(flatten)]
    subject: Subject,

    /// The .wagc file to write; with --modules, the folder; with --html, the page
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,

    /// Write one file for each module, and leave the folder's other files alone
    #[arg(long)]
    modules: bool,

    /// Write one web page that plays the story, and needs no other file and no network
    #[arg(long, conflicts_with = "modules")]
    html: bool,

    /// The page's title [default: the name of the project's folder or file]
    #[arg(long, value_name = "TEXT", requires = "html", conflicts_with = "modules")]
    title: Option<String>,

    #[command(flatten)]
    report: ReportArgs,
}

pub fn run(args: Args) -> Result<(), Failure> {
    args.report.run(|report| {
        let page_parts = args.html.then(|| page_parts(&args.output)).transpose()?;
        let mut loader = args.subject.loader(Vec::new());
        let mut build = loader.load()?;
        args.subject.hold_to_game(&mut build)?;
        let Some(story) = build.story else { return Err(Failure(build.diagnostics)) };
        report.diagnostics = build.diagnostics;
        let unstamped = loader.compiler().unstamped(args.subject.mod_name()?.as_deref());
        if !unstamped.is_empty() {
            return Err(Failure(unstamped));
        }

        let (translations, mistakes) = loader.translations(None);
        if mistakes.iter().any(Diagnostic::is_error) {
            return Err(Failure(mistakes));
        }
        report.diagnostics.extend(mistakes);

        let mut outputs = match (build.mods.pop(), args.modules) {
            _ if let Some(parts) = &page_parts => {
                let languages = translations.iter();
                let page = parts.html(&Page {
                    title: &args.title.map_or_else(|| mod_name(&args.subject.path.path), Ok)?,
                    story: &story.to_bytes(),
                    source_language: loader.compiler().source_language().unwrap_or("und"),
                    languages: languages
                        .map(|it| (it.mod_name.as_deref(), it.language.as_bytes()))
                        .collect(),
                });
                vec![(args.output.clone(), page.into_bytes())]
            }
            (Some(own), true) => loose_modules(&own.package, &args.output)?,
            (None, true) => loose_modules(&build.game, &args.output)?,
            (Some(own), false) => vec![(args.output.clone(), own.package.to_bytes())],
            (None, false) => vec![(args.output.clone(), story.to_bytes())],
        };
        let own = args.subject.mod_name()?;
        for translation in translations.into_iter().filter(|it| !args.html && it.mod_name == own) {
            let name = format!("{}.{LANGUAGE}", translation.language.tag());
            let path = if args.modules {
                path_within(&args.output, &name)?
            } else {
                args.output.with_extension(name)
            };
            outputs.extend(translation.bytes.map(|bytes| (path, bytes)));
        }
        let inputs = loader.files().iter().map(|path| identity(path)).collect();
        gather(outputs.iter().map(|(path, _)| admit(path, &inputs)))?;
        for (path, bytes) in &outputs {
            // A file that stays as it is gives a game's own build no reason to run again.
            if !holds(path, bytes) {
                write_file(path, bytes)?;
            }
            report.files.push(path.clone());
        }
        if !args.html {
            report.diagnostics.extend(stray_languages(&args.output, &report.files));
        }
        let size = counted(outputs.iter().map(|(_, bytes)| bytes.len()).sum(), "byte");
        Ok(format!("Built {}: {}, {size}.", args.output.display(), counted(outputs.len(), "file")))
    })
}

/// They are not deleted, since nothing tells a dropped language from a translator's own build.
fn stray_languages(output: &Path, written: &[PathBuf]) -> Vec<Diagnostic> {
    let written: HashSet<_> = written.iter().map(|path| identity(path)).collect();
    let strays = compiled_beside(output).into_iter().filter(|it| !written.contains(&identity(it)));
    let warning = |path: PathBuf| {
        let cause = "the project has no such language, but this file is still loaded with it";
        Diagnostic::warning(None, format!("{}: {cause}", path.display()))
            .with_help("if you have dropped the language, delete the file")
    };
    strays.map(warning).collect()
}

fn page_parts(output: &Path) -> Result<Parts, Failure> {
    if !has_extension(output, "html") && !has_extension(output, "htm") {
        let failure = Failure::about(output, "a browser would not open this as a page");
        return Err(failure.with_help("give `-o` a name that ends in .html"));
    }
    let cause = "this chinwag was built without its web player";
    Parts::built().map_err(|advice| Failure::about(output, cause).with_help(advice))
}

fn loose_modules(package: &Package, folder: &Path) -> Result<Vec<(PathBuf, Vec<u8>)>, Failure> {
    gather(package.modules.iter().map(|module| {
        let alone = Package { modules: vec![module.clone()], start: package.start.clone() };
        Ok((path_within(folder, &format!("{}.{COMPILED}", module.name()))?, alone.to_bytes()))
    }))
}

fn admit(output: &Path, inputs: &HashSet<PathBuf>) -> Result<(), Failure> {
    let (cause, help) = if inputs.contains(&identity(output)) {
        ("the build reads this file, so it will not overwrite it", "give `-o` another name")
    } else if has_extension(output, SCRIPT) {
        ("this is a script's name", "a compiled file's name ends in .wagc")
    } else if output.is_dir() {
        ("this is a folder", "give `-o` a file's name, or add `--modules`")
    } else {
        return Ok(());
    };
    Err(Failure::about(output, cause).with_help(help))
}

fn holds(path: &Path, bytes: &[u8]) -> bool {
    fs::metadata(path).is_ok_and(|old| old.len() == bytes.len() as u64)
        && fs::read(path).is_ok_and(|old| old == bytes)
}
