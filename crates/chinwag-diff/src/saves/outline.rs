//! The statements of a story that can play, and the ways between its sections.

use std::ops::Range;

use chinwag::Story;
use chinwag::view::{At, Destination, Expr, Instance, Linked, Place, Pos, Role, Source};
use chinwag::view::{Statement, Temp, Term};
use rustc_hash::{FxHashMap, FxHashSet};

/// How many callers are followed outwards.
const DEEPEST: usize = 32;

pub struct Outline<'s> {
    pub story: &'s Linked<'s>,
    /// Each section or `on end`, and then all that is in it, in order.
    pub statements: Vec<At<'s>>,
    /// Where each of those begins and ends in `statements`.
    pub roots: Vec<Range<usize>>,
    /// By section, the jumps, calls and offers that lead there from another.
    ways_in: FxHashMap<Pos, Vec<At<'s>>>,
    /// The sections that a value may hold.
    pub values: Vec<At<'s>>,
    pub start: Option<Pos>,
}

/// The row as its module has it, which is one for all uses of that module.
pub fn written(statement: At) -> Pos {
    Pos { instance: statement.instance().module(), node: statement.pos.node }
}

/// Where a jump, call or offer lands, unless only play can tell.
pub fn landing(site: At<'_>) -> Option<At<'_>> {
    let Destination::Fixed(target) = site.statement().exit()? else { return None };
    Some(target.landing()).filter(|landing| landing.pos.is_some())
}

pub fn is_effect(statement: At) -> bool {
    let (kind, place) = (statement.statement(), statement.statement().written_place());
    // Declaring a temp again does no harm, and a load tells of one that a talk has missed.
    let declares =
        |place| matches!(place, Place::Temp(it) if it.declared_at().pos == statement.pos);
    matches!(kind, Statement::Do { .. })
        || place.is_some_and(|it| !it.place().is_some_and(declares))
}

/// The temp or the item that a row gives a value, or both.
pub fn locals(row: At<'_>) -> impl Iterator<Item = Temp<'_>> {
    let place = row.statement().written_place().and_then(Expr::place);
    let temp = if let Some(Place::Temp(temp)) = place { Some(temp) } else { None };
    row.each().map(|it| it.item).into_iter().chain(temp)
}

pub fn is_call(statement: At) -> bool {
    matches!(statement.statement(), Statement::Call(_))
}

pub fn is_jump(statement: At) -> bool {
    matches!(statement.statement(), Statement::Jump(_))
}

/// All that may be worked out for these expressions, behind any names.
pub fn terms<'s>(mut pending: Vec<Expr<'s>>) -> Vec<Term<'s>> {
    let (mut found, mut known) = (Vec::new(), FxHashSet::default());
    while let Some(expr) = pending.pop() {
        if !known.insert(expr.key()) {
            continue;
        }
        pending.extend(expr.operands());
        let term = expr.term();
        found.push(term.clone());
        if let Term::Available(target) = term {
            pending.extend(target.landing().conditions());
        } else if let Term::Read { source, .. } | Term::Apply { function: source, .. } = term {
            match source {
                Source::Param(value) | Source::Let { value, .. } => pending.push(value),
                Source::Phrase(phrase) => pending.extend(phrase.text().expressions()),
                Source::Variable(_) | Source::Extern(_) | Source::Unbound => {}
            }
        }
    }
    found
}

/// The queries that these expressions may put to the game.
pub fn queries(expressions: Vec<Expr>) -> Vec<u32> {
    let mut found = Vec::new();
    for term in terms(expressions) {
        if let Term::Ask(call) = term {
            found.push(call.global);
        } else if let Term::Read { source: Source::Extern(global), .. } = term {
            found.push(global);
        }
    }
    found.sort_unstable();
    found.dedup();
    found
}

impl<'s> Outline<'s> {
    pub fn of(whole: &'s Story) -> Self {
        let story = whole.linked();
        let start = whole.default_start().and_then(|name| story.find_place(name).ok());
        let (statements, roots, ways_in, values) = Default::default();
        let mut outline = Self { story, statements, roots, ways_in, values, start };
        // The shared copy of a module that others use plays only if something leads to it.
        let uses = story.instances().filter(|it| it.role() == Role::Used);
        let used = FxHashSet::from_iter(uses.map(Instance::module));
        let is_meant = |it: &Instance| {
            !used.contains(&it.lineage().last().unwrap_or(*it).index)
                || start.is_some_and(|start| start.instance == it.index)
        };
        let playing = story.instances().filter(|it| it.plays_sections());
        let mut pending = Vec::from_iter(playing.filter(is_meant));
        let mut known = FxHashSet::from_iter(pending.iter().map(|it| it.index));
        let (mut next, mut valued) = (0, FxHashSet::default());
        while let Some(&instance) = pending.get(next) {
            let first = outline.statements.len();
            instance.roots().into_iter().for_each(|root| outline.add(root));
            let values = instance.all_expressions().filter_map(|it| {
                if let Term::Section(section) = it.term() { Some(section) } else { None }
            });
            let values =
                Vec::from_iter(values.filter(|it| it.is_section() && valued.insert(it.pos)));
            let landings = outline.statements[first..].iter().filter_map(|&it| landing(it));
            let reached = landings.chain(values.iter().copied()).map(|it| it.root().instance());
            pending.extend(reached.chain(instance.uses()).filter(|it| known.insert(it.index)));
            outline.values.extend(values);
            next += 1;
        }
        outline
    }

    fn add(&mut self, root: At<'s>) {
        let (first, mut pending) = (self.statements.len(), vec![root]);
        while let Some(statement) = pending.pop() {
            self.statements.push(statement);
            if let Some(target) = landing(statement).map(At::root).filter(|it| it.pos != root.pos) {
                self.ways_in.entry(target.pos).or_default().push(statement);
            }
            let first_child = pending.len();
            pending.extend(statement.children());
            pending[first_child..].reverse();
        }
        self.roots.push(first..self.statements.len());
    }

    /// Each root, followed by what is in it.
    pub fn sections(&self) -> impl Iterator<Item = &[At<'s>]> {
        self.roots.iter().map(|range| &self.statements[range.clone()])
    }

    pub fn ways_in(&self, section: At) -> &[At<'s>] {
        self.ways_in.get(&section.pos).map_or(&[], Vec::as_slice)
    }

    /// Whether talks begin there, as far as the scripts tell.
    pub fn is_entrance(&self, root: At) -> bool {
        self.ways_in(root).is_empty() || self.start == Some(root.pos)
    }

    /// The statements that must run for this one to: itself, what holds it, and the same for the only
    /// way into its section.
    pub fn holders(&self, statement: At<'s>) -> Vec<At<'s>> {
        let outer = |inner: &At<'s>| {
            let &[site] = self.ways_in(inner.root()) else { return None };
            Some(site)
        };
        let levels = std::iter::successors(Some(statement), outer).take(DEEPEST);
        levels.flat_map(At::lineage).collect()
    }

    /// Those of its [`Self::holders`] that have a `[once]`.
    pub fn guards(&self, statement: At<'s>) -> Vec<At<'s>> {
        self.holders(statement).into_iter().filter(|it| it.once().is_some()).collect()
    }
}
