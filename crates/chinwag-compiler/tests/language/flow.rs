//! Sections, jumps, calls, conditions and the end of a talk.

use crate::harness::{check, play};

#[test]
fn a_talk_at_an_inn() {
    play(
        r#"
        global gold = 3
        command give(item: text)

        == start
        : The fire is low.
        pick first
            Ann: Welcome. [once]
            Ann: Back again?
        -> hub

        == hub
        * News? [once]
            /// She is afraid.
            Ann: Wolves. [#worried]
            | Take the ferry.
        * Ale. [needs gold >= 2]
            set gold -= 2
            do give("ale")
            Ann: That leaves {gold, plural, one {# coin} other {# coins}}.
        * Bye. -> leave
        -> hub

        == leave
        end friendly
        --- play
        : The fire is low.
        Ann: Welcome.
        menu News? | Ale. | Bye.
        > pick News?
        Ann: Wolves. [#worried: true]
        Ann: Take the ferry.
        menu Ale. | Bye.
        > pick Ale.
        do give("ale")
        Ann: That leaves 1 coin.
        menu (Ale.) | Bye.
        > pick Ale. ! disabled
        > pick Bye.
        end friendly
        > get gold = 1
        > start
        : The fire is low.
        Ann: Back again?
    "#,
    );
}

#[test]
fn a_jump_needs_a_target() {
    check(
        r"
        -> hubb
        //^ error: `hubb` … did you mean `hub`
        == hub
        : Here.
    ",
    );
}

#[test]
fn a_talk_starts_at_start_or_else_at_the_first_section() {
    play(
        r"
        == first
        : First.
        == start
        : Start.
        : Later. [@later]
        == paid(n: int)
        : {n}.
        --- file other
        == one
        : One.
        == two
        : Two.
        --- play
        : Start.
        > start other
        : One.
        end
        > start main.first
        : First.
        end
        > start main@later
        : Later.
        > start main.nowhere ! nowhere
        > start nowhere ! nowhere
        > start main.paid ! parameters
    ",
    );
}

#[test]
fn calls_come_back_and_keep_their_own_parameters() {
    play(
        r#"
        call count(2, "go")
        call early
        : Back.
        return
        : Never.
        == count(n: int, word: text)
        if n > 0
            call count(n - 1, word + "!")
        set n += 10
        : {n} {word}
        == early
        return [if true]
        : Never either.
        --- play
        : 10 go!!
        : 11 go!
        : 12 go
        : Back.
        end
    "#,
    );
}

#[test]
fn jumps_and_choices_pass_arguments() {
    play(
        r"
        * Two. -> show(2, 0.5)
            : Block first.
        == show(n: int, share: float)
        : {n * share}
        -> show(n - 1, n) [if n > 0]
        --- play
        menu Two.
        > pick Two.
        : Block first.
        : 1
        : 2
        : 0
        end
    ",
    );
}

#[test]
fn a_jump_to_a_waiting_section_drops_the_calls_above_it() {
    play(
        r"
        var laps = 0
        call hub
        : Out after {laps}.
        == hub
        set laps += 1
        return [if laps == 3000]
        call middle
        : Never.
        == middle
        call inner
        : Never either.
        == inner
        -> hub
        --- play
        : Out after 3000.
        end
    ",
    );
}

#[test]
fn a_jump_into_a_waiting_section_keeps_its_parameters() {
    play(
        r"
        call outer(7)
        : Done.
        == outer(n: int)
        call inner(1)
        : Outer {n}.
        == inner(m: int)
        -> sibling(m + 1)
        == sibling(k: int)
        : Sibling {k}.
        --- play
        : Sibling 2.
        : Outer 7.
        : Done.
        end
    ",
    );
}

#[test]
fn a_jump_to_a_statement_honours_its_conditions() {
    play(
        r"
        -> @locked
        : Skipped.
        : Locked. [if false] [@locked]
        -> @choice
        * Hidden. [say] [once] [@choice]
            : As if picked.
        * Other.
        : {seen(@choice)} {seen(@locked)}
        --- play
        : As if picked.
        : true false
        end
    ",
    );
}

#[test]
fn if_takes_one_branch_and_a_spent_if_takes_its_else() {
    play(
        r"
        global n = 0
        if n == 0
            : Zero.
        else if n == 1 [once]
            : One.
        else
            : Else.
        if n > 0 [once]
            : First time.
        else
            : Not now.
        --- play
        : Zero.
        : Not now.
        > set n = 1
        > start
        : One.
        : First time.
        > start
        : Else.
        : Not now.
    ",
    );
}

#[test]
fn code_rows_take_conditions_and_once() {
    play(
        r"
        var n = 0
        command ring()
        set n += 1 [once]
        set n += 10 [if n > 5]
        do ring() [once]
        : {n} [once]
            : In its block.
        end early [if visits(start) == 1]
        --- play
        do ring()
        : 1
        : In its block.
        end early
        > start
        end
        > get n = 1
    ",
    );
}

#[test]
fn end_leaves_all_calls() {
    play(
        r"
        call deep
        : Never.
        == deep
        end cross
        --- play
        end cross
        end cross
    ",
    );
}

#[test]
fn on_end_runs_once_for_each_module_innermost_first() {
    play(
        r"
        on end
            : Main closes.
        on end
            : Main closes again.
        call shop
        call shop
        end fine
        --- file shop
        on end
            : Shop closes.
        : Shop.
        --- file unvisited
        on end
            : Never.
        : Unvisited.
        --- play
        : Shop.
        : Shop.
        : Shop closes.
        : Main closes.
        : Main closes again.
        end fine
    ",
    );
}

#[test]
fn on_end_runs_when_the_host_stops_but_not_after_a_fault() {
    play(
        r"
        var zero = 0
        query ready() -> bool
        on end
            : Bye.
            * Wave.
            : Gone.
        * Stay.
        : {ready()}
        : {1 / zero}
        --- play
        menu Stay.
        > stop
        : Bye.
        menu Wave.
        > stop
        end
        > start
        menu Stay.
        > pick Stay.
        ask ready()
        > stop
        : Bye.
        > start
        menu Stay.
        > pick Stay.
        ask ready()
        > answer true
        : true
        fault main.wag:9 … divide by zero
        end
        > start
        > stop
        end
    ",
    );
}

#[test]
fn on_end_may_call_and_does_not_run_twice() {
    play(
        r"
        on end
            call farewell
            end late
        end first
        == farewell
        : Farewell.
        --- play
        : Farewell.
        end first
    ",
    );
}

#[test]
fn visits_count_entries_and_outgrow_sixteen_bits() {
    play(
        r"
        == start
        : {visits(lap)} {seen(lap)}
        == lap
        -> lap [if visits(lap) < 70000]
        --- play
        : 0 false
        > start main.lap
        end
        > start
        : 70000 true
    ",
    );
}

#[test]
fn layout_does_not_matter() {
    play(
        "\u{feff}// A comment.\r\n== start // here\r\n\r\n\tAnn:   One \\// two  \r\n\t* Go\r\n\t\tvar x = 1\r\n\t\t: {x}\r\n\tvar y = 2\r\n\t* Stay\r\n--- play\nAnn: One // two\nmenu Go | Stay\n> pick Go\n: 1\nend",
    );
}

#[test]
fn a_call_into_on_end_does_not_count_as_its_run() {
    play(
        r"
        call @bye
        on end
            : Bye. [@bye]
        --- play
        : Bye.
        : Bye.
        end
    ",
    );
}
