use crate::support::*;

fn move_to(key: &str, to: Spot) -> Operation {
    Move { key: key.into(), to }
}

#[test]
fn moves_a_statement_with_its_comments_block_and_branches() {
    let mut project =
        Project::one("== start\n// Why.\nif true [@if]\n    end\nelse\n    return\n* A [@a]\n");
    project.edit("m", move_to("m@if", end("m@a")));
    assert_eq!(
        project.text("m"),
        "== start\n* A [@a]\n    // Why.\n    if true [@if]\n        end\n    else\n        return\n"
    );
    project.refuses("m", move_to("m@a", end("m@if")), "into itself");
}

#[test]
fn a_moved_line_keeps_its_id_and_speaker() {
    let mut project = Project::one("== start\nAnn: A [@a]\n| B\n\n== next\nBo: C [@c]\n");
    let key = project.graph("m").nodes[0].statements[1].key.clone();
    assert_eq!(project.edit("m", move_to(&key, after("m@c"))), key);
    assert_eq!(project.bare("m"), "== start\nAnn: A [@a]\n\n== next\nBo: C [@c]\nAnn: B\n");
}

#[test]
fn reorders_sections() {
    let old = "== start\nend\n\n== b\nreturn\n";
    let mut project = Project::one(old);
    project.edit("m", move_to("m.b", before("m.start")));
    assert_eq!(project.text("m"), "== b\nreturn\n\n== start\nend\n");
    project.edit("m", move_to("m.b", after("m.start")));
    assert_eq!(project.text("m"), old);
}
