use chinwag_formats::{Imported, Options};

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
        input("secret.csv", "id,text\n"),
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
        (r#"{"sourceFiles": ["../../*.yarn"]}"#, "outside the project's folder"),
        (&PROJECT.replace("de.csv", "fr.csv"), "there is no file"),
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
