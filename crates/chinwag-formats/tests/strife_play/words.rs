//! Texts: random sets, messages, names, colours, language keys and data.

use std::collections::HashSet;

use chinwag::{Cast, Event, Talk};

use super::*;

fn says(rules: Rules, words: &str) -> String {
    said(game(rules, &[usdf(&conversation(6, &[(words, "")]))]).talk("6")).replace("Person: ", "")
}

#[test]
fn random_sets_are_matched_loosely_by_vanilla_and_exactly_by_gzdoom() {
    let line = says(VANILLA, "RANDOM_PEASANT");
    assert!(!line.contains("RANDOM"));
    assert_eq!(says(GZDOOM, "RANDOM_PEASANT"), line);
    assert_eq!(says(VANILLA, "random-peas"), line);
    assert_eq!(says(GZDOOM, "random_PEASANT"), "random_PEASANT");
    assert_eq!(says(VANILLA, "RANDOM_COOK"), "RANDOM_COOK");
    assert_eq!(says(GZDOOM, "RANDOM_COOK"), "I have nothing to say to you.");
}

#[test]
fn random_lines_and_goodbyes_vary() {
    let mut game = game(VANILLA, &[usdf(&conversation(6, &[("RANDOM_REBEL", "")]))]);
    let rows: HashSet<_> = (0..60).flat_map(|_| game.talk("6")).collect();
    assert_eq!(rows.len(), 6, "{rows:?}");
}

#[test]
fn filler_messages_are_filtered_differently() {
    const CLEARED: &str = "(the last message is cleared)";
    for (message, vanilla, gzdoom_binary, gzdoom_text) in [
        ("_", "", "", ": _"),
        (".", CLEARED, "", ": ."),
        ("...well", CLEARED, ": ...well", ": ...well"),
        ("a_b", ": a b", ": a_b", ": a_b"),
    ] {
        let choice = format!("choice {{ text = \"A\"; yesmessage = \"{message}\"; }}");
        let script = conversation(6, &[("Hi", &choice)]);
        let shown = |rules, input| {
            let mut game = game(rules, &[input]);
            game.talk("6");
            said(game.pick(1))
        };
        assert_eq!(shown(VANILLA, binary("SCRIPT01", &script)), vanilla);
        assert_eq!(shown(GZDOOM, binary("SCRIPT01", &script)), gzdoom_binary);
        assert_eq!(shown(GZDOOM, usdf(&script)), gzdoom_text);
    }
}

#[test]
fn an_empty_page_is_a_dot_in_gzdoom() {
    assert_eq!([says(VANILLA, ""), says(GZDOOM, "")], ["", "."]);
}

#[test]
fn foreign_words_stay_words() {
    for words in ["{a} <b> [if x]", "-> start", "a <", "a\\", "// no", "[Leave]"] {
        for colour in ["", "\\cg"] {
            assert_eq!(says(GZDOOM, &format!("{colour}{}", words.replace('\\', "\\\\"))), words);
        }
    }
}

#[test]
fn language_keys_that_the_mod_lacks_are_asked_of_the_game() {
    let script = gzsdf(
        r#"conversation { id = 1; page { name = "$WHO"; dialog = "$HELLO"; goodbye = "$BYE";
        choice { text = "$BUY"; displaycost = true; cost { item = "Coin"; amount = 2; }
            log = "$NOTE"; yesmessage = "$THANKS"; }
        choice { text = "Ask"; log = "Find the \cgkey\c-."; } } }"#,
    );
    let imported = import(GZDOOM, &[script]);
    assert_eq!(imported.sources[0].file.text.matches("strife.text(\"").count(), 6);
    let mut game = Game::new(&common::story(&imported), 0).holding(&[("Coin", 2)]);
    assert_eq!(game.talk("1"), ["$WHO: $HELLO", "* $BUY for 2 | Ask | $BYE"]);
    assert_eq!(game.pick(1), ["(Coin -2, now 0)", "(log: $NOTE)", ": $THANKS"]);
    game.talk("1");
    assert_eq!(game.pick(2), ["(log: Find the key.)"]);
}

#[test]
fn colours_are_markup_and_the_rest_is_data() {
    let script = gzsdf(
        r#"conversation { actor = "Smith"; class = "ShopMenu"; page { name = "\c[Gold]Ada";
        dialog = "A \cgred\c- and \c[Dark Blue]blue"; voice = "VOC3"; panel = "FORGE";
        userstring = "mood=2"; goodbye = "Bye"; } }"#,
    );
    let mut world = game(GZDOOM, &[script]).world;
    let mut talk = Talk::start(&world, "Smith", Cast::default()).unwrap();
    let Ok(Event::Line(line)) = talk.next(&mut world) else { panic!("a line comes first") };
    assert_eq!(
        (line.speaker(), line.text(), &*line.voice()),
        (Some("Ada"), "A red and blue", "VOC3")
    );
    let tags: Vec<_> =
        line.markup().map(|tag| (tag.value.unwrap().to_string(), tag.range)).collect();
    assert_eq!(tags, [("red".into(), 2..5), ("dark blue".into(), 10..14)]);
    let data = ["backdrop", "name_color", "userstring"].map(|key| line.data().get(key).unwrap());
    assert_eq!(data, ["FORGE".into(), "gold".into(), "mood=2".into()]);
    let Ok(Event::Menu(menu)) = talk.next(&mut world) else { panic!("then a menu") };
    assert_eq!(menu.data().get("class"), Some("ShopMenu".into()));
}
