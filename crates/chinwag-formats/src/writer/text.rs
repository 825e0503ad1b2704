//! The words of a line or choice.

use std::fmt::{self, Display};

use chinwag_syntax::{escape_case, escape_fragment, guarded, is_blank};

use super::Expr;

/// Text in which foreign words stay plain words, whatever characters they hold.
/// Blanks at its two ends are not written.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Text(Vec<Piece>);

#[derive(Clone, Debug, PartialEq)]
enum Piece {
    Words(String),
    Value(Expr),
    /// A tag, its value as spelled, and the words within.
    Marked(&'static str, String, String),
    Spelled(String),
    Form(&'static str, Expr, Vec<(String, Text)>),
}

impl Text {
    pub fn plain(words: &str) -> Self {
        let mut text = Self::default();
        text.push(words);
        text
    }

    /// Plain words whose line breaks may be those of Windows.
    pub fn lines(words: &str) -> Self {
        Self::plain(words.replace("\r\n", "\n").trim())
    }

    /// Whether there is nothing to show, which no line or choice may have.
    pub fn is_blank(&self) -> bool {
        self.0.iter().all(|piece| matches!(piece, Piece::Words(words) if is_blank(words)))
    }

    pub fn push(&mut self, words: &str) {
        // Neighbouring words are escaped as one, since `-` and `>` are special only together.
        match self.0.last_mut() {
            Some(Piece::Words(last)) => last.push_str(words),
            _ => self.0.push(Piece::Words(words.to_owned())),
        }
    }

    /// `<tag value>words</tag>`, for a value that is a name or is quoted.
    pub fn push_marked(&mut self, tag: &'static str, value: &str, words: &str) {
        self.0.push(Piece::Marked(tag, value.to_owned(), words.to_owned()));
    }

    /// `{value}`
    pub fn push_value(&mut self, value: Expr) {
        self.0.push(Piece::Value(value));
    }

    /// `{value, select, key {text} other {text}}`; the last key must be `other`.
    pub fn push_select(&mut self, value: Expr, cases: Vec<(String, Text)>) {
        self.push_form("select", value, cases);
    }

    /// The same with any kind of form: `select`, `plural` or `selectordinal`.
    pub fn push_form(&mut self, kind: &'static str, value: Expr, cases: Vec<(String, Text)>) {
        self.0.push(Piece::Form(kind, value, cases));
    }

    /// What is in Chinwag's spelling already: a tag, or the `#` of a plural.
    pub fn push_spelled(&mut self, spelled: &str) {
        self.0.push(Piece::Spelled(spelled.to_owned()));
    }

    fn spelled(&self, escape: fn(&str) -> String) -> String {
        let spell = |piece: &Piece| match piece {
            Piece::Words(words) => escape(words),
            Piece::Value(value) => format!("{{{value}}}"),
            Piece::Marked(tag, value, words) => format!("<{tag} {value}>{}</{tag}>", escape(words)),
            Piece::Spelled(spelled) => spelled.clone(),
            Piece::Form(kind, value, cases) => {
                let case = |(key, text): &(String, Text)| {
                    format!(" {key} {{{}}}", text.spelled(escape_case))
                };
                format!("{{{value}, {kind},{}}}", cases.iter().map(case).collect::<String>())
            }
        };
        self.0.iter().map(spell).collect()
    }
}

impl Display for Text {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        // Trimmed before it is escaped, as a break at either end would leave its backslash behind.
        let is_edge = |c: char| c.is_whitespace() && !matches!(c, '\n' | '\r');
        let mut pieces = self.0.clone();
        if let Some(Piece::Words(first)) = pieces.first_mut() {
            *first = first.trim_start_matches(is_edge).into();
        }
        if let Some(Piece::Words(last)) = pieces.last_mut() {
            *last = last.trim_end_matches(is_edge).into();
        }
        out.write_str(&guarded(Self(pieces).spelled(escape_fragment).trim().into()))
    }
}
