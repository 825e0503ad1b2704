//! Nodes, node groups, and the ways in and out of them.

use std::cmp::Reverse;

use super::values::chain;
use super::{Translator, with_data, with_priority};
use crate::writer::{Attributes, Expr, Op};
use crate::yarn::flow::Role;
use crate::yarn::model::{self, Guard, Kind, Node};
use crate::yarn::{Saliency, warning};

/// The outcome of a talk that goes to a node that is not there.
const LOST: &str = "end unknown_node";

impl Translator<'_> {
    pub(super) fn write_section(&mut self) {
        let section = &self.flow.sections[self.section];
        self.at(&section.place).blank();
        match section.role {
            Role::Node(node) => self.node(node),
            Role::Group => self.group(),
            Role::Switch => self.switch(),
        }
        if let Some(name) = &section.last_call {
            self.at(&section.place).blank();
            self.out.comment("A jump leads here, so no detour is returned to.");
            self.out.section(name, Attributes::NONE);
            self.out.row(format_args!("call {}", section.name));
            self.out.row("end");
        }
    }

    fn open(&mut self, attributes: &Attributes) {
        self.out.section(&self.flow.sections[self.section].name, attributes);
        if let Some(counter) = self.symbols.counters.get(&self.section) {
            self.out.row(format_args!("set {counter} += 1"));
        }
    }

    fn node(&mut self, node: &Node) {
        node.comments.iter().for_each(|comment| self.out.comment(comment));
        let conditions = node.when.iter().flat_map(|it| &it.condition).map(|it| self.value(it));
        let mut attributes = Attributes::new().when(&chain(conditions.collect(), Op::And));
        if node.when.iter().any(|guard| guard.once) {
            attributes = attributes.with("once");
        }
        self.open(&with_data(attributes, &node.headers, &[]));
        self.statements(&node.body);
        let last = node.body.iter().rfind(|it| !matches!(it.kind, Kind::Comment(_)));
        if !last.is_some_and(|it| matches!(it.kind, Kind::Jump(_) | Kind::Return | Kind::Stop)) {
            self.leave(false);
        }
    }

    /// Starts a `pick`. Gives its members in the order to write them in, each with its priority.
    pub(super) fn pick<T>(
        &mut self,
        mut members: Vec<T>,
        complexity: impl Fn(&T) -> usize,
    ) -> Vec<(T, usize)> {
        let (saliency, count) = (self.saliency, members.len());
        if saliency != Saliency::First {
            members.sort_by_cached_key(|member| Reverse(complexity(member)));
        }
        let is_in_order = matches!(saliency, Saliency::First | Saliency::Best);
        self.out.row(if is_in_order { "pick first" } else { "pick rarest" });
        let least = members.last().map_or(0, &complexity);
        let priority = |index: usize, member: &T| match saliency {
            Saliency::First | Saliency::Best => 0,
            Saliency::LeastRecent => count - 1 - index,
            Saliency::RandomLeastRecent => complexity(member) - least,
        };
        let ranked = |(index, member)| {
            let priority = priority(index, &member);
            (member, priority)
        };
        members.into_iter().enumerate().map(ranked).collect()
    }

    fn group(&mut self) {
        let sections = &self.flow.sections;
        self.open(Attributes::NONE);
        let members = sections[self.section].members.clone();
        let members = self.pick(members, |&member| match sections[member].role {
            Role::Node(node) => node.when.iter().map(Guard::complexity).sum(),
            _ => 0,
        });
        self.out.indent();
        for (member, priority) in members {
            let jump = format!("-> {}", self.target(member));
            self.out.statement(jump, &with_priority(Attributes::new(), priority));
        }
        self.out.dedent();
        self.leave(false);
    }

    fn switch(&mut self) {
        let own = &self.flow.sections[self.section];
        self.out.section(&format!("{}(title: text)", own.name), Attributes::NONE);
        for (title, index) in self.flow.titles_from(own.module) {
            let target = if own.is_detoured { self.target(index) } else { self.jump_target(index) };
            self.out.row(format_args!("-> {target} [if title == {}]", Expr::text(title)));
        }
        self.out.row(LOST);
    }

    /// The end of a node, or its `<<return>>`.
    pub(super) fn leave(&mut self, is_early: bool) {
        let own = &self.flow.sections[self.section];
        if own.is_nested && !own.is_detoured {
            return self.out.row("end");
        }
        for index in [self.section].into_iter().chain(own.group) {
            if let Some(counter) = self.symbols.counters.get(&index) {
                self.out.row(format_args!("set {counter} -= 1"));
            }
        }
        if is_early {
            self.out.row("return");
        }
    }

    fn jump_target(&self, index: usize) -> String {
        let target = &self.flow.sections[index];
        match target.last_call.as_ref().filter(|_| self.flow.sections[self.section].is_nested) {
            Some(name) => self.path(target.module, name),
            None => self.target(index),
        }
    }

    /// Where a jump leads, if it needs no more than an arrow.
    pub(super) fn plain_jump(&self, target: &model::Expr) -> Option<String> {
        let index = self.flow.find(&target.fixed_text()?, self.module)?;
        self.flow.sections[self.section].leaves.is_empty().then(|| self.jump_target(index))
    }

    pub(super) fn go(&mut self, target: &model::Expr, is_detour: bool) {
        let Some(index) = self.flow.destination(target, is_detour, self.module) else {
            let title = target.fixed_text().unwrap_or_default();
            let cause = format!("there is no node `{title}`, so the talk ends here");
            self.log.push(warning(&target.place, cause));
            self.out.comment(&format!("There is no node {title}."));
            return self.out.row(LOST);
        };
        let mut path = if is_detour { self.target(index) } else { self.jump_target(index) };
        if let Role::Switch = self.flow.sections[index].role {
            path += &format!("({})", self.value(target));
        }
        if is_detour {
            return self.out.row(format_args!("call {path}"));
        }
        for left in &self.flow.sections[self.section].leaves {
            self.out.row(format_args!("set {} = 0", self.symbols.counters[left]));
        }
        self.out.row(format_args!("-> {path}"));
    }
}
