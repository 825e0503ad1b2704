//! Saves of sets, lists, spent items and menus of items: after edits, at size, and forged.

use std::time::Instant;

use chinwag::{Event, Save, Story};
use serde_json::{Value as Json, json};

use crate::harness::{Game, Mode, Project, play};

#[test]
fn a_collection_keeps_what_it_can() {
    play(
        r#"
        enum Item: badge, ledger, key
        global bag = set(badge, key)
        global row = list(key, ledger, key)
        global pages: list of section = list(one, two)
        set bag += ledger
        : Hi.
        == one
        : One.
        == two
        : Two.
        --- play
        : Hi.
        --- file main
        enum Item: pass, key [was badge as pass]
        global bag = set(key)
        global row = list(key)
        global pages: list of section = list(other.second)
        : Hi.
        --- file other
        == second [was main.two]
        : Two.
        --- play
        note `bag` has lost "ledger"
        note `pages` has lost "main.one"
        note `row` has lost "ledger"
        > get bag = ["pass", "key"]
        > get row = ["key", "key"]
        > get pages = ["other.second"]
        > edit pass, key [was badge as pass] => key, pass
        > get bag = ["key", "pass"]
    "#,
    );
}

#[test]
fn sets_lists_and_tags_become_one_another() {
    play(
        r#"
        enum Item: Rope, key
        global bag: set of Item = set(Rope, key)
        : Hi.
        --- play
        : Hi.
        > edit set of Item = set(Rope, key) => list of Item = list(key)
        > get bag = ["Rope", "key"]
        > edit list of Item = list(key) => tags = ""
        > get bag = "key, rope"
        > edit tags = "" => list of text = list("x")
        > get bag = ["key", "rope"]
        > edit list of text = list("x") => tags = ""
        > set bag = "rope, lamp"
        > edit tags = "" => set of Item = set(key)
        note `bag` has lost "lamp"
        > get bag = ["Rope"]
        > edit set of Item = set(key) => list of int = list(1)
        note `bag` was saved as … so it has its first value again
        > get bag = [1]
    "#,
    );
}

#[test]
fn a_saved_phrase_follows_its_name_file_and_parameters() {
    play(
        r#"
        global gold = 1
        global told = list("x")
        phrase purse: {gold} gold
        phrase coins(n: int): {n} of {gold}
        set told = list(purse, coins(2))
        : {told, list, and} [for n in range(1, 9)] [@told]
        --- play
        : 1 gold and 2 of 1
        > edit phrase purse: {gold} gold => phrase wallet: {gold} gold [was purse]
        > edit set told = list(purse, coins(2))\n =>
        > set gold = 2
        : 2 gold and 2 of 2
        > edit phrase coins(n: int): {n} of {gold}\n =>
        note `told` has "2 of 2" as plain text
        > set gold = 3
        : 3 gold and 2 of 2
    "#,
    );
    play(
        r#"
        global gold = 1
        global told = "x"
        phrase coins(n: int): {n} of {gold}
        set told = coins(2)
        : {told} [for n in range(1, 9)] [@told]
        --- play
        : 2 of 1
        --- file main
        global gold = 1
        global told = "x"
        : {told} [for n in range(1, 9)] [@told]
        --- file words
        global phrase coins(n: int): {n} of {gold}
        --- play
        > set gold = 2
        : 2 of 2
        > edit global phrase coins(n: int): {n} of {gold} => phrase money(n: int): {n} in {gold} [was main.coins] [was coins]
        : 2 in 2
        > edit phrase money(n: int): {n} in {gold} [was main.coins] [was coins] => phrase coins: some of {gold} [was money]
        : some of 2
        > edit coins: some of => coins(n: int): {n} of
        note `told` has "some of 2" as plain text
        > set gold = 3
        : some of 2
    "#,
    );
}

#[test]
fn a_saved_phrase_keeps_its_arguments_by_name() {
    play(
        r#"
        global told = "x"
        phrase deal(qty: int, price: int): {qty} at {price}
        set told = deal(2, 10)
        : {told} [for n in range(1, 9)] [@told]
        --- play
        : 2 at 10
        > edit qty: int, price: int => price: int, qty: int
        : 2 at 10
        > edit qty: int): {qty} at => eels: int): {eels} for
        : 2 for 10
        > edit price: int, eels: int): {eels} for => fish: int, price: int): {fish} by
        note `told` has "2 for 10" as plain text
        : 2 for 10
    "#,
    );
}

