//! `rename` and `move`, and what fits after a cut and paste.

use std::collections::BTreeMap;
use std::fs;

use serde_json::{Value as Json, json};

use crate::Folder;

const INN: &str = "\
use topics/chat
character Nell \"Old Nell\"
enum Mood: calm, angry
global gold = 3
global mood = calm
global friend: speaker = Nell
var pints = 0
var trust = 0 per npc

== start
Nell: Welcome. [@hello]
set mood = angry
set friend = Nell
set trust += 1
call chat
-> cellar

// Damp.
== cellar
var rats = 0
set rats += 1
Nell: {pints} down, {mood, select, angry {grr} other {ah}}, {trust}, {friend.name}. [@count]
* Drink. [once] [@drink]
    set pints += 1
    -> cellar
* Dig. [once] [@dig]
    set gold += rats
    -> cellar
* Leave. [if seen(@hello)] [@leave]
    -> porch

== porch
Nell: Bye, with {gold}. [if seen(@dig)] [@bye]
";

const TEST: &str = "\
npc Nell
talk inn
Nell: Welcome.
: Rain again.
Nell: 0 down, grr, 1, Old Nell.
* Drink.
* Dig.
* Leave.
> Drink. [inn@drink]
Nell: 1 down, grr, 1, Old Nell.
* Dig.
* Leave.
expect inn.pints = 1
expect inn.rats = 2
expect mood = \"angry\"
stop
end
talk inn.porch
end
";

const PO: &str = r#"msgctxt "inn@count"
msgid "{pints} down, {mood, select, angry {grr} other {ah}}, {trust}, {friend.name}."
msgstr "{friend.name}: {mood, select, angry {knurr} other {ach}}, {pints} weg, {trust}."

msgctxt "inn@hello"
msgid "Welcome."
msgstr "Willkommen."

msgctxt "character:Nell"
msgid "Old Nell"
msgstr "Alte Nell"
"#;

fn project() -> Folder {
    let settings = "start = \"inn\"\n[verify]\ntalk = [\"inn.cellar,npc=Nell\"] # Ours.\n\
        always = [\"inn.pints < 2 and gold > 0\"]\nreach = [\"inn@dig\"]\ngame-changes = [\"mood=calm,angry\"]\n";
    let folder = Folder::with(&[
        ("p/inn.wag", INN),
        ("p/topics/chat.wag", ": Rain again. [once] [@rain]\n"),
        ("p/street.wag", "-> inn@dig [if inn.pints > 5]\n-> inn.cellar\n"),
        ("p/chinwag.toml", settings),
        ("p/t.wagtest", TEST),
        ("p/locales/de.po", PO),
        ("p/inn.layout", "chinwag layout 1\ncellar 5 6\nstart 1 2\n"),
        ("p/street.layout", "chinwag layout 1\n/inn 7 8\n"),
        ("p/audio/inn/hello.Nell.wav", "one"),
        ("p/audio/inn/bye.Nell.wav", "two"),
    ]);
    folder.run(0, "fmt p");
    folder.run(0, "test p");
    folder.run(0, "voice p --audio p/audio");
    folder
}

fn contents(folder: &Folder) -> BTreeMap<std::path::PathBuf, Vec<u8>> {
    let files = walkdir::WalkDir::new(folder.path("p")).into_iter().flatten();
    files.filter_map(|it| Some((it.path().to_owned(), fs::read(it.path()).ok()?))).collect()
}

/// All that is shown from a save on, in German, and the load's notes.
fn play_on(folder: &Folder, save: &Json) -> Vec<Json> {
    let pick = json!({"do": "choose", "index": 0});
    let mut requests = vec![json!({"do": "load", "save": save})];
    let next = json!({"do": "next"});
    requests.extend([&pick, &next, &pick, &next].map(Json::clone));
    let seen = |it: Json| {
        let choices =
            Vec::from_iter(it["choices"].as_array().into_iter().flatten().map(|it| &it["text"]));
        assert!(it.get("error").is_none(), "{it}");
        json!([it["event"], it["text"], it["notes"], choices])
    };
    folder.host("p --lang de", &requests).into_iter().map(seen).collect()
}

