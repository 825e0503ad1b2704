//! The words, texts and marks of a text script.

use std::sync::Arc;

use chinwag_syntax::{Diagnostic, SourceFile, Span};
use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};

use crate::scan::{leading, with_plain_line_ends};
use crate::strife::model::COLOUR;
use crate::strife::report::remark;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A key, a number, `true` or `false`.
    Word,
    Text,
    Mark(char),
    UnclosedText,
    UnclosedComment,
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: Kind,
    pub span: Span,
}

#[derive(Clone)]
pub struct Tokens<'a> {
    text: &'a str,
    at: usize,
    is_blank: fn(char) -> bool,
    /// The length of the word that a text opens with.
    word: fn(&str) -> usize,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Self {
        let word = |rest: &str| leading(rest, |it| it.is_alphanumeric() || "_.".contains(it)).len();
        Self { text, at: 0, is_blank: |letter| letter <= ' ', word }
    }

    pub fn with_words(text: &'a str, is_blank: fn(char) -> bool, word: fn(&str) -> usize) -> Self {
        Self { text, at: 0, is_blank, word }
    }

    fn advance(&mut self, kind: Kind, length: usize) -> Token {
        self.at += length;
        Token { kind, span: Span::new(self.at - length, self.at) }
    }

    /// The token is only the opening, so that a message points at one line.
    fn take_unclosed(&mut self, kind: Kind, length: usize) -> Token {
        let token = self.advance(kind, length);
        self.at = self.text.len();
        token
    }
}

impl Iterator for Tokens<'_> {
    type Item = Token;

    fn next(&mut self) -> Option<Token> {
        loop {
            let rest = self.text[self.at..].trim_start_matches(self.is_blank);
            self.at = self.text.len() - rest.len();
            let first = rest.chars().next()?;
            if ["//", "#region", "#endregion"].iter().any(|mark| rest.starts_with(mark)) {
                self.at += rest.find(['\n', '\r']).unwrap_or(rest.len());
            } else if let Some(comment) = rest.strip_prefix("/*") {
                match comment.find("*/") {
                    Some(length) => self.at += length + "/**/".len(),
                    None => return Some(self.take_unclosed(Kind::UnclosedComment, 2)),
                }
            } else if first == '"' {
                return Some(match quoted_length(rest.as_bytes()) {
                    Some(length) => self.advance(Kind::Text, length),
                    None => self.take_unclosed(Kind::UnclosedText, 1),
                });
            } else {
                return Some(match (self.word)(rest) {
                    0 => self.advance(Kind::Mark(first), first.len_utf8()),
                    length => self.advance(Kind::Word, length),
                });
            }
        }
    }
}

fn quoted_length(bytes: &[u8]) -> Option<usize> {
    let mut at = 1;
    loop {
        match bytes.get(at)? {
            b'"' => return Some(at + 1),
            b'\\' => at += 2,
            _ => at += 1,
        }
    }
}

/// UTF-8, and Windows-1252 for each byte that is not: GZDoom's rule.
pub fn decode(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text += chunk.valid();
        text += &WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0;
    }
    text
}

/// As [`decode`], less the byte-order mark.
pub fn decode_file(bytes: &[u8]) -> String {
    match Encoding::for_bom(bytes) {
        Some((encoding, mark)) if encoding == UTF_8 => decode(&bytes[mark..]),
        Some((encoding, _)) => encoding.decode(bytes).0.into_owned(),
        None => decode(bytes),
    }
}

/// A lump of text, for messages to point into.
pub fn source_file(path: &str, bytes: &[u8], told: &mut Vec<Diagnostic>) -> Arc<SourceFile> {
    if Encoding::for_bom(bytes).is_some_and(|it| it.0 != UTF_8) {
        let warning = remark(path, "this is saved as UTF-16, which the engines do not read");
        told.push(warning.with_help("save it again, with the encoding set to UTF-8"));
    }
    SourceFile::new(path, decode_file(bytes))
}

/// What a text token says.
pub fn unquote(token: &str) -> String {
    let inner = with_plain_line_ends(&token[1..token.len() - 1]);
    let (mut rest, mut bytes) = (inner.as_bytes(), Vec::with_capacity(inner.len()));
    while let Some(byte) = rest.split_off_first() {
        if *byte != b'\\' {
            bytes.push(*byte);
        } else if matches!(rest.first(), Some(b'0'..=b'7')) {
            bytes.push(take_digits(&mut rest, 8, 3));
        } else {
            bytes.extend(rest.split_off_first().and_then(|letter| match letter {
                b'\n' => None,
                b'a' => Some(7),
                b'b' => Some(8),
                b't' => Some(b'\t'),
                b'n' => Some(b'\n'),
                b'v' => Some(11),
                b'f' => Some(12),
                b'r' => Some(b'\r'),
                b'c' => Some(COLOUR as u8),
                b'x' | b'X' => Some(take_digits(&mut rest, 16, 2)),
                &other => Some(other),
            }));
        }
    }
    decode(&bytes)
}

pub fn take_digits(rest: &mut &[u8], radix: u32, most: usize) -> u8 {
    let digits = rest.iter().take(most).map_while(|&byte| char::from(byte).to_digit(radix));
    let (count, value) =
        digits.fold((0, 0), |(count, value), digit| (count + 1, value * radix + digit));
    *rest = &rest[count..];
    value as u8
}

/// The token that says `text`.
pub fn quote(text: &str) -> String {
    let mut token = String::from('"');
    for letter in text.chars() {
        match letter {
            '"' | '\\' => token.extend(['\\', letter]),
            '\n' => token += "\\n",
            COLOUR => token += "\\c",
            _ if letter.is_ascii_control() => token += &format!("\\x{:02x}", letter as u8),
            _ => token.push(letter),
        }
    }
    token + "\""
}

/// A whole number: decimal, `0x` and hexadecimal, or `0` and octal.
pub fn whole_number(word: &str) -> Option<i64> {
    match word.strip_prefix("0x").or_else(|| word.strip_prefix("0X")) {
        Some(digits) => i64::from_str_radix(digits, 16).ok(),
        None => i64::from_str_radix(word, if word.starts_with('0') { 8 } else { 10 }).ok(),
    }
}
