//! What would fault in play, and is found when the modules are joined.

use super::play;
use crate::harness::check;

const CHECK: &str = "
        --- file dice
        == check -> int
        temp roll = 3 [@roll]
        return 0 [if roll < 1] [@early]
        pick first
            : Rolled. [@picked]
        return roll [@give]
        == ask -> int
        * One
            return 1
        == user
        temp got = call check [@keep]
        : {got} [@told]
        : {n} [for n in list(1)]
            : Within. [@within]
        * {m} [for m in list(1)] [@each]
        == word -> text
        return \"a\"
";

#[test]
fn an_override_that_would_fault_is_an_error() {
    for (change, message) in [
        ("remove @roll", "it takes away `roll`, which is still read at dice.wag:"),
        ("replace @roll|temp roll = 6", "it takes away `roll`"),
        ("replace @roll(roll: int)|set roll += 1", "it takes away `roll`"),
        ("remove @keep", "it takes away `got`"),
        ("after @picked|: {n} [for n in list(1)]", "a `[for]` into a `pick`"),
        ("replace @give|return \"x\"", "it returns text, but `check` in `dice` gives a whole"),
        ("before @give|return [if false]", "it returns no value"),
        ("before @told|return 1 [if false]", "but `user` in `dice` gives no value"),
        ("before @give|-> away [if false]", "leads to a section that gives no value"),
        ("replace @give|-> dice.word", "leads to a section that gives text"),
        ("redirect @picked -> dice.word", "leads to a section that gives text"),
        ("redirect @give -> away", "cannot be redirected"),
        ("redirect @keep -> dice.word", "gives text, where `user` in `dice` needs a whole"),
        ("redirect @keep -> away", "gives no value"),
        ("remove @give", "`check` in `dice` can come to its end without giving"),
        ("guard @give [if false]", "can come to its end"),
        ("replace @give|: Nothing.", "can come to its end"),
        ("replace check|: Nothing.", "can come to its end"),
        ("extend ask|* Two", "can come to its end"),
        ("redirect @told -> dice@within", "it needs the item of a `[for]`"),
    ] {
        let (head, block) = change.split_once('|').unwrap_or((change, ""));
        check(&format!(
            "
        use dice
            reword @picked: Cast.
            remove @early
            {head}
            //^ error: {message}
                {block}
        call dice.user
        == away
        : Away.{CHECK}"
        ));
    }
}

#[test]
fn no_jump_leads_into_a_for_from_outside() {
    check(&format!(
        "
        use dice
            after @within
                -> dice@within [once]
                call dice@within [once]
                //^ error: it needs the item of a `[for]`
                : Mine. [@mine]
        call @mine
        //^ error: it needs the item of a `[for]`
        call dice@within
        //^ error: it needs the item of a `[for]`
        -> dice@each
        //^ error: it needs the item of a `[for]`{CHECK}"
    ));
}

#[test]
fn a_mod_loses_only_the_override_that_does_not_fit() {
    let case = "
        temp got = call roll
        : Got {got}. [@got]
        == roll -> int
        temp die = 3 [@die]
        return die [@give]
        --- file extra:more
        patch main
            remove @die
            //^ warning: this override is skipped: it takes away `die`
            reword @got(got: int): Have {got}.
            before @give
            //^ warning: this override is skipped: it returns a number with decimals
                return 0.5 [if true]";
    check(case);
    play(&format!("{case}\n        --- play\n        : Have 3.\n        end"));
}

#[test]
fn a_temp_goes_with_all_that_reads_it() {
    play(
        "
        use game
            remove @declare
            reword @read: Unread.
        -> game
        --- file game
        temp n = 1 [@declare]
        : {n} [@read]
        --- play
        : Unread.
        ",
    );
}

#[test]
fn a_replacement_must_keep_the_item_that_a_guard_reads() {
    check(
        "
        use rows
            guard @row(n: int) [if n > 1]
            replace @row
            //^ error: it takes away `n`, which is still read at main.wag:2
                : Plain.
        -> rows
        --- file rows
        : {n} [for n in list(1, 2)] [@row]
        ",
    );
}

#[test]
fn an_offered_menu_cannot_read_a_temp_from_above_it() {
    check(
        "
        offer shop
        //^ error: the offered menu of `shop` in `main` reads the `temp` `price` at main.wag:6
        offer fine
        == shop
        temp price = 3
        * Buy for {price}
        == fine
        temp price = 3
        : {price}
        * Haggle
            set price = 2
            temp bid = price
            : {bid}
        ",
    );
}