#[test]
fn after_each_change_an_old_save_and_all_the_files_still_fit() {
    let changes = [
        "rename p inn tavern",
        "rename p street town/high-road",
        "rename p topics/chat topics/talk",
        "rename p inn.cellar inn.vault",
        "rename p inn.pints beers",
        "rename p gold coins",
        "rename p Nell Peg",
        "rename p Mood.angry cross",
        "rename p inn@drink sip; rename p @hello hi; rename p @count sum",
        "rename p inn@drink sip; rename p @sip drink",
        "rename p inn@drink sip; move p cellar street; rename p @sip gulp",
        "rename p inn Inn; rename p Nell NELL; rename p pints Pints",
        "move p inn.cellar rooms/below",
        "move p inn.porch street",
        "move p inn.pints street",
        "move p inn.trust people",
        "move p gold purse",
        "move p inn.cellar below; move p below.cellar inn",
        "rename p angry cross; rename p cross mad; rename p Nell Peg; rename p Peg Meg",
        "rename p inn pub; rename p cellar vault; move p vault street; rename p street road",
    ];
    let (folder, next) = (project(), json!({"do": "next"}));
    let start = json!({"do": "start", "npc": "Nell"});
    let pick = json!({"do": "choose", "index": 0});
    let requests =
        [start, next.clone(), next.clone(), next.clone(), pick, next, json!({"do": "save"})];
    let save = folder.host("p", &requests).remove(6)["save"].take();
    let unbroken = play_on(&folder, &save);
    assert_eq!(unbroken[1][1], "Alte Nell: knurr, 1 weg, 1.");
    for change in changes {
        let folder = project();
        change.split(';').for_each(|it| _ = folder.run(0, it));
        assert_eq!(play_on(&folder, &save), unbroken, "{change}");
        let before = contents(&folder);
        folder.run(0, "test p --update");

        assert!(before == contents(&folder), "{change}");
        folder.run(0, "check p");
        let audio = &folder.run(0, "voice p --audio p/audio --json").json_lines()[0]["audio"];
        assert_eq!((&audio["current"], &audio["orphaned"]), (&json!(2), &json!([])), "{change}");
    }
}

#[test]
fn settings_and_layouts_get_the_new_names() {
    let folder = project();
    folder.run(0, "move p inn.cellar below");
    folder.run(0, "fmt p --check");
    assert_eq!(folder.read("p/below.layout"), "chinwag layout 1\ncellar 5 6\n");
    assert!(
        folder
            .read("p/below.wag")
            .starts_with("// Damp.\n== cellar [was inn.cellar]\nset inn.rats += 1\n")
    );
    assert_eq!(folder.read("p/street.wag"), "-> below@dig [if inn.pints > 5]\n-> below.cellar\n");
    folder.run(0, "rename p inn pub");
    assert_eq!(folder.read("p/pub.layout"), "chinwag layout 1\nstart 1 2\n");
    assert_eq!(folder.read("p/street.layout"), "chinwag layout 1\n/pub 7 8\n");
    folder.run(0, "rename p angry cross");
    folder.run(0, "rename p Nell Peg");
    let settings = folder.read("p/chinwag.toml");
    assert!(settings.contains("mood=calm,cross"), "{settings}");
    assert!(folder.read("p/locales/de.po").contains("#. Speaker: Peg\n"));
    for row in
        ["start = \"pub\"", "[\"below.cellar,npc=Peg\"] # Ours.", "pub.pints < 2", "below@dig"]
    {
        assert!(settings.contains(row), "{settings}");
    }
}

