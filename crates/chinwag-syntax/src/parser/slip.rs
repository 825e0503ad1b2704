//! Guessing what a writer meant, and wording it.

use super::{Parser, habit};
use crate::lookalike::{
    half_width, is_break, is_bullet, is_dash, is_hidden, is_quote, starts_with_arrow,
};
use crate::scan::{self, ATTRIBUTE_KEYWORDS, OVERRIDE_KEYWORDS, ROW_KEYWORDS};
use crate::{RowKind, Span, closest, did_you_mean};

pub const RUNS_ON: &str = "write `[runs on]`, or `[runs on tight]` for no blank";
pub const LITERAL_BRACKET: &str = "if the brackets are part of the text, write `\\[`";

pub const ODDS: &str = "a cooldown or weight is a whole number from 0, of up to nine digits";

/// A piece of the script as a message quotes it: short, and with what cannot be seen spelled out.
pub fn shown(written: &str) -> String {
    const MOST_CHARS: usize = 40;
    let mut chars = written.chars().map(|c| match c {
        _ if is_hidden(c) || is_break(c) => format!("<U+{:04X}>", u32::from(c)),
        _ if c.is_control() => '\u{fffd}'.into(),
        _ => c.into(),
    });
    let start: String = chars.by_ref().take(MOST_CHARS).collect();
    format!("`{start}{}`", if chars.next().is_some() { "…" } else { "" })
}

/// "`a`, `b` or `c`"
pub fn either<'a>(words: impl Iterator<Item = &'a str>) -> String {
    let mut words: Vec<_> = words.map(shown).collect();
    let last = words.pop().unwrap_or_default();
    format!("{} or {last}", words.join(", "))
}

/// Help for code that starts with a habit from another language, keyboard or word processor.
pub fn advice(code: &str) -> Option<String> {
    let first = code.chars().next()?;
    if is_hidden(first) {
        return Some(format!("{} is invisible; delete it", shown(&code[..first.len_utf8()])));
    }
    if !code.starts_with("->") && starts_with_arrow(code) {
        return Some("for an arrow, type a hyphen and `>`: `->`".to_owned());
    }
    if let Some(plain) = half_width(first) {
        return Some(format!("`{first}` is a full-width character; type `{plain}` instead"));
    }
    let advice = match first {
        '&' => "write `and`",
        '|' => "write `or`",
        '$' => "leave out the `$`",
        '!' if !code.starts_with("!=") => "write `not`",
        '≥' => "write `>=`",
        '≤' => "write `<=`",
        '≠' => "write `!=`",
        '×' => "write `*`",
        '÷' => "write `/`",
        '…' => "write `...`",
        '、' | '،' => "write `,`",
        _ if first != '-' && is_dash(first) => "this is a dash; type a hyphen: `-`",
        _ if first != '"' && is_quote(first) => {
            "text goes in straight double quotes: \"like this\""
        }
        _ => return None,
    };
    Some(advice.to_owned())
}

fn is_assignment(row: &str) -> bool {
    let name_len = scan::dotted_len(row);
    let after_name = scan::trim_start(&row[name_len..]);
    name_len > 0 && after_name.trim_start_matches(['+', '-']).starts_with('=')
}

/// Several plain words, the first in lower case.
fn is_rest_of_sentence(row: &str) -> bool {
    let is_prose = |c: char| c.is_alphabetic() || " ,.'’!?".contains(c);
    row.starts_with(char::is_lowercase) && row.chars().all(is_prose) && row.split(' ').count() > 3
}

fn is_numbered(row: &str) -> bool {
    let after_digits = row.trim_start_matches(|c: char| c.is_ascii_digit());
    after_digits.len() < row.len() && after_digits.starts_with(['.', ')'])
}

