//! `verify`: its flags and settings, its report, and the tests that it writes.

use serde_json::{Value as Json, json};

use crate::Folder;

const FERRY: [(&str, &str); 7] = {
    macro_rules! files {
        ($($name:literal),*) => {
            [$((concat!("g/", $name), include_str!(concat!("../../../../examples/ferry/", $name)))),*]
        };
    }
    files!(
        "chinwag.toml",
        "quay.wag",
        "maud.wag",
        "crake.wag",
        "tib.wag",
        "topics/shop.wag",
        "topics/rumours.wag"
    )
};

const SHOP: &str = "\
global gold = 3
global night = false
* Buy. [needs gold >= 1] [@buy]
    set gold -= 2
    pick random
        : Thanks.
        : Ta. [@ta]
* Leave.
    : An owl hoots. [if night] [@owl]
    end left
";

fn verify(folder: &Folder, status: i32, args: &str) -> Json {
    folder.run(status, &format!("verify {args} --json")).json_lines().remove(0)
}

fn tests_in(folder: &Folder, name: &str) -> Vec<String> {
    let entries = std::fs::read_dir(folder.path(name)).unwrap();
    let mut names: Vec<_> =
        entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn faults_planted_in_the_example_are_found_and_their_tests_replay() {
    let after_bribe = "    set has_bell = true";
    for (kind, planted, last_row) in [
        ("fault", "    set pence = 6 / (pence - 2)", "fault "),
        ("loop", "    -> @spin [if pence == 1] [@spin]", "fault "),
        ("trap", "    if pence == 0 [@stuck]\n        * Wait.\n            -> @stuck", ""),
    ] {
        let folder = Folder::with(&FERRY);
        folder.write(
            "g/tib.wag",
            folder.read("g/tib.wag").replace(after_bribe, &format!("{after_bribe}\n{planted}")),
        );
        let report = verify(&folder, 1, "g --time 4");
        let findings = report["findings"].as_array().unwrap();
        let found =
            findings.iter().find(|it| it["kind"] == kind).unwrap_or_else(|| panic!("{report}"));
        assert!(found["file"].as_str().unwrap().ends_with("tib.wag"), "{found}");
        assert!((32..36).contains(&found["line"].as_u64().unwrap()), "{found}");
        let test = found["test"]["text"].as_str().unwrap();
        let mut rows = test.lines().filter(|row| !row.is_empty() && !row.starts_with("expect"));
        assert!(
            test.contains("[tib@bribe]") && rows.next_back().unwrap().starts_with(last_row),
            "{test}"
        );
        folder.run(0, "test g g/.chinwag/found");
    }
}

#[test]
fn dead_lines_in_the_example_are_found_and_grouped() {
    let folder = Folder::with(&FERRY);
    folder.write(
        "g/tib.wag",
        folder.read("g/tib.wag").replace("set has_bell = true", "set has_bell = false"),
    );
    let ran = folder.run(1, "verify g --time 4");
    ran.tells(&[
        "this line can never be seen",
        "g/tib.wag:23",
        "this choice can never be seen, nor can the next 2",
    ]);
    assert!(
        ran.out.contains("The game changes no variable.") && ran.out.contains(" 0 unknown."),
        "{}",
        ran.out
    );
}

#[test]
fn what_the_game_changes_can_be_stated_either_way() {
    let folder = Folder::with(&[("g/shop.wag", SHOP)]);
    folder.run(1, "verify g").tells(&["g/shop.wag:9"]);
    assert!(folder.run(0, "verify g --game-changes night").out.ends_with("All is well.\n"));
    folder.run(1, "verify g --game-changes night=false");
    folder.write(
        "g/chinwag.toml",
        "[verify]\ngame-changes = [\"night=true\"]\nreach = \"shop@owl\"\ntime = 20\n",
    );
    assert!(folder.run(0, "verify g").out.contains("set night = true\n"));
    folder.run(0, "test g g/.chinwag/found");
}

#[test]
fn questions_are_answered_with_tests_that_replay() {
    let folder = Folder::with(&[("shop.wag", SHOP)]);
    let args = "shop.wag -o out --game-changes night --talk shop,npc=Tom --always gold>=0 --always gold<=3 \
                --reach shop@ta --reach-outcome left --reach-if gold==1 --reach-if gold==2";
    let report = verify(&folder, 1, args);
    let answers = report["answers"].as_array().unwrap();
    let each = |field: &str| Json::from_iter(answers.iter().map(|answer| answer[field].clone()));
    assert_eq!(each("ok"), json!([false, true, true, true, true, false]));
    assert_eq!(
        each("verdict"),
        json!(["reached", "unreachable", "reached", "reached", "reached", "unreachable"])
    );
    let test = |index: usize| answers[index]["test"]["text"].as_str().unwrap();
    assert!(
        test(0).contains("npc Tom\ntalk shop\n") && test(0).contains("expect gold = -1\n"),
        "{}",
        test(0)
    );
    assert!(test(2).contains("roll 1\n: Ta.\n"), "{}", test(2));
    assert!(folder.run(0, "test shop.wag out").out.ends_with("4 tests passed.\n"));
}

#[test]
fn found_tests_do_not_pile_up_and_an_edited_one_is_kept() {
    let folder =
        Folder::with(&[("g/shop.wag", SHOP), ("g/own.wagtest", "talk shop\n* Buy.\n* Leave.\n")]);
    let found = "g/.chinwag/found";
    verify(&folder, 1, "g --reach shop@ta --reach shop@buy");
    let edited = folder.read(&format!("{found}/reach-shop-ta.wagtest")) + "// Mine.\n";
    folder.write(&format!("{found}/reach-shop-ta.wagtest"), &edited);
    for _ in 0..2 {
        verify(&folder, 1, "g --reach shop@ta");
        assert_eq!(tests_in(&folder, found), ["reach-shop-ta-2.wagtest", "reach-shop-ta.wagtest"]);
    }
    assert_eq!(folder.read(&format!("{found}/reach-shop-ta.wagtest")), edited);
    assert!(folder.run(0, "test g").out.ends_with("1 test passed.\n"));
}

#[test]
fn what_is_unknown_is_not_fine() {
    let script = "global n = 1\n* Again.\n    set n = (n * 48271) % 2147483647\n    : Hit. [if n % 1000003 * 7919 + n / 1000003 == 7000000001]\n";
    let folder = Folder::with(&[("a.wag", script)]);
    let ran = folder.run(1, "verify a.wag --time 0.2");
    ran.tells(&["it is not known whether", "a.wag:4", "--time"]);
    assert!(ran.out.contains("1 unknown."), "{}", ran.out);
}

#[test]
fn a_mistake_is_shown_where_it_was_stated() {
    let folder = Folder::with(&[("g/shop.wag", SHOP), ("g/host.wag", "query open() -> bool\n")]);
    for (args, told) in [
        ("--always 0<glod", ["--always:1:3", "did you mean `gold`?"]),
        ("--reach-if gold", ["--reach-if:1:1", "true or false"]),
        ("--reach shop@owk", ["--reach:1:1", "did you mean `shop@owl`?"]),
        ("--talk shop,with=Tom", ["--talk:1:1", "npc=Tom"]),
        ("--game-changes gold=lots", ["--game-changes:1:1", "a whole number"]),
        ("--always open()", ["--always:1:1", "cannot use a query"]),
        ("--time 0", ["--time:1:1", "above 0"]),
    ] {
        folder.run(1, &format!("verify g {args}")).tells(&told);
    }
    folder.write("g/chinwag.toml", "[verify]\nalways = [\n  \"gold > 0\",\n  \"0 < glod\",\n]\n");
    folder.run(1, "verify g").tells(&["g/chinwag.toml:4:8"]);
    folder.write("g/chinwag.toml", "[verify]\ngame_changes = [\"gold\"]\ntime = \"long\"\n");
    folder.run(1, "check g").tells(&["did you mean `game-changes`?", "chinwag.toml:3:8"]);
}

#[test]
fn what_is_stated_names_the_same_in_any_normal_form() {
    let script = "global offen_ü = false\nquery grün() -> bool\n\
        * Wait. -> start\n* Go. [if offen_ü and grün()]\nend müde\n";
    let folder = Folder::with(&[("a.wag", script)]);
    let flags = "--game-changes offen_ü --waits-for offen_ü --waits-for grün --reach-outcome müde";
    let ran = folder.run(0, &format!("verify a.wag {}", flags.replace('ü', "u\u{308}")));
    assert!(ran.out.ends_with("All is well.\n"), "{}", ran.out);
}

#[test]
fn nothing_is_called_well_that_rests_on_a_guessed_start() {
    let folder = Folder::with(&[
        ("g/town.wag", "global fame = 0\npick first\n    call gifts.ring\n    : Hush.\n"),
        ("g/gifts.wag", "== ring [if fame > 5]\n: A ring. [@ring]\n"),
    ]);
    let ran = folder.run(0, "verify g");
    ran.tells(&["starts a talk at `gifts`", "g/gifts.wag:2", "talk = [\"town\"]"]);
    assert!(ran.out.contains("1 assumed") && !ran.out.contains("All is well"), "{}", ran.out);
    assert_eq!(verify(&folder, 0, "g --reach gifts@ring")["answers"][0]["verdict"], "assumed");
    folder.run(1, "verify g --talk town").tells(&["can never be seen", "g/gifts.wag:2"]);
    assert!(folder.run(0, "verify g --talk town --talk gifts").out.ends_with("All is well.\n"));
}

#[test]
fn nothing_is_called_well_that_rests_on_an_answer() {
    let script = "query lit() -> bool\ncommand knock()\n* Wait. -> start\n* Go. [if lit()]\n";
    let folder = Folder::with(&[("a.wag", script), ("b.wag", &format!("do knock()\n{script}"))]);
    folder.run(1, "verify a.wag -o out").tells(&["a trap", "`lit()` with false", "waits-for"]);
    folder.run(0, "test a.wag out");
    let ran = folder.run(0, "verify b.wag");
    ran.tells(&["a wait", "b.wag:4"]);
    assert!(!ran.out.contains("All is well"), "{}", ran.out);
    assert!(folder.run(0, "verify a.wag --waits-for lit").out.ends_with("All is well.\n"));
    folder.run(1, "verify a.wag --waits-for litt").tells(&["did you mean `lit`?"]);
}

#[test]
fn more_time_is_not_advised_for_values_that_are_only_sampled() {
    let folder = Folder::with(&[("a.wag", "query n() -> int\n: Hit. [if n() % 9973 == 4321]\n")]);
    let report = verify(&folder, 1, "a.wag").to_string();
    assert!(report.contains("only some values of `n`") && !report.contains("--time"), "{report}");
}

#[test]
fn foreign_files_say_where_talks_start_whether_imported_or_not() {
    let node = |title: &str, body: &str| format!("title: {title}\n---\n{body}\n===\n");
    let yarn = node("Start", "Hi.\n<<jump Next>>")
        + &node("Next", "On.")
        + &node("Sign", "<<declare $lit = true>>\n-> Read <<if $lit>>")
        + &node("Tick", "-> More\n    <<jump Tock>>\n-> Stop")
        + &node("Tock", "Tock.\n<<jump Tick>>");
    let yack = "=== start ===\nann: \"Hi.\"\n=== more ===\nann: \"On.\"\n-> exit\n=== sign ===\nann: \"Out.\"\n";
    for (name, text, talks) in [
        ("a.yarn", yarn.as_str(), "\"a.Start\",\n    \"a.Sign\",\n    \"a.Tick\",\n]"),
        ("a.yack", yack, "\"a.start\",\n    \"a.sign\",\n]"),
    ] {
        let folder = Folder::with(&[(name, text)]);
        folder.run(0, &format!("import {name} -o g"));
        assert!(folder.read("g/chinwag.toml").contains(talks), "{}", folder.read("g/chinwag.toml"));
        for path in [name, "g"] {
            assert!(folder.run(0, &format!("verify {path}")).out.ends_with("All is well.\n"));
        }
        folder.run(1, &format!("verify {name} --talk a"));
    }
}

#[test]
fn an_import_leaves_a_projects_own_settings_alone() {
    let (yack, settings) = ("=== start ===\nann: \"Hi.\"\n", "language = \"de\"\n");
    let folder = Folder::with(&[("a.yack", yack), ("g/chinwag.toml", settings)]);
    folder.run(0, "import a.yack -o g --force").tells(&["add these to `talk`", "\"a.start\""]);
    folder.run(0, "import a.yack -o g/old").tells(&["add these to `talk`", "\"old/a.start\""]);
    assert_eq!(folder.read("g/chinwag.toml"), settings);
    assert!(!folder.path("g/old/chinwag.toml").exists());
}

#[test]
fn a_dead_line_names_the_variables_that_only_the_game_could_set() {
    let script =
        "global lit = false\nglobal met = false\nset met = true\n: Light. [if lit and met]\n";
    let folder = Folder::with(&[("a.wag", script)]);
    folder.run(1, "verify a.wag").tells(&["no script sets `lit`\n"]);
    folder.run(0, "verify a.wag --game-changes lit");
}

#[test]
fn the_game_may_change_a_set_to_listed_values_whose_variants_follow_a_rename() {
    let script = "enum Item: badge, ticket\nglobal bag: set of Item = set()\nquery open() -> bool\n\
        global let is_open(hour: int) = hour > 6 and open()\nAnn: Both. [if count(bag) == 2] [@both]\n";
    let folder = Folder::with(&[("g/inn.wag", script)]);
    folder.run(1, "verify g --game-changes bag=badge,ticket");
    folder.run(1, "verify g --always is_open(7)").tells(&["cannot use a query"]);
    folder.write("g/chinwag.toml", "[verify]\ngame-changes = [\"bag=set(),set(badge, ticket)\"]\n");
    folder.run(0, "verify g");
    folder.run(0, "rename g Item.ticket stub");
    assert!(folder.read("g/chinwag.toml").contains("bag=set(),set(badge, stub)"));
}

#[test]
fn the_way_to_a_fault_replays_with_its_lists_and_items() {
    let script = "enum Item: ale, bread\nglobal bag = set(ale)\nquery stock() -> set of Item\n\
                  * Sell. [for ware in stock()] [@sell]\n    set bag -= ware\n: {first(bag)}\n";
    let folder = Folder::with(&[("a.wag", script)]);
    let ran = folder.run(1, "verify a.wag -o found");
    ran.tells(&["ask stock() -> list(\"ale\")", "> Sell. [a@sell for \"ale\"]"]);
    folder.run(0, "test a.wag found");
}

#[test]
fn the_game_may_be_said_to_give_a_set_some_values() {
    let script =
        "enum Item: ale, bread\nglobal bag: set of Item = set()\n: Both. [if count(bag) == 2]\n";
    let folder = Folder::with(&[("a.wag", script)]);
    folder.run(1, "verify a.wag --game-changes bag=set(ale),set(bread)");
    folder.run(0, "verify a.wag --game-changes bag=set(),set(ale,bread)");
    folder.run(0, "verify a.wag --game-changes bag");
}

#[test]
fn an_ink_story_is_played_once_and_must_not_run_out() {
    let sound = "-> hall\n== hall\n{hall > 1: Back again.}\n* Left\n* Right\n- Out.\n-> END\n";
    let spent = "-> hall\n== hall\n* Look\n    -> hall\n";
    let folder = Folder::with(&[("a/sound.ink", sound), ("b/spent.ink", spent)]);
    folder.run(0, "import a/sound.ink -o g");
    for path in ["a/sound.ink", "g"] {
        let once = folder.run(1, &format!("verify {path}"));
        once.tells(&["this line can never be seen", "Back again."]);
        folder.run(0, &format!("verify {path} --one-talk=false"));
    }
    folder.run(1, "verify a/sound.ink").tells(&["sound.ink:3:"]);
    folder.run(1, "verify b/spent.ink").tells(&[
        "`ran_out` can be a talk's outcome",
        "spent.ink:",
        "> Look",
    ]);
    folder.write("c/safe.ink", "VAR lost = false\n-> hall\n== hall\n{not lost: -> END}\n");
    let safe = folder.run(0, "verify c/safe.ink");
    assert!(safe.out.contains("`ran_out` is never a talk's outcome"), "{}", safe.out);
    folder
        .run(0, "verify c/safe.ink --never-outcome ran_uot")
        .tells(&["no `end` names the outcome `ran_uot`"]);
    folder.write("g/chinwag.toml", "[verify]\none-talk = 1\n");
    folder.run(1, "verify g").tells(&["one-talk = true"]);
}
