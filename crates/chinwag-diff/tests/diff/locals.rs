//! What is foretold of edits to temps, `[for]`s, offers and collections.

use crate::logic::SHOP;
use crate::saves::foretells;

#[test]
fn a_talk_with_temps_items_and_arguments_loses_nothing_by_a_new_line() {
    foretells(SHOP, SHOP, &[]);
    let mut new = SHOP.to_owned();
    for id in ["hello", "hm", "one", "roll", "thanks"] {
        let indent = if ["hello", "roll"].contains(&id) { "" } else { "    " };
        new = new.replace(&format!("[@{id}]"), &format!("[@{id}]\n{indent}A: New. [@new_{id}]"));
    }
    foretells(SHOP, &new, &[]);
    foretells(SHOP, &SHOP.replace("ledger, ticket", "ticket, rope, ledger"), &[]);
}

#[test]
fn a_variant_that_is_gone_is_lost_from_sets_temps_and_spent_items() {
    let renamed = |old: &str, pattern| {
        let old = format!("enum Item: badge, ticket / {old}");
        foretells(&old, &old.replace("badge, ticket", "badge, stub"), &[pattern]);
        foretells(&old, &old.replace("badge, ticket", "badge, stub [was ticket as stub]"), &[]);
    };
    renamed(
        "global bag: set of Item = set()",
        "variable…with \"ticket\"…`[was ticket as new_name]`",
    );
    renamed("global log: list of Item = list()", "variable…with \"ticket\"");
    renamed("temp it = random(all(Item)) / A: Hm. [@a] / A: {it}. [@b]", "place…`A: Hm.`…ticket");
    let old = "enum Item: badge, ticket / set n += 1 [for it in all(Item)] [once] [@a] / var n = 0";
    foretells(old, &old.replace(", ticket", ""), &["mark…an item…\"ticket\""]);
}

#[test]
fn a_temp_that_is_retyped_or_new_is_lost() {
    let old = "temp n = 1 / A: Hm. [@a] / A: {n}. [@b]";
    foretells(
        old,
        &old.replace("n = 1", "n = if rich() then \"x\" else \"y\""),
        &["place…`A: Hm.`…`n`"],
    );
    foretells(
        "A: Hm. [@a] / A: So. [@b]",
        "temp n = rich() / A: Hm. [@a] / A: So, {n}. [@b]",
        &["place…`A: Hm.`…`n`"],
    );
    foretells(old, "A: Hm. [@a] / temp n = 1 / A: {n}. [@b]", &[]);
}

#[test]
fn a_row_that_is_newly_in_a_for_has_no_item() {
    let old = "A: One. [@a] /     A: Two. [@b]";
    foretells(old, &old.replace("[@a]", "[@a] [for n in range(1, 3)]"), &["place…`[for]`"]);
}

#[test]
fn a_once_that_gains_a_for_or_loses_its_row_is_forgotten() {
    let (one, each) = (
        "* Ask. [once] [@a] / * Go. [@b]",
        "* Ask. [once] [@a] [for n in range(1, 3)] / * Go. [@b]",
    );
    foretells(one, each, &["mark…`* Ask.`…with `[for]` beside it", "place…`[for]`"]);
    foretells(each, one, &[]);
    foretells(each, "* Go. [@b]", &["mark…forgets that it has spent `* Ask.`", "place"]);
}

#[test]
fn effects_cross_the_end_of_a_for() {
    let each = "A: One. [@a] [for n in range(1, 3)] /     A: Two. [@b]";
    let (above, below) = (format!("do give(1) [@g] / {each}"), format!("{each} / do give(1) [@g]"));
    foretells(&above, &below, &["repeat…or at 1 other place"]);
    foretells(&below, &above, &["skip…or at 1 other place"]);
}

#[test]
fn keeping_a_result_is_an_effect() {
    let (set, rest) =
        ("set n = call roll [@c]", "var n = 0 / == roll -> int / return random(1, 6)");
    let (above, below) =
        (format!("{set} / A: Hm. [@a] / {rest}"), format!("A: Hm. [@a] / {set} / {rest}"));
    foretells(&above, &below, &["repeat…`call roll`"]);
    foretells(&below, &above, &["skip…`call roll`"]);
}

#[test]
fn a_query_behind_a_function_or_a_for_is_a_place() {
    for row in ["end [if can(1)]", "end [for k in range(0, int(can(1)))] [if k > 5]"] {
        let head = "var n = 0 / let can(k: int) = k > 0 and rich()";
        let (old, new) =
            (format!("{head} / set n += 1 / {row}"), format!("{head} / {row} / set n += 1"));
        foretells(&old, &new, &["repeat…`end`…`set n`"]);
    }
}

#[test]
fn new_data_or_an_argument_that_only_the_game_knows_is_missing() {
    let old = "menu [#tone: {rich()}] / * Go. [@a]";
    foretells(old, &format!("{old} / A: New. [@b]"), &[]);
    foretells(old, &old.replace("[@a]", "[@a] [#dear: {rich()}]"), &["place…`dear`"]);
    let old = "A: Hm. [@a] / offer more [@o] / == more / * Go. [@b]";
    let new =
        old.replace("offer more", "offer more(rich())").replace("== more", "== more(is: bool)");
    foretells(old, &new, &["place…parameter `is`"]);
}
