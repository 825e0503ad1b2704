//! The blank between a line and the `+` row that goes on from it.
//!
//! Spreadsheets and translators' tools drop or hide a blank at the start of a cell, so no file has
//! one. It is put in here, as the language and the translation's first letter require.

use chinwag::format::{Code, Node, PartKind};
use chinwag_syntax::{Part, is_blank};

use super::parsed::Parsed;
use crate::locale::Locale;

/// The blanks that a piece begins with. A direction mark counts, as it does for the parser.
pub(super) fn leading_blanks(words: &str) -> &str {
    let is_gap = |letter: char| letter != '\n' && is_blank(letter.encode_utf8(&mut [0; 4]));
    &words[..words.len() - words.trim_start_matches(is_gap).len()]
}

/// Those of a compiled text. Only a piece has any.
pub(super) fn blanks_of<'c>(code: &Code<'c>, node: Node) -> &'c str {
    let first = code.parts.at(node.a.wrapping_add(1));
    let words = match node.has(Node::RICH) {
        _ if !node.has(Node::CONTINUES) => return "",
        true if first.kind() != PartKind::Literal => return "",
        true => first.run(),
        false => chinwag::format::Run { start: node.a, len: node.len.into() },
    };
    leading_blanks(code.text.at(words))
}

/// How a text begins.
#[derive(Clone, Copy, PartialEq)]
enum Start {
    /// A blank or line break of its own, or `{""}`.
    Stated,
    /// A letter, a digit, a value, or what opens brackets.
    Word,
    /// An apostrophe or hyphen, which may belong to the word before.
    Suffix,
    /// A comma or the like.
    Stop(char),
    /// Quotation marks, dashes and the rest, whose blanks are a matter of style.
    Sign(char),
}

impl Start {
    fn of(written: &str) -> Self {
        let words = written.strip_prefix('\\').unwrap_or(written);
        let mut letters = words.chars();
        match (letters.next().unwrap_or(' '), letters.next()) {
            _ if written.starts_with("\\n") => Self::Stated,
            (first, _) if first.is_whitespace() => Self::Stated,
            ('.', Some('.')) => Self::Sign('…'),
            ('.', Some('0'..='9')) => Self::Word,
            ('\'' | '’' | '-', _) => Self::Suffix,
            (first, _) if ",.;:!?)]%،؛؟۔।॥።፣։、。，．；：！？）」』".contains(first) => {
                Self::Stop(first)
            }
            (first, _) if "\"“”‘«»‹›—―…[".contains(first) => Self::Sign(first),
            _ => Self::Word,
        }
    }

    /// Adds each way in which some parts may begin. `then` follows them.
    fn all(text: &Parsed, parts: &[Part], then: Self, out: &mut Vec<Self>) {
        let (tree, mut then) = (&text.tree, then);
        let is_tag = |it: &Part| matches!(it, Part::Open(_) | Part::Close(_) | Part::Empty(_));
        let parts = &parts[parts.iter().take_while(|it| is_tag(it)).count()..];
        let wordings = match parts.first() {
            None => return out.push(then),
            Some(Part::Literal { span, .. }) => return out.push(Self::of(&text.row[span.range()])),
            Some(&Part::Value(it)) if text.blanks(it).is_some() => return out.push(Self::Stated),
            Some(&Part::Form(it)) => Vec::from_iter(tree[tree[it].cases].iter().map(|it| it.text)),
            Some(&Part::Variety(it)) => tree[tree[it].branches].to_vec(),
            Some(_) => return out.push(Self::Word),
        };
        then = Self::after(text, &parts[1..], then);
        wordings.into_iter().for_each(|wording| Self::all(text, &tree[wording], then, out));
    }

    /// How what follows a form begins, for the sake of its empty cases. A second form counts as a word.
    fn after(text: &Parsed, rest: &[Part], then: Self) -> Self {
        let start = |part: &Part| match *part {
            Part::Open(_) | Part::Close(_) | Part::Empty(_) => None,
            Part::Literal { span, .. } => Some(Self::of(&text.row[span.range()])),
            Part::Value(it) if text.blanks(it).is_some() => Some(Self::Stated),
            _ => Some(Self::Word),
        };
        rest.iter().find_map(start).unwrap_or(then)
    }
}

/// How a language sets words and signs apart.
#[derive(Clone, Copy)]
pub(super) struct Custom {
    pub has_blanks: bool,
    /// The signs that have a blank before them, at which no line breaks.
    spaced_signs: &'static str,
}

impl Custom {
    pub fn of(language: &str) -> Self {
        const UNSPACED: &str = "hani hans hant jpan khmr laoo mymr thai tibt yiii";
        let locale = Locale::of(language);
        let tag = locale.tag();
        let spaced_signs = match (&*tag.language, &*tag.region) {
            ("fr", "ca") => ":»",
            ("fr", _) => ":;!?%»",
            _ => "",
        };
        Self { has_blanks: UNSPACED.split(' ').all(|it| it != tag.script), spaced_signs }
    }
}

/// Decides the blank before one piece's translation.
#[derive(Clone, Copy)]
pub(super) struct Spacing {
    custom: Custom,
    /// Whether a blank goes before a word, and before a sign.
    before_word: bool,
    before_sign: bool,
    /// What follows the parts in hand.
    then: Start,
}

impl Spacing {
    pub fn new(source: &Parsed, from: Custom, into: Custom) -> Self {
        let mut starts = Vec::new();
        // Where the source has no words at all, it tells nothing.
        Start::all(source, source.parts(), Start::Suffix, &mut starts);
        let is_apart = |start: &Start| match start {
            Start::Stated | Start::Stop(_) => true,
            Start::Word | Start::Suffix => !from.has_blanks,
            Start::Sign(_) => false,
        };
        let before_sign = starts.iter().any(is_apart);
        let before_word = before_sign || starts.iter().any(|it| matches!(it, Start::Sign(_)));
        Self { custom: into, before_word, before_sign, then: Start::Stated }
    }

    /// What goes before some parts, unless that depends on which wording they begin with.
    pub fn before(self, text: &Parsed, parts: &[Part]) -> Option<&'static str> {
        let mut starts = Vec::new();
        Start::all(text, parts, self.then, &mut starts);
        let mut blanks = starts.into_iter().map(|start| match start {
            _ if !self.custom.has_blanks => "",
            Start::Stop(sign) | Start::Sign(sign) if self.custom.spaced_signs.contains(sign) => {
                "\u{a0}"
            }
            Start::Word if self.before_word => " ",
            Start::Sign(_) | Start::Suffix if self.before_sign => " ",
            Start::Stated | Start::Stop(_) | Start::Word | Start::Sign(_) | Start::Suffix => "",
        });
        blanks.next().filter(|&first| blanks.all(|it| it == first))
    }

    /// For the wordings of a form that is followed by `rest`.
    pub fn within(self, text: &Parsed, rest: &[Part]) -> Self {
        Self { then: Start::after(text, rest, self.then), ..self }
    }
}
