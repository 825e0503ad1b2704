//! Varieties and `{if}` in translation.

use std::collections::BTreeSet;

use chinwag::Story;

use super::translated::{Game, begun, next, reloaded, waiting};

const MODES: [&str; 4] = ["sequence", "cycle", "shuffle", "random"];

/// It says one line over and over, and `n` counts from 1.
fn looping(line: &str, more: &str) -> Game {
    Game::of(&format!(
        "global n = 0\nglobal she = false [#grammar]\n{more}\n== top\nset n += 1\n: {line} [@a]\n-> top"
    ))
}

fn first(count: usize, story: &Story, seed: u64) -> Vec<String> {
    let mut session = begun(story, seed);
    (0..count).map(|_| next(&mut session)).collect()
}

fn played(line: &str, translation: &str, count: usize) -> String {
    first(count, &looping(line, "").told_in("de", &format!("main@a = {translation}")), 1).join(" ")
}

fn variety(mode: &str, letters: &str) -> String {
    format!("{{{mode}{}}}", String::from_iter(letters.chars().map(|it| format!(" {{{it}}}"))))
}

#[test]
fn with_as_many_branches_it_takes_the_same() {
    for mode in MODES {
        let game = looping(&variety(mode, "abc"), "");
        let german = game.told_in("de", &format!("main@a = {}", variety(mode, "ABC")));
        assert_eq!(
            first(30, &german, 5).concat(),
            first(30, &game.story, 5).concat().to_uppercase()
        );
    }
}

#[test]
fn with_another_number_it_keeps_to_its_mode() {
    for (source, own) in [("ab", "ABCDE"), ("abcde", "AB"), ("ab", "ABC")] {
        for (mode, seed) in MODES.into_iter().flat_map(|mode| (0..8).map(move |it| (mode, it))) {
            let game = looping(&variety(mode, source), "");
            let german = game.told_in("de", &format!("main@a = {}", variety(mode, own)));
            let (shown, count) = (first(own.len() * 20, &german, seed).concat(), own.len());
            let has_all = |some: &[u8]| BTreeSet::from_iter(some).len() == count;
            let holds = match mode {
                "sequence" => shown == own.to_owned() + &own[count - 1..].repeat(count * 19),
                "cycle" => shown == own.repeat(20),
                "shuffle" => {
                    shown.as_bytes().chunks(count).all(has_all)
                        && shown.as_bytes().windows(2).all(|it| it[0] != it[1])
                }
                _ => has_all(shown.as_bytes()) && shown != shown[..count].repeat(20),
            };
            assert!(holds, "{mode} of {source}, seed {seed}: {shown}");
        }
    }
}

#[test]
fn chance_differs_from_seed_to_seed() {
    for mode in ["shuffle", "random"] {
        for source in ["ab", "abcd"] {
            let german = looping(&variety(mode, source), "")
                .told_in("de", &format!("main@a = {}", variety(mode, "ABC")));
            let openings =
                BTreeSet::from_iter((0..40).map(|seed| first(1, &german, seed).concat()));
            assert_eq!(openings.len(), 3, "{mode} of {source}");
        }
    }
}

#[test]
fn a_save_or_a_change_of_language_changes_no_turn() {
    for mode in MODES {
        let phrase = format!("phrase p: {}", variety(mode, "xy"));
        let game =
            looping(&format!("{}{{p}}{{p + \"\"}}{{random(1, 9)}}", variety(mode, "ab")), &phrase);
        let rows = format!(
            "main@a = {{random(1, 9)}}{{p}}{}{{p + \"\"}}\nmain@:p = {}",
            variety(mode, "ABC"),
            variety(mode, "VWXYZ")
        );
        let (file, german) = ([game.file("de", &rows)], game.told_in("de", &rows));
        let (english, translated) = (first(20, &game.story, 3), first(20, &german, 3));
        let mut session = begun(&game.story, 3);
        for (english, translated) in english.iter().zip(&translated) {
            assert_eq!(&next(&mut session), english);
            assert_eq!(&waiting(&reloaded(&session, &german)), translated);
            session.set_language("de", &file).unwrap();
            assert_eq!(&waiting(&session), translated);
            session = reloaded(&session, &game.story);
            assert_eq!(&waiting(&session), english);
        }
    }
}

#[test]
fn they_may_be_reordered() {
    assert_eq!(
        played("{cycle {a} {b}}{sequence {x} {y}}", "{sequence {X} {Y} {Z}}{cycle {A} {B}}", 4),
        "XA YB ZA ZB"
    );
    assert_eq!(
        played("{cycle {a} {b}}{cycle {x} {y} {z}}", "{cycle {X} {Y} {Z}}{cycle {A} {B}}", 4),
        "XA YB ZA XB"
    );
    // Each goes by the one that is shown under the same condition.
    let source = "{if n > 2 {{sequence {a} {b}}}}{sequence {x} {y}}";
    assert_eq!(played(source, "{sequence {X} {Y}}{if n > 2 {{sequence {A} {B}}}}", 4), "X Y YA YB");
}

#[test]
fn they_may_be_nested_or_repeated_under_a_select() {
    let nested = "{cycle {a{cycle {1} {2}}} {b}}";
    assert_eq!(played(nested, "{cycle {A{cycle {1} {2} {3}}} {B}}", 7), "A1 B A2 B A3 B A1");
    let twice = "{she, select, true {{random {C} {D}}} other {{random {A} {B}}}}{random {X} {Y}}";
    let source = "{random {a} {b}}{random {x} {y}}";
    assert_eq!(
        played(source, twice, 30),
        first(30, &looping(source, "").story, 1).join(" ").to_uppercase()
    );
    let in_each = "{if n > 2 {{sequence {a} {b}}} else {{sequence {x} {y}}}}";
    assert_eq!(
        played(in_each, "{n > 2, select, true {{sequence {A} {B}}} other {{sequence {X} {Y}}}}", 4),
        "X Y A B"
    );
}

#[test]
fn a_branch_may_show_what_the_source_has_in_another() {
    assert_eq!(played("{cycle {a} {b{n}}}", "{cycle {A{n}} {B} {C{n}}}", 4), "A1 B C3 A4");
}

#[test]
fn one_may_be_dropped_but_not_invented() {
    assert_eq!(played("{cycle {a} {b}}", "A", 2), "A A");
    let game = looping("{cycle {a} {b}}", "");
    assert!(game.refusal("main@a = {random {A} {B}}").contains("the source text has no `random`"));
    assert!(game.guidance("main@a").contains("Keep the word `cycle`"));
}

#[test]
fn a_condition_may_hold_more_of_the_sentence() {
    let source = "It is {if n == 1 {one} else if n == 2 {two} else {{n}}}.";
    let german = "{if n == 2 {Zwei.} else if n==1 {Eins.} else {Schon {n}.}}";
    assert_eq!(played(source, german, 3), "Eins. Zwei. Schon 3.");
    let game = looping(source, "");
    assert!(game.refusal("main@a = {if n > 2 {{n}}}").contains("no `{n > 2}`"));
    assert!(game.guidance("main@a").contains("translate only the wordings"));
}
