//! Pools across mods and game updates, and in a flattened script.

use chinwag::{Mod, Package, Story};
use chinwag_compiler::ShownIds;

use super::{flattened, play, transcript};
use crate::harness::Project;

#[test]
fn a_flattened_script_has_the_same_members_in_the_same_order() {
    play(
        "
        pool talk
        pool topics
        pool unused
        pool empty
        query has(n: int) -> bool
        var talk = 0
        use chat as other
        == first [in talk] [in unused] [if talk > 0]
        set talk += 1
        : Main.
        return [if talk > 1]
        pick cycle from talk
        pick specific from talk
        pick random from talk
        pick best from empty
        call other.b
        offer from topics
        offer from empty
        set talk = 0
        -> first
        --- file zoo
        on end
            : Bye.
        == z [in talk] [weight 3] [cooldown 1]
        : Zoo.
        --- file chat
        var n = 0
        == b [in talk]
        set n += 1
        : Chat {n}.
        == c [in topics] [in talk] [if n > 0 and has(n)]
        * Topic.
        --- file late:main
        patch chat
            guard b [if true]
        == m [in talk] [in topics]
        * Late.
        --- file early:main
        == m [in talk] [in topics]
        * Early.
        --- play
        : Main.
        : Chat 1.
        ask has(1)
        ",
    );
}

#[test]
fn an_offered_member_makes_its_modules_on_end_due_and_may_have_lost_its_menu() {
    play(
        "
        pool topics
        pool gone
        offer from topics
        offer from gone
        * Own.
        patch shop
            remove @b
        --- file shop
        on end
            : Bye.
        == a [in topics]
        * A.
        == b [in gone]
        * B. [@b]
        --- play
        menu A. | Own.
        > pick A.
        : Bye.
        end
        ",
    );
}

#[test]
fn a_once_per_game_that_uses_share_makes_no_member_more_specific() {
    play(
        "
        pool barks
        use idle as other
        pick specific from barks
        == near [in barks] [if true]
        : Near.
        --- file idle
        == far [in barks] [once per game]
        : Far.
        --- play
        : Near.
        ",
    );
}

#[test]
fn a_flattened_script_warns_of_what_it_cannot_keep() {
    let project = Project::of(
        "
        use bark as one
        use bark as two
        pick specific
            call one
            call two
        --- file bark
        == start [once per game]
        : Once.
        ",
    );
    let warnings = flattened(&project, ShownIds::Needed).warnings;
    let [once] = &Vec::from_iter(warnings.iter().map(|it| it.to_string()))[..] else {
        panic!("{warnings:?}")
    };
    assert!(once.contains("one more term for `pick specific`"), "{once}");
}

/// The mod `extra` as it is shipped, built against one game and loaded into another.
fn with_shipped_mod(old: &str, extra: &str, new: &str) -> Story {
    let built = Project::of(&format!("{old}\n--- file extra:main\n{extra}")).build();
    let package = Package::from_bytes(built.mods[0].package.to_bytes()).unwrap();
    let game = Story::from_bytes(Project::of(new).story().to_bytes()).unwrap().game();
    Story::link(&game, &[Mod { name: "extra".into(), package }]).unwrap()
}

const GAME: &str = "pool talk\npick cycle from talk\n== a [in talk]\n: Game.";
const MEMBER: &str = "== b [in talk]\n: Mod.";

#[test]
fn a_compiled_mod_joins_a_pool_that_has_changed_or_been_renamed() {
    let renamed = GAME.replace("talk", "chat").replacen("chat", "chat [was talk]", 1);
    for new in [GAME, &format!("pool first\n{GAME}\n== c [in first]"), &renamed] {
        let story = with_shipped_mod(GAME, MEMBER, new);
        assert!(story.issues().is_empty(), "{:?}", story.issues());
        let rows = transcript(&story, 0);
        assert!(rows.iter().any(|row| row.contains("Mod.")), "{rows:?}");
        assert_eq!(transcript(&Story::from_bytes(story.to_bytes()).unwrap(), 0), rows);
    }
}

#[test]
fn a_mod_whose_member_does_not_fit_is_left_out_and_the_game_plays() {
    let renamed = GAME.replace("talk", "chat").replacen("chat", "chat [was talk]", 1);
    let offering = "pool talk\noffer from talk\n== a [in talk]\n* Game.";
    for (extra, new, cause) in [
        (MEMBER, &*GAME.replace("talk", "chat"), "needs the pool `talk`"),
        (&format!("pool talk\n{MEMBER}"), &renamed, "renamed that pool to `chat`"),
        (MEMBER, offering, "`b` in `extra:main` has no menu to offer"),
        ("== b [in talk]\noffer from talk", offering, "in a circle"),
    ] {
        let story = with_shipped_mod(GAME, extra, new);
        let [issue] = story.issues() else { panic!("{:?}", story.issues()) };
        assert!(issue.message.starts_with("the mod `extra` is left out"), "{issue:?}");
        assert!(issue.message.contains(cause), "{issue:?}");
        assert!(transcript(&story, 0).iter().any(|row| row.contains("Game.")));
    }
}
