//! What the project's recorded tests show.

use std::collections::HashSet;
use std::sync::Arc;

use chinwag::Story;
use chinwag_project::Failure;
use chinwag_project::files::read_text;
use chinwag_verify::testing::{Coverage, Test};

use super::App;
use crate::api::{CoverageInfo, Problem};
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

    pub fn coverage(&self) -> CoverageInfo {
        let tested = self.tested();
        let (story, played) =
            self.with(|it| (it.project.workspace.playable().cloned(), it.playtest.played.clone()));
        let (lines, played) = story.map_or((0, 0), |story| {
            let rows = Rows::of(&story);
            let played = played.iter().filter(|text| rows.line(text).is_some());
            (Coverage::default().lines(&story).len(), played.count())
        });
        CoverageInfo {
            lines: lines as u32,
            tested: tested.shown.len() as u32,
            played: played as u32,
            tests: tested.tests.len() as u32,
            failures: tested.failures.clone(),
        }
    }
}
