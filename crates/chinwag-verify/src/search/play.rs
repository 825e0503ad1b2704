//! One step of a search, on the real runtime: from one decision to the next.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use chinwag::explore::{Decisions, Focus, Stake};
use chinwag::view::{At, Place, Pos, Statement};
use chinwag::{Call, Error, Event, Story, Talk, Value, World};
use rustc_hash::{FxHashMap, FxHashSet, FxHasher};
use xxhash_rust::xxh3::xxh3_128;

use super::api::{FindingKind, Move, Opening};
use super::domain::Domain;
use super::goals::{Goal, Goals};

/// A wider `random` is only sampled.
const MAX_ROLLS: u64 = 1024;
/// A step with no decision is cut after so many events, so that an endless speech is a cycle.
const EVENTS_IN_A_STEP: u32 = 32;
/// How often a long silence is checked for going in circles, in statements.
const SILENCE_CHECK: u32 = 500;
/// To test so many members of a pool takes as long as a plain step.
const MEMBERS_IN_A_STEP: usize = 16;
/// The runtime's own budget.
const LONGEST_SILENCE: u32 = 1_000_000;

/// What the game may do, and what is being looked for.
pub(super) struct Rules {
    pub story: Story,
    pub openings: Vec<(Opening, Talk)>,
    /// The openings from this one on are guesses.
    pub sure_openings: usize,
    pub is_one_talk: bool,
    /// The queries, commands and variables that are sure to come right in time.
    pub awaited: FxHashSet<String>,
    /// Each variable's number and name, with one value that the game may give it.
    pub changes: Vec<(u32, String, Value<'static>)>,
    pub changes_are_exact: bool,
    pub answers: FxHashMap<String, Domain>,
    /// For each pick or menu that takes from pools, how many members those have.
    pub members: FxHashMap<Pos, usize>,
    pub goals: Goals,
    /// All the state that matters.
    pub focus: Focus,
}

#[derive(Clone)]
pub(super) struct Play {
    pub world: World,
    pub talk: Option<Talk>,
    /// False while a talk is paused between statements, where the game cannot act.
    pub is_at_event: bool,
    /// The latest opening on the way here that is only a guess.
    pub guessed: Option<u32>,
    /// Whether the game may start another talk.
    pub may_start: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Decision<'a> {
    /// 0 for none, or else one more than the index of a change.
    Change,
    Opening,
    /// Counted over the enabled choices.
    Choice,
    Roll,
    /// Which of these a `pick` takes.
    Child(&'a [Pos]),
    /// The game's answer to the question that has this hash.
    Answer(u64),
}

pub(super) trait Decide {
    /// A number below `count`, or `None` if there is none to try.
    fn decide(&mut self, what: Decision, count: usize) -> Option<usize>;
}

pub(super) struct Hit {
    pub goal: Goal,
    /// Where it was reached; none for an outcome.
    pub pos: Pos,
    /// How many moves lead up to it.
    pub moves: usize,
}

/// What happened in a step.
#[derive(Default)]
pub(super) struct Log {
    pub decisions: Vec<u32>,
    pub goals: Vec<Hit>,
    /// As [`Play::guessed`].
    pub guessed: Option<u32>,
    /// The decisions that are answers which the game may keep to: each one's place, and question.
    pub asked: Vec<(usize, u64)>,
    /// Kept only if wanted, and across steps: each question's name, and how it is written.
    pub questions: Option<FxHashMap<u64, (String, String)>>,
    pub sends_command: bool,
    /// How many members the pools had that it took from.
    members: usize,
    /// The game changed a variable, which it need not have done.
    pub is_unbidden: bool,
    /// The lines and menus that were delivered.
    pub events: Vec<Pos>,
    /// Each statement that wrote to a variable, with that one's number.
    pub assignments: Vec<(Pos, u32)>,
    /// Some values could not be tried.
    pub is_partial: bool,
    /// Some of those are sure to come up in time.
    pub is_open_ended: bool,
    /// Kept only for a replay, and across steps.
    pub moves: Option<Vec<Move>>,
    rolls: Vec<u64>,
    answers: Vec<Value<'static>>,
}

impl Log {
    /// How many plain steps it was worth.
    pub fn effort(&self) -> usize {
        1 + self.members / MEMBERS_IN_A_STEP
    }

    fn record(&mut self, step: impl FnOnce(&mut Self) -> Move) {
        if self.moves.is_some() {
            let step = step(self);
            self.moves.iter_mut().for_each(|moves| moves.push(step.clone()));
        }
    }

