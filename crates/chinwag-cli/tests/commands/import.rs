use crate::Folder;

pub const DOCK: &str = "=== start ===\npilot: \"All aboard.\"\n-> exit\n";

#[test]
fn an_import_is_stamped_and_plays_as_the_foreign_file_does() {
    let folder = Folder::with(&[("old/dock.yack", DOCK), ("old/pier.YACK", DOCK)]);
    folder.run(0, "import old -o g");
    folder.run(0, "fmt g --check");
    folder.run(0, "build old -o old.wagc");
    for path in ["g", "old", "old.wagc", "old/pier.YACK"] {
        assert_eq!(folder.opening(&format!("{path} --at pier")), "All aboard.");
    }
}

#[test]
fn files_are_overwritten_only_by_force() {
    let folder =
        Folder::with(&[("dock.yack", DOCK), ("pier.yack", DOCK), ("g/pier.wag", ": Mine.")]);
    folder.run(1, "import dock.yack pier.yack -o g").tells(&["g/pier.wag", "--force"]);
    assert!(folder.read("g/pier.wag") == ": Mine." && !folder.path("g/dock.wag").exists());
    folder.run(0, "import dock.yack pier.yack -o g --force");
    assert!(folder.read("g/pier.wag").contains("All aboard."));
}

#[test]
fn a_forced_import_keeps_what_belongs_to_the_other_scripts() {
    let folder = Folder::with(&[("g/notes.txt", "")]);
    let import = |name: &str, german: &str| {
        let project = r#"{"projectFileVersion": 2, "sourceFiles": ["*.yarn"], "baseLanguage": "en",
            "localisation": {"de": {"strings": "de.csv"}}}"#;
        folder.write(&format!("{name}/game.yarnproject"), project);
        let script = format!("title: {name}\n---\nAnn: Hello. #line:{name}\n===\n");
        folder.write(&format!("{name}/{name}.yarn"), script);
        folder.write(
            &format!("{name}/de.csv"),
            format!("language,id,text\nde,line:{name},Ann: {german}\n"),
        );
        folder.run(0, &format!("import {name} -o g --force"));
    };
    import("dock", "Moin.");
    let settings = format!("# Ours.\n{}", folder.read("g/chinwag.toml"));
    folder.write("g/chinwag.toml", &settings);
    import("pier", "Hallo.");
    import("pier", "Servus.");
    assert_eq!(folder.read("g/chinwag.toml"), settings);
    assert_eq!(folder.opening("g --lang de --at dock"), "Moin.");
    assert_eq!(folder.opening("g --lang de --at pier"), "Servus.");
}

#[test]
fn an_error_points_into_the_foreign_file_and_nothing_is_written() {
    let folder = Folder::with(&[("dock.yack", DOCK), ("bad.yack", "=== start ===\npilot: \"Oh\n")]);
    folder.run(1, "import dock.yack bad.yack -o g").tells(&["bad.yack:2:"]);
    assert!(!folder.path("g").exists());
}

#[test]
fn a_foreign_file_among_scripts_is_not_dropped_silently() {
    let folder = Folder::with(&[("g/dock.yack", DOCK), ("g/inn.wag", ": Hi.\n")]);
    folder.run(0, "check g").tells(&["g/dock.yack is left out"]);
    folder.run(0, "import g/dock.yack -o g");
    assert_eq!(folder.run(0, "check g").told, "");
}

#[test]
fn an_adonthell_dialogue_brings_its_modules() {
    let folder = Folder::with(&[("old/ferry.adlg", "Module topics/tide.adlg Id 9 Pos 0 0 End")]);
    folder.run(1, "import old/ferry.adlg -o g").tells(&["old/ferry.adlg:1:", "tide"]);
    folder.write("old/topics/tide.adlg", b"Circle Type 2 Pos 0 0 Text \xa7Low water.\xa7 End");
    folder.run(0, "import old/ferry.adlg -o g");
    assert!(folder.path("g/tide.layout").exists());
    for path in ["g", "old", "old/ferry.adlg"] {
        assert_eq!(folder.opening(&format!("{path} --at ferry")), "Low water.");
    }
}

const HELLO: &str = r#"{"nodes": [{"text": "Hello.", "responses": null}]}"#;

#[test]
fn json_that_is_no_conversation_breaks_no_folder() {
    let folder = Folder::with(&[
        ("old/talks/1.json", HELLO),
        ("old/quests/1.json", r#"{"steps": []}"#),
        ("g/inn.wag", ": Hi.\n"),
        ("g/package.json", "{ broken"),
    ]);
    assert_eq!(folder.run(0, "check g").told, "");
    folder.run(0, "import old -o new").tells(&["quests/1.json is left out"]);
    folder.run(1, "check old/quests/1.json").tells(&["neither a MonoGame conversation nor"]);
    for path in ["new", "old", "old/talks/1.json"] {
        assert_eq!(folder.opening(path), "Hello.");
    }
}

#[test]
fn a_format_with_characters_imports_beside_one_without() {
    let folder = Folder::with(&[("dock.yack", DOCK), ("1.json", HELLO)]);
    let circle = b"Circle Type 2 Pos 0 0 Text \xa7Low water.\xa7 NPC \xa7Old Tam\xa7 End";
    folder.write("tide.adlg", circle);
    folder.run(0, "import dock.yack tide.adlg 1.json -o g");
    assert!(folder.read("g/tide.wag").contains("character Old Tam\n"));
    assert_eq!(folder.opening("g --at tide"), "Low water.");
}
