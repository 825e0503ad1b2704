//! What `pick specific` counts, and cooldowns and weights on a pick's own children.

use chinwag::Event;

use crate::harness::{Game, Mode, Project, play};

#[test]
fn specific_counts_terms_through_brackets_but_not_within_or_not_and_let() {
    play(
        "
        global a = true
        let both = a and a and a and a
        pick specific
            : None.
            : Let. [if both] [once]
            : Or. [if a and a and a and a or a] [once]
            : Two. [if not (a and a and not a) and a] [once]
            : Three. [if a and (a and a)] [once]
            call four [if a and a] [once]
            : Priority. [priority 1] [once]
            if a and a and a and a and not a
                : Never.
            else
                : Else.
        -> start
        == four [if a and a]
        : Four.
        --- play
        : Priority.
        : Four.
        : Three.
        : Two.
        : Let.
        : Or.
        : None.
        : Else.
        : None.
        ",
    );
}

#[test]
fn a_run_in_which_nothing_plays_counts_but_one_that_is_skipped_does_not() {
    play(
        "
        var n = 0
        set n += 1
        pick first [if n != 2]
            : At {n}. [cooldown 2]
        -> start
        --- play
        : At 1.
        : At 5.
        : At 8.
        ",
    );
}

#[test]
fn a_pick_within_a_pick_runs_whenever_that_does() {
    play(
        "
        pick first
            pick first
                : Inner. [cooldown 2]
            pick first [cooldown 1]
                : Middle.
            : Outer.
        -> start
        --- play
        : Inner.
        : Middle.
        : Outer.
        : Inner.
        : Middle.
        ",
    );
}

#[test]
fn a_child_has_its_sections_cooldown_unless_it_has_its_own() {
    play(
        "
        var page: section = b
        pick first
            call a [cooldown 0] [if visits(a) < 2]
            call {page}
            -> a
            : Rest.
        -> start
        == a [cooldown 9]
        : A.
        -> start [if visits(a) > 2]
        == b [cooldown 2]
        : B.
        --- play
        : A.
        : A.
        : B.
        : A.
        : Rest.
        : B.
        ",
    );
}

#[test]
fn a_choice_cools_down_once_shown_even_through_empty_menus() {
    play(
        "
        var n = 0
        set n += 1
        pick first
            * At {n}. [cooldown 2]
        -> start
        --- play
        menu At 1.
        > pick At 1.
        menu At 4.
        ",
    );
}

#[test]
fn weights_share_out_the_chance_and_one_of_nothing_is_never_taken() {
    let inline = "pick random\n    : a [weight 6]\n    call b\n    call b [weight 0]\n    : c\n    : d [weight 0]";
    let members = "== a [in p] [weight 6]\n: a\n== c [in p]\n: c\n== d [in p] [weight 0]\n: d\n";
    for (pick, members) in [(inline, ""), ("pick random from p", members)] {
        let script = format!("pool p\n{pick}\n-> start\n== b [in p] [weight 3]\n: b\n{members}");
        let mut game = Game::started(&Project::of(&script).story(), 7, Mode::Plainly);
        let ((talk, world), mut counts) = (game.talk(), [0i32; 4]);
        for _ in 0..10_000 {
            let Event::Line(line) = talk.next(world).unwrap() else { panic!("no line") };
            counts[usize::from(line.text().as_bytes()[0] - b'a')] += 1;
        }
        let is_near = |(count, share): (&i32, i32)| (count - share).abs() < 150;
        assert!(counts.iter().zip([6000, 3000, 1000]).all(is_near) && counts[3] == 0, "{counts:?}");
    }
    play(
        "pick first\n    pick random\n        : Never. [weight 0]\n    : Else.\n--- play\n: Else.",
    );
}

#[test]
fn a_menu_that_is_offered_twice_cools_once() {
    play(
        "
        offer s(1)
        offer s(2)
        * Wait.
        -> start
        == s(n: int)
        pick first
            * Rare {n}. [cooldown 2]
        --- play
        menu Rare 1. | Rare 2. | Wait.
        > pick Wait.
        menu Wait.
        > pick Wait.
        menu Wait.
        > pick Wait.
        menu Rare 1. | Rare 2. | Wait.
        ",
    );
}

#[test]
fn a_call_that_rolls_for_its_section_cools_by_the_one_that_it_enters() {
    let script = "pick first\n    call {if random(1, 2) == 1 then a else b}\n    : none\n\
        -> start\n== a [cooldown 1]\n: a\n== b\n: b";
    let shown = Vec::from_iter(crate::variety::lines(script, 1, 60).into_iter().map(|it| it.0));
    assert!(shown.windows(2).all(|it| (it[0] == "a") == (it[1] == "none")), "{shown:?}");
    assert!(shown.iter().any(|it| it == "a") && shown.iter().any(|it| it == "b"));
}

#[test]
fn a_member_cannot_be_guarded_for_one_use() {
    crate::harness::check(
        "
        pool errands
        offer from errands
        use jobs
            guard post [if false]
            //^ error: guard it under `patch`
        call jobs
        --- file jobs
        : Busy.
        == post [in errands]
        * Post a letter.
        ",
    );
}
