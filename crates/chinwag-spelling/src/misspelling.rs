//! A word that is not known, and the edits that would mend it.

use chinwag_syntax::Span;

use crate::words::{Letter, is_apostrophe, is_word, plain, shown};

#[derive(Clone, Debug, PartialEq)]
pub struct Misspelling {
    /// As players read it, in the form that the word list takes.
    pub word: String,
    /// From its first letter to its last, with any markup between them.
    pub span: Span,
    letters: Vec<Letter>,
}

/// To make a misspelling read `word`, put `text` in place of `span`.
#[derive(Clone, Debug, PartialEq)]
pub struct Correction {
    pub word: String,
    pub span: Span,
    pub text: String,
}

fn are_adjacent(letters: &[Letter]) -> bool {
    letters.is_sorted_by(|a, b| a.span.end == b.span.start)
}

impl Misspelling {
    pub(crate) fn new(letters: &[Letter]) -> Self {
        let span = letters[0].span.to(letters[letters.len() - 1].span);
        Self { word: plain(&shown(letters)), span, letters: letters.to_owned() }
    }

    pub fn message(&self) -> String {
        format!("`{}` is not in the dictionary", self.word)
    }

    /// `None` if markup or a form is in the way, or if the suggestion could be taken for code.
    pub(crate) fn correction(&self, suggestion: &str, script: &str) -> Option<Correction> {
        if !suggestion.split([' ', '.']).all(|it| it.is_empty() || is_word(it)) {
            return None;
        }
        let own = self.letters.iter().map(|it| it.shown).find(|&c| is_apostrophe(c));
        let usual = || ["’", "'"].into_iter().max_by_key(|it| script.matches(it).count());
        let word = match own {
            _ if !suggestion.contains('\'') => suggestion.to_owned(),
            Some(own) => suggestion.replace('\'', &own.to_string()),
            None => suggestion.replace('\'', usual()?),
        };
        if are_adjacent(&self.letters) {
            return Some(Correction { text: word.clone(), word, span: self.span });
        }
        // Only what differs is replaced, so that the markup stays where it is.
        let (old, new) = (&self.letters[..], Vec::from_iter(word.chars()));
        let is_same = |(old, new): &(&Letter, &char)| old.shown == **new;
        let head = old.iter().zip(&new).take_while(is_same).count();
        let tail =
            old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(is_same).count();
        let span = match &old[head..old.len() - tail] {
            [] => {
                let at = head.checked_sub(1).map_or(self.span.start, |last| old[last].span.end);
                Span { start: at, end: at }
            }
            changed if are_adjacent(changed) => changed[0].span.to(changed[changed.len() - 1].span),
            _ => return None,
        };
        Some(Correction { text: new[head..new.len() - tail].iter().collect(), word, span })
    }
}