#[test]
fn comments_go_along_and_each_file_keeps_its_own_form() {
    let inn = "\u{feff}var n = 0 // Pints.\r\n-> hub\r\n\r\n// Above.\r\n== hub\r\nA: {n}. [@n]\r\n// Below.\r\n\r\n// Next.\r\n== porch\r\nend\r\n";
    let folder = Folder::with(&[("p/inn.wag", inn), ("p/yard.wag", "\u{feff}A: Cold. [@cold]")]);
    folder.run(0, "move p hub yard");
    folder.run(0, "move p inn.n yard");
    assert_eq!(
        folder.read("p/inn.wag"),
        "\u{feff}-> yard.hub\r\n\r\n// Next.\r\n== porch\r\nend\r\n"
    );
    assert_eq!(
        folder.read("p/yard.wag"),
        "\u{feff}var n = 0 [was inn.n] // Pints.\n\nA: Cold. [@cold]\n\n// Above.\n== hub [was inn.hub]\nA: {n}. [@n]\n// Below.\n"
    );
}

#[test]
fn a_name_is_found_however_its_accents_are_stored() {
    let folder = Folder::with(&[
        ("p/a.wag", "var café = 0\nZoë: {café}. [@x]\n"),
        ("p/b.wag", "Zoe\u{308}: {a.cafe\u{301}}. [@y]\n"),
        ("p/locales/de.po", "msgctxt \"a@x\"\nmsgid \"{café}.\"\nmsgstr \"Ja, {cafe\u{301}}.\"\n"),
    ]);
    folder.run(0, "rename p café tea");
    folder.run(0, "rename p Zoë Ida");
    assert_eq!(folder.read("p/b.wag"), "Ida: {a.tea}. [@y]\n");
    assert_eq!(folder.opening("p --at a --lang de"), "Ja, 0.");
}

#[test]
fn a_second_module_leaves_the_start_where_it_was() {
    let inn = "var n = 0\r\nset n = 1\r\n-> hub\r\n\r\n== hub\r\nA: {n}.\r\n";
    let folder =
        Folder::with(&[("p/inn.wag", inn), ("p/t.wagtest", "talk\nA: 1.\nend\nexpect n = 1\n")]);
    folder.run(0, "move p hub yard");
    assert_eq!(folder.opening("p"), "1.");
    assert_eq!(folder.read("p/inn.wag"), "var n = 0\r\nset n = 1\r\n-> yard.hub\r\n");
    folder.run(0, "test p");
}

#[test]
fn what_fails_or_is_only_tried_changes_nothing() {
    let folder = project();
    // Nothing shows that this is in the way until the scripts have been written.
    folder.write("p/audio/pub", "not a folder");
    folder.write("p/lane.wag", "var gold = 9\non end\n    : Dark {gold}. [@dark]\n");

    folder.write("p/yard.wag", "var gold = 9\n: Off. [@bye]\n");
    let before = contents(&folder);
    for (change, cause) in [
        ("rename p inn pub", "no file has been changed"),
        ("rename p inn Street", "already"),
        ("rename p inn ../out", "cannot name a module"),
        ("rename p inn Topics/inn", "only in letter case"),
        ("rename p inn.porch street.porch", "`chinwag move`"),
        ("rename p inn aux", "on Windows"),
        ("rename p inn.pints trust", "already taken"),
        ("move p lane.gold yard", "has that name already"),
        ("move p inn.porch yard", "has the id `bye` too"),
        ("rename p gold x --kind section", "no section"),
        ("move p lane.gold topics/money", "Make it a `global`"),
        ("rename p inn town/inn", "Make it a `global`"),
        ("rename p @bye x", "several things"),
        ("rename p nothing x", "is called `nothing`"),
        ("move p inn.start street", "begin there"),
        ("move p inn.cellar topics/chat", "each `use`"),
        ("move p inn.cellar lane", "`on end`"),
        ("move p inn.cellar yard", "`gold` would then mean something else"),
    ] {
        folder.run(1, change).tells(&[cause]);
    }
    let tried = folder.run(0, "rename p inn tavern --dry-run --json").json_lines().remove(0);
    assert_eq!(tried["moved"].as_array().unwrap().len(), 4);
    assert!(before == contents(&folder));
}

#[test]
fn a_name_that_old_saves_use_for_something_else_is_refused() {
    let folder = project();
    folder.run(0, "move p inn.pints street");
    folder
        .run(1, "rename p inn.trust pints")
        .tells(&["old saves mean something else", "street.wag:"]);
    folder.run(0, "rename p @drink sip");
    folder.run(1, "rename p @dig drink").tells(&["has or had the id `@drink`"]);
    folder.write("p/yard.wag", "var pints = 0\n");
    folder.run(1, "move p yard.pints inn").tells(&["old saves mean something else"]);
}

