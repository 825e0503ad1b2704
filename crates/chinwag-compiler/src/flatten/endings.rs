//! Keeps each use's `on end` to talks that entered that use, and keeps the order.
//!
//! One script's `on end` blocks all run. So each block becomes a section, and the script keeps a
//! stack of those that are due in `per talk` variables. Each of its own `on end` runs the top one.

use chinwag::format::{Node, NodeKind, Pos};
use chinwag::view::At;

use super::names::Space;
use super::statements::never_runs;
use super::{Flattener, Written};

impl<'s> Flattener<'s> {
    /// The flattened module itself is always entered, and first.
    fn notes_entry(&self, instance: u32) -> bool {
        instance != self.root
            && self.story.instance_record(instance).plays_sections()
            && self.story.code_of(instance).on_ends().len() > 0
    }

    pub(super) fn write_entering(&mut self, instance: u32, depth: usize) {
        if self.notes_entry(instance) {
            let entered = self.names.for_instance(instance, 0, Space::Section, "entered");
            self.write_row(depth, &format!("call {entered}"));
        }
    }

    /// The name by which a jump, call or offer gets to its landing.
    pub(super) fn entrance(&mut self, leap: At<'s>, landing: At<'s>) -> Written<String> {
        let (name, instance) = (self.target_name(landing), landing.root().pos.instance);
        if leap.kind() == NodeKind::Offer && landing.first_menu().is_none() {
            return Ok(self.nothing(Space::Section));
        } else if leap.kind() == NodeKind::Offer {
            self.found.offered.insert(landing.pos);
        } else if instance == self.section.instance || !self.notes_entry(instance) {
        } else if landing.kind() == NodeKind::Section {
            self.found.entrances.insert(landing.pos);
        } else {
            let is_tested = landing.is_removed()
                || landing.node.has(Node::GUARDED)
                || landing.guards().next().is_some();
            if is_tested && leap.parent().is_some_and(|parent| parent.kind() == NodeKind::Pick) {
                let message = "this leads into a use that has an `on end`; in the flattened script, \
                    the `pick` does not test the conditions of the statement that it leads to";
                self.warn(leap, message)?;
            }
            let door = (landing.pos, leap.kind() == NodeKind::Call);
            self.found.side_doors.add(door);
            return Ok(self.door_name(door));
        }
        Ok(name)
    }

    fn door_name(&mut self, (landing, is_call): (Pos, bool)) -> String {
        self.names.for_statement(
            landing,
            Space::Section,
            if is_call { "call_to" } else { "jump_to" },
        )
    }

    /// No row runs in a menu that only passes another's choices on, so no row can note the entry.
    pub(super) fn check_offer(&mut self, offer: At<'s>, is_offered: bool) -> Written {
        let instance = self.section.instance;
        if is_offered && self.notes_entry(instance) && offer.target().pos.instance != instance {
            let message = "this menu is itself offered, and its module has an `on end`; in the \
                flattened script, a choice from this `offer` does not count as entering the module";
            self.warn(offer, message)?;
        }
        Ok(())
    }

    pub(super) fn write_endings(&mut self) -> Written {
        let mut endings = Vec::new();
        for &instance in &self.found.instances.items {
            let nodes = self.story.code_of(instance).on_ends();
            if nodes.len() > 0 && self.story.instance_record(instance).plays_sections() {
                let rows = self.page(instance)?.on_end_rows();
                endings.extend(nodes.map(|node| self.story.at(Pos { instance, node })).zip(rows));
            }
        }
        if endings.iter().any(|(ending, _)| ending.pos.instance != self.root) {
            self.write_stack(&endings)?;
        } else {
            for (ending, row) in endings {
                self.write_gap();
                self.write_comments(self.root, Some(row), 0)?;
                self.write_row(0, "on end");
                self.write_body(ending, 1)?;
                if ending.children().next().is_none() {
                    self.write_row(1, never_runs(false));
                }
            }
        }
        Ok(())
    }

    /// Blocks are numbered from 1, and `due` is the one on top.
    fn write_stack(&mut self, endings: &[(At<'s>, usize)]) -> Written {
        let due = self.names.for_instance(self.root, 0, Space::Value, "ending_due");
        let next = self.names.for_instance(self.root, 0, Space::Section, "next_ending");
        let mut sections = Vec::new();
        for own in endings.chunk_by(|a, b| a.0.pos.instance == b.0.pos.instance) {
            let instance = own[0].0.pos.instance;
            let mut beneath = "0".to_owned();
            if instance != self.root {
                beneath = self.names.for_instance(instance, 0, Space::Value, "ending_beneath");
                let entered = self.names.for_instance(instance, 0, Space::Section, "entered");
                self.write_gap();
                self.write_row(0, &format!("== {entered}\nvar {beneath} = 0 per talk"));
                self.write_row(0, "if true [once per talk]");
                self.write_row(1, &format!("set {beneath} = {due}"));
                self.write_row(1, &format!("set {due} = {}", sections.len() + 1));
            }
            for (count, &(ending, row)) in (1..).zip(own) {
                let name =
                    self.names.for_instance(instance, count as u32, Space::Section, "on_end");
                let after = if count < own.len() {
                    (sections.len() + 2).to_string()
                } else {
                    beneath.clone()
                };
                self.write_gap();
                self.write_comments(instance, Some(row), 0)?;
                self.write_row(0, &format!("== {name}\nset {due} = {after}"));
                self.write_body(ending, 0)?;
                sections.push(name);
            }
        }
        for (landing, is_call) in self.found.side_doors.items.clone() {
            let (name, landing) = (self.door_name((landing, is_call)), self.story.at(landing));
            let target = self.target_name(landing);
            self.write_gap();
            self.write_row(0, &format!("== {name}"));
            self.write_entering(landing.root().pos.instance, 0);
            self.write_row(0, &format!("{} {target}", if is_call { "call" } else { "->" }));
        }
        self.write_gap();
        self.write_row(
            0,
            "// Runs the `on end` of each use that the talk entered, the latest first.",
        );
        let first = u8::from(endings[0].0.pos.instance == self.root);
        self.write_row(0, &format!("== {next}\nvar {due} = {first} per talk"));
        for (number, name) in (1..).zip(&sections) {
            self.write_row(0, &format!("-> {name} [if {due} == {number}]"));
        }
        for _ in &sections {
            self.write_row(0, &format!("on end\n    -> {next} [if {due} > 0]"));
        }
        Ok(())
    }
}
