//! Temps, `[for]`, and sections that take and give values.

use crate::support::*;

const CALLS: &str = "\
== start
temp ok = call check(1) [@keep]
offer wares(2) [@offer]
* Buy {x} -> wares(x) [for x in list(1, 2)] [#price: {x * 2}] [@buy]

== check(n: int) -> bool
: Rolling. [@roll]
return n > 0 [@give]

== luck(n: int) -> bool
return true

== wares(n: int)
* A [@a]

== goods(n: int)
* B [@b]

== bye
";

fn set_each(key: &str, each: &str) -> Operation {
    SetEach { key: key.into(), each: Some(each.into()) }
}

fn extract(from: &str, to: &str) -> Operation {
    Extract { from: format!("m@{from}"), to: format!("m@{to}"), name: "part".into() }
}

#[test]
fn they_are_drawn() {
    let project = Project::one(CALLS);
    let graph = project.graph("m");
    let edges = Vec::from_iter(graph.edges.iter().map(|it| (it.kind, &*it.to, it.conditional)));
    assert_eq!(
        edges,
        [
            (EdgeKind::Call, "m.check", false),
            (EdgeKind::Offer, "m.wares", false),
            (EdgeKind::Choice, "m.wares", true)
        ]
    );
    assert_eq!(graph.nodes[1].gives.as_deref(), Some("bool"));
    let buy = project.statement("m", "m@buy");
    assert_eq!(buy.each.as_deref(), Some("x in list(1, 2)"));
    assert_eq!(buy.data[0].value.as_deref(), Some("{x * 2}"));
}

#[test]
fn a_link_keeps_its_values_and_what_is_done_with_the_result() {
    let mut project = Project::one(CALLS);
    project.edit("m", link("m@keep", "m.luck"));
    project.edit("m", link("m@offer", "m.goods"));
    project.edit("m", link("m@buy", "m.goods"));
    assert_eq!(
        project.text("m"),
        CALLS.replace("call check", "call luck").replacen(" wares(", " goods(", 2)
    );
    assert!(project.told("m", link("m@buy", "m.bye")).contains("`(x)` is gone"));
    project.refuses("m", link("m@keep", "m.goods"), "gives no value");
    project.refuses("m", Unlink { key: "m@keep".into() }, "keeps the value");
    project.refuses("m", delete("m.luck"), "temp ok = call luck(1)");
    project.refuses("m", link("m@roll", "m.luck"), "`return n > 0` gives");
}

#[test]
fn other_fields_leave_them_as_they_are() {
    let mut project = Project::one(CALLS);
    project.edit("m", set_text("m@buy", "Take {x}"));
    project.edit("m", set_condition("m@buy", "x > 1"));
    project.edit("m", set_text("m.check", "n: float"));
    let buy = "* Take {x} -> wares(x) [for x in list(1, 2)] [if x > 1] [#price: {x * 2}] [@buy]";
    assert!(
        project.text("m").contains(buy)
            && project.text("m").contains("== check(n: float) -> bool\n")
    );
}

#[test]
fn a_for_is_set_renamed_and_taken_away() {
    let mut project = Project::one(": A [if true] [@a]\n");
    project.edit("m", set_each("m@a", "who in list(npc)"));
    project.edit("m", set_speaker("m@a", "who"));
    assert!(project.told("m", set_each("m@a", "guest in list(npc)")).contains("Renamed"));
    assert_eq!(project.text("m"), "guest: A [for guest in list(npc)] [if true] [@a]\n");
    project.refuses("m", set_each("m@a", "the king"), "`item in bag`");
    project.refuses("m", set_each("m@a", "a in list(1)] [once"), "not one item");
    project.edit("m", set_speaker("m@a", "Ida"));
    project.edit("m", SetEach { key: "m@a".into(), each: None });
    assert_eq!(project.text("m"), "Ida: A [if true] [@a]\n");
}

#[test]
fn typing_over_a_temps_name_renames_it() {
    let mut project = Project::one("var roll = 0\ntemp roll = 1\n: {roll} [@a]\n");
    let key = project.graph("m").nodes[0].statements[0].key.clone();
    let key = project.edit("m", set_text(&key, "temp die = 1"));
    assert_eq!(project.statement("m", &key).text, "temp die = 1");
    assert_eq!(project.statement("m", "m@a").text, "{die}");
}

#[test]
fn a_section_gains_and_loses_its_type() {
    let gives = |ty: Option<&str>| SetGives { key: "m.s".into(), gives: ty.map(Into::into) };
    for ty in ["bool", "float", "text", "tags", "speaker", "E", "set of E", "list of int"] {
        let mut project = Project::one("enum E: a\n== s(n: int) [once]\n: A [@a]\n");
        project.edit("m", gives(Some(ty)));
        assert!(
            project.text("m").contains(&format!("== s(n: int) -> {ty} [once]\n: A [@a]\nreturn "))
        );
        assert!(project.told("m", gives(None)).contains("`return "));
        assert_eq!(project.text("m"), "enum E: a\n== s(n: int) [once]\n: A [@a]\nreturn\n");
        project.refuses("m", gives(Some("int [#x]")), "one type");
    }
}

#[test]
fn no_gesture_turns_a_local_into_a_variable_of_its_name() {
    let mut project = Project::one(
        "var n = 0\n== start\n: Z {n} [@z]\n: A [for n in list(1)] [@a]\n    : B {n} [@b]\ntemp n = 1 [@t]\n: C {n} [@c]\n",
    );
    for operation in [
        Move { key: "m@b".into(), to: after("m@a") },
        Move { key: "m@c".into(), to: before("m@t") },
        Move { key: "m@z".into(), to: after("m@b") },
        SetEach { key: "m@a".into(), each: None },
        delete("m@t"),
    ] {
        project.refuses("m", operation, "`n` would then mean something else");
    }
    project.edit("m", Move { key: "m@z".into(), to: after("m@a") });
}

#[test]
fn extracted_rows_take_their_own_locals_and_their_sections_type() {
    let mut project = Project::one("== s -> int\n: A [@a]\ntemp n = 1 [@b]\nreturn n [@c]\n");
    project.edit("m", extract("b", "c"));
    assert_eq!(
        project.text("m"),
        "== s -> int\n: A [@a]\n-> part\n\n== part -> int\ntemp n = 1 [@b]\nreturn n [@c]\n"
    );
    for (text, why) in [
        ("var n = 0\ntemp n = 1\n: {n} [@a]\n", "`n`, which is a `temp`"),
        ("var n = 0\n: A [for n in list(1)]\n    : B [#k: {n}] [@a]\n", "the item of"),
        ("var n = 0\ntemp n = 1 [@a]\n: {n}\n", "needs the `temp` `n`"),
        ("== s -> int\nreturn 1 [if true] [@a]\nreturn 2\n", "come back"),
        ("return [for n in list(1)] [@a]\n: B\n", "come back"),
        ("temp n = 1\n: {n} [@b]\n-> @b [once] [@a]\n", "lose this one's"),
    ] {
        Project::one(text).refuses("m", extract("a", "a"), why);
    }
}

const SHOP: &str = "\
var ware = 0
var won = 0
let price(n: int) = n * 2
global let tax = 1
== start
temp mood = 1 [@temp]
* Buy {ware} [for ware in list(1)] [#cost: {price(ware) + tax}] [@buy]
    : Sold {ware}. [@sold]
: {mood} [@mood]
set won = call roll [@keep]
== roll -> int
return 1
== luck -> int
return 7
";

fn with_shop() -> Project {
    Project::of(&[("shop.wag", SHOP), ("m.wag", "use shop\ncall shop\n")])
}

#[test]
fn a_copy_of_an_inherited_row_names_its_modules_functions_and_its_own_item() {
    let mut project = with_shop();
    project.edit("m.shop", SetOnce { key: "m.shop@buy".into(), once: Some(OnceMark::default()) });
    let copy = "* Buy {ware} [for ware in list(1)] [once] [#cost: {shop.price(ware) + tax}]\n            : Sold {ware}.";
    assert!(project.bare("m").contains(copy), "{}", project.bare("m"));
}

#[test]
fn an_inherited_temp_stays_while_it_is_needed() {
    for operation in [delete("m.shop@temp"), set_text("m.shop@temp", "temp mood = 2")] {
        with_shop().refuses("m.shop", operation, "needs the `temp` `mood`");
    }
}

#[test]
fn a_redirected_call_still_keeps_its_value() {
    let mut project = with_shop();
    project.edit("m.shop", link("m.shop@keep", "m.shop.luck"));
    assert_eq!(project.statement("m.shop", "m.shop@keep").text, "set won = call shop.luck");
    project.edit("m.shop", SetOnce { key: "m.shop@keep".into(), once: Some(OnceMark::default()) });
    assert!(project.text("m").contains("set shop.won = call shop.luck [once]"));
}

#[test]
fn an_override_borrows_what_it_names() {
    let mut project = with_shop();
    project.edit("m.shop", set_text("m.shop@buy", "Take {ware}"));
    project.edit("m.shop", set_text("m.shop@buy", "Take {ware} for {price(mood)}"));
    project.edit("m.shop", set_condition("m.shop@buy", "ware > 0"));
    project.edit("m.shop", line(after("m.shop@sold"), "A", "{ware}"));
    project.edit("m.shop", line(after("m.shop@sold"), "B", "{mood}"));
    project.edit("m.shop", set_speaker("m.shop@mood", "C"));
    assert_eq!(
        project.bare("m"),
        "\
use shop
    reword @buy(ware: int, mood: int): Take {ware} for {shop.price(mood)}
    guard @buy(ware: int) [if ware > 0]
    after @sold(ware: int, mood: int)
        B: {mood}
        A: {ware}
    replace @mood(mood: int)
        C: {mood}
call shop
"
    );
    let moved = Move { key: "m.shop@sold".into(), to: after("m.shop@keep") };
    with_shop().refuses("m.shop", moved, "`ware` is the item");
}

#[test]
fn a_function_moves_with_its_parameters() {
    let mut project = Project::one(
        "var n = 1\nvar k = 2\nlet f(n: int) = n + k\nglobal let g(k: int) = f(k)\n: {f(n)} {g(1)} [@a]\n",
    );
    for name in ["f", "g"] {
        project.edit("m", MoveToModule { key: format!("m#{name}"), module: "sums".into() });
    }
    assert_eq!(project.statement("m", "m@a").text, "{sums.f(n)} {g(1)}");
    assert_eq!(project.text("sums"), "let f(n: int) = n + m.k\n\nglobal let g(k: int) = f(k)\n");
}
