//! Read counts, turns and `CHOICE_COUNT`. Each transcript is what inkjs plays.

use crate::assert_plays;

#[test]
fn a_knot_counts_only_when_it_is_entered_from_outside() {
    assert_plays(
        "
        VAR laps = 0
        -> mill
        === mill
        ~ laps++
        Mill {mill}, wheel {wheel}.
        {laps == 1: -> mill}
        -> wheel
        = wheel
        {laps == 2: -> lane}
        -> END
        === lane
        -> mill
        ",
        "
        : Mill 1, wheel 0.
        : Mill 1, wheel 0.
        : Mill 2, wheel 1.
        end
        ",
    );
}

#[test]
fn a_jump_into_the_middle_counts_the_knot_and_stitch() {
    assert_plays(
        "
        -> mill.wheel.hub
        === mill
        Never.
        -> END
        = wheel
        Never.
        - (hub) {mill} {wheel} {hub} {mill: seen|unseen}
        {hub == 1: -> hub}
        {hub == 2: -> lane}
        -> END
        === lane
        -> mill.wheel.hub
        ",
        "
        : 1 1 1 seen
        : 1 1 2 seen
        : 2 2 3 seen
        end
        ",
    );
}

#[test]
fn a_divert_through_a_variable_counts_the_place_even_from_inside_it() {
    assert_plays(
        "
        VAR next = -> mill
        VAR laps = 0
        -> mill
        === mill
        ~ laps++
        Mill {mill}.
        {laps < 3: -> next}
        -> END
        ",
        "
        : Mill 1.
        : Mill 2.
        : Mill 3.
        end
        ",
    );
}

#[test]
fn a_divert_through_a_variable_does_not_count_the_knot_of_its_place() {
    assert_plays(
        "
        VAR next = -> mill.wheel
        -> next
        === mill
        Never.
        -> END
        = wheel
        Mill {mill}, wheel {wheel}.
        -> END
        ",
        "
        : Mill 0, wheel 1.
        end
        ",
    );
}

#[test]
fn a_bare_fallback_at_the_top_of_a_knot_counts_the_knot_again() {
    assert_plays(
        "
        -> mill
        === mill
        * ->
          Mill {mill}.
          -> barn
        === barn
        Straw.
        * ->
          Barn {barn}.
          -> END
        ",
        "
        : Mill 2.
        : Straw.
        : Barn 1.
        end
        ",
    );
}

#[test]
fn choices_and_gathers_count_each_time() {
    assert_plays(
        "
        - (top) Top {top}, asked {ask}, {not leave: staying}.
        + (ask) [Ask] Now {ask}. -> top
        * (leave) {ask > 1} [Leave]
        - (out) {out: Out|In} {leave}.
        ",
        "
        : Top 1, asked 0, staying.
        * Ask
        > 0
        : Now 1. Top 2, asked 1, staying.
        * Ask
        > 0
        : Now 2. Top 3, asked 2, staying.
        * Ask | Leave
        > 1
        : Out 1.
        end
        ",
    );
}

#[test]
fn a_label_is_seen_from_its_own_first_line() {
    assert_plays(
        "
        - (first) {first: Seen|Unseen}.
        - (second)
        {second: Seen too.}
        - (third) {has_third()}
        === function has_third
        {third:Yes|No}
        ",
        "
        : Seen.
        : Seen too.
        : Yes
        end
        ",
    );
}

#[test]
fn turns_count_picks_and_not_fallbacks() {
    assert_plays(
        "
        Turn {TURNS()}, since {TURNS_SINCE(-> well)}.
        * [Go]
        - -> well ->
        Turn {TURNS()}, since {TURNS_SINCE(-> well)}.
        * ->
        - Still {TURNS()}.
        * (wait) [Wait]
        - Turn {TURNS()}, since {TURNS_SINCE(-> well)} and {TURNS_SINCE(-> wait)}.
        -> END
        === well
        ->->
        ",
        "
        : Turn 0, since -1.
        * Go
        > 0
        : Turn 1, since 0.
        : Still 1.
        * Wait
        > 0
        : Turn 2, since 1 and 0.
        end
        ",
    );
}

