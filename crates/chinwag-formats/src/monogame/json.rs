//! JSON as the game's C# library reads it: keys in any case, and lists that may carry a type.

use std::borrow::Cow;
use std::collections::HashSet;

use chinwag_syntax::Span;
use jsonc_parser::ast::{Object, ObjectProp, Value};
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions};

use crate::report::Report;

impl Report {
    pub fn parse<'t>(&mut self, text: &'t str) -> Option<Value<'t>> {
        let options = ParseOptions { allow_missing_commas: false, ..ParseOptions::default() };
        let help = "look for a missing comma, quote or bracket here or just before";
        match jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &options) {
            Ok(parsed) if parsed.value.is_some() => return parsed.value,
            Ok(_) => self.error(Span::default(), "this file is empty", "it should hold JSON"),
            Err(error) => {
                let start = text.floor_char_boundary(error.range().start);
                let span = Span::new(start, text.ceil_char_boundary(start + 1));
                let cause = error.kind().to_string().to_lowercase();
                self.error(span, format!("this JSON cannot be read: {cause}"), help);
            }
        }
        None
    }

    /// An object's properties, less those that a later one of the same name replaces.
    pub fn properties<'v, 't>(&mut self, object: &'v Object<'t>) -> Vec<&'v ObjectProp<'t>> {
        let (mut names, mut kept) = (HashSet::new(), Vec::new());
        for property in object.properties.iter().rev() {
            if names.insert(property.name.as_str().to_lowercase()) {
                kept.push(property);
            } else {
                self.remark(
                    span(&property.name),
                    "this key comes again below, and only that one counts",
                );
            }
        }
        kept.reverse();
        kept
    }
}

pub fn span(part: &impl Ranged) -> Span {
    Span::new(part.start(), part.end())
}

/// The bracket that opens an object or list, or any other value whole.
pub fn opening(value: &Value) -> Span {
    match value {
        Value::Object(_) | Value::Array(_) => Span::new(value.start(), value.start() + 1),
        _ => span(value),
    }
}

/// The value of an object's key, unless it is null.
pub fn field<'v, 't>(object: &'v Value<'t>, key: &str) -> Option<&'v Value<'t>> {
    let Value::Object(object) = object else { return None };
    let found = object.properties.iter().rfind(|it| it.name.as_str().eq_ignore_ascii_case(key));
    Some(&found?.value).filter(|value| !matches!(value, Value::NullKeyword(_)))
}

/// `[…]`, or `{"$type": …, "$values": […]}`.
pub fn items<'v, 't>(list: &'v Value<'t>) -> Option<&'v [Value<'t>]> {
    match field(list, "$values").unwrap_or(list) {
        Value::Array(array) => Some(&array.elements),
        _ => None,
    }
}

/// A string, number or bool as text, which is how C# gets any of them in a string.
pub fn text<'v>(value: &'v Value) -> Option<Cow<'v, str>> {
    match value {
        Value::StringLit(string) => Some((*string.value).into()),
        Value::NumberLit(number) => Some(number.value.into()),
        Value::BooleanLit(boolean) => Some(boolean.value.to_string().into()),
        _ => None,
    }
}
