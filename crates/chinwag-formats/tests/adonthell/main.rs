//! Adonthell dialogues of our own, imported and played.

#[path = "../common/mod.rs"]
mod common;

mod code;
mod flow;
mod messages;
mod model;
mod modules;
mod random;
mod shape;

use chinwag_formats::{Imported, Input};

/// A file from a row for each node, in short: `npc Hello. §Cond if …: §Vars … §> 1 2`.
///
/// Nodes are numbered from 0 and stand left to right; `§>` lists followers. Any other row is
/// written as it is. In a field, `⏎` breaks the line.
fn adlg(rows: &str) -> String {
    let (mut file, mut arrows, mut count) = (String::new(), String::new(), 0);
    for row in rows.lines().map(str::trim) {
        let (role, rest) = row.split_once(' ').unwrap_or_default();
        let kind = match role {
            "you" => 1,
            "npc" => 2,
            "told" => 5,
            _ => {
                file += &format!("{row}\n");
                continue;
            }
        };
        let mut fields = rest.split('§').map(str::trim);
        file +=
            &format!("Circle Type {kind} Pos {} 0 Text §{}§", count * 20, fields.next().unwrap());
        for field in fields {
            match field.split_once(' ').unwrap() {
                (">", to) => to.split(' ').for_each(|to| {
                    arrows += &format!("Arrow Prev {count} Next {to} End\n");
                }),
                ("Loop" | "Pos" | "Id", _) => file += &format!(" {field}"),
                (name, text) => file += &format!(" {name} §{text}§"),
            }
        }
        file += " End\n";
        count += 1;
    }
    (file + &arrows).replace('⏎', "\n")
}

fn latin1(path: &str, text: &str) -> Input {
    Input { path: path.into(), bytes: text.chars().map(|c| u8::try_from(c).unwrap()).collect() }
}

fn import_files(files: &[(&str, &str)]) -> Imported {
    let inputs: Vec<_> = files.iter().map(|(path, rows)| latin1(path, &adlg(rows))).collect();
    chinwag_formats::import(&inputs)
}

fn import(rows: &str) -> Imported {
    import_files(&[("ferry.adlg", rows)])
}

/// The script that a file becomes.
fn wag(rows: &str) -> String {
    let imported = import(rows);
    common::story(&imported);
    imported.sources[0].file.text.clone()
}

#[track_caller]
fn plays(rows: &str, transcript: &str) {
    common::assert_plays(&common::story(&import(rows)), transcript);
}

fn told(imported: &Imported) -> Vec<String> {
    imported.diagnostics.iter().map(ToString::to_string).collect()
}