#[test]
fn an_engines_files_go_with_those_that_they_describe() {
    let folder = project();
    folder.write("p/inn.wag.import", "script");
    folder.write("p/audio/inn/bye.Nell.wav.meta", "sound");
    folder.write("p/street.wag", "-> inn\n");
    folder.write("p/chinwag.toml", "");
    folder.run(0, "rename p inn town/pub");
    assert_eq!(folder.read("p/town/pub.wag.import"), "script");
    assert_eq!(folder.read("p/audio/town/pub/bye.Nell.wav.meta"), "sound");
    assert!(!folder.path("p/audio/inn").exists());
}

#[test]
fn recordings_outside_the_project_must_be_given() {
    let folder = project();
    fs::rename(folder.path("p/audio"), folder.path("sound")).unwrap();
    folder.run(1, "rename p Nell Peg").tells(&["--audio"]);
    folder.run(0, "rename p Nell Peg --audio sound");
    assert_eq!(folder.read("sound/inn/hello.Peg.wav"), "one");
}

#[test]
fn tests_and_layouts_fit_after_a_cut_and_paste() {
    let cellar = "== cellar\nvar pints = 0\n* Drink. [@drink]\n    set pints += 1\n";
    let test = "talk inn.cellar\nset inn.pints = 4\n* Drink.\n> Drink. [inn@drink]\nend\nexpect inn.pints = 5\n";
    let folder = Folder::with(&[
        ("p/inn.wag", &format!("== start\nend\n\n{cellar}")),
        ("p/inn.layout", "chinwag layout 1\ncellar 5 6\nstart 1 2\n"),
        ("p/t.wagtest", test),
    ]);
    folder.run(0, "test p");
    folder.write("p/inn.wag", "== start\nend\n");
    folder.write("p/below.wag", cellar);
    folder.run(0, "fmt p");
    folder.run(0, "test p");
    assert_eq!(folder.read("p/below.layout"), "chinwag layout 1\ncellar 5 6\n");
    assert_eq!(folder.read("p/inn.layout"), "chinwag layout 1\nstart 1 2\n");
}

#[test]
fn a_rename_after_a_cut_and_paste_keeps_tests_and_translations() {
    let cellar = "== cellar\nvar pints = 0\n* Drink {pints}. [@drink]\n    set pints += 1\n";
    let folder = Folder::with(&[
        ("p/inn.wag", "-> below.cellar\n"),
        ("p/below.wag", cellar),
        (
            "p/t.wagtest",
            "talk inn.cellar\n* Drink 0.\n> Drink 0. [inn@drink]\nend\nexpect inn.pints = 1\n",
        ),
        (
            "p/locales/de.po",
            "msgctxt \"inn@drink\"\nmsgid \"Drink {pints}.\"\nmsgstr \"Trink {pints}.\"\n",
        ),
    ]);
    folder.run(0, "rename p pints beers");
    folder.run(0, "test p");

    let menu = folder.host("p --lang de", &[json!({"do": "start", "at": "inn"})]).remove(0);
    assert_eq!(menu["choices"][0]["text"], "Trink 0.");
}

#[test]
fn a_file_that_is_renamed_by_hand_takes_its_tests_and_layout() {
    let folder = Folder::with(&[
        ("p/pub.wag", "A: Hi. [@hi]\n-> hub\n\n== hub\nend\n"),
        ("p/street.wag", "A: Cold. [@cold]\n"),
        ("p/inn.layout", "chinwag layout 1\n/street 3 4\nhub 5 6\nstart 1 2\n"),
        ("p/t.wagtest", "// Ours.\ntalk inn\nA: Hi.\nend\n"),
    ]);
    assert!(folder.run(0, "fmt p").out.contains("2 layouts"));
    assert_eq!(folder.read("p/pub.layout"), "chinwag layout 1\n/street 3 4\nhub 5 6\nstart 1 2\n");
    assert!(!folder.path("p/inn.layout").exists());
    folder.run(0, "test p");
    folder.run(0, "test p --update");
    assert_eq!(folder.read("p/t.wagtest"), "// Ours.\ntalk pub\nA: Hi.\nend\n");
}

