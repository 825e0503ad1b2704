//! What last went out to an actor, read back from their page. It tells the script's own older
//! words in a sheet from those that a person has typed there.

use chinwag_syntax::composed;
use quick_xml::escape::unescape;
use rustc_hash::FxHashMap;

/// With no page, nothing is known to have gone out, and so all in a sheet is kept.
#[derive(Default)]
pub struct Printed {
    speaker: String,
    /// The cue, direction and line of each key's rows, with the titles of their columns.
    rows: FxHashMap<String, Vec<(&'static str, String)>>,
}

impl Printed {
    /// Whether a file is a page that [`Script::page`](super::Script::page) wrote.
    pub fn is_page(bytes: &[u8]) -> bool {
        let page = String::from_utf8_lossy(bytes);
        page.starts_with("<!DOCTYPE html>") && page.contains(": recording script</title>")
    }

    /// Reads such a page.
    pub fn of(bytes: &[u8]) -> Self {
        let page = String::from_utf8_lossy(bytes);
        let mut rows = FxHashMap::<_, Vec<_>>::default();
        for row in page.split("<tr><td>").skip(1) {
            let cells = ["cue", "direction", "line"]
                .map(|title| (title, text_of(row, &format!("<p class=\"{title}\""), "</p>")));
            rows.entry(composed(&text_of(row, "<code", "</code>")).into())
                .or_default()
                .extend(cells);
        }
        Self { speaker: text_of(&page, "<h1", "</h1>"), rows }
    }

    pub(crate) fn has_row(&self, key: &str) -> bool {
        self.rows.contains_key(key)
    }

    /// Whether this is what a key's cell held.
    pub(crate) fn has(&self, key: &str, title: &str, text: &str) -> bool {
        match title {
            "speaker" => text == self.speaker,
            // The page leaves it out.
            "source" => text
                .rsplit_once(':')
                .is_some_and(|(file, line)| file.contains('.') && line.parse::<u32>().is_ok()),
            _ => (self.rows.get(key).into_iter().flatten())
                .any(|(column, old)| *column == title && old.trim() == text),
        }
    }
}

/// The text of each element that opens so, one to a line.
fn text_of(html: &str, opening: &str, closing: &str) -> String {
    let texts = html.split(opening).skip(1).filter_map(|rest| {
        let pieces = rest.split_once(closing)?.0.split('<');
        let text: String = pieces.filter_map(|it| Some(it.split_once('>')?.1)).collect();
        Some(unescape(&text).ok()?.replace("\r\n", "\n"))
    });
    Vec::from_iter(texts).join("\n")
}
