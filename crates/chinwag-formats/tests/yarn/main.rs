//! Yarn scripts, imported and played.

#[path = "../common/mod.rs"]
mod common;
#[path = "../common/mutation.rs"]
mod mutation;

mod damage;
mod flow;
mod indents;
mod markup;
mod old;
mod paths;
mod projects;
mod released;
mod text;

use chinwag_formats::{Imported, Input, Options, YarnVersion};

const MANUAL: &str = include_str!("../../../../docs/formats/yarn.md");

fn input(path: &str, text: &str) -> Input {
    Input { path: path.into(), bytes: text.into() }
}

/// The node `Start` with this body. After a row `== Title` comes another node's.
fn nodes(body: &str) -> String {
    let nodes = format!("Start\n{body}");
    let node = |node: &str| {
        let (headers, body) = node.split_once('\n').unwrap();
        format!("title: {}\n---\n{body}\n===\n", headers.replace("; ", "\n"))
    };
    nodes.split("\n== ").map(node).collect()
}

fn read_as(version: YarnVersion, body: &str) -> Imported {
    let options = Options { yarn_version: Some(version), ..Options::default() };
    chinwag_formats::import_with(&[input("a.yarn", &nodes(body))], &options)
}

fn import(body: &str) -> Imported {
    read_as(YarnVersion::Three, body)
}

/// The same in a project of this `projectFileVersion`.
fn import_as(version: u8, body: &str) -> Imported {
    let project = input("p.yarnproject", &format!(r#"{{"projectFileVersion": {version}}}"#));
    let disk = [input("a.yarn", &nodes(body))];
    chinwag_formats::import_from(&[project], &Default::default(), &&disk[..])
}

#[track_caller]
fn assert_plays(body: &str, transcript: &str) {
    let imported = import(body);
    common::assert_tells(&imported, &[]);
    common::assert_plays(&common::formatted_story(&imported), &format!("> start\n{transcript}"));
}

#[test]
fn the_manuals_example_is_true() {
    let imported = chinwag_formats::import(&[input("ferry.yarn", &common::fenced(MANUAL, "yarn"))]);
    assert_eq!(imported.sources[0].file.text, common::fenced(MANUAL, "wag"));
    common::story(&imported);
}

#[test]
fn a_mark_and_crlf_change_nothing() {
    let script = common::fenced(MANUAL, "yarn");
    let saved = format!("\u{feff}{}", script.replace('\n', "\r\n"));
    let imported = chinwag_formats::import(&[input("ferry.YARN", &saved)]);
    assert_eq!(imported.sources[0].file.text, common::fenced(MANUAL, "wag"));
}
