use super::*;

impl Editor {
    #[track_caller]
    fn gesture(&self, view: Value, operation: Value) -> Value {
        let revision = self.call("graph", json!({"view": view}))["revision"].take();
        self.call("edit", json!({"view": view, "operation": operation, "revision": revision}))
    }

    fn rename(&self, key: &str, name: &str) {
        self.gesture(view("inn"), json!({"kind": "rename", "key": key, "name": name}));
    }

    fn rename_module(&self, module: &str, name: &str) {
        self.gesture(view(module), json!({"kind": "renameModule", "module": module, "name": name}));
    }
}

#[test]
fn a_renamed_module_takes_its_files_along_and_one_undo_brings_them_back() {
    let files = [
        ("inn.wag", "character Ida\nIda: One. [@one]\n"),
        ("inn.layout", "chinwag layout 1\nstart 1 2\n"),
        ("road.wag", "-> inn\n"),
        ("audio/inn/one.Ida.wav", "RIFF"),
    ];
    let editor = Editor::new(&files);
    editor.rename_module("inn", "town/pub");
    assert_eq!(editor.read("road.wag"), "-> town/pub\n");
    assert_eq!(editor.read("town/pub.layout"), files[1].1);
    assert_eq!(editor.call("project", json!({}))["files"], json!(["road.wag", "town/pub.wag"]));
    editor.call("undo", json!({}));
    editor.rename("inn#1", "Nell");
    assert_eq!(editor.read("audio/inn/one.Nell.wav"), "RIFF");
    for step in ["undo", "redo", "undo"] {
        editor.call(step, json!({}));
    }
    for (file, text) in files {
        assert_eq!(editor.read(file), text);
    }
    assert!(
        !editor.path("town/pub.wag").exists() && !editor.path("audio/inn/one.Nell.wav").exists()
    );
}

#[test]
fn renaming_and_back_leaves_nothing_unless_saves_may_know_the_name_between() {
    const INN: &str = "var n = 0\n== next [was old]\nIda: One. [@one]\n";
    let editor = Editor::new(&[("inn.wag", INN)]);
    for (key, name) in [
        ("inn.next", "mid"),
        ("inn#1", "m"),
        ("inn@one", "two"),
        ("inn.mid", "next"),
        ("inn#1", "n"),
        ("inn@two", "one"),
    ] {
        editor.rename(key, name);
    }
    editor.rename_module("inn", "pub");
    editor.rename_module("pub", "inn");
    assert_eq!(editor.read("inn.wag"), INN);
    editor.rename("inn.next", "old");
    editor.rename("inn.old", "next");
    assert!(editor.read("inn.wag").contains("== next [was old] [was next]"));
}

#[test]
fn the_line_on_show_gets_its_speaker_back_with_a_revert() {
    let editor = Editor::new(&[
        ("a.wag", "param who: speaker = Ida\nwho: One. [@one]\n"),
        ("m.wag", "use a\n-> a\n"),
    ]);
    let inside = || json!({"module": "m", "path": ["a"]});
    let said = || editor.call("play-state", json!({}))["transcript"].to_string();
    editor.play(json!({"kind": "start", "at": "m"}));
    let copy =
        editor.gesture(inside(), json!({"kind": "setSpeaker", "key": "m.a@one", "speaker": "Tom"}));
    assert!(said().contains("Tom"));
    editor.gesture(inside(), json!({"kind": "revert", "key": copy["key"]}));
    assert!(said().contains("Ida") && !said().contains("Tom"), "{}", said());
}
