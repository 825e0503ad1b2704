//! For tools that search or replay a story: play with chosen rolls, and states compared by what
//! matters in them.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

use std::cell::RefCell;
use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::run::Runner;
pub use crate::run::Stake;
use crate::state::{Dice, Local, Memory, Phase, Slot, Turns, VarietyKey};
use crate::value::{Shared, Val};
use crate::view::{
    At, BaseType, Declared, Linked, PickMode, Pos, Scope, Source, TempRole, Variety,
};
use crate::{Call, Error, Event, Talk, Value, World};

/// How deep calls and offers may nest.
pub const MAX_CALL_DEPTH: usize = crate::run::MAX_CALL_DEPTH;

/// Decides all that the player does not.
pub trait Decisions {
    /// A number from 0 to `most`, which is at least 1.
    fn roll(&mut self, most: u64) -> u64;

    /// As [`Self::roll`], for one who needs to know what hangs on it.
    fn roll_for(&mut self, most: u64, _stake: Stake) -> u64 {
        self.roll(most)
    }

    fn answer(&mut self, query: Call) -> Value<'static>;

    /// Called before each statement is tested. Returning true stops play there.
    fn pauses_at(&mut self, _statement: At) -> bool {
        false
    }
}

impl Talk {
    #[doc(hidden)]
    /// As [`Self::next`], with `decisions` in place of the dice and the host. `None` means it paused.
    pub fn next_decided(
        &mut self,
        world: &mut World,
        decisions: &mut dyn Decisions,
    ) -> Result<Option<Event<'_>>, Error> {
        self.check_world(world)?;
        self.check_turn()?;
        let (decisions, mut rolls) = (RefCell::new(decisions), Vec::new());
        // A roll that is worked out twice comes out the same, as with real dice.
        let mut rigged = |number: u64, most: u64, stake: Stake| {
            if rolls.len() as u64 <= number {
                rolls.push(decisions.borrow_mut().roll_for(most, stake));
            }
            rolls.get(number as usize).map_or(0, |&roll| most.min(roll))
        };
        let mut host = |query: Call| Some(decisions.borrow_mut().answer(query));
        let dice = std::mem::replace(&mut world.state.dice, Dice(0));
        let mut runner = Runner::new(
            self.story.linked(),
            &mut world.state,
            &mut self.cursor,
            world.budget,
            &mut host,
        );
        runner.allowance.rigged = Some(&mut rigged);
        let result = runner.run_until(|statement| decisions.borrow_mut().pauses_at(statement));
        world.state.dice = dice;
        self.settle(result)?;
        self.space_line();
        Ok(self.event())
    }

    #[doc(hidden)]
    pub fn position(&self) -> Pos {
        self.cursor.at
    }

    #[doc(hidden)]
    /// The parameters, temps and items that have values in the running section.
    pub fn locals(&self) -> Vec<(&str, Value<'_>)> {
        let (story, own) = (self.story.linked(), self.cursor.context.own_locals());
        let names = story.at(self.cursor.top_frame().section).parameters().map(|(name, _)| name);
        let parameters = names.zip(own.iter().take_while(|it| !it.key.is_some()));
        let temps = own.iter().filter(|it| it.key.is_some()).filter_map(|local| {
            let temp = story.instance(local.key.instance).temp(local.key.node);
            let is_around = |it: At| it.pos == temp.declared_at().pos;
            let is_current = match temp.role() {
                TempRole::Declared => true,
                TempRole::Item => story.at(self.cursor.at).lineage().any(is_around),
                TempRole::Rest => false,
            };
            is_current.then(|| (temp.name(), local))
        });
        parameters.chain(temps).map(|(name, local)| (name, story.value(&local.value))).collect()
    }

    #[doc(hidden)]
    /// Whether a talk that has yet to begin would pass over its first statement. It is false if
    /// that hangs on a query which `answer` leaves open.
    pub fn skips_its_start(
        &self,
        world: &World,
        mut answer: impl FnMut(Call<'_>) -> Option<Value<'static>>,
    ) -> bool {
        let story = self.story.linked();
        let (mut state, mut cursor) = (world.state.clone(), self.cursor.clone());
        let first = story.at(cursor.at).landing();
        let mut runner = Runner::new(story, &mut state, &mut cursor, world.budget, &mut answer);
        !first.is_section() && matches!(runner.eval(first.pos).0.passes(first, None), Ok(false))
    }
}

