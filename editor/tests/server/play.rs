use super::*;

const INN: &str = "\
global gold = 1
Ida: Hello. [@hello]
Ida: What will it be? [@ask]
* Ale. [if gold >= 2] [@ale]
    set gold -= 2
* Water. [@water]
    Ida: Hm. [@hm]
";

fn started(files: &[(&str, &str)]) -> Editor {
    let editor = Editor::new(files);
    editor.play(json!({"kind": "start", "at": "inn"}));
    editor
}

impl Editor {
    fn press(&self, kind: &str) -> Vec<String> {
        told(&self.play(json!({"kind": kind})))
    }

    fn set(&self, name: &str, value: &str) -> Vec<String> {
        told(&self.play(json!({"kind": "set", "name": name, "value": value})))
    }

    fn playing(&self) -> Value {
        self.call("play-state", json!({}))
    }
}

#[test]
fn it_plays_steps_back_and_restarts() {
    let editor = started(&[("inn.wag", INN)]);
    let at_menu = ["Hello.", "What will it be?", "* Water."];
    assert_eq!(editor.press("next"), at_menu);
    editor.refusal("play", json!({"action": {"kind": "choose", "id": "inn@ale"}}));
    let state = editor.play(json!({"kind": "choose", "id": "inn@water"}));
    assert_eq!(told(&state)[2..], ["> Water.", "Hm."]);
    assert_eq!(state["current"]["key"], "inn@hm");
    assert_eq!(editor.press("next")[4..], ["(The talk ends.)"]);
    editor.press("back");
    assert_eq!(editor.press("back"), at_menu);
    assert_eq!(editor.press("restart"), ["Hello."]);
    assert_eq!(told(&editor.play(json!({"kind": "start", "at": "inn@hm"}))), ["Hm."]);
}

#[test]
fn a_changed_variable_changes_the_open_menu() {
    let editor = started(&[("inn.wag", INN)]);
    editor.press("next");
    editor.refusal("play", json!({"action": {"kind": "set", "name": "gold", "value": "lots"}}));
    let state = editor.play(json!({"kind": "set", "name": "gold", "value": "5"}));
    assert_eq!(
        told(&state),
        ["Hello.", "(gold is now 5.)", "What will it be?", "* Ale.", "* Water."]
    );
    editor.play(json!({"kind": "choose", "id": "inn@ale"}));
    assert_eq!(editor.call("variables", json!({"query": "GO"}))["shown"][0]["value"], "3");
}

#[test]
fn edits_apply_at_once_and_a_broken_one_keeps_the_last_story() {
    let script = "global n = 0\nset n += 1\nIda: Helo {n}.\nIda: Well?\n* Yes.\n";
    let editor = started(&[("inn.wag", script)]);
    let script = script.replace("Helo", "Hello");
    editor.retype("inn.wag", &script);
    assert_eq!(told(&editor.playing()), ["Hello 1."]);
    editor.press("next");
    let script = script.replace("* Yes.", "* Aye.\n* No {n}.").replace("Well", "So");
    editor.retype("inn.wag", &script);
    let expected = ["Hello 1.", "So?", "* Aye.", "* No 1."];
    assert_eq!(told(&editor.playing()), expected);
    editor.retype("inn.wag", &(script + "-> nowhere\n"));
    assert_eq!(editor.playing()["isOutdated"], true);
    assert_eq!(told(&editor.playing()), expected);
    assert_eq!(editor.press("back"), ["Hello 1."]);
}

