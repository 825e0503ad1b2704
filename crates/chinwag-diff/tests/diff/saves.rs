//! What is foretold of single edits. In a script, ` / ` begins a row and `--- name` a file.

use chinwag::Story;
use chinwag_compiler::{Source, compile};
use chinwag_diff::{Loss, save_losses};

pub fn story(scripts: &str) -> Story {
    let scripts =
        format!("a / command give(n: int) / query rich() -> bool / {scripts}").replace(" / ", "\n");
    let files = scripts.split("--- ").map(|file| file.split_once('\n').unwrap());
    let build = compile(
        files.map(|(name, text)| Source::new(name, format!("{text}\n"))).collect::<Vec<_>>(),
    );
    build.story.unwrap_or_else(|| panic!("{scripts}\n{:?}", build.diagnostics))
}

pub fn told(losses: Vec<Loss>) -> Vec<String> {
    losses.iter().map(|it| format!("{}: {} | {}", it.kind.word(), it.message, it.help)).collect()
}

/// Each loss must have all the parts of its pattern, which are set apart by `…`.
#[track_caller]
pub fn foretells(old: &str, new: &str, patterns: &[&str]) {
    let told = told(save_losses(&story(old), &story(new), false));
    let fits = |(loss, pattern): (&String, &&str)| pattern.split('…').all(|it| loss.contains(it));
    assert!(told.len() == patterns.len() && told.iter().zip(patterns).all(fits), "{told:#?}");
}

#[test]
fn additions_rewordings_and_new_conditions_lose_nothing() {
    let old = "var n = 0 / A: One. [@a] / set n += 1 / A: Two. [@b] / do give(1) [@g]";
    foretells(old, old, &[]);
    let new = "var n = 5 / var m = 0 / do give(9) [@h] / set n += 1 / A: Uno. [@a] / set n += 1 / \
               A: Two. [@b] [if rich()] / set n += 1 / end [if n > 9] / do give(2) [@g] / == more / A: New.";
    foretells(old, new, &[]);
}

#[test]
fn an_effect_that_crosses_a_line_is_repeated_or_skipped() {
    let (above, below) = ("do give(1) [@g] / A: Here. [@a]", "A: Here. [@a] / do give(1) [@g]");
    foretells(above, below, &["repeat…`A: Here.`…`do give` a second time…keep it before…[once]"]);
    foretells(below, above, &["skip…`A: Here.`…never plays `do give`…keep it after"]);
    let (above, below) =
        ("var n = 0 / set n += 1 / A: Here. [@a]", "var n = 0 / A: Here. [@a] / set n += 2");
    foretells(above, below, &["repeat…`set n`"]);
    foretells(below, above, &["skip…`set n`"]);
}

#[test]
fn the_advice_of_a_once_prevents_the_repeat() {
    let new = "A: Here. [@a] / do give(1) [@g] [once]";
    foretells("do give(1) [@g] / A: Here. [@a]", new, &[]);
}

#[test]
fn effects_that_change_places_where_no_talk_rests_lose_nothing() {
    let old = "var n = 0 / var m = 0 / A: One. [@a] / set n += 1 / set m += 1 / A: Two. [@b]";
    foretells(old, &old.replace("set n += 1 / set m += 1", "set m += 1 / set n += 1"), &[]);
}

#[test]
fn a_waiting_query_is_a_place() {
    let old = "var n = 0 / set n += 1 / end [if rich()]";
    foretells(old, "var n = 0 / end [if rich()] / set n += 1", &["repeat…`end`…`set n`"]);
}

#[test]
fn a_loop_hides_no_crossing_and_makes_none() {
    let hub = |buy: &str| {
        format!("var n = 0 / == hub / * Buy. [@buy] / {buy} /     -> hub / * Bye. [@bye]")
    };
    let (old, new) =
        (hub("    set n += 1 /     A: Here. [@a]"), hub("    A: Here. [@a] /     set n += 1"));
    foretells(&old, &new, &["repeat…`A: Here.`"]);
    let ring = |one: &str, two: &str| {
        format!(
            "var n = 0 / == one / A: One. [@a] / {one}-> two / == two / {two}A: Two. [@b] / -> one [if rich()]"
        )
    };
    foretells(&ring("set n += 1 / ", ""), &ring("", "set n += 1 / "), &[]);
}

#[test]
fn effects_cross_calls_and_jumps() {
    let old = "var n = 0 / set n += 1 / call chat [@c] / == chat / A: Hm. [@a]";
    let new = "var n = 0 / call chat [@c] / set n += 1 / == chat / A: Hm. [@a]";
    foretells(old, new, &["repeat…`A: Hm.`…`set n`"]);
    let chain = |first: &str, last: &str| {
        format!(
            "var n = 0 / {first}-> two / == two / A: Two. [@b] / -> three / == three / {last}end"
        )
    };
    foretells(&chain("", "set n += 1 / "), &chain("set n += 1 / ", ""), &["skip…`A: Two.`"]);
}

