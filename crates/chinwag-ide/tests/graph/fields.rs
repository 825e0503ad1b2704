use crate::support::*;

#[test]
fn changes_only_the_bytes_that_differ() {
    let mut project = Project::one("\u{feff}// Hi\r\n* Go [@a]\r\n\tAnn:  Good day.  [#x] [@b]");
    let change = project.attempt(&view("m"), &set_text("m@b", "Good night.")).unwrap();
    assert_eq!((change.edits.len(), &*change.edits[0].text), (1, "night"));
    assert_eq!(project.text("m"), "\u{feff}// Hi\r\n* Go [@a]\r\n\tAnn:  Good night.  [#x] [@b]");
}

#[test]
fn rewording_keeps_unstamped_ids_even_of_twins() {
    let mut project = Project::one("Ann: Hi.\nAnn: Hi.\n");
    let keys = |project: &Project| {
        Vec::from_iter(statements(&project.graph("m")).iter().map(|it| it.key.clone()))
    };
    let old = keys(&project);
    assert_eq!(project.edit("m", set_text(&old[0], "Bye.")), old[0]);
    assert_eq!(keys(&project), old);
}

#[test]
fn typed_words_stay_words() {
    let mut project = Project::one("global n = 1\n* A [@a]\nAnn: B [@b]\n");
    for text in [
        "x [once]",
        "[Laughs]",
        "go -> start",
        "a\n== b\n* c",
        "C:\\new\\",
        "{n} <b>x</b> [if]",
        "-> {n}",
        "// no",
        "\\{n}",
    ] {
        for key in ["m@a", "m@b"] {
            project.edit("m", set_text(key, text));
            let statement = project.statement("m", key);
            assert_eq!((&*statement.text, statement.once, statement.target), (text, None, None));
            assert_eq!(project.text("m").lines().count(), 3);
        }
    }
    project.edit("m", set_text("m@b", "<sigh> :-{"));
    assert!(project.text("m").contains("Ann: \\<sigh> :-\\{ [@b]"));
    project.refuses("m", set_text("m@b", "{gold}"), "gold");
    project.refuses("m", set_text("m@b", " "), "needs some words");
}

#[test]
fn a_new_speaker_leaves_the_next_lines_theirs() {
    let mut project = Project::one("Ann: A [@a]\n| B [@b]\n| C [@c]\n");
    project.edit("m", set_speaker("m@a", "old man"));
    assert_eq!(project.text("m"), "\"old man\": A [@a]\nAnn: B [@b]\nAnn: C [@c]\n");
    project.edit("m", set_speaker("m@b", "player"));
    project.edit("m", SetSpeaker { key: "m@c".into(), speaker: None });
    assert_eq!(project.text("m"), "\"old man\": A [@a]\nplayer: B [@b]\n: C [@c]\n");
}

#[test]
fn sets_and_clears_attributes_and_notes() {
    let old = "global n = 1\n* A [#k] [@a]\n";
    let (mut project, key) = (Project::one(old), || "m@a".to_owned());
    project.edit(
        "m",
        SetOnce { key: key(), once: Some(OnceMark { shown: true, per: Some(OncePer::Talk) }) },
    );
    project.edit("m", SetNeeds { key: key(), needs: Some("n < 3".into()) });
    project.edit("m", set_condition("m@a", "n > 0"));
    project.edit("m", SetNote { key: key(), note: Some("One\nTwo".into()) });
    assert_eq!(
        project.text("m"),
        "global n = 1\n/// One\n/// Two\n* A [if n > 0] [needs n < 3] [once shown per talk] [#k] [@a]\n"
    );
    project.refuses("m", set_condition("m@a", "true] [say"), "not one condition");
    project.edit("m", SetOnce { key: key(), once: None });
    project.edit("m", SetNeeds { key: key(), needs: None });
    project.edit("m", set_condition("m@a", ""));
    project.edit("m", SetNote { key: key(), note: None });
    assert_eq!(project.text("m"), old);
}

#[test]
fn edits_around_errors_and_mends_them() {
    let mut project = Project::one("Ann: A [@a]\nwhat is this\n");
    project.attempt(&view("m"), &set_text("m@a", "B")).unwrap();
    project.edit("m", set_text("m#2", "end"));
    assert_eq!(project.text("m"), "Ann: B [@a]\nend\n");
}

#[test]
fn renames_a_section_and_its_links() {
    let mut project = Project::one("== start\n-> hub\n\n== hub\n");
    let rename = |name: &str| Rename { key: "m.hub".into(), name: name.into() };
    project.refuses("m", rename("start"), "already");
    assert_eq!(project.edit("m", rename("the yard")), "m.the_yard");
    assert_eq!(project.bare("m"), "== start\n-> the_yard\n\n== the_yard [was hub]\n");
}

#[test]
fn shows_no_needless_backslash_and_says_how_to_type_marks() {
    let mut project = Project::one("* A [@a]\n");
    for text in ["<sigh> :-{", "*sigh* Fine.", "a < b"] {
        assert_eq!(project.told("m", set_text("m@a", text)), "");
        assert_eq!(project.statement("m", "m@a").text, text);
    }
    project.refuses("m", set_text("m@a", "say {hello}"), "type `\\{`");
    assert!(project.told("m", set_text("m@a", "line<br/>break")).contains("type `\\<br/>`"));
    assert_eq!(project.told("m", choice(after("m@a"), "and<br/>again")), "");
}
