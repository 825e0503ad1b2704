//! All that a story's modules name, whether or not that code can play. One pass over their rows
//! serves every lint.

use std::iter::successors;

use chinwag::Story;
use chinwag::view::{At, Import, Instance, Statement, SymbolKind, Term};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{HostUses, rows, words_of};

/// A statement in every use of its module: the numbers of both.
pub(super) type Spot = (u32, u32);
/// A variable, `let` or param, by its module (a global has none) and its name.
pub(super) type Named<'a> = (Option<u32>, &'a str);

pub(super) fn spot(at: At) -> Spot {
    (at.instance().module(), at.pos.node)
}

pub(super) fn named<'a>(owner: Instance, kind: SymbolKind, name: &'a str) -> Named<'a> {
    ((kind != SymbolKind::Global).then(|| owner.module()), name)
}

/// The variable, `let` or param that an import names.
pub(super) fn imported(import: Import<'_>) -> Option<Named<'_>> {
    use SymbolKind::*;
    match import.kind()? {
        Global => Some((None, import.name())),
        Var | Let | Param => import.declared().map(|it| named(it.instance, it.kind(), it.name())),
        Extern | Query | Command | Enum | Character | Phrase | Section | Use | Pool => None,
    }
}

/// One who is named outright before a line.
pub(super) struct Speaker<'a> {
    pub name: &'a str,
    pub lines: usize,
    pub first: At<'a>,
}

#[derive(Default)]
pub(super) struct Mentions<'a> {
    /// Read or set.
    pub used: FxHashSet<Named<'a>>,
    pub set: FxHashSet<Named<'a>>,
    /// The sections that are named from outside themselves, or hold a statement that is.
    pub named_roots: FxHashSet<Spot>,
    /// Where jumps and calls lead, and all that those places are written in.
    pub entered: FxHashSet<Spot>,
    pub offered: FxHashSet<Spot>,
    /// Removed, replaced or guarded in some use.
    pub overridden: FxHashSet<Spot>,
    /// Each row that leaves, and has another written after it.
    pub exits: Vec<At<'a>>,
    pub speakers: FxHashMap<&'a str, Speaker<'a>>,
}

impl<'a> Mentions<'a> {
    pub fn of(story: &'a Story, host: &'a HostUses) -> Self {
        let (linked, mut mentions) = (story.linked(), Self::default());
        linked.shared_copies().for_each(|module| mentions.add_module(module));
        // A pool that nothing takes from has a warning of its own.
        for member in linked.pools().flat_map(|pool| pool.members()) {
            mentions.enter(member, None);
            mentions.offered.insert(spot(member));
        }
        let overridden = linked.instances().flat_map(Instance::overridden);
        let changed = overridden.filter(|at| at.is_removed() || at.guards().next().is_some());
        mentions.overridden.extend(changed.map(spot));

        let starts = host.starts.iter().map(String::as_str).chain(story.default_start());
        for start in starts.filter_map(|name| linked.find_place(name).ok()) {
            mentions.enter(linked.at(start), None);
        }
        for name in &host.changes {
            let in_module = name.rsplit_once('.').and_then(|(path, name)| {
                Some((Some(linked.instance(linked.find_instance(path)?).module()), name))
            });
            let in_only_module = (linked.module_count() == 1).then_some((Some(0), name.as_str()));
            for named in [(None, name.as_str())].into_iter().chain(in_module).chain(in_only_module)
            {
                mentions.used.insert(named);
                mentions.set.insert(named);
            }
        }
        mentions
    }

    /// Notes a way into a statement, from a row or else from the game.
    fn enter(&mut self, target: At, from: Option<At>) {
        self.entered.extend(successors(Some(target), |at| at.written_parent()).map(spot));
        let section = spot(target.written_root());
        if from.is_none_or(|from| spot(from.written_root()) != section) {
            self.named_roots.insert(section);
        }
    }

    fn add_module(&mut self, module: Instance<'a>) {
        self.used.extend(module.imports().filter_map(imported));
        for at in rows(module) {
            use Statement::*;
            let statement = at.statement();
            if statement.leaves() && at.written_next().is_some() {
                self.exits.push(at);
            }
            match statement {
                Line { speaker: Some(speaker), .. } => {
                    let Some(name) = speaker.literal().and_then(words_of) else { continue };
                    let new = Speaker { name, lines: 0, first: at };
                    self.speakers.entry(name).or_insert(new).lines += 1;
                }
                Set { place, .. } | Do { answer_to: Some(place), .. } => {
                    self.set.extend(place.import().and_then(imported));
                }
                Jump(_) | Call(_) | Offer { .. } => {
                    self.set
                        .extend(statement.written_place().and_then(|it| imported(it.import()?)));
                    let Some(target) = at.written_target() else { continue };
                    self.enter(target, Some(at));
                    self.offered.extend(at.is_offer().then(|| spot(target)));
                }
                Section | OnEnd | Line { .. } | Menu | Choice { .. } | Pick { .. } | If => {}
                Else | Return { .. } | End { .. } | Do { .. } | Inert => {}
            }
        }
        // Asking whether a section was seen does not lead there, but holding it as a value may.
        for expr in module.all_expressions() {
            if let Term::Section(section) = expr.term() {
                let held = expr.import().map_or(Some(section), Import::target);
                self.named_roots.extend(held.map(spot));
            }
        }
    }
}
