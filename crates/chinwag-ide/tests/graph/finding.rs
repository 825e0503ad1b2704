use crate::support::*;

#[test]
fn searches_words_speakers_names_and_ids() {
    let project = Project::ferry();
    let keys =
        |query| Vec::from_iter(project.0.search(query, 9).into_iter().map(|hit| hit.place.key));
    assert_eq!(keys("GERALD eel"), ["tib.shop@pitch"]);
    assert_eq!(keys("maud hurry"), ["maud@qspwv48l"]);
    assert_eq!(keys("@bribe"), ["tib@bribe"]);
    assert!(keys("confession").contains(&"maud.confession".into()));
    assert_eq!((keys(" ").len(), keys("e").len()), (0, 9));
}

#[test]
fn finds_the_view_for_a_position_of_the_runtime() {
    let project = Project::ferry();
    let added = project.0.locate("tib@mj5mg5nc").unwrap();
    assert_eq!((added.view, added.node.as_deref()), (view("tib.shop"), Some("tib.shop.start")));
    assert_eq!(project.0.locate("maud@>show_draft").unwrap().key, "maud@show_draft");
    assert_eq!(project.0.locate("tib@>rumours>@thief").unwrap().key, "tib.rumours@thief");
    assert_eq!(project.0.locate("tib@nothing"), None);
}

#[test]
fn maps_offsets_to_statements_and_back() {
    let project = Project::ferry();
    for path in ["maud", "tib.shop"] {
        for statement in statements(&project.graph(path)) {
            let (file, range) = project.0.range_of(&statement.key).unwrap();
            let found = project.0.locate_offset(Some(&view(path)), file, range.end as u32).unwrap();
            assert_eq!((&found.key, found.view), (&statement.key, view(path)));
        }
    }
    let note = project.text("maud").find("mailbag").unwrap() as u32;
    assert_eq!(project.0.locate_offset(None, "maud.wag", note).unwrap().key, "maud@cd350wjw");
}

#[test]
fn searches_all_of_a_row_however_it_is_typed() {
    let long = "Far away and long ago, beyond the seven hills and the seven seas, lay a needle.";
    let project = Project::one(&format!(
        "var wary = true\n/// Hoarse.\nAnn: The Waste’s wide. [if wary] [@a]\n: {long} [@b]\n"
    ));
    let texts = |query| Vec::from_iter(project.0.search(query, 9).into_iter().map(|it| it.text));
    for query in ["ann wary", "waste's", "Waste’s", "hoarse"] {
        assert!(texts(query).concat().ends_with("[if wary] /// Hoarse."), "{query}");
    }
    assert_eq!(texts("needle"), ["…d the seven seas, lay a needle."]);
}

#[test]
fn finds_every_use_of_a_name_and_no_other_word() {
    let project = Project::of(&[
        ("a.wag", "var n = 0\n: n [@word]\n: {n} {n} [@a]\n-> hub [if n > 0]\n== hub\n"),
        ("m.wag", "use a\n    remove @a\nvar n = 1\nset n = a.n\nset n = 2\n-> a.hub\n"),
    ]);
    let lines = |key| {
        let hits = project.0.uses_of(key, 9).into_iter();
        Vec::from_iter(hits.map(|it| format!("{}:{}", it.place.file, it.place.line))).join(" ")
    };
    assert_eq!(lines("a#1"), "a.wag:3 a.wag:4 m.wag:4");
    assert_eq!(lines("a.hub"), "a.wag:4 m.wag:6");
    assert_eq!(lines("m.a@a"), "m.wag:2");
    assert_eq!(lines("m.a"), "m.wag:4 m.wag:6");
}
