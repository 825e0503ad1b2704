//! Strife conversations of our own, played with the host.

#[path = "../common/mod.rs"]
mod common;

#[path = "../strife_files/containers.rs"]
mod containers;
mod deals;
mod game;
mod items;
mod languages;
mod mapinfo;
mod pages;
mod speakers;
mod words;

use chinwag_formats::strife::model::{Layout, Rules};
use chinwag_formats::{Imported, Input, Options, import_with, strife};
use game::Game;

const VANILLA: Rules = Rules::Vanilla;
const GZDOOM: Rules = Rules::GzDoom;

fn text(path: &str, namespace: &str, body: &str) -> Input {
    Input { path: path.into(), bytes: format!("namespace = \"{namespace}\";\n{body}").into() }
}

fn file(path: &str, bytes: impl AsRef<[u8]>) -> Input {
    Input { path: path.into(), bytes: bytes.as_ref().to_vec() }
}

fn usdf(body: &str) -> Input {
    text("SCRIPT01", "Strife", body)
}

fn gzsdf(body: &str) -> Input {
    text("DIALOG01", "GZDoom", body)
}

fn binary(path: &str, body: &str) -> Input {
    let (lump, told) = strife::compile(&text(path, "Strife", body), Layout::Retail);
    Input { path: path.into(), bytes: lump.unwrap_or_else(|| panic!("{told:#?}")) }
}

/// A conversation of one of Strife's actors. Each page's text is followed by the rest of its keys.
fn conversation(actor: i32, pages: &[(&str, &str)]) -> String {
    let page = |(says, rest): &(&str, &str)| format!("page {{ dialog = \"{says}\"; {rest} }}\n");
    format!("conversation {{ actor = {actor};\n{}}}\n", pages.iter().map(page).collect::<String>())
}

/// A choice that leads on at once.
fn link(page: i32) -> String {
    format!("choice {{ text = \"On\"; nextpage = {page}; }}")
}

fn import(rules: Rules, inputs: &[Input]) -> Imported {
    import_with(inputs, &Options { strife_rules: Some(rules), ..Options::default() })
}

#[track_caller]
fn game(rules: Rules, inputs: &[Input]) -> Game {
    Game::new(&common::story(&import(rules, inputs)), 1)
}

/// Each warning as `line: message`.
fn warnings(rules: Rules, inputs: &[Input]) -> Vec<String> {
    let told = import(rules, inputs).diagnostics.into_iter();
    told.map(|it| format!("{}: {}", it.place.map_or(0, |place| place.line()), it.message)).collect()
}

/// The rows without the menus, whose goodbye is random.
fn said(rows: Vec<String>) -> String {
    rows.into_iter().filter(|row| !row.starts_with('*')).collect::<Vec<_>>().join(" / ")
}

/// The menu that ends the rows, without its goodbye.
fn offered(rows: Vec<String>) -> String {
    rows.last().unwrap().rsplit_once(" | ").map_or("", |(choices, _)| &choices[2..]).to_owned()
}

#[test]
fn the_manuals_example_imports_as_shown() {
    let page = include_str!("../../../../docs/formats/strife.md");
    let input = Input { path: "DIALOG01".into(), bytes: common::fenced(page, "zsdf").into() };
    let imported = chinwag_formats::import(&[input]);
    assert!(imported.diagnostics.is_empty(), "{:#?}", imported.diagnostics);
    let wag = common::fenced(page, "wag");
    assert_eq!(Some(&*imported.sources[0].file.text), wag.strip_prefix("// smith.wag\n"));
}

#[test]
fn a_choice_that_tests_too_many_items_is_refused() {
    let choice =
        format!("choice {{ text = \"A\"; {} }}", "cost { item = 125; amount = 1; }".repeat(5000));
    let told = warnings(GZDOOM, &[usdf(&conversation(6, &[("Hi", &choice)]))]);
    assert_eq!(told, ["3: this tests more than the limit of 50 items"]);
}
