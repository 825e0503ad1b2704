//! What projects share is written once, so it must mean the same nodes in each of them.

use std::collections::HashMap;

use chinwag_syntax::{Diagnostic, Place};

use super::{Flow, Role, titles_asked};
use crate::yarn::model::{Kind, Membership, Node};
use crate::yarn::{Outcome, error};

const ONE_AT_A_TIME: &str = "import each project by itself, by naming its `.yarnproject` file";

impl<'a> Flow<'a> {
    fn projects_of(&self, section: usize) -> &'a Membership {
        &self.scripts[self.sections[section].module].projects
    }

    /// The error, if a script is in several projects that each have their own node of a title.
    pub(super) fn ambiguity(&self, title: &str, from: usize, place: &Place) -> Option<Diagnostic> {
        if self.scripts[from].projects.0.len() < 2 {
            return None;
        }
        let taken = self.find(title, from)?;
        let is_apart = |&it: &usize| !self.projects_of(it).meets(self.projects_of(taken));
        let other = self.candidates(title, from).find(is_apart)?;
        let cause = format!("several projects share this script, and each has its own `{title}`");
        let error = error(place, cause).with_help(ONE_AT_A_TIME);
        let error = error.with_related(self.sections[taken].place.clone(), "one is here");
        Some(error.with_related(self.sections[other].place.clone(), "another is here"))
    }

    /// A group's members must all be in the same projects.
    pub(super) fn check_member(&self, node: &Node, module: usize) -> Outcome<()> {
        let own = &self.scripts[module].projects;
        let is_elsewhere = |&it: &usize| {
            let its = self.projects_of(it);
            let differs = own != its && !own.0.is_empty() && !its.0.is_empty();
            differs && matches!(self.sections[it].role, Role::Group)
        };
        let Some(group) = self.candidates(&node.title, module).find(is_elsewhere) else {
            return Ok(());
        };
        let cause = format!("the group `{}` has other members in each project", node.title);
        let error = error(&node.place, cause).with_help(ONE_AT_A_TIME);
        Err(error.with_related(self.sections[group].place.clone(), "the first is here").into())
    }

    /// Projects share a smart variable that each declares, so it must ask about the same nodes.
    pub(super) fn check_smart_variables(&self, log: &mut Vec<Diagnostic>) {
        let mut firsts = HashMap::new();
        for (module, script) in self.scripts.iter().enumerate() {
            for statement in script.statements() {
                let Kind::Declare(variable, value, _) = &statement.kind else { continue };
                let asked = titles_asked(value).into_iter().map(|it| self.find(&it.2, module));
                let own = (Vec::from_iter(asked), &script.projects, &variable.place);
                let first = firsts.entry(variable.name()).or_insert_with(|| own.clone());
                if first.0 != own.0 && !first.1.meets(own.1) {
                    let cause =
                        format!("`${}` asks about other nodes in each project", variable.name());
                    let error = error(own.2, cause).with_help(ONE_AT_A_TIME);
                    log.push(error.with_related(first.2.clone(), "it is also here"));
                }
            }
        }
    }
}
