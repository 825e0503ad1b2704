//! A position in one row of a file.

use std::sync::Arc;

use chinwag_syntax::{Place, SourceFile, Span};

use crate::scan::leading;
use crate::tokens::TokenCursor;
use crate::yarn::model::Version;
use crate::yarn::{Outcome, error};

#[derive(Clone)]
pub struct Cursor<'a> {
    pub file: &'a Arc<SourceFile>,
    pub at: usize,
    pub end: usize,
    pub version: Version,
}

pub fn is_word_char(c: char) -> bool {
    c == '_' || c.is_alphanumeric() || !(c.is_ascii() || c.is_whitespace())
}

impl TokenCursor for Cursor<'_> {
    /// Passes a sign, or a whole word, if it is next.
    fn eat(&mut self, token: &str) -> bool {
        let is_cut = |after: &str| token.ends_with(is_word_char) && after.starts_with(is_word_char);
        let may_shout = self.version == Version::Zero;
        let is_next = self.ahead().split_at_checked(token.len()).is_some_and(|(own, after)| {
            (own == token || may_shout && own == token.to_uppercase()) && !is_cut(after)
        });
        self.at += if is_next { token.len() } else { 0 };
        is_next
    }

    fn at_end(&mut self) -> bool {
        self.ahead().starts_with(">>") || self.rest().starts_with("//")
    }
}

impl<'a> Cursor<'a> {
    pub fn rest(&self) -> &'a str {
        &self.file.text[self.at..self.end]
    }

    /// Passes blanks, and gives what follows them.
    pub fn ahead(&mut self) -> &'a str {
        self.take_while(char::is_whitespace);
        self.rest()
    }

    pub fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let taken = leading(self.rest(), wanted);
        self.at += taken.len();
        taken
    }

    pub fn next_char(&mut self) -> Option<char> {
        self.rest().chars().next().inspect(|c| self.at += c.len_utf8())
    }

    pub fn expect(&mut self, token: &str) -> Outcome<()> {
        if self.eat(token) { Ok(()) } else { self.expected(&format!("`{token}`")) }
    }

    pub fn word(&mut self, what: &str) -> Outcome<String> {
        self.ahead();
        match self.take_while(is_word_char) {
            "" => self.expected(what),
            word => Ok(word.to_owned()),
        }
    }

    /// Takes the rest of the row if it is a comment.
    pub fn comment(&mut self) -> Option<String> {
        let comment = self.ahead().strip_prefix("//")?;
        self.at = self.end;
        Some(comment.trim_start_matches('/').trim().to_owned())
    }

    pub fn since(&self, start: usize) -> Place {
        Place::new(self.file, Span::new(start, self.at))
    }

    /// The rest of the row.
    pub fn place(&self) -> Place {
        Place::new(self.file, Span::new(self.at, self.end))
    }

    pub fn fail<T>(&self, cause: impl Into<String>) -> Outcome<T> {
        Err(error(&self.place(), cause).into())
    }

    pub fn expected<T>(&self, what: &str) -> Outcome<T> {
        self.fail(format!("expected {what} here"))
    }
}
