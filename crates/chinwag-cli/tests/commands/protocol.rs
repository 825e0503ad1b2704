use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::sync::mpsc;
use std::time::Duration;

use serde_json::{Value as Json, json};

use crate::Folder;

const GATE: &str = "\
global toll = 2
global motto = \"\"
var trust = 0 per npc
var asked = 0 per talk
== start [#music: drums]
set asked += 1
npc: Halt, {player.name}. [@halt]
* Pay {toll}.
    set trust += 1
* Run.
== dice
: {random(1, 1000000000)}
== broken
: {1 / (toll - 2)}
";

fn gate() -> Folder {
    Folder::with(&[("gate.wag", GATE)])
}

/// Each reply must have the fields that stand beside its request.
#[track_caller]
fn exchange(folder: &Folder, args: &str, pairs: Json) {
    let pairs = pairs.as_array().unwrap();
    let replies = folder.host(args, &Vec::from_iter(pairs.iter().map(|pair| pair[0].clone())));
    for (pair, reply) in pairs.iter().zip(replies) {
        for (field, wanted) in pair[1].as_object().unwrap() {
            assert_eq!(reply.get(field), Some(wanted), "{} gave {reply}", pair[0]);
        }
    }
}

#[test]
fn a_reply_comes_while_the_pipe_is_open() {
    let folder = gate();
    let mut command = folder.command("play gate.wag --json");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    let (sender, replies) = mpsc::channel();
    std::thread::spawn(move || sender.send(lines.next().unwrap().unwrap()));
    child.stdin.as_mut().unwrap().write_all(b"{\"do\":\"start\"}\n\n{\"do\":").unwrap();
    let reply = replies.recv_timeout(Duration::from_secs(30));
    assert!(child.wait().unwrap().success());
    assert!(reply.unwrap().contains("Halt, player."));
}

#[test]
fn a_bad_request_gets_an_error_and_changes_nothing() {
    let bad = r#"hello
        ["next"]
        {}
        {"do":"dance"}
        {"do":"stop","tlak":"x"}
        {"do":"stop"} {"do":"stop"}
        {"do":"stop","talk":"other"}
        {"do":"next"}
        {"do":"start"}
        {"do":"start","talk":"other","at":"gate.gone"}
        {"do":"choose"}
        {"do":"choose","index":-1}
        {"do":"choose","index":0.5}
        {"do":"choose","index":2}
        {"do":"answer","value":true}
        {"do":"get"}
        {"do":"set","name":"toll","value":null}
        {"do":"set","name":"toll","value":[1]}
        {"do":"set","name":"toll","value":1.5}
        {"do":"set","name":"toll","value":18446744073709551615}
        {"do":"save","format":"xml"}
        {"do":"load","save":"?"}
        {"do":"load","save":"V0FHUw=="}
        {"do":"load","save":"{}"}"#;
    let (open, save) = ("\u{feff}{\"do\":\"start\"}\r\n{\"do\":\"next\"}", "{\"do\":\"save\"}");
    let deep = format!("{{\"do\":\"set\",\"value\":{}", "[".repeat(100_000));
    let text = format!("{open}\n{save}\n{bad}\n{deep}\n");
    let input = [text.as_bytes(), b"{\"do\":\"\xff\"}\n", save.as_bytes()].concat();
    let replies = gate().feed(0, "play gate.wag --json", input).json_lines();
    let [_, _, before, errors @ .., after] = &replies[..] else { panic!("{replies:?}") };
    assert_eq!(errors.len(), bad.lines().count() + 2);
    errors.iter().for_each(|reply| assert_eq!(reply["fault"], false, "{reply}"));
    assert_eq!((&before["event"], before), (&json!("saved"), after));
}

#[test]
fn variables_are_those_of_the_talk_unless_someone_else_is_named() {
    let pairs = json!([
        [{"do": "start", "npc": "Ida"}, {"speaker": "Ida", "text": "Halt, Bo."}],
        [{"do": "start", "talk": "far"}, {"speaker": "Jon"}],
        [{"do": "set", "name": "gate.trust", "value": 4}, {"event": "ok"}],
        [{"do": "set", "name": "gate.asked", "value": 7, "npc": "Ida"}, {"event": "ok"}],
        [{"do": "get", "name": "gate.asked"}, {"value": 7}],
        [{"do": "get", "name": "gate.trust", "npc": "Jon"}, {"value": 9}],
        [{"do": "list", "talk": "far"}, {"modules": ["gate"], "talks": ["", "far"], "variables":
            {"toll": 5, "motto": "007", "gate.trust": 9, "gate.asked": 1}}],
        [{"do": "stop"}, {"event": "end", "outcome": null}],
        [{"do": "next"}, {"event": "error"}],
        [{"do": "get", "name": "gate.trust"}, {"value": 9}],
        [{"do": "get", "name": "gate.trust", "npc": "Ida"}, {"value": 4}],
        [{"do": "data", "at": "gate.start"}, {"data": {"music": "drums"}}],
    ]);
    let sets = "--set toll=5 --set motto=007 --set gate.trust=9";
    exchange(&gate(), &format!("gate.wag --npc Jon --player Bo {sets}"), pairs);
}

#[test]
fn a_whole_number_may_have_a_point() {
    let pairs = json!([
        [{"do": "set", "name": "toll", "value": 6.0}, {"event": "ok"}],
        [{"do": "get", "name": "toll"}, {"value": 6}],
        [{"do": "start"}, {"event": "line"}],
        [{"do": "next"}, {"event": "menu"}],
        [{"do": "choose", "index": 1.0}, {"event": "end"}],
    ]);
    exchange(&gate(), "gate.wag", pairs);
}

#[test]
fn options_that_do_not_fit_the_story_stop_it_at_once() {
    for (option, cause) in
        [("--set toll=lots", "`toll`"), ("--set tol=1", "`tol`"), ("--at hut", "hut")]
    {
        gate().run(1, &format!("play gate.wag --json {option}")).tells(&[cause]);
    }
}

#[test]
fn the_seed_is_random_unless_given() {
    let folder = gate();
    let roll = |seed| folder.opening(&format!("gate.wag --at gate.dice {seed}"));
    assert_eq!(roll("--seed 7"), roll("--seed 7"));
    assert_ne!([roll(""), roll("")], [roll(""), roll("")]);
}

#[test]
fn a_fault_closes_its_talk_alone() {
    let pairs = json!([
        [{"do": "start", "talk": "fine"}, {"event": "line"}],
        [{"do": "start", "at": "gate.broken"}, {"event": "error", "fault": true}],
        [{"do": "list"}, {"talks": ["fine"]}],
        [{"do": "next", "talk": "fine"}, {"event": "menu"}],
    ]);
    exchange(&gate(), "gate.wag", pairs);
}

#[test]
fn a_save_in_either_format_replaces_every_talk() {
    let folder = gate();
    for format in ["base64", "json"] {
        let requests = [
            json!({"do": "start"}),
            json!({"do": "start", "talk": "far"}),
            json!({"do": "next", "talk": "far"}),
            json!({"do": "save", "format": format}),
        ];
        let [line, _, menu, saved] = &folder.host("gate.wag", &requests)[..] else { panic!() };
        assert_eq!(saved["save"].as_str().unwrap().starts_with('{'), format == "json");
        let pairs = json!([
            [{"do": "start", "talk": "later"}, {"event": "line"}],
            [{"do": "load", "save": saved["save"], "talk": "far"},
                {"at": menu, "notes": [], "talks": {"": line, "far": menu}}],
            [{"do": "next", "talk": "later"}, {"event": "error"}],
            [{"do": "choose", "index": 1, "talk": "far"}, {"event": "end"}],
        ]);
        exchange(&folder, "gate.wag", pairs);
    }
}

#[test]
fn markup_is_counted_in_scalar_values() {
    let script =
        "character Zoe \"Zoë\"\nZoe: 🌊é <color red>ü<pause 0.5/></> <wave by=2>\\\u{85}x</>\n";
    let folder = Folder::with(&[("a.wag", script)]);
    let markup = json!([
        {"name": "color", "start": 3, "end": 4, "value": "red", "attributes": {}},
        {"name": "pause", "start": 4, "end": 4, "value": 0.5, "attributes": {}},
        {"name": "wave", "start": 5, "end": 7, "value": null, "attributes": {"by": 2}},
    ]);
    let line =
        json!({"text": "🌊é ü \u{85}x", "speaker": "Zoë", "character": "Zoe", "markup": markup});
    exchange(&folder, "a.wag", json!([[{"do": "start"}, line]]));
}

#[test]
fn tags_are_arrays_and_sections_are_strings() {
    let script = "global clues: tags = \"Rope\"\nglobal page: section = hub\n== hub\n: {clues}\n";
    exchange(
        &Folder::with(&[("case.wag", script)]),
        "case.wag",
        json!([
            [{"do": "list"}, {"variables": {"clues": ["rope"], "page": "case.hub"}}],
            [{"do": "set", "name": "clues", "value": ["b", "A"]}, {"event": "ok"}],
            [{"do": "set", "name": "clues", "tag": "Ünheard", "value": true}, {"event": "ok"}],
            [{"do": "set", "name": "clues", "tag": "B", "value": false}, {"event": "ok"}],
            [{"do": "get", "name": "clues", "tag": "üNHEARD"}, {"value": true}],
            [{"do": "get", "name": "clues", "tag": "b"}, {"value": false}],
            [{"do": "set", "name": "clues", "tag": "b", "value": 1}, {"event": "error"}],
            [{"do": "set", "name": "clues", "value": [1]}, {"event": "error"}],
            [{"do": "get", "name": "page", "tag": "b"}, {"event": "error"}],
            [{"do": "get", "name": "clues"}, {"value": ["a", "ünheard"]}],
            [{"do": "start"}, {"text": "a, ünheard"}],
        ]),
    );
}

const SHOP: &str = "\
enum Tool: saw, awl
global kit: set of Tool = set(awl)
global rolls: list of float = list(0.5)
query stock(kit: set of Tool) -> list of int
command show(rolls: list of float) -> set of Tool
== start
set kit = do show(rolls)
menu [#kit: {kit}]
* Buy {n}. [for n in stock(kit)] [#price: {n * 2}] [@buy]
* Leave. [@leave]
";

#[test]
fn sets_and_lists_are_arrays() {
    let choice = |id, text, item, data| json!({"text": text, "id": id, "module": "shop", "markup": [], "data": data, "enabled": true, "item": item});
    let choices = [
        choice("buy", "Buy 3.", json!(3), json!({"price": 6})),
        choice("buy", "Buy 1.", json!(1), json!({"price": 2})),
        choice("leave", "Leave.", Json::Null, json!({})),
    ];
    exchange(
        &Folder::with(&[("shop.wag", SHOP)]),
        "shop.wag",
        json!([
            [{"do": "list"}, {"variables": {"kit": ["awl"], "rolls": [0.5]}}],
            [{"do": "set", "name": "kit", "value": []}, {"event": "ok"}],
            [{"do": "get", "name": "kit"}, {"value": []}],
            [{"do": "set", "name": "rolls", "value": [2, 1.5, 2]}, {"event": "ok"}],
            [{"do": "start"}, {"args": [[2.0, 1.5, 2.0]], "returns": "set of Tool"}],
            [{"do": "answer", "value": ["awl", "saw"]}, {"args": [["saw", "awl"]]}],
            [{"do": "answer", "value": [3, 1.0]}, {"choices": choices, "data": {"kit": ["saw", "awl"]}}],
        ]),
    );
}

#[test]
fn a_wrong_array_is_refused_and_changes_nothing() {
    let folder = Folder::with(&[("shop.wag", SHOP)]);
    for (value, cause) in [
        (json!(["saw", ["awl"]]), "`value[1]` for `kit` is an array"),
        (json!([null]), "`value[0]` for `kit` is null"),
        (json!([{}]), "`value[0]` for `kit` is an object"),
        (json!(["saw", "axe"]), "one of saw, awl"),
        (json!("saw"), "a list of `Tool`"),
    ] {
        let set = json!({"do": "set", "name": "kit", "value": value});
        let replies = folder.host("shop.wag", &[set, json!({"do": "get", "name": "kit"})]);
        assert!(replies[0]["message"].as_str().unwrap().contains(cause), "{}", replies[0]);
        assert_eq!(replies[1]["value"], json!(["awl"]));
    }
}

#[test]
fn changes_are_those_since_the_last_request_for_them() {
    let script = "global clues: tags = \"a\"\nvar trust = 0 per npc\nset trust = 2\n: Hi.\n";
    let change =
        |name, whose: Json, value: Json| json!({"name": name, "whose": whose, "value": value});
    let first =
        [change("clues", Json::Null, json!(["a"])), change("gate.trust", Json::Null, json!(0))];
    let later = [
        change("clues", Json::Null, json!(["a", "b"])),
        change("gate.trust", json!("Bo"), json!(2)),
    ];
    let pairs = json!([
        [{"do": "changes"}, {"event": "changes", "changes": first}],
        [{"do": "start", "npc": "Bo"}, {"text": "Hi."}],
        [{"do": "set", "name": "clues", "tag": "B", "value": true}, {"event": "ok"}],
        [{"do": "changes"}, {"changes": later}],
        [{"do": "changes"}, {"changes": []}],
    ]);
    exchange(&Folder::with(&[("gate.wag", script)]), "gate.wag", pairs);
}
