//! A plain search of every state, event by event, that shares none of the real one's reasoning.

use std::collections::{BTreeSet, HashMap};
use std::hash::{DefaultHasher, Hasher};

use chinwag::explore::{Fate, Focus};
use chinwag::format::{NodeKind, Pos};
use chinwag::{Call, Cast, Event, Passage, Story, Talk, Value, World};

use super::stories::LARGEST_CONSTANT;

const MAX_STATES: usize = 1_500;

#[derive(Default)]
pub struct Truth {
    /// By module and id.
    pub lines: BTreeSet<(String, String)>,
    pub places: BTreeSet<Pos>,
    pub fault_lines: BTreeSet<(String, u32)>,
    pub has_silent_loop: bool,
    pub has_trap: bool,
    pub ends_well: bool,
}

/// Follows given decisions, and takes the first option of each one after those.
struct Script(Vec<(u64, u64)>, usize);

impl Script {
    fn decide(&mut self, count: u64) -> u64 {
        if self.0.len() == self.1 {
            self.0.push((0, count));
        }
        self.1 += 1;
        self.0[self.1 - 1].0
    }
}

impl Fate for Script {
    fn roll(&mut self, most: u64) -> u64 {
        self.decide(most + 1)
    }

    fn answer(&mut self, query: Call) -> Value<'static> {
        match query.returns() {
            Some("int") => Value::Int(self.decide(LARGEST_CONSTANT as u64 + 2) as i64),
            _ => Value::Bool(self.decide(2) == 1),
        }
    }
}

fn everything(story: &Story) -> Focus {
    let (linked, mut focus) = (story.linked(), Focus::default());
    (0..linked.links.variables.len() as u32).for_each(|variable| {
        focus.add_variable(linked, variable, (i64::MIN, LARGEST_CONSTANT + 1))
    });
    for instance in 0..linked.links.instances.len() as u32 {
        for node in (0..linked.code_of(instance).nodes.len() as u32)
            .map(|node| linked.at(Pos { instance, node }))
        {
            focus.add_marks(node);
            match node.kind() {
                NodeKind::Section => focus.add_visits(node, 2),
                _ if node.once().is_some() || node.id().len() == 2 => focus.add_seen(node),
                _ => {}
            }
        }
    }
    focus
}

/// `None` if the story has too many states.
pub fn search(story: &Story) -> Option<Truth> {
    let (focus, mut truth, modules) =
        (everything(story), Truth::default(), story.modules().collect::<Vec<_>>());
    let mut first = World::new(story, 0);
    first.set_budget(300);
    let mut states: Vec<(World, Option<Talk>)> = vec![(first, None)];
    let (mut numbers, mut edges, mut can_end) = (HashMap::new(), Vec::new(), Vec::new());
    while let Some(from) = states.get(can_end.len()).cloned() {
        let (number, mut script, mut ends) =
            (can_end.len(), Script(Vec::new(), 0), from.1.is_none());
        loop {
            let (mut world, talk) = from.clone();
            let mut talk = talk.unwrap_or_else(|| {
                let at = modules[script.decide(modules.len() as u64) as usize];
                Talk::start(&world, at, Cast { npc: at, ..Cast::default() }).unwrap()
            });
            let is_allowed = match talk.waiting() {
                Some(Event::Menu(menu)) => {
                    let index = script.decide(menu.choices().len() as u64);
                    talk.choose(&mut world, index as usize).is_ok()
                }
                Some(Event::Command(_)) => talk.answer(script.decide(2) == 1).is_ok(),
                _ => true,
            };
            if is_allowed && truth.play(&mut world, &mut talk, &mut script) {
                let talk = Some(talk).filter(|talk| !talk.is_over());
                let mut hasher = DefaultHasher::new();
                focus.hash(&world, talk.as_ref(), &mut hasher);
                let next = *numbers.entry(hasher.finish()).or_insert(states.len());
                states.extend((next == states.len()).then_some((world, talk)));
                edges.push((number, next));
            } else {
                ends |= is_allowed;
            }
            while script.0.pop_if(|(digit, count)| *digit + 1 == *count).is_some() {}
            let Some(last) = script.0.last_mut() else { break };
            (last.0, script.1) = (last.0 + 1, 0);
        }
        can_end.push(ends);
        if states.len() > MAX_STATES {
            return None;
        }
    }
    while edges
        .iter()
        .rev()
        .filter(|&&(from, to)| can_end[to] && !std::mem::replace(&mut can_end[from], true))
        .count()
        > 0
    {}
    truth.has_trap = can_end.contains(&false);
    Some(truth)
}

impl Truth {
    /// Returns false on a fault.
    fn play(&mut self, world: &mut World, talk: &mut Talk, script: &mut Script) -> bool {
        match talk.next_fated(world, script) {
            Ok(Some(Event::Line(line))) => self.see(&line),
            Ok(Some(Event::Menu(menu))) => menu.choices().for_each(|choice| self.see(&choice)),
            Ok(Some(Event::End(outcome))) => self.ends_well |= outcome == Some("well"),
            Ok(_) => {}
            Err(chinwag::Error::Fault(fault)) => {
                if fault.message.contains("round and round") {
                    self.has_silent_loop = true;
                } else {
                    self.fault_lines.insert((fault.location.module, fault.location.line));
                }
                return false;
            }
            Err(other) => panic!("{other}"),
        }
        true
    }

    fn see(&mut self, passage: &Passage) {
        self.places.insert(passage.statement().pos);
        self.lines.extend(super::names_of(passage));
    }
}
