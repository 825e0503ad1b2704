//! How to write names and text in a script, and how to read them back.

use std::borrow::Cow;

use crate::StrayJump;
use crate::lookalike::{self, is_break, takes_guard};
use crate::scan::{self, REMINDERS, ROW_KEYWORDS, STRING_ESCAPES};

/// Whether a word starts a code row or is reserved in expressions.
pub fn is_keyword(word: &str) -> bool {
    ROW_KEYWORDS.contains(&word) || scan::is_reserved(word)
}

/// Whether a word can name anything: a variable, section, alias or variant. No keyword can.
pub fn is_name(word: &str) -> bool {
    word.starts_with(scan::is_name_start) && is_id(word) && !is_keyword(word)
}

/// Whether a word can follow `@`.
pub fn is_id(word: &str) -> bool {
    !word.is_empty() && word.chars().all(scan::is_name_char)
}

/// Whether a text is only blanks and direction marks, which a script takes for no text at all.
pub fn is_blank(text: &str) -> bool {
    scan::trim_start(text).is_empty()
}

/// Whether data, as it is written, has a `{value}`. Braces as JSON has them, and one that is never closed, are text.
pub fn has_values(data: &str) -> bool {
    !data.starts_with('"')
        && data.split_once('{').is_some_and(|(_, inside)| {
            let inside = scan::trim_start(inside);
            let quoted = inside.starts_with('"').then(|| scan::string_len(inside)).flatten();
            let after_key = scan::trim_start(&inside[quoted.unwrap_or(scan::word(inside).len())..]);
            inside.contains(['}', '"']) && !inside.starts_with('}') && !after_key.starts_with(':')
        })
}

/// A string as it is written in code.
pub fn quote(text: &str) -> String {
    let mut out = String::from('"');
    for c in text.chars() {
        match STRING_ESCAPES.iter().find(|&&(_, meant)| meant == c) {
            Some(&(written, _)) => out.extend(['\\', written]),
            None if is_break(c) => out.extend(['\\', c]),
            None => out.push(c),
        }
    }
    out + "\""
}

/// A speaker's name as it is written before a colon, after `character` or in an expression:
/// bare where that cannot be misread, and otherwise quoted.
pub fn speaker_spelling(name: &str) -> String {
    let is_bare = name.starts_with(|c| scan::is_name_start(c) && !c.is_lowercase())
        && !REMINDERS.contains(&name)
        && scan::words_len(name) == name.len()
        && scan::dotted_len(name) == scan::word(name).len()
        && name.split(scan::is_blank).eq(name.split(' ').filter(|word| !word.is_empty()));
    if is_bare { name.to_owned() } else { quote(name) }
}

/// The whole text of a line, choice, phrase or reword that says exactly `text`.
///
/// What prose cannot hold (no text at all, blanks at either end, a carriage return) is written as
/// a string in braces: `{" "}`.
pub fn escape_text(text: &str) -> String {
    if text.is_empty() {
        return "{\"\"}".to_owned();
    }
    let (before, rest) = text.split_at(scan::run(text, scan::is_blank));
    let (prose, after) = rest.split_at(scan::trim_end(rest).len());
    guarded([as_value(before), escape_fragment(prose), as_value(after)].concat())
}

/// A whole text that was put together from fragments, with its end kept from reading as a jump.
pub fn guarded(mut written: String) -> String {
    if let Some(jump) = StrayJump::in_text(&written) {
        written.insert(jump.arrow.start, '\\');
    }
    written
}

/// A whole text as a choice must hold it.
pub fn guarded_choice(written: String) -> String {
    match lookalike::starts_with_spare_star(&written) {
        true => as_value("*") + &written[1..],
        false => written,
    }
}

/// Part of a script without the backslashes that only say that a lookalike is text. This is what
/// ids and fingerprints are made from, and what translators are given.
pub fn unguarded(written: &str) -> Cow<'_, str> {
    let (mut out, mut done, mut escaped_at) = (String::new(), 0, None);
    for at in memchr::memchr_iter(b'\\', written.as_bytes()) {
        if escaped_at != Some(at) {
            escaped_at = Some(at + 1);
            if takes_guard(&written[at + 1..]) {
                out += &written[done..at];
                done = at + 1;
            }
        }
    }
    if done == 0 { written.into() } else { (out + &written[done..]).into() }
}

/// Like [`escape_text`], for a piece between values or markup: blanks at its ends stay as they are.
pub fn escape_fragment(text: &str) -> String {
    escape(text, &[])
}

/// Like [`escape_fragment`], inside a case of a plural, ordinal or select form.
pub fn escape_case(text: &str) -> String {
    escape(text, &['#', '}'])
}

fn as_value(text: &str) -> String {
    if text.is_empty() { String::new() } else { format!("{{{}}}", quote(text)) }
}

fn escape(text: &str, also_special: &[char]) -> String {
    // Brackets at the very end would be attributes. A lone `]` may close an earlier fragment's `[`.
    let last_brackets = scan::trim_end(text).strip_suffix(']').map(|before| {
        before.rfind(['[', ']']).filter(|&at| before[at..].starts_with('[')).unwrap_or(before.len())
    });
    let mut out = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        let rest = &text[at + c.len_utf8()..];
        let is_special = match c {
            '\n' => {
                out.push_str("\\n");
                continue;
            }
            '\r' => {
                out.push_str(&as_value("\r"));
                continue;
            }
            '{' => true,
            '\\' => {
                rest.is_empty()
                    || rest.starts_with(['\n', '\r'])
                    || lookalike::escaped(rest).is_some()
            }
            '<' if scan::opens_markup(rest) => true,
            '/' | '<' => lookalike::opens_comment(&text[..at], &text[at..]),
            '｛' => lookalike::opens_wide_value(&text[at..]),
            '【' => lookalike::opens_wide_attribute(&text[at..]),
            '[' | '［' => scan::opens_attribute(rest, true),
            '-' => rest.strip_prefix('>').is_some_and(may_be_jump),
            _ => also_special.contains(&c) || is_break(c),
        };
        if is_special || last_brackets == Some(at) {
            out.push('\\');
        }
        out.push(c);
    }
    out
}

fn may_be_jump(after_arrow: &str) -> bool {
    match scan::after_target(after_arrow) {
        Some(rest) => scan::is_tail(rest) || rest.starts_with('('),
        None => scan::trim_start(after_arrow).is_empty(),
    }
}

/// Appends what a run of prose says.
pub fn unescape_text(written: &str, out: &mut String) {
    unescape(written, out, |rest| {
        lookalike::escaped(rest).map(|c| if c == 'n' { '\n' } else { c })
    });
}

/// Appends what a string says, given the part between its quotes.
pub fn unescape_quoted(written: &str, out: &mut String) {
    unescape(written, out, |rest| string_escape(rest.chars().next()?));
}

/// What a character stands for after a backslash in a string.
pub fn string_escape(written: char) -> Option<char> {
    let listed = STRING_ESCAPES.iter().find(|pair| pair.0 == written).map(|pair| pair.1);
    listed.or(is_break(written).then_some(written))
}

/// `meaning` is given all that follows a backslash.
fn unescape(mut written: &str, out: &mut String, meaning: impl Fn(&str) -> Option<char>) {
    while let Some((plain, rest)) = written.split_once('\\') {
        let (mut after, meant) = (rest.chars(), meaning(rest));
        after.next();
        out.push_str(plain);
        out.push(meant.unwrap_or('\\'));
        written = if meant.is_some() { after.as_str() } else { rest };
    }
    out.push_str(written);
}