#[test]
fn the_writer_answers_for_the_host() {
    let script = "query price() -> int\nquery rich() -> bool = true\n: {price()} and {rich()}.\n";
    let editor = started(&[("inn.wag", script)]);
    assert_eq!(editor.playing()["prompt"]["call"], "price()");
    editor
        .refusal("play", json!({"action": {"kind": "answer", "call": "price()", "value": "dear"}}));
    let state = editor.play(json!({"kind": "answer", "call": "price()", "value": "4"}));
    assert_eq!(told(&state), ["(ask price() -> 4)", "(ask rich() -> true)", "4 and true."]);
    editor.press("back");
    editor.play(json!({"kind": "askAlways", "on": true}));
    let state = editor.play(json!({"kind": "answer", "call": "price()", "value": "5"}));
    assert_eq!(state["prompt"]["standIn"], "true");
    let state = editor.play(json!({"kind": "answer", "call": "rich()", "value": "false"}));
    assert_eq!(told(&state)[2], "5 and false.");
}

#[test]
fn the_seed_and_cast_are_those_given() {
    let editor = started(&[("inn.wag", ": {npc} rolls {random(1, 1000000)}.\n")]);
    let with = |seed: u32| {
        let setup = json!({"seed": seed, "npc": "Tom", "player": "Ann"});
        told(&editor.play(json!({"kind": "setup", "setup": setup})))
    };
    assert!(with(7)[0].starts_with("Tom rolls"));
    assert_eq!(with(7), editor.press("restart"));
    assert_ne!(with(7), with(8));
}

#[test]
fn each_language_has_its_words_and_its_recordings() {
    let po = |text: &str| format!("msgctxt \"inn@hello\"\nmsgid \"Hello.\"\nmsgstr \"{text}\"\n");
    let editor = started(&[
        ("inn.wag", INN),
        ("locales/de.po", &po("Hallo.")),
        ("audio/de/inn/hello.Ida.ogg", "German"),
        ("audio/inn/hello.Ida.wav", "English"),
    ]);
    let heard = |state: &Value| {
        editor.post("voice", &json!({"file": state["transcript"][0]["voice"]}).to_string()).body
    };
    let state = editor.play(json!({"kind": "language", "tag": "de"}));
    assert_eq!((told(&state), heard(&state)), (vec!["Hallo.".into()], "German".into()));
    editor.write("locales/de.po", &po("Guten Tag."));
    editor.until("play-state", json!({}), |state| told(state) == ["Guten Tag."]);
    let state = editor.play(json!({"kind": "language", "tag": null}));
    assert_eq!((told(&state), heard(&state)), (vec!["Hello.".into()], "English".into()));
}

#[test]
fn an_endless_talk_gives_the_writer_a_turn() {
    let editor = started(&[("inn.wag", "command tick()\n== start\ndo tick()\n-> start\n")]);
    assert_eq!(editor.playing()["prompt"]["kind"], "next");
    assert_eq!(editor.play(json!({"kind": "leave"}))["prompt"]["kind"], "idle");
}

#[test]
fn a_choice_is_picked_by_its_id_wherever_it_now_stands() {
    let editor = started(&[("inn.wag", INN)]);
    let water = editor.play(json!({"kind": "next"}))["prompt"]["choices"][0]["id"].take();
    editor.set("gold", "5");
    let pick = json!({"kind": "choose", "id": water});
    assert_eq!(told(&editor.play(pick.clone()))[3..], ["> Water.", "Hm."]);
    editor.refusal("play", json!({"action": pick}));
}

#[test]
fn the_line_on_show_agrees_with_a_changed_value() {
    for declared in ["global gold = 5", "extern gold: int = 5"] {
        for rest in ["Ida: Bye.", "* Bye."] {
            let script = format!("{declared}\nIda: You have {{gold}}.\n{rest}\n");
            let editor = started(&[("inn.wag", &script)]);
            for gold in ["7", "8"] {
                let said = editor.set("gold", gold).into_iter().filter(|it| it.starts_with("You"));
                assert_eq!(Vec::from_iter(said), [format!("You have {gold}.")], "{script}");
            }
        }
    }
    // Saying it again would set the value again.
    let editor = started(&[("inn.wag", "global gold = 0\nset gold = 5\n: You have {gold}.\n")]);
    assert_eq!(editor.set("gold", "7"), ["You have 5.", "(gold is now 7.)"]);
}

