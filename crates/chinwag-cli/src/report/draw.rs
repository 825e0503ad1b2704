//! Messages with their source lines.

use std::borrow::Cow;

use annotate_snippets::{AnnotationKind, Element, Group, Level, Origin, Renderer, Snippet};
use chinwag_syntax::{Diagnostic, Place};

use super::{counted, foremost, printable};

const MOST_DRAWN: usize = 100;
const MOST_RELATED: usize = 10;
/// In characters, as are the next two.
const LONGEST_MESSAGE: usize = 1000;
const LONGEST_MARK: usize = 80;
const CONTEXT: usize = 160;

/// The text for a terminal or a log. It holds no control character of the user's.
pub fn draw(diagnostics: &[Diagnostic], in_colour: bool) -> String {
    let renderer = if in_colour { Renderer::styled() } else { Renderer::plain() };
    // Lines are already cut to size, and a second cut could hide the mark.
    let renderer = renderer.term_width(usize::from(u16::MAX));
    let drawn = foremost(diagnostics, MOST_DRAWN).map(|one| renderer.render(&groups(one)) + "\n\n");
    let mut text: String = drawn.collect();
    if diagnostics.len() > MOST_DRAWN {
        let rest = counted(diagnostics.len() - MOST_DRAWN, "more message");
        text += &format!("... and {rest}. Mend these first.\n");
    }
    text
}

fn groups(diagnostic: &Diagnostic) -> Vec<Group<'_>> {
    let level = if diagnostic.is_error() { Level::ERROR } else { Level::WARNING };
    let help = diagnostic.help.iter().map(|help| Level::HELP.message(sentence(help)));
    let main = Group::with_title(level.primary_title(sentence(&diagnostic.message)))
        .elements(diagnostic.place.iter().flat_map(excerpt))
        .elements(help);
    let related = diagnostic.related.iter().take(MOST_RELATED);
    let notes = related
        .map(|(place, role)| Level::NOTE.secondary_title(sentence(role)).elements(excerpt(place)));
    std::iter::once(main).chain(notes).collect()
}

/// The place's name, and the part of its first line that is around it.
fn excerpt(place: &Place) -> Vec<Element<'_>> {
    let (text, line) = (&place.file.text, place.file.line_span(place.line()).range());
    let within =
        |offset: u32| text.floor_char_boundary((offset as usize).clamp(line.start, line.end));
    let start = within(place.span.start);
    let end = within(place.span.end).max(start);

    let before = &text[line.start..start];
    let mut shown = tail(before, CONTEXT).into_owned();
    let keeps_columns = shown == before;
    let mark_start = shown.len();
    let marked = &text[start..end];
    shown += &head(marked, LONGEST_MARK);
    let mark = AnnotationKind::Primary.span(mark_start..shown.len());
    if marked.chars().nth(LONGEST_MARK).is_none() {
        shown += &head(&text[end..line.end], CONTEXT);
    }

    let (path, line) = (printable(&place.file.path), place.line() as usize);
    let snippet = Snippet::source(shown).line_start(line).annotation(mark);
    if keeps_columns {
        return vec![snippet.path(path).into()];
    }
    // A snippet would count the column in the shortened line.
    let origin = Origin::path(path).line(line).char_column(place.column() as usize);
    vec![origin.into(), snippet.into()]
}

pub(super) fn sentence(text: &str) -> Cow<'_, str> {
    head(text, LONGEST_MESSAGE)
}

fn head(text: &str, most: usize) -> Cow<'_, str> {
    match text.char_indices().nth(most) {
        Some((cut, _)) => format!("{}...", printable(&text[..cut])).into(),
        None => printable(text),
    }
}

fn tail(text: &str, most: usize) -> Cow<'_, str> {
    match text.char_indices().nth_back(most) {
        Some((cut, last)) => format!("...{}", printable(&text[cut + last.len_utf8()..])).into(),
        None => printable(text),
    }
}
