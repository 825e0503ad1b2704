//! The values that a variable or parameter of the old story may have, held against its new type.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Carried, Held, Trial};
use crate::save::finder::Finder;
use crate::save::value::saved;
use crate::value::Val;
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

    pub(super) fn try_values(&self, finder: &Finder, statements: &[At], carried: &mut Carried) {
        let (old, new) = (self.world.story.linked(), self.new.linked());
        let mut refusals = FxHashMap::<_, Vec<(String, String)>>::default();
        let mut compare = |held: Held, name: &dyn Fn() -> String, was: Type, now: Type| {
            let refused = refusals.entry((was.to_string(), now.to_string())).or_insert_with(|| {
                let values = self.values_of(was).into_iter().map(|it| saved(&self.world, &it));
                let refusal = |it| Some((finder.value(&it, now).err()?, it.plain().spelled()));
                values.filter_map(refusal).collect()
            });
            carried.lost.extend(refused.iter().map(|(wanted, value)| {
                (held, format!("`{}` may be saved as {value}, and must now be {wanted}", name()))
            }));
        };
        for (was, now) in
            (0..).zip(&carried.variables).filter_map(|(was, now)| Some((was, (*now)?)))
        {
            let types = (old.declaration_of(was).ty(), new.declaration_of(now).ty());
            compare(Held::Variable(was), &|| old.variable_name(was).into(), types.0, types.1);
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
