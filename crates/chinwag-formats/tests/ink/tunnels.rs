//! Tunnels. Each transcript is what inkjs plays.

use crate::assert_plays;

#[test]
fn tunnels_nest_and_chain() {
    assert_plays(
        r#"
        -> wash -> eat("soup") -> bed
        === wash
        Wash.
        -> dry ->
        Washed.
        ->->
        === dry
        * [Towel] Dry.
        - ->->
        === eat(dish)
        Eat {dish}.
        ->->
        === bed
        Sleep.
        -> END
        "#,
        "
        : Wash.
        * Towel
        > 0
        : Dry.
        : Washed.
        : Eat soup.
        : Sleep.
        end
        ",
    );
}

#[test]
fn a_tunnel_returns_from_wherever_it_has_gone() {
    assert_plays(
        "
        -> cave ->
        Out.
        -> END
        === cave
        Dark.
        -> pool
        === pool
        Wet.
        ->->
        ",
        "
        : Dark.
        : Wet.
        : Out.
        end
        ",
    );
}

#[test]
fn a_return_may_name_where_to_go_on() {
    assert_plays(
        "
        -> fight ->
        Never.
        -> END
        === fight
        Ouch.
        ->-> ward(2)
        === ward(days)
        {days} days in bed.
        -> END
        ",
        "
        : Ouch.
        : 2 days in bed.
        end
        ",
    );
}

#[test]
fn after_going_on_the_next_return_is_that_of_the_outer_tunnel() {
    assert_plays(
        "
        -> trip ->
        Home.
        -> END
        === trip
        -> ford(3) ->
        Never.
        ->->
        === ford(depth)
        ->-> bank(depth + 1)
        === bank(depth)
        Soaked to {depth}.
        ->->
        ",
        "
        : Soaked to 4.
        : Home.
        end
        ",
    );
}

#[test]
fn a_return_goes_on_to_a_place_in_a_parameter() {
    assert_plays(
        "
        -> trip ->
        Home.
        -> END
        === trip
        -> ford(-> bank) ->
        Never.
        ->->
        === ford(-> next)
        ->-> next
        === bank
        Bank {bank}.
        ->->
        ",
        "
        : Bank 1.
        : Home.
        end
        ",
    );
}

#[test]
fn a_tunnel_calls_itself_with_its_own_temps() {
    assert_plays(
        "
        -> stair(2) ->
        -> END
        === stair(n)
        ~ temp step = n * 10
        {n > 0: -> stair(n - 1) ->}
        Step {step}.
        ->->
        ",
        "
        : Step 0.
        : Step 10.
        : Step 20.
        end
        ",
    );
}

#[test]
fn a_tunnel_diverts_into_the_knot_that_called_it() {
    assert_plays(
        "
        -> hall ->
        Out.
        -> END
        === hall
        -> closet ->
        Back in the hall.
        - (door) Door.
        ->->
        === closet
        Closet.
        -> hall.door
        ",
        "
        : Closet.
        : Door.
        : Back in the hall.
        : Door.
        : Out.
        end
        ",
    );
}

#[test]
fn a_tunnel_goes_through_a_variable_or_to_a_label() {
    assert_plays(
        "
        VAR chore = -> sweep
        -> chore ->
        ~ chore = -> cook.stir
        -> chore ->
        -> cook.stir ->
        Done.
        -> END
        === sweep
        Sweep.
        ->->
        === cook
        Skipped.
        - (stir) Stir {stir}.
        ->->
        ",
        "
        : Sweep.
        : Stir 1.
        : Stir 2.
        : Done.
        end
        ",
    );
}

#[test]
fn done_in_a_tunnel_does_not_return() {
    assert_plays(
        "
        -> pit ->
        Never.
        -> END
        === pit
        Stuck.
        -> DONE
        ",
        "
        : Stuck.
        end
        ",
    );
}
