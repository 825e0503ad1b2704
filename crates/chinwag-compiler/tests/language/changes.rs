//! Which variables a host is told have changed.

use std::collections::BTreeMap;

use chinwag::{Cast, Change, Error, Event, Save, Session, Story, Value, Watcher};

use crate::harness::Project;

struct Watched {
    session: Session,
    watcher: Watcher,
}

impl Watched {
    /// With a talk open between Bo and Ann, and the first values taken.
    fn new(script: &str) -> Self {
        let mut session = Session::new(&Project::of(script).story(), 1);
        session.start("", "main", Cast { npc: "Bo", player: "Ann" }).unwrap();
        let mut watched = Self { session, watcher: Watcher::default() };
        watched.changes();
        watched
    }

    fn changes(&mut self) -> String {
        let spell = |Change { name, whose, value, .. }| {
            let whose = whose.map(|it| format!(" of {it}")).unwrap_or_default();
            format!("{name}{whose} = {}", value.map_or("gone".into(), |it| it.to_string()))
        };
        let changes = self.watcher.changes(self.session.world_mut());
        Vec::from_iter(changes.into_iter().map(spell)).join("; ")
    }

    fn step(&mut self) -> String {
        self.session.next("").unwrap();
        self.changes()
    }

    fn reload(&mut self, script: &str) -> String {
        self.session.reload(&Project::of(script).story()).unwrap();
        self.changes()
    }
}

#[test]
fn the_first_answer_has_every_variable_that_outlasts_a_talk() {
    let mut game = Watched::new(
        "global gold = 5\nvar trust = 1 per npc\nvar lap = 0 per talk\nlet rich = gold > 9\n: Hi.",
    );
    game.watcher = Watcher::default();
    assert_eq!(game.changes(), "gold = 5; main.trust = 1");
    assert_eq!(game.changes(), "");
}

#[test]
fn each_kind_of_variable_is_reported_once_with_its_latest_value() {
    let mut game = Watched::new(
        r#"
        enum Tool: saw, awl
        global gold = 5
        global clues: tags = ""
        global kit: set of Tool = set()
        global log: list of int = list()
        var trust = 0 per npc
        var debt = 0 per player
        var lap = 0 per talk
        use shop as stall
        set gold += 1
        set gold += 1
        set lap = 3
        : One.
        set trust = 2
        set trust of Cy = 3
        set debt = 4
        : Two.
        set kit += awl
        set log += 7
        set clues += "Rope"
        : Three.
        call stall
        --- file shop
        var sold = 0
        set sold += 1
        : Four.
    "#,
    );
    assert_eq!(game.step(), "gold = 7");
    assert_eq!(game.step(), "main.debt of Ann = 4; main.trust of Bo = 2; main.trust of Cy = 3");
    assert_eq!(game.step(), "clues = rope; kit = awl; log = 7");
    assert_eq!(game.step(), "main.stall.sold = 1");
}

#[test]
fn a_value_that_ends_as_it_was_has_not_changed() {
    let mut game = Watched::new(
        "enum Tool: saw, awl\nglobal gold = 5\nglobal kit = set(saw)\nvar trust = 0 per npc\n\
         set gold = 9\nset gold = 5\nset kit += saw\nset trust = 0\n: Hi.",
    );
    assert_eq!(game.step(), "");
}

#[test]
fn a_statement_that_waits_or_faults_changes_nothing() {
    let mut game = Watched::new(
        "global gold = 5\nglobal none = 0\nquery pay() -> int\nset gold += pay()\n: Paid.\n\
         set none = 0\nset gold += 1\nset gold = gold / none",
    );
    assert_eq!(game.step(), "");
    game.session.answer("", 2).unwrap();
    assert_eq!(game.step(), "gold = 7");
    assert!(matches!(game.session.next(""), Err(Error::Fault(_))));
    assert_eq!(game.changes(), "gold = 8");
}

#[test]
fn the_hosts_own_sets_count_unless_they_are_refused() {
    let mut game =
        Watched::new("global gold = 5\nglobal clues: tags = \"\"\nvar trust = 0 per npc\n: Hi.");
    game.session.world_mut().set("gold", "lots").unwrap_err();
    game.session.world_mut().set_tag("clues", "Knife", true).unwrap();
    game.session.set_in("", "main.trust", 2).unwrap();
    assert_eq!(game.changes(), "clues = knife; main.trust of Bo = 2");
}

#[test]
fn a_phrase_in_a_variable_follows_the_values_in_it() {
    let mut game = Watched::new(
        "global gold = 5\nphrase purse: {gold} coins\nglobal label = \"\"\n\
         set label = purse\n: One.\nset gold = 6\n: Two.\n: Three.",
    );
    assert_eq!(game.step(), "label = 5 coins");
    assert_eq!(game.step(), "gold = 6; label = 6 coins");
    assert_eq!(game.step(), "");
}

#[test]
fn whoever_keeps_a_value_is_named_when_the_first_value_leaves_it() {
    let mut game = Watched::new(
        "global gold = 5\nphrase purse: {gold} coins\nvar label: text = purse per npc\n\
         set label = \"5 coins\"\n: One.\nset gold = 6\n: Two.",
    );
    assert_eq!(game.step(), "");
    assert_eq!(game.step(), "gold = 6; main.label = 6 coins; main.label of Bo = 5 coins");
}

