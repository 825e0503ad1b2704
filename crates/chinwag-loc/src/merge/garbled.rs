//! Rows whose letters a spreadsheet has spoiled. They would pass for corrections.

use chinwag_syntax::Diagnostic;
use encoding_rs::{MACINTOSH, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252};

use crate::Entry;

/// `???` is a common name for a stranger.
const MOST_BARE_MARKS: usize = 3;

pub(super) fn refusal(own: &Entry, row: &Entry) -> Option<Diagnostic> {
    let pairs = [(&own.translation, &row.translation), (&own.source, &row.source)];
    let is_unreadable = row.translation != own.translation
        && is_mostly_marks(&row.translation)
        && !own.source.contains("??");
    let (cause, help) = if is_unreadable || pairs.iter().any(|(own, row)| lost_letters(own, row)) {
        let help = "save the translator's own copy again, as .xlsx or as \"CSV UTF-8\"; \
            if the marks are meant, write them in the project's PO file";
        ("turned into question marks", help)
    } else if pairs.iter().any(|(own, row)| is_misread(own, row)) {
        ("garbled", "open the export again, with the encoding set to UTF-8; or export an .xlsx")
    } else {
        return None;
    };
    let message = format!("this row's letters have been {cause} by a wrong encoding");
    Some(Diagnostic::error(row.place.clone(), message).with_help(help))
}

/// An encoding that lacks a letter saves a mark for it, or else a letter that looks like it.
fn lost_letters(own: &str, row: &str) -> bool {
    let pairs = || own.chars().zip(row.chars());
    let is_mark = |c| matches!(c, '?' | char::REPLACEMENT_CHARACTER);
    pairs().all(|(own, row)| own == row || !own.is_ascii() && (row.is_ascii() || is_mark(row)))
        && pairs().any(|(own, row)| own.is_alphabetic() && is_mark(row))
        && own.chars().count() == row.chars().count()
        && !is_new_question(own, row)
}

/// Whether a question mark has only taken the place of the last letter, as it may of a particle.
fn is_new_question(own: &str, row: &str) -> bool {
    row.strip_suffix('?').is_some_and(|words| !words.is_ascii() && own.starts_with(words))
}

fn is_mostly_marks(text: &str) -> bool {
    let words = text.split(|c: char| c != '?' && !c.is_alphanumeric());
    let marks: usize = words.filter(|word| word.bytes().all(|it| it == b'?')).map(str::len).sum();
    marks > MOST_BARE_MARKS && marks > text.matches(char::is_alphabetic).count()
}

/// Whether `row` is what the bytes of `own` spell in a spreadsheet's usual encodings.
fn is_misread(own: &str, row: &str) -> bool {
    row != own
        && row.chars().count() == own.len()
        && [WINDOWS_1252, WINDOWS_1250, WINDOWS_1251, MACINTOSH].iter().any(|encoding| {
            let (misread, _) = encoding.decode_without_bom_handling(own.as_bytes());
            // Programs differ in what they make of the bytes that have no letter.
            misread.chars().zip(row.chars()).all(|(made, row)| made == row || made.is_control())
        })
}
