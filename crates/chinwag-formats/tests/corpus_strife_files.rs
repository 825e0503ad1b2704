//! Real Strife scripts, as they are read and written.

mod common;

use std::fs;

use chinwag_formats::strife::{self, model::Layout};
use chinwag_formats::{Format, Input, Options};

fn input(name: &str) -> Input {
    Input {
        path: name.into(),
        bytes: fs::read(common::shared().join("corpus").join(name)).unwrap(),
    }
}

/// Each file, with what the corpus's own list notes about it.
fn listed() -> Vec<(Input, String)> {
    let list = fs::read_to_string(common::shared().join("corpus/SOURCES.tsv")).unwrap();
    let rows = list.lines().filter(|row| row.starts_with("strife/"));
    let cells = rows.map(|row| (row.split('\t').next().unwrap(), row.rsplit('\t').next().unwrap()));
    let listed = Vec::from_iter(cells.map(|(name, notes)| (input(name), notes.to_owned())));
    assert!(listed.len() > 100);
    listed
}

#[test]
#[ignore = "needs ../shared"]
fn every_file_is_read_whole_and_its_misplaced_keys_are_found() {
    let mut misplaced = 0;
    for (file, notes) in listed() {
        let path = &file.path;
        assert_eq!(Format::of(path, &file.bytes), Some(Format::Strife), "{path}");
        let alone = std::slice::from_ref(&file);
        let (scripts, told) = strife::read(&[&file], &Options::default(), &alone);
        if notes.contains("NUL stub") {
            assert!(told[0].message.contains("this is empty"), "{told:?}");
            continue;
        }
        assert!(told.iter().all(|it| !it.is_error() && it.place.is_some()), "{path}: {told:?}");

        let strays = notes.split("; ").filter_map(|note| note.strip_prefix("unknown "));
        let strays = Vec::from_iter(strays.map(|note| note.split(' ').next().unwrap()));
        let mut found = Vec::from_iter(told.iter().filter(|it| it.message.contains("not belong")));
        for key in &strays {
            let named = format!("`{key}`");
            assert!(found.iter().any(|it| it.message.to_lowercase().starts_with(&named)), "{path}");
            misplaced += 1;
        }
        found.retain(|it| strays.is_empty() || !it.help.as_ref().unwrap().contains("did you mean"));
        assert!(found.is_empty(), "{found:?}");

        // The list counts a stray choice that the engine skips.
        if notes.contains(" conv/") && !notes.contains("SYNTAX") {
            let conversations = &scripts[0].conversations;
            let pages = Vec::from_iter(conversations.iter().flat_map(|it| &it.pages));
            let choices: usize = pages.iter().map(|page| page.choices.len()).sum();
            let counts = (conversations.len(), pages.len());
            let counts = format!("; {} conv/{} pages/{choices} choices", counts.0, counts.1);
            assert!(notes.contains(&counts), "{path}: {counts} against {notes}");
        }
    }
    assert_eq!(misplaced, 4);
}

#[test]
#[ignore = "needs ../shared"]
fn the_real_lump_is_written_byte_for_byte() {
    let lump = input("strife/Ozymandias81+HexedProject/script00.lmp");
    let text = strife::decompile(&lump).0.unwrap();
    let decompiled = Input { path: "a.usdf".into(), bytes: text.into() };
    for source in [decompiled, input("strife/Ozymandias81+HexedProject/script00.txt")] {
        assert_eq!(strife::compile(&source, Layout::Retail).0.as_ref(), Some(&lump.bytes));
    }
}
