use serde_json::json;

use crate::Folder;

#[test]
fn errors_of_all_files_show_their_place_source_and_help() {
    let folder = Folder::with(&[
        ("g/a.wag", "global gold = 1\nAnn: Café {gld}.\n"),
        ("g/inner/b.wag", "\n\n-> nowhere\n"),
    ]);
    let ran = folder.run(1, "check g");
    ran.tells(&["g/a.wag:2:12", "Ann: Café {gld}.", "^^^", "`gold`", "g/inner/b.wag:3:4"]);
    assert!(!ran.told.contains('\u{1b}'));
    assert_eq!(ran.out, "Found 2 errors.\n");

    let ran = folder.run(1, "check g --json");
    let report = &ran.json_lines()[0];
    let first = &report["diagnostics"][0];
    assert_eq!(json!([report["ok"], report["errors"], ran.told]), json!([false, 2, ""]));
    assert_eq!(json!([first["severity"], first["line"], first["column"]]), json!(["error", 2, 12]));
}

#[test]
fn a_folder_is_its_visible_scripts_in_any_letter_case() {
    let folder = Folder::with(&[
        ("g/Inn.WAG", "\u{feff}: Warm.\r\n"),
        ("g/.old/inn.wag", "-> nowhere\n"),
        ("g/._Inn.wag", "-> nowhere\n"),
        ("g/stale.wagc", "not compiled"),
    ]);
    for path in ["g", "./g/", ".", "g/Inn.WAG", "./g/Inn.WAG"] {
        assert_eq!(folder.opening(path), "Warm.");
    }
    assert_eq!(folder.host("./g", &[json!({"do": "list"})])[0]["modules"], json!(["Inn"]));
}

#[test]
fn what_cannot_be_read_is_named() {
    let folder = Folder::with(&[("empty/notes.txt", ""), ("cut.wagc", "WAGC")]);
    folder.write("latin.wag", b": Fine.\n: Caf\xe9\n");
    std::fs::File::create(folder.path("huge.wag")).unwrap().set_len(257 << 20).unwrap();
    for (path, cause) in [
        ("gone", "gone: there is no such file"),
        ("empty", "holds no .wag script"),
        ("empty/notes.txt", "scripts end in .wag"),
        ("cut.wagc", "cut.wagc: this compiled file is damaged"),
        ("latin.wag", "latin.wag:2:6"),
        ("huge.wag", "larger than the limit of 256 MB"),
    ] {
        folder.run(1, &format!("check {path}")).tells(&[cause]);
        assert_eq!(folder.run(1, &format!("play {path} --json")).tells(&[cause]).out, "");
    }
}

#[test]
fn a_script_that_needs_its_project_points_to_the_folder() {
    let folder = Folder::with(&[("g/a.wag", ": {gold}\n"), ("g/b.wag", "global gold = 1\n")]);
    folder.run(1, "check g/a.wag").tells(&["give the folder: `g`"]);
    folder.write("g/a.wag", ": {gold\n");
    assert!(!folder.run(1, "check g/a.wag").told.contains("give the folder"));
}

#[test]
fn settings_choose_the_start_and_the_plural_rules() {
    let folder = Folder::with(&[
        ("g/a.wag", ": Not here.\n"),
        ("g/b.wag", "global n = 0\n: {n, plural, one {pain} other {pains}}\n"),
        ("g/chinwag.toml", "\u{feff}start = \"b\"\r\nlanguage = \"fr\"\r\n"),
    ]);
    assert_eq!(folder.opening("g"), "pain");
    folder.write("g/chinwag.toml", "start = 3\nlangauge = \"fr\"\n");
    folder.run(1, "check g").tells(&["toml:1:9", "toml:2:1", "did you mean `language`?"]);
    folder.write("g/chinwag.toml", "\nstart = \"b\n");
    folder.run(1, "check g").tells(&["chinwag.toml:2:"]);
}

