//! Bools, numbers, texts and divert targets. What is printed is what inkjs prints.

use std::collections::BTreeSet;

use crate::{assert_plays, common, import, play, written};

#[test]
fn division_of_ints_rounds_down() {
    assert_plays(
        "
        VAR debt = -7
        VAR two = 2
        {7 / two} {debt / two} {7 / -2} {debt / -2} {debt % two} {7 % -2}
        ",
        "
        : 3 -4 -4 3 -1 1
        end
        ",
    );
}

#[test]
fn a_number_divides_as_what_it_is_at_the_time() {
    assert_plays(
        "
        VAR share = 7
        {share / 2}
        ~ share = 7.5
        {share / 2}
        ~ share = share + 1.5
        {share / 2}
        ",
        "
        : 3
        : 3.75
        : 4
        end
        ",
    );
}

#[test]
fn a_whole_float_stays_one_until_it_is_added_to() {
    assert_plays(
        "
        VAR held = 3
        {held / 2} {FLOAT(held) / 2} {(FLOAT(held) + 0) / 2}
        ~ held = FLOOR(3.5)
        {held / 2} {-held / 2} {INT(held) / 2}
        ~ held = CEILING(3)
        {held / 2}
        ",
        "
        : 1 1.5 1
        : 1.5 -1.5 1
        : 1
        end
        ",
    );
}

#[test]
fn rounding_and_powers() {
    assert_plays(
        "
        VAR low = -1.5
        VAR power = -2
        {FLOOR(low)} {CEILING(low)} {INT(low)} {MIN(low, 2)} {MAX(low, true)}
        {POW(3, 2)} {POW(2, power)} {POW(9, 0.5)} {POW(low, 2)}
        ",
        "
        : -2 -1 -2 -1.5 1
        : 9 0.25 3 2.25
        end
        ",
    );
}

#[test]
fn a_float_shows_all_its_decimals() {
    assert_plays(
        r#"
        VAR tenth = 0.1
        {tenth} {tenth + 0.2} {FLOAT(-2) / 3} {1000000 + tenth * 3} {tenth * 10}
        {tenth / 100000} {tenth / 1000000} {tenth + 0.2 - 0.3} {0.12345678}
        {"about " + tenth * 3}
        "#,
        "
        : 0.1 0.30000000000000004 -0.6666666666666666 1000000.3 1
        : 0.000001 1.0000000000000001e-7 2.7755575615628914e-17 0.12345678
        : about 0.30000000000000004
        end
        ",
    );
}

#[test]
fn bools_count_as_numbers_and_print_as_words() {
    assert_plays(
        "
        VAR lit = true
        VAR tries = false
        {lit} {lit + lit} {lit * 3} {-lit} {lit == 1} {lit == 2} {lit > false} {not 3}
        {tries}
        ~ tries++
        {tries} {tries and 2}
        ",
        "
        : true 2 3 -1 true false true false
        : false
        : 1 true
        end
        ",
    );
}

#[test]
fn texts_join_and_compare_with_anything() {
    assert_plays(
        r#"
        VAR name = "Ann"
        VAR loose = 1
        {name + 1} {2 + name} {name + true} {"1" == 1} {"true" == true} {name != "ann"}
        {loose + 1} {true + loose} {loose == "1"}
        ~ loose = "1"
        {loose + 1} {true + loose} {loose == 1} {loose == true}
        "#,
        "
        : Ann1 2Ann Anntrue true true true
        : 2 2 true
        : 11 true1 true false
        end
        ",
    );
}

#[test]
fn a_text_is_searched_for_a_part() {
    assert_plays(
        r#"
        VAR word = "harbour"
        {word ? "arb"} {word ? "Arb"} {word !? "x"} {word ? ""} {"room 12" ? 12}
        "#,
        "
        : true false true true true
        end
        ",
    );
}

#[test]
fn what_is_true() {
    assert_plays(
        r#"
        VAR words = ""
        VAR half = 0.5
        {words: yes|no} {words + "0": yes|no} {half: yes|no} {half - 0.5: yes|no}
        "#,
        "
        : no yes yes no
        end
        ",
    );
}

