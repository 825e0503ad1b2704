//! Gives a test the names that a rename has left.

use chinwag::Value;
use chinwag_syntax::speaker_spelling;

use super::file::{Input, Output, Pick, Row, Test};
use super::run::assignment;
use super::spelling::*;

/// What a name in a test is of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Named {
    /// The module, section or statement at which a talk starts.
    Place,
    /// The statement that is picked.
    Choice,
    Variable,
    Speaker,
    /// A command, query or extern.
    Call,
    /// A text, which may be a speaker, a variant or a section.
    Value,
}

type Heir<'h> = &'h dyn Fn(Named, &str) -> Option<String>;

impl Test {
    /// The file with each name that has an heir replaced. All else stays byte for byte.
    pub fn respelled(&self, heir: Heir) -> String {
        let lines = self.file.text.split_inclusive('\n').zip(&self.rows);
        let respell = |(line, row): (&str, &Row)| {
            let old = line.trim_start_matches('\u{feff}').trim();
            respelled(old, row, heir).map_or_else(|| line.into(), |new| line.replacen(old, &new, 1))
        };
        lines.map(respell).collect()
    }
}

pub(super) fn respelled(text: &str, row: &Row, heir: Heir) -> Option<String> {
    let named = |verb: &str, kind, name| Some(format!("{verb} {}", spell_name(&heir(kind, name)?)));
    let value = |value: &Value| inherited(value, heir);
    let assigned =
        |verb, name: &str, old: &Value<'static>| match (heir(Named::Variable, name), value(old)) {
            (None, None) => None,
            (new, held) => {
                Some(assignment(verb, new.as_deref().unwrap_or(name), held.as_ref().unwrap_or(old)))
            }
        };
    match row {
        Row::Input(Input::Npc(name)) => named("npc", Named::Speaker, name),
        Row::Input(Input::Player(name)) => named("player", Named::Speaker, name),
        Row::Input(Input::Talk(at)) => named("talk", Named::Place, at),
        Row::Input(Input::Set(name, old)) => assigned("set", name, old),
        Row::Input(Input::Expect(name, old)) => assigned("expect", name, old),
        Row::Input(Input::Pick(Pick { text, name: Some(name), item })) => {
            let (place, turn) = name.split_at(name.rfind('*').unwrap_or(name.len()));
            let (new, held) = (heir(Named::Choice, place), item.as_ref().and_then(value));
            let name = [new.as_deref().unwrap_or(place), turn].concat();
            (new.is_some() || held.is_some())
                .then(|| spell_pick(text, &name, held.as_ref().or(item.as_ref())))
        }
        Row::Output(Output::Line) => {
            let (written, rest) = text.split_at(quoted_len(text).or(text.find(':'))?);
            let new = heir(Named::Speaker, &read_name(written).unwrap_or(written.into()))?;
            Some(if speaker_spelling(&new) == new { new } else { quoted(&new) } + rest)
        }
        Row::Output(Output::Call(call, answer)) => {
            let (verb, rest) = call.split_once(char::is_whitespace)?;
            let (name, mut args) = rest.trim_start().split_once('(')?;
            let mut new = format!("{verb} {}(", heir(Named::Call, name).unwrap_or(name.into()));
            while let Some(at) = args.find('"') {
                let (written, rest) = args[at..].split_at(quoted_len(&args[at..])?);
                let held = heir(Named::Value, &read_name(written)?).map(|it| quoted(&it));
                new.extend([&args[..at], held.as_deref().unwrap_or(written)]);
                args = rest;
            }
            let answer =
                answer.as_ref().and_then(value).map(|it| format!(" -> {}", spell_value(&it)));
            Some(new + args + answer.as_deref().unwrap_or(&text[call.len()..]))
        }
        // A `load` row is an old save, and follows `[was]` as any other does.
        Row::Idle | Row::Input(_) | Row::Output(_) => None,
    }
}

/// A text's heir, or a list in which some item has one.
fn inherited(value: &Value, heir: Heir) -> Option<Value<'static>> {
    let Some(items) = value.as_list() else {
        return heir(Named::Value, value.as_text()?).map(Value::from);
    };
    let heirs = Vec::from_iter(items.iter().map(|item| inherited(item, heir)));
    let or_old = |(new, old): (Option<_>, &Value)| new.unwrap_or_else(|| old.clone().into_owned());
    heirs.iter().any(Option::is_some).then(|| heirs.into_iter().zip(items).map(or_old).collect())
}
