//! The spelling check.

use serde_json::{Value, json};

use crate::Editor;

fn editor(script: &str) -> Editor {
    let words = ("en.dic", "2\nthe\ncat\n");
    Editor::new(&[("a.wag", script), ("en.aff", "SET UTF-8\n"), words])
}

fn spelling(editor: &Editor) -> Value {
    editor.call("spelling", json!({"files": ["a.wag"]}))
}

#[test]
fn a_correction_changes_only_its_word_and_only_where_it_was_seen() {
    let editor = editor("\u{feff}: 😀 teh cat [@a]\r\n: teh cat\r\n");
    let found = spelling(&editor);
    assert_eq!((&found["unknown"], &found["words"][0]["count"]), (&json!(1), &json!(2)));
    let asked = |index: usize, word| json!({"at": found["misspelt"][index], "word": word});
    assert_eq!(editor.refusal("respell", asked(0, "{cat}")), "refused");
    editor.call("respell", asked(0, "the"));
    assert_eq!(editor.read("a.wag"), "\u{feff}: 😀 the cat [@a]\r\n: teh cat\r\n");
    editor.write("a.wag", ": cat\n: cat teh\n");
    assert_eq!(editor.refusal("respell", asked(1, "the")), "stale");
    assert_eq!(editor.read("a.wag"), ": cat\n: cat teh\n");
    // Another row has the same word at the same place.
    editor.write("a.wag", ": cat\n: teh the\n: teh cat\n");
    assert_eq!(editor.refusal("respell", asked(1, "the")), "stale");
}

#[test]
fn a_corrected_row_keeps_the_id_that_other_scripts_know_it_by() {
    let editor = editor(": teh cat\n");
    let graph = editor.call("graph", json!({"view": {"module": "a", "path": []}}));
    let key = graph["graph"]["nodes"][0]["statements"][0]["key"].as_str().unwrap();
    let id = key.strip_prefix("a@").unwrap();
    editor.write("b.wag", &format!("use a\n    reword @{id}: cat\n"));
    editor.call("respell", json!({"at": spelling(&editor)["misspelt"][0], "word": "the"}));
    assert_eq!(editor.read("a.wag"), format!(": the cat [@{id}]\n"));
    editor.call("undo", json!({}));
    assert_eq!(editor.read("a.wag"), ": teh cat\n");
}

#[test]
fn a_speakers_name_is_not_corrected_in_one_place() {
    let script = "Cat teh cat: cat\nCat teh cat: the\n";
    let editor = editor(script);
    let asked = json!({"at": spelling(&editor)["misspelt"][0], "word": "the"});
    assert_eq!(editor.refusal("respell", asked), "refused");
    assert_eq!(editor.read("a.wag"), script);
}

#[test]
fn a_missing_dictionary_is_told_of_only_if_it_is_asked_for() {
    let editor = Editor::new(&[("a.wag", ": teh"), ("chinwag.toml", "language = 'tlh'")]);
    let found = spelling(&editor);
    assert!(["dictionaries", "problems", "misspelt"].iter().all(|it| found[it] == json!([])));
    editor.write("chinwag.toml", "[spelling]\ndictionary = 'tlh'");
    let problem = spelling(&editor)["problems"][0].take();
    assert_eq!((&problem["file"], &problem["line"]), (&json!("chinwag.toml"), &json!(2)));
}

#[cfg(unix)]
#[test]
fn a_word_list_that_leads_outside_is_not_written() {
    let editor = editor(": teh");
    editor.write("../other.txt", "");
    std::os::unix::fs::symlink("../other.txt", editor.path("spelling.txt")).unwrap();
    assert_eq!(editor.refusal("add-word", json!({"word": "teh"})), "refused");
    assert_eq!(editor.read("../other.txt"), "");
}
