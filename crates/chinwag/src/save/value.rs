//! A value as a save holds it: bare in JSON, and tagged in bytes.

use std::cell::Cell;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::finder::Finder;
use super::schema::Name;
use crate::state::Context;
use crate::value::{Applied, Shared, Val};
use crate::view::{Source, Type};
use crate::{Value, World};

#[derive(Clone, Debug)]
pub(super) enum Saved<'a> {
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(Name<'a>),
    /// Named like a statement. Its text stands in if the phrase is deleted.
    Phrase {
        phrase: String,
        text: String,
    },
    /// A set is the list of its variants.
    List(Vec<Saved<'a>>),
    /// A phrase that has been given values.
    Applied {
        phrase: String,
        text: String,
        given: Vec<Saved<'a>>,
    },
}

/// Bytes know a variant by its place, so add one only at the end.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Saved")]
enum Tagged<'a> {
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(#[serde(borrow)] Name<'a>),
    Phrase {
        phrase: String,
        text: String,
    },
    List(#[serde(borrow)] Vec<Saved<'a>>),
    Applied {
        phrase: String,
        text: String,
        #[serde(borrow)]
        given: Vec<Saved<'a>>,
    },
}

/// The first variant that fits is taken.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Saved", untagged)]
enum Bare<'a> {
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(#[serde(borrow)] Name<'a>),
    List(#[serde(borrow)] Vec<Saved<'a>>),
    Applied {
        phrase: String,
        text: String,
        #[serde(borrow)]
        given: Vec<Saved<'a>>,
    },
    Phrase {
        phrase: String,
        text: String,
    },
}

impl Serialize for Saved<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        if out.is_human_readable() {
            Bare::serialize(self, out)
        } else {
            Tagged::serialize(self, out)
        }
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for Saved<'a> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        // Postcard has no limit of its own, and a forged save must not overflow the stack.
        thread_local!(static DEPTH: Cell<u32> = const { Cell::new(0) });
        let depth = DEPTH.replace(DEPTH.get() + 1);
        let value = if depth > 2 * Applied::MAX_DEPTH + 2 {
            Err(serde::de::Error::custom("its values nest too deep"))
        } else if input.is_human_readable() {
            Bare::deserialize(input)
        } else {
            Tagged::deserialize(input)
        };
        DEPTH.set(depth);
        value
    }
}

#[inline]
pub(super) fn saved<'a>(world: &'a World, value: &Val) -> Saved<'a> {
    let story = world.story.linked();
    match *value {
        Val::Bool(value) => Saved::Bool(value),
        Val::Int(value) => Saved::Int(value),
        Val::Float(value) => Saved::Float(value),
        Val::Literal { module, text } => Saved::Text(story.pooled(module, text).into()),
        Val::Section(pos) => Saved::Text(story.section_name(pos).into()),
        _ if let Some(Shared::Text(text)) = value.shared() => Saved::Text(text.clone().into()),
        Val::Phrase(_) | Val::Set { .. } | Val::Shared(_) => saved_compound(world, value),
    }
}

fn saved_compound<'a>(world: &'a World, value: &Val) -> Saved<'a> {
    let story = world.story.linked();
    let all = |values: &[Val]| values.iter().map(|it| saved(world, it)).collect();
    let Some((phrase, args)) = value.as_phrase() else {
        return Saved::List(all(&story.items(value)));
    };
    let source = Source::Phrase(story.at(phrase));
    let text = world.evaluate(source, &Context::nobody(), |eval, _| eval.plain(value.clone()));
    let text = text.map(|text| story.text(&text).to_owned()).unwrap_or_default();
    match (story.place_name(phrase), args) {
        (phrase, []) => Saved::Phrase { phrase, text },
        (phrase, args) => Saved::Applied { phrase, text, given: all(args) },
    }
}

impl<'a> Saved<'a> {
    /// The value, with a phrase as the text that it had.
    pub fn plain(&'a self) -> Value<'a> {
        match self {
            Self::Bool(value) => (*value).into(),
            Self::Int(value) => (*value).into(),
            Self::Float(value) => (*value).into(),
            Self::Text(text) => (*text.0).into(),
            Self::Phrase { text, .. } | Self::Applied { text, .. } => text.as_str().into(),
            Self::List(items) => items.iter().map(Self::plain).collect(),
        }
    }
}

impl Finder<'_> {
    /// A saved value as one of a type, under today's names. The error says what would fit.
    pub fn value(&self, saved: &Saved, ty: Type) -> Result<Val, String> {
        let found = match (saved, ty) {
            (Saved::List(items), _) if let Some(item) = ty.item() => {
                return self.story.collect(&mut items.iter().map(|it| self.value(it, item)), ty);
            }
            (Saved::Phrase { phrase, .. }, _) => self.phrase(phrase, &[]),
            (Saved::Applied { phrase, given, .. }, _) => self.phrase(phrase, given),
            (Saved::Text(name), Type::Section) => match self.section(&name.0) {
                Some(section) if section.is_plain_section() => {
                    return Ok(Val::Section(section.pos));
                }
                _ => None,
            },
            (Saved::Text(name), Type::Speaker) => {
                self.story.renamed_character(&name.0).map(Val::text)
            }
            (Saved::Text(name), Type::Enum(of)) => {
                self.story.renamed_variant(of, &name.0).map(Val::text)
            }
            _ => None,
        };
        self.story.admit(found.unwrap_or_else(|| saved.plain().into()), ty)
    }

    /// A value that went into a text, whose type is not known.
    pub fn noted(&self, saved: &Saved) -> Option<Val> {
        let is_list = matches!(saved, Saved::List(_));
        self.value(saved, if is_list { Type::Any.list()? } else { Type::Any }).ok()
    }

    /// A phrase, if it is still there and takes these values.
    fn phrase(&self, name: &str, given: &[Saved]) -> Option<Val> {
        let phrase = self.named(name).filter(|it| it.is_phrase())?;
        let types = Vec::from_iter(phrase.parameters().map(|(_, ty)| ty));
        let args = given.iter().zip(&types).map(|(arg, &ty)| self.value(arg, ty).ok());
        match args.collect::<Option<Vec<_>>>().filter(|_| types.len() == given.len())? {
            args if args.is_empty() => Some(Val::Phrase(phrase.pos)),
            args => Applied::new(phrase.pos, args).map(Val::from),
        }
    }
}
