//! Tells a host which variables have changed since it last asked.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::order;
use crate::state::{People, Slot};
use crate::value::{Val, Value};
use crate::view::{Linked, Scope, Source, Variable};
use crate::world::{Cast, World};

/// A variable whose value is not the one that a [`Watcher`] last gave.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Change {
    /// As [`World::get`] takes it.
    pub name: String,
    /// Whose value it is, if the variable is `per npc` or `per player`. With `None`, it is that of
    /// everyone who has not been named in a change.
    pub whose: Option<String>,
    /// `None` if the story no longer has it, or if it holds a phrase that only a talk can work out.
    pub value: Option<Value<'static>>,
}

/// Follows the variables of a playthrough, other than those that are `per talk`.
///
/// It is no part of the [`World`], so it outlasts a load, a reload or a rollback, and reports what
/// those have changed too.
#[derive(Debug, Default)]
pub struct Watcher {
    /// To the journal of the world that it last looked at.
    key: Option<Arc<()>>,
    /// By name, so that it holds in another story.
    told: FxHashMap<(String, Option<String>), Option<Value<'static>>>,
    /// The variables that hold a phrase with values, which may read otherwise with no write.
    live: Vec<(Variable, Option<String>)>,
}

impl Watcher {
    /// The variables that differ from what it last gave, by name and then by whose they are. The
    /// first time, that is all of them.
    ///
    /// It looks only at those that have been written since, unless the world has been replaced or
    /// another watcher has looked at it.
    pub fn changes(&mut self, world: &mut World) -> Vec<Change> {
        let (mut changes, mut live) = (Vec::new(), std::mem::take(&mut self.live));
        if self.key.as_ref().is_some_and(|key| world.state.journal.is_open_to(key)) {
            if let Some(written) = world.state.journal.take() {
                self.look_through(world, &written, &mut changes);
            }
            // One that was written too is there twice.
            let place = |it: &(Variable, Option<String>)| (it.0.index, it.1.clone());
            order::sort(&mut live, |a, b| place(a).cmp(&place(b)));
            live.dedup_by_key(|it| place(it));
            for (variable, whose) in live {
                let count = changes.len();
                self.look(world, variable, whose.as_deref(), &mut changes);
                // Whoever had the same value as everyone may now differ.
                if changes.len() > count && is_personal(variable) && whose.is_none() {
                    self.look_at_everyone(world, &mut changes);
                }
            }
        } else {
            self.key = Some(world.state.journal.open());
            self.look_at_all(world, &mut changes);
        }
        order::sort(&mut changes, |a, b| (&a.name, &a.whose).cmp(&(&b.name, &b.whose)));
        changes
    }

    fn look_at_all(&mut self, world: &World, changes: &mut Vec<Change>) {
        let story = world.story.linked();
        let earlier = Vec::from_iter(self.told.keys().cloned());
        for variable in story.variables().filter(|it| it.scope != Scope::Talk) {
            self.look(world, variable, None, changes);
        }
        for (name, whose) in earlier {
            match find(story, &name).filter(|it| whose.is_none() || is_personal(*it)) {
                Some(variable) if whose.is_some() => {
                    self.look(world, variable, whose.as_deref(), changes);
                }
                Some(_) => {}
                None => {
                    self.told.remove(&(name.clone(), whose.clone()));
                    changes.push(Change { name, whose, value: None });
                }
            }
        }
        self.look_at_everyone(world, changes);
    }

    fn look_at_everyone(&mut self, world: &World, changes: &mut Vec<Change>) {
        for people in [&world.state.npcs, &world.state.players] {
            self.look_through(world, people, changes);
        }
    }

    fn look_through(&mut self, world: &World, people: &People, changes: &mut Vec<Change>) {
        for (name, memory) in people.by_name() {
            for slot in memory.keys() {
                let Slot::Variable(index) = *slot else { continue };
                let variable = world.story.linked().variable(index);
                self.look(world, variable, is_personal(variable).then_some(name), changes);
            }
        }
    }

    fn look(
        &mut self,
        world: &World,
        variable: Variable,
        whose: Option<&str>,
        changes: &mut Vec<Change>,
    ) {
        let story = world.story.linked();
        let mut cast = Cast::default();
        match (variable.scope, whose) {
            (Scope::Npc, Some(npc)) => cast.npc = npc,
            (Scope::Player, Some(player)) => cast.player = player,
            (Scope::Npc | Scope::Player | Scope::Talk | Scope::Playthrough | Scope::Game, _) => {}
        }
        let first = story.declaration_of(variable.index).value();
        let source = match first.filter(|_| is_personal(variable) && whose.is_none()) {
            Some(first) => Source::Param(first),
            None => Source::Variable(variable),
        };
        let context = cast.context();
        if world.held(source, &context).is_ok_and(|held| is_live(story, &held)) {
            self.live.push((variable, whose.map(str::to_owned)));
        }
        let value = world.read_source(source, &context).ok();
        let name = story.variable_name(variable.index).into_owned();
        let key = (name.clone(), whose.map(str::to_owned));
        let before = self.told.get(&key).or_else(|| self.told.get(&(name.clone(), None)));
        if before != Some(&value) {
            changes.push(Change { name, whose: key.1.clone(), value: value.clone() });
            self.told.insert(key, value);
        }
    }
}

fn is_personal(variable: Variable) -> bool {
    matches!(variable.scope, Scope::Npc | Scope::Player)
}

/// The variable that is watched under this very name.
fn find(story: &Linked, name: &str) -> Option<Variable> {
    let Ok(Source::Variable(variable)) = story.find_value(name) else { return None };
    Some(variable).filter(|it| it.scope != Scope::Talk && story.variable_name(it.index) == name)
}

fn is_live(story: &Linked, held: &Val) -> bool {
    let mut items = held.as_list().unwrap_or(std::slice::from_ref(held)).iter();
    items.any(|it| it.as_phrase().is_some_and(|(at, _)| story.at(at).text().plain().is_none()))
}
