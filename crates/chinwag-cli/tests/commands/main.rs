//! The real binary, run in scratch folders.

mod booth;
mod build;
mod check;
mod diff;
mod docs;
mod fmt;
mod former;
mod ids;
mod import;
mod ink;
mod killed;
mod languages;
mod lints;
mod loc;
mod lsp;
mod members;
mod merges;
mod modules;
mod moved_at_random;
mod moved_takes;
mod moved_texts;
mod new;
mod outputs;
mod protocol;
mod pseudo;
mod rename;
mod script;
mod spelling;
mod stamps;
mod stats;
mod strife;
mod takes;
mod testing;
mod verify;
mod voice;

use std::fs;
use std::io::{Seek, Write};
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value as Json;
use tempfile::TempDir;

struct Folder(TempDir);

struct Ran {
    out: String,
    /// Standard error, with `/` between the parts of a path.
    told: String,
}

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(TempDir::new().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn command(&self, args: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_chinwag"));
        command.args(args.split_whitespace()).current_dir(&self.0).env_remove("CLICOLOR_FORCE");
        command.env("CHINWAG_DICTIONARIES", self.path("installed"));
        command
    }

    /// Runs `chinwag`, which must exit with this status.
    #[track_caller]
    fn run(&self, status: i32, args: &str) -> Ran {
        self.feed(status, args, "")
    }

    #[track_caller]
    fn feed(&self, status: i32, args: &str, input: impl AsRef<[u8]>) -> Ran {
        let mut stdin = tempfile::tempfile().unwrap();
        stdin.write_all(input.as_ref()).unwrap();
        stdin.rewind().unwrap();
        let output = self.command(args).stdin(stdin).output().unwrap();
        let ran = Ran {
            out: String::from_utf8(output.stdout).unwrap(),
            told: String::from_utf8(output.stderr).unwrap().replace(std::path::MAIN_SEPARATOR, "/"),
        };
        assert_eq!(output.status.code(), Some(status), "chinwag {args}\n{}{}", ran.out, ran.told);
        ran
    }

    /// The replies to some requests, one for each.
    #[track_caller]
    fn host(&self, args: &str, requests: &[Json]) -> Vec<Json> {
        let input: String = requests.iter().map(|request| format!("{request}\n")).collect();
        let replies = self.feed(0, &format!("play {args} --json"), input).json_lines();
        assert_eq!(replies.len(), requests.len());
        replies
    }

    /// The text of the first line that is played.
    #[track_caller]
    fn opening(&self, args: &str) -> Json {
        let reply = self.host(args, &[serde_json::json!({"do": "start"})]).remove(0);
        assert_eq!(reply["event"], "line", "{reply}");
        reply["text"].clone()
    }
}

impl Ran {
    #[track_caller]
    fn tells(&self, wanted: &[&str]) -> &Self {
        for text in wanted {
            assert!(self.told.contains(text), "no {text:?} in:\n{}", self.told);
        }
        self
    }

    fn json_lines(&self) -> Vec<Json> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

#[test]
fn wrong_usage_is_status_2() {
    let folder = Folder::with(&[("a.wag", ": Hi.\n")]);
    for args in ["", "dance", "build a.wag", "play a.wag --set gold", "play a.wag --json --watch"] {
        folder.run(2, args);
    }
}

#[test]
fn completions_know_the_options() {
    assert!(Folder::with(&[]).run(0, "completions bash").out.contains("--modules"));
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let folder = Folder::with(&[("a.wag", ": Hi.\n"), ("requests", "{\"do\":\"start\"}\n")]);
    for args in ["completions zsh", "check a.wag", "check a.wag --json", "play a.wag --json"] {
        let (_, closed) = std::io::pipe().unwrap();
        let requests = fs::File::open(folder.path("requests")).unwrap();
        let output = folder.command(args).stdin(requests).stdout(closed).output().unwrap();
        assert_eq!((output.status.code(), &*output.stderr), (Some(0), &[][..]), "{args}");
    }
}
