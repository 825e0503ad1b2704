//! `verify`, in the background.

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use chinwag::{Location, Story};
use chinwag_compiler::Build;
use chinwag_playtest::{Plan, wording};
use chinwag_project::{Failure, SETTINGS_FILE, Statement};
use chinwag_verify::{Move, Path, Progress, Report, Verdict};

use super::App;
use crate::api::{
    Finding, FindingKind, Problem, Refusal, RefusalKind, VerifyProgress, VerifyState,
};
use crate::threads::{STACK_BYTES, locked};
use crate::written::{Rows, Written};

const MOST_LISTED: usize = 500;

#[derive(Default)]
pub struct Verifier {
    /// While it runs: how far it is, and how to stop it.
    running: Option<(VerifyProgress, Arc<AtomicBool>)>,
    pub(super) last: Arc<Verified>,
}

struct Found {
    finding: Finding,
    place: Option<Written>,
    way: Option<Path>,
}

#[derive(Default)]
pub(super) struct Verified {
    revision: u32,
    /// Ids go on from those of the run before, so that an old one never replays something else.
    first_id: u32,
    summary: Option<String>,
    assumptions: Vec<String>,
    problems: Vec<Problem>,
    found: Vec<Found>,
    by_statement: HashMap<Written, Vec<usize>>,
}

impl Verified {
    /// The findings about a statement, and if `of_text` about its words too.
    pub fn about(&self, statement: Option<&Written>, of_text: bool) -> Vec<Finding> {
        let indices = statement.and_then(|it| self.by_statement.get(it)).into_iter().flatten();
        let findings = indices.map(|&index| &self.found[index].finding);
        findings.filter(|it| of_text || it.can_replay).cloned().collect()
    }

    /// `marked` are the statements that it is about; the first is at `place`.
    fn add(
        &mut self,
        (kind, message): (FindingKind, String),
        (file, line): (&str, u32),
        marked: Vec<Written>,
        way: Option<&Path>,
    ) {
        let (index, file) = (self.found.len(), file.to_owned());
        let (id, can_replay) = (self.first_id + index as u32, way.is_some());
        let finding = Finding { id, kind, message, file, line, can_replay };
        self.found.push(Found { finding, place: marked.first().cloned(), way: way.cloned() });
        marked.into_iter().for_each(|it| self.by_statement.entry(it).or_default().push(index));
    }

    fn take(&mut self, story: &Story, asked: &[Statement], report: &Report) {
        fn place(location: &Location) -> (&str, u32) {
            (&location.file, location.line)
        }
        let mut rows = Rows::of(story);
        for (statement, verdict) in asked.iter().zip(&report.answers) {
            let (message, is_fine) = wording::answer(statement, verdict);
            let kind = match verdict {
                Verdict::Unknown => FindingKind::Undecided,
                Verdict::Assumed { .. } if is_fine => FindingKind::Undecided,
                _ if is_fine => FindingKind::Holds,
                _ => FindingKind::Broken,
            };
            let way = verdict.path();
            self.add((kind, message), (SETTINGS_FILE, statement.place.line()), Vec::new(), way);
        }
        for chinwag_verify::Finding { kind, location, message, path } in &report.findings {
            let kind = match kind {
                chinwag_verify::FindingKind::Fault => FindingKind::Fault,
                chinwag_verify::FindingKind::SilentLoop => FindingKind::Loop,
                chinwag_verify::FindingKind::Trap | chinwag_verify::FindingKind::HeldTrap => {
                    FindingKind::Trap
                }
                chinwag_verify::FindingKind::Wait => FindingKind::Undecided,
            };
            let marked = rows.at(location).into_iter().collect();
            self.add((kind, message.clone()), place(location), marked, Some(path));
        }
        for verdict in ["unreachable", "assumed", "unknown"] {
            for run in wording::runs(&report.lines, verdict) {
                let told = match verdict {
                    "unreachable" => (FindingKind::Unreachable, wording::never_seen(run)),
                    "assumed" => (FindingKind::Undecided, wording::only_assumed(run)),
                    _ => {
                        (FindingKind::Undecided, "it is not known whether this can be seen".into())
                    }
                };
                let marked = run.iter().filter_map(|line| rows.at(&line.location)).collect();
                self.add(told, place(&run[0].location), marked, None);
            }
        }
        self.summary = Some(wording::summary(report));
        self.assumptions.clone_from(&report.assumptions);
        self.assumptions.extend(report.has_clash.then(|| format!("Note: {}.", wording::CLASH)));
    }
}