    fn record_next(&mut self) {
        self.record(|log| Move::Next {
            rolls: std::mem::take(&mut log.rolls),
            answers: std::mem::take(&mut log.answers),
        });
    }

    fn note_roll(&mut self, roll: u64) -> u64 {
        self.rolls.extend(self.moves.is_some().then_some(roll));
        roll
    }

    fn note_assignment(&mut self, at: At) {
        if let Some(place) = at.statement().written_place()
            && let Some(Place::Variable { variable, .. }) = place.place()
        {
            self.assignments.push((at.pos, variable.index));
        }
    }

    fn reach(&mut self, goal: Goal, pos: Pos) {
        self.goals.push(Hit { goal, pos, moves: self.moves.as_ref().map_or(0, Vec::len) });
    }
}

/// Why a step has no state after it.
pub(super) enum Halt {
    NothingToTry,
    Found(FindingKind, Pos, String),
}

struct Stepper<'a> {
    rules: &'a Rules,
    decider: &'a mut dyn Decide,
    log: &'a mut Log,
    has_gambled: bool,
    events: u32,
    statements: u32,
}

impl Stepper<'_> {
    fn decide(&mut self, what: Decision, count: usize) -> Result<usize, Halt> {
        let decision = self.decider.decide(what, count).ok_or(Halt::NothingToTry)?;
        self.log.decisions.push(decision as u32);
        Ok(decision)
    }

    fn gamble(&mut self, what: Decision, count: usize) -> usize {
        self.has_gambled |= count > 1;
        if count > 1 { self.decide(what, count).unwrap_or(0) } else { 0 }
    }

    fn host_value(&mut self, call: Call, is_query: bool) -> Value<'static> {
        let domain = self.rules.answers.get(call.name());
        let is_sampled = domain.is_none_or(|domain| !domain.is_exact);
        let is_awaited = self.rules.awaited.contains(call.name());
        self.log.is_partial |= is_sampled;
        self.log.is_open_ended |= is_sampled && is_awaited;
        let values = domain.map_or(&[][..], |domain| &domain.values);
        // States are not told apart by a command's arguments.
        let question = question_of(call.name(), call.args().filter(|_| is_query));
        let place = self.log.decisions.len();
        let index = self.gamble(Decision::Answer(question), values.len());
        if self.log.decisions.len() > place && !is_awaited {
            self.log.asked.push((place, question));
            if let Some(questions) = &mut self.log.questions {
                let name = || call.name().to_owned();
                let written = || if is_query { call.to_string() } else { name() };
                questions.entry(question).or_insert_with(|| (name(), written()));
            }
        }
        values.get(index).cloned().unwrap_or(Value::Bool(false))
    }
}

pub(super) fn question_of<'v>(name: &str, args: impl Iterator<Item = Value<'v>>) -> u64 {
    let mut hasher = FxHasher::default();
    name.hash(&mut hasher);
    args.for_each(|arg| hash_argument(&arg, &mut hasher));
    hasher.finish()
}

fn hash_argument(arg: &Value, hasher: &mut FxHasher) {
    let (number, items) = (arg.as_float().map(f64::to_bits), arg.as_list());
    (arg.as_text(), arg.as_bool(), number, items.map(<[_]>::len)).hash(hasher);
    items.into_iter().flatten().for_each(|item| hash_argument(item, hasher));
}

impl Decisions for Stepper<'_> {
    fn roll(&mut self, most: u64) -> u64 {
        let tried = most.min(MAX_ROLLS);
        self.log.is_partial |= tried < most;
        self.log.is_open_ended |= tried < most;
        let roll = (self.gamble(Decision::Roll, tried as usize + 1) as u128 * u128::from(most)
            / u128::from(tried)) as u64;
        self.log.note_roll(roll)
    }

    fn roll_for(&mut self, most: u64, stake: Stake) -> u64 {
        match stake {
            Stake::Branch(holder, place) if !self.rules.focus.has_variety(holder, place) => {
                self.log.note_roll(0)
            }
            Stake::Branch(..) | Stake::Value => self.roll(most),
            Stake::Child(candidates) => {
                let (children, weights): (Vec<Pos>, Vec<u64>) = candidates.unzip();
                let child = self.gamble(Decision::Child(&children), children.len());
                self.log.note_roll(weights[..child].iter().sum())
            }
        }
    }

    fn answer(&mut self, query: Call) -> Value<'static> {
        let answer = self.host_value(query, true);
        self.log.answers.extend(self.log.moves.is_some().then(|| answer.clone()));
        answer
    }

    fn pauses_at(&mut self, statement: At) -> bool {
        self.statements += 1;
        let is_long = self.events > EVENTS_IN_A_STEP || self.statements > SILENCE_CHECK;
        let opened = statement.statement();
        let may_go_back = || {
            opened.leaves() || opened.exit().is_some() || statement.is_pick() || statement.repeats()
        };
        let pauses = self.has_gambled || is_long && may_go_back();
        if !pauses && matches!(opened, Statement::Set { .. }) {
            self.log.note_assignment(statement);
        } else if !pauses {
            self.log.members += self.rules.members.get(&statement.pos).unwrap_or(&0);
        }
        pauses
    }
}

