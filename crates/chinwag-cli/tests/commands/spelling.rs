//! `check --spelling`.

use serde_json::json;

use crate::Folder;

pub const RULES: &str = "SET UTF-8\nTRY aceht\n";
pub const WORDS: &str = "3\nthe\ncat\nsat\n";

fn game(script: &str) -> Folder {
    Folder::with(&[("g/a.wag", script), ("g/en.aff", RULES), ("g/en.dic", WORDS)])
}

#[test]
fn an_unknown_word_fails_the_check_until_it_is_listed() {
    let folder = game("Ida: Teh cat sat, Ida.\n* Teh zorp.\n");
    folder.run(0, "check g");
    folder.run(1, "check g --spelling").tells(&[
        "`Teh` is not in",
        "g/a.wag:1:6",
        "did you mean `The`",
    ]);
    let report = folder.run(1, "check g/a.wag --spelling --json").json_lines().remove(0);
    assert_eq!(
        report["spelling"],
        json!({"dictionaries": ["en"], "unknown": {"Teh": 2, "zorp": 1}})
    );
    folder.write("g/spelling.txt", "teh\nzorp\n");
    let passed = folder.run(0, "check g --spelling").out;
    assert_eq!(passed, "No errors in 1 module. Spelling was checked with en.\n");
}

#[test]
fn many_unknown_words_are_listed_ready_to_copy() {
    let words = Vec::from_iter(('a'..='z').map(|letter| format!("zor{letter}")));
    let folder = game(&format!(": {}\n", words.join(" ")));
    let out = folder.run(1, "check g --spelling").out;
    assert_eq!(Vec::from_iter(out.lines())[1..=26], words);
}

#[test]
fn what_cannot_be_checked_never_passes() {
    let folder = Folder::with(&[("g/a.wag", ": The cat. [@a]\n")]);
    folder
        .run(1, "check g --spelling")
        .tells(&["no dictionary for the language `en`", "`dictionaries`"]);
    folder.write("installed/en_GB.aff", RULES);
    folder.write("installed/en_GB.dic", WORDS);
    assert!(folder.run(0, "check g --spelling").out.contains("with en_GB."));
    folder.write("g/chinwag.toml", "language = \"en-US\"\n");
    folder.run(1, "check g --spelling").tells(&["`en-US`", "chinwag.toml: en_GB"]);
    folder.run(0, "build g -o g.wagc");
    folder.run(1, "check g.wagc --spelling").tells(&["this is compiled"]);
}

#[test]
fn a_mod_has_its_games_words_and_its_own() {
    let folder = game("character Ida \"Ida Rusk\"\ncharacter Bo\nIda: The zorp. [@a]\n");
    folder.write("g/spelling.txt", "zorp\n");
    folder.write("m/spelling.txt", "blib\n");
    folder.write("m/m.wag", "patch a\n    reword @a: Rusk, Bo, zorp, blib, teh.\n");
    let unknown = |args| folder.run(1, args).json_lines().remove(0)["spelling"]["unknown"].take();
    assert_eq!(unknown("check m --game g --spelling --json"), json!({"teh": 1}));
    assert_eq!(unknown("check g --mod m --spelling --json"), json!({"teh": 1}));
    folder.run(0, "build g -o g/g.wagc");
    assert_eq!(unknown("check m --game g/g.wagc --spelling --json"), json!({"teh": 1}));
}

#[test]
fn a_foreign_file_is_checked_at_its_own_lines() {
    let folder = game("");
    folder.write("g/b.yarn", "title: Start\n---\nIda: The cat.\nIda: Teh cat.\n===\n");
    folder.run(1, "check g/b.yarn --spelling").tells(&["`Teh`", "b.yarn:4"]);
}

#[test]
fn a_word_list_gets_its_merge_rule() {
    let folder = game(": The cat.\n");
    folder.write(".git/HEAD", "");
    folder.write("g/spelling.txt", "zorp\n");
    folder.run(0, "fmt g");
    assert!(folder.read("g/.gitattributes").ends_with("\n/spelling.txt merge=union\n"));
    assert!(!folder.run(0, "fmt g").out.contains("Added"));
}
