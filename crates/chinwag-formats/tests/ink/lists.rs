//! `LIST`s. What is printed is what inkjs prints.

use std::collections::BTreeSet;

use crate::{assert_plays, import, play, written};

#[test]
fn items_are_added_removed_and_printed_in_order() {
    assert_plays(
        "
        LIST Bag = rope, (oil), map, (key)
        ({Bag}) {LIST_COUNT(Bag)}
        ~ Bag += (map, rope)
        ~ Bag -= oil
        ({Bag}) ({Bag ^ (oil, key)}) ({LIST_MIN(Bag)}) ({LIST_MAX(Bag)}) {LIST_VALUE(Bag)}
        ~ Bag = ()
        ({Bag}) ({LIST_MIN(Bag)}) {LIST_VALUE(Bag)} {Bag: some|none} {not Bag}
        ",
        "
        : (oil, key) 2
        : (rope, map, key) (key) (rope) (key) 4
        : () () 0 none 1
        end
        ",
    );
}

#[test]
fn nothing_has_the_empty_list() {
    assert_plays(
        "
        LIST Bag = (rope), (oil), map
        VAR none = ()
        {Bag ? rope} {Bag ? (rope, map)} {Bag !? map} {Bag ? none} {none ? none} {Bag !? ()} {none == ()}
        ",
        "
        : true false true false false true true
        end
        ",
    );
}

#[test]
fn lists_compare_by_their_lowest_and_highest_numbers() {
    assert_plays(
        "
        LIST Step = a, b, c, d
        VAR none = ()
        {b < c} {(a, b) < (c, d)} {(a, c) < (b, d)} {(a, c) <= (b, d)} {(b, c) >= (a, d)} {(c, d) > b}
        {none < a} {none <= none} {a > none} {none >= none}
        ",
        "
        : true true false true false true
        : true false true false
        end
        ",
    );
}

#[test]
fn items_have_the_numbers_that_they_are_given() {
    assert_plays(
        "
        LIST Coin = penny, shilling = 12, florin = 24, odd
        VAR n = 24
        {LIST_VALUE(odd)} ({Coin(n)}) ({Coin(2)}) ({florin + 1}) ({shilling + 1}) ({(florin, odd) - 12})
        ({LIST_RANGE(LIST_ALL(Coin), 2, n)}) ({LIST_RANGE(LIST_ALL(Coin), shilling, ())})
        ",
        "
        : 25 (florin) () (odd) () (shilling)
        : (shilling, florin) (shilling, florin, odd)
        end
        ",
    );
}

#[test]
fn an_item_steps_off_the_end_of_its_list() {
    assert_plays(
        "
        LIST Heat = (cold), warm, hot
        ~ Heat++
        ({Heat}) ({Heat + 1}) ({Heat + 2}) ({Heat - 2}) ({Heat(3)}) ({Heat(0)})
        ",
        "
        : (warm) (hot) () () (hot) ()
        end
        ",
    );
}

#[test]
fn items_of_several_lists_print_by_number_and_then_by_list() {
    assert_plays(
        r#"
        LIST Wares = oil, rope, none
        LIST crew = none, cook
        VAR hold = ()
        ~ hold = (rope, crew.none, Wares.none, oil, cook)
        ({hold}) {hold ? crew.none} ({hold - Wares.none}) ({hold + 1}) {oil == crew.none} {oil >= crew.none}
        {"{crew.none}" == "none"}
        "#,
        "
        : (none, oil, cook, rope, none) true (none, oil, cook, rope) (cook, rope, none) false true
        : true
        end
        ",
    );
}

#[test]
fn of_equal_items_the_first_added_is_the_least() {
    assert_plays(
        "
        LIST Wares = oil, rope
        LIST Crew = cook, mate
        VAR hold = ()
        ~ hold += oil
        ~ hold += (mate, cook, rope)
        ({hold}) {hold == (cook, mate, oil, rope)}
        {pop(hold)}
        {pop(hold)}
        {LIST_MAX(hold)}
        === function pop(ref from)
        ~ temp least = LIST_MIN(from)
        ~ from -= least
        ~ return least
        ",
        "
        : (cook, oil, mate, rope) true
        : oil
        : cook
        : mate
        end
        ",
    );
}

