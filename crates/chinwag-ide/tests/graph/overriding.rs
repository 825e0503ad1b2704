use crate::support::*;

const A: &str = "param who: speaker\nvar n = 1\n\n== start\nwho: Hello {n}. [@hi]\n* Ask [if n > 0] [@ask]\n    who: Answer. [@answer]\n    set n += 1\n    -> start\n* Go [@go]\n";
const B: &str = "use a(who = Bo)\n    after @hi\n        Bo: Well? [@well]\n\n== start\n-> a\n";
const C: &str = "use b\n\n== start\n-> b";
const DEEP: &str = "c.b.a";

fn project() -> Project {
    Project::of(&[("a.wag", A), ("b.wag", B), ("c.wag", C)])
}

/// The overrides that `c` has gained.
#[track_caller]
fn overrides(project: &Project) -> String {
    assert_eq!((project.text("a"), project.text("b")), (A, B));
    let bare = project.bare("c");
    bare.lines().filter_map(|line| line.strip_prefix("    ")).collect::<Vec<_>>().join("\n")
}

#[test]
fn a_line_two_modules_down_is_changed_and_reverted_in_the_dialogue_alone() {
    let mut project = project();
    project.edit(DEEP, set_text("c.b.a@hi", "Hi {n}."));
    assert_eq!(overrides(&project), "reword a@hi: Hi {b.a.n}.");
    let stamps = project.text("c").split_once("}.").unwrap().1.to_owned();
    assert!(stamps.starts_with(" [@") && stamps.contains("[over "));
    assert!(project.0.diagnostics().iter().all(|it| !it.message.contains("stamped")));

    project.edit(DEEP, set_text("c.b.a@hi", "Yo."));
    assert_eq!(project.text("c"), format!("use b\n    reword a@hi: Yo.{stamps}"));
    let line = project.statement(DEEP, "c.b.a@hi");
    assert_eq!((&*line.text, line.standing), ("Yo.", Standing::Changed));
    assert_eq!(project.statement("b.a", "b.a@hi").text, "Hello {n}.");

    project.edit(DEEP, revert(&line.layers[0].key));
    assert_eq!(project.text("c"), C);
}

#[test]
fn typing_the_old_words_again_drops_the_reword() {
    let mut project = project();
    project.edit(DEEP, set_text("c.b@well", "And?"));
    assert_eq!(overrides(&project), "reword @well: And?");
    project.edit(DEEP, set_text("c.b@well", "Well?"));
    assert_eq!(project.text("c"), C);
    project.refuses(DEEP, revert("c.b@well"), "no override");
}

#[test]
fn a_narrower_condition_is_a_guard() {
    let mut project = project();
    project.edit(DEEP, set_condition("c.b.a@go", "n > 5"));
    project.edit(DEEP, set_condition("c.b.a@go", "n > 6"));
    project.edit(DEEP, set_condition("c.b.a@ask", "n > 0 and seen(@hi)"));
    assert_eq!(overrides(&project), "guard a@go [if b.a.n > 6]\nguard a@ask [if seen(b.a@hi)]");
    project.edit(DEEP, set_condition("c.b.a@go", ""));
    project.edit(DEEP, set_condition("c.b.a@ask", "n > 0"));
    assert_eq!(project.text("c"), C);
}

#[test]
fn other_changes_replace_the_statement_with_a_copy() {
    let mut project = project();
    project.edit(DEEP, set_text("c.b.a@answer", "Pass."));
    let copy =
        project.edit(DEEP, SetOnce { key: "c.b.a@ask".into(), once: Some(OnceMark::default()) });
    project.edit(DEEP, set_text(&copy, "Pry"));
    assert_eq!(
        overrides(&project),
        "replace a@ask\n    * Pry [if b.a.n > 0] [once]\n        b.a.who: Pass.\n        set b.a.n += 1\n        -> b.a.start"
    );
    project.edit(DEEP, delete(&copy));
    assert_eq!(overrides(&project), "remove a@ask");
    project.refuses(DEEP, set_text("c.b.a@answer", "x"), "removed");
    project.edit(DEEP, revert("c.b.a@ask"));
    assert_eq!(project.text("c"), C);
}

