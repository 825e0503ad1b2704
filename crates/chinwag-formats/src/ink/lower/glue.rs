//! Which texts join into one line. ink decides that as it plays, and here it is worked out ahead.
//!
//! A text that always joins is a `+` piece. If it does so only after some texts, they run on. Where
//! even that depends on the way between the two, the rows on that way keep track as ink does.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::rows::{Item, Joins, Label, Mark, Row, Section, Step};
use super::words::Side;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Line {
    Fresh,
    /// Glue has come, with nothing before it.
    FreshGlued,
    FreshStuck,
    Open,
    /// Glue can still open it again.
    Ended,
    Glued,
    /// All joins, until the next choice.
    Stuck,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct State {
    line: Line,
    has_blank: bool,
    /// The blank stands alone, so the end of a function drops it.
    is_blank_alone: bool,
    /// The running function has printed nothing, so its line breaks are dropped.
    is_quiet: bool,
}

const LINES: [Line; 7] = [
    Line::Fresh,
    Line::FreshGlued,
    Line::FreshStuck,
    Line::Open,
    Line::Ended,
    Line::Glued,
    Line::Stuck,
];

const FRESH: State =
    State { line: Line::Fresh, has_blank: false, is_blank_alone: false, is_quiet: false };

impl State {
    fn joins(self) -> bool {
        matches!(self.line, Line::Open | Line::Glued | Line::Stuck)
    }

    fn is_stuck(self) -> bool {
        matches!(self.line, Line::FreshStuck | Line::Stuck)
    }

    fn after(mut self, mark: Mark) -> Self {
        if mark == Mark::Tag {
            (self.is_blank_alone, self.is_quiet) = (false, false);
        }
        match (mark, self.line) {
            (Mark::Fresh, _) => FRESH,
            (Mark::Quoted, _) => State { is_quiet: false, ..self },
            (Mark::Glue, Line::Fresh) => State { line: Line::FreshGlued, ..self },
            (Mark::Tag, Line::FreshGlued) => State { line: Line::FreshStuck, ..self },
            (Mark::Tag, Line::Glued) => State { line: Line::Stuck, ..self },
            (Mark::Barrier | Mark::Tag, Line::Ended) => State { is_quiet: self.is_quiet, ..FRESH },
            (Mark::Newline, Line::Open) if !self.is_quiet => State { line: Line::Ended, ..self },
            (Mark::Glue, Line::Open | Line::Ended) => State { line: Line::Glued, ..self },
            (Mark::Blank, _) if self.joins() && !self.has_blank => {
                State { has_blank: true, is_blank_alone: true, ..self }
            }
            _ => self,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Op {
    Pass,
    Say {
        starts_blank: bool,
        ends_blank: bool,
    },
    Mark(Mark),
    /// With the function, and the point to come back to.
    Call(Label, usize),
    /// Where all of a function's returns meet.
    Exit,
    Back,
}

/// The rows as a graph. The first points are the labels.
struct Ways {
    ops: Vec<Op>,
    next: Vec<Vec<usize>>,
    /// Each row's point, in the order in which the rows are written.
    points: Vec<usize>,
    exits: HashMap<Label, usize>,
}

impl Ways {
    fn add(&mut self, op: Op) -> usize {
        self.ops.push(op);
        self.next.push(Vec::new());
        self.ops.len() - 1
    }

    fn exit(&mut self, function: Label) -> usize {
        if !self.exits.contains_key(&function) {
            let exit = self.add(Op::Exit);
            self.exits.insert(function, exit);
        }
        self.exits[&function]
    }

    /// Adds rows that follow a point, and gives the point at their end if play gets there.
    fn block(&mut self, rows: &[Row], mut last: Option<usize>, section: Label) -> Option<usize> {
        for row in rows {
            let point = match &row.step {
                Step::Label(label) => *label,
                Step::Mark(mark) => self.add(Op::Mark(*mark)),
                Step::Say(say) => {
                    let [starts_blank, ends_blank] =
                        [Side::Start, Side::End].map(|it| say.words.has_blank(it));
                    self.add(Op::Say { starts_blank, ends_blank })
                }
                _ => self.add(Op::Pass),
            };
            self.points.push(point);
            last.inspect(|&last| self.next[last].push(point));
            last = self.leave(&row.step, point, section);
        }
        last
    }

    fn leave(&mut self, step: &Step, point: usize, section: Label) -> Option<usize> {
        let (blocks, may_skip): (Vec<&[Row]>, _) = match step {
            Step::Go(_, labels) | Step::Stop(_, labels) => {
                self.next[point].extend(labels);
                return None;
            }
            Step::Onward(label) => {
                self.next[point].push(*label);
                return None;
            }
            Step::Return(_) => {
                let exit = self.exit(section);
                self.next[point].push(exit);
                return None;
            }
            Step::Call(_, function) => {
                let (back, exit) = (self.add(Op::Back), self.exit(*function));
                self.ops[point] = Op::Call(*function, back);
                self.next[point].push(*function);
                self.next[exit].push(back);
                return Some(back);
            }
            Step::Fork(label) => {
                self.next[point].push(*label);
                return Some(point);
            }
            Step::Menu(menu) => {
                for item in &menu.items {
                    match item {
                        Item::Choice(offer) => _ = self.block(&offer.rows, Some(point), section),
                        Item::Other(_, label) => self.next[point].extend(label),
                    }
                }
                return menu.may_be_empty.then_some(point);
            }
            Step::If(all) => {
                (all.iter().map(|it| &it.1[..]).collect(), all.iter().all(|it| it.0.is_some()))
            }
            Step::Pick(pick, all) => (all.iter().map(Vec::as_slice).collect(), pick.is_once),
            _ => return Some(point),
        };
        let after = self.add(Op::Pass);
        self.next[point].extend(may_skip.then_some(after));
        for rows in blocks {
            self.block(rows, Some(point), section).inspect(|&end| self.next[end].push(after));
        }
        Some(after)
    }

    /// What a function that prints nothing may do to each state, by trying every one.
    fn quiet_ends(&self) -> HashMap<(Label, Line), Vec<Line>> {
        let mut ends = HashMap::<_, Vec<Line>>::new();
        let mut left_to_try = BTreeSet::from_iter(self.exits.keys().copied());
        let mut callers = HashMap::<Label, BTreeSet<Label>>::new();
        while let Some(function) = left_to_try.pop_first() {
            for first in LINES {
                let (mut met, mut left) = (HashSet::new(), vec![(function, first)]);
                while let Some((point, line)) = left.pop() {
                    let state = State { line, is_quiet: true, ..FRESH };
                    let onward = |line| self.next[point].iter().map(move |&it| (it, line));
                    match self.ops[point] {
                        _ if !met.insert((point, line)) => {}
                        Op::Say { .. } | Op::Mark(Mark::Quoted | Mark::Tag) => {}
                        Op::Mark(mark) => left.extend(onward(state.after(mark).line)),
                        Op::Pass | Op::Back => left.extend(onward(line)),
                        Op::Call(inner, back) => {
                            callers.entry(inner).or_default().insert(function);
                            left.extend(
                                ends.get(&(inner, line))
                                    .into_iter()
                                    .flatten()
                                    .map(|&it| (back, it)),
                            );
                        }
                        Op::Exit => {
                            let known = ends.entry((function, first)).or_default();
                            if !known.contains(&line) {
                                known.push(line);
                                left_to_try.extend(callers.get(&function).into_iter().flatten());
                            }
                        }
                    }
                }
            }
        }
        ends
    }
}

/// Each point, in each state that play may bring there.
#[derive(Default)]
struct Visits {
    all: Vec<(usize, State)>,
    numbers: HashMap<(usize, State), usize>,
    next: Vec<Vec<usize>>,
    is_reached: Vec<bool>,
}

impl Visits {
    fn number(&mut self, visit: (usize, State)) -> usize {
        *self.numbers.entry(visit).or_insert_with(|| {
            self.all.push(visit);
            self.is_reached[visit.0] = true;
            self.all.len() - 1
        })
    }

    fn explore(
        &mut self,
        ways: &Ways,
        quiet_ends: &HashMap<(Label, Line), Vec<Line>>,
        start: usize,
    ) {
        self.number((start, FRESH));
        while let Some(&(point, state)) = self.all.get(self.next.len()) {
            let mut next = Vec::new();
            let onward = match ways.ops[point] {
                Op::Pass | Op::Back => Some(state),
                Op::Mark(mark) => Some(state.after(mark)),
                Op::Say { ends_blank, .. } => {
                    let line = if state.is_stuck() { Line::Stuck } else { Line::Open };
                    Some(State { line, has_blank: ends_blank, ..FRESH })
                }
                Op::Call(function, back) => {
                    let ends = quiet_ends.get(&(function, state.line)).into_iter().flatten();
                    next.extend(ends.map(|&line| (back, State { line, ..state })));
                    Some(State { is_quiet: true, ..state })
                }
                Op::Exit if state.is_quiet => None,
                Op::Exit => {
                    let line = if state.line == Line::Ended { Line::Open } else { state.line };
                    Some(State {
                        line,
                        has_blank: state.has_blank && !state.is_blank_alone,
                        ..FRESH
                    })
                }
            };
            next.extend(
                onward
                    .into_iter()
                    .flat_map(|state| ways.next[point].iter().map(move |&it| (it, state))),
            );
            let next = next.into_iter().map(|it| self.number(it)).collect();
            self.next.push(next);
        }
    }
}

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
    let mut ways = Ways {
        ops: vec![Op::Pass; labels],
        next: vec![Vec::new(); labels],
        points: Vec::new(),
        exits: HashMap::new(),
    };
    for section in sections.iter() {
        ways.block(&section.rows, Some(section.label), section.label);
    }
    let quiet_ends = ways.quiet_ends();
    let mut visits = Visits { is_reached: vec![false; ways.ops.len()], ..Visits::default() };
    // A game may start at any knot, and a writer may yet lead to any text.
    let texts = (0..ways.ops.len()).filter(|&it| matches!(ways.ops[it], Op::Say { .. }));
    for start in sections.iter().filter(|it| it.heading.is_some()).map(|it| it.label).chain(texts) {
        if !visits.is_reached[start] {
            visits.explore(&ways, &quiet_ends, start);
        }
    }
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
