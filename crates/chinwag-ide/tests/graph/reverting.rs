use crate::support::*;

const A: &str = "== start\nAnn: Hi. [@hi]\n* Ask [@ask]\n    Ann: Answer. [@answer]\n* Go [@go]\n    Ann: Bye. [@bye]\n";
const M: &str = "use a\n\n== start\n-> a\n";

fn project() -> Project {
    Project::of(&[("a.wag", A), ("m.wag", M)])
}

fn overrides(project: &Project) -> String {
    let bare = project.bare("m");
    Vec::from_iter(bare.lines().filter_map(|line| line.strip_prefix("    "))).join("\n")
}

/// As the arrow on a row's tag does.
fn by_tag(project: &Project, key: &str) -> Operation {
    revert(&project.statement("m.a", key).layers[0].key)
}

fn once(key: &str) -> Operation {
    SetOnce { key: key.into(), once: Some(OnceMark::default()) }
}

#[test]
fn an_added_row_goes_alone() {
    let mut project = project();
    let one = project.edit("m.a", line(after("m.a@hi"), "Bo", "One."));
    let two = project.edit("m.a", line(after(&one), "Bo", "Two."));
    project.edit("m.a", by_tag(&project, &two));
    assert_eq!(overrides(&project), "after @hi\n    Bo: One.");
    project.edit("m.a", revert(&one));
    assert_eq!(project.text("m"), M);
}

#[test]
fn a_once_mark_goes_and_leaves_the_reword_inside_as_it_was() {
    let mut project = project();
    project.edit("m.a", set_text("m.a@answer", "Pass."));
    let reworded = project.text("m").to_owned();
    for is_by_tag in [true, false] {
        let copy = project.edit("m.a", once("m.a@ask"));
        project.edit("m.a", if is_by_tag { by_tag(&project, &copy) } else { revert(&copy) });
        assert_eq!(project.text("m"), reworded);
    }
}

#[test]
fn a_once_mark_goes_and_leaves_what_was_added_inside() {
    let mut project = project();
    let copy = project.edit("m.a", once("m.a@ask"));
    project.edit("m.a", line(end(&copy), "Bo", "More."));
    assert!(project.told("m.a", revert(&copy)).contains("stay"));
    assert_eq!(
        overrides(&project),
        "replace @ask\n    * Ask\n        Ann: Answer.\n        Bo: More."
    );
    assert!(project.told("m.a", revert(&copy)).contains("`Bo: More.`"));
    assert_eq!(project.text("m"), M);
}

#[test]
fn a_speaker_goes_back_and_new_words_stay() {
    let mut project = project();
    let copy = project.edit("m.a", set_speaker("m.a@hi", "Bo"));
    assert_eq!(project.edit("m.a", by_tag(&project, &copy)), "m.a@hi");
    assert_eq!(project.text("m"), M);

    project.edit("m.a", set_text("m.a@hi", "Yo."));
    let copy = project.edit("m.a", set_speaker("m.a@hi", "Bo"));
    project.edit("m.a", by_tag(&project, &copy));
    assert_eq!(overrides(&project), "reword @hi: Yo.");
}

#[test]
fn a_moved_row_goes_back_from_either_end() {
    let mut project = project();
    let raise = || Move { key: "m.a@go".into(), to: before("m.a@ask") };
    for is_by_copy in [true, false] {
        let copy = project.edit("m.a", raise());
        assert!(project.is_formatted("m"));
        project.edit("m.a", by_tag(&project, if is_by_copy { &copy } else { "m.a@go" }));
        assert_eq!(project.text("m"), M);
    }
    let copy = project.edit("m.a", raise());
    project.edit("m.a", set_text(&copy, "Leave"));
    project.edit("m.a", revert(&copy));
    assert_eq!(overrides(&project), "reword @go: Leave");

    let copy = project.edit("m.a", raise());
    project.edit("m.a", once(&copy));
    project.edit("m.a", revert(&copy));
    assert_eq!(overrides(&project), "replace @go\n    * Leave [once]\n        Ann: Bye.");
}

#[test]
fn reverting_a_use_lists_what_goes() {
    let mut project = project();
    project.edit("m.a", set_text("m.a@hi", "Yo."));
    project.edit("m.a", line(after("m.a@bye"), "Bo", "Wait."));
    let told = project.told("m", revert("m.a"));
    assert!(told.contains("Yo.") && told.contains("Wait."), "{told}");
}

#[test]
fn a_reverted_redirect_leaves_no_id_on_its_target() {
    let m = "use a\n\n== start\n-> a\n\n== more\nBo: One.\nBo: Two.\nend\n";
    let mut project = Project::of(&[("a.wag", A), ("m.wag", m)]);
    for target in project.graph("m").nodes[1].statements.to_vec() {
        project.edit("m.a", link("m.a@go", &target.key));
        project.edit("m.a", revert("m.a@go"));
        assert_eq!(project.text("m"), m);
    }
}
