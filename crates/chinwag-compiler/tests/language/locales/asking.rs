//! Translations that need an answer which their source did not ask for.

use chinwag::{Cast, Event, Session, Talk, World};

use super::translated::{Game, begun, next, reloaded, waiting, words};

const SCRIPT: &str = "
    query price(of: int) -> int
    global rich = false
    : {if rich {It costs {price(1)}} else {Too dear}}. [@a]
    * {if rich {Pay {price(2)}} else {Leave}} [@b]
    * {if rich {Pay {price(3)}} else {Stay}} [@c]
    : {random(1, 1000)}
    ";
const GERMAN: &str = "
    main@a = {price(1)}: {if rich {gut} else {zu teuer}}.
    main@b = {price(2)} {if rich {zahlen} else {sparen}}
    main@c = {price(3)} {if rich {zahlen} else {suchen}}";

fn asked(session: &mut Session, query: &str, answer: i64) {
    assert_eq!(next(session), query);
    assert_eq!(waiting(session), query);
    assert!(session.next("").is_err() && session.choose("", 0).is_err());
    session.answer("", answer).unwrap();
    assert_eq!(waiting(session), "");
}

#[test]
fn the_host_is_asked_just_before_the_line_or_menu() {
    let game = Game::of(SCRIPT);
    let (mut english, mut german) = (begun(&game.story, 7), begun(&game.told_in("de", GERMAN), 7));
    assert_eq!([next(&mut english), next(&mut english)], ["Too dear.", "Leave | Stay"]);
    asked(&mut german, "?price(1)", 10);
    assert_eq!(next(&mut german), "10: zu teuer.");
    asked(&mut german, "?price(2)", 20);
    asked(&mut german, "?price(3)", 30);
    assert_eq!(next(&mut german), "20 sparen | 30 suchen");
    [&mut english, &mut german].into_iter().for_each(|it| it.choose("", 1).unwrap());
    assert_eq!(next(&mut english), next(&mut german));
    assert_eq!(english.save().unwrap().to_json(), german.save().unwrap().to_json());
}

#[test]
fn a_host_that_answers_at_once_gets_no_query_event() {
    let mut session = begun(&Game::of(SCRIPT).told_in("de", GERMAN), 0);
    let mut step =
        || words(session.next_with("", |it| it.args().next().map(|it| it.into_owned())).ok());
    assert_eq!([step(), step()], ["1: zu teuer.", "2 sparen | 3 suchen"]);
}

#[test]
fn a_save_at_any_point_is_good_in_any_language() {
    let game = Game::of(SCRIPT);
    let german = game.told_in("de", GERMAN);
    let mut session = begun(&german, 0);
    assert_eq!(next(&mut session), "?price(1)");
    assert_eq!(waiting(&reloaded(&session, &game.story)), "Too dear.");
    session = reloaded(&session, &german);
    assert_eq!(waiting(&session), "?price(1)");
    session.answer("", 10).unwrap();
    assert_eq!(waiting(&reloaded(&session, &german)), "10: zu teuer.");
    assert_eq!(next(&mut session), "10: zu teuer.");
    assert_eq!(waiting(&reloaded(&session, &german)), "10: zu teuer.");
    asked(&mut session, "?price(2)", 20);
    assert_eq!(next(&mut session), "?price(3)");
    assert_eq!(waiting(&reloaded(&session, &game.story)), "Leave | Stay");
    session = reloaded(&session, &german);
    session.answer("", 30).unwrap();
    assert_eq!(next(&mut session), "20 sparen | 30 suchen");
}

#[test]
fn a_change_of_language_asks_only_a_host_that_offers() {
    let game = Game::of(SCRIPT);
    let (file, mut world) = ([game.file("de", GERMAN)], World::new(&game.story, 0));
    let mut talk = Talk::start(&world, "main", Cast::default()).unwrap();
    talk.next(&mut world).unwrap();
    world.set_language("de", &file, [&mut talk]).unwrap();
    assert_eq!(words(talk.waiting()), "Too dear.");
    let mut later = talk.clone();
    talk.translate_with(&world, |_| Some(5.into())).unwrap();
    assert_eq!(words(talk.waiting()), "5: zu teuer.");

    // A query that is out stays out, whatever the language becomes.
    later.translate_with(&world, |_| None).unwrap();
    world.set_language("en", &file, [&mut later]).unwrap();
    assert_eq!(words(later.waiting()), "?price(1)");
    later.answer(5).unwrap();
    assert_eq!(words(later.next(&mut world).ok()), "Too dear.");
}

#[test]
fn the_player_may_walk_away_meanwhile() {
    let mut session = begun(&Game::of(SCRIPT).told_in("de", GERMAN), 0);
    assert_eq!(next(&mut session), "?price(1)");
    session.stop("").unwrap();
    assert!(matches!(session.next(""), Ok(Event::End(_))));
}

#[test]
fn a_fault_or_a_roll_of_a_translation_leaves_the_story_alone() {
    let game = Game::of(
        "
        query price() -> int
        global n = 0
        : {if n > 0 {{10 / n}} else {none}} [@a]
        : {if n > 0 {{price()}} else {free}} [@b]
        : {if n > 0 {{random(1, 6)}} else {no}} [@c]
        : {random(1, 1000000)}
        ",
    );
    let german =
        game.told_in("de", "main@a = {10 / n}\nmain@b = {price()}\nmain@c = {random(1, 6)}");
    let [english, german] = [&game.story, &german].map(|story| {
        let mut session = begun(story, 0);
        [(); 4].map(|()| words(session.next_with("", |_| Some("no number".into())).ok()))
    });
    assert_eq!((&german[..2], &german[3]), (&english[..2], &english[3]));
    assert!(german[2].parse::<u8>().is_ok());
}
