//! The binary deck, version 1.0: little-endian lengths and counts, with no padding.

use std::borrow::Cow;
use std::fmt::{self, Display};

/// `d3`, then the version.
pub const SIGNATURE: &[u8] = b"d3\x01\x00";

/// The fewest bytes that each can take, which bounds a count before anything is allocated.
const SMALLEST_CARD: usize = 24;
const SMALLEST_ANSWER: usize = 20;
const SMALLEST_WORDING: usize = 8;
/// A message quotes no more of a name than this.
const LONGEST_QUOTE: usize = 60;

pub struct Deck<'a> {
    pub id: Cow<'a, str>,
    pub user_data: Cow<'a, str>,
    pub cards: Vec<Card<'a>>,
}

pub struct Card<'a> {
    pub spot: Spot,
    pub id: Cow<'a, str>,
    pub set: Cow<'a, str>,
    pub clear: Cow<'a, str>,
    pub user_data: Cow<'a, str>,
    pub text: Vec<Wording<'a>>,
    pub answers: Vec<Answer<'a>>,
}

pub struct Answer<'a> {
    pub spot: Spot,
    pub target: Cow<'a, str>,
    pub needed: Cow<'a, str>,
    pub forbidden: Cow<'a, str>,
    pub user_data: Cow<'a, str>,
    pub text: Vec<Wording<'a>>,
}

pub struct Wording<'a> {
    pub language: Cow<'a, str>,
    pub words: Cow<'a, str>,
}

/// A place in a deck, as a message names it.
#[derive(Clone, Default)]
pub struct Spot {
    pub byte: usize,
    /// The card's number, from 1, and its id once that is read.
    card: Option<(usize, String)>,
    answer: Option<usize>,
}

impl Display for Spot {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match &self.card {
            Some((number, id)) if id.is_empty() => write!(out, "card {number}, ")?,
            Some((_, id)) => write!(out, "card {id}, ")?,
            None => {}
        }
        self.answer.iter().try_for_each(|number| write!(out, "answer {number}, "))?;
        write!(out, "byte {}", self.byte)
    }
}

/// Something to tell about a place.
pub type Remark = (Spot, String);

/// A name from a deck, fit for a message.
pub fn quoted(name: &str) -> String {
    format!("`{}`", String::from_iter(name.chars().take(LONGEST_QUOTE)).escape_debug())
}

pub fn tags_in(list: &str) -> impl Iterator<Item = &str> {
    list.split(|c: char| c == ',' || c.is_whitespace()).filter(|tag| !tag.is_empty())
}

impl<'a> Deck<'a> {
    pub fn read(bytes: &'a [u8], warnings: &mut Vec<Remark>) -> Result<Self, Remark> {
        let mut reader = Reader { bytes, spot: Spot::default(), warnings };
        match *bytes {
            _ if bytes.starts_with(SIGNATURE) => reader.spot.byte = SIGNATURE.len(),
            [b'd', b'3', major @ ..9, minor, ..] => {
                let cause = format!("this deck is version {major}.{minor}, and only 1.0 is read");
                return Err(reader.remark(cause));
            }
            _ => {
                let cause = "this is not a binary DialogTree deck, which opens with the bytes \
                    64 33 01 00; decks in XML or JSON and d3 scripts in text are not read";
                return Err(reader.remark(cause));
            }
        }
        let (id, user_data) = (reader.string("deck's id")?, reader.string("user data")?);
        let cards = reader.list("cards", SMALLEST_CARD, Reader::card)?;
        reader.spot = Spot { byte: reader.spot.byte, ..Spot::default() };
        if cards.is_empty() {
            return Err(reader.remark("this deck has no cards"));
        }
        if reader.left() > 0 {
            reader.warn("the file goes on after its last card, and the rest is left out".into());
        }
        Ok(Self { id, user_data, cards })
    }

    /// The start of each card and answer.
    pub fn spots(&self) -> impl Iterator<Item = &Spot> {
        let cards = self.cards.iter();
        cards
            .flat_map(|card| [&card.spot].into_iter().chain(card.answers.iter().map(|it| &it.spot)))
    }
}

struct Reader<'a, 'w> {
    bytes: &'a [u8],
    spot: Spot,
    warnings: &'w mut Vec<Remark>,
}

impl<'a> Reader<'a, '_> {
    fn card(&mut self, number: usize) -> Result<Card<'a>, Remark> {
        let byte = self.spot.byte;
        self.spot = Spot { byte, card: Some((number, String::new())), answer: None };
        let id = self.string("card's id")?;
        self.spot.card = Some((number, if id.is_empty() { String::new() } else { quoted(&id) }));
        Ok(Card {
            spot: Spot { byte, ..self.spot.clone() },
            id,
            set: self.string("list of tags to set")?,
            clear: self.string("list of tags to clear")?,
            user_data: self.string("user data")?,
            text: self.text()?,
            answers: self.list("answers", SMALLEST_ANSWER, Self::answer)?,
        })
    }

    fn answer(&mut self, number: usize) -> Result<Answer<'a>, Remark> {
        self.spot.answer = Some(number);
        Ok(Answer {
            spot: self.spot.clone(),
            target: self.string("target")?,
            needed: self.string("list of needed tags")?,
            forbidden: self.string("list of forbidden tags")?,
            user_data: self.string("user data")?,
            text: self.text()?,
        })
    }

    fn text(&mut self) -> Result<Vec<Wording<'a>>, Remark> {
        self.list("languages", SMALLEST_WORDING, |reader, _| {
            Ok(Wording { language: reader.string("language")?, words: reader.string("text")? })
        })
    }

    fn list<T>(
        &mut self,
        what: &str,
        smallest: usize,
        item: impl Fn(&mut Self, usize) -> Result<T, Remark>,
    ) -> Result<Vec<T>, Remark> {
        let count = self.count(smallest, |count| match count {
            Some(count) => format!("the {count} {what} that it announces"),
            None => format!("the number of {what}"),
        })?;
        (1..=count).map(|number| item(self, number)).collect()
    }

    fn string(&mut self, what: &str) -> Result<Cow<'a, str>, Remark> {
        let len = self.count(1, |len| match len {
            Some(len) => format!("the {what}, of {len} bytes"),
            None => format!("the {what}"),
        })?;
        let text = String::from_utf8_lossy(&self.bytes[self.spot.byte..][..len]);
        if matches!(text, Cow::Owned(_)) {
            self.warn(format!("the {what} is not UTF-8, so some of its letters show as \u{fffd}"));
        }
        self.spot.byte += len;
        Ok(text)
    }

    /// A number of things, which must have room in the rest of the file.
    fn count(
        &mut self,
        smallest: usize,
        lacking: impl Fn(Option<usize>) -> String,
    ) -> Result<usize, Remark> {
        let bytes = self.bytes[self.spot.byte..].first_chunk();
        match bytes.map(|&bytes| u32::from_le_bytes(bytes) as usize) {
            Some(count) if count <= (self.left() - size_of::<u32>()) / smallest => {
                self.spot.byte += size_of::<u32>();
                Ok(count)
            }
            count => Err(self.remark(format!(
                "the file is cut short or damaged: it has no room for {}",
                lacking(count)
            ))),
        }
    }

    fn left(&self) -> usize {
        self.bytes.len() - self.spot.byte
    }

    fn remark(&self, cause: impl Into<String>) -> Remark {
        (self.spot.clone(), cause.into())
    }

    fn warn(&mut self, cause: String) {
        self.warnings.push(self.remark(cause));
    }
}
