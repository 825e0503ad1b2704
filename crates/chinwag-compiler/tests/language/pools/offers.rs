//! `offer from`.

use crate::harness::play;

#[test]
fn it_offers_each_member_that_passes_in_its_place_in_the_menu() {
    play(
        "
        global rich = false
        pool topics
        * Hello.
        offer from topics
        * Bye.
        : Back.
        -> start
        == money [in topics] [if rich]
        * Money?
        --- file rumours
        == mill [in topics]
        : Not played.
        * The mill? [once]
            set rich = true
            : Burnt.
        * The inn? -> mill
        --- file extra:main
        == hats [in topics]
        * Hats?
        --- play
        menu Hello. | The mill? | The inn? | Hats? | Bye.
        > pick The mill?
        : Burnt.
        : Back.
        menu Hello. | Money? | The inn? | Hats? | Bye.
        > pick The inn?
        : Back.
        ",
    );
}

#[test]
fn its_own_attributes_hold_for_all_its_members() {
    play(
        "
        pool topics
        offer from topics [once] [@all]
        offer from topics [if false]
        * Bye.
        -> @all [once]
        == a [in topics]
        * A.
        == b [in topics]
        * B.
        --- play
        menu A. | B. | Bye.
        > pick Bye.
        menu A. | B. | Bye.
        > pick B.
        end
        > start
        menu Bye.
        ",
    );
}

#[test]
fn it_may_be_one_child_of_a_pick() {
    play(
        "
        pool topics
        pick cycle
            offer from topics
            * Other.
        * Bye.
        -> start
        == a [in topics]
        * A.
        == b [in topics]
        * B.
        --- play
        menu A. | B. | Bye.
        > pick B.
        menu Other. | Bye.
        > pick Bye.
        menu A. | B. | Bye.
        ",
    );
}

#[test]
fn a_menu_goes_on_among_the_members_after_each_answer() {
    play(
        "
        query has(n: int) -> bool
        pool outer
        pool inner
        pick first
            offer from outer
        * Last. [if has(5)]
        == a [in outer] [if has(1)]
        * A. [if has(2)]
        offer from inner
        * After.
        == b [in outer] [if has(4)]
        * B.
        == c [in inner]
        * C. [if has(3)]
        == d [in inner]
        * D.
        --- play
        ask has(1)
        > answer true
        ask has(2)
        > answer true
        ask has(3)
        > answer true
        ask has(4)
        > answer true
        ask has(5)
        > answer true
        menu A. | C. | D. | After. | B. | Last.
        > pick D.
        end
        ",
    );
}
