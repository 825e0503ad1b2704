//! Turns saved records back into a story's indices, and sets aside what it does not know.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::finder::Finder;
use super::marks::most_cooling;
use super::played::Played;
use super::relocate::Moved;
use super::schema::*;
use super::spent_items::ForAll;
use crate::format::forms;
use crate::format::ids::Ids;
use crate::order;
use crate::state::{Memory, People, Slot, State};
use crate::value::Val;
use crate::view::{
    At, BaseType, Linked, Pos, Role, Scope, SymbolKind, Type, Variable, split_seat_key,
};

pub(super) struct Restorer<'r> {
    pub story: &'r Linked<'r>,
    pub finder: Finder<'r>,
    pub notes: Vec<String>,
    pub contents: &'r Contents<'r>,
    /// Statements that were spent under a `[once]` of another scope than they have now.
    pub rescoped: Vec<At<'r>>,
    /// Those that were so too if they have run.
    pub rescoped_if_run: Vec<At<'r>>,
    /// The sequences and cycles that are under way.
    pub picks: Vec<At<'r>>,
    pub spent_for_all: ForAll,
}

/// What will become a [`Memory`], which is quicker to build all at once. Later entries win.
type Gathered = Vec<(Slot, Val)>;

fn people(gathered: BTreeMap<Cow<str>, Gathered>) -> People {
    let known = gathered.into_iter().filter(|(_, entries)| !entries.is_empty());
    let memories = known.map(|(name, entries)| (name.into_owned(), order::map_of(entries)));
    order::map_of(memories).into()
}

/// Finds names that were saved in the order of a table, without searching while that order holds.
struct InOrder(std::ops::Range<u32>);

impl InOrder {
    #[inline]
    fn find(
        &mut self,
        is_it: impl Fn(u32) -> bool,
        search: impl FnOnce() -> Option<u32>,
    ) -> Option<u32> {
        let found = self.0.clone().take(4).find(|&next| is_it(next)).or_else(search)?;
        self.0.start = found + 1;
        Some(found)
    }
}

impl<'r> Restorer<'r> {
    pub fn new(story: &'r Linked<'r>, contents: &'r Contents<'r>) -> Self {
        let finder = Finder::new(story, contents);
        let (notes, rescoped, rescoped_if_run, picks, spent_for_all) = Default::default();
        Self { story, finder, contents, notes, rescoped, rescoped_if_run, picks, spent_for_all }
    }

