//! Every statement that can play, in the order of the scripts.

use chinwag::format::{NodeKind, Pos, SymbolKind};
use chinwag::view::{At, Linked};

/// A statement, and the line or choice that leads up to it in its section.
#[derive(Clone, Copy)]
pub struct Step<'s> {
    pub at: At<'s>,
    pub cue: Option<At<'s>>,
}

/// Each module's statements, then those of its uses.
pub fn steps<'s>(story: &'s Linked<'s>) -> Vec<Step<'s>> {
    let (mut waiting, mut steps) = (Vec::from_iter((0..story.module_count()).rev()), Vec::new());
    while let Some(instance) = waiting.pop() {
        if !story.instance_record(instance).plays_sections() {
            continue;
        }
        for root in story.roots(instance) {
            add_steps(story.at(Pos { instance, node: root }), &mut steps);
        }
        let uses = story.code_of(instance).symbols_of(SymbolKind::Use);
        waiting.extend(uses.rev().map(|symbol| story.used_instance(instance, symbol)));
    }
    steps
}

fn add_steps<'s>(root: At<'s>, steps: &mut Vec<Step<'s>>) {
    // Each open block, with whether only one child plays, and the cue with which it began.
    let (mut open, mut cue) = (vec![(root.children(), false, None)], None);
    while let Some((children, are_rivals, opening_cue)) = open.last_mut() {
        let Some(at) = children.next() else {
            open.pop();
            continue;
        };
        if *are_rivals || at.kind() == NodeKind::Else {
            cue = *opening_cue;
        }
        steps.push(Step { at, cue });
        if at.kind().has_text() {
            cue = Some(at);
        } else if at.always_leaves() {
            // What follows this block is reached some other way.
            cue = open.iter().rev().nth(1).and_then(|outer| outer.2);
        }
        open.push((at.children(), matches!(at.kind(), NodeKind::Menu | NodeKind::Pick), cue));
    }
}
