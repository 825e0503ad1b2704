//! `voice --check` never passes a recording of other words.

use std::fs;

use serde_json::json;

use crate::Folder;

const HELLO: &str = "Ann: Hello. [@h]\n";
const GOODBYE: &str = "Ann: Goodbye. [@h]\n";
const TAKE: &str = "audio/a/h.Ann.wav";
const AS_RELEASED: &str = "{\"key\":\"a/h.Ann\",\"recorded\":true,\"text\":\"Hello.\"}\n";

fn recorded() -> Folder {
    let folder = Folder::with(&[("g/a.wag", HELLO), (TAKE, "hello")]);
    folder.run(0, "voice g --audio audio");
    folder
}

impl Folder {
    fn rename(&self, from: &str, to: &str) {
        self.write(to, fs::read(self.path(from)).unwrap());
        fs::remove_file(self.path(from)).unwrap();
    }

    /// It must be so before and after a run that notes what it sees.
    #[track_caller]
    fn is_outdated(&self, was: &str) {
        for _ in 0..2 {
            let audio =
                &self.run(1, "voice g --audio audio --check --json").json_lines()[0]["audio"];
            assert_eq!(audio["outdated"][0]["was"], was, "{audio}");
            self.run(0, "voice g --audio audio -o booth");
        }
    }

    #[track_caller]
    fn is_current(&self) {
        self.run(0, "voice g --audio audio --check");
    }
}

#[test]
fn a_recording_keeps_its_words_under_any_new_key() {
    let renames = [
        ("g/b.wag", "[was a]\nAnn: TEXT [@h]\n", "b/h.Ann", true),
        ("g/inn/door.wag", "Ann: TEXT [@h]\n", "inn/door/h.Ann", true),
        ("g/a.wag", "Anna: TEXT [@h]\n", "a/h.Anna", true),
        ("g/a.wag", "Ann: TEXT [@other]\n", "a/other.Ann", false),
        ("g/a.wag", "Ann: TEXT [#voice: 7] [@h]\n", "7", false),
    ];
    for (file, script, key, keeps_id) in renames {
        for (text, is_released) in
            [("Hello.", false), ("Bye.", false), ("Hello.", true), ("Bye.", true)]
        {
            let folder = recorded();
            if is_released {
                folder.write("g/voice.jsonl", AS_RELEASED);
            }
            fs::remove_file(folder.path("g/a.wag")).unwrap();
            folder.write(file, script.replace("TEXT", text));
            folder.rename(TAKE, &format!("audio/{key}.wav"));
            match text {
                // With no checksum and no id to go by, nothing is known of it.
                _ if is_released && !keeps_id => _ = folder.run(1, "voice g --audio audio --check"),
                "Hello." => folder.is_current(),
                _ => folder.is_outdated("Hello."),
            }
        }
    }
}

#[test]
fn a_take_of_any_text_that_went_out_may_still_arrive() {
    for (last, was) in [(GOODBYE, "Hello."), (HELLO, "Goodbye.")] {
        let folder = Folder::with(&[("audio/notes.txt", "")]);
        for script in [HELLO, GOODBYE, last] {
            folder.write("g/a.wag", script);
            folder.run(0, "voice g -o booth --audio audio");
        }
        folder.run(1, "voice g --audio audio --accept a/h.Ann").tells(&["no recording"]);
        folder.write(TAKE, "something");
        folder.is_outdated(was);
        folder.run(0, "voice g --audio audio --accept a/h.Ann");
        folder.is_current();
    }
}

#[test]
fn accepting_one_file_does_not_vouch_for_another() {
    for (file, sound) in [(TAKE, "hello"), (TAKE, "hello again"), ("audio/a/h.Ann.ogg", "hello")] {
        let folder = recorded();
        folder.write("g/a.wag", GOODBYE);
        folder.write(TAKE, "goodbye");
        folder.run(0, "voice g --audio audio --accept-all");
        folder.is_current();
        folder.write(file, sound);
        folder.is_outdated("Hello.");
    }
}

#[test]
fn a_known_take_is_current_when_its_words_come_back_and_so_is_a_new_mix_of_unchanged_words() {
    let folder = recorded();
    folder.write(TAKE, "hello, louder");
    folder.is_current();
    folder.run(0, "voice g --audio audio");
    folder.write("g/a.wag", GOODBYE);
    folder.is_outdated("Hello.");
    folder.write("g/a.wag", HELLO);
    folder.is_current();
}

#[test]
fn files_that_change_places_are_outdated() {
    let other = "audio/a/n.Ann.wav";
    let folder = recorded();
    folder.write("g/a.wag", format!("{HELLO}Ann: No. [@n]\n"));
    folder.write(other, "no");
    folder.run(0, "voice g --audio audio");
    folder.write(TAKE, "no");
    folder.write(other, "hello");
    folder.is_outdated("No.");
}

#[test]
fn a_take_in_another_language_is_outdated() {
    let folder = recorded();
    folder.write("g/locales/de.po", "msgctxt \"a@h\"\nmsgid \"Hello.\"\nmsgstr \"Hallo.\"\n");
    folder.run(0, "voice g --lang de -o booth");
    folder.run(1, "voice g --lang de --audio audio --check").tells(&["other words"]);
    folder.write("de/a/h.Ann.wav", "hallo");
    folder.run(0, "voice g --lang de --audio de --check");
}

