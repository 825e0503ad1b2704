//! Queries, commands and externs, and the host's side of a talk.

use chinwag::{Cast, Error, Event, Save, Talk, World};

use crate::harness::{Game, Mode, Project, play, show};

#[test]
fn a_command_is_sent_once_and_only_when_play_gets_there() {
    play(
        r#"
        enum Mood: calm, angry
        command emote(who: speaker, mood: Mood, strength: float)
        command log(args: any...)
        command demo.buy(item: text) -> bool = true
        var ok = false
        : Before.
        do emote(Ann, angry, 1)
        do log()
        do log(1, "two", true)
        set ok = do demo.buy("ale")
        do demo.buy("pie")
        : {ok}
        --- play
        : Before.
        do emote("Ann", "angry", 1)
        > answer true ! not waiting
        do log()
        do log(1, "two", true)
        do demo.buy("ale")
        > answer 3 ! demo.buy
        > answer true
        do demo.buy("pie")
        > answer false
        : true
    "#,
    );
}

#[test]
fn a_question_is_asked_once_in_a_statement_or_menu() {
    play(
        r#"
        query has(item: text) -> bool
        query price(item: text) -> int
        * Key. [if has("key")] [once shown]
        * No key. [if not has("key")]
        * Rope, {price("rope")}. [needs has("rope") and price("rope") < 5]
        * Never. [if false and has("gem")]
        : Still {has("key")}.
        --- play
        ask has("key")
        > answer true
        ask has("rope")
        > answer true
        ask price("rope")
        > answer 9
        menu Key. | (Rope, 9.)
        > pick Key.
        ask has("key")
        > answer false
        : Still false.
    "#,
    );
}

#[test]
fn waiting_for_an_answer_rolls_and_spends_nothing() {
    let story = Project::of(
        "
        query luck(roll: int) -> int
        pick shuffle
            : A {random(1, 99)} {luck(random(1, 99))} {random(1, 99)}
            : B {luck(random(1, 99))} [if luck(0) > 0] [once]
        * {random(1, 99)} {luck(random(1, 99))} [once shown per talk]
        pick random
            * C {luck(1)}
            * D {luck(2)}
        -> start
    ",
    )
    .story();
    let transcript = |at_once: bool, mode| {
        let (mut game, mut rows) = (Game::started(&story, 5, mode), Vec::new());
        let luck = |call: chinwag::Call| call.arg(0).unwrap().as_int().unwrap() + 1;
        while rows.len() < 20 {
            game.pause();
            let (talk, world) = game.talk();
            match talk.next_with(world, |call| at_once.then(|| luck(call).into())).unwrap() {
                Event::Query(call) => {
                    let answer = luck(call);
                    assert!(!at_once);
                    talk.answer(answer).unwrap();
                }
                event @ Event::Menu(_) => {
                    rows.push(show(event));
                    talk.choose(world, 0).unwrap();
                }
                event => rows.push(show(event)),
            }
        }
        rows
    };
    assert_eq!(transcript(true, Mode::Plainly), transcript(false, Mode::Plainly));
    assert_eq!(transcript(true, Mode::Plainly), transcript(false, Mode::ThroughJson));
}

#[test]
fn an_extern_is_read_by_a_query_and_set_by_a_command() {
    play(
        r"
        extern Bank.open: bool = false
        extern Bank.gold: int
        set Bank.open = true [if not Bank.open]
        set Bank.gold -= 2
        --- play
        ask Bank.open()
        > answer false
        do Bank.open(true)
        ask Bank.gold()
        > answer 5
        do Bank.gold(3)
        end
    ",
    );
}

#[test]
fn an_any_is_converted_where_a_type_is_wanted_or_faults() {
    play(
        r#"
        query look() -> any
        var n = 0
        set n = look()
        : {n}
        -> start
        --- play
        ask look()
        > answer true
        : 1
        ask look()
        > answer "many"
        fault main.wag:3 … "many"
    "#,
    );
}

#[test]
fn several_talks_share_a_world_and_keep_their_own_places() {
    play(
        r"
        var mine = 0 per talk
        global all = 0
        set mine += 1
        set all += 1
        : {npc} {mine} {all}
        * Only one. [once]
        * Again.
        -> start
        --- play
        > start npc=Ann
        : Ann 1 1
        > talk other
        > start npc=Cy
        : Cy 1 2
        menu Only one. | Again.
        > set mine = 10
        > pick Only one.
        : Cy 11 3
        > talk
        menu Again.
        > pick Again.
        : Ann 2 4
    ",
    );
}

#[test]
fn a_once_choice_that_two_talks_show_plays_for_the_first_to_pick_it() {
    play(
        "
        * Take the ring. [once]
            : Taken.
        * Leave.
        --- play
        menu Take the ring. | Leave.
        > talk other
        menu Take the ring. | Leave.
        > pick Take the ring.
        : Taken.
        > talk
        > pick Take the ring.
        menu Leave.
        > pick Leave.
        end
    ",
    );
}

