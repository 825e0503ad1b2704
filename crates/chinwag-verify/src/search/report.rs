//! Turns what is on the board into the report.

use super::api::Question;
use std::collections::BTreeSet;
use std::sync::atomic::Ordering::Relaxed;

use chinwag::Location;
use chinwag::view::{At, Pos};
use rustc_hash::FxHashSet;

use super::api::*;
use super::board::{Proof, locked};
use super::goals::{self, Goal};
use super::play::Trail;
use super::replay::End;
use super::{Inquiry, Search, assume, talks_at};

impl Search<'_> {
    pub(super) fn report(&self, inquiry: &Inquiry, is_complete: bool) -> Report {
        let Inquiry { story, options, goals, starts, board, .. } = inquiry;
        let found = locked(&board.findings);
        let has_faults = found.keys().any(|(kind, _)| kind.is_fault());
        let has_traps = found.keys().any(|(kind, _)| !kind.is_fault());
        if has_faults && self.is_free_of_faults || has_traps && self.is_free_of_traps {
            board.distrust(Proof::Prover);
        }
        let path =
            |trail: &Trail, end: End| Path { rules: self.rules.clone(), trail: trail.clone(), end };
        let trails = locked(&self.board.trails);
        let verdict = |goal: Goal| match trails.get(&goal) {
            Some((trail, None)) => Verdict::Reached(path(trail, End::Goal(goal))),
            Some((trail, Some(opening))) => Verdict::Assumed {
                start: self.rules.openings[*opening as usize].0.at.clone(),
                path: path(trail, End::Goal(goal)),
            },
            None if board.is_open(goal) => Verdict::Unknown,
            None => Verdict::Unreachable,
        };
        let mut causes = self.causes(|goal| !trails.contains_key(&goal) && !board.is_open(goal));
        let mut lines = Vec::new();
        for at in goals::lines(self.story) {
            let verdict = goals.of_written(at).map_or(Verdict::Unknown, verdict);
            if verdict.path().is_some() || !is_spare(at) && !at.is_empty_piece() {
                let (location, id) = (at.location(), at.id().to_owned());
                let cause = goals.of_written(at).and_then(|goal| causes.remove(&goal));
                lines.push(LineVerdict { location, id, is_choice: at.is_choice(), verdict, cause });
            }
        }
        lines.sort_by(|a, b| a.location.cmp(&b.location));
        let stands = |end: &End| match end {
            End::Event(_) => board.trusts(Proof::Prover),
            End::State(_) => board.trusts(Proof::Sweep),
            End::Goal(_) | End::Fault(_) => true,
        };
        // Of the traps at one place, only the surest is told.
        let is_surest = |(kind, location): &(FindingKind, Location)| {
            let surer =
                [FindingKind::Trap, FindingKind::HeldTrap].into_iter().filter(|it| it < kind);
            let mut surer = surer.filter_map(|it| found.get(&(it, location.clone()))).flatten();
            surer.all(|it| !stands(&it.end))
        };
        let told = found.iter().filter(|(key, _)| is_surest(key));
        let findings = told.filter_map(|((kind, location), sightings)| {
            let mut each = sightings.iter().filter(|it| stands(&it.end)).map(|it| Finding {
                kind: *kind,
                location: location.clone(),
                message: it.message.clone(),
                path: path(&it.trail, it.end.clone()),
                at: it.at,
                elsewhere: Vec::new(),
            });
            let first = each.next()?;
            Some(Finding { elsewhere: each.collect(), ..first })
        });
        let mut findings: Vec<Finding> = findings.collect();
        drop_repeated_traps(&mut findings);
        findings.sort_by(|a, b| (&a.location, a.kind).cmp(&(&b.location, b.kind)));
        let is_swept =
            is_complete && board.trusts(Proof::Sweep) && !board.lacks_findings.load(Relaxed);
        let mut sure_places: Vec<_> = starts.sure.iter().map(|it| it.at.as_str()).collect();
        sure_places.dedup();
        let limits = Limits {
            time: !is_complete && !self.is_finished.load(Relaxed),
            memory: self.lacks_memory.load(Relaxed),
            sampled: self.sampled.clone(),
        };
        let ends = |(question, &goal): (&Question, _)| {
            let places =
                if matches!(question, Question::Outcome(_)) { board.places_of(goal) } else { &[] };
            let is_dead = places.iter().all(|it| it.refuters() != 0);
            let possible = places.iter().filter(|it| is_dead || it.refuters() == 0);
            Vec::from_iter(BTreeSet::from_iter(possible.map(|it| story.linked().location(it.pos))))
        };
        let has_host = !self.rules.answers.is_empty();
        Report {
            assumptions: assume::sentences(
                options,
                (&starts.sure, &starts.guessed),
                has_host,
                has_faults,
            ),
            lines,
            answers: goals.questions.iter().map(|&goal| verdict(goal)).collect(),
            ends: options.questions.iter().zip(&goals.questions).map(ends).collect(),
            findings,
            faults_are_decided: is_swept || self.proves_no_faults(),
            traps_are_decided: is_swept || self.proves_no_traps(),
            states: board.states.load(Relaxed),
            limits,
            sure_talks: talks_at(story, sure_places),
            has_clash: !board.trusts(Proof::Prover) || !board.trusts(Proof::Sweep),
        }
    }
}

/// One trap may be found at several places: on each way in, and in each of its states.
fn drop_repeated_traps(findings: &mut Vec<Finding>) {
    if findings.iter().filter(|it| it.kind == FindingKind::Trap).count() < 2 {
        return;
    }
    // A sweep's place is inside the trap, so it is the better one to tell.
    findings.sort_by_key(|it| (matches!(it.path.end, End::Event(_)), it.location.clone()));
    let mut told: Vec<FxHashSet<Pos>> = Vec::new();
    findings.retain(|finding| {
        let is_lone_trap = finding.kind == FindingKind::Trap && finding.elsewhere.is_empty();
        let Some(haunts) = is_lone_trap.then(|| finding.path.haunts()).flatten() else {
            return true;
        };
        let is_new = !told.contains(&haunts);
        told.extend(is_new.then_some(haunts));
        is_new
    });
}

/// Whether it is the choice that an import adds, in case a menu has nothing to pick.
pub fn is_spare(choice: At) -> bool {
    choice.is_fallback() && choice.own_data().get("no_option").is_some()
}
