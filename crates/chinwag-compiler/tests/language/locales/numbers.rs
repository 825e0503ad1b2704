//! Decimal marks, and `{n, number}`.

use super::translated::{Game, begun, lines, next};
use super::{OneLine, said};
use crate::harness::check;

#[test]
fn digits_are_grouped_as_the_language_has_it() {
    let game = OneLine::new("{n, number}", "0.0", "en");
    for (language, number, wanted) in [
        ("en-GB", 999.0, "999"),
        ("en-GB", -1234.5, "-1,234.5"),
        ("en-GB", -123.0, "-123"),
        ("de", 1234567.125, "1.234.567,125"),
        ("de-CH", 1234.5, "1'234.5"),
        ("fr", 1234.5, "1\u{202f}234,5"),
        ("hi", 123456789.0, "12,34,56,789"),
        ("en-IN", 100000.0, "1,00,000"),
        ("es", 1234.0, "1234"),
        ("es", 12345.0, "12.345"),
        ("es-MX", 1234.5, "1,234.5"),
        ("sv", -1000.0, "−1\u{a0}000"),
        ("tlh", 1234.5, "1,234.5"),
    ] {
        let (file, told) = game.translate(language, "{n, number}");
        assert!(told.is_empty(), "{told:?}");
        assert_eq!(said(&game.story.in_language(language, &[file]), number), wanted);
        assert_eq!(said(&OneLine::new("{n, number}", "0.0", language).story, number), wanted);
    }
    let ints = OneLine::new("{n, number} {n}", "0", "en");
    assert_eq!(said(&ints.story, i64::MIN), "-9,223,372,036,854,775,808 -9223372036854775808");
}

const FLOATS: &str = "
    command log(words: text)
    global n = 1234.5
    phrase weight: {n} kg
    : {n} {list(0.5, 2.0)} {n, plural, offset:1 one {#} other {#}} {weight} {weight + text(n - 1234)} [@a]
    : {text(n)} {text(n) == \"1234.5\"} {weight == \"1234.5 kg\"} {n, select, \"1234.5\" {yes} other {no}}
    do log(weight + text(n - 1234))
    ";

#[test]
fn a_float_has_the_players_mark_and_scripts_see_a_full_stop() {
    let translated = Game::of(FLOATS).told_in("de", "");
    let written = Game::of(&format!("{FLOATS}--- language de")).story;
    for story in [translated, written] {
        let mut session = begun(&story, 0);
        assert_eq!(
            [(); 3].map(|()| next(&mut session)),
            [
                "1234,5 0,5, 2 1233,5 1234,5 kg 1234,5 kg0,5",
                "1234,5 true true yes",
                "!log(\"1234.5 kg0.5\")"
            ]
        );
    }
    let english = Game::of(&format!("{FLOATS}--- language de")).told_in("en", "");
    assert_eq!(lines(&english)[0], "1234.5 0.5, 2 1233.5 1234.5 kg 1234.5 kg0.5");
}

#[test]
fn a_translation_may_group_or_count_what_its_source_shows() {
    let game = OneLine::new("{n}", "0.0", "en");
    let text = "{n, plural, one {{n, number} kilo} many {{n, number} de kilos} other {# kilos}}";
    let story = game.story.in_language("fr", &[game.translate("fr", text).0]);
    assert_eq!(said(&story, 1.5), "1,5 kilo");
    assert_eq!(said(&story, 2.5), "2,5 kilos");
    assert_eq!(said(&story, 1e6), "1\u{202f}000\u{202f}000 de kilos");
    let words = Game::of("global n = \"x\"\n: {n} [@a]");
    assert!(words.refusal("main@a = {n, number}").contains("`n` is not a number"));
}

#[test]
fn it_takes_a_number_and_no_style() {
    check(
        "
        global name = \"Bo\"
        : {name, number}
        //^ error: `number` needs a number, but this is text
        : {1.5, number, integer}
        //^ error: takes no style
        ",
    );
}
