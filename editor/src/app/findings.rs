//! What a run of `verify` has found, and where that is now.

use std::collections::{HashMap, HashSet};

use chinwag::Story;
use chinwag::view::Pos;
use chinwag_playtest::wording;
use chinwag_project::{SETTINGS_FILE, Statement};
use chinwag_verify::{Path, Report, Verdict};

use crate::api::{Finding, FindingKind, Problem};
use crate::project::OpenProject;
use crate::written::{Rows, Written};

pub(super) struct Found {
    finding: Finding,
    place: Option<Written>,
    /// Its statement in the story that was searched, and the path of that instance.
    pub at: Option<(Pos, String)>,
    pub way: Option<Path>,
}

#[derive(Default)]
pub(super) struct Verified {
    pub revision: u32,
    /// Ids go on from those of the run before, so that an old one never replays something else.
    pub first_id: u32,
    /// The one that was searched.
    pub story: Option<Story>,
    pub summary: Option<String>,
    pub assumptions: Vec<String>,
    pub problems: Vec<Problem>,
    pub found: Vec<Found>,
    by_text: HashMap<Written, usize>,
}

impl Found {
    fn line_now(&self, rows: Option<&Rows>) -> Option<u32> {
        rows?.line(self.place.as_ref()?)
    }

    /// With the line that its statement has moved to.
    pub fn moved(&self, rows: Option<&Rows>) -> Finding {
        Finding { line: self.line_now(rows).unwrap_or(self.finding.line), ..self.finding.clone() }
    }
}

impl Verified {
    pub fn new(revision: u32, first_id: u32) -> Self {
        Self { revision, first_id, ..Self::default() }
    }

    pub fn is_older_than(&self, revision: u32) -> bool {
        self.summary.is_some() && self.revision != revision
    }

    pub fn count(&self, kinds: &[FindingKind]) -> usize {
        self.found.iter().filter(|it| kinds.contains(&it.finding.kind)).count()
    }

    /// The finding about a text, in whichever use.
    pub fn about(&self, text: &Written) -> Option<Finding> {
        self.by_text.get(text).map(|&index| self.found[index].finding.clone())
    }

    /// The key of a finding's row, in the use in which it was found, unless that row has gone.
    pub fn key_of(
        &self,
        found: &Found,
        project: &OpenProject,
        rows: Option<&Rows>,
    ) -> Option<String> {
        let (_, instance) = found.at.as_ref()?;
        let line = match self.is_older_than(project.revision()) {
            true => found.line_now(rows)?,
            false => found.finding.line,
        };
        Some(project.workspace.locate(&format!("{instance}#{line}"))?.key)
    }

    /// The findings that are about one use, each with its key.
    pub fn placed(&self, project: &OpenProject) -> Vec<(String, &Finding)> {
        let rows = project.workspace.linked().map(Rows::of);
        let keys = self.found.iter().map(|it| (self.key_of(it, project, rows.as_ref()), it));
        keys.filter_map(|(key, it)| Some((key?, &it.finding))).collect()
    }

    fn add(&mut self, (kind, message): (FindingKind, String), file: &str, line: u32) -> &mut Found {
        let (id, file) = (self.first_id + self.found.len() as u32, file.to_owned());
        let finding = Finding { id, kind, message, file, line, used_as: None, can_replay: false };
        let index = self.found.len();
        self.found.push(Found { finding, place: None, at: None, way: None });
        &mut self.found[index]
    }

    pub fn take(&mut self, story: &Story, asked: &[Statement], mut report: Report) {
        let mut rows = Rows::of(story);
        for (statement, verdict) in asked.iter().zip(&report.answers) {
            let (message, is_fine) = wording::answer(statement, verdict);
            let kind = match verdict {
                Verdict::Unknown => FindingKind::Undecided,
                Verdict::Assumed { .. } if is_fine => FindingKind::Undecided,
                _ if is_fine => FindingKind::Holds,
                _ => FindingKind::Broken,
            };
            let found = self.add((kind, message), SETTINGS_FILE, statement.place.line());
            found.way = verdict.path().cloned();
            found.finding.can_replay = found.way.is_some();
        }
        // Each use is listed, and so counted, by itself.
        for mut finding in std::mem::take(&mut report.findings) {
            let elsewhere = std::mem::take(&mut finding.elsewhere);
            report.findings.extend([finding].into_iter().chain(elsewhere));
        }
        for chinwag_verify::Finding { kind, location, message, path, at, .. } in &report.findings {
            let kind = match kind {
                chinwag_verify::FindingKind::Fault => FindingKind::Fault,
                chinwag_verify::FindingKind::SilentLoop => FindingKind::Loop,
                chinwag_verify::FindingKind::Trap | chinwag_verify::FindingKind::HeldTrap => {
                    FindingKind::Trap
                }
                chinwag_verify::FindingKind::Wait => FindingKind::Undecided,
            };
            let instance = story.linked().at(*at).instance().path().into_owned();
            let found = self.add((kind, message.clone()), &location.file, location.line);
            found.finding.used_as = Some(instance.clone()).filter(|it| *it != location.module);
            found.finding.can_replay = true;
            (found.place, found.at) = (rows.at(location), Some((*at, instance)));
            found.way = Some(path.clone());
        }
        let counted = rows.counted();
        let (played, unplayed): (Vec<_>, Vec<_>) = (std::mem::take(&mut report.lines).into_iter())
            .partition(|line| rows.at(&line.location).is_some_and(|it| counted.contains(&it)));
        // A text that every use removes or rewords is meant to go unseen, but a whole module is not.
        let in_use = story.linked().instances().filter(|it| it.plays_sections());
        let in_use: HashSet<_> = in_use.map(|it| it.module_name()).collect();
        let unused = unplayed.into_iter().filter(|it| !in_use.contains(&*it.location.module));
        let unused = Vec::from_iter(unused.filter(|it| it.verdict.path().is_none()));
        for verdict in ["unreachable", "assumed", "unknown"] {
            for run in wording::runs(&played, verdict).chain(wording::runs(&unused, verdict)) {
                let told = match verdict {
                    "unreachable" => (FindingKind::Unreachable, wording::never_seen(run)),
                    "assumed" => (FindingKind::Undecided, wording::only_assumed(run)),
                    _ => {
                        (FindingKind::Undecided, "it is not known whether this can be seen".into())
                    }
                };
                let (first, index) = (&run[0].location, self.found.len());
                self.add(told, &first.file, first.line).place = rows.at(first);
                let texts = run.iter().filter_map(|line| rows.at(&line.location));
                self.by_text.extend(texts.map(|text| (text, index)));
            }
        }
        report.lines = played;
        let mut summary = wording::summary(&report);
        if !unused.is_empty() {
            summary += &format!("\nLines of modules that nothing uses: {} more.", unused.len());
        }
        (self.story, self.summary) = (Some(story.clone()), Some(summary));
        self.assumptions = report.assumptions;
        self.assumptions.extend(report.has_clash.then(|| format!("Note: {}.", wording::CLASH)));
    }
}