#[test]
fn additions_share_their_overrides() {
    let mut project = project();
    let one = project.edit(DEEP, line(after("c.b.a@hi"), "who", "One."));
    project.edit(DEEP, line(after("c.b.a@hi"), "Cy", "Two."));
    project.edit(DEEP, line(after(&one), "Cy", "Three."));
    project.edit(DEEP, code(start("c.b.a.start"), "set n = 2"));
    project.edit(DEEP, choice(end("c.b.a.start"), "Four"));
    project.edit(DEEP, choice(end("c.b.a.start"), "Five"));
    assert_eq!(
        overrides(&project),
        "after a@hi\n    Cy: Two.\n    b.a.who: One.\n    Cy: Three.\nbefore a.start\n    set b.a.n = 2\nextend a.start\n    * Four [once]\n    * Five [once]"
    );
    project.edit("c", revert("c.b"));
    assert_eq!(project.text("c"), C);
}

#[test]
fn an_inherited_statement_moves_as_a_copy() {
    let mut project = project();
    project.edit(DEEP, Move { key: "c.b.a@go".into(), to: before("c.b.a@ask") });
    assert!(overrides(&project).starts_with("before a@ask\n    * Go\nremove a@go // moved to @"));
}

#[test]
fn refuses_a_copy_that_would_strand_a_reference() {
    let mut project = Project::of(&[
        ("a.wag", "* A [@a]\n    : B [@b]\n: C [if seen(@b)]\n"),
        ("m.wag", "use a\n-> a\n"),
    ]);
    project.refuses(
        "m.a",
        SetOnce { key: "m.a@a".into(), once: Some(OnceMark::default()) },
        "`@b`",
    );
    project.refuses("m.a", delete("m.a.start"), "Open `a`");
}

#[test]
fn never_takes_a_variable_for_a_sections_parameter() {
    let mut project = Project::of(&[
        ("a.wag", "== say(n: int)\n: {n} [@a]\n"),
        ("m.wag", "use a\nvar n = 1\n-> a.say(2)\n"),
    ]);
    project.edit("m.a", set_text("m.a@a", "{n}!"));
    assert!(project.bare("m").contains("reword @a(n: int): {n}!\n"));
    project.edit("m.a", set_speaker("m.a@a", "Ann"));
    assert!(project.bare("m").contains("replace @a(n: int)\n        Ann: {n}!\n"));
}

#[test]
fn deletes_an_inherited_else() {
    let a = "var n = 0\nif n > 0 [@test]\n    : A [@a]\nelse if n < 0 [@less]\n    : B [@b]\nelse [@rest]\n    : C [@c]\n";
    for (key, kept) in
        [("m.a@less", "else\n            : C"), ("m.a@rest", "else if a.n < 0\n            : B")]
    {
        let mut project = Project::of(&[("a.wag", a), ("m.wag", "use a\n-> a\n")]);
        project.edit("m.a", delete(key));
        let copy = format!("        if a.n > 0\n            : A\n        {kept}");
        assert_eq!(project.bare("m"), format!("use a\n    replace @test\n{copy}\n-> a\n"));
    }
}

#[test]
fn understands_the_inner_modules_names_over_a_middle_layers_words() {
    let b = "var m = 2\nuse a(who = Bo)\n    reword @hi: Well. [@well]\n-> a\n";
    let mut project = Project::of(&[("a.wag", A), ("b.wag", b), ("c.wag", C)]);
    project.edit(DEEP, set_text("c.b.a@hi", "{n}, {a.n} and {m}."));
    assert!(project.text("c").contains("reword a@hi: {b.a.n}, {b.a.n} and {b.m}."));
}

#[test]
fn an_override_that_is_out_of_date_is_settled_by_rewording_or_confirming_it() {
    let mut project = project();
    project.edit(DEEP, set_text("c.b.a@hi", "Hi."));
    let layer = |project: &Project| project.statement(DEEP, "c.b.a@hi").layers.remove(0);
    for (beneath, is_reworded) in [("Good day", true), ("Morning", false)] {
        project.0.set_file("a.wag", A.replace("Hello", beneath));
        assert!(layer(&project).is_stale);
        let confirm = Confirm { key: layer(&project).key };
        project.edit(DEEP, if is_reworded { set_text("c.b.a@hi", "Ho.") } else { confirm });
        assert!(!layer(&project).is_stale && project.text("c").contains("[over "));
    }
}
