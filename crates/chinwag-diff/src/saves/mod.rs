//! What the saves of the old story lose in the new one.
//!
//! The runtime loads made-up saves, and says what it could not keep and where each talk now stands.
//! What it cannot see is worked out here: the effects that have crossed a saved place (`crossings`)
//! or come under another `[once]` (`rewards`), and the rows that have left their state behind
//! (`referents`).

mod crossings;
mod flags;
mod flow;
mod outline;
mod pairing;
mod places;
mod probe;
mod referents;
mod rests;
mod rewards;
mod state;
mod uses;

use chinwag::Story;
use chinwag::trial::Trial;
use rustc_hash::FxHashSet;

use crate::loss::Loss;
use crossings::Crossings;
use outline::Outline;
use pairing::Pairing;
use places::Places;

/// With `is_format_1`, the old story was built by Chinwag 0.1, whose saves hold less.
pub fn save_losses(old: &Story, new: &Story, is_format_1: bool) -> Vec<Loss> {
    let outlines = [Outline::of(old), Outline::of(new)];
    let mut losses = try_saves([old, new], &outlines, false);
    if is_format_1 {
        let known = FxHashSet::from_iter(losses.iter().map(|it| (it.kind, it.old.clone())));
        let more = try_saves([old, new], &outlines, true).into_iter();
        let more = more.filter(|it| !known.contains(&(it.kind, it.old.clone())));
        losses.extend(more.map(|it| Loss { is_of_format_1: true, ..it }));
    }
    losses
}

fn try_saves(stories: [&Story; 2], [old, new]: &[Outline; 2], is_format_1: bool) -> Vec<Loss> {
    let trial = Trial::new(stories[0], &old.statements, stories[1], is_format_1);
    let carried = trial.carry(&old.statements, &new.statements);
    let pairing = Pairing::new(old, new, &carried);
    let mut losses = state::losses(&pairing);
    losses.extend(referents::losses(&pairing));
    let (mut places, mut crossings) = (Places::new(&pairing), Crossings::new(&pairing));
    trial.resume(&rests::worth_trying(&pairing), |_, resumed| {
        places.add(&resumed);
        crossings.add(&resumed);
    });
    losses.extend(places.losses());
    losses.extend(crossings.losses());
    losses.extend(rewards::losses(&pairing));
    losses
}