#[test]
fn externs_keep_what_is_set_and_answers_are_remembered_and_can_be_changed() {
    let script = "extern gold: int = 1\nquery has(item: text) -> bool\nset gold += 2\n\
        == hub\n* Open. [if has(\"key\")]\n* Count. [@count]\n    : {gold} coins.\n    -> hub\n";
    let editor = started(&[("inn.wag", &script.replace("== hub", "-> hub\n== hub"))]);
    let asked = editor.playing()["prompt"].take();
    assert_eq!((&asked["question"], &asked["wanted"]), (&json!("Has key?"), &json!("yes or no")));
    editor.refusal("play", json!({"action": {"kind": "answer", "call": "x()", "value": "no"}}));
    editor.play(json!({"kind": "answer", "call": asked["call"], "value": "no"}));
    let rows = told(&editor.play(json!({"kind": "choose", "id": "inn@count"})));
    assert!(rows.contains(&"3 coins.".into()) && rows.ends_with(&["* Count.".into()]), "{rows:?}");
    let listed = editor.call("variables", json!({"query": "has"}))["shown"][0].take();
    assert_eq!((&listed["value"], &listed["isAnswer"]), (&json!("false"), &json!(true)));
    assert!(editor.set("has(\"key\")", "yes").ends_with(&["* Open.".into(), "* Count.".into()]));
}

#[test]
fn playing_from_a_row_waits_for_its_condition_and_keeps_what_was_set() {
    let script = "global gold = 1\n: Rich. [if gold > 5] [@rich]\n: {gold} left. [@left]\n";
    let editor = Editor::new(&[("inn.wag", script)]);
    let from = |at: &str| editor.play(json!({"kind": "playFrom", "at": at}));
    let held = from("inn@rich");
    assert!(told(&held)[0].contains("condition is false"), "{held}");
    assert_eq!(held["current"]["key"], "inn@rich");
    assert_eq!(editor.press("next")[1..], ["1 left."]);
    from("inn@rich");
    assert_eq!(editor.set("gold", "9"), ["(Starting with gold = 9.)", "Rich."]);
    assert_eq!(editor.press("restart")[1..], ["Rich."]);
    assert_eq!(told(&from("inn@left"))[1..], ["9 left."]);
    assert_eq!(told(&editor.play(json!({"kind": "start", "at": "inn@left"}))), ["1 left."]);
}

#[test]
fn a_restart_finds_a_reworded_start() {
    let editor = Editor::new(&[("inn.wag", ": One.\n: Two.\n: Three.\n")]);
    let row = editor.call("locate-line", json!({"file": "inn.wag", "line": 2}));
    editor.play(json!({"kind": "playFrom", "at": row["key"]}));
    editor.retype("inn.wag", ": Nought.\n: One.\n: Second.\n: Three.\n");
    assert_eq!(editor.press("restart"), ["Second."]);
    editor.retype("inn.wag", ": Nought.\n: One.\n: Three.\n");
    assert_eq!(editor.press("restart"), ["Three."]);
}

