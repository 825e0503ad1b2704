//! A `guard` and a `replace` of one statement, and overrides within what another takes away.

use super::play;
use crate::harness::{Project, check};

/// Plays a game with two mods, loaded in either order.
#[track_caller]
fn in_either_order(game: &str, [one, two]: [&str; 2], transcript: &str) {
    let patch = |name, rows: &str| format!("--- file {name}:changes\npatch main\n{rows}\n");
    let (one, two) = (patch("one", one), patch("two", two));
    play(&format!("{game}\n{one}{two}--- play\n{transcript}"));
    play(&format!("{game}\n{two}{one}--- play\n{transcript}"));
}

#[test]
fn a_guard_holds_for_the_replacement() {
    in_either_order(
        "global gold = 0\n: Gift. [@gift]\n: Bye.",
        ["  guard @gift [if gold > 5]", "  replace @gift\n    : New gift."],
        ": Bye.\nend",
    );
}

#[test]
fn the_outline_names_the_target_of_a_guarded_replace() {
    let story = Project::of(
        "use shop\n  guard @gift [if false]\n  replace @gift\n    : One.\n    : Two.\n\
         --- file shop\n: Gift. [@gift]",
    )
    .story();
    let changes = chinwag_compiler::outline(&story).remove(0).ties.remove(0).changes;
    let changes = Vec::from_iter(changes.iter().map(|it| (it.action, it.target.as_str())));
    assert_eq!(changes, [("guard", "@gift"), ("replace", "@gift")]);
}

#[test]
fn a_guard_is_tested_once_for_a_replacement_of_several_statements() {
    in_either_order(
        "global gold = 0\ncall gift\ncall gift\ncall @gift\n== gift\n: Gift. [@gift]\n: Bye.",
        [
            "  guard @gift [if gold == 0]",
            "  replace @gift\n    set gold += 1\n    : Here.\n    * Thanks.\n    : Enjoy.",
        ],
        ": Here.\nmenu Thanks.\n> pick Thanks.\n: Enjoy.\n: Bye.\n: Bye.\n: Bye.\nend",
    );
}

#[test]
fn a_guard_holds_for_every_branch_of_a_replacement() {
    in_either_order(
        "global ok = false\n: Gift. [@gift]\n: Bye.",
        [
            "  guard @gift [if ok]",
            "  replace @gift\n    if ok\n      : Yes.\n    else\n      : No.",
        ],
        ": Bye.\nend",
    );
}

#[test]
fn a_guard_that_asks_the_game_can_be_saved_while_it_waits() {
    in_either_order(
        "query rich() -> bool\n: Gift. [@gift]\n: Bye.",
        ["  guard @gift [if rich()]", "  replace @gift\n    : Here.\n    : Enjoy."],
        "ask rich()\n> answer true\n: Here.\n: Enjoy.\n: Bye.\nend",
    );
}

#[test]
fn a_guard_holds_for_every_choice_and_alternative_of_a_replacement() {
    in_either_order(
        "pick first\n  : Gift. [@gift]\n  : Nothing.\n* Take. [@take]\n* Leave.",
        [
            "  guard @take [if false]\n  guard @gift [if false]",
            "  replace @take\n    * One.\n    * Two.\n  replace @gift\n    : A.\n    : B.",
        ],
        ": Nothing.\nmenu Leave.",
    );
}

#[test]
fn a_guard_outlasts_any_number_of_layers() {
    play(
        "
        use middle
            replace topic@gift
                : Outer.
                : Outer again.
        -> middle.topic
        --- file middle
        use topic
            guard @gift [if false]
            replace @gift
                : Middle.
        --- file topic
        : Gift. [@gift]
        : Bye.
        --- play
        : Bye.
        end",
    );
}

#[test]
fn an_override_within_what_a_later_mod_takes_away_is_reported() {
    check(
        "
        : Gift. [@gift]
            : Inside. [@inside]
        == shop
        * Buy. [@buy]
        --- file one:early
        patch main
            guard @inside [if false]
            //^ warning: this override is lost: the mod `two` takes away `@gift`
            extend shop
            //^ warning: this override is lost: the mod `two` takes away `shop`
                * Sell.
            after @gift
                : Stays.
        --- file two:late
        patch main
            replace @gift
                : New gift.
            replace shop
                : Shut.
        ",
    );
}
