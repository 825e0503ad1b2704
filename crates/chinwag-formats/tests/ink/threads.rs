//! Threads. Each transcript is what inkjs plays.

use crate::{assert_plays, assert_refused};

#[test]
fn a_thread_adds_its_choices_in_its_place() {
    assert_plays(
        r#"
        -> square
        === square
        <- stall("figs")
        * [Sit] -> square
        {square > 0: <- well}
        + [Leave] -> END
        === stall(goods)
        * [Buy {goods}] You buy {goods}. -> square
        === well
        * [Drink] -> square
        "#,
        "
        * Buy figs | Sit | Leave
        > 0
        : You buy figs.
        * Sit | Leave
        > 0
        * Leave
        > 0
        end
        ",
    );
}

#[test]
fn a_thread_with_no_choices_plays_and_comes_back() {
    assert_plays(
        "
        Before.
        <- weather(2)
        After.
        -> END
        === weather(days)
        Rain for {days} days.
        -> DONE
        ",
        "
        : Before.
        : Rain for 2 days.
        : After.
        end
        ",
    );
}

#[test]
fn an_offered_choice_goes_on_to_its_own_gather() {
    assert_plays(
        "
        -> square
        === square
        <- stall
        * [Sit]
        - The square's gather.
        -> END
        === stall
        * [Figs] Sweet.
        * [Limes] Sour.
        - The stall's gather.
        -> END
        ",
        "
        * Figs | Limes | Sit
        > 1
        : Sour.
        : The stall's gather.
        end
        ",
    );
}

#[test]
fn a_thread_says_its_text_and_counts_as_a_visit() {
    assert_plays(
        "
        -> square
        === square
        Square.
        <- stall(-> square)
        Bells.
        + [Leave] -> END
        === stall(-> back)
        Stall {stall}.
        + [Look] -> back
        ",
        "
        : Square.
        : Stall 1.
        : Bells.
        * Look | Leave
        > 0
        : Square.
        : Stall 2.
        : Bells.
        * Look | Leave
        > 1
        end
        ",
    );
}

#[test]
fn each_thread_keeps_its_own_arguments_and_temps() {
    assert_plays(
        "
        <- doors(3)
        -> DONE
        === doors(n)
        ~ temp label = n * 10
        {n > 1: <- doors(n - 1)}
        + [Door {n}] Behind {n} is {label}.
          -> END
        ",
        "
        * Door 1 | Door 2 | Door 3
        > 1
        : Behind 2 is 20.
        end
        ",
    );
}

#[test]
fn a_threads_fallback_is_taken_only_if_nothing_else_is_offered() {
    assert_plays(
        "
        -> square
        === square
        <- idle
        * [Sit] -> square
        === idle
        + ->
          Nothing left.
          -> END
        ",
        "
        * Sit
        > 0
        : Nothing left.
        end
        ",
    );
}

#[test]
fn end_in_a_thread_ends_the_story() {
    assert_plays(
        "
        <- storm
        Never.
        * [Never] -> END
        === storm
        Lightning.
        -> END
        ",
        "
        : Lightning.
        end
        ",
    );
}

#[test]
fn a_thread_goes_through_a_variable_or_to_a_label() {
    assert_plays(
        "
        VAR topic = -> tides
        <- topic
        <- fish.cod
        -> DONE
        === tides
        * [Tides] -> END
        === fish
        Skipped.
        - (cod)
        * [Cod] Salted. -> END
        ",
        "
        * Tides | Cod
        > 1
        : Salted.
        end
        ",
    );
}

#[test]
fn a_threads_choice_returns_from_the_tunnel_that_it_was_offered_in() {
    assert_plays(
        "
        -> shop ->
        Outside.
        -> END
        === shop
        <- wares
        * [Leave] ->->
        === wares
        * [Rope] Bought.
          ->->
        ",
        "
        * Rope | Leave
        > 0
        : Bought.
        : Outside.
        end
        ",
    );
}

#[test]
fn a_thread_may_wait_within_a_tunnel() {
    assert_plays(
        "
        <- errand
        * [Stay] -> END
        === errand
        -> ask ->
        Back from asking.
        -> END
        === ask
        * [Ask] Asked.
        - ->->
        ",
        "
        * Ask | Stay
        > 0
        : Asked.
        : Back from asking.
        end
        ",
    );
}

#[test]
fn a_threads_list_is_kept_for_its_choices() {
    assert_plays(
        "
        LIST Bag = rope, oil, map
        <- stall((rope, map))
        <- stall((oil, map))
        -> DONE
        === stall(goods)
        Look!
        + [Buy {goods}] You get {goods}.
          -> END
        ",
        "
        : Look!
        : Look!
        * Buy rope, map | Buy oil, map
        > 0
        : You get rope, map.
        end
        ",
    );
}

#[test]
fn a_thread_that_hands_its_parameter_on_or_plays_on_after_its_choices() {
    assert_plays(
        "
        <- stall(2)
        <- well
        -> DONE
        === stall(n)
        * [Buy] -> pay(n)
        === well
        {true:
          * [Drink] -> END
        }
        Drip.
        -> DONE
        === pay(n)
        Pay {n}.
        -> END
        ",
        "
        : Drip.
        * Buy | Drink
        > 0
        : Pay 2.
        end
        ",
    );
}

#[test]
fn an_offered_thread_may_stand_in_a_conditional_among_text() {
    assert_plays(
        "
        {true:
          Market day.
          <- stall
        }
        * [Leave] -> END
        === stall
        * [Buy] Bought.
          -> END
        ",
        "
        : Market day.
        * Buy | Leave
        > 0
        : Bought.
        end
        ",
    );
}

#[test]
fn an_offered_thread_may_end_in_a_bare_gather() {
    assert_plays(
        "
        <- stall(2)
        <- well
        * [Leave] -> END
        === stall(n)
        * [Buy] {double(3)} for {n}.
          -> END
        === well
        * [Drink]
        - -> DONE
        === function double(n)
        ~ return n * 2
        ",
        "
        * Buy | Drink | Leave
        > 0
        : 6 for 2.
        end
        ",
    );
}

#[test]
fn a_temp_lent_to_a_thread_is_refused() {
    assert_refused(
        "~ temp n = 1\n<- stall(n)\n-> DONE\n=== stall(ref n)\n~ n++\n* [Buy] -> END",
        "main.ink:2 … cannot be a `ref` for a knot in a thread",
    );
}

#[test]
fn each_waiting_choice_lends_its_own_parameter() {
    assert_plays(
        "
        <- stall(1)
        <- stall(2)
        -> DONE
        === stall(price)
        + [Pay {price}] -> till(price)
        === till(ref sum)
        Paid {sum}.
        -> END
        ",
        "
        * Pay 1 | Pay 2
        > 0
        : Paid 1.
        end
        ",
    );
}