    /// Fills a new state, and returns the parts of the records that the story does not know.
    pub fn world(&mut self, records: &[Record<'r>], state: &mut State) -> Vec<Record<'r>> {
        let (mut own, mut npcs, mut players) = (Gathered::new(), BTreeMap::new(), BTreeMap::new());
        let unknown = self.restore_all(records, |restorer, record, instance| {
            let story = restorer.story;
            let name = |keeper: &Name<'r>| match (story.renamed_character(&keeper.0), &keeper.0) {
                (Some(new), _) => forms::composed(new),
                (_, Cow::Borrowed(name)) => forms::composed(name),
                (_, Cow::Owned(name)) => forms::composed(name).into_owned().into(),
            };
            let (scope, gathered) = match (&record.npc, &record.player) {
                (Some(npc), _) => (Scope::Npc, npcs.entry(name(npc)).or_default()),
                (_, Some(player)) => (Scope::Player, players.entry(name(player)).or_default()),
                _ => (Scope::Playthrough, &mut own),
            };
            let put = |slot, variable: Option<Variable>, value| match variable {
                Some(cell) if cell.is_cell() => state.set_cell(cell.index, &value),
                _ => gathered.push((slot, value)),
            };
            let mut unknown = restorer.sparse(record, instance, scope, put);
            if let Some(instance) = instance {
                unknown.seen = restorer.see(&record.seen, false, instance, state);
                unknown.spent = restorer.see(&record.spent, true, instance, state);
                restorer.visits(record, instance, state, &mut unknown);
            }
            unknown
        });
        order::add_all(&mut state.memory, own);
        (state.npcs, state.players) = (people(npcs), people(players));
        self.settle_world(state);
        let unknown = self.set_aside(unknown, state);
        self.notes.append(self.finder.doubts.get_mut());
        unknown
    }

    pub fn talk_memory(&mut self, records: &[Record<'r>], state: &mut State) -> Memory {
        let mut memory = Memory::new();
        let unknown = self.restore_all(records, |restorer, record, instance| {
            restorer.sparse(record, instance, Scope::Talk, |slot, _, value| {
                drop(memory.insert(slot, value))
            })
        });
        self.settle_talk(&mut memory, state);
        self.set_aside(unknown, state);
        memory
    }

    /// Gives `restore` each record with its instance, and then again what has moved elsewhere.
    /// That returns what it does not know, and so does this.
    fn restore_all(
        &mut self,
        records: &[Record<'r>],
        mut restore: impl FnMut(&mut Self, &Record<'r>, Option<u32>) -> Record<'r>,
    ) -> Vec<Record<'r>> {
        let (story, detours) = (self.story, self.finder.all_detours().to_vec());
        // A use that has taken the place of a shared copy gets what that gets.
        let mut restore = |restorer: &mut Self, record: &Record<'r>, instance: Option<u32>| {
            let from = instance.filter(|_| !record.set_aside);
            for used in detours.iter().filter_map(|it| it.take(story.instance(from?))) {
                let noted = restorer.notes.len();
                restore(restorer, record, Some(used.index));
                restorer.notes.truncate(noted);
            }
            restore(restorer, record, instance)
        };
        let mut instances = InOrder(0..story.instances().len() as u32);
        let (mut last_module, mut instance, mut missed) = (&None, None, Vec::new());
        for record in records {
            if record.module != *last_module {
                last_module = &record.module;
                instance = record.module.as_ref().and_then(|Name(path)| {
                    instances.find(
                        |next| story.instance(next).has_path(path),
                        || story.find_instance(path),
                    )
                });
            }
            let unknown = restore(self, record, instance);
            if !unknown.is_empty() {
                missed.push(unknown);
            }
        }
        if missed.is_empty() {
            return missed;
        }
        // An instance that never played gives way to those that did, and loses nothing.
        let (idle, missed): (Vec<_>, Vec<_>) = missed
            .into_iter()
            .partition(|it| !it.set_aside && self.finder.former().was_idle(it.path()));
        let mut moved = Moved::new(&self.finder);
        let mut unknown = Vec::from_iter(missed.into_iter().map(|it| moved.take(it)));
        for record in idle {
            unknown.push(Record { variables: Pairs::default(), ..moved.take(record) });
        }
        for (instance, record) in moved.records {
            unknown.push(restore(self, &record, instance));
        }
        unknown.retain(|record| !record.is_empty());
        unknown
    }

    #[inline]
    pub fn value(&self, saved: &Saved, ty: Type) -> Result<Val, String> {
        self.finder.value(saved, ty)
    }

    /// A variable's saved value, or else a note.
    #[inline]
    pub fn variable_value(&mut self, variable: Variable, saved: &Saved) -> Option<Val> {
        let story = self.story;
        let name = || format!("`{}`", story.variable_name(variable.index));
        let value = match (saved, variable.ty) {
            (&Saved::Bool(value), BaseType::Bool) => Ok(Val::Bool(value)),
            (&Saved::Int(value), BaseType::Int) => Ok(Val::Int(value)),
            _ => self.finder.kept(saved, story.declaration_of(variable.index).ty(), &name),
        };
        let note = |wanted| {
            self.notes.push(format!(
                "{} was saved as {} and must now be {wanted}, so it has its first value again",
                name(),
                saved.spelled(),
            ))
        };
        value.map_err(note).ok()
    }

    /// Restores variables, marks and pick state, and returns the rest.
    fn sparse<'a>(
        &mut self,
        record: &Record<'a>,
        instance: Option<u32>,
        scope: Scope,
        mut put: impl FnMut(Slot, Option<Variable>, Val),
    ) -> Record<'a> {
        let story = self.story;
        if record.module.is_some() && instance.is_none() {
            return Record { remarks: Ids::default(), ..record.clone() };
        }
        let mut unknown = record.emptied();
        let mut variables = InOrder(story.variables_of(instance));
        for (name, saved) in &record.variables.0 {
            let is_it = |variable| story.declaration_of(variable).name() == name.0;
            let found = variables.find(is_it, || story.find_variable(instance, &name.0));
            let Some(variable) = found.map(|it| story.variable(it)).filter(|it| it.scope == scope)
            else {
                unknown.variables.0.push((name.clone(), saved.clone()));
                continue;
            };
            if let Some(value) = self.variable_value(variable, saved) {
                put(Slot::Variable(variable.index), Some(variable), value);
            }
        }
        let Some((instance, module)) =
            instance.and_then(|index| Some((index, story.module(story.instance(index).module())?)))
        else {
            return unknown;
        };
        let find = |id: &[u8]| module.find_id(id).map(|node| story.at(Pos { instance, node }));
        for id in record.marks.iter() {
            let Some(statement) = find(id) else {
                unknown.marks.push(id);
                continue;
            };
            if let Some(key) = self.mark_key(statement, scope) {
                put(Slot::Spent(key), None, Val::Bool(true));
            }
        }
        for id in record.spent_for_all.iter() {
            match find(id) {
                Some(statement) => self.rescoped.push(statement),
                None => unknown.spent_for_all.push(id),
            }
        }
        for (id, items) in &record.spent_items.0 {
            let put = &mut |slot, value| put(slot, None, value);
            if find(id.0.as_bytes())
                .and_then(|it| self.spent_items(it, items, scope, put))
                .is_none()
            {
                unknown.spent_items.0.push((id.clone(), items.clone()));
            }
        }
        self.varieties(record, &find, &mut |slot, value| put(slot, None, value), &mut unknown);
        let find_child = |key: &str| {
            let Some((row, member)) = split_seat_key(key) else { return find(key.as_bytes()) };
            let (path, name) = member.rsplit_once('.')?;
            let member =
                story.find_declared(story.find_module(path)?, SymbolKind::Section, name)?;
            find(row.as_bytes())?.successor().seat_for(member.statement())
        };
        for (id, runs) in &record.cooling.0 {
            match find_child(&id.0).map(|it| self.ranked_child(it)) {
                Some(child) => {
                    let left = Val::Int(most_cooling(child).min(*runs).into());
                    put(Slot::Cooling(child.identity().pos), None, left)
                }
                None => unknown.cooling.0.push((id.clone(), *runs)),
            }
        }
        for (id, rank) in &record.taken.0 {
            let Some(child) = find_child(&id.0) else {
                unknown.taken.0.push((id.clone(), *rank));
                continue;
            };
            put(
                Slot::Taken(self.ranked_child(child).identity().pos),
                None,
                Val::Int((*rank).into()),
            );
        }
        unknown
    }

