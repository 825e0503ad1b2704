//! The choice among a story's translations.

use super::Story;
use crate::format::language_file::Language;
use crate::order;

/// The language that a host has asked for.
#[derive(Clone)]
pub(super) struct Chosen {
    pub tag: String,
    /// Those that serve it. A later one wins.
    pub languages: Vec<Language>,
}

impl Story {
    /// The same story, shown in a language. Scripts and saves are shared with this one.
    ///
    /// Each text comes from the closest of `languages` that has it: `es-MX`, `es-419`, `es`, then
    /// the script. Of two files with one tag the later wins, so give mods' files after the game's.
    /// The time that this takes grows with the number of texts, so keep the result.
    #[must_use]
    pub fn in_language(&self, tag: &str, languages: &[Language]) -> Story {
        let mut languages: Vec<_> = languages.iter().filter(|it| it.serves(tag)).cloned().collect();
        order::sort(&mut languages, |a, b| a.fit(tag).cmp(&b.fit(tag)));
        self.with(Chosen { tag: tag.to_owned(), languages })
    }

    /// The tag that was given to [`Self::in_language`] or
    /// [`World::set_language`](crate::World::set_language).
    pub fn language(&self) -> Option<&str> {
        self.chosen().map(|chosen| chosen.tag.as_str())
    }

    /// The translations that serve its [language](Self::language), the closest first.
    pub fn translations(&self) -> impl Iterator<Item = &Language> {
        self.chosen().into_iter().flat_map(|chosen| chosen.languages.iter().rev())
    }

    /// In the language of another story, unless it has one of its own.
    pub(crate) fn following(&self, other: &Story) -> Story {
        match (self.chosen(), other.chosen()) {
            (None, Some(chosen)) => self.with(chosen.clone()),
            _ => self.clone(),
        }
    }
}