#[test]
fn renamed_parameters_keep_their_places_whatever_the_order_of_their_names() {
    play(
        r"
        offer shop(1, 10) [@offer]
        == shop(tip: int, price: int)
        * Pay {tip} and {price} [@pay]
            : Paid. [@paid]
            : Gave {tip} and {price}. [@gave]
        --- play
        menu Pay 1 and 10
        --- file main
        offer shop(0, 0) [@offer]
        == shop(z: int, y: int)
        * Pay {z} with {y} [@pay]
            : Paid. [@paid]
            : Gave {z} and {y}. [@gave]
        --- play
        again menu Pay 1 with 10
    ",
    );
    play(
        r"
        call pay(1, 10) [@call]
        == pay(tip: int, price: int)
        : Paid. [@paid]
        : Gave. [@gave]
        --- play
        : Paid.
        > edit tip: int, price: int => extra: int, cost: int
        > edit : Gave. => : Gave {extra} and {cost}.
        : Gave 1 and 10.
    ",
    );
}

#[test]
fn the_data_of_an_open_menu_follows_a_renamed_variant() {
    play(
        r#"
        enum Clue: ash, glove
        * Take [for clue in all(Clue)] [#icon: {clue}] [@take]
        --- play
        menu Take [#icon: "ash"] | Take [#icon: "glove"]
        > edit ash, glove => soot, glove [was ash as soot]
        again menu Take [#icon: "soot"] | Take [#icon: "glove"]
    "#,
    );
}

#[test]
fn a_for_comes_to_a_spent_once_and_goes_from_it() {
    for once in ["once", "once per npc", "once per game"] {
        play(&format!(
            r"
            : Gift. [{once}] [@gift]
            : Done. [@done]
            --- play
            : Gift.
            : Done.
            > edit : Gift. => : Gift. [for n in range(1, 2)]
            note main.wag:1 was spent before it had a `[for]`
            > start
            : Gift.
            : Gift.
            : Done.
            > edit [for n in range(1, 2)] =>
            > start
            : Done.
            "
        ));
    }
}

#[test]
fn spent_items_outlive_a_change_of_scope_or_row() {
    play(
        r"
        global most = 1
        : Gift {n}. [for n in range(1, most)] [once] [@gift]
        --- play
        > start main npc=Ann
        : Gift 1.
        end
        > edit [once] => [once per npc]
        > set most = 2
        > start main npc=Bo
        : Gift 2.
        end
        > start main npc=Ann
        : Gift 2.
        > edit [once per npc] => [once per game]
        > set most = 3
        > start main npc=Cy
        : Gift 3.
        end
        > edit : Gift {n}. [for n in range(1, most)] [once per game] [@gift] => if true [for n in range(1, most)] [once] [@all]\n    : Gift {n}. [@gift]
        > set most = 4
        > start
        : Gift 4.
        end
    ",
    );
}

#[test]
fn items_that_were_spent_per_game_stay_so_in_each_use() {
    play(
        r"
        use gifts as near
        use gifts as far
        global most = 1
        call near
        call far
        --- file gifts
        : Gift {n}. [for n in range(1, most)] [once per game] [@gift]
        --- play
        : Gift 1.
        end
        > edit [once per game] => [once]
        > set most = 2
        > start
        : Gift 2.
        : Gift 2.
        end
        > edit [once] => [once per game]
        > start
        end
    ",
    );
}

#[test]
fn an_open_menu_keeps_its_items_arguments_and_data() {
    play(
        r#"
        enum Item: badge, ledger, key
        query price(n: int) -> int
        * Show {item} [for item in all(Item)] [@show]
        offer ware(price(1)) [@offer]
        == ware(cost: int)
        * Pay {cost} [#cost: {cost}] [@pay]
            : Paid. [@paid]
        --- play
        ask price(1)
        > answer 5
        menu Show badge | Show ledger | Show key | Pay 5 [#cost: 5]
        --- file main
        enum Item: key, badge
        query price(n: int) -> int
        * Show {thing} [for thing in list(key)] [@show]
        offer ware(price(2), 3) [@offer]
        == ware(due: int, tip: int)
        * Pay {due} [#cost: {due}] [#tip: {tip}] [#tax: {price(3)}] [@pay]
            : Paid {due + tip}. [@paid]
        --- play
        note the choice at main.wag:3 has lost "ledger"
        note the data `tax` at main.wag
        again menu Show badge | Show key | Pay 5 [#cost: 5] [#tip: 3]
    "#,
    );
}

#[test]
fn a_choice_of_an_open_menu_gains_and_loses_a_for() {
    play(
        r"
        query stock() -> list of int
        * Buy [@buy]
        * Leave [@leave]
        --- play
        menu Buy | Leave
        > edit * Buy => * Buy {n} [for n in range(1, 2)]
        again menu Buy 1 | Buy 2 | Leave
        > edit * Buy {n} [for n in range(1, 2)] => * Buy
        again menu Buy | Leave
        > edit * Buy => * Buy {n} [for n in stock()]
        note the choice at main.wag:2 has gained or lost a `[for]`
        again menu Leave
    ",
    );
}

/// A game that has answered each query but the last, or else stands at its first other event.
fn played(story: &Story, answers: usize) -> Game {
    let mut game = Game::started(story, 1, Mode::Plainly);
    let (talk, world) = game.talk();
    for _ in 0..answers {
        if !matches!(talk.next(world).unwrap(), Event::Query(_)) {
            return game;
        }
        talk.answer(true).unwrap();
    }
    talk.next(world).unwrap();
    game
}

#[test]
fn saving_and_loading_take_room_and_time_in_step_with_the_items() {
    let cases = [
        (
            2_000,
            "offer shop(range(1, §))\n== shop(all: list of int)\n* Buy {n} [for n in all] [#n: {n}]",
        ),
        (2_000, "query has(n: int) -> bool\n* Buy {n} [for n in range(0, §)] [if has(n)]"),
        (100_000, "global all = list(0)\nset all = range(1, §)\n: {n} [for n in all]"),
    ];
    for (most, script) in cases {
        let [small, large] = [most / 10, most].map(|count| {
            let story = Project::of(&script.replace('§', &count.to_string())).story();
            let game = played(&story, count);
            let once = || {
                let bytes = game.save().to_bytes();
                let mut loaded = Save::from_bytes(&bytes).unwrap().load(&story);
                assert_eq!(loaded.notes, [""; 0]);
                let talk = &mut loaded.talks[0].1;
                if talk.answer(true).is_ok() {
                    let Ok(Event::Menu(menu)) = talk.next(&mut loaded.world) else { panic!() };
                    assert_eq!(menu.choices().count(), count + 1);
                }
                bytes.len()
            };
            // Both sizes do the same work in all, so a busy machine slows them alike.
            let batch = |_| {
                let (start, len) =
                    (Instant::now(), (0..most / count).map(|_| once()).sum::<usize>());
                (start.elapsed(), len)
            };
            (0..3).map(batch).min().unwrap()
        });
        println!("{small:?} and {large:?} for {script:?}");
        assert!(
            2 * large.1 < 3 * small.1 && large.0 < 5 * small.0,
            "{small:?} {large:?}: {script}"
        );
    }
}

const LOOP: &str = "global none: list of int = list()
temp few = none
set few -= 9
: {n} {count(few)} [for n in range(1, 3)] [@loop]
: Done. [@done]";

fn as_json(story: &Story) -> Json {
    let mut json: Json = serde_json::from_str(&played(story, 0).save().to_json()).unwrap();
    json.as_object_mut().unwrap().remove("checksum");
    json
}

#[test]
fn json_shows_lists_and_loops_as_they_are() {
    let json = as_json(&Project::of(LOOP).story());
    let level = &json["talks"][0]["stack"][0];
    assert_eq!(json["world"][0]["variables"], json!({"none": []}));
    assert_eq!(level["temps"], json!({"few": []}));
    let shown = ["row", "name", "item", "rest"].map(|key| level["loops"][0][key].clone());
    assert_eq!(shown, [json!("main@loop"), json!("n"), json!(1), json!([2, 3])]);
}

#[test]
fn forged_values_and_loops_give_an_error_or_a_note() {
    let story = Project::of(LOOP).story();
    let nested = |wrap: fn(Json) -> Json| (0..60).fold(json!(1), |inner, _| wrap(inner));
    let level = "/talks/0/stack/0";
    for (place, forged, told) in [
        ("/temps/few", nested(|it| json!(["a", "b", it])), "nest too deep"),
        (
            "/temps/few",
            (0..30)
                .fold(json!(1), |it, _| json!({"phrase": "", "text": "", "given": [["n", [it]]]})),
            "nest too deep",
        ),
        ("/temps/few", json!([[1]]), "must now be"),
        ("/temps/few", json!(vec![1; chinwag::view::MAX_ITEMS + 1]), "at most"),
        ("/loops/0/rest", json!([2, [3], "four"]), "has lost"),
        ("/loops", json!([]), "does not tell which `n`"),
        ("/at/0", json!("main@done"), "no longer in the `[for]`"),
    ] {
        let mut json = as_json(&story);
        *json.pointer_mut(&format!("{level}{place}")).unwrap() = forged;
        let said = Save::from_json(&json.to_string()).map_or_else(
            |error| error.to_string(),
            |save| {
                let mut loaded = save.load(&story);
                let (talk, world) = (&mut loaded.talks[0].1, &mut loaded.world);
                let ends = (0..9).any(|_| matches!(talk.next(world), Ok(Event::End(_)) | Err(_)));
                assert!(ends, "{place}");
                loaded.notes.join("\n")
            },
        );
        assert!(said.contains(told) && said.len() < 400, "{place}: {said}");
    }
}
