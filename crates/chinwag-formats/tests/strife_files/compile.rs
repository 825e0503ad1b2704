use chinwag_formats::strife::{self, model::Layout};

use crate::{INN, assert_holds, input, shown};

/// Whether these rows, which start on line 3, compile inside a page; and the messages.
fn attempt(rows: &str, layout: Layout) -> (bool, String) {
    let text =
        format!("namespace = \"Strife\";\nconversation {{ actor = 1; page {{\n{rows}\n}} }}");
    let (bytes, told) = strife::compile(&input("a.usdf", text), layout);
    (bytes.is_some(), shown(&told))
}

#[track_caller]
fn assert_refused(rows: &str, layout: Layout, wanted: &str) {
    let (is_made, told) = attempt(rows, layout);
    let place = format!("a.usdf:{}:", rows.lines().count() + 2);
    assert!(!is_made && told.starts_with(&place), "{rows}\n{told}");
    assert_holds(&told, wanted);
}

#[test]
fn each_text_has_its_longest() {
    let on_page = [("name", 15), ("dialog", 319), ("voice", 8), ("panel", 8)].map(|it| (it, false));
    let on_choice = [("text", 31), ("yesmessage", 79), ("nomessage", 79)].map(|it| (it, true));
    for ((key, room), is_choice) in on_page.into_iter().chain(on_choice) {
        let rows = |length| {
            let row = format!("{key} = \"{}\";", "A".repeat(length));
            if is_choice { format!("choice {{\n{row} }}") } else { row }
        };
        assert_eq!(attempt(&rows(room), Layout::Retail), (true, String::new()));
        assert_refused(&rows(room + 1), Layout::Retail, "shorten it by 1");
    }
}

#[test]
fn what_a_lump_cannot_hold_is_an_error_at_its_line() {
    let costs = format!("choice {{\n{}}}", "\ncost { item = 1; amount = 0; }".repeat(4));
    for (rows, wanted) in [
        (&*"choice { text = \"A\"; }\n".repeat(6), "holds 5 of `choice`, and this has 6"),
        (&*"ifitem { item = 1; }\n".repeat(4), "holds 3 of `ifitem`"),
        (&*costs, "holds 3 of `cost`"),
        ("ifitem { item = 1;\namount = 2; }", "not how many"),
        ("choice {\nspecial = 80; }", "cannot run a special"),
        ("choice {\nrequire { item = 1; } }", "`require` is an extension"),
        ("goodbye = \"Bye\";", "`goodbye` is an extension"),
        ("choice { giveitem = \"Coin\"; }", "is not a whole number"),
        ("dialogue = \"Hi\";", "did you mean `dialog`?"),
        ("dialog = \"\\cfHi\";", "no colour codes"),
        ("dialog = \"Привет\";", "cannot hold 'П'"),
        ("dialog = \"A\\0B\";", "cannot hold '\\0'"),
    ] {
        assert_refused(rows, Layout::Retail, wanted);
    }
    for row in ["panel = \"A\";", "link = 1;", "ifitem { item = 1; }", "voice = \"QUILL\";"] {
        assert_refused(row, Layout::Teaser, "the teaser's layout");
    }
    for (text, wanted) in [
        (INN, "2:13: error: only the Strife namespace"),
        ("namespace = \"Strife\";\ninclude = \"B\";", "2:1: error: a binary lump can include"),
        (
            "namespace = \"Strife\";\nconversation { page {} }",
            "2:1: error: this conversation has no",
        ),
    ] {
        assert_holds(&shown(&strife::compile(&input("a", text), Layout::Retail).1), wanted);
    }
}

#[test]
fn what_vanilla_plays_differently_is_a_warning() {
    for (row, wanted) in [
        ("choice { cost { item = 168; } }", "always met"),
        ("choice { cost { item = 168; amount = 5; } }", "always shows the first cost"),
        ("choice { giveitem = 0; }", "neither this choice nor those after it"),
        ("choice { nextpage = 256; }", "past the 255th"),
        ("dialog = \"Café\";", "font has no `é`"),
    ] {
        let (is_made, told) = attempt(row, Layout::Retail);
        assert!(is_made, "{told}");
        assert_holds(&told, wanted);
    }
}
