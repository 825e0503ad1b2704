//! Sentences and lines, in pieces that each format writes in its own way.

use chinwag::view::{At, Pos};

#[derive(Clone, Default, PartialEq)]
pub struct Prose(pub Vec<Span>);

#[derive(Clone, PartialEq)]
pub enum Span {
    /// The screenplay's own words.
    Own(String),
    /// What the scripts call a variable, query or the like.
    Name(String),
    /// The writer's words within a sentence of ours.
    Quoted(String),
    Link(Link),
    /// Words that a player is shown.
    Said(String, Style),
    /// In a line: a value that only play can tell.
    Value(Prose),
    /// In a line: when a wording plays, or what a tag asks for.
    Hint(Prose),
    /// In a line: what stands around and between its wordings.
    Sign(&'static str),
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Style {
    pub is_italic: bool,
    pub is_bold: bool,
}

/// To a scene or a row.
#[derive(Clone, Copy)]
pub struct Link {
    pub pos: Pos,
    /// A module and a node: what all the uses of one statement share.
    pub written: (u32, u32),
    /// Whether it stays within one use of a module.
    pub is_near: bool,
}

impl Link {
    /// From the part that plays the instance `from`.
    pub fn to(at: At, from: u32) -> Self {
        let written = (at.instance().module(), at.pos.node);
        Self { pos: at.pos, written, is_near: at.root().pos.instance == from }
    }
}

/// Two uses lead the same way if each leads to its own copy of one statement.
impl PartialEq for Link {
    fn eq(&self, other: &Self) -> bool {
        self.pos == other.pos || self.is_near && other.is_near && self.written == other.written
    }
}

impl From<&str> for Prose {
    fn from(own: &str) -> Self {
        own.to_owned().into()
    }
}

impl From<String> for Prose {
    fn from(own: String) -> Self {
        Span::Own(own).into()
    }
}

impl From<Span> for Prose {
    fn from(span: Span) -> Self {
        Self(vec![span])
    }
}

impl From<Link> for Prose {
    fn from(link: Link) -> Self {
        Span::Link(link).into()
    }
}

/// Puts together anything that is prose.
macro_rules! prose {
    ($($part:expr),* $(,)?) => {
        Prose([$(Prose::from($part).0),*].into_iter().flatten().collect())
    };
}
pub(super) use prose;

impl Prose {
    pub fn name(name: &str) -> Self {
        Span::Name(spaced(name)).into()
    }

    pub fn quoted(words: impl Into<String>) -> Self {
        Span::Quoted(words.into()).into()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// `a, b` and then `last` before the last.
    pub fn list(items: impl IntoIterator<Item = Self>, last: &str) -> Self {
        let (mut items, mut all) = (items.into_iter().enumerate().peekable(), Vec::new());
        while let Some((index, item)) = items.next() {
            let joint = if items.peek().is_some() { ", " } else { last };
            all.extend((index > 0).then(|| Span::Own(joint.into())));
            all.extend(item.0);
        }
        Self(all)
    }

    /// Calls `visit` for each link, at any depth.
    pub fn links(&self, visit: &mut dyn FnMut(Link)) {
        for span in &self.0 {
            match span {
                Span::Link(link) => visit(*link),
                Span::Value(inner) | Span::Hint(inner) => inner.links(visit),
                Span::Own(_) | Span::Name(_) | Span::Quoted(_) | Span::Said(..) | Span::Sign(_) => {
                }
            }
        }
    }
}

/// `has pan` for `has_pan`, and `Day One` for `DayOne`.
pub fn spaced(name: &str) -> String {
    let (mut words, mut before) = (String::new(), ' ');
    for letter in name.chars() {
        words.extend((before.is_lowercase() && letter.is_uppercase()).then_some(' '));
        words.push(if letter == '_' { ' ' } else { letter });
        before = letter;
    }
    if words.trim().is_empty() { name.into() } else { words.trim().into() }
}

/// With `\n` for any line break, and a picture for any other control character but a tab.
pub fn visible(text: &str) -> String {
    let shown = |letter: char| match letter {
        '\n' | '\r' | '\u{b}' | '\u{c}' | '\u{85}' | '\u{2028}' | '\u{2029}' => '\n',
        '\t' => letter,
        '\0'..' ' => char::from_u32(0x2400 + u32::from(letter)).unwrap_or(letter),
        _ if letter.is_control() => char::REPLACEMENT_CHARACTER,
        _ => letter,
    };
    text.replace("\r\n", "\n").chars().map(shown).collect()
}
