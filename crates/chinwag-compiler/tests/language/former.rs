//! `[was]`: what it may say, and what follows it.

use crate::harness::{check, play};

#[test]
fn a_was_of_the_wrong_form_is_an_error() {
    check(
        "
        [was inn.wag]
        //^ error: does not name a module … no `.wag`
        var a = 0 [was inn@hello]
        //^ error: does not name a variable
        var b = 0 [was x as y]
        //^ error: does not name a variable
        let c = 1 [was d]
        //^ error: does not belong here
        extern e: int = 1 [was f]
        //^ error: does not belong here
        enum Mood: calm [was Temper]
        //^ error: does not name a variant … angry as cross
        use other [was topics/old]
        //^ error: does not name a use
        == hub [was town/inn]
        //^ error: does not name a section
        : Hi. [@hi] [was hello]
        //^ error: does not name a statement
        : Bye. [was inn@bye]
        //^ error: has none now
        --- file other
        end
        ",
    );
}

#[test]
fn a_was_that_names_what_still_exists_is_an_error() {
    check(
        "
        [was voss]
        //^ error: the module `voss` still exists
        global gold = 0
        global coins = 0 [was gold]
        //^ error: the global `gold` still exists
        global faith = 0 [was voss.trust]
        //^ error: the var `trust` of `voss` still exists
        enum Mood: calm, cross [was calm as cross] [was sad as glum]
        //^ error: the variant `calm` of `Mood` still exists
        //^ error: `Mood` has no variant `glum`
        character Ann
        character Anna [was Ann]
        //^ error: the character `Ann` still exists
        use voss as v
        == a
        : Hi. [@hi] [was voss@take]
        //^ error: the statement `@take` of `voss` still exists
        == b [was a]
        //^ error: the section `a` of `main` still exists
        == c [was mortuary.gift]
        //^ error: the section `gift` of `voss` still exists
        == d [was voss.trust]
        //^ error: is the var `trust` of `voss`, and this is a section
        == e [was main.v.old]
        //^ error: `main.v` is a use … `voss`
        --- file voss
        [was mortuary]
        var trust = 0
        == gift
        : Take it. [@take]
        ",
    );
}

#[test]
fn two_claims_on_one_name_are_an_error() {
    check(
        "
        [was old]
        var a = 0 [was trust]
        == one [was voss.gift]
        : Hi. [@hi] [was inn@hello]
        --- file voss
        [was old]
        //^ error: the module `main` already says that it was the module `old`
        global b = 0 [was main.trust]
        //^ error: the var `a` of `main` already says
        == two [was gift]
        //^ error: the section `one` of `main` already says that it was the section `gift` of `voss`
        : Hi. [@hi] [was inn@hello]
        //^ error: the statement `@hi` of `main` already says
        ",
    );
}

#[test]
fn a_name_that_only_another_kind_has_now_can_be_claimed() {
    check(
        "
        global gold = 0 [was coins] [was demo.gold]
        var count = 0 [was hub] [was n]
        let n = count
        == hub [was hub] [was lobby]
        == gift [was voss.gift]
        --- file voss
        global gold = 0 [was coins]
        var gift = false
        ",
    );
}

#[test]
fn a_save_follows_a_line_that_changes_its_id_and_its_module() {
    play(
        "
        : One. [once] [@one]
        : Two. [once] [@two]
        : Last. [@last]
        --- file other
        : Other. [@two]
        --- play
        : One.
        : Two.
        : Last.
        --- file main
        : One. [once] [@first] [was @one]
        call other.part
        : Last. [@last]
        --- file other
        : Other. [@two]
        == part
        : Two. [once] [@second] [was main@two]
        --- play
        again : Last.
        > start
        : Last.
        end
        ",
    );
}

#[test]
fn a_global_is_renamed_by_any_of_its_declarations() {
    play(
        "
        global gold = 0
        set gold += 5
        : {gold}.
        --- play
        : 5.
        end
        --- file main
        global coins = 0
        : {coins}.
        --- file other
        global coins = 0 [was gold]
        --- play
        > start
        : 5.
        ",
    );
}

#[test]
fn a_save_follows_a_phrase_that_is_renamed_or_moved() {
    play(
        "
        phrase rope: a rope
        phrase coins(n: int): {n} coins
        global held: list of text = list()
        set held = list(rope, coins(2))
        : {held}.
        --- play
        : a rope, 2 coins.
        end
        --- file main
        phrase cord: a cord [was rope]
        global held: list of text = list()
        : {held}.
        --- file words
        global phrase pence(n: int): {n} pence [was main.coins]
        --- play
        > start
        : a cord, 2 pence.
        ",
    );
}

#[test]
fn a_phrase_cannot_claim_a_name_that_is_taken() {
    check(
        "
        phrase rope: a rope
        phrase cord: a cord [was rope]
        //^ error: the phrase `rope` of `main` still exists
        phrase twine: twine [was words.string]
        //^ error: the phrase `string` of `words` still exists
        global phrase penny: a penny [was coin]
        //^ error: the phrase `coin` still exists
        phrase beer: beer [was ale]
        phrase stout: stout [was ale]
        //^ error: the phrase `beer` of `main` already says
        phrase tea: tea [was words@tea]
        //^ error: does not name a phrase
        --- file words
        phrase string: string
        global phrase coin: a coin
        ",
    );
}
