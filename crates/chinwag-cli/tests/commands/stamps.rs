//! Which ids `fmt` writes: in teams, on copies, and in projects that had none.

use chinwag::{Cast, Event, Story, Talk, World};
use chinwag_compiler::{Source, compile};

use crate::Folder;

/// The written id of each row that has these words.
fn ids(folder: &Folder, file: &str, words: &str) -> Vec<String> {
    let text = folder.read(file);
    let rows = text.lines().filter(|row| row.contains(words));
    rows.filter_map(|row| Some(row.split_once("[@")?.1.split_once(']')?.0.to_owned())).collect()
}

fn row(folder: &Folder, file: &str, words: &str) -> String {
    folder.read(file).lines().find(|row| row.contains(words)).unwrap().to_owned() + "\n"
}

fn append(folder: &Folder, file: &str, text: &str) {
    folder.write(file, folder.read(file) + text);
}

#[track_caller]
fn fmt(folder: &Folder) -> String {
    let told = folder.run(0, "fmt g").told;
    folder.run(0, "fmt g --check");
    told
}

/// A project that has been stamped before, in which these scripts are new.
fn stamped(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::with(&[("g/first.wag", ": First.\n")]);
    fmt(&folder);
    files.iter().for_each(|(name, text)| folder.write(name, text));
    fmt(&folder);
    folder
}

fn story(folder: &Folder, modules: &[&str]) -> Story {
    let source = |name: &&str| Source::new(name, folder.read(&format!("g/{name}.wag")));
    compile(modules.iter().map(source).collect()).story.unwrap()
}

fn lines(world: &mut World, start: &str) -> Vec<String> {
    let (mut talk, mut lines) = (Talk::start(world, start, Cast::default()).unwrap(), Vec::new());
    while let Event::Line(line) = talk.next(world).unwrap() {
        lines.push(line.text().to_owned());
    }
    lines
}

/// What each module says in the story that `edit` makes, after each was played in this one.
fn replayed(folder: &Folder, modules: &[&str], edit: impl FnOnce()) -> Vec<String> {
    let mut world = World::new(&story(folder, modules), 0);
    modules.iter().for_each(|module| _ = lines(&mut world, module));
    let save = chinwag::Save::new(&world, []).unwrap();
    edit();
    let mut loaded = save.load(&story(folder, modules));
    modules.iter().flat_map(|module| lines(&mut loaded.world, module)).collect()
}

#[test]
fn two_branches_stamp_the_same_words_differently() {
    let branches = [
        "== hub\n* A. [@a]\n    Voss: Hm.\n* B. [@b]\n",
        "== hub\n* A. [@a]\n* B. [@b]\n    Voss: Hm.\n",
    ];
    // Two stamps of identical rows agree once in 9000 times.
    let differ = |_| {
        let [ann, bob] = branches.map(|text| Folder::with(&[("g/m.wag", text)]));
        assert_eq!([&ann, &bob].map(fmt), [""; 2]);
        ids(&ann, "g/m.wag", "Hm.") != ids(&bob, "g/m.wag", "Hm.")
    };
    assert!((0..2).any(differ));
}

#[test]
fn a_new_row_takes_nothing_from_a_deleted_one() {
    let folder = stamped(&[("g/a.wag", ": Stays.\n: Gift. [once]\n")]);
    let (old, stays) = (ids(&folder, "g/a.wag", "Gift."), row(&folder, "g/a.wag", "Stays."));
    let retype = || {
        for _ in 0..2 {
            if ids(&folder, "g/a.wag", "Gift.") == old {
                folder.write("g/a.wag", format!("{stays}: Gift. [once]\n"));
                fmt(&folder);
            }
        }
    };
    assert_eq!(replayed(&folder, &["a"], retype), ["Stays.", "Gift."]);
}

#[test]
fn a_deleted_rows_translation_does_not_pass_on_its_derived_id() {
    let folder = Folder::with(&[("g/a.wag", ": One.\n: Two.\n: Gone.\n")]);
    fmt(&folder);
    let old = ids(&folder, "g/a.wag", "Gone.").remove(0);
    folder.write(
        "g/locales/de.po",
        format!("msgctxt \"a@{old}\"\nmsgid \"Gone.\"\nmsgstr \"Weg.\"\n"),
    );
    folder.write("g/a.wag", folder.read("g/a.wag").replace(&format!(" [@{old}]"), ""));
    fmt(&folder);
    assert_ne!(ids(&folder, "g/a.wag", "Gone."), [old]);
}

