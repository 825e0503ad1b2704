//! Choices: which are offered, their costs and gifts, the log, and the merchants.

use super::*;

const ENOUGH: &str = ": You have enough of that already.";

fn shop(actor: i32, keys: &str) -> Input {
    let choice = format!(
        "choice {{ text = \"Buy\"; yesmessage = \"Yes\"; nomessage = \"No\"; nextpage = 2; {keys} }}"
    );
    usdf(&conversation(actor, &[("One", &choice), ("Two", "")]))
}

fn cost(item: i32, amount: i32) -> String {
    format!("cost {{ item = {item}; amount = {amount}; }}")
}

/// What picking the choice leads to, by vanilla's rules and by GZDoom's.
fn deal(keys: &str, held: &[(&str, i64)]) -> [String; 2] {
    [VANILLA, GZDOOM].map(|rules| {
        let mut game = game(rules, &[shop(6, keys)]).holding(held);
        game.talk("6");
        said(game.pick(1)).replace("Person: ", "")
    })
}

#[test]
fn a_deal_checks_then_gives_then_takes() {
    let keys = format!("giveitem = 125; {} {}", cost(168, 10), cost(175, 1));
    let done = "(MedPatch +1, now 1) / (Coin -10, now 5) / (Ear -1, now 0) / : Yes / Two";
    assert_eq!(deal(&keys, &[("Coin", 15), ("Ear", 1)]), [done; 2]);
    assert_eq!(deal(&keys, &[("Coin", 15)]), [": No"; 2]);
}

#[test]
fn a_failed_cost_leaves_the_page() {
    for rules in [VANILLA, GZDOOM] {
        let mut game = game(rules, &[shop(6, &cost(168, 1))]);
        game.talk("6");
        game.pick(1);
        assert_eq!(said(game.talk("6")), "Person: One");
    }
}

#[test]
fn keys_quest_flags_and_the_sigil_are_never_taken() {
    let keys = [cost(133, 1), cost(312, 1), cost(196, 1)].concat();
    assert_eq!(deal(&keys, &[("BaseKey", 1), ("QuestItem1", 1), ("Sigil", 1)]), [": Yes / Two"; 2]);
}

#[test]
fn vanilla_counts_a_quest_flag_as_its_bit() {
    assert_eq!(deal(&cost(314, 4), &[("QuestItem3", 1)]), [": Yes / Two", ": No"]);
    assert_eq!(deal(&cost(314, 5), &[("QuestItem3", 1)]), [": No"; 2]);
}

#[test]
fn an_amount_of_no_item_fails_only_in_vanilla() {
    assert_eq!(deal(&cost(0, 5), &[]), [": No", ": Yes / Two"]);
    assert_eq!(deal(&cost(-1, 5), &[]), [": No", ": Yes / Two"]);
}

#[test]
fn a_negative_amount_is_free_in_vanilla_and_needs_one_in_gzdoom() {
    assert_eq!(deal(&cost(168, -3), &[]), [": Yes / Two", ": No"]);
    let paid = "(Coin -3, now 2) / : Yes / Two";
    assert_eq!(deal(&cost(168, -3), &[("Coin", 5)]), [": Yes / Two", paid]);
}

#[test]
fn a_cost_that_vanilla_never_asks_for_is_a_warning() {
    let gate = [shop(6, "cost { item = 133; } cost { item = -1; amount = -1; }")];
    let free = "3: in vanilla Strife, a cost with no amount, or one below 0, is always met";
    assert_eq!(warnings(VANILLA, &gate), [free]);
    assert!(warnings(GZDOOM, &[shop(6, "cost { item = 133; }")]).is_empty());
}

#[test]
fn only_vanilla_logs_a_failure_and_gzdoom_says_no_only_for_a_real_first_cost() {
    let keys = format!("log = \"LOG7\"; {}", cost(168, 1));
    assert_eq!(deal(&keys, &[]), ["(log: LOG7, voice VOC7) / : No", ": No"]);
    assert_eq!(deal(&[cost(0, 0), cost(168, 1)].concat(), &[]), [": No", ""]);
}

