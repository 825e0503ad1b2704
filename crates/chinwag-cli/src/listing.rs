//! A module's sections and statements as they play, read from compiled code alone.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

use chinwag::view::{At, Instance, Statement};
use serde::Serialize;

/// The rows of a module, or of one of its uses.
#[derive(Serialize)]
pub struct Listing<'s> {
    /// `tib`, or `tib.shop`.
    pub name: String,
    /// The module whose script it plays.
    pub module: &'s str,
    pub rows: Vec<Row<'s>>,
}

#[derive(Serialize)]
pub struct Row<'s> {
    #[serde(skip)]
    pub at: At<'s>,
    pub depth: usize,
    pub kind: &'static str,
    pub speaker: Option<String>,
    pub text: String,
    /// The module to `patch` in order to reach it.
    pub patch: &'s str,
    /// What an override under that patch calls it, if it can be named.
    pub target: Option<String>,
}

/// The listing of an instance, then those of its uses to any depth.
pub fn listings(root: Instance<'_>) -> Vec<Listing<'_>> {
    let (mut waiting, mut listings) = (vec![root], Vec::new());
    while let Some(instance) = waiting.pop() {
        let (name, module) = (instance.path().into_owned(), instance.module_name());
        listings.push(Listing { name, module, rows: rows(instance) });
        waiting.extend(instance.uses().rev());
    }
    listings
}

fn rows(instance: Instance<'_>) -> Vec<Row<'_>> {
    let roots = instance.roots().into_iter().rev().map(|root| (root, 0));
    let (mut waiting, mut rows) = (Vec::from_iter(roots), Vec::new());
    while let Some((at, depth)) = waiting.pop() {
        if !(at.is_menu() && at.is_implied()) {
            rows.push(row(at, depth));
        }
        let first = waiting.len();
        // As in a script, choices stand level with their `menu`, and an `else` with its `if`.
        let is_inside = |child: At| !at.is_menu() && !child.is_else();
        waiting.extend(at.children().map(|child| (child, depth + usize::from(is_inside(child)))));
        waiting[first..].reverse();
    }
    rows
}

fn row(at: At<'_>, depth: usize) -> Row<'_> {
    let uses = Vec::from_iter(at.instance().lineage().map_while(Instance::made_by));
    let aliases = Vec::from_iter(uses.iter().rev().map(|used| used.name()));
    let target = match at.section() {
        Some(section) => Some([&aliases[..], &[section.name()]].concat().join(".")),
        None if at.is_on_end() || at.is_implied() => None,
        None => Some(format!("{}@{}", aliases.join("."), at.id())),
    };
    let speaker = if let Statement::Line { speaker, .. } = at.statement() { speaker } else { None };
    let (kind, text) = at.summary();
    let patch = uses.last().map_or(at.instance(), |used| used.instance).module_name();
    Row { at, depth, kind, speaker: speaker.map(|it| it.to_string()), text, patch, target }
}
