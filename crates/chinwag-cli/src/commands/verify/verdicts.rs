//! Telling what a search has found, and what it has not settled.

use chinwag::{Location, Story};
use chinwag_compiler::{Compiler, HostUses};
use chinwag_playtest::Plan;
use chinwag_playtest::wording::{self, runs, summary, word};
use chinwag_project::Statement;
use chinwag_syntax::{Diagnostic, Severity};
use chinwag_verify::{Cause, Finding, FindingKind, Limits, LineVerdict, Path, Rival, Verdict};
use serde_json::{Value as Json, json};

use super::advice;
use super::found::Found;
use crate::report::{Failure, Report, counted, file_of};

/// Making a path short takes time, so only the first few are.
const MOST_SHORTENED: usize = 20;
/// How many rows from the end of a play-through are shown.
const MOST_ROWS: usize = 30;
/// How many runs of undecided lines are named.
const MOST_UNKNOWN: usize = 5;
/// How many of those that outrank a line are shown.
const MOST_RIVALS: usize = 3;
/// How many more `end` rows are shown for an outcome.
const MOST_ENDS: usize = 5;

pub struct Teller<'a> {
    /// Without the mod of conditions, as `test` will play it.
    story: &'a Story,
    compiler: &'a Compiler,
    found: Found,
    report: &'a mut Report,
    paths: usize,
}

/// A play-through as it is shown, and as JSON.
struct Told(String, Json);

impl<'a> Teller<'a> {
    pub fn new(
        story: &'a Story,
        compiler: &'a Compiler,
        found: Found,
        report: &'a mut Report,
    ) -> Self {
        Self { story, compiler, found, report, paths: 0 }
    }

    /// Returns the closing words.
    pub fn tell(
        mut self,
        searched: &chinwag_verify::Report,
        plan: &Plan,
        host: &HostUses,
        project: &std::path::Path,
    ) -> Result<String, Failure> {
        let assumptions: String =
            searched.assumptions.iter().map(|it| format!("  {it}\n")).collect();
        self.report.say(&format!("Assumed:\n{assumptions}"))?;
        let asked = plan.asked.iter().zip(&searched.answers).zip(&searched.ends);
        let answers = asked
            .map(|((statement, verdict), ends)| self.answer(statement, verdict, ends, searched));
        let answers = answers.collect::<Result<Vec<_>, _>>()?;
        let findings: Vec<_> = searched.findings.iter().map(|it| self.finding(it)).collect();
        self.undecided(searched);
        self.assumed(searched);
        self.unreachable(&searched.lines, host);
        self.found.remove_stale();

        let line = |line: &LineVerdict| {
            let LineVerdict { location, id, is_choice, verdict, .. } = line;
            let place = |it: &Rival| json!({"file": file_of(self.compiler, &it.location), "line": it.location.line});
            let outranked_by = Vec::from_iter(rivals(line).iter().map(place));
            json!({
                "file": file_of(self.compiler, location), "line": location.line, "module": location.module,
                "id": id, "choice": is_choice, "verdict": word(verdict), "outranked_by": outranked_by,
            })
        };
        if self.report.is_json {
            let fields = [
                ("assumptions", json!(searched.assumptions)),
                ("lines", searched.lines.iter().map(line).collect()),
                ("answers", answers.into()),
                ("findings", findings.into()),
                ("faults_decided", searched.faults_are_decided.into()),
                ("traps_decided", searched.traps_are_decided.into()),
                ("states", searched.states.into()),
            ];
            self.report.fields.extend(fields.map(|(name, value)| (name.into(), value)));
        }
        self.report.afterword = summary(searched);
        if !self.report.files.is_empty() {
            let [project, folder] = [project, &self.found.folder].map(|path| {
                shlex::try_quote(&path.to_string_lossy()).unwrap_or_default().into_owned()
            });
            self.report.afterword += &format!("\nTo replay: chinwag test {project} {folder}");
        }
        let mut verdicts = searched.lines.iter().map(|line| &line.verdict).chain(&searched.answers);
        let closing = if verdicts.any(|it| matches!(it, Verdict::Assumed { .. }))
            || !searched.findings.is_empty()
        {
            "Whether anything is wrong depends on what the game does: see the warnings."
        } else if searched.faults_are_decided && searched.traps_are_decided {
            "All is well."
        } else {
            "Nothing was found."
        };
        Ok(closing.into())
    }

