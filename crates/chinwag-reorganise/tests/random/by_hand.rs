//! Recorded tests after the edits that a writer makes in a text editor.

use chinwag_drafts::{Draft, Reorganisation, Rng};
use chinwag_verify::testing::Edit;

use crate::{record, replay, seeds};

#[test]
fn a_test_passes_after_edits_that_change_nothing() {
    let (mut edits, mut respelled) = (0, 0);
    for seed in seeds(30) {
        let (mut draft, mut rng, mut made) =
            (Draft::random(seed), Rng::with_seed(seed), Vec::new());
        let test = record(&draft.story().unwrap(), &draft.start(), seed);
        for _ in 0..4 {
            let edit = rng.choice(Reorganisation::ALL).unwrap();
            if !draft.reorganise(edit, &mut rng) {
                continue;
            }
            made.push(edit);
            let story = draft.story().unwrap();
            let (outcome, updated) = replay(&test, &story);
            let changes = outcome.edits.iter().filter_map(|edit| match edit {
                Edit::Keep(_) => None,
                Edit::Remove(row) => Some(format!("-{}", test.lines().nth(*row).unwrap())),
                Edit::Add(row) => Some(format!("+{row}")),
            });
            let (changes, misfit) = (Vec::from_iter(changes), &outcome.misfit);
            assert!(outcome.has_passed(), "seed {seed}, {made:?}: {changes:?} {misfit:?}");
            let updated = updated.unwrap();
            assert_eq!(replay(&updated, &story).1.as_ref(), Some(&updated), "seed {seed}");
            edits += 1;
            respelled += usize::from(updated != test);
        }
    }
    println!("{edits} edits, after {respelled} of which the test had an old name");
    assert!(respelled * 10 > edits);
}
