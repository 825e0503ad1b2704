//! A module's sections and statements as they play, read from compiled code alone.

mod wording;

use chinwag::format::{Node, NodeKind, Pos, Role, SymbolKind};
use chinwag::view::{At, Linked};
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
pub fn listings<'s>(story: &'s Linked<'s>, root: u32) -> Vec<Listing<'s>> {
    let (mut waiting, mut listings) = (vec![root], Vec::new());
    while let Some(instance) = waiting.pop() {
        listings.push(Listing {
            name: story.instance_path(instance).into_owned(),
            module: story.module_name(story.instance_record(instance).module),
            rows: rows(story, instance),
        });
        if story.instance_record(instance).plays_sections() {
            let uses = story.code_of(instance).symbols_of(SymbolKind::Use);
            waiting.extend(uses.rev().map(|symbol| story.used_instance(instance, symbol)));
        }
    }
    listings
}

fn rows<'s>(story: &'s Linked<'s>, instance: u32) -> Vec<Row<'s>> {
    let roots = story.roots(instance);
    let roots = roots.into_iter().rev().map(|node| (story.at(Pos { instance, node }), 0));
    let (mut waiting, mut rows) = (Vec::from_iter(roots), Vec::new());
    while let Some((at, depth)) = waiting.pop() {
        let is_menu = at.kind() == NodeKind::Menu;
        if !(is_menu && at.node.has(Node::IMPLIED)) {
            rows.push(row(at, depth));
        }
        let first = waiting.len();
        // As in a script, choices stand level with their `menu`, and an `else` with its `if`.
        let is_inside = |child: At| !is_menu && child.kind() != NodeKind::Else;
        waiting.extend(at.children().map(|child| (child, depth + usize::from(is_inside(child)))));
        waiting[first..].reverse();
    }
    rows
}

fn row(at: At<'_>, depth: usize) -> Row<'_> {
    let story = at.story;
    let (mut top, mut aliases) = (at.instance, Vec::new());
    while top.role() == Role::Used {
        aliases.push(story.code_of(top.parent).symbol_name(top.symbol));
        top = story.instance_record(top.parent);
    }
    aliases.reverse();
    let target = match at.kind() {
        NodeKind::Section => Some([&aliases[..], &[wording::section_name(at)]].concat().join(".")),
        NodeKind::OnEnd => None,
        _ if at.node.has(Node::IMPLIED) => None,
        _ => Some(format!("{}@{}", aliases.join("."), at.id())),
    };
    let (kind, text) = wording::of(at);
    let patch = story.module_name(top.module);
    Row { depth, kind, speaker: wording::speaker(at), text, patch, target }
}