impl Rules {
    pub fn new_play(&self) -> Play {
        let world = World::new(&self.story, 0);
        Play { world, talk: None, is_at_event: true, guessed: None, may_start: true }
    }

    /// Plays from one decision up to the next.
    pub fn step(
        &self,
        play: &mut Play,
        decider: &mut dyn Decide,
        log: &mut Log,
    ) -> Result<(), Halt> {
        log.decisions.clear();
        log.goals.clear();
        log.events.clear();
        log.assignments.clear();
        log.asked.clear();
        log.members = 0;
        (log.guessed, log.sends_command, log.is_unbidden) = (play.guessed, false, false);
        log.is_partial = !self.changes_are_exact;
        log.is_open_ended =
            log.is_partial && self.changes.iter().any(|change| self.awaited.contains(&change.1));
        let mut stepper =
            Stepper { rules: self, decider, log, has_gambled: false, events: 0, statements: 0 };
        if play.is_at_event && !self.changes.is_empty() && self.change(play, &mut stepper)? {
            return Ok(());
        }
        let talk = match &mut play.talk {
            Some(talk) => talk,
            None if !play.may_start => return Err(Halt::NothingToTry),
            None => {
                let index = stepper.decide(Decision::Opening, self.openings.len())?;
                play.may_start = !self.is_one_talk;
                let (opening, talk) = &self.openings[index];
                if index >= self.sure_openings {
                    play.guessed = Some(index as u32);
                    stepper.log.guessed = play.guessed;
                }
                stepper.log.record(|_| Move::Start(opening.clone()));
                let talk = play.talk.insert(talk.clone());
                // Only now can the game set what belongs to this talk, or to its cast.
                if !self.changes.is_empty() {
                    return Ok(());
                }
                talk
            }
        };
        if let Some(Event::Menu(menu)) = talk.waiting() {
            let enabled = || menu.choices().enumerate().filter(|(_, choice)| choice.enabled());
            let nth = stepper.decide(Decision::Choice, enabled().count())?;
            let (index, _) = enabled().nth(nth).ok_or(Halt::NothingToTry)?;
            stepper.log.record(|_| Move::Choose(index));
            talk.choose(&mut play.world, index).map_err(|_| Halt::NothingToTry)?;
        }
        self.play_on(play, &mut stepper)
    }

    fn change(&self, play: &mut Play, stepper: &mut Stepper) -> Result<bool, Halt> {
        let Some(index) = stepper.decide(Decision::Change, self.changes.len() + 1)?.checked_sub(1)
        else {
            return Ok(false);
        };
        let (_, name, value) = &self.changes[index];
        let done = match &mut play.talk {
            Some(talk) => talk.set(&mut play.world, name, value.clone()),
            None => play.world.set(name, value.clone()),
        };
        done.map_err(|_| Halt::NothingToTry)?;
        stepper.log.is_unbidden = !self.awaited.contains(name);
        stepper.log.record(|_| Move::Set { variable: name.clone(), value: value.clone() });
        self.check_conditions(play, stepper.log);
        Ok(true)
    }

