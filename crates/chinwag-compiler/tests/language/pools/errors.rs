//! What is refused.

use chinwag_compiler::Compiler;

use crate::harness::{Project, check};

#[test]
fn a_pool_must_be_declared() {
    check(
        "
        pool barks
        pick best from brks
        //^ error: there is no pool `brks` … did you mean `barks`?
        offer from topics
        //^ error: there is no pool `topics` … `pool topics`
        == a [in idle]
        //^ error: there is no pool `idle`
        ",
    );
}

#[test]
fn a_member_takes_and_gives_nothing_and_has_a_shared_copy() {
    check(
        "
        pool barks
        == a(n: int) [in barks]
        //^ error: cannot be in a pool … takes parameters
        == b -> int [in barks]
        //^ error: cannot be in a pool … gives a value
        return 1
        --- file shop
        param price: int
        == c [in barks]
        //^ error: cannot be in a pool … needs the param `price`
        ",
    );
}

#[test]
fn the_new_rows_and_attributes_have_their_places() {
    check(
        "
        pool barks
        pool two words
        //^ error: `pool barks`
        pick from barks
        //^ error: expected a mode … `pick specific from barks`
        pick best from barks
            : Child.
            //^ error: takes no block … [in barks]
        offer from barks [for n in range(1, 2)]
        //^ error: does not belong here
        : A. [in barks]
        //^ error: only a section can be in a pool
        : B. [weight 2]
        //^ error: does not belong here … what a `pick` takes
        pick random
            : C. [weight 0.5]
            //^ error: a whole number from 0
            call a [cooldown -1]
            //^ error: a whole number from 0
        == a [in barks, idle]
        //^ error: its own brackets
        == b [in barks] [in barks]
        //^ error: repeats an attribute
        ",
    );
}

#[test]
fn an_offered_member_needs_a_menu_and_cannot_offer_its_own_pool_there() {
    check(
        "
        pool topics
        pool loops
        offer from topics
        == a [in loops]
        * A.
        offer from loops
        //^ error: in a circle: `main.a` offers `main.a`
        == b [in topics]
        //^ error: `b` in `main` has no menu to offer
        : B.
        == c [in topics]
        * C.
            offer from topics
        ",
    );
}

#[test]
fn an_edit_to_a_pool_reaches_the_files_that_have_not_changed() {
    let mut project = Project::of("pick first from p\n--- file a\npool p\n--- file b\n== x\n: X.");
    let mut compiler = Compiler::default();
    let mut build = |old: &str, new: &str| {
        project.edit(old, new);
        let build = project.build_with(&mut compiler);
        build.story.map(|it| it.linked().pools().map(|pool| pool.members().len()).sum::<usize>())
    };
    assert_eq!(build("X.", "Y."), Some(0));
    assert_eq!(build("== x", "== x [in p]"), Some(1));
    assert_eq!(build("Y.", "Z."), Some(1));
    assert_eq!(build("pool p", "pool q"), None);
    assert_eq!(build("pool q", "pool a\npool p"), Some(1));
}
