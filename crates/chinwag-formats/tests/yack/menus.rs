use std::collections::BTreeSet;

use crate::{assert_has_rows, common, import, plays, wag};

#[test]
fn the_first_live_choice_owns_its_slot_and_slots_show_by_number() {
    plays(
        r#"=== start ===
        parrot NO
        9 "Bye" -> exit
        1 "Fare?" -> start [once]
        3 "Tide?" -> start [once]
        1 "Fare again?" -> start"#,
        "> start
        * Fare? | Tide? | Bye
        > 0
        * Fare again? | Tide? | Bye
        > 1
        * Fare again? | Bye
        > 1
        end",
    );
}

#[test]
fn each_kind_of_once_has_its_own_scope() {
    plays(
        r#"parrot off
        1 "once" -> start [once]
        2 "showonce" -> start [showonce]
        3 "onceever" -> start [onceever]
        4 "showonceever" -> start [showonceever]
        5 "temponce" -> start [temponce]
        6 "Bye" -> exit"#,
        "> start player=Ann
        * once | showonce | onceever | showonceever | temponce | Bye
        > 0
        * onceever | temponce | Bye
        > 0
        * temponce | Bye
        > 0
        * Bye
        > 0
        end
        > start player=Ann
        * temponce | Bye
        > 1
        end
        > start player=Bo
        * once | showonce | temponce | Bye",
    );
}

#[test]
fn a_choice_that_loses_its_slot_is_not_spent_by_showonce() {
    plays(
        r#"parrot NO
        1 "First" -> start [once]
        1 "Second" -> start [showonce]"#,
        "> start
        * First
        > 0
        * Second
        > 0
        end",
    );
}

#[test]
fn random_picks_among_the_live_choices_of_its_slot() {
    let script = r#"1 "Never" -> exit [random] [NO]
        1 "Yawn" -> exit [random]
        1 "Sigh" -> exit [random]
        1 "Hidden" -> exit
        2 "Bye" -> exit"#;
    let story = common::story(&import(script));
    let menus: BTreeSet<_> =
        (0..40).map(|seed| common::random_play(&story, "dock", seed).remove(0)).collect();
    assert_eq!(Vec::from_iter(menus), ["* Sigh | Bye", "* Yawn | Bye"]);
}

#[test]
fn six_slots_show_unless_limit_says_otherwise() {
    let choices: String = (1..=8).map(|slot| format!("{slot} \"c{slot}\" -> exit\n")).collect();
    plays(&choices, "> start\n* c1 | c2 | c3 | c4 | c5 | c6");
    plays(&format!("limit 2\n{choices}"), "> start\n* c1 | c2");
    plays(&format!("limit 9\n{choices}"), "> start\n* c1 | c2 | c3 | c4 | c5 | c6 | c7 | c8");
}

#[test]
fn the_limit_cuts_in_the_order_written() {
    plays(
        r#"parrot NO
        limit 2
        9 "Bye" -> exit
        2 "Tide?" -> start [once]
        1 "Fare?" -> start [showonce]
        3 "Fog?" -> start"#,
        "> start
        * Tide? | Bye
        > 0
        * Fare? | Bye
        > 0
        * Fog? | Bye",
    );
}

#[test]
fn yack_choices_counts_the_slots_filled_so_far() {
    let transcript = "> start
        * Fare? | Bye
        > 0
        * Nice day. | Bye";
    let script = r#"parrot NO
        1 "Fare?" -> start [once]
        7 "Nice day." -> start [yackChoices() == 0]
        9 "Bye" -> exit"#;
    plays(script, transcript);
    plays(&script.replace("1 \"", "8 \""), transcript);
}

#[test]
fn an_empty_menu_falls_to_what_follows() {
    plays(
        r#"1 "Fare?" -> start [once]
        ann: "Nothing left."
        -> exit"#,
        "> start player=Bo
        * Fare?
        > 0
        Bo: Fare?
        ann: Nothing left.
        end",
    );
}

#[test]
fn parrot_lasts_across_labels_and_is_on_again_in_the_next_talk() {
    let script = r#"=== start ===
        1 "Hush" -> hush
        2 "Bye" -> exit
        === hush ===
        parrot NO
        -> start"#;
    plays(
        script,
        "> start player=Bo
        * Hush | Bye
        > 0
        Bo: Hush
        * Hush | Bye
        > 1
        end
        > start player=Bo
        * Hush | Bye
        > 1
        Bo: Bye
        end",
    );
    assert_has_rows(&wag(script), &["menu [say if parrot]"]);
}

#[test]
fn parrot_needs_no_variable_where_each_menu_has_one_answer() {
    let script = "parrot NO\n1 \"A\" -> next\n=== next ===\nparrot YES\n1 \"B\" -> exit";
    assert_eq!(wag(script), "== start\nmenu\n* A -> next\n\n== next\nmenu [say]\n* B\n    end\n");
}

#[test]
fn an_if_of_choices_joins_the_menu_around_it() {
    plays(
        r#"1 "Fare?" -> exit
        if [isFoggy()]
            2 "Fog?" -> exit
        else
            2 "Sun?" -> exit
        endif
        3 "Bye" -> exit"#,
        "> start
        ? isFoggy() = false
        * Fare? | Sun? | Bye",
    );
}
