//! `test`, and `play --record`.

use serde_json::json;

use crate::Folder;

const INN: &str = "\
global gold = 3
query hour() -> int
command buy(item: text) -> bool = true
== start
Orloth: It is <b>{hour()}</b> o'clock. [#weary] [@greet]
* An ale. [needs gold >= 2] [@ale]
    set gold -= 2
    do buy(\"ale\")
    -> start
* Nothing. [@nothing]
    : He shrugs.
end parted
on end
    Orloth: Mind the step.
";

const ALE: &str = "\
seed 1
talk inn
ask hour() -> 9
Orloth: It is <b>9</b> o'clock. [#weary]
* An ale.
* Nothing.
> An ale. [inn@ale]
do buy(\"ale\") -> true
ask hour() -> 10
Orloth: It is <b>10</b> o'clock. [#weary]
* An ale. [disabled]
* Nothing.
stop
Orloth: Mind the step.
end
expect gold = 1
";

fn inn(script: &str, test: &str) -> Folder {
    Folder::with(&[("g/inn.wag", script), ("g/t.wagtest", test)])
}

/// Records a sitting, checks that it replays, and returns the test.
#[track_caller]
fn record(folder: &Folder, args: &str, input: &str) -> String {
    _ = std::fs::remove_file(folder.path("new.wagtest"));
    let ran = folder.feed(0, &format!("play {args} --record new.wagtest"), input);
    ran.tells(&["Recorded new.wagtest."]);
    folder.run(0, &format!("test {} new.wagtest", args.split(' ').next().unwrap()));
    folder.read("new.wagtest")
}

#[test]
fn a_recording_is_a_readable_test() {
    assert_eq!(record(&inn(INN, ALE), "g --seed 1", "9\n1\n10\n/stop\n"), ALE);
}

#[test]
fn going_back_leaves_no_trace_and_a_load_replays() {
    let folder = inn(INN, ALE);
    assert_eq!(record(&folder, "g --seed 1", "8\n/back\n9\n2\n/back\n1\n10\n/stop\n"), ALE);
    for input in [
        "9\n/save\n1\n/load\n2\n/talk\n",
        "/load\n1\n/save\n/set gold 7\n/load\n3\n",
        "/load\n/back\n/stop\n/load\n/stop\n",
    ] {
        assert!(record(&folder, "g --npc Tom --set gold=5", input).contains("\nload {"));
    }
}

#[test]
fn any_sitting_replays() {
    let script = "\
global n = 0
var met = 0 per npc
query ready() -> bool
pick shuffle
    : One {random(1, 6)}.
    : Two. [if ready()]
set met += 1
* Again. [say]
    set n += random(0, 2)
    -> start
* Break.
    : {1 / (n % 2)}
on end
    : Bye {n}.
";
    let folder = Folder::with(&[("a.wag", script)]);
    let moves =
        ["1", "2", "true", "false", "/back", "/stop", "/talk", "/save", "/load", "/set n 3"];
    let mut dice = fastrand::Rng::with_seed(1);
    for round in 0..4 {
        let (play, mut input) =
            (format!("play a.wag --seed {round} --npc Ann"), "/save\n".to_owned());
        let sitting = |args: &str, input: &str| {
            _ = std::fs::remove_file(folder.path("chinwag-save.json"));
            folder.write("moves", input);
            let moves = std::fs::File::open(folder.path("moves")).unwrap();
            String::from_utf8(folder.command(args).stdin(moves).output().unwrap().stderr).unwrap()
        };
        for _ in 0..30 {
            let longer = format!("{input}{}\n", dice.choice(moves).unwrap());
            if !sitting(&play, &longer).contains("of the input") {
                input = longer;
            }
        }
        sitting(&format!("{play} --record a.{round}.wagtest"), &input);
    }
    assert!(folder.run(0, "test a.wag").out.ends_with("4 tests passed.\n"));
}

#[test]
fn any_text_round_trips_and_is_told_from_any_other() {
    let texts = [
        "",
        " ",
        " a ",
        "a\nb",
        "a\\nb",
        "\r",
        "\u{1b}[0m",
        "\u{a0}",
        "\u{feff}",
        "a\u{2028}",
        "<b>a</b>",
        "a [disabled]",
        "a [#b]",
        "a [x@y]",
        "// a",
        "\"",
        "a\") -> 1",
        "\\",
        "\\u{20}",
        "渡し船",
        "end",
    ];
    let script =
        "global t = \"?\"\ncommand say(t: text) -> text\n{t}: {t}\n* {t} [@c]\nset t = do say(t)\n";
    let folder = Folder::with(&[("a.wag", script)]);
    let tests = texts.map(|text| {
        let typed = json!(text).to_string().replace('\u{a0}', "\\u00a0");
        record(&folder, "a.wag --seed 0", &format!("/stop\n/set t {typed}\n/talk\n1\n{typed}\n"))
    });
    let menus = tests.iter().map(|test| test.lines().rfind(|row| row.starts_with('*')).unwrap());
    assert_eq!(std::collections::HashSet::<_>::from_iter(menus).len(), texts.len());
    assert!(!tests.concat().contains(['\r', '\u{1b}', '\u{2028}', '\u{feff}']));
}

#[test]
fn a_change_is_shown_and_then_accepted_with_all_else_kept() {
    let written = |test: &str| {
        let test = test.replace("> An ale.", "// Why not.\n> An ale.");
        format!("\u{feff}// Thirsty.\n{test}").replace('\n', "\r\n")
    };
    let edited = INN.replace("* An ale.", "* Wine.\n* An ale.").replace("-= 2", "-= 3");
    inn(INN, &written(ALE)).run(0, "test g");
    let folder = inn(&edited, &written(ALE));
    folder.run(1, "test g").tells(&[
        "g/t.wagtest:5",
        "+ * Wine.\n",
        "- expect gold = 1\n+ expect gold = 0\n",
    ]);
    assert_eq!(folder.read("g/t.wagtest"), written(ALE));
    folder.run(0, "test g --update");
    let accepted = ALE.replace("* An ale.", "* Wine.\n* An ale.").replace("gold = 1", "gold = 0");
    assert_eq!(folder.read("g/t.wagtest"), written(&accepted));
    folder.run(0, "test g");
}

#[test]
fn a_host_move_keeps_its_place_when_lines_come_and_go() {
    let test = "talk inn\n: A.\n: B.\nset n = 2\n: 2\nend\n";
    for (script, accepted) in [
        (": New.\n: A.\n: B.\n", test.replace(": A.", ": New.\n: A.")),
        (": B.\n", test.replace(": A.\n", "")),
        (": A.\n: Reworded.\n", test.replace("B.", "Reworded.")),
    ] {
        let folder = inn(&format!("global n = 1\n{script}: {{n}}\n"), test);
        folder.run(0, "test g --update");
        assert_eq!(folder.read("g/t.wagtest"), accepted);
    }
}

#[test]
fn what_no_longer_fits_is_never_accepted() {
    for (old, new, cause) in [
        ("[@ale]", "[@ale] [if false]", "this choice is not in the menu"),
        ("An ale. [needs gold >= 2] [@ale]", "Beer.", "this choice is not in the menu"),
        ("gold = 3", "gold = 1", "this choice is disabled"),
        ("{hour()}", "9", "no longer asks for this answer"),
        ("-> int", "-> bool", "must be true or false"),
        ("{hour()}", "{hour()} {day()}", "waiting for the answer to `day()`"),
        ("gold -= 2", "gold = 1 / (gold - 3)", "stops with a fault: "),
        ("* An ale.", "-> @greet\n* An ale.", "waiting for the answer to `hour()`"),
        ("    -> start", "    : Glug. [@glug]\n    -> @glug", "with no menu or end"),
    ] {
        let folder = inn(&(INN.replace(old, new) + "query day() -> int\n"), ALE);
        folder.run(1, "test g --update").tells(&[cause, "g/t.wagtest:"]);
        assert_eq!(folder.read("g/t.wagtest"), ALE);
    }
}

#[test]
fn an_update_fills_in_a_sketch() {
    let folder = inn(INN, "talk inn\nask hour() -> 9\n> Nothing.\n");
    folder.run(0, "test g --update");
    let end = "> Nothing. [inn@nothing]\n: He shrugs.\nOrloth: Mind the step.\nend parted\n";
    assert!(folder.read("g/t.wagtest").ends_with(end));
}

#[test]
fn rolls_can_be_forced_and_a_fault_expected() {
    let script = "query luck() -> int\n: {6 / (random(0, 2) + luck())}\n";
    let test = |roll, row| format!("talk inn\nroll {roll}\nask luck() -> 0\n{row}\n");
    inn(script, &test("2", ": 3")).run(0, "test g");
    let folder = inn(script, &test("0", ": 3"));
    let told = folder.run(1, "test g").tells(&["g/inn.wag:2"]).told.clone();
    let row = told.split("write the row `").nth(1).unwrap().split('`').next().unwrap();
    inn(script, &test("0", row)).run(0, "test g");
    inn(script, &test("3", ": 2")).run(1, "test g").tells(&["the roll 3 no longer fits"]);
}

#[test]
fn coverage_and_filters() {
    let folder = inn(INN, ALE);
    folder.write("g/tests/other.wagtest", "talk inn\n: Wrong.\n");
    folder.write("g/.hidden/third.wagtest", "nonsense");
    let report = folder.run(1, "test g --json").json_lines().remove(0);
    let statuses: Vec<_> =
        report["tests"].as_array().unwrap().iter().map(|it| &it["status"]).collect();
    assert_eq!(statuses, ["passed", "failed"]);
    let coverage = &report["coverage"];
    assert_eq!(
        json!([coverage["lines"], coverage["reached"], coverage["unreached"][0]["line"]]),
        json!([5, 4, 11])
    );
    let out = folder.run(0, "test g t.wag").out;
    assert!(
        out.contains("reach 4 of 5 lines") && out.contains("inn.wag:11\n1 test passed."),
        "{out}"
    );
    folder.run(1, "test g zebra").tells(&["no test has `zebra`"]);
    Folder::with(&[("a.wag", ": Hi.")]).run(1, "test a.wag").tells(&["--record a.wagtest"]);
}

#[test]
fn a_row_that_cannot_be_read_is_named() {
    let test =
        "talk inn\nexpct gold = 1\nset gold\nseed 2\nexpect gold = 1 // why\nask hour() 9\n>\n";
    let ran = inn(INN, test).run(1, "test g");
    ran.tells(&[
        "did you mean `expect`?",
        "t.wagtest:3",
        "one seed",
        "t.wagtest:5",
        "t.wagtest:6",
        "t.wagtest:7",
    ]);
    inn(INN, "// Soon.\n").run(1, "test g").tells(&["plays nothing"]);
}

#[test]
fn a_recording_replaces_no_file() {
    let folder = inn(INN, ALE);
    folder.run(1, "play g --record g/t.wagtest").tells(&["already exists"]);
    folder.run(1, "play g --record notes.txt").tells(&["must end in .wagtest"]);
    assert_eq!(folder.read("g/t.wagtest"), ALE);
}

#[test]
fn foreign_and_unstamped_input_is_recorded_too() {
    let yack = ":start\n1 \"Stay.\" -> stay\n2 \"Go.\" -> exit\n:stay\nann: \"Good.\"\n";
    let folder = Folder::with(&[("d.yack", yack), ("a.wag", "* Stay.\n    : Good.\n* Go.\n")]);
    for story in ["d.yack", "a.wag"] {
        assert!(record(&folder, story, "1\n").contains(": Good.\n"));
    }
    folder.write("a.wag", "* New.\n* Stay.\n    : Good.\n* Go.\n");
    folder.run(0, "fmt a.wag");
    folder.run(0, "test a.wag new.wagtest --update");
    assert!(folder.read("new.wagtest").contains(": Good.\n"));
}

const SHOP: &str = "\
enum Item: ale, bread, cheese
global bag: set of Item = set()
query stock() -> set of Item
command show(words: list of text, more: set of Item) -> list of int
* Buy. [for ware in stock()] [#ware: {ware}] [@buy]
    set bag += ware
temp shown = do show(list(\"a) [b], c\"), bag)
: {shown, list, and}. [#bag: {bag}]
";

const CHEESE: &str = "\
talk inn
ask stock() -> list(\"ale\", \"cheese\")
* Buy. [#ware: \"ale\"]
* Buy. [#ware: \"cheese\"]
> Buy. [inn@buy for \"cheese\"]
do show(list(\"a) [b], c\"), list(\"cheese\")) -> list(2, 3)
: 2 and 3. [#bag: list(\"cheese\")]
end
expect bag = list(\"cheese\")
";

#[test]
fn a_recording_holds_lists_and_the_item_that_was_picked() {
    let recorded = record(&inn(SHOP, CHEESE), "g --seed 1", "ale, cheese\n2\n2, 3\n");
    assert_eq!(recorded, format!("seed 1\n{CHEESE}"));
}

#[test]
fn a_pick_follows_its_item_and_never_takes_another() {
    let more = CHEESE.replacen("list(\"ale\", \"cheese\")", "set(ale, bread, cheese)", 1);
    let folder = inn(SHOP, &more);
    folder.run(0, "test g --update");
    let row = "* Buy. [#ware: \"bread\"]\n";
    assert_eq!(folder.read("g/t.wagtest").replace(row, ""), more);

    let fewer = CHEESE.replacen("\"ale\", \"cheese\"", "\"ale\", \"bread\"", 1);
    let ran = inn(SHOP, &fewer).run(1, "test g --update");
    ran.tells(&["this choice is not in the menu", "`> Buy. [inn@buy for \"bread\"]`"]);
    let vague = CHEESE.replace(" for \"cheese\"", "");
    inn(SHOP, &vague).run(1, "test g").tells(&["several choices in the menu have this text"]);
}

#[test]
fn a_test_sets_and_expects_lists() {
    let rows = "set bag = list(cheese, ale)\nexpect bag = set(cheese, ale)\n\
                set inn.numbers = list(1, 2)\nexpect inn.numbers = list(1, 2.0)\nset bag = set()\nexpect bag = list()\n";
    let script = format!("var numbers = list(0.5)\n{SHOP}");
    inn(&script, rows).run(0, "test g");
    inn(&script, &rows.replace("(1, 2.0)", "(2, 1)")).run(1, "test g");
    for broken in ["list(ale", "list(ale bread)", "list(list())", "list(\"ale\"x)", "list(,)"] {
        let ran = inn(&script, &format!("expect bag = {broken}\n")).run(1, "test g");
        ran.tells(&["this `expect` row cannot be read"]);
    }
}

#[test]
fn pieces_are_recorded_with_their_blanks() {
    let script = "\
Oda (softly): We ran
+ for <b>it</b>: fast [#out]
+, and{\" \"}
+{\"  \"}on
+{\" \"}
";
    let test = "\
seed 1
talk inn
Oda: We ran [#direction: \"softly\"]
+ for <b>it</b>: fast [#out]
+, and\\u{20}
+  on
+\\u{20}
end
";
    assert_eq!(record(&inn(script, test), "g --seed 1", ""), test);
    for (old, new) in [("+ for", "+for"), ("+, and", "+ , and"), ("+ for", "Oda: {\" \"}for")] {
        inn(&script.replace(old, new), test).run(1, "test g");
    }
}

#[test]
fn a_line_that_is_run_into_is_recorded_with_its_speaker() {
    let script = "Oda: We ran [runs on]\n: for <b>it</b> [runs on tight]\nAnn: , fast.\n";
    let test = "seed 1\ntalk inn\nOda: We ran\n:+ for <b>it</b>\nAnn:+, fast.\nend\n";
    assert_eq!(record(&inn(script, test), "g --seed 1", ""), test);
    inn(script, test).run(0, "test g");
    for (old, new) in [("Ann:", "Bo:"), (" [runs on]", ""), ("on]", "on tight]")] {
        inn(&script.replace(old, new), test).run(1, "test g");
    }
}
