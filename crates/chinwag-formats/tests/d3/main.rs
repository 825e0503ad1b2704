//! DialogTree decks of our own, imported and played.

#[path = "../common/mod.rs"]
mod common;
#[path = "../common/mutation.rs"]
mod mutation;
mod outline;

use std::time::Duration;

use chinwag::{Cast, Event, Talk, World};
use chinwag_formats::{Imported, Input};
use common::{assert_plays, assert_tells};
use fastrand::Rng;
use outline::{Part, deck};

const MANUAL: &str = include_str!("../../../../docs/formats/d3.md");

fn import_bytes(bytes: Vec<u8>) -> Imported {
    chinwag_formats::import(&[Input { path: "gate.d3".into(), bytes }])
}

fn import(outline: &str) -> Imported {
    import_bytes(deck(outline))
}

#[track_caller]
fn plays(outline: &str, transcript: &str) {
    let imported = import(outline);
    assert_tells(&imported, &[]);
    assert_plays(&common::story(&imported), transcript);
}

#[test]
fn the_manuals_example_imports_as_shown() {
    let imported = import(&common::fenced(MANUAL, "text"));
    assert_eq!(imported.sources[0].file.text, common::fenced(MANUAL, "wag"));
    assert_eq!(imported.files, [("locales/de.po".to_owned(), common::fenced(MANUAL, "po"))]);
}

#[test]
fn a_card_sets_then_clears_and_answers_need_all_and_none() {
    plays(
        "card hall | set: Lamp,key\tmap | clear: KEY | en: Well?
         answer out | needs: lamp MAP | en: Both.
         answer out | needs: lamp key | en: One is missing.
         answer out | forbids: key rope | en: Neither.
         answer out | forbids: key lamp | en: One is there.
         answer out | forbids: a b c d e f g h i | en: None of many.
         answer out | forbids: a b c d e f g h LAMP | en: One of many.
         card out | en: Go.",
        r#"> start
        npc: Well?
        * Both. | Neither. | None of many.
        > 1
        npc: Go.
        end out
        > get tags
        = "lamp, map""#,
    );
}

#[test]
fn a_forbidden_tag_with_a_plus_is_set_by_choosing_and_the_host_can_clear_it() {
    plays(
        r"card hub | en: Yes?
         answer | forbids: gate+hub+a1 sulking | en: First.
         answer hub | forbids: +gate+2 | en: Second.",
        r#"> start
        npc: Yes?
        * First. | Second.
        > 0
        npc: Yes?
        * Second.
        > 0
        npc: Yes?
        end hub
        > get tags
        = "+gate+2, gate+hub+a1"
        > set tags "GATE+hub+a1"
        > start
        npc: Yes?
        * Second."#,
    );
}

#[test]
fn the_first_visible_answer_with_no_text_is_taken_and_its_data_is_sent() {
    plays(
        r"card door | user: knock
         answer menu | en: Never offered.
         answer new | forbids: +met | user: first time
         answer old
         card new | en: A stranger!
         answer menu
         card old | en: You again.
         answer menu
         card menu
         answer bye | en: Bye.
         card bye",
        r#"> start
        ! user_data("knock")
        ! user_data("first time")
        npc: A stranger!
        * Bye.
        > 0
        end bye
        > start
        ! user_data("knock")
        npc: You again."#,
    );
}

#[test]
fn decks_share_their_tags_and_their_translations() {
    let decks = [
        ("inn.d3", "card a | set: Rumour | en: Psst. | DE: Pst."),
        ("gate.D3", "card a | de: Halt. | en: Stop.\nanswer a | needs: rumour | en: I know."),
    ];
    let inputs = decks.map(|(path, outline)| Input { path: path.into(), bytes: deck(outline) });
    let imported = chinwag_formats::import(&inputs);
    assert_plays(
        &common::story(&imported),
        "> start gate\nnpc: Halt.\nend a\n> start inn\nnpc: Psst.\nend a
        > start gate\nnpc: Halt.\n* I know.",
    );
    let [(german, in_german), (english, in_english)] = &imported.files[..] else { panic!() };
    assert_eq!([german, english], ["locales/DE.po", "locales/en.po"]);
    assert!(in_german.ends_with("msgctxt \"inn@a\"\nmsgid \"Psst.\"\nmsgstr \"Pst.\"\n"));
    assert!(in_english.contains("msgctxt \"gate@a\"\nmsgid \"Halt.\"\nmsgstr \"Stop.\"\n"));
}

#[test]
fn a_translation_is_escaped_as_a_script_is_and_its_language_is_no_path() {
    let imported = import("card a | en: {x} | ../fr: \"<b>\" [y]");
    let (path, text) = &imported.files[0];
    assert_eq!(path, "locales/___fr.po");
    assert!(text.ends_with("msgid \"\\\\{x}\"\nmsgstr \"\\\"\\\\<b>\\\" \\\\[y]\"\n"), "{text}");
}

