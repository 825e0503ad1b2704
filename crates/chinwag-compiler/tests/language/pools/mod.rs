//! Pools, `pick specific`, cooldowns and weights.

mod as_calls;
mod errors;
mod odds;
mod offers;
mod saves;

use super::harness::{Project, play};

#[test]
fn the_most_specific_bark_wins_and_then_cools_down() {
    play(
        "
        global raining = true
        global hat = false
        pool barks
        pick specific from barks
        -> start
        --- file weather
        == plain [in barks]
        Ida: Evening.
        == rain [in barks] [if raining] [cooldown 1]
        Ida: Wet out.
        --- file hats:main
        == bare [in barks] [if raining and not hat] [cooldown 3]
        Ida: You want a hat.
        --- play
        Ida: You want a hat.
        Ida: Wet out.
        Ida: Evening.
        Ida: Wet out.
        Ida: You want a hat.
        ",
    );
}

#[test]
fn members_go_by_module_and_place_and_mods_by_load_order() {
    play(
        "
        pick cycle from all
        -> start
        == second [in all]
        : main 1
        == first [in all]
        : main 2
        --- file zoo
        pool all
        == a [in all]
        : zoo
        --- file barn
        pool all
        == z [in all]
        : barn
        --- file late:z
        == a [in all]
        : late
        --- file early:a
        == a [in all]
        : early
        --- play
        : barn
        : main 1
        : main 2
        : zoo
        : late
        : early
        : barn
        ",
    );
}

#[test]
fn a_listing_names_the_pool_of_each_row() {
    let story = Project::of("pool p\npick best from p\noffer from p").story();
    let rows = story.linked().instance(0).pool_rows().map(|row| row.to_string());
    assert_eq!(Vec::from_iter(rows), ["pick from p", "offer from p"]);
}

#[test]
fn an_empty_pool_plays_nothing_and_does_not_pass() {
    play(
        "
        pool none
        pick best from none
        offer from none
        pick first
            pick random from none
            : Nothing.
        --- play
        : Nothing.
        end
        ",
    );
}

#[test]
fn each_pick_and_each_use_has_its_own_memory_and_members_have_their_shared_vars() {
    play(
        "
        pool talk
        use asker as one
        use asker as two
        use chat as other
        call one
        call two
        call one
        pick cycle from talk
        call other.a
        --- file asker
        pick cycle from talk
        --- file chat
        var n = 0
        == a [in talk]
        set n += 1
        : A {n}.
        == b [in talk]
        : B {n}.
        --- play
        : A 1.
        : A 2.
        : B 2.
        : A 3.
        : A 1.
        end
        ",
    );
}

#[test]
fn a_section_may_be_in_several_pools_and_its_once_holds_for_all() {
    play(
        "
        pool a
        pool b
        pick first from a
        pick first from b [for n in range(1, 2)]
        == both [in a] [in b] [once]
        : Both.
        == last [in b]
        : Last.
        --- play
        : Both.
        : Last.
        : Last.
        end
        ",
    );
}

#[test]
fn the_new_words_are_still_names_and_text() {
    play(
        r#"
        character pool
        character "pool boy"
        var pool = 1
        var weight = 2
        pool: [weight 3] is {pool + weight}, [in all], [cooldown 2] or not.
        pool boy: It says \[weight 3]
        * Lift [weight 3] -> lifted
        offer from
        == from
        * Stay.
        == lifted
        : Oof.
        --- play
        pool: [weight 3] is 3, [in all], [cooldown 2] or not.
        pool boy: It says [weight 3]
        menu Lift [weight 3] | Stay.
        "#,
    );
}

#[test]
fn a_member_that_could_not_win_asks_nothing() {
    play(
        r#"
        query has(item: text) -> bool
        enum Event: hurt, idle
        global event = Event.idle
        pool barks
        pick specific from barks
        == low [in barks] [if has("low")]
        : Low.
        == other [in barks] [if has("other") and event == hurt] [priority 9]
        : Other.
        == high [in barks] [if has("high") and event == idle]
        : High.
        == highest [in barks] [if has("highest")] [priority 1]
        : Highest.
        --- play
        ask has("highest")
        > answer false
        ask has("high")
        > answer true
        : High.
        end
        "#,
    );
}

#[test]
fn a_pick_starts_again_if_the_world_changes_while_it_waits() {
    play(
        "
        query ready() -> bool
        global open = false
        pool talk
        pick first from talk
        == a [in talk] [if open]
        : A.
        == b [in talk] [if ready()]
        : B.
        --- play
        ask ready()
        > set open = true
        > answer true
        : A.
        ",
    );
}

#[test]
fn overrides_reach_members_and_the_rows_that_take_from_them() {
    play(
        "
        global calm = false
        pool talk
        pick specific from talk [@first]
        pick first from talk [@second]
        pick first from talk [@third]
        == a [in talk] [if not calm]
        : A. [@a]
        == b [in talk] [if not calm]
        : B.
        == c [in talk]
        : C.
        --- file extra:changes
        pool own
        patch main
            guard b [if true]
            before b
                : Before B.
            reword @a: New A.
            replace @third
                pick first from own
                : After.
        == d [in own]
        : D.
        --- play
        : Before B.
        : B.
        : New A.
        : D.
        : After.
        end
        --- file extra:changes
        patch main
            guard a [if calm]
            replace b
                : New B.
            remove @first
            guard @third [if calm]
        --- play
        > start
        : New B.
        end
        ",
    );
}