impl crate::Menu<'_> {
    #[doc(hidden)]
    pub fn position(&self) -> Pos {
        self.pos
    }
}

impl Declared<'_> {
    #[doc(hidden)]
    /// Checks a value against its type, as an answer is checked. The error says what is wanted.
    pub fn admit(self, value: &Value) -> Result<(), String> {
        self.instance.story.admit(value.clone().into(), self.ty()).map(drop)
    }
}

impl World {
    #[doc(hidden)]
    /// The value of a variable or `let`, as a talk sees it. `None` if it needs the host, or faults.
    pub fn peek(&self, source: Source, talk: Option<&Talk>) -> Option<Value<'static>> {
        match talk {
            Some(talk) => self.read_source(source, &talk.cursor.context).ok(),
            None => self.read_source(source, &crate::Cast::default().context()).ok(),
        }
    }

    #[doc(hidden)]
    /// Whether a `let` is true, as a talk sees it. One that faults is not. `None` if it rolls.
    pub fn meets(&self, condition: Source, talk: Option<&Talk>) -> Option<bool> {
        let (nobody, mut rolls) = (crate::Cast::default().context(), false);
        let context = talk.map_or(&nobody, |talk| &talk.cursor.context);
        let value = self.evaluate(condition, context, |eval, value| {
            rolls = eval.allowance.dice != self.state.dice;
            Ok(value)
        });
        (!rolls).then_some(matches!(value, Ok(Val::Bool(true))))
    }
}

/// Roughly how many bytes a copy of a world and its talk keeps alive.
pub fn footprint(world: &World, talk: Option<&Talk>) -> usize {
    const STRUCTS: usize = 1_500;
    const ENTRY: usize = 64;
    const MAP: usize = 400;
    let weigh = |value: &Val| {
        let own = value.shared().map_or(0, |shared| match shared {
            Shared::Text(text) => text.len(),
            Shared::Joined(joined) => joined.text.len() + size_of_val(&joined.insets[..]),
            Shared::Set { words, .. } => size_of_val(&words[..]),
            Shared::List(items) => size_of_val(&items[..]),
            Shared::Phrase(applied) => size_of_val(&applied.args[..]),
        });
        ENTRY + own
    };
    let weigh_all = |memory: &Memory| MAP + memory.values().map(weigh).sum::<usize>();
    let state = &world.state;
    let in_talk = talk.map(|talk| &talk.cursor).map_or(0, |cursor| {
        size_of_val(&cursor.frames[..])
            + size_of_val(&cursor.shown.entries[..])
            + cursor.shown.buffer.len()
            + weigh_all(&cursor.context.memory)
            + cursor.context.locals.iter().map(|local| weigh(&local.value)).sum::<usize>()
    });
    let flat = (state.cells.len() + state.seen.len()) * 8 + state.visits.len() * 2;
    let memories = state.npcs.held().chain(state.players.held()).chain([&state.memory]);
    STRUCTS + flat + in_talk + memories.map(weigh_all).sum::<usize>()
}

/// Whole numbers outside this range count as its nearer end.
pub type Bounds = (i64, i64);

/// The parts of a state by which it is told from others.
#[derive(Clone, Debug, Default)]
pub struct Focus {
    cells: Vec<(u32, Bounds)>,
    variables: FxHashMap<u32, Bounds>,
    /// For sets of which only some variants matter, the places of those.
    members: FxHashMap<u32, Vec<u32>>,
    temps: FxHashMap<Pos, Bounds>,
    seen: FxHashMap<usize, u64>,
    marks: FxHashSet<Pos>,
    /// The tier of each child whose rank counts only against those of that tier.
    tiers: FxHashMap<Pos, Option<Pos>>,
    varieties: FxHashMap<VarietyKey, PickMode>,
    has_speaker: bool,
    visits: Vec<(u32, i64)>,
}

