//! Refusing what would otherwise play, though not as its writer meant.

use super::expr::number_len;
use super::{Parser, slip};
use crate::lookalike::{self, half_width, is_break, is_dash, is_hidden, is_quote};
use crate::{Span, scan};

impl Parser<'_> {
    /// Reports the first break in the line that begins at `start`.
    pub(super) fn check_breaks(&mut self, start: usize) {
        let line = &self.text[start..self.end];
        let mut breaks = line.match_indices(is_break);
        if let Some((at, found)) = breaks.find(|&(at, _)| !scan::ends_with_escape(&line[..at])) {
            let message =
                format!("{} is a word processor's break, which ends no row", slip::shown(found));
            let help = "delete it, and start a new row or write `\\n` for a break within the text";
            self.report(Span::new(start + at, start + at + found.len()), message, help);
        }
    }

    #[cold]
    pub(super) fn comment_in_text(&mut self) {
        if self.errors_on_line == 0 {
            let mark = if self.rest().starts_with('<') { "<!--" } else { &self.rest()[..2] };
            let help = format!(
                "put the comment on a line of its own, after `//`, or write `\\{mark}` if this is part of the text"
            );
            self.report(Span::new(self.at, self.end), "a comment cannot follow text", &help);
        }
    }

    #[cold]
    pub(super) fn wide_value(&mut self) {
        let span = Span::new(self.at, self.at + '｛'.len_utf8());
        let help = "type `{` and `}` for a value, or `\\｛` if this is part of the text";
        self.report(span, "this looks like a value, but its brace is full-width", help);
    }

    /// Checks the brackets that end the text from `start`.
    #[cold]
    pub(super) fn check_wide_attribute(&mut self, start: usize) {
        let text = &self.text[start..self.at];
        let Some((before, brackets)) = text.rfind('【').map(|at| text.split_at(at)) else {
            return;
        };
        if lookalike::opens_wide_attribute(brackets)
            && !brackets.contains(['{', '}'])
            && !scan::ends_with_escape(before)
        {
            let help = "type `[` and `]` for an attribute, or `\\【` if this is part of the text";
            let message = "this looks like an attribute, but its brackets are full-width";
            self.report(self.since(start + before.len()), message, help);
        }
    }

    /// Checks the text between a choice's star and the cursor.
    #[inline]
    pub(super) fn check_choice(&mut self, star: Span) {
        let typed = &self.text[star.end as usize..self.at];
        let words = scan::trim_start(typed);
        let (message, help) = if lookalike::starts_with_spare_star(words) || typed.starts_with("* ")
        {
            let help =
                "to nest a choice, indent it; to start its text with a star, write `{\"*\"}`";
            ("a choice starts with just one `*`", help)
        } else if words.len() == typed.len() && words.contains('*') && !words.contains('{') {
            let help = "start a line with `Name:` or `:`, and mark emphasis with `<i>…</i>`; \
                if this is a choice, put a blank after its `*`";
            ("this row starts with `*`, so it would be a choice", help)
        } else if typed.ends_with(is_dash) && self.rest().starts_with("->") {
            ("a jump's arrow has just one hyphen", "write `->`, after a blank if the dash is text")
        } else {
            return;
        };
        self.report(self.since(star.start as usize), message, help);
    }

    /// Checks a value of data or markup that is in no quotes, and is no number.
    pub(super) fn check_bare_text(&mut self, span: Span) {
        let written = self.written(span);
        let as_typed = |c| if is_dash(c) { '-' } else { half_width(c).unwrap_or(c) };
        let number = || written.chars().map(as_typed).collect::<String>();
        let (cause, fix) = if let Some(hidden) = written.matches(is_hidden).next() {
            (format!("holds the invisible {}", slip::shown(hidden)), "delete that".to_owned())
        } else if written.chars().count() > 1
            && written.starts_with(is_quote)
            && written.ends_with(is_quote)
        {
            let inside = written.trim_matches(|c| is_quote(c) || scan::is_blank(c));
            let fix = format!("write {}", slip::shown(&format!("\"{inside}\"")));
            ("would keep its quotes, as they are not straight double ones".into(), fix)
        } else if !written.is_ascii() && number_len(&number()) == number().len() {
            ("would be text, not a number".into(), format!("write {}", slip::shown(&number())))
        } else {
            return;
        };
        let help = format!("{fix}; to keep it as it is, put it all in straight double quotes");
        self.report(span, format!("{} {cause}", self.shown(span)), &help);
    }
}
