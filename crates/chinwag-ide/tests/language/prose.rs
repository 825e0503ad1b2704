//! Words that vary, pieces and directions.

use chinwag_ide::Workspace;
use chinwag_ide::language::{problems, rename};

use crate::completion::{offered, offers};
use crate::highlighting::painted;
use crate::hover::shown;
use crate::in_town;
use crate::rename::after;

#[test]
fn they_are_coloured() {
    assert_eq!(
        painted("var n = 1\nOda (if low): {cycle {if} {{n}}}"),
        "Speaker(Oda) Operator(() Data(if low) Operator():) Operator({) Keyword(cycle) Operator({) Text(if) \
         Operator(}) Operator({{) Variable(n) Operator(}}})"
    );
    assert_eq!(
        painted("var n = true\n+ a {if n {b} else if not n {c}}"),
        "Operator(+) Text( a ) Operator({) Keyword(if) Variable(n) Operator({) Text(b) Operator(}) Keyword(else) \
         Keyword(if) Keyword(not) Variable(n) Operator({) Text(c) Operator(}})"
    );
    assert!(painted("use a\n    reword @b+ not").ends_with("Operator(+) Text( not)"));
}

#[test]
fn completion_follows_the_braces() {
    let with_gold = |row: &str| format!("var gold = 1\nA (softly): x\n{row}");
    for row in [
        "A: {‸",
        "+ {cy‸",
        "* {cycle {a {‸",
        "A (it's \"x: y): {‸",
        "use tib\n    reword shop@buy+ {‸",
    ] {
        offers(&with_gold(row), &["cycle", "sequence", "if", "gold"], &[]);
    }
    for row in ["A: {if ‸", "+ {if a {b, select, c} else if g‸", "A: x [#k: {‸", "+ x [if ‸", "{‸"]
    {
        offers(&with_gold(row), &["gold"], &["cycle"]);
    }
    assert_eq!(offered(&with_gold("A: {if gold > 1 {a} ‸")), ["else"]);
    assert_eq!(offered(&with_gold("A: {if gold > 1 {a} else ‸")), ["if"]);
    offers(&with_gold("A: {gold, ‸"), &["number", "plural"], &["gold"]);
    assert_eq!(offered(&with_gold("B (s‸")), ["softly"]);
    for row in [
        "+ se‸",
        "+‸",
        "A: {cycle ‸",
        "A: {cycle {a} ‸",
        "A: {if a {go‸",
        "A: {cycle {a} {b}} (s‸",
        "use tib\n    reword shop@buy+ go‸",
    ] {
        assert_eq!(offered(&with_gold(row)), [""; 0], "{row}");
    }
}

#[test]
fn names_in_branches_and_conditions_are_known() {
    let script = |name: &str, was: &str| {
        format!(
            "var {name} = 1{was}\nA (n): {{if {name} > 1 {{n}} else if {name} < 0 {{{{{name}}}}}}}. [@a]\n+ {{cycle {{n}} {{{{{name}}}}}}} [@b]\n"
        )
    };
    let at_last = script("n", "").replace("{{n}}} [@b]", "{{‸n}}} [@b]");
    assert_eq!(after(&at_last, "gold"), script("gold", " [was n]"));
    assert_eq!(shown(in_town(&at_last))[0], "var n: int, at a.wag:1");
    assert_eq!(
        after("character O‸da\nOda (low): a [@a]", "Tom"),
        "character Tom [was Oda]\nTom (low): a [@a]"
    );
}

#[test]
fn a_case_inside_a_variety_holds_its_speaker() {
    let it = in_town("character O‸da\nOda: {cycle {{speaker, select, Oda {a} other {b}}} {c}}");
    let refusal = rename(&it.workspace, &it.file, it.at, "Tom").unwrap_err();
    assert!(refusal.contains("a `select` has a case"), "{refusal}");
}

#[test]
fn a_warning_comes_and_goes_with_the_words() {
    for (sound, doubtful) in [
        ("A: {cycle {a} {b}}", "A: {cycle {a} { }}"),
        ("A: a\n+ go\n    A: b", "A: a\n+ Go\n    A: b"),
        ("Over the old door: Keep out.", "Over the old door: keep out."),
    ] {
        let mut workspace = Workspace::of(&[("a.wag", sound)]);
        for (text, count) in [(doubtful, 1), (sound, 0)] {
            workspace.set_file("a.wag", text);
            assert_eq!(problems(&workspace, "a.wag").len(), count, "{text}");
        }
    }
}

#[test]
fn the_words_of_a_branch_need_no_new_link() {
    let mut workspace = Workspace::of(&[("a.wag", "A: {cycle {a} {b}}.")]);
    workspace.set_file("a.wag", "A: {cycle {a} {be}}.");
    assert!(workspace.compiler().rewording().is_some());
}
