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

    fn playing(&self) -> Value {
        self.call("play-state", json!({}))
    }
}

#[test]
fn it_plays_steps_back_and_restarts() {
    let editor = started(&[("inn.wag", INN)]);
    let at_menu = ["Hello.", "What will it be?", "* Water."];
    assert_eq!(editor.press("next"), at_menu);
    editor.refusal("play", json!({"action": {"kind": "choose", "index": 7}}));
    let state = editor.play(json!({"kind": "choose", "index": 0}));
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
    editor.play(json!({"kind": "choose", "index": 0}));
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
    editor.refusal("play", json!({"action": {"kind": "answer", "value": "dear"}}));
    let state = editor.play(json!({"kind": "answer", "value": "4"}));
    assert_eq!(told(&state), ["(ask price() -> 4)", "(ask rich() -> true)", "4 and true."]);
    editor.press("back");
    editor.play(json!({"kind": "askAlways", "on": true}));
    let state = editor.play(json!({"kind": "answer", "value": "5"}));
    assert_eq!(state["prompt"]["standIn"], "true");
    let state = editor.play(json!({"kind": "answer", "value": "false"}));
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
