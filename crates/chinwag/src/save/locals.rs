//! The temps of a call, and the `[for]`s that it is in, by name.
//!
//! A `temp` is saved as `roll`, an item as `for ware`, and the items that are left as `after ware`.
//! What an override declares has its instance in front, as in `shop@roll`, and a number behind if
//! it is not the first of that name in the section.

use super::restore::Restorer;
use super::schema::{Level, Pairs, Saved};
use super::value::saved;
use crate::World;
use crate::state::{Cursor, Local, Phase};
use crate::value::Val;
use crate::view::{At, Temp, TempRole, forms};

/// The statements with `[for]` within which play stands.
fn around(statement: At<'_>, phase: Phase) -> impl Iterator<Item = At<'_>> {
    // At `Test`, a choice has not been picked. What repeats may be between two items.
    let is_within = statement.repeats() || phase != Phase::Test;
    statement.lineage().skip(usize::from(!is_within)).filter(|it| it.is_each())
}

fn name_in(section: At, temp: Temp) -> String {
    let (row, name) = (temp.declared_at(), temp.name());
    match temp.role() {
        TempRole::Item => format!("for {name}"),
        TempRole::Rest => format!("after {name}"),
        TempRole::Declared if row.written_root().pos == section.pos => name.into(),
        TempRole::Declared => {
            let earlier = row.instance().temps().take_while(|it| it.key() != temp.key());
            let is_namesake =
                |it: &Temp| it.name() == name && it.declared_at().root().pos == section.pos;
            let number = earlier.filter(is_namesake).count();
            let number = if number == 0 { String::new() } else { format!(" {}", number + 1) };
            format!("{}@{name}{number}", row.instance().path())
        }
    }
}

/// The temps among a call's locals.
pub(super) fn capture<'a>(
    world: &'a World,
    statement: At,
    phase: Phase,
    locals: &[Local],
) -> Pairs<'a, Saved<'a>> {
    let temps = locals.iter().filter(|local| local.key.is_some()).filter_map(|local| {
        let temp = statement.story.instance(local.key.instance).temp(local.key.node);
        // The item of a choice lingers when its block is over.
        let is_current = temp.role() == TempRole::Declared
            || around(statement, phase).any(|it| it.pos == temp.declared_at().pos);
        is_current.then(|| (name_in(statement.root(), temp).into(), saved(world, &local.value)))
    });
    Pairs(temps.collect())
}

impl<'r> Restorer<'r> {
    /// Gives the running section the temps that a level had.
    pub fn temps(&mut self, cursor: &mut Cursor, statement: At<'r>, level: Option<&Level>) {
        let (section, pairs) = (statement.root(), level.map_or(&[][..], |level| &level.temps.0));
        for (name, value) in pairs {
            let owner = name.0.rsplit_once('@').map(|(path, _)| self.finder.heir(path));
            let all =
                owner.unwrap_or(Some(section.instance())).into_iter().flat_map(|it| it.temps());
            let is_it = |temp: &Temp| {
                temp.role() == TempRole::Declared
                    && name.0.contains(temp.name())
                    && temp.declared_at().root().pos == section.pos
                    && forms::same(&name_in(section, *temp), &name.0)
            };
            if let Some(temp) = all.into_iter().find(is_it) {
                self.restore_temp(cursor, temp, value);
            }
        }
        let loops = Vec::from_iter(around(statement, cursor.phase));
        let mut unused = Vec::from_iter(pairs);
        for (row, each) in loops.into_iter().rev().filter_map(|row| Some((row, row.each()?))) {
            let mut restore = |temp: Temp<'r>| {
                let place =
                    unused.iter().position(|it| forms::same(&it.0.0, &name_in(section, temp)));
                place.is_some_and(|it| self.restore_temp(cursor, temp, &unused.remove(it).1))
            };
            let is_whole = restore(each.item) & (!row.repeats() || restore(each.rest()));
            if is_whole || row.pos == statement.pos && cursor.phase == Phase::Test {
                continue;
            }
            self.notes.push(format!(
                "the save does not tell which `{}` the `[for]` at {} had got to, so it takes no more",
                each.item.name(),
                row.location()
            ));
            if row.repeats() {
                cursor.context.set_temp(each.rest().key(), Val::list(Vec::new()));
            }
        }
    }

    fn restore_temp(&mut self, cursor: &mut Cursor, temp: Temp, saved: &Saved) -> bool {
        let value = self.value(saved, temp.ty()).inspect_err(|wanted| {
            self.notes.push(format!(
                "`{}` at {} was saved as {} and must now be {wanted}, so it has no value",
                temp.name(),
                temp.declared_at().location(),
                saved.plain().spelled(),
            ));
        });
        value.map(|value| cursor.context.set_temp(temp.key(), value)).is_ok()
    }
}
