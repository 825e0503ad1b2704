//! Turns what is on the board into the report.

use std::sync::atomic::Ordering::Relaxed;

use chinwag::format::{NodeKind, Pos};

use super::api::*;
use super::board::locked;
use super::goals::{self, Goals};
use super::play::{Goal, Trail};
use super::replay::End;
use super::{Search, assume};

impl Search<'_> {
    pub(super) fn report(&self, options: &Options, goals: &Goals, is_complete: bool) -> Report {
        let path =
            |trail: &Trail, end: End| Path { rules: self.rules.clone(), trail: trail.clone(), end };
        let has_all_findings = !self.board.is_full();
        let trails = locked(&self.board.trails);
        let verdict = |goal: Goal| match trails.get(&goal) {
            Some(trail) => Verdict::Reached(path(trail, End::Goal(goal))),
            None if self.board.is_open(goal) => Verdict::Unknown,
            None => Verdict::Unreachable,
        };
        let mut lines = Vec::new();
        for module in 0..self.story.module_count() {
            let code = self.story.code(module);
            lines.extend(
                (0..).zip(code.nodes.iter()).filter(|(_, node)| goals::has_verdict(**node)).map(
                    |(index, node)| LineVerdict {
                        location: self.story.location(Pos { instance: module, node: index }),
                        id: code.id(index).to_owned(),
                        is_choice: node.kind() == NodeKind::Choice,
                        verdict: verdict(goals.firsts[module as usize] + index),
                    },
                ),
            );
        }
        lines.sort_by(|a, b| a.location.cmp(&b.location));
        let found = locked(&self.board.findings);
        let findings = found.iter().map(|((kind, location), (message, trail, end))| Finding {
            kind: *kind,
            location: location.clone(),
            message: message.clone(),
            path: path(trail, end.clone()),
        });
        let mut findings: Vec<Finding> = findings.collect();
        findings.sort_by(|a, b| (&a.location, a.kind).cmp(&(&b.location, b.kind)));
        let openings: Vec<Opening> =
            self.rules.openings.iter().map(|opening| opening.0.clone()).collect();
        let has_faults = findings.iter().any(|finding| finding.kind != FindingKind::Trap);
        let has_host = !self.rules.answers.is_empty();
        Report {
            assumptions: assume::sentences(options, &openings, has_host, has_faults),
            lines,
            answers: goals.questions.iter().map(|&goal| verdict(goal)).collect(),
            findings,
            faults_are_decided: is_complete && has_all_findings || self.is_free_of_faults,
            traps_are_decided: is_complete && has_all_findings || self.is_free_of_traps,
            states: self.board.states.load(Relaxed),
        }
    }
}
