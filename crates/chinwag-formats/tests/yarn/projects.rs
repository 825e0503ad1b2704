use chinwag_formats::{Imported, Options, YarnVersion};

use super::{common, input};

const PROJECT: &str = r#"{
    "sourceFiles": ["**/*.yarn"], "excludeFiles": ["old/**"], "baseLanguage": "en-GB",
    "localisation": {"de": {"strings": "./de.csv"}}
}"#;

fn import(project: &str, strings: &str) -> Imported {
    let disk = [
        input(
            "game/Day 1.yarn",
            "title: Start\n---\nCook: {1} eel, {2} pies. #line:a\n<<jump Inn>>\n===\n",
        ),
        input("game/more/inn.yarn", "title: Inn\n---\nAle. #line:b\n===\n"),
        input("game/sign.yarn", "title: Sign\n---\n[b]Café[/b] \\#1 \\[shut\\]  #line:c\n===\n"),
        input("game/old/inn.yarn", "broken"),
        input("game/de.csv", strings),
        input("../keys.txt", "id,text\n"),
    ];
    chinwag_formats::import_from(
        &[input("game/a.yarnproject", project)],
        &Options::default(),
        &&disk[..],
    )
}

#[test]
fn a_project_names_its_scripts_language_and_translations() {
    let imported =
        import(PROJECT, "language,id,text\nde,line:a,\"Koch: {1} Pasteten, {0} Aal.\"\n");
    common::assert_tells(&imported, &[]);
    common::assert_plays(
        &common::story(&imported),
        "> start Day_1\nCook: 1 eel, 2 pies.\n: Ale.\nend",
    );
    let [(po_path, po), (_, settings)] = &imported.files[..] else { panic!() };
    assert_eq!(po_path, "locales/de.po");
    let entry =
        "msgctxt \"Day_1@a\"\nmsgid \"{1} eel, {2} pies.\"\nmsgstr \"{2} Pasteten, {1} Aal.\"";
    assert!(po.contains(entry) && po.contains("msgid \"Cook\"\nmsgstr \"Koch\""), "{po}");
    assert_eq!(settings, "start = \"Day_1.Start\"\nlanguage = \"en-GB\"\n");
}

#[test]
fn translations_that_do_not_fit_are_told() {
    let imported = import(PROJECT, "Title\nID;Text\nline:a;Koch: {7}\nline:gone;Weg\n");
    common::assert_tells(
        &imported,
        &["de.csv:3:1: warning … the same", "de.csv:4:1: warning … no line"],
    );
    common::assert_tells(&import(PROJECT, "id,text\nline:a,\n"), &["holds no translation"]);
    common::assert_tells(&import(PROJECT, "a,b\n"), &["de.csv:1:1: error … no header"]);
}

