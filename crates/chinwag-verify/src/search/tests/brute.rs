//! A plain search of every state, event by event, that shares none of the real one's reasoning.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::hash::{DefaultHasher, Hasher};

use chinwag::explore::{Decisions, Focus};
use chinwag::view::{Pos, SymbolKind, Term};
use chinwag::{Call, Cast, Event, Passage, Story, Talk, Value, World};

use super::Opening;
use super::stories::LARGEST_CONSTANT;

const MAX_STATES: usize = 1_500;
const MAX_STEPS: usize = 4 * MAX_STATES;
/// More than this before one event, and play may be gambling in a silent loop.
const MAX_DECISIONS: usize = 16;
/// So many ways for the game to keep to its answers are tried.
const MAX_HABITS: u64 = 2_000;

#[derive(Default)]
pub struct Truth {
    /// By module and id.
    pub lines: BTreeSet<(String, String)>,
    pub places: BTreeSet<Pos>,
    /// The places of each event and the next; none for the talk's end.
    pub successions: BTreeSet<(Pos, Pos)>,
    pub fault_lines: BTreeSet<(String, u32)>,
    pub has_silent_loop: bool,
    pub has_trap: bool,
    /// There is a trap if the game always gives some answers.
    pub has_held_trap: bool,
    /// Every state was tried. If not, traps were not looked for.
    pub is_whole: bool,
    pub ends_well: bool,
}

/// Follows given decisions, and takes the first option of each one after those.
/// It notes each question, with its answer and how many it has.
struct Script(Vec<(u64, u64)>, usize, Vec<Answered>);

type Answered = (String, u64, u64);
type Edge = (usize, usize, Vec<Answered>);

impl Script {
    fn decide(&mut self, count: u64) -> u64 {
        if self.0.len() == self.1 {
            self.0.push((0, count));
        }
        self.1 += 1;
        self.0[self.1 - 1].0
    }
}

impl Decisions for Script {
    fn roll(&mut self, most: u64) -> u64 {
        self.decide(most + 1)
    }

    fn answer(&mut self, query: Call) -> Value<'static> {
        let count = match query.returns() {
            Some("int") => LARGEST_CONSTANT as u64 + 3,
            Some("set of Mood" | "list of text") => 4,
            _ => 2,
        };
        let answer = self.decide(count);
        self.2.push((query.to_string(), answer, count));
        let some_of = |items: [&'static str; 2]| {
            (0..2).filter(|at| answer >> at & 1 == 1).map(|at| items[at]).collect()
        };
        match query.returns() {
            Some("int") => Value::Int(answer as i64 - 1),
            Some("bool") => Value::Bool(answer == 1),
            Some("set of Mood") => some_of(["calm", "angry"]),
            Some("list of text") => some_of(["ale", "bread"]),
            _ => query.variants().nth(answer as usize).unwrap().to_owned().into(),
        }
    }
}

fn everything(story: &Story) -> Focus {
    let (linked, mut focus) = (story.linked(), Focus::default());
    for variable in linked.variables() {
        focus.add_variable(linked, variable.index, (i64::MIN, LARGEST_CONSTANT + 1));
    }
    focus.add_speaker();
    for instance in linked.instances() {
        let phrases = instance.declarations(SymbolKind::Phrase).map(|it| it.statement());
        for holder in instance.written().filter(|it| it.has_text()).chain(phrases) {
            holder.text().varieties().for_each(|variety| focus.add_variety(variety));
        }
        let seats =
            instance.written().filter(|it| it.pool().is_some()).flat_map(|it| it.children());
        instance.written().chain(seats).for_each(|at| focus.add_marks(at));
        instance.temps().for_each(|temp| focus.add_temp(temp.key(), (i64::MIN, i64::MAX)));
        let asked = instance.all_expressions().filter_map(|expr| {
            if let Term::Seen(at) | Term::Visits(at) = expr.term() { Some(at) } else { None }
        });
        let spent = instance
            .written()
            .filter(|at| at.own_once().or_else(|| at.menu()?.own_once()).is_some());
        for at in asked.chain(spent) {
            if at.is_section() { focus.add_visits(at, 2) } else { focus.add_seen(at) }
        }
    }
    focus
}