impl Focus {
    pub fn add_variable(&mut self, story: &Linked, variable: u32, bounds: Bounds) {
        let variable = story.variable(variable);
        let bounds = if variable.ty == BaseType::Int { bounds } else { (i64::MIN, i64::MAX) };
        if variable.is_cell() {
            self.cells.push((variable.index, bounds));
        } else {
            self.variables.insert(variable.index, bounds);
        }
    }

    /// Whether a variable that is a set holds the variant at this place.
    pub fn add_member(&mut self, variable: u32, place: u32) {
        self.members.entry(variable).or_default().push(place);
    }

    /// A temp's value. Whether it has one always counts, as do parameters and items.
    pub fn add_temp(&mut self, key: Pos, bounds: Bounds) {
        self.temps.insert(key, bounds);
    }

    /// Whether the statement has ever run.
    pub fn add_seen(&mut self, statement: At) {
        let (word, bit) = statement.seen_bit();
        *self.seen.entry(word).or_default() |= bit;
    }

    /// The statement's once-mark of any scope, and its rank and cooldown in a `pick`.
    pub fn add_marks(&mut self, statement: At) {
        self.marks.extend([Scope::Playthrough, Scope::Game].map(|it| statement.mark_key(it)));
    }

    /// Of the rank of a child of `pick best` or `specific`, only how it compares within its tier.
    /// A tier is named by any one position, and a child that has none has no equals.
    pub fn limit_rank(&mut self, child: At, tier: Option<Pos>) {
        self.tiers.insert(child.identity().pos, tier);
    }

    /// Where a variety has got to.
    pub fn add_variety(&mut self, variety: Variety) {
        self.varieties.insert((variety.text().holder().pos, variety.place()), variety.mode);
    }

    pub fn has_variety(&self, holder: Pos, place: u16) -> bool {
        self.varieties.contains_key(&(holder, place))
    }

    /// Who said the latest line, and so says a `+` row.
    pub fn add_speaker(&mut self) {
        self.has_speaker = true;
    }

    pub fn add_visits(&mut self, section: At, most: i64) {
        self.visits.push((section.visit_index(), most));
    }

    /// Two states that hash alike play alike, if the focus holds all that their conditions read.
    pub fn hash(&self, world: &World, talk: Option<&Talk>, out: &mut impl Hasher) {
        let (story, state) = (world.story.linked(), &world.state);
        for &(variable, (low, high)) in &self.cells {
            out.write_i64((state.cell(variable) as i64).clamp(low, high));
        }
        for (&word, mask) in &self.seen {
            out.write_u64(state.seen.get(word).map_or(0, |bits| bits & mask));
        }
        self.visits
            .iter()
            .for_each(|&(section, most)| out.write_i64(state.visits(section).min(most)));
        self.hash_memory(story, "", &state.memory, out);
        for people in [&state.npcs, &state.players] {
            out.write_u8(0xFE);
            people
                .by_name()
                .into_iter()
                .for_each(|(name, memory)| self.hash_memory(story, name, memory, out));
        }
        let Some(cursor) = talk.map(|talk| &talk.cursor) else { return };
        (cursor.at, cursor.phase as u8, cursor.section, cursor.frames.len(), &cursor.entered.list)
            .hash(out);
        cursor.frames.iter().for_each(|frame| (frame.at, frame.section, frame.base).hash(out));
        let context = &cursor.context;
        self.hash_memory(story, "talk", &context.memory, out);
        for value in [
            Some(&context.npc),
            Some(&context.player),
            cursor.reply.as_ref(),
            cursor.outcome.as_ref(),
            cursor.shown.speaker.as_ref().filter(|_| self.has_speaker),
        ] {
            hash_value(story, value.unwrap_or(&Val::Bool(false)), out);
        }
        (context.base, context.locals.len()).hash(out);
        for Local { key, value } in &context.locals {
            key.hash(out);
            let is_declared = key.is_some()
                && story.instance(key.instance).temp(key.node).role() == TempRole::Declared;
            match self.temps.get(key) {
                _ if !is_declared => hash_value(story, value, out),
                Some(&bounds) => hash_within(story, value, bounds, out),
                None => {}
            }
        }
        if cursor.phase == Phase::Menu {
            for entry in cursor.shown.entries.iter().filter(|entry| entry.enabled) {
                (entry.pos, entry.spoken, &cursor.shown.routes[entry.route.range()]).hash(out);
                let passed = cursor.shown.passed[entry.route.range()].iter().flatten();
                passed.chain(cursor.shown.item_of(entry)).for_each(|it| hash_value(story, it, out));
            }
        }
    }

