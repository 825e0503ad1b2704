//! The real server on loopback, called as its page calls it. Nothing here needs Node.

mod checks;
mod files;
mod guards;
mod play;
mod reorganising;
mod spelling;

use std::fs;
use std::io::{Read, Write};
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use chinwag_editor::Server;
use serde_json::{Value, json};
use tempfile::TempDir;

/// A server on the folder `story`, which is inside a temporary one.
struct Editor {
    outer: TempDir,
    host: String,
    token: String,
    ticket: String,
}

struct Response {
    status: u16,
    head: String,
    body: String,
}

fn write(path: &Path, text: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

impl Editor {
    fn new(files: &[(&str, &str)]) -> Self {
        Self::at("", files)
    }

    fn at(opened: &str, files: &[(&str, &str)]) -> Self {
        let outer = tempfile::tempdir().unwrap();
        let root = outer.path().join("story");
        fs::create_dir(&root).unwrap();
        files.iter().for_each(|(name, text)| write(&root.join(name), text));
        let server = Server::open(&root.join(opened), 0).unwrap();
        let (address, once) = (server.address(), server.address_for_one_visit().unwrap());
        let (host, token) =
            address.strip_prefix("http://").unwrap().split_once("/#token=").unwrap();
        let ticket = once.split_once("#ticket=").unwrap().1.to_owned();
        std::thread::spawn(|| server.run());
        Self { outer, host: host.into(), token: token.into(), ticket }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.outer.path().join("story").join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// As another program would.
    fn write(&self, name: &str, text: &str) {
        write(&self.path(name), text);
    }

    fn send(&self, target: &str, headers: &[(&str, &str)], body: &str) -> Response {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let headers: String = headers.iter().map(|it| format!("{}: {}\r\n", it.0, it.1)).collect();
        let length = body.len();
        let head = format!("{target} HTTP/1.1\r\n{headers}Content-Length: {length}\r\n");
        write!(stream, "{head}Connection: close\r\n\r\n{body}").unwrap();
        let mut reply = String::new();
        stream.read_to_string(&mut reply).unwrap();
        let (head, body) = reply.split_once("\r\n\r\n").unwrap();
        Response { status: head[9..12].parse().unwrap(), head: head.into(), body: body.into() }
    }

    fn post(&self, name: &str, body: &str) -> Response {
        let bearer = format!("Bearer {}", self.token);
        let headers = [("Host", &*self.host), ("Authorization", &bearer)];
        self.send(&format!("POST /api/{name}"), &headers, body)
    }

    #[track_caller]
    fn call(&self, name: &str, body: Value) -> Value {
        let response = self.post(name, &body.to_string());
        assert_eq!(response.status, 200, "{}", response.body);
        serde_json::from_str(&response.body).unwrap()
    }

    /// The kind of refusal.
    #[track_caller]
    fn refusal(&self, name: &str, body: Value) -> String {
        let response = self.post(name, &body.to_string());
        assert_ne!(response.status, 200, "{}", response.body);
        serde_json::from_str::<Value>(&response.body).unwrap()["kind"].as_str().unwrap().into()
    }

    /// Calls again after each change that the server tells of, until the reply is as wanted.
    #[track_caller]
    fn until(&self, name: &str, body: Value, is_wanted: impl Fn(&Value) -> bool) -> Value {
        let (began, mut pulse) = (Instant::now(), Value::Null);
        loop {
            pulse = self.call("changes", json!({"after": pulse}));
            assert!(began.elapsed() < Duration::from_secs(50), "no change was told of");
            let reply = self.call(name, body.clone());
            if is_wanted(&reply) {
                return reply;
            }
        }
    }

    /// Types over a whole file.
    fn retype(&self, file: &str, text: &str) {
        let base = self.call("read-file", json!({"file": file}))["text"].take();
        self.call("write-file", json!({"file": file, "base": base, "text": text}));
    }

    #[track_caller]
    fn play(&self, action: Value) -> Value {
        self.call("play", json!({"action": action}))
    }
}

fn view(module: &str) -> Value {
    json!({"module": module, "path": []})
}

/// A playtest's transcript and choices, a row for each.
fn told(state: &Value) -> Vec<String> {
    let list = |value: &Value| value.as_array().cloned().unwrap_or_default();
    let words = |it: &Value| -> String {
        list(&it["words"]["pieces"]).iter().map(|piece| piece["text"].as_str().unwrap()).collect()
    };
    let entry = |it: &Value| match (it["kind"].as_str().unwrap(), it["answer"].as_str()) {
        ("line", _) => words(it),
        ("piece", _) => format!("+{}", words(it)),
        ("picked", _) => format!("> {}", words(it)),
        (_, Some(answer)) => format!("({} -> {answer})", it["text"].as_str().unwrap()),
        _ => format!("({})", it["text"].as_str().unwrap()),
    };
    let choices =
        list(&state["prompt"]["choices"]).into_iter().map(|it| format!("* {}", words(&it)));
    list(&state["transcript"]).iter().map(entry).chain(choices).collect()
}
