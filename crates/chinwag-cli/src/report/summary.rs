//! What a command reports when it is done, for a person or as JSON.

use std::path::PathBuf;

use chinwag_syntax::{Diagnostic, Place};
use serde_json::{Value as Json, json};

use super::{Failure, counted, error_count, foremost, piped, print, printable, show};

const MOST_LISTED: usize = 1000;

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
}

impl ReportArgs {
    /// Runs a command and reports on it. `work` returns the closing words for when all is well.
    pub fn run(
        &self,
        work: impl FnOnce(&mut Report) -> Result<String, Failure>,
    ) -> Result<(), Failure> {
        let mut report = Report::default();
        let closing = work(&mut report).map_err(|failure| report.diagnostics.extend(failure.0));
        let errors = error_count(&report.diagnostics);
        let warnings = report.diagnostics.len() - errors;
        if self.json {
            piped(crate::json::write_line(&mut std::io::stdout().lock(), &report.to_json(errors)))?;
        } else {
            show(&report.diagnostics);
            let mut words = match &closing {
                Ok(closing) if errors == 0 => printable(closing).into_owned(),
                _ => format!("Found {}.", counted(errors, "error")),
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
    fn to_json(&self, errors: usize) -> Json {
        json!({
            "ok": errors == 0,
            "errors": errors,
            "warnings": self.diagnostics.len() - errors,
            "diagnostics": Vec::from_iter(foremost(&self.diagnostics, MOST_LISTED).map(described)),
            "omitted": self.diagnostics.len().saturating_sub(MOST_LISTED),
            "files": Vec::from_iter(self.files.iter().map(|path| path.to_string_lossy())),
        })
    }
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
