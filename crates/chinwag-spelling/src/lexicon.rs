//! Which words are known: those of the dictionaries, the word lists and the speakers' names.

use std::collections::BTreeSet;

use chinwag_syntax::closest;
use rustc_hash::{FxHashMap, FxHashSet};
use spellbook::Dictionary;

use crate::words::{plain, words_of};

/// So many of one letter are meant: `Noooo`. Three may be a slip.
const DRAWN_OUT: usize = 4;
/// In bytes. The search for a longer word's likenesses is slow, and finds none.
const LONGEST_MENDED: usize = 100;
const ENGLISH_ENDINGS: [&str; 5] = ["s", "d", "ll", "re", "ve"];

#[derive(Default)]
pub struct Lexicon {
    dictionaries: Vec<Dictionary>,
    is_english: bool,
    own: BTreeSet<String>,
    /// Those words as they may also be written: at the start of a sentence, or shouted.
    own_forms: FxHashSet<String>,
    verdicts: FxHashMap<String, bool>,
    likenesses: FxHashMap<String, Vec<String>>,
}

fn capitalised(word: &str) -> String {
    let mut rest = word.chars();
    rest.next().into_iter().flat_map(char::to_uppercase).chain(rest).collect()
}

/// The words of a speaker's name that are taken on trust. Those in lower case are ordinary words.
pub fn proper_nouns(name: &str) -> Vec<String> {
    let mut nouns = Vec::new();
    for word in words_of(name)
        .map(plain)
        .filter(|it| it.contains(|c: char| c.is_alphabetic() && !c.is_lowercase()))
    {
        for noun in word.split('-').chain([&*word]) {
            // A script may name its speakers in capitals, as a screenplay does.
            nouns.extend((noun == noun.to_uppercase()).then(|| capitalised(&noun.to_lowercase())));
            nouns.push(noun.to_owned());
        }
    }
    nouns
}

impl Lexicon {
    pub fn new(dictionaries: Vec<Dictionary>, language: &str) -> Self {
        let is_english =
            language.split(['-', '_']).next().is_some_and(|it| it.eq_ignore_ascii_case("en"));
        Self { dictionaries, is_english, ..Self::default() }
    }

    /// Returns whether they differ from the last.
    pub fn set_own(&mut self, own: BTreeSet<String>) -> bool {
        if own == self.own {
            return false;
        }
        let forms = own.iter().flat_map(|it| [it.clone(), capitalised(it), it.to_uppercase()]);
        self.own_forms = forms.collect();
        self.own = own;
        self.verdicts.clear();
        true
    }

    pub fn knows(&mut self, word: &str) -> bool {
        if let Some(&verdict) = self.verdicts.get(word) {
            return verdict;
        }
        let verdict = self.has(word)
            || self.is_own_with_apostrophe(word)
            || self.is_english && self.has_dropped_g(word)
            || [1, 2].iter().any(|&kept| shortened(word, kept).is_some_and(|it| self.has(&it)));
        self.verdicts.insert(word.to_owned(), verdict);
        verdict
    }

    fn has(&self, word: &str) -> bool {
        let is_listed = |word: &str| self.dictionaries.iter().any(|it| it.check(word));
        self.own_forms.contains(word)
            || is_listed(word)
            || word.contains('\'') && is_listed(&word.replace('\'', "’"))
    }

    /// `Orloth's`, `d'Orloth`, `Orloth'un`
    fn is_own_with_apostrophe(&self, word: &str) -> bool {
        let is_ending = |it: &str| {
            !self.is_english || ENGLISH_ENDINGS.iter().any(|known| known.eq_ignore_ascii_case(it))
        };
        let is_elided =
            |it: &str| !self.is_english && (it.chars().count() == 1 || self.has(&format!("{it}'")));
        word.rsplit_once('\'').is_some_and(|it| self.own_forms.contains(it.0) && is_ending(it.1))
            || word
                .split_once('\'')
                .is_some_and(|it| self.own_forms.contains(it.1) && is_elided(it.0))
    }

    /// `goin'`
    fn has_dropped_g(&self, word: &str) -> bool {
        [("in'", "ing"), ("IN'", "ING")].iter().any(|(said, written)| {
            word.strip_suffix(said).is_some_and(|stem| self.has(&format!("{stem}{written}")))
        })
    }

    /// What an unknown word may be a slip for, the likeliest first.
    pub fn suggest(&mut self, word: &str) -> Vec<String> {
        if word.len() > LONGEST_MENDED {
            return Vec::new();
        }
        let listed = self
            .likenesses
            .entry(word.to_owned())
            .or_insert_with(|| likenesses(&self.dictionaries, word));
        let own = closest(word, self.own.iter().map(String::as_str)).map(|own| match word {
            _ if word == word.to_uppercase() => own.to_uppercase(),
            _ if word.starts_with(char::is_uppercase) => capitalised(own),
            _ => own.to_owned(),
        });
        // A slip in a name has its capital, or differs in nothing else.
        let is_likeliest =
            |own: &String| word.starts_with(char::is_uppercase) || own.to_lowercase() == word;
        let mut all = listed.clone();
        if let Some(own) = own {
            all.insert(if is_likeliest(&own) { 0 } else { all.len().min(1) }, own);
        }
        let mut seen = FxHashSet::default();
        all.retain(|it| seen.insert(it.clone()));
        all
    }
}

fn likenesses(dictionaries: &[Dictionary], word: &str) -> Vec<String> {
    let listed = |word: &str| {
        let of = |dictionary: &Dictionary| {
            let mut found = Vec::new();
            dictionary.suggest(word, &mut found);
            found
        };
        Vec::from_iter(dictionaries.iter().flat_map(of).map(|it| plain(&it)))
    };
    // A dictionary takes a capital for the sign of a name, but most only begin a sentence.
    let lower = word.to_lowercase();
    let recase: fn(&str) -> String = match word {
        _ if word == lower => return listed(word),
        _ if word == word.to_uppercase() => str::to_uppercase,
        _ if word == capitalised(&lower) => {
            |it| if it.contains(char::is_uppercase) { it.to_owned() } else { capitalised(it) }
        }
        _ => return listed(word),
    };
    listed(&lower).iter().map(|it| recase(it)).chain(listed(word)).filter(|it| it != word).collect()
}

/// With each drawn-out letter cut to `kept`, if it has any.
fn shortened(word: &str, kept: usize) -> Option<String> {
    let letters = Vec::from_iter(word.chars());
    let runs = letters.chunk_by(|a, b| a.to_lowercase().eq(b.to_lowercase()));
    let short =
        String::from_iter(runs.flat_map(|it| if it.len() < DRAWN_OUT { it } else { &it[..kept] }));
    (short.len() < word.len()).then_some(short)
}
