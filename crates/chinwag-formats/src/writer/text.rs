//! The words of a line or choice.

use std::fmt::{self, Display};

use chinwag_syntax::escape_text;

use super::Expr;

/// Text in which foreign words stay plain words, whatever characters they hold.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Text(Vec<Piece>);

#[derive(Clone, Debug, PartialEq)]
enum Piece {
    Words(String),
    Value(Expr),
    Select(Expr, Vec<(String, Text)>),
}

impl Text {
    pub fn plain(words: &str) -> Self {
        let mut text = Self::default();
        text.push(words);
        text
    }

    /// Whether there is nothing to show, which no line or choice may have.
    pub fn is_blank(&self) -> bool {
        self.0.iter().all(|piece| matches!(piece, Piece::Words(words) if words.trim().is_empty()))
    }

    pub fn push(&mut self, words: &str) {
        // Neighbouring words are escaped as one, since `-` and `>` are special only together.
        match self.0.last_mut() {
            Some(Piece::Words(last)) => last.push_str(words),
            _ => self.0.push(Piece::Words(words.to_owned())),
        }
    }

    /// `{value}`
    pub fn push_value(&mut self, value: Expr) {
        self.0.push(Piece::Value(value));
    }

    /// `{value, select, key {text} other {text}}`; the last key must be `other`.
    pub fn push_select(&mut self, value: Expr, cases: Vec<(String, Text)>) {
        self.0.push(Piece::Select(value, cases));
    }
}

impl Display for Text {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|piece| match piece {
            Piece::Words(words) => write!(out, "{}", escape_text(words)),
            Piece::Value(value) => write!(out, "{{{value}}}"),
            Piece::Select(value, cases) => {
                write!(out, "{{{value}, select,")?;
                cases.iter().try_for_each(|(key, text)| write!(out, " {key} {{{text}}}"))?;
                out.write_str("}")
            }
        })
    }
}
