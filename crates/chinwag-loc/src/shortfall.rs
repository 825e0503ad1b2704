//! What a player of each language would read in the source language.

use chinwag_compiler::locale::serves;
use chinwag_syntax::Diagnostic;
use rustc_hash::FxHashMap;

use crate::{Catalogue, Entry, Status};

/// The texts that neither a language nor any that it falls back to has ready.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Shortfall {
    pub stale: usize,
    pub missing: usize,
}

impl Shortfall {
    /// `all` has each of the project's languages, with the status of each text in one order.
    /// A variant of the source language, such as `en-GB`, lacks nothing that it leaves out.
    pub fn of(language: &str, source_language: &str, all: &[(&str, &[Status])]) -> Self {
        let each = Self::of_each(language, source_language, all);
        let count = |status| each.iter().filter(|it| **it == status).count();
        Self { stale: count(Status::Stale), missing: count(Status::Missing) }
    }

    /// As [`Self::of`], text by text. One that lacks nothing counts as translated.
    pub fn of_each(
        language: &str,
        source_language: &str,
        all: &[(&str, &[Status])],
    ) -> Vec<Status> {
        let serving = Vec::from_iter(all.iter().filter(|(tag, _)| serves(tag, language)));
        let texts = serving.iter().map(|(_, statuses)| statuses.len()).max().unwrap_or(0);
        let is_variant = serves(source_language, language);
        let status = |at: usize| {
            let has = |status| serving.iter().any(|(_, it)| it.get(at) == Some(&status));
            match (has(Status::Translated), has(Status::Stale)) {
                (false, true) => Status::Stale,
                (false, false) if !is_variant => Status::Missing,
                (true, _) | (false, false) => Status::Translated,
            }
        };
        (0..texts).map(status).collect()
    }

    pub fn total(self) -> usize {
        self.stale + self.missing
    }
}

impl Catalogue {
    pub fn statuses(&self) -> Vec<Status> {
        self.entries.iter().map(Entry::status).collect()
    }

    /// A warning for each missing text whose words are translated under an id that is gone, as
    /// when a line is given a new one. The catalogue is one that `Template::fill` made.
    pub fn left_behind(&self) -> Vec<Diagnostic> {
        let retired = self.retired.iter().filter(|it| it.status() == Status::Translated);
        let retired: FxHashMap<_, _> = retired.map(|it| (&it.source, it)).collect();
        let missing = self.entries.iter().filter(|it| it.status() == Status::Missing);
        let warning = |text: &Entry| {
            let (old, new) = (retired.get(&text.source)?, &text.key);
            let message = format!(
                "`{new}` has no translation, but its words are translated here, as `{}`",
                old.key
            );
            let help = format!("if the text has moved, change this entry's `msgctxt` to \"{new}\"");
            Some(Diagnostic::warning(old.place.clone(), message).with_help(help))
        };
        missing.filter_map(warning).collect()
    }
}
