//! Which files make a story.

use super::{common, input};

fn import_all(files: &[(&str, &str)]) -> chinwag_formats::Imported {
    chinwag_formats::import(&Vec::from_iter(files.iter().map(|(path, text)| input(path, text))))
}

#[test]
fn two_stories_are_not_mixed() {
    let imported = import_all(&[("a.ink", "VAR x = 1\nOne."), ("b.ink", "VAR x = 2\nTwo.")]);
    common::assert_tells(&imported, &["2 ink stories … a.ink, b.ink"]);
    assert!(imported.has_errors());
}

#[test]
fn a_compiled_story_asks_for_its_script() {
    for path in ["a.ink.json", "a.json"] {
        let imported = import_all(&[(path, "\u{feff}{\"inkVersion\":21,\"root\":[]}")]);
        common::assert_tells(&imported, &["ink has compiled"]);
        assert!(imported.has_errors());
    }
}
