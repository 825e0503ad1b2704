//! Recordings, when their lines are cut and pasted.

use serde_json::json;

use crate::Folder;

const HUB: &str = "== hub\nVoss: Paid. [@p]\nVoss: Go. [@g]\n";
const LAST: &str = "== last\nVoss: Stay. [@s]\n";
const PIN: &str = "[#recorded_in: \"morgue\"]";

fn recorded() -> Folder {
    let folder = Folder::with(&[("g/morgue.wag", &format!("{HUB}\n{LAST}"))]);
    ["p", "g", "s"].iter().for_each(|id| folder.write(&format!("a/morgue/{id}.Voss.wav"), id));
    folder.run(0, "voice g --audio a");
    folder
}

fn rename(folder: &Folder, from: &str, to: &str) {
    std::fs::create_dir_all(folder.path(to).parent().unwrap()).unwrap();
    std::fs::rename(folder.path(from), folder.path(to)).unwrap();
}

/// Every recording is found after `fmt`, which then has nothing more to do.
#[track_caller]
fn format(folder: &Folder) {
    folder.run(0, "fmt g");
    assert_eq!(folder.run(0, "fmt g --check").told, "");
    assert!(folder.run(0, "voice g --audio a").out.contains("3 current"));
}

#[test]
fn a_renamed_file_keeps_its_keys_once_it_is_formatted() {
    for (top, pinned) in
        [("", format!("{PIN}\n\n")), ("[was morgue]\n\n", format!("[was morgue] {PIN}\n\n"))]
    {
        let folder = recorded();
        std::fs::remove_file(folder.path("g/morgue.wag")).unwrap();
        let script = format!("{HUB}\n{LAST}Voss: New. [@n]\n");
        folder.write("g/mortuary.wag", format!("{top}{script}"));
        let told = ["as `mortuary/p`, not `morgue/p`, and likewise for 2 more", "`chinwag fmt`"];
        for args in ["voice g --audio a --check", "voice g -o booth", "fmt g --check"] {
            folder.run(1, args).tells(&told);
        }
        assert!(!folder.path("booth").exists());
        for args in ["voice g --audio a", "check g", "build g -o g.wagc"] {
            folder.run(0, args).tells(&told);
        }
        format(&folder);
        assert_eq!(folder.read("g/mortuary.wag"), pinned + &script);
        folder.run(0, "build g -o g.wagc");
        assert_eq!(folder.host("g.wagc", &[json!({"do": "start"})])[0]["voice"], "morgue/p.Voss");
    }
}

#[test]
fn a_section_or_a_line_is_pinned_alone_and_is_clean_again_at_home() {
    let folder = recorded();
    folder.write("g/morgue.wag", LAST);
    folder.write("g/slab.wag", format!("Voss: New. [@n]\n\n{HUB}"));
    format(&folder);
    let kept = format!("Voss: New. [@n]\n\n== hub {PIN}\nVoss: Paid. [@p]\n");
    assert_eq!(folder.read("g/slab.wag"), format!("{kept}Voss: Go. [@g]\n"));

    folder.write("g/slab.wag", format!("Voss: Go. [@g]\n{kept}"));
    format(&folder);
    let pinned = folder.read("g/slab.wag");
    assert_eq!(pinned, format!("Voss: Go. {PIN} [@g]\n{kept}"));

    std::fs::remove_file(folder.path("g/slab.wag")).unwrap();
    folder.write("g/morgue.wag", format!("{pinned}\n{LAST}"));
    folder.run(1, "fmt g --check").tells(&["that it does not need"]);
    format(&folder);
    assert!(!folder.read("g/morgue.wag").contains("recorded_in"));
}

#[test]
fn a_line_that_is_moved_into_a_pinned_section_keeps_its_own_keys() {
    let folder = recorded();
    folder.write("g/slab.wag", "Voss: Mine. [@m]\n");
    folder.run(0, "voice g -o booth");
    folder.write("g/morgue.wag", LAST);
    folder.write("g/slab.wag", format!("{HUB}Voss: Mine. [@m]\n"));
    format(&folder);
    let pinned = folder.read("g/slab.wag").replace(&format!(" {PIN}"), "");
    assert_eq!(pinned, format!("{HUB}Voss: Mine. [@m]\n"));
    assert!(folder.run(0, "voice g --audio a").out.contains("missing   slab/m.Voss"));
}

#[test]
fn what_a_use_or_an_ending_holds_is_pinned_apart_from_its_section() {
    let script = "== hub\nVoss: Paid. [@p]\nVoss: Go. [@g]\nuse topic\n    reword @t: Mine. [@r]\n    \
        after @t\n        Voss: More. [@m]\non end\n    Voss: Bye. [@b]\n";
    let folder = Folder::with(&[("g/morgue.wag", script), ("g/topic.wag", "Voss: Theirs. [@t]\n")]);
    folder.write("g/slab.wag", LAST);
    folder.run(0, "fmt g");
    folder.run(0, "voice g -o booth");
    let manifest = folder.read("g/voice.jsonl");
    folder.write("g/slab.wag", format!("{LAST}\n{}", folder.read("g/morgue.wag")));
    std::fs::remove_file(folder.path("g/morgue.wag")).unwrap();
    assert!(folder.run(0, "fmt g").out.contains("Kept the voice keys of 5 moved lines"));
    assert_eq!(folder.run(0, "voice g -o booth").told, "");
    assert_eq!(folder.read("g/voice.jsonl"), manifest);
}

