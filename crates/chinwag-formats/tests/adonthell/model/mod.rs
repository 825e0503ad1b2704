//! Holds an import to a direct reading of its graph.

use std::collections::{BTreeMap, BTreeSet};

use chinwag::{Cast, Event, Story, Talk, World};

mod graph;
mod python;

pub use graph::Graph;
use graph::PLAYER;
use python::Python;

const TALKS_IN_PLAY: usize = 3;
/// With `Loop`, a talk may never end.
const LONGEST_TALK: usize = 300;
/// After this many chances for each candidate, every one must have been picked.
const FAIR_CHANCES: usize = 30;

#[track_caller]
pub fn assert_says_each_node_once(graph: &Graph, script: &str) {
    for node in 0..graph.nodes.len() {
        assert_eq!(script.matches(&format!(" [@n{node}]")).count(), 1, "node {node} in\n{script}");
    }
}

/// Plays both with random variables and choices. Returns how many of the nodes were played.
pub fn assert_agrees(graph: &Graph, story: &Story, at: &str, plays: u64) -> usize {
    let mut seen = Seen::default();
    let variables = graph.variables();
    for seed in 0..plays {
        let mut dice = fastrand::Rng::with_seed(seed);
        let mut world = World::new(story, seed);
        let mut python = Python::default();
        for variable in &variables {
            let (value, (name, cast)) =
                (dice.choice([0, 0, 1, 1, 2, 3]).unwrap(), stored(variable));
            python.variables.insert(variable.clone(), value);
            world.set_for(&name, value, cast).unwrap();
        }
        let is_female = dice.bool() && world.set_for("player_gender", "female", cast()).is_ok();
        let mut play = Play { at, seed, world, dice, is_female, seen: &mut seen };
        for _ in 0..TALKS_IN_PLAY {
            let Some(after) = play.talk(graph::Talk::start(graph, python)) else { break };
            python = after;
            for variable in &variables {
                let (name, cast) = stored(variable);
                let value = play.world.get_for(&name, cast).unwrap().as_int();
                assert_eq!(value, Some(python.get(variable)), "{at}, seed {seed}: {variable}");
            }
        }
    }
    for (candidates, picks) in seen.picks {
        let different = BTreeSet::from_iter(&picks).len();
        let is_fair =
            different == candidates.len() || picks.len() < FAIR_CHANCES * candidates.len();
        assert!(is_fair, "{at}: of {candidates:?}, only {picks:?} were spoken");
    }
    seen.nodes.len()
}

fn cast<'a>() -> Cast<'a> {
    Cast { npc: "Gudrun", player: "Bo" }
}

/// Where the import keeps a Python variable.
fn stored(variable: &str) -> (String, Cast<'_>) {
    match variable.split_once('.').unwrap() {
        ("the_npc", name) => (name.to_owned(), cast()),
        ("the_player", name) => (format!("player_{name}"), cast()),
        (npc, name) if npc.contains(' ') => (name.to_owned(), Cast { npc, ..cast() }),
        _ => (variable.to_owned(), cast()),
    }
}

#[derive(Default)]
struct Seen {
    nodes: BTreeSet<usize>,
    /// For each list of lines that were possible, those that were spoken.
    picks: BTreeMap<Vec<usize>, Vec<usize>>,
}

struct Play<'a> {
    at: &'a str,
    seed: u64,
    world: World,
    dice: fastrand::Rng,
    is_female: bool,
    seen: &'a mut Seen,
}

impl Play<'_> {
    /// The state after the talk, unless that was cut short.
    fn talk(&mut self, mut model: graph::Talk) -> Option<Python> {
        let mut talk = Talk::start(&self.world, self.at, cast()).unwrap();
        let (mut path, mut calls) = (Vec::new(), Vec::new());
        let number = |id: &str| id[1..].parse::<usize>().unwrap();
        for _ in 0..LONGEST_TALK {
            let place = format_args!("{}, seed {}, after {path:?}", self.at, self.seed);
            let text = |node| model.text(node, cast().player, self.is_female);
            let node = match talk.next(&mut self.world).unwrap() {
                Event::Line(line) => {
                    let node = number(line.id());
                    assert!(model.candidates.contains(&node), "{place}: {node}");
                    let source = &model.graph.nodes[node];
                    let speaker = Some(source.field("NPC")).filter(|name| !name.is_empty());
                    let speaker = (source.kind == 2).then(|| speaker.unwrap_or(cast().npc));
                    assert_ne!(source.kind, PLAYER, "{place}");
                    assert_eq!((line.speaker(), line.text()), (speaker, &*text(node)), "{place}");
                    self.seen.picks.entry(model.candidates.clone()).or_default().push(node);
                    node
                }
                Event::Menu(menu) => {
                    let shown = menu.choices().map(|it| (number(it.id()), it.text().to_owned()));
                    let replies = model.candidates.iter().map(|&node| (node, text(node)));
                    assert_eq!(Vec::from_iter(shown), Vec::from_iter(replies), "{place}");
                    let index = self.dice.usize(..model.candidates.len());
                    talk.choose(&mut self.world, index).unwrap();
                    model.candidates[index]
                }
                Event::Command(call) | Event::Query(call) => {
                    calls.push(call.name().to_owned());
                    continue;
                }
                Event::End(_) => {
                    assert_eq!(model.candidates, [0; 0], "{place}: the talk ended");
                    let has_closing_code = !model.graph.start.field("Dtor").is_empty();
                    assert!(!has_closing_code || calls.pop().is_some(), "{place}");
                    assert_eq!(calls, std::mem::take(&mut model.python.calls), "{place}");
                    return Some(model.python);
                }
            };
            path.push(node);
            self.seen.nodes.insert(node);
            model.say(node);
        }
        None
    }
}
