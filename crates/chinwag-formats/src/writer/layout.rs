//! Where the editor shows each card.

use std::fmt::Write;

use chinwag_syntax::LAYOUT_HEADER;

/// The path and text of a module's layout: one `id x y` a row, sorted so that edits merge well.
pub fn layout_file(module: &str, mut cards: Vec<(String, (i32, i32))>) -> (String, String) {
    cards.sort_unstable();
    let text = cards.iter().fold(format!("{LAYOUT_HEADER}\n"), |mut text, (id, (x, y))| {
        _ = writeln!(text, "{id} {x} {y}");
        text
    });
    (format!("{module}.layout"), text)
}
