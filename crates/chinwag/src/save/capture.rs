//! Turns a world and its talks from indices into names.

use super::played::Played;
use super::schema::*;
use super::{anchor, compact};
use crate::cursor::{Context, Cursor, Entry, Phase};
use crate::event::{Call, Passage};
use crate::format::*;
use crate::run::command_at;
use crate::state::{Memory, Slot};
use crate::value::Val;
use crate::{Value, World};

/// Something that goes into an instance's record.
#[derive(Clone, Copy)]
enum Item<'a> {
    Remembered(&'a Slot, &'a Val),
    /// A variable of the playthrough that is not in its memory.
    Lasting(u32),
    /// What has been seen and visited.
    Progress(u32),
}

/// One keeper's items, each with its instance. The globals have none.
struct Items<'a> {
    world: &'a World,
    globals: u32,
    items: Vec<(Option<u32>, Item<'a>)>,
}

impl<'a> Items<'a> {
    fn of(world: &'a World, memory: &'a Memory) -> Self {
        let globals = world.story.linked().variables_of(None).end;
        let mut all = Self { world, globals, items: Vec::with_capacity(memory.len()) };
        for (slot, value) in memory {
            let instance = match *slot {
                Slot::Variable(variable) => all.owner(variable),
                Slot::Spent(pos) => Some(pos.instance),
                Slot::Taken(pos) if value.to_bits() > 0 => Some(pos.instance),
                Slot::Taken(_) | Slot::Laps(_) => continue,
            };
            all.items.push((instance, Item::Remembered(slot, value)));
        }
        all
    }

    fn owner(&self, variable: u32) -> Option<u32> {
        let variables = self.world.story.linked().links.variables;
        (variable >= self.globals).then(|| variables.at(variable).instance)
    }

    /// Every variable of the playthrough is saved, so that an edit to a first value does not
    /// change a game that is under way.
    fn add_whole_story(&mut self) {
        let links = &self.world.story.linked().links;
        self.items.reserve(links.variables.len() + links.instances.len());
        for variable in 0..links.variables.len() as u32 {
            self.items.push((self.owner(variable), Item::Lasting(variable)));
        }
        let instances = 0..links.instances.len() as u32;
        self.items.extend(instances.map(|instance| (Some(instance), Item::Progress(instance))));
    }

    /// One for each instance that has anything to save. Each module is read just once.
    fn records(&mut self) -> impl Iterator<Item = Record<'a>> {
        let world = self.world;
        self.items.sort_by_key(|item| item.0);
        self.items.chunk_by(|one, next| one.0 == next.0).filter_map(|items| {
            let mut record = Record::default();
            items.iter().for_each(|&(_, item)| record.add(world, item));
            let path = |instance| world.story.linked().instance_path(instance).into();
            (!record.is_empty()).then(|| Record { module: items[0].0.map(path), ..record })
        })
    }
}

impl<'a> Record<'a> {
    #[inline]
    fn add(&mut self, world: &'a World, item: Item) {
        let story = world.story.linked();
        let mut add_variable = |variable, value: &Val| {
            let name = story.symbol_name(story.links.variables.at(variable));
            self.variables.0.push((name.into(), saved(world, value)));
        };
        match item {
            Item::Remembered(&Slot::Variable(variable), value) => add_variable(variable, value),
            Item::Remembered(&Slot::Spent(pos), _) => {
                self.marks.push(story.code_of(pos.instance).id_bytes(pos.node))
            }
            Item::Remembered(&Slot::Taken(pos), rank) => {
                let id = story.code_of(pos.instance).id(pos.node);
                self.taken.0.push((id.into(), rank.to_bits() as u32))
            }
            Item::Remembered(Slot::Laps(_), _) => {}
            Item::Lasting(variable) => {
                if let Some(value) = lasting_value(world, variable) {
                    add_variable(variable, &value);
                }
            }
            Item::Progress(instance) => self.add_progress(world, *story.instance(instance)),
        }
    }

    fn add_progress(&mut self, world: &'a World, instance: Instance) {
        let (state, code) = (&world.state, world.story.linked().code(instance.module));
        let words = Run { start: instance.first_mark_word, len: instance.mark_words(code) };
        let seen = state.seen.get(words.range()).unwrap_or_default();
        [self.seen, self.spent] = [false, true].map(|spent| Played::Bits { code, seen, spent });
        let sections = code.symbols_of(SymbolKind::Section).zip(0..instance.sections(code));
        self.visits.0.reserve_exact(sections.len());
        for (symbol, section) in sections {
            let visits = state.visits(instance.first_section.wrapping_add(section));
            if visits > 0 {
                self.visits.0.push((code.symbol_name(symbol).into(), visits));
            }
        }
    }
}

#[inline]
fn lasting_value(world: &World, variable: u32) -> Option<Val> {
    let binding = world.story.linked().variable_binding(variable);
    if binding.kind() == BindingKind::Cell {
        return Some(Val::from_bits(Type::from_byte(binding.ty), world.state.cell(variable)));
    }
    let is_untouched = Scope::from_byte(binding.scope) == Scope::Playthrough
        && !world.state.memory.contains_key(&Slot::Variable(variable));
    is_untouched.then(|| {
        world.evaluate(&Context::nobody(), |eval| eval.first_value(variable).unwrap_or(Val::EMPTY))
    })
}

pub(super) fn world(world: &World) -> Vec<Record<'_>> {
    // What was kept comes first, so that the present state wins if both come to mean one thing.
    let mut records = world.kept.as_deref().and_then(compact::decode).unwrap_or_default().world;
    let mut own = Items::of(world, &world.state.memory);
    own.add_whole_story();
    records.extend(own.records());
    for (name, memory) in world.state.npcs.by_name() {
        let named = |record| Record { npc: Some(name.into()), ..record };
        records.extend(Items::of(world, memory).records().map(named));
    }
    for (name, memory) in world.state.players.by_name() {
        let named = |record| Record { player: Some(name.into()), ..record };
        records.extend(Items::of(world, memory).records().map(named));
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
        memory: Items::of(world, &context.memory).records().collect(),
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
