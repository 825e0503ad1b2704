//! A script, and the names that its file gives it.

use chinwag_syntax::{Source, SourceFile, Tree, composed};

/// One parsed file.
#[derive(Clone, Copy)]
pub struct Script<'a> {
    pub source: &'a Source,
    pub tree: &'a Tree,
}

impl<'a> Script<'a> {
    pub fn file(self) -> &'a str {
        &self.source.file.path
    }

    pub fn text(self) -> &'a str {
        &self.source.file.text
    }
}

pub(crate) fn source_of(file: &str, text: String) -> Source {
    Source { module: module_of(file), file: SourceFile::new(file, text), origin: None }
}

/// `topics/shop` for `topics/shop.wag`.
pub fn module_of(file: &str) -> String {
    composed(stem_of(file)).into_owned()
}

/// As [`module_of`], but in the normal form that the file's name has on disk.
pub fn stem_of(file: &str) -> &str {
    file.rsplit_once('.').map_or(file, |(stem, _)| stem)
}
