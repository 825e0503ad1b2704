//! A position in the text of a file.

use crate::scan::leading;

/// Why a row cannot be read: where, the cause, and what to do.
pub struct Fault {
    pub at: usize,
    pub message: String,
    pub help: &'static str,
}

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    pub text: &'a str,
    pub at: usize,
}

pub fn is_word_char(c: char) -> bool {
    c == '_' || c.is_alphanumeric()
}

impl<'a> Cursor<'a> {
    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    pub fn peek(&self) -> Option<char> {
        self.rest().chars().next()
    }

    pub fn previous(&self) -> Option<char> {
        self.text[..self.at].chars().next_back()
    }

    pub fn take_while(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        let taken = leading(self.rest(), belongs);
        self.at += taken.len();
        taken
    }

    /// Passes blanks, but not the end of the row.
    pub fn skip_blanks(&mut self) {
        self.take_while(|c| c != '\n' && (c.is_whitespace() || c == '\u{feff}'));
    }

    /// Passes blanks, then `mark` if it is next.
    pub fn eat(&mut self, mark: &str) -> bool {
        self.skip_blanks();
        let found = self.rest().starts_with(mark);
        self.at += if found { mark.len() } else { 0 };
        found
    }

    pub fn word(&mut self) -> &'a str {
        self.skip_blanks();
        self.take_while(is_word_char)
    }

    pub fn rest_of_row(&mut self) -> &'a str {
        self.take_while(|c| c != '\n')
    }

    /// Whether a comment of any dialect starts here, outside code.
    pub fn at_comment(&self) -> bool {
        ["//", "--", "#", ";"].iter().any(|marker| self.rest().starts_with(marker))
    }

    /// The words of the comment that starts here.
    pub fn comment(&mut self) -> &'a str {
        let marker = self.peek();
        let row = self.rest_of_row().trim_start_matches(|c| Some(c) == marker);
        row.strip_prefix(char::is_whitespace).unwrap_or(row).trim_end()
    }

    pub fn fault(&self, message: impl Into<String>, help: &'static str) -> Fault {
        Fault { at: self.at, message: message.into(), help }
    }
}
