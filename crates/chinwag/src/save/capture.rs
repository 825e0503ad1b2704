//! Turns a world and its talks from indices into names.

use std::collections::BTreeMap;

use super::anchor;
use super::ids::Ids;
use super::schema::*;
use crate::cursor::{Context, Cursor, Entry, Phase};
use crate::event::{Call, Passage};
use crate::format::*;
use crate::run::command_at;
use crate::state::{Memory, Slot};
use crate::value::Val;
use crate::{Value, World};

/// One keeper's records, by instance. The globals come first.
struct Records<'a> {
    world: &'a World,
    by_instance: BTreeMap<Option<u32>, Record<'a>>,
}

impl<'a> Records<'a> {
    fn of(world: &'a World, memory: &'a Memory) -> Self {
        let mut records = Self { world, by_instance: BTreeMap::new() };
        let story = world.story.linked();
        for (slot, value) in memory {
            match *slot {
                Slot::Variable(variable) => records.add_variable(variable, saved(world, value)),
                Slot::Spent(pos) => {
                    records
                        .record(Some(pos.instance))
                        .marks
                        .push(story.code_of(pos.instance).id_bytes(pos.node));
                }
                Slot::Taken(pos) if value.to_bits() > 0 => {
                    let taken = (story.at(pos).id().into(), value.to_bits() as u32);
                    records.record(Some(pos.instance)).taken.0.push(taken);
                }
                Slot::Taken(_) | Slot::Laps(_) => {}
            }
        }
        records
    }

    fn record(&mut self, instance: Option<u32>) -> &mut Record<'a> {
        let module =
            || instance.map(|instance| self.world.story.linked().instance_path(instance).into());
        self.by_instance
            .entry(instance)
            .or_insert_with(|| Record { module: module(), ..Record::default() })
    }

    fn add_variable(&mut self, variable: u32, value: Saved<'a>) {
        let story = self.world.story.linked();
        let declared = story.links.variables.at(variable);
        let instance =
            (story.symbol(declared).kind() == SymbolKind::Var).then_some(declared.instance);
        self.record(instance).variables.0.push((story.symbol_name(declared).into(), value));
    }

    /// Every variable of the playthrough is saved, so that an edit to a first value does not
    /// change a game that is under way.
    fn add_lasting_variables(&mut self) {
        let (world, story) = (self.world, self.world.story.linked());
        for variable in 0..story.links.variables.len() as u32 {
            let binding = story.variable_binding(variable);
            let is_untouched = || !world.state.memory.contains_key(&Slot::Variable(variable));
            let value = if binding.kind() == BindingKind::Cell {
                Val::from_bits(Type::from_byte(binding.ty), world.state.cell(variable))
            } else if Scope::from_byte(binding.scope) == Scope::Playthrough && is_untouched() {
                world.evaluate(&Context::nobody(), |eval| {
                    eval.first_value(variable).unwrap_or(Val::EMPTY)
                })
            } else {
                continue;
            };
            self.add_variable(variable, saved(world, &value));
        }
    }

    fn add_seen_and_visits(&mut self, index: u32, instance: Instance) {
        let (state, code) = (&self.world.state, self.world.story.linked().code(instance.module));
        let words = Run { start: instance.first_mark_word, len: instance.mark_words(code) };
        let words = state.seen.get(words.range()).unwrap_or_default();
        let count = words.iter().map(|word| word.count_ones() as usize).sum();
        let (mut seen, mut spent) = (Ids::with_capacity(count), Ids::default());
        for (word, &bits) in (0..).zip(words).filter(|&(_, &bits)| bits != 0) {
            let once = code.once_bits.at(word).bits;
            seen.push_nodes(code, word * 64, bits & !once);
            spent.push_nodes(code, word * 64, bits & once);
        }
        let sections = code.symbols_of(SymbolKind::Section).zip(0..instance.sections(code));
        let counted = sections.map(|(symbol, section)| {
            (symbol, state.visits(instance.first_section.wrapping_add(section)))
        });
        let visits = counted
            .filter(|&(_, visits)| visits > 0)
            .map(|(symbol, visits)| (code.symbol_name(symbol).into(), visits));
        let visits = Pairs(visits.collect());
        if count > 0 || !visits.0.is_empty() {
            let record = self.record(Some(index));
            (record.seen, record.spent, record.visits) = (seen, spent, visits);
        }
    }
}

pub(super) fn world(world: &World) -> Vec<Record<'_>> {
    let mut own = Records::of(world, &world.state.memory);
    own.add_lasting_variables();
    for (index, &instance) in (0..).zip(world.story.linked().links.instances.iter()) {
        own.add_seen_and_visits(index, instance);
    }
    // What was kept comes first, so that the present state wins if both come to mean one thing.
    let kept = world.kept.as_deref().and_then(|kept| postcard::from_bytes(kept).ok());
    let mut records: Vec<Record> = kept.unwrap_or_default();
    records.extend(own.by_instance.into_values());
    for (name, memory) in world.state.npcs.by_name() {
        let theirs = Records::of(world, memory).by_instance.into_values();
        records.extend(theirs.map(|record| Record { npc: Some(name.into()), ..record }));
    }
    for (name, memory) in world.state.players.by_name() {
        let theirs = Records::of(world, memory).by_instance.into_values();
        records.extend(theirs.map(|record| Record { player: Some(name.into()), ..record }));
    }
    records
}

