//! `verify`, in the background.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use chinwag::Story;
use chinwag_compiler::Build;
use chinwag_playtest::Plan;
use chinwag_project::{Failure, Statement};
use chinwag_verify::Progress;

use super::App;
use super::findings::Verified;
use crate::api::{FindingKind, Refusal, RefusalKind, VerifyProgress, VerifyState};
use crate::play::{Way, legs_of};
use crate::threads::{STACK_BYTES, locked};
use crate::written::Rows;

const MOST_LISTED: usize = 500;

#[derive(Default)]
pub struct Verifier {
    /// While it runs: how far it is, and how to stop it.
    running: Option<(VerifyProgress, Arc<AtomicBool>)>,
    pub(super) last: Arc<Verified>,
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
            let mut verified = Verified::new(revision, first_id);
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
        verified.take(&plan.story, &plan.asked, report);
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
        VerifyState {
            progress: running.as_ref().map(|it| it.0.clone()),
            summary: last.summary.clone(),
            assumptions: last.assumptions.clone(),
            findings: last
                .found
                .iter()
                .take(MOST_LISTED)
                .map(|it| it.moved(rows.as_ref()))
                .collect(),
            problems: last.problems.clone(),
            is_outdated: last.is_older_than(revision),
        }
    }

    pub fn way_to(&self, finding: u32) -> Result<Way, Refusal> {
        let last = locked(&self.verifier).last.clone();
        let found = finding.checked_sub(last.first_id).and_then(|it| last.found.get(it as usize));
        let none = || Refusal::new(RefusalKind::Stale, "That finding has no way to replay.");
        let (found, story) = found.zip(last.story.as_ref()).ok_or_else(none)?;
        let moves = found.way.as_ref().ok_or_else(none)?.shortened().moves();
        let (finding, key, is_outdated) = self.with(|it| {
            let rows = it.project.workspace.linked().map(Rows::of);
            let key = last.key_of(found, &it.project, rows.as_ref());
            (found.moved(rows.as_ref()), key, last.is_older_than(it.project.revision()))
        });
        let stop = found.at.as_ref().map(|it| it.0).filter(|_| finding.kind == FindingKind::Trap);
        Ok(Way { legs: legs_of(story, moves, stop)?, finding, key, is_outdated })
    }
}
