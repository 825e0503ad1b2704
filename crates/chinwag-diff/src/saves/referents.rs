//! The rows that now turn to other state than that to which a load gives what they had.
//!
//! A load finds a name that is still in its old place, and so has no note. But a row that has moved
//! may have left that name behind, for a copy or a namesake.

use std::mem::discriminant;

use chinwag::view::{
    At, Declared, Instance, PickMode, Pos, Scope, Source, Statement, SymbolKind, Term,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::outline::{Outline, landing, terms, written};
use super::pairing::Pairing;
use crate::loss::{Kind, Loss, quoted};

/// How many of the first rows in a block are asked where it has gone.
const MOST_WITNESSES: u32 = 16;

/// State that a row turns to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Referent {
    Variable(u32),
    /// The seen mark, visits or `[once]` of a statement or section.
    Marks(Pos),
    /// All that is kept by the instance in which a way lands.
    Way(Pos),
}

use Referent::*;

impl Referent {
    /// The same for all the ways into one instance.
    fn whole(self) -> Self {
        if let Way(pos) = self { Way(Pos { node: 0, ..pos }) } else { self }
    }
}

fn referents(row: At) -> Vec<Referent> {
    let (mut all, mut targets) = (Vec::new(), Vec::from_iter(landing(row)));
    for term in terms(row.expressions()) {
        if let Term::Read { source: Source::Variable(variable), .. } = term {
            all.push(Variable(variable.index));
        } else if let Term::Seen(target) | Term::Visits(target) = term {
            all.push(Marks(target.pos));
        } else if let Term::Available(target) | Term::Section(target) = term {
            targets.push(target);
        }
    }
    for target in targets {
        all.extend((target.is_section() && target.once().is_some()).then_some(Marks(target.pos)));
        all.push(Way(target.pos));
    }
    all
}

/// The instances that keep something, or use one that does.
fn keepers(outline: &Outline) -> FxHashSet<u32> {
    let story = outline.story;
    let declared = story.variables().map(|it| story.declaration_of(it.index));
    let mut own = Vec::from_iter(
        declared.filter(|it| it.kind() == SymbolKind::Var).map(|it| it.instance.index),
    );
    for &row in &outline.statements {
        let is_in_order = matches!(
            row.statement(),
            Statement::Pick { mode: PickMode::Sequence | PickMode::Cycle }
        );
        let has_mark = row.once().is_some_and(|once| once.scope != Scope::Game);
        let mut varieties = row.has_text().then(|| row.text().varieties()).into_iter().flatten();
        let has_turns = varieties.any(|it| it.mode != PickMode::Random);
        own.extend((is_in_order || has_mark || has_turns).then_some(row.pos.instance));
        let watched = |it| if let Marks(pos) = it { Some(pos.instance) } else { None };
        own.extend(referents(row).into_iter().filter_map(watched));
    }
    own.dedup();
    own.into_iter().flat_map(|it| story.instance(it).lineage()).map(|it| it.index).collect()
}

/// A row that has turned from one referent to another.
struct Turn<'s> {
    old: At<'s>,
    new: At<'s>,
    /// In the old story.
    was: Referent,
    /// What the load gives that one's state to.
    given: Referent,
    now: Referent,
}

struct Search<'p, 's> {
    pairing: &'p Pairing<'p, 's>,
    /// For the old story and the new, by module, its one instance that plays. `None` is for several.
    only_copies: [FxHashMap<u32, Option<u32>>; 2],
}

pub fn losses(pairing: &Pairing) -> Vec<Loss> {
    let search = Search::new(pairing);
    // What a surviving row still turns to, with the state that the row had.
    let (mut kept, mut turns) = (FxHashSet::<Referent>::default(), Vec::<Turn>::new());
    for (old, new) in pairing.old.sections().flat_map(|it| search.survivors(it)) {
        let (before, after) = (referents(old), referents(new));
        let all_given = Vec::from_iter(before.iter().map(|&it| search.given(it)));
        for (&was, &given) in before.iter().zip(&all_given) {
            let Some(given) = given else { continue };
            if after.contains(&given) {
                let is_inner = matches!(given, Way(pos) if pos.instance == new.pos.instance);
                kept.extend((!is_inner).then_some(given.whole()));
                continue;
            }
            let mut others = after.iter().copied().filter(|&it| !all_given.contains(&Some(it)));
            let now = others.find(|&now| search.stands_for(was, given, now));
            // Its condition may have gone to an `if` around it.
            let now = now.filter(|_| new.lineage().all(|it| !referents(it).contains(&given)));
            turns.extend(now.map(|now| Turn { old, new, was, given, now }));
        }
    }
    // A row that passes between two that both go on as they were takes nothing from either.
    turns.retain(|it| !kept.contains(&it.given.whole()) || !kept.contains(&it.now.whole()));
    let keepers = if turns.is_empty() { FxHashSet::default() } else { keepers(pairing.old) };
    let mut told = FxHashSet::default();
    let losses = turns.iter().filter_map(|turn| search.loss(turn, &keepers));
    losses.filter(|it| told.insert((it.kind, it.old.clone()))).collect()
}