impl App {
    fn change_verifier(&self, change: impl FnOnce(&mut Verifier)) {
        change(&mut locked(&self.verifier));
        self.pulse.send_modify(|pulse| pulse.verify += 1);
    }

    pub fn start_verify(self: &Arc<Self>) -> Result<(), Refusal> {
        let (story, stated, revision, folder) = self.with(|state| {
            let it = &state.project;
            let is_sound = !it.workspace.has_errors() && it.settings_problems.is_empty();
            let story = it.workspace.playable().filter(|_| is_sound).cloned();
            (story, it.stated.clone(), it.revision(), it.folder.clone())
        });
        let story = story.ok_or_else(|| Refusal::because("Mend the errors first, then verify."))?;
        let mut verifier = locked(&self.verifier);
        if verifier.running.is_some() {
            return Ok(());
        }
        let first_id = verifier.last.first_id + verifier.last.found.len() as u32;
        let stop = Arc::<AtomicBool>::default();
        let (app, stopper) = (self.clone(), stop.clone());
        let work = move || {
            let mut verified = Verified { revision, first_id, ..Verified::default() };
            let search = || app.search(&story, &stated, stop, &mut verified);
            let searched = catch_unwind(AssertUnwindSafe(search))
                .unwrap_or_else(|_| Err(Failure::new("the search went wrong")));
            verified.problems = searched.err().map(|it| folder.problems(&it)).unwrap_or_default();
            app.change_verifier(|it| *it = Verifier { running: None, last: verified.into() });
        };
        std::thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn(work)
            .map_err(Refusal::because)?;
        verifier.running = Some((VerifyProgress::default(), stopper));
        self.pulse.send_modify(|pulse| pulse.verify += 1);
        Ok(())
    }

    fn search(
        &self,
        story: &Story,
        stated: &[Statement],
        stop: Arc<AtomicBool>,
        verified: &mut Verified,
    ) -> Result<(), Failure> {
        let build = Build { story: None, game: story.game(), mods: vec![], diagnostics: vec![] };
        let mut plan = Plan::new(story, build, stated)?;
        // One core is left for the writer.
        plan.options.threads = plan.options.threads.saturating_sub(1).max(1);
        plan.options.stop = stop;
        let report = chinwag_verify::verify(&plan.story, &plan.options, &|progress| {
            let Progress { lines, decided, states } = progress;
            let now = VerifyProgress {
                lines: lines as u32,
                decided: decided as u32,
                states: states as f64,
            };
            self.change_verifier(|it| it.running.iter_mut().for_each(|it| it.0 = now.clone()));
        })?;
        verified.take(story, &plan.asked, &report);
        Ok(())
    }

    /// The search then reports what it has so far.
    pub fn stop_verify(&self) {
        locked(&self.verifier).running.iter().for_each(|(_, stop)| stop.store(true, Relaxed));
    }

    pub fn verify_state(&self) -> VerifyState {
        let (story, revision) =
            self.with(|it| (it.project.workspace.linked().cloned(), it.project.revision()));
        let Verifier { running, last } = &*locked(&self.verifier);
        let rows = story.as_ref().map(Rows::of);
        let moved = |Found { finding, place, .. }: &Found| {
            let line = rows.as_ref().zip(place.as_ref()).and_then(|(rows, place)| rows.line(place));
            Finding { line: line.unwrap_or(finding.line), ..finding.clone() }
        };
        VerifyState {
            progress: running.as_ref().map(|it| it.0.clone()),
            summary: last.summary.clone(),
            assumptions: last.assumptions.clone(),
            findings: last.found.iter().take(MOST_LISTED).map(moved).collect(),
            problems: last.problems.clone(),
            is_outdated: last.summary.is_some() && last.revision != revision,
        }
    }

    pub fn way_to(&self, finding: u32) -> Result<Vec<Move>, Refusal> {
        let last = locked(&self.verifier).last.clone();
        let found = finding.checked_sub(last.first_id).and_then(|it| last.found.get(it as usize));
        let none = || Refusal::new(RefusalKind::Stale, "That finding has no way to replay.");
        Ok(found.and_then(|it| it.way.as_ref()).ok_or_else(none)?.shortened().moves())
    }
}
