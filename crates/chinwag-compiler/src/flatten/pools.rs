//! Keeps each pool's members, and their order. That is their order in the one script, so they are
//! written together, apart from the rest of their modules.

use chinwag::view::{At, Destination, Instance, PickMode, Role};

use super::page::SourceRow;
use super::{Flattener, Written};

impl<'s> Flattener<'s> {
    /// The head of a `pick` or `offer from`. It brings in the modules of the members that it may take.
    pub(super) fn pick(&mut self, pick: At<'s>, mode: PickMode, row: SourceRow<'s>) -> String {
        let counts = mode == PickMode::Specific;
        let Some(pool) = pick.pool() else {
            pick.children().filter(|_| counts).for_each(|it| self.note_counted(it));
            return self.splice(row, row.head());
        };
        self.found.counts_members |= counts;
        if self.found.pools.insert(pool.declared().name()) {
            pool.members().for_each(|member| self.include(member.instance()));
        }
        let home = pick.root().pos.instance;
        let needs_door = |it: At| it.pos.instance != home && self.notes_entry(it.instance());
        // An override may have taken a member's last choice, and a script cannot offer that.
        let is_special = |it: At| needs_door(it) || it.first_menu().is_none();
        if mode != PickMode::Every || !pool.members().any(is_special) {
            return self.splice(row, row.head());
        }
        self.found.spelled_out.insert(pick.pos, pick);
        format!("offer {}", self.names.helper_at(pick, "members"))
    }

    /// The term that a statement gains in the script. If one member gains one, all do, so that
    /// `pick specific` ranks them as before.
    pub(super) fn added_term(
        &mut self,
        at: At<'s>,
        row: SourceRow,
        needed: Option<String>,
    ) -> Option<String> {
        let is_ranked = self.found.counts_members && self.is_member(at);
        self.found.pads_members |= is_ranked && needed.is_some();
        let term =
            needed.or_else(|| (is_ranked && self.found.pads_members).then(|| "true".into()))?;
        if self.found.counted.contains(&at.pos) {
            self.warn(
                row,
                "several uses share a `[once per game]`, so in the flattened script this has one \
                more term for `pick specific` to count",
            );
        }
        Some(term)
    }

    fn note_counted(&mut self, child: At<'s>) {
        let counted = &mut self.found.counted;
        counted.insert(child.pos);
        counted.extend(child.children().filter(|it| it.is_else()).map(|it| it.pos));
        match child.pick_target() {
            Some(Destination::Fixed(target)) => _ = counted.insert(target.landing().pos),
            Some(Destination::Computed(_)) => counted
                .extend(self.found.instances.iter().flat_map(|it| it.roots()).map(|it| it.pos)),
            None => {}
        }
    }

    pub(super) fn write_spelled_out(&mut self) {
        for row in self.found.spelled_out.clone().into_values() {
            let name = self.names.helper_at(row, "members");
            self.write(0, &format!("\n== {name}"));
            for seat in row.children() {
                let offered = match seat.offered() {
                    Some(offered) => self.entrance(seat, offered.section),
                    None => self.nothing().0,
                };
                self.write(0, &format!("offer {offered}"));
            }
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
