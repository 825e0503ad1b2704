use super::*;

const INN: &str = "Ida: One. [@one]\nIda: Two. [@two]\nIda: Three. [@three]\n";

fn revision(editor: &Editor) -> Value {
    editor.call("graph", json!({"view": view("inn")}))["revision"].take()
}

fn edit(operation: Value, revision: &Value) -> Value {
    json!({"view": view("inn"), "operation": operation, "revision": revision})
}

fn set_text(key: &str, text: &str) -> Value {
    json!({"kind": "setText", "key": key, "text": text})
}

#[test]
fn another_programs_changes_are_told_of() {
    let editor = Editor::new(&[("inn.wag", INN)]);
    let until =
        |field: &str, wanted: Value| editor.until("project", json!({}), |it| it[field] == wanted);
    editor.write("topics/rain.wag", "Ida: Rain.\n");
    until("files", json!(["inn.wag", "topics/rain.wag"]));
    fs::rename(editor.path("topics"), editor.path("talk")).unwrap();
    until("files", json!(["inn.wag", "talk/rain.wag"]));
    editor.write("chinwag.toml", "start = \"talk/rain\"\n");
    until("start", json!("talk/rain"));
    editor.write("chinwag.toml", "\nstrat = 1\n");
    let problem = &until("errors", json!(1))["problems"][0];
    assert_eq!((&problem["file"], &problem["line"]), (&json!("chinwag.toml"), &json!(2)));
    fs::remove_file(editor.path("talk/rain.wag")).unwrap();
    until("files", json!(["inn.wag"]));
    editor.write("inn.layout", "start 5 6\n");
    editor.until("graph", json!({"view": view("inn")}), |it| it["positions"]["start"]["y"] == 6.0);
}

#[test]
fn typing_merges_with_an_outside_edit() {
    let editor = Editor::new(&[("inn.wag", INN)]);
    let saved = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    editor.write("inn.wag", &saved(&INN.replace("One", "Theirs")));
    let typed = json!({"file": "inn.wag", "base": INN, "text": INN.replace("Two", "Mine")});
    let both = INN.replace("One", "Theirs").replace("Two", "Mine");
    assert_eq!(editor.call("write-file", typed), json!({"text": both, "conflict": null}));
    assert_eq!(editor.read("inn.wag"), saved(&both));
}

#[test]
fn a_conflict_keeps_both_versions_and_says_so() {
    let editor = Editor::new(&[("inn.wag", INN)]);
    editor.write("inn.wag", &INN.replace("Two", "Theirs"));
    let typed = json!({"file": "inn.wag", "base": INN, "text": INN.replace("Two", "Mine")});
    let reply = editor.call("write-file", typed.clone());
    assert!(reply["conflict"].as_str().unwrap().contains("line 3"));
    let text = editor.read("inn.wag");
    assert!(text.contains("\nIda: Theirs. [@two]\n") && text.contains("\n// Ida: Mine. [@two]\n"));
    assert_eq!(editor.call("project", json!({}))["errors"], 0);

    fs::remove_file(editor.path("inn.wag")).unwrap();
    assert!(editor.call("write-file", typed)["conflict"].as_str().unwrap().contains("deleted"));
    assert!(editor.read("inn.wag").contains("Mine"));
}

#[test]
fn a_script_that_cannot_be_read_is_never_written_over() {
    let editor = Editor::new(&[("inn.wag", INN)]);
    fs::write(editor.path("inn.wag"), b"Ida: Caf\xe9.\n").unwrap();
    editor.refusal("write-file", json!({"file": "inn.wag", "base": INN, "text": "Hi."}));
    editor.until("project", json!({}), |it| it["problems"].to_string().contains("not UTF-8"));
    assert_eq!(fs::read(editor.path("inn.wag")).unwrap(), b"Ida: Caf\xe9.\n");
}

#[test]
fn an_edit_on_an_old_graph_finds_its_statement_or_is_refused() {
    let editor = Editor::new(&[("inn.wag", INN)]);
    let old = revision(&editor);
    let outside = format!("Ida: Zero. [@zero]\n{}", INN.replace("Two", "Theirs"));
    editor.write("inn.wag", &outside);
    assert_eq!(editor.refusal("edit", edit(set_text("inn@two", "Mine."), &old)), "stale");
    editor.call("edit", edit(set_text("inn@three", "Mine."), &old));
    assert_eq!(editor.read("inn.wag"), outside.replace("Three", "Mine"));
}