    fn play_on(&self, play: &mut Play, stepper: &mut Stepper) -> Result<(), Halt> {
        let (mut silence, mut circled) = (0, FxHashSet::default());
        while let Some(talk) = &mut play.talk {
            stepper.statements = 0;
            let event = match talk.next_decided(&mut play.world, stepper) {
                Ok(event) => event,
                Err(error) => {
                    stepper.log.record_next();
                    let Error::Fault(fault) = error else { return Err(Halt::NothingToTry) };
                    return Err(Halt::Found(FindingKind::Fault, talk.position(), fault.message));
                }
            };
            play.is_at_event = event.is_some();
            let Some(event) = event else {
                if stepper.has_gambled || stepper.events > EVENTS_IN_A_STEP {
                    return Ok(());
                }
                silence += stepper.statements;
                let at = talk.position();
                if !circled.insert(play.key(&self.focus)) || silence > LONGEST_SILENCE {
                    stepper.log.record_next();
                    let message = "play goes round and round here without showing anything";
                    return Err(Halt::Found(FindingKind::SilentLoop, at, message.into()));
                }
                continue;
            };
            (silence, stepper.events) = (0, stepper.events + 1);
            circled.clear();
            stepper.log.record_next();
            self.note_event(event, stepper.log);
            let (is_menu, is_end) =
                (matches!(event, Event::Menu(_)), matches!(event, Event::End(_)));
            stepper.log.sends_command |= matches!(event, Event::Command(_));
            if let Event::Command(call) = event
                && call.returns().is_some()
            {
                let answer = stepper.host_value(call, false);
                stepper.log.record(|_| Move::Answer(answer.clone()));
                stepper.log.note_assignment(self.story.linked().at(talk.position()));
                talk.answer(answer).map_err(|_| Halt::NothingToTry)?;
            }
            play.talk.take_if(|_| is_end);
            self.check_conditions(play, stepper.log);
            if is_menu || stepper.has_gambled || !self.changes.is_empty() {
                break;
            }
        }
        Ok(())
    }

    fn note_event(&self, event: Event, log: &mut Log) {
        let reach = |shown: At, log: &mut Log| {
            self.goals.of_shown(shown).for_each(|goal| log.reach(goal, shown.pos));
        };
        match event {
            Event::Line(line) => {
                reach(line.statement(), log);
                log.events.push(line.statement().pos);
            }
            Event::Menu(menu) => {
                menu.choices().for_each(|choice| reach(choice.statement(), log));
                log.events.push(menu.position());
            }
            Event::End(outcome) => {
                self.goals.of_outcome(outcome).for_each(|it| log.reach(it, Pos::NONE))
            }
            Event::Command(_) | Event::Query(_) => {}
        }
    }

    pub fn check_conditions(&self, play: &Play, log: &mut Log) {
        for condition in &self.goals.conditions {
            let holds = play.world.meets(condition.source(self.story.linked()), play.talk.as_ref());
            // A variable may hold a phrase that rolls.
            log.is_partial |= holds.is_none();
            if holds == Some(condition.wanted) {
                log.reach(condition.goal, condition.place());
            }
        }
    }
}

impl Play {
    pub fn bytes(&self) -> usize {
        chinwag::explore::footprint(&self.world, self.talk.as_ref())
    }

    /// Equal for states that the focus cannot tell apart.
    pub fn key(&self, focus: &Focus) -> u128 {
        struct Bytes(Vec<u8>);

        impl Hasher for Bytes {
            #[inline]
            fn write(&mut self, bytes: &[u8]) {
                self.0.extend_from_slice(bytes);
            }

            fn finish(&self) -> u64 {
                xxh3_128(&self.0) as u64
            }
        }

        let mut bytes = Bytes(Vec::with_capacity(1024));
        bytes.0.extend([self.is_at_event, self.may_start].map(u8::from));
        focus.hash(&self.world, self.talk.as_ref(), &mut bytes);
        xxh3_128(&bytes.0)
    }
}

/// The decisions from a new world to some state. Trails that begin alike share that part.
#[derive(Clone, Default)]
pub(super) struct Trail(Option<Arc<(Trail, Box<[u32]>)>>);

impl Trail {
    pub fn then(&self, decisions: &[u32]) -> Self {
        Self(Some(Arc::new((self.clone(), decisions.into()))))
    }

    pub fn decisions(&self) -> Vec<u32> {
        let links: Vec<_> =
            std::iter::successors(self.0.as_ref(), |link| link.0.0.as_ref()).collect();
        links.iter().rev().flat_map(|link| &link.1).copied().collect()
    }
}

/// A long trail would overflow the stack if each link dropped the next.
impl Drop for Trail {
    fn drop(&mut self) {
        let mut next = self.0.take();
        while let Some((mut earlier, _)) = next.and_then(Arc::into_inner) {
            next = earlier.0.take();
        }
    }
}