#[test]
fn a_pin_shows_neither_to_the_game_nor_in_a_recorded_test() {
    let folder = Folder::with(&[("g/a.wag", "Voss: Go. [@g]\n")]);
    let opening = || folder.host("g", &[json!({"do": "start"})]).remove(0);
    let mut expected = opening();
    expected["voice"] = "morgue/g.Voss".into();
    folder.write("g/a.wag", format!("Voss: Go. {PIN} [@g]\n"));
    assert_eq!(opening(), expected);
    folder.write("g/tests/a.wagtest", "talk a\nVoss: Go.\nend\n");
    folder.run(0, "test g");
}

#[test]
fn a_name_that_a_move_respells_leaves_a_recording_current() {
    let line = "Voss: {trust} of {trust, plural, one {a coin} other {# coins}}. [@t]\n";
    let folder = Folder::with(&[("g/voss.wag", &format!("var trust = 2\n{line}"))]);
    folder.write("a/voss/t.Voss.wav", "t");
    folder.run(0, "voice g --audio a");
    folder.write("g/voss.wag", "var trust = 2\n");
    folder.write("g/slab.wag", line.replace("{trust", "{voss.trust"));
    folder.run(0, "fmt g");
    folder.run(0, "voice g --audio a --check");
}

#[test]
fn a_line_that_only_may_be_a_recorded_one_is_named_and_left_alone() {
    for (lines, remedy) in [
        (["Voss: Something else. [@s]\n", ""], PIN),
        (["Voss: Stay. [@s]\n"; 2], PIN),
        (["Voss: Stay. [@other]\n", ""], "rename its files to begin `slab/other`"),
    ] {
        let folder = recorded();
        folder.write("g/morgue.wag", HUB);
        folder.write("g/slab.wag", lines[0]);
        folder.write("g/tomb.wag", lines[1]);
        for args in ["voice g --audio a", "fmt g", "check g", "voice g -o booth"] {
            folder.run(0, args).tells(&["may be the one recorded as `morgue/s`", remedy]);
        }
        assert_eq!(folder.read("g/slab.wag"), lines[0]);
        assert_eq!(folder.run(0, "fmt g").told, "");
    }
}

#[test]
fn lines_that_share_an_id_keep_their_own_when_one_takes_the_others_place() {
    let [hi, yo] = ["Voss: Hi. [@x]\n", "Voss: Yo. [@x]\n"];
    let po = "msgctxt \"a@x\"\nmsgid \"Hi.\"\nmsgstr \"Hallo.\"\n\n\
        msgctxt \"b@x\"\nmsgid \"Yo.\"\nmsgstr \"Moin.\"\n";
    for (third, is_in_steps) in [("a", false), ("c", false), ("c", true)] {
        let folder = Folder::with(&[("g/a.wag", hi), ("g/b.wag", yo), ("g/locales/de.po", po)]);
        ["a", "b"].iter().for_each(|it| folder.write(&format!("s/{it}/x.Voss.wav"), it));
        folder.run(0, "voice g --audio s");
        rename(&folder, "g/a.wag", "aside");
        rename(&folder, "g/b.wag", &format!("g/{third}.wag"));
        if is_in_steps {
            folder.run(0, "fmt g");
        }
        rename(&folder, "aside", "g/b.wag");
        folder.run(0, "voice g --audio s").tells(&["as `b/x`, not `a/x`"]);
        folder.run(0, "fmt g");
        folder.run(0, "voice g --audio s --check");
        for (module, key, words) in [("b", "a/x.Voss", "Hallo."), (third, "b/x.Voss", "Moin.")] {
            let line =
                &folder.host(&format!("g --at {module} --lang de"), &[json!({"do": "start"})])[0];
            assert_eq!((&line["voice"], &line["text"]), (&json!(key), &json!(words)));
        }
    }
}

#[test]
fn files_that_are_moved_by_hand_need_no_pin() {
    for is_formatted_first in [false, true] {
        let (folder, mut from) = (recorded(), "morgue");
        for to in ["slab", "tomb", "morgue"] {
            rename(&folder, &format!("g/{from}.wag"), &format!("g/{to}.wag"));
            if is_formatted_first {
                format(&folder);
            }
            rename(&folder, &format!("a/{from}"), &format!("a/{to}"));
            let told = folder.run(0, "voice g --audio a").told;
            assert_eq!(told.contains("run `chinwag fmt`"), is_formatted_first, "{told}");
            format(&folder);
            assert_eq!(folder.read(&format!("g/{to}.wag")), format!("{HUB}\n{LAST}"));
            from = to;
        }
    }
}

