use super::*;

const INN: &str = "\
global gold = 1
Ida: Well? [@well]
* Pay. [@pay]
    set gold = 0
    Ida: {10 / gold} each. [@each]
* Boast. [if gold > 5] [@boast]
* Go. [@go]
";

fn verified(editor: &Editor) -> Value {
    editor.call("start-verify", json!({}));
    editor.until("verify-state", json!({}), |it| it["progress"].is_null())
}

fn kinds(findings: &Value) -> Vec<&str> {
    findings.as_array().unwrap().iter().map(|it| it["kind"].as_str().unwrap()).collect()
}

fn marks(editor: &Editor, view: Value) -> Value {
    editor.call("marks", json!({"view": view}))["byKey"].take()
}

#[test]
fn a_finding_marks_its_statement_and_replays() {
    let editor = Editor::new(&[("inn.wag", INN)]);
    let found = verified(&editor);
    assert_eq!(kinds(&found["findings"]), ["fault", "unreachable"]);
    let state = editor.play(json!({"kind": "replay", "finding": found["findings"][0]["id"]}));
    let rows = told(&state);
    assert_eq!(rows[1..3], ["Well?", "> Pay."]);
    assert!(rows[3].contains("inn.wag:5") && rows[3].contains("zero"), "{rows:?}");
    assert_eq!(state["current"]["key"], "inn@each");
    assert_eq!(told(&editor.play(json!({"kind": "back"})))[1..], ["Well?", "* Pay.", "* Go."]);

    editor.retype("inn.wag", &format!("\n\n{INN}"));
    let found = editor.call("verify-state", json!({}));
    assert_eq!((&found["isOutdated"], &found["findings"][0]["line"]), (&json!(true), &json!(7)));
    let marks = marks(&editor, view("inn"));
    assert_eq!(kinds(&marks["inn@each"]["findings"]), ["fault", "unreachable"]);
    assert_eq!(kinds(&marks["inn@boast"]["findings"]), ["unreachable"]);
}

#[test]
fn the_verify_table_is_honoured() {
    let table = "[verify]\ngame-changes = [\"gold=9\"]\nalways = [\"gold < 9\"]\n";
    let editor = Editor::new(&[("inn.wag", &INN.replace("10 / ", "")), ("chinwag.toml", table)]);
    let found = verified(&editor);
    assert_eq!(kinds(&found["findings"]), ["broken"]);
    editor.play(json!({"kind": "replay", "finding": found["findings"][0]["id"]}));
    assert_eq!(editor.call("variables", json!({"query": ""}))["shown"][0]["value"], "9");

    editor.write("chinwag.toml", "[verify]\nalways = [\"silver > 0\"]\n");
    editor.until("verify-state", json!({}), |it| it["isOutdated"] == true);
    assert_eq!(verified(&editor)["problems"][0]["file"], "chinwag.toml");
}

#[test]
fn a_search_can_be_stopped() {
    let script = "global n = 1\n== start\n* On.\n    set n = (n * 31 + 7) % 1000000007\n    : Never. [if n * n == 2]\n    -> start\n* Stop.\n";
    let editor = Editor::new(&[("inn.wag", script), ("chinwag.toml", "[verify]\ntime = 3600\n")]);
    editor.call("start-verify", json!({}));
    editor.until("verify-state", json!({}), |it| it["progress"]["states"].as_f64() > Some(0.0));
    editor.call("stop-verify", json!({}));
    let found = editor.until("verify-state", json!({}), |it| it["progress"].is_null());
    assert_eq!(kinds(&found["findings"]), ["undecided"]);
}

#[test]
fn coverage_comes_from_tests_and_from_play() {
    let editor = Editor::new(&[
        ("inn.wag", "use rain\n    reword @wet: Soaked. [@soaked]\nIda: Hi. [@hi]\ncall rain\n"),
        ("rain.wag", "Ida: Wet. [@wet]\nIda: Very. [@very]\n"),
        ("tests/rain.wagtest", "talk rain\nIda: Wet.\nIda: Very.\nend\n"),
    ]);
    editor.play(json!({"kind": "start", "at": "inn"}));
    let state = editor.play(json!({"kind": "next"}));
    let inside = json!({"module": "inn", "path": ["rain"]});
    assert_eq!(state["current"]["view"], inside);

    let mark = |tested, played| json!({"tested": tested, "played": played, "findings": []});
    let expected = json!({"inn.rain@wet": mark(false, true), "inn.rain@very": mark(true, false)});
    assert_eq!(marks(&editor, inside), expected);
    let expected = json!({"lines": 4, "tested": 2, "played": 2, "tests": 1, "failures": []});
    assert_eq!(editor.call("coverage", json!({})), expected);
}