#[test]
fn a_recording_is_in_the_language_of_the_words_on_show() {
    let script = "Ida: One. [@a]\nIda: Two. [@b]\nIda: Three. [@c]\n* Bye. [say] [@d]\n";
    let po = |id: &str, source: &str| {
        format!("msgctxt \"inn@{id}\"\nmsgid \"{source}\"\nmsgstr \"Anders.\"\n\n")
    };
    let german = po("a", "One.") + &po("b", "Older words.") + &po("c", "Three.");
    let mut files = vec![("inn.wag", script), ("locales/de.po", &german)];
    let keys = ["a.Ida", "b.Ida", "c.Ida", "d.Ann"];
    let paths = keys.map(|key| [format!("en/inn/{key}.ogg"), format!("de/inn/{key}.ogg")]);
    files.extend(paths.iter().flatten().map(|path| (path.as_str(), "")));
    let editor = started(&files);
    editor.play(json!({"kind": "setup", "setup": {"seed": 1, "npc": "", "player": "Ann"}}));
    editor.press("next");
    editor.play(json!({"kind": "language", "tag": "de"}));
    editor.press("next");
    let state = editor.play(json!({"kind": "choose", "id": "inn@d"}));
    let heard = [0, 1, 2, 3].map(|index| {
        let entry = &state["transcript"][index];
        (entry["voice"].as_str().unwrap(), entry["words"]["isUntranslated"] == true)
    });
    let expected = [
        ("en/inn/a.Ida.ogg", false),
        ("en/inn/b.Ida.ogg", true),
        ("de/inn/c.Ida.ogg", false),
        ("en/inn/d.Ann.ogg", true),
    ];
    assert_eq!(heard, expected);
}

