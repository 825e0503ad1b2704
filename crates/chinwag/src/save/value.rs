//! A value as a save holds it: bare in JSON, and tagged in bytes.

use std::cell::Cell;
use std::fmt;
use std::marker::PhantomData;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::schema::{Arguments, Name};
use crate::state::Context;
use crate::value::{Applied, Inset, Joined, Noted, Shared, Val};
use crate::view::{Linked, Source};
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
    /// A phrase that has been given values, each under its parameter's name.
    Applied {
        phrase: String,
        text: String,
        given: Arguments<'a>,
    },
    /// A text that was joined. Each part lists where a stretch of it starts, its length, what it was
    /// made from, its [`wording`], and then the key and the value of all that went into that.
    Joined {
        text: String,
        parts: Vec<Saved<'a>>,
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
        given: Arguments<'a>,
    },
    Joined {
        text: String,
        #[serde(borrow)]
        parts: Vec<Saved<'a>>,
    },
}

#[derive(Serialize)]
#[serde(remote = "Saved", untagged)]
enum Bare<'a> {
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(Name<'a>),
    Phrase { phrase: String, text: String },
    List(Vec<Saved<'a>>),
    Applied { phrase: String, text: String, given: Arguments<'a> },
    Joined { text: String, parts: Vec<Saved<'a>> },
}

/// Reads a bare value by its shape. Trying each variant in turn would take exponential time.
struct ByShape<'a>(PhantomData<Saved<'a>>);

#[derive(Deserialize)]
struct BareText<'a> {
    phrase: Option<String>,
    text: String,
    #[serde(borrow, default)]
    given: Arguments<'a>,
    #[serde(borrow, default)]
    parts: Vec<Saved<'a>>,
}

impl<'de: 'a, 'a> Visitor<'de> for ByShape<'a> {
    type Value = Saved<'a>;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a value")
    }

    fn visit_bool<E>(self, value: bool) -> Result<Saved<'a>, E> {
        Ok(Saved::Bool(value))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Saved<'a>, E> {
        Ok(Saved::Int(value))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Saved<'a>, E> {
        Ok(value.try_into().map_or(Saved::Float(value as f64), Saved::Int))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Saved<'a>, E> {
        Ok(Saved::Float(value))
    }

    fn visit_str<E>(self, text: &str) -> Result<Saved<'a>, E> {
        Ok(Saved::Text(text.to_owned().into()))
    }

    fn visit_seq<S: SeqAccess<'de>>(self, items: S) -> Result<Saved<'a>, S::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(items)).map(Saved::List)
    }

    fn visit_map<M: MapAccess<'de>>(self, fields: M) -> Result<Saved<'a>, M::Error> {
        let BareText { phrase, text, given, parts } =
            BareText::deserialize(MapAccessDeserializer::new(fields))?;
        Ok(match phrase {
            Some(phrase) => Saved::of_phrase(phrase, text, given),
            None => Saved::Joined { text, parts },
        })
    }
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
        let value = if depth > 2 * Applied::MAX_DEPTH + Joined::MAX_DEPTH + 2 {
            Err(serde::de::Error::custom("its values nest too deep"))
        } else if input.is_human_readable() {
            input.deserialize_any(ByShape(PhantomData))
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
    if let Some(Joined { text, insets, .. }) = value.as_joined() {
        let parts = insets.iter().map(|it| saved_inset(world, it)).collect();
        return Saved::Joined { text: text.clone(), parts };
    }
    let Some((phrase, args)) = value.as_phrase() else {
        return Saved::List(story.items(value).iter().map(|it| saved(world, it)).collect());
    };
    let source = Source::Phrase(story.at(phrase));
    let text = world.evaluate(source, &Context::nobody(), |eval, _| eval.plain(value.clone()));
    let text = text.map(|text| story.text(&text).to_owned()).unwrap_or_default();
    let given = story.at(phrase).parameters().zip(args);
    let given = given.map(|((name, _), arg)| (name.into(), saved(world, arg)));
    Saved::of_phrase(story.place_name(phrase), text, given.collect())
}

/// A hash of the phrases whose values an inset has noted, which fit no other wording.
pub(super) fn wording(story: &Linked, value: &Val, noted: &[Noted]) -> u32 {
    let values = noted.iter().map(|it| &it.value).chain([value]).filter(|_| !noted.is_empty());
    let items = values.flat_map(|it| it.as_list().unwrap_or(std::slice::from_ref(it)));
    let texts = items.filter_map(|it| Some(story.at(it.as_phrase()?.0).text()));
    texts.filter(|it| it.plain().is_none()).fold(0, |sum, it| sum.wrapping_add(it.fingerprint()))
}

fn saved_inset<'a>(world: &'a World, Inset { at, value, noted, .. }: &Inset) -> Saved<'a> {
    let number = |number: u32| Saved::Int(number.into());
    let mut cells = vec![number(at.start), number(at.len), saved(world, value)];
    cells.push(number(wording(world.story.linked(), value, noted)));
    for noted in noted.iter() {
        cells.push(number(noted.key));
        cells.push(saved(world, &noted.value));
    }
    Saved::List(cells)
}

impl<'a> Saved<'a> {
    fn of_phrase(phrase: String, text: String, given: Arguments<'a>) -> Self {
        if given.is_empty() {
            Self::Phrase { phrase, text }
        } else {
            Self::Applied { phrase, text, given }
        }
    }

    pub fn holds_joined(&self) -> bool {
        match self {
            Self::Applied { given, .. } => given.iter().any(|it| it.1.holds_joined()),
            other => matches!(other, Self::Joined { .. }),
        }
    }

    /// For a note, in which a long list would drown the rest.
    pub fn spelled(&self) -> String {
        match self {
            Self::List(items) if items.len() > 5 => format!("a list of {} items", items.len()),
            _ => self.plain().spelled().to_string(),
        }
    }

    /// The value, with a phrase as the text that it had.
    pub fn plain(&'a self) -> Value<'a> {
        match self {
            Self::Bool(value) => (*value).into(),
            Self::Int(value) => (*value).into(),
            Self::Float(value) => (*value).into(),
            Self::Text(text) => (*text.0).into(),
            Self::Phrase { text, .. } | Self::Applied { text, .. } | Self::Joined { text, .. } => {
                text.as_str().into()
            }
            Self::List(items) => items.iter().map(Self::plain).collect(),
        }
    }
}
