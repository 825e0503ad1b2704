//! Which page is shown: links, item jumps, lookups and drops.

use super::*;

const MEDPATCH: &str = "ifitem { item = 125; }";

#[test]
fn each_npc_remembers_its_page() {
    let first =
        format!("{} choice {{ text = \"Later\"; nextpage = 3; closedialog = true; }}", link(2));
    let pages = [("One", &*first), ("Two", "choice { text = \"Stay\"; }"), ("Three", "")];
    for rules in [VANILLA, GZDOOM] {
        let mut game = game(rules, &[usdf(&conversation(6, &pages))]);
        game.talk_as("6", "ann");
        assert_eq!(said(game.pick(1)), "Person: Two");
        assert!(game.pick(1).is_empty());
        assert_eq!(said(game.talk_as("Peasant1", "bob")), "Person: One");
        assert!(game.pick(2).is_empty());
        assert_eq!(said(game.talk_as("peasant1", "ann")), "Person: Two");
        assert_eq!(said(game.talk_as("6", "bob")), "Person: Three");
    }
}

#[test]
fn goodbye_and_escape_change_nothing() {
    let script = conversation(6, &[("One", &link(2)), ("Two", "")]);
    for rules in [VANILLA, GZDOOM] {
        let mut game = game(rules, &[usdf(&script)]);
        game.talk("6");
        let before = game.host.clone();
        assert!(game.pick(2).is_empty());
        assert_eq!(said(game.talk("6")), "Person: One");
        assert!(game.escape().is_empty());
        assert_eq!(said(game.talk("6")), "Person: One");
        assert_eq!(game.host, before);
    }
}

#[test]
fn vanilla_counts_a_speakers_pages_and_gzdoom_takes_the_last_run() {
    let script = conversation(6, &[("Early", &link(2))])
        + &conversation(7, &[("Other", "")])
        + &conversation(6, &[("Late", "")]);
    let lump = [binary("SCRIPT01", &script)];
    let mut vanilla = game(VANILLA, &lump);
    assert_eq!(said(vanilla.talk("6")), "Person: Early");
    assert_eq!(said(vanilla.pick(1)), "Person: Late");
    assert_eq!(said(game(GZDOOM, &lump).talk("6")), "Person: Late");
    assert!(warnings(GZDOOM, &lump).iter().any(|it| it.contains("replaces this one")));
}

#[test]
fn gzdoom_spills_into_the_next_speaker_and_still_counts_from_its_own_root() {
    let script =
        conversation(43, &[("Mine", &link(2))]) + &conversation(7, &[("Theirs", &link(1))]);
    let mut game = game(GZDOOM, &[usdf(&script)]);
    game.talk("43");
    assert_eq!(said(game.pick(1)), "Rebel: Theirs");
    assert_eq!(said(game.pick(1)), "Rebel: Mine");
}

#[test]
fn vanilla_stores_the_page_in_a_byte() {
    let mut game = game(VANILLA, &[usdf(&conversation(6, &[("One", &link(258)), ("Two", "")]))]);
    game.talk("6");
    assert_eq!(said(game.pick(1)), "Person: Two");
}

#[test]
fn a_missing_page_is_script00s_in_vanilla_and_closes_in_gzdoom() {
    let common = conversation(1, &[("Default", "")]) + &conversation(6, &[("Common", &link(1))]);
    let map = conversation(7, &[("Seven", &link(9))]) + &conversation(6, &[("Six", &link(9))]);
    let lumps = [binary("SCRIPT01", &map), binary("SCRIPT00", &common)];
    let mut vanilla = game(VANILLA, &lumps);
    vanilla.talk("6");
    assert_eq!(said(vanilla.pick(1)), "Person: Common");
    assert_eq!(said(vanilla.pick(1)), "Person: Six");
    vanilla.talk("7");
    assert_eq!(said(vanilla.pick(1)), "Person: Default");

    let mut gzdoom = game(GZDOOM, &lumps);
    gzdoom.talk("6");
    assert!(gzdoom.pick(1).is_empty());
    assert_eq!(said(gzdoom.talk("6")), "Person: Six");
}

#[test]
fn an_actor_is_looked_up_in_the_map_then_script00_then_the_fallback() {
    let common = conversation(1, &[("Default", "")])
        + &conversation(6, &[("Hidden", "")])
        + &conversation(43, &[("Common", &link(2)), ("Second", "")]);
    let lumps = [binary("SCRIPT00", &common), binary("SCRIPT01", &conversation(6, &[("Map", "")]))];
    for (rules, second, stranger) in
        [(VANILLA, "Rebel: Common", "Templar: Default"), (GZDOOM, "Rebel: Second", "")]
    {
        let mut game = game(rules, &lumps);
        assert_eq!(said(game.talk("6")), "Person: Map");
        assert_eq!(said(game.talk("script01.Rebel1")), "Rebel: Common");
        assert_eq!(said(game.pick(1)), second);
        assert_eq!(said(game.talk("Templar")), stranger);
        assert_eq!(game.host.meet(game.world.story(), "Tempar"), None);
    }
}

