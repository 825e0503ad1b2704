//! Parameters, temps and items, and the other names that came with them.

use chinwag_ide::language::{definition, noun_of, references, rename, symbols_named};

use crate::completion::offers;
use crate::hover::shown;
use crate::rename::after;
use crate::{cursor, in_town, places};

#[test]
fn each_is_offered_only_where_it_can_be_read() {
    const ABOVE: &str = "\
== other(far: int)
temp gone = 1
== hub(n: int)
temp roll = 2
on end
    temp late = 3
: A [for past in list(1)]
    temp inner = 4
";
    let offers = |rows: &str, wanted: &[&str], unwanted: &[&str]| {
        offers(&format!("{ABOVE}{rows}\ntemp below = 1"), wanted, unwanted);
    };
    offers(": {‸", &["n", "roll", "inner"], &["far", "gone", "late", "past", "below"]);
    offers("    : {‸", &["past"], &[]);
    offers("    set ‸", &["roll"], &["past"]);
    offers("temp own = ‸", &["roll"], &["own"]);
    offers("* Buy {‸ [for ware in list(1)]", &["ware"], &[]);
    offers("if true [for x in list(1)]\n    end\nelse\n    : {‸", &["x"], &[]);
    offers("let f(a: int) = ‸", &["a"], &["n", "roll"]);
    offers("global phrase p(a: int): {‸", &["a"], &["n", "roll"]);
    offers("on end\n    : {‸", &[], &["n", "roll", "late"]);
}

#[test]
fn hover_gives_types() {
    for (text, title) in [
        ("temp roll = 1.5\n: {ro‸ll}", "temp roll: float, at a.wag:1"),
        (": {w‸are} [for ware in list(\"a\")]", "item ware: text, at a.wag:1"),
        ("let f(n: list of int) = count(n‸)", "parameter n: list of int, at a.wag:1"),
        ("global let f(n: int) = n > 1\n: {f‸(1)}", "global let f(n: int) -> bool, at a.wag:1"),
        (
            "temp a = call s‸(1)\n== s(n: int) -> int\nreturn n",
            "section s(n: int) -> int, at a.wag:2",
        ),
    ] {
        assert_eq!(shown(in_town(text))[0], title);
    }
}

#[test]
fn a_temp_is_one_name_within_its_section() {
    let it = in_town("var n = 0\n: {n}\ntemp n = n\ntemp n = 2\n: a [#k: {n‸}]\n== b\ntemp n = 1");
    assert_eq!(places(definition(&it.workspace, &it.file, it.at)), ["a.wag:3:6"]);
    assert_eq!(
        places(references(&it.workspace, &it.file, it.at, true)),
        ["a.wag:3:6", "a.wag:4:6", "a.wag:5:11"]
    );
}

#[test]
fn every_mention_is_renamed() {
    // `§` stands wherever the name does.
    for text in [
        "var old = 0\ntemp §‸ = old\nset § += 1\n: {§} [#k: {§} of {§}] [#q: \"{old}\"] [@a]\n== b\ntemp old = 1",
        "* {§} -> s(§) [for §‸ in list(1)] [needs § > 0] [@a]\n* {old} [for old in list(1)] [@b]\n== s(old: int)",
        "§: Hi. [for §‸ in list(npc)] [@a]",
        "let f(§‸: int) = §\nlet g(old: int) = f(old)",
        "phrase p(§: int): {§‸, plural, other {# {§}}}",
        "let §‸(n: int) -> int = §(n)\n: {a.§(1)} [#k: {§(2)}] [@a]",
        "global let §‸ = 1\n: {§} [@a]",
        "enum §‸: x \"X\"\nvar s: set of § = all(§)\nlet f(a: list of §) -> set of § = s\n== b -> list of §\ntemp t: set of § = s\nreturn t",
    ] {
        let new = text.replace('‸', "").replace('§', "new");
        assert_eq!(after(&text.replace('§', "old"), "new"), new);
    }
}

#[test]
fn a_variant_is_renamed_in_sets_and_in_the_cases_of_any_select_on_its_enum() {
    let rows = "\nenum F: old\nvar s = set(E.§)\ntemp t = first(s)\n: {t, select, § {a} other {b}} {last(s), select, \"§\" {a} other {b}} \
                {F.old, select, old {a} other {b}} [@a]";
    assert_eq!(
        after(&format!("enum E: ol‸d \"an old one\"{}", rows.replace('§', "old")), "new"),
        format!("enum E: new \"an old one\" [was old as new]{}", rows.replace('§', "new"))
    );
}

#[test]
fn a_capture_is_refused() {
    for (text, new) in [
        ("var b = 0\ntemp a‸ = 1\n: {b}", "b"),
        ("var a‸ = 0\ntemp b = 1\n: {a}", "b"),
        ("temp a‸ = 1\ntemp b = 2", "b"),
        ("var b = 0\n: x [for a‸ in list(1)] [#k: {b}]", "b"),
        ("enum E: b\ntemp a‸ = E.b\n: {b}", "b"),
        ("temp a‸ = npc\nIda: Hi.", "Ida"),
        ("var b = 0\nlet f(a‸: int) = a + b", "b"),
        ("let f‸(n: int) = n\n: {abs(1)}", "abs"),
    ] {
        let it = in_town(text);
        let refusal = rename(&it.workspace, &it.file, it.at, new).unwrap_err();
        assert!(refusal.contains("means something else"), "{text}: {refusal}");
    }
    let it = in_town("enum E: ca‸lm\ntemp held: any = E.calm");
    assert!(rename(&it.workspace, &it.file, it.at, "b").unwrap_err().contains("saved `any`"));
}

#[test]
fn a_local_is_named_through_its_section_or_function() {
    let it = in_town("‸temp x = 1\nlet f(x: int) = x\n== hub\n: {x} [for x in list(1)]");
    for (name, noun) in [("a.start.x", "temp"), ("f.x", "parameter"), ("a.hub.x", "item")] {
        assert_eq!(Vec::from_iter(symbols_named(&it.workspace, name).iter().map(noun_of)), [noun]);
    }
}

#[test]
fn what_is_borrowed_is_renamed_with_its_lender() {
    let files = |name: &str| {
        [
            ("a.wag", "use b\n    reword @more(§: int): {§}! [@c]\n"),
            ("b.wag", "use c\n    after @sold(§: int)\n        : More {§}. [@more]\n"),
            ("c.wag", "* Buy [for § in list(1)] [@buy]\n    : Sold {§}. [@sold]\n"),
        ]
        .map(|(file, text)| (file, text.replace('§', name)))
    };
    for at in 0..3 {
        let mut old = files("old");
        old[at].1 = old[at].1.replacen("old: ", "o‸ld: ", 1).replace("for old", "for o‸ld");
        let it = cursor(&old.each_ref().map(|(file, text)| (*file, text.as_str())));
        assert_eq!(places(definition(&it.workspace, &it.file, it.at)), ["c.wag:1:12"]);
        let renamed = rename(&it.workspace, &it.file, it.at, "new").unwrap();
        let renamed = renamed.result(&it.workspace).unwrap();
        for (file, text) in files("new") {
            assert_eq!(renamed.text(file).unwrap(), text);
        }
    }
    offers("use tib\n    reword shop@buy(ware: text): {‸", &["ware"], &[]);
    offers("use tib\n    after shop@buy(ware: ‸", &["text"], &[]);
}
