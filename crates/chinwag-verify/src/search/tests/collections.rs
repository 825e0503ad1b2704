//! Sets, lists and ordered enums.

use super::cases::{switches, unreached};
use super::features::{assert_exact, brief, changing, fault_lines, search};
use super::*;

fn wide_enum(count: usize) -> String {
    format!("enum Clue: {}\n", Vec::from_iter((0..count).map(|n| format!("c{n}"))).join(", "))
}

#[test]
fn each_member_of_a_wide_set_is_followed() {
    for count in [20, 100] {
        let (last, clues) = (count - 1, wide_enum(count));
        let finds: String =
            (2..last).map(|n| format!("* Find {n}.\n    set found += c{n}\n")).collect();
        let script = format!(
            "{clues}global found: set of Clue = set()\n== start\n\
             : You know {{clue}}. [for clue in found]\n\
             : Half. [if count(found) >= {count} / 2]\n\
             if count(found) == {count}\n    : All. [@never]\n\
             {finds}* First.\n    set found += c0\n* Second. [if c0 in found]\n    set found += c1\n\
             * Check. [if c1 in found]\n    : Sound. [if c0 in found]\n    : Odd. [if not c0 in found] [@odd]"
        );
        let report = searched(&features::story_of(&[("a", &script)]), &Options::default());
        assert_eq!(unreached(&report), [vec!["never", "odd"], vec![]], "{count}");
        assert!(report.faults_are_decided && report.traps_are_decided, "{count}");
    }
}

#[test]
fn members_that_nothing_asks_for_make_no_states() {
    let finds: String = (0..100).map(|n| format!("* Find {n}.\n    set found += c{n}\n")).collect();
    let script = format!(
        "{}global found: set of Clue = set()\n: {{found, list, and}} [if set(c3, c99) in found]\n{finds}",
        wide_enum(100)
    );
    let report = search(&[("a", &script)], brief());
    assert!(unreached(&report).concat().is_empty() && report.states < 2_000, "{}", report.states);
}

#[test]
fn the_order_of_an_enum_is_followed_among_too_many_states() {
    let script = "enum Knife: unknown, noticed, bloody\nglobal knife = Knife.unknown\n== start\n\
                  call panel\nset knife = max(knife, noticed)\n: Seen. [if knife >= noticed]\n\
                  : Lost. [if knife < noticed] [@never]\n";
    assert_exact(&[("a", &(script.to_owned() + &switches()))], Options::default());
}

#[test]
fn every_answer_that_scripts_can_tell_from_another_is_tried() {
    let small = "enum Item: a, b, c\nquery bag() -> set of Item\n";
    let wide = wide_enum(100) + "query bag() -> set of Clue\n";
    for script in [
        format!("{small}: Two. [if count(bag()) == 2 and last(bag()) == b]\n: Odd. [if count(bag()) == 2 and last(bag()) == a] [@never]"),
        format!("{wide}: One. [if c7 in bag() and not c90 in bag()]\n: Odd. [if c7 in bag() and not c7 in bag()] [@never]"),
        format!("{wide}temp own = bag()\nset own += c1\n: One. [if c7 in own]\n: Odd. [if not c1 in own] [@never]"),
        "query stock() -> list of text\n: Ale. [if \"ale\" in stock()]\n: Odd. [if \"ale\" in stock() and not \"ale\" in stock()] [@never]".into(),
    ] {
        assert_exact(&[("a", &script)], brief());
        assert!(search(&[("a", &script)], brief()).limits.sampled.is_empty(), "{script}");
    }
}

#[test]
fn answers_that_are_too_many_are_sampled_and_said_to_be() {
    let script = "query stock() -> list of text\n: Many. [if count(stock()) > 5]\n\
                  : Ale. [for ware in stock()] [if ware == \"ale\"]\n\
                  : Far. [if count(stock()) * count(stock()) == 1000000] [@far]";
    let report = search(&[("a", script)], Options { time: Duration::from_secs(1), ..brief() });
    assert_eq!(unreached(&report), [vec![], vec!["far"]]);
    assert_eq!(report.limits.sampled, ["stock"]);
}

#[test]
fn the_game_may_change_a_set_or_always_give_one() {
    let script = "enum Item: a, b, c\nglobal bag: set of Item = set()\nquery own() -> set of Item\n\
                  : A. [if a in bag or a in own()]\n: B. [if b in bag or b in own()] [@never]";
    let fixed = |item: &'static str| vec![("own".to_owned(), Value::from([item]))];
    let options = Options { fixed_answers: fixed("c"), ..changing("bag", &[["c", "a"].into()]) };
    assert_exact(&[("a", script)], options);
    assert_exact(&[("a", script)], Options { fixed_answers: fixed("a"), ..brief() });
    let free = Options { fixed_answers: fixed("c"), ..changing("bag", &[]) };
    assert!(unreached(&search(&[("a", script)], free)).concat().is_empty());
}

#[test]
fn a_query_may_keep_to_another_answer_for_another_set() {
    let script = "enum Item: a, b\nquery owns(items: set of Item) -> bool\n== hall\n* Look. -> hall\n\
                  * Go. [if owns(set(a)) or not owns(set(b))]";
    let report = search(&[("a", script)], brief());
    assert!(matches!(report.findings[..], [Finding { kind: FindingKind::HeldTrap, .. }]));
}

#[test]
fn faults_of_collections_are_found() {
    for (script, line) in [
        ("enum Item: a, b\nvar bag = set(a)\n: {first(bag)}\nset bag -= a", 3),
        ("var xs = list(1)\nvar n = 0\n: Hi. [#top: {at(xs, n)}]\nset n = 1", 3),
        ("var n = 1\nmenu [#time: {6 / n}]\n* On.\nset n = 0", 2),
        ("var n = 1\n* On. [#time: {6 / n}]\nset n = 0", 2),
        ("var xs = range(1, 30000)\nset xs += xs", 2),
        ("var n = 1\n: {count(range(1, n))}\nset n = 200000", 2),
    ] {
        assert_eq!(fault_lines(&[("a", script)]), [line], "{script}");
    }
}

#[test]
fn a_list_that_a_loop_fills_over_several_talks_is_found_to_overflow() {
    for (rows, line) in [
        ("set log += i [for i in range(1, 4)]", 2),
        ("if i == 0 [for i in range(1, 4)]\n    : Never.\nelse\n    set log += i", 5),
        ("call note [for i in range(1, 4)]\n== note\n-> write\n== write\nset log += 1", 6),
    ] {
        let script = format!("global log = range(1, 99990)\n{rows}");
        let report = search(&[("a", &script)], Options::default());
        assert_eq!(Vec::from_iter(report.findings.iter().map(|it| it.location.line)), [line]);
    }
}

#[test]
fn a_loop_that_adds_to_a_set_or_to_a_fresh_list_is_free_of_faults() {
    for script in [
        "enum Item: a, b\nglobal bag: set of Item = set()\nset bag += it [for it in all(Item)]",
        "temp xs = list(0)\nset xs += i [for i in range(1, 4)]\n: {xs, list, and}",
    ] {
        let report = search(&[("a", script)], brief());
        assert!(report.faults_are_decided && report.findings.is_empty(), "{script}");
    }
}
