//! `+` rows, directions, and words that vary.

use crate::support::*;

const BOAT: &str = "\
var chased = true
== start
Oda (whispering): We ran [@ran]
+ with {if chased {the dog} else {ease}} [@dog]
+, and missed it. [@missed]
| So we swam. [@swam]
== shore
";

fn over_the_boat() -> Project {
    Project::of(&[("a.wag", BOAT), ("m.wag", "use a\ncall a\n")])
}

#[test]
fn they_are_drawn_and_found() {
    let project = Project::one(BOAT);
    let graph = project.graph("m");
    let rows = statements(&graph).into_iter();
    let rows =
        rows.map(|it| (it.is_piece, it.speaker.as_deref(), it.direction.as_deref(), &*it.text));
    assert_eq!(
        Vec::from_iter(rows),
        [
            (false, Some("Oda"), Some("whispering"), "We ran"),
            (true, None, None, " with {if chased {the dog} else {ease}}"),
            (true, None, None, ", and missed it."),
            (false, Some("Oda"), None, "So we swam."),
        ]
    );
    let found = |query| Vec::from_iter(project.0.search(query, 9).into_iter().map(|it| it.text));
    assert_eq!(found("whisper"), ["(whispering) We ran"]);
    assert_eq!(found("missed it"), ["+, and missed it."]);
}

#[test]
fn a_piece_has_a_blank_just_if_one_is_typed() {
    for (typed, written) in [
        (" slowly", "+ slowly"),
        ("ish", "+ish"),
        ("\nNext", "+\\nNext"),
        (" + one", "+ {\"+\"} one"),
        (" * b // c", "+ * b \\// c"),
        (": so [once]", "+: so \\[once]"),
    ] {
        let mut project = Project::one("A: a [@a]\n+ b [@b]\n+c [@c]\n");
        let added = project.edit("m", piece(after("m@a"), typed));
        for key in ["m@b", "m@c"] {
            project.edit("m", set_text(key, typed));
        }
        assert_eq!(
            project.bare("m"),
            format!("A: a [@a]\n{written}\n{written} [@b]\n{written} [@c]\n")
        );
        assert_eq!(project.statement("m", &added).text, typed);
    }
    let mut project = Project::one("A: a\n+ b [@b]\n");
    project.edit("m", set_text("m@b", "b"));
    project.edit("m", set_condition("m@b", "true"));
    assert_eq!(project.text("m"), "A: a\n+b [if true] [@b]\n");
    project.refuses("m", set_speaker("m@b", "B"), "whoever said the line");
}

#[test]
fn a_direction_and_a_speaker_change_apart() {
    let mut project = Project::one(BOAT);
    project.edit("m", set_speaker("m@ran", "Old Tom"));
    let rest = BOAT.replace("| So", "Oda: So");
    assert_eq!(project.text("m"), rest.replace("Oda (", "Old Tom ("));
    project.edit("m", SetSpeaker { key: "m@ran".into(), speaker: None });
    project.edit("m", set_direction("m@ran", "aside: (to us)"));
    assert_eq!(project.text("m"), rest.replace("Oda (whispering)", "(aside: (to us))"));
    project.edit("m", set_direction("m@ran", ""));
    assert_eq!(project.text("m"), rest.replace("Oda (whispering)", ""));
}

#[test]
fn a_direction_is_data_where_brackets_cannot_hold_it() {
    let mut project = Project::one("A: a [#direction: old] [@a]\n| b [@b]\n+ c [@c]\n| d [@d]\n");
    assert_eq!(project.statement("m", "m@a").direction.as_deref(), Some("old"));
    for (key, words) in [("m@a", "new"), ("m@b", "low"), ("m@c", "very low"), ("m@d", "a) {b}")] {
        project.edit("m", set_direction(key, words));
        let line = project.statement("m", key);
        assert_eq!((line.direction.as_deref(), line.data), (Some(words), vec![]));
    }
    assert_eq!(
        project.text("m"),
        "A (new): a [@a]\nA (low): b [@b]\n+ c [#direction: very low] [@c]\nA: d [#direction: \"a) {b}\"] [@d]\n"
    );
}

#[test]
fn an_inherited_piece_is_reworded_as_a_piece() {
    let mut project = over_the_boat();
    project.edit("m.a", set_text("m.a@dog", " past {cycle {{chased}} {it}}"));
    project.edit("m.a", SetNote { key: "m.a@missed".into(), note: Some("Sadly.".into()) });
    assert_eq!(
        project.bare("m"),
        "use a\n    reword @dog+ past {cycle {{a.chased}} {it}}\n    /// Sadly.\n    reword @missed+, and missed it.\ncall a\n"
    );
    project.edit("m.a", set_text("m.a@dog", " with {if chased {the dog} else {ease}}"));
    project.edit("m.a", revert("m.a@missed"));
    assert_eq!(project.bare("m"), "use a\ncall a\n");
}

#[test]
fn a_copy_keeps_its_blank_and_its_direction() {
    let mut project = over_the_boat();
    let moved = project.edit("m.a", Move { key: "m.a@dog".into(), to: after("m.a@missed") });
    assert!(project.bare("m").contains("        + with {if a.chased {the dog} else {ease}}\n"));
    let moved = project.edit("m.a", set_text(&moved, " on"));
    project.edit("m.a", revert(&moved));
    project.edit("m.a", set_speaker("m.a@ran", "Tom"));
    assert_eq!(
        project.bare("m"),
        "use a\n    reword @dog+ on\n    replace @ran\n        Tom (whispering): We ran\ncall a\n"
    );
}

#[test]
fn a_reword_may_cover_a_direction() {
    let mut project = over_the_boat();
    project.0.set_file("m.wag", "use a\n    reword @ran: Run! [#direction: loud]\n");
    assert_eq!(project.statement("m.a", "m.a@ran").direction.as_deref(), Some("loud"));
    project.edit("m.a", set_speaker("m.a@ran", "Tom"));
    assert_eq!(
        project.bare("m"),
        "use a\n    replace @ran\n        Tom: Run! [#direction: loud]\n"
    );
}

#[test]
fn pieces_that_lose_their_line_are_told_of() {
    for operation in [delete("m@ran"), Move { key: "m@ran".into(), to: end("m.shore") }] {
        let mut project = Project::one(BOAT);
        let told = project.told("m", operation);
        assert!(
            told.contains("These pieces stay") && told.contains("`+, and missed it.`"),
            "{told}"
        );
        assert!(project.text("m").contains("\nOda: So we swam."));
    }
    let mut project = Project::one(BOAT);
    assert_eq!(project.told("m", delete("m@dog")), "");
    assert!(project.text("m").contains("\n| So we swam."));
}

#[test]
fn a_link_leaves_after_the_last_piece() {
    let mut project = Project::one(BOAT);
    project.edit("m", link("m@ran", "m.shore"));
    assert!(project.text("m").contains("[@missed]\n-> shore\n"));
}

#[test]
fn pieces_can_be_extracted_from_under_their_line() {
    let mut project = Project::one(BOAT);
    project.edit("m", Extract { from: "m@dog".into(), to: "m@missed".into(), name: "how".into() });
    let text = project.bare("m");
    assert!(text.contains("[@ran]\ncall how\n| So") && text.contains("== how\n+ with {"), "{text}");
}
