//! The tokens of an `.adlg` file.

use chinwag_syntax::Span;

const QUOTE: char = '§';

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token<'a> {
    /// A keyword, a number, or something unknown.
    Word(&'a str),
    Text(&'a str),
    /// A text that the file ends in.
    Unclosed,
    End,
}

pub struct Lexer<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, at: 0 }
    }

    pub fn next(&mut self) -> (Token<'a>, Span) {
        let rest = self.skip_blanks();
        let (token, length) = match rest.strip_prefix(QUOTE) {
            Some(inside) => match inside.find(QUOTE) {
                Some(end) => (Token::Text(&inside[..end]), end + 2 * QUOTE.len_utf8()),
                None => (Token::Unclosed, QUOTE.len_utf8()),
            },
            None if rest.is_empty() => (Token::End, 0),
            None => {
                let ends_word = |c: char| c.is_whitespace() || c == QUOTE || c == '#';
                let end = rest.find(ends_word).unwrap_or(rest.len());
                (Token::Word(&rest[..end]), end)
            }
        };
        (token, self.advance(length))
    }

    /// A file's path, which has no quotes though it may hold blanks.
    pub fn path(&mut self) -> (Token<'a>, Span) {
        const EXTENSION: &[u8] = b".adlg";
        const LONGEST_PATH: usize = 4096;
        let rest = self.skip_blanks();
        let row = rest.bytes().take(LONGEST_PATH).take_while(|byte| !b"\r\n".contains(byte));
        let mut places = rest.as_bytes()[..row.count()].windows(EXTENSION.len());
        match places.position(|place| place.eq_ignore_ascii_case(EXTENSION)) {
            Some(stem) if !rest.starts_with(QUOTE) => {
                let length = stem + EXTENSION.len();
                (Token::Word(&rest[..length]), self.advance(length))
            }
            _ => self.next(),
        }
    }

    fn advance(&mut self, length: usize) -> Span {
        self.at += length;
        Span::new(self.at - length, self.at)
    }

    fn skip_blanks(&mut self) -> &'a str {
        let mut rest = self.text[self.at..].trim_start();
        while rest.starts_with('#') {
            rest = rest.trim_start_matches(|c| c != '\n' && c != '\r').trim_start();
        }
        self.at = self.text.len() - rest.len();
        rest
    }
}
