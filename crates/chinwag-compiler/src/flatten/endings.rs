//! Keeps each use's `on end` to the talks that entered that use, and keeps their order.
//!
//! One script's `on end` blocks all run. So each block becomes a section, and the script keeps a
//! stack of those that are due in `per talk` variables. Each of its own `on end` runs the top one.
//!
//! Every section of such a use begins by putting its blocks on the stack. A jump to one of its
//! statements, or an offer of its menu, passes no such row, so it goes through a *door*: a small
//! section that notes the entry and leads on.

use std::cmp::Reverse;

use chinwag::view::{At, Instance};

use super::Flattener;
use super::names::Key;

/// Play faults before it has gathered a menu through this many offers.
const MOST_OFFERS: usize = 256;

impl<'s> Flattener<'s> {
    /// The flattened module itself is always entered, and first.
    pub(super) fn notes_entry(&self, instance: Instance) -> bool {
        instance.index != self.root.index
            && instance.plays_sections()
            && instance.on_ends().len() > 0
    }

    pub(super) fn stacks_endings(&self) -> bool {
        self.found.instances.iter().any(|&instance| self.notes_entry(instance))
    }

    /// The row with which the block of a section, `on end` or offered choice must begin.
    pub(super) fn write_entering(&mut self, at: At<'s>, depth: usize) {
        let instance = at.instance();
        let row = if at.is_section() && self.notes_entry(instance) {
            format!("call {}", self.names.helper(instance, "entered"))
        } else if at.is_on_end() && self.stacks_endings() {
            let next = match instance.on_ends().find(|other| other.pos > at.pos) {
                Some(next) => self.names.helper_at(next, "on_end"),
                None if self.notes_entry(instance) => self.names.helper(instance, "ending_beneath"),
                None => self.nothing().0,
            };
            format!("set {} = {next}", self.names.helper(self.root, "ending_due"))
        } else if at.is_choice()
            && at.menu().is_some_and(|it| self.found.heights.contains_key(&it.pos))
        {
            return self.write_noting(depth);
        } else {
            return;
        };
        self.write(depth, &row);
    }

    /// The name by which a jump, call or offer gets to its target.
    pub(super) fn entrance(&mut self, leap: At<'s>, target: At<'s>) -> String {
        let (name, home) = (self.name_of(target.landing()), target.landing().root().instance());
        let is_noted =
            home.index == leap.root().pos.instance || target.is_section() && !leap.is_offer();
        if is_noted || !self.notes_entry(home) {
            return name;
        }
        if target.parameters().next().is_some() {
            // No row outside a door with parameters could ask whether a choice came through it.
            if let Ok(row) = self.row(leap) {
                self.warn(
                    row,
                    "this offers a section with parameters, of a use that has an `on end`; in the \
                    flattened script, picking one of its choices does not make that due",
                );
            }
            return name;
        }
        self.found.doors.insert(leap.pos, target);
        self.names.helper_at(leap, "door")
    }

    pub(super) fn write_endings(&mut self) {
        if !self.stacks_endings() {
            return;
        }
        let due = self.names.helper(self.root, "ending_due");
        let (nothing, mut count) = (self.nothing().0, self.root.on_ends().len());
        self.write(
            0,
            "\n// ---- Runs the `on end` of each use that a talk entered, the latest first ----",
        );
        let first = self.root.on_ends().next().map(|first| self.names.helper_at(first, "on_end"));
        self.write(
            0,
            &format!("var {due}: section = {} per talk", first.unwrap_or(nothing.clone())),
        );
        for instance in self.found.instances.clone() {
            let Some(first) = instance.on_ends().next().filter(|_| self.notes_entry(instance))
            else {
                continue;
            };
            let [entered, beneath] =
                ["entered", "ending_beneath"].map(|it| self.names.helper(instance, it));
            let first = self.names.helper_at(first, "on_end");
            self.write(0, &format!("\n== {entered}\nvar {beneath}: section = {nothing} per talk"));
            self.write(
                0,
                &format!(
                    "if true [once per talk]\n    set {beneath} = {due}\n    set {due} = {first}"
                ),
            );
            count += instance.on_ends().len();
        }
        self.write_doors();
        // Most uses are not entered, and their turns must not use up the budget of a step.
        let [next, over] = ["next_ending", "all_ended"].map(|it| self.names.helper(self.root, it));
        self.write(0, &format!("\n== {next}\nvar {over} = false per talk"));
        if !self.found.heights.is_empty() {
            self.write_noting(0);
        }
        self.write(0, &format!("set {over} = {due} == {nothing}\n-> {{{due}}}\n"));
        (0..count).for_each(|_| self.write(0, &format!("on end\n    -> {next} [if not {over}]")));
    }

    /// The row that enters the uses from which a choice has just been picked.
    fn write_noting(&mut self, depth: usize) {
        let row = format!("call {}", self.names.helper(self.root, "note_offers"));
        self.write(depth, &row);
    }

    fn write_doors(&mut self) {
        let (mut notes, noting) = (Vec::new(), self.names.helper(self.root, "noting_offers"));
        for (leap, target) in self.found.doors.clone() {
            let (leap, landing) = (target.go(leap), target.landing());
            let (door, name) = (self.names.helper_at(leap, "door"), self.name_of(landing));
            let entered = self.names.helper(landing.root().instance(), "entered");
            if let Some(offered) = leap.offered() {
                // The game may stop the talk before a picked choice runs any row. All that picking
                // leaves behind is a spent `once`, so the menu is first offered under one. Only a
                // `pick` can ask whether that is spent, and the menu is shut while it does.
                let id = self.names.give(leap.instance(), Key::Id(leap.pos.node), "door");
                self.write(0, &format!("\n== {door}\nmenu [if not {noting}]\npick first"));
                self.write(1, &format!("offer {name} [once per talk] [{id}]\n    offer {name}"));
                let note = format!("pick first\n    call {id}\n    call {entered}");
                notes.push((Reverse(self.height(offered.menu, MOST_OFFERS)), note));
            } else {
                let (priority, verb) =
                    (target.priority(), if leap.statement().leaves() { "->" } else { "call" });
                self.write(0, &format!("\n== {door} [priority {priority}]"));
                self.write(0, &format!("call {entered}\n{verb} {name}"));
            }
        }
        if notes.is_empty() {
            return;
        }
        // One choice may come through several offers, and enters the outermost first.
        notes.sort();
        let name = self.names.helper(self.root, "note_offers");
        self.write(0, &format!("\n== {name}\nvar {noting} = false per talk\nset {noting} = true"));
        notes.iter().for_each(|(_, note)| self.write(0, note));
        self.write(0, &format!("set {noting} = false"));
    }

    /// How many offers deep a menu goes on.
    fn height(&mut self, menu: At<'s>, most: usize) -> usize {
        if let Some(&known) = self.found.heights.get(&menu.pos) {
            return known;
        }
        let (mut items, mut height) = (Vec::from_iter(menu.children()), 0);
        while let Some(item) = items.pop().filter(|_| most > 0) {
            items.extend(item.children().filter(|_| item.is_pick()));
            if let Some(offered) = item.offered() {
                height = height.max(1 + self.height(offered.menu, most - 1));
            }
        }
        self.found.heights.insert(menu.pos, height);
        height
    }
}