#[test]
fn a_test_of_what_is_deleted_is_not_led_to_a_namesake() {
    let tests = [
        "talk inn.cellar\nA: Damp.\nend\n",
        "talk gone\nA: Damp.\nend\n",
        "talk inn\nA: Hi.\nend\nexpect inn.asked = true\n",
        "talk yard.cellar\nA: Dry.\n* Yes.\n> Pay. [gone@yes]\nend\n",
    ];
    for test in tests {
        let folder = Folder::with(&[
            ("p/inn.wag", "A: Hi. [@yes]\n"),
            ("p/yard.wag", "var asked = false\n== cellar\nA: Dry.\n* Yes. [@yes]\n"),
            ("p/t.wagtest", test),
        ]);
        folder.run(1, "test p --update");
        assert_eq!(folder.read("p/t.wagtest"), test);
    }
}

#[test]
fn recordings_that_a_script_keeps_in_another_folder_follow_too() {
    let below = "[#recorded_in: \"inn\"]\n== stairs\nNell: Mind. [@mind]\n\n== cellar\nNell: Damp. [@damp]\n";
    let folder = Folder::with(&[
        ("p/below.wag", below),
        ("p/audio/inn/mind.Nell.wav", "one"),
        ("p/audio/inn/damp.Nell.wav", "two"),
    ]);
    folder.run(0, "voice p --audio p/audio");
    for change in
        ["rename p below deep", "rename p Nell Peg", "rename p @mind care", "move p cellar yard"]
    {
        folder.run(0, change);
        let audio = &folder.run(0, "voice p --audio p/audio --json").json_lines()[0]["audio"];
        assert_eq!((&audio["current"], &audio["orphaned"]), (&json!(2), &json!([])), "{change}");
    }
    assert_eq!(folder.read("p/audio/inn/care.Peg.wav"), "one");
    assert_eq!(folder.read("p/audio/yard/damp.Peg.wav"), "two");
}

#[test]
fn every_languages_recordings_must_be_found() {
    let po = "msgctxt \"a@hi\"\nmsgid \"Hello.\"\nmsgstr \"Hallo.\"\n";
    let folder = Folder::with(&[
        ("p/a.wag", "A: Hello. [@hi]\n"),
        ("p/locales/de.po", po),
        ("p/audio/a/hi.A.wav", "English"),
        ("p/audio/a/hi.A.ogg", "English, packed"),
        ("de/a/hi.A.wav", "German"),
    ]);
    folder.run(0, "voice p --audio p/audio");
    folder.run(0, "voice p --lang de --audio de");
    let before = contents(&folder);
    folder.run(1, "rename p a b").tells(&["`a/hi.A`", "voice.de.jsonl", "--audio"]);
    assert!(before == contents(&folder));
    folder.run(0, "rename p a b --audio de");
    folder.run(0, "voice p --audio p/audio --check");
    folder.run(0, "voice p --lang de --audio de --check");

    // A language may play another's files.
    folder.write("p/voice.de.jsonl", folder.read("p/voice.jsonl"));
    let ran = folder.run(0, "rename p b c");
    assert!((ran.out + &ran.told).contains("Several languages have one recording"));
}

#[test]
fn a_lone_scripts_manifests_follow_in_every_language() {
    let row = "{\"key\":\"door/hi.A\",\"recorded\":true,\"text\":\"Hallo.\"}\n";
    let folder = Folder::with(&[
        ("door.wag", "A: Hello. [@hi]\n"),
        ("door.voice.de.jsonl", row),
        ("de/door/hi.A.wav", "German"),
    ]);
    folder.run(1, "rename door.wag A B").tells(&["door.voice.de.jsonl", "--audio"]);
    folder.run(0, "rename door.wag A B --audio de");
    assert_eq!(folder.read("door.voice.de.jsonl"), row.replace("hi.A", "hi.B"));
    assert_eq!(folder.read("de/door/hi.B.wav"), "German");
}

