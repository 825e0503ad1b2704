//! Scripts that ink refuses, or that pass the importer's limits.

use crate::{assert_refused, common, import, import_files};

/// Each script, with the line and the words of its error.
#[track_caller]
fn assert_all_refused(cases: &[(&str, u32, &str)]) {
    for (script, line, words) in cases {
        assert_refused(script, &format!("main.ink:{line}: … {words}"));
    }
}

#[track_caller]
fn assert_tells(files: &[(&str, &str)], place: &str, words: &str) {
    let messages = common::messages(&import_files(files));
    assert!(messages.iter().any(|it| it.contains(place) && it.contains(words)), "{messages:#?}");
}

#[test]
fn broken_lines() {
    assert_all_refused(&[
        ("Hi.\nOh } no.", 2, "expected the end of the line, but found `} no.`"),
        ("/* a\nb */\n->", 3, "expected a target after `->`"),
        ("->->->", 1, "too many arrows"),
        ("<-", 1, "expected the thread's target"),
        ("* Ask [why", 1, "expected `]`"),
        ("* (two words) Go", 1, "expected `)` after the label"),
        ("* {hot|cold} tea", 1, "expected `}` after the choice's condition"),
        ("===\nHi.", 1, "expected the knot's name"),
        ("== cellar\n// Later.\n== attic\nDust.", 1, "`cellar` needs at least one line"),
        ("== pay(a, ref)\nHi.", 1, "expected a parameter's name"),
        ("== shop\n= function pay\nHi.", 2, "a stitch cannot be a function"),
        ("~ 1 + 2", 1, "must be an assignment, a call or `return`"),
        ("~ temp gold", 1, "expected `=` and a value"),
        ("~ temp gold = 1 +", 1, "expected a value after the operator"),
        ("~ temp gold = 99999999999999999999", 1, "too large"),
        ("~ temp word = \"a # b\"", 1, "a string cannot have a tag"),
        ("~ temp word = \"a -> b\"", 1, "a string cannot have a divert"),
        ("~ temp word = \"open", 1, "to close the string"),
    ]);
}

#[test]
fn broken_braces() {
    assert_all_refused(&[
        ("{true:\nHi.\n== next\nBye.", 3, "expected `}` to close the `{` of line 1"),
        ("{two words}", 1, "expected a value, a condition or a sequence"),
        ("{true: a|b|c}", 1, "one or two branches"),
        ("{true: ~ x = 1}", 1, "`~` starts a line of its own"),
        ("{cycle once: a|b}", 1, "only `once` or `stopping` can be combined"),
        ("{\n- else: a\n- true: b\n}", 2, "only the last branch can be `else`"),
        ("{true:\na\n- false: b\n}", 3, "only `- else:` can follow"),
        ("{\n- a\n}", 1, "no branch with a condition"),
        ("{stopping:\n- - a\n}", 2, "a gather cannot stand in braces"),
        ("{true:\n* Go\n}\n- On.", 2, "needs a divert"),
        ("VAR n = 0\n{n++}", 2, "`++` and `--` belong on a `~` line"),
        ("Hi. # a {true: b # c} d", 1, "in the braces of another tag"),
    ]);
}

#[test]
fn broken_declarations() {
    assert_all_refused(&[
        ("VAR gold", 1, "expected `=` and a first value"),
        ("VAR gold = 1 + 2", 1, "a first value must be"),
        ("VAR a = 1\nVAR b = a", 2, "only a constant or a list item"),
        ("VAR a = \"{1}\"", 1, "cannot have logic"),
        ("VAR mood = glad, sad", 1, "declared with `LIST`"),
        ("CONST A = 1\nCONST B = A", 2, "a constant must be"),
        ("CONST A = 1\nCONST A = 2", 2, "`A` has another value on line 1"),
        ("LIST Mood = glad, glad", 1, "has `glad` twice"),
        ("LIST Mood = (glad, sad", 1, "expected `)`"),
        ("EXTERNAL ring", 1, "even if there are none"),
    ]);
}

#[test]
fn names_that_clash() {
    assert_all_refused(&[
        ("VAR a = 1\nVAR a = 2", 2, "`a` is already declared, on line 1"),
        ("~ temp a = 1\n~ temp a = 2", 2, "already declared"),
        ("== k(a)\n~ temp a = 2", 2, "already declared"),
        ("== k\nA\n== k\nB", 3, "already declared"),
        ("- (a) A\n* (a) B", 2, "already declared"),
        ("EXTERNAL f()\nEXTERNAL f()", 2, "already declared"),
        ("VAR k = 1\n== k\nA", 1, "the knot on line 2"),
        ("VAR a = 1\n== k(a)\nA", 2, "the variable on line 1"),
        ("LIST Mood = glad\nVAR glad = 1", 2, "the list item on line 1"),
        ("LIST Mood = Mood", 1, "the list on line 1"),
        ("== k\n- (a) A\n= s\n- (a) B", 4, "the label on line 2"),
        ("== k\n~ temp s = 1\n= s\nA", 2, "the stitch on line 3"),
        ("VAR else = 1", 1, "a keyword"),
        ("== function MIN()\n~ return 1", 1, "a built-in function"),
    ]);
}