#[test]
fn sets_and_lists_are_shown_and_typed() {
    let editor = started(&[(
        "inn.wag",
        "enum Item: rope, lamp\nglobal bag: set of Item = set()\nquery stock() -> list of text\n\
         query dice() -> list of int = list(1, 2)\n: {stock(), list, and} {dice(), list, or}.\n: {bag, list, and}.\n",
    )]);
    let state = editor.play(json!({"kind": "answer", "call": "stock()", "value": "ale, \"a, b\""}));
    assert_eq!(told(&state).last().unwrap(), "ale and a, b 1 or 2.");
    editor.refusal("play", json!({"action": {"kind": "set", "name": "bag", "value": "cake"}}));
    editor.set("bag", "lamp, rope");
    let shown = editor.call("variables", json!({"query": "bag"}))["shown"][0]["value"].take();
    assert_eq!(shown, r#"list("rope", "lamp")"#);
    assert_eq!(editor.press("next").last().unwrap(), "rope and lamp.");
}

#[test]
fn a_choice_of_a_for_goes_by_its_item_after_an_edit() {
    let script = |items: &str| {
        format!(
            "temp n = 5\n* Take {{x}}. [for x in list({items})] [@take]\n    : Took {{x}}. [@took]\n: Bye. [@bye]\n"
        )
    };
    let editor = started(&[("inn.wag", &script("1, 2, 2"))]);
    let locals = || editor.call("variables", json!({"query": ""}))["locals"].take();
    let ids = |state: Value| {
        Vec::from_iter(
            state["prompt"]["choices"].as_array().unwrap().iter().map(|it| it["id"].clone()),
        )
    };
    assert_eq!(ids(editor.playing()), ["inn@take (1)", "inn@take (2)", "inn@take (2) 2"]);
    editor.retype("inn.wag", &script("3, 2, 1"));
    let state = editor.play(json!({"kind": "choose", "id": "inn@take (1)"}));
    assert_eq!(told(&state), ["> Take 1.", "Took 1."]);
    assert_eq!(locals(), json!([["n", "5"], ["x", "1"]]));
    editor.press("next");
    assert_eq!(locals(), json!([["n", "5"]]));
    editor.retype("inn.wag", &script("4, 3"));
    assert_eq!(editor.press("back"), ["> Take 1.", "Took 1."]);
    assert_eq!(editor.press("back"), ["* Take 4.", "* Take 3."]);
    editor.refusal("play", json!({"action": {"kind": "choose", "id": "inn@take (1)"}}));
}

#[test]
fn play_from_a_row_begins_where_its_temps_and_items_get_their_values() {
    let editor = started(&[(
        "inn.wag",
        "\
: Top. [@top]
temp n = 1
: First {n}. [@first]
: Each {x}. [for x in list(7, 8)] [@each]
    : Inner {x}. [@inner]
* Take {x}. [for x in list(9)] [@take]
    : Took {x}. [@took]
* Roll. [@roll]
    temp own = 2
    : Own {own}. [@own]
* Go. [@go]
    : Gone. [@gone]
",
    )]);
    for (id, is_earlier, first) in [
        ("first", true, "First 1."),
        ("each", false, "Each 7."),
        ("inner", true, "Each 7."),
        ("take", true, "Each 7."),
        ("took", true, "Each 7."),
        ("own", true, "Own 2."),
        ("gone", false, "Gone."),
    ] {
        let shown = told(&editor.play(json!({"kind": "playFrom", "at": format!("inn@{id}")})));
        assert_eq!(shown[0].contains("further up"), is_earlier, "{id}");
        assert_eq!(shown[usize::from(is_earlier)], first, "{id}");
    }
}

#[test]
fn a_timed_menu_tells_what_a_clock_would_do() {
    let script =
        "global calm = true\nmenu [#timeout: 5]\n* Run.\n* Freeze. [needs calm] [#default]\n";
    let editor = started(&[("inn.wag", script)]);
    let told = "in a game, choice 2 is taken after 5 seconds";
    assert_eq!(editor.playing()["prompt"]["timeout"], told);
    editor.set("calm", "false");
    assert_eq!(editor.playing()["prompt"]["timeout"], Value::Null);
}

const BOAT: &str = "\
global chased = true
query late() -> bool = true
Oda: We ran [@ran]
+ from the dog [if chased] [@dog]
+, and missed it. [if late()] [@missed]
Oda: So. [@so]
";

#[test]
fn a_line_in_pieces_is_one_step() {
    let editor = started(&[("inn.wag", BOAT)]);
    let whole = ["We ran", "+ from the dog", "(ask late() -> true)", "+, and missed it."];
    assert_eq!(told(&editor.playing()), whole);
    assert_eq!(editor.press("next")[4..], ["So."]);
    assert_eq!(editor.press("back"), ["We ran", "+ from the dog", "+, and missed it."]);
}

#[test]
fn every_piece_on_show_follows_edits_values_and_answers() {
    let editor = started(&[("inn.wag", BOAT)]);
    let said =
        |told: Vec<String>| String::from_iter(told.into_iter().filter(|it| !it.starts_with('(')));
    editor.retype("inn.wag", &BOAT.replace("We ran [@ran]", "We fled [@ran]\n+ uphill"));
    assert_eq!(said(told(&editor.playing())), "We fled+ uphill+ from the dog+, and missed it.");
    assert_eq!(said(editor.set("chased", "false")), "We fled+ uphill+, and missed it.");
    assert!(said(editor.set("late()", "false")).starts_with("We fled+ uphill"));
    assert!(!said(told(&editor.playing())).contains("missed"));
}

#[test]
fn a_piece_joins_a_spoken_choice_and_stands_apart_after_a_silent_one() {
    let script = "Ida: I want\n* Tea. [@tea]\n* Ale [say] [@ale]\n+, please.\n";
    let editor = started(&[("inn.wag", script)]);
    let pick = |id: &str| told(&editor.play(json!({"kind": "choose", "id": id})));
    assert_eq!(pick("inn@tea"), ["I want", "> Tea.", "…, please."]);
    editor.press("back");
    assert_eq!(pick("inn@ale"), ["I want", "> Ale", "+, please."]);
}

#[test]
fn a_set_between_pieces_runs_once_however_often_they_are_shown() {
    let script = "global n = 0\n: From {n} [@from]\nset n += 1\n+ to {n}. [@to]\n: Now {n}.\n";
    let editor = started(&[("inn.wag", script)]);
    editor.retype("inn.wag", &script.replace("From", "Up from"));
    let whole = ["Up from 0", "+ to 1."];
    assert_eq!(told(&editor.playing()), whole);
    assert_eq!(editor.press("next")[2..], ["Now 1."]);
    assert_eq!(editor.press("back"), whole);
}
