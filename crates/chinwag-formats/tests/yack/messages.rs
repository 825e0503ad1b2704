use chinwag_formats::Input;
use proptest::prelude::*;

use crate::{common, import, import_files};

#[track_caller]
fn assert_tells(script: &str, message: &str) {
    let told: Vec<_> = import(script).diagnostics.iter().map(ToString::to_string).collect();
    let message = format!("dock.yack:{message}");
    assert!(matches!(&told[..], [only] if only.starts_with(&message)), "{script}: {told:#?}");
}

#[test]
fn a_mistake_is_refused_at_its_place() {
    for (script, message) in [
        ("\n%oops", "2:1: error: this is not a row"),
        ("parot NO", "1:1: error: this is not a row of a Yack script; did you mean `parrot`?"),
        ("-> strat", "1:1: error: there is no label `strat` in this file (did you mean `start`?)"),
        ("ann: Ahoy", "1:6: error: this text cannot be read"),
        ("ann: \"Ahoy", "1:6: error: these quotes are never closed"),
        ("ann: SAY(x,\"Ahoy\")", "1:6: error: this text cannot be read"),
        ("ann: \"Ahoy\" [once", "1:13: error: a `[` is never closed"),
        ("ann: \"Ahoy\" [once] now", "1:20: error: the row should end here"),
        ("ann: \"Ahoy\" [YACK(“x”)]", "1:19: error: code cannot hold curly quotes"),
        ("1 \"Ahoy\"", "1:9: error: this choice leads nowhere"),
        ("1 \"\" -> exit", "1:1: error: this choice has no text"),
        ("{ wave()\nann: \"Ahoy\"", "1:1: error: a `{` is never closed"),
        ("{ wave())\nbow() }", "1:9: error: this `)` closes no `(`"),
        ("if [a]\nann: \"Ahoy\"", "1:1: error: this `if` is never closed"),
        ("if\nendif", "1:1: error: this `if` has no condition"),
        ("endif", "1:1: error: there is no `if`"),
        ("if [a]\nelse\nelse\nendif", "3:1: error: this `if` has had its `else`"),
        ("=== start === [once]", "1:1: error: this row cannot have conditions"),
        ("parrot maybe", "1:8: error: this is neither on nor off"),
        ("ann: \"\x1b[1mHm\"", "1:7: error: there is a control character"),
        ("limit 0", "1:7: error: a number is missing"),
    ] {
        assert_tells(script, message);
    }
}

#[test]
fn whatever_plays_differently_is_a_warning() {
    for (script, message) in [
        ("{ wave()\n  g.list[0] = 1 }", "2:3: warning: this code has no equivalent"),
        ("ann: \"Hm\" [onse]", "1:1: warning: `onse` is read as a value of the game"),
        ("{ YACK(x) = null }", "1:1: warning: there is no `null`"),
        ("{ YACK(x) = YACK(y) || 5 }", "1:1: warning: this `or` gives true or false"),
        ("{ YACK(end) = 1 }", "1:1: warning: the name `end` is taken or not allowed"),
        ("ann: \"Hm\" [min(a, b)]", "1:1: warning: the name `min` is taken or not allowed"),
        ("{ setProperty(who, \"n\", 1) }", "1:1: warning: only play can tell which property"),
        ("{ setProperty(\"inn.yack\", \"n\", 1) }", "1:1: warning: `inn.yack` is not among"),
        ("ann: \"\"", "1:1: warning: this line has no text"),
        ("ann: \"Hm\" [random]", "1:1: warning: this is the only [random] row"),
        ("// to do", "1:1: warning: this file holds no dialogue"),
        ("dialog ann", "1:1: warning: `dialog` is only a command"),
        ("ann: \"Hm\"\n=== start ===", "1:1: warning: nothing leads to the rows"),
        ("1 \"A\" -> exit\npause 1 [a]\n2 \"B\" -> exit", "3:1: warning: this choice begins a new"),
        ("1 \"A\" -> exit [showonce] [onceever]", "1:1: warning: this row has two kinds of once"),
        (":init\n!wave()\n:start", "1:1: warning: `init` does more"),
    ] {
        assert_tells(script, message);
        common::story(&import(script));
    }
}

#[test]
fn all_mistakes_are_told_in_one_run() {
    let imported = import("%one\n-> two\nann: three");
    let lines = imported.diagnostics.iter().map(|it| it.place.as_ref().unwrap().line());
    assert_eq!(lines.collect::<Vec<_>>(), [1, 2, 3]);
}

#[test]
fn files_that_cannot_be_one_project_are_refused() {
    let told = |files: &[_]| import_files(files).diagnostics[0].to_string();
    assert!(told(&[("a/dock.yack", ""), ("b/Dock.yack", "")]).contains("both be the module"));
    assert!(told(&[("dock.txt", "")]).contains("dock.txt: this is not a format"));
    let first = |value| format!("=== init ===\n{{ YACK(n) <- {value} }}");
    let clash = told(&[("dock.yack", &first(1)), ("inn.yack", &first(2))]);
    assert!(clash.starts_with("inn.yack:2:1: warning: an earlier file gives `n`"), "{clash}");
}

