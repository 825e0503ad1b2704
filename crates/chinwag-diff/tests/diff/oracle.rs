//! Tells what an update does to a saved game by playing it, with no help from `diff`.
//!
//! One player plays three games: all in the old story, all in the new, and with the update
//! between. What the third gives more often than both others was repeated, and what it gives less
//! often was skipped. Each decision goes by what is asked, so the three games decide alike.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, Hash};

use chinwag::explore::Decisions;
use chinwag::{Call, Cast, Event, Save, Story, Talk, Value, World};
use chinwag_drafts::Draft;
use rustc_hash::FxBuildHasher;

const TALKS: usize = 3;
const MOST_EVENTS: usize = 250;

#[derive(Clone, Copy)]
struct Player(u64);

impl Player {
    fn whim(self, about: impl Hash) -> u64 {
        FxBuildHasher.hash_one(FxBuildHasher.hash_one((self.0, about))) >> 20
    }
}

impl Decisions for Player {
    fn roll(&mut self, most: u64) -> u64 {
        self.whim(most) % (most + 1)
    }

    fn answer(&mut self, query: Call) -> Value<'static> {
        (!self.whim(query.to_string()).is_multiple_of(3)).into()
    }
}

/// How often each command was sent and each line said, and what each number has come to.
type Tally = BTreeMap<String, i64>;

#[derive(Clone)]
struct Game {
    world: World,
    talk: Talk,
    start: String,
    player: Player,
    talks: usize,
    events: usize,
    tally: Tally,
    has_faulted: bool,
}

/// The `L12` or `C12` by which a text is known through any rewording.
fn label(text: &str) -> &str {
    text.trim_start().split([' ', '.']).next().unwrap()
}

fn bare(variable: &str) -> &str {
    variable.rsplit('.').next().unwrap()
}

impl Game {
    fn new(story: &Story, start: String, player: Player) -> Self {
        let mut world = World::new(story, 0);
        // So that a number which is lost shows it, even if no row has changed it yet.
        for (name, _) in world.variables(Cast::default()) {
            if bare(&name).starts_with('v') {
                // One that is kept `per talk` is refused.
                _ = world.set(&name, 1);
            }
        }
        let talk = Talk::start(&world, &start, Cast::default()).unwrap();
        Self {
            world,
            talk,
            start,
            player,
            talks: 1,
            events: 0,
            tally: Tally::new(),
            has_faulted: false,
        }
    }

    fn reply(&mut self) {
        match self.talk.waiting() {
            Some(Event::Menu(menu)) => {
                let enabled = menu.choices().enumerate().filter(|it| it.1.enabled());
                let choice =
                    enabled.min_by_key(|it| self.player.whim(label(it.1.text()))).unwrap().0;
                self.talk.choose(&mut self.world, choice).unwrap();
            }
            Some(Event::Command(call) | Event::Query(call)) => {
                let answer = self.player.answer(call);
                self.talk.answer(answer).unwrap();
            }
            _ => {}
        }
    }

    /// Returns false once the game is over.
    fn step(&mut self) -> bool {
        self.reply();
        if self.talk.is_over() && self.talks < TALKS {
            self.talk = Talk::start(&self.world, &self.start, Cast::default()).unwrap();
            self.talks += 1;
        }
        if self.talk.is_over() || self.events == MOST_EVENTS {
            return false;
        }
        self.events += 1;
        let happened = match self.talk.next_decided(&mut self.world, &mut self.player) {
            Ok(Some(Event::Command(call))) => format!("do {call}"),
            Ok(Some(Event::Line(line))) => label(line.text()).into(),
            Ok(_) => return true,
            Err(_) => {
                self.has_faulted = true;
                return true;
            }
        };
        *self.tally.entry(happened).or_default() += 1;
        true
    }

