//! Reading and writing Strife's files.

mod archives;
mod binary;
mod compile;
mod damage;
mod includes;
mod text;

use std::io::{Cursor, Write};

use chinwag_formats::strife::model::{Layout, Script};
use chinwag_formats::{Input, Options, strife};
use chinwag_syntax::Diagnostic;
use zip::write::{SimpleFileOptions, ZipWriter};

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

fn wad(lumps: &[(&str, &[u8])]) -> Vec<u8> {
    let (mut data, mut directory) = (Vec::new(), Vec::new());
    let number = |value: usize| (value as u32).to_le_bytes();
    for (name, bytes) in lumps {
        directory.extend([number(12 + data.len()), number(bytes.len())].concat());
        directory.extend(format!("{name:\0<8}").bytes());
        data.extend_from_slice(bytes);
    }
    [b"PWAD", &number(lumps.len())[..], &number(12 + data.len()), &data, &directory].concat()
}

fn map_wad(map: &str, dialogue: &str) -> Vec<u8> {
    let geometry = b"namespace = \"zdoom\";\nthing { x = 0.0; y = 0.0; type = 1; }";
    wad(&[(map, b""), ("TEXTMAP", geometry), ("DIALOGUE", dialogue.as_bytes()), ("ENDMAP", b"")])
}

fn pk3(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}
