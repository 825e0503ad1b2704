//! Every statement that can play, in the order of the scripts.

use chinwag::view::{At, Linked};

/// A statement, and the line or choice that leads up to it in its section.
#[derive(Clone, Copy)]
pub struct Step<'s> {
    pub at: At<'s>,
    pub cue: Option<At<'s>>,
}

/// Each module's statements, then those of its uses.
pub fn steps<'s>(story: &'s Linked<'s>) -> Vec<Step<'s>> {
    let shared = (0..story.module_count()).map(|module| story.instance(module));
    let (mut waiting, mut steps) = (Vec::from_iter(shared.rev()), Vec::new());
    while let Some(instance) = waiting.pop() {
        if instance.plays_sections() {
            instance.roots().into_iter().for_each(|root| add_steps(root, &mut steps));
            waiting.extend(instance.uses().rev());
        }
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
        if *are_rivals || at.is_else() {
            cue = *opening_cue;
        }
        steps.push(Step { at, cue });
        if at.has_text() {
            cue = Some(at);
        } else if at.always_leaves() {
            // What follows this block is reached some other way.
            cue = open.iter().rev().nth(1).and_then(|outer| outer.2);
        }
        // A pool's seats say nothing, and each row that takes from it has them all.
        if at.pool().is_none() {
            open.push((at.children(), at.is_menu() || at.is_pick(), cue));
        }
    }
}
