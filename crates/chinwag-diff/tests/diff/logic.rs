//! The list of changes to logic.

use chinwag_diff::{Change, Rule, Texts, logic_changes};

use crate::saves::story;

pub const SHOP: &str = r#"enum Item: badge "your badge", ledger, ticket / enum Knife: unknown, noticed, bloody
global bag: set of Item = set(badge) / global knife = Knife.unknown / global won = false
query stock() -> list of text / query price(ware: text) -> int
global let odds(skill: int, dc: int) = clamp(50 + 10 * (skill - dc), 5, 95)
let is_known = knife >= noticed and not (ledger in bag or count(all(Item) - bag) == 0)
phrase coins(n: int): {n} coins
== start
temp tip = odds(1, 2)
A: Hello, {coins(tip)}. [@hello]
: You have {item}. [for item in bag] [once] [@have]
    do give(tip) [@give]
    A: Hm, {item}. [@hm]
set won = call check(tip) [@try]
* Buy {ware}. [for ware in stock()] [once] [#price: {price(ware)}] [@buy]
    A: One {ware}. [@one]
offer extras(tip) [@more]
A: Bye. [@bye]
== check(dc: int) -> bool
temp roll = random(1, 6)
A: You roll {roll}. [@roll]
return roll >= dc
== extras(fee: int)
* Pay {fee}. [@pay]
    A: Thanks for {fee}. [@thanks]"#;

fn listed(new: &str) -> Vec<String> {
    listed_between(SHOP, new)
}

pub fn listed_between(old: &str, new: &str) -> Vec<String> {
    let (old, new) = (story(old), story(new));
    let row = |it: Option<Rule>| it.map_or("-".into(), |it| it.row);
    let changes = logic_changes(&Texts::of(&old, &new), &old, &new).into_iter();
    changes.map(|it| format!("{} => {}", row(it.old), row(it.new))).collect()
}

#[test]
fn a_line_that_comes_to_run_on_is_listed() {
    let [plain, spaced, tight] =
        ["", " [runs on]", " [runs on tight]"].map(|it| format!("A: Well,{it} [@a]\n: yes. [@b]"));
    assert_eq!(listed_between(&plain, &spaced), ["- => A: Well, [runs on]"]);
    assert_eq!(listed_between(&spaced, &tight), ["A: Well, [runs on] => A: Well, [runs on tight]"]);
    assert_eq!(listed_between(&spaced, &spaced.replace("Well", "Oh")), [""; 0]);
}

#[test]
fn each_kind_of_logic_is_listed_with_what_it_was() {
    for (from, to, told) in [
        (
            "(skill - dc)",
            "skill - dc",
            "global let odds(skill: int, dc: int) -> int = clamp(50 + 10 * (skill - dc), 5, 95) => global let odds(skill: int, dc: int) -> int = clamp(50 + 10 * skill - dc, 5, 95)",
        ),
        (
            ">= noticed",
            "> noticed",
            r#"=> let is_known = knife > noticed and not ("ledger" in bag or count(all(Item) - bag) == 0)"#,
        ),
        (
            "noticed, bloody",
            "bloody, noticed",
            "enum Knife: unknown, noticed, bloody => enum Knife: unknown, bloody, noticed",
        ),
        ("coins(n: int)", "coins(n: float)", "phrase coins(n: int) => phrase coins(n: float)"),
        ("random(1, 6)", "random(1, 8)", "temp roll = random(1, 6) => temp roll = random(1, 8)"),
        ("roll >= dc", "roll > dc", "return roll >= dc => return roll > dc"),
        ("check(tip)", "check(9)", "set won = call check(tip) => set won = call check(9)"),
        ("extras(tip)", "extras(tip + 1)", "offer extras(tip) => offer extras(tip + 1)"),
        (
            "item in bag]",
            "item in bag - set(ticket)]",
            "=> : You have {item}. [for item in bag - set(ticket)]",
        ),
        (
            "{price(ware)}",
            "{price(ware) * 2}",
            "=> * Buy {ware}. [for ware in stock()] [#price: {price(ware) * 2}]",
        ),
        ("[@bye]", "[@bye] [for n in range(1, 3)]", "- => A: Bye. [for n in range(1, 3)]"),
        ("A: Bye.", "temp spare = 1\nA: Bye.", "- => temp spare = 1"),
        ("let is_known", "// let is_known", "count(all(Item) - bag) == 0) => -"),
    ] {
        let listed = listed(&SHOP.replace(from, to));
        assert!(listed.len() == 1 && listed[0].ends_with(told), "{to}: {listed:#?}");
    }
}

#[test]
fn rewording_renaming_a_section_and_moving_are_no_change_to_logic() {
    let (kept, moved) = SHOP.split_at(SHOP.find("== check").unwrap());
    let moved =
        kept.replace("call check", "call b.check").replace("offer extras", "offer b.extras")
            + "--- b\n"
            + moved;
    let renamed = SHOP.replace("check(", "test(").replace("-> bool\n", "-> bool [was check]\n");
    for new in [SHOP.into(), SHOP.replace("Buy", "Get"), moved, renamed] {
        assert_eq!(listed(&new), [""; 0], "{new}");
    }
}

#[test]
fn a_shown_name_is_a_text_of_its_own() {
    let (old, new) = (story(SHOP), story(&SHOP.replace("your badge", "a tin badge")));
    let [changed] = &Texts::of(&old, &new).changes()[..] else { panic!("one change") };
    assert_eq!(changed.change, Change::Reworded);
    assert_eq!(changed.new.as_ref().unwrap().row, r#"Item.badge "a tin badge""#);
}

#[test]
fn a_reworded_text_shows_its_values_in_full() {
    let new = SHOP.replace("coins(tip)", "coins(tip + 1)").replace("{n} coins", "{2 * n} coins");
    let (old, new) = (story(SHOP), story(&new));
    let changes = Texts::of(&old, &new).changes().into_iter();
    let mut rows = Vec::from_iter(changes.map(|it| [it.old, it.new].map(|it| it.unwrap().row)));
    rows.sort();
    let hello = ["A: Hello, {coins(tip)}.", "A: Hello, {coins(tip + 1)}."];
    assert_eq!(rows, [hello, ["{n} coins", "{2 * n} coins"]]);
}

#[test]
fn a_name_of_another_use_is_a_change() {
    let module = "let f(n: int) = n / phrase p(n: int): {n} / let v = 1";
    for name in ["f(1)", "p(1)", "v"] {
        let script = |used| {
            format!(
                "use easy / use hard / temp x = {used}.{name} / --- easy / {module} / --- hard / {module}"
            )
        };
        let told = format!("temp x = easy.{name} => temp x = hard.{name}");
        assert_eq!(listed_between(&script("easy"), &script("hard")), [told]);
    }
}

#[test]
fn another_type_for_the_same_value_is_a_change() {
    for (old, new) in [
        ("let f(n: int) -> int = n", "let f(n: int) -> float = n"),
        ("let x = g", "let x: float = g"),
        ("temp x = g", "temp x: float = g"),
    ] {
        let script = |row| format!("global g = 1 / {row}");
        assert_eq!(listed_between(&script(old), &script(new)), [format!("{old} => {new}")]);
    }
}
