use super::*;

const INN: (&str, &str) = ("inn.wag", "Ida: Hello.\n");
const WRITE: &str = r#"{"file":"new.wag","base":"","text":"Hi."}"#;

#[test]
fn a_call_needs_the_token_and_the_editors_own_host_and_origin() {
    let editor = Editor::new(&[INN]);
    assert!(editor.host.starts_with("127.0.0.1:"));
    let (bearer, origin) = (format!("Bearer {}", editor.token), format!("http://{}", editor.host));
    let (host, token) = (("Host", &*editor.host), ("Authorization", &*bearer));
    let other = format!("Bearer {}", Editor::new(&[]).token);
    let renamed = editor.host.replace("127.0.0.1", "other.invalid");
    let denied: [&[_]; 9] = [
        &[host],
        &[host, ("Authorization", "Bearer ")],
        &[host, ("Authorization", &other)],
        &[host, ("Authorization", &bearer[..bearer.len() - 1])],
        &[host, token, ("Origin", "http://other.invalid")],
        &[host, token, ("Origin", "http://127.0.0.1")],
        &[host, token, ("Origin", "null")],
        &[("Host", &renamed), token],
        &[token],
    ];
    for headers in denied {
        assert_eq!(editor.send("POST /api/write-file", headers, WRITE).status, 403, "{headers:?}");
    }
    assert_eq!(editor.send("GET /", &[("Host", &renamed)], "").status, 403);
    assert!(!editor.path("new.wag").exists());

    let allowed = editor.send("POST /api/write-file", &[host, token, ("Origin", &origin)], WRITE);
    assert_eq!((allowed.status, &*editor.read("new.wag")), (200, "Hi."));
    assert!(allowed.head.contains("content-security-policy: default-src 'none'"));
    assert!(allowed.head.contains("referrer-policy: no-referrer"));
    assert!(!allowed.head.contains("access-control"));
}

#[test]
fn a_ticket_buys_the_token_once() {
    let editor = Editor::new(&[]);
    let bearer = format!("Bearer {}", editor.ticket);
    let send =
        |target| editor.send(target, &[("Host", &editor.host), ("Authorization", &bearer)], "");
    assert_eq!(send("POST /api/project").status, 403);
    assert_eq!(send("POST /api/enter").body, json!(editor.token).to_string());
    assert_eq!(send("POST /api/enter").status, 403);
}

#[test]
fn no_name_leads_out_of_the_project() {
    let editor =
        Editor::new(&[INN, ("../away.wag", "Away."), ("../away.wav", ""), (".hid/x.wag", "")]);
    let absolute = editor.outer.path().join("away").display().to_string();
    for stem in ["../away", "inn/../../away", &absolute, ".hid/x", "./inn"] {
        let file = format!("{stem}.wag");
        assert_eq!(editor.refusal("read-file", json!({"file": file})), "refused");
        editor.refusal("write-file", json!({"file": file, "base": "Away.", "text": "Changed."}));
        editor.refusal("voice", json!({"file": format!("{stem}.wav")}));
        editor.refusal("move-nodes", json!({"module": stem, "positions": {"a": {"x": 1, "y": 1}}}));
    }
    let create = json!({"kind": "createModule", "name": "../made"});
    editor.refusal("edit", json!({"view": view("inn"), "operation": create, "revision": 0}));
    editor.refusal("write-file", json!({"file": "run.sh", "base": "", "text": "x"}));
    editor.refusal("voice", json!({"file": "inn.wag"}));
    assert_eq!(editor.send("GET /../away.wag", &[("Host", &editor.host)], "").status, 404);
    assert_eq!(editor.read("../away.wag"), "Away.");
    assert_eq!(fs::read_dir(editor.outer.path()).unwrap().count(), 3);
}