    /// Marks statements as seen, and returns those that the story does not know.
    #[inline]
    fn see<'a>(
        &mut self,
        played: &Played,
        were_spent: bool,
        instance: u32,
        state: &mut State,
    ) -> Played<'a> {
        let (ids, mut unknown) = (played.ids(), Ids::default());
        let module = self.story.module(self.story.instance(instance).module());
        if let Some(module) = module.filter(|_| !ids.is_empty()) {
            let first = self.story.at(Pos { instance, node: 0 });
            let is_dormant = first.instance().role() == Role::Dormant;
            ids.find_in(module, |id, node| match node.filter(|_| !is_dormant) {
                Some(node) => {
                    let statement = first.go(first.pos.at(node));
                    state.see(statement);
                    if were_spent && !module.is_spent_when_seen(node) {
                        self.rescoped.push(statement);
                    }
                }
                None => unknown.push(id),
            });
        }
        Played::Listed(unknown)
    }

    fn visits<'a>(
        &self,
        record: &Record<'a>,
        index: u32,
        state: &mut State,
        unknown: &mut Record<'a>,
    ) {
        let instance = self.story.instance(index);
        let (all, index_of) =
            (instance.declarations(SymbolKind::Section), instance.visit_indices());
        let first = all.clone().next().map_or(0, |section| section.index);
        let mut sections = InOrder(first..first + all.len() as u32);
        for (name, visits) in &record.visits.0 {
            let search =
                || Some(self.story.find_declared(index, SymbolKind::Section, &name.0)?.index);
            let found = sections.find(|next| instance.declaration(next).name() == name.0, search);
            match found.filter(|_| instance.plays_sections()) {
                Some(section) => state.set_visits(index_of(section), *visits),
                None => unknown.visits.0.push((name.clone(), *visits)),
            }
        }
    }
}
