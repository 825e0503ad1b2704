//! What a command reports when it is done, for a person or as JSON.

use std::io::Write;
use std::path::PathBuf;

use chinwag_syntax::{Diagnostic, Place};
use serde_json::{Value as Json, json};

use super::draw::sentence;
use super::{Failure, counted, error_count, foremost, piped, print, printable, show};

const MOST_LISTED: usize = 1000;
const MOST_PASSAGES: usize = 20;

#[derive(clap::Args)]
pub struct ReportArgs {
    /// Report as one JSON object, on standard output
    #[arg(long)]
    json: bool,
}

/// What a command has found and done so far.
#[derive(Default)]
pub struct Report {
    pub diagnostics: Vec<Diagnostic>,
    /// The files that were written, or that a check found wanting.
    pub files: Vec<PathBuf>,
    /// The command's own fields of the JSON.
    pub fields: serde_json::Map<String, Json>,
    /// For a person, after the diagnostics.
    pub afterword: String,
    /// The closing words for when there are errors, if their count will not do.
    pub closing: Option<String>,
    pub is_json: bool,
    /// How many of the diagnostics have been drawn already.
    drawn: usize,
}

impl ReportArgs {
    /// Runs a command and reports on it. `work` returns the closing words for when all is well.
    pub fn run(
        &self,
        work: impl FnOnce(&mut Report) -> Result<String, Failure>,
    ) -> Result<(), Failure> {
        let mut report = Report { is_json: self.json, ..Report::default() };
        let closing = work(&mut report).map_err(|failure| report.diagnostics.extend(failure.0));
        let errors = error_count(&report.diagnostics);
        let warnings = report.diagnostics.len() - errors;
        if self.json {
            piped(crate::json::write_line(&mut std::io::stdout().lock(), &report.to_json(errors)))?;
        } else {
            show(&report.diagnostics[report.drawn..]);
            print(safe_rows(&report.afterword))?;
            let mut words = match &closing {
                Ok(closing) if errors == 0 => printable(closing).into_owned(),
                _ => report.closing.unwrap_or(format!("Found {}.", counted(errors, "error"))),
            };
            if warnings > 0 {
                words += &format!(" ({})", counted(warnings, "warning"));
            }
            print(words + "\n")?;
        }
        if errors == 0 { Ok(()) } else { Err(Failure::default()) }
    }
}

impl Report {
    /// Prints a paragraph for a person.
    pub fn say(&self, text: &str) -> Result<(), Failure> {
        if self.is_json { Ok(()) } else { print(safe_rows(text) + "\n") }
    }

    /// Adds a diagnostic. The first few are drawn at once, each with its passage below it.
    pub fn add_with(&mut self, diagnostic: Diagnostic, passage: &str) {
        self.diagnostics.push(diagnostic);
        if !self.is_json && error_count(&self.diagnostics[..self.drawn]) < MOST_PASSAGES {
            show(&self.diagnostics[self.drawn..]);
            self.drawn = self.diagnostics.len();
            let passage =
                if passage.is_empty() { passage.into() } else { safe_rows(passage) + "\n" };
            _ = std::io::stderr().write_all(passage.as_bytes());
        }
    }

    fn to_json(&self, errors: usize) -> Json {
        let mut json = json!({
            "ok": errors == 0,
            "errors": errors,
            "warnings": self.diagnostics.len() - errors,
            "diagnostics": Vec::from_iter(foremost(&self.diagnostics, MOST_LISTED).map(described)),
            "omitted": self.diagnostics.len().saturating_sub(MOST_LISTED),
            "files": Vec::from_iter(self.files.iter().map(|path| path.to_string_lossy())),
        });
        self.fields.iter().for_each(|(name, value)| json[name] = value.clone());
        json
    }
}

/// Each row printable, cut to size, and ended.
fn safe_rows(text: &str) -> String {
    text.lines().map(|row| sentence(row).into_owned() + "\n").collect()
}

fn described(diagnostic: &Diagnostic) -> Json {
    let mut json = located(diagnostic.place.as_ref(), &diagnostic.message);
    json["severity"] = if diagnostic.is_error() { "error" } else { "warning" }.into();
    json["help"] = diagnostic.help.as_deref().into();
    let related = diagnostic.related.iter();
    json["related"] = related.map(|(place, role)| located(Some(place), role)).collect();
    json
}

fn located(place: Option<&Place>, message: &str) -> Json {
    json!({
        "message": message,
        "file": place.map(|place| &place.file.path),
        "line": place.map(Place::line),
        "column": place.map(Place::column),
    })
}