#[test]
fn rows_that_an_earlier_move_left_do_not_cloud_the_next() {
    let folder = recorded();
    let rows = folder.read("g/voice.jsonl");
    folder.write("g/voice.jsonl", rows.replace("morgue/", "cellar/") + &rows);
    folder.run(0, "voice g --audio a");
    rename(&folder, "g/morgue.wag", "g/slab.wag");
    format(&folder);
}

#[test]
fn a_language_that_alone_is_recorded_keeps_its_keys() {
    let po = "msgctxt \"morgue@p\"\nmsgid \"Paid.\"\nmsgstr \"Bezahlt.\"\n";
    let folder = Folder::with(&[("g/morgue.wag", "Voss: Paid. [@p]\n"), ("g/locales/de.po", po)]);
    folder.write("de/morgue/p.Voss.wav", "p");
    folder.run(0, "voice g --lang de --audio de");
    rename(&folder, "g/morgue.wag", "g/slab.wag");
    folder.run(0, "fmt g");
    folder.run(0, "voice g --lang de --audio de --check");
}

#[test]
fn a_mods_lines_keep_their_keys() {
    let folder = recorded();
    folder.write("m/crypt.wag", "Voss: Boo. [@b]\n");
    folder.write("a/m/crypt/b.Voss.wav", "b");
    folder.run(0, "voice g --mod m --audio a");
    rename(&folder, "m/crypt.wag", "m/vault.wag");
    folder.run(0, "fmt m --game g");
    assert_eq!(folder.read("m/vault.wag"), "Voss: Boo. [#recorded_in: \"m/crypt\"] [@b]\n");
    folder.run(0, "voice g --mod m --audio a --check");
}

#[test]
fn rename_and_move_take_pinned_recordings_along() {
    let folder = recorded();
    rename(&folder, "g/morgue.wag", "g/slab.wag");
    folder.write("g/slab.wag", format!("-> hub\n\n{HUB}\n{LAST}"));
    format(&folder);
    for args in ["rename g Voss Vos", "rename g slab cellar", "move g cellar.last tomb"] {
        folder.run(0, &format!("{args} --audio a"));
        folder.run(0, "voice g --audio a --check");
        format(&folder);
    }
}

#[test]
fn files_that_moved_with_their_script_within_the_project_need_no_pin() {
    for to in ["slab", "town/morgue"] {
        let folder = recorded();
        rename(&folder, "g/morgue.wag", &format!("g/{to}.wag"));
        rename(&folder, "a/morgue", &format!("g/audio/{to}"));
        for args in ["check g", "fmt g --check", "fmt g"] {
            let told = folder.run(0, args).told;
            assert!(!told.contains("`morgue/"), "{args}: {told}");
        }
        assert_eq!(folder.read(&format!("g/{to}.wag")), format!("{HUB}\n{LAST}"));
        folder.run(0, "voice g -o booth");
        assert!(folder.run(0, "voice g --audio g/audio").out.contains("3 current"));
    }
}

#[test]
fn files_that_stayed_or_cannot_be_seen_are_pinned_with_advice() {
    let stayed = ["g/audio/morgue/p.Voss.wav", "g/audio/slab/p.Voss.wav"];
    for files in [&stayed[..], &["g/music/slab/p.ogg"]] {
        let folder = recorded();
        files.iter().for_each(|file| folder.write(file, "p"));
        rename(&folder, "g/morgue.wag", "g/slab.wag");
        let out = folder.run(0, "fmt g").out;
        assert!(out.contains("3 moved lines") && out.contains("`chinwag voice --audio DIR`"));
        assert_eq!(folder.read("g/slab.wag"), format!("{PIN}\n\n{HUB}\n{LAST}"));
    }
}

#[test]
fn a_language_whose_files_may_not_have_followed_is_warned_of() {
    let folder = recorded();
    folder.write("g/voice.de.jsonl", folder.read("g/voice.jsonl"));
    rename(&folder, "g/morgue.wag", "g/slab.wag");
    rename(&folder, "a/morgue", "g/audio/slab");
    folder.run(0, "fmt g").tells(&["has changed from `morgue/p` to `slab/p`"]);
    assert_eq!(folder.read("g/slab.wag"), format!("{HUB}\n{LAST}"));
}

#[test]
fn many_modules_may_share_an_id_and_its_words() {
    let (folder, script) = (Folder::with(&[]), "Voss: Go. [@bye]\n");
    (0..1600).for_each(|at| folder.write(&format!("g/m{at}.wag"), script));
    let row = |at| format!("{{\"key\":\"m{at}/bye.Voss\",\"recorded\":true,\"text\":\"Go.\"}}\n");
    folder.write("g/voice.jsonl", String::from_iter((0..1600).map(row)));
    folder.write("g/m0.wag", script.replace("Go.", "Leave."));
    rename(&folder, "g/m7.wag", "g/seven.wag");
    let told = folder.run(0, "check g").told;
    assert!(told.contains("`m7/bye`") && !told.contains("m8"), "{told}");
}
