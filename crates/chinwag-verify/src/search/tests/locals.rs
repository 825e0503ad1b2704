//! Functions, temps, sections that give values, and `[for]`.

use super::cases::{switches, unreached};
use super::features::{assert_exact, brief, fault_lines, search};
use super::*;

/// Both a sweep and the prover find all that is `never` unreachable, and no fault or trap.
fn assert_decided(declared: &str, script: &str) {
    assert_exact(&[("a", &format!("{declared}\n== start\n{script}\n"))], brief());
    let large = format!("{declared}\n== start\ncall panel\n{script}\n{}", switches());
    let report = search(&[("a", &large)], Options::default());
    assert_eq!(unreached(&report), [vec!["never"], vec![]], "{script}");
    assert!(report.faults_are_decided && report.traps_are_decided, "{script}");
}

#[test]
fn functions_are_seen_through() {
    let declared =
        "let factorial(n: int) -> int = if n <= 1 then 1 else n * factorial(n - 1)\nvar n = 3";
    assert_decided(
        declared,
        ": Six. [if factorial(n) == 6]\n: Five. [if factorial(n) == 5] [@never]",
    );
    let script = "query level() -> int\nlet over(a: int, b: int) = a > b\n: High. [if over(level(), 40)]\n\
                  : Odd. [if over(level(), 40) and not over(level(), 7)] [@never]";
    assert_exact(&[("a", script)], brief());
}

#[test]
fn values_are_followed_into_sections_and_back() {
    assert_decided(
        "",
        "temp easy = call check(2)\ntemp hard = call check(13)\n: Done. [if easy]\n: Wow. [if hard] [@never]\n\
         == check(dc: int) -> bool\ntemp roll = random(1, 6) + random(1, 6)\nreturn roll >= dc",
    );
    assert_decided(
        "",
        "offer wares(2)\n== wares(cost: int)\n* Buy. [if cost == 2]\n* Take. [if cost == 0] [@never]",
    );
}

#[test]
fn each_call_has_its_own_temps() {
    let script = "call down(1)\n== down(n: int)\ntemp own = n\ncall down(0) [if n == 1]\n\
                  : Outer. [if own == 1]\n: Inner. [if own == 0]";
    assert_exact(&[("a", script)], brief());
}

#[test]
fn a_loop_over_known_items_has_as_many_turns() {
    assert_decided(
        "",
        "temp sum = 0\nset sum += n [for n in list(1, 2, 4)]\n: Seven. [if sum == 7]\n: Three. [if sum == 3] [@never]",
    );
    assert_decided(
        "",
        "* Take {n}. [for n in range(1, 3)] [if n != 2]\n    : Two. [if n == 2] [@never]",
    );
}

#[test]
fn once_is_spent_for_each_item() {
    let script = "var asked = 0\n* Ask {n}. [for n in range(1, 3)] [once]\n    set asked += 1\n\
                  : All. [if asked == 3]\n: More. [if asked == 4] [@never]";
    assert_exact(&[("a", script)], brief());
}

#[test]
fn a_temp_that_is_only_shown_makes_no_states() {
    let script =
        "var n = 0\nset n += 1\ntemp shown = n\n: {shown}\n: No. [if random(0, 1) == 2] [@never]";
    assert!(search(&[("a", script)], brief()).states < 100);
}

#[test]
fn faults_of_temps_calls_and_functions_are_found() {
    for (script, line) in [
        ("var met = false\ntemp x = 1 [if not met]\n: {x}\nset met = true", 3),
        ("var met = false\n-> @on [if met]\ntemp x = 1\n: {x} [@on]\nset met = true", 4),
        ("var met = false\ntemp x = 1 [if false]\n: {if met then x else 0}\nset met = true", 3),
        (
            "var n = 1\nlet down(k: int) -> int = if k == 0 then 0 else down(k - 1)\n: {down(n)}\nset n = -1",
            3,
        ),
        ("var t = \"\"\nphrase p(inner: text): ({inner})\nset t = p(t)", 3),
    ] {
        assert_eq!(deeply(|| fault_lines(&[("a", script)])), [line], "{script}");
    }
}

#[test]
fn what_an_override_borrows_is_followed() {
    let game = "global met = false\ntemp x = 1 [if not met]\n: Hello. [@hello]\nset met = true";
    for rows in [
        "reword @hello(x: int): Hello {x}.",
        "guard @hello(x: int) [if x > 0]",
        "after @hello(x: int)\n        : {x}",
    ] {
        let patch = format!("patch a\n    {rows}");
        assert_eq!(fault_lines(&[("a", game), ("mod", &patch)]).len(), 1, "{rows}");
    }
    let game = "call ask(1)\n== ask(n: int)\n: One. [@one]\n: Two. [if n == 2]\n: Three. [if n == 3] [@never]";
    assert_exact(
        &[("a", game), ("mod", "patch a\n    after @one(n: int)\n        set n = 2")],
        brief(),
    );
}

#[test]
fn a_silence_of_too_many_turns_is_not_ruled_out() {
    let script = "var n = 0\nif true [for a in range(1, 2000)]\n    call inner\n== inner\nset n = 1 [for b in range(1, 2000)]";
    assert!(!is_proved_free_of_faults(script));
}

#[test]
fn what_each_turn_costs_counts_towards_the_budget() {
    let each = "[for i in range(1, clamp(size(), 0, 15000))]";
    let block = "    set n = 1\n".repeat(100);
    for (rows, is_safe) in [
        (format!("set n = 1 {each} [if i > 7]"), true),
        (format!(": Turn. {each}\n{block}set n = 1 [for k in range(1, 3)]"), true),
        (format!("* Pick. {each} [if i > 7]"), true),
        (format!("set n = 1 {each} [if i in range(1, 15000)]"), false),
        (format!("set n = 1 {each} [if i in long]"), false),
        (format!("* Pick. {each} [if i in long]"), false),
        (format!("if true {each}\n{block}"), false),
        (format!("call work {each}\n== work\nif true\n{block}"), false),
    ] {
        let declared = "query size() -> int = 15000\nglobal n = 0\nglobal long = range(1, 50000)";
        assert_eq!(is_proved_free_of_faults(&format!("{declared}\n{rows}")), is_safe, "{rows}");
    }
}

fn is_proved_free_of_faults(script: &str) -> bool {
    let (story, options) = (features::story_of(&[("a", script)]), brief());
    let inquiry = Inquiry::new(&story, &options).unwrap();
    let search = Search::new(&inquiry, true, Duration::MAX).unwrap();
    prove::overview(&search).unwrap().is_free_of_faults
}

#[test]
fn a_function_does_not_hide_a_let_with_the_same_body() {
    let script = "query gold() -> int = 77\nlet purse() = gold()\nlet money = gold()\n\
                  : Hit. [if purse() > 0 and purse() < 100 and money == 77]";
    assert_exact(&[("a", script)], brief());
}
