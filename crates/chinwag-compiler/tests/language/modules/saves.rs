//! Saves across changes to uses, overrides and mods.

use crate::harness::play;

#[test]
fn a_replacement_inherits_the_place_and_the_mark_of_the_old_statement() {
    play(
        "
        use topic
        call topic
        call topic
        --- file topic
        : Old. [once] [@line]
        : Next.
        --- play
        : Old.
        > edit use topic => use topic\\n    replace @line\\n        : New. [once] [@new]\\n        : More.
        again : New.
        : More.
        : Next.
        : More.
        > edit \\n    replace @line\\n        : New. [once] [@new]\\n        : More. =>
        note is gone … topic.wag:2
        : Next.
        > start
        : Next.
        ",
    );
}

#[test]
fn a_save_on_a_line_that_is_removed_from_between_two_menus_goes_on_to_them() {
    play(
        "
        use topic
        -> topic
        --- file topic
        * One.
        : Between. [@between]
        * Two.
        --- play
        menu One.
        > pick One.
        : Between.
        > edit use topic => use topic\\n    remove @between
        note between
        menu One. | Two.
        ",
    );
}

#[test]
fn a_mod_that_is_switched_off_and_on_keeps_its_state() {
    const MOD: &str = "--- file extra:changes
        var met = 0
        patch main
            after @hello
                set met += 1
                : New here. [once] [@new]
                : Met {met}. [@met]";
    play(&format!(
        "
        : Hello. [@hello]
        : Bye.
        {MOD}
        --- play
        : Hello.
        : New here.
        : Met 1.
        : Bye.
        end
        --- delete extra:changes
        --- play
        note extra:changes
        note extra:changes
        > start
        : Hello.
        : Bye.
        end
        {MOD}
        --- play
        > start
        : Hello.
        : Met 2.
        "
    ));
}

#[test]
fn a_renamed_use_keeps_its_state_and_its_talk() {
    play(
        "
        use topic as old
            after @count
                : Ours. [once]
        call old [@first]
        call old [@second]
        --- file topic
        var n = 0
        set n += 1
        : New. [once]
        : {n}. [@count]
        : Last.
        --- play
        : New.
        : 1.
        : Ours.
        > edit as old => as new [was old]
        > edit old [@first] => new [@first]
        > edit old [@second] => new [@second]
        again : Ours.
        : Last.
        : 2.
        : Last.
        end
        ",
    );
}
