//! Choices, gathers and diverts. Each transcript is what inkjs plays.

use crate::assert_plays;

#[test]
fn a_choice_shows_and_says_its_three_parts() {
    assert_plays(
        r#"
        - (top) Well?
        * Wave.
        * [Nod.] You nod.
        * "No[."]," you say.
        * Bow []low.
        - {top < 4: -> top}
        "#,
        r#"
        : Well?
        * Wave. | Nod. | "No." | Bow
        > 0
        player: Wave.
        : Well?
        * Nod. | "No." | Bow
        > 0
        : You nod.
        : Well?
        * "No." | Bow
        > 0
        : "No," you say.
        : Well?
        * Bow
        > 0
        : Bow low.
        end
        "#,
    );
}

#[test]
fn nested_choices_fall_to_the_nearest_gather() {
    assert_plays(
        "
        * [Inn]
          * * [Ale] Bitter.
          * * [Wine] Sour.
              * * * * [Spit] You spit.
          - - You pay.
        * [Road] Dust.
        - Night falls.
        ",
        "
        * Inn | Road
        > 0
        * Ale | Wine
        > 1
        : Sour.
        * Spit
        > 0
        : You spit.
        : You pay.
        : Night falls.
        end
        ",
    );
}

#[test]
fn a_fallback_is_taken_when_no_choice_is_left() {
    assert_plays(
        "
        - (top)
        * [Oar] -> top
        * -> spent
        * [Sail] -> top
        + {top > 9} -> END
        + ->
          Adrift.
          -> END
        - (spent) Only once.
        -> top
        ",
        "
        * Oar | Sail
        > 1
        * Oar
        > 0
        : Only once.
        : Adrift.
        end
        ",
    );
}

#[test]
fn a_choice_needs_all_of_its_conditions() {
    assert_plays(
        "
        VAR coins = 0
        - (top)
        ~ coins++
        + {coins > 1} {coins < 3} [Buy] -> top
        + {coins < 3} [Beg] -> top
        + {coins == 3} [Leave] -> END
        ",
        "
        * Beg
        > 0
        * Buy | Beg
        > 0
        * Leave
        > 0
        end
        ",
    );
}

#[test]
fn a_divert_into_a_choice_says_it_and_spends_it() {
    assert_plays(
        "
        -> dock.haggle
        === dock
        - (top) Well?
        * (haggle) Too dear[.], you say.
          -> top
        * [Pay] -> END
        ",
        "
        : Too dear, you say.
        : Well?
        * Pay
        > 0
        end
        ",
    );
}

#[test]
fn choices_in_a_conditional_join_those_below() {
    assert_plays(
        "
        VAR lit = false
        - (top)
        {lit:
          + [Read] A map.
            -> END
        - else:
          + [Light] Flame.
            ~ lit = true
            -> top
        }
        The cellar drips.
        + [Leave] -> END
        ",
        "
        : The cellar drips.
        * Light | Leave
        > 0
        : Flame.
        : The cellar drips.
        * Read | Leave
        > 0
        : A map.
        end
        ",
    );
}

#[test]
fn a_choice_keeps_the_text_and_condition_it_had_when_it_was_reached() {
    assert_plays(
        "
        VAR n = 0
        * {n == 0} [First {n}] Got {n}.
        * {bump()} [Second {n}]
        * {n == 0} [Third]
        * [Fourth {bump()} {n}]
        - Ends at {n}.
        === function bump
        ~ n++
        ~ return n
        ",
        "
        * First 0 | Second 0 | Fourth 2 2
        > 0
        : Got 2.
        : Ends at 2.
        end
        ",
    );
}

#[test]
fn choices_wait_while_play_goes_on_by_a_divert() {
    assert_plays(
        r#"
        -> hall
        === hall
        ~ temp door = "oak"
        {true:
          * [Knock] You knock on {door}.
            -> END
        }
        ~ door = "iron"
        -> yard
        === yard
        Wind.
        * [Dig] -> END
        "#,
        "
        : Wind.
        * Knock | Dig
        > 0
        : You knock on oak.
        end
        ",
    );
}

#[test]
fn a_collected_choice_goes_on_to_a_gather_in_another_section() {
    assert_plays(
        "
        -> camp(2)
        === camp(logs)
        <- chores
        * [Sleep] You sleep by {logs} logs.
        - (rested) Dawn, with {logs} logs.
        + [Again] -> camp(logs + 1)
        === chores
        Smoke.
        + [Chop] -> END
        + [Stop] -> END
        ",
        "
        : Smoke.
        * Chop | Stop | Sleep
        > 2
        : You sleep by 2 logs.
        : Dawn, with 2 logs.
        * Again
        > 0
        : Smoke.
        * Chop | Stop
        > 1
        end
        ",
    );
}

