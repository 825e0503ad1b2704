use chinwag_formats::Format;
use chinwag_formats::strife::model::{Dialect, Item, Log, Rules, Special, Target};

use crate::{INN, SHOP, assert_holds, input, read, read_clean};

fn told(text: &str) -> String {
    read(&[input("a.txt", text)]).1
}

/// The messages about these rows, which start on line 3, inside a page.
fn told_of_page(namespace: &str, rows: &str) -> String {
    let actor = if namespace == "Strife" { "actor" } else { "id" };
    told(&format!(
        "namespace = \"{namespace}\";\nconversation {{ {actor} = 1; page {{\n{rows}\n}} }}"
    ))
}

#[test]
fn every_key_is_kept() {
    let script = read_clean(&[input("inn.txt", INN)]).remove(0);
    assert_eq!((script.dialect, script.rules), (Dialect::Gzsdf, Rules::GzDoom));
    let class = |name: &str| Item::Class(name.into());
    let inn = &script.conversations[0];
    assert_eq!((&inn.actor, inn.id), (&Some(class("Innkeeper")), Some(16)));
    let page = &inn.pages[0];
    let texts = [&inn.menu_class, &page.label, &page.name, &page.goodbye, &page.userstring];
    assert_eq!(texts, ["InnMenu", "Door", "Maud", "Night.", "warm"]);
    assert_eq!(page.dialog, "A \u{1c}froom\u{1c}-?\nCafé\nis extra.");
    assert_eq!((&page.drop, page.if_items[0].amount), (&Some(class("Ladle")), -1));
    assert_eq!(page.link.as_ref().unwrap().target, Target::Label("bed".into()));

    let [yes, no] = &page.choices[..] else { panic!("two choices") };
    assert_eq!(yes.log, Some(Log::Text("Sleep at the inn.".into())));
    assert_eq!((&yes.special, yes.args), (&Some(Special::Number(80)), [3, 0, 0, 0, -1]));
    let needs =
        [&yes.costs, &yes.requires, &yes.excludes].map(|it| (it[0].item.clone(), it[0].amount));
    assert_eq!(needs, [(class("Coin"), 8), (class("Boots"), 2), (class("Fleas"), -1)]);
    assert_eq!((yes.closes, yes.next.as_ref().unwrap().place.line()), (false, 15));
    assert_eq!((no.closes, &no.next.as_ref().unwrap().target), (true, &Target::Number(2)));
    assert_eq!(no.special, Some(Special::Name("Door_Open".into())));
}

#[test]
fn a_file_reads_alike_however_it_is_saved() {
    let clean = INN.replace("\\xe9", "é");
    let utf16 = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let saved: [Vec<u8>; 5] = [
        clean.replace('\n', "\r").into(),
        format!("\u{feff}{}", clean.replace('\n', "\r\n")).into(),
        format!("\n\n{clean}\0\u{1a}").into(),
        encoding_rs::WINDOWS_1252.encode(&clean).0.into(),
        utf16,
    ];
    for bytes in saved {
        assert_eq!(Format::of("any.name", &bytes), Some(Format::Strife));
        let (scripts, _) = read(&[input("any.name", bytes)]);
        let dialog = &scripts[0].conversations[0].pages[0].dialog;
        assert!(dialog.ends_with("Café\nis extra."), "{dialog}");
    }
}

#[test]
fn a_fragment_is_read_in_the_namespace_that_fits() {
    for (text, dialect) in [(SHOP, Dialect::Usdf), (INN, Dialect::Gzsdf)] {
        let fragment = &text[text.to_lowercase().find("conversation").unwrap()..];
        let (scripts, told) = read(&[input("part.txt", fragment)]);
        assert_eq!((scripts[0].dialect, told.lines().count()), (dialect, 1), "{told}");
        assert_holds(&told, "part.txt:1:1: warning: the file opens with no namespace");
    }
}

#[test]
fn what_the_engine_passes_over_is_a_warning() {
    for (namespace, row, wanted) in [
        ("ZDoom", "dialogue = \"Hi\";", "did you mean `dialog`?"),
        ("GZDoom", "choice { next = 2; }", "did you mean `nextpage`?"),
        ("ZDoom", "closedialog = true;", "did you mean to put it directly in a `choice`?"),
        ("ZDoom", "ifitem { item = \"A\"; cost = 1; }", "did you mean `amount`?"),
        ("ZDoom", "pagename = \"a\";", "`namespace = \"GZDoom\";`"),
        ("Strife", "goodbye = \"Bye\";", "`goodbye` is an extension"),
        ("ZDoom", "link = \"a\";", "this `link` is not a page's number"),
        ("Strife", "drop = \"Coin\";", "class names need"),
        ("Strife", "link = 99999999999;", "this `link` is not"),
        ("ZDoom", "choice { arg0 = ?; }", "this `arg0` is not a whole number"),
        ("Strife", "choice { log = \"Go home\"; }", "not the name of a log"),
        ("ZDoom", "name = \"A\"; name = \"B\";", "`name` is given twice"),
    ] {
        let told = told_of_page(namespace, row);
        assert!(told.starts_with("a.txt:3:") && told.lines().count() == 1, "{told}");
        assert_holds(&told, ": warning: ");
        assert_holds(&told, wanted);
    }
}

#[test]
fn a_stray_block_closes_the_block_around_it() {
    let unclosed = "choice { text = \"A\";\nchoice { text = \"B\"; }\nchoice { text = \"C\"; }";
    let told = told_of_page("ZDoom", unclosed);
    assert_holds(&told, "a.txt:4:1: warning: `choice` does not belong directly in a `choice`");
    assert_holds(&told, "A `}` may be missing above");

    let told = told_of_page("ZDoom", "choice { cots { amount = 1; } text = \"A\"; }");
    assert_eq!(told.lines().count(), 1, "{told}");
    assert_holds(&told, "a.txt:3:10: error: `cots` is not a key");
    assert_holds(&told, "did you mean `cost`?");
}

#[test]
fn a_syntax_error_names_its_line() {
    for (rows, wanted) in [
        ("name = \"A\"\ndialog = \"B\";", "3:8: error: a `;` is missing"),
        ("name = \"A;\ndialog = \"B\";", "3:8: error: this text runs over several lines"),
        ("name = \"A;", "3:8: error: this text is never closed"),
        ("name = “A”;", "3:8: error: this quotation mark"),
        ("name\u{a0}= \"A\";", "3:5: error: there is an invisible character"),
        ("name = ;", "3:1: error: this key has no value"),
        ("name \"A\";", "3:1: error: a key needs `=`"),
        ("/* name", "3:1: error: this comment is never closed"),
        ("choice {", "2:1: error: this `conversation` is never closed"),
        ("}", "4:3: error: this `}` closes no block"),
    ] {
        assert_holds(&told_of_page("ZDoom", rows), wanted);
    }
    assert_holds(&told("namespace = \"ZDom\";"), "did you mean \"ZDoom\"?");
}

#[test]
fn a_file_with_a_damaged_opening_is_still_known() {
    assert_eq!(Format::of("a.txt", format!("oops {INN}").as_bytes()), Some(Format::Strife));
    assert_eq!(Format::of("a.txt", b"A conversation about namespaces."), None);
}

#[test]
fn floods_are_cut_short() {
    assert_holds(&told_of_page("ZDoom", &"a {".repeat(100_000)), "3:1: error: `a` is not a key");
    let told = told_of_page("ZDoom", &"a = 1;".repeat(1_000));
    assert_holds(&told, "800 more messages are left out");
    assert_eq!(told.lines().count(), 201);
}
