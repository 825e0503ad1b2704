//! Rewards whose `[once]` has moved, gone, or taken the place of a flag.

use crate::saves::foretells;

#[test]
fn a_once_that_moves_onto_a_plain_set_pays_again() {
    let stories = [
        "var n = 0 / A: Gift. ONCE [@a] /     set n += 5",
        "var n = 0 / call gift ONCE [@c] / == gift / set n += 5",
        "var n = 0 / call gift [@c] / == gift ONCE / set n += 5",
    ];
    for story in stories {
        let (old, bare) = (story.replace("ONCE", "[once]"), story.replace(" ONCE", ""));
        foretells(&old, &format!("{bare} [once] [@s]"), &["repeat…`set n`…keep the `[once]` on"]);
        foretells(&old, &format!("{old} [once] [@s]"), &[]);
        let sent = |it: &str| it.replace("set n += 5", "do give(5) [@g]");
        foretells(&sent(&old), &format!("{} [once]", sent(&bare)), &[]);
    }
}

#[test]
fn a_once_in_the_place_of_a_flag_pays_again() {
    let gift = |test: &str| {
        format!("var got = false / if {test} /     do give(1) [@g] /     set got = true")
    };
    let loss = "repeat…`do give`…keep the condition of old a.wag:4";
    foretells(&gift("not got"), &gift("true [once] [@i]"), &[loss]);
    foretells(&gift("visits(start) == 1"), &gift("true [once] [@i]"), &[loss, "repeat…`set got`"]);
    foretells(&gift("not got"), &gift("not got [once] [@i]"), &[]);
    let choice = |rule: &str| {
        format!("var got = false / * Gift? {rule} [@a] /     do give(1) [@g] /     set got = true")
    };
    foretells(&choice("[if not got]"), &choice("[once]"), &[]);
}

#[test]
fn an_effect_that_leaves_its_once_pays_again() {
    let old = "A: Hi. [once] [@a] /     do give(1) [@g]";
    let new = "A: Hi. [once] [@a] / do give(1) [@g]";
    foretells(old, new, &["repeat…`do give`…under none…`[once]` on the row itself"]);
    foretells(old, &format!("{new} [once]"), &[]);
    foretells(old, "A: Hi. [once] [@a] /     call pay [@c] / == pay / do give(1) [@g]", &[]);
}

#[test]
fn a_choice_that_jumps_back_may_move_behind_an_offer() {
    let choice = "* Cellar? [once] [@a] /     call cellar [@c] /     A: Wipe. [@w] /     -> start";
    let rest = "* Bye. [@b] /     end / -> start / == cellar / A: Dark. [@d] / set n += 1";
    let old = format!("var n = 0 / == start / {choice} / {rest}");
    let new = format!("var n = 0 / == start / offer more [@o] / {rest} / == more / {choice}");
    foretells(&old, &new, &[]);
    foretells(&old.replace(" [once]", ""), &new.replace(" [once]", ""), &[]);
}
