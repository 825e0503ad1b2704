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

/// Each section and variable, with the first words that follow it.
fn names(rules: Rules, script: Input) -> Vec<String> {
    let imported = import(rules, &[script]);
    let rows = imported.sources[0].file.text.lines().skip_while(|row| *row != "== killed").skip(1);
    let name = |row: &str| {
        let rest = ["== ", "var ", "A: "].iter().find_map(|mark| row.strip_prefix(mark))?;
        rest.split([' ', ':']).next().map(str::to_owned)
    };
    rows.filter_map(name).collect()
}

fn two_pages(keys: &str, says: &str) -> String {
    let page =
        |number| format!("page {{ name = \"A\"; dialog = \"{says}{number}\"; {} }}", link(2));
    format!("conversation {{ {keys} {} {} }}\n", page(1), page(2))
}

/// Saves and translations know rows by these names, which are those of 0.1.
#[test]
fn a_later_conversation_takes_no_name_from_an_earlier() {
    for keys in [["id = 1;", "id = 2;"], ["", ""]] {
        let [north, south] = keys.map(|id| format!("actor = \"Guard\"; {id}"));
        let script = gzsdf(&(two_pages(&north, "n") + &two_pages(&south, "s")));
        assert_eq!(
            names(GZDOOM, script.clone()).join(" "),
            "Guard Guard_page Guard_1 n1 Guard_2_2 n2 Guard_2 Guard_2_page Guard_2_1 s1 Guard_2_2_2 s2"
        );
        assert_eq!(said(game(GZDOOM, &[script]).talk("Guard")), "A: s1");
    }
    let script = gzsdf(&(two_pages("id = 1;", "n") + &two_pages("id = 1;", "s")));
    assert_eq!(names(GZDOOM, script)[..4], ["id_1", "id_1_page", "id_1_1", "n1"]);

    let script = usdf(&(two_pages("actor = 6;", "n") + &two_pages("actor = 6;", "s")));
    assert_eq!(
        names(VANILLA, script).join(" "),
        "Peasant1 page page_1 n1 page_2 n2 Peasant1_later Peasant1_later_page page_3 s1 page_4 s2"
    );
}

#[test]
fn a_conversation_that_has_lost_its_actor_is_still_met_by_its_place() {
    let guard = |id: i32, says| talk(&format!("id = {id}; actor = \"Guard\";"), says);
    let mut game = game(GZDOOM, &[gzsdf(&(guard(1, "North") + &guard(2, "South")))]);
    let heard = ["DIALOG01.Guard", "DIALOG01.Guard_2", "A"].map(|who| said(game.talk(who)));
    assert_eq!(heard, ["A: North", "A: South", "A: North"]);
}
