mod ledger;
mod page;
mod recordings;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use chinwag::{Cast, Package, Talk, World};
use chinwag_loc::{Shortfall, Status, pseudo};
use chinwag_project::files::{Kind, Target, Turn, has_extension, identity, path_within};
use chinwag_project::{COMPILED, LANGUAGE, SCRIPT, compiled_beside};
use chinwag_syntax::Diagnostic;
use chinwag_web::{Page, Parts};
use serde_json::json;

use super::Subject;
use crate::report::{Failure, Report, ReportArgs, counted, gather};
use ledger::Ledger;

const STORY_FILE: Kind =
    Kind { noun: "a compiled file", extension: COMPILED, recognises: |it| it.starts_with(b"WAGC") };
const LANGUAGE_FILE: Kind =
    Kind { noun: "a language file", extension: LANGUAGE, recognises: |it| it.starts_with(b"WAGL") };
const PAGE: Kind =
    Kind { noun: "a page that was built", extension: "html", recognises: Page::is_one };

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

    /// Write one file for each module, and remove those of modules that are gone
    #[arg(long)]
    modules: bool,

    /// Write one web page that plays the story, and needs no other file and no network
    #[arg(long, conflicts_with = "modules")]
    html: bool,

    /// The page's title [default: the name of the project's folder or file]
    #[arg(long, value_name = "TEXT", requires = "html", conflicts_with = "modules")]
    title: Option<String>,

    /// Where the page starts: a module (orloth), section (orloth.hub) or statement (orloth@greeting)
    #[arg(long, value_name = "PLACE", requires = "html", conflicts_with = "modules")]
    at: Option<String>,

    /// Put the recordings in this folder into the page; a translation's are in DIR/LANGUAGE
    #[arg(long, value_name = "DIR", requires = "html", conflicts_with = "modules")]
    audio: Option<PathBuf>,

    #[command(flatten)]
    report: ReportArgs,
}

pub fn run(args: Args) -> Result<(), Failure> {
    args.report.run(|report| {
        let page_parts = args.html.then(|| page_parts(&args.output)).transpose()?;
        // Loose modules must agree on the start, however they were built.
        let start = args.subject.start()?.filter(|_| !args.modules);
        let mut loader = args.subject.loader(Vec::new()).starting_at(start.clone());
        let mut build = loader.load()?;
        args.subject.hold_to_game(&mut build)?;
        let Some(story) = &build.story else { return Err(Failure(build.diagnostics)) };
        report.diagnostics = std::mem::take(&mut build.diagnostics);
        if let Some(start) = start.filter(|_| args.html || args.subject.game.is_none()) {
            let help = format!("give the project's folder: `{}`", args.subject.project().display());
            Talk::start(&World::new(story, 0), &start, Cast::default())
                .map_err(|cause| Failure::from(cause).with_help(help))?;
        }
        let unstamped = loader.compiler().unstamped(args.subject.mod_name()?.as_deref());
        if !unstamped.is_empty() {
            return Err(Failure(unstamped));
        }

        let (translations, mistakes) = loader.translations(None);
        if mistakes.iter().any(Diagnostic::is_error) {
            return Err(Failure(mistakes));
        }
        report.diagnostics.extend(mistakes);
        report.diagnostics.extend(super::voice::changed_keys(&args.subject, &loader, story)?);
        let own = args.subject.mod_name()?;
        let own_languages =
            translations.iter().filter(|it| it.mod_name == own && it.bytes.is_some());
        let statuses = Vec::from_iter(own_languages.map(|it| (it.language.tag(), &*it.statuses)));
        if !statuses.is_empty() {
            report.diagnostics.extend(loader.compiler().untranslatable(story, own.as_deref()));
        }
        report_shortfalls(&statuses, loader.compiler().source_language().unwrap_or("und"), report);

        let built = page::Built {
            compiler: loader.compiler(),
            build: &build,
            story,
            translations: &translations,
        };
        let warnings = &mut report.diagnostics;
        let audio =
            args.audio.as_ref().map(|it| recordings::of(it, &args.subject, &built, warnings));
        let audio = audio.transpose()?.unwrap_or_default();
        let page = page_parts.map(|parts| page::html(&args, &parts, &built, &audio, warnings));
        let mut outputs = match (build.mods.last(), args.modules) {
            _ if let Some(page) = page => vec![(args.output.clone(), page?.into_bytes())],
            (Some(own), true) => loose_modules(&own.package, &args)?,
            (None, true) => loose_modules(&build.game, &args)?,
            (Some(own), false) => vec![(args.output.clone(), own.package.to_bytes())],
            (None, false) => vec![(args.output.clone(), story.to_bytes())],
        };
        let stories = outputs.len();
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
        let target = |index: usize| {
            let kind = if args.html { &PAGE } else { &STORY_FILE };
            admit(&outputs[index].0, if index < stories { kind } else { &LANGUAGE_FILE }, &inputs)
        };
        let _turn = args.modules.then(|| Turn::in_new_folder(&args.output)).transpose()?;
        gather((0..outputs.len()).map(|index| target(index).map(drop)))?;
        // First, since to some file systems a file that goes and one that comes may be the same.
        if args.modules {
            report.diagnostics.extend(clear_folder(&args, &outputs, &inputs)?);
        }
        for (index, (path, bytes)) in outputs.iter().enumerate() {
            target(index)?.write(bytes.as_slice())?;
            report.files.push(path.clone());
        }
        if !args.html && !args.modules {
            report.diagnostics.extend(stray_languages(&args.output, &report.files));
        }
        let size = counted(outputs.iter().map(|(_, bytes)| bytes.len()).sum(), "byte");
        let sounds = match audio.sounds.len() {
            0 => String::new(),
            count => format!(", with {}", counted(count, "recording")),
        };
        Ok(format!(
            "Built {}: {}, {size}{sounds}.",
            args.output.display(),
            counted(outputs.len(), "file")
        ))
    })
}