#[test]
fn a_sequence_in_a_choice_moves_on_when_shown_and_when_said() {
    assert_plays(
        "
        - (top)
        + {top < 4} I {knock|rap|bang|kick} [{&once|twice}]now.
          -> top
        + -> END
        ",
        "
        * I knock once
        > 0
        : I rap now.
        * I bang twice
        > 0
        : I kick now.
        * I kick once
        > 0
        : I kick now.
        end
        ",
    );
}

#[test]
fn a_sequence_in_a_collected_choice_moves_on_each_time() {
    assert_plays(
        "
        VAR n = 0
        - (top)
        {n < 3:
          + [Row {!hard }{&left|right}] -> top
        }
        ~ n++
        + [Rest] -> END
        ",
        "
        * Row hard left | Rest
        > 0
        * Row right | Rest
        > 0
        * Row left | Rest
        > 0
        * Rest
        ",
    );
}

#[test]
fn a_collected_choice_does_not_end_in_the_blank_before_an_empty_form() {
    assert_plays(
        "
        VAR n = 0
        - (top)
        {true:
          + [Row {&left|right} {!hard}] -> top
        }
        ~ n++
        + [Rest] -> END
        ",
        "
        * Row left hard | Rest
        > 0
        * Row right | Rest
        ",
    );
}

#[test]
fn blocks_of_alternatives_go_in_order() {
    assert_plays(
        "
        - (top)
        {stopping:
        - One.
        - Two.
          And more.
        }
        {cycle:
        - Tick.
        -
        - ~ temp unused = 1
        }
        {once:
        - Hello.
        - {top > 1: Again.}
        }
        {Only first.|}
        {!|Only second.}
        {top < 4: -> top}
        ",
        "
        : One.
        : Tick.
        : Hello.
        : Only first.
        : Two.
        : And more.
        : Again.
        : Only second.
        : Two.
        : And more.
        : Two.
        : And more.
        : Tick.
        end
        ",
    );
}

#[test]
fn conditionals_take_their_first_true_branch() {
    assert_plays(
        "
        VAR n = 0
        - (top)
        {n:
        - 0: Nought.
        - 1:
        - else: Many.
        }
        {
        - n > 1: Big.
        - n > 0: Small.
        }
        {n == 1:
        - else: Not one.
        }
        ~ n++
        {n < 3: -> top}
        ",
        "
        : Nought.
        : Not one.
        : Small.
        : Many.
        : Big.
        : Not one.
        end
        ",
    );
}

#[test]
fn a_knot_starts_at_its_first_stitch_and_takes_arguments() {
    assert_plays(
        r#"
        -> ship
        === ship
        = deck
        On deck.
        -> hold("salt", 2)
        = hold(cargo, tons)
        ~ temp more = tons + 1
        - (look) {more} tons of {cargo}.
        ~ more++
        * [Count] -> look
        * -> END
        "#,
        "
        : On deck.
        : 3 tons of salt.
        * Count
        > 0
        : 4 tons of salt.
        end
        ",
    );
}

#[test]
fn a_temp_outlives_a_jump_back_into_its_knot() {
    assert_plays(
        "
        -> mill(3)
        === mill(sacks)
        ~ temp flour = sacks * 2
        -> grind
        - (grind) {sacks} and {flour}.
        ~ flour++
        {flour < 8: -> grind}
        -> END
        ",
        "
        : 3 and 6.
        : 3 and 7.
        end
        ",
    );
}

#[test]
fn a_variable_leads_to_knots_stitches_and_labels() {
    assert_plays(
        "
        VAR next = -> pier
        -> next
        === pier
        Pier.
        ~ next = -> pier.steps
        -> next
        = steps
        Steps.
        ~ next = -> boat.seat
        -> next
        === boat
        Skipped.
        - (seat) Seat.
        ~ temp way = -> fare
        -> way(3)
        === fare(coins)
        {coins} coins.
        -> END
        ",
        "
        : Pier.
        : Steps.
        : Seat.
        : 3 coins.
        end
        ",
    );
}

#[test]
fn a_name_and_a_colon_are_a_speaker() {
    assert_plays(
        r#"
        VAR who = "Bo"
        Ann: Hello.
        Old Tom: Evening.
        {who}: Not a name.
        It was like this: rain.
        player: Not the player.
        "#,
        "
        Ann: Hello.
        Old Tom: Evening.
        : Bo: Not a name.
        : It was like this: rain.
        : player: Not the player.
        end
        ",
    );
}

