//! Who gets which conversation, and who will not talk.

use super::*;

fn talk(keys: &str, says: &str) -> String {
    format!("conversation {{ {keys} page {{ name = \"A\"; dialog = \"{says}\"; }} }}\n")
}

#[test]
fn a_redefined_actor_takes_the_later_conversation() {
    let numbered = conversation(6, &[("Old", "")]) + &conversation(6, &[("New", &link(1))]);
    let named = talk("actor = \"Peasant1\";", "Old") + &conversation(6, &[("New", &link(1))]);
    let named = named.replace("actor = 6", "actor = \"PEASANT1\"");
    for script in [[usdf(&numbered)], [gzsdf(&named)]] {
        for rules in [VANILLA, GZDOOM] {
            let mut game = game(rules, &script);
            for who in ["6", "Peasant1", &script[0].path] {
                assert_eq!(said(game.talk(who)), "Person: New");
                assert_eq!(said(game.pick(1)), "Person: New");
            }
            let told = "2: a later conversation for `Peasant1` replaces this one";
            assert_eq!(warnings(rules, &script), [told]);
        }
    }
}

#[test]
fn an_include_replaces_what_stands_above_it_and_no_more() {
    let smith = |says| talk("actor = \"Smith\";", says);
    for (own, wanted) in [
        (smith("Own") + "include = \"A\";", "A: Base"),
        (format!("include = \"A\"; {}", smith("Own")), "A: Own"),
    ] {
        let mut game = game(GZDOOM, &[text("A", "ZDoom", &smith("Base")), gzsdf(&own)]);
        assert_eq!(["Smith", "DIALOG01.Smith"].map(|who| said(game.talk(who))), [wanted; 2]);
    }
}

#[test]
fn a_conversation_with_its_own_id_is_not_replaced() {
    let guard = |id: i32, says| talk(&format!("id = {id}; actor = \"Guard\";"), says);
    let script = [gzsdf(&(guard(1, "North") + &guard(2, "South")))];
    assert_eq!(warnings(GZDOOM, &script), [""; 0]);
    let mut game = game(GZDOOM, &script);
    let heard = ["1", "2", "Guard"].map(|who| said(game.talk(who)));
    assert_eq!(heard, ["A: North", "A: South", "A: South"]);

    let script = [gzsdf(&(guard(1, "North") + &talk("id = 1;", "South")))];
    assert_eq!(warnings(GZDOOM, &script), ["2: a later conversation takes `id 1` from this one"]);
}

#[test]
fn actors_that_start_in_combat_do_not_talk() {
    let reaver = [usdf(&conversation(52, &[("Hi", "")]))];
    for rules in [VANILLA, GZDOOM] {
        assert_eq!(warnings(rules, &reaver), ["2: `Reaver` will not talk"]);
        assert!(game(rules, &reaver).talk("Reaver").is_empty());
    }
    let dropping = [usdf(&conversation(52, &[("Hi", "drop = 137;")]))];
    assert_eq!(warnings(VANILLA, &dropping), [""; 0]);
    let mut killer = game(VANILLA, &dropping);
    killer.talk("Reaver");
    assert_eq!(killer.kill(), ["(drops PrisonKey)"]);

    let mut game = game(VANILLA, &[binary("SCRIPT00", &conversation(0, &[("Anyone", "")]))]);
    assert_eq!(["Templar", "Crusader"].map(|who| said(game.talk(who))), ["Templar: Anyone", ""]);
}
