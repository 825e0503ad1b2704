//! Mistakes in scripts, each with its line and message.

use crate::harness::check;

#[test]
fn slips_are_never_spoken() {
    check(
        r"
        Ann: Hello. [onse]
        //^ error: `once`
        Ann: Hello [if true] there.
        //^ error: end
        Ann: Hello. ［once］
        //^ error: full-width
        Ann: This way. -> start
        //^ error: ->
        Ann:
        //^ error: no text
        * [once]
        //^ error: no text
        ann: Hello.
        //^ error: `ann` is not a known speaker
        Ann: <b>Hello.
        //^ error: <b>
        Ann: {1 + }
        //^ error: expected a value
    ",
    );
}

#[test]
fn once_there_is_a_character_every_speaker_is_declared() {
    check(
        r"
        Marra: Hello.
        //^ error: `Marra` is not a known speaker … `Mara`
        | Reported once.
        Mara: {speaker.gendre}
        //^ error: no character has a `gendre` … `gender`
        --- file cast
        character Mara [#gender: female]
    ",
    );
}

#[test]
fn unknown_names_get_a_suggestion() {
    check(
        r"
        global gold = 1
        query has(item: text) -> bool
        command give(item: text)
        : {glod} [@here]
        //^ error: `glod` … did you mean `gold`
        do giev(1)
        //^ error: `giev` … did you mean `give`
        : {hass(1)}
        //^ error: `hass` … did you mean `has`
        -> @heer
        //^ error: `@heer` … here
        call othr.start
        //^ error: othr … other
        : {secret}
        //^ error: `secret`
        var name: string = 1
        //^ error: no type `string` … `text`
        --- file other
        var secret = 1
        : Hi.
    ",
    );
}

#[test]
fn types_are_checked() {
    check(
        r#"
        enum Mood: calm, angry
        var mood = calm
        var n = 1
        set n = 1.5
        //^ error: `round(…)`
        set n = "x"
        //^ error: is needed
        : Hi. [if n]
        //^ error: a condition must be true or false … n > 0
        : {n + "x"}
        //^ error: cannot be worked out … text(…)
        : {n == "x"}
        //^ error: cannot be compared
        : {mood == "calm"}
        //^ error: without quotes
        set mood = sad
        //^ error: `sad` … calm, angry
        : {if true then 1 else "x"}
        //^ error: one result is
        : {mood, plural, other {#}}
        //^ error: needs a number
        : {mood, select, clam {a} other {b}}
        //^ error: never `clam`
        : {n of Ann}
        //^ error: the same for everyone
        : {1 < n < 3}
        //^ error: and
        : {n, plural, few {a} other {b}}
        //^ warning: never shown
        n: Hello.
        //^ error: not a speaker
    "#,
    );
}

#[test]
fn queries_and_commands_keep_to_their_parts() {
    check(
        r#"
        query has(item: text) -> bool
        command give(item: text)
        command buy(item: text) -> bool
        var ok = false
        do has("x")
        //^ error: is a query
        : Hi. [if buy("x")]
        //^ error: is a command
        set ok = do give("x")
        //^ error: gives no answer
        do give()
        //^ error: `give` takes
        do give(1)
        //^ error: is needed
        query give() -> bool
        //^ error: `give`
        query price() -> int = "x"
        //^ error: is needed
    "#,
    );
}

#[test]
fn declarations_must_make_sense() {
    check(
        r"
        var a = 1
        var a = 2
        //^ error: `a` is already taken
        var b = a
        //^ error: fixed value
        let c = d + 1
        let d = c + 1
        //^ error: `d` is worked out from `c`
        let e = 1
        set e = 2
        //^ error: cannot be set
        var f = 1 / 0
        //^ error: divide by zero
        var g = 9223372036854775807 + 1
        //^ error: too large
        phrase h: <b>x</b>
        //^ error: markup
        set a = 1 [if speaker == npc]
        //^ error: `speaker` only means someone
    ",
    );
}

#[test]
fn declarations_in_several_modules_must_agree() {
    check(
        r"
        global gold = 1
        enum Mood: calm, angry
        query has(item: text) -> bool
        : Hi.
        --- file other
        global gold = 2
        //^ error: `gold`
        enum Mood: calm
        //^ error: `Mood`
        query has(item: int) -> bool
        //^ error: `has`
    ",
    );
}

#[test]
fn flow_must_make_sense() {
    check(
        r"
        pick random
            : Line.
            * Choice.
            //^ error: both choices and other statements
        call paid
        //^ error: `paid` takes
        offer paid
        //^ error: takes 1 value, not 0
        -> end
        //^ error: write `end`
        menu
        //^ error: no choices
        == paid(n: int)
        * Pay.
        == paid
        //^ error: `paid` is already taken
    ",
    );
}

#[test]
fn offers_need_a_menu_and_cannot_form_a_cycle() {
    check(
        r"
        offer bare
        //^ error: menu
        == bare
        : No choices.
    ",
    );
    check(
        r"
        == a
        offer b
        //^ error: in a circle … `main.a` offers `main.b`
        == b
        offer a
    ",
    );
}

#[test]
fn an_id_stands_once_in_a_module() {
    check(
        r"
        : One. [@same]
        : Two. [@same]
        //^ error: already used on line 1
        --- file other
        : Three. [@same]
    ",
    );
}
