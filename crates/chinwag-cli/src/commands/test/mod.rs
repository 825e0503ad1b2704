mod diff;

use std::path::Path;

use chinwag::{Location, Story};
use chinwag_compiler::Compiler;
use chinwag_project::files::{has_extension, read_text, rewrite};
use chinwag_project::{TEST, find_tests};
use chinwag_syntax::{Diagnostic, Place};
use chinwag_verify::testing::{Coverage, Edit, Outcome, Test};
use serde_json::{Value as Json, json};

use super::{ModArgs, Subject};
use crate::report::{Failure, Report, ReportArgs, counted, file_of};

/// How many runs of unreached lines are listed for a person.
const MOST_LISTED: usize = 20;

/// Replay recorded play-throughs, and report the lines that none reaches
#[derive(clap::Args)]
#[command(after_help = "\
A project's tests are the .wagtest files in it.

Examples:
  chinwag play my-story --record my-story/tests/haggle.wagtest
  chinwag test my-story
  chinwag test my-story haggle --update")]
pub struct Args {
    #[command(flatten)]
    subject: Subject,

    /// Run only these: a test file, a folder of them, or a part of a test's path
    #[arg(value_name = "FILTER")]
    filters: Vec<String>,

    /// Rewrite the tests to what the story now says, where their picks and answers still fit
    #[arg(long)]
    update: bool,

    #[command(flatten)]
    mods: ModArgs,

    #[command(flatten)]
    report: ReportArgs,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let project = &args.subject.project();
    args.report.run(|report| {
        if has_extension(project, TEST) {
            let help = format!("name its story first: `chinwag test PATH {}`", project.display());
            return Err(Failure::about(project, "this is a test, not a story").with_help(help));
        }
        let mut loader = args.subject.loader(args.mods.mods);
        let (story, warnings) = loader.story()?;
        report.diagnostics = warnings;
        let (compiler, coverage) = (loader.compiler(), Coverage::default());
        let mut runner = Runner { story: &story, compiler, coverage, updates: args.update, report };
        let paths = find_tests(project, &args.filters)?;
        let tests: Vec<Json> = paths.iter().map(|path| runner.run(path)).collect();
        runner.report_coverage(args.subject.mod_name()?);

        let count = |status: &str| tests.iter().filter(|test| test["status"] == status).count();
        let others = ["updated", "failed"].map(|status| (count(status), status));
        let others = others.iter().filter(|(count, _)| *count > 0);
        let others: String = others.map(|(count, status)| format!(", {count} {status}")).collect();
        let closing = format!("{} passed{others}.", counted(count("passed"), "test"));
        report.fields.insert("tests".into(), tests.into());
        report.closing = Some(closing.clone());
        Ok(closing)
    })
}

struct Runner<'a> {
    story: &'a Story,
    compiler: &'a Compiler,
    coverage: Coverage,
    updates: bool,
    report: &'a mut Report,
}

impl Runner<'_> {
    fn run(&mut self, path: &Path) -> Json {
        let (status, diff) = self.try_run(path).unwrap_or_else(|failure| {
            self.report.diagnostics.extend(failure.0);
            ("failed", String::new())
        });
        json!({"file": path.to_string_lossy(), "status": status, "diff": diff})
    }

    fn try_run(&mut self, path: &Path) -> Result<(&'static str, String), Failure> {
        let test = Test::parse(&read_text(path)?).map_err(Failure)?;
        let outcome = test.run(self.story, &mut self.coverage, self.updates);
        if outcome.has_passed() {
            return Ok(("passed", String::new()));
        }
        let diff = diff::diff(&test, &outcome.edits);
        if let Some(text) = test.updated(&outcome).filter(|_| self.updates) {
            rewrite(&test.file, &text)?;
            self.report.files.push(path.to_owned());
            self.report.say(&format!("Updated {}:\n{}", path.display(), diff::shortened(&diff)))?;
            return Ok(("updated", diff));
        }
        let failure = self.failure(&test, &outcome);
        self.report.add_with(failure, &diff::shortened(&diff));
        Ok(("failed", diff))
    }

    fn failure(&self, test: &Test, outcome: &Outcome) -> Diagnostic {
        let place = |row: usize| Place::at_line(&test.file, row as u32 + 1);
        let Some(misfit) = &outcome.misfit else {
            let row = outcome.edits.iter().take_while(|edit| matches!(edit, Edit::Keep(_))).count();
            // What is added has no row yet, so the one above it is shown.
            let is_added = matches!(outcome.edits.get(row), Some(Edit::Add(_)));
            let place = place(row.saturating_sub(usize::from(is_added)));
            return Diagnostic::error(place, "the story no longer plays as this test has it")
                .with_help("if the change is meant, accept it with `--update`");
        };
        let mut error =
            Diagnostic::error(place(misfit.row), &misfit.message).with_help(&misfit.help);
        if let Some(location) = &misfit.location {
            match self.compiler.place(location) {
                Some(place) => error.related.push((place, "at this statement".into())),
                None => error.message += &format!(" (at {location})"),
            }
        }
        error
    }

    /// A mod's tests answer only for the mod's lines.
    fn report_coverage(&mut self, only_mod: Option<String>) {
        let mut lines = self.coverage.lines(self.story);
        if let Some(prefix) = only_mod.map(|name| name + ":") {
            lines.retain(|(location, _)| location.module.starts_with(&prefix));
        }
        let file = |location: &Location| file_of(self.compiler, location);
        let missed = lines.iter().filter(|(_, is_reached)| !is_reached);
        let missed: Vec<_> =
            missed.map(|(it, _)| json!({"file": file(it), "line": it.line})).collect();
        let reached = lines.len() - missed.len();

        let mut text = format!("The tests reach {reached} of {}.", counted(lines.len(), "line"));
        text += if missed.is_empty() { "" } else { " Not reached:" };
        let runs = lines.chunk_by(|a, b| a.1 == b.1 && a.0.module == b.0.module);
        let mut runs = runs.filter(|run| !run[0].1);
        for run in runs.by_ref().take(MOST_LISTED) {
            let (first, last) = (&run[0].0, run[run.len() - 1].0.line);
            let end = if last > first.line { format!("-{last}") } else { String::new() };
            text += &format!("\n  {}:{}{end}", file(first), first.line);
        }
        let rest: usize = runs.map(<[_]>::len).sum();
        if rest > 0 {
            text += &format!("\n  ... and {}; `--json` lists all", counted(rest, "more line"));
        }
        self.report.afterword = text;
        let coverage = json!({"lines": lines.len(), "reached": reached, "unreached": missed});
        self.report.fields.insert("coverage".into(), coverage);
    }
}
