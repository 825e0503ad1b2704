//! Which texts join into one line. ink decides that as it plays, and here it is worked out ahead.
//!
//! A text that always joins is a `+` piece. If it does so only after some texts, they run on. Where
//! even that depends on the way between the two, the rows on that way keep track as ink does.

use self::ways::{Op, Visits, Ways};
use super::rows::{Joins, Mark, Row, Section, Step};

mod state;
mod ways;

/// What the next text may be, as bits.
const APART: u8 = 1;
const TIGHT: u8 = 2;
const SPACED: u8 = 4;
const PIECE: u8 = 8;

fn reversed(next: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let mut sources = vec![Vec::new(); next.len()];
    for (from, all) in next.iter().enumerate() {
        all.iter().for_each(|&to| sources[to].push(from));
    }
    sources
}

struct Verdicts {
    ways: Ways,
    joins: Vec<Joins>,
    is_reached: Vec<bool>,
    /// The texts for which only play can tell.
    is_open: Vec<bool>,
    /// The points on the way to those.
    is_tracked: Vec<bool>,
    may_stick: Vec<bool>,
}

/// Settles each text's joins, and drops the stops that play cannot get to. `track` gives the row
/// that calls the section of that name in the supporting module.
pub fn settle(sections: &mut [Section], labels: usize, track: &mut dyn FnMut(&str) -> String) {
    let ways = Ways::of(sections, labels);
    let visits = Visits::of(&ways, sections);
    let verdicts = Verdicts::of(ways, visits);
    let mut points = verdicts.ways.points.iter().copied();
    for section in sections {
        verdicts.apply(&mut section.rows, &mut points, track);
    }
}

impl Verdicts {
    fn of(ways: Ways, visits: Visits) -> Self {
        let count = ways.ops.len();
        let meeting = |visit: usize| match (visits.all[visit].1, ways.ops[visits.all[visit].0]) {
            (state, Op::Say { .. }) if !state.joins() => APART,
            (state, Op::Say { starts_blank, .. }) if starts_blank || state.has_blank => SPACED,
            (_, Op::Say { .. }) => TIGHT,
            _ => 0,
        };
        let mut before = vec![0; count];
        (0..visits.all.len()).for_each(|visit| before[visits.all[visit].0] |= meeting(visit));
        let blank = |bits: u8| (bits == SPACED || bits == TIGHT).then_some(bits == SPACED);

        let (sources, mut after) = (reversed(&visits.next), vec![0; count]);
        let mut ahead = vec![0; visits.all.len()];
        let mut left =
            Vec::from_iter((0..visits.all.len()).filter(|&it| meeting(it) != 0).map(|visit| {
                (
                    visit,
                    if blank(before[visits.all[visit].0]).is_some() {
                        PIECE
                    } else {
                        meeting(visit)
                    },
                )
            }));
        while let Some((visit, bit)) = left.pop() {
            for &source in &sources[visit] {
                if meeting(source) != 0 {
                    after[visits.all[source].0] |= bit;
                } else if ahead[source] & bit == 0 {
                    ahead[source] |= bit;
                    left.push((source, bit));
                }
            }
        }
        let joins = Vec::from_iter((0..count).map(|point| Joins {
            piece: blank(before[point]),
            may_continue: before[point] & !APART != 0,
            runs_on: blank(after[point] & !PIECE),
            is_only_continued: after[point] == PIECE,
            may_be_continued: after[point] & !APART != 0,
        }));

        let is_torn = |&visit: &usize| (after[visits.all[visit].0] & !PIECE).count_ones() > 1;
        let mut left =
            Vec::from_iter((0..visits.all.len()).filter(is_torn).flat_map(|it| &visits.next[it]));
        let (mut is_met, mut is_open) = (vec![false; visits.all.len()], vec![false; count]);
        while let Some(&visit) = left.pop() {
            let point = visits.all[visit].0;
            match meeting(visit) {
                _ if std::mem::replace(&mut is_met[visit], true) => {}
                0 => left.extend(&visits.next[visit]),
                bit => is_open[point] |= bit != APART && joins[point].piece.is_none(),
            }
        }
        let mut may_stick = vec![false; count];
        visits.all.iter().for_each(|&(point, state)| may_stick[point] |= state.is_stuck());
        let (sources, mut is_tracked) = (reversed(&ways.next), vec![false; count]);
        let mut left =
            Vec::from_iter((0..count).filter(|&it| is_open[it]).flat_map(|it| &sources[it]));
        while let Some(&point) = left.pop() {
            let is_known = match ways.ops[point] {
                Op::Say { .. } => !may_stick[point],
                op => op == Op::Mark(Mark::Fresh),
            };
            if !std::mem::replace(&mut is_tracked[point], true) && !is_known {
                left.extend(&sources[point]);
            }
        }
        // A mark that never changes anything needs no row.
        let mut matters = vec![false; count];
        for &(point, state) in &visits.all {
            matters[point] |= !matches!(ways.ops[point], Op::Mark(mark) if mark != Mark::Fresh && state.after(mark) == state);
        }
        is_tracked.iter_mut().zip(matters).for_each(|(it, matters)| *it &= matters);
        Self { ways, joins, is_reached: visits.is_reached, is_open, is_tracked, may_stick }
    }

    fn apply(
        &self,
        rows: &mut Vec<Row>,
        points: &mut dyn Iterator<Item = usize>,
        track: &mut dyn FnMut(&str) -> String,
    ) {
        for mut row in std::mem::take(rows) {
            let (at, point) = (row.at, points.next().unwrap_or_default());
            let is_tracked = self.is_tracked[point];
            let (before, after) = match self.ways.ops[point] {
                Op::Say { starts_blank, ends_blank } => (
                    self.is_open[point].then(|| format!("join({starts_blank})")),
                    is_tracked.then(|| format!("said({ends_blank}, {})", self.may_stick[point])),
                ),
                Op::Mark(mark) => (None, is_tracked.then(|| mark.section().into())),
                Op::Call(_, back) => (
                    is_tracked.then(|| "enter".into()),
                    self.is_tracked[back].then(|| "leave".into()),
                ),
                _ => (None, None),
            };
            match &mut row.step {
                Step::Say(say) => say.joins = self.joins[point],
                Step::Stop(..) | Step::Onward(_) if !self.is_reached[point] => continue,
                step => step.blocks().into_iter().for_each(|it| self.apply(it, points, track)),
            }
            let mut tracking =
                |name: Option<String>| name.map(|name| Row { at, step: Step::Code(track(&name)) });
            let (before, after) = (tracking(before), tracking(after));
            rows.extend(before.into_iter().chain([row]).chain(after));
        }
    }
}