#[test]
fn names_that_mean_nothing() {
    assert_all_refused(&[
        ("-> celar\n== cellar\nA", 1, "`celar` here; did you mean `cellar`?"),
        ("-> s\n== k\n= s\nA", 1, "no knot, stitch or label `s`"),
        ("VAR gold = 1\n{golf}", 2, "did you mean `gold`?"),
        ("== k\n~ temp a = 1\n= s\n{a}", 4, "`a` here"),
        ("~ gold = 1", 1, "no variable `gold`"),
        ("~ ring()", 1, "no function `ring`"),
        ("CONST A = 1\n~ A++", 2, "`A` is a constant"),
        ("LIST A = on\nLIST B = on\n{on}", 3, "`A.on` or `B.on`"),
        ("VAR n = 1\n{(n)}", 2, "ink takes `(n)` for a list"),
        ("-> next\nVAR next = -> k\n== k\nA", 1, "before it is declared"),
    ]);
}

#[test]
fn wrong_diverts_and_calls() {
    assert_all_refused(&[
        ("-> k(1, 2)\n== k(a)\nA", 1, "`k` takes 1 argument, but is given 2"),
        ("EXTERNAL f(a, b)\n~ f(1)", 2, "takes 2 arguments"),
        ("{MIN(1)}", 1, "takes 2 arguments"),
        ("{RANDOM(1, 2.5)}", 1, "only whole numbers"),
        ("{TURNS_SINCE(k)}\n== k\nA", 1, "needs a divert target"),
        ("-> k(1)\n== k(ref a)\nA", 1, "`ref a` must be given a variable"),
        ("-> k(k)\n== k(-> a)\nA", 1, "`-> a` must be given a divert target"),
        ("== k(a)\n-> a", 2, "declare the parameter as `-> a`"),
        ("VAR t = -> k\n== k(ref a)\nA", 1, "has a `ref` parameter"),
        ("VAR t = -> END", 1, "`END` is no place"),
        ("~ temp n = 1 + -> k\n== k\nA", 1, "cannot be used like this"),
        ("LIST A = on\n{not A ? on}", 2, "only to the left side"),
        ("-> f\n== function f\nA", 1, "`f` is a function"),
        ("~ k()\n== k\nA", 1, "is not a function"),
        ("== function f\n-> END", 2, "a function cannot divert"),
        ("== function f\n* A", 2, "a function cannot have choices"),
        ("== function f\nA\n= s\nB", 3, "a function cannot have stitches"),
        ("== k\n~ return 1", 2, "only in a function"),
    ]);
}

#[test]
fn an_error_names_the_included_file_that_it_is_in() {
    let main = ("main.ink", "VAR a = 1\nINCLUDE Parts\\Two.ink");
    assert_tells(&[main, ("parts/two.ink", "\r\nVAR a = 2")], "two.ink:2", "line 1 of main.ink");
    assert_tells(&[main, ("parts/two.ink", "INCLUDE main.ink")], "two.ink:1", "within itself");
    assert_tells(&[main, ("parts/two.ink", "A\0")], "two.ink:1", "not UTF-8");
    assert_tells(&[main], "main.ink:2", "there is no file `Parts\\Two.ink`");
}

#[test]
fn what_ink_drops_without_a_word_gets_a_warning() {
    assert_tells(&[("main.ink", "A\n}\nB")], "main.ink:2", "ignores the rest of the file");
    let files = [("main.ink", "== k\nA\nINCLUDE two.ink"), ("two.ink", "B")];
    assert_tells(&files, "main.ink:3", "ink ignores `two.ink`");
}

#[test]
fn nesting_has_limits() {
    let wrapped = |open: &str, close: &str, n| format!("{}1{}", open.repeat(n), close.repeat(n));
    let weave = |n| String::from_iter((1..=n).map(|depth| "*".repeat(depth) + " A\n"));
    assert_all_refused(&[
        (&wrapped("{true: ", "}", 50_000), 1, "nested more than 64 deep"),
        (&weave(100), 66, "nested more than 64 deep"),
        (&(weave(60) + &wrapped("{true: ", "}", 10)), 61, "nested more than 64 deep"),
        (&format!("~ temp a = {}", wrapped("(", ")", 50_000)), 1, "nested more than 64 deep"),
        (&format!("~ temp a = {}", wrapped("-", "", 50_000)), 1, "nested more than 64 deep"),
        (&format!("{{{}}}", wrapped("1 + ", "", 401)), 1, "more than 400 operators"),
        (&format!("* {} A", "{true}".repeat(402)), 1, "more than 400 operators"),
    ]);
}

#[test]
fn includes_have_limits() {
    let chain = |copies: usize, length: usize| {
        let file = |n| (format!("{n}.ink"), format!("INCLUDE {}.ink\n", n + 1).repeat(copies));
        Vec::from_iter((0..length).map(file).chain([(format!("{length}.ink"), "A".into())]))
    };
    for (files, words) in [(chain(1, 33), "more than 32 deep"), (chain(2, 30), "than 5000 files")] {
        assert_tells(&Vec::from_iter(files.iter().map(|it| (&*it.0, &*it.1))), ".ink:", words);
    }
}

/// Each level can be read as a value and as a sequence, which must not double the time.
#[test]
fn strings_within_strings_are_read_quickly() {
    let script = format!("{}{{nobody}}{}", "{\"".repeat(50), "\"}".repeat(50));
    assert_refused(&script, "`nobody` here");
}

#[test]
fn errors_stop_at_a_hundred() {
    assert_eq!(import(&"-> nowhere\n".repeat(5_000)).diagnostics.len(), 100);
}
