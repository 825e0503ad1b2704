//! The kinds of translation file.

use std::borrow::Cow;
use std::sync::Arc;

use chinwag_syntax::{Diagnostic, Place, SourceFile, Span};
use rustc_hash::FxHashMap;

#[cfg(feature = "sheets")]
use crate::sheet;
use crate::{Catalogue, Entry, po, xliff};

const MOST_ERRORS: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Po,
    Xliff,
    #[cfg(feature = "sheets")]
    Csv,
    #[cfg(feature = "sheets")]
    Tsv,
    #[cfg(feature = "sheets")]
    Xlsx,
}

impl Format {
    #[cfg(feature = "sheets")]
    pub const EXTENSIONS: [(&str, Self); 8] = [
        ("po", Self::Po),
        ("pot", Self::Po),
        ("xlf", Self::Xliff),
        ("xliff", Self::Xliff),
        ("csv", Self::Csv),
        ("tsv", Self::Tsv),
        ("txt", Self::Tsv),
        ("xlsx", Self::Xlsx),
    ];

    /// Reads a file, which messages call `path`. A key has two translations in the result only
    /// where a merge has kept two versions of its entry, and they do not clash.
    pub fn read(self, path: &str, bytes: &[u8]) -> Result<Catalogue, Vec<Diagnostic>> {
        let read = match self {
            Self::Po => decode_plain(path, bytes).and_then(|file| po::read(&file)),
            Self::Xliff => decode_plain(path, bytes).and_then(|file| xliff::read(&file)),
            #[cfg(feature = "sheets")]
            Self::Csv | Self::Tsv => {
                decode_plain(path, bytes).and_then(|file| sheet::read_csv(&file))
            }
            #[cfg(feature = "sheets")]
            Self::Xlsx => sheet::read_xlsx(path, bytes),
        };
        let mut catalogue = read.map_err(|error| vec![error])?;
        catalogue.entries.iter_mut().chain(&mut catalogue.retired).for_each(tidy);
        let errors = clashes(&catalogue.entries);
        if errors.is_empty() { Ok(catalogue) } else { Err(errors) }
    }

    /// It fails, with the cause, if the format cannot hold some text.
    pub fn write(self, catalogue: &Catalogue, source_language: &str) -> Result<Vec<u8>, String> {
        match self {
            Self::Po => Ok(po::write(catalogue).into()),
            Self::Xliff => xliff::write(catalogue, source_language).map(Vec::from),
            #[cfg(feature = "sheets")]
            Self::Csv => Ok(sheet::to_csv(&sheet::of(catalogue), b',')),
            #[cfg(feature = "sheets")]
            Self::Tsv => Ok(sheet::to_csv(&sheet::of(catalogue), b'\t')),
            #[cfg(feature = "sheets")]
            Self::Xlsx => sheet::to_xlsx(&[sheet::of(catalogue)]),
        }
    }
}

/// UTF-8, or what a byte-order mark says.
pub fn decode(path: &str, bytes: &[u8]) -> Result<Arc<SourceFile>, Diagnostic> {
    let (text, _, is_damaged) = encoding_rs::UTF_8.decode(bytes);
    let file = SourceFile::new(path, text);
    if is_damaged { without(char::REPLACEMENT_CHARACTER, file) } else { Ok(file) }
}

/// As [`decode`], but UTF-16 with no mark is refused, by its zeros.
fn decode_plain(path: &str, bytes: &[u8]) -> Result<Arc<SourceFile>, Diagnostic> {
    without('\0', decode(path, bytes)?)
}

fn without(wrong: char, file: Arc<SourceFile>) -> Result<Arc<SourceFile>, Diagnostic> {
    let Some(at) = file.text.find(wrong) else { return Ok(file) };
    let place = Place::new(&file, Span::new(at, at + wrong.len_utf8()));
    let error = Diagnostic::error(place, "this file is not UTF-8 text");
    Err(error.with_help("save it again, with the encoding set to UTF-8"))
}

/// As in a script, blanks around a text mean nothing, and a line break is written `\n`.
fn tidy(entry: &mut Entry) {
    if let Cow::Owned(key) = chinwag_syntax::composed(&entry.key) {
        entry.key = key;
    }
    let texts = [&mut entry.key, &mut entry.source, &mut entry.translation];
    for text in texts.into_iter().chain(&mut entry.old_source) {
        let trimmed = text.trim_matches([' ', '\t', '\r', '\n']);
        if chinwag_syntax::is_blank(trimmed) {
            text.clear();
        } else if trimmed.len() != text.len() || text.contains(['\r', '\n']) {
            *text = trimmed.replace("\r\n", "\n").replace(['\r', '\n'], "\\n");
        }
    }
}

fn clashes(entries: &[Entry]) -> Vec<Diagnostic> {
    let mut firsts = FxHashMap::default();
    let translated = entries.iter().filter(|entry| !entry.translation.is_empty());
    let errors = translated.filter_map(|entry| {
        let error = |cause: String| Diagnostic::error(entry.place.clone(), cause);
        if entry.key.is_empty() {
            let help = "put back the id that was exported; in a PO file, that is `msgctxt`";
            return Some(error("this translation has no id".into()).with_help(help));
        }
        let first: &Entry = firsts.entry(&entry.key).or_insert(entry);
        let is_settled = || {
            let differ = first.source != entry.source || first.is_stale != entry.is_stale;
            let has_order = differ || first.outdates(entry) || entry.outdates(first);
            first.is_as_noted() && entry.is_as_noted() && has_order
        };
        (first.translation != entry.translation && !is_settled()).then(|| {
            let error = error(format!("`{}` has two different translations", entry.key));
            let related = Vec::from_iter(first.place.clone().map(|it| (it, "the first".into())));
            Diagnostic { related, ..error.with_help("delete one of them") }
        })
    });
    errors.take(MOST_ERRORS).collect()
}
