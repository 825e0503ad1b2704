//! Menus, their attributes, and offers.

use crate::harness::play;

#[test]
fn a_choice_runs_its_block_and_play_goes_on_after_the_menu() {
    play(
        r#"
        * Outer.
            * Inner.
                : In.
            * Other inner.
            : Between.
        * Hidden. [if false]
        * Other.
        if true
            : Splits.
        * Second menu.
        menu [#timeout: 4]
        * Third menu. [#key: f]
        --- play
        menu Outer. | Other.
        > pick Outer.
        menu Inner. | Other inner.
        > pick Inner.
        : In.
        : Between.
        : Splits.
        menu Second menu.
        > pick Second menu.
        menu [#timeout: 4] Third menu. [#key: "f"]
    "#,
    );
}

#[test]
fn a_menu_with_no_enabled_choice_is_skipped() {
    play(
        r"
        * Hidden. [if false]
        * Disabled. [needs false]
        menu [if false]
        * Skipped.
        : After.
        --- play
        : After.
    ",
    );
}

#[test]
fn a_fallback_is_offered_only_when_nothing_else_is_enabled() {
    play(
        r"
        * Ask. [once]
        * Locked. [needs false]
        * Leave. [fallback]
            end
        -> start
        --- play
        menu Ask. | (Locked.)
        > pick Ask.
        menu (Locked.) | Leave.
        > pick Leave.
        end
    ",
    );
}

#[test]
fn a_said_choice_is_spoken_by_the_player() {
    play(
        r#"
        var n = 0
        menu [say]
        * I have <b>{n}</b>. [#tone: 1]
            set n += 1
        * Silent. [say if n == 0]
        -> start
        --- play
        > start player=Bo
        menu I have 0. <b at 7 "0"> [#tone: 1] | Silent.
        > pick I have 0.
        Bo: I have 0. <b at 7 "0"> [#tone: 1]
        menu I have 1. <b at 7 "1"> [#tone: 1] | Silent.
        > pick Silent.
        menu I have 1. <b at 7 "1"> [#tone: 1] | Silent.
    "#,
    );
}

#[test]
fn a_menu_gives_defaults_to_its_own_choices_only() {
    play(
        r"
        global rich = false
        menu [once] [needs rich]
        * Own.
        * Each talk. [once per talk]
        offer more
        -> start
        == more
        * Offered.
        --- play
        menu (Own.) | (Each talk.) | Offered.
        > set rich = true
        > pick Offered.
        menu Own. | Each talk. | Offered.
        > pick Own.
        menu Each talk. | Offered.
        > pick Each talk.
        menu Offered.
        > start
        menu Each talk. | Offered.
    ",
    );
}

#[test]
fn offered_counts_the_choices_so_far() {
    play(
        r"
        : {offered()}
        * One. [if offered() < 2]
        * Hidden. [if false]
        offer more
        * Four. [if offered() < 2]
        == more
        * Two. [if offered() < 2]
        * Three. [if offered() < 2]
        --- play
        : 0
        menu One. | Two.
    ",
    );
}

#[test]
fn an_offered_choice_returns_when_its_block_ends_or_play_jumps_back() {
    play(
        r"
        offer topics
        * Own.
        : Back, {visits(topics)} visits.
        -> start
        == topics
        : Not run.
        * Block.
            : Block runs.
        * Jump. -> detail
        * Quit.
            end
        : Not run either.
        * Second menu.
        == detail
        : Detail.
        -> topics
        --- play
        menu Block. | Jump. | Quit. | Own.
        > pick Block.
        : Block runs.
        : Back, 0 visits.
        menu Block. | Jump. | Quit. | Own.
        > pick Jump.
        : Detail.
        : Back, 0 visits.
        menu Block. | Jump. | Quit. | Own.
        > pick Quit.
        end
    ",
    );
}

#[test]
fn nested_offers_return_to_the_outermost_menu() {
    play(
        r"
        call shop(3)
        == shop(n: int)
        offer outer
        : Shop {n}.
        -> shop(n + 1)
        == outer
        * Outer.
        offer inner
        : Not run.
        == inner
        * Plain. [once]
            : Plain.
        * To inner. -> inner
        * To outer. -> outer
        : Not run either.
        --- play
        menu Outer. | Plain. | To inner. | To outer.
        > pick Plain.
        : Plain.
        : Shop 3.
        menu Outer. | To inner. | To outer.
        > pick To inner.
        : Shop 4.
        menu Outer. | To inner. | To outer.
        > pick To outer.
        : Shop 5.
    ",
    );
}

#[test]
fn an_offer_honours_its_own_conditions_and_its_sections() {
    play(
        r"
        global open = false
        offer secret
        offer gift [once]
        offer gift [if false]
        * Wait.
        -> start
        == secret [if open]
        * Secret.
        == gift
        * Ring.
        * Rope.
        --- play
        menu Ring. | Rope. | Wait.
        > set open = true
        > pick Rope.
        menu Secret. | Wait.
    ",
    );
}

#[test]
fn a_loop_through_an_offer_does_not_grow_the_stack() {
    let lap = "menu Again.\n> pick Again.\n".repeat(1100);
    let project = "offer topics\n== topics\n* Again. -> start\n";
    play(&format!("{project}--- play\n{lap}"));
}
