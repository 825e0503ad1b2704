use std::fmt::Write;

use chinwag_compiler::locale::serves;
use chinwag_loc::{Catalogue, Entry, Shortfall, Status, pseudo};
use chinwag_syntax::Diagnostic;
use serde_json::{Value as Json, json};

use super::language_tag;
use super::project::TranslatedProject;
use crate::commands::Subject;
use crate::report::{Failure, ReportArgs, counted, gather};

/// For each language and status, unless one language is asked for.
const MOST_LISTED: usize = 10;

/// Show what is missing or stale in each language
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    subject: Subject,

    /// Show only this language, and list all that it lacks
    #[arg(long, value_name = "LANG", value_parser = language_tag)]
    lang: Option<String>,

    /// Fail if any text is stale or missing, or has translations that clash
    #[arg(long)]
    check: bool,

    #[command(flatten)]
    report: ReportArgs,
}

pub fn run(args: Args) -> Result<(), Failure> {
    args.report.run(|report| {
        let project = TranslatedProject::open(&args.subject)?;
        let (languages, most) = match &args.lang {
            Some(language) => (vec![language.clone()], usize::MAX),
            None => (project.languages().into_iter().map(|it| it.0).collect(), MOST_LISTED),
        };
        let mut clashes = Vec::new();
        let described = gather(languages.iter().map(|language| {
            let catalogue = project.catalogue(language)?;
            clashes.push(clashing(&catalogue).count());
            report.diagnostics.extend(catalogue.left_behind());
            report.say(&listing(language, &catalogue, most))?;
            Ok(if report.is_json { described(&project, language, &catalogue) } else { Json::Null })
        }))?;
        if args.check {
            report.diagnostics.extend(unfinished(&project, &languages, &clashes)?);
        }
        if !languages.is_empty() {
            report.diagnostics.extend(project.untranslatable());
        }
        let texts = project.template.entries.len();
        report.fields.insert("texts".into(), texts.into());
        report.fields.insert("languages".into(), described.into());
        let hint = if languages.is_empty() { " `chinwag loc export` starts one." } else { "" };
        Ok(format!(
            "{}, {}.{hint}",
            counted(texts, "text"),
            counted(languages.len(), "translation")
        ))
    })
}

/// An error for each language that is not ready to ship. `clashes` has a count for each.
fn unfinished(
    project: &TranslatedProject,
    languages: &[String],
    clashes: &[usize],
) -> Result<Vec<Diagnostic>, Failure> {
    let mut tags = languages.to_vec();
    let is_fallback =
        |tag: &String| !languages.contains(tag) && languages.iter().any(|it| serves(tag, it));
    tags.extend(project.languages().into_iter().map(|it| it.0).filter(is_fallback));
    let statuses = gather(tags.iter().map(|tag| Ok(project.catalogue(tag)?.statuses())))?;
    let all = Vec::from_iter(tags.iter().zip(&statuses).map(|(tag, it)| (&**tag, &**it)));
    let error = |(language, &clashes): (&String, &usize)| {
        let Shortfall { stale, missing } = Shortfall::of(language, &project.source_language, &all);
        let counts = format!("{stale} stale, {missing} missing, {clashes} clashing");
        (stale + missing + clashes > 0 && !pseudo::is_pseudo(language))
            .then(|| Diagnostic::error(None, format!("`{language}` is not finished: {counts}")))
    };
    Ok(languages.iter().zip(clashes).filter_map(error).collect())
}

fn clashing(catalogue: &Catalogue) -> impl Iterator<Item = &Entry> {
    catalogue.entries.iter().filter(|entry| entry.rivals().next().is_some())
}

/// `3 translated, 1 stale, 0 missing`
pub fn tally(catalogue: &Catalogue) -> String {
    let count = |status: Status| format!("{} {}", with(catalogue, status).count(), status.name());
    let tally = [Status::Translated, Status::Stale, Status::Missing].map(count).join(", ");
    match clashing(catalogue).count() {
        0 => tally,
        clashes => format!("{tally}, {clashes} clashing"),
    }
}

fn with(catalogue: &Catalogue, status: Status) -> impl Iterator<Item = &Entry> {
    catalogue.entries.iter().filter(move |entry| entry.status() == status)
}

fn listing(language: &str, catalogue: &Catalogue, most: usize) -> String {
    let mut out = format!("{language}: {}\n", tally(catalogue));
    for status in [Status::Stale, Status::Missing] {
        let mut entries = with(catalogue, status);
        for entry in entries.by_ref().take(most) {
            _ = writeln!(out, "  {:7}  {}  {}", status.name(), entry.key, entry.source);
            entry.old_source.iter().for_each(|old| _ = writeln!(out, "           was: {old}"));
        }
        if let more @ 1.. = entries.count() {
            _ = writeln!(out, "  and {more} more; `--lang {language}` lists them");
        }
    }
    for entry in clashing(catalogue) {
        _ = writeln!(out, "  clash    {}  {}", entry.key, entry.translation);
        entry.rivals().for_each(|rival| _ = writeln!(out, "           or: {rival}"));
    }
    out
}

fn described(project: &TranslatedProject, language: &str, catalogue: &Catalogue) -> Json {
    let texts = catalogue.entries.iter().zip(&project.template.entries);
    let wanting = texts.filter(|(entry, _)| entry.status() != Status::Translated);
    let wanting = wanting.map(|(entry, text)| {
        json!({
            "id": entry.key,
            "status": entry.status().name(),
            "source": entry.source,
            "old_source": entry.old_source,
            "file": text.place.as_ref().map(|place| &place.file.path),
            "line": text.place.as_ref().map(|place| place.line()),
        })
    });
    let clashes = clashing(catalogue).map(|entry| {
        let others = Vec::from_iter(entry.rivals());
        json!({"id": entry.key, "translation": entry.translation, "others": others})
    });
    json!({
        "language": language,
        "translated": with(catalogue, Status::Translated).count(),
        "stale": with(catalogue, Status::Stale).count(),
        "missing": with(catalogue, Status::Missing).count(),
        "removed": catalogue.retired.iter().filter(|it| it.holds_work()).count(),
        "clashes": Vec::from_iter(clashes),
        "to_do": Vec::from_iter(wanting),
    })
}
