//! Slips and limits, and what the writer is told.

use std::time::{Duration, Instant};

use chinwag_syntax::{Source, parse};

fn errors(text: &str) -> Vec<String> {
    let source = Source::new("a", text);
    parse(text).errors.iter().map(|error| error.diagnostic(&source).to_string()).collect()
}

fn assert_only_error(text: &str, words: &str) {
    let found = errors(text);
    assert!(matches!(&found[..], [error] if error.contains(words)), "{words}: {found:#?}");
}

/// In the script, `//~ words` says that the line above has one error, with those words in it.
#[test]
fn each_slip_gets_one_error() {
    let script = include_str!("scripts/slips.wag");
    let mut found = errors(script).into_iter();
    for (line_above, line) in script.lines().enumerate() {
        let Some(words) = line.strip_prefix("//~ ") else { continue };
        let error = found.next().unwrap_or_default();
        let is_expected =
            error.starts_with(&format!("a.wag:{line_above}:")) && error.contains(words);
        assert!(is_expected, "expected {words:?} on line {line_above}, but got {error:?}");
    }
    assert_eq!(found.next(), None);
}

#[test]
fn carriage_returns_alone_are_named() {
    assert_only_error("// Inn\rAnn: Hi.\rAnn: Bye.\r", "carriage return");
    assert_only_error("Ann: Hi.\rAnn: Bye.", "carriage return");
}

#[test]
fn limits_are_met_and_then_refused() {
    let check = |limit: usize, words: &str, script: fn(usize) -> String| {
        assert_eq!(errors(&script(limit)), [""; 0], "{words}");
        assert_only_error(&script(limit + 1), words);
        assert_only_error(&script(limit * 20), words);
    };
    check(200, "more than 200 deep", |n| {
        (0..=n).map(|depth| "\t".repeat(depth) + "* Go.\n").collect()
    });
    check(100, "more than 100 deep", |n| format!("let a = {}1{}", "(".repeat(n), ")".repeat(n)));
    check(100, "more than 100 deep", |n| format!("let a = {}b", "not ".repeat(n)));
    check(500, "more than 500 operators", |n| format!("let a = b{}", " or b".repeat(n)));
    check(600, "more than 600 steps", |n| format!("let a = (b){}", ".c".repeat(n)));
    check(20, "more than 20 deep", |n| {
        format!(": {}{}", "{a, select, other {".repeat(n), "}}".repeat(n))
    });
}

/// Quadratic time would take minutes on each of these.
#[test]
fn long_repetitive_scripts_take_linear_time() {
    let pieces = [
        "[",
        "[a]",
        "[#a]",
        "[ ",
        "［",
        "-> a(",
        "-> a(\"",
        "->",
        "-",
        "<b>",
        "{",
        "{a}",
        "\\",
        "(",
        "a ",
        "a.",
        "\"\\q\"+",
        " ",
        "\n: Same.",
        "\n///",
        "\r",
    ];
    for start in [": x", "* x", "end ", "let a = "] {
        for piece in pieces {
            let text = format!("{start}{}x", piece.repeat(50_000));
            let began = Instant::now();
            let error_count = parse(&text).errors.len();
            assert!(began.elapsed() < Duration::from_secs(10), "{start}{piece}…");
            assert!(error_count <= 5, "{start}{piece}…");
        }
    }
}

#[test]
fn habits_from_other_tools_get_fitting_advice() {
    assert_only_error("→ hub", "type a hyphen");
    assert_only_error("=== hub ===", "two `=`");
    assert_only_error("Ann: {$gold}", "leave out the `$`");
    assert_only_error("1. Yes", "a choice starts with `*`");
    assert_only_error("Ann: It was late\nand we were tired", "start it with `+ `");
}
