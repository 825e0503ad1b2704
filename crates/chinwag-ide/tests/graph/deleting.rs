use crate::support::*;

#[test]
fn deletes_a_statement_with_its_note_and_block() {
    let mut project = Project::one("// Kept.\n/// Gone.\nAnn: A [@a]\n    end\n| B [@b]\n");
    project.edit("m", delete("m@a"));
    assert_eq!(project.text("m"), "// Kept.\nAnn: B [@b]\n");
}

#[test]
fn deletes_a_section_and_its_links_but_not_its_declarations() {
    let mut project = Project::one(
        "== start\n* A [sic] -> b [@a]\ncall b\n\n== b\nend\n\n== c\nreturn\nvar n = 1\n",
    );
    project.edit("m", delete("m.b"));
    project.edit("m", delete("m.c"));
    assert_eq!(project.text("m"), "== start\n* A \\[sic] [@a]\n\nvar n = 1\n");
}

#[test]
fn refuses_to_break_what_refers_to_it() {
    let mut project = Project::ferry();
    project.refuses("topics/shop", delete("topics/shop@pitch"), "crake.wag");
    project.refuses("tib", delete("tib.barrel"), "visits(barrel)");
    project.refuses("maud", delete("maud@sr5g2kfs"), "nothing under `if not read_draft`");
    project.refuses("maud", delete("tib@bribe"), "belongs to `tib`");
}

#[test]
fn deletes_a_use_and_its_links() {
    let mut project = Project::ferry();
    project.edit("maud", delete("maud.rumours"));
    assert!(!project.text("maud").contains("rumours"));
    assert!(project.is_formatted("maud"));
}

#[test]
fn says_what_else_goes() {
    let mut project = Project::one(
        "var n = 0\n== start\n/// Why.\n-> b [if n > 0]\n* A -> b [@a]\nif n > 1 [@if]\n    : X [@x]\nelse\n    : Y [@y]\n: Z [@z]\n\n== b\n-> b\n",
    );
    assert_eq!(project.told("m", delete("m@z")), "");
    assert_eq!(
        project.told("m", delete("m.b")),
        "These led to it, and are deleted too: `-> b [if n > 0]` (line 4, with its note).\n\
         These choices led to it, and now lead nowhere: `* A -> b` (line 5)."
    );
    assert!(project.told("m", delete("m@y")).contains("`else`"));
    assert!(project.told("m", delete("m@if")).contains("`: X`"));
}