#[test]
fn a_key_that_now_names_another_row_is_refused() {
    let editor = Editor::new(&[("inn.wag", "global a = 1\nIda: Yes.\n")]);
    let reply = editor.call("graph", json!({"view": view("inn")}));
    let outside = "global b = 2\nglobal a = 1\nIda: Yes.\nIda: No.\nIda: Yes.\n";
    editor.write("inn.wag", outside);
    let graph = &reply["graph"];
    let delete = |key| edit(json!({"kind": "delete", "key": key}), &reply["revision"]);
    assert_eq!(editor.refusal("edit", delete(&graph["nodes"][0]["statements"][0]["key"])), "stale");
    assert_eq!(editor.read("inn.wag"), outside);
    // A declaration is known by its name.
    editor.call("edit", delete(&graph["declarations"][0]["key"]));
    assert_eq!(editor.read("inn.wag"), outside.replace("global a = 1\n", ""));
}

#[test]
fn undo_spans_the_graph_the_text_and_the_layout() {
    let editor = Editor::new(&[("inn.wag", INN)]);
    let files = || ["inn.wag", "inn.layout", "new.wag"].map(|it| fs::read(editor.path(it)).ok());
    let mut states = vec![files()];
    editor.call("edit", edit(set_text("inn@one", "Uno."), &revision(&editor)));
    states.push(files());
    editor.call("move-nodes", json!({"module": "inn", "positions": {"start": {"x": 1.4, "y": 2}}}));
    states.push(files());
    editor.retype("inn.wag", "Ida: Typed.\n");
    states.push(files());
    editor.call("edit", edit(json!({"kind": "createModule", "name": "new"}), &json!(0)));
    states.push(files());
    assert!(states[4].iter().all(Option::is_some));

    for (call, index) in
        [3, 2, 1, 0].map(|it| ("undo", it)).into_iter().chain((1..5).map(|it| ("redo", it)))
    {
        editor.call(call, json!({}));
        assert_eq!(files(), states[index], "{call} to {index}");
    }
    editor.refusal("redo", json!({}));
}

#[test]
fn undo_refuses_to_take_back_anothers_change() {
    let editor = Editor::new(&[("inn.wag", INN), ("pub.wag", "Old.\n")]);
    editor.retype("pub.wag", "New.\n");
    editor.retype("inn.wag", "Ida: Mine.\n");
    editor.write("inn.wag", "Ida: Mine, and theirs.\n");
    assert_eq!(editor.refusal("undo", json!({})), "stale");
    editor.call("undo", json!({}));
    assert_eq!(
        [editor.read("inn.wag"), editor.read("pub.wag")],
        ["Ida: Mine, and theirs.\n", "Old.\n"]
    );
}

#[test]
fn another_programs_layout_is_not_written_over() {
    let foreign = "<panes>\n  <left/>\n</panes>\n";
    let editor = Editor::new(&[("inn.wag", INN), ("inn.layout", foreign)]);
    let moved = json!({"module": "inn", "positions": {"start": {"x": 1, "y": 2}}});
    assert_eq!(editor.refusal("move-nodes", moved), "refused");
    assert_eq!(editor.read("inn.layout"), foreign);
}

#[test]
fn a_script_in_utf16_stays_so() {
    let editor = Editor::new(&[("inn.wag", INN)]);
    let wide = |text: &str| {
        Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes))
    };
    fs::write(editor.path("inn.wag"), wide(&INN.replace("One", "Öne"))).unwrap();
    let typed = json!({"file": "inn.wag", "base": INN, "text": INN.replace("Two", "😀")});
    editor.call("write-file", typed);
    let both = INN.replace("One", "Öne").replace("Two", "😀");
    assert_eq!(fs::read(editor.path("inn.wag")).unwrap(), wide(&both));
}

#[test]
fn a_renamed_section_is_followed_by_the_other_files_and_undone_with_them() {
    let files = [
        ("inn.wag", "== hub\nIda: One. [@one]\n"),
        ("inn.layout", "chinwag layout 1\nhub 1 2\n"),
        ("chinwag.toml", "start = \"inn.hub\"\n"),
        ("t.wagtest", "talk inn.hub\nIda: One.\nend\n"),
    ];
    let editor = Editor::new(&files);
    let rename = json!({"kind": "rename", "key": "inn.hub", "name": "bar"});
    editor.call("edit", edit(rename, &revision(&editor)));
    assert_eq!(editor.read("inn.wag"), "== bar [was hub]\nIda: One. [@one]\n");
    for (file, old) in &files[1..] {
        assert_eq!(editor.read(file), old.replace("hub", "bar"));
    }
    editor.call("undo", json!({}));
    for (file, old) in files {
        assert_eq!(editor.read(file), old);
    }
}

