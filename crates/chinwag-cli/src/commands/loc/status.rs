use std::fmt::Write;

use chinwag_loc::{Catalogue, Entry, Status};
use serde_json::{Value as Json, json};

use super::language_tag;
use super::project::Project;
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

    #[command(flatten)]
    report: ReportArgs,
}

pub fn run(args: Args) -> Result<(), Failure> {
    args.report.run(|report| {
        let project = Project::open(&args.subject)?;
        let (languages, most) = match &args.lang {
            Some(language) => (vec![language.clone()], usize::MAX),
            None => (project.languages().into_iter().map(|it| it.0).collect(), MOST_LISTED),
        };
        let described = gather(languages.iter().map(|language| {
            let catalogue = project.catalogue(language)?;
            report.say(&listing(language, &catalogue, most))?;
            Ok(if report.is_json { described(&project, language, &catalogue) } else { Json::Null })
        }))?;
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

/// `3 translated, 1 stale, 0 missing`
pub fn tally(catalogue: &Catalogue) -> String {
    let count = |status: Status| format!("{} {}", with(catalogue, status).count(), status.name());
    [Status::Translated, Status::Stale, Status::Missing].map(count).join(", ")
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
    out
}

fn described(project: &Project, language: &str, catalogue: &Catalogue) -> Json {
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
    json!({
        "language": language,
        "translated": with(catalogue, Status::Translated).count(),
        "stale": with(catalogue, Status::Stale).count(),
        "missing": with(catalogue, Status::Missing).count(),
        "removed": catalogue.retired.len(),
        "to_do": Vec::from_iter(wanting),
    })
}
