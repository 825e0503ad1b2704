//! Turns a world and its talks from indices into names.

use super::schema::*;
use super::value::saved;
use super::{anchor, asker, compact, locals, loops, records};
use crate::World;
use crate::event::{Call, Passage};
use crate::run::command_at;
use crate::state::{Cursor, Phase};
use crate::value::{Noted, Val};
use crate::view::Pos;
use crate::view::census::Census;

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
        shown: (0..entries.len()).map(|index| shown_entry(world, cursor, index)).collect(),
        hidden: if cursor.phase == Phase::Menu {
            anchor::hidden_items(story.at(cursor.at), entries)
        } else {
            Vec::new()
        },
        speaker: cursor.shown.speaker.as_ref().map(text),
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
        menu_values: match cursor.phase {
            Phase::Menu => noted(world, &cursor.shown.values[cursor.shown.menu_values.range()]),
            _ => Vec::new(),
        },
        menu_keys: match cursor.phase {
            Phase::Menu => anchor::data_keys(story.at(cursor.at)),
            _ => Vec::new(),
        },
        result: cursor
            .reply
            .as_ref()
            .filter(|_| cursor.phase == Phase::After)
            .map(|it| saved(world, it)),
        runs_on: cursor.shown.runs_on.map(joint),
        run_into: cursor.shown.run_into.filter(|_| cursor.phase == Phase::Line).map(joint),
    }
}

fn noted<'a>(world: &'a World, values: &[Noted]) -> Vec<(u32, Saved<'a>)> {
    values.iter().map(|noted| (noted.key, saved(world, &noted.value))).collect()
}

fn stack<'a>(world: &'a World, cursor: &'a Cursor) -> Vec<Level<'a>> {
    let story = world.story.linked();
    let mut offered = Pos::NONE;
    let mut levels = Vec::with_capacity(cursor.frames.len() + 1);
    for frame in cursor.frames.iter().copied().chain([cursor.top_frame()]) {
        let mut level = anchor::describe(story.at(frame.at), frame.phase, offered);
        let names = story.at(frame.section).parameters().map(|(name, _)| name.into());
        let end =
            cursor.frames.get(levels.len() + 1).map_or(cursor.context.base, |callee| callee.base);
        let end =
            if levels.len() < cursor.frames.len() { end } else { cursor.context.locals.len() };
        let own = cursor.context.locals.get(frame.base..end).unwrap_or_default();
        let values =
            own.iter().take_while(|it| !it.key.is_some()).map(|it| saved(world, &it.value));
        level.parameters = Pairs(names.zip(values).collect());
        if !level.parameters.0.is_sorted_by(|a, b| a.0.0 <= b.0.0) {
            level.parameter_order = level.parameters.0.iter().map(|it| it.0.clone()).collect();
        }
        if level.is_under_way() {
            locals::capture(world, story.at(frame.at), own, &mut level);
            level.loops = loops::capture(world, story.at(frame.at), frame.phase, own);
        }
        level.offered =
            frame.offered.is_some().then(|| story.section_name(story.at(frame.offered).root().pos));
        if levels.len() == cursor.frames.len()
            && frame.phase.is_working_out()
            && !cursor.questions.asked.is_empty()
        {
            level.terms = asker::terms(story.at(frame.at));
        }
        levels.push(level);
        offered = frame.offered;
    }
    levels
}

fn shown_entry<'a>(world: &'a World, cursor: &Cursor, index: usize) -> SavedEntry<'a> {
    let (story, shown) = (world.story.linked(), &cursor.shown);
    let entry = &shown.entries[index];
    // A choice that is being said needs no route, and a load gives it none.
    let route = if cursor.phase == Phase::Menu { entry.route.range() } else { 0..0 };
    // A list that was passed may give a choice for each of its items.
    let has_passed = shown.entries[..index].last().is_none_or(|last| last.route != entry.route)
        && shown.passed[entry.route.range()].iter().any(Option::is_some);
    let passed = |step: usize| {
        let section = story.at(shown.routes[step]).offered().map(|offered| offered.section);
        let names = section.into_iter().flat_map(|it| it.parameters()).map(|(name, _)| name.into());
        let values = shown.passed[step].iter().filter_map(Val::as_list).flatten();
        Vec::from_iter(names.zip(values.map(|value| saved(world, value))))
    };
    let (markup, cases) = shown.marks.saved(&shown.marks[entry.marks.range()]);
    SavedEntry {
        statement: anchor::name(story.at(entry.pos)),
        offered_by: shown.routes[route.clone()]
            .iter()
            .map(|&offer| anchor::name(story.at(offer)))
            .collect(),
        wording: story.at(entry.pos).text().fingerprint(),
        text: Passage { story, shown, entry, told: None }.words().to_owned(),
        markup,
        cases,
        phrases: story.at(entry.pos).text().keyed_phrases(),
        values: noted(world, &shown.values[entry.values.range()]),
        enabled: entry.enabled,
        spoken: entry.spoken,
        item: shown.item_of(entry).map(|item| saved(world, item)),
        passed: route.filter(|_| has_passed).map(passed).collect(),
    }
}
