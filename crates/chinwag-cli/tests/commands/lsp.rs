//! `chinwag lsp`, spoken to as an editor would.

use std::io::{BufReader, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use lsp_server::{Message, Notification, Request};
use serde_json::{Value as Json, json};

use crate::Folder;

struct Editor {
    folder: Folder,
    server: Child,
    heard: Receiver<Json>,
    /// Notifications that came ahead of an answer.
    told: Vec<Json>,
}

impl Editor {
    fn start(args: &str, files: &[(&str, &str)]) -> Self {
        Self::capable_of(json!({}), args, files)
    }

    fn capable_of(capabilities: Json, args: &str, files: &[(&str, &str)]) -> Self {
        let folder = Folder::with(files);
        let mut server =
            folder.command(args).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut output, (sender, heard)) =
            (BufReader::new(server.stdout.take().unwrap()), mpsc::channel());
        std::thread::spawn(move || {
            // The library cannot read the answer to what had no id.
            while let Some(message) = Message::read(&mut output).transpose() {
                _ = sender.send(
                    message.map_or_else(|it| json!({"unread": it.to_string()}), |it| json!(it)),
                );
            }
        });
        let mut editor = Self { folder, server, heard, told: Vec::new() };
        assert_eq!(editor.request("shutdown", json!(null))["error"]["code"], -32002);
        editor.request(
            "initialize",
            json!({"rootUri": editor.uri(""), "capabilities": capabilities}),
        );
        editor
    }

    fn uri(&self, file: &str) -> String {
        let path = self.folder.path(file).display().to_string().replace('\\', "/");
        format!("file:///{}", path.trim_start_matches('/').replace(' ', "%20"))
    }

    fn send(&mut self, message: impl Into<Message>) {
        message.into().write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    fn next(&mut self, fits: impl Fn(&Json) -> bool) -> Json {
        loop {
            if let Some(at) = self.told.iter().position(&fits) {
                return self.told.remove(at);
            }
            self.told.push(self.heard.recv_timeout(Duration::from_secs(30)).unwrap());
        }
    }

    fn request(&mut self, method: &str, params: Json) -> Json {
        self.send(Request::new(1.into(), method.into(), params));
        self.next(|message| message["id"] == 1)
    }

    fn ask(
        &mut self,
        method: &str,
        file: &str,
        (line, character): (u32, u32),
        mut params: Json,
    ) -> Json {
        params["textDocument"] = json!({"uri": self.uri(file)});
        params["position"] = json!({"line": line, "character": character});
        self.request(&format!("textDocument/{method}"), params)
    }

    fn tell(&mut self, method: &str, file: &str, mut params: Json) {
        params["textDocument"]["uri"] = self.uri(file).into();
        self.send(Notification::new(format!("textDocument/{method}"), params));
    }

    fn open(&mut self, file: &str, text: &str) -> Vec<Json> {
        self.tell("didOpen", file, json!({"textDocument": {"version": 1, "text": text}}));
        self.problems(file)
    }

    fn problems(&mut self, file: &str) -> Vec<Json> {
        let uri = self.uri(file);
        let published = self.next(|it| it["params"]["uri"] == uri);
        published["params"]["diagnostics"].as_array().unwrap().clone()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}

fn range(line: u32, start: u32, end: u32) -> Json {
    json!({"start": {"line": line, "character": start}, "end": {"line": line, "character": end}})
}

#[test]
fn unsaved_text_wins_until_its_file_is_closed() {
    let mut editor =
        Editor::start("lsp", &[("a b.wag", "-> topics/b.hub"), ("topics/b.wag", "== hub\nend")]);
    assert!(editor.open("a b.wag", "-> topics/b.hub").is_empty());
    assert!(editor.open("topics/b.wag", "== other\nend").is_empty());
    assert_eq!(editor.problems("a b.wag")[0]["range"], range(0, 3, 15));
    editor.tell("didClose", "topics/b.wag", json!({}));
    assert!(editor.problems("a b.wag").is_empty());
}

#[test]
fn changes_on_disk_are_noticed() {
    let mut editor = Editor::start("lsp", &[("chinwag.toml", ""), ("a.wag", "")]);
    assert_eq!(editor.open("a.wag", "-> new/b").len(), 1);
    editor.folder.write("new/b.wag", "end");
    assert!(editor.problems("a.wag").is_empty());
    editor.folder.write("chinwag.toml", "strat = \"a\"");
    assert!(
        editor.problems("chinwag.toml")[0]["message"]
            .as_str()
            .unwrap()
            .contains("did you mean `start`")
    );
    editor.folder.write("latin.wag", b"A: caf\xe9");
    assert_eq!(
        editor.problems("latin.wag")[0]["message"].as_str().unwrap().lines().next(),
        Some("this file is not UTF-8 text")
    );
}

#[test]
fn positions_are_the_editors_own() {
    let closed = "\u{feff}global n = 0\r\nset n = 1\r\n";
    let mut editor = Editor::start("lsp", &[("a.wag", ""), ("b.wag", closed)]);
    assert_eq!(
        editor.open("a.wag", "\u{feff}A: 😀 {x} [@a]\r\nA: 😀 {y} [@b]\r\n")[0]["range"],
        range(0, 8, 9)
    );
    let changes =
        json!([{"range": range(0, 8, 9), "text": "n"}, {"range": range(1, 7, 8), "text": "n"}]);
    editor.tell("didChange", "a.wag", json!({"contentChanges": changes}));
    assert!(editor.problems("a.wag").is_empty());

    let renamed = editor.ask("rename", "a.wag", (1, 7), json!({"newName": "m"}));
    let changes = &renamed["result"]["changes"];
    assert_eq!(changes[editor.uri("a.wag")][0], json!({"range": range(0, 8, 9), "newText": "m"}));
    assert_eq!(changes[editor.uri("b.wag")][0]["range"], range(0, 7, 8));
    assert_eq!(
        changes[editor.uri("b.wag")][1],
        json!({"range": range(0, 12, 12), "newText": " [was n]"})
    );
}

#[test]
fn each_request_is_answered() {
    let text = "/// *Coins*\nvar n = 0\n== hub\n  A: {n} [@a]\n";
    let mut editor =
        Editor::start("lsp", &[("a.wag", text), ("t.wagtest", "talk a\nexpect a.n = 0\n")]);
    editor.open("a.wag", text);
    let params =
        json!({"context": {"includeDeclaration": false}, "newName": "m", "range": range(1, 0, 9)});
    let mut ask = |method| editor.ask(method, "a.wag", (3, 6), params.clone())["result"].take();
    assert!(ask("completion").as_array().unwrap().iter().any(|it| it["label"] == "n"));
    assert_eq!(
        ask("hover")["contents"]["value"],
        "var n: int, at a.wag:2\n```chinwag\nvar n = 0\n```\n\n\\*Coins\\*"
    );
    assert_eq!(ask("definition")[0]["range"], range(1, 4, 5));
    assert_eq!(ask("references")[0]["range"], range(3, 6, 7));
    assert_eq!(ask("prepareRename")["placeholder"], "n");
    assert_eq!(ask("documentSymbol")[1]["name"], "hub");
    assert_eq!(ask("formatting")[0]["newText"], "\n== hub\nA: {n} [@a]\n");
    assert_eq!(
        ask("semanticTokens/range")["data"],
        json!([1, 0, 3, 1, 0, 0, 4, 1, 9, 0, 0, 2, 1, 2, 0, 0, 2, 1, 3, 0])
    );
    let renamed = ask("rename");
    assert_eq!(renamed["changes"][editor.uri("t.wagtest")][0]["newText"], "expect a.m = 0\n");
}

#[test]
fn a_call_that_is_being_typed_has_its_signature() {
    let text = "let odds(skill: int, dc: int) = skill - dc\nif odds(1, \n";
    let mut editor = Editor::start("lsp", &[("a.wag", text)]);
    editor.open("a.wag", text);
    let help = editor.ask("signatureHelp", "a.wag", (1, 11), json!({}))["result"].take();
    assert_eq!(help["signatures"][0]["label"], "odds(skill: int, dc: int) -> int");
    assert_eq!(help["signatures"][0]["parameters"][1]["label"], "dc: int");
    assert_eq!(help["activeParameter"], 1);
}

#[test]
fn bad_requests_get_errors_and_it_goes_on() {
    let mut editor = Editor::start("lsp", &[("a.wag", "end")]);
    editor.open("a.wag", "end");
    assert_eq!(editor.request("nonsense", json!({}))["error"]["code"], -32601);
    assert_eq!(editor.request("textDocument/hover", json!([]))["error"]["code"], -32602);
    assert_eq!(editor.ask("hover", "shut.wag", (0, 0), json!({}))["error"]["code"], -32602);
    assert_eq!(
        editor.ask("hover", "a.wag", (u32::MAX, u32::MAX), json!({})),
        json!({"id": 1, "result": null})
    );
    assert_eq!(
        editor.ask("rename", "a.wag", (0, 0), json!({"newName": "x"}))["error"]["message"],
        "there is no name here"
    );
    editor.tell("didChange", "a.wag", json!({"contentChanges": 5}));
    editor.next(|it| it["method"] == "window/logMessage");
    editor.server.stdin.as_mut().unwrap().write_all(b"Content-Length: 1\r\n\r\n{").unwrap();
    editor.next(|it| it["unread"].as_str().is_some_and(|text| text.contains("-32700")));

    editor.request("shutdown", json!(null));
    editor.send(Notification::new("exit".into(), json!(null)));
    assert!(editor.server.wait().unwrap().success());
}

#[test]
fn a_mod_is_checked_against_its_game() {
    let patch = "patch inn\n    reword @hi: {gold} [@mine]\n";
    let inn = "global gold = 1\nA: Hi. [@hi]";
    let mut editor =
        Editor::start("lsp --game game", &[("game/inn.wag", inn), ("dragons/a.wag", patch)]);
    assert!(editor.open("dragons/a.wag", patch).is_empty());
    editor.folder.write("game/inn.wag", inn.replace("gold", "coins"));
    assert_eq!(editor.problems("dragons/a.wag")[0]["range"], range(1, 17, 21));
}

#[test]
fn a_renamed_module_takes_its_other_files_along() {
    let files = [
        ("a.wag", "-> inn\n"),
        ("inn.wag", "A: Hi. [@hi]\n"),
        ("inn.layout", "chinwag layout 1\nstart 1 2\n"),
        ("audio/inn/hi.A.wav", "sound"),
        ("t.wagtest", "\u{feff}talk inn\r\nA: Hi.\r\nend\r\n"),
        ("locales/de.po", "msgctxt \"inn@hi\"\nmsgid \"Hi.\"\nmsgstr \"Hallo.\"\n"),
    ];
    let rename = |editor: &mut Editor| {
        editor.open("a.wag", files[0].1);
        editor.ask("rename", "a.wag", (0, 4), json!({"newName": "pub"}))
    };
    let refusal = rename(&mut Editor::start("lsp", &files));
    assert!(refusal["error"]["message"].as_str().unwrap().contains("`chinwag rename`"));

    let edits = json!({"documentChanges": true, "resourceOperations": ["rename"]});
    let mut editor =
        Editor::capable_of(json!({"workspace": {"workspaceEdit": edits}}), "lsp", &files);
    let answer = rename(&mut editor);
    let root = editor.uri("");
    let path = |uri: &Json| editor.folder.path(&uri.as_str().unwrap()[root.len()..]);
    for change in answer["result"]["documentChanges"].as_array().unwrap() {
        if change["kind"] == "rename" {
            std::fs::create_dir_all(path(&change["newUri"]).parent().unwrap()).unwrap();
            std::fs::rename(path(&change["oldUri"]), path(&change["newUri"])).unwrap();
            continue;
        }
        let file = path(&change["textDocument"]["uri"]);
        let mut text = std::fs::read_to_string(&file).unwrap().replace('\u{feff}', "");
        for edit in change["edits"].as_array().unwrap().iter().rev() {
            let [start, end] = ["start", "end"].map(|side| {
                let [line, column] = ["line", "character"]
                    .map(|it| edit["range"][side][it].as_u64().unwrap() as usize);
                text.split_inclusive('\n').take(line).map(str::len).sum::<usize>() + column
            });
            text.replace_range(start..end, edit["newText"].as_str().unwrap());
        }
        std::fs::write(file, text).unwrap();
    }
    let folder = &editor.folder;
    assert_eq!(folder.read("t.wagtest"), "talk pub\r\nA: Hi.\r\nend\r\n");
    assert_eq!(folder.read("pub.wag"), "[was inn]\nA: Hi. [@hi]\n");
    assert_eq!(
        (&*folder.read("audio/pub/hi.A.wav"), &*folder.read("pub.layout")),
        ("sound", files[2].1)
    );
    assert!(folder.read("locales/de.po").contains("pub@hi"));
    assert_eq!(folder.opening(". --at a --lang de"), "Hallo.");
}

#[test]
fn unknown_words_are_marked_corrected_and_added() {
    use crate::spelling::{RULES, WORDS};
    let files = [("a.wag", ""), ("b.wag", "Orloth: Blib."), ("en.aff", RULES), ("en.dic", WORDS)];
    let mut editor = Editor::start("lsp", &files);
    let found = editor.open("a.wag", "\u{feff}: 😀 Teh zorp, Orloth.");
    let ranges = Vec::from_iter(found.iter().map(|it| it["range"].clone()));
    assert_eq!(ranges, [range(0, 6, 9), range(0, 10, 14)]);

    let mut fixes =
        |range| editor.ask("codeAction", "a.wag", (0, 0), json!({"range": range}))["result"].take();
    assert_eq!(fixes(range(0, 17, 17)), json!([]));
    let (change, add) = (fixes(range(0, 9, 9))[0].take(), fixes(range(0, 11, 11)));
    let edits = &change["edit"]["changes"][editor.uri("a.wag")];
    assert_eq!(*edits, json!([{"range": range(0, 6, 9), "newText": "The"}]));

    let add = add.as_array().unwrap().last().unwrap()["command"].clone();
    assert_eq!(editor.request("workspace/executeCommand", add)["error"], json!(null));
    assert_eq!(editor.folder.read("spelling.txt"), "zorp\n");
    assert_eq!(editor.problems("a.wag").len(), 1);
    editor.folder.write("spelling.txt", "teh\nzorp\n");
    while !editor.problems("a.wag").is_empty() {}
}

#[test]
fn a_missing_dictionary_is_told_of_only_if_it_is_asked_for() {
    let mut editor = Editor::start("lsp", &[("a.wag", ""), ("chinwag.toml", "language = 'en'")]);
    assert!(editor.open("a.wag", ": Teh.").is_empty());
    editor.folder.write("chinwag.toml", "[spelling]\ndictionary = 'en_GB'");
    let told = editor.problems("chinwag.toml").remove(0);
    assert!(told["message"].as_str().unwrap().starts_with("there is no dictionary `en_GB`"));
}
