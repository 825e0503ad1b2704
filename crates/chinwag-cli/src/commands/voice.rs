use std::collections::HashMap;
use std::path::{Path, PathBuf};

use chinwag::format::language_tag;
use chinwag::{Location, Story};
use chinwag_compiler::Compiler;
use chinwag_loc::sheet::{to_csv, to_xlsx};
use chinwag_loc::voice::{self, Audit, Casting, Concern, Manifest, Script, Take, Wanted};
use chinwag_project::files::{has_extension, path_within, read_text, write_file};
use chinwag_project::{Loader, mod_name};
use chinwag_syntax::{Diagnostic, Place};
use serde_json::json;
use walkdir::WalkDir;

use super::{ImportArgs, ModArgs, PathArg};
use crate::report::{Failure, Report, ReportArgs, counted, gather};

const AUDIO: [&str; 12] =
    ["wav", "ogg", "oga", "opus", "mp3", "flac", "m4a", "aac", "aif", "aiff", "wem", "lmp"];

/// Write a recording script for each actor, and check the recordings
#[derive(clap::Args)]
#[command(after_help = "\
Scripts must be stamped first, with `chinwag fmt`.

Examples:
  chinwag voice my-story -o booth
  chinwag voice my-story --audio audio
  chinwag voice my-story --audio audio --accept bakery/greeting.Baker")]
pub struct Args {
    #[command(flatten)]
    path: PathArg,

    /// Write each actor's script into this folder, as .xlsx, .csv and .html
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,

    /// List the recordings in this folder that are missing, orphaned or made for older text
    #[arg(long, value_name = "DIR")]
    audio: Option<PathBuf>,

    /// Take this key's recording to be of today's text (repeatable)
    #[arg(long, value_name = "KEY", requires = "audio")]
    accept: Vec<String>,

    /// Take every recording to be of today's text
    #[arg(long, requires = "audio")]
    accept_all: bool,

    /// Write nothing, and fail if a recording is missing or made for older text
    #[arg(long, requires = "audio", conflicts_with_all = ["output", "accept", "accept_all"])]
    check: bool,

    /// The list of texts that were recorded [default: voice.jsonl in the project]
    #[arg(long, value_name = "FILE")]
    manifest: Option<PathBuf>,

    /// Use a translation, such as de
    #[arg(long, value_name = "LANGUAGE")]
    lang: Option<String>,

    /// Someone that the game names as `npc` (repeatable)
    #[arg(long = "npc", value_name = "NAME")]
    npcs: Vec<String>,

    /// Someone that the game names as `player` (repeatable)
    #[arg(long = "player", value_name = "NAME")]
    players: Vec<String>,

    /// Someone that the game gives to a variable of type `speaker` (repeatable)
    #[arg(long = "speaker", value_name = "NAME")]
    speakers: Vec<String>,

    #[command(flatten)]
    mods: ModArgs,

    #[command(flatten)]
    import: ImportArgs,

    #[command(flatten)]
    report: ReportArgs,
}

