//! What a host may ask.

use chinwag::{Error, Value};
use serde::Deserialize;
use serde_json::Value as Json;

use super::refusal;

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verb {
    Start,
    Next,
    Choose,
    Answer,
    Stop,
    Get,
    Set,
    List,
    Changes,
    Data,
    Save,
    Load,
    Language,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SaveFormat {
    #[default]
    Base64,
    Json,
}

/// A field that is null counts as absent. An unknown one is refused, since it may be a slip.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Request {
    #[serde(rename = "do")]
    pub verb: Verb,
    pub talk: Option<String>,
    pub at: Option<String>,
    pub npc: Option<String>,
    pub player: Option<String>,
    pub name: Option<String>,
    pub tag: Option<String>,
    pub lang: Option<String>,
    pub save: Option<String>,
    pub format: Option<SaveFormat>,
    index: Option<Json>,
    value: Option<Json>,
}

impl Request {
    pub fn parse(line: &[u8]) -> Result<Self, Error> {
        if !line.starts_with(b"{") {
            return Err(refusal(
                r#"a request is a JSON object on one line, such as {"do":"next"}"#,
            ));
        }
        serde_json::from_slice(line)
            .map_err(|cause| refusal(format!("the request cannot be read: {cause}")))
    }

    pub fn index(&self) -> Result<usize, Error> {
        // Hosts whose only numbers are floats write `0.0`.
        let index = needed(self.index.as_ref(), "index")?.as_f64();
        let index = index.filter(|index| *index >= 0.0 && index.fract() == 0.0);
        let wrong = || refusal("`index` must be a whole number, counted from 0");
        index.map(|index| index as usize).ok_or_else(wrong)
    }

    /// The `value` for a variable of type `tags`, as a text with commas.
    pub fn tags(&self) -> Result<Value<'_>, Error> {
        let Some(Json::Array(tags)) = &self.value else { return self.value() };
        let tags = tags.iter().map(Json::as_str).collect::<Option<Vec<_>>>();
        Ok(tags.ok_or_else(|| refusal("each tag must be a string"))?.join(",").into())
    }

    pub fn value(&self) -> Result<Value<'_>, Error> {
        let whose = || self.name.as_ref().map(|name| format!(" for `{name}`")).unwrap_or_default();
        let Some(Json::Array(items)) = &self.value else {
            return self.value.as_ref().and_then(single).ok_or_else(|| {
                refusal(format!(
                    "the request needs a `value`{}: true, false, a number, a string or an array",
                    whose()
                ))
            });
        };
        let item = |(index, item): (usize, _)| {
            single(item).ok_or_else(|| {
                let found = match item {
                    Json::Array(_) => "an array",
                    Json::Object(_) => "an object",
                    _ => "null",
                };
                refusal(format!(
                    "`value[{index}]`{} is {found}, but an item must be true, false, a number or a string",
                    whose()
                ))
            })
        };
        items.iter().enumerate().map(item).collect()
    }
}

/// A value that a list can hold.
fn single(json: &Json) -> Option<Value<'_>> {
    match json {
        Json::Bool(value) => Some(Value::Bool(*value)),
        Json::String(text) => Some(text.as_str().into()),
        Json::Number(number) => {
            number.as_i64().map(Value::Int).or_else(|| number.as_f64().map(Value::Float))
        }
        Json::Null | Json::Array(_) | Json::Object(_) => None,
    }
}

pub fn needed<T>(field: Option<T>, name: &str) -> Result<T, Error> {
    field.ok_or_else(|| refusal(format!("the request needs `{name}`")))
}
