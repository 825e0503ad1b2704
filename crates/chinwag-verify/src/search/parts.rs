//! Splits a story into parts that share no state, and picks the cells that bear on one line.

use std::collections::VecDeque;

use chinwag::view::{At, Destination, Linked, Once, Pos, Scope};
use rustc_hash::{FxHashMap, FxHashSet};

use super::cells::Cell;
use super::survey::Survey;

/// How many statements [`slice`] looks at.
const MAX_STATEMENTS: usize = 5_000;
/// How many children of one `pick` it looks at.
const MAX_RIVALS: usize = 200;

/// Instances, and the state between them, that nothing else in the story can affect.
#[derive(Default)]
pub(super) struct Part {
    pub instances: FxHashSet<u32>,
    pub cells: Vec<Cell>,
    /// Indices of [`Rules::openings`](super::play::Rules).
    pub openings: Vec<u32>,
}

struct Groups(Vec<usize>);

impl Groups {
    fn find(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    fn join(&mut self, a: usize, b: usize) {
        if a.max(b) < self.0.len() {
            let (a, b) = (self.find(a), self.find(b));
            self.0[a] = b;
        }
    }
}

/// `starts` is the instance of each opening. `changed` are the variables that the game changes.
pub(super) fn split(
    story: &Linked,
    survey: &Survey,
    starts: &[u32],
    changed: &[u32],
    is_one: bool,
) -> Vec<Part> {
    let instances = story.instances().len();
    let mut groups = Groups((0..instances + story.variables().len()).collect());
    let member = |cell: Cell| match cell {
        Cell::Variable(variable) | Cell::Member(variable, _) => (survey.varies(variable)
            || changed.contains(&variable))
        .then_some(instances + variable as usize),
        Cell::Temp(pos) | Cell::Parameter(pos, _) => Some(pos.instance as usize),
        Cell::Seen(pos) | Cell::Spent(pos) | Cell::Ranks(pos) | Cell::Visits(pos) => {
            Some(pos.instance as usize)
        }
        Cell::Turns(pos, _) | Cell::Speaker(pos) => Some(pos.instance as usize),
        Cell::Query(_) => None,
    };
    let is_shared = |once: Option<Once>| once.is_some_and(|once| once.scope == Scope::Game);
    for at in survey.statements.iter().map(|&pos| story.at(pos)) {
        let target = at.statement().exit().and_then(|exit| match exit {
            Destination::Fixed(target) => Some(target),
            // Sections that are values join all, below.
            Destination::Computed(_) => None,
        });
        let shared = is_shared(at.once()).then(|| at.identity().instance().module());
        for other in at.parent().iter().chain(&target).map(|it| it.pos.instance).chain(shared) {
            groups.join(at.pos.instance as usize, other as usize);
        }
    }
    for (pos, cells) in &survey.controls {
        for other in cells.iter().filter_map(|&cell| member(cell)) {
            groups.join(pos.instance as usize, other);
        }
    }
    for &cell in &survey.relevant {
        if let (Cell::Variable(_) | Cell::Member(..) | Cell::Temp(_), Some(own)) =
            (cell, member(cell))
        {
            let setters = survey.setters_of(cell).map(|pos| pos.instance as usize);
            for other in setters.chain(survey.sources_of(cell).filter_map(member)) {
                groups.join(own, other);
            }
        } else if let Cell::Spent(pos) = cell
            && is_shared(story.at(pos).own_once())
        {
            groups.join(pos.instance as usize, story.instance(pos.instance).module() as usize);
        }
    }
    // A section or phrase that is a value is played by whoever gets hold of it.
    let is_passed = !survey.reader.section_values.is_empty() || survey.reader.passes_risky_phrase;
    // Whoever shows a phrase moves its varieties on.
    let is_in_phrase =
        |cell: &Cell| matches!(*cell, Cell::Turns(pos, _) if story.at(pos).is_phrase());
    if is_one || is_passed || survey.relevant.iter().any(is_in_phrase) {
        (1..groups.0.len()).for_each(|other| groups.join(0, other));
    }

    let mut parts: FxHashMap<usize, Part> = FxHashMap::default();
    for instance in 0..instances {
        parts.entry(groups.find(instance)).or_default().instances.insert(instance as u32);
    }
    let members = groups.0.len();
    for &cell in &survey.relevant {
        let group = member(cell).filter(|&it| it < members).map(|it| groups.find(it));
        if let Some(part) = group.and_then(|group| parts.get_mut(&group)) {
            part.cells.push(cell);
        }
    }
    for (opening, &instance) in (0..).zip(starts) {
        parts.entry(groups.find(instance as usize)).or_default().openings.push(opening);
    }
    parts.into_values().collect()
}

/// Up to `width` cells that decide whether a statement runs, the nearest first: its own
/// conditions, then those on the ways to it and on the statements that set what they read.
pub(super) fn slice(story: &Linked, survey: &Survey, goal: Pos, width: usize) -> Vec<Cell> {
    let (mut cells, mut known) = (Vec::new(), FxHashSet::from_iter([goal]));
    let mut pending = VecDeque::from([goal]);
    while let Some(pos) =
        pending.pop_front().filter(|_| cells.len() < width && known.len() < MAX_STATEMENTS)
    {
        let around = if pos.is_some() { deciders(story.at(pos)) } else { vec![pos] };
        let mut next: Vec<Pos> =
            survey.ways_in.get(&story.at(pos).root().pos).cloned().unwrap_or_default();
        let mut read: VecDeque<Cell> =
            around.iter().filter_map(|pos| survey.controls.get(pos)).flatten().copied().collect();
        while let Some(cell) = read.pop_front().filter(|_| cells.len() < width) {
            // A whole set has as many states as all its members.
            let is_too_wide =
                cell.set_of(story).is_some_and(|of| of.count() as usize > width.max(4));
            if matches!(cell, Cell::Query(_)) || is_too_wide || cells.contains(&cell) {
                continue;
            }
            cells.push(cell);
            match cell {
                Cell::Variable(_) | Cell::Member(..) | Cell::Temp(_) | Cell::Parameter(..) => {
                    next.extend(survey.setters_of(cell));
                    next.extend(
                        survey.setters_of(cell).flat_map(|it| givers(story.at(it), survey)),
                    );
                    read.extend(survey.sources_of(cell));
                }
                Cell::Seen(other) | Cell::Visits(other) => next.push(other),
                Cell::Query(_) | Cell::Spent(_) | Cell::Ranks(_) => {}
                Cell::Turns(..) | Cell::Speaker(_) => {}
            }
        }
        pending.extend(next.into_iter().filter(|&other| known.insert(other)));
    }
    cells.sort_unstable();
    cells
}

/// The `return`s whose value a call keeps, as far as its own section has them.
fn givers(call: At, survey: &Survey) -> Vec<Pos> {
    let (Some(_), Some(Destination::Fixed(target))) = (call.kept_result(), call.statement().exit())
    else {
        return Vec::new();
    };
    survey.returns.get(&target.arrival().section.pos).cloned().unwrap_or_default()
}

/// A statement, those that hold it, and those beside them that can turn play aside, the
/// nearest first.
fn deciders(statement: At) -> Vec<Pos> {
    let mut found: Vec<Pos> = statement.lineage().map(|holder| holder.pos).collect();
    let mut unlikely = Vec::new();
    for own in statement.lineage() {
        let Some(parent) = own.parent() else { break };
        if parent.is_pick() {
            found.extend(parent.children().take(MAX_RIVALS).map(|other| other.pos));
        } else if !parent.is_menu() {
            let earlier = parent.children().take_while(|other| other.pos != own.pos);
            let earlier = Vec::from_iter(earlier.take(MAX_STATEMENTS));
            let menu = earlier.last().filter(|it| it.is_menu());
            found.extend(menu.and_then(|&menu| barriers(menu)).unwrap_or_default());
            for other in earlier.into_iter().rev() {
                let is_branch = other.is_if() || other.is_else();
                if other.statement().leaves() || is_branch && other.branches().any(has_way_out) {
                    found.push(other.pos);
                } else if is_branch {
                    unlikely.push(other.pos);
                }
            }
        }
        if own.is_fallback() {
            found.extend(parent.children().map(|other| other.pos));
        }
    }
    found.extend(unlikely);
    found
}

fn has_way_out(holder: At) -> bool {
    holder.children().map(At::statement).any(|it| it.leaves() || it.exit().is_some())
}

/// If play gets past a statement only where a menu has no choice left, the rows of those menus.
fn barriers(statement: At) -> Option<Vec<Pos>> {
    let at_end = |holder: At| barriers(holder.children().filter(|it| !it.is_else()).last()?);
    let has_else = || statement.branches().last().is_some_and(|it| it.is_else() && it.is_certain());
    let mut rows = Vec::new();
    if statement.is_menu() {
        rows.extend(statement.children().map(|row| row.pos));
        statement.children().try_for_each(|row| at_end(row).map(|it| rows.extend(it)))?;
    } else if statement.is_if() && has_else() {
        statement.branches().try_for_each(|branch| at_end(branch).map(|it| rows.extend(it)))?;
    } else if !statement.always_leaves() {
        return None;
    }
    Some(rows)
}
