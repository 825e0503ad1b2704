//! What the project's recorded tests show.

use std::collections::HashSet;
use std::sync::Arc;

use chinwag::Story;
use chinwag_project::Failure;
use chinwag_project::files::read_text;
use chinwag_verify::testing::{Coverage, Test};

use super::App;
use crate::api::{CoverageInfo, FindingKind, Health, Problem};
use crate::project::{Folder, Stamps};
use crate::threads::locked;
use crate::written::{Rows, Written};

#[derive(Default)]
pub struct Tested {
    revision: u32,
    tests: Stamps,
    shown: HashSet<Written>,
    failures: Vec<Problem>,
}

impl Tested {
    pub fn shows(&self, text: &Written) -> Option<bool> {
        (!self.tests.is_empty()).then(|| self.shown.contains(text))
    }

    fn run(&mut self, folder: &Folder, story: &Story) {
        let mut coverage = Coverage::default();
        for file in self.tests.keys() {
            let read = folder.path(file).and_then(|path| read_text(&path));
            match read.and_then(|text| Test::parse(&text).map_err(Failure)) {
                Ok(test) if test.run(story, &mut coverage, false).has_passed() => {}
                Ok(_) => self.failures.push(Problem {
                    is_error: false,
                    message: "the story no longer plays as this test has it".into(),
                    help: Some("`chinwag test` shows how, and `--update` accepts it".into()),
                    file: Some(file.clone()),
                    line: 1,
                }),
                Err(failure) => self.failures.extend(folder.problems(&failure)),
            }
        }
        let (lines, mut rows) = (coverage.lines(story), Rows::of(story));
        self.shown = lines.iter().filter(|it| it.1).filter_map(|it| rows.at(&it.0)).collect();
    }
}

impl App {
    /// Runs the tests again, if they or the story have changed.
    pub(super) fn tested(&self) -> Arc<Tested> {
        let mut kept = locked(&self.tested);
        let (mut tested, folder, story) = self.with(|it| {
            let (revision, tests) = (it.project.revision(), it.project.others.tests.clone());
            let story = it.project.workspace.playable().cloned();
            (Tested { revision, tests, ..Tested::default() }, it.project.folder.clone(), story)
        });
        if (kept.revision, &kept.tests) != (tested.revision, &tested.tests) {
            if let Some(story) = story.filter(|_| !tested.tests.is_empty()) {
                tested.run(&folder, &story);
            }
            *kept = tested.into();
        }
        kept.clone()
    }

    pub fn health(&self) -> Health {
        let failing_tests = self.tested().failures.len() as u32;
        let verified = locked(&self.verifier).last.clone();
        let count = |kinds: &[FindingKind]| verified.count(kinds) as u32;
        use FindingKind::*;
        Health {
            failing_tests,
            faults: count(&[Fault, Loop, Trap, Broken]),
            unreachable: count(&[Unreachable]),
            is_outdated: verified.is_older_than(self.with(|it| it.project.revision())),
        }
    }

    pub fn coverage(&self) -> CoverageInfo {
        let tested = self.tested();
        let (story, played) =
            self.with(|it| (it.project.workspace.playable().cloned(), it.playtest.played.clone()));
        let counted = story.map(|story| Rows::of(&story).counted()).unwrap_or_default();
        CoverageInfo {
            lines: counted.len() as u32,
            tested: tested.shown.intersection(&counted).count() as u32,
            played: played.intersection(&counted).count() as u32,
            tests: tested.tests.len() as u32,
            failures: tested.failures.clone(),
        }
    }
}