impl<'p, 's> Search<'p, 's> {
    fn new(pairing: &'p Pairing<'p, 's>) -> Self {
        let only_copies = [pairing.old, pairing.new].map(|outline| {
            let mut all = FxHashMap::default();
            for instance in outline.sections().map(|it| it[0].instance()) {
                let only = all.entry(instance.module()).or_insert(Some(instance.index));
                *only = only.filter(|&it| it == instance.index);
            }
            all
        });
        Self { pairing, only_copies }
    }

    /// The rows of a section that both stories have. One with no stamp is in the instance to which
    /// its neighbours have gone.
    fn survivors(&self, section: &[At<'s>]) -> Vec<(At<'s>, At<'s>)> {
        let pairing = self.pairing;
        let is_known = |row: &At| row.is_remembered() || row.is_section();
        let found = section.iter().copied().filter(is_known).filter_map(|it| pairing.found(it));
        let homes = FxHashMap::from_iter(found.map(|it| (it.instance().module(), it.pos.instance)));
        let only_copy = |side: usize, module: u32| *self.only_copies[side].get(&module)?;
        let heir = |row: At<'s>| {
            if is_known(&row) {
                return pairing.found(row);
            }
            let Some(heir) = pairing.heir(row) else {
                let (child, heir) = self.witness(row)?;
                let holder = child.parent().filter(|it| it.pos == row.pos).and(heir.parent());
                let kind = |it: At<'s>| discriminant(&it.statement());
                return holder
                    .filter(|&it| kind(it) == kind(row) && pairing.forebear(it).is_none());
            };
            let alone = || only_copy(0, row.instance().module()).and(only_copy(1, heir.instance));
            let instance = homes.get(&{ heir.instance }).copied().or_else(alone)?;
            Some(pairing.new.story.at(Pos { instance, node: heir.node }))
        };
        section.iter().filter_map(|&row| Some((row, heir(row)?))).collect()
    }

    /// The first stamped row inside an old one, and what it has become.
    fn witness(&self, holder: At<'s>) -> Option<(At<'s>, At<'s>)> {
        let steps = 1..=holder.written_inside().min(MOST_WITNESSES);
        let inside = steps.map(|step| holder.instance().at(holder.pos.node + step));
        inside.filter(|it| it.is_remembered()).find_map(|it| Some((it, self.pairing.found(it)?)))
    }

    fn given(&self, was: Referent) -> Option<Referent> {
        let carried = self.pairing.carried;
        match was {
            Variable(number) => carried.variables[number as usize].map(Variable),
            Marks(pos) => carried.statements.get(&pos).copied().map(Marks),
            Way(pos) => carried.statements.get(&pos).copied().map(Way),
        }
    }

    /// The instances of two referents, if they are one row or declaration of one module.
    fn as_copies(&self, one: Referent, other: Referent) -> Option<[Instance<'s>; 2]> {
        let story = self.pairing.new.story;
        let [one, other] = [one, other].map(|it| match it {
            Variable(number) => {
                let declared = story.declaration_of(number);
                (declared.instance, declared.index)
            }
            Marks(pos) | Way(pos) => (story.instance(pos.instance), pos.node),
        });
        (one.0.module() == other.0.module() && one.1 == other.1).then_some([one.0, other.0])
    }

    /// Whether a writer would take `now` for the same thing as `was`.
    fn stands_for(&self, was: Referent, given: Referent, now: Referent) -> bool {
        let (old, new) = (self.pairing.old.story, self.pairing.new.story);
        if discriminant(&was) != discriminant(&now) {
            return false;
        } else if self.as_copies(given, now).is_some() {
            return true;
        }
        if let (Variable(was), Variable(now)) = (was, now) {
            let (was, now) = (old.declaration_of(was), new.declaration_of(now));
            let mut names = now.former_names().filter_map(|it| it.rsplit('.').next());
            return was.name() == now.name() || names.any(|it| it == was.name());
        }
        let (Marks(was), Marks(now)) = (was, now) else { return false };
        let (was, now) = (old.at(was), new.at(now));
        let Some((one, other)) = was.section().zip(now.section()) else {
            return !was.id().is_empty() && was.id() == now.id();
        };
        one.name() == other.name()
            || self.witness(was).is_some_and(|it| written(it.1.root()) == written(now))
    }

    /// Whether the load gives a use all that it gives another instance.
    fn is_copied(&self, from: Instance, to: Instance) -> bool {
        let (mut known, mut pending) = (FxHashSet::default(), vec![to.index]);
        while let Some(next) = pending.pop() {
            let sources = self.pairing.carried.copied_from.get(&next).into_iter().flatten();
            pending.extend(sources.copied().filter(|&it| known.insert(it)));
        }
        known.contains(&from.index)
    }