/// Removes the files that the project no longer makes, and notes those that it does.
fn clear_folder(
    args: &Args,
    outputs: &[(PathBuf, Vec<u8>)],
    inputs: &HashSet<PathBuf>,
) -> Result<Vec<Diagnostic>, Failure> {
    let mut ledger = Ledger::open(&args.output, &args.subject.project())?;
    // One script says nothing of which others there are.
    let is_part = has_extension(&args.subject.path.path, SCRIPT);
    let mut warnings = if is_part { Vec::new() } else { ledger.clear(outputs, inputs)? };
    warnings.extend(ledger.write(outputs)?);
    Ok(warnings)
}

fn report_shortfalls(languages: &[(&str, &[Status])], source_language: &str, report: &mut Report) {
    let mut described = Vec::new();
    for &(language, _) in languages.iter().filter(|(tag, _)| !pseudo::is_pseudo(tag)) {
        let shortfall = Shortfall::of(language, source_language, languages);
        let Shortfall { stale, missing } = shortfall;
        described.push(json!({"language": language, "stale": stale, "missing": missing}));
        if shortfall.total() > 0 {
            let texts = counted(shortfall.total(), "text");
            let message = format!(
                "`{language}` ships with {texts} in the source language: {stale} stale, {missing} missing"
            );
            let help = "`chinwag loc status` lists them, and with `--check` fails on them";
            report.diagnostics.push(Diagnostic::warning(None, message).with_help(help));
        }
    }
    report.fields.insert("languages".into(), described.into());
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

/// A script that is named alone gives only its own.
fn loose_modules(package: &Package, args: &Args) -> Result<Vec<(PathBuf, Vec<u8>)>, Failure> {
    let (folder, member) = (&args.output, args.subject.member());
    let modules = package.modules.iter();
    let wanted = modules.filter(|it| member.as_ref().is_none_or(|own| own.module == it.name()));
    gather(wanted.map(|module| {
        let alone = Package { modules: vec![module.clone()], start: package.start.clone() };
        Ok((path_within(folder, &format!("{}.{COMPILED}", module.name()))?, alone.to_bytes()))
    }))
}

fn admit(output: &Path, kind: &Kind, inputs: &HashSet<PathBuf>) -> Result<Target, Failure> {
    let (cause, help) = if inputs.contains(&identity(output)) {
        ("the build reads this file, so it will not overwrite it", "give `-o` another name")
    } else if output.is_dir() {
        ("this is a folder", "give `-o` a file's name, or add `--modules`")
    } else {
        return Target::of_kind(output, kind);
    };
    Err(Failure::about(output, cause).with_help(help))
}
