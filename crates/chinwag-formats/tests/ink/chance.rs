//! Shuffles and dice, which fall otherwise than in ink and so are judged over many seeds.

use std::collections::BTreeSet;

use crate::{common, import, play_story};

const SEEDS: u64 = 200;

/// Each different play that takes the first choice of every menu: its lines and menus, parted by
/// blanks.
fn outcomes(script: &str) -> BTreeSet<String> {
    let imported = import(script);
    let story = common::formatted_story(&imported);
    let start = imported.settings.start.as_deref().unwrap();
    let outcome = |seed| {
        let mut rows = play_story(&story, start, seed, &["> 0"; 20], |_, _| {});
        assert_eq!(rows.pop().unwrap(), "end", "{rows:?}");
        let shown = rows.iter().filter(|row| !row.starts_with('>'));
        Vec::from_iter(shown.map(|row| row.split_once(' ').unwrap().1)).join(" ")
    };
    (0..SEEDS).map(outcome).collect()
}

#[track_caller]
fn assert_outcomes(script: &str, wanted: &[&str]) {
    assert_eq!(outcomes(script), wanted.iter().map(|it| it.to_string()).collect(), "{script}");
}

/// The ways to play a form a number of times. Each shows one word a time.
fn settings(form: &str, times: usize) -> [String; 6] {
    let looped = |rows: &str| format!("VAR n = 0\n- (top)\n{rows}\n- {{top < {times}: -> top}}\n");
    let called = |rows: &str| format!("{}=== function draw\n{form}", looped(rows));
    [
        looped(form),
        called("{draw()}"),
        called("~ temp held = \"{draw()}\"\n{held}"),
        called("+ [{draw()}]"),
        called("{true:\n+ [{draw()}] -> next\n}\n~ n++\n-> DONE\n- (next)"),
        looped("-> draw ->") + &format!("-> END\n=== draw\n{form}\n->->"),
    ]
}

const ORDERS: [&str; 6] = ["a b c", "a c b", "b a c", "b c a", "c a b", "c b a"];

#[test]
fn a_shuffle_deals_in_every_order() {
    for form in ["{~a|b|c}", "{shuffle:\n- a\n- b\n- c\n}"] {
        settings(form, 3).iter().for_each(|script| assert_outcomes(script, &ORDERS));
    }
}

#[test]
fn a_shuffle_deals_all_before_it_deals_any_again() {
    for script in settings("{~a|b|c}", 6) {
        let found = outcomes(&script);
        assert!(found.len() > ORDERS.len(), "each round must be shuffled anew:\n{script}");
        for dealt in found {
            assert!(ORDERS.contains(&&dealt[..5]) && ORDERS.contains(&&dealt[6..]), "{dealt}");
        }
    }
}

#[test]
fn a_shuffle_once_deals_each_and_then_nothing() {
    for form in ["{~!a|b|c}", "{shuffle once:\n- a\n- b\n- c\n}"] {
        for script in settings(form, 5) {
            let found = Vec::from_iter(outcomes(&script));
            assert_eq!(Vec::from_iter(found.iter().map(|it| it.trim_end())), ORDERS, "{script}");
        }
    }
}

#[test]
fn a_stopping_shuffle_deals_the_others_and_then_stays_on_its_last() {
    for form in ["{~$a|b|c}", "{shuffle stopping:\n- a\n- b\n- c\n}"] {
        for script in settings(form, 4) {
            assert_outcomes(&script, &["a b c c", "b a c c"]);
        }
    }
}

#[test]
fn a_shuffle_within_a_line_leaves_it_one_line() {
    let thrice = |form| format!("- (top) ({form})\n{{top < 3: -> top}}");
    assert_outcomes(&thrice("{~!a|b}"), &["(a) (b) ()", "(b) (a) ()"]);
    assert_outcomes(&thrice("{~$a|b|c}"), &["(a) (b) (c)", "(b) (a) (c)"]);
    assert_outcomes("({~a|}{~c|d})", &["(ac)", "(ad)", "(c)", "(d)"]);
}

#[test]
fn a_shuffle_in_a_choice_is_dealt_each_time_that_it_is_shown() {
    let thrice = |form| format!("- (top)\n+ [x{form}]\n- {{top < 3: -> top}}");
    assert_outcomes(&thrice("{~!a|b}"), &["xa xb x", "xb xa x"]);
    assert_outcomes(&thrice("{~$a|b|c}"), &["xa xb xc", "xb xa xc"]);
    assert_eq!(outcomes(&thrice("{~a|b|c}")).len(), ORDERS.len());
}

#[test]
fn a_shuffle_in_a_choice_is_dealt_again_when_it_is_said() {
    assert_outcomes("* x{~a|b}\n- -> END", &["xa xb", "xb xa"]);
}

