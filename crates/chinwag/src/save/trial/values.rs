//! The values that a variable, parameter or item of the old story may have, held against its new type.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Carried, Held, Trial};
use crate::save::finder::Finder;
use crate::save::value::{Saved, saved};
use crate::value::{Val, Value};
use crate::view::{At, Term, Type};

impl Trial {
    /// One of each kind that a later type may refuse.
    pub(super) fn values_of(&self, ty: Type) -> Vec<Val> {
        let story = self.world.story.linked();
        match ty {
            Type::Bool => vec![Val::Bool(true)],
            Type::Int => vec![Val::Int(1)],
            Type::Float => vec![Val::Float(0.5)],
            Type::Text | Type::Speaker | Type::Tags => vec![Val::text("some text")],
            Type::Any => {
                vec![Val::Int(1), Val::Float(0.5), Val::Bool(true), Val::text("some text")]
            }
            Type::Enum(name) => story.variants(name).map(Val::text).collect(),
            Type::Section => {
                let playing = story.instances().filter(|it| it.plays_sections());
                let terms = playing.flat_map(|it| it.all_expressions()).map(|it| it.term());
                let named = terms.filter_map(|term| {
                    if let Term::Section(section) = term { Some(section.pos) } else { None }
                });
                let mut known = FxHashSet::default();
                named.filter(|&it| it.is_some() && known.insert(it)).map(Val::Section).collect()
            }
            Type::Set(item) | Type::List(item) => {
                let alone = |item| story.collect(&mut [Ok(item)].into_iter(), ty).ok();
                self.values_of(Type::named(item)).into_iter().filter_map(alone).collect()
            }
            Type::Nothing | Type::Unknown => Vec::new(),
        }
    }

    /// Those of [`Self::values_of`] that a load does not keep whole, each with what would fit.
    pub(super) fn refused_values(
        &self,
        finder: &Finder,
        was: Type,
        now: Type,
    ) -> Vec<(Val, String)> {
        let refusal = |value: Val| {
            let whole = saved(&self.world, &value);
            // A load may keep a collection, and leave out an item.
            let wanted = match (&whole, now.item()) {
                (Saved::List(items), Some(item)) => finder.value(items.first()?, item).err(),
                _ => finder.value(&whole, now).err(),
            };
            Some((value, wanted?))
        };
        self.values_of(was).into_iter().filter_map(refusal).collect()
    }

    pub(super) fn try_values(&self, finder: &Finder, statements: &[At], carried: &mut Carried) {
        let (old, new) = (self.world.story.linked(), self.new.linked());
        let locals = old.instances().take(old.module_count() as usize).flat_map(|it| it.temps());
        let types = FxHashMap::from_iter(locals.map(|it| (it.ty().to_string(), it.ty())));
        let is_narrowed = |ty| !self.refused_values(finder, ty, ty).is_empty();
        carried.narrowed.extend(types.into_iter().filter(|it| is_narrowed(it.1)).map(|it| it.0));

        let mut refusals = FxHashMap::<_, Vec<String>>::default();
        let mut compare = |held: Held, name: &dyn Fn() -> String, was: Type, now: Type| {
            let told = |(value, wanted): (Val, String)| {
                let value = saved(&self.world, &value);
                match (value.plain(), now.item()) {
                    (Value::List(items), Some(_)) => {
                        format!("with {}, and each item must now be {wanted}", items[0].spelled())
                    }
                    (value, _) => format!("as {}, and must now be {wanted}", value.spelled()),
                }
            };
            let refused = refusals.entry((was.to_string(), now.to_string())).or_insert_with(|| {
                self.refused_values(finder, was, now).into_iter().map(told).collect()
            });
            let notes =
                refused.iter().map(|how| (held, format!("`{}` may be saved {how}", name())));
            carried.lost.extend(notes);
        };
        for (was, now) in
            (0..).zip(&carried.variables).filter_map(|(was, now)| Some((was, (*now)?)))
        {
            let types = (old.declaration_of(was).ty(), new.declaration_of(now).ty());
            compare(Held::Variable(was), &|| old.variable_name(was).into(), types.0, types.1);
        }
        for row in statements.iter().filter(|it| it.once().is_some()) {
            let heir = carried.statements.get(&row.pos).map(|&it| new.at(it).successor());
            let now = heir.filter(|it| it.once().is_some()).and_then(At::each);
            if let Some((was, now)) = row.each().zip(now).map(|it| (it.0.item, it.1.item)) {
                compare(Held::Items(row.pos), &|| was.name().into(), was.ty(), now.ty());
            }
        }
        for section in statements.iter().filter(|it| it.is_section()) {
            let Some(&heir) = carried.statements.get(&section.pos) else { continue };
            for (name, was) in section.parameters() {
                if let Some((_, now)) = new.at(heir).parameters().find(|it| it.0 == name) {
                    compare(Held::Parameter(section.pos), &|| name.into(), was, now);
                }
            }
        }
    }
}
