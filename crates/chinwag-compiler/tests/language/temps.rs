//! `temp`, sections that give a value, and offers with arguments.

use crate::harness::{check, play};

#[test]
fn each_call_has_its_own_temps() {
    play(
        r#"
        temp total = call sum(3)
        : Total {total}.
        call sum(0)
        set total = call relay
        : Then {total}.

        == sum(n: int) -> int
        return 0 [if n == 0]
        temp own = n * 10
        temp rest = call sum(n - 1)
        : {own} and {rest}.
        return own + rest

        == relay -> int
        -> sum(1)
        --- play
        : 10 and 0.
        : 20 and 10.
        : 30 and 30.
        : Total 60.
        : 10 and 0.
        : Then 10.
        end
    "#,
    );
}

#[test]
fn a_temp_lasts_until_its_section_is_left() {
    play(
        r#"
        global first = true
        command roll() -> int
        == hub
        if first
            temp n = do roll()
        else
            -> @show
        set n += 1 [@add]
        : {n} [@show]
        -> @add [once]
        set first = false
        -> hub
        --- play
        do roll()
        > answer 4
        : 5
        : 6
        fault `n` has no value here, since its row at main.wag … has not played
    "#,
    );
}

#[test]
fn a_value_comes_from_a_choice_and_is_made_to_fit() {
    play(
        r#"
        var share = 0.5
        set share = call ask
        : {share / 2}
        == ask -> int
        * One
            return 1
        * Leave
            end
        --- play
        menu One | Leave
        > pick One
        : 0.5
    "#,
    );
}

#[test]
fn an_offered_section_takes_arguments() {
    play(
        r#"
        var price = 2
        temp mine = "own"
        offer ware("rope", price)
        offer ware("lamp", price * 5)
        * Keep my {mine}
        : Back with my {mine}.

        == ware(name: text, cost: int)
        menu [if cost > 0]
        * Buy {name} [needs cost < 5] [say]
            : {name} costs {cost}.
            -> ware("no", 0)
        offer haggle(cost - 1)

        == haggle(bid: int)
        * Bid {bid}
            : You bid {bid}.
        --- play
        menu Buy rope | Bid 1 | (Buy lamp) | Bid 9 | Keep my own
        > set price = 3
        > pick Bid 9
        : You bid 9.
        : Back with my own.
        > start
        menu Buy rope | Bid 2 | (Buy lamp) | Bid 14 | Keep my own
        > set price = 4
        > pick Buy rope
        player: Buy rope
        : rope costs 3.
        : Back with my own.
    "#,
    );
}

#[test]
fn an_override_has_temps_and_returns_of_its_own() {
    play(
        r#"
        use game
            before @last
                temp n = 100
                : Patched {n}.
                : Again {n}.
            replace @give
                return 7
        call game
        --- file game
        temp n = 1
        : Own {n}. [@last]
        temp m = call give
        : Given {m}.
        == give -> int
        return 1 [@give]
        --- play
        : Patched 100.
        : Again 100.
        : Own 1.
        : Given 7.
    "#,
    );
}

#[test]
fn every_way_out_must_give_a_value() {
    check(
        r#"
        global open = true
        extern Bank.open: bool
        temp a = call plain
        //^ error: `plain` gives no value
        temp b: text = call good
        //^ error: this is true or false, but text is needed
        set Bank.open = call good
        //^ error: cannot go straight into an `extern`
        temp b: int = 5
        //^ error: `b` is a `temp` that holds text here already
        offer good
        //^ error: cannot be offered
        == plain
        return 1
        //^ error: its section gives none
        == good -> bool
        if open
            return true
        else if not open
            end
        else
            pick first
                return false [once]
                -> good
        == falls -> bool
        //^ error: can come to its end without giving true or false
        return true [if open]
        == spent -> bool
        //^ error: can come to its end
        * Yes [once]
            return true
        == leaves(n: int) -> bool
        temp n = 1
        //^ error: `n` is a parameter here already
        return [if open]
        //^ error: this `return` has no value
        -> plain
        //^ error: leaves a section that gives true or false, without one
        --- file other
        temp c = 1 + call main.good
        //^ error: a section's value can only be stored
    "#,
    );
}

#[test]
fn a_jump_keeps_the_call_that_waits_for_its_value() {
    play(
        r#"
        temp total = call depth(3)
        : {total}
        == depth(n: int) -> int
        return 0 [if n == 0]
        temp below = call step(n)
        return below + 1
        == step(n: int) -> int
        : Step {n}.
        -> depth(n - 1)
        --- play
        : Step 3.
        : Step 2.
        : Step 1.
        : 3
        end
    "#,
    );
}

#[test]
fn a_call_to_a_row_of_its_own_section_has_its_parameters() {
    play(
        r#"
        enum Item: rope, oil
        var bag = set(rope)
        call pack(set(rope), 2)
        set bag += oil
        : {bag}
        == pack(items: set of Item, n: int)
        call @stow
        : Still {n}.
        return
        set bag = items [@stow]
        set n += 1
        : Stowed {n}.
        --- play
        : Stowed 3.
        : Still 2.
        : rope, oil
        end
    "#,
    );
}
