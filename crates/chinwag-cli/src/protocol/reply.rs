//! Replies, written straight from what the runtime lends.

use chinwag::view::tags;
use chinwag::{
    Call, Change, Choice, Data, Error, Event, Markup, Passage, Session, Story, Units, Value, World,
};
use serde::ser::{Serialize, SerializeMap, Serializer};

pub enum Reply<'a> {
    Event(Event<'a>),
    Value(Held<'a>),
    Ok,
    List { story: &'a Story, variables: Vec<(String, Held<'a>)>, talks: Vec<&'a str> },
    Changes { changes: Vec<Change>, world: &'a World },
    Data(Data<'a>),
    Saved(String),
    Loaded { at: Option<Event<'a>>, notes: Vec<String>, session: &'a Session },
    Language { at: Option<Event<'a>>, notes: Vec<String> },
    Error(Error),
}

/// What a variable holds.
pub struct Held<'a> {
    pub value: Value<'a>,
    pub is_tags: bool,
}

impl<'a> Held<'a> {
    pub fn of(world: &World, variable: &str, value: Value<'a>) -> Self {
        Self { is_tags: value.as_text().is_some() && world.is_tags(variable), value }
    }
}

impl Serialize for Held<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self.value.as_text().filter(|_| self.is_tags) {
            Some(set) => out.collect_seq(tags::each(set)),
            None => Json(&self.value).serialize(out),
        }
    }
}

/// Adds `"key": value` pairs to a map that is being written.
macro_rules! entries {
    ($map:expr, { $($key:literal: $value:expr),* $(,)? }) => {{
        $($map.serialize_entry($key, &$value)?;)*
    }};
}

impl Serialize for Reply<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut map = out.serialize_map(None)?;
        match self {
            Self::Event(event) => write_event(&mut map, event)?,
            Self::Value(value) => entries!(map, { "event": "value", "value": value }),
            Self::Ok => entries!(map, { "event": "ok" }),
            Self::List { story, variables, talks } => entries!(map, {
                "event": "list",
                "modules": List(|| story.modules()),
                "start": story.default_start(),
                "variables": Object(|| variables.iter().map(|(name, value)| (name, value))),
                "talks": talks,
            }),
            Self::Changes { changes, world } => entries!(map, {
                "event": "changes",
                "changes": List(|| changes.iter().map(|change| Json((change, *world)))),
            }),
            Self::Data(data) => entries!(map, { "event": "data", "data": Json(*data) }),
            Self::Saved(save) => entries!(map, { "event": "saved", "save": save }),
            Self::Loaded { at, notes, session } => entries!(map, {
                "event": "loaded",
                "at": at.map(Reply::Event),
                "notes": notes,
                "talks": Object(|| {
                    session.talks().map(|(name, talk)| (name, talk.waiting().map(Reply::Event)))
                }),
            }),
            Self::Language { at, notes } => entries!(map, {
                "event": "language",
                "at": at.map(Reply::Event),
                "notes": notes,
            }),
            Self::Error(error) => entries!(map, {
                "event": "error",
                "message": error.to_string(),
                "fault": matches!(error, Error::Fault(_)),
            }),
        }
        map.end()
    }
}

fn write_event<M: SerializeMap>(map: &mut M, event: &Event) -> Result<(), M::Error> {
    match event {
        Event::Line(line) => {
            entries!(map, { "event": "line", "speaker": line.speaker() });
            write_passage(map, line)?;
            entries!(map, { "character": line.character(), "voice": line.voice() });
            entries!(map, { "continues": line.continues() });
        }
        Event::Menu(menu) => entries!(map, {
            "event": "menu",
            "choices": List(|| menu.choices().map(Json)),
            "data": Json(menu.data()),
        }),
        Event::Command(call) => write_call(map, "command", call)?,
        Event::Query(call) => write_call(map, "query", call)?,
        Event::End(outcome) => entries!(map, { "event": "end", "outcome": outcome }),
    }
    Ok(())
}

fn write_call<M: SerializeMap>(map: &mut M, event: &str, call: &Call) -> Result<(), M::Error> {
    entries!(map, {
        "event": event,
        "name": call.name(),
        "args": List(|| call.args().map(Json)),
        "returns": call.returns(),
    });
    Ok(())
}

fn write_passage<M: SerializeMap>(map: &mut M, passage: &Passage) -> Result<(), M::Error> {
    entries!(map, {
        "text": passage.text(),
        "id": passage.id(),
        "module": passage.module(),
        "markup": List(|| passage.markup_in(Units::Scalars).map(Json)),
        "data": Json(passage.data()),
    });
    Ok(())
}

/// The protocol's spelling of one of the runtime's types.
struct Json<T>(T);

impl Serialize for Json<&Value<'_>> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Value::Bool(value) => value.serialize(out),
            Value::Int(value) => value.serialize(out),
            Value::Float(value) => value.serialize(out),
            Value::Text(text) => text.serialize(out),
            Value::List(items) => out.collect_seq(items.iter().map(Json)),
        }
    }
}

impl Serialize for Json<Value<'_>> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        Json(&self.0).serialize(out)
    }
}

impl Serialize for Json<Data<'_>> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_map(self.0.iter().map(|(key, value)| (key, Json(value))))
    }
}

impl Serialize for Json<Choice<'_>> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut map = out.serialize_map(None)?;
        write_passage(&mut map, &self.0)?;
        entries!(map, { "enabled": self.0.enabled(), "item": self.0.item().map(Json) });
        map.end()
    }
}

impl Serialize for Json<(&Change, &World)> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let (Change { name, whose, value, .. }, world) = self.0;
        let held = value.clone().map(|value| Held::of(world, name, value));
        let mut map = out.serialize_map(None)?;
        entries!(map, { "name": name, "whose": whose, "value": held });
        map.end()
    }
}

impl Serialize for Json<Markup<'_>> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut map = out.serialize_map(None)?;
        entries!(map, {
            "name": self.0.name,
            "start": self.0.range.start,
            "end": self.0.range.end,
            "value": self.0.value.as_ref().map(Json),
            "attributes": Json(self.0.attributes),
        });
        map.end()
    }
}

/// An array of what an iterator gives, with no copy made.
struct List<F>(F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for List<F> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq(self.0())
    }
}

/// As [`List`], for keys with values.
struct Object<F>(F);

impl<F: Fn() -> I, I: Iterator<Item = (K, V)>, K: Serialize, V: Serialize> Serialize for Object<F> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_map(self.0())
    }
}
