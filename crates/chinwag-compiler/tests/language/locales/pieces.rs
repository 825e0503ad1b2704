//! `+` rows in translation: the blank before them, and what their translator is told.

use chinwag::Language;
use chinwag_compiler::{Compiler, Entry};

use super::translated::{Game, lines};
use crate::harness::Project;

#[test]
fn the_blank_suits_the_language_and_the_first_letter() {
    // The scripts' language, what follows the `+`, the language, its translation, and what is shown.
    for (from, source, into, typed, shown) in [
        ("en", " and ran", "de", "und rannte", " und rannte"),
        ("en", " and ran", "de", "  und rannte", " und rannte"),
        ("en", "   and ran", "de", "und rannte", " und rannte"),
        ("en", " that ran", "de", ", der rannte", ", der rannte"),
        ("en", ", and ran", "de", "und rannte", " und rannte"),
        ("en", ", and ran", "de", "„und“ rannte", " „und“ rannte"),
        ("en", " Why?", "es", "¿Por qué?", " ¿Por qué?"),
        ("en", "s", "de", "en", "en"),
        ("en", "'s hat", "de", "s Hut", "s Hut"),
        ("en", "—and ran", "de", "– und rannte", " – und rannte"),
        ("en", "—and ran", "es", "—y corrió", "—y corrió"),
        ("en", "...and ran", "de", "…und rannte", "…und rannte"),
        ("en", " ...and ran", "de", "...und rannte", " ...und rannte"),
        ("en", " and ran", "ja", "走った", "走った"),
        ("en", " and ran", "zh-TW", "跑了", "跑了"),
        ("en", " and ran", "th", "และวิ่ง", "และวิ่ง"),
        ("en", " and ran", "ko", "달렸다", " 달렸다"),
        ("en", ", and ran", "ar", "، وركض", "، وركض"),
        ("en", "!", "fr", "!", "\u{a0}!"),
        ("en", "!", "fr", "\u{a0}!", "\u{a0}!"),
        ("en", "!", "fr-CA", "!", "!"),
        ("en", ", so", "fr", ", donc", ", donc"),
        ("fr", " !", "en", "!", "!"),
        ("fr", "\u{a0}!", "en", "!", "!"),
        ("ja", "走った", "en", "and ran", " and ran"),
        ("ja", "。", "en", ".", "."),
        ("en", " and ran", "de", "{\"\"}e", "e"),
        ("en", " and ran", "de", "{\"\"}", ""),
        ("en", " and ran", "zh", "{\" \"}OK", " OK"),
        ("en", " and ran", "de", "\\nUnd", "\nUnd"),
        ("en", "\\nAnd", "de", "Und", " Und"),
        ("en", " {n}", "de", "{n}", " 1"),
        ("en", "{n}", "de", "{n}", "1"),
        ("en", " {n} cats", "de", "<b>{n}</b> Katzen", " 1 Katzen"),
        ("en", "{if n > 0 { yes} else {, no}}", "de", "{if n > 0 {ja} else {, nein}}", " ja"),
        ("en", "{if n > 1 { yes} else {, no}}", "de", "{if n > 1 {ja} else {, nein}}", ", nein"),
        ("en", "{if n > 0 { yes}}", "de", "{if n > 0 { ja}}", " ja"),
        ("en", "{if n > 1 { yes}}", "de", "{if n > 1 {ja}}", ""),
        ("en", " {if n > 1 {very }}good", "de", "{if n > 1 {, sehr }}gut", " gut"),
        ("en", "{if n > 0 {s}}", "de", "{if n > 0 {en}}", "en"),
        ("en", " {cycle {a} {b}}", "de", "<i>{cycle {x} {, y}}</i>", " x"),
    ] {
        let game = Game::of(&format!("global n = 1\n: A\n+{source} [@a]\n--- language {from}"));
        let text = game.compiler.texts(None).pop().unwrap();
        assert!(text.continues && text.source == source.trim_start(), "{text:?}");
        assert_eq!(
            game.played(into, &format!("main@a = {typed}"))[1],
            shown,
            "{source} as {typed}"
        );
    }
}

#[test]
fn a_reworded_piece_has_its_own_translation() {
    let game = Game::of(
        "
        use inn
            reword @more+ and flew [@new]
        call inn
        --- file inn
        : We ran [@a]
        + and fell [@more]
        ",
    );
    assert_eq!(game.played("de", "main@new = und flogen\ninn@more = und fielen")[1], " und flogen");
    assert!(game.guidance("main@new").contains("It goes on from `: We ran`"));
}

#[test]
fn a_piece_keeps_its_translation_when_it_moves() {
    let old = Game::of("global n = 1\n: We ran [@a]\n+ and fell [@b]\n+ {n} times [@c]");
    let file = [old.file("de", "main@b = und fielen\nmain@c = {n} Mal")];
    let moved =
        "call inn\n--- file inn\nglobal n = 1\n: We ran [@a]\n+ and fell [@b]\n+ {n} times [@c]";
    let wanted = ["We ran", " und fielen", " 1 Mal"];
    assert_eq!(lines(&Game::of(moved).story.in_language("de", &file)), wanted);

    // So does a mod's translation of its game, whose keys nobody brings up to date.
    let mut compiler = Compiler::default();
    let project = Project::of(&format!("{moved}\n--- file extra:more\n: Hello."));
    let story = project.build_with(&mut compiler).story.unwrap();
    let entries = [("main@b", "and fell", "und fielen"), ("main@c", "{n} times", "{n} Mal")].map(
        |(key, source, text)| Entry {
            key: key.into(),
            source: source.into(),
            text: text.into(),
            place: None,
        },
    );
    let file = Language::from_bytes(compiler.translate(Some("extra"), "de", &entries).0).unwrap();
    assert_eq!(lines(&story.in_language("de", &[file.of_mod("extra")])), wanted);
}

#[test]
fn its_translator_is_told_the_rest_of_the_line() {
    let game = Game::of(
        "
        global chased = true
        Oda (whispering): We ran for the boat [@a]
        + with the dog behind us [if chased] [@b]
        +, and missed it [@c]
        + again. [@d]
        Oda: Never mind. [#direction: brightly] [@e]
        ",
    );
    let [a, b, c, d, e] = ["a", "b", "c", "d", "e"].map(|id| game.guidance(&format!("main@{id}")));
    assert_eq!(
        a,
        "Direction: whispering\nIt may go on with `+ with the dog behind us` or `+, and missed it`"
    );
    assert!(b.starts_with("It goes on from `Oda: We ran for the boat`\nIt may go on with `+, and"));
    assert!(b.contains("begin with `{\"\"}` for none"), "{b}");
    assert!(c.contains("from `Oda: We ran for the boat` or `+ with the dog behind us`"), "{c}");
    assert!(d.starts_with("Its line begins `Oda: We ran for the boat`\nIt goes on from `+, and"));
    assert_eq!(e, "Direction: brightly");
}
