//! Holds the source to the rules of `docs/architecture.md` that the compiler cannot.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use proc_macro2::{TokenStream, TokenTree};

/// What writes records, and so may name `chinwag::format`.
const WRITERS: [&str; 4] = ["emit", "translate", "locale", "plural"];
const VIEW_ENUMS: [&str; 5] = ["Statement", "Term", "Piece", "Destination", "Source"];

struct Source {
    path: PathBuf,
    /// Its crate's `src`.
    root: PathBuf,
    /// The top-level module that it is part of.
    room: String,
    /// Without its unit tests.
    text: String,
}

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

fn sources() -> Vec<Source> {
    let project = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").canonicalize().unwrap();
    let members = ["crates", "bindings"].map(|group| fs::read_dir(project.join(group)).unwrap());
    let members = members.into_iter().flatten().map(|entry| entry.unwrap().path());
    let mut sources = Vec::new();
    for member in members.chain([project.join("editor")]) {
        let root = member.join("src");
        let paths = if member.join("Cargo.toml").exists() { files_under(&root) } else { vec![] };
        for path in paths.into_iter().filter(|path| path.extension().is_some_and(|it| it == "rs")) {
            let top = path.strip_prefix(&root).unwrap().iter().next().unwrap();
            let room = top.to_str().unwrap().trim_end_matches(".rs").to_owned();
            let text = fs::read_to_string(&path).unwrap().replace('\r', "");
            let text = text.split("\n#[cfg(test)]\nmod tests {").next().unwrap().to_owned();
            sources.push(Source { path, root: root.clone(), room, text });
        }
    }
    assert!(sources.len() > 200);
    sources
}

fn tokens(text: &str) -> Vec<TokenTree> {
    text.parse::<TokenStream>().unwrap().into_iter().collect()
}

/// Each `x` in `start::x` and `start::{x, x::y}`.
fn names_after(start: &str, tokens: &[TokenTree]) -> Vec<String> {
    let mut names = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        if let TokenTree::Group(group) = token {
            names.extend(names_after(start, &Vec::from_iter(group.stream())));
        }
        let [TokenTree::Ident(first), TokenTree::Punct(_), TokenTree::Punct(colon), next, ..] =
            &tokens[index..]
        else {
            continue;
        };
        if first != start || colon.as_char() != ':' {
            continue;
        }
        if let TokenTree::Group(list) = next {
            let list = Vec::from_iter(list.stream());
            let items = list.split(|token| token.to_string() == ",");
            names.extend(items.filter_map(|item| Some(item.first()?.to_string())));
        } else {
            names.push(next.to_string());
        }
    }
    names
}

/// For each room of a crate, the others that it names, directly or by what the root re-exports.
fn imports(files: &[&Source]) -> BTreeMap<String, BTreeSet<String>> {
    let (roots, files): (Vec<&Source>, Vec<&Source>) =
        files.iter().partition(|file| ["lib", "main"].contains(&&*file.room));
    let mut homes = BTreeMap::new();
    for file in &files {
        for root in &roots {
            let rows = root.text.split(";\n").filter(|row| row.contains("use "));
            let rows = rows.filter_map(|row| row.split_once(&format!("use {}::", file.room)));
            for (_, list) in rows {
                let names = list.split(|c: char| !c.is_alphanumeric() && c != '_');
                homes.extend(names.map(|name| (name.to_owned(), file.room.clone())));
            }
        }
    }
    homes.extend(files.iter().map(|file| (file.room.clone(), file.room.clone())));
    let mut imports = BTreeMap::<_, BTreeSet<_>>::new();
    for file in &files {
        let tokens = tokens(&file.text);
        let mut names = names_after("crate", &tokens);
        if file.path.parent() == Some(&file.root)
            || file.path == file.root.join(&file.room).join("mod.rs")
        {
            names.extend(names_after("super", &tokens));
        }
        let rooms = names.iter().filter_map(|name| homes.get(name));
        let others = rooms.filter(|room| **room != file.room).cloned();
        imports.entry(file.room.clone()).or_default().extend(others);
    }
    imports
}

#[test]
fn no_top_level_modules_import_each_other_in_a_circle() {
    let sources = sources();
    let roots: BTreeSet<_> = sources.iter().map(|file| &file.root).collect();
    let mut circles = String::new();
    let mut edges = 0;
    for root in roots {
        let mut left = imports(&Vec::from_iter(sources.iter().filter(|it| &it.root == root)));
        edges += left.values().flatten().count();
        // Whatever imports nothing that is left, or is imported by nothing, is in no circle.
        loop {
            let before = left.clone();
            left.values_mut().for_each(|used| used.retain(|room| before.contains_key(room)));
            left.retain(|room, used| {
                !used.is_empty() && before.values().any(|used| used.contains(room))
            });
            if left == before {
                break;
            }
        }
        if !left.is_empty() {
            circles += &format!("{}: {left:?}\n", root.display());
        }
    }
    assert!(edges > 200, "only {edges} imports were found");
    assert!(circles.is_empty(), "{circles}");
}

#[test]
fn only_what_writes_records_names_the_format() {
    let is_raw =
        |file: &&Source| names_after("chinwag", &tokens(&file.text)).contains(&"format".to_owned());
    let sources = sources();
    let rooms: BTreeSet<_> = sources.iter().filter(is_raw).map(|file| &*file.room).collect();
    assert_eq!(rooms, BTreeSet::from(WRITERS));
}

#[test]
fn whatever_matches_the_view_denies_wildcards() {
    let sources = sources();
    let is_denied = |file: &Source| {
        let above = file.path.ancestors().flat_map(|it| [it.join("mod.rs"), it.join("lib.rs")]);
        above.chain([file.path.clone()]).any(|path| {
            let denies = |it: &Source| it.text.contains("deny(clippy::wildcard_enum_match_arm");
            sources.iter().any(|it| it.path == path && denies(it))
        })
    };
    let has_arm = |file: &&Source| {
        let imported = names_after("view", &tokens(&file.text));
        let mut enums =
            VIEW_ENUMS.iter().filter(|name| imported.iter().any(|it| it == *name || it == "*"));
        enums.any(|name| {
            let start = format!("{name}::");
            file.text.lines().any(|row| row.trim_start().starts_with(&start) && row.contains("=>"))
        })
    };
    let matching: Vec<_> = sources.iter().filter(has_arm).collect();
    assert!(matching.len() > 10);
    let open = matching.iter().filter(|file| !is_denied(file)).map(|file| &file.path);
    assert_eq!(Vec::from_iter(open), Vec::<&PathBuf>::new());
}
