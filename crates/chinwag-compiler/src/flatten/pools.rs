//! Keeps each pool's members, and their order. That is their order in the one script, so they are
//! written together, apart from the rest of their modules.

use chinwag::view::{At, Instance, PickMode, Role};

use super::page::SourceRow;
use super::{Flattener, Written};

impl<'s> Flattener<'s> {
    /// Brings in the modules of the members that a row may take.
    pub(super) fn note_pick(&mut self, pick: At<'s>, mode: PickMode, row: SourceRow) {
        self.found.has_specific_pick |= mode == PickMode::Specific;
        let Some(pool) = pick.pool() else { return };
        if self.found.pools.insert(pool.declared().name()) {
            pool.members().for_each(|member| self.include(member.instance()));
        }
        let enters =
            |it: At| it.pos.instance != pick.root().pos.instance && self.notes_entry(it.instance());
        if mode == PickMode::Every && pool.members().any(enters) {
            self.warn(
                row,
                "this offers a member of a module that has an `on end`; in the flattened script, \
                picking one of its choices does not make that due",
            );
        }
    }

    /// Whether it is a section in one of the script's pools.
    pub(super) fn is_member(&self, at: At<'s>) -> bool {
        at.instance().role() == Role::Shared
            && at.pools().any(|pool| self.found.pools.contains(pool.declared().name()))
    }

    /// With no `start`, a talk begins at the first section, which a member no longer is.
    pub(super) fn write_way_to_start(&mut self, instance: Instance<'s>) {
        let start =
            instance.start().filter(|&it| instance.index == self.root.index && self.is_member(it));
        if let Some(name) = start.map(|it| self.name_of(it)).filter(|name| name != "start") {
            let own = self.names.helper(instance, "start");
            self.write(0, &format!("\n== {own}\n-> {name}"));
        }
    }

    pub(super) fn write_members(&mut self) -> Written {
        let mut members = Vec::new();
        for &instance in &self.found.instances {
            let place = self.page(instance)?.load_place;
            let own = instance.roots().into_iter().filter(|&it| self.is_member(it));
            members.extend(own.map(|member| (place, member)));
        }
        members.sort_by_key(|&(place, member)| (place, member.pos));
        if !members.is_empty() {
            self.write(0, "\n// ---- The members of pools, in their order ----");
        }
        members.into_iter().try_for_each(|(_, member)| self.write_root(member))
    }
}
