//! Reading words and marks from the current row, and reporting errors.

use super::{Parser, slip};
use crate::spelling::string_escape;
use crate::{Span, Str, SyntaxError, scan};

impl<'a> Parser<'a> {
    #[inline(always)]
    pub(super) fn rest(&self) -> &'a str {
        &self.text[self.at..self.end]
    }

    /// The rest of the row, from the next thing that is not blank.
    #[inline(always)]
    pub(super) fn ahead(&self) -> &'a str {
        scan::trim_start(self.rest())
    }

    /// Where [`Self::ahead`] starts.
    #[inline(always)]
    pub(super) fn next_start(&self) -> usize {
        self.end - self.ahead().len()
    }

    pub(super) fn written(&self, span: Span) -> &'a str {
        &self.text[span.range()]
    }

    pub(super) fn shown(&self, span: Span) -> String {
        slip::shown(self.written(span))
    }

    pub(super) fn since(&self, start: usize) -> Span {
        Span::new(start.min(self.at), self.at)
    }

    /// Reads `len` bytes of what is ahead.
    #[inline(always)]
    pub(super) fn take(&mut self, len: usize) -> Span {
        let start = self.next_start();
        self.at = start + len;
        Span::new(start, self.at)
    }

    /// Like [`Self::take`], but fails if there is nothing to read.
    pub(super) fn take_some(&mut self, len: usize, what: &str) -> Span {
        if len == 0 {
            self.expected(what, "");
        }
        self.take(len)
    }

    #[inline(always)]
    pub(super) fn sees(&self, mark: &str) -> bool {
        self.ahead().starts_with(mark)
    }

    #[inline(always)]
    pub(super) fn eat(&mut self, mark: &str) -> bool {
        let seen = self.sees(mark);
        if seen {
            self.take(mark.len());
        }
        seen
    }

    pub(super) fn expect(&mut self, mark: &str, help: &str) {
        if !self.eat(mark) {
            self.expected(&format!("`{mark}`"), help);
        }
    }

    #[inline]
    pub(super) fn next_word(&self) -> &'a str {
        scan::word(self.ahead())
    }

    #[inline]
    pub(super) fn eat_word(&mut self, word: &str) -> bool {
        self.sees(word) && self.next_word() == word && self.eat(word)
    }

    /// Reads one of a few words, and gives what it stands for.
    pub(super) fn one_of<T: Copy>(&mut self, words: &[(&str, T)]) -> Option<T> {
        let typed = self.next_word();
        let found = words.iter().find(|&&(word, _)| word == typed);
        match found {
            Some(_) => _ = self.take(typed.len()),
            None => {
                let known = || words.iter().map(|&(word, _)| word);
                let help = crate::did_you_mean(typed, known()).unwrap_or_default();
                self.expected(&slip::either(known()), &help);
            }
        }
        found.map(|&(_, meaning)| meaning)
    }

    /// A name with no dots. Empty if there is none.
    pub(super) fn name(&mut self, what: &str) -> Span {
        let word = self.next_word();
        self.take_some(if word.starts_with(scan::is_name_start) { word.len() } else { 0 }, what)
    }

    pub(super) fn dotted_name(&mut self, what: &str) -> Span {
        self.take_some(scan::dotted_len(self.ahead()), what)
    }

    /// A whole number, with or without a minus sign.
    pub(super) fn integer<T: std::str::FromStr + Default>(&mut self) -> T {
        let sign = usize::from(self.sees("-"));
        let len = sign + scan::word(&self.ahead()[sign..]).len();
        let number = self.ahead()[..len].parse();
        match number {
            Ok(_) => _ = self.take(len),
            Err(_) => self.expected("a whole number", "write one such as 2, of up to nine digits"),
        }
        number.unwrap_or_default()
    }

    /// A quoted string if one is next, or else `bare_len` bytes.
    pub(super) fn quoted_or(&mut self, bare_len: usize, what: &str) -> Str {
        self.string().unwrap_or_else(|| Str { span: self.take_some(bare_len, what), quoted: false })
    }

    /// A quoted string, if one is next. One that is never closed is empty.
    #[inline]
    pub(super) fn string(&mut self) -> Option<Str> {
        self.sees("\"").then(|| self.quotation())
    }

    fn quotation(&mut self) -> Str {
        let ahead = self.ahead();
        let Some(len) = scan::string_len(ahead) else {
            let span = self.take(ahead.len());
            self.fail(span, "this quotation is never closed", "end it with `\"` on the same line");
            return Str::default();
        };
        let span = self.take(len);
        let mut chars = ahead[..len].chars();
        while chars.any(|c| c == '\\') {
            let escaped = chars.next().unwrap_or('\\');
            if string_escape(escaped).is_none() {
                let escape = slip::shown(&format!("\\{escaped}"));
                let message = format!("{escape} has no meaning inside quotes");
                self.report(span, message, "write `\\\\` for a backslash");
                break;
            }
        }
        Str { span, quoted: true }
    }

    /// The next word or character.
    pub(super) fn next_token(&self) -> Span {
        let start = self.next_start();
        let first = self.ahead().chars().next().map_or(0, char::len_utf8);
        Span::new(start, start + self.next_word().len().max(first))
    }

    #[cold]
    pub(super) fn expected(&mut self, what: &str, help: &str) {
        let found = self.next_token();
        let message = match found.is_empty() {
            true => format!("expected {what}, but the line ends"),
            false => format!("expected {what}, but found {}", self.shown(found)),
        };
        self.fail(found, message, slip::advice(self.ahead()).as_deref().unwrap_or(help));
    }

    /// Reports an error and gives up on the rest of the row.
    #[cold]
    pub(super) fn fail(&mut self, span: Span, message: impl Into<String>, help: &str) {
        self.report(span, message, help);
        self.failed = true;
        self.at = self.end;
    }

    /// Reports an error, unless the row has failed. `help` may be empty.
    #[cold]
    pub(super) fn report(&mut self, span: Span, message: impl Into<String>, help: &str) {
        const MOST_ON_A_LINE: usize = 5;
        if !self.failed && self.errors_on_line < MOST_ON_A_LINE {
            self.errors_on_line += 1;
            let help = (!help.is_empty()).then(|| help.to_owned());
            self.tree.errors.push(SyntaxError { span, message: message.into(), help });
        }
    }
}
