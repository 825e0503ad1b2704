//! `let`s and phrases with parameters, and those that the whole project sees.

use crate::harness::{check, play};

#[test]
fn functions_are_called_from_any_file_and_may_call_themselves() {
    play(
        r#"
        let twice(n: int) = n + n
        : {odds(7, 5)}; {factorial(20)}; {twice(twice(odds(5, 5)))}; {is_rich}; {rules.half(3.0)}; {is_even(7)}
        set gold = 500
        : {is_rich}
        --- file rules
        global gold = 5
        global let is_rich = gold > 100
        global let odds(skill: int, dc: int) = clamp(50 + 10 * (skill - dc), 5, 95)
        global let factorial(n: int) -> int = if n <= 1 then 1 else n * factorial(n - 1)
        global let is_even(n: int) -> bool = n == 0 or is_odd(n - 1)
        let is_odd(n: int) = n != 0 and is_even(n - 1)
        let half(x: float) = x / 2
        --- play
        : 70; 2432902008176640000; 200; false; 1.5; false
        > get is_rich = false
        : true
        > set is_rich = false ! not a variable
    "#,
    );
}

#[test]
fn a_function_waits_for_the_game_with_its_arguments() {
    play(
        r#"
        query price(ware: text) -> int
        let total(ware: text, n: int) = n * price(ware) + price(ware)
        : {total("rope", total("oil", 1))}
        --- play
        ask price("oil")
        > answer 2
        ask price("rope")
        > answer 3
        : 15
    "#,
    );
}

#[test]
fn a_phrase_keeps_what_it_was_given_and_follows_edits() {
    play(
        r#"
        global phrase coins(n: int): {n, plural, one {a coin} other {# coins}}
        phrase both(a: text, b: text): {a} and {b}
        global gold = 1
        var prize = coins(9)
        command give(what: text)
        : {prize}
        set prize = both(coins(gold), coins(gold + 2))
        set gold = 7
        : {prize}
        : {prize} [@again]
        do give(prize)
        --- play
        : 9 coins
        : a coin and 3 coins
        > edit # coins => # crowns
        : a coin and 3 crowns
        do give("a coin and 3 crowns")
    "#,
    );
}

#[test]
fn endless_recursion_is_a_fault_that_names_the_function() {
    play(
        r#"
        let down(n: int) -> int = if n == 0 then 0 else 1 + down(n - 1)
        phrase echo(n: int): {n} {echo(n + 1)}
        phrase wrap(inner: text): ({inner})
        var nest = "x"
        : {down(150)}
        : {down(-1)}
        == echoes
        : {echo(1)}
        == wraps
        set nest = wrap(nest)
        -> wraps
        --- play
        : 150
        fault main.wag:6 … nests more than 220 levels … `down` at main.wag:1
        > start main.echoes
        fault nests more than 220 levels
        > start main.wraps
        fault nest more than 20 deep
    "#,
    );
}

#[test]
fn the_new_words_are_still_names() {
    play(
        r#"
        query count(item: text) -> int
        global let = 1
        global phrase: int = 2
        var list = 2
        var temp = 3
        var call = 4
        var set_of: list_kind = all
        enum list_kind: all, at
        character "temp worker"
        set temp += list
        set list = call
        set list = call + list
        temp worker: {count("eel")} {temp} {list} {let + phrase} {set_of} [for the king] and [for all in need] too.
        : [for all in need] [sic] and [for all in {temp}\]
        --- play
        ask count("eel")
        > answer 9
        temp worker: 9 5 8 3 all [for the king] and [for all in need] too.
        : [for all in need] [sic] and [for all in 5]
    "#,
    );
}

#[test]
fn mistakes_in_functions_are_named() {
    check(
        r#"
        query has(item: text) -> bool
        let down(n: int) = if n == 0 then 0 else down(n - 1)
        //^ error: `down` is worked out from itself … states its type
        let has(n: int) = true
        //^ error: `has` is a query or command already
        global let odds(n: int) = n
        : {odds}
        //^ error: needs brackets … `odds(n)`
        : {odds(1, 2)}
        //^ error: takes 1 value, not 2
        : {odds("a")}
        //^ error: this is text, but a whole number is needed
        : {ods(1)}
        //^ error: did you mean `odds`?
        : {n}
        //^ error: nothing is named `n`
        --- file other
        global let odds(n: int) = n
        //^ error: a `global let` can stand only once
        --- file used
        param price: int
        global phrase cost: {price}
        //^ error: belongs to no use
    "#,
    );
}
