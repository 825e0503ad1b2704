//! Turns a world and its talks from indices into names.

use super::schema::*;
use super::{anchor, asker, compact, records};
use crate::event::{Call, Passage};
use crate::run::command_at;
use crate::state::{Context, Cursor, Entry, Phase};
use crate::value::Val;
use crate::view::census::Census;
use crate::view::{Pos, Source};
use crate::{Value, World};

pub(super) fn world(world: &World) -> Vec<Record<'_>> {
    // What was kept comes first, so that the present state wins if both come to mean one thing.
    let mut records = world.kept.as_deref().and_then(compact::decode).unwrap_or_default().world;
    records::of_world(world, &mut records);
    records
}

pub(super) fn outline(world: &World) -> Outline<'_> {
    let Census { modules, shared, .. } = world.story.linked().census();
    Outline { modules: modules.packed().into(), shared: shared.packed().into() }
}

#[inline]
pub(super) fn saved<'a>(world: &'a World, value: &Val) -> Saved<'a> {
    let story = world.story.linked();
    match *value {
        Val::Bool(value) => Saved::Bool(value),
        Val::Int(value) => Saved::Int(value),
        Val::Float(value) => Saved::Float(value),
        Val::Literal { module, text } => Saved::Text(story.pooled(module, text).into()),
        Val::Text(ref text) => Saved::Text(text.to_string().into()),
        Val::Section(pos) => Saved::Text(story.section_name(pos).into()),
        Val::Phrase(pos) => {
            let text = world.read_source(Source::Phrase(story.at(pos)), &Context::nobody());
            let text = text.map(|text| text.to_string()).unwrap_or_default();
            Saved::Phrase { phrase: story.place_name(pos), text }
        }
    }
}

pub(super) fn talk<'a>(world: &'a World, name: &str, cursor: &'a Cursor) -> SavedTalk<'a> {
    let (story, context, questions) = (world.story.linked(), &cursor.context, &cursor.questions);
    let text = |value: &Val| story.text(value).to_owned();
    let call = |call: Call, answer: &Option<Val>| SavedCall {
        name: call.name().to_owned(),
        args: call.args.iter().map(|arg| saved(world, arg)).collect(),
        answer: answer.as_ref().map(|answer| saved(world, answer)),
    };
    let shows = matches!(cursor.phase, Phase::Line | Phase::Echo | Phase::Menu);
    let entries = if shows { &cursor.shown.entries[..] } else { &[] };
    let is_command = matches!(cursor.phase, Phase::Awaiting | Phase::Answered | Phase::Leaving);
    let asked = questions.asked.iter().map(|question| {
        call(
            Call { story, global: question.global, args: &questions.values[question.args.range()] },
            &question.answer,
        )
    });
    SavedTalk {
        name: name.to_owned(),
        npc: text(&context.npc),
        player: text(&context.player),
        memory: records::of_talk(world, &context.memory),
        stack: stack(world, cursor),
        shown: entries.iter().map(|entry| shown_entry(world, cursor, entry)).collect(),
        hidden: if cursor.phase == Phase::Menu {
            anchor::hidden_items(story.at(cursor.at), entries)
        } else {
            Vec::new()
        },
        speaker: cursor.shown.speaker.as_ref().filter(|_| cursor.phase == Phase::Line).map(text),
        questions: asked.collect(),
        command: command_at(story.at(cursor.at), &questions.stack)
            .filter(|_| is_command)
            .map(|sent| call(sent, &cursor.reply)),
        entered: cursor
            .entered
            .list
            .iter()
            .map(|&(instance, done)| (story.instance(instance).path().into(), done))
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
        if frame.phase.is_working_out() && !cursor.questions.asked.is_empty() {
            level.terms = asker::terms(story.at(frame.at));
        }
        levels.push(level);
        offered = frame.offered;
    }
    levels
}

fn shown_entry<'a>(world: &'a World, cursor: &Cursor, entry: &Entry) -> SavedEntry<'a> {
    let (story, shown) = (world.story.linked(), &cursor.shown);
    SavedEntry {
        statement: anchor::name(story.at(entry.pos)),
        offered_by: shown.routes[entry.route.range()]
            .iter()
            .map(|&offer| anchor::name(story.at(offer)))
            .collect(),
        wording: story.at(entry.pos).text().fingerprint(),
        text: Passage { story, shown, entry, told: None }.text().to_owned(),
        markup: shown.marks[entry.marks.range()].to_vec(),
        values: shown.values[entry.values.range()]
            .iter()
            .map(|noted| (noted.key, saved(world, &noted.value)))
            .collect(),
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
