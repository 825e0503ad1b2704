//! Sections, jumps, calls, conditions and the end of a talk.

use crate::harness::{check, play};

#[test]
fn a_talk_at_an_inn() {
    play(
        r#"
        global gold = 3
        command give(item: text)

        == start
        : The fire is low.
        pick first
            Ann: Welcome. [once]
            Ann: Back again?
        -> hub

        == hub
        * News? [once]
            /// She is afraid.
            Ann: Wolves. [#worried]
            | Take the ferry.
        * Ale. [needs gold >= 2]
            set gold -= 2
            do give("ale")
            Ann: That leaves {gold, plural, one {# coin} other {# coins}}.
        * Bye. -> leave
        -> hub

        == leave
        end friendly
        --- play
        : The fire is low.
        Ann: Welcome.
        menu News? | Ale. | Bye.
        > pick News?
        Ann: Wolves. [#worried: true]
        Ann: Take the ferry.
        menu Ale. | Bye.
        > pick Ale.
        do give("ale")
        Ann: That leaves 1 coin.
        menu (Ale.) | Bye.
        > pick Ale. ! disabled
        > pick Bye.
        end friendly
        > get gold = 1
        > start
        : The fire is low.
        Ann: Back again?
    "#,
    );
}

#[test]
fn a_jump_needs_a_target() {
    check(
        r"
        -> hubb
        //^ error: `hubb` … did you mean `hub`
        == hub
        : Here.
    ",
    );
}
