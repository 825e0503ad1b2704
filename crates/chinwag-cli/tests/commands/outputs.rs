//! No command writes over a person's work, or over a change that it has not seen.

use std::fs::{self, File};
use std::io::Write;
use std::process::Stdio;
use std::time::{Duration, SystemTime};

use crate::Folder;

const PO: &str = "msgctxt \"inn@a\"\nmsgid \"Come in.\"\nmsgstr \"Herein.\"\n";
const USDF: &str = "namespace = \"Strife\"; conversation { actor = 1; page { dialog = \"Hi.\"; } }";

fn game() -> Folder {
    Folder::with(&[
        ("g/inn.wag", "Ann: Come in. [@a]\n"),
        ("g/chinwag.toml", "start = \"inn\"\n"),
        ("g/locales/de.po", PO),
        ("SCRIPT01.usdf", USDF),
    ])
}

#[test]
fn no_output_replaces_or_is_named_as_another_kind() {
    let folder = game();
    folder.run(0, "strife compile SCRIPT01.usdf -o one.lmp");
    folder.write("notes.txt", "Mine.");
    folder.write("logo.png", b"\x89PNG\0\0");
    folder.write("level.bin", [0; 100]);
    let commands = [
        "build g -o",
        "voice g -o booth --manifest",
        "strife compile SCRIPT01.usdf -o",
        "strife pack SCRIPT01.usdf -o",
    ];
    let files =
        ["g/locales/de.po", "g/chinwag.toml", "g/inn.wag", "notes.txt", "logo.png", "level.bin"];
    for file in files.into_iter().chain(["g/locales/fr.po", "g/new.wag", "g/new.wagtest"]) {
        let before = fs::read(folder.path(file)).ok();
        commands.iter().for_each(|command| _ = folder.run(1, &format!("{command} {file}")));
        if file != "notes.txt" {
            folder.run(1, &format!("strife decompile one.lmp --force -o {file}"));
        }
        folder.command("play g").stdin(typed(&format!("/save {file}\n"))).output().unwrap();
        assert_eq!(fs::read(folder.path(file)).ok(), before, "{file}");
    }
    for _ in 0..2 {
        folder.run(0, "build g -o game.bytes");
        folder.run(0, "strife compile SCRIPT01.usdf -o one.lmp");
    }
}

fn typed(text: &str) -> Stdio {
    let (reader, mut writer) = std::io::pipe().unwrap();
    writer.write_all(text.as_bytes()).unwrap();
    reader.into()
}

#[test]
fn a_build_that_would_replace_a_stranger_writes_nothing() {
    for (file, args, other) in [
        ("game.de.wagl", "-o game.wagc", "game.wagc"),
        ("out/de.wagl", "--modules -o out", "out/inn.wagc"),
        ("out/inn.wagc", "--modules -o out", "out/de.wagl"),
        ("index.html", "--html -o index.html", "index.de.wagl"),
    ] {
        let folder = game();
        folder.write(file, "Mine.");
        folder.run(1, &format!("build g {args}")).tells(&[file]);
        assert_eq!(folder.read(file), "Mine.");
        assert!(!folder.path(other).exists());
    }
}

#[test]
fn an_unchanged_output_is_not_written_again() {
    let folder = game();
    let commands =
        ["loc export g --lang de -o de.xlsx", "loc export g --lang de", "voice g -o booth"];
    let files = ["de.xlsx", "g/locales/de.po", "g/voice.jsonl", "booth/Ann.xlsx", "booth/Ann.csv"];
    let long_ago = SystemTime::UNIX_EPOCH + Duration::from_secs(1 << 30);
    commands.iter().for_each(|command| _ = folder.run(0, command));
    for file in files {
        File::options()
            .write(true)
            .open(folder.path(file))
            .unwrap()
            .set_modified(long_ago)
            .unwrap();
    }
    // A workbook's own clock counts in seconds.
    std::thread::sleep(Duration::from_millis(1100));
    commands.iter().for_each(|command| _ = folder.run(0, command));
    for file in files {
        assert_eq!(folder.path(file).metadata().unwrap().modified().unwrap(), long_ago, "{file}");
    }
}

#[test]
fn imports_at_once_are_all_kept() {
    let script = String::from_iter((0..300).map(|line| format!("A: Line {line}. [@l{line}]\n")));
    let folder = Folder::with(&[("g/a.wag", &script)]);
    let children = Vec::from_iter((0..6).map(|line| {
        let sheet = format!("id,source,translation\na@l{line},Line {line}.,Zeile {line}.\n");
        folder.write(&format!("{line}.csv"), sheet);
        let mut command = folder.command(&format!("loc import g {line}.csv --lang de"));
        command.stdout(Stdio::null()).spawn().unwrap()
    }));
    children.into_iter().for_each(|mut child| assert!(child.wait().unwrap().success()));
    assert_eq!(folder.read("g/locales/de.po").matches("Zeile").count(), 6);
    assert!(!folder.path("g/.chinwag-lock").exists());
}

