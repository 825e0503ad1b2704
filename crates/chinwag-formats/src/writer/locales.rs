//! The translations that come with foreign files, as `locales/<language>.po`.

use std::collections::BTreeMap;
use std::fmt::Write;

use chinwag_syntax::{quote, unguarded};

use super::Text;

const LONGEST_NAME: usize = 40;

/// For each language's [`Self::key`], its path and the file so far.
#[derive(Debug, Default)]
pub struct Locales(BTreeMap<String, (String, String)>);

impl Locales {
    /// Languages with one key share a file, as some file systems ignore letter case.
    pub fn key(language: &str) -> String {
        file_stem(language).to_lowercase()
    }

    /// `statement` is `module@id`.
    pub fn add(&mut self, language: &str, statement: &str, source: &Text, translation: &Text) {
        self.entry(language, statement, [source, translation], "");
    }

    /// A translation that was made from an older wording of its source.
    pub fn add_stale(
        &mut self,
        language: &str,
        statement: &str,
        source: &Text,
        translation: &Text,
    ) {
        self.entry(language, statement, [source, translation], "#, fuzzy\n");
    }

    fn entry(&mut self, language: &str, statement: &str, texts: [&Text; 2], flags: &str) {
        let (_, file) = self.0.entry(Self::key(language)).or_insert_with(|| {
            let name = file_stem(language);
            let header = format!(
                "msgid \"\"\nmsgstr \"\"\n\"Language: {name}\\n\"\n\
                 \"Content-Type: text/plain; charset=UTF-8\\n\"\n"
            );
            (format!("locales/{name}.po"), header)
        });
        // A translation needs no guards, and a PO string cannot hold the one that `quote` gives a break.
        let [source, translation] =
            texts.map(|text| unguarded(&quote(&unguarded(&text.to_string()))).into_owned());
        let statement = quote(statement);
        _ = writeln!(file, "\n{flags}msgctxt {statement}\nmsgid {source}\nmsgstr {translation}");
    }

    /// Each file's path in the project, and its text.
    pub fn into_files(self) -> impl Iterator<Item = (String, String)> {
        self.0.into_values()
    }
}

fn file_stem(language: &str) -> String {
    let safe = |c: char| if c.is_alphanumeric() || c == '-' { c } else { '_' };
    let stem: String = language.trim().chars().take(LONGEST_NAME).map(safe).collect();
    if stem.is_empty() { "unnamed".into() } else { stem }
}