pub fn run(args: Args) -> Result<(), Failure> {
    args.report.run(|report| {
        let mut loader = Loader::new(args.path.path.clone(), args.mods.mods.clone())
            .importing(args.import.options())
            .in_language(args.lang.clone());
        let story;
        (story, report.diagnostics) = loader.story()?;
        if let Some(tag) = args.lang.as_ref().filter(|tag| loader.languages(tag).0.is_empty()) {
            return Err(Failure::new(format!("--lang: there is no translation into `{tag}`")));
        }
        let language = story.language().unwrap_or_default();
        let takes = args.takes(&story, loader.compiler(), report)?;
        let scripts = voice::scripts(&story, &takes);
        describe(&scripts, report);
        let actors = counted(scripts.len(), "actor");
        let mut closing = format!("{} for {actors}.", counted(takes.len(), "recording"));
        if args.output.is_none() && args.audio.is_none() {
            return Ok(closing + " Write their scripts with `-o DIR`.");
        }

        let (path, wanted) = (args.manifest_path(), Wanted::of(&takes));
        let before = read_manifest(&path)?;
        let mut manifest = before.clone();
        let audit = args.audio.as_ref().map(|folder| args.audit(folder, &wanted, &mut manifest));
        let audit = audit.transpose()?;
        let mut outputs = Vec::new();
        if let Some(folder) = &args.output {
            manifest.note_export(&wanted, audit.as_ref());
            outputs = gather(scripts.iter().map(|it| files_of(it, folder, language)))?.concat();
            closing += &format!(" The scripts are in {}.", folder.display());
        }
        // The manifest goes first, so that no script is handed out without its texts on record.
        if manifest != before && !args.check {
            write_file(&path, manifest.to_text())
                .map_err(|failure| failure.with_help("keep it elsewhere with `--manifest FILE`"))?;
            report.files.push(path);
        }
        for (path, bytes) in outputs {
            write_file(&path, bytes)?;
            report.files.push(path);
        }
        if let Some(audit) = audit {
            closing += &list(&audit, report);
            if args.check && audit.missing.len() + audit.outdated.len() > 0 {
                report.closing = Some(closing);
                return Err(Failure::new("some recordings are missing or made for older text"));
            }
        }
        Ok(closing)
    })
}

impl Args {
    fn takes(
        &self,
        story: &Story,
        compiler: &Compiler,
        report: &mut Report,
    ) -> Result<Vec<Take>, Failure> {
        let mods = gather(self.mods.mods.iter().map(|path| mod_name(path)))?;
        let origins = || [None].into_iter().chain(mods.iter().map(|name| Some(name.as_str())));
        let unstamped = Vec::from_iter(origins().flat_map(|origin| compiler.unstamped(origin)));
        if !unstamped.is_empty() {
            return Err(Failure(unstamped));
        }
        let mut notes = HashMap::new();
        for origin in origins() {
            let prefix = origin.map(|name| format!("{name}:")).unwrap_or_default();
            let noted = compiler.texts(origin).into_iter().filter(|text| !text.notes.is_empty());
            notes.extend(noted.map(|text| (format!("{prefix}{}", text.key), text.notes.join(" "))));
        }
        let Self { npcs, players, speakers, .. } = self;
        let casting =
            Casting { npcs: npcs.clone(), players: players.clone(), speakers: speakers.clone() };
        let note = |module: &str, id: &str| notes.get(&format!("{module}@{id}")).cloned();
        let plan = voice::plan(story, &casting, &note);
        report.diagnostics.extend(plan.concerns.into_iter().map(|it| warning(it, compiler)));
        Ok(plan.takes)
    }

    fn manifest_path(&self) -> PathBuf {
        let project = &self.path.path;
        let language = self.lang.as_ref().map(|tag| language_tag::key(tag) + ".");
        let name = format!("voice.{}jsonl", language.unwrap_or_default());
        match &self.manifest {
            Some(path) => path.clone(),
            None if project.is_dir() => project.join(name),
            None => project.with_extension(name),
        }
    }

    fn audit(
        &self,
        folder: &Path,
        wanted: &Wanted,
        manifest: &mut Manifest,
    ) -> Result<Audit, Failure> {
        let files = recordings(folder)?;
        let mut accepted = self.accept.clone();
        if self.accept_all {
            accepted.extend(manifest.audit(wanted, &files).outdated.into_iter().map(|it| it.key));
        }
        gather(accepted.iter().map(|key| {
            manifest.accept(wanted, key).then_some(()).ok_or_else(|| {
                Failure::new(format!("--accept: no line has the voice key `{key}`"))
                    .with_help("give the key as it is listed, with no extension")
            })
        }))?;
        Ok(manifest.audit(wanted, &files))
    }
}