impl Parser<'_> {
    /// Fails a row that is neither text nor code.
    #[cold]
    pub(super) fn unknown_row(&mut self, start: usize) -> RowKind {
        const HOW_TO_SPEAK: &str = "write `Name: text` for speech, or `: text` for narration";
        let after_speaker = self.ahead();
        let row = &self.text[start..self.end];
        let first = scan::word(row);
        let keyword = closest(first, ROW_KEYWORDS.iter().copied()).filter(|word| {
            first.starts_with(char::is_lowercase) || first.eq_ignore_ascii_case(word)
        });
        let help = if after_speaker
            .starts_with(|c| is_hidden(c) || half_width(c).is_some_and(|c| ":*|=/+(".contains(c)))
        {
            advice(after_speaker).unwrap_or_default()
        } else if let Some(advice) = habit::row_advice(row) {
            advice.to_owned()
        } else if OVERRIDE_KEYWORDS.contains(&first) {
            format!(
                "`{first}` is an override, so it must be indented directly under `use` or `patch`"
            )
        } else if first == "pool" && !is_assignment(row) && !is_rest_of_sentence(row) {
            "a pool has a name of one word: `pool barks`".to_owned()
        } else if matches!(first, "elif" | "elseif" | "elsif") {
            "did you mean `else if`?".to_owned()
        } else if is_assignment(row) {
            "to change a variable, start the line with `set`".to_owned()
        } else if starts_with_arrow(row) {
            "to jump, type a hyphen and `>`: `-> name`".to_owned()
        } else if is_rest_of_sentence(row) {
            "to add this to the line before, start it with `+ `; for a new line by the same \
             speaker, with `|`"
                .to_owned()
        } else if let Some(keyword) = keyword {
            format!("did you mean `{keyword}`? Otherwise {HOW_TO_SPEAK}")
        } else if row.starts_with('[') {
            format!("attributes go at the end of the line that they belong to; {HOW_TO_SPEAK}")
        } else if row.starts_with('=') {
            "a section starts with `== name`".to_owned()
        } else if row.starts_with(['#', '/']) {
            "a comment starts with `//`".to_owned()
        } else if row.starts_with(|c| is_dash(c) || is_bullet(c)) || is_numbered(row) {
            "a choice starts with `*`, and a jump with `->`".to_owned()
        } else if row.starts_with(|c| c != '"' && is_quote(c)) && row.contains(':') {
            format!("a speaker's name goes in straight double quotes; {HOW_TO_SPEAK}")
        } else if row.contains(": ") {
            "a speaker's name with other marks in it goes in quotes: `\"???\": text`".to_owned()
        } else {
            HOW_TO_SPEAK.to_owned()
        };
        let message = format!("{} is not a line, a choice or an instruction", shown(row));
        self.fail(Span::new(start, self.end), message, &help);
        RowKind::Invalid
    }

    /// Reports brackets, at `span`, that stand where attributes do and hold none.
    #[cold]
    pub(super) fn unknown_attribute(&mut self, span: Span, is_text: bool) {
        let inside = scan::trim_start(&self.written(span)[1..]);
        let known = || ATTRIBUTE_KEYWORDS.iter().copied();
        let hidden = inside.find(is_hidden).and_then(|at| advice(&inside[at..]));
        let mut help = hidden
            .or_else(|| did_you_mean(scan::word(inside), known().chain(scan::ODDS_KEYWORDS)))
            .unwrap_or_default();
        if scan::word(inside) == "for" {
            help = "to repeat a row, write `[for item in items]`.".to_owned();
        } else if scan::ODDS_KEYWORDS.contains(&scan::word(inside)) {
            help = format!("{ODDS}.");
        } else if matches!(scan::word(inside), "run" | "runs" | "runs_on" | "runson") {
            help = format!("{RUNS_ON}.");
        } else if scan::word(inside) == "in" {
            help = "only a section can be in a pool: `== rain [in barks]`.".to_owned();
        } else if help.is_empty() {
            help = format!("an attribute starts with `#`, `@`, {}.", either(known()));
        }
        if is_text {
            help += " To end the text with brackets, write `\\[`";
        }
        let message = format!("{} is not an attribute", self.shown(span));
        self.report(span, message, help.trim_end_matches('.'));
    }

    /// Fails a row that goes on after it is complete.
    #[cold]
    pub(super) fn leftovers(&mut self, kind: Option<&RowKind>, is_text: bool) {
        let left = self.ahead();
        let span = Span::new(self.next_start(), self.end);
        let after_attributes = self.text[..self.at].ends_with(']');
        if left.starts_with("//") {
            let help = "put the comment on a line of its own";
            self.fail(span, "a comment cannot follow text", help);
        } else if let Some(help) =
            advice(left).filter(|_| !is_text || left.starts_with(|c| c == '［' || is_hidden(c)))
        {
            self.fail(span, format!("did not expect {} here", shown(left)), &help);
        } else if after_attributes {
            let help = match kind {
                Some(RowKind::Choice { .. }) if left.starts_with("->") => {
                    "put the jump first: `* text -> target [once]`"
                }
                Some(_) if is_text => LITERAL_BRACKET,
                Some(_) => "",
                None => "narration starts with `:`",
            };
            let message = format!("attributes go at the very end, but {} follows", shown(left));
            self.fail(span, message, help);
        } else {
            let help = match kind {
                _ if left == ":" => "leave out the colon",
                _ if left.starts_with(':') || left.contains(": ") => {
                    "if this is speech, put the speaker's name in quotes: `\"name\": text`"
                }
                Some(RowKind::Section { .. }) => "a section's name is one word: `== old_mill`",
                _ => "",
            };
            self.fail(span, format!("did not expect {} here", shown(left)), help);
        }
    }
}
