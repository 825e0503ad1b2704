//! Functions, refs and externals. Each transcript is what inkjs plays.

use crate::{assert_plays, assert_refused, written};

#[test]
fn a_function_that_only_works_out_a_value() {
    assert_plays(
        r#"
        {size(0)} {size(1)} {size(5)} {factorial(5)} {ten()} {nothing_for(3)}
        === function size(n)
        {n:
        - 0: ~ return "none"
        - 1: ~ return "one"
        }
        ~ return "many"
        === function factorial(n)
        {n < 2:
          ~ return 1
        - else:
          ~ return n * factorial(n - 1)
        }
        === function ten
        ~ return 10
        === function nothing_for(n)
        ~ return n - n
        "#,
        "
        : none one many 120 10 0
        end
        ",
    );
}

#[test]
fn a_function_prints_into_the_line_that_calls_it() {
    assert_plays(
        "
        I see {birds(1)} and {birds(3)}.
        Then {verse()} ends.
        ~ verse()
        Last.
        === function birds(n)
        {n} bird{n > 1:s}
        === function verse
        one line
        and another
        ",
        "
        : I see 1 bird and 3 birds.
        : Then one line
        : and another ends.
        : one line
        : and another
        : Last.
        end
        ",
    );
}

#[test]
fn what_a_function_prints_comes_before_its_value() {
    assert_plays(
        "
        You have {tally()} coins.
        ~ temp kept = tally()
        Kept {kept}.
        === function tally
        Counting...
        ~ return 3
        ",
        "
        : You have Counting...3 coins.
        : Counting...
        : Kept 3.
        end
        ",
    );
}

#[test]
fn operands_are_read_before_a_later_call_changes_them() {
    assert_plays(
        "
        VAR n = 1
        {n + bump() + n} {pair(n, bump())} {n}
        {false && bump()} {n}
        === function bump
        ~ n = n * 2
        ~ return n
        === function pair(a, b)
        ~ return a * 100 + b
        ",
        "
        : 5 204 4
        : false 8
        end
        ",
    );
}

#[test]
fn a_later_branch_calls_its_test_only_if_it_is_reached() {
    assert_plays(
        "
        VAR n = 0
        {
        - bump() == 1: First.
        - bump() == 2: Second.
        }
        {n:
        - bump(): Moved.
        - 1: As it was.
        }
        Called {n} times.
        === function bump
        ~ n++
        ~ return n
        ",
        "
        : First.
        : As it was.
        : Called 2 times.
        end
        ",
    );
}

#[test]
fn a_lone_blank_at_the_end_of_a_function_is_dropped() {
    assert_plays(
        r#"
        ({name(false)}) ({name(true)})
        === function name(long)
        {"Ann"} {long:Lee}
        "#,
        "
        : (Ann) (Ann Lee)
        end
        ",
    );
}

#[test]
fn a_lone_blank_before_a_tag_is_kept_at_the_end_of_a_function() {
    assert_plays(
        r#"
        ({name()})
        === function name
        {"Ann"} #t
        "#,
        "
        : (Ann )
        end
        ",
    );
}

#[test]
fn a_lone_blank_at_the_end_of_a_function_is_dropped_within_a_choice() {
    assert_plays(
        r#"
        * Ask ({name(false)}) ({name(true)})
        - Asked.
        === function name(long)
        {"Ann"} {long:Lee}
        "#,
        "
        * Ask (Ann) (Ann Lee)
        > 0
        : Ask (Ann) (Ann Lee)
        : Asked.
        end
        ",
    );
}

#[test]
fn a_string_takes_what_a_function_prints() {
    assert_plays(
        r#"
        VAR n = 0
        ~ temp note = "({call()}, {call()})"
        Before.
        {note} {call()} {n}
        === function call
        ~ n++
        {Ahoy|Hello|Hey} <>
        there
        "#,
        "
        : Before.
        : (Ahoy there, Hello there) Hey there 3
        end
        ",
    );
}

#[test]
fn a_string_calls_a_printing_function_inside_a_function() {
    assert_plays(
        r#"
        Start {outer()} end.
        {outer()}
        === function outer
        ~ temp held = "{inner()}"
        got {held}
        === function inner
        gull
        "#,
        "
        : Start
        : got gull end.
        : got gull
        end
        ",
    );
}

#[test]
fn a_string_with_a_printing_function_changes_how_its_function_is_trimmed() {
    assert_plays(
        r#"
        Start {outer()} end.
        === function outer
        ~ temp held = "{inner()}"
        {false: never}
        got {held}
        === function inner
        {gull|tern}
        "#,
        "
        : Start
        : got gull end.
        end
        ",
    );
}

#[test]
fn a_choices_text_calls_a_function_with_effects_again_when_said() {
    assert_plays(
        "
        VAR n = 0
        * Take {next()}[] now
        - Called {n} times.
        === function next
        ~ n++
        number {n}
        ",
        "
        * Take number 1
        > 0
        : Take number 2 now
        : Called 2 times.
        end
        ",
    );
}

#[test]
fn a_ref_changes_the_variable_that_it_was_given() {
    assert_plays(
        "
        VAR gold = 1
        VAR silver = 10
        ~ temp copper = 100
        ~ twice(gold)
        ~ twice(copper)
        ~ swap(gold, silver)
        {gold} {silver} {copper}
        === function twice(ref n)
        ~ add(n, n)
        Now {n}.
        === function add(ref n, more)
        ~ n += more
        === function swap(ref a, ref b)
        ~ temp old = a
        ~ a = b
        ~ b = old
        ",
        "
        : Now 2.
        : Now 200.
        : 10 2 200
        end
        ",
    );
}

