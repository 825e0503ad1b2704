//! How events and values are written in a test. Each fills one row, whatever its text holds.

use std::fmt::Write;

use chinwag::view::forms;
use chinwag::{Call, Data, Line, Markup, Passage, Value};
use chinwag_syntax::speaker_spelling;

/// Text with a backslash before each letter that `is_special`, given all from there on.
fn escape(text: &str, is_special: impl Fn(&str) -> bool) -> String {
    let mut out = String::with_capacity(text.len());
    for (at, letter) in text.char_indices() {
        let is_unseen = letter.is_control() || "\u{2028}\u{2029}\u{feff}".contains(letter);
        match letter {
            '\n' => out.push_str("\\n"),
            _ if is_unseen => out.extend(letter.escape_unicode()),
            _ if letter == '\\' || is_special(&text[at..]) => out.extend(['\\', letter]),
            _ => out.push(letter),
        }
    }
    out
}

/// Blanks around a row do not count, so one at either end of a text is spelled out.
fn keep_blanks(mut text: String) -> String {
    if let Some(last) = text.chars().next_back().filter(|last| last.is_whitespace()) {
        text.pop();
        text.extend(last.escape_unicode());
    }
    if let Some(first) = text.chars().next().filter(|first| first.is_whitespace()) {
        text.replace_range(..first.len_utf8(), &first.escape_unicode().to_string());
    }
    text
}

pub(super) fn unescape(mut written: &str) -> Option<String> {
    let mut text = String::new();
    while let Some((plain, rest)) = written.split_once('\\') {
        let first = rest.chars().next()?;
        let (letter, rest) = match rest.strip_prefix("u{") {
            Some(code) => {
                let (code, rest) = code.split_once('}')?;
                (char::from_u32(u32::from_str_radix(code, 16).ok()?)?, rest)
            }
            None if first == 'n' => ('\n', &rest[1..]),
            None if first.is_ascii_punctuation() => (first, &rest[1..]),
            None => return None,
        };
        text.push_str(plain);
        text.push(letter);
        written = rest;
    }
    Some(text + written)
}

pub(super) fn quoted(text: &str) -> String {
    format!("\"{}\"", escape(text, |rest| rest.starts_with('"')))
}

/// The length of the quoted text at the start, with its quotes.
pub(super) fn quoted_len(written: &str) -> Option<usize> {
    let mut letters = written.strip_prefix('"')?.char_indices();
    loop {
        match letters.next()? {
            (at, '"') => return Some(at + 2),
            (_, '\\') => _ = letters.next(),
            _ => {}
        }
    }
}

fn is_bare(name: &str) -> bool {
    let is_plain = |letter: char| letter.is_alphanumeric() || "_-./:@|".contains(letter);
    !name.is_empty() && !name.contains("//") && name.chars().all(is_plain)
}

pub(super) fn spell_name(name: &str) -> String {
    if is_bare(name) { name.to_owned() } else { quoted(name) }
}

pub(super) fn read_name(written: &str) -> Option<String> {
    match quoted_len(written) {
        Some(len) if len == written.len() => unescape(&written[1..len - 1]),
        _ => is_bare(written).then(|| written.to_owned()),
    }
}

/// `true`, `false` or a finite number.
pub fn read_scalar(written: &str) -> Option<Value<'static>> {
    let float = || written.parse().ok().filter(|float: &f64| float.is_finite());
    (written.parse().ok().map(Value::Bool))
        .or_else(|| written.parse().ok().map(Value::Int))
        .or_else(|| float().map(Value::Float))
}

/// `true`, `false`, a number, `"quoted text"`, a single word, or `list(…)` or `set(…)` of those.
pub(super) fn read_value(written: &str) -> Option<Value<'static>> {
    match ["list(", "set("].iter().find_map(|open| written.strip_prefix(open)) {
        Some(items) => read_items(items.strip_suffix(')')?.trim()),
        None => read_single(written),
    }
}

fn read_single(written: &str) -> Option<Value<'static>> {
    read_scalar(written).or_else(|| read_name(written).map(Value::from))
}

fn read_items(mut written: &str) -> Option<Value<'static>> {
    let mut items = Vec::new();
    while !written.is_empty() {
        let len = quoted_len(written).or(written.find(',')).unwrap_or(written.len());
        let (item, rest) = written.split_at(len);
        items.push(read_single(item.trim_end())?);
        written = match rest.trim_start() {
            "" => "",
            rest => rest.strip_prefix(',')?.trim_start(),
        };
    }
    Some(items.into())
}

/// Whether a value is the one that a test states.
pub(super) fn is_as_stated(value: &Value, stated: &Value) -> bool {
    match (value, stated) {
        (Value::Text(a), Value::Text(b)) => forms::same(a, b),
        (Value::List(a), Value::List(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_as_stated(a, b))
        }
        (Value::Float(_), _) | (_, Value::Float(_)) => value.as_float() == stated.as_float(),
        _ => value == stated,
    }
}