    fn error_at(&self, location: &Location, message: String) -> Diagnostic {
        match self.compiler.place(location) {
            Some(place) => Diagnostic::error(place, message),
            None => Diagnostic::error(None, format!("{location}: {message}")),
        }
    }

    fn warning_at(&self, location: &Location, message: String) -> Diagnostic {
        Diagnostic { severity: Severity::Warning, ..self.error_at(location, message) }
    }

    /// Writes a path as a test.
    fn play_through(&mut self, path: &Path, title: &str, about: &str) -> Told {
        self.paths += 1;
        let short = (self.paths <= MOST_SHORTENED).then(|| path.shortened());
        let test = match short.as_ref().unwrap_or(path).to_test(self.story) {
            Ok(test) => test,
            Err(cause) => {
                let shown = format!("The way there cannot be written as a test: {cause}");
                return Told(shown, Json::Null);
            }
        };
        let file = match self.found.write(title, about, &test) {
            Ok(file) => Some(file),
            Err(failure) => {
                let help = "give another folder with `-o`";
                let warning =
                    |error: Diagnostic| Diagnostic::warning(None, error.message).with_help(help);
                self.report.diagnostics.extend(failure.0.into_iter().map(warning));
                None
            }
        };
        self.report.files.extend(file.clone());
        let file = file.map(|file| file.to_string_lossy().into_owned());
        let shown = match &file {
            Some(file) => format!("The way there, kept in {file}:\n{}", abridged(&test)),
            None => format!("The way there:\n{}", abridged(&test)),
        };
        Told(shown, json!({"file": file, "text": test}))
    }

    fn answer(
        &mut self,
        statement: &Statement,
        verdict: &Verdict,
        ends: &[Location],
        searched: &chinwag_verify::Report,
    ) -> Result<Json, Failure> {
        let (key, text) = (statement.key, statement.text.trim());
        let error = |message| Diagnostic::error(statement.place.clone(), message);
        let (message, is_fine) = wording::answer(statement, verdict);
        let Told(shown, test) = match verdict.path() {
            Some(path) => self.play_through(path, &format!("{key} {text}"), &message),
            None => Told(String::new(), Json::Null),
        };
        match verdict {
            Verdict::Assumed { .. } if is_fine => {
                let warning = Diagnostic::warning(statement.place.clone(), message);
                self.report.add_with(warning.with_help(advice::state_talks(searched)), &shown)
            }
            _ if is_fine && key == "never-outcome" && ends.is_empty() => {
                let warning = Diagnostic::warning(
                    statement.place.clone(),
                    format!("no `end` names the outcome `{text}`"),
                );
                self.report
                    .diagnostics
                    .push(warning.with_help("mend its spelling, or stop asking about it"));
            }
            Verdict::Reached(_) if !is_fine && let [first, others @ ..] = ends => {
                let mut error = self.error_at(first, message);
                let others = others.iter().take(MOST_ENDS).filter_map(|it| self.compiler.place(it));
                error.related.extend(others.map(|place| (place, "or the talk ends here".into())));
                let help = "the way there shows where it ends. In an ink story, `ran_out` is where the content runs out";
                self.report.add_with(
                    if text == "ran_out" { error.with_help(help) } else { error },
                    &shown,
                );
            }
            _ if is_fine => self.report.say(&format!("{message}.\n{shown}"))?,
            Verdict::Unknown => self
                .report
                .diagnostics
                .push(error(message).with_help(advice::further(&searched.limits))),
            _ => self.report.add_with(error(message), &shown),
        }
        Ok(
            json!({"kind": key, "text": text, "verdict": word(verdict), "ok": is_fine, "test": test}),
        )
    }