#[test]
fn signs_that_mean_something_in_a_script_stay_text() {
    assert_plays(
        r#"
        \* Star [x] \{y\} a < b @c
        \-> not a divert
        + [\[odd\] -\> way] Fine.
        "#,
        "
        : * Star [x] {y} a < b @c
        : -> not a divert
        * [odd] -> way
        > 0
        : Fine.
        end
        ",
    );
}

#[test]
fn a_temp_set_in_one_choice_is_read_after_the_gather() {
    assert_plays(
        "
        -> inn
        === inn
        * [Ale]
          ~ temp bill = 2
        * [Wine]
          ~ bill = 5
          -> END
        - You owe {bill}.
        -> END
        ",
        "
        * Ale | Wine
        > 0
        : You owe 2.
        end
        ",
    );
}

#[test]
fn comments_and_declarations_may_stand_among_choices() {
    assert_plays(
        "
        // The fare.
        CONST FARE = 2

        // Asked at once.
        {true:
          // Why.
          VAR coins = 3
          * [Pay {FARE}] -> END
        }
        * [Keep {coins}] Kept.
        ",
        "
        * Pay 2 | Keep 3
        > 1
        : Kept.
        end
        ",
    );
}

#[test]
fn a_branch_that_leaves_may_stand_before_one_with_choices() {
    assert_plays(
        "
        VAR shut = false
        - (top)
        {shut:
          Shut.
          -> END
        - else:
          + [Knock]
            ~ shut = true
            -> top
        }
        + [Leave] -> END
        ",
        "
        * Knock | Leave
        > 0
        : Shut.
        end
        ",
    );
}

#[test]
fn a_change_between_two_choices_of_a_branch_is_seen_by_the_second() {
    assert_plays(
        "
        VAR n = 1
        {true:
          Doors.
          {n > 0:
            * [Door {n}] -> END
          }
          ~ n++
          * [Door {n}] -> END
        }
        ",
        "
        : Doors.
        * Door 1 | Door 2
        > 1
        end
        ",
    );
}

#[test]
fn a_choices_text_is_made_before_its_condition_changes_anything() {
    assert_plays(
        "
        VAR n = 0
        <- stall
        * {bump()} [{n > 0:Late|Early}] Now {n}.
        -> END
        === stall
        Figs!
        * [Buy] -> END
        === function bump
        ~ n++
        ~ return n
        ",
        "
        : Figs!
        * Buy | Early
        > 1
        : Now 1.
        end
        ",
    );
}

#[test]
fn a_choice_keeps_its_sequence_beside_one_that_changes_variables() {
    assert_plays(
        "
        VAR n = 0
        - (top)
        + [Row {true:{&left|right}} {top}] -> top
        + {bump() < 3} [Rest] -> END
        === function bump
        ~ n++
        ~ return n
        ",
        "
        * Row left 1 | Rest
        > 0
        * Row right 2 | Rest
        > 0
        * Row left 3
        ",
    );
}

#[test]
fn forms_with_nothing_in_them_print_nothing() {
    assert_plays(
        "
        One{true: | } more.
        {cycle:
        -
        -
        }
        Two {TURNS_SINCE(-> last):x|y}, 1 <2 3> 4.
        - (last) It was a very long day: rain.
        ",
        "
        : One more.
        : Two x, 1 <2 3> 4.
        : It was a very long day: rain.
        end
        ",
    );
}

#[test]
fn an_unset_temp_has_the_value_of_its_namesake_from_before_the_divert() {
    assert_plays(
        "
        -> mill
        === mill
        ~ temp sacks = 4
        -> barn
        === barn
        {false:
          ~ temp sacks = 1
        }
        {sacks} sacks.
        -> END
        ",
        "
        : 4 sacks.
        end
        ",
    );
}

/// ink reports an error here.
#[test]
fn running_out_of_content_ends_the_talk_with_an_outcome() {
    assert_plays("-> top\n=== top\n* [Once] -> top", "* Once\n> 0\nend ran_out");
}

/// ink reports an error here.
#[test]
fn a_variable_that_holds_no_fitting_place_ends_the_talk_with_an_outcome() {
    assert_plays(
        "
        VAR next = -> fare
        ~ next = -> pier
        -> next(3)
        === fare(coins)
        -> END
        === pier
        -> END
        ",
        "end no_such_place",
    );
}