pub fn search(story: &Story, openings: &[Opening], is_one_talk: bool) -> Truth {
    let (focus, mut truth, mut steps) = (everything(story), Truth::default(), 0);
    let mut first = World::new(story, 0);
    // Enough to return from the deepest calls, which is no silent loop.
    first.set_budget(8 * chinwag::explore::MAX_CALL_DEPTH as u32);
    let mut states: Vec<(World, Option<Talk>)> = vec![(first, None)];
    let (mut numbers, mut edges, mut can_end) = (HashMap::new(), Vec::new(), Vec::new());
    while let Some(from) = states.get(can_end.len()).cloned() {
        let (number, mut script, ends) =
            (can_end.len(), Script(Vec::new(), 0, Vec::new()), from.1.is_none());
        if is_one_talk && ends && number > 0 {
            can_end.push(true);
            continue;
        }
        loop {
            let (mut world, talk) = from.clone();
            let mut talk = talk.unwrap_or_else(|| {
                let Opening { at, npc, player } =
                    &openings[script.decide(openings.len() as u64) as usize];
                Talk::start(&world, at, Cast { npc, player }).unwrap()
            });
            let is_allowed = match talk.waiting() {
                Some(Event::Menu(menu)) => {
                    let index = script.decide(menu.choices().len() as u64);
                    talk.choose(&mut world, index as usize).is_ok()
                }
                Some(Event::Command(call)) => {
                    let answer = script.answer(call);
                    talk.answer(answer).is_ok()
                }
                _ => true,
            };
            if is_allowed && truth.play(&mut world, &mut talk, &mut script) {
                let talk = Some(talk).filter(|talk| !talk.is_over());
                let place = talk.as_ref().map_or(Pos::NONE, Talk::position);
                truth.successions.extend(from.1.as_ref().map(|before| (before.position(), place)));
                let mut hasher = DefaultHasher::new();
                focus.hash(&world, talk.as_ref(), &mut hasher);
                let next = *numbers.entry(hasher.finish()).or_insert(states.len());
                states.extend((next == states.len()).then_some((world, talk)));
                edges.push((number, next, std::mem::take(&mut script.2)));
            } else if is_allowed {
                // A fault ends the talk, as the first state has none.
                edges.push((number, 0, std::mem::take(&mut script.2)));
            }
            steps += 1;
            if steps > MAX_STEPS || states.len() > MAX_STATES || script.1 > MAX_DECISIONS {
                return truth;
            }
            while script.0.pop_if(|(digit, count)| *digit + 1 == *count).is_some() {}
            let Some(last) = script.0.last_mut() else { break };
            (last.0, script.1) = (last.0 + 1, 0);
        }
        can_end.push(ends);
    }
    truth.is_whole = true;
    truth.has_trap = is_trapped(&edges, can_end.clone(), &BTreeMap::new());
    let asked = edges.iter().flat_map(|edge| &edge.2);
    let questions: BTreeMap<&str, u64> = asked.map(|it| (it.0.as_str(), it.2)).collect();
    if questions
        .values()
        .try_fold(1u64, |all, &it| all.checked_mul(it))
        .is_none_or(|it| it > MAX_HABITS)
    {
        truth.is_whole = false;
        return truth;
    }
    truth.has_held_trap = (0..questions.values().product()).any(|mut digits: u64| {
        let mut next = |count| {
            let answer = digits % count;
            digits /= count;
            answer
        };
        let held = questions.iter().map(|(&question, &count)| (question, next(count))).collect();
        is_trapped(&edges, can_end.clone(), &held)
    });
    truth
}

fn is_trapped(edges: &[Edge], mut can_end: Vec<bool>, held: &BTreeMap<&str, u64>) -> bool {
    let fits = |it: &Answered| held.get(it.0.as_str()).is_none_or(|&answer| answer == it.1);
    let open: Vec<_> = edges.iter().rev().filter(|edge| edge.2.iter().all(fits)).collect();
    let mut grows =
        |edge: &&&Edge| can_end[edge.1] && !std::mem::replace(&mut can_end[edge.0], true);
    while open.iter().filter(&mut grows).count() > 0 {}
    can_end.contains(&false)
}

impl Truth {
    /// Returns false on a fault.
    fn play(&mut self, world: &mut World, talk: &mut Talk, script: &mut Script) -> bool {
        match talk.next_decided(world, script) {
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
