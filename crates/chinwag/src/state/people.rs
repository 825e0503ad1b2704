//! What each npc or player remembers. A game may have thousands, and a snapshot copies few.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Memory, Slot};
use crate::format::forms;
use crate::order;
use crate::value::Val;

/// How many memories a world keeps apart before it takes its own copy of them all.
const MAX_CHANGED: usize = 64;

#[derive(Clone, Debug, Default)]
pub(crate) struct People {
    shared: Arc<BTreeMap<String, Memory>>,
    /// Those that have changed while a snapshot held the shared ones.
    changed: BTreeMap<String, Memory>,
}

impl People {
    #[inline]
    pub fn get(&self, name: &str) -> Option<&Memory> {
        let name = &*forms::composed(name);
        self.changed.get(name).or_else(|| self.shared.get(name))
    }

    pub fn remember(&mut self, name: &str, slot: Slot, value: Val) {
        let name = &*forms::composed(name);
        if Arc::strong_count(&self.shared) == 1 || self.changed.len() > MAX_CHANGED {
            let own = Arc::make_mut(&mut self.shared);
            own.extend(std::mem::take(&mut self.changed));
            write(own, name, || None, slot, value);
        } else {
            write(&mut self.changed, name, || self.shared.get(name).cloned(), slot, value);
        }
    }

    /// Every memory that is held, with the older copies of those that have changed.
    pub fn held(&self) -> impl Iterator<Item = &Memory> {
        self.shared.values().chain(self.changed.values())
    }

    pub fn by_name(&self) -> Vec<(&String, &Memory)> {
        let unchanged = self.shared.iter().filter(|(name, _)| !self.changed.contains_key(*name));
        let mut all = Vec::from_iter(unchanged.chain(&self.changed));
        order::sort(&mut all, |a, b| a.0.cmp(b.0));
        all
    }
}

impl From<BTreeMap<String, Memory>> for People {
    fn from(memories: BTreeMap<String, Memory>) -> Self {
        Self { shared: memories.into(), changed: BTreeMap::new() }
    }
}

/// Not by `entry`, which would allocate the name each time.
fn write(
    people: &mut BTreeMap<String, Memory>,
    name: &str,
    earlier: impl FnOnce() -> Option<Memory>,
    slot: Slot,
    value: Val,
) {
    match people.get_mut(name) {
        Some(memory) => memory.insert(slot, value),
        None => {
            people.entry(name.into()).or_insert(earlier().unwrap_or_default()).insert(slot, value)
        }
    };
}
