//! Scripts that are named alone, and scripts as other systems save and name them.

use std::fs;

use crate::Folder;

fn game() -> Folder {
    Folder::with(&[
        ("g/chinwag.toml", "start = \"inn\"\nlanguage = \"fr\"\n"),
        ("g/inn.wag", "global eggs = 0\n\n: Entrez. [@in]\n"),
        ("g/farm/hens.wag", ": {eggs, plural, one {# œuf} other {# œufs}} [@eggs]\n"),
        ("g/farm/cry.wag", "param who: speaker\n\nwho: Cot ! [@cry]\n"),
    ])
}

#[test]
fn a_script_plays_from_its_own_start_with_all_of_its_project() {
    let folder = game();
    assert_eq!(folder.opening("g/farm/hens.wag"), "0 œuf");
    assert_eq!(folder.opening("g/farm/../farm/hens.wag"), "0 œuf");
    assert_eq!(folder.opening("g/farm/hens.wag --at inn"), "Entrez.");
    let inside = folder.command("play hens.wag").current_dir(folder.path("g/farm")).output();
    assert!(String::from_utf8(inside.unwrap().stdout).unwrap().contains("0 œuf"));
    folder.run(0, "build g/farm/hens.wag -o hens.wagc");
    assert_eq!(folder.opening("hens.wagc"), "0 œuf");
    assert!(folder.run(0, "ids g/farm/hens.wag").out.starts_with("patch farm/hens"));

    folder.run(0, "check g/farm/cry.wag");
    folder.run(1, "play g/farm/cry.wag").tells(&["needs a param"]);
    folder.run(1, "build g/farm/cry.wag -o cry.wagc").tells(&["needs a param"]);
    folder.write("g/.drafts/new.wag", ": Seul. [@alone]\n");
    assert_eq!(folder.opening("g/.drafts/new.wag"), "Seul.");
}

#[test]
fn what_is_kept_is_the_projects_and_only_the_script_is_laid_out() {
    let folder = game();
    folder.run(0, "play g/farm/hens.wag --record g/tests/hens.wagtest");
    folder.run(0, "play g --record g/tests/inn.wagtest");
    for path in ["g", "g/farm/hens.wag"] {
        assert!(folder.run(0, &format!("test {path}")).out.contains("2 tests passed"));
    }
    folder.run(0, "loc export g/farm/hens.wag --lang de");
    let texts = folder.read("g/locales/de.po");
    assert!(texts.contains("\"farm/hens@eggs\"") && texts.contains("\"inn@in\""));
    folder.run(0, "voice g/farm/hens.wag -o booth");
    assert!(folder.read("g/voice.jsonl").contains("\"inn/in\""));
    folder.run(0, "build g/farm/hens.wag --modules -o out");
    assert!(folder.path("out/farm/hens.wagc").exists() && !folder.path("out/inn.wagc").exists());

    ["g/a.wag", "g/b.wag"].iter().for_each(|file| folder.write(file, ": Oui.\n"));
    folder.run(0, "fmt g/a.wag");
    assert!(folder.read("g/a.wag").contains("[@"));
    assert_eq!(folder.read("g/b.wag"), ": Oui.\n");
}

#[test]
fn a_mods_script_opens_in_the_mod_and_never_in_the_game() {
    let folder = game();
    folder.write("m/chinwag.toml", "");
    folder.write("m/a.wag", "-> b\n");
    folder.write("m/b.wag", ": Un dragon. [@dragon]\n");
    assert_eq!(folder.opening("m/b.wag --game g"), "Un dragon.");
    folder.write("g/storm.wag", "patch inn\n    reword @in: Fermé. [@shut]\n");
    assert_eq!(folder.opening("g/storm.wag --game g"), "Fermé.");
}

#[test]
fn files_in_utf16_are_read_and_stay_so() {
    for unit in [u16::to_le_bytes, u16::to_be_bytes] {
        let wide =
            |text: &str| Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(unit));
        let (plain, folder) = (Folder::with(&[]), Folder::with(&[]));
        let write =
            |file: &str, text: &str| (plain.write(file, text), folder.write(file, wide(text)));
        let run = |args: &str, file: &str| {
            plain.run(0, args);
            folder.run(0, args);
            assert!(fs::read(folder.path(file)).unwrap() == wide(&plain.read(file)), "{args}");
        };
        write("g/chinwag.toml", "start = \"a\"\r\n[verify]\r\ntalk = [\"a\"]\r\n");
        write("g/a.wag", "Ann:   Grüß 😀  [@hi]\r\n");
        run("fmt g", "g/a.wag");
        plain.run(0, "play g --record g/a.wagtest");
        write("g/a.wagtest", &plain.read("g/a.wagtest").replace("Grüß", "Tag"));
        run("test g --update", "g/a.wagtest");
        assert_eq!(folder.opening("g"), "Grüß 😀");
        folder.run(0, "verify g");

        let cut = &wide(": Hi.😀")[..14];
        folder.write("g/a.wag", cut);
        folder.run(1, "fmt g").tells(&["g/a.wag:1"]);
        assert_eq!(fs::read(folder.path("g/a.wag")).unwrap(), cut);
    }
}

#[test]
fn a_files_name_means_the_same_in_any_normal_form() {
    let (composed, apart) = ("caf\u{e9}", "cafe\u{301}");
    let folder = Folder::with(&[
        (&format!("g/{apart}.wag"), ": Hot. [@hot]\n"),
        (
            "g/locales/de.po",
            &format!("msgctxt \"{apart}@hot\"\nmsgid \"Hot.\"\nmsgstr \"Heiß.\"\n"),
        ),
        (&format!("{apart}/m.wag"), ": More. [@more]\n"),
    ]);
    assert_eq!(folder.opening(&format!("g --at {composed} --lang de")), "Heiß.");
    assert_eq!(folder.opening(&format!("g --mod {apart} --at {composed}:m")), "More.");
    folder.write(&format!("{apart}.yack"), ":start\nann: \"Hi.\"\n");
    assert!(folder.run(0, &format!("ids {apart}.yack")).out.contains(composed));
    folder.write(&format!("g/{composed}.wag"), ": Cold. [@cold]\n");
    // To some file systems the two names are one file.
    match fs::read_dir(folder.path("g")).unwrap().count() {
        2 => assert_eq!(folder.opening("g"), "Cold."),
        _ => _ = folder.run(1, "check g").tells(&["accents", "rename one"]),
    }
}
