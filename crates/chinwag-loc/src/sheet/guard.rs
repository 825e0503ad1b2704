//! CSV cannot say that a cell is text, so an apostrophe in front says it.

use std::borrow::Cow;

pub fn guarded(text: &str) -> Cow<'_, str> {
    if needs_guard(text) { format!("'{text}").into() } else { text.into() }
}

pub fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| needs_guard(text)).unwrap_or(cell)
}

/// Apostrophes in front are looked past, so that taking one off always undoes [`guarded`].
fn needs_guard(text: &str) -> bool {
    let text = text.trim_start_matches('\'').trim();
    let is_truth = ["true", "false"].iter().any(|word| text.eq_ignore_ascii_case(word));
    text.starts_with(['=', '+', '-', '@']) || is_truth || is_like_number(text)
}

/// Such as `007`, `1e5`, `3/4`, `$5` or `9 pm`.
fn is_like_number(text: &str) -> bool {
    let figures = ["am", "pm", "AM", "PM"].iter().find_map(|half| text.strip_suffix(half));
    let is_figure = |letter: char| letter.is_ascii_digit() || " .,:/-+%()$€£¥eE".contains(letter);
    figures.unwrap_or(text).chars().all(is_figure) && text.contains(|it: char| it.is_ascii_digit())
}