#[test]
fn text_that_a_script_would_refuse_stays_text_and_keeps_its_translation() {
    let text = "Up // or\u{2028}down. → a";
    let outline = format!("card a | en: {text} | fr: Haut // bas");
    plays(&outline, &format!("> start\nnpc: {text}\nend a"));
    let entry = format!("msgid \"{text}\"\nmsgstr \"Haut // bas\"\n");
    assert!(import(&outline).files[0].1.ends_with(&entry));
}

#[test]
fn a_talk_starts_at_the_first_card_or_at_any_by_its_id() {
    plays(
        "card 7 | en: Seven.\ncard start | en: Not first.\ncard end | en: A keyword.",
        "> start\nnpc: Seven.\nend 7\n> start gate.start\nnpc: Not first.\nend start
        > start gate.end\nnpc: A keyword.\nend end\n> start gate.7\nnpc: Seven.",
    );
}

#[test]
fn user_data_reaches_the_host_on_the_deck_the_card_and_the_answer() {
    let outline =
        "deck Gate | user: 007\ncard a | user: b] | en: Hi.\nanswer | user: true | en: Ho.";
    let story = common::story(&import(outline));
    let user = |data: chinwag::Data| data.get("user_data").unwrap().into_owned();
    assert_eq!(user(story.data("gate").unwrap()), "007".into());
    assert_eq!(user(story.data("gate.a").unwrap()), "b]".into());
    let mut world = World::new(&story, 0);
    let mut talk = Talk::start(&world, "gate", Cast::default()).unwrap();
    let Ok(Event::Line(line)) = talk.next(&mut world) else { panic!() };
    assert_eq!(user(line.data()), "b]".into());
    let Ok(Event::Menu(menu)) = talk.next(&mut world) else { panic!() };
    assert_eq!(user(menu.choices().next().unwrap().data()), "true".into());
}

#[test]
fn what_the_engine_tolerates_is_a_warning_and_still_plays() {
    let mut bytes = deck(
        "card a | en: First~ | en: Again.\nanswer B | en: Lost.\nanswer a | en: Stay.
         card a | en: Second.\ncard b\nanswer b",
    );
    *bytes.iter_mut().find(|byte| **byte == b'~').unwrap() = 0xE4;
    bytes.push(0);
    let imported = import_bytes(bytes);
    assert_tells(
        &imported,
        &[
            "gate.d3:16:1: warning: card `a`, byte 16: a second text in the language `en`",
            "card `a`, byte 47: the text is not UTF-8",
            "card `a`, answer 1, byte 73: there is no card `B` … did you mean `b`?",
            "card `a`, byte 145: an earlier card has the same id",
            "card `b`, answer 1, byte 212: answers with no text go round in a circle",
            "byte 233: the file goes on after its last card",
        ],
    );
    let story = common::story(&imported);
    let visit = "npc: First\u{fffd}\n* Lost. | Stay.";
    assert_plays(&story, &format!("> start\n{visit}\n> 0\n{visit}\n> 1\n{visit}"));
    let fault = &common::random_play(&story, "gate.b", 0)[0];
    assert!(fault.starts_with("fault gate.d3:212: play goes round"), "{fault}");
}

#[test]
fn a_deck_that_is_cut_short_or_announces_too_much_is_refused() {
    let whole = deck("deck d\ncard a | en: Hello.\nanswer a | en: Hello again, and at length.");
    for len in 0..whole.len() {
        assert_tells(&import_bytes(whole[..len].into()), &["error: … byte"]);
    }
    let cut = import_bytes(whole[..whole.len() - 1].into());
    assert_tells(&cut, &["card `a`, answer 1, byte 85: … no room for the text, of 27 bytes"]);
    let huge = [&whole[..13], &[0xFF; 4], &whole[17..]].concat();
    assert_tells(&import_bytes(huge), &["byte 13: … no room for the 4294967295 cards"]);
    assert_tells(&import_bytes(b"d3\x02\x00".into()), &["version 2.0"]);
    assert_tells(&import_bytes(b"<deck/>".into()), &["not a binary DialogTree deck"]);
    assert_tells(&import("deck empty"), &["has no cards"]);
}

fn random_part(dice: &mut Rng, levels: u32) -> Part {
    let word = |dice: &mut Rng| if dice.bool() { mutation::awkward(dice) } else { String::new() };
    let count = if levels == 0 { 0 } else { dice.usize(..5) };
    Part {
        strings: std::array::from_fn(|_| word(dice)),
        text: (0..dice.usize(..3)).map(|_| (word(dice), mutation::awkward(dice))).collect(),
        parts: (0..count).map(|_| random_part(dice, levels - 1)).collect(),
    }
}

fn random_deck(dice: &mut Rng) -> Vec<u8> {
    let mut bytes = outline::encode(&random_part(dice, 2));
    (0..dice.usize(..3)).for_each(|_| mutation::damage(&mut bytes, dice));
    bytes
}

#[test]
fn any_deck_plays_or_is_refused() {
    mutation::run("gate.d3", 500, Duration::ZERO, random_deck);
}

#[test]
#[ignore = "takes ten minutes"]
fn fuzz() {
    mutation::run("gate.d3", 0, Duration::from_secs(600), random_deck);
}
