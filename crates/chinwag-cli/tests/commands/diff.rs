//! `chinwag diff`.

use serde_json::json;

use crate::Folder;

const INN: &str = "\
command give(item: text)
global gold = 0

Ann: Welcome in. [@hello]
do give(\"key\") [@key]
Ann: Up the stairs. [@stairs]
call gift [@call]

== gift
Ann: A bun, on the house. [once] [@bun]
";

fn shipped() -> Folder {
    let folder = Folder::with(&[("g/inn.wag", INN)]);
    folder.run(0, "build g -o old.wagc");
    folder
}

fn move_gift(folder: &Folder) {
    let (rest, gift) = INN.split_at(INN.find("== gift").unwrap());
    folder.write("g/inn.wag", rest.replace("call gift", "call bar.gift"));
    folder.write("g/bar.wag", gift);
}

#[test]
fn changed_lines_are_listed_with_their_words() {
    let folder = shipped();
    assert_eq!(
        folder.run(0, "diff old.wagc g").out,
        "No line has changed.\n\nNothing would be lost.\n"
    );
    move_gift(&folder);
    let inn = folder.read("g/inn.wag").replace("Welcome in.", "Do come in.");
    folder.write("g/inn.wag", inn + "Ann: Sleep well. [@sleep]\n");
    let listing = "\
1 line added, 2 words
  inn.wag:9  Ann: Sleep well.

1 line reworded, 3 words
  inn.wag:4  Ann: Do come in.
    was  Ann: Welcome in.

1 line moved, 5 words
  bar.wag:2  Ann: A bun, on the house.  (from inn.wag:10)

Nothing would be lost.
";
    assert_eq!(folder.run(0, "diff old.wagc g").out, listing);
    folder.run(0, "build g -o new.wagc");
    assert_eq!(folder.run(0, "diff old.wagc new.wagc").out, listing);
}

#[test]
fn what_the_rename_command_does_changes_no_line() {
    let folder = shipped();
    for names in ["inn@bun roll", "inn.gift boon", "gold coins"] {
        folder.run(0, &format!("rename g {names}"));
    }
    assert!(folder.run(0, "diff old.wagc g").out.starts_with("No line has changed."));
}

#[test]
fn a_loss_is_an_error_at_the_place_to_mend() {
    let folder = shipped();
    folder.write(
        "g/inn.wag",
        INN.replace("gold", "coins").replace("Ann: Up the stairs. [@stairs]\n", ""),
    );
    let ran = folder.run(1, "diff old.wagc g");
    ran.tells(&["g/inn.wag:2", "put `[was gold]` on it", "`Ann: Up the stairs.` (old inn.wag:6)"]);
    assert!(ran.out.ends_with("Found 2 losses.\n"), "{}", ran.out);
    let json = folder.run(1, "diff old.wagc g --json").json_lines().remove(0);
    assert_eq!(
        (&json["ok"], &json["errors"], &json["removed"]["words"]),
        (&json!(false), &json!(2), &json!(3))
    );
    assert_eq!(json["removed"]["lines"][0]["old"]["key"], "inn@stairs");
    let place = json!({"module": "inn", "file": "inn.wag", "line": 6});
    assert_eq!(
        (&json["losses"][1]["kind"], &json["losses"][1]["saved_at"]),
        (&json!("place"), &json!([place]))
    );
}

#[test]
fn a_translation_is_lost_with_its_id_and_goes_stale_with_its_words() {
    let folder = shipped();
    let entry = |id, source, text| {
        format!("msgctxt \"inn@{id}\"\nmsgid \"{source}\"\nmsgstr \"{text}\"\n\n")
    };
    let entries =
        entry("hello", "Welcome in.", "Herein.") + &entry("bun", "A bun, on the house.", "Gratis.");
    folder.write("g/locales/de.po", entries);
    move_gift(&folder);
    folder.write("g/inn.wag", folder.read("g/inn.wag").replace("Welcome in.", "Do come in."));
    assert!(folder.run(0, "diff old.wagc g").out.contains("To translate (de): 1 line, 3 words"));
    folder.write("g/bar.wag", folder.read("g/bar.wag").replace("@bun", "@roll"));
    folder.run(1, "diff old.wagc g").tells(&["loses its translation (de)", "`[@bun]`"]);
}

#[test]
fn a_recording_is_lost_with_its_key() {
    let folder = shipped();
    folder.write("audio/inn/bun.Ann.wav", "sound");
    folder.run(0, "voice g --audio audio");
    move_gift(&folder);
    folder
        .run(1, "diff old.wagc g")
        .tells(&["loses its recording `inn/bun.Ann`", "[#recorded_in: \"inn\"]"]);
    folder.run(0, "fmt g");
    folder.run(0, "diff old.wagc g");
    folder.write("g/bar.wag", folder.read("g/bar.wag").replace("A bun", "A roll"));
    assert!(folder.run(0, "diff old.wagc g").out.contains("To record: 1 line, 5 words"));
}

#[test]
fn a_mod_loses_what_the_linker_refuses() {
    let folder = shipped();
    folder.write("goose/honk.wag", "patch inn\n    after @stairs\n        Goose: Honk. [@honk]\n");
    folder.run(0, "build goose --game old.wagc -o goose.wagc");
    folder.write("g/inn.wag", INN.replace("Welcome in.", "Do come in."));
    folder.run(0, "diff old.wagc g --mod goose.wagc");
    folder.write("g/inn.wag", INN.replace("@stairs", "@steps"));
    for given in ["goose", "goose.wagc"] {
        let json =
            folder.run(1, &format!("diff old.wagc g --mod {given} --json")).json_lines().remove(0);
        let loss =
            json["losses"].as_array().unwrap().iter().find(|it| it["kind"] == "mod").unwrap();
        assert!(loss["help"].as_str().unwrap().contains("`[@stairs]`"), "{loss}");
    }
}

#[test]
fn a_build_of_the_first_release_is_compared_with_its_own_saves() {
    let released =
        concat!(env!("CARGO_MANIFEST_DIR"), "/../chinwag-compiler/tests/released/0.1/game.wagc");
    let folder = Folder::with(&[]);
    folder.write("old.wagc", std::fs::read(released).unwrap());
    folder.run(0, "diff old.wagc old.wagc");
    folder.write("g/a.wag", ": Nothing is left.\n");
    folder.run(1, "diff old.wagc g");
}

#[test]
fn what_is_no_old_build_is_refused() {
    let folder = shipped();
    folder
        .run(1, "diff g old.wagc")
        .tells(&["g: this is no compiled story", "and then the project"]);
    folder.write("cut.wagc", &std::fs::read(folder.path("old.wagc")).unwrap()[..40]);
    folder.run(1, "diff cut.wagc g").tells(&["cut.wagc", "cut short"]);
    folder.write("g/inn.wag", "-> nowhere\n");
    assert!(folder.run(1, "diff old.wagc g").tells(&["nowhere"]).out.ends_with("Found 1 error.\n"));
}

#[test]
fn changes_to_logic_are_listed() {
    let old =
        "enum Knife: unknown, noticed, bloody\nglobal let twice(n: int) = 2 * n\nAnn: Hm. [@a]\n";
    let folder = Folder::with(&[("g/rules.wag", old)]);
    folder.run(0, "build g -o old.wagc");
    folder.write(
        "g/rules.wag",
        "enum Knife: unknown, bloody, noticed\nAnn: Hm. [@a]\ntemp bonus = 2\n",
    );
    let listing = "\
No line has changed.

3 changes to logic
  rules.wag:1  enum Knife: unknown, bloody, noticed
    was  enum Knife: unknown, noticed, bloody
  rules.wag:3  temp bonus = 2  (added)
  rules.wag:2  global let twice(n: int) -> int = 2 * n  (removed)

Nothing would be lost.
";
    assert_eq!(folder.run(0, "diff old.wagc g").out, listing);
    let report: serde_json::Value =
        serde_json::from_str(&folder.run(0, "diff old.wagc g --json").out).unwrap();
    let added =
        json!({"old": null, "new": {"text": "temp bonus = 2", "file": "rules.wag", "line": 3}});
    assert_eq!(report["logic"][1], added);
}

#[test]
fn a_branch_that_shifts_loses_its_recording_in_any_language_and_after_any_command() {
    let script = "character Ida\n-> gate [@j]\n== gate\nIda: {cycle {Halt.} {Who?}} [@x]\n";
    let po = |german: &str| {
        format!("msgctxt \"a@x\"\nmsgid \"{{cycle {{Halt.}} {{Who?}}}}\"\nmsgstr \"{german}\"\n")
    };
    let recorded = |options: &str| {
        let folder = Folder::with(&[
            ("g/a.wag", script),
            ("g/locales/de.po", &po("{cycle {Stopp.} {Wer?}}")),
            ("g/audio/a/x.Ida.1.wav", "one"),
            ("g/audio/a/x.Ida.2.wav", "two"),
        ]);
        folder.run(0, &format!("voice g --audio g/audio{options}"));
        folder.run(0, "build g -o old.wagc");
        folder
    };
    for (command, file) in [("move g a.gate b", "g/b.wag"), ("rename g Ida Oda", "g/a.wag")] {
        let folder = recorded("");
        folder.run(0, command);
        folder.run(0, "diff old.wagc g");
        folder.write(file, folder.read(file).replace("{Halt.}", "{You.} {Halt.}"));
        folder.run(1, "diff old.wagc g").tells(&["loses its recording", "da.1`", "da.2`"]);
    }
    let folder = recorded(" --lang de");
    folder.run(0, "diff old.wagc g");
    folder.write("g/locales/de.po", po("{cycle {Wer?} {Stopp.}}"));
    folder.run(1, "diff old.wagc g").tells(&["`a/x.Ida.2` (de)", "--lang de"]);
}
