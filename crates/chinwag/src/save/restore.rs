//! Turns saved records back into a story's indices, and sets aside what it does not know.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::played::Played;
use super::schema::*;
use crate::format::forms;
use crate::format::ids::Ids;
use crate::order;
use crate::state::{Memory, People, Slot, State};
use crate::value::Val;
use crate::view::{At, BaseType, Linked, Pos, Role, Scope, SymbolKind, Type, Variable};

/// How many ids a note lists.
const IDS_IN_A_NOTE: usize = 5;

pub(super) struct Restorer<'r> {
    pub story: &'r Linked<'r>,
    pub notes: &'r mut Vec<String>,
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

#[inline]
pub(super) fn value(story: &Linked, saved: &Saved, ty: Type) -> Result<Val, String> {
    let phrase = match saved {
        Saved::Phrase { phrase, .. } => story.find_statement(phrase),
        _ => None,
    };
    let phrase = phrase.filter(|&pos| story.at(pos).is_phrase());
    story.admit(phrase.map_or_else(|| saved.plain().into(), Val::Phrase), ty)
}

impl<'r> Restorer<'r> {
    /// Fills a new state, and returns the parts of the records that the story does not know.
    pub fn world<'a>(&mut self, records: &[Record<'a>], state: &mut State) -> Vec<Record<'a>> {
        let story = self.story;
        let (mut own, mut npcs, mut players) = (Gathered::new(), BTreeMap::new(), BTreeMap::new());
        let mut instances = InOrder(0..story.instances().len() as u32);
        let (mut last_module, mut instance) = (&None, None);
        let mut all_unknown = Vec::new();
        for record in records {
            let (scope, gathered) = match (&record.npc, &record.player) {
                (Some(npc), _) => (Scope::Npc, npcs.entry(forms::composed(&npc.0)).or_default()),
                (_, Some(player)) => {
                    (Scope::Player, players.entry(forms::composed(&player.0)).or_default())
                }
                _ => (Scope::Playthrough, &mut own),
            };
            if record.module != *last_module {
                last_module = &record.module;
                instance = record.module.as_ref().and_then(|Name(path)| {
                    instances.find(
                        |next| story.instance(next).has_path(path),
                        || story.find_instance(path),
                    )
                });
            }
            let put = |slot, variable: Option<Variable>, value| match variable {
                Some(cell) if cell.is_cell() => state.set_cell(cell.index, &value),
                _ => gathered.push((slot, value)),
            };
            let mut unknown = self.sparse(record, instance, scope, put);
            if let Some(instance) = instance {
                unknown.seen = self.see(&record.seen, instance, state);
                unknown.spent = self.see(&record.spent, instance, state);
                self.visits(record, instance, state, &mut unknown);
            }
            if !unknown.is_empty() {
                self.note_unknown(&unknown);
                all_unknown.push(unknown);
            }
        }
        order::add_all(&mut state.memory, own);
        (state.npcs, state.players) = (people(npcs), people(players));
        all_unknown
    }

    pub fn talk_memory(&mut self, records: &[Record]) -> Memory {
        let mut memory = Memory::new();
        for record in records {
            let instance = record.module.as_ref().and_then(|it| self.story.find_instance(&it.0));
            let put = |slot, _, value| drop(memory.insert(slot, value));
            let unknown = self.sparse(record, instance, Scope::Talk, put);
            self.note_unknown(&unknown);
        }
        memory
    }

    pub fn value(&self, saved: &Saved, ty: Type) -> Result<Val, String> {
        value(self.story, saved, ty)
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
            return record.clone();
        }
        let (npc, player, module) =
            (record.npc.clone(), record.player.clone(), record.module.clone());
        let mut unknown = Record { npc, player, module, ..Record::default() };
        let mut variables = InOrder(story.variables_of(instance));
        for (name, saved) in &record.variables.0 {
            let is_it = |variable| story.declaration_of(variable).name() == name.0;
            let found = variables.find(is_it, || story.find_variable(instance, &name.0));
            let Some(variable) = found.map(|it| story.variable(it)).filter(|it| it.scope == scope)
            else {
                unknown.variables.0.push((name.clone(), saved.clone()));
                continue;
            };
            let value = match (saved, variable.ty) {
                (&Saved::Bool(value), BaseType::Bool) => Ok(Val::Bool(value)),
                (&Saved::Int(value), BaseType::Int) => Ok(Val::Int(value)),
                _ => self.value(saved, story.declaration_of(variable.index).ty()),
            };
            match value {
                Ok(value) => put(Slot::Variable(variable.index), Some(variable), value),
                Err(wanted) => self.notes.push(format!(
                    "`{}` was saved as {} and must now be {wanted}, so it has its first value again",
                    story.variable_name(variable.index),
                    saved.plain().spelled(),
                )),
            }
        }
        let Some((instance, module)) =
            instance.and_then(|index| Some((index, story.module(story.instance(index).module())?)))
        else {
            return unknown;
        };
        let find = |id: &[u8]| module.find_id(id).map(|node| story.at(Pos { instance, node }));
        for id in record.marks.iter() {
            match find(id) {
                Some(statement) => put(
                    Slot::Spent(statement.mark_key(mark_scope(statement, scope))),
                    None,
                    Val::Bool(true),
                ),
                None => unknown.marks.push(id),
            }
        }
        for (id, rank) in &record.taken.0 {
            match find(id.0.as_bytes()) {
                Some(child) => {
                    put(Slot::Taken(child.identity().pos), None, Val::Int((*rank).into()))
                }
                None => unknown.taken.0.push((id.clone(), *rank)),
            }
        }
        unknown
    }

    /// Marks statements as seen, and returns those that the story does not know.
    fn see<'a>(&self, played: &Played, instance: u32, state: &mut State) -> Played<'a> {
        let (ids, mut unknown) = (played.ids(), Ids::default());
        let module = self.story.module(self.story.instance(instance).module());
        if let Some(module) = module.filter(|_| !ids.is_empty()) {
            let first = self.story.at(Pos { instance, node: 0 });
            let is_dormant = first.instance().role() == Role::Dormant;
            ids.find_in(module, |id, node| match node.filter(|_| !is_dormant) {
                Some(node) => state.see(first.go(first.pos.at(node))),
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

    fn note_unknown(&mut self, unknown: &Record) {
        let module = unknown.module.as_ref().map(|module| &module.0);
        let variables = unknown.variables.0.iter().map(|(name, _)| match module {
            Some(module) => {
                format!("the story has no variable `{module}.{}` like the saved one", name.0)
            }
            None => format!("the story has no variable `{}` like the saved one", name.0),
        });
        let statements = |what: &str, ids: Vec<&[u8]>| {
            let named: Vec<_> = ids
                .iter()
                .take(IDS_IN_A_NOTE)
                .map(|id| format!("`@{}`", String::from_utf8_lossy(id)))
                .collect();
            let more = if ids.len() > named.len() {
                format!(" and {} more", ids.len() - named.len())
            } else {
                String::new()
            };
            let module = module.filter(|_| !ids.is_empty())?;
            Some(format!(
                "the story no longer knows the {what} of {}{more} in `{module}`",
                named.join(", ")
            ))
        };
        let spent = unknown.spent.ids();
        let marks = statements("once-mark", spent.iter().chain(unknown.marks.iter()).collect());
        let picks = statements(
            "`pick` state",
            unknown.taken.0.iter().map(|(id, _)| id.0.as_bytes()).collect(),
        );
        for note in variables.chain(marks).chain(picks) {
            // Many npcs have the same state, and their records lie together.
            if !self.notes.iter().rev().take(64).any(|earlier| *earlier == note) {
                self.notes.push(note);
            }
        }
    }
}

/// A mark of the world stays spent if its statement has become `per game`.
fn mark_scope(statement: At, keeper: Scope) -> Scope {
    let is_per_game = statement.once().is_some_and(|once| once.scope == Scope::Game);
    if is_per_game && keeper == Scope::Playthrough { Scope::Game } else { keeper }
}
