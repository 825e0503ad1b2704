//! What belongs to an option, and which options make one menu.

use super::{assert_plays, common, import, import_as, input, nodes};

#[test]
fn the_first_row_of_a_body_sets_its_depth() {
    assert_plays("-> A\n    a\n  -> B\n-> C", "* A | B | C");
    assert_plays("-> A\n    a\n  after\n-> B", "* A\n> 0\n: a\n: after\n* B");
}

#[test]
fn an_empty_row_or_a_comment_at_the_margin_ends_a_body() {
    for gap in ["", "// Hm."] {
        let body = format!("-> A\n-> B\n    b\n{gap}\n    after");
        assert_plays(&body, "* A | B\n> 0\n: after\nend");
        assert_plays(&body.replace('\n', "\r\n"), "* A | B\n> 0\n: after\nend");
        assert_plays(&format!("-> A\n-> B\n    b\n    {gap}\n    more"), "* A | B\n> 0\nend");
    }
    assert_plays("-> A\n\n  <<if true>>\nafter\n<<endif>>", "* A\n> 0\n: after");
    let cut = import("-> A\n    <<if true>>\n\n    <<endif>>");
    common::assert_tells(&cut, &["a.yarn:4:5: error … never closed"]);
}

#[test]
fn an_empty_row_parts_menus_only_where_yarn_sees_it() {
    assert_plays("-> A\r\n\r\n-> B", "* A\n> 0\n* B");
    assert_plays("-> A\n    a\n\n-> B", "* A\n> 0\n: a\n* B");
    assert_plays("-> A\n// Hm.\n\n-> B", "* A | B");
    assert_plays("-> A\n  -> B\n    b\n  \n  -> C", "* A\n> 0\n* B | C");
}

#[test]
fn before_2_3_only_indentation_parts_menus() {
    let body = "-> A\n\n    a\n\n-> B\n<<if true>>\n  -> C\n\n  -> D\n  <<endif>>";
    let guid = "1".repeat(32);
    let disk = [
        input("a.yarn", &nodes(body)),
        input("a.yarn.meta", &format!("guid: {guid}\n")),
        input("p.yarnproject.meta", &format!("  sourceScripts:\n  - {{guid: {guid}}}\n")),
    ];
    let project = [input("p.yarnproject", "title: Program\n---\n===\n")];
    let early = chinwag_formats::import_from(&project, &Default::default(), &&disk[..]);
    common::assert_plays(&common::story(&early), "> start a\n* A | B\n> 1\n* C\n> 0\n* D");
    common::assert_plays(&common::story(&import_as(2, body)), "> start a\n* A");
}
