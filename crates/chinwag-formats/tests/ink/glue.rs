//! How texts join into lines. Each transcript is what inkjs plays.

use crate::assert_plays;

#[test]
fn glue_joins_on_either_side_with_or_without_a_blank() {
    assert_plays(
        "
        Sea<>
        weed <>
        and
        <> salt
        <>water.
        Next.
        ",
        "
        : Seaweed and saltwater.
        : Next.
        end
        ",
    );
}

#[test]
fn a_divert_within_a_line_carries_it_on() {
    assert_plays(
        "
        We row -> on
        === on
        to the light-> house
        === house
        house.
        -> END
        ",
        "
        : We row to the light house.
        end
        ",
    );
}

#[test]
fn a_line_joins_only_after_the_ways_that_are_glued() {
    assert_plays(
        "
        - (top)
        {top == 1:
          You shrug <>
        - else:
          You wait.
        }
        and look.
        {top == 2: Sun<>}
        rise.
        {top < 2: -> top}
        ",
        "
        : You shrug and look.
        : rise.
        : You wait.
        : and look.
        : Sunrise.
        end
        ",
    );
}

#[test]
fn a_line_that_may_be_missing_takes_the_glue_with_it() {
    assert_plays(
        "
        - (top)
        Bread <>
        {top == 1: and jam.}
        {top == 2: <> or not}
        Tea.
        {top < 3: -> top}
        ",
        "
        : Bread and jam.
        : Tea.
        : Bread or not
        : Tea.
        : Bread Tea.
        end
        ",
    );
}

#[test]
fn glue_on_the_way_between_two_lines_is_found_in_play() {
    assert_plays(
        "
        VAR tight = false
        - (top) Left
        {tight: <>}
        right
        ~ tight = not tight
        {tight: -> top}
        ",
        "
        : Left
        : right
        : Leftright
        end
        ",
    );
}

#[test]
fn glue_crosses_assignments_and_empty_values() {
    assert_plays(
        r#"
        VAR none = ""
        One <>
        ~ none = ""
        {none}
        two.
        {none} {none}
        Three{none}
        {none}<> four.
        "#,
        "
        : One two.
        : Three four.
        end
        ",
    );
}

#[test]
fn a_picked_choice_runs_on_but_nothing_joins_across_a_menu() {
    assert_plays(
        "
        Before <>
        * I agree[] <>
        - at once.
        * [Go]
        - <> Fresh.
        ",
        "
        : Before
        * I agree
        > 0
        player: I agree at once.
        * Go
        > 0
        : Fresh.
        end
        ",
    );
}

#[test]
fn glue_before_a_tag_holds_until_the_next_choice() {
    assert_plays(
        "
        {true: One <>} #t
        two
        three
        * [Go]
        - Four
        Five
        ",
        "
        : One twothree
        * Go
        > 0
        : Four
        : Five
        end
        ",
    );
}

#[test]
fn glue_before_a_tag_holds_from_the_start_of_a_turn() {
    assert_plays(
        "
        * [Go]
        - <> #t
        One
        two
        * [On]
        - Three
        Four
        ",
        r#"
        * Go
        > 0
        ! ink.tag("t", "")
        : Onetwo
        * On
        > 0
        : Three
        : Four
        end
        "#,
    );
}

#[test]
fn blanks_around_forms_come_out_as_one() {
    assert_plays(
        "
        VAR yes = true
        A   {yes: big | small }   dog.
        A {not yes: big} cat.
        {not yes: Big} bird {not yes: sings}
        Tab	{yes:bed}{yes: } {yes:  in}.
        ",
        "
        : A big dog.
        : A cat.
        : bird
        : Tab bed in.
        end
        ",
    );
}

#[test]
fn a_line_does_not_start_with_the_blank_of_an_empty_form() {
    assert_plays(
        "
        VAR yes = true
        {yes: {not yes: deep}} end
        ",
        "
        : end
        end
        ",
    );
}

#[test]
fn a_line_does_not_start_with_the_blank_of_a_functions_branch() {
    assert_plays(
        "
        {answer(true)}
        === function answer(yes)
        {yes: Yes|No}
        ",
        "
        : Yes
        end
        ",
    );
}

#[test]
fn glue_at_the_end_of_a_choice_leaves_no_blank_in_the_menu() {
    assert_plays(
        "
        * I agree <>
        - at once.
        ",
        "
        * I agree
        > 0
        player: I agree at once.
        end
        ",
    );
}

#[test]
fn a_blank_alone_parts_two_glued_texts() {
    assert_plays(
        r#"
        VAR gap = true
        - (top) sun<>
        {gap: {""} {""}}<>
        set
        ~ gap = not gap
        {not gap: -> top}
        "#,
        "
        : sun set
        : sunset
        end
        ",
    );
}

#[test]
fn glue_crosses_tunnels_and_threads() {
    assert_plays(
        "
        We <>
        -> walk ->
        <> home <>
        <- weather
        * [Rest] -> END
        === walk
        walk
        ->->
        === weather
        in the rain.
        -> DONE
        ",
        "
        : We walk home in the rain.
        * Rest
        > 0
        end
        ",
    );
}

#[test]
fn a_speaker_in_a_joined_text_stays_text() {
    assert_plays(
        "
        Ann: I said <>
        Bo: no.
        ",
        "
        Ann: I said Bo: no.
        end
        ",
    );
}

#[test]
fn a_sequence_may_glue_on_some_turns() {
    assert_plays(
        "
        - (top) Drip
        {&<> drop|splash|}
        {top < 3: -> top}
        ",
        "
        : Drip drop
        : Drip
        : splash
        : Drip
        end
        ",
    );
}

#[test]
fn a_name_glued_to_a_conditional_is_the_speaker_of_each_branch() {
    assert_plays(
        "
        - (top) Ann: <>
        {top == 1:
          Hello.
        - else:
          Again.
        }
        {top < 2: -> top}
        ",
        "
        Ann: Hello.
        Ann: Again.
        end
        ",
    );
}

#[test]
fn a_phrase_keeps_its_first_blank_where_a_divert_carries_words_to_it() {
    let script = "Hello{true:-> on}\n=== on\n{whom()}\n-> END\n=== function whom\n{true: world}";
    assert_plays(script, ": Hello world\nend");
}

#[test]
fn a_piece_may_begin_with_a_plus() {
    assert_plays("2 <>\n\\+ 2 <>\n\\+", ": 2 + 2 +\nend");
}

#[test]
fn a_word_processors_line_break_may_end_a_text() {
    assert_plays("One\u{2028}<>two", ": One\u{2028}two\nend");
}