    fn hash_memory(&self, story: &Linked, keeper: &str, memory: &Memory, out: &mut impl Hasher) {
        let mut ranks = Vec::new();
        for (&slot, value) in memory {
            let value = match slot {
                Slot::Taken(pos) if let Some(&tier) = self.tiers.get(&pos) => {
                    let rank = value.to_bits();
                    ranks.extend(tier.filter(|_| rank > 0).map(|tier| (tier, rank, pos)));
                    continue;
                }
                Slot::Variable(variable) => {
                    if let Some(&bounds) = self.variables.get(&variable) {
                        (keeper, slot).hash(out);
                        hash_within(story, value, bounds, out);
                    } else if let Some((places, set)) =
                        self.members.get(&variable).zip(value.as_set())
                    {
                        (keeper, slot).hash(out);
                        places.iter().for_each(|&place| set.has(place).hash(out));
                    }
                    continue;
                }
                Slot::Spent(pos)
                | Slot::SpentForAll(pos)
                | Slot::Taken(pos)
                | Slot::Cooling(pos)
                    if value.to_bits() > 0 && self.marks.contains(&pos) =>
                {
                    value
                }
                Slot::SpentItems(pos) if self.marks.contains(&pos) => value,
                Slot::UsedBranches(pos, place)
                    if value.to_bits() > 0 && self.has_variety(pos, place) =>
                {
                    value
                }
                // Only a shuffle goes by its latest branch.
                Slot::LatestTurn(pos, place)
                    if self.varieties.get(&(pos, place)) == Some(&PickMode::Shuffle) =>
                {
                    &Val::Int(Turns::from_latest(value).last.into())
                }
                Slot::LatestTurn(..) | Slot::UsedBranches(..) => continue,
                Slot::Spent(_)
                | Slot::SpentForAll(_)
                | Slot::Taken(_)
                | Slot::SpentItems(_)
                | Slot::Cooling(_) => {
                    continue;
                }
            };
            (keeper, slot).hash(out);
            hash_value(story, value, out);
        }
        ranks.sort_unstable();
        ranks.iter().for_each(|&(.., pos)| Slot::Taken(pos).hash(out));
    }
}

fn hash_within(story: &Linked, value: &Val, (low, high): Bounds, out: &mut impl Hasher) {
    let clamped = if let Val::Int(int) = *value { &Val::Int(int.clamp(low, high)) } else { value };
    hash_value(story, clamped, out);
}

fn hash_value(story: &Linked, value: &Val, out: &mut impl Hasher) {
    match value {
        _ if let Some(set) = value.as_set() => (3u8, set.words).hash(out),
        Val::Shared(_) if let Some(items) = value.as_list() => {
            (4u8, items.len()).hash(out);
            items.iter().for_each(|item| hash_value(story, item, out));
        }
        Val::Shared(_) if let Some((phrase, args)) = value.as_phrase() => {
            (5u8, phrase).hash(out);
            args.iter().for_each(|arg| hash_value(story, arg, out));
        }
        Val::Literal { .. } | Val::Shared(_) | Val::Set { .. } => {
            (0u8, story.text(value)).hash(out)
        }
        Val::Phrase(pos) | Val::Section(pos) => (1u8, pos).hash(out),
        Val::Bool(_) | Val::Int(_) | Val::Float(_) => {
            (2u8, std::mem::discriminant(value), value.to_bits()).hash(out)
        }
    }
}