#[test]
fn a_section_that_is_called_twice_hides_nothing() {
    let twice = |body: &str| format!("var n = 0 / call pay [@p] / call pay [@q] / == pay / {body}");
    foretells(
        &twice("set n += 1 / A: Hm. [@a]"),
        &twice("A: Hm. [@a] / set n += 1"),
        &["repeat…`set n`"],
    );
    let rest = " / call pay [@q] / == pay / set n += 1";
    let old = format!("var n = 0 / call pay [@p] / A: Hm. [@a]{rest}");
    foretells(
        &old,
        &format!("var n = 0 / A: Hm. [@a] / call pay [@p]{rest}"),
        &["repeat…`call pay`"],
    );
}

#[test]
fn a_later_call_does_not_make_up_for_a_branch_that_a_talk_is_taken_from() {
    let twice = |one: &str, two: &str| {
        format!(
            "var n = 0 / call pay [@p] / call pay [@q] / == pay / if n > 0{one} /     A: Yes. [@y] / else{two} /     set n += 1"
        )
    };
    let line = " /     A: Hm. [@a]";
    foretells(&twice("", line), &twice(line, ""), &["skip…`A: Hm.`…`set n`"]);
}

#[test]
fn scenes_that_change_order_are_skipped_or_repeated() {
    let scenes = |first, after_b, after_c| {
        format!(
            "var n = 0 / -> {first} / == b / A: B. [@b] / {after_b} / == c / set n += 1 / {after_c}"
        )
    };
    foretells(&scenes("b", "-> c", "end"), &scenes("c", "end", "-> b"), &["skip…`A: B.`…`set n`"]);
}

#[test]
fn a_line_that_moves_away_takes_the_talk_from_its_effects() {
    let old = "var n = 0 / A: One. [@a] / set n += 1 / == other / A: Two. [@b]";
    foretells(
        old,
        "var n = 0 / set n += 1 / == other / A: Two. [@b] / A: One. [@a]",
        &["skip…`set n`"],
    );
}

#[test]
fn a_line_that_moves_to_another_choice_takes_the_talk_to_its_effects() {
    let menu = |one: &str, two: &str| {
        format!(
            "var n = 0 / * One. [@one]{one} / * Two. [@two]{two} /     set n += 1 /     do give(1) [@g]"
        )
    };
    let line = " /     A: Hm. [@a]";
    foretells(
        &menu(line, ""),
        &menu("", line),
        &["place…did not go…`do give`", "place…did not go…`set n`"],
    );
}

#[test]
fn a_way_out_that_moves_above_a_line_is_missed() {
    let (line, exit) = ("A: Hm. [@a] / ", "end [if n > 0] / ");
    let scene = |one, two| format!("var n = 0 / {one}{two}do give(1) [@g]");
    foretells(&scene(line, exit), &scene(exit, line), &["skip…never plays `end`"]);
    foretells(&scene(exit, line), &scene(line, exit), &[]);
}

#[test]
fn an_effect_that_moves_to_on_end_is_repeated() {
    let old = "var n = 0 / set n += 1 / A: One. [@a]";
    foretells(old, "var n = 0 / A: One. [@a] / on end /     set n += 1", &["repeat…`set n`"]);
}

#[test]
fn a_reward_under_another_once_is_paid_twice_or_never() {
    let gifts = |one: &str, two: &str| {
        format!("var n = 0 / == one / A: One. [once] [@a]{one} / == two / A: Two. [once] [@b]{two}")
    };
    let set = " /     set n += 1";
    foretells(
        &gifts(set, ""),
        &gifts("", set),
        &["repeat…has it again…`A: Two.`", "skip…spent `A: Two.`"],
    );
}

#[test]
fn variables_are_lost_with_advice_that_works() {
    let old = "global gold = 0 / var n = 0 / A: Hm. [@a]";
    foretells(old, &old.replace("gold", "coins"), &["variable…`gold`…`coins`…`[was gold]`"]);
    foretells(old, &old.replace("gold = 0", "coins = 0 [was gold]"), &[]);
    let moved = "global gold = 0 / A: Hm. [@a] / --- b / var m = 0";
    foretells(old, moved, &["variable…`a.n`…`m`…`[was a.n]`"]);
    foretells(old, &format!("{moved} [was a.n]"), &[]);
    foretells(old, &old.replace("n = 0", "n = 0 per npc"), &["variable…with no `per`…`per npc`"]);
    foretells(old, &old.replace("n = 0", "n = false"), &["variable…`a.n`…keep its type `int`"]);
    foretells(old, &old.replace("n = 0", "n = 0.5"), &[]);
    foretells("var n = 0 per talk / A: Hm. [@a]", "A: Hm. [@a]", &["variable…`a.n`"]);
}

