//! Lines in pieces, and directions.

use crate::harness::{check, play};

#[test]
fn a_piece_keeps_its_first_blank_and_the_last_speaker() {
    play(
        "
        global chased = true
        Oda (whispering): We ran for the boat
        + with the dog behind us [if chased]
        + at a stroll [if not chased]
        +, says {speaker}.
        | Then it sank.
        : It rained
        + and rained.
        --- play
        Oda: We ran for the boat [#direction: \"whispering\"]
        Oda+ with the dog behind us
        Oda+, says Oda.
        Oda: Then it sank.
        : It rained
        + and rained.
        ",
    );
}

#[test]
fn a_piece_follows_play_through_calls_menus_and_commands() {
    play(
        "
        command nod()
        call opening
        do nod()
        + and
        * Go on.
        * Me too [say]
        + then.
        -> start

        == opening
        pick cycle
            Ann: One
            Bob: Two
        --- play
        Ann: One
        do nod()
        Ann+ and
        menu Go on. | Me too
        > pick Go on.
        Ann+ then.
        Bob: Two
        do nod()
        Bob+ and
        menu Go on. | Me too
        > pick Me too
        player: Me too
        player+ then.
        ",
    );
}

#[test]
fn a_piece_is_reworded_with_a_plus() {
    play(
        "
        use tale
            reword @dog+ with a cat
        call tale
        --- file tale
        Oda: We ran
        + with a dog [@dog]
        --- play
        Oda: We ran
        Oda+ with a cat
        ",
    );
    check(
        "
        use tale
            reword @dog: with a cat
            //^ error: with `+` in place of the colon
            reword @ran+ We walked
            //^ error: reword it with a colon
        call tale
        --- file tale
        Oda: We ran [@ran]
        + with a dog [@dog]
        ",
    );
}

#[test]
fn any_speaker_takes_a_direction() {
    play(
        r#"
        (slowly): Night falls. [#cold]
        "???" ( aside (to Bo): 1 ): Who?
        {npc}(flat): Me (really): me.
        --- play
        : Night falls. [#direction: "slowly"] [#cold: true]
        ???: Who? [#direction: "aside (to Bo): 1"]
        npc: Me (really): me. [#direction: "flat"]
        "#,
    );
    check("Oda (low): Hm. [#direction: loud]\n//^ error: in round brackets too");
}

#[test]
fn a_plus_that_was_meant_as_a_choice_gets_a_warning() {
    check(
        "
        Ida: Tea?
        + It is fresh.
        * Yes.
        + No.
        //^ warning: looks like a choice
        + Maybe.
        //^ warning: looks like a choice
            Ida: Decide.
        ",
    );
}

#[test]
fn overrides_treat_a_line_and_the_pieces_below_it_as_one() {
    play(
        "
        patch tale
            after @ran
                Bo: Hey.
            after @ran
                + fast
            remove @slept
        call tale
        --- file tale
        Ann: We ran [@ran]
        + home.
        Ann: We slept [@slept]
        + well.
        : Dawn.
        --- play
        Ann: We ran
        Ann+ fast
        Ann+ home.
        Bo: Hey.
        : Dawn.
        ",
    );
}

#[test]
fn a_piece_below_a_line_that_may_be_left_out_gets_a_warning() {
    check(
        "
        global wet = true
        Ann: We ran [once]
        + home.
        //^ warning: when the line above is left out
        Ann: We swam [if wet]
        Ann: We walked [if not wet]
        + back.
        Ann: We slept [once]
            + well.
        ",
    );
}
