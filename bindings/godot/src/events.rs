//! Events, as objects that own their contents and so may be kept.

use chinwag::{Call, Event, Passage, Units};
use godot::prelude::*;

use crate::values::{argument, data, variant};

#[derive(GodotClass)]
#[class(init)]
pub struct ChinwagLine {
    #[var]
    talk: GString,
    #[var]
    text: GString,
    #[var]
    speaker: GString,
    #[var]
    character: GString,
    #[var]
    voice: GString,
    /// Whether to add it to the line that was said last: it is a piece, or that line runs on.
    #[var]
    continues: bool,
    #[var]
    module: GString,
    #[var]
    id: GString,
    #[var]
    data: VarDictionary,
    #[var]
    markup: Array<Gd<ChinwagTag>>,
}

#[derive(GodotClass)]
#[class(init)]
pub struct ChinwagMenu {
    #[var]
    talk: GString,
    #[var]
    choices: Array<Gd<ChinwagChoice>>,
    #[var]
    data: VarDictionary,
}

#[derive(GodotClass)]
#[class(init)]
pub struct ChinwagChoice {
    #[var]
    text: GString,
    #[var]
    enabled: bool,
    /// What it stands for if it has `[for]`, or else null.
    #[var]
    item: Variant,
    #[var]
    module: GString,
    #[var]
    id: GString,
    #[var]
    data: VarDictionary,
    #[var]
    markup: Array<Gd<ChinwagTag>>,
}

/// A markup tag. Its range counts as `String.substr` does.
#[derive(GodotClass)]
#[class(init)]
pub struct ChinwagTag {
    #[var]
    name: GString,
    #[var]
    start: i64,
    #[var]
    end: i64,
    #[var]
    value: Variant,
    #[var]
    attributes: VarDictionary,
}

/// A command or a query.
#[derive(GodotClass)]
#[class(init)]
pub struct ChinwagCall {
    #[var]
    talk: GString,
    #[var]
    name: GString,
    #[var]
    args: VarArray,
    #[var]
    is_query: bool,
    #[var]
    returns: GString,
    #[var]
    stand_in: Variant,
}

#[derive(GodotClass)]
#[class(init)]
pub struct ChinwagEnd {
    #[var]
    talk: GString,
    #[var]
    outcome: GString,
}

pub fn object(talk: GString, event: Event) -> Gd<RefCounted> {
    match event {
        Event::Line(line) => Gd::from_object(ChinwagLine {
            talk,
            text: line.text().into(),
            speaker: line.speaker().unwrap_or_default().into(),
            character: line.character().unwrap_or_default().into(),
            voice: line.voice().as_str().into(),
            continues: line.continues(),
            module: line.module().into(),
            id: line.id().into(),
            data: data(line.data()),
            markup: markup(&line),
        })
        .upcast(),
        Event::Menu(menu) => {
            let choices = menu.choices().map(|choice| {
                Gd::from_object(ChinwagChoice {
                    text: choice.text().into(),
                    enabled: choice.enabled(),
                    item: choice.item().as_ref().map(variant).unwrap_or_default(),
                    module: choice.module().into(),
                    id: choice.id().into(),
                    data: data(choice.data()),
                    markup: markup(&choice),
                })
            });
            Gd::from_object(ChinwagMenu {
                talk,
                choices: choices.collect(),
                data: data(menu.data()),
            })
            .upcast()
        }
        Event::Command(command) => call(talk, command, false),
        Event::Query(query) => call(talk, query, true),
        Event::End(outcome) => {
            Gd::from_object(ChinwagEnd { talk, outcome: outcome.unwrap_or_default().into() })
                .upcast()
        }
    }
}

fn call(talk: GString, call: Call, is_query: bool) -> Gd<RefCounted> {
    Gd::from_object(ChinwagCall {
        talk,
        name: call.name().into(),
        args: call.args().enumerate().map(|(at, arg)| argument(&arg, call.arg_type(at))).collect(),
        is_query,
        returns: call.returns().unwrap_or_default().into(),
        stand_in: call.stand_in().as_ref().map(variant).unwrap_or_default(),
    })
    .upcast()
}

fn markup(passage: &Passage) -> Array<Gd<ChinwagTag>> {
    let tags = passage.markup_in(Units::Scalars).map(|tag| {
        Gd::from_object(ChinwagTag {
            name: tag.name.into(),
            start: tag.range.start as i64,
            end: tag.range.end as i64,
            value: tag.value.as_ref().map(variant).unwrap_or_default(),
            attributes: data(tag.attributes),
        })
    });
    tags.collect()
}
