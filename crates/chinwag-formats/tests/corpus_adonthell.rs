//! The real dialogues of Waste's Edge, and two older ones.

mod common;
#[path = "adonthell/model/mod.rs"]
mod model;

use std::path::PathBuf;

use model::Graph;

const PLAYS: u64 = 1000;

fn corpus(name: &str) -> PathBuf {
    common::shared().join("corpus/adonthell").join(name)
}

fn table(name: &str) -> Vec<Vec<String>> {
    let text = std::fs::read_to_string(corpus(name)).unwrap();
    text.lines().skip(1).map(|row| row.split('\t').map(str::to_owned).collect()).collect()
}

fn files() -> Vec<PathBuf> {
    let files: Vec<_> = table("COUNTS.tsv").iter().map(|row| corpus(&row[0])).collect();
    assert_eq!(files.len(), 14);
    files
}

fn graph(file: &PathBuf) -> Graph {
    Graph::read(&std::fs::read(file).unwrap())
}

#[test]
#[ignore = "needs ../shared"]
fn every_node_is_imported_once_and_the_graphs_have_the_known_counts() {
    for (file, row) in files().iter().zip(table("COUNTS.tsv")) {
        let (graph, imported) = (graph(file), common::import_paths(std::slice::from_ref(file)));
        let script = &imported.sources[0].file.text;
        model::assert_says_each_node_once(&graph, script);
        let said = || script.lines().map(str::trim).filter(|row| row.contains(" [@n"));
        let [replies, narration] =
            ["* ", ": "].map(|it| said().filter(|row| row.starts_with(it)).count());
        let with = |field| graph.nodes.iter().filter(|node| !node.field(field).is_empty()).count();
        let counts = [
            (1, said().count() - replies - narration),
            (2, replies),
            (3, narration),
            (4, imported.files[0].1.lines().count() - 1),
            (7, graph.nodes.iter().map(|node| node.followers.len()).sum()),
            (8, graph.start.followers.len()),
            (9, with("Cond")),
            (10, with("Vars")),
        ];
        for (column, count) in counts {
            assert_eq!(count.to_string(), row[column], "{}, column {column}", row[0]);
        }
    }
}

/// The model has the order of the game's own scripts, and the next test holds imports to the model.
#[test]
#[ignore = "needs ../shared"]
fn followers_are_in_the_order_that_the_game_shipped() {
    let (rows, mut different) = (table("FOLLOWERS.tsv"), Vec::new());
    for rows in rows.chunk_by(|one, next| one[0] == next[0]) {
        let graph = graph(&corpus(&rows[0][0]));
        for row in rows {
            let node = row[1].parse().map_or(&graph.start, |at: usize| &graph.nodes[at]);
            let followers: Vec<_> = node.followers.iter().map(usize::to_string).collect();
            if followers.join(",") != row[2] {
                different.push(format!("{} {}", row[0], row[1]));
            }
        }
    }
    assert_eq!(different, ["lucia_start.adlg 109", "orloth_start.adlg 41"]);
}

#[test]
#[ignore = "needs ../shared"]
fn imports_play_as_their_graphs_alone_and_together() {
    let together = common::story(&common::import_paths(&files()));
    for file in files() {
        let (graph, imported) = (graph(&file), common::import_paths(std::slice::from_ref(&file)));
        let module = &imported.sources[0].module;
        let said = model::assert_agrees(&graph, &common::story(&imported), module, PLAYS);
        assert!(said * 10 >= graph.nodes.len() * 9, "{module}: only {said} nodes were played");
        model::assert_agrees(&graph, &together, module, PLAYS / 10);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn imports_play_the_same_once_formatted() {
    let imported = common::import_paths(&files());
    let (story, formatted) = (common::story(&imported), common::formatted_story(&imported));
    for (file, source) in files().iter().zip(&imported.sources) {
        let at = &source.module;
        for seed in 0..PLAYS {
            let transcript = common::random_play(&story, at, seed);
            assert_eq!(transcript.last().unwrap(), "end", "{at}, seed {seed}: {transcript:#?}");
            assert_eq!(transcript, common::random_play(&formatted, at, seed), "{at}, seed {seed}");
        }
        model::assert_agrees(&graph(file), &formatted, at, PLAYS / 10);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn only_closing_code_is_left_to_the_host() {
    let imported = common::import_paths(&files());
    assert_eq!(imported.diagnostics.len(), 2, "{:#?}", imported.diagnostics);
    for warning in &imported.diagnostics {
        let place = warning.place.as_ref().unwrap();
        assert!(place.file.text[..place.span.range().start].ends_with("Dtor "), "{warning}");
    }
}
