use std::path::PathBuf;

use chinwag::{Location, Story};
use chinwag_compiler::Compiler;
use chinwag_diff::{Change, Changed, Loss, Recordings, Rule, RuleChange, Texts, Wording};
use chinwag_diff::{logic_changes, mod_losses, save_losses};
use chinwag_project::files::{Target, has_extension, read_compiled};
use chinwag_project::{COMPILED, Loader, manifests_of, project_for};
use chinwag_syntax::Diagnostic;
use serde_json::{Value as Json, json};

use super::voice::read_manifest;
use super::{ImportArgs, ModArgs, PathArg};
use crate::report::{Failure, Report, ReportArgs, counted, gather};

/// How many texts of each kind are listed without `--all`.
const MOST_LISTED: usize = 20;
const CHANGES: [(Change, &str); 4] = [
    (Change::Added, "added"),
    (Change::Reworded, "reworded"),
    (Change::Moved, "moved"),
    (Change::Removed, "removed"),
];

/// List what has changed since a build, and what its saves, translations, recordings and mods would lose
#[derive(clap::Args)]
#[command(after_help = "\
The exit status is 1 if anything would be lost.

Examples:
  chinwag diff shipped.wagc my-story
  chinwag diff shipped.wagc my-story --mod dragons.wagc --json")]
pub struct Args {
    /// The compiled story that players have
    #[arg(value_name = "OLD.wagc")]
    old: PathBuf,

    #[command(flatten)]
    path: PathArg,

    /// List every changed line, not only the first 20 of each kind
    #[arg(long)]
    all: bool,

    #[command(flatten)]
    mods: ModArgs,

    #[command(flatten)]
    import: ImportArgs,

    #[command(flatten)]
    report: ReportArgs,
}

pub fn run(args: Args) -> Result<(), Failure> {
    args.report.run(|report| {
        let (old, is_format_1) = args.old_story()?;
        let mut loader =
            Loader::new(args.path.path.clone(), Vec::new()).importing(args.import.options());
        let (new, _) = loader.story()?;
        let texts = Texts::of(&old, &new);
        list(&texts.changes(), args.all, report)?;
        list_logic(&logic_changes(&texts, &old, &new), args.all, report)?;

        let mut losses = save_losses(&old, &new, is_format_1);
        let files = Vec::from_iter(loader.translations(None).0.into_iter().map(|it| it.language));
        let languages = files.iter().map(|it| new.in_language(it.tag(), std::slice::from_ref(it)));
        let languages = Vec::from_iter(languages);
        losses.extend(texts.translation_losses(&languages));
        let manifests = manifests_of(&project_for(&args.path.path)).into_iter();
        let manifests = gather(manifests.map(|(tag, path)| {
            let story = tag.map_or_else(|| new.clone(), |tag| new.in_language(&tag, &files));
            Ok::<_, Failure>((story, read_manifest(&Target::look(&path)?)?))
        }))?;
        let mut to_record = None;
        if !manifests.is_empty() {
            let recordings = Recordings::of(&texts, &old, &new, &manifests);
            losses.extend(recordings.losses);
            to_record = Some(("record", None, recordings.to_record));
        }
        if !args.mods.mods.is_empty() {
            // Players have the mods as they were compiled for the old game.
            let build = Loader::new(args.old.clone(), args.mods.mods.clone()).load()?;
            if build.story.is_none() {
                return Err(Failure(build.diagnostics));
            }
            losses.extend(mod_losses(&old, &new, &build.mods, is_format_1, &losses)?);
        }
        let work = languages.iter().map(|it| ("translate", it.language(), texts.to_translate(it)));
        list_work(work.chain(to_record), report)?;

        report.diagnostics.extend(losses.iter().map(|it| diagnostic(it, loader.compiler())));
        report.fields.insert("losses".into(), losses.iter().map(described).collect());
        let count = losses.len();
        report.closing =
            Some(format!("Found {count} {}.", if count == 1 { "loss" } else { "losses" }));
        Ok("Nothing would be lost.".into())
    })
}

impl Args {
    /// With whether Chinwag 0.1 built it.
    fn old_story(&self) -> Result<(Story, bool), Failure> {
        if !has_extension(&self.old, COMPILED) {
            let help = "give the .wagc file that shipped, and then the project";
            return Err(Failure::about(&self.old, "this is no compiled story").with_help(help));
        }
        let bytes = read_compiled(&self.old)?;
        let is_format_1 = chinwag::trial::is_format_1(bytes.as_ref());
        let story = Story::from_bytes(bytes).and_then(|story| {
            story.linked().check_soundness()?;
            Ok(story)
        });
        Ok((story.map_err(|cause| Failure::about(&self.old, cause))?, is_format_1))
    }
}