#[test]
fn a_broken_project_is_refused() {
    for (project, words) in [
        ("{", "not JSON"),
        (r#"{"sourceFiles": [1]}"#, "must hold text"),
        (r#"{"sourceFiles": ["none/*"]}"#, "matches no file"),
        (&PROJECT.replace("./de.csv", "../../keys.txt"), "outside the project's folder"),
    ] {
        common::assert_tells(&import(project, ""), &[words]);
    }
}

#[test]
fn a_translation_of_older_words_is_stale() {
    let stale = |rows: &str, told: &[&str]| {
        let imported = import(PROJECT, &format!("id,text,lock\n{rows}"));
        common::assert_tells(&imported, told);
        let entries = imported.files[0].1.split("#, fuzzy\n").skip(1);
        entries.map(|it| it.lines().take(3).collect::<Vec<_>>().join(" ")).collect::<Vec<_>>()
    };
    let current = "line:a,Koch: {0} {1},1673b6a4\nline:b,Bier.,\nline:c,Zu,E9162682\n";
    assert!(stale(current, &[]).is_empty());
    for row in ["line:b,Bier.,413fb757", "line:b,(NEEDS UPDATE) (NEEDS UPDATE) Bier.,1d08e16b"] {
        assert_eq!(
            stale(row, &["de.csv:2:1: warning … stale"]),
            [r#"msgctxt "inn@b" msgid "Ale." msgstr "Bier.""#]
        );
    }
}

/// Imports the files before the `..`, with those after it on the disk too.
pub fn import_files(files: &[(&str, &str)]) -> Imported {
    let disk = Vec::from_iter(files.iter().map(|(path, text)| input(path, text)));
    let given = files.iter().position(|it| it.0 == "..").unwrap_or(files.len());
    chinwag_formats::import_from(&disk[..given], &Options::default(), &&disk[..])
}

fn node(title: &str, body: &str) -> String {
    format!("title: {title}\n---\n{body}\n===\n")
}

#[test]
fn paths_may_lead_out_and_missing_side_files_are_warnings() {
    let project = r#"{"sourceFiles": ["../Talk/*.yarn"], "definitions": ["../f.json", "gone.json"],
        "localisation": {"de": {"strings": "${UnityProjectRoot}/Assets/de.csv"},
            "es": {"strings": "unity:e5"}, "fr": {"strings": "fr.csv"}}}"#;
    let imported = import_files(&[
        ("Assets/P/a.yarnproject", project),
        ("..", ""),
        ("Assets/P/es.csv", "id,text\nline:a,Suerte {0}\n"),
        ("Assets/P/es.csv.meta", "guid: e5\n"),
        ("Assets/Talk/a.yarn", &node("Start", "Luck {luck()} #line:a")),
        ("Assets/f.json", r#"{"functions": [{"yarnName": "luck", "returnType": "number"}]}"#),
        ("Assets/de.csv", "id,text\nline:a,Glück {0}\n"),
    ]);
    common::assert_tells(&imported, &["warning … gone.json", "warning … `fr` is left out"]);
    assert!(imported.sources[0].file.text.contains("query luck() -> float"));
    let paths = Vec::from_iter(imported.files.iter().map(|it| &it.0));
    assert_eq!(paths, ["locales/de.po", "locales/es.po", "chinwag.toml"]);
}

#[test]
fn a_project_of_yarn_text_declares_and_its_meta_lists_the_rest() {
    let project = node("Program", "/// Spare ones too.\n<<declare $oars = 2>>");
    let meta = "guid: 00\nScriptedImporter:\n  script: {fileID: 1, guid: 99, type: 3}\n  sourceScripts:\n  \
        - {fileID: 49, guid: aa,\n    type: 3}\n  - {instanceID: 0}\n  - {fileID: 49, guid: bb, type: 3}\n  \
        defaultLanguage: en-AU\n  languagesToSourceAssets:\n  - languageID: de\n    \
        stringsFile: {fileID: 49, guid: cc, type: 3}\n";
    let quay = node("Quay", "Ann: {$oars} oars. #line:a");
    let imported = import_files(&[
        ("Assets/P/Game.yarnproject", &project),
        ("..", ""),
        ("Assets/P/Game.yarnproject.meta", meta),
        ("Assets/P/draft.yarn", "broken"),
        ("Assets/P.meta", "guid: 01\n"),
        ("Assets/Talk/quay.yarn", &quay),
        ("Assets/Talk/quay.yarn.meta", "fileFormatVersion: 2\nguid: aa\n"),
        ("Assets/de.csv", "id,text\nline:a,Ann: {0} Ruder.\n"),
        ("Assets/de.csv.meta", "guid: cc\n"),
    ]);
    common::assert_tells(&imported, &["meta:8:3: warning … this guid"]);
    assert_eq!(imported.sources[1].file.text, "// Spare ones too.\nglobal oars = 2\n");
    assert_eq!(
        (&*imported.settings.language, &*imported.talks),
        ("en-AU", &["quay.Quay".into()][..])
    );
    assert!(imported.files[0].1.contains("{oars} Ruder."));

    let bare = import_files(&[("Game.yarnproject", &project), ("quay.yarn", &quay)]);
    common::assert_tells(&bare, &["warning … all in its folder"]);
    common::assert_plays(&common::story(&bare), "> start quay\nAnn: 2 oars.\nend");
}

#[test]
fn projects_keep_their_own_titles_and_share_variables() {
    let project = r#"{"sourceFiles": ["*.yarn", "../shared.yarn"]}"#;
    let script = |declared: u8, name: &str| {
        let start =
            format!("<<declare $n = {declared}>>\n<<set $to = \"Next\">>\n<<jump {{$to}}>>");
        node("Start", &start) + &node("Next", &format!("{name}.\n<<jump Count>>"))
    };
    let import = |declared| {
        import_files(&[
            ("a/A.yarnproject", project),
            ("a/inn.yarn", &script(0, "Inn")),
            ("b/B.yarnproject", project),
            ("b/mill.yarn", &script(declared, "Mill")),
            ("shared.yarn", &node("Count", "<<set $n += 1>>\nTalk {$n}.")),
        ])
    };
    common::assert_tells(&import(0), &[]);
    common::assert_plays(
        &common::story(&import(0)),
        "> start inn.Start\n: Inn.\n: Talk 1.\nend\n> start mill.Start\n: Mill.\n: Talk 2.\nend",
    );
    common::assert_tells(&import(5), &["mill.yarn:3:11: error … two projects"]);
}

#[test]
fn a_title_that_means_another_node_in_each_project_is_refused() {
    let project = r#"{"sourceFiles": ["*.yarn", "../shared.yarn"]}"#;
    let import = |own: &str, shared: &str| {
        import_files(&[
            ("a/A.yarnproject", project),
            ("a/inn.yarn", &(own.to_owned() + &node("Cellar", "Damp."))),
            ("b/B.yarnproject", project),
            ("b/mill.yarn", own),
            ("shared.yarn", shared),
        ])
    };
    let assert_refused = |imported: Imported, told: &[&str]| {
        common::assert_tells(&imported, told);
        assert!(imported.diagnostics[0].help.as_ref().unwrap().contains("each project by itself"));
    };
    let start = node("Start", "Hi.");
    for body in [
        r#"{visited("Start")}"#,
        r#"{visited_count("Start")}"#,
        r#"<<declare $x = has_any_content("Start")>>"#,
        "<<jump Start>>",
        "<<detour Start>>",
        "<<set $n = \"Start\">>\n<<jump {$n}>>",
        "<<set $n = \"Start\">>\n<<detour {$n}>>",
    ] {
        assert_refused(import(&start, &node("Both", body)), &["shared.yarn … error … own `Start`"]);
    }
    common::assert_tells(&import(&start, &node("Both", r#"{visited("Cellar")}"#)), &[]);

    let member = node("Chat\nwhen: always", "Hm.");
    assert_refused(import(&member, &member), &["error … the group `Chat`"]);
    let asking = node("Start", r#"<<declare $met = visited("Start")>>"#);
    assert_refused(import(&asking, &node("Both", "Hi.")), &["mill.yarn … error … `$met` asks"]);
}

#[test]
fn a_project_of_yarn_text_is_not_read_as_yarn_1() {
    let files = [
        input("G.yarnproject", &node("Program", "<<declare $x = 1>>")),
        input("a.yarn", &node("Start", "{$x}")),
    ];
    for (version, told) in [(YarnVersion::Zero, "version 0.9`"), (YarnVersion::One, "version 1`")] {
        let options = Options { yarn_version: Some(version), ..Options::default() };
        common::assert_tells(
            &chinwag_formats::import_with(&files, &options),
            &["all in its folder", &format!("G.yarnproject:1:1: error … {told} … 2.0 to 2.2")],
        );
    }
}