#[test]
fn nothing_passes_on_trust() {
    let folder = Folder::with(&[("g/a.wag", HELLO), (TAKE, "hello")]);
    let check = || folder.run(1, "voice g --audio audio --check --json").json_lines().remove(0);
    assert_eq!(check()["audio"]["unknown"], json!(["a/h.Ann"]));
    folder.run(0, "voice g --audio audio");
    folder.write(TAKE, "");
    assert_eq!(check()["audio"]["missing"], json!(["a/h.Ann"]));

    let script = "Ann: Hi. [#voice: 7] [@a]\nAnn: Bye. [#voice: 7] [@b]\n";
    let folder = Folder::with(&[("g/a.wag", script), ("audio/7.wav", "hi")]);
    folder.run(0, "voice g --audio audio");
    folder.is_outdated("Hi.");
    folder.run(0, "voice g --audio audio --accept 7");
    folder.is_current();
}

#[test]
fn a_released_manifest_opens_whole_and_so_does_a_merge_of_two() {
    let gone = "{\"key\":\"z/z.Bob\",\"recorded\":false,\"text\":\"Once.\"}\n";
    let folder = Folder::with(&[("g/a.wag", HELLO), (TAKE, "hello")]);
    folder.write("g/voice.jsonl", format!("{AS_RELEASED}{gone}"));
    folder.is_current();
    folder.run(0, "voice g --audio audio");
    assert!(folder.read("g/voice.jsonl").ends_with(gone));
    folder.write("g/voice.jsonl", AS_RELEASED.to_owned() + &AS_RELEASED.replace("Hello", "Hi"));
    folder.is_outdated("Hi.");
}

#[test]
fn a_scripts_own_manifest_comes_into_its_project() {
    let folder = Folder::with(&[
        ("g/chinwag.toml", ""),
        ("g/inn/a.wag", GOODBYE),
        ("g/inn/a.voice.jsonl", AS_RELEASED),
        ("audio/inn/a/h.Ann.wav", "hello"),
    ]);
    folder.run(0, "voice g/inn/a.wag --audio audio");
    folder.is_outdated("Hello.");
}

/// Does what `voice --audio` says, and gives those rows.
fn follow_renamings(folder: &Folder) -> Vec<String> {
    let report = folder.run(1, "voice g --audio audio --check --json").json_lines().remove(0);
    let rename = |it: &serde_json::Value| {
        let [from, to] = ["from", "to"].map(|end| it[end].as_str().unwrap());
        assert!(!folder.path(&format!("audio/{to}")).exists());
        folder.rename(&format!("audio/{from}"), &format!("audio/{to}"));
        format!("{from} {to}")
    };
    report["audio"]["renamings"].as_array().unwrap().iter().map(rename).collect()
}

#[test]
fn files_follow_their_words_when_branches_shift() {
    let script =
        |branches: &str| format!("Ann: {{cycle {branches}}} [@h]\n: {{cycle {branches}}} [@n]\n");
    let takes = ["h.Ann.1", "h.Ann.2", "n.1", "n.2"].map(|it| (format!("audio/a/{it}.wav"), it));
    let folder = Folder::with(&[("g/a.wag", &script("{Hi} {Yo}"))]);
    takes.iter().for_each(|(path, sound)| folder.write(path, sound));
    folder.run(0, "voice g --audio audio");

    folder.write("g/a.wag", script("{Yo} {Hi}"));
    let swapped = follow_renamings(&folder);
    assert_eq!(
        swapped[3..],
        ["a/n.1.wav a/n.1.old1.wav", "a/n.2.wav a/n.1.wav", "a/n.1.old1.wav a/n.2.wav"]
    );
    folder.is_current();
    folder.run(0, "voice g --audio audio");

    folder.write("g/a.wag", script("{Hey} {Yo} {Hi}"));
    folder.run(0, "voice g --audio audio -o booth");
    let shifted = follow_renamings(&folder);
    assert_eq!(shifted[..2], ["a/h.Ann.2.wav a/h.Ann.3.wav", "a/h.Ann.1.wav a/h.Ann.2.wav"]);
    let audio = &folder.run(1, "voice g --audio audio --check --json").json_lines()[0]["audio"];
    assert_eq!((&audio["current"], &audio["missing"]), (&json!(4), &json!(["a/h.Ann.1", "a/n.1"])));
}

#[test]
fn a_recording_from_before_phrases_had_keys_is_not_lost_unnoticed() {
    let script = "phrase hello: {speaker, select, Ann {Hello} other {Hi}}\nAnn: {hello}. [@h]\n";
    let folder =
        Folder::with(&[("g/a.wag", script), (TAKE, "hello"), ("g/voice.jsonl", AS_RELEASED)]);
    let is_warned = |command| {
        let report = folder.run(0, &format!("{command} --json")).json_lines().remove(0);
        report.to_string().contains("no longer asks for the recording `a/h.Ann`")
    };
    assert!(is_warned("check g") && is_warned("build g -o out.wagc"));
    assert_eq!(follow_renamings(&folder), ["a/h.Ann.wav a/h.Ann.Ann.wav"]);
    folder.run(0, "voice g --audio audio");
    folder.is_current();
    assert!(!is_warned("check g"));
}
