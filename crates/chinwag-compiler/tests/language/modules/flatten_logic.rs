//! Flattening functions, temps, collections and `[for]`.

use chinwag_compiler::ShownIds;

use super::{flattened, play};
use crate::harness::Project;

#[test]
fn each_use_keeps_its_functions_and_all_share_the_global_ones() {
    play(
        r#"
        use shop(rate = 2, stock = set(ledger)) as a
        use shop(rate = 3, stock = all(Item)) as b
        query a_cost(n: int) -> int = 0
        let count(n: int) = 99
        call a
        call b
        : {count(1)} {coins(taxed(1))}
        --- file shop
        param rate: int
        param stock: set of Item
        let cost(n: int) -> int = if n == 0 then 0 else rate + cost(n - 1)
        phrase tag(it: Item): {it} for {coins(taxed(cost(count(stock))))}
        : {tag(it)}. [for it in stock]
        --- file rules
        enum Item: badge "a badge", ledger "the ledger"
        var tax = 10
        global let taxed(rate: int) = rate + tax
        global phrase coins(n: int): {n} coins
        --- play
        : the ledger for 12 coins.
        : a badge for 16 coins.
        : the ledger for 16 coins.
        : 99 11 coins
        "#,
    );
}

#[test]
fn temps_of_one_name_stay_apart() {
    play(
        r#"
        var x = 7
        use game
            before @inner
                temp n = "mine"
                : {n} {i} {x} [for i in list(8)]
            after @inner
                temp n = true
                : {n}
            reword @inner(n: int): Inner {n}. [#x: {x + n}]
        -> game
        --- file game
        temp n = 1
        temp x = 2
        : Outer {x}. [for i in list(5)] [#i: {i}]
            : Inner. [@inner] [#i: {i}] [#x: {x}]
            : {n} {i}
        --- play
        : Outer 2. [#i: 5]
        : mine 8 7
        : Inner 1. [#i: 5] [#x: 8]
        : true
        : 1 5
        "#,
    );
}

#[test]
fn a_temp_keeps_its_type_when_its_first_row_goes() {
    play(
        "
        use game
            remove @first
            remove @gone
        temp got = call game
        : {got}
        --- file game
        == start -> float
        temp x = 0.5 [@first]
        if true
            : Gone. [@gone]
        temp x = 1
        return x / 2
        --- play
        : 0.5
        ",
    );
}

#[test]
fn sections_may_be_listed_returned_and_passed() {
    play(
        "
        use tour
        -> tour
        --- file tour
        let other(s: section) -> section = if s == inn then mill else inn
        var stops: list of section = list(inn, mill)
        call {other(stop)} [for stop in stops]
        temp next = call choose
        -> {next}
        == choose -> section
        return first(stops)
        == inn
        : Inn.
        == mill
        : Mill.
        --- play
        : Mill.
        : Inn.
        : Inn.
        ",
    );
}

#[test]
fn what_one_script_cannot_say_is_a_warning() {
    for (used, words) in [
        ("* {n} [for n in list(1, 2)] [once per game]", "`[once per game]` for each item"),
        ("let where() -> section = start\n: {where()}", "sections have other names"),
        ("query all_of() -> list of section\n-> {s} [for s in all_of()]", "other names"),
        ("var all_of: list of section = list(start)\n: {all_of, list, or}", "other names"),
        ("temp t: any = call it\n== it -> section\nreturn start", "other names"),
        ("== start\n== ware(n: int)\n* {n}\non end\n    : Bye.", "does not make that due"),
    ] {
        let offer = if used.contains("ware") { "offer a.ware(1)" } else { "" };
        let case =
            format!("use it as a\nuse it as b\ncall a\ncall b\n{offer}\n--- file it\n{used}");
        let flat = flattened(&Project::of(&case), ShownIds::Needed);
        assert!(flat.warnings.iter().any(|it| it.message.contains(words)), "{used}\n{}", flat.text);
    }
}