#[test]
fn a_later_conversation_overrides_an_included_one() {
    let talk = |id, says| format!("conversation {{ id = {id}; page {{ dialog = \"{says}\"; }} }}");
    let base = text("BASE", "GZDoom", &(talk(10, "Old") + &talk(11, "Kept")));
    let mut game =
        game(GZDOOM, &[gzsdf(&format!("include = \"BASE\"; {}", talk(10, "New"))), base]);
    assert_eq!(said(game.talk("dialog01.10")), "Person: New");
    assert_eq!(said(game.talk("dialog01.11")), "Person: Kept");
}

#[test]
fn item_jumps_chain_and_are_not_remembered() {
    let [first, second] =
        [format!("link = 2; {MEDPATCH}"), "link = 3; ifitem { item = 133; }".into()];
    let script = conversation(6, &[("One", &first), ("Two", &second), ("Three", "")]);
    for rules in [VANILLA, GZDOOM] {
        let mut game = game(rules, &[usdf(&script)]).holding(&[("MedPatch", 1), ("BaseKey", 1)]);
        assert_eq!(said(game.talk("6")), "Person: Three");
        game.host.set_count("BaseKey", 0);
        assert_eq!(said(game.talk("6")), "Person: Two");
        game.host.set_count("MedPatch", 0);
        assert_eq!(said(game.talk("6")), "Person: One");
    }
}

#[test]
fn what_makes_a_jump_differs() {
    for (checks, vanilla, gzdoom) in [
        ("", true, false),
        ("ifitem { item = 0; } ifitem { item = 125; }", true, false),
        ("ifitem { item = 125; } ifitem { item = -1; }", false, true),
        ("ifitem { item = 125; } ifitem { item = 9000; }", false, true),
        ("ifitem { item = 125; } ifitem { item = 126; }", false, false),
        ("ifitem { item = 188; }", false, true),
        ("ifitem { item = 179; }", false, true),
        ("ifitem { item = 197; }", true, true),
        ("ifitem { item = 198; }", false, false),
        ("ifitem { item = 314; }", true, true),
    ] {
        let script = conversation(6, &[("Stay", &format!("link = 2; {checks}")), ("Jump", "")]);
        let held = [("125", 1), ("188", 1), ("179", 9), ("Sigil", 2), ("QuestItem3", 1)];
        for (rules, jumps) in [(VANILLA, vanilla), (GZDOOM, gzdoom)] {
            let shown = said(game(rules, &[usdf(&script)]).holding(&held).talk("6"));
            assert_eq!(shown == "Person: Jump", jumps, "{rules:?}: {checks}");
        }
    }
}

#[test]
fn a_circle_of_jumps_is_told_and_does_not_hang() {
    let pages =
        [("One", "link = 2; ifitem { item = 126; }"), ("Two", &format!("link = 1; {MEDPATCH}"))];
    let script = [usdf(&conversation(6, &pages))];
    for rules in [VANILLA, GZDOOM] {
        let mut game = game(rules, &script).holding(&[("125", 1), ("126", 1)]);
        assert_eq!(said(game.talk("6")), "Person: Two");
        let told = "4: item jumps lead in a circle from here, which can hang the game";
        assert_eq!(warnings(rules, &script), [told]);
    }
    let own = [usdf(&conversation(6, &[("One", "link = 1;")]))];
    assert_eq!(said(game(VANILLA, &own).talk("6")), "Person: One");
}

#[test]
fn page_names_ignore_case_and_a_missing_one_closes() {
    let script = [gzsdf(
        r#"conversation { id = 1;
        page { dialog = "One"; choice { text = "A"; nextpage = "SHOP"; }
            choice { text = "B"; nextpage = "shpo"; }
            choice { text = "C"; nextpage = 7; } }
        page { pagename = "Shop"; dialog = "First"; }
        page { pagename = "shop"; dialog = "Second"; } }"#,
    )];
    let mut game = game(GZDOOM, &script);
    game.talk("1");
    assert!(game.pick(2).is_empty());
    game.talk("1");
    assert_eq!(said(game.pick(1)), "Person: First");
    assert_eq!(
        warnings(GZDOOM, &script),
        [
            "4: no page of this conversation is named `shpo`",
            "5: there is no page 7: this speaker's last page is 3",
            "7: an earlier page is also named `shop`, and gets the links",
        ]
    );
}

#[test]
fn the_drop_comes_from_the_remembered_page() {
    let first = format!("link = 3; {MEDPATCH} {}", link(2));
    let pages = [("One", &*first), ("Two", "drop = 137;"), ("Three", "drop = 171;")];
    for rules in [VANILLA, GZDOOM] {
        let mut game = game(rules, &[usdf(&conversation(43, &pages))]).holding(&[("125", 1)]);
        assert_eq!(said(game.talk("43")), "Rebel: Three");
        assert_eq!(game.kill(), ["(drops ClipOfBullets)"]);
        game.host.set_count("125", 0);
        game.talk("43");
        game.pick(1);
        assert_eq!(game.kill(), ["(drops PrisonKey)"]);
    }
}

#[test]
fn an_unknown_drop_is_the_class_default_and_a_negative_one_nothing_in_vanilla() {
    let usual = "(drops ClipOfBullets)";
    for (rules, drop, dropped) in [(GZDOOM, 9000, usual), (GZDOOM, -1, usual), (VANILLA, -1, "")] {
        let mut game =
            game(rules, &[usdf(&conversation(43, &[("Hi", &format!("drop = {drop};"))]))]);
        game.talk("43");
        assert_eq!(said(game.kill()), dropped);
    }
}
