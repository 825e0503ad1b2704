//! What a game would know, kept in its absence: the externs, and the answers to calls.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use chinwag::view::{Declared, SymbolKind, Type};
use chinwag::{Call, Error, Story, Value};
use chinwag_syntax::composed;

use crate::typed::{as_typed, parse_value};

/// Each is filed under its question: an extern's name, or a call as a script spells it.
#[derive(Clone, Default)]
pub struct Answers(Arc<BTreeMap<String, Value<'static>>>);

impl Answers {
    /// What has been set or given for a question, unless an edit has since changed its type.
    pub(crate) fn given(&self, story: &Story, question: &str) -> Option<Value<'static>> {
        let value = self.0.get(question)?;
        let declared = declaration(story, question)?;
        declared.admit(value).ok()?;
        let (Type::Set(name), Value::List(items)) = (declared.ty(), value) else {
            return Some(value.clone());
        };
        // As the script will see it: in its enum's order, and with no repeats.
        let named: HashSet<_> = items.iter().filter_map(Value::as_text).map(composed).collect();
        let held = story.linked().variants(name).filter(|it| named.contains(&composed(it)));
        Some(held.map(str::to_owned).collect())
    }

    /// That, or else its stand-in.
    pub(crate) fn get(&self, story: &Story, question: &str) -> Option<Value<'static>> {
        let stand_in = || Some(declaration(story, question)?.value()?.spelled_out()?.into_owned());
        self.given(story, question).or_else(stand_in)
    }

    pub(crate) fn set(&mut self, story: &Story, question: &str, value: Value) -> Result<(), Error> {
        let unknown = || Error::Refused(format!("the story does not ask `{question}`"));
        let declared = declaration(story, question).ok_or_else(unknown)?;
        declared.admit(&value).map_err(|wanted| {
            Error::Refused(format!("`{question}` must be {wanted}, not {}", as_typed(&value)))
        })?;
        Arc::make_mut(&mut self.0).insert(question.into(), value.into_owned());
        Ok(())
    }

    /// Keeps the value, if the command sets an extern.
    pub(crate) fn obey(&mut self, story: &Story, command: Call) {
        if let Some(value) = command.arg(0).filter(|_| is_extern(story, command.name())) {
            Arc::make_mut(&mut self.0).insert(command.name().into(), value.into_owned());
        }
    }

    pub(crate) fn questions(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Each question with its answer as it would be typed, for [`Self::from_typed`].
    pub fn to_typed(&self) -> BTreeMap<String, String> {
        self.0.iter().map(|(question, value)| (question.clone(), as_typed(value))).collect()
    }

    pub fn from_typed(typed: BTreeMap<String, String>) -> Self {
        let read = |(question, typed): (_, String)| (question, parse_value(&typed).into_owned());
        Self(Arc::new(typed.into_iter().map(read).collect()))
    }
}

pub(crate) fn question(story: &Story, call: Call) -> String {
    if is_extern(story, call.name()) { call.name().into() } else { call.to_string() }
}

pub(crate) fn is_extern(story: &Story, name: &str) -> bool {
    story.linked().find_global(SymbolKind::Extern, name).is_some()
}

/// The extern, query or command that a question is put to.
pub(crate) fn declaration<'s>(story: &'s Story, question: &str) -> Option<Declared<'s>> {
    let linked = story.linked();
    let (name, kinds) = match question.split_once('(') {
        Some((name, _)) => (name, &[SymbolKind::Query, SymbolKind::Command][..]),
        None => (question, &[SymbolKind::Extern][..]),
    };
    Some(linked.global(kinds.iter().find_map(|&kind| linked.find_global(kind, name))?))
}
