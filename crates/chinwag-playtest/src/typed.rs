//! Values as a person types them.

use std::mem::replace;

use chinwag::view::Type;
use chinwag::{Call, Error, Value};
use chinwag_verify::testing::read_scalar;

/// Hands a typed value to `take`. If that wants text, then `007` and `true` are text too. If it
/// wants a set or list, then `a, b` is one.
pub fn give_typed<T>(
    typed: &str,
    mut take: impl FnMut(Value) -> Result<T, Error>,
) -> Result<T, Error> {
    let mut first_taken = |readings: [Option<Value>; 3]| {
        let mut refusal = None;
        for value in readings.into_iter().flatten() {
            match take(value) {
                Ok(taken) => return Ok(taken),
                Err(cause) => _ = refusal.get_or_insert(cause),
            }
        }
        Err(refusal.expect("anything can be read as text"))
    };
    let single = [Some(parse_single(typed)), Some(typed.into()), read_plainly(typed)];
    first_taken(single).or_else(|refusal| {
        let items = items_of(enclosed(typed).unwrap_or(typed));
        let Some(items) = items.filter(|_| wants_items(&refusal)) else { return Err(refusal) };
        let as_text = |item| unquoted(item).unwrap_or(item.into());
        first_taken([
            Some(items.iter().map(|item| parse_single(item)).collect()),
            Some(items.iter().copied().map(as_text).collect()),
            items.iter().map(|item| read_plainly(item)).collect(),
        ])
    })
}

/// So that a mistake in a single value is not reported as one in a list.
fn wants_items(refusal: &Error) -> bool {
    refusal.to_string().contains(" must be a list of `")
}

/// What stands within `list(…)` or `set(…)`.
fn enclosed(typed: &str) -> Option<&str> {
    ["list(", "set("].iter().find_map(|open| typed.strip_prefix(open))?.strip_suffix(')')
}

/// The items between the commas, unless one is missing or has an open quote.
fn items_of(typed: &str) -> Option<Vec<&str>> {
    let items = split_values(typed);
    let is_whole = |it: &&str| !it.is_empty() && (!it.starts_with('"') || unquoted(it).is_some());
    items.iter().all(is_whole).then_some(items)
}

/// Splits at each comma, but for those in a `"quoted text"`, a `list(…)` or a `set(…)`.
pub(crate) fn split_values(typed: &str) -> Vec<&str> {
    let (mut values, mut start) = (Vec::new(), 0);
    let (mut is_in_list, mut is_quoted, mut is_escaped, mut is_fresh) = (false, false, false, true);
    for (at, letter) in typed.char_indices() {
        let opens = || matches!(typed[start..at].trim_start(), "list" | "set");
        match letter {
            _ if std::mem::take(&mut is_escaped) => {}
            '\\' if is_quoted => is_escaped = true,
            // Within a word it is a mark for inches, or the like.
            '"' if is_quoted || is_fresh => is_quoted = !is_quoted,
            _ if is_quoted => {}
            '(' if opens() => is_in_list = true,
            ')' => is_in_list = false,
            ',' if !is_in_list => values.push(typed[replace(&mut start, at + 1)..at].trim()),
            _ => {}
        }
        is_fresh = matches!(letter, ',' | '(') || is_fresh && letter.is_whitespace();
    }
    values.extend((!typed.trim().is_empty()).then(|| typed[start..].trim()));
    values
}

/// The zero of each script whose digits a keyboard is likely to type.
const ZEROS: &str = "٠۰߀०০੦૦୦௦౦೦൦๐໐༠၀០０";

/// `yes`, `no`, or a number with a decimal comma or another script's digits.
fn read_plainly(typed: &str) -> Option<Value<'static>> {
    let latin = |letter: char| {
        let digit = |zero| char::from_digit((letter as u32).checked_sub(zero as u32)?, 10);
        match letter {
            '٫' => '.',
            '−' => '-',
            _ => ZEROS.chars().find_map(digit).unwrap_or(letter),
        }
    };
    let word: String = typed.to_lowercase().chars().map(latin).collect();
    match (word.as_str(), word.split_once(',')) {
        ("yes" | "y", _) => Some(true.into()),
        ("no" | "n", _) => Some(false.into()),
        // To some this is one and a half, and to others fifteen hundred.
        (_, Some((whole, fraction))) if fraction.len() == 3 && whole != "0" => None,
        _ => read_scalar(&word.replace(',', ".")),
    }
}

/// `true`, `false`, a number, `"quoted text"`, or else the text as it stands.
fn parse_single(typed: &str) -> Value<'_> {
    read_scalar(typed).or_else(|| unquoted(typed)).unwrap_or(typed.into())
}

fn unquoted(typed: &str) -> Option<Value<'static>> {
    serde_json::from_str::<String>(typed).ok().map(Value::from)
}

/// Reads what [`as_typed`] writes.
pub(crate) fn parse_value(typed: &str) -> Value<'_> {
    match enclosed(typed).and_then(items_of) {
        Some(items) => items.into_iter().map(parse_single).collect(),
        None => parse_single(typed),
    }
}

/// A value as it would be typed.
pub fn as_typed(value: &Value) -> String {
    match value {
        Value::Text(text) => serde_json::Value::from(&**text).to_string(),
        Value::List(items) => {
            format!("list({})", Vec::from_iter(items.iter().map(as_typed)).join(", "))
        }
        Value::Bool(_) | Value::Int(_) | Value::Float(_) => value.to_string(),
    }
}

/// The answers to a call, if they are few enough to list.
pub fn answers_to(call: Call) -> Vec<String> {
    match call.returns().map(Type::named) {
        Some(Type::Bool) => vec!["yes".into(), "no".into()],
        Some(Type::Enum(_)) => call.variants().map(str::to_owned).collect(),
        _ => Vec::new(),
    }
}
