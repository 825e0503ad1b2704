//! Real Yack scripts. `CHINWAG_MORE_YACK` may name a folder of more.

mod common;

use std::path::{Path, PathBuf};

use chinwag_formats::Imported;

const PLAYS: u64 = 1000;
/// Talks in each play, so that what the first one spends is seen.
const TALKS: usize = 3;

fn corpus(name: &str) -> PathBuf {
    common::shared().join("corpus/yack").join(name)
}

/// Plays every module from each of its sections in turn, since a game may start at any label.
fn assert_survives(imported: &Imported) {
    let (story, formatted) = (common::story(imported), common::formatted_story(imported));
    for source in &imported.sources {
        let sections = source.file.text.lines().filter_map(|row| row.strip_prefix("== "));
        let sections = sections.map(|section| format!("{}.{section}", source.module));
        let entries = sections.flat_map(|section| [source.module.clone(), section]);
        for (seed, at) in (0..PLAYS).zip(entries.collect::<Vec<_>>().iter().cycle()) {
            let transcript = common::random_talks(&story, at, seed, TALKS);
            assert_eq!(transcript.last().unwrap(), "end", "{at}, seed {seed}: {transcript:#?}");
            let again = common::random_talks(&formatted, at, seed, TALKS);
            assert_eq!(transcript, again, "{at}, seed {seed}");
        }
    }
}

fn yack_files(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> = entries.filter(|it| it.extension() == Some("yack".as_ref())).collect();
    assert!(!files.is_empty(), "{} holds no .yack file", folder.display());
    files.sort();
    files
}

#[test]
#[ignore = "needs ../shared"]
fn real_scripts_survive_random_play_and_play_the_same_once_formatted() {
    let mut games = vec![vec![corpus("papers.yack"), corpus("gg-load.yack")]];
    games.extend(std::env::var_os("CHINWAG_MORE_YACK").map(|it| yack_files(it.as_ref())));
    for files in games {
        files.chunks(1).for_each(|file| assert_survives(&common::import_paths(file)));
        assert_survives(&common::import_paths(&files));
    }
}

#[test]
#[ignore = "needs ../shared"]
fn papers_is_wholly_native() {
    let imported = common::import_paths(&[corpus("papers.yack")]);
    assert!(imported.diagnostics.is_empty(), "{:#?}", imported.diagnostics);
    let script = &imported.sources[0].file.text;
    assert!(script.contains("\nvar mumble_counter = 0\n") && !script.contains(": any"), "{script}");
}

#[test]
#[ignore = "needs ../shared"]
fn a_syntax_error_is_refused_at_its_line() {
    let imported = common::import_paths(&[corpus("gg-syntaxerror.yack")]);
    let told: Vec<_> = imported.diagnostics.iter().map(ToString::to_string).collect();
    assert!(
        matches!(&told[..], [it] if it.contains("gg-syntaxerror.yack:2:1: error")),
        "{told:#?}"
    );
    assert!(imported.sources.is_empty());
}
