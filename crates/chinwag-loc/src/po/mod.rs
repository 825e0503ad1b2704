//! Gettext's PO files. An entry's `msgctxt` is its key.

mod mend;
mod read;
mod write;

pub(crate) use read::read;
pub use write::write;

/// What comes before each of [`Entry::was_in`](crate::Entry::was_in), in a note.
const WAS_IN: &str = "Moved from:";

/// The letter after a backslash, and what it means.
const ESCAPES: [(char, char); 9] = [
    ('\\', '\\'),
    ('"', '"'),
    ('n', '\n'),
    ('r', '\r'),
    ('t', '\t'),
    ('a', '\x07'),
    ('b', '\x08'),
    ('v', '\x0b'),
    ('f', '\x0c'),
];

/// A header line's value, if the line is the field `name`.
fn field<'a>(line: &'a str, name: &str) -> Option<&'a str> {
    let (own, value) = line.split_once(':')?;
    own.trim().eq_ignore_ascii_case(name).then(|| value.trim())
}
