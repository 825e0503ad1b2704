//! A pick's memory goes by member, and a talk goes on within one.

use crate::harness::play;

#[test]
fn members_may_come_go_move_and_be_renamed() {
    play(
        "
        pool talk
        pick cycle from talk [@p]
        -> start
        --- file chat
        == a [in talk]
        : A. [@a]
        == b [in talk]
        : B. [@b]
        == c [in talk]
        : C. [@c]
        == d [in talk]
        : D. [@d]
        == e [in talk]
        : E. [@e]
        --- play
        : A.
        : B.
        : C.
        : D.
        --- file chat
        == new [in talk]
        : New. [@new]
        == renamed [in talk] [was b]
        : B. [@b]
        == e [in talk]
        : E. [@e]
        --- file attic
        == c [in talk]
        : C. [@c]
        == moved [in talk] [was chat.d]
        : D. [@d]
        --- play
        again : D.
        : New.
        : E.
        : C.
        ",
    );
}

#[test]
fn a_pick_of_calls_keeps_its_place_when_it_comes_to_take_from_a_pool() {
    play(
        "
        pool talk
        pick cycle [@p]
            call chat.a [@ca]
            call chat.b [@cb]
            call chat.c [@cc]
        : Next. [@next]
        -> start
        --- file chat
        == a [in talk]
        : A. [@a]
        == b [in talk]
        : B. [@b]
        : More. [@more]
        == c [in talk]
        : C. [@c]
        --- play
        : A.
        : Next.
        : B.
        --- file main
        pool talk
        pick cycle from talk [@p]
        : Next. [@next]
        -> start
        --- play
        : More.
        : Next.
        : C.
        ",
    );
}

#[test]
fn a_talk_stays_in_a_member_that_has_moved_or_become_a_call() {
    play(
        "
        pool talk
        pick first from talk [@p]
        : After. [@after]
        == a [in talk]
        : One. [@b4kq0x7a]
        : Two. [@b4kq0x7b]
        : Three. [@b4kq0x7c]
        --- play
        : One.
        --- file main
        pool talk
        pick first from talk [@p]
        : After. [@after]
        --- file other
        == b [in talk]
        : One. [@b4kq0x7a]
        : Two. [@b4kq0x7b]
        : Three. [@b4kq0x7c]
        --- play
        : Two.
        > edit pick first from talk [@p] => call other.b [@call]
        : Three.
        : After.
        end
        ",
    );
}

#[test]
fn a_cooldown_is_kept_and_shortened_with_its_attribute() {
    play(
        "
        pool talk
        pick first from talk [@p]
        -> start
        == a [in talk] [cooldown 9]
        : A. [@a]
        == b [in talk]
        : B. [@b]
        --- play
        : A.
        : B.
        > edit == a [in talk] [cooldown 9] => == c [was a] [in talk] [cooldown 2]
        : B.
        : B.
        : A.
        ",
    );
}

#[test]
fn a_mods_member_is_remembered_while_the_mod_is_off() {
    play(
        "
        pool talk
        pick first from talk [@p]
        : Next. [@next]
        -> start
        --- file extra:main
        == a [in talk] [cooldown 1]
        : A. [@a]
        --- play
        : A.
        : Next.
        --- delete extra:main
        --- play
        : Next.
        --- file extra:main
        == a [in talk] [cooldown 1]
        : A. [@a]
        --- play
        : Next.
        : A.
        ",
    );
}

#[test]
fn memory_follows_its_pick_to_another_file_and_is_missed_when_that_goes() {
    play(
        "
        pool talk
        call ask [@call]
        -> start
        == ask
        pick cycle from talk [@p4kq0x7b]
        == a [in talk]
        : A. [@a]
        : More. [@more]
        == b [in talk]
        : B. [@b]
        --- play
        : A.
        --- file main
        pool talk
        call other.ask [@call]
        -> start
        == a [in talk]
        : A. [@a]
        : More. [@more]
        == b [in talk]
        : B. [@b]
        --- file other
        == ask
        pick cycle from talk [@p4kq0x7b]
        --- play
        : More.
        : B.
        > stop
        end
        > edit pick cycle from talk [@p4kq0x7b] => : Gone.
        note `pick` state of `@p4kq0x7b` in `other`
        ",
    );
}

#[test]
fn a_talk_comes_back_to_the_pick_though_its_member_has_left_the_pool() {
    play(
        "
        pool talk
        pick first from talk [@p]
        : After. [@after]
        == a [in talk]
        : One. [@one]
        : Two. [@two]
        --- play
        : One.
        > edit == a [in talk] => == a
        again : One.
        : Two.
        : After.
        end
        ",
    );
}

#[test]
fn a_talk_goes_on_after_the_pick_if_its_member_is_deleted() {
    play(
        "
        pool talk
        pick best from talk [@p]
        : After. [@after]
        --- file extra:main
        == a [in talk]
        : One. [@one]
        : Two. [@two]
        --- play
        : One.
        --- delete extra:main
        --- play
        note `extra:main@one` is gone
        : After.
        end
        ",
    );
}

#[test]
fn an_open_menu_gains_and_loses_members_and_an_offered_choice_comes_back() {
    play(
        "
        pool topics
        offer from topics [@o]
        : After. [@after]
        == a [in topics]
        * A. [@a]
        == b [in topics]
        * B. [@b]
            : One. [@one]
            : Two. [@two]
        : Not played.
        == hidden [in topics]
        * Hidden. [if false] [@h]
        --- play
        menu A. | B.
        > edit == a [in topics]\\n* A. [@a] => == c [in topics]\\n* C. [@c]
        > edit == b [in topics] => == d [in topics] [was b]
        > edit [if false] => [if true]
        again menu C. | B.
        > pick B.
        : One.
        > edit == d [in topics] => == d
        : Two.
        : After.
        end
        ",
    );
}

#[test]
fn a_pick_that_waits_for_an_answer_is_taken_up_again() {
    play(
        "
        query has(n: int) -> bool
        pool talk
        pick first from talk [@p]
        == a [in talk] [if has(1)]
        : A.
        == b [in talk] [if has(2)]
        : B.
        --- play
        ask has(1)
        > answer false
        ask has(2)
        > edit == a [in talk] => == new [in talk] [if has(3)]\\n: New.\\n== a [in talk]
        again ask has(2)
        > answer true
        ask has(3)
        > answer false
        : B.
        ",
    );
}

#[test]
fn a_cooldown_outlives_the_inlining_of_its_call() {
    play(
        "
        pick first
            call hello [cooldown 2] [@call]
            : Other. [@other]
        -> start
        == hello
        : Hello. [@hello]
        --- play
        : Hello.
        : Other.
        > edit == hello\\n: Hello. [@hello] =>
        > edit call hello [cooldown 2] [@call] => : Hello. [cooldown 2] [@hello]
        : Other.
        : Hello.
        ",
    );
}

#[test]
fn a_choice_that_is_offered_twice_keeps_both_places_behind_a_new_offer() {
    play(
        "
        pool topics
        offer from topics [@one]
        * Mid. [@mid]
        offer from topics [@two]
        == ask [in topics]
        * {cycle {Ask} {Beg} {Try}} {n}. [for n in list(1)] [@ask]
        --- play
        menu Ask 1. | Mid. | Beg 1.
        > edit offer from topics [@one] => offer all [@all]\\n== all\\noffer from topics [@one]
        again menu Ask 1. | Mid. | Beg 1.
        ",
    );
}
