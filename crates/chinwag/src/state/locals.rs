//! The values that belong to one call of a section: its parameters, temps and items.

use super::Context;
use crate::value::Val;
use crate::view::Pos;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Local {
    /// The [key](crate::view::Temp::key) of a temp. A parameter has none, and goes by its place.
    pub key: Pos,
    pub value: Val,
}

impl Local {
    #[inline]
    pub fn parameter(value: Val) -> Self {
        Self { key: Pos::NONE, value }
    }
}

/// What a choice can see while its menu is open. Once it is picked, these become locals.
#[derive(Clone, Debug, Default)]
pub(crate) struct Given {
    /// Whether it came through an offer, and so sees nothing of the running section.
    pub is_offered: bool,
    /// The list that the offer passed.
    pub passed: Option<Val>,
    /// The key and the value of its item.
    pub item: Option<(Pos, Val)>,
}

impl Context {
    /// Those of the running section.
    #[inline]
    pub fn own_locals(&self) -> &[Local] {
        self.locals.get(self.base..).unwrap_or_default()
    }

    pub fn parameter(&self, index: u32) -> Option<&Val> {
        let local = self.own_locals().get(index as usize)?;
        (!local.key.is_some()).then_some(&local.value)
    }

    pub fn parameter_mut(&mut self, index: u32) -> Option<&mut Val> {
        let local = self.locals.get_mut(self.base.saturating_add(index as usize))?;
        (!local.key.is_some()).then_some(&mut local.value)
    }

    pub fn temp(&self, key: Pos) -> Option<&Val> {
        self.own_locals().iter().find(|local| local.key == key).map(|local| &local.value)
    }

    pub fn temp_mut(&mut self, key: Pos) -> Option<&mut Val> {
        let own = self.locals.get_mut(self.base..)?;
        own.iter_mut().find(|local| local.key == key).map(|local| &mut local.value)
    }

    pub fn set_temp(&mut self, key: Pos, value: Val) {
        match self.temp_mut(key) {
            Some(held) => *held = value,
            None => self.locals.push(Local { key, value }),
        }
    }

    /// Drops those temps of the running section that `is_dropped` names.
    pub fn drop_temps(&mut self, is_dropped: &dyn Fn(Pos) -> bool) {
        for index in (self.base..self.locals.len()).rev() {
            if self.locals[index].key.is_some() && is_dropped(self.locals[index].key) {
                self.locals.remove(index);
            }
        }
    }
}