#[test]
fn a_file_that_changes_after_it_is_read_is_not_replaced() {
    use chinwag_project::files::{Target, read_text, rewrite};

    let folder = game();
    let script = read_text(&folder.path("g/inn.wag")).unwrap();
    let targets = ["g/locales/de.po", "new.txt"].map(|it| Target::look(&folder.path(it)).unwrap());
    let files = ["g/inn.wag", "g/locales/de.po", "new.txt"];
    files.iter().for_each(|file| folder.write(file, "Theirs."));
    assert!(rewrite(&script, "Ours.").is_err());
    targets.into_iter().for_each(|mut target| assert!(target.write("Ours.").is_err()));
    files.iter().for_each(|file| assert_eq!(folder.read(file), "Theirs."));
}

#[test]
fn a_recording_goes_beside_a_test_that_was_written_during_it() {
    let folder = Folder::with(&[("a.wag", "* Yes. [@yes]\n* No. [@no]\n")]);
    let mut command = folder.command("play a.wag --record a.wagtest");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
    while !folder.path("a.wagtest").exists() && child.try_wait().unwrap().is_none() {}
    folder.write("a.wagtest", "// Mine.\n");
    child.stdin.take().unwrap().write_all(b"1\n").unwrap();
    assert!(child.wait().unwrap().success());
    assert_eq!(folder.read("a.wagtest"), "// Mine.\n");
    assert!(folder.read("a.2.wagtest").contains("Yes."));
}

/// A folder of loose modules, from whose project a script and a language have since been deleted.
fn outgrown() -> Folder {
    let folder = game();
    folder.write("g/old/cellar.wag", ": Damp. [@damp]\n");
    folder.write("extra/attic.wag", ": Dust. [@dust]\n");
    folder.run(0, "build g --modules -o out");
    folder.run(0, "build extra --modules -o out");
    fs::remove_file(folder.path("g/old/cellar.wag")).unwrap();
    fs::remove_file(folder.path("g/locales/de.po")).unwrap();
    folder
}

#[test]
fn loose_modules_that_are_no_longer_made_go_and_others_stay() {
    let folder = outgrown();
    let has = |file: &str| folder.path("out").join(file).exists();
    folder.run(0, "build g/inn.wag --modules -o out");
    assert!(has("old/cellar.wagc"));
    folder.run(0, "build g --modules -o out");
    assert!(!has("old") && !has("de.wagl"));
    assert!(has("inn.wagc") && has("attic.wagc"));
}

#[test]
fn a_loose_module_that_is_not_known_as_the_project_s_stays_with_a_warning() {
    for (from, to, project) in [("g", "h", "h"), ("out/.chinwag-built", "gone", "g")] {
        let folder = outgrown();
        fs::rename(folder.path(from), folder.path(to)).unwrap();
        for _ in 0..2 {
            let built = folder.run(0, &format!("build {project} --modules -o out"));
            built.tells(&["cellar.wagc", "de.wagl", "still loaded"]);
            assert!(folder.path("out/old/cellar.wagc").exists());
        }
    }
}

#[test]
fn a_second_project_replaces_one_loose_module_and_leaves_the_rest() {
    for is_first_gone in [false, true] {
        let folder = game();
        folder.write("g/yard.wag", "call inn [@in]\n");
        folder.write("h/inn.wag", "Ann: Go away. [@a]\n");
        folder.run(0, "build g --modules -o out");
        if is_first_gone {
            fs::remove_dir_all(folder.path("g")).unwrap();
        }
        folder.run(0, "build h --modules -o out");
        assert!(folder.path("out/yard.wagc").exists() && folder.path("out/de.wagl").exists());
    }
}

#[test]
fn a_language_that_replaces_another_project_s_is_reported() {
    let folder = game();
    folder.write("h/yard.wag", "Ann: Mind the step. [@a]\n");
    folder.run(0, "loc export h --lang de");
    folder.run(0, "build g --modules -o out");
    folder.run(0, "build h --modules -o out").tells(&["de.wagl", "replaces the translations"]);
}

#[test]
fn a_loose_module_that_someone_has_replaced_is_not_deleted() {
    let folder = outgrown();
    fs::copy(folder.path("out/attic.wagc"), folder.path("out/old/cellar.wagc")).unwrap();
    folder.run(0, "build g --modules -o out").tells(&["out/old/cellar.wagc", "still loaded"]);
    assert!(folder.path("out/old/cellar.wagc").exists());
}
