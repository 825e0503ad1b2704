//! Where two features meet, and each must still do what it promises.

use std::fmt::Debug;

use chinwag::{Cast, Error, Event, Loaded, Mod, Package, Save, Story, Talk, World};

use crate::harness::{Game, Mode, Project, play};

#[test]
fn a_pick_does_not_move_on_while_its_fallback_is_hidden() {
    play(
        r"
        * Talk [once]
        pick sequence
            * First bye [fallback]
            * Second bye [fallback]
        -> start
        --- play
        menu Talk
        > pick Talk
        menu First bye
        > pick First bye
        menu Second bye
    ",
    );
}

#[test]
fn adding_to_someone_chosen_by_chance_chooses_once() {
    play(
        r#"
        global trust = 0 per npc
        let someone = if random(0, 1) == 0 then speaker("Ann") else speaker("Bo")
        set trust of Ann = 100
        -> round
        == round
        set trust of someone += 1
        -> round [if visits(round) < 40]
        : {(trust of Ann) + (trust of Bo)} {(trust of Ann) > 100} {(trust of Bo) > 0}
        --- play
        : 140 true true
    "#,
    );
}

#[test]
fn a_save_keeps_a_menu_that_has_a_web_of_closed_offers() {
    let topic = |n: usize| {
        let next = format!("offer t{} [if open]\n", n + 1);
        format!("== t{n}\n* Topic {n}\n{next}{next}")
    };
    let topics: String = (0..300).map(topic).collect();
    play(&format!(
        "var open = false\noffer t0\n* Bye\n{topics}== t300\n* Last\n\
         --- play\nmenu Topic 0 | Bye\n> pick Bye\nend"
    ));
}

#[test]
fn a_mod_does_not_take_short_names_from_a_game_of_one_module() {
    play(
        r"
        var asked = 3
        : Hello.
        == hub
        : Hub.
        --- file extra:aside
        : Aside.
        --- play
        > get asked = 3
        > start hub
        : Hub.
    ",
    );
}

#[test]
fn snapshots_of_a_crowd_do_not_see_each_other_change() {
    let story = Project::of("global trust = 0 per npc\n: Hello.").story();
    let names: Vec<_> = (0..200).map(|n| format!("guard{n}")).collect();
    let cast = |n: usize| Cast { npc: &names[n], ..Cast::default() };
    let (mut world, mut alone) = (World::new(&story, 0), World::new(&story, 0));
    let mut snapshots = Vec::new();
    for round in 1..=2 {
        for n in 0..names.len() {
            snapshots.push((world.clone(), round, n));
            world.set_for("trust", round, cast(n)).unwrap();
            alone.set_for("trust", round, cast(n)).unwrap();
        }
    }
    for (snapshot, round, changed) in &snapshots {
        for n in 0..names.len() {
            let expected = if n < *changed { *round } else { round - 1 };
            assert_eq!(snapshot.get_for("trust", cast(n)).unwrap(), expected.into());
        }
    }
    let bytes = |world| Save::new(world, []).unwrap().to_bytes();
    assert_eq!(bytes(&world), bytes(&alone));
}

/// With a copy of the crowd for each branch, this would take gigabytes.
#[test]
fn look_ahead_among_twenty_thousand_npcs() {
    let choice = |n| format!("* Ask {n}\n    set trust += 1\n    : Answer {n}.\n");
    let choices: String = (0..10).map(choice).collect();
    let story = Project::of(&format!("global trust = 0 per npc\n{choices}-> start")).story();
    let mut game = Game::started(&story, 0, Mode::Plainly);
    let (talk, world) = game.talk();
    for n in 0..20_000 {
        world.set_for("trust", 1, Cast { npc: &format!("guard{n}"), ..Cast::default() }).unwrap();
    }
    assert_eq!(talk.upcoming(world, 5).unwrap().len(), 10);
    assert_eq!(world.get("trust").unwrap(), 0.into());
}

#[test]
fn an_answer_given_before_a_stop_is_not_taken_for_a_later_one() {
    play(
        r"
        command buy() -> bool
        command tip() -> int
        var coins = 0
        do buy()
        on end
            set coins = do tip()
            : {coins}
        --- play
        do buy()
        > answer true
        > stop
        do tip()
        --- play
        again do tip()
        > answer 2
        : 2
    ",
    );
}

#[test]
fn an_answer_is_stored_even_if_the_talk_is_stopped_at_once() {
    play(
        r"
        command buy() -> bool
        var paid = false
        set paid = do buy()
        : Never said.
        on end
            : {paid}
        --- play
        do buy()
        > answer true
        > stop
        : true
    ",
    );
}

#[test]
fn thousands_of_insertions_at_one_place_keep_their_order() {
    let pair = |n| format!(" before @last\n  set n += 1 [if n == {n}]\n extend start\n  * C{n}\n");
    let overrides: String = (0..3000).map(pair).collect();
    let menu: String = (0..3000).map(|n| format!(" | C{n}")).collect();
    play(&format!(
        "global n = 0\nuse base as it\n{overrides}-> it\n\
         --- file base\n: {{n}} [@last]\n* Own\n--- play\n: 3000\nmenu Own{menu}"
    ));
}

/// The compiler checks this one.
const _: fn() = || {
    fn crosses_threads<T: Send + Sync + Debug>() {}
    crosses_threads::<(Story, World, Talk, Save, Loaded, Event, Error, Package, Mod)>();
};
