//! Saves that are loaded into a story whose temps, loops and kept results have been edited.

use crate::harness::play;

#[test]
fn a_new_temp_above_is_worked_out_if_nothing_can_have_changed_it() {
    play(
        r"
        global gold = 5
        let tax(n: int) = n / 5
        call shop(10) [@call]
        == shop(price: int)
        : Hello. [@hello]
        : Pay. [@pay]
        --- play
        : Hello.
        > edit : Hello. => temp due = price + tax(gold)\ntemp twice = due * 2\ntemp idle = random(1, 6)\n: Hello.
        > edit : Pay. => : Pay {due} or {twice}.
        : Pay 11 or 22.
    ",
    );
}

#[test]
fn a_new_temp_that_could_be_wrong_has_a_note_and_no_value() {
    for row in [
        "temp n = random(1, 6)",
        "temp n = luck()",
        "temp n = call give",
        "temp n = do roll()",
        "temp n = gold",
        "temp n = rich(1)",
        "temp n = visits(give)",
        r"temp n = 1\nset n += 1",
        r"if gold > 0\n    temp n = 1",
    ] {
        play(&format!(
            r"
            global gold = 5
            let rich(by: int) = gold + by
            query luck() -> int
            command roll() -> int
            set gold -= 5
            : Hello. [@hello]
            : Pay. [@pay]
            == give -> int
            return 1
            --- play
            : Hello.
            > edit set gold -= 5 => {row}\nset gold -= 5
            > edit : Pay. => : Pay {{n}}.
            note `n` at main.wag … cannot be worked out
            fault `n` has no value
            "
        ));
    }
}

#[test]
fn a_new_temp_is_not_worked_out_from_what_an_earlier_turn_has_changed() {
    play(
        r"
        global gold = 5
        : Start. [@start]
        : Turn {n}. [for n in range(1, 3)] [@turn]
            set gold += 1
        : Done. [@done]
        --- play
        : Start.
        : Turn 1.
        : Turn 2.
        > edit : Start. => temp before = gold\n: Start.
        > edit : Done. => : Had {before}.
        note `before` … cannot be worked out
    ",
    );
}

#[test]
fn a_temp_keeps_its_value_when_renamed_retyped_or_moved() {
    play(
        r"
        query luck() -> int
        temp a = luck()
        temp b = luck() + 1
        : One. [@one]
        temp c = 7
        : {a} {b} {c} [@two]
        --- play
        ask luck()
        > answer 1
        ask luck()
        > answer 2
        : One.
        --- file main
        query luck() -> int
        temp c = 7
        temp second = luck() + 1
        temp a: float = luck()
        : One. [@one]
        : {a / 2} {second} {c} [@two]
        : {a} [@three]
        --- play
        : 0.5 3 7
        > edit temp a: float = luck() => temp a = luck() > 0
        > edit {a / 2} => 0.5
        note `a` at main.wag:4 was saved as 1 … must now be true or false
    ",
    );
}

#[test]
fn a_temp_does_not_take_the_value_of_an_unrelated_one() {
    for (old, new) in [
        ("temp a = random(1, 6) + 100", "temp b = random(1, 6) * 100"),
        ("temp a = min(random(1, 6), 3)", "temp b = max(random(1, 6), 3)"),
        ("temp a = low(random(1, 6))", "temp b = high(random(1, 6))"),
        ("temp a = 0\nset a += 5", "temp b = 0\nset b += 1"),
    ] {
        let [old, edited, new] = [(old, "\n            "), (old, r"\n"), (new, r"\n")]
            .map(|(rows, joint)| rows.replace('\n', joint));
        play(&format!(
            r"
            let low(n: int) = n - 1
            let high(n: int) = n + 1
            {old}
            : Hello. [@hello]
            : Pay. [@pay]
            --- play
            : Hello.
            > edit {edited} => {new}
            > edit : Pay. => : Pay {{b}}.
            note `b` at main.wag … cannot be worked out
            fault `b` has no value
            "
        ));
    }
}

#[test]
fn a_renamed_temp_keeps_what_it_was_set_to() {
    play(
        r"
        temp a = 0
        set a += 5
        : Hello. [@hello]
        : Pay. [@pay]
        --- play
        : Hello.
        > edit temp a = 0\nset a => temp b = 0\nset b
        > edit : Pay. => : Pay {b}.
        : Pay 5.
    ",
    );
}

#[test]
fn nested_loops_that_change_places_keep_their_own_items() {
    play(
        r#"
        if true [for who in list("Moll", "Crake")] [@outer]
            : {who} on {clue}. [for clue in list("ash", "glove")] [@ask]
        --- play
        : Moll on ash.
        --- file main
        if true [for clue in list("ash", "glove")] [@outer]
            : {who} on {clue}. [for who in list("Moll", "Crake")] [@ask]
        --- play
        note `who` has changed places
        note `clue` has changed places
        : Crake on ash.
        : Moll on glove.
        --- file main
        if true [for who in list("ash", "glove")] [@outer]
            : {clue} on {who}. [for clue in list("Moll", "Crake")] [@ask]
        --- play
        : Crake on glove.
        end
    "#,
    );
}

#[test]
fn a_temp_that_was_passed_over_has_no_note() {
    play(
        r"
        global lucky = false
        if lucky
            temp n = random(1, 6)
        : One. [@one]
        : {n} [if lucky]
        : Two.
        --- play
        : One.
        > edit : Two. => : Three.
        : Three.
    ",
    );
}

