//! Real DialogTree decks and MonoGame files.

mod common;
#[path = "monogame/plays.rs"]
mod plays;

use chinwag_formats::Imported;
use common::{assert_plays, assert_tells};
use serde_json::Value as Json;

const PLAYS: u64 = 1000;

fn import(names: &[&str]) -> Imported {
    let corpus = common::shared().join("corpus");
    common::import_paths(&Vec::from_iter(names.iter().map(|name| corpus.join(name))))
}

#[test]
#[ignore = "needs ../shared"]
fn every_dialogue_survives_random_play_alone_and_with_the_others() {
    let dialogues = [
        "d3/necklace-3a4e5d6.d3",
        "d3/necklace-77b2846.d3",
        "monogame/book-conversation.json",
        "monogame/chapter4-conversations.json",
        "monogame/chapter5-conversations.json",
    ];
    let others = ["monogame/book-npcs.json", "adonthell/erek_start.adlg", "yack/papers.yack"];
    let together = common::formatted_story(&import(&[&dialogues[..], &others].concat()));
    for name in dialogues {
        let imported = import(&[name]);
        assert_tells(&imported, &[]);
        let (alone, module) = (common::story(&imported), &imported.sources[0].module);
        for seed in 0..PLAYS {
            let transcript = common::random_talks(&alone, module, seed, 3);
            assert!(transcript.last().unwrap().starts_with("end"), "{name}: {transcript:#?}");
            assert_eq!(transcript, common::random_talks(&together, module, seed, 3));
        }
    }
}

/// The text of the first node with an id, of those whose text begins in a certain way.
fn text_of<'j>(nodes: &'j Json, id: u64, opening: &str) -> Option<&'j str> {
    nodes.as_array()?.iter().find_map(|node| {
        let own =
            node["text"].as_str().filter(|text| node["id"] == id && text.starts_with(opening));
        own.or_else(|| text_of(&node["responses"], id, opening))
    })
}

#[test]
#[ignore = "needs ../shared"]
fn the_book_and_its_fifth_chapter_play_their_seven_ways() {
    for (name, rewards_last) in [("book-conversation", false), ("chapter5-conversations", true)] {
        let imported = import(&[&format!("monogame/{name}.json")]);
        let json: Json = serde_json::from_str(&imported.sources[0].shown_file().text).unwrap();
        let ids = [1, 4, 9, 10, 9, 11, 5, 14, 15, 11, 16];
        let openings = ["", "", "Yes", "", "You", "Very", "", "", "Sure", "I", ""];
        let words =
            std::array::from_fn(|at| text_of(&json["nodes"], ids[at], openings[at]).unwrap());
        assert_plays(&common::story(&imported), &plays::transcripts(words, rewards_last).concat());
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_fourth_chapter_asks_for_its_placeholder() {
    let story = common::story(&import(&["monogame/chapter4-conversations.json"]));
    let rows = Vec::from_iter((0..50).flat_map(|seed| common::random_play(&story, "", seed)));
    let asked = rows.iter().position(|row| row == "? Quest.Description() = \"other\"").unwrap();
    assert!(rows[asked + 1].ends_with(" other."), "{}", rows[asked + 1]);
}

#[test]
#[ignore = "needs ../shared"]
fn the_npc_list_declares_two_characters_and_a_quest_is_no_conversation() {
    let npcs = import(&["monogame/book-npcs.json"]);
    assert_eq!(npcs.sources[0].file.text.matches("character ").count(), 2);
    let quest = import(&["monogame/chapter5-quests.json"]);
    assert_tells(&quest, &["chapter5-quests.json:1:1: error: this JSON is neither"]);
}