#[test]
fn a_file_in_another_encoding_is_refused() {
    let input = Input { path: "dock.yack".into(), bytes: b"\nann: \"Ol\xe9\"".into() };
    let told = chinwag_formats::import(&[input]).diagnostics[0].to_string();
    assert!(told.starts_with("dock.yack:2:9: error: this file is not UTF-8"), "{told}");
}

#[test]
fn a_fault_in_play_names_the_line_of_the_yack_file() {
    let story = common::story(&import("ann: \"Hm\"\n\n{ YACK(x) = 0\n  YACK(y) = 1 / YACK(x) }"));
    let fault = common::random_play(&story, "dock", 0).pop().unwrap();
    assert!(fault.starts_with("fault dock.yack:4:"), "{fault}");
}

#[test]
fn depth_and_length_cannot_overflow_the_stack() {
    let many = 20_000;
    assert_tells(&"if [a]\n".repeat(many), "33:1: error: more than 32 `if` blocks");
    assert_tells(
        &format!("-> exit {}", "[a]".repeat(many)),
        "1:106: error: a row can have at most",
    );
    for code in [
        format!("x = {}1{}", "(".repeat(many), ")".repeat(many)),
        format!("x = {}1", "!".repeat(many)),
        format!("x = 1{}", " + 1".repeat(many)),
        format!("x = {}1", "a ? 1 : ".repeat(many)),
        format!("{}wave()", "if (a) ".repeat(many)),
    ] {
        assert_tells(&format!("{{ {code} }}"), "1:1: warning: this code has no equivalent");
    }
}

const OPERANDS: &[&str] = &[
    "YACK(a)",
    "YACK(b)",
    "YACK(\"c\")",
    "GLOBAL(a)",
    "Dock.x",
    "d",
    "ann",
    "player",
    "f()",
    "g(1)",
    "1",
    "2.5",
    "YES",
    "\"t\"",
    "SAY(5,\"s\")",
    "yackChoices()",
];

fn code() -> impl Strategy<Value = String> {
    let operator = prop::sample::select(&["+", "==", "!=", "&&", "||", ".."][..]);
    let number = prop::sample::select(&["YACK(n)", "Dock.n", "h()", "1", "2.5", "YES"][..]);
    let reckon = prop::sample::select(&["-", "*", "/", "%", "<", ">="][..]);
    let sum = (number.clone(), reckon, number).prop_map(|(a, op, b)| format!("({a} {op} {b})"));
    let leaf = prop_oneof![4 => prop::sample::select(OPERANDS).prop_map(str::to_owned), 1 => sum];
    leaf.prop_recursive(3, 8, 3, move |inner| {
        let parts = (inner.clone(), operator.clone(), inner.clone(), inner, 0..8);
        parts.prop_map(|(a, op, b, c, shape)| match shape {
            0 => format!("!{a}"),
            1 => format!("({a} ? {b} : {c})"),
            2 => format!("g({a})"),
            3 => format!("format(\"%s!\", {a})"),
            _ => format!("({a} {op} {b})"),
        })
    })
}

fn row_of_code() -> impl Strategy<Value = String> {
    let target = prop::sample::select(&OPERANDS[..6]);
    (target, code(), 0..8).prop_map(|(target, code, shape)| match shape {
        0 => format!("{{ {target} += {code} }}"),
        1 => format!("{{ {target} <- {code} }}"),
        2 => format!("{{ k({code}) }}"),
        3 => format!("ann: ${code}"),
        4 => format!("1 ${code} -> exit [{code}]"),
        5 => format!("{{ g({code}) }} [{code}]"),
        _ => format!("{{ {target} = {code} }}"),
    })
}

proptest! {
    #![proptest_config(common::seeded(400))]

    #[test]
    fn any_mix_of_types_compiles(rows in prop::collection::vec(row_of_code(), 1..6)) {
        common::story(&import(&rows.join("\n")));
    }

    #[test]
    fn a_damaged_script_is_refused_or_compiles(cuts in prop::collection::vec((0..400usize, 0..6usize), 1..4)) {
        let mut script = String::from(
            "=== init ===\n{ YACK(n) <- 0 // count\n}\n-> exit\n=== start ===\nif [once]\n\
             ann: SAY(1,\"Hi\") [!Dock.wet && f(1)]\n=== in ===\nelse\nparrot NO\nendif\n\
             2 \"A\" -> in [random]\n1 \"B\" -> exit [showonce]\n!g.n++ [ann]\nlimit 1\n\
             { _ <- format(\"%d\", YACK(n)); if (a) { b() } }\nann: $_\npause 0.5\n",
        );
        for (at, length) in cuts {
            let at = at % script.len();
            script.replace_range(at..script.len().min(at + length), "");
        }
        let imported = import(&script);
        if !imported.has_errors() {
            common::story(&imported);
        }
    }
}