#[test]
fn a_call_out_of_turn_is_refused_and_changes_nothing() {
    let project =
        Project::of("query ready() -> bool\n: Hi.\n* Go. [if ready()]\n* No. [needs false]");
    let mut game = Game::started(&project.story(), 0, Mode::Plainly);
    type Request = fn(&mut Talk, &mut World) -> Result<(), Error>;
    let next: Request = |talk, world| talk.next(world).map(drop);
    let choose: Request = |talk, world| talk.choose(world, 0);
    let answer: Request = |talk, _| talk.answer(true);
    let always_wrong: [Request; 3] = [
        |talk, world| talk.choose(world, 1),
        |talk, world| talk.choose(world, usize::MAX),
        |talk, _| talk.answer("yes"),
    ];
    let turns = [
        (next, [choose, answer]),
        (next, [choose, answer]),
        (answer, [choose, next]),
        (next, [choose, answer]),
        (choose, [next, answer]),
        (next, [choose, answer]),
        (next, [choose, answer]),
    ];
    for (right, wrong) in turns {
        let before = game.save().to_bytes();
        for request in wrong.into_iter().chain(always_wrong) {
            let (talk, world) = game.talk();
            assert!(matches!(request(talk, world), Err(Error::Refused(_))));
            assert_eq!(game.save().to_bytes(), before);
        }
        let (talk, world) = game.talk();
        right(talk, world).unwrap();
    }
    let mut stranger = World::new(&project.story(), 0);
    assert!(game.talk().0.is_over());
    assert!(matches!(game.talk().0.next(&mut stranger), Err(Error::Refused(_))));
    assert!(Save::new(&stranger, [("", &*game.talk().0)]).is_err());
}

#[test]
fn a_wrong_answer_from_the_host_never_enters_the_world() {
    let story = Project::of("global x = 0.5\nquery far() -> float\nset x = far()").story();
    let mut world = World::new(&story, 0);
    for wrong in [f64::NAN.into(), f64::INFINITY.into(), chinwag::Value::from("far")] {
        assert!(world.set("x", wrong.clone()).is_err());
        let mut talk = Talk::start(&world, "", Cast::default()).unwrap();
        let error = talk.next_with(&mut world, |_| Some(wrong.clone())).unwrap_err();
        assert!(error.to_string().contains("far()"), "{error}");
        assert_eq!(world.get("x"), Ok(0.5.into()));
    }
}

#[test]
fn a_silent_loop_is_stopped_by_the_budget_and_named() {
    let cases = [
        ("var n = 0\n: Hi.\n-> spin\n== spin\nset n += 1\n-> spin", 5..=6),
        (": Hi.\n-> spin\n== spin\n* Never. [if false]\n-> spin", 4..=5),
        (": Hi.\npick first [@spin]\n  -> @spin", 2..=3),
    ];
    for (script, lines) in cases {
        let mut game = Game::started(&Project::of(script).story(), 0, Mode::Plainly);
        let (talk, world) = game.talk();
        world.set_budget(1000);
        talk.next(world).unwrap();
        let Err(Error::Fault(fault)) = talk.next(world) else { panic!("{script}") };
        assert!(
            lines.contains(&fault.location.line) && fault.message.contains("loop"),
            "{fault:?}"
        );
    }
}

#[test]
fn the_budget_counts_statements_between_two_events() {
    let story = Project::of("var n = 0\nset n += 1\n: {n} [if n % 300 == 0]\n-> start").story();
    let mut game = Game::started(&story, 0, Mode::Plainly);
    let (talk, world) = game.talk();
    world.set_budget(1100);
    for lap in 1..=5 {
        assert_eq!(show(talk.next(world).unwrap()), format!(": {}", lap * 300));
    }
    world.set_budget(800);
    assert!(matches!(talk.next(world), Err(Error::Fault(_))));
}

#[test]
fn a_clone_is_a_snapshot_and_reload_moves_open_talks() {
    let mut project = Project::of("var n = 0\nset n += 1\n: One {n}. [@one]\n-> start");
    let mut game = Game::started(&project.story(), 0, Mode::Plainly);
    let mut snapshot = game.clone();
    for game in [&mut game, &mut snapshot] {
        let (talk, world) = game.talk();
        assert_eq!(show(talk.next(world).unwrap()), ": One 1.");
    }
    project.edit("One", "Now");
    let (talk, world) = game.talk();
    assert_eq!(world.reload(&project.story(), [&mut *talk]), Ok(Vec::new()));
    assert_eq!(show(talk.waiting().unwrap()), ": Now 1.");
    assert_eq!(show(talk.next(world).unwrap()), ": Now 2.");
}
