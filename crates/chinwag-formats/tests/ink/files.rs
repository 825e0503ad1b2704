//! Which files make a story.

use super::{assert_import_plays, common, input};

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

#[test]
fn the_main_file_is_found_in_any_order() {
    let mut files = [
        ("s/main.ink", "INCLUDE parts/a.ink\n-> far"),
        ("s/parts/a.ink", "INCLUDE ./parts/B.ink"),
        ("s/parts/b.ink", "== far\nHere.\n-> END"),
        ("s/main.json", "{\"inkVersion\":21}"),
    ];
    for _ in 0..files.len() {
        files.rotate_left(1);
        assert_import_plays(&import_all(&files), ": Here.\nend");
    }
}

#[test]
fn a_main_file_with_an_error_is_still_the_main_file() {
    let imported = import_all(&[("b.ink", "Fine."), ("a.ink", "INCLUDE b.ink\n-> nowhere")]);
    common::assert_tells(&imported, &["a.ink:2 … nowhere"]);
}

#[test]
fn files_that_include_each_other_are_told_so() {
    let imported = import_all(&[("a.ink", "INCLUDE b.ink"), ("b.ink", "INCLUDE a.ink")]);
    assert!(common::messages(&imported).iter().any(|it| it.contains("within itself")));
}