#[test]
fn control_characters_are_spelled_out() {
    let folder = Folder::with(&[("a.wag", "Ann: \u{1b}[2J\u{9b}\u{7} {gone}\n-> \u{9b}\u{1b}c\n")]);
    for args in ["check a.wag", "check a.wag --json", "check \u{1b}c.wag"] {
        let ran = folder.run(1, args);
        let all = ran.out + &ran.told;
        assert!(!all.contains(|letter: char| letter.is_control() && letter != '\n'), "{all:?}");
    }
}

#[test]
fn long_lines_and_floods_of_errors_are_cut_short() {
    let padding = "é".repeat(500_000);
    let folder = Folder::with(&[
        ("long.wag", &format!(": {padding}{{gone}}{padding}\n")),
        ("many.wag", &"-> nowhere\n".repeat(30_000)),
    ]);
    assert!(
        folder.run(1, "check long.wag").tells(&["long.wag:1:500004", "{gone}"]).told.len() < 2000
    );
    folder.run(1, "check many.wag").tells(&["many.wag:100:4", "and 29900 more messages"]);
    assert_eq!(folder.run(1, "check many.wag --json").json_lines()[0]["omitted"], 29_000);
}

#[test]
fn mods_load_in_order_and_need_names_of_their_own() {
    let reword = |text| format!("patch inn\n    reword @hi: {text}\n");
    let folder = Folder::with(&[
        ("g/inn.wag", ": Hello. [@hi]\n"),
        ("g/loud/any.wag", &reword("HELLO!")),
        ("soft.wag", &reword("hello...")),
    ]);
    assert_eq!(folder.opening("g --mod g/loud --mod soft.wag"), "hello...");
    assert_eq!(folder.opening("g --mod soft.wag --mod g/loud/"), "HELLO!");
    folder.run(0, "check g --mod g/loud --mod soft.wag").tells(&["warning", "loud", "soft"]);
    folder.run(1, "check g --mod soft.wag --mod soft.wag").tells(&["both be the mod `soft`"]);
}

#[test]
fn a_slip_that_the_project_would_not_mend_does_not_point_to_it() {
    let folder = Folder::with(&[("a.wag", "-> hubb\n== hub\n: Hi.\n"), ("b.wag", ": Other.\n")]);
    assert!(!folder.run(1, "check a.wag").tells(&["`hub`"]).told.contains("give the folder"));
}

#[test]
fn a_wrong_setting_is_shown_in_its_file() {
    let folder = Folder::with(&[
        ("g/maud.wag", ": Hi.\n"),
        ("g/chinwag.toml", "start = \"muad\"\nlanguage = \"in French\"\n"),
    ]);
    folder.run(1, "check g").tells(&["toml:1:9", "did you mean `maud`?", "toml:2:12"]);
}

#[test]
fn a_misspelt_place_or_variable_gets_a_suggestion() {
    let folder = Folder::with(&[("maud.wag", "global gold = 1\n== hub\n: Hi. [@greet]\n")]);
    for (option, meant) in [
        ("--at maud.hubb", "maud.hub"),
        ("--at maud.hubb --json", "maud.hub"),
        ("--at muad.hub", "maud.hub"),
        ("--at maud@gret", "maud@greet"),
        ("--at maud.wag", "maud"),
        ("--set glod=1", "gold"),
    ] {
        let ran = folder.run(1, &format!("play maud.wag {option}"));
        ran.tells(&[&format!("did you mean `{meant}`?")]);
    }
    assert!(!folder.run(1, "play maud.wag --set gold=x").told.contains("did you mean"));
}

#[test]
fn a_jump_that_was_autocorrected_is_refused() {
    let script = "* Go. → hub [once]\n* Dover → Calais\n== hub\n: Hi.\n";
    let ran = Folder::with(&[("a.wag", script)]).run(1, "check a.wag");
    assert!(!ran.tells(&["a.wag:1", "`-> hub`"]).told.contains("a.wag:2"));
}

#[test]
fn a_script_to_which_an_editor_added_txt_is_not_dropped_in_silence() {
    let folder = Folder::with(&[("g/inn.wag.txt", ": Hi.\n")]);
    folder.run(1, "check g").tells(&["g/inn.wag.txt", "ends in .wag"]);
    folder.write("g/mill.wag", ": Hi.\n");
    folder.run(0, "check g").tells(&["g/inn.wag.txt is left out"]);
}