#[test]
fn a_refused_gift_is_not_paid_for_but_logs_and_links() {
    let keys = format!("giveitem = 188; log = \"LOG7\"; {}", cost(168, 1));
    let refused =
        |log| format!("(AssaultGun is refused) / (log: {log}, voice VOC7) / {ENOUGH} / Two");
    let expected = [refused("LOG7"), refused("$TXT_LOGTEXT7 or LOG7")];
    assert_eq!(deal(&keys, &[("Coin", 1), ("AssaultGun", 1)]), expected);
}

#[test]
fn what_is_refused_differs() {
    for (gift, held, expected) in [
        (125, &[("MedPatch", 20)][..], [true, true]),
        (180, &[("ClipOfBullets", 250)], [true, true]),
        (180, &[("ClipOfBullets", 250), ("AmmoSatchel", 1)], [false, false]),
        (129, &[("MetalArmor", 3), ("Armor", 1)], [false, true]),
        (300, &[("Info", 100)], [false, true]),
        (312, &[("QuestItem1", 1)], [false, true]),
        (171, &[("Coin", 9000)], [false, false]),
        (202, &[], [false, true]),
    ] {
        let refused = deal(&format!("giveitem = {gift};"), held).map(|it| it.contains(ENOUGH));
        assert_eq!(refused, expected, "item {gift}");
    }
}

#[test]
fn a_special_runs_after_a_refusal_and_then_charges() {
    let keys = format!("giveitem = 188; special = 80; arg0 = 12; arg2 = -1; {}", cost(168, 1));
    assert_eq!(
        deal(&keys, &[("Coin", 1), ("AssaultGun", 1)])[1],
        "(AssaultGun is refused) / (special 80(12, 0, -1, 0, 0)) / (Coin -1, now 0) / : Yes / Two"
    );
}

#[test]
fn the_price_needs_displaycost_in_gzdoom() {
    let label = |rules, keys: String| offered(game(rules, &[shop(6, &keys)]).talk("6"));
    assert_eq!(label(VANILLA, cost(175, 3)), "Buy for 3");
    assert_eq!(label(GZDOOM, cost(175, 3)), "Buy");
    assert_eq!(label(GZDOOM, cost(175, 3) + "displaycost = true;"), "Buy for 3");
    assert_eq!(label(GZDOOM, cost(175, -3) + "displaycost = true;"), "Buy");
    assert_eq!(label(VANILLA, cost(175, 0) + &cost(168, 3)), "Buy");
}

#[test]
fn vanillas_choices_end_at_gift_0_and_gzdoom_wants_text() {
    let choices = r#"choice { text = "A"; } choice { text = ""; nextpage = 1; }
        choice { text = "C"; giveitem = 0; } choice { text = "D"; }"#;
    let script = [usdf(&conversation(6, &[("Hi", choices)]))];
    assert_eq!(offered(game(VANILLA, &script).talk("6")), "A | ");
    assert_eq!(offered(game(GZDOOM, &script).talk("6")), "A | C | D");
    assert_eq!(warnings(VANILLA, &script), ["4: this choice is never offered"; 2]);
}

#[test]
fn require_and_exclude_hide_choices_in_gzdoom() {
    let script = [gzsdf(
        r#"conversation { actor = "Smith"; page { dialog = "Hi";
        choice { text = "Two"; require { item = "Gem"; amount = 2; } }
        choice { text = "None"; exclude { item = "GEM"; } exclude { item = "Ear"; } }
        choice { text = "Never"; exclude { item = "Gem"; amount = 0; } }
        choice { text = "Always"; } } }"#,
    )];
    let menu = |rules, held| offered(game(rules, &script).holding(&[held]).talk("smith"));
    assert_eq!(menu(GZDOOM, ("gem", 0)), "None | Always");
    assert_eq!(menu(GZDOOM, ("Ear", 1)), "Always");
    assert_eq!(menu(GZDOOM, ("gem", 2)), "Two | Always");
    assert_eq!(menu(VANILLA, ("gem", 0)), "Two | None | Never | Always");
}