#[test]
fn a_var_may_be_declared_below_a_function_that_only_sets_its_refs() {
    assert_plays(
        "
        ~ raise(gold, 2)
        {gold}
        === function raise(ref n, by)
        ~ n = n + by
        VAR gold = 5
        ",
        "
        : 7
        end
        ",
    );
}

#[test]
fn a_knot_takes_a_ref() {
    assert_plays(
        "
        VAR gold = 1
        -> earn(gold) ->
        {gold}
        -> END
        === earn(ref purse)
        ~ purse += 4
        ->->
        ",
        "
        : 5
        end
        ",
    );
}

#[test]
fn each_call_of_a_recursive_function_has_its_own_temps() {
    assert_plays(
        "
        ~ down(2)
        === function down(n)
        ~ temp own = n
        ~ raise(own)
        {n > 0:
          ~ down(n - 1)
        }
        Own {own}.
        === function raise(ref n)
        ~ n += 10
        Raised.
        ",
        "
        : Raised.
        : Raised.
        : Raised.
        : Own 10.
        : Own 11.
        : Own 12.
        end
        ",
    );
}

#[test]
fn a_function_is_called_through_a_variable() {
    assert_plays(
        "
        VAR how = -> double
        {how(4)}
        ~ how = -> loud
        {how(4)}
        ~ how(1)
        === function double(n)
        ~ return n * 2
        === function loud(n)
        Loud!
        ~ return n + 1
        ",
        "
        : 8
        : Loud!5
        : Loud!
        end
        ",
    );
}

#[test]
fn a_functions_temp_may_be_declared_in_a_branch() {
    assert_plays(
        "
        {pick(true)} {pick(false)}
        === function pick(big)
        {big:
          ~ temp n = 9
        }
        {big:
          ~ return n
        }
        ~ return 1
        ",
        "
        : 9 1
        end
        ",
    );
}

#[test]
fn a_ref_is_handed_on_from_function_to_function() {
    assert_plays(
        "
        VAR gold = 1
        VAR silver = 5
        ~ outer(gold)
        ~ outer(silver)
        {gold} {silver}
        === function outer(ref n)
        ~ inner(n)
        Outer {n}.
        === function inner(ref n)
        ~ n++
        Inner {n}.
        ",
        "
        : Inner 2.
        : Outer 2.
        : Inner 6.
        : Outer 6.
        : 2 6
        end
        ",
    );
}

#[test]
fn a_function_may_end_without_returning() {
    assert_plays(
        "
        VAR n = 0
        ({half(4)}) ({bumped()})
        === function half(x)
        {x > 0:
          ~ return x / 2
        }
        === function bumped
        ~ return bump() + 1
        === function bump
        ~ n++
        ~ return n
        ",
        "
        : (2) (2)
        end
        ",
    );
}

#[test]
fn a_string_keeps_what_its_function_printed_at_the_time() {
    assert_plays(
        r#"
        VAR n = 1
        ~ temp held = "{coins()}"
        ~ n++
        {held}, then {coins()}.
        === function coins
        {n} coins
        "#,
        "
        : 1 coins, then 2 coins.
        end
        ",
    );
}

#[test]
fn a_ref_may_stand_for_any_of_many_variables() {
    let each = |row: fn(usize) -> String| String::from_iter((0..40).map(row));
    let script = each(|n| format!("VAR v{n} = {n}\n~ raise(v{n})\n{{v{n}}}\n"))
        + "=== function raise(ref n)\nWas {n}.\n~ n += 100";
    assert_plays(&script, &(each(|n| format!(": Was {n}.\n: {}\n", n + 100)) + "end"));
}

#[test]
fn an_external_is_a_command_that_the_game_answers() {
    assert_plays(
        r#"
        EXTERNAL ring(bell, times)
        EXTERNAL tide()
        ~ ring("noon", 2)
        The tide is {tide() + 1}.
        "#,
        r#"
        ! ring("noon", 2)
        : The tide is 5.
        ! tide() = 4
        end
        "#,
    );
}

#[test]
fn an_externals_ink_function_runs_only_when_no_game_answers() {
    assert_plays(
        "
        EXTERNAL price(n)
        Pay {price(2)}.
        Pay {price(2)}.
        === function price(n)
        ~ return n * 3
        ",
        r#"
        : Pay 10.
        ! price(2) = 10
        : Pay 6.
        ! price(2) = "(no game)"
        end
        "#,
    );
}

#[test]
fn a_temp_lent_to_a_call_that_leads_back_is_refused() {
    assert_refused(
        "~ temp n = 2\n~ down(n)\n=== function down(ref n)\n~ temp less = n - 1\n{less: {down(less)}}",
        "main.ink:5 … cannot be a `ref` for a function",
    );
}

#[test]
fn an_ink_function_that_gives_a_constant_is_what_its_external_answers_with_no_game() {
    let script = r#"
        EXTERNAL tide()
        EXTERNAL port()
        EXTERNAL ring()
        EXTERNAL log(words)
        ~ ring()
        ~ log("{tide()} at {port()}")
        === function tide
        ~ return 3
        === function port
        ~ return "Hull"
        === function ring
        ~ return
        === function log(words)
        Log - {words}
        "#;
    let text = written(script);
    for row in ["tide() -> int = 3\n", "port() -> any = \"Hull\"\n", "command ring()\n"] {
        assert!(text.contains(row), "{text}");
    }
    assert_plays(
        script,
        r#"
        ! ring()
        ! tide() = 5
        ! port() = "Leith"
        ! log("5 at Leith") = "(no game)"
        : Log - 5 at Leith
        end
        "#,
    );
}