/// A value as a test writes it. Its type and every digit are kept.
pub(super) fn spell_value(value: &Value) -> String {
    match value {
        Value::Text(text) => quoted(text),
        Value::Float(float) => format!("{float:?}"),
        Value::Bool(_) | Value::Int(_) => value.to_string(),
        Value::List(items) => {
            format!("list({})", Vec::from_iter(items.iter().map(spell_value)).join(", "))
        }
    }
}

/// The text of a line or choice, with its tags.
pub(super) fn spell_text(passage: &Passage) -> String {
    let is_special = |rest: &str| match rest.split_at_checked(1) {
        Some(("<", rest)) => rest.starts_with(|next: char| next.is_alphabetic() || next == '/'),
        Some(("[", rest)) => {
            let inside = &rest[..rest.find(['[', ']']).unwrap_or(rest.len())];
            inside.starts_with('#') || inside.contains('@') || inside == "disabled"
        }
        _ => false,
    };
    let text = passage.text();
    let (mut out, mut written, mut open) = (String::new(), 0, Vec::<Markup>::new());
    let mut write_up_to = |out: &mut String, end: usize| {
        *out += &escape(text.get(written..end).unwrap_or_default(), is_special);
        written = written.max(end);
    };
    for tag in passage.markup().map(Some).chain([None]) {
        let start = tag.as_ref().map_or(text.len(), |tag| tag.range.start);
        while let Some(outer) = open.pop_if(|outer| outer.range.end <= start) {
            write_up_to(&mut out, outer.range.end);
            _ = write!(out, "</{}>", outer.name);
        }
        write_up_to(&mut out, start);
        let Some(tag) = tag else { break };
        _ = write!(out, "<{}", tag.name);
        out.extend(tag.value.iter().map(|value| format!(" {}", spell_value(value))));
        let pairs = tag.attributes.iter();
        out.extend(pairs.map(|(key, value)| format!(" {key}={}", spell_value(&value))));
        out += if tag.range.is_empty() { "/>" } else { ">" };
        open.extend(Some(tag).filter(|tag| !tag.range.is_empty()));
    }
    keep_blanks(out)
}

pub(super) fn spell_data(data: Data) -> String {
    let spell = |(key, value)| match value {
        Value::Bool(true) => format!(" [#{key}]"),
        Value::Bool(_) | Value::Int(_) | Value::Float(_) | Value::Text(_) | Value::List(_) => {
            format!(" [#{key}: {}]", spell_value(&value))
        }
    };
    data.iter().map(spell).collect()
}

pub(super) fn spell_line(line: &Line) -> String {
    let spell =
        |name: &str| if speaker_spelling(name) == name { name.into() } else { quoted(name) };
    let speaker = line.character().map(spell).unwrap_or_default();
    if line.continues() {
        // A line that is run into has a speaker of its own.
        let lead = if line.statement().continues() { String::new() } else { speaker + ":" };
        let text = spell_text(line);
        // After the `+`, a first blank is inside the row, and so counts as it is.
        let after_blank = text.strip_prefix("\\u{20}").filter(|rest| !rest.is_empty());
        let text = after_blank.map_or(text.clone(), |rest| format!(" {rest}"));
        return format!("{lead}+{text}{}", spell_data(line.data()));
    }
    format!("{speaker}: {}{}", spell_text(line), spell_data(line.data())).trim_end().into()
}

/// `verb` is `do` or `ask`.
pub(super) fn spell_call(verb: &str, call: Call) -> String {
    let args: Vec<_> = call.args().map(|arg| spell_value(&arg)).collect();
    format!("{verb} {}({})", call.name(), args.join(", "))
}

/// A row up to the closing bracket of its call, and the rest.
pub(super) fn split_call(row: &str) -> Option<(&str, &str)> {
    let (mut at, mut depth) = (0, 0);
    loop {
        at += row[at..].find(['"', '(', ')'])?;
        match row.as_bytes()[at] {
            b')' if depth <= 1 => return Some(row.split_at(at + 1)),
            b')' => depth -= 1,
            b'(' => depth += 1,
            _ => at += quoted_len(&row[at..])? - 1,
        }
        at += 1;
    }
}

/// Stands between the place of a picked choice and its item.
pub(super) const BEFORE_ITEM: &str = " for ";

/// `text` is spelled already, and `place` is `instance@id`.
pub(super) fn spell_pick(text: &str, place: &str, item: Option<&Value>) -> String {
    let mut name = escape(place, |_| false);
    name.extend(item.map(|item| [BEFORE_ITEM, &spell_value(item)].concat()));
    format!("> {text} [{}]", name.replace('[', "\\u{5b}").replace(']', "\\u{5d}"))
}

pub(super) fn spell_fault(message: &str) -> String {
    format!("fault {}", keep_blanks(escape(message, |_| false)))
}