#[test]
fn a_place_in_a_variable_gives_its_count_and_turn() {
    assert_plays(
        "
        -> well -> well -> gate ->
        * [Wait]
        - {report(-> well)}
        {report(-> gate)}
        {report(-> tower)}
        {READ_COUNT(-> well)}
        -> END
        === function report(-> place)
        {READ_COUNT(place)} times, {TURNS_SINCE(place)} ago.
        === well
        ->->
        === gate
        ->->
        === tower
        ->->
        ",
        "
        * Wait
        > 0
        : 2 times, 1 ago.
        : 1 times, 1 ago.
        : 0 times, -1 ago.
        : 2
        end
        ",
    );
}

#[test]
fn a_function_counts_its_calls_in_lines_and_in_strings() {
    assert_plays(
        r#"
        {ring} {ring()} {ring}
        ~ temp heard = "{ring()}"
        {heard} {ring} {ring: rung}
        === function ring
        Ding
        "#,
        "
        : 0 Ding 1
        : Ding 2 rung
        end
        ",
    );
}

#[test]
fn choice_count_in_a_condition_counts_the_choices_above() {
    assert_plays(
        "
        - (top)
        * [Fig] -> top
        * [Plum] -> top
        * {CHOICE_COUNT() < 2} [Pear] -> top
        + {CHOICE_COUNT() < 2} [Leave] -> END
        ",
        "
        * Fig | Plum
        > 0
        * Plum | Pear
        > 0
        * Pear | Leave
        ",
    );
}

#[test]
fn choice_count_in_a_choices_text_counts_those_above_and_then_none() {
    assert_plays(
        "
        * [Fig {CHOICE_COUNT()}]
        * Plum {CHOICE_COUNT()}
        * [Pear {CHOICE_COUNT()}]
        - After {CHOICE_COUNT()}.
        ",
        "
        * Fig 0 | Plum 1 | Pear 2
        > 1
        : Plum 0
        : After 0.
        end
        ",
    );
}

#[test]
fn choice_count_takes_in_fallbacks_and_threads() {
    assert_plays(
        "
        <- stall
        So far {CHOICE_COUNT()}.
        + -> END
        * {CHOICE_COUNT() == 2} [Two above] -> END
        === stall
        * [Buy] -> END
        ",
        "
        : So far 1.
        * Buy | Two above
        > 0
        end
        ",
    );
}

#[test]
fn a_divert_through_a_variable_counts_only_the_place_that_it_holds() {
    assert_plays(
        "
        VAR next = -> mill
        VAR laps = 0
        -> mill
        === mill
        ~ laps++
        {mill} {wheel} {barn}
        {laps == 2:
          ~ next = -> barn
        }
        -> next
        = wheel
        -> END
        === barn
        {mill} {barn}
        {laps == 2:
          ~ next = -> mill.wheel
          -> mill
        }
        -> END
        ",
        "
        : 1 0 0
        : 2 0 0
        : 2 1
        : 3 0 1
        end
        ",
    );
}

#[test]
fn a_function_is_not_yet_seen_before_its_call_in_the_same_condition() {
    assert_plays(
        "
        {not ring && ring(): First.}
        {not ring && ring(): Second.}
        === function ring
        ~ return true
        ",
        "
        : First.
        end
        ",
    );
}

#[test]
fn a_variable_that_leads_to_a_stitch_or_its_knot_counts_what_it_holds() {
    assert_plays(
        "
        VAR next = -> mill
        -> next
        === mill
        {mill} {TURNS_SINCE(-> wheel)}
        ~ next = -> wheel
        -> next
        = wheel
        {mill} {wheel}
        {wheel == 1: -> next}
        -> END
        ",
        "
        : 1 -1
        : 1 1
        : 1 2
        end
        ",
    );
}

#[test]
fn a_jumps_arguments_are_worked_out_before_its_place_is_counted() {
    assert_plays(
        "
        -> well(TURNS_SINCE(-> well)) ->
        * [Wait]
        - -> well(TURNS_SINCE(-> well)) ->
        -> END
        === well(since)
        Since {since}.
        ->->
        ",
        "
        : Since -1.
        * Wait
        > 0
        : Since 1.
        end
        ",
    );
}