    fn loss(&self, turn: &Turn<'s>, keepers: &FxHashSet<u32>) -> Option<Loss> {
        let (old, new) = (self.pairing.old.story, self.pairing.new.story);
        if let Some([given, now]) = self.as_copies(turn.given, turn.now) {
            let was = match turn.was {
                Variable(number) => old.declaration_of(number).instance,
                Marks(pos) | Way(pos) => old.instance(pos.instance),
            };
            // In the row's own instance, the loss is that of the row that leads there.
            let is_lost = now.index != turn.new.pos.instance
                && keepers.contains(&was.index)
                && !self.is_copied(given, now);
            return is_lost.then(|| of_instance(turn, [was, given, now]));
        }
        if let (Variable(was), Variable(given), Variable(now)) = (turn.was, turn.given, turn.now) {
            let all = [old.declaration_of(was), new.declaration_of(given), new.declaration_of(now)];
            return Some(of_declaration(turn, all));
        }
        let (Marks(was), Marks(given), Marks(now)) = (turn.was, turn.given, turn.now) else {
            return None;
        };
        let (was, given, now) = (old.at(was), new.at(given), new.at(now));
        if let (Some(was), Some(given), Some(now)) = (was.section(), given.section(), now.section())
        {
            return Some(of_declaration(turn, [was, given, now]));
        }
        let (id, module) = (was.id(), was.instance().module_name());
        let message = format!(
            "{} now asks about `{}`, but a save gives the seen mark of `{}` to {}",
            quoted(turn.new),
            new.place_name(now.pos),
            old.place_name(was.pos),
            quoted(given),
        );
        let help = format!("move {} back to `{module}`, as its only `[@{id}]`", quoted(now));
        Some(Loss::new(Kind::Mark, message, help).between(Some(was), Some(now)))
    }
}

fn of_instance(turn: &Turn, [was, given, now]: [Instance; 3]) -> Loss {
    let message = format!(
        "{} now turns to `{}`, but a save gives the variables and marks of `{}` to `{}` alone",
        quoted(turn.new),
        now.path(),
        was.path(),
        given.path(),
    );
    let mut help = format!("name `{}` in the row", given.path());
    let module = turn.old.instance().module_name();
    if module != turn.new.instance().module_name() {
        help += &format!("; or undo the move or renaming that took the row from `{module}`");
    }
    let old = was.made_by().map_or_else(|| turn.old.location(), Declared::location);
    Loss { old: Some(old), ..Loss::new(Kind::Mark, message, help).between(None, Some(turn.new)) }
}

fn full_name(declared: Declared) -> String {
    match declared.kind() == SymbolKind::Global {
        true => declared.name().into(),
        false => format!("{}.{}", declared.instance.path(), declared.name()),
    }
}

/// Of a variable or section.
fn of_declaration(turn: &Turn, [was, given, now]: [Declared; 3]) -> Loss {
    let (old, new) = (was.instance.story, now.instance.story);
    let (kind, verb, state) = match was.kind() == SymbolKind::Section {
        true => (Kind::Mark, "goes by", "visits"),
        false => (Kind::Variable, "uses", "value"),
    };
    let [was_name, given_name, now_name] = [was, given, now].map(full_name);
    let fate = match was_name == given_name {
        true => format!("leaves the {state} with `{given_name}`"),
        false => format!("gives the {state} of `{was_name}` to `{given_name}`"),
    };
    let message = format!("{} now {verb} `{now_name}`, but a save {fate}", quoted(turn.new));

    // A name that is in its old place goes before any `[was]`.
    let is_held = given.kind() == SymbolKind::Global && was.kind() == SymbolKind::Global
        || new.find_instance(&was.instance.path()) == Some(given.instance.index);
    let is_taken = match now.kind() == SymbolKind::Global {
        true => old.find_global(SymbolKind::Global, now.name()).is_some(),
        false => (old.find_instance(&now.instance.path()))
            .is_some_and(|it| old.find_declared(it, now.kind(), now.name()).is_some()),
    };
    let module = was.instance.module_name();
    let is_bare = was.kind() == SymbolKind::Global
        || was.kind() == now.kind() && module == now.instance.module_name();
    let former = if is_bare { was.name().into() } else { format!("{module}.{}", was.name()) };
    let mark = format!("put `[was {former}]` on `{now_name}`");
    let help = if is_taken {
        format!(
            "saves already have another `{now_name}`, so undo the move or renaming; or if its file \
             has taken another's name, give it one that the old story did not have"
        )
    } else if is_held {
        format!(
            "rename or delete `{given_name}`, and {mark}; or if the two are meant to be one, \
             write `{given_name}` in its place"
        )
    } else {
        mark
    };
    Loss { old: Some(was.location()), new: Some(now.location()), ..Loss::new(kind, message, help) }
}