#[test]
fn the_first_stamps_are_the_derived_ids_but_for_clashes() {
    let files = [("g/a.wag", "Ann: Hi. [once]\n"), ("g/b.wag", "Ann: Hi. [once]\n: B.\n")];
    let [folder, branch] = [(); 2].map(|()| Folder::with(&files));
    assert_eq!(replayed(&folder, &["a", "b"], || _ = fmt(&folder)), ["B."]);
    assert_eq!(ids(&folder, "g/a.wag", "Hi."), ["pbm0czmz"]);
    assert_ne!(ids(&folder, "g/b.wag", "Hi."), ["pbm0czmz"]);
    fmt(&branch);
    assert_eq!(branch.read("g/b.wag"), folder.read("g/b.wag"));
}

#[test]
fn a_derived_id_that_another_file_holds_is_kept() {
    for (name, text) in [
        ("g/locales/de.po", "msgctxt \"town/b@pbm0czmz\"\nmsgid \"Hi.\"\nmsgstr \"Hallo.\"\n"),
        ("g/voice.jsonl", "{\"key\":\"town/b/pbm0czmz.Ann\",\"text\":\"Hi.\"}\n"),
        ("g/audio/town/b/pbm0czmz.Ann.wav", ""),
        ("g/tests/t.wagtest", "> Hi. [a.alias@pbm0czmz]\n"),
        ("g/town/b.layout", "chinwag layout 1\npbm0czmz 1 2\n"),
        ("g/c.wag", "-> town/b@pbm0czmz\n"),
    ] {
        let folder = stamped(&[(name, text), ("g/town/b.wag", "Ann: Hi.\n")]);
        assert_eq!(ids(&folder, "g/town/b.wag", "Hi."), ["pbm0czmz"], "{name}");
    }
    let of_another = ("g/voice.jsonl", "{\"key\":\"first/pbm0czmz.Ann\",\"text\":\"Hi.\"}\n");
    let folder = stamped(&[of_another, ("g/b.wag", "Ann: Hi.\n")]);
    assert_ne!(ids(&folder, "g/b.wag", "Hi."), ["pbm0czmz"]);
}

#[test]
fn a_save_follows_a_row_through_its_stamping_and_a_rewording() {
    let folder = stamped(&[("g/a.wag", ": Old.\n")]);
    let added =
        "if true [once]\n    : Once.\nif true\n    : Always.\n: Gift. [once]\n: Gift. [once]\n";
    append(&folder, "g/a.wag", added);
    let edit = || {
        fmt(&folder);
        folder.write("g/a.wag", folder.read("g/a.wag").replace("Gift.", "Present."));
    };
    assert_eq!(replayed(&folder, &["a"], edit), ["Old.", "Always."]);
}

#[test]
fn a_copy_gets_a_stamp_of_its_own() {
    let script = ": Hi. [once]\n: Between.\n== other\n: Other.\n";
    for is_fresh in [true, false] {
        let start = || {
            let files = [("g/m.wag", script)];
            let folder = if is_fresh { stamped(&files) } else { Folder::with(&files) };
            fmt(&folder);
            (ids(&folder, "g/m.wag", "Hi."), row(&folder, "g/m.wag", "Hi."), folder)
        };
        let (id, hi, folder) = start();
        for (file, text, words, original) in [
            ("g/m.wag", format!("{}{hi}", folder.read("g/m.wag")), "Hi.", 0),
            ("g/m.wag", format!("== top\n{hi}== start\n{}", folder.read("g/m.wag")), "Hi.", 1),
            ("g/m.wag", hi.replace("Hi.", "Hi. Again.") + &folder.read("g/m.wag"), "Hi.", 1),
            ("g/m.wag", hi.clone() + &folder.read("g/m.wag"), "Hi.", 0),
        ] {
            folder.write(file, &text);
            assert_eq!(fmt(&folder), "");
            let now = ids(&folder, file, words);
            assert!(now[original] == id[0] && now[1 - original] != id[0], "{text}");
        }
        let (id, hi, folder) = start();
        if !is_fresh {
            folder.run(0, "loc export g --lang de");
        }
        folder.write("g/a.wag", format!("== {}\n{hi}", if is_fresh { "start" } else { "there" }));
        folder.run(1, "fmt g --check").tells(&["g/a.wag:2"]);
        assert_eq!(fmt(&folder), "");
        assert!(ids(&folder, "g/m.wag", "Hi.") == id && ids(&folder, "g/a.wag", "Hi.") != id);
    }
}