    fn finding(&mut self, finding: &Finding) -> Json {
        let Finding { kind, location, message, path, .. } = finding;
        let kind = match kind {
            FindingKind::Fault => "fault",
            FindingKind::SilentLoop => "loop",
            FindingKind::Trap | FindingKind::HeldTrap => "trap",
            FindingKind::Wait => "wait",
        };
        let title = format!("{kind} {} {}", location.module, location.line);
        let Told(shown, test) = self.play_through(path, &title, &format!("{location}: {message}"));
        let told = format!("a {kind}: {message}");
        let diagnostic = match finding.kind {
            FindingKind::Wait => self.warning_at(location, told).with_help(advice::WAITING),
            FindingKind::HeldTrap => self.error_at(location, told).with_help(advice::WAITING),
            _ => self.error_at(location, told),
        };
        self.report.add_with(diagnostic, &shown);
        let file = file_of(self.compiler, location);
        json!({"kind": kind, "message": message, "file": file, "line": location.line, "test": test})
    }

    fn unreachable(&mut self, lines: &[LineVerdict], host: &HostUses) {
        let help = advice::open_the_way(&Compiler::never_set(self.story, host));
        for run in runs(lines, "unreachable") {
            let mut error = self.error_at(&run[0].location, wording::never_seen(run));
            error.related.extend(rivals(&run[0]).iter().take(MOST_RIVALS).filter_map(|rival| {
                let place = self.compiler.place(&rival.location)?;
                Some((place, format!("this {}", wording::lead(rival.lead))))
            }));
            let help = run[0].cause.as_ref().map_or(&*help, |it| advice::give_a_turn(it));
            self.report.diagnostics.push(error.with_help(help));
        }
    }

    fn assumed(&mut self, searched: &chinwag_verify::Report) {
        let help = advice::state_talks(searched);
        for run in runs(&searched.lines, "assumed") {
            let warning = self.warning_at(&run[0].location, wording::only_assumed(run));
            self.report.diagnostics.push(warning.with_help(&help));
        }
    }

    fn undecided(&mut self, searched: &chinwag_verify::Report) {
        if searched.has_clash {
            let help = "this is a fault in Chinwag, and not in the story: please report it";
            self.report.diagnostics.push(Diagnostic::warning(None, wording::CLASH).with_help(help));
        }
        let unknown: Vec<_> = runs(&searched.lines, "unknown").collect();
        if let Some(first) = unknown.first() {
            let count = counted(unknown.iter().map(|run| run.len()).sum(), "line");
            let message = format!("it is not known whether this can be seen ({count} undecided)");
            let mut error = self
                .error_at(&first[0].location, message)
                .with_help(advice::further(&searched.limits));
            let others = unknown.iter().take(MOST_UNKNOWN).skip(1);
            let places = others.filter_map(|run| self.compiler.place(&run[0].location));
            error.related.extend(places.map(|place| (place, "also undecided".into())));
            self.report.diagnostics.push(error);
        }
        let open = match (searched.faults_are_decided, searched.traps_are_decided) {
            (true, true) => return,
            (true, false) => "traps",
            (false, true) => "faults and silent loops",
            (false, false) => "faults, silent loops and traps",
        };
        let message = format!("{open} are not ruled out: the search could not try every state");
        // A story whose lines take up all the time has far too many states.
        let limits =
            Limits { time: searched.limits.time && unknown.is_empty(), ..searched.limits.clone() };
        self.report
            .diagnostics
            .push(Diagnostic::warning(None, message).with_help(advice::further(&limits)));
    }
}

fn rivals(line: &LineVerdict) -> &[Rival] {
    if let Some(Cause::Outranked(rivals)) = &line.cause { rivals } else { &[] }
}

/// A test's last rows, without the choices that were not picked.
fn abridged(test: &str) -> String {
    let rows: Vec<_> = test.lines().filter(|row| !row.is_empty()).collect();
    let last_menu = rows.iter().rposition(|row| row.starts_with('>')).unwrap_or_default();
    let kept = (0..).zip(rows).filter(|(index, row)| *index > last_menu || !row.starts_with('*'));
    let rows: Vec<_> = kept.map(|(_, row)| row).collect();
    let skipped = rows.len().saturating_sub(MOST_ROWS);
    let opening = match skipped {
        _ if rows.is_empty() => "    (it is so from the start)\n".into(),
        0 => String::new(),
        _ => format!("    ... {} before\n", counted(skipped, "row")),
    };
    rows[skipped..].iter().fold(opening, |text, row| text + "    " + row + "\n")
}
