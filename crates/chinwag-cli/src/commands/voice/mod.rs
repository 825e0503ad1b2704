mod audio;
mod booth;
mod keep;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use chinwag::view::language_tag;
use chinwag::{Location, Story};
use chinwag_compiler::Compiler;
use chinwag_project::files::{Kind, Target, Turn, decode};
use chinwag_project::{Loader, Member, mod_name, named_files, project_for};
use chinwag_syntax::{Diagnostic, Place};
use chinwag_voice::{Audio, Audit, Casting, Concern, Manifest, Moved, Script, Take, Wanted};
use serde_json::json;

pub use audio::recordings;
pub use keep::{changed_keys, keep_keys};

use super::{ImportArgs, ModArgs, PathArg};
use crate::report::{Failure, Report, ReportArgs, counted, gather};

const MANIFEST: Kind = Kind {
    noun: "a voice manifest",
    extension: "jsonl",
    // Reading it tells where it is wrong.
    recognises: |_| true,
};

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

    /// Write nothing, and fail if a recording is missing or may be of other words
    #[arg(long, requires = "audio", conflicts_with_all = ["output", "accept", "accept_all"])]
    check: bool,

    /// The list of texts that were recorded [default: voice.jsonl in the project]
    #[arg(long, value_name = "FILE")]
    manifest: Option<PathBuf>,

    /// Use a translation, such as de
    #[arg(long, value_name = "LANGUAGE")]
    lang: Option<String>,

    #[command(flatten)]
    cast: CastArgs,

    #[command(flatten)]
    mods: ModArgs,

    #[command(flatten)]
    import: ImportArgs,

    #[command(flatten)]
    report: ReportArgs,
}

/// The speakers that only the game knows.
#[derive(clap::Args)]
pub struct CastArgs {
    /// Someone that the game names as `npc` (repeatable)
    #[arg(long = "npc", value_name = "NAME")]
    npcs: Vec<String>,

    /// Someone that the game names as `player` (repeatable)
    #[arg(long = "player", value_name = "NAME")]
    players: Vec<String>,

    /// Someone that the game gives to a variable of type `speaker` (repeatable)
    #[arg(long = "speaker", value_name = "NAME")]
    speakers: Vec<String>,
}

impl CastArgs {
    pub fn casting(&self) -> Casting {
        let Self { npcs, players, speakers } = self;
        Casting { npcs: npcs.clone(), players: players.clone(), speakers: speakers.clone() }
    }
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
        let scripts = chinwag_voice::scripts(&story, &takes);
        describe(&scripts, report);
        let actors = counted(scripts.len(), "actor");
        let mut closing = format!("{} for {actors}.", counted(takes.len(), "recording"));
        if args.output.is_none() && args.audio.is_none() {
            return Ok(closing + " Write their scripts with `-o DIR`.");
        }

