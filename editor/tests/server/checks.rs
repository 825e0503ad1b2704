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

fn replayed(editor: &Editor, finding: &Value) -> Value {
    editor.play(json!({"kind": "replay", "finding": finding["id"]}))
}

#[test]
fn a_replay_takes_the_same_choices_in_an_edited_story() {
    let editor = Editor::new(&[("inn.wag", INN)]);
    let fault = verified(&editor)["findings"][0].take();
    editor.retype(
        "inn.wag",
        &INN.replace("* Pay.", "Ida: So?\n* Crash.\n    : {1 / (gold - 1)}\n* Pay."),
    );
    let state = replayed(&editor, &fault);
    assert_eq!(told(&state)[1..4], ["Well?", "So?", "> Pay."]);
    assert_eq!(state["current"]["key"], "inn@each");

    editor.retype("inn.wag", &INN.replace("gold = 0", "gold = 2"));
    let rows = told(&replayed(&editor, &fault));
    assert_eq!(rows[3..], ["5 each.", "(This way no longer leads to the fault.)"]);
    assert_eq!(editor.call("marks", json!({"view": view("inn")}))["isOutdated"], true);

    editor.retype("inn.wag", &INN.replace("[@pay]", "[if gold > 1] [@pay]"));
    let rows = told(&replayed(&editor, &fault));
    assert!(rows[2].contains("“Pay.” is not on offer"), "{rows:?}");
}

#[test]
fn a_replay_gives_each_answer_to_its_own_question() {
    let script = "query a() -> bool = false\nquery b() -> bool = false\nglobal n = 0\n\
        : Hi. [@hi]\n: {1 / n} [if a()] [@bad]\n";
    let editor = Editor::new(&[("inn.wag", script)]);
    let fault = verified(&editor)["findings"][0].take();
    editor.retype("inn.wag", &script.replace(": Hi.", "end [if b()]\n: Hi."));
    let rows = told(&replayed(&editor, &fault));
    assert_eq!(rows[1..4], ["(ask b() -> false)", "Hi.", "(ask a() -> true)"]);
    assert!(rows[4].contains("zero"), "{rows:?}");
}

#[test]
fn a_replay_shows_the_variables_of_its_own_npc_and_talk() {
    let script =
        "var mood = 1 per npc\nvar tries = 0 per talk\nset mood = 0\nset tries = 3\n: {1 / mood}\n";
    let table = "[verify]\ntalk = [\"guard,npc=Tom\"]\n";
    let editor = Editor::new(&[("guard.wag", script), ("chinwag.toml", table)]);
    replayed(&editor, &verified(&editor)["findings"][0]);
    for _ in 0..2 {
        let listed = editor.call("variables", json!({"query": ""}));
        let seen = [&listed["npc"], &listed["shown"][0]["value"], &listed["shown"][1]["value"]];
        assert_eq!(seen, ["Tom", "0", "3"]);
        editor.play(json!({"kind": "restart"}));
    }
}

#[test]
fn a_fault_is_marked_and_replayed_in_the_uses_that_have_it() {
    let inn = "use share(people = 4) as four\nuse share(people = 0) as none\nuse share(people = 0) as nil\n\
        * A.\n    call four\n* B.\n    call none\n* C.\n    call nil\n";
    let share = "param people: int\n: {12 / people} each. [@each]\n";
    let editor = Editor::new(&[("inn.wag", inn), ("share.wag", share)]);
    let found = verified(&editor);
    assert_eq!(kinds(&found["findings"]), ["fault", "fault"]);
    for (alias, is_faulty) in [("four", false), ("none", true), ("nil", true)] {
        let key = format!("inn.{alias}@each");
        let mark = marks(&editor, json!({"module": "inn", "path": [alias]}))[&key].clone();
        assert_eq!(!mark.is_null(), is_faulty, "{alias}");
        if is_faulty {
            assert_eq!(mark["findings"][0]["usedAs"], format!("inn.{alias}"));
            assert_eq!(replayed(&editor, &mark["findings"][0])["current"]["key"], key);
        }
    }
}

#[test]
fn a_replay_ends_on_its_finding_and_says_so() {
    for (script, words) in [
        ("global n = 0\n: Well?\n* Yes.\n* No. [if 1 / n > 0] [@here]\n", "zero"),
        (
            "global n = 0\n: Well?\n-> a\n== a\nset n = 0\n-> a [if n == 0] [@here]\n",
            "round and round",
        ),
        (
            "* Go.\n    -> pit\n* Stay.\n== pit\n: Stuck.\n* Wait. [@here]\n    -> pit\n",
            "never end",
        ),
    ] {
        let editor = Editor::new(&[("inn.wag", script)]);
        let finding = verified(&editor)["findings"][0].take();
        let state = replayed(&editor, &finding);
        let last =
            state["transcript"].as_array().unwrap().last().unwrap()["text"].as_str().unwrap();
        assert!(last.contains(words) && last.contains(&format!(":{}:", finding["line"])), "{last}");
        assert_eq!(state["current"]["key"], "inn@here", "{script}");
        assert_eq!(marks(&editor, view("inn"))["inn@here"]["findings"][0]["id"], finding["id"]);
    }
    let table = "[verify]\nreach-if = [\"gold == 1\"]\n";
    let editor = Editor::new(&[("inn.wag", INN), ("chinwag.toml", table)]);
    let state = replayed(&editor, &verified(&editor)["findings"][0]);
    assert_eq!(told(&state), ["(Before any talk begins, gold == 1 can be true.)"]);
}

#[test]
fn a_trap_is_listed_once_however_it_is_entered() {
    // The query keeps the sweep from settling it all, so random play looks for traps too.
    let script = "query q() -> int\n: Hi {q()}.\n* Go.\n    -> pit\n* Jump.\n    : Whee.\n    -> pit\n\
        * Stay.\n    : No. [if q() * q() == 2]\n    end\n\
        == pit\n: Down.\n-> hub\n== hub\n: Stuck.\n* Wait.\n    -> hub\n";
    let editor = Editor::new(&[("inn.wag", script), ("chinwag.toml", "[verify]\ntime = 2\n")]);
    let found = verified(&editor);
    assert_eq!(kinds(&found["findings"]).iter().filter(|&&it| it == "trap").count(), 1, "{found}");
}

#[test]
fn coverage_and_verify_count_the_same_lines_and_leave_out_removed_ones() {
    let inn = "use rain(n = 1)\n    remove @wet\n    reword @very: So.\n: Hi.\ncall rain\n";
    let rain = "param n: int\n: Wet. [@wet]\n: Very. [@very]\n: Cold. [@cold]\n";
    let editor = Editor::new(&[("inn.wag", inn), ("rain.wag", rain)]);
    let found = verified(&editor);
    let summary = found["summary"].as_str().unwrap();
    assert!(summary.starts_with("Lines: 3 reached, 0 unreachable, 0 unknown."), "{summary}");
    assert_eq!(editor.call("coverage", json!({}))["lines"], 3);
    assert_eq!(found["findings"], json!([]));
    assert_eq!(marks(&editor, json!({"module": "inn", "path": ["rain"]})), json!({}));
}

#[test]
fn health_counts_failing_tests_and_findings() {
    let editor = Editor::new(&[("inn.wag", INN), ("tests/a.wagtest", "talk inn\nIda: Eh?\n")]);
    verified(&editor);
    let expected = json!({"failingTests": 1, "faults": 1, "unreachable": 1, "isOutdated": false});
    assert_eq!(editor.call("health", json!({})), expected);
}
