//! The temps of a call, by name.
//!
//! What an override declares has its instance in front, as in `shop@roll`, and a number behind if it
//! is not the first of that name in the section.

use rustc_hash::FxHashMap;

use super::approach::Approach;
use super::asker;
use super::restore::Restorer;
use super::routes::with_block;
use super::schema::{Level, Name, Pairs, Saved, SavedTalk};
use super::value::saved;
use crate::World;
use crate::format::fingerprint;
use crate::state::{Cursor, Local, Slot, State};
use crate::value::Val;
use crate::view::census::VARIABLE;
use crate::view::{At, Destination, Instance, Place, Pos, Statement, Temp, TempRole, forms};

fn name_in<'s>(section: At, temp: Temp<'s>) -> Name<'s> {
    let (row, name) = (temp.declared_at(), temp.name());
    if row.written_root().pos == section.pos {
        return name.into();
    }
    let earlier = row.instance().temps().take_while(|it| it.key() != temp.key());
    let is_namesake = |it: &Temp| it.name() == name && it.declared_at().root().pos == section.pos;
    let number = earlier.filter(is_namesake).count();
    let number = if number == 0 { String::new() } else { format!(" {}", number + 1) };
    format!("{}@{name}{number}", row.instance().path()).into()
}

/// By the row that declares a temp, a fingerprint of what the section's `set`s give it.
fn settings(section: At) -> FxHashMap<Pos, u32> {
    let mut all = FxHashMap::<Pos, u32>::default();
    for row in with_block(section) {
        if let Statement::Set { place, value } = row.statement()
            && let Some(Place::Temp(temp)) = place.place()
            && temp.declared_at().pos != row.pos
        {
            let sum = all.entry(temp.declared_at().pos).or_default();
            *sum = sum.wrapping_add(asker::exact_print(value));
        }
    }
    all
}

/// A fingerprint of a temp, which outlives a change of name. Its [`settings`] count, since a row
/// such as `temp n = 0` tells little.
fn print(temp: Temp, settings: &FxHashMap<Pos, u32>) -> u32 {
    let row = temp.declared_at();
    if row.is_named() {
        return fingerprint(row.id());
    }
    let statement = row.statement();
    let source = match (statement, statement.exit()) {
        (Statement::Do { call, .. }, _) => row.story.global(call.global).name(),
        (_, Some(Destination::Fixed(section))) => section.id(),
        _ => "",
    };
    let terms = row.expressions().into_iter().map(asker::exact_print);
    terms
        .chain(settings.get(&row.pos).copied())
        .fold(fingerprint(source), |sum, it| sum.rotate_left(5) ^ it)
}

/// The temps of a statement's section that its own module, the overrides around it, or `others` declare.
fn declared<'s>(statement: At<'s>, mut others: Vec<u32>) -> Vec<Temp<'s>> {
    let (story, section, mut all) = (statement.story, statement.root(), Vec::new());
    others.extend(statement.lineage().map(|it| it.pos.instance));
    while let Some(instance) = others.pop() {
        others.retain(|&other| other != instance);
        let owner = story.instance(instance);
        let [first, end] = match instance == section.pos.instance {
            true => [0, section.written_inside().saturating_add(1)]
                .map(|rows| owner.temps_before(section.pos.node.saturating_add(rows))),
            false => [0, owner.temps_before(u32::MAX)],
        };
        all.extend((first..end).map(|it| owner.temp(it)).filter(|it| {
            it.role() == TempRole::Declared && it.declared_at().root().pos == section.pos
        }));
    }
    all
}

/// Adds the temps among a call's locals to its level.
pub(super) fn capture<'a>(
    world: &'a World,
    statement: At<'a>,
    locals: &[Local],
    level: &mut Level<'a>,
) {
    let owners = locals.iter().filter(|it| it.key.is_some()).map(|it| it.key.instance);
    let temps = declared(statement, owners.collect());
    if temps.is_empty() {
        return;
    }
    let settings = settings(statement.root());
    for temp in temps {
        let name = name_in(statement.root(), temp);
        if let Some(local) = locals.iter().find(|it| it.key == temp.key()) {
            level.temps.0.push((name.clone(), saved(world, &local.value)));
        }
        level.declared.0.push((name, print(temp, &settings)));
    }
}

impl<'a, V> Pairs<'a, V> {
    pub fn get(&self, name: &str) -> Option<&V> {
        self.0.iter().find(|it| forms::same(&it.0.0, name)).map(|it| &it.1)
    }
}

impl<'a> Level<'a> {
    /// The value of its parameter, temp or item of that name.
    pub fn local(&self, name: &str) -> Option<&Saved<'a>> {
        let item = || self.loops.iter().rfind(|it| forms::same(&it.name.0, name))?.item.as_ref();
        self.parameters.get(name).or_else(|| self.temps.get(name)).or_else(item)
    }
}

/// A temp that a saved level's section declared.
struct Old<'r> {
    name: &'r str,
    print: u32,
    value: Option<&'r Saved<'r>>,
}

