//! Every kind of `pick`, and every scope of `once`.

use std::collections::BTreeSet;

use crate::harness::{Game, Mode, Project, play, show};

#[test]
fn first_sequence_and_cycle_go_in_order() {
    play(
        r"
        pick first
            : F0 [if false]
            : F1 [once]
            : F2 [once]
        pick sequence
            : S1
            : S2 [if false]
            : S3
        pick cycle
            : C1
            : C2
                : C2's block
        -> start
        --- play
        : F1
        : S1
        : C1
        : F2
        : S3
        : C2
        : C2's block
        : S3
        : C1
    ",
    );
}

#[test]
fn best_takes_the_highest_priority_then_the_least_recent() {
    play(
        r"
        global alarm = false
        pick best
            : Low. [priority -1]
            : A.
            : B.
            : C.
            : Alarm! [if alarm] [priority 2]
        -> start
        --- play
        : A.
        : B.
        > set alarm = true
        : Alarm!
        : Alarm!
        > set alarm = false
        : C.
        : A.
        : B.
    ",
    );
}

#[test]
fn a_pick_of_jumps_honours_the_sections() {
    play(
        r"
        : {available(urgent)} {available(barred)}
        pick best
            call plain
            call barred
            call urgent
        -> start [if visits(start) < 2]
        call barred
        == plain
        : Plain.
        == barred [if false] [priority 9]
        : Barred.
        == urgent [once] [priority 2]
        : Urgent.
        --- play
        : true false
        : Urgent.
        : false false
        : Plain.
        : Barred.
    ",
    );
}

#[test]
fn any_entry_spends_a_sections_once() {
    play(
        r"
        : {available(tale)}
        call tale
        : {available(tale)}
        == tale [once per talk]
        : Tale.
        --- play
        : true
        : Tale.
        : false
        > start
        : true
    ",
    );
}

#[test]
fn a_nested_pick_or_if_passes_when_one_of_its_own_does() {
    play(
        r"
        pick first
            if false
                : Never.
            pick cycle
                : One. [once]
                : Two. [once]
            if visits(start) == 3
                : Three.
            else if visits(start) == 4
                : Four.
            end
        -> start
        --- play
        : One.
        : Two.
        : Three.
        : Four.
        end
    ",
    );
}

#[test]
fn a_pick_of_choices_is_one_place_in_its_menu() {
    play(
        r"
        * Before.
        pick first
            * First ask. [once]
            * Ask again.
        pick cycle
            * Tick.
            * Tock.
        * After.
        -> start
        --- play
        menu Before. | First ask. | Tick. | After.
        > pick First ask.
        menu Before. | Ask again. | Tock. | After.
        > pick After.
        menu Before. | Ask again. | Tick. | After.
    ",
    );
}

fn draws(kind: &str, seed: u64, mode: Mode) -> Vec<String> {
    let script = format!("pick {kind}\n  : a\n  : b\n  : x [if false]\n  : c\n-> start");
    let mut game = Game::started(&Project::of(&script).story(), seed, mode);
    let draw = |_| {
        game.pause();
        let (talk, world) = game.talk();
        show(talk.next(world).unwrap())
    };
    (0..300).map(draw).collect()
}

#[test]
fn random_is_even_and_follows_the_seed() {
    let drawn = draws("random", 1, Mode::Plainly);
    for line in [": a", ": b", ": c"] {
        assert!((70..130).contains(&drawn.iter().filter(|other| *other == line).count()));
    }
    assert_eq!(drawn, draws("random", 1, Mode::ThroughBytes));
    assert_ne!(drawn, draws("random", 2, Mode::Plainly));
}

#[test]
fn shuffle_deals_whole_rounds_and_never_repeats_at_once() {
    let drawn = draws("shuffle", 1, Mode::Plainly);
    assert!(drawn.chunks(3).all(|round| round.iter().collect::<BTreeSet<_>>().len() == 3));
    assert!(drawn.windows(2).all(|pair| pair[0] != pair[1]));
    assert_eq!(drawn.chunks(3).collect::<BTreeSet<_>>().len(), 6);
    assert_eq!(drawn, draws("shuffle", 1, Mode::ThroughBytes));
}

#[test]
fn rarest_deals_whole_rounds_in_any_order() {
    let drawn = draws("rarest", 1, Mode::Plainly);
    assert!(drawn.chunks(3).all(|round| round.iter().collect::<BTreeSet<_>>().len() == 3));
    assert!(drawn.windows(2).any(|pair| pair[0] == pair[1]));
    assert_eq!(drawn.chunks(3).collect::<BTreeSet<_>>().len(), 6);
    assert_eq!(drawn, draws("rarest", 1, Mode::ThroughBytes));
}

#[test]
fn rarest_lets_a_late_child_catch_up_within_a_limit() {
    for (rounds, made_up) in [(0, 0), (3, 3), (16, 16), (40, 16)] {
        let round = ": High.\n: Low.\n";
        let (before, late) = (round.repeat(rounds), ": Late.\n".repeat(made_up));
        play(&format!(
            "pick rarest\n  : Low.\n  : High. [priority 1]\n  \
             : Late. [if visits(start) > 2 * {rounds}] [priority -1]\n-> start\n\
             --- play\n{before}{late}{round}: Late.\n{round}"
        ));
    }
}

#[test]
fn once_lasts_for_its_scope() {
    play(
        r"
        : Ever. [once]
        : Game. [once per game]
        : Talk. [once per talk]
        : Npc. [once per npc]
        : Player. [once per player]
        -> start [once per talk]
        --- play
        > start npc=Ann player=Bo
        : Ever.
        : Game.
        : Talk.
        : Npc.
        : Player.
        end
        > start npc=Cy player=Bo
        : Talk.
        : Npc.
        end
        > start npc=Ann player=Di
        : Talk.
        : Player.
        end
        > start npc=Bo player=Ann
        : Talk.
        : Npc.
        : Player.
    ",
    );
}

#[test]
fn once_shown_is_spent_by_appearing_enabled() {
    play(
        r"
        global able = false
        * Now or never. [once shown]
        * When able. [once shown] [needs able]
        * This talk. [once shown per talk]
        * This npc. [once shown per npc]
        * Unseen. [once shown] [fallback]
        * Wait. [if visits(start) < 6]
        -> start
        --- play
        menu Now or never. | (When able.) | This talk. | This npc. | Wait.
        > set able = true
        > pick Wait.
        menu When able. | Wait.
        > pick Wait.
        menu Wait.
        > start
        menu This talk. | Wait.
        > start npc=Cy
        menu This talk. | This npc. | Wait.
        > pick Wait.
        menu Unseen.
    ",
    );
}