#[test]
fn a_function_may_give_nothing() {
    assert_plays(
        "
        ({pick(1)}) ({pick(2)}) {pick(2): yes|no}
        === function pick(n)
        {n == 1:
            ~ return 0
        }
        ",
        "
        : (0) () no
        end
        ",
    );
}

#[test]
fn a_parameter_takes_several_types() {
    assert_plays(
        r#"
        {twice(2)} {twice("ab")} {twice(true)} {twice(0.25)}
        === function twice(x)
        ~ return x + x
        "#,
        "
        : 4 abab 2 0.5
        end
        ",
    );
}

#[test]
fn a_ref_changes_the_type_of_its_variable() {
    assert_plays(
        "
        VAR gold = 3
        {gold / 2}
        ~ alter(gold, 0.5)
        {gold / 2}
        === function alter(ref x, by)
        ~ x += by
        ",
        "
        : 1
        : 1.75
        end
        ",
    );
}

#[test]
fn a_variable_may_start_as_0_and_later_hold_a_place() {
    assert_plays(
        "
        VAR next = 0
        ~ next = -> quay
        {next == -> quay} {next == -> inn}
        -> next
        === inn
        Inn.
        -> END
        === quay
        Quay.
        -> END
        ",
        "
        : true false
        : Quay.
        end
        ",
    );
}

#[test]
fn one_function_gives_texts_and_places() {
    assert_plays(
        r#"
        VAR kept = -> inn
        {about(1)} {kept}
        ~ kept = about(2)
        {kept == -> inn}
        -> kept
        === function about(what)
        {what == 1:
            ~ return "The quay"
        }
        ~ return -> quay
        === inn
        Inn.
        -> END
        === quay
        Quay.
        -> END
        "#,
        "
        : The quay DivertTargetValue(inn)
        : false
        : Quay.
        end
        ",
    );
}

#[test]
fn functions_that_nothing_calls_do_no_harm() {
    assert_plays(
        "
        VAR gold = 7
        {gold / 2}
        -> END
        === function swap(ref state, to)
        ~ state -= LIST_ALL(to)
        ~ state += to
        === function earn(n)
        ~ gold += n
        === onward(-> to)
        -> further(to)
        === further(-> to)
        -> to
        ",
        "
        : 3
        end
        ",
    );
}

#[test]
fn dice_give_each_number_and_are_rolled_once() {
    let imported = import("{RANDOM(-3, 2) / 2} {RANDOM(0, 1) * 0.5 / 1}");
    let found = BTreeSet::from_iter((0..200).map(|seed| play(&imported, seed, &[]).remove(0)));
    let wanted = (-2..=1).flat_map(|half| [format!(": {half} 0"), format!(": {half} 0.5")]);
    assert_eq!(found, BTreeSet::from_iter(wanted));
}

#[test]
fn a_whole_float_that_is_written_out_divides_as_an_int_with_a_warning() {
    let script = "VAR parts = 2.0\n{7 / parts} {7 / FLOAT(parts)}";
    assert_plays(script, ": 3 3.5\nend");
    let messages = common::messages(&import(script));
    assert!(
        messages.iter().any(|it| it.contains("main.ink:2") && it.contains("`2.0`")),
        "{messages:?}"
    );
}

#[test]
fn what_ink_cannot_work_out_is_a_fault_only_where_it_is_played() {
    let imported = import("VAR name = \"Ann\"\nHello.\n* Go\n  {name - 1}\n* Stay\n- -> END");
    let messages = common::messages(&imported);
    assert!(messages.iter().any(|it| it.contains("main.ink:4")), "{messages:?}");
    assert!(play(&imported, 0, &["> 0"]).pop().unwrap().starts_with("fault "));
    assert_eq!(play(&imported, 0, &["> 1"]).pop().unwrap(), "end");
}

#[test]
fn plain_values_need_no_helpers() {
    let script = written(
        "VAR gold = 7
        VAR lit = false
        VAR pace = 1.5
        ~ gold = FLOOR(gold * pace) + lit
        ~ lit = gold and not lit
        {pace} {lit}",
    );
    assert!(script.contains("floor(gold * pace) + int(lit)"), "{script}");
    assert!(!script.contains("ink_") && !script.contains("any"), "{script}");
}
