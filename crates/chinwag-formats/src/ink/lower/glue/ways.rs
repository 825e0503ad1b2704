//! The ways from row to row, and the states that play may bring along them.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::state::{FRESH, LINES, Line, State};
use crate::ink::lower::rows::{Item, Label, Mark, Row, Section, Step};
use crate::ink::lower::words::Side;

#[derive(Clone, Copy, PartialEq)]
pub enum Op {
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
pub struct Ways {
    pub ops: Vec<Op>,
    pub next: Vec<Vec<usize>>,
    /// Each row's point, in the order in which the rows are written.
    pub points: Vec<usize>,
    exits: HashMap<Label, usize>,
}

impl Ways {
    pub fn of(sections: &[Section], labels: usize) -> Self {
        let mut ways = Ways {
            ops: vec![Op::Pass; labels],
            next: vec![Vec::new(); labels],
            points: Vec::new(),
            exits: HashMap::new(),
        };
        for section in sections {
            ways.block(&section.rows, Some(section.label), section.label);
        }
        ways
    }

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
pub struct Visits {
    pub all: Vec<(usize, State)>,
    numbers: HashMap<(usize, State), usize>,
    pub next: Vec<Vec<usize>>,
    pub is_reached: Vec<bool>,
}

impl Visits {
    pub fn of(ways: &Ways, sections: &[Section]) -> Self {
        let quiet_ends = ways.quiet_ends();
        let mut visits = Visits { is_reached: vec![false; ways.ops.len()], ..Visits::default() };
        // A game may start at any knot, and a writer may yet lead to any text.
        let texts = (0..ways.ops.len()).filter(|&it| matches!(ways.ops[it], Op::Say { .. }));
        for start in
            sections.iter().filter(|it| it.heading.is_some()).map(|it| it.label).chain(texts)
        {
            if !visits.is_reached[start] {
                visits.explore(ways, &quiet_ends, start);
            }
        }
        visits
    }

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