#[test]
fn merchants_greet_agree_and_refuse() {
    let (greet, yes, no) = ("(merchant: greet)", "(merchant: yes)", "(merchant: no)");
    let paid = format!("{yes} / (Coin -1, now 0) / : Yes");
    let mut vanilla = game(VANILLA, &[shop(5, &cost(168, 1))]);
    assert_eq!(said(vanilla.talk("Medic")), format!("{greet} / Medic: One"));
    assert_eq!(vanilla.pick(1), [": No", no]);
    vanilla.talk("Medic");
    assert_eq!(vanilla.escape(), [no]);
    vanilla.host.set_count("Coin", 1);
    vanilla.talk("Medic");
    assert_eq!(said(vanilla.pick(1)), format!("{paid} / {greet} / Medic: Two"));
    assert_eq!(vanilla.pick(1), [no]);

    let mut gzdoom = game(GZDOOM, &[shop(5, &cost(168, 1))]);
    assert_eq!(said(gzdoom.talk("Medic")), format!("{greet} / Medic: One"));
    assert_eq!(gzdoom.pick(1), [no, ": No"]);
    gzdoom.host.set_count("Coin", 1);
    gzdoom.talk("Medic");
    assert_eq!(said(gzdoom.pick(1)), format!("{paid} / Medic: Two"));
    assert!(gzdoom.escape().is_empty());
}

#[test]
fn the_slideshow_closes_the_talk() {
    assert_eq!(deal("giveitem = 343;", &[]), ["(the slideshow starts) / : Yes"; 2]);
}

#[test]
fn a_save_holds_the_host() {
    let mut game = game(VANILLA, &[shop(6, "")]).holding(&[("Coin", 7)]);
    game.talk("6");
    game.host.store(&mut game.world).unwrap();
    let bytes = chinwag::Save::new(&game.world, []).unwrap().to_bytes();
    let loaded = chinwag::Save::from_bytes(&bytes).unwrap().load(game.world.story());
    assert_eq!(strife::host::Host::stored(&loaded.world).unwrap(), Some(game.host));
}

#[test]
fn a_refusal_that_can_never_show_is_a_warning() {
    for keys in [[cost(-1, 0), cost(168, 1)].concat(), [cost(0, 0), cost(168, 1)].concat()] {
        let script = [shop(6, &keys)];
        assert_eq!(warnings(GZDOOM, &script), ["3: this choice's `nomessage` can never show"]);
        assert_eq!(warnings(VANILLA, &script), [""; 0]);
    }
    let filled = usdf(&conversation(6, &[("Hi", "choice { text = \"A\"; nomessage = \"-\"; }")]));
    assert_eq!(warnings(VANILLA, &[filled]), [""; 0]);
    for rules in [VANILLA, GZDOOM] {
        assert_eq!(
            warnings(rules, &[shop(6, "")]),
            ["3: this choice's `nomessage` can never show"]
        );
    }
}

#[test]
fn the_class_none_is_no_item() {
    let script = [gzsdf(
        r#"conversation { actor = "Rebel1"; page { dialog = "Hi"; drop = "NONE"; choice { text = "A";
        giveitem = "None"; cost { item = "Coin"; amount = 1; } cost { item = "none"; } } } }"#,
    )];
    let mut game = game(GZDOOM, &script).holding(&[("Coin", 1)]);
    game.talk("Rebel1");
    assert_eq!(game.pick(1), ["(Coin -1, now 0)"]);
    assert_eq!(game.kill(), ["(drops ClipOfBullets)"]);
}
