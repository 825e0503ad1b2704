//! What stands before a line's colon, and the colons that follow no speaker.

use super::Parser;
use crate::scan::{self, ESCAPABLE, REMINDERS};
use crate::{Span, Speaker, Str};

impl Parser<'_> {
    pub(super) fn speaker(&mut self) -> Speaker {
        if let Some(name) = self.string() {
            if name.span.range().len() == 2 {
                let help = "narration starts with `:` alone";
                self.report(name.span, "this speaker has no name", help);
            }
            return Speaker::Named(name);
        }
        if self.eat("{") {
            let speaker = self.expr();
            self.expect("}", "");
            return Speaker::Value(speaker);
        }
        match scan::speaker_len(self.rest()) {
            0 => Speaker::Narrator,
            len => Speaker::Named(Str { span: self.take(len), quoted: false }),
        }
    }

    /// The words of `(whispering):`, if that comes next.
    pub(super) fn direction(&mut self) -> Option<Span> {
        let inside = self.ahead().strip_prefix('(')?;
        let mut depth = 1;
        let len = inside.find(|c| {
            depth += i32::from(c == '(') - i32::from(c == ')');
            depth == 0
        })?;
        let after = scan::trim_start(&inside[len + 1..]).strip_prefix(':')?;
        let (whole, words) = (self.take(len + 2), scan::trim(&inside[..len]));
        let start = self.end - scan::trim_start(inside).len();
        if words.is_empty() {
            self.report(whole, "this direction is empty", "write one such as `(whispering)`");
        } else if words.contains('{') {
            let help = "for one that is worked out, write `[#direction: {…}]` after the text";
            self.report(whole, "a direction in round brackets cannot hold `{…}`", help);
        }
        self.at = self.end - after.len();
        Some(Span::new(start, start + words.len()))
    }

    /// Fails the row from `start` if the colon that comes next belongs to something else.
    #[inline]
    pub(super) fn refuses_speaker(&mut self, speaker: Speaker, start: usize) -> bool {
        let name = match speaker {
            Speaker::Named(Str { span, quoted: false }) => self.written(span),
            Speaker::Narrator => "",
            _ => return false,
        };
        let is_usual = self.rest().starts_with(": ") && !REMINDERS.contains(&name);
        !is_usual && self.refuses_colon(name, start)
    }

    fn refuses_colon(&mut self, name: &str, start: usize) -> bool {
        let Some(after) = self.ahead().strip_prefix(':') else { return false };
        let (colon, is_apart) = (self.next_start(), self.next_start() > self.at);
        let (message, help) = if REMINDERS.contains(&name) {
            let help =
                format!("start a comment with `//`, or if it is a speaker write `\"{name}\":`");
            (format!("`{name}` would be a speaker, and this would be said"), help)
        } else if let Some(owner) = owner_of_colon(name, is_apart, after) {
            let help = "start narration with `: `, or name the speaker: `Name: text`. \
                If this is the speaker, put one blank after the colon and none before it";
            (format!("this line has no speaker: its first colon is part of {owner}"), help.into())
        } else {
            return false;
        };
        self.fail(Span::new(start, colon + 1), message, &help);
        true
    }
}

/// What a colon is part of, if anything. It `is_apart` if blanks lie between it and the name.
fn owner_of_colon(name: &str, is_apart: bool, after: &str) -> Option<&'static str> {
    let last_word = name.rsplit(scan::is_blank).next().unwrap_or_default();
    let is_digit = |c: char| c.is_ascii_digit();
    let is_drive = matches!(last_word.as_bytes(), [letter] if letter.is_ascii_alphabetic());
    let is_folder = after.starts_with(['\\', '/']) && !after[1..].starts_with(&ESCAPABLE[1..]);
    let is_inside_word = !is_apart
        && last_word.len() < name.len()
        && last_word.starts_with(|c: char| c.is_ascii_lowercase())
        && after.starts_with(|c: char| c.is_ascii_lowercase() || is_digit(c));
    if name.ends_with(is_digit) && scan::trim_start(after).starts_with(is_digit) {
        Some("a time or a ratio")
    } else if after.starts_with("//") {
        Some("an address")
    } else if is_drive && is_folder && !is_apart {
        Some("a path")
    } else if is_smiley(after, is_apart || name.is_empty()) {
        Some("a smiley")
    } else if after.starts_with(':') || is_inside_word {
        Some("a word")
    } else {
        None
    }
}

/// Whether what follows a colon completes `:)`, `:-D` or `:smile:`.
fn is_smiley(after: &str, is_apart: bool) -> bool {
    let (face, rest) = after.split_at(scan::run(after, |c| !scan::is_blank(c)));
    let face = face.trim_end_matches(['.', ',', '!', '?']);
    let mouth = face.strip_prefix(['-', '\'', '’', '^']).unwrap_or(face);
    let is_made_of = |marks: &str| {
        marks.chars().any(|mark| !mouth.is_empty() && mouth.chars().all(|c| c == mark))
    };
    let has_nose = mouth.len() < face.len();
    let is_code = |code: &str| !code.is_empty() && scan::path_len(code) == code.len();
    // `Ann:O Romeo` and `Ann:3` are lines.
    is_made_of(")(|/\\*]")
        || is_made_of("DPp") && (is_apart || has_nose || scan::is_tail(rest))
        || is_made_of("OoSsXx3$@><") && (is_apart || has_nose)
        || is_apart && face.strip_suffix(':').is_some_and(is_code)
}
