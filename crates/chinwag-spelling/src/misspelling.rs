//! A word that is not known, and the edits that would mend it.

use chinwag_syntax::{SourceFile, Span};

use crate::words::{Letter, is_apostrophe, is_word, plain, shown};

#[derive(Clone, Debug, PartialEq)]
pub struct Misspelling {
    /// As players read it, in the form that the word list takes.
    pub word: String,
    /// From its first letter to its last, with any markup between them. Of a word that runs on in
    /// a piece, it is what stands in the last row.
    pub span: Span,
    /// Whether it is in the name that identifies a speaker, which only a rename can change.
    pub identifies_speaker: bool,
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
    /// `name` is the one that identifies its row's speaker.
    pub(crate) fn new(letters: &[Letter], name: Option<Span>, file: &SourceFile) -> Self {
        let last = letters[letters.len() - 1].span;
        let row_start = file.line_span(file.line_of(last.start)).start;
        let span = letters[letters.partition_point(|it| it.span.start < row_start)].span.to(last);
        let identifies_speaker = name.is_some_and(|it| (it.start..it.end).contains(&span.start));
        Self { word: plain(&shown(letters)), span, identifies_speaker, letters: letters.to_owned() }
    }

    pub fn message(&self) -> String {
        let advice = match self.identifies_speaker {
            true => ". It is in a speaker's name, so rename the speaker to correct it",
            false => "",
        };
        format!("`{}` is not in the dictionary{advice}", self.word)
    }

    /// `None` if markup or a form is in the way, or if the suggestion could be taken for code.
    /// `is_shared` tells the letters that are right as they stand in another case of a form.
    pub(crate) fn correction(
        &self,
        suggestion: &str,
        script: &str,
        is_shared: impl Fn(&Letter) -> bool,
    ) -> Option<Correction> {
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
        let is_free = |letters: &[Letter]| are_adjacent(letters) && !letters.iter().any(&is_shared);
        if is_free(&self.letters) {
            return Some(Correction { text: word.clone(), word, span: self.span });
        }
        // Only what differs is replaced, so that the markup stays where it is.
        let (old, new) = (&self.letters[..], Vec::from_iter(word.chars()));
        let is_same = |(old, new): &(&Letter, &char)| old.shown == **new;
        let head = old.iter().zip(&new).take_while(is_same).count();
        let tail = old.iter().rev().zip(new.iter().rev()).take_while(is_same).count();
        // Where letters repeat, the two overlap, and the change may stand at several places.
        let kept = (head + tail).min(old.len()).min(new.len());
        (kept.saturating_sub(tail)..=head).rev().find_map(|head| {
            let (before, rest) = old.split_at(head);
            let (changed, after) = rest.split_at(old.len() - kept);
            let span = match changed {
                // New letters are read wherever the one that they are written against is.
                [] => {
                    let ends = before.last().map(|it| (it, it.span.end));
                    let starts = after.first().map(|it| (it, it.span.start));
                    let (_, at) = ends.into_iter().chain(starts).find(|it| !is_shared(it.0))?;
                    Span { start: at, end: at }
                }
                _ if is_free(changed) => changed[0].span.to(changed[changed.len() - 1].span),
                _ => return None,
            };
            let text = new[head..new.len() - after.len()].iter().collect();
            Some(Correction { text, word: word.clone(), span })
        })
    }
}