impl<'r> Restorer<'r> {
    /// Gives the running section its temps. `levels` are those whose rows may now be in it.
    pub fn temps(
        &mut self,
        cursor: &mut Cursor,
        statement: At<'r>,
        (talk, levels): (&'r SavedTalk<'r>, &'r [Level<'r>]),
        state: &mut State,
    ) {
        let (section, mut olds, mut owners) = (statement.root(), Vec::new(), Vec::new());
        for level in levels {
            for (Name(name), print) in &level.declared.0 {
                olds.push(Old { name, print: *print, value: level.temps.get(name) });
                let owner = name.rsplit_once('@').and_then(|(path, _)| self.finder.heir(path));
                owners.extend(owner.map(|it| it.index));
            }
        }
        let temps = declared(statement, owners);
        let settings = if temps.is_empty() { FxHashMap::default() } else { settings(section) };
        let mut heirs = Vec::from_iter(temps.into_iter().map(|it| (it, None)));
        let mut is_renamed = vec![false; heirs.len()];
        // By name and row, then by name alone, and then by row alone.
        for (by_name, by_print) in [(true, true), (true, false), (false, true)] {
            for (index, (temp, old)) in heirs.iter_mut().enumerate().filter(|it| it.1.1.is_none()) {
                let (name, print) = (name_in(section, *temp), print(*temp, &settings));
                let mut fitting = (0..olds.len()).filter(|&it| {
                    (!by_name || forms::same(olds[it].name, &name.0))
                        && (!by_print || olds[it].print == print)
                });
                let found = if by_name { fitting.next_back() } else { fitting.next() };
                (*old, is_renamed[index]) = (found.map(|it| olds.remove(it)), !by_name);
            }
        }
        let mut approach = None;
        for ((temp, old), is_renamed) in heirs.into_iter().zip(is_renamed) {
            let (name, row) = (temp.name(), temp.declared_at());
            let fitted = |saved| self.finder.kept(saved, temp.ty(), &|| format!("`{name}`"));
            let own = old.as_ref().and_then(|it| it.value);
            let was_unset = old.is_some() && own.is_none();
            let is_ahead = row.pos.instance == statement.pos.instance && row.pos > statement.pos;
            // An offer plays no row outside its menu.
            let menu = cursor.offered();
            if was_unset && (is_ahead || menu.is_some() && row.lineage().all(|it| it.pos != menu)) {
                continue;
            }
            let other = || {
                let local = levels.iter().rev().find_map(|it| it.local(name));
                local.or_else(|| self.former_variable(talk, section.instance(), name))
            };
            let saved = own.or_else(|| old.is_none().then(other)?);
            let mut value = saved.map(fitted);
            if is_renamed && own.is_some() || !matches!(value, Some(Ok(_))) {
                let approach =
                    approach.get_or_insert_with(|| Approach::to(statement, cursor.phase));
                if was_unset && !approach.has_surely_set(&self.finder, temp) {
                    continue;
                }
                value = approach.work_out(&self.finder, temp, cursor, state).map(Ok).or(value);
                if !matches!(value, Some(Ok(_))) && approach.needs(&self.finder, temp) {
                    let why = match (saved, &value) {
                        (Some(saved), Some(Err(wanted))) => {
                            format!("was saved as {} and must now be {wanted}", saved.spelled())
                        }
                        _ => "is not in the save and cannot be worked out".into(),
                    };
                    self.notes.push(format!(
                        "`{name}` at {} {why}, so reading it is a fault until it is set",
                        row.location()
                    ));
                }
            }
            if let Some(Ok(value)) = value {
                cursor.context.set_temp(temp.key(), value);
            }
        }
        for old in olds {
            self.hand_to_variable(old, section.instance(), cursor, state);
        }
    }

    /// The saved value of a variable that the story no longer has.
    fn former_variable(
        &self,
        talk: &'r SavedTalk<'r>,
        instance: Instance,
        name: &str,
    ) -> Option<&'r Saved<'r>> {
        let records = talk.memory.iter().chain(&self.contents.world);
        records.filter(|it| !it.set_aside).find_map(|record| {
            let value = record.variables.get(name)?;
            let owner = record.module.as_ref().map(|path| self.story.find_instance(&path.0));
            let is_for_it = record.npc.as_ref().is_none_or(|it| it.0 == talk.npc)
                && record.player.as_ref().is_none_or(|it| it.0 == talk.player)
                && owner.is_none_or(|owner| owner == Some(instance.index));
            (is_for_it && self.story.find_variable(owner.flatten(), name).is_none())
                .then_some(value)
        })
    }

    /// Gives a temp's value to the new variable that has its name.
    fn hand_to_variable(
        &mut self,
        old: Old,
        instance: Instance,
        cursor: &mut Cursor,
        state: &mut State,
    ) -> Option<()> {
        let (story, saved) = (self.story, old.value?);
        let own = story.find_variable(Some(instance.index), old.name);
        let variable = story.variable(own.or_else(|| story.find_variable(None, old.name))?);
        let path = own.map(|_| instance.path()).unwrap_or_default();
        if self.finder.former().mentions(&path, &[VARIABLE, old.name].concat()) {
            return None;
        }
        let value: Val = self.variable_value(variable, saved)?;
        match cursor.context.keeper(story, variable.scope, None) {
            Some(keeper) => state.assign(variable, keeper, value),
            None => drop(cursor.context.memory.insert(Slot::Variable(variable.index), value)),
        }
        Some(())
    }
}