    /// `None` if the game is too long or goes wrong.
    fn finished(mut self) -> Option<Tally> {
        while self.step() {}
        for (name, value) in self.world.variables(Cast::default()) {
            if let Some(number) = value.as_int().filter(|_| bare(&name).starts_with('v')) {
                *self.tally.entry(format!("set {}", bare(&name))).or_default() += number;
            }
        }
        (self.events < MOST_EVENTS && !self.has_faulted).then_some(self.tally)
    }

    fn values(&self) -> Vec<(String, String)> {
        let all = self.talk.variables(&self.world).unwrap().into_iter();
        all.map(|(name, value)| (bare(&name).to_owned(), value.to_string())).collect()
    }
}

/// What one save suffered.
#[derive(Debug, Default)]
pub struct Outcome {
    pub place: String,
    pub notes: Vec<String>,
    /// Variables that lost their values, and `[once]` lines that were said again.
    pub lost: Vec<String>,
    pub repeated: Vec<String>,
    pub skipped: Vec<String>,
}

/// The lines that a draft says once in a playthrough.
fn once_lines(draft: &Draft) -> Vec<String> {
    let script = draft.to_string();
    let rows = script.lines().filter(|row| row.contains("[once]"));
    rows.filter_map(|row| {
        Some(
            label(row.trim_start().strip_prefix('+').or(row.split_once(": ").map(|it| it.1))?)
                .to_owned(),
        )
    })
    .collect()
}

/// Saves a game of the old story at every event, and plays each save on in the new.
pub fn outcomes(drafts: [&Draft; 2], [old, new]: [&Story; 2], seed: u64) -> Vec<Outcome> {
    let mut game = Game::new(old, drafts[0].start(), Player(seed));
    let unbroken =
        [game.clone(), Game::new(new, drafts[1].start(), Player(seed))].map(Game::finished);
    let [Some(as_old), Some(as_new)] = &unbroken else { return Vec::new() };
    let once = drafts.map(once_lines);
    let mut outcomes = Vec::new();
    while game.step() {
        // A game may also save once it has replied, and while a query waits for its answer.
        let mut replied = game.clone();
        replied.reply();
        let mut asking = replied.clone();
        let asks = matches!(asking.talk.next(&mut asking.world), Ok(Event::Query(_)));
        let is_same_game = asks && asking.clone().finished().as_ref() == Some(as_old);
        let has_replied = game.talk.waiting().is_some() && replied.talk.waiting().is_none();
        let saved =
            [Some(game.clone()), has_replied.then_some(replied), is_same_game.then_some(asking)];
        for before in saved.into_iter().flatten() {
            let mut loaded = Save::new(&before.world, [("", &before.talk)]).unwrap().load(new);
            let (world, talk) = (loaded.world, loaded.talks.remove(0).1);
            let after = Game { world, talk, start: drafts[1].start(), ..before.clone() };
            let kept = after.values();
            let mut outcome = Outcome {
                place: format!("{:?}", before.talk),
                notes: loaded.notes,
                ..Outcome::default()
            };
            let is_untouched = |value: &str| value == "0";
            let lost =
                before.values().into_iter().filter(|it| !kept.contains(it) && !is_untouched(&it.1));
            outcome
                .lost
                .extend(lost.map(|it| it.0).filter(|name| name.starts_with('v') || name == "mood"));
            let Some(tally) = after.finished() else { continue };
            for name in as_old.keys().chain(tally.keys().filter(|it| !as_old.contains_key(*it))) {
                let [old, new, own] =
                    [as_old, as_new, &tally].map(|it| it.get(name).copied().unwrap_or(0));
                let is_effect = name.starts_with("do ") || name.starts_with("set ");
                if is_effect && own > old.max(new) {
                    outcome.repeated.push(name.clone());
                } else if is_effect && own < old.min(new) {
                    outcome.skipped.push(name.clone());
                } else if once.iter().all(|it| it.contains(name)) && own > old.max(new).max(1) {
                    outcome.lost.push(name.clone());
                }
            }
            outcomes.push(outcome);
        }
    }
    outcomes
}