#[test]
fn sounds_that_are_only_named_like_a_line_stay() {
    let script = "A: Hello. [@theme]\n: Rain. [@rain]\n{npc}: Yes? [@ask]\n";
    let folder = Folder::with(&[("p/inn.wag", script)]);
    let (others, takes) = (["theme", "theme.loop", "rain.loop"], ["theme.A", "rain", "ask.Bo"]);
    others.iter().chain(&takes).for_each(|it| folder.write(&format!("p/s/inn/{it}.ogg"), it));
    folder.run(0, "rename p inn pub");
    others.iter().for_each(|it| assert_eq!(folder.read(&format!("p/s/inn/{it}.ogg")), *it));
    takes.iter().for_each(|it| assert_eq!(folder.read(&format!("p/s/pub/{it}.ogg")), *it));
}

#[test]
fn a_translation_follows_the_grammar_that_only_it_names() {
    let inn = "enum Gender: she, he\nenum Ship: she, it\nglobal ship = Ship.she [#grammar]\n\
        global gender = Gender.she [#grammar]\nextern formal: bool = true [#grammar]\n: Ready? [@a]\n";
    let typed =
        "{gender, select, she {Prête} other {Prêt}}{if formal { ?}}{ship, select, she {} other {}}";
    let po = format!("msgctxt \"inn@a\"\nmsgid \"Ready?\"\nmsgstr \"{typed}\"\n");
    let folder = Folder::with(&[("p/inn.wag", inn), ("p/locales/fr.po", &po)]);
    for names in ["gender sex", "formal polite", "Gender.she woman"] {
        folder.run(0, &format!("rename p {names}"));
    }
    let renamed =
        "{sex, select, woman {Prête} other {Prêt}}{if polite { ?}}{ship, select, she {} other {}}";
    let po = folder.read("p/locales/fr.po").replace("\"\n\"", "");
    assert!(po.contains(renamed), "{po}");
    assert!(folder.run(0, "play p --lang fr").out.contains("Prête ?"));
}

#[test]
fn a_section_that_is_patched_is_moved_only_without_its_overrides() {
    let folder = Folder::with(&[
        ("p/a.wag", "call hub [@c]\n== hub\n* A [@a]\n"),
        ("p/pip.wag", "patch a\n    extend hub\n        * B [@b]\n"),
    ]);
    folder.run(1, "move p a.hub sq").tells(&["pip.wag:2", "under `patch sq`"]);
}

#[test]
fn recordings_follow_a_variant_wherever_it_comes_into_their_keys() {
    let script = "enum G: woman, man\nenum H: woman, child\nglobal g = G.woman [#grammar]\n\
        global h = H.woman [#grammar]\nphrase they: {g, select, woman {she} other {he}}\n\
        Ida: Is {they} here? [@p]\nIda: {they}, {h, select, woman {yes} other {no}}. [@both]\n\
        : Ready? [@de]\n: Set? [@not]\n";
    let po = "msgctxt \"a@de\"\nmsgid \"Ready?\"\nmsgstr \"{g, select, woman {Sie} other {Er}}\"\n\n\
        msgctxt \"a@not\"\nmsgid \"Set?\"\nmsgstr \"{h, select, woman {Sie} other {Es}}\"\n";
    let folder = Folder::with(&[("p/a.wag", script), ("p/locales/de.po", po)]);
    let keys = [
        ("p.Ida.woman", "p.Ida.female"),
        ("both.Ida.woman.woman", "both.Ida.female.woman"),
        ("both.Ida.other.woman", "both.Ida.other.woman"),
        ("de.woman", "de.female"),
        ("not.woman", "not.woman"),
    ];
    keys.iter().for_each(|it| folder.write(&format!("p/s/a/{}.wav", it.0), it.0));
    folder.run(0, "rename p G.woman female");
    keys.iter().for_each(|it| assert_eq!(folder.read(&format!("p/s/a/{}.wav", it.1)), it.0));
}
