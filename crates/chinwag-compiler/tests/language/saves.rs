//! Saves that are loaded into an edited story: where play goes on.

use crate::harness::{Game, Mode, Project, play, show};

#[test]
fn a_line_comes_back_as_shown_or_with_its_new_wording() {
    play(
        r"
        global n = 1
        Ann: I have {n}. [@have]
        Ann: Next.
        --- play
        Ann: I have 1.
        > set n = 2
        > edit Ann: I have => : Inserted.\nAnn: I have
        again Ann: I have 1.
        > edit Ann: I have {n}. => Bo: Now {n}.
        again Bo: Now 2.
        Ann: Next.
    ",
    );
}

#[test]
fn a_stamped_line_is_followed_to_another_section() {
    play(
        r"
        : Moving. [@moving]
        : Old home.
        --- play
        : Moving.
        --- file main
        : Old home.
        == other
        : Moving. [@moving]
        : New home.
        --- play
        again : Moving.
        : New home.
    ",
    );
}

#[test]
fn a_deleted_line_gives_way_to_the_first_survivor() {
    play(
        r"
        global n = 0
        set n += 1
        if n > 0
            : One.
            : Two.
        set n += 10
        : Three {n}.
        : Last.
        --- play
        : One.
        > edit : One.\n    : Two. => : New.
        note is gone … main.wag:5
        again nothing
        : Three 11.
        > edit : Three {n}.\n: Last. =>
        note is gone
        end
        > get n = 11
    ",
    );
}

#[test]
fn a_deleted_line_does_not_repeat_the_effect_before_it() {
    play(
        r"
        global n = 0
        set n += 1
        : Gone.
        set n += 1
        : Total {n}.
        --- play
        : Gone.
        > edit : Gone.\n =>
        note is gone
        : Total 2.
    ",
    );
}

#[test]
fn a_delivered_command_is_never_sent_again() {
    play(
        r#"
        command give(item: text)
        command buy(item: text) -> bool
        var ok = false
        do give("ale") [@give]
        set ok = do buy("pie") [@buy]
        : {ok}
        --- play
        do give("ale")
        > edit give("ale") => give("mead")
        again nothing
        do buy("pie")
        > edit buy("pie") => buy("tart")
        again do buy("pie")
        > answer true
        > edit : {ok} => : Bought: {ok}
        again nothing
        : Bought: true
    "#,
    );
}

#[test]
fn answers_are_kept_by_name_and_arguments() {
    play(
        r#"
        query has(item: text) -> bool
        : {has("a")} {has("b")} [@line]
        --- play
        ask has("a")
        > answer true
        ask has("b")
        > edit {has("a")} => {has("c")} {has("a")}
        again ask has("b")
        > answer false
        ask has("c")
        > answer false
        : false true false
    "#,
    );
}

#[test]
fn a_deleted_call_site_returns_to_what_followed_it() {
    play(
        r"
        : Before.
        call aside(4)
        : After.
        == aside(n: int)
        : Aside.
        : Still {n}.
        --- play
        : Before.
        : Aside.
        > edit call aside(4)\n =>
        note is gone … main.wag:2
        again : Aside.
        : Still 4.
        : After.
        end
    ",
    );
}

#[test]
fn a_deleted_section_returns_to_its_caller_and_on_end_still_runs() {
    play(
        r"
        on end
            : Closing.
        call aside [@site]
        : After.
        == aside
        : Aside.
        --- play
        : Aside.
        > edit call aside => call other
        > edit == aside\n: Aside. => == other\n: Other.
        note is gone
        : After.
        : Closing.
        end
    ",
    );
}

#[test]
fn a_deleted_offer_does_not_let_play_run_on_in_the_offered_section() {
    play(
        r"
        offer topics
        * Own.
        : Back.
        == topics
        * Ask.
            : Answer.
        : Only for those who entered.
        --- play
        menu Ask. | Own.
        > pick Ask.
        : Answer.
        > edit offer topics\n =>
        note is gone
        : Back.
        end
    ",
    );
}

