//! Deep and long scripts: they play or are refused, within the stack of an ordinary thread.

use crate::harness::{self, Project};

const STACK_BYTES: usize = 2 << 20;

fn on_a_thread(test: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(STACK_BYTES).spawn(test).unwrap().join().unwrap();
}

fn play(script: String, transcript: &str) {
    let case = format!("{script}\n--- play\n{transcript}");
    on_a_thread(move || harness::play(&case));
}

fn refuse(script: String, words: &'static str) {
    on_a_thread(move || {
        let build = Project::of(&script).build();
        assert!(build.story.is_none(), "{words}");
        assert!(build.diagnostics.iter().any(|it| it.message.contains(words)), "{words}");
    });
}

/// Rows that each stand in the block of the one before.
fn staircase(row: &str, depth: usize, innermost: &str) -> String {
    let rows = std::iter::repeat_n(row, depth).chain([innermost]);
    rows.enumerate().map(|(depth, row)| format!("{}{row}\n", " ".repeat(depth))).collect()
}

fn wrapped(open: &str, inner: &str, close: &str, depth: usize) -> String {
    [&open.repeat(depth), inner, &close.repeat(depth)].concat()
}

#[test]
fn chains_of_500_terms() {
    for (first, link, result) in [
        ("1", " + x", "500"),
        ("1", " + 1", "500"),
        ("0.5", " * x", "0.5"),
        ("true", " and x > 0", "true"),
        ("false", " or x < 0", "false"),
        ("\"a\"", " + \"\"", "a"),
        ("a", " + a", "500"),
    ] {
        let script = format!("var x = 1\nvar a: any = 1\n: {{{first}{}}}", link.repeat(499));
        play(script, &format!(": {result}"));
    }
    play(format!("var x = 1{}\n: {{x}}", " + 1".repeat(499)), ": 500");
    refuse(format!(": {{1{}}}", " + 1".repeat(50_000)), "more than 500");
}

#[test]
fn expressions_nested_100_deep() {
    let chain = format!("x{}", " * x".repeat(490));
    for (open, close) in
        [("(", ")"), ("abs(", ")"), ("min(1, ", ")"), ("if x < 0 then 0 else ", "")]
    {
        play(format!("var x = 1\n: {{{}}}", wrapped(open, &chain, close, 98)), ": 1");
        refuse(format!(": {{{}}}", wrapped(open, "1", close, 20_000)), "more than 100 deep");
    }
    refuse(format!(": {{{}1}}", "- ".repeat(20_000)), "deep");
    refuse(format!(": {{{}true}}", "not ".repeat(20_000)), "deep");
}

#[test]
fn forms_and_markup_nested_deep() {
    play(format!(": {}", wrapped("{1, plural, other {", "#", "}}", 20)), ": 1");
    refuse(format!(": {}", wrapped("{1, plural, other {", "#", "}}", 5000)), "more than 20 deep");
    let tags = " <b at 0 \"x\">".repeat(3000);
    play(format!(": {}", wrapped("<b>", "x", "</b>", 3000)), &format!(": x{tags}"));
}

#[test]
fn blocks_200_deep() {
    let sum = format!("{{1{}}}", " + visits(start)".repeat(450));
    for row in ["if true", "pick first", "pick shuffle"] {
        play(staircase(row, 199, &format!(": {sum}")), ": 451\nend");
    }
    let guarded = format!(": In. [if {} > 0]", sum.trim_matches(['{', '}']));
    play(staircase("pick best", 199, &guarded), "fault levels deep");
    let asking =
        "query ready() -> bool\n".to_owned() + &staircase("pick first", 199, "* Go [if ready()]");
    play(asking, "ask ready()\n> answer true\nmenu Go");
    play(staircase("pick cycle", 199, &format!("* {sum}")), "menu 451\n> pick 451\nend");
    play(staircase("* Go", 199, ": In."), &("menu Go\n> pick Go\n".repeat(199) + ": In.\nend"));
    refuse(staircase("if true", 1000, ": In."), "more than 200 deep");
}

#[test]
fn long_runs_of_else_if() {
    let branches: String = (1..2000).map(|n| format!("else if x == {n}\n : {n}\n")).collect();
    play(format!("var x = 1999\nif x == 0\n : 0\n{branches}"), ": 1999\nend");
}

/// Declarations `1` to `length`, each of which is `pattern` with its number and the one before.
fn chain(length: usize, pattern: &str) -> String {
    let link =
        |n: usize| pattern.replace("THIS", &n.to_string()).replace("LAST", &(n - 1).to_string());
    (1..=length).rev().map(link).collect()
}

#[test]
fn long_chains_of_declarations_play_or_fault() {
    for (first, pattern) in [
        ("let v0 = 1", "let vTHIS = vLAST\n"),
        ("let v0 = 1", "let vTHIS = abs(vLAST)\n"),
        ("phrase v0: 1", "phrase vTHIS: {vLAST}\n"),
        ("phrase v0: 1", "phrase vTHIS: {1, plural, other {{vLAST}}}\n"),
    ] {
        play(format!("{first}\n: {{v100}}\n{}", chain(100, pattern)), ": 1");
        play(format!("{first}\n: {{v1000}}\n{}", chain(1000, pattern)), "fault levels deep");
    }
}

#[test]
fn long_chains_of_sections_play_or_fault() {
    let offers = |n| format!("offer s{n}\n== s0\n* Go\n{}", chain(n, "== sTHIS\noffer sLAST\n"));
    play(offers(200), "menu Go\n> pick Go\nend");
    play(offers(2000), "fault levels deep");
    play(": {available(a)}\n== a [if available(a)]\n: A.".into(), "fault levels deep");
}

#[test]
fn what_would_grow_without_end_is_a_fault() {
    let down = "\n== down(n: int)\ncall down(n - 1) [if n > 0]\n: Bottom. [if n == 0]";
    play(format!("call down(998)\n{down}"), ": Bottom.\nend");
    play(format!("call down(5000)\n{down}"), "fault main.wag:4 … 1000 deep");
    play("var word = \"ha\"\nset word += word\n-> start".into(), "fault main.wag:2 … MiB");
}

#[test]
fn endless_recursion_through_collections_is_a_fault() {
    for body in ["first(list(f(n + 1)))", "count(list(1) + f(n + 1))", "q(list(f(n + 1)))"] {
        let script = format!("query q(x: any) -> int\nlet f(n: int) -> int = {body}\n: {{f(1)}}");
        play(script, "fault main.wag:3 … nests more than 220 levels");
    }
    for value in
        ["NEXT, list, and", "\"a\" in NEXT", "NEXT == list(\"a\")", "common(NEXT, NEXT)", "q(NEXT)"]
    {
        let value = value.replace("NEXT", "list(p(n + 1))");
        let script = format!("query q(x: any) -> int\nphrase p(n: int): {{{value}}}\n: {{p(1)}}");
        play(script, "fault main.wag:3 … nests more than 220 levels");
    }
}

#[test]
fn a_function_that_takes_too_many_steps_is_named() {
    let script =
        "let fib(n: int) -> int = if n < 2 then n else fib(n - 1) + fib(n - 2)\n: {fib(50)}";
    let mut world = chinwag::World::new(&Project::of(script).story(), 0);
    world.set_budget(1000);
    let mut talk = chinwag::Talk::start(&world, "main", Default::default()).unwrap();
    let fault = talk.next(&mut world).unwrap_err().to_string();
    assert_eq!(
        fault,
        "main.wag:2: this takes too many steps to work out, while working out `fib` at main.wag:1"
    );
}
