//! Yack scripts of our own, imported and played.

#[path = "../common/mod.rs"]
mod common;

mod code;
mod flow;
mod menus;
mod messages;
mod model;
mod speech;

use chinwag_formats::{Imported, Input};

fn import_files(files: &[(&str, &str)]) -> Imported {
    let input = |&(path, text): &(&str, &str)| Input { path: path.into(), bytes: text.into() };
    chinwag_formats::import(&files.iter().map(input).collect::<Vec<_>>())
}

fn import(script: &str) -> Imported {
    import_files(&[("dock.yack", script)])
}

/// The script that a file becomes.
fn wag(script: &str) -> String {
    let imported = import(script);
    common::story(&imported);
    imported.sources[0].file.text.clone()
}

#[track_caller]
fn plays(script: &str, transcript: &str) {
    common::assert_plays(&common::story(&import(script)), transcript);
}

#[track_caller]
fn assert_has_rows(wag: &str, rows: &[&str]) {
    for row in rows {
        assert!(wag.lines().any(|it| it.trim() == *row), "no row `{row}` in:\n{wag}");
    }
}

#[test]
fn the_manuals_example_imports_as_shown() {
    let page = include_str!("../../../../docs/formats/yack.md");
    assert_eq!(wag(&common::fenced(page, "yack")), common::fenced(page, "wag"));
}

#[test]
fn a_file_imports_the_same_however_it_was_saved() {
    let clean =
        "=== start ===\n{ wave()\n  bow() }\nann: \"Olé\" [once] // hello\n1 \"Bye\" -> exit\n";
    let utf16 = "\u{feff}".encode_utf16().chain(clean.encode_utf16()).flat_map(u16::to_le_bytes);
    let variants = [
        format!("\u{feff}{clean}").into_bytes(),
        clean.replace('\n', "\r\n").into_bytes(),
        clean.replace('\n', "\r").into_bytes(),
        clean.replace('\n', " \t\n").into_bytes(),
        clean.replace("once", "Once").trim_end().into(),
        utf16.collect(),
    ];
    for bytes in variants {
        let imported = chinwag_formats::import(&[Input { path: "dock.YACK".into(), bytes }]);
        assert_eq!(imported.sources[0].file.text, wag(clean));
    }
}