#[test]
fn a_function_deals_from_one_pack_to_lines_and_strings() {
    let script = "{draw()}\n~ temp held = \"{draw()}\"\n{held}\n{draw()}\n=== function draw\n";
    assert_outcomes(&format!("{script}{{~a|b|c}}"), &ORDERS);
    assert_outcomes(&format!("{script}{{~!a|b|c}}"), &ORDERS);
    assert_outcomes(&format!("{script}{{~$a|b|c}}"), &["a b c", "b a c"]);
}

#[test]
fn an_empty_branch_takes_its_turn_in_a_shuffle() {
    assert_outcomes("- (top) x\n{~a|}\n{top < 2: -> top}", &["x a x", "x x a"]);
}

#[test]
fn a_shuffle_may_set_variables_and_divert() {
    assert_outcomes(
        "VAR n = 0\n{shuffle:\n- ~ n = 1\n- ~ n = 2\n- -> out\n}\n{n}\n- (out) out",
        &["1 out", "2 out", "out"],
    );
}

#[test]
fn random_takes_in_both_of_its_bounds() {
    assert_outcomes("{RANDOM(1, 4)}", &["1", "2", "3", "4"]);
    assert_outcomes("VAR low = -1\n{RANDOM(low, low + 2)}", &["-1", "0", "1"]);
    assert_outcomes("{RANDOM(7, 7)}", &["7"]);
}

#[test]
fn each_random_is_a_roll_of_its_own() {
    assert_outcomes(
        "{coin()} {coin()}\n=== function coin\n~ return RANDOM(0, 1)",
        &["0 0", "0 1", "1 0", "1 1"],
    );
}

#[test]
fn a_roll_that_is_used_twice_is_made_once() {
    for script in [
        "~ temp n = RANDOM(1, 2)\n{n} {n}",
        "{show(RANDOM(1, 2))}\n=== function show(n)\n{n} {n}",
        "{show(RANDOM(1, 2))}\n=== function show(n)\n~ return \"{n} {n}\"",
        "-> show(RANDOM(1, 2))\n=== show(n)\n{n} {n}\n-> END",
        "<- show(RANDOM(1, 2))\n-> DONE\n=== show(n)\n* [{n}] {n}\n-> END",
        "{RANDOM(1, 2):\n- 1: 1 1\n- 2: 2 2\n- else: neither\n}",
        "{name()}\n=== function name\n{RANDOM(1, 2):\n- 1: ~ return \"1 1\"\n- 2: ~ return \"2 2\"\n}
        ~ return \"neither\"",
        "VAR a = 0\nVAR b = 0\n~ both(a, b, RANDOM(1, 2))\n{a} {b}
        === function both(ref x, ref y, n)\n~ x = n\n~ y = n",
    ] {
        assert_outcomes(script, &["1 1", "2 2"]);
    }
}

#[test]
fn a_roll_decides_once_between_the_choices_of_a_conditional() {
    assert_outcomes(
        "{RANDOM(0, 1):\n* [a] -> END\n* [b] -> END\n- else:\n* [c] -> END\n}",
        &["a | b", "c"],
    );
}

#[test]
fn a_roll_that_may_print_nothing_is_made_once() {
    assert_outcomes(
        "x\n{word()}\n=== function word\n{RANDOM(0, 1):\n~ return \"a\"\n}\n~ return \"\"",
        &["x", "x a"],
    );
}

#[test]
fn list_random_gives_any_item_that_is_in_the_list() {
    let bag = "LIST Bag = (rope), oil, (map)\nLIST Pets = (cat), dog\n";
    assert_outcomes(&format!("{bag}{{LIST_RANDOM(Bag)}}"), &["map", "rope"]);
    assert_outcomes(&format!("{bag}{{LIST_RANDOM(Bag + Pets)}}"), &["cat", "map", "rope"]);
    assert_outcomes(&format!("{bag}({{LIST_RANDOM(Bag - Bag)}})"), &["()"]);
    assert_outcomes(&format!("{bag}~ Bag -= LIST_RANDOM(Bag)\n{{Bag}}"), &["map", "rope"]);
    assert_outcomes(
        &format!("{bag}~ temp it = LIST_RANDOM(Bag)\n{{it}} {{LIST_VALUE(it)}}"),
        &["map 3", "rope 1"],
    );
}

#[test]
fn seed_random_is_left_out_with_a_warning() {
    let script = "~ SEED_RANDOM(5)\n{RANDOM(1, 2)}";
    common::assert_tells(&import(script), &["main.ink:1 … `SEED_RANDOM` is left out"]);
    assert_outcomes(script, &["1", "2"]);
}
