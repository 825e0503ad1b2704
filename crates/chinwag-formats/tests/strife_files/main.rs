//! Reading and writing Strife's files.

mod archives;
mod binary;
mod compile;
mod containers;
mod damage;
mod includes;
mod text;

use chinwag_formats::strife::model::{Layout, Script};
use chinwag_formats::{Input, Options, strife};
use chinwag_syntax::Diagnostic;
use containers::{pk3, wad};

const SHOP: &str = include_str!("shop.usdf");
const INN: &str = include_str!("inn.zsdf");

fn input(path: &str, bytes: impl AsRef<[u8]>) -> Input {
    Input { path: path.into(), bytes: bytes.as_ref().to_vec() }
}

fn shown(diagnostics: &[Diagnostic]) -> String {
    diagnostics.iter().map(|diagnostic| format!("{diagnostic}\n")).collect()
}

/// The scripts, and the messages with one on each row.
fn read(inputs: &[Input]) -> (Vec<Script>, String) {
    let (scripts, told) = strife::read(&Vec::from_iter(inputs), &Options::default(), &inputs);
    (scripts, shown(&told))
}

#[track_caller]
fn read_clean(inputs: &[Input]) -> Vec<Script> {
    let (scripts, told) = read(inputs);
    assert_eq!(told, "");
    scripts
}

#[track_caller]
fn assert_holds(told: &str, wanted: &str) {
    assert!(told.contains(wanted), "no {wanted:?} in:\n{told}");
}

#[track_caller]
fn compiled(text: &str, layout: Layout) -> Vec<u8> {
    let (bytes, told) = strife::compile(&input("a.usdf", text), layout);
    bytes.unwrap_or_else(|| panic!("{}", shown(&told)))
}

/// A script in which one actor says one thing.
fn saying(words: &str, includes: &[&str]) -> String {
    let includes: String = includes.iter().map(|name| format!("include = \"{name}\";\n")).collect();
    let page = format!("page {{ dialog = \"{words}\"; }}");
    format!("namespace = \"ZDoom\";\n{includes}conversation {{ id = 1; {page} }}\n")
}

fn map_wad(map: &str, dialogue: &str) -> Vec<u8> {
    let geometry = b"namespace = \"zdoom\";\nthing { x = 0.0; y = 0.0; type = 1; }";
    wad(&[(map, b""), ("TEXTMAP", geometry), ("DIALOGUE", dialogue.as_bytes()), ("ENDMAP", b"")])
}