#[test]
fn going_back_reports_what_it_undoes() {
    let script = "global gold = 5\nglobal still = 1\nvar trust = 0 per npc\n\
        set gold = 6\nset trust = 1\n: Hi.";
    let ways: [fn(&mut Session, &Session); 3] = [
        |now, then| *now = then.clone(),
        |now, then| drop(now.roll_back(then).unwrap()),
        |now, then| drop(now.load(&then.save().unwrap())),
    ];
    for go_back in ways {
        let mut game = Watched::new(script);
        let snapshot = game.session.clone();
        for _ in 0..2 {
            assert_eq!(game.step(), "gold = 6; main.trust of Bo = 1");
            go_back(&mut game.session, &snapshot);
            assert_eq!(game.changes(), "gold = 5; main.trust of Bo = 0");
        }
    }
}

#[test]
fn an_edit_reports_what_comes_and_goes() {
    let mut game = Watched::new(
        "global gold = 5\nglobal old = 1\nvar trust = 0 per npc\nset trust = 2\n: Hi. [@hi]",
    );
    game.step();
    assert_eq!(
        game.reload("global added = 2\nglobal gold = 5\nvar trust = 1 per npc\n: Hi. [@hi]"),
        "added = 2; main.trust = 1; old = gone"
    );
    game.session.world_mut().set("gold", 6).unwrap();
    assert_eq!(game.changes(), "gold = 6");
    assert_eq!(
        game.reload("global added = 2\nglobal gold = 5\n: Hi. [@hi]"),
        "main.trust = gone; main.trust of Bo = gone"
    );
}

#[test]
fn watching_leaves_no_trace_in_a_save() {
    let script = "global gold = 5\nvar trust = 0 per npc\nset gold = 6\nset trust = 1\n: Hi.";
    let mut game = Watched::new(script);
    let mut unwatched = game.session.clone();
    game.session.next("").unwrap();
    unwatched.next("").unwrap();
    assert_eq!(game.session.save().unwrap().to_bytes(), unwatched.save().unwrap().to_bytes());
}

/// What a host knows that goes by changes alone.
#[derive(Default)]
struct Mirror {
    watcher: Watcher,
    values: BTreeMap<(String, Option<String>), Value<'static>>,
}

impl Mirror {
    fn catch_up(&mut self, session: &mut Session) {
        for Change { name, whose, value, .. } in self.watcher.changes(session.world_mut()) {
            let known = match value.clone() {
                Some(value) => self.values.insert((name, whose), value),
                None => self.values.remove(&(name, whose)),
            };
            assert_ne!(known, value, "this is no change");
        }
    }

    fn variables(&self, person: &str) -> BTreeMap<String, Value<'static>> {
        let seen = self.values.iter().filter(|it| it.0.1.as_ref().is_none_or(|it| it == person));
        seen.map(|((name, _), value)| (name.clone(), value.clone())).collect()
    }
}

#[test]
fn a_host_that_follows_changes_is_never_stale() {
    const PEOPLE: [&str; 3] = ["Ann", "Bo", "Cy"];
    let play = "pick random\n  set gold = random(0, 2)\n  set trust = random(0, 2)\n  \
        set debt = random(0, 2)\n  set kit += random(all(Tool))\n  set kit -= saw\n: Hi. [@hi]\n-> start";
    let stories: [Story; 3] = [
        "global gold = 0\nvar trust = 0 per npc\nvar debt = 0 per player",
        "global extra = 3\nvar debt = 1 per npc\nvar trust = 2 per npc\nglobal gold = 1",
        "global gold = 0.5\nvar trust = 1\nvar debt = 0 per talk",
    ]
    .map(|declared| {
        let common = "enum Tool: saw, awl\nglobal kit: set of Tool = set()";
        Project::of(&format!("{common}\n{declared}\n{play}")).story()
    });
    for seed in 0..40 {
        let mut dice = fastrand::Rng::with_seed(seed);
        let mut session = Session::new(&stories[0], seed);
        let mut other = session.clone();
        let mut mirrors = [Mirror::default(), Mirror::default()];
        for _ in 0..150 {
            let person = PEOPLE[dice.usize(..3)];
            match dice.u8(..16) {
                0 => other = session.clone(),
                1 => std::mem::swap(&mut session, &mut other),
                2 => drop(session.roll_back(&other).unwrap()),
                3 => {
                    let bytes = other.save().unwrap().to_bytes();
                    session.load(&Save::from_bytes(&bytes).unwrap());
                }
                4 => drop(session.reload(&stories[dice.usize(..3)]).unwrap()),
                5 => session.world_mut().set("gold", dice.i64(0..3)).unwrap(),
                _ => {
                    _ = session.start(person, "main", Cast { npc: person, player: person });
                    assert!(matches!(session.next(person), Ok(Event::Line(_))));
                }
            }
            let Some(mirror) = [0, 0, 0, 0, 1].get(dice.usize(..8)).map(|&it| &mut mirrors[it])
            else {
                continue;
            };
            mirror.catch_up(&mut session);
            for person in PEOPLE {
                let cast = Cast { npc: person, player: person };
                let mut real = BTreeMap::from_iter(session.world().variables(cast));
                // It is `per talk` where gold is a float.
                if matches!(real["gold"], Value::Float(_)) {
                    real.remove("main.debt");
                }
                assert_eq!(mirror.variables(person), real, "seed {seed}");
            }
        }
    }
}