#[cfg(unix)]
#[test]
fn a_link_that_leads_out_is_left_out() {
    let editor = Editor::new(&[INN, ("../away/far.wag", "Away."), ("../away/far.wav", "RIFF")]);
    for (target, name) in [
        ("../away/far.wag", "linked.wag"),
        ("../away/far.wav", "linked.wav"),
        ("../away/far.wag", "inn.layout"),
        ("../away/far.wag", "chinwag.toml"),
        ("../away/none.wag", "broken.wag"),
        ("../away", "folder"),
        ("inn.wag", "twin.wag"),
    ] {
        std::os::unix::fs::symlink(target, editor.path(name)).unwrap();
    }
    let project = editor.until("project", json!({}), |it| it["files"] != json!(["inn.wag"]));
    assert_eq!(
        (&project["files"], &project["errors"]),
        (&json!(["inn.wag", "twin.wag"]), &json!(0))
    );
    assert!(project["problems"].to_string().contains("linked.wag is left out"));
    for file in ["linked.wag", "broken.wag", "folder/far.wag", "folder/new/new.wag"] {
        editor.refusal("read-file", json!({"file": file}));
        editor.refusal("write-file", json!({"file": file, "base": "", "text": "Changed."}));
    }
    editor.refusal("voice", json!({"file": "linked.wav"}));
    editor.refusal("voice", json!({"file": "folder/far.wav"}));
    editor.refusal("move-nodes", json!({"module": "inn", "positions": {"a": {"x": 1, "y": 1}}}));
    assert_eq!(editor.read("../away/far.wag"), "Away.");
    assert_eq!(fs::read_dir(editor.path("../away")).unwrap().count(), 2);
}

#[test]
fn a_lone_script_does_not_open_its_neighbours() {
    let editor = Editor::at("inn.wag", &[INN, ("other.wag", "Other.")]);
    assert_eq!(editor.call("project", json!({}))["files"], json!(["inn.wag"]));
    editor.refusal("read-file", json!({"file": "other.wag"}));
    assert_eq!(editor.post("write-file", WRITE).status, 400);
    editor.write("inn.wag", "Ida: Bye.\n");
    editor.until("read-file", json!({"file": "inn.wag"}), |it| it["text"] == "Ida: Bye.\n");
}

#[test]
fn a_script_of_a_project_opens_all_of_it_and_is_shown_first() {
    let files = [INN, ("talk/cafe\u{301}.wag", ": Hot."), ("chinwag.toml", "start = \"inn\"")];
    let project = Editor::at("talk/cafe\u{301}.wag", &files).call("project", json!({}));
    assert_eq!(project["files"], json!(["inn.wag", "talk/cafe\u{301}.wag"]));
    assert_eq!(project["start"], "talk/caf\u{e9}");
}

#[test]
fn bad_calls_are_refused_and_the_server_goes_on() {
    let editor = Editor::new(&[INN]);
    assert_eq!(editor.post("graph", "{").status, 400);
    assert_eq!(editor.post("search", &"[".repeat(100_000)).status, 400);
    assert_eq!(editor.post("nothing", "{}").status, 404);
    assert!(editor.post("search", &" ".repeat((64 << 20) + 1)).body.contains("at most 64 MB"));
    assert_eq!(editor.call("project", json!({}))["start"], "inn");
}

#[test]
fn what_cannot_be_edited_gets_advice() {
    let outer = tempfile::tempdir().unwrap();
    write(&outer.path().join("a/inn.yack"), "ida: \"Hello.\"\n");
    write(&outer.path().join("b/game.wagc"), "");
    for (path, advice) in [
        ("a/inn.yack", "chinwag import"),
        ("a", "chinwag import"),
        ("b/game.wagc", "built from"),
        ("b", "built from"),
        ("c", "empty folder"),
    ] {
        let failure = Server::open(&outer.path().join(path), 0).err().unwrap();
        assert!(failure.0[0].to_string().contains(advice), "{path}: {}", failure.0[0]);
    }
}