fn list(changes: &[Changed], is_all: bool, report: &mut Report) -> Result<(), Failure> {
    let side = |it: &Wording| {
        let Location { file, line, .. } = &it.location;
        json!({"key": it.key, "text": it.row, "words": it.words, "file": file, "line": line})
    };
    for (change, name) in CHANGES {
        let own = Vec::from_iter(changes.iter().filter(|it| it.change == change));
        let words: usize = own
            .iter()
            .filter_map(|it| it.new.as_ref().or(it.old.as_ref()))
            .map(|it| it.words)
            .sum();
        if report.is_json {
            let lines = own.iter().map(
                |it| json!({"old": it.old.as_ref().map(side), "new": it.new.as_ref().map(side)}),
            );
            report
                .fields
                .insert(name.into(), json!({"words": words, "lines": Vec::from_iter(lines)}));
        } else if !own.is_empty() {
            let title =
                format!("{} {name}, {}", counted(own.len(), "line"), counted(words, "word"));
            report.say(&page(&title, own.into_iter().map(rows), is_all))?;
        }
    }
    if changes.is_empty() { report.say("No line has changed.") } else { Ok(()) }
}

fn page(title: &str, entries: impl ExactSizeIterator<Item = String>, is_all: bool) -> String {
    let (count, most) = (entries.len(), if is_all { usize::MAX } else { MOST_LISTED });
    let more =
        (count > most).then(|| format!("  and {} more, which `--all` lists\n", count - most));
    [format!("{title}\n")].into_iter().chain(entries.take(most)).chain(more).collect()
}

fn list_logic(changes: &[RuleChange], is_all: bool, report: &mut Report) -> Result<(), Failure> {
    let side =
        |it: &Rule| json!({"text": it.row, "file": it.location.file, "line": it.location.line});
    let both = |it: &RuleChange| json!({"old": it.old.as_ref().map(side), "new": it.new.as_ref().map(side)});
    report.fields.insert("logic".into(), changes.iter().map(both).collect());
    let row = |it: &Rule| it.row.replace('\n', "\\n");
    let entry = |change: &RuleChange| match (&change.old, &change.new) {
        (Some(old), Some(new)) => {
            format!("  {}  {}\n    was  {}\n", new.location, row(new), row(old))
        }
        (None, Some(new)) => format!("  {}  {}  (added)\n", new.location, row(new)),
        (old, None) => {
            old.iter().map(|it| format!("  {}  {}  (removed)\n", it.location, row(it))).collect()
        }
    };
    let title = format!("{} to logic", counted(changes.len(), "change"));
    if changes.is_empty() {
        Ok(())
    } else {
        report.say(&page(&title, changes.iter().map(entry), is_all))
    }
}

fn rows(Changed { change, old, new }: &Changed) -> String {
    let row = |it: &Wording| format!("  {}  {}", it.location, it.row.replace('\n', "\\n"));
    match (old, new) {
        (Some(old), Some(new)) if *change == Change::Moved => {
            format!("{}  (from {})\n", row(new), old.location)
        }
        (Some(old), Some(new)) => {
            format!("{}\n    was  {}\n", row(new), old.row.replace('\n', "\\n"))
        }
        (old, new) => old.iter().chain(new).map(|it| row(it) + "\n").collect(),
    }
}

/// Each job has its verb, its language, and how many lines and words it has.
fn list_work<'a>(
    jobs: impl Iterator<Item = (&'a str, Option<&'a str>, (usize, usize))>,
    report: &mut Report,
) -> Result<(), Failure> {
    let (mut page, mut listed) = (String::new(), Vec::new());
    for (job, language, (lines, words)) in jobs.filter(|it| it.2.0 > 0) {
        let tag = language.map(|tag| format!(" ({tag})")).unwrap_or_default();
        page += &format!("To {job}{tag}: {}, {}\n", counted(lines, "line"), counted(words, "word"));
        listed.push(json!({"job": job, "language": language, "lines": lines, "words": words}));
    }
    report.fields.insert("work".into(), listed.into());
    if page.is_empty() { Ok(()) } else { report.say(&page) }
}

fn message(loss: &Loss) -> String {
    let cause = "a save made by Chinwag 0.1 holds too little to follow this edit: ";
    [if loss.is_of_format_1 { cause } else { "" }, &loss.message].concat()
}

fn diagnostic(loss: &Loss, compiler: &Compiler) -> Diagnostic {
    let place = loss.new.as_ref().and_then(|it| compiler.place(it));
    let message = match &loss.new {
        Some(location) if place.is_none() => format!("{location}: {}", message(loss)),
        _ => message(loss),
    };
    Diagnostic::error(place, message).with_help(loss.help.clone())
}

fn described(loss: &Loss) -> Json {
    let place = |it: &Location| json!({"module": it.module, "file": it.file, "line": it.line});
    json!({
        "kind": loss.kind.word(), "message": message(loss), "help": loss.help,
        "old": loss.old.as_ref().map(place), "new": loss.new.as_ref().map(place),
        "saved_at": Vec::from_iter(loss.saved_at.iter().map(place)),
        "only_0_1": loss.is_of_format_1,
    })
}
