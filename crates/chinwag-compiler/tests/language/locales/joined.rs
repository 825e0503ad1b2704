//! Phrases, names and floats that have been joined into a text.

use chinwag::{Cast, Value};

use super::translated::{Game, begun, lines, next, reloaded, waiting};

const PHRASES: &str = "phrase ale: ale\nphrase bread: bread\nphrase coins(n: int): {n} coins\n";
const GERMAN: &str = "main@:ale = Bier\nmain@:bread = Brot\n\
    main@:coins = {n, plural, one {eine Münze} other {# Münzen}}\n";

fn game(script: &str) -> Game {
    Game::of(&format!("{PHRASES}{script}"))
}

#[test]
fn they_are_translated_wherever_they_have_been() {
    let game = game(
        "global order = \"\"\nglobal half = 0.5\nglobal loose: any = 1.5\nglobal all = list(\"\")\n\
         let both(a: text, b: text) = a + \"/\" + b\nphrase quoted(a: text): '{a}'\n\
         : {ale + bread}\nset order = ale + \", \" + coins(1)\nset order += bread\n: {order}\n\
         temp t = text(2) + text(ale) + text(true)\n: {t}\nset all = list(t, both(ale, coins(3)))\n\
         : {all, list, or}\n: {quoted(order) + \"!\"} [@a]\ntemp back = call echo(ale + loose)\n: {back}\n\
         == echo(words: text) -> text\nreturn text(half / 2) + words",
    );
    let english = [
        "alebread",
        "ale, 1 coinsbread",
        "2aletrue",
        "2aletrue or ale/3 coins",
        "'ale, 1 coinsbread'!",
        "0.25ale1.5",
    ];
    assert_eq!(lines(&game.story), english);
    let rows = format!("{GERMAN}main@:quoted = „{{a}}“\nmain@a = Also {{quoted(order) + \"!\"}}");
    let german = [
        "BierBrot",
        "Bier, eine MünzeBrot",
        "2Biertrue",
        "2Biertrue oder Bier/3 Münzen",
        "Also „Bier, eine MünzeBrot“!",
        "0,25Bier1,5",
    ];
    let (story, mut session) = (game.told_in("de", &rows), begun(&game.story, 0));
    assert_eq!(lines(&story), german);
    for (english, german) in english.into_iter().zip(german) {
        assert_eq!(next(&mut session), english);
        let loaded = reloaded(&session, &story);
        assert_eq!(waiting(&loaded), german);
        assert_eq!(loaded.save().unwrap().to_json(), session.save().unwrap().to_json());
        session = reloaded(&loaded, &game.story);
    }
}

#[test]
fn scripts_and_the_game_see_the_source_text() {
    let game = game(
        "command log(words: text)\nglobal half = 0.5\nglobal order = \"\"\nset order = ale + bread + text(half)\n\
         : {order == \"alebread0.5\"} {order in list(\"alebread0.5\")} {order, select, \"alebread0.5\" {yes} other {no}}\n\
         do log(order)",
    );
    let mut session = begun(&game.told_in("de", GERMAN), 0);
    assert_eq!(
        [next(&mut session), next(&mut session)],
        ["true true yes", "!log(\"alebread0.5\")"]
    );
    assert_eq!(session.world().get("order").unwrap(), Value::from("alebread0.5"));
}

#[test]
fn a_phrase_keeps_the_values_that_it_had_when_it_was_joined() {
    let game = Game::of(
        "
        global n = 1
        global note = \"\"
        character Ann \"Annie\" [#gender: f]
        phrase debt: {n} to {npc}
        set note = debt + \"; \" + npc.name
        set n = 2
        : Noted.
        == later
        : {note}
        ",
    );
    let rows =
        "main@:debt = {npc.gender, select, f {der} other {dem}} {npc} {n}\ncharacter:Ann = Ännchen";
    let mut session = chinwag::Session::new(&game.story, 0);
    session.start("a", "main", Cast { npc: "Ann", player: "" }).unwrap();
    session.next("a").unwrap();
    session.start("", "main.later", Cast { npc: "Bo", player: "" }).unwrap();
    assert_eq!(next(&mut reloaded(&session, &game.told_in("de", rows))), "der Ännchen 1; Ännchen");
    assert_eq!(next(&mut session), "1 to Annie; Annie");
}

#[test]
fn a_saved_text_follows_a_renamed_phrase_and_outlives_a_deleted_one() {
    let script = "global order = \"\"\n: Wait. [@a]\n: {order} [@b]";
    let mut session =
        begun(&game(&script.replace("\n: Wait", "\nset order = ale + bread\n: Wait")).story, 0);
    next(&mut session);
    let edited = Game::of(&format!("phrase beer: ale [was ale]\n{script}"));
    assert_eq!(
        next(&mut reloaded(&session, &edited.told_in("de", "main@:beer = Bier"))),
        "Bierbread"
    );
}

#[test]
fn past_its_limits_a_text_grows_as_plain_text() {
    let game = game("global log = \"\"\nset log += ale [for i in range(1, 3000)]\n: {log}");
    assert_eq!(game.played("de", GERMAN), ["Bier".repeat(1000) + &"ale".repeat(2000)]);

    let nested = self::game(
        "global log = \"\"\nphrase wrap(a: text): ({a})\n\
         == top\nset log = wrap(log) + ale\n: {wrap(wrap(log))}\n-> top",
    );
    let (german, mut session) = (nested.told_in("de", GERMAN), begun(&nested.story, 0));
    for round in 1..60 {
        let english = "(".repeat(round + 2) + &")ale".repeat(round) + "))";
        assert_eq!(next(&mut session), english);
        assert!(session.save().unwrap().to_bytes().len() < 200_000);
        let shown = waiting(&reloaded(&session, &german));
        assert!(shown.ends_with("Bier))") && shown.replace("Bier", "ale") == english, "{shown}");
    }
}

#[test]
fn a_saved_text_keeps_its_values_when_its_phrase_is_reworded() {
    let script = "global gold = 30\nglobal log = \"\"\nphrase paid: Payed {gold}\n\
        set log = paid + \" for \" + ale\nset gold = 0\n: Wait. [@a]\n: {log} [@b]";
    let mut session = begun(&game(script).story, 0);
    next(&mut session);
    let rows = "main@:paid = Zahlte {gold}\nmain@:ale = Bier";
    let shown = |script: &str| next(&mut reloaded(&session, &game(script).told_in("de", rows)));
    assert_eq!(shown(script), "Zahlte 30 for Bier");
    assert_eq!(shown(&script.replace("Payed", "Paid")), "Payed 30 for Bier");
}
