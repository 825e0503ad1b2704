//! How far a project file reaches on the disk.

use std::cell::Cell;
use std::path::Path;

use chinwag_formats::{Disk, Imported, Input, Options};

use super::{common, input, nodes};

/// Files that were named one by one, on a disk that counts the names it lists.
struct Named(Vec<Input>, Cell<usize>);

impl Disk for Named {
    fn folder_given(&self, _: &Path) -> Option<&Path> {
        None
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        let mut names = (&self.0[..]).list(folder);
        names.sort();
        names.dedup();
        self.1.set(self.1.get() + names.len());
        names
    }

    fn read(&self, root: &Path, path: &Path) -> Result<Option<Vec<u8>>, String> {
        (&self.0[..]).read(root, path)
    }
}

/// Imports a project in `home/game/Assets/P`, with these keys and other files.
fn import(keys: &str, others: &[(&str, &str)]) -> Imported {
    let mut files = vec![
        input("home/game/Assets/P/a.yarnproject", &format!("{{{keys}}}")),
        input("home/game/Assets/P/a.yarn", &nodes("Hi. #line:a")),
    ];
    files.extend(others.iter().map(|(path, text)| input(path, text)));
    let disk = Named(files, Cell::new(0));
    chinwag_formats::import_from(&disk.0[..1], &Options::default(), &disk)
}

fn naming(stem: &str) -> String {
    format!(
        r#""sourceFiles": ["a.yarn", "{stem}*.yarn"], "definitions": "{stem}.json",
        "localisation": {{"de": {{"strings": "{stem}.csv"}}}}"#
    )
}

fn import_with_files_at(written: &str, stem: &str, mark: &str) -> Imported {
    import(
        &naming(written),
        &[
            (&format!("{stem}.yarn"), "title: Diary\n---\nDear diary.\n===\n"),
            (&format!("{stem}.json"), "{}"),
            (&format!("{stem}.csv"), "id,text\nline:a,Hallo.\n"),
            (mark, ""),
        ],
    )
}

#[test]
fn each_outside_file_that_is_read_is_named() {
    for mark in ["home/game/ProjectSettings/x", "home/.git/HEAD", "home/nothing"] {
        let imported = import_with_files_at("../../d", "home/game/d", mark);
        common::assert_tells(
            &imported,
            &["warning … game/d.yarn is read", "game/d.json is read", "game/d.csv is read"],
        );
        assert_eq!(imported.sources.len(), 2);
    }
}

#[test]
fn a_path_that_is_absolute_or_leaves_the_game_is_not_followed() {
    for (written, stem, mark, told) in [
        ("/home/d", "/home/d", "x", "warning … is an absolute path"),
        (r"C:\\d", "home/game/Assets/P/C:/d", "x", "warning … is an absolute path"),
        (
            "../../../d",
            "home/d",
            "home/game/ProjectSettings/x",
            "warning … out of the Unity project",
        ),
        ("../../../d", "home/d", "home/game/.git", "warning … out of the repository"),
        ("../../../../../d", "../d", ".git/HEAD", "warning … out of the repository"),
    ] {
        let imported = import_with_files_at(written, stem, mark);
        common::assert_tells(&imported, &[told; 3]);
        assert_eq!((imported.sources.len(), imported.files.len()), (1, 1));
    }
}

#[test]
fn a_guid_is_not_sought_outside_the_game() {
    let keys = r#""localisation": {"de": {"strings": "unity:d1"}}"#;
    let mut files = vec![
        ("home/game/Assets/P/a.yarn.meta", ""),
        ("home/game/Assets/P.meta", ""),
        ("home/game/Assets.meta", ""),
        ("home/d.csv", "id,text\nline:a,Hallo.\n"),
        ("home/d.csv.meta", "guid: d1\n"),
    ];
    common::assert_tells(&import(keys, &files), &["home/d.csv is read"]);
    files.push(("home/game/.git/HEAD", ""));
    common::assert_tells(&import(keys, &files), &["no script or CSV has this guid"]);
}

