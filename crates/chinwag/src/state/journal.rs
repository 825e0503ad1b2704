//! Which variables have been written since a watcher last looked.

use std::sync::Arc;

use super::{Keeper, People, Slot};
use crate::value::Val;

/// It notes nothing until it is opened, so a world that nobody watches pays for one test.
#[derive(Debug, Default)]
pub(crate) struct Journal(Option<Box<Pages>>);

#[derive(Debug)]
struct Pages {
    /// Shared with the watcher that opened it, and with no other.
    key: Arc<()>,
    /// Each variable once, by whose it is. The world's own are under the empty name.
    written: Option<People>,
}

/// A copy may be put back at any later time, when its notes would say nothing of what the watcher
/// has been told since.
impl Clone for Journal {
    fn clone(&self) -> Self {
        Self(None)
    }
}

impl Journal {
    /// Begins afresh, and gives the key to what is noted from here on.
    pub fn open(&mut self) -> Arc<()> {
        self.0.insert(Box::new(Pages { key: Arc::new(()), written: None })).key.clone()
    }

    pub fn is_open_to(&self, key: &Arc<()>) -> bool {
        self.0.as_ref().is_some_and(|pages| Arc::ptr_eq(&pages.key, key))
    }

    pub fn take(&mut self) -> Option<People> {
        self.0.as_mut()?.written.take()
    }

    #[inline]
    pub fn note(&mut self, keeper: Keeper, slot: Slot) {
        if let Some(pages) = &mut self.0 {
            pages.note(keeper, slot);
        }
    }
}

impl Pages {
    #[cold]
    #[inline(never)]
    fn note(&mut self, keeper: Keeper, slot: Slot) {
        let whose = match keeper {
            Keeper::World => "",
            Keeper::Npc(name) | Keeper::Player(name) => name,
        };
        if matches!(slot, Slot::Variable(_)) {
            self.written.get_or_insert_default().remember(whose, slot, Val::EMPTY);
        }
    }
}
