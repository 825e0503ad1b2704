//! A row's code, in the pieces that can be changed apart.

use std::fmt;

use chinwag_syntax::{AttributeKind, Source, is_break, parse};

use super::{Refusal, refuse};
use crate::Script;
use crate::row::RowRef;

/// The kinds of attribute, in the order in which new ones are placed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Field {
    Pool,
    Each,
    If,
    Needs,
    Once,
    Priority,
    Cooldown,
    Weight,
    Other,
    Id,
    Over,
}

/// Put together, they are the row to the byte.
#[derive(Default)]
pub(super) struct Parts {
    /// What comes before the words: `Maud: `, `* `.
    pub lead: String,
    /// The words, or all the code of a row that has none.
    pub body: String,
    /// A choice's ` -> target`.
    pub link: String,
    /// Each with the blanks before it.
    attributes: Vec<(Field, String)>,
}

impl Parts {
    pub fn of(row: RowRef) -> Self {
        let (text, head) = (row.script.text(), row.head());
        let body = row.words().map_or(head.clone(), |(_, words)| words);
        let mut done = head.end;
        let attributes = row.attributes().iter().map(|attribute| {
            let field = match attribute.kind {
                AttributeKind::For { .. } => Field::Each,
                AttributeKind::If(_) => Field::If,
                AttributeKind::Needs(_) => Field::Needs,
                AttributeKind::Once { .. } => Field::Once,
                AttributeKind::In(_) => Field::Pool,
                AttributeKind::Priority(_) => Field::Priority,
                AttributeKind::Cooldown(_) => Field::Cooldown,
                AttributeKind::Weight(_) => Field::Weight,
                AttributeKind::Id(_) => Field::Id,
                AttributeKind::Over(_) => Field::Over,
                _ => Field::Other,
            };
            let start = std::mem::replace(&mut done, attribute.span.end as usize);
            (field, text[start..done].to_owned())
        });
        Self {
            lead: text[head.start..body.start].to_owned(),
            link: text[body.end..head.end].to_owned(),
            body: text[body].to_owned(),
            attributes: attributes.collect(),
        }
    }

    /// Sets what stands in an attribute's brackets, or takes the attribute away.
    pub fn set(&mut self, field: Field, inside: Option<&str>) {
        let old = self.attributes.iter().position(|&(kind, _)| kind == field);
        match (old, inside) {
            (Some(old), None) => _ = self.attributes.remove(old),
            (Some(old), Some(inside)) => self.attributes[old].1 = format!(" [{inside}]"),
            (None, Some(inside)) => self.add(field, inside),
            (None, None) => {}
        }
    }

    /// Whether two rows differ at most in their ids, and in their words if they have any.
    pub fn is_like(&self, other: &Self, has_words: bool) -> bool {
        let gist = |it: &Self| {
            let marks = it.attributes.iter().filter(|(field, _)| *field != Field::Id);
            let marks = marks.map(|(_, mark)| mark.as_str());
            let body = if has_words { "" } else { &it.body };
            Vec::from_iter(
                [&*it.lead, body, &it.link].into_iter().chain(marks).map(|it| it.trim().to_owned()),
            )
        };
        gist(self) == gist(other)
    }

    pub fn set_condition(&mut self, condition: Option<&str>) {
        self.set(Field::If, condition.map(|condition| format!("if {condition}")).as_deref());
    }

    pub fn set_pools(&mut self, pools: &[String]) {
        self.attributes.retain(|(field, _)| *field != Field::Pool);
        pools.iter().for_each(|pool| self.add(Field::Pool, &format!("in {pool}")));
    }

    /// Sets `[#key]` or `[#key: value]`, given what stands in its brackets.
    pub fn set_datum(&mut self, inside: &str) {
        self.remove_datum(datum_key(inside).unwrap_or_default());
        self.add(Field::Other, inside);
    }

    pub fn remove_datum(&mut self, key: &str) {
        self.attributes.retain(|(_, old)| datum_key(old) != Some(key));
    }

    fn add(&mut self, field: Field, inside: &str) {
        let later = self.attributes.iter().position(|&(kind, _)| kind > field);
        self.attributes
            .insert(later.unwrap_or(self.attributes.len()), (field, format!(" [{inside}]")));
    }
}

impl fmt::Display for Parts {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}{}{}", self.lead, self.body, self.link)?;
        self.attributes.iter().try_for_each(|(_, attribute)| out.write_str(attribute))
    }
}

fn datum_key(code: &str) -> Option<&str> {
    let code = code.trim_start().trim_start_matches('[').trim_start().strip_prefix('#')?;
    code.split([':', ']']).next().map(str::trim)
}

/// The start of a line, for a speaker as it is written.
pub(super) fn lead(speaker: Option<&str>, direction: Option<&str>) -> String {
    let direction = direction.map(|words| format!("({words})"));
    Vec::from_iter(speaker.into_iter().chain(direction.as_deref())).join(" ") + ": "
}

/// What follows the target of a `reword` that gives a row some words.
pub(super) fn rewording(is_piece: bool, words: &str) -> String {
    [if is_piece { "+" } else { ": " }, words].concat()
}

/// Reads code as a row that stands alone. `None` if it is blank or a comment.
pub(super) fn read<T>(code: &str, look: impl FnOnce(RowRef) -> T) -> Option<T> {
    let (source, tree) = (Source::new("", code), parse(code));
    RowRef::all(Script { source: &source, tree: &tree }).next().map(look)
}

/// Typed code, with nothing in it that could start another row.
pub(super) fn one_row(typed: &str) -> String {
    let lines = typed
        .split(|c| matches!(c, '\r' | '\n') || is_break(c))
        .map(str::trim)
        .filter(|line| !line.is_empty());
    lines.collect::<Vec<_>>().join(" ")
}

/// A typed condition that is sure to stay within its brackets. A blank one is none.
pub(super) fn condition(typed: Option<&str>) -> Result<Option<String>, Refusal> {
    let Some(typed) = typed.map(one_row).filter(|typed| !typed.is_empty()) else { return Ok(None) };
    let code = format!("* x [if {typed}]");
    if let Some(error) = parse(&code).errors.first() {
        return Err(Refusal::because(&error.message, error.help.as_deref()));
    }
    match read(&code, |row| row.condition() == Some(&typed)) {
        Some(true) => Ok(Some(typed)),
        _ => refuse!("`{typed}` is not one condition."),
    }
}

/// What was typed to follow `for`, likewise.
pub(super) fn each(typed: Option<&str>) -> Result<Option<String>, Refusal> {
    let Some(typed) = typed.map(one_row).filter(|typed| !typed.is_empty()) else { return Ok(None) };
    let code = format!("return [for {typed}]");
    if let Some(error) = parse(&code).errors.first() {
        return Err(Refusal::because(&error.message, Some("write it as in `item in bag`")));
    }
    match read(&code, |row| row.each() == Some(&typed)) {
        Some(true) => Ok(Some(typed)),
        _ => refuse!("`{typed}` is not one item and its list, as in `item in bag`."),
    }
}