#[inline]
fn saved<'a>(world: &'a World, value: &Val) -> Saved<'a> {
    let story = world.story.linked();
    match *value {
        Val::Bool(value) => Saved::Bool(value),
        Val::Int(value) => Saved::Int(value),
        Val::Float(value) => Saved::Float(value),
        Val::Literal { module, text } => Saved::Text(story.code(module).text.at(text).into()),
        Val::Text(ref text) => Saved::Text(text.to_string().into()),
        Val::Section(pos) => Saved::Text(story.section_name(pos).into()),
        Val::Phrase(pos) => {
            let text = world.evaluate(&Context::nobody(), |eval| {
                eval.plain(value.clone()).unwrap_or(Val::EMPTY)
            });
            Saved::Phrase { phrase: story.place_name(pos), text: story.text(&text).to_owned() }
        }
    }
}

pub(super) fn talk<'a>(world: &'a World, name: &str, cursor: &'a Cursor) -> SavedTalk<'a> {
    let (story, context, dialogue) = (world.story.linked(), &cursor.context, &cursor.dialogue);
    let text = |value: &Val| story.text(value).to_owned();
    let call = |call: Call, answer: &Option<Val>| SavedCall {
        name: call.name().to_owned(),
        args: call.args.iter().map(|arg| saved(world, arg)).collect(),
        answer: answer.as_ref().map(|answer| saved(world, answer)),
    };
    let shows = matches!(cursor.phase, Phase::Line | Phase::Echo | Phase::Menu);
    let entries = if shows { &cursor.shown.entries[..] } else { &[] };
    let is_command = matches!(cursor.phase, Phase::Awaiting | Phase::Answered);
    let questions = dialogue.questions.iter().map(|question| {
        call(
            Call { story, global: question.global, args: &dialogue.values[question.args.range()] },
            &question.answer,
        )
    });
    SavedTalk {
        name: name.to_owned(),
        npc: text(&context.npc),
        player: text(&context.player),
        memory: Records::of(world, &context.memory).by_instance.into_values().collect(),
        stack: stack(world, cursor),
        shown: entries.iter().map(|entry| shown_entry(world, cursor, entry)).collect(),
        hidden: if cursor.phase == Phase::Menu {
            anchor::hidden_items(story.at(cursor.at), entries)
        } else {
            Vec::new()
        },
        speaker: cursor.shown.speaker.as_ref().filter(|_| cursor.phase == Phase::Line).map(text),
        questions: questions.collect(),
        command: is_command
            .then(|| call(command_at(story.at(cursor.at), &dialogue.stack), &cursor.reply)),
        entered: cursor
            .entered
            .iter()
            .map(|&(instance, done)| (story.instance_path(instance).into(), done))
            .collect(),
        outcome: cursor.outcome.as_ref().map(text),
    }
}

fn stack<'a>(world: &'a World, cursor: &'a Cursor) -> Vec<Level<'a>> {
    let story = world.story.linked();
    let mut offered = Pos::NONE;
    let mut levels = Vec::with_capacity(cursor.frames.len() + 1);
    for frame in cursor.frames.iter().copied().chain([cursor.top_frame()]) {
        let mut level = anchor::describe(story.at(frame.at), frame.phase, offered);
        let names = story.at(frame.section).parameters().map(|(name, _)| name.into());
        let values = cursor.context.locals.iter().skip(frame.base).map(|value| saved(world, value));
        let end =
            cursor.frames.get(levels.len() + 1).map_or(cursor.context.base, |callee| callee.base);
        let own = if levels.len() < cursor.frames.len() {
            end.saturating_sub(frame.base)
        } else {
            usize::MAX
        };
        level.parameters = Pairs(names.zip(values.take(own)).collect());
        level.offered =
            frame.offered.is_some().then(|| story.section_name(story.at(frame.offered).root().pos));
        levels.push(level);
        offered = frame.offered;
    }
    levels
}

fn shown_entry(world: &World, cursor: &Cursor, entry: &Entry) -> SavedEntry {
    let (story, shown) = (world.story.linked(), &cursor.shown);
    let wording = story.at(entry.pos).wording();
    SavedEntry {
        statement: anchor::name(story.at(entry.pos)),
        offered_by: shown.routes[entry.route.range()]
            .iter()
            .map(|&offer| anchor::name(story.at(offer)))
            .collect(),
        wording: wording.code.wording(*wording.node),
        text: Passage { story, shown, entry }.text().to_owned(),
        markup: shown.marks[entry.marks.range()].to_vec(),
        enabled: entry.enabled,
        spoken: entry.spoken,
    }
}

impl<'a> Saved<'a> {
    /// The value, with a phrase as the text that it had.
    pub fn plain(&'a self) -> Value<'a> {
        match self {
            Self::Bool(value) => (*value).into(),
            Self::Int(value) => (*value).into(),
            Self::Float(value) => (*value).into(),
            Self::Text(text) => (*text.0).into(),
            Self::Phrase { text, .. } => text.as_str().into(),
        }
    }
}
