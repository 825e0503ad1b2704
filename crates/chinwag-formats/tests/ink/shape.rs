//! Common ink is written as a person would write it: in one script, with nothing to warn of.

use crate::{assert_import_plays, common, import, import_files, written};

/// The script must become one module that compiles with no warning, and has each of the rows.
#[track_caller]
fn assert_plain(script: &str, rows: &[&str]) {
    let (imported, text) = (import(script), written(script));
    common::assert_tells(&imported, &[]);
    assert_eq!(imported.sources.len(), 1, "{text}");
    let build = chinwag_compiler::compile(imported.sources);
    let told = Vec::from_iter(build.diagnostics.iter().map(ToString::to_string));
    assert!(told.is_empty(), "{text}\n{told:#?}");
    for row in rows {
        assert!(text.lines().any(|it| it.trim() == *row), "no `{row}` in:\n{text}");
    }
}

#[test]
fn a_weave_is_nested_menus() {
    assert_plain(
        "
        - (top) Ann: Well?
        * Ale.
          * * [Pale] Good.
          * * [Dark] Better.
        * (wine) [Wine] -> top
        + {wine} [Nothing]
        - Night falls.
        ",
        &["Ann: Well? [@top]", "* Ale. [once] [say]", "menu [once]", "* Nothing [if seen(@wine)]"],
    );
}

#[test]
fn choices_in_a_conditional_among_text_are_one_menu() {
    let script = "
        VAR lit = false
        {lit:
          A lamp burns.
          + [Read] -> END
        }
        The cellar drips.
        + [Leave] -> END
        ";
    assert_plain(script, &[": A lamp burns. [if lit]", "* Read [if lit]", "* Leave"]);
}

#[test]
fn a_fallback_is_what_follows_the_menu() {
    assert_plain(
        "-> inn\n=== inn\n* [Ale] -> inn\n* -> road\n=== road\nDust.\n-> END",
        &["* Ale -> inn [once]", "-> road"],
    );
}

#[test]
fn varying_text_stays_in_its_line() {
    assert_plain(
        "VAR n = 1\nA {n > 1:big|small} {&red|blue} {~cat|dog}.\n{Hello.|}",
        &[
            ": A {if n > 1 {big} else {small}} {cycle {red} {blue}} {shuffle {cat} {dog}}.",
            ": Hello. [once]",
        ],
    );
}

#[test]
fn glue_is_a_piece_or_runs_on() {
    assert_plain("We row <>\nhome.", &[": We row", "+ home."]);
    assert_plain(
        "VAR calm = true\n{calm:\nWe row <>\n- else:\nWe stay.\n}\nall night.",
        &[": We row [runs on]", ": all night."],
    );
}

#[test]
fn glue_after_a_menu_is_not_taken_for_a_choice() {
    assert_plain("* [Nod] You nod. <>\n* [Bow] You bow. <>\n- \"Good,\" she says.", &[]);
}

#[test]
fn a_choice_that_ends_in_glue_is_said_and_runs_on() {
    assert_plain("* I agree <>\n* I refuse <>\n- at once.", &["* I agree", "+ at once."]);
}

#[test]
fn a_tunnel_is_a_call() {
    assert_plain(
        "-> eat(2) ->\nFull.\n-> END\n=== eat(buns)\n{buns} buns.\n->->",
        &["call eat(2)", "== eat(buns: int)"],
    );
}

#[test]
fn a_thread_is_an_offer_or_a_call() {
    assert_plain(
        "
        -> square
        === square
        <- weather
        <- stall
        + [Leave] -> END
        === weather
        Rain.
        -> DONE
        === stall
        * [Buy] -> square
        ",
        &["call weather", "offer stall"],
    );
}

#[test]
fn a_function_takes_the_simplest_form_that_serves() {
    assert_plain(
        "
        VAR gold = 1
        ~ raise(gold, 2)
        ~ spend()
        You have {coins(double(gold))}.
        === function raise(ref n, by)
        ~ n += by
        === function spend
        ~ gold--
        === function double(n)
        ~ return n * 2
        === function coins(n)
        {n} coins
        ",
        &[
            "set gold += 2",
            "call spend",
            "global let double(n: int) -> int = n * 2",
            "global phrase coins(n: int): {n} coins",
        ],
    );
}

#[test]
fn counts_are_the_languages_own() {
    assert_plain(
        "
        -> inn
        === inn
        Visit {inn}.
        + [Out] -> road
        + {CHOICE_COUNT() < 2} {road} [Sleep] -> END
        === road
        -> inn
        ",
        &[": Visit {visits(inn)}.", "* Sleep [if offered() < 2 and seen(road)]"],
    );
}

#[test]
fn tags_comments_and_externals_stay_in_their_places() {
    assert_plain(
        "EXTERNAL ring(n)\nVAR sad = true\n\nOne.\n// Why.\n~ ring(2)\n# low\n{sad:\nTears.\n- else:\nSmiles.\n}",
        &["command ring(n: any)", "// Why.", "do ring(2)", ": Tears. [#low]", ": Smiles. [#low]"],
    );
}

#[test]
fn an_included_file_keeps_its_own_declarations() {
    let imported = import_files(&[
        ("main.ink", "INCLUDE purse.ink\nYou have {coins}."),
        ("purse.ink", "Clink.\n// What is left.\nVAR coins = 3"),
    ]);
    assert_import_plays(&imported, ": Clink.\n: You have 3.\nend");
    let purse = &imported.sources[1].file.text;
    assert!(purse.contains("// What is left.\nglobal coins = 3"), "{purse}");
}