#[test]
fn a_file_that_is_emptied_and_then_filled_is_waited_for() {
    let editor = Editor::new(&[("inn.wag", INN)]);
    let mut held = fs::File::create(editor.path("inn.wag")).unwrap();
    let filling = std::thread::spawn(move || {
        std::thread::sleep(Duration::from_millis(250));
        held.write_all(INN.replace("One", "Theirs").as_bytes()).unwrap();
    });
    let typed = json!({"file": "inn.wag", "base": INN, "text": INN.replace("Two", "Mine")});
    editor.call("write-file", typed.clone());
    filling.join().unwrap();
    assert_eq!(editor.read("inn.wag"), INN.replace("One", "Theirs").replace("Two", "Mine"));

    editor.write("inn.wag", "");
    assert!(editor.call("write-file", typed)["conflict"].as_str().unwrap().contains("emptied"));
    assert_eq!(editor.read("inn.wag"), INN.replace("Two", "Mine"));
}

#[test]
fn an_older_copy_over_new_words_is_told_of_and_can_be_mended() {
    for call in ["undo", "put-back"] {
        let editor = Editor::new(&[("inn.wag", INN)]);
        editor.retype("inn.wag", &format!("{INN}Ida: Mine.\n"));
        editor.write("inn.wag", &format!("{INN}Cook: Theirs.\n"));
        let lost = json!({"file": "inn.wag", "rows": "Ida: Mine."});
        editor.until("project", json!({}), |it| it["overwritten"] == json!([lost]));
        editor.call(call, json!({"lost": lost}));
        assert_eq!(editor.read("inn.wag"), format!("{INN}Cook: Theirs.\nIda: Mine.\n"), "{call}");
        assert_eq!(editor.call("project", json!({}))["overwritten"], json!([]));
    }
}

#[test]
fn so_are_new_words_in_a_file_that_is_deleted_but_not_in_one_that_is_renamed() {
    let editor = Editor::new(&[("inn.wag", INN), ("yard.wag", ": Geese.\n")]);
    editor.retype("inn.wag", &format!("{INN}Ida: Mine.\n"));
    editor.retype("yard.wag", ": Geese.\n: Ducks.\n");
    std::fs::rename(editor.path("yard.wag"), editor.path("pond.wag")).unwrap();
    std::fs::remove_file(editor.path("inn.wag")).unwrap();
    let lost = json!({"file": "inn.wag", "rows": "Ida: Mine."});
    editor.until("project", json!({}), |it| it["overwritten"] == json!([lost]));
    editor.call("put-back", json!({"lost": lost}));
    assert_eq!(editor.read("inn.wag"), format!("{INN}Ida: Mine.\n"));
}

#[test]
fn an_edit_to_a_large_module_sends_only_what_changed() {
    let section = |n| {
        let lines = String::from_iter((0..6).map(|row| format!("Ida: Line {row} of {n}.\n")));
        format!("== s{n}\n{lines}* On from {n}. -> s{}\n* Stay in {n}.\n    end\n", (n + 1) % 500)
    };
    let script = String::from_iter((0..500).map(section));
    let editor = Editor::new(&[("inn.wag", &script)]);
    let fetch = |since: &Value| {
        let body = editor.post("graph", &json!({"view": view("inn"), "since": since}).to_string());
        (body.body.len(), serde_json::from_str::<Value>(&body.body).unwrap()["tag"].take())
    };
    let (whole, mut tag) = fetch(&Value::Null);
    for edited in
        [script.replace("Line 2 of 250.", "Other."), script.replacen('\n', "\n: New.\n", 1)]
    {
        editor.retype("inn.wag", &edited);
        let bytes;
        (bytes, tag) = fetch(&tag);
        println!("{bytes} bytes of {whole}");
        assert!(bytes < 4000 && whole > 1_000_000, "{bytes} bytes of {whole}");
    }
    let revision = tag.as_str().unwrap().split_once('-').unwrap().1;
    assert!(fetch(&json!(format!("0-{revision}"))).0 > 1_000_000, "another server's tag was taken");
}
