//! A pick from a pool takes what the same pick of calls would, though it tests far fewer.

use std::fmt::Write;

use chinwag::{Cast, Event, Story, Talk, World};

use crate::harness::{Game, Mode, Project};

const MODES: [&str; 8] =
    ["first", "random", "sequence", "cycle", "shuffle", "best", "rarest", "specific"];

struct Dice(u64);

impl Dice {
    fn below(&mut self, count: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % count
    }

    fn one_of<'a>(&mut self, words: &[&'a str]) -> &'a str {
        words[self.below(words.len())]
    }
}

const DECLARATIONS: &str = "
pool p
enum Event: hurt, idle, lost
global event = Event.idle
global n = 0
global place = \"inn\"
global loose: any = 1
global wet = false
phrase inn: inn
let same = n
query has(n: int) -> bool
";

/// Each accent is in another form than the one that the game gives.
const TERMS: &[&str] = &[
    "event == hurt",
    "idle == event",
    "event != lost",
    "n == 1",
    "same == 2",
    "n == 1.0",
    "n > 0",
    "place == \"inn\"",
    "place == \"cafe\u{301}\"",
    "loose == 1",
    "npc == Ida",
    "player == Bo",
    "wet",
    "(wet or n == 0)",
    "not (n == 1 and wet)",
    "has(1)",
    "has(n)",
];

fn members(dice: &mut Dice, count: usize) -> String {
    let mut out = String::new();
    for member in 0..count {
        let terms = Vec::from_iter((0..dice.below(4)).map(|_| dice.one_of(TERMS))).join(" and ");
        let condition = if terms.is_empty() { terms } else { format!("[if {terms}]") };
        let priority = dice.one_of(&["", "", "", "[priority 1]", "[priority -1]"]);
        let cooldown = dice.one_of(&["", "", "[cooldown 1]", "[cooldown 4]", "[once]"]);
        let weight = dice.one_of(&["", "", "[weight 0]", "[weight 5]"]);
        let last = dice.one_of(&["", "", "set place = inn"]);
        _ = writeln!(out, "== m{member} [in p] {condition} {priority} {cooldown} {weight}");
        _ = writeln!(out, ": {member}\n{last}");
    }
    out
}

/// What is said in many talks, between which the game changes things. Answers come late.
fn said(story: &Story, seed: u64, mode: Mode) -> Vec<String> {
    let (mut game, mut dice, mut said) = (Game::new(story, seed, mode), Dice(seed), Vec::new());
    for _ in 0..30 {
        let world = &mut game.world;
        match dice.below(6) {
            0 => world.set("event", dice.one_of(&["hurt", "idle", "lost"])),
            1 => world.set("n", dice.below(3) as i64),
            2 => world.set("place", dice.one_of(&["inn", "caf\u{e9}", "mill"])),
            3 => world.set("loose", true),
            _ => world.set("wet", dice.below(2) == 0),
        }
        .unwrap();
        game.restart(Cast {
            npc: dice.one_of(&["Ida", "Oda"]),
            player: dice.one_of(&["Bo", "Al"]),
        });
        let has = dice.below(3) > 0;
        loop {
            game.pause();
            let (talk, world) = game.talk();
            match talk.next(world).unwrap() {
                Event::Line(line) => said.push(line.text().to_owned()),
                Event::Query(_) => talk.answer(has).unwrap(),
                _ => break,
            }
        }
        said.push("end".into());
    }
    said
}

#[test]
fn a_pick_from_a_pool_plays_as_a_pick_of_calls() {
    for seed in 0..240 {
        let mut dice = Dice(seed);
        let (mode, count) = (MODES[seed as usize % MODES.len()], 1 + dice.below(12));
        let members = members(&mut dice, count);
        let calls = String::from_iter((0..count).map(|it| format!("        call m{it}\n")));
        let outer = dice.one_of(&MODES);
        let story = |pick: &str| {
            let picks = format!("pick {outer}\n    {pick}    {pick}");
            Project::of(&format!("{DECLARATIONS}{picks}{members}")).story()
        };
        let expected = said(&story(&format!("pick {mode}\n{calls}")), seed, Mode::Plainly);
        let pooled = story(&format!("pick {mode} from p\n"));
        let way = if seed / 8 % 3 == 0 { Mode::ThroughBytes } else { Mode::Plainly };
        assert_eq!(said(&pooled, seed, way), expected, "pick {outer}, pick {mode}\n{members}");
    }
}

#[test]
fn late_answers_cost_no_more_than_the_members_between_them() {
    let member = |n| format!("== m{n} [in p] [if has({n}) and random(1, 2) == 1]\n* {n}\n");
    let members = String::from_iter((0..2000).map(member));
    let rows = MODES.map(|mode| format!("pick {mode} from p")).into_iter();
    for row in rows.chain(["offer from p".into()]) {
        let script = format!("pool p\nquery has(n: int) -> bool\n{row}\n{members}");
        let story = Project::of(&script).story();
        let is_there = |query: chinwag::Call| query.args().next().unwrap().as_int() > Some(1990);
        let first_menu = |is_late: bool| {
            let mut world = World::new(&story, 3);
            let mut talk = Talk::start(&world, "main", Cast::default()).unwrap();
            // Too little for a second look at the members that have been tested.
            world.set_budget(if is_late { 200 } else { 1_000_000 });
            loop {
                let host = |query: chinwag::Call| (!is_late).then(|| is_there(query).into());
                match talk.next_with(&mut world, host).unwrap() {
                    Event::Query(query) => {
                        let answer = is_there(query);
                        talk.answer(answer).unwrap()
                    }
                    event => return crate::harness::show(event),
                }
            }
        };
        assert_eq!(first_menu(true), first_menu(false), "{row}");
        assert!(first_menu(true).starts_with("menu 199"), "{row}");
    }
}
