use crate::support::*;

#[test]
fn links_relinks_and_unlinks() {
    let mut project = Project::one("== start\n* A [@a]\nAnn: B [@b]\n\n== next\nAnn: C\n");
    project.edit("m", link("m@a", "m.next"));
    let jump = project.edit("m", link("m@b", "m.next"));
    assert_eq!(
        project.bare("m"),
        "== start\n* A -> next [@a]\nAnn: B [@b]\n-> next\n\n== next\nAnn: C\n"
    );
    let line = project.graph("m").nodes[1].statements[0].key.clone();
    let jump = project.edit("m", link(&jump, &line));
    assert_eq!(project.graph("m").edges[1].target, line);
    project.edit("m", Unlink { key: jump });
    project.edit("m", Unlink { key: "m@a".into() });
    assert_eq!(project.bare("m"), "== start\n* A [@a]\nAnn: B [@b]\n\n== next\nAnn: C\n");
}

#[test]
fn a_link_from_a_conditional_line_is_in_its_block() {
    let mut project = Project::one("== start\nAnn: B [once] [@b]\n");
    project.edit("m", link("m@b", "m.start"));
    assert_eq!(project.text("m"), "== start\nAnn: B [once] [@b]\n    -> start\n");
}

#[test]
fn links_into_a_use_between_two_and_out_again() {
    let mut project = Project::of(&[
        ("a.wag", "== start\nAnn: A [@a]\n\n== more\n* B [@b]\n"),
        ("m.wag", "use a as x\nuse a as y\n\n== start\n"),
    ]);
    project.edit("m", link("m.start", "m.x@a"));
    project.edit("m", link("m.x", "m.y.more"));
    project.edit("m.y", link("m.y@b", "m.x"));
    project.edit("m.y", link("m.y@b", "m.start"));
    assert_eq!(
        project.text("m"),
        "use a as x\n    after @a\n        -> y.more\nuse a as y\n    redirect @b -> start\n\n== start\n-> x@a\n"
    );
    let graph = project.graph("m");
    let ends: Vec<_> = graph.edges.iter().map(|edge| (&*edge.from, &*edge.to)).collect();
    assert_eq!(ends, [("m.start", "m.x"), ("m.x", "m.y"), ("m.y", "m.start")]);
    for edge in graph.edges {
        project.edit("m", Unlink { key: edge.statement });
    }
    assert_eq!(project.text("m"), "use a as x\nuse a as y\n\n== start\n");
}