#[test]
fn an_open_menu_keeps_loses_and_gains_choices() {
    play(
        r"
        global gold = 0
        query ready() -> bool
        * Old. [@old]
        * Doomed.
        * Costly. [needs gold > 0]
        * Hidden. [if gold > 0]
        * Fleeting. [once shown]
        -> start
        --- play
        menu Old. | Doomed. | (Costly.) | Fleeting.
        > set gold = 5
        > edit * Old. => * First.\n* Reworded.
        > edit * Doomed. => * Asks. [if ready()]\n* Barred. [if gold > 9]\n* Middle {gold}.
        again menu First. | Reworded. | Middle 5. | (Costly.) | Fleeting.
        > pick First.
        ask ready()
        > answer true
        menu First. | Reworded. | Asks. | Middle 5. | Costly. | Hidden.
    ",
    );
}

#[test]
fn a_decided_pick_gains_nothing() {
    play(
        r"
        pick first
            * Decided.
        offer more
        -> start
        == more
        * Offered.
        --- play
        menu Decided. | Offered.
        > edit * Decided. => * Newer.\n    * Decided.
        > edit * Offered. => * Offered.\npick cycle\n    * Tick.\n    * Tock.
        again menu Decided. | Offered. | Tick.
        > pick Tick.
        menu Newer. | Offered. | Tock.
    ",
    );
}

#[test]
fn a_menu_that_loses_every_choice_is_left() {
    play(
        r"
        * Only.
        * Locked. [needs false]
        : After.
        --- play
        menu Only. | (Locked.)
        > edit * Only.\n =>
        note no choice left
        again nothing
        : After.
    ",
    );
}

#[test]
fn an_unstamped_choice_that_is_reworded_is_a_new_one() {
    play(
        r"
        : Before.
        * Yes.
        * No.
        : After.
        --- play
        : Before.
        menu Yes. | No.
        > edit * No. => * Never.
        again menu Yes. | Never.
    ",
    );
}

#[test]
fn a_picked_choice_that_is_deleted_goes_on_after_its_menu() {
    play(
        r"
        * Doomed. [say]
            : Its block.
        * Other.
        : After.
        --- play
        menu Doomed. | Other.
        > pick Doomed.
        player: Doomed.
        > edit * Doomed. [say]\n    : Its block.\n =>
        note is gone
        : After.
    ",
    );
}

#[test]
fn a_running_on_end_is_not_repeated_when_another_is_added() {
    play(
        r"
        global n = 0
        on end
            set n += 1
            : Closing.
        : Hi.
        --- play
        : Hi.
        : Closing.
        > edit global n = 0 => global n = 0\non end\n    set n += 0
        end
        > get n = 1
    ",
    );
}

#[test]
fn a_menu_of_offers_alone_is_found_again() {
    play(
        r"
        query ready() -> bool
        : Doomed.
        offer topics
        == topics
        * Ask. [if ready()]
        --- play
        : Doomed.
        > edit : Doomed.\n =>
        note is gone
        ask ready()
        > answer true
        menu Ask.
    ",
    );
}

#[test]
fn an_identical_statement_added_above_does_not_send_play_back() {
    let mut project = Project::of(": Morning.\ncall wait\n: Evening.\n== wait\n: Time passes.");
    let mut saved = Game::started(&project.story(), 0, Mode::Plainly);
    let next = |game: &mut Game| {
        let (talk, world) = game.talk();
        show(talk.next(world).unwrap())
    };
    assert_eq!([next(&mut saved), next(&mut saved)], [": Morning.", ": Time passes."]);
    project.edit(": Morning.", "call wait\n: Morning.");
    for edited in [project.story(), project.formatted().story()] {
        let mut game = saved.clone();
        assert_eq!(game.move_to(&edited), [""; 0]);
        assert_eq!(next(&mut game), ": Evening.");
    }
}

#[test]
fn an_offer_that_now_leads_elsewhere_still_gets_its_choice_back() {
    play(
        r"
        offer topics [@offer]
        : Back.
        == topics
        * Ask.
            : Answer.
            -> topics
        == others
        * Other.
        --- play
        menu Ask.
        > pick Ask.
        : Answer.
        > edit offer topics => offer others
        : Back.
    ",
    );
}

#[test]
fn an_open_menu_is_found_after_its_first_choice_moved_to_an_earlier_one() {
    play(
        r"
        global gold = 0
        * Early. [@early]
        set gold += 5
        * Moved. [@moved]
        * Stays. [@stays]
        * Stays too. [@too]
        : {gold}
        --- play
        menu Early.
        > pick Early.
        menu Moved. | Stays. | Stays too.
        > edit * Moved. [@moved]\n =>
        > edit [@early] => [@early]\n* Moved. [@moved]
        again menu Stays. | Stays too.
        > pick Stays.
        : 5
    ",
    );
}