#[test]
fn a_variable_becomes_a_temp_and_back() {
    play(
        r"
        query luck() -> int
        var n = 0
        set n = luck()
        : One. [@one]
        : Two {n}. [@two]
        : Three {n}. [@three]
        --- play
        ask luck()
        > answer 4
        : One.
        > edit var n = 0\nset n => temp n
        note no variable `main.n`
        : Two 4.
    ",
    );
    play(
        r"
        query luck() -> int
        temp n = luck()
        : One. [@one]
        : Two {n}. [@two]
        --- play
        ask luck()
        > answer 4
        : One.
        > edit temp n => var n = 0\nset n
        : Two 4.
    ",
    );
}

#[test]
fn the_block_of_a_loop_is_extracted_and_inlined() {
    let whole = r"
        query luck() -> int
        temp base = luck()
        if true [for n in range(1, 4)]
            temp own = luck() + n
            : Turn {n}. [@turn]
            : Sum {base + own}. [@sum]
        : Done {base}. [@done]";
    play(&format!(
        r"{whole}
        --- play
        ask luck()
        > answer 100
        ask luck()
        > answer 10
        : Turn 1.
        --- file main
        query luck() -> int
        temp base = luck()
        call turn(base, k) [for k in range(1, 4)] [@call]
        : Done {{base}}. [@done]
        == turn(start: int, n: int)
        temp own = luck() + n
        : Turn {{n}}. [@turn]
        : Sum {{start + own}}. [@sum]
        --- play
        : Sum 111.
        ask luck()
        > answer 20
        : Turn 2.
        --- file main{whole}
        --- play
        : Sum 122.
        ask luck()
        > answer 30
        : Turn 3.
        "
    ));
}

#[test]
fn a_row_is_wrapped_in_a_for_and_unwrapped() {
    play(
        r"
        : One. [@one]
        : Done. [@done]
        --- play
        : One.
        > edit : One. => : One {n}. [for n in range(1, 4)]
        note which `n` … taken to be the first
        again : One 1.
        : One 2.
        > edit : One {n}. [for n in range(1, 4)] => : One.
        note no longer in the `[for]` of `n` … the 2 left
        : Done.
    ",
    );
    play(
        r"
        query stock() -> list of int
        : One. [@one]
        : Done. [@done]
        --- play
        : One.
        > edit : One. => : One. [for n in stock()]
        note which `n` … no more are taken
        : Done.
    ",
    );
}

#[test]
fn a_loop_goes_on_when_its_statement_is_deleted_or_its_item_renamed() {
    play(
        r"
        : Turn {n}. [for n in range(1, 4)] [@turn]
            : Inner. [@inner]
        : Other {n}. [for n in range(1, 4)] [@other]
        --- play
        : Turn 1.
        : Inner.
        > edit \n    : Inner. [@inner] =>
        note `main@inner` is gone
        : Turn 2.
        > edit Turn {n}. [for n in range(1, 4)] => Turn {k}. [for k in list(9)]
        : Turn 3.
        > edit : Turn {k}. [for k in list(9)] [@turn]\n =>
        note `main@turn` is gone
        note no longer in the `[for]` of `k` … the 1 left
        : Other 1.
    ",
    );
}

#[test]
fn a_call_that_is_under_way_comes_to_keep_its_value() {
    play(
        r"
        call give [@call]
        : Done. [@done]
        == give -> int
        : Giving. [@giving]
        return 4
        --- play
        : Giving.
        > edit call give => temp n = call give
        > edit : Done. => : Got {n}.
        : Got 4.
    ",
    );
}

#[test]
fn a_call_goes_without_its_value_if_the_way_to_it_is_gone() {
    play(
        r"
        var n = 1
        set n = call give [@call]
        : Got {n}. [@done]
        == give -> int
        : Giving. [@giving]
        return 4
        --- play
        : Giving.
        > edit : Giving. [@giving]\nreturn 4 => return 5
        note `main@giving` is gone
        note the call at main.wag:2 gets no value
        : Got 1.
    ",
    );
}

#[test]
fn what_follows_a_deleted_call_is_not_given_its_value() {
    play(
        r#"
        temp n = call give [@first]
        temp word = call name [@second]
        : {word} [@done]
        == give -> int
        : Giving. [@giving]
        return 4
        == name -> text
        return "Ann"
        --- play
        : Giving.
        > edit temp n = call give [@first]\n =>
        note `main@first` is gone
        : Ann
    "#,
    );
}

#[test]
fn a_value_is_kept_while_it_waits_for_a_query() {
    play(
        r#"
        query word() -> text
        global clues: tags = ""
        phrase said: {word()}
        set clues = call give
        : {clues}
        == give -> text
        return said
        --- play
        ask word()
        > answer "Rope"
        : rope
    "#,
    );
}

#[test]
fn a_query_within_a_function_or_a_loop_is_followed_to_where_it_is_asked() {
    play(
        r"
        query has(n: int) -> bool
        global let both(n: int) = has(n) and has(n + 10)
        : Have {n}. [for n in range(1, 3)] [if both(n)] [@have]
        --- play
        ask has(1)
        > answer true
        ask has(11)
        > edit : Have {n}. [for n in range(1, 3)] [if both(n)] [@have] => if both(n) [for n in range(1, 3)]\n    : Have {n}. [@have]
        again ask has(11)
        > answer true
        : Have 1.
        ask has(2)
        > edit if both(n) [for n in range(1, 3)]\n    : Have {n}. [@have] => call one(n) [for n in range(1, 3)] [@call]\n== one(n: int)\n: Have {n}. [if both(n)] [@have]
        again ask has(2)
        > answer true
        ask has(12)
        > edit call one(n) [for n in range(1, 3)] [@call]\n== one(n: int)\n: Have {n}. => : Have {n}. [for n in range(1, 3)]
        again ask has(12)
        > answer true
        : Have 2.
        ask has(3)
    ",
    );
}
