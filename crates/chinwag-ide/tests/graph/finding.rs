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