#[test]
fn an_outside_file_of_another_kind_is_never_shown() {
    let strings = r#""localisation": {"de": {"strings": "../d.csv"}}"#;
    for (keys, name, text) in [
        (r#""definitions": "../*.json""#, "d.json", r#"{"note": "secret" oops}"#),
        (r#""definitions": "../d.json""#, "d.json", r#"["secret"]"#),
        (r#""sourceFiles": "../d.*""#, "d.json", "title: secret\n---\n"),
        (r#""sourceFiles": "../d.*""#, "d.yarn", "secret"),
        (strings, "d.csv", "secret,deadline:"),
        (strings, "d.csv", "id,text\n1,secret\n"),
        (strings, "d.csv", "id,text\nline:a,secret\0"),
    ] {
        let imported = import(keys, &[(&format!("home/game/Assets/{name}"), text)]);
        let told = format!("a.yarnproject:1 … error … {name} is outside the project's folder");
        common::assert_tells(&imported, &[&told]);
        assert!(imported.diagnostics[0].related.is_empty());
        assert!(!imported.diagnostics[0].message.contains("secret"));
    }
}

#[test]
fn the_search_for_translations_of_yarn_1_grows_as_the_scripts_do() {
    let listed = |count: usize| {
        let script =
            |n| input(&format!("g/Assets/Talk/s{n}.yarn"), &nodes(&format!("Hi. #line:{n}")));
        let mut files = Vec::from_iter((0..count).map(script));
        for n in 0..count {
            let meta = format!(
                "compilationStatus: 1\nlocalizations:\n- languageName: de\n  text: {{guid: c{n}}}\n"
            );
            files.extend([
                input(&format!("g/Assets/Talk/s{n}.yarn.meta"), &meta),
                input(&format!("g/Assets/s{n}.csv"), &format!("id,text\nline:{n},Hallo.\n")),
                input(&format!("g/Assets/s{n}.csv.meta"), &format!("guid: c{n}\n")),
            ]);
        }
        let disk = Named(files, Cell::new(0));
        let imported = chinwag_formats::import_from(&disk.0[..count], &Options::default(), &disk);
        assert_eq!(imported.files[0].1.matches("Hallo.").count(), count);
        disk.1.get()
    };
    assert!(listed(40) <= 2 * listed(20));
}

const GERMAN: &str = "language,id,text\nde,line:a,Hallo.\n";

fn has_german(imported: &Imported) -> bool {
    imported.files.iter().any(|(path, text)| path == "locales/de.po" && text.contains("Hallo."))
}

#[test]
fn strings_are_found_from_godots_root_and_in_any_letter_case() {
    for written in ["res://Assets/P/Loc/de.csv", "loc/DE.csv"] {
        let keys = format!(r#""localisation": {{"de": {{"strings": "{written}"}}}}"#);
        let imported = import(&keys, &[("home/game/Assets/P/Loc/de.csv", GERMAN)]);
        common::assert_tells(&imported, &[]);
        assert!(has_german(&imported), "{written}");
    }
}

#[test]
fn a_translation_that_nothing_names_is_told_of_or_else_is_bevys() {
    let english = ("home/game/Assets/P/en.csv", "language,id,text\nen-US,line:a,Hi.\n");
    let imported = import("", &[("home/game/Assets/P/Loc/de.csv", GERMAN), english]);
    common::assert_tells(&imported, &["de.csv:1:1: warning … `de` is left out"]);

    let disk = [input("a.yarn", &nodes("Hi. #line:a")), input("dialogue/de.strings.csv", GERMAN)];
    let imported = chinwag_formats::import_from(&disk[..1], &Options::default(), &&disk[..]);
    common::assert_tells(&imported, &[]);
    assert!(has_german(&imported));
}
