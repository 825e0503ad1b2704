//! The parameters, temps and items that a made-up talk holds.

use rustc_hash::FxHashMap;

use super::Trial;
use crate::save::finder::Finder;
use crate::state::{Context, Local};
use crate::value::Val;
use crate::view::{At, Place, Pos, Temp, Type};

/// Makes them up, and keeps what is costly to find again.
pub(super) struct Locals<'t, 'f> {
    trial: &'t Trial,
    finder: &'t Finder<'f>,
    /// By type, and by whether it is to be one that the new story refuses.
    values: FxHashMap<(String, bool), Val>,
    /// By section, its temps in order.
    temps: FxHashMap<Pos, Vec<Temp<'t>>>,
    /// For each statement of those sections, how many of its temps are set above it.
    above: FxHashMap<Pos, usize>,
}

impl<'t, 'f> Locals<'t, 'f> {
    pub fn new(trial: &'t Trial, finder: &'t Finder<'f>) -> Self {
        let (values, temps, above) = Default::default();
        Self { trial, finder, values, temps, above }
    }

    fn value(&mut self, ty: Type, is_frail: bool) -> Val {
        let Self { trial, finder, .. } = *self;
        let make = || {
            let frail = is_frail.then(|| trial.refused_values(finder, ty, ty).into_iter().next());
            let usual = || trial.values_of(ty).into_iter().next();
            frail.flatten().map(|it| it.0).or_else(usual).unwrap_or(Val::EMPTY)
        };
        self.values.entry((ty.to_string(), is_frail)).or_insert_with(make).clone()
    }

    /// What a section is passed. Values that it would now refuse are told of apart.
    pub fn arguments(&mut self, section: At) -> Vec<Val> {
        section.parameters().map(|(_, ty)| self.value(ty, false)).collect()
    }

    /// An item of a statement that has `[for]`.
    pub fn item(&mut self, statement: At) -> Option<Val> {
        statement.each().map(|each| self.value(each.item.ty(), true))
    }

    /// Begins a call that has got to a statement, and is within its own `[for]` if `is_within`.
    pub fn enter(&mut self, context: &mut Context, statement: At<'t>, is_within: bool) {
        let root = statement.root();
        context.base = context.locals.len();
        context.locals.extend(self.arguments(root).into_iter().map(Local::parameter));
        self.list_temps(root);
        for index in 0..self.above.get(&statement.pos).copied().unwrap_or(0) {
            let temp = self.temps[&root.pos][index];
            context.locals.push(Local { key: temp.key(), value: self.value(temp.ty(), true) });
        }
        let around = Vec::from_iter(statement.lineage().skip(usize::from(!is_within)));
        for row in around.into_iter().rev() {
            let Some((each, item)) = row.each().zip(self.item(row)) else { continue };
            if row.repeats() {
                context.set_temp(each.rest().key(), Val::list(vec![item.clone()]));
            }
            context.set_temp(each.item.key(), item);
        }
    }

    fn list_temps(&mut self, root: At<'t>) {
        if self.temps.contains_key(&root.pos) {
            return;
        }
        let (mut temps, mut pending) = (Vec::new(), vec![root]);
        while let Some(row) = pending.pop() {
            self.above.extend((!temps.is_empty()).then_some((row.pos, temps.len())));
            if let Some(Place::Temp(temp)) =
                row.statement().written_place().and_then(|it| it.place())
                && temp.declared_at().pos == row.pos
            {
                temps.push(temp);
            }
            let first = pending.len();
            pending.extend(row.children());
            pending[first..].reverse();
        }
        self.temps.insert(root.pos, temps);
    }
}