fn warning(Concern { location, message, help, other }: Concern, compiler: &Compiler) -> Diagnostic {
    let place = |location: &Location| compiler.place(location);
    let message =
        if place(&location).is_some() { message } else { format!("{location}: {message}") };
    let mut warning = Diagnostic::warning(place(&location), message).with_help(help);
    warning.related.extend(other.as_ref().and_then(place).map(|it| (it, "the other one".into())));
    warning
}

fn read_manifest(path: &Path) -> Result<Manifest, Failure> {
    if !path.exists() {
        return Ok(Manifest::default());
    }
    let file = read_text(path)?;
    Manifest::parse(&file.text).map_err(|(line, cause)| {
        let help = "keep one row for each key, with the text that its recording was made for";
        Diagnostic::error(Place::at_line(&file, line), cause).with_help(help).into()
    })
}

/// The audio files under a folder, by their paths in it.
fn recordings(folder: &Path) -> Result<Vec<String>, Failure> {
    if !folder.is_dir() {
        return Err(Failure::about(folder, "there is no such folder"));
    }
    let is_shown = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let mut files = Vec::new();
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name();
    for entry in walk.into_iter().filter_entry(is_shown) {
        let entry = entry.map_err(|cause| Failure::about(folder, cause))?;
        let path = entry.path().strip_prefix(folder).unwrap_or(entry.path());
        if entry.file_type().is_file() && AUDIO.iter().any(|it| has_extension(path, it)) {
            files.push(Vec::from_iter(path.iter().map(|part| part.to_string_lossy())).join("/"));
        }
    }
    Ok(files)
}

fn files_of(
    script: &Script,
    folder: &Path,
    language: &str,
) -> Result<Vec<(PathBuf, Vec<u8>)>, Failure> {
    let path = |extension: &str| path_within(folder, &format!("{}.{extension}", script.stem));
    let (sheet, book) = (script.sheet(), path("xlsx")?);
    let csv = to_csv(&sheet, b',');
    let xlsx = to_xlsx(&[sheet]).map_err(|cause| Failure::about(&book, cause))?;
    Ok(vec![(book, xlsx), (path("csv")?, csv), (path("html")?, script.page(language).into())])
}

fn describe(scripts: &[Script], report: &mut Report) {
    for script in scripts.iter().filter(|_| !report.is_json) {
        let (takes, words) = (counted(script.takes.len(), "recording"), script.words());
        report.afterword += &format!("{}: {takes}, {}\n", script.name, counted(words, "word"));
    }
    let row = |take: &&Take| {
        json!({
            "key": take.key, "text": take.text, "directions": take.directions,
            "cue": take.cue, "cue_speaker": take.cue_speaker,
            "file": take.location.file, "line": take.location.line,
        })
    };
    let actors = scripts.iter().filter(|_| report.is_json).map(|script| {
        json!({
            "character": script.speaker, "name": script.name, "script": script.stem,
            "words": script.words(), "rows": Vec::from_iter(script.takes.iter().map(row)),
        })
    });
    report.fields.insert("actors".into(), actors.collect());
}

/// Lists what is wrong with the audio, and returns a sentence that sums it up.
fn list(audit: &Audit, report: &mut Report) -> String {
    let Audit { current, missing, outdated, orphaned } = audit;
    report.fields.insert("audio".into(), json!(audit));
    let rows = &mut report.afterword;
    rows.extend(missing.iter().map(|key| format!("missing   {key}\n")));
    rows.extend(orphaned.iter().map(|file| format!("orphaned  {file}\n")));
    rows.extend(
        outdated
            .iter()
            .map(|it| format!("outdated  {}\n    was: {}\n    now: {}\n", it.key, it.was, it.now)),
    );
    if !outdated.is_empty() {
        *rows += "Once a line has been recorded again, say so with `--accept KEY`.\n";
    }
    let (missing, outdated, orphaned) = (missing.len(), outdated.len(), orphaned.len());
    format!(
        " Audio: {current} current, {missing} missing, {outdated} outdated, {orphaned} orphaned."
    )
}