        let wanted = Wanted::of(&takes);
        let files = args.audio.as_deref().map(recordings).transpose()?;
        let (given, lang) = (&args.path.path, args.lang.as_deref());
        let path = args.manifest.clone().unwrap_or(manifest_of(&project_for(given), lang));
        let _turn = (!args.check).then(|| Turn::take(&path)).transpose()?;
        let mut target = Target::of_kind(&path, &MANIFEST)?;
        let before = read_manifest(&target)?;
        let mut manifest = before.clone();
        if args.manifest.is_none() {
            take_in_own(&mut manifest, given, lang)?;
        }
        let mut moved = manifest.moves(&story, &takes);
        files.iter().for_each(|files| manifest.follow_files(&takes, &mut moved, files));
        let unsettled = args.tell_moves(moved, &path, &mut manifest, loader.compiler(), report);
        let unaudited = if unsettled.is_empty() { Manifest::default() } else { manifest.clone() };
        manifest.follow_renames(&wanted);
        let audio = files.as_deref().map(|files| Audio::of(&wanted, files));
        if let Some(audio) = audio.as_ref().filter(|_| args.manifest.is_none()) {
            other_languages(&path).for_each(|other| manifest.learn_from(&other, audio));
        }
        let audit = audio.map(|audio| args.audit(&audio, &wanted, &mut manifest));
        let audit = audit.transpose()?;
        // Or `fmt` would take the new keys to be meant.
        for stem in unsettled.iter().flat_map(|line| [&line.from, &line.to]) {
            manifest.restore(stem, &unaudited);
        }
        files.iter().for_each(|files| manifest.forget_vacated(&takes, files));
        let mut outputs = Vec::new();
        if let Some(folder) = args.output.as_ref().filter(|_| unsettled.is_empty()) {
            manifest.note_export(&wanted);
            outputs = gather(scripts.iter().map(|it| booth::Files::of(it, folder, language)))?;
            closing += &format!(" The scripts are in {}.", folder.display());
        }
        // The manifest goes first, so that no script is handed out without its texts on record.
        if manifest != before && !args.check {
            target.write(manifest.to_text()).map_err(|failure| match target.has_changed() {
                true => failure,
                false => failure.with_help("keep it elsewhere with `--manifest FILE`"),
            })?;
            report.files.push(path);
        }
        if !args.check && args.manifest.is_none() {
            super::attributes::supply(&project_for(&args.path.path), &[], report);
        }
        gather(outputs.into_iter().map(|files| files.write(report)))?;
        if let Some(audit) = audit {
            closing += &audio::list(&audit, report);
            if args.check && audit.missing.len() + audit.outdated.len() + audit.unknown.len() > 0 {
                report.closing = Some(closing);
                return Err(Failure::new("some recordings are missing or may be of other words"));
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
        let casting = self.cast.casting();
        let note = |module: &str, id: &str| notes.get(&format!("{module}@{id}")).cloned();
        let plan = chinwag_voice::plan(story, &casting, &note);
        report.diagnostics.extend(plan.concerns.into_iter().map(|it| warning(it, compiler)));
        Ok(plan.takes)
    }

    /// Reports the lines whose keys have changed, and gives those whose new keys are not yet to be noted.
    fn tell_moves(
        &self,
        moved: Vec<Moved>,
        path: &Path,
        manifest: &mut Manifest,
        compiler: &Compiler,
        report: &mut Report,
    ) -> Vec<Moved> {
        if moved.is_empty() {
            return moved;
        }
        // `fmt` knows of no manifest that is kept elsewhere, and keeps a key that any language uses.
        let others = Vec::from_iter(other_languages(path).filter(|_| self.manifest.is_none()));
        let project = [project_for(&self.path.path)];
        let filed = keep::filed_in(&project, others.iter().chain([&*manifest]));
        let (kept, left): (Vec<_>, Vec<_>) = moved.into_iter().partition(|line| {
            self.manifest.is_none()
                && keep::can_be_kept(line, &filed, compiler)
                && (line.displaces || !others.iter().any(|other| other.has(&line.to)))
                && (line.is_recorded || line.displaces || self.output.is_none())
        });
        report.diagnostics.extend(keep::astray(&kept, compiler).into_values().map(
            |error| match self {
                Self { output: Some(_), .. } => error,
                Self { check: true, .. } => {
                    error.with_help("run this without `--check`, and then `chinwag fmt`")
                }
                _ => keep::as_warning(error),
            },
        ));
        report.diagnostics.extend(keep::left_behind(&left, compiler));
        if self.output.is_none() || !kept.is_empty() {
            return [kept, left].concat();
        }
        // The new scripts take the place of those that were handed out.
        let reissued =
            left.iter().filter(|line| line.is_sure && !line.is_recorded && !line.displaces);
        reissued.for_each(|line| manifest.rekey(&line.from, &line.to));
        Vec::new()
    }

    fn audit(
        &self,
        audio: &Audio,
        wanted: &Wanted,
        manifest: &mut Manifest,
    ) -> Result<Audit, Failure> {
        let mut accepted = self.accept.clone();
        if self.accept_all {
            let outdated = manifest.audit(wanted, audio, true).outdated;
            accepted.extend(outdated.into_iter().map(|it| it.key));
        }
        gather(accepted.iter().map(|key| {
            manifest.accept(wanted, audio, key).map_err(|cause| {
                Failure::new(format!("--accept: {cause}"))
                    .with_help("give a key that is listed as outdated, with no extension")
            })
        }))?;
        // A check notes nothing, so what it took on trust today it would trust after any rewording.
        Ok(manifest.audit(wanted, audio, !self.check))
    }
}

pub fn warning(
    Concern { location, message, help, other }: Concern,
    compiler: &Compiler,
) -> Diagnostic {
    let place = |location: &Location| compiler.place(location);
    let message =
        if place(&location).is_some() { message } else { format!("{location}: {message}") };
    let mut warning = Diagnostic::warning(place(&location), message).with_help(help);
    warning.related.extend(other.as_ref().and_then(place).map(|it| (it, "the other one".into())));
    warning
}

fn manifest_of(project: &Path, language: Option<&str>) -> PathBuf {
    let language = language.map(|tag| language_tag::key(tag) + ".");
    let name = format!("voice.{}jsonl", language.unwrap_or_default());
    if project.is_dir() { project.join(name) } else { project.with_extension(name) }
}

/// A script that was once voiced outside its project has a manifest of its own.
fn take_in_own(
    manifest: &mut Manifest,
    given: &Path,
    language: Option<&str>,
) -> Result<(), Failure> {
    if let Some(member) = Member::of(given) {
        let own = Target::look(&manifest_of(given, language))?;
        manifest.take_in(read_manifest(&own)?, &member.module);
    }
    Ok(())
}

/// The keys that `--audio` would list as missing or outdated. With no folder, the manifest tells.
pub fn unrecorded(
    given: &Path,
    language: Option<&str>,
    (story, takes): (&Story, &[Take]),
    audio: Option<&Path>,
) -> Result<Vec<String>, Failure> {
    let (path, wanted) = (manifest_of(&project_for(given), language), Wanted::of(takes));
    let mut manifest = read_manifest(&Target::look(&path)?)?;
    take_in_own(&mut manifest, given, language)?;
    let Some(files) = audio.map(recordings).transpose()? else {
        manifest.follow_renames(&wanted);
        return Ok(manifest.unrecorded(&wanted));
    };
    let mut moved = manifest.moves(story, takes);
    manifest.follow_files(takes, &mut moved, &files);
    manifest.follow_renames(&wanted);
    let audio = Audio::of(&wanted, &files);
    other_languages(&path).for_each(|other| manifest.learn_from(&other, &audio));
    let Audit { missing, outdated, .. } = manifest.audit(&wanted, &audio, true);
    Ok(missing.into_iter().chain(outdated.into_iter().map(|it| it.key)).collect())
}

pub fn read_manifest(target: &Target) -> Result<Manifest, Failure> {
    let file = decode(target.path(), target.seen())?;
    Manifest::parse(&file.text).map_err(|(line, cause)| {
        let help = "delete what is no row; after a merge, keep the rows of both sides";
        Diagnostic::error(Place::at_line(&file, line), cause).with_help(help).into()
    })
}

/// The manifests beside this one that differ only in language. Each tells its own errors when used.
fn other_languages(manifest: &Path) -> impl Iterator<Item = Manifest> {
    let story = |path: &Path| Some(path.file_name()?.to_str()?.rsplit_once("voice.")?.0.to_owned());
    let beside = named_files(manifest.parent().unwrap_or(manifest), MANIFEST.extension);
    let is_other = move |path: &PathBuf| {
        path.file_name() != manifest.file_name() && story(path) == story(manifest)
    };
    let others = beside.into_iter().map(|(_, path)| path).filter(is_other);
    others.flat_map(|path| read_manifest(&Target::look(&path)?))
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
