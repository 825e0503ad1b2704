//! Patches and mods.

use super::play;
use crate::harness::{Project, check};

#[test]
fn a_patch_changes_every_use_beneath_its_own_overrides() {
    play(
        "
        use topic(teller = Ann) as a
        use topic(teller = Cy) as b
            reword @mine: My own words.
        call a
        call b
        call a
        --- file topic
        param teller: speaker
        var asked = 0
        set asked += 1
        teller: Plain. [@mine]
        --- file fix
        var patched = 0
        patch topic as r
            reword @mine: Patched, says {r.teller}.
            after @mine
                set patched += 1
                r.teller: {r.asked} of {patched}. [once]
                call aside
        == aside
        : Aside {patched}.
        --- play
        Ann: Patched, says Ann.
        Ann: 1 of 1.
        : Aside 1.
        Cy: My own words.
        Cy: 1 of 2.
        : Aside 2.
        Ann: Patched, says Ann.
        : Aside 3.
        ",
    );
}

#[test]
fn a_mods_names_resolve_in_itself_and_then_in_the_game() {
    play(
        "
        global gold = 3
        Ann: Game. [@line]
        --- file extra
        : The game's extra.
        --- file shop
        : The game's shop.
        --- file one:changes
        character Dragon \"The Dragon\"
        character Ann
        patch main
            after @line
                Dragon: {gold} coins. [@line]
                call extra
                call shop
        --- file one:extra
        : The first mod's extra.
        --- file two:changes
        patch main
            after @line
                call extra [@line]
        --- play
        Ann: Game.
        The Dragon: 3 coins.
        : The first mod's extra.
        : The game's shop.
        : The game's extra.
        end
        ",
    );
}

#[test]
fn what_a_patch_added_is_patched_through_the_module_that_added_it() {
    play(
        "
        use topic
        call topic
        --- file topic
        : Plain. [@plain]
        --- file fix
        patch topic
            after @plain
                : Added. [@added]
        == aside
        : Aside {visits(aside)}.
        --- file late:changes
        patch fix as f
            reword @added: Added, and modded.
            after @added
                call fix.aside
                call f.aside
                : By the mod. [@by_mod]
        --- file late:more
        patch changes
            reword @by_mod: By the mod, twice.
        --- play
        : Plain.
        : Added, and modded.
        : Aside 1.
        : Aside 2.
        : By the mod, twice.
        end
        ",
    );
}

#[test]
fn the_order_of_files_does_not_decide_whether_a_patch_of_a_patch_applies() {
    play(
        "
        : Plain. [@plain]
        --- file a_tweak
        patch z_fix
            reword @added: Tweaked.
        --- file z_fix
        patch main
            after @plain
                : Added. [@added]
        --- play
        : Plain.
        : Tweaked.
        ",
    );
}

const COLLISION: &str = "
        : One. [@one]
        : Two. [@two]
        --- file first:changes
        patch main
            reword @one: First's.
            after @one
                : After, first.
            before @one
                : Before, first.
            replace @two
                : First's two.
                : And more.
        --- file second:changes
        patch main
            reword @one: Second's.
            //^ warning: `first` and the mod `second` both rewrite `@one` in `main` … `second` wins
            after @one
                : After, second.
            before @one
                : Before, second.
            replace @two
            //^ warning: both rewrite `@two`
                : Second's two.
";

#[test]
fn of_two_mods_the_later_wins_and_insertions_keep_load_order() {
    check(COLLISION);
    play(&format!(
        "{COLLISION}        --- play
        : Before, first.
        : Before, second.
        : Second's.
        : After, first.
        : After, second.
        : Second's two.
        end"
    ));
}

#[test]
fn across_mods_a_lost_target_is_skipped_and_names_the_mod_that_took_it() {
    let case = "
        use topic
            reword @mine: Ours.
            //^ warning: skipped … `@mine` in `topic` was removed by the mod `cut`
            extend hub
            //^ warning: skipped … `hub` in `topic` … the mod `cut`
                * Ours.
        call topic
        -> topic.hub
        --- file topic
        : Mine. [@mine]
        : Road.
        == hub
        * Theirs.
        --- file cut:changes
        patch topic
            remove @mine
            remove @never_was
            //^ warning: skipped … `topic` has no statement `@never_was`
            replace hub
                : No menu.
        patch gone
        //^ warning: skipped … no module `gone`
            remove @x
";
    check(case);
    play(&format!("{case}        --- play\n        : Road.\n        : No menu.\n        end"));
}

#[test]
fn text_that_changes_beneath_a_stamped_override_is_a_warning() {
    let project = Project::of(
        "
        use topic
            reword @mine: Ours.
            replace @ask
                * Our choice.
        --- file topic
        : Flooded. [@mine]
        * Ask. [@ask]
            : Inner.
        : Elsewhere.
        ",
    )
    .formatted();
    let warned_lines = |old, new| {
        let mut edited = project.clone();
        edited.edit(old, new);
        let build = edited.formatted().build();
        assert!(build.diagnostics.iter().all(|it| it.message.contains("has changed since")));
        Vec::from_iter(build.diagnostics.iter().map(|it| it.place.as_ref().unwrap().line()))
    };
    assert_eq!(warned_lines("Elsewhere.", "Changed."), [0; 0]);
    assert_eq!(warned_lines("Flooded.", "Flooded. [#sad]"), [0; 0]);
    assert_eq!(warned_lines("Flooded.", "Dry."), [2]);
    assert_eq!(warned_lines("Inner.", "Changed."), [3]);
}

#[test]
fn a_stamp_is_about_the_text_that_its_writer_saw() {
    let mut project = Project::of(
        "
        use topic
            reword @mine: Ours.
        --- file topic
        : Flooded. [@mine]
        ",
    )
    .formatted();
    project.change("file fix", "patch topic\n    reword @mine: Dry.\n".into());
    let diagnostics = project.build().diagnostics;
    assert_eq!(diagnostics.len(), 1);
    assert!(diagnostics[0].to_string().starts_with("main.wag:2:"), "{}", diagnostics[0]);
    assert_eq!(diagnostics[0].related[0].0.file.path, "fix.wag");
}

#[test]
fn a_call_into_an_override_that_was_skipped_returns_at_once() {
    play(
        "
        : One. [@one]
        : Two.
        --- file old:changes
        patch main
            after @gone
                : Lost. [@lost]
            after @one
                call @lost
                : Kept.
        --- play
        : One.
        : Kept.
        : Two.
        end
        ",
    );
}

#[test]
fn a_use_cannot_change_or_enter_what_its_module_patches_into_another() {
    check(
        "
        use fix
            remove @added
            //^ error: `@added` in `fix` is part of a patch
        -> fix@added
        //^ error: `@added` in `fix` cannot be a target
        --- file topic
        : Plain. [@plain]
        --- file fix
        patch topic
            after @plain
                : Added. [@added]
        ",
    );
}