#[test]
fn a_variant_or_section_that_a_variable_may_hold_is_missed() {
    let old = "enum Mood: calm, cross / var mood: Mood = calm / A: Hm. [@a]";
    foretells(old, &old.replace("calm, cross", "cross, calm"), &[]);
    foretells(old, &old.replace("cross", "angry"), &["variable…cross…`[was cross as new_name]`"]);
    foretells(old, &old.replace("cross", "angry [was cross as angry]"), &[]);
    let old =
        "var page: section = one / set page = two / == one / A: One. [@a] / == two / A: Two. [@b]";
    foretells(old, &old.replace("two", "deux"), &["variable…`[was a.two]`"]);
}

#[test]
fn a_character_needs_a_former_name_if_saves_hold_the_name() {
    let old = "character Ida / var trust = 0 per npc / Ida: Hm. [@a]";
    foretells(old, &old.replace("Ida", "Ada"), &["variable…`Ida`…`[was Ida]`"]);
    foretells(
        old,
        &old.replace("Ida", "Ada").replace("character Ada", "character Ada [was Ida]"),
        &[],
    );
    foretells(
        &old.replace(" per npc", ""),
        &old.replace(" per npc", "").replace("Ida", "Ada"),
        &[],
    );
}

#[test]
fn marks_and_visits_that_matter_are_missed() {
    let old = "A: Hm. [once] [@a]";
    foretells(old, "A: Hm. [once] [@b]", &["mark…spent `A: Hm.`…`[@a]`", "place…`[@a]`"]);
    let old = "call gift [@c] [if visits(gift) == 0] / == gift / A: Hm. [@a]";
    foretells(old, &old.replace("gift", "boon"), &["mark…visits to `== gift`…`[was gift]`"]);
    let old = "call gift [@c] / == gift / A: Hm. [@a]";
    foretells(old, &old.replace("gift", "boon"), &[]);
}

#[test]
fn a_removed_line_loses_the_place() {
    let old = "A: One. [@a] / A: Two. [@b] / A: Three. [@c]";
    foretells(old, "A: Three. [@c]", &["place…`A: One.`…or nearby…a.wag:3…[if false]"]);
    foretells(old, &old.replace("[@a]", "[@a] [if false]"), &[]);
}

#[test]
fn a_new_parameter_is_missed_unless_the_load_can_work_it_out() {
    let old = "-> pay [if rich()] / -> pay / == pay / A: Hm. [@a]";
    let new =
        |second| format!("-> pay(1) [if rich()] / -> pay({second}) / == pay(n: int) / A: Hm. [@a]");
    let told = told(save_losses(&story(old), &story(&new(2)), false));
    assert!(
        told.iter().any(|it| it.contains("parameter `n`") && it.contains("same constant")),
        "{told:?}"
    );
    let told = self::told(save_losses(&story(old), &story(&new(1)), false));
    assert!(told.iter().all(|it| !it.contains("parameter")), "{told:?}");
}

#[test]
fn what_only_a_save_of_format_1_loses_is_marked() {
    let old = story("A: Hm. [once] [@gift] / --- b / A: Other. [@other]");
    let new = story("--- b / A: Other. [@other] / == more / A: Hm. [once] [@gift]");
    assert_eq!(told(save_losses(&old, &new, false)), [""; 0]);
    let losses = save_losses(&old, &new, true);
    assert!(!losses.is_empty() && losses.iter().all(|it| it.is_of_format_1), "{losses:#?}");
}

/// With work for each pair of modules, this takes many minutes.
#[test]
fn many_modules_with_the_same_ids_are_renamed() {
    let modules = |name: &str| {
        let rows = "var n = 0 / A: Hi. [once] [@hi] / * Go. [@go] / ";
        story(&String::from_iter((0..600).map(|it| format!("--- {name}{it} / {rows}"))))
    };
    let told = told(save_losses(&modules("old"), &modules("new"), true));
    assert_eq!(told.iter().filter(|it| it.contains("forgets that it has spent")).count(), 600);
}

#[test]
fn a_pick_s_child_is_inlined_and_its_first_row_extracted_again() {
    let old = "pick cycle [@p] / \tcall one [@c] / \tA: Two. [@b] / == one / A: One. [@a] / A: More. [@m]";
    let new = "pick cycle [@p] / \tif true [@i] / \t\tcall part [@d] / \t\tA: More. [@m] / \
               \tA: Two. [@b] / == part / A: One. [@a]";
    foretells(old, new, &[]);
}

#[test]
fn an_unstamped_row_that_waits_under_a_choice_moves_with_its_section() {
    let rows = "* Go. [@go] / \tset n += 1 [if rich()] / \t-> a.last / * Stay. [@stay]";
    let last = "global n = 0 / == last / A: Bye. [@bye]";
    let old = format!("{last} / --- b / == hub / {rows}");
    foretells(&old, &format!("{last} / --- c / == hub [was b.hub] / {rows}"), &[]);
}
