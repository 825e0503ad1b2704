//! Random edits to random stories of many files.

use std::collections::BTreeMap;

use chinwag::Location;
use chinwag_diff::{Kind, Loss, save_losses};
use chinwag_drafts::{Draft, Reorganisation, Rewrite, Rng};

use crate::oracle::outcomes;

/// The seeds to try: `CHINWAG_SEED` alone, or `usual` times `CHINWAG_EFFORT`.
fn seeds(usual: u64) -> std::ops::Range<u64> {
    let number = |name| std::env::var(name).ok().map(|it| it.parse::<u64>().unwrap());
    number("CHINWAG_SEED").map_or(0..usual * number("CHINWAG_EFFORT").unwrap_or(1), |it| it..it + 1)
}

/// Fails with the first failure in full, and the first row of each.
fn report(failures: &[String]) {
    let rows = Vec::from_iter(failures.iter().filter_map(|it| it.lines().next())).join("\n");
    assert!(failures.is_empty(), "{}\n{} failures:\n{rows}", failures[0], failures.len());
}

#[test]
fn random_stories_lose_nothing_by_being_reorganised() {
    let (mut failures, mut made, mut missed) = (Vec::new(), 0, 0);
    let all = [&Reorganisation::ALL[..], &Reorganisation::OF_PROSE].concat();
    for seed in seeds(54) {
        let (mut rng, old) = (Rng::with_seed(seed), Draft::with_prose(seed));
        let mut new = old.clone();
        let mut edits = vec![all[seed as usize % all.len()]];
        edits.extend((0..rng.usize(..4)).map(|_| all[rng.usize(..all.len())]));
        edits.retain(|&edit| new.reorganise(edit, &mut rng));
        made += edits.len();
        let stories = [&old, &new].map(|it| it.story().unwrap());
        // A row with no stamp that waits for a query is found by guesswork, and a load may miss it.
        let is_of_unstamped_row = |loss: &Loss| {
            let row = |at: &Location| {
                let script = old.files().into_iter().find(|it| it.0 == at.module).unwrap().1;
                script.lines().nth(at.line as usize - 1).unwrap().to_owned()
            };
            loss.message.contains("loses its place")
                && !row(loss.old.as_ref().unwrap()).contains("[@")
        };
        let losses = save_losses(&stories[0], &stories[1], false);
        let places = losses.iter().filter(|it| is_of_unstamped_row(it)).flat_map(|it| &it.saved_at);
        let places = Vec::from_iter(places);
        let follows = |loss: &Loss| {
            !loss.saved_at.is_empty() && loss.saved_at.iter().all(|it| places.contains(&it))
        };
        match losses.iter().find(|it| !follows(it)) {
            Some(Loss { message, .. }) => {
                failures.push(format!("seed {seed} {edits:?}: {message}\n{old}=====\n{new}"))
            }
            None => {
                if let Some(Loss { message, .. }) = losses.first() {
                    missed += 1;
                    if seeds(54).count() == 1 {
                        println!("seed {seed} {edits:?}: {message}\n{old}=====\n{new}");
                    }
                }
            }
        }
    }
    let stories = seeds(54).count();
    println!("{stories} stories, {made} edits; in {missed} the load misses a row with no stamp");
    report(&failures);
    assert!(missed <= stories.div_ceil(50), "{missed} of {stories}");
}

#[test]
fn random_stories_suffer_nothing_that_was_not_foretold() {
    let (mut failures, mut counts) = (Vec::new(), BTreeMap::<&str, usize>::new());
    let all = [&Rewrite::ALL[..], &Rewrite::OF_PROSE].concat();
    for seed in seeds(22) {
        let old = Draft::with_prose(seed).with_steady_conditions();
        let (mut rng, mut new) = (Rng::with_seed(seed), old.clone());
        let mut edits = vec![all[seed as usize % all.len()]];
        edits.extend((rng.u8(..3) == 0).then(|| all[rng.usize(..all.len())]));
        edits.retain(|&edit| new.rewrite(edit, &mut rng));
        let stories = [&old, &new].map(|it| it.story().unwrap());
        let losses = save_losses(&stories[0], &stories[1], false);
        let play = |player| outcomes([&old, &new], [&stories[0], &stories[1]], seed * 3 + player);
        let played = Vec::from_iter((0..2).flat_map(play));
        let mut count = |what, number| *counts.entry(what).or_default() += number;
        let has = |kinds: &[Kind]| losses.iter().any(|it| kinds.contains(&it.kind));
        let mut failure = None;
        for outcome in &played {
            let has_crossed = outcome.repeated.len() + outcome.skipped.len() > 0;
            count("saves", 1);
            count("saves with a note", usize::from(!outcome.notes.is_empty()));
            count("saves that lost state", usize::from(!outcome.lost.is_empty()));
            count("saves that repeated or skipped an effect", usize::from(has_crossed));
            let fault = if !outcome.lost.is_empty() && outcome.notes.is_empty() {
                "state was lost with no note"
            } else if !outcome.lost.is_empty() && !has(&[Kind::Variable, Kind::Mark]) {
                "lost state was not foretold"
            } else if !outcome.notes.is_empty() && !has(&[Kind::Variable, Kind::Mark, Kind::Place])
            {
                "a note was not foretold"
            } else if has_crossed
                && outcome.notes.is_empty()
                && !has(&[Kind::Repeat, Kind::Skip, Kind::Place])
                // A load has no note on a member that is gone, though its pick then takes others.
                && !losses.iter().any(|it| it.message.ends_with("from its pool"))
            {
                "an effect was repeated or skipped, and that was not foretold"
            } else {
                continue;
            };
            failure.get_or_insert_with(|| {
                format!(
                    "seed {seed} {edits:?}: {fault} at {}: {:?}\n{old}=====\n{new}",
                    outcome.place,
                    [&outcome.notes, &outcome.lost, &outcome.repeated, &outcome.skipped]
                )
            });
        }
        failures.extend(failure);
        let has_suffered =
            played.iter().any(|it| it.notes.len() + it.repeated.len() + it.skipped.len() > 0);
        count("stories", 1);
        count("stories with a foretold loss", usize::from(!losses.is_empty()));
        count("stories in which a save suffered", usize::from(has_suffered));
        count(
            "stories with a foretold loss that no save suffered",
            usize::from(!losses.is_empty() && !has_suffered),
        );
        let only_adds = edits.iter().all(|it| {
            use Rewrite::*;
            matches!(it, InsertRow | Reword | InsertBranch | ChangeMode | ChangePiece)
        });
        if let Some(loss) = losses.first().filter(|_| only_adds) {
            failures.push(format!(
                "seed {seed} {edits:?}: a false alarm: {}\n{old}=====\n{new}",
                loss.message
            ));
        }
    }
    println!("{counts:#?}");
    report(&failures);
    assert!(seeds(22).count() == 1 || counts.values().take(4).all(|&it| it > 0), "{counts:?}");
}