#[test]
fn items_of_one_list_may_share_a_number() {
    assert_plays(
        "
        LIST Rank = mate = 2, bosun = 2, boy = 1
        ({(bosun, boy, mate)}) ({LIST_ALL(Rank)}) ({Rank(2)}) ({boy + 1}) {mate == bosun} {mate >= bosun}
        ",
        "
        : (boy, bosun, mate) (boy, mate, bosun) (mate) (mate) false true
        end
        ",
    );
}

#[test]
fn an_emptied_variable_remembers_its_lists() {
    assert_plays(
        "
        LIST Wares = oil, rope
        LIST Crew = cook, mate
        VAR hold = ()
        ({LIST_ALL(hold)})
        ~ hold += oil
        ({LIST_INVERT(hold)})
        ~ hold -= oil
        ({hold}) {LIST_COUNT(hold)} {hold == ()} ({LIST_ALL(hold)})
        ~ hold += cook
        ({LIST_ALL(hold)})
        ~ hold = ()
        ({LIST_INVERT(hold)}) ({rest(hold)}) ({rest(Wares)}) ({LIST_ALL(oil - oil)}) ({LIST_ALL(oil ^ rope)})
        === function rest(of)
        ~ return LIST_INVERT(of)
        ",
        "
        : ()
        : (rope)
        : () 0 true (oil, rope)
        : (cook, mate)
        : (cook, mate) (cook, mate) (oil, rope) (oil, rope) ()
        end
        ",
    );
}

#[test]
fn a_variable_holds_lists_and_other_values() {
    assert_plays(
        r#"
        LIST Wares = oil, rope
        LIST Crew = cook, mate
        VAR found = 0
        VAR kept = (rope, oil)
        {found} {found: some|none} {found + 1} {kept}
        ~ found = (mate, rope, oil)
        ~ kept = "lost"
        {found} {found: some|none} {found + 1} {LIST_MAX(found)} {kept}
        ~ found = ()
        ({found}) {found: some|none}
        "#,
        "
        : 0 none 1 oil, rope
        : oil, mate, rope some rope mate lost
        : () none
        end
        ",
    );
}

#[test]
fn items_may_be_named_as_our_own_words() {
    assert_plays(
        "
        LIST list = set, first, (in), (count), text
        VAR all = (set, text)
        ({list}) ({all + first}) {LIST_COUNT(all)} {all ? set}
        ",
        "
        : (in, count) (set, first, text) 2 true
        end
        ",
    );
}

#[test]
fn chance_picks_any_item_or_none() {
    let imported =
        import("LIST Bag = (rope), oil, (map)\n({LIST_RANDOM(Bag)}) ({LIST_RANDOM(Bag ^ oil)})");
    let found = BTreeSet::from_iter((0..40).map(|seed| play(&imported, seed, &[]).remove(0)));
    assert_eq!(Vec::from_iter(found), [": (map) ()", ": (rope) ()"]);
}

#[test]
fn lists_are_written_as_plain_enums_and_sets() {
    let script = written(
        "LIST Door = (shut), open
        LIST Wares = oil, rope
        VAR bag = 0
        ~ Door = open
        ~ bag = (oil, rope)
        {bag ? oil and Door == open: Go.}",
    );
    for wanted in ["enum Door: shut, open", "set of Wares = set()", "oil in bag and Door == open"] {
        assert!(script.contains(wanted), "{script}");
    }
    assert!(!script.contains("global let"), "{script}");
}

#[test]
fn many_long_lists_may_meet_in_one_variable() {
    let items = |list| Vec::from_iter((1..=8).map(|item| format!("i{list}_{item}"))).join(", ");
    let lists = String::from_iter((0..120).map(|list| format!("LIST L{list} = {}\n", items(list))));
    let added = String::from_iter((0..120).map(|list| format!("~ bag += i{list}_2\n")));
    let shown = "{LIST_COUNT(LIST_ALL(bag))} {LIST_MAX(bag + 1)} {LIST_COUNT(LIST_RANGE(LIST_INVERT(bag), 1, 3))}";
    assert_plays(&format!("{lists}VAR bag = ()\n{added}{shown}"), ": 960 i0_3 240\nend");
}