#[test]
fn a_reworded_row_is_told_from_its_copy_by_its_neighbours() {
    let folder = stamped(&[("g/m.wag", ": Hi.\n: Bye.\n")]);
    let reworded = folder.read("g/m.wag").replace("Bye.", "Later.");
    ["g/a.wag", "g/m.wag"].iter().for_each(|file| folder.write(file, &reworded));
    assert_eq!(fmt(&folder), "");
    assert_eq!(folder.read("g/m.wag"), reworded);
    assert_ne!(ids(&folder, "g/a.wag", "Later."), ids(&folder, "g/m.wag", "Later."));
}

#[test]
fn where_nothing_tells_both_places_are_named_and_nothing_changes() {
    let folder = stamped(&[("g/m.wag", ": Hi.\n: Between.\n")]);
    let (script, hi) = (folder.read("g/m.wag"), row(&folder, "g/m.wag", "Hi."));
    append(&folder, "g/m.wag", &hi);
    folder.run(1, "fmt g").tells(&["g/m.wag:3", "on line 1", "delete that one's id"]);
    assert_eq!(folder.read("g/m.wag"), script.clone() + &hi);

    folder.write("g/m.wag", script.replace("Hi.", "Hello."));
    folder.write("g/a.wag", hi.replace("Hi.", "Hello."));
    folder.run(0, "fmt g --check").tells(&["g/m.wag:1", "a.wag", "nothing tells which is a copy"]);
}

/// As Chinwag 0.1 stamps it, in any script.
const OLD: &str = "Ann: Hi. [once] [@pbm0czmz]\n: Named. [@hello]\n";

#[test]
fn ids_that_the_first_release_gave_to_several_scripts_stay_in_silence() {
    let entry = "msgctxt \"a@pbm0czmz\"\nmsgid \"Hi.\"\nmsgstr \"Tag.\"\n";
    let stores = [
        ("g/notes.txt", ""),
        ("g/locales/de.po", entry),
        ("g/voice.jsonl", "{\"key\":\"a/pbm0czmz.Ann\",\"recorded\":true,\"text\":\"Hi.\"}\n"),
        ("g/tests/t.wagtest", "> Hi. [a@pbm0czmz]\n"),
    ];
    for other in [OLD.to_owned(), OLD.replace("Hi.", "Morning."), format!("== hub\n{OLD}")] {
        for store in stores {
            let folder = Folder::with(&[("g/a.wag", OLD), ("g/b.wag", &other), store]);
            assert_eq!(folder.run(0, "fmt g --check").told, "", "{store:?}");
            assert_eq!(fmt(&folder), "");
            assert_eq!([folder.read("g/a.wag"), folder.read("g/b.wag")], [OLD, &other]);
        }
    }
}

#[test]
fn an_old_shared_id_outlasts_an_export_a_paste_beside_it_and_a_move() {
    let folder = Folder::with(&[("g/a.wag", OLD), ("g/b.wag", OLD)]);
    append(&folder, "g/a.wag", ": New.\n");
    fmt(&folder);
    append(&folder, "g/b.wag", &row(&folder, "g/a.wag", "New."));
    assert_eq!(fmt(&folder), "");
    assert_ne!(ids(&folder, "g/a.wag", "New."), ids(&folder, "g/b.wag", "New."));
    assert_eq!(ids(&folder, "g/b.wag", "Hi."), ["pbm0czmz"]);

    folder.run(0, "loc export g --lang de");
    let hi = row(&folder, "g/b.wag", "Hi.");
    folder.write("g/b.wag", folder.read("g/b.wag").replace(&hi, ""));
    folder.write("g/c.wag", &hi);
    assert_eq!(fmt(&folder), "");
    assert_eq!(folder.read("g/c.wag"), hi);
}

#[test]
fn an_export_shows_a_later_row_with_a_derived_id_to_be_a_copy() {
    let folder = Folder::with(&[("g/a.wag", "Ann: Hi. [once]\nif true [once]\n    : Once.\n")]);
    fmt(&folder);
    folder.run(0, "loc export g --lang de");
    let script = folder.read("g/a.wag");
    folder.write("g/b.wag", &script);
    assert_eq!(replayed(&folder, &["a", "b"], || assert_eq!(fmt(&folder), "")), [""; 0]);
    assert_eq!(folder.read("g/a.wag"), script);
    for words in ["Hi.", "if true", "Once."] {
        assert_ne!(ids(&folder, "g/a.wag", words), ids(&folder, "g/b.wag", words));
    }
}
