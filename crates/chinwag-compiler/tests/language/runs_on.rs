//! `[runs on]`. Every case is also played with a save and a load at each step.

use crate::harness::{check, play};

#[test]
fn only_the_way_that_runs_on_is_joined_to_the_next_line() {
    play(
        "
        * Nod.
            : He nods. [runs on]
        * Wait.
            : I say nothing.
        Ann: He has brought <b>tea</b>. [#hot]
        : It is cold.
        -> start
        --- play
        menu Nod. | Wait.
        > pick Nod.
        : He nods.
        Ann+ He has brought tea. <b at 16 \"tea\"> [#hot: true]
        : It is cold.
        menu Nod. | Wait.
        > pick Wait.
        : I say nothing.
        Ann: He has brought tea. <b at 15 \"tea\"> [#hot: true]
        ",
    );
}

#[test]
fn it_outlasts_jumps_calls_commands_queries_and_a_skipped_menu() {
    play(
        "
        command nod()
        query cups() -> int
        call opening
        do nod()
        * Never. [if false]
        -> rest

        == opening
        : I count [runs on]
        return

        == rest
        : {cups()} cup [runs on tight]
        : s. [runs on]
        : Not this. [if false]
        : No more. [runs on]
        * Go on.
        : A new line. [runs on]
        end

        on end
            : And the last.
        --- play
        : I count
        do nod()
        ask cups()
        > answer 2
        + 2 cup
        +s.
        + No more.
        menu Go on.
        > pick Go on.
        : A new line.
        + And the last.
        ",
    );
}

#[test]
fn a_line_that_the_player_walks_away_from_does_not_run_on() {
    play(
        "
        : And then [runs on]
        : he left.
        on end
            : Goodbye.
        --- play
        : And then
        > stop
        : Goodbye.
        ",
    );
}

#[test]
fn a_choice_runs_on_when_it_is_said() {
    play(
        "
        menu [say]
        * Well, [runs on]
        * No.
        : he said.
        * Quiet [say if false] [runs on]
        : Silence.
        -> start
        --- play
        menu Well, | No.
        > pick Well,
        player: Well,
        + he said.
        menu Quiet
        > pick Quiet
        : Silence.
        menu Well, | No.
        > pick No.
        player: No.
        : he said.
        ",
    );
}

#[test]
fn no_blank_goes_before_a_piece_a_blank_or_nothing() {
    play(
        r#"
        global glued = true
        Ann: One [runs on]
        +, two [runs on]
        Bob: {" "}three [runs on]
        : {""}
        : Four [runs on]
        +{""} [runs on tight] [if glued]
        +{""} [if not glued] [runs on]
        : teen
        + {""}
        : Five.
        --- play
        Ann: One
        Ann+, two
        Bob+ three
        +
        : Four
        +
        +teen
        +
        : Five.
        "#,
    );
}

#[test]
fn it_goes_with_every_other_attribute() {
    play(
        "
        global first: list of int = list(1, 2)
        global second: list of int = list(3)
        : {n} [for n in first] [runs on]
        : {n} [runs on] [for n in second]
        pick random
            : four [weight 2] [runs on] [cooldown 1]
        : She [runs on] ahead.
        --- play
        : 1
        + 2
        + 3
        + four
        + She [runs on] ahead.
        ",
    );
}

#[test]
fn a_reworded_line_runs_on_and_a_replaced_one_does_not() {
    play(
        "
        use tale
            reword @a: Uno
            reword @b: dos
            replace @c
                : Tres.
        call tale
        --- file tale
        : One [runs on] [@a]
        : two [@b]
        : Three [runs on] [@c]
        : four.
        --- play
        : Uno
        + dos
        : Tres.
        : four.
        ",
    );
}

#[test]
fn a_save_follows_an_edit_to_the_line_on_show() {
    play(
        "
        : One [runs on] [@a]
        : two [@b]
        : Three [@c]
        : Four [@d]
        --- play
        : One
        + two
        --- file main
        : One [runs on] [@a]
        : and two [runs on tight] [@b]
        : Three [@c]
        : Four [@d]
        --- play
        again + and two
        +Three
        --- file main
        : One [runs on] [@a]
        : and two [runs on tight] [@b]
        : Four [@d]
        --- play
        note `main@c` is gone
        +Four
        ",
    );
}

#[test]
fn it_is_reported_where_it_does_nothing() {
    check(
        "
        use tale
            reword @a: Uno [runs on]
            //^ error: `[runs on]` does not belong here … `replace` it
            extend start
                * More [runs on]
        : One [runs off]
        //^ error: `[runs off]` is not an attribute … `[runs on tight]`
        : One [if true] [runs on loose]
        //^ error: `[runs on tight]`
        : Two [runs on] [runs on tight]
        //^ error: repeats an attribute
        -> start [runs on]
        //^ error: is for lines, `+` rows and `[say]` choices
        --- file tale
        : One [@a]
        * Go [runs on]
        //^ warning: this choice is not said
        : {if random(1, 2) == 1 {Well,}} [runs on]
        : yes.
        ",
    );
}
