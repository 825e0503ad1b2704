//! `{…}` in data.

use crate::harness::{check, play};

#[test]
fn data_is_worked_out_with_its_line_or_menu() {
    play(
        r#"
        enum Mood: calm "quite calm"
        global price = 4
        query wait() -> float
        Ida: Hi. [#price: {price * 2}] [#face: {speaker}_{calm}.png] [#json: {"a": 1}] [#as_is: "{price}"]
        menu [#timeout: {wait()}]
        * Go [#left: {range(1, price)}]
        --- play
        Ida: Hi. [#price: 8] [#face: "Ida_calm.png"] [#json: "{\"a\": 1}"] [#as_is: "{price}"]
        > set price = 2
        again Ida: Hi. [#price: 8] [#face: "Ida_calm.png"] [#json: "{\"a\": 1}"] [#as_is: "{price}"]
        ask wait()
        > answer 1.5
        menu [#timeout: 1.5] Go [#left: 1, 2]
    "#,
    );
}

#[test]
fn a_reword_lays_its_own_values_over_those_beneath() {
    play(
        r#"
        var mine = 7
        use shop
            reword @hi: Hello. [#b: {mine}] [#c: 0]
        call shop
        --- file shop
        var mine = 1
        : Hi. [@hi] [#a: {mine}] [#b: 2] [#c: {1 / 0}]
        --- play
        : Hello. [#a: 1] [#b: 7] [#c: 0]
    "#,
    );
}

#[test]
fn a_recording_has_a_fixed_name() {
    check(
        r#"
        var take = 1
        : Hi. [#voice: hi_{take}]
        //^ error: names a recording
        : Hi. [#price: {take +}]
        //^ error: expected a value
    "#,
    );
}
