//! Where words begin and end, and what in speech is not meant as a whole word.

use chinwag_syntax::{Span, composed};
use unicode_normalization::char::is_combining_mark;

/// Stands for a value. A word with a digit is not checked, and so neither is one with this.
pub const UNKNOWN: char = '0';
/// Stands for a tag that closes itself, which may be a pause inside a word or a break between two.
pub const SEAM: char = '\u{2010}';

/// A character that players read, and where it is written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Letter {
    pub shown: char,
    pub span: Span,
}

pub fn is_apostrophe(c: char) -> bool {
    matches!(c, '\'' | '’' | '‘' | 'ʼ')
}

fn is_hyphen(c: char) -> bool {
    matches!(c, '-' | '\u{2010}' | '\u{2011}')
}

fn is_dash(c: char) -> bool {
    is_hyphen(c) || matches!(c, '–' | '—')
}

/// A soft hyphen, a word joiner or a direction mark.
fn is_invisible(c: char) -> bool {
    matches!(c, '\u{ad}' | '\u{2060}' | '\u{feff}' | '\u{200e}' | '\u{200f}')
}

fn is_letter(c: char) -> bool {
    if c.is_ascii() {
        return c.is_ascii_alphanumeric();
    }
    // Chinese and Japanese mark no words, and have no such dictionaries.
    let is_unspaced = matches!(c, '\u{3000}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{ff66}'..='\u{ff9f}' | '\u{20000}'..='\u{3ffff}');
    let is_selector = matches!(c, '\u{fe00}'..='\u{fe0f}');
    (c.is_alphanumeric() || is_combining_mark(c))
        && !is_unspaced
        && !is_selector
        && !is_apostrophe(c)
}

/// What counts only between letters. Catalan has the dot, and Persian the joiners.
fn is_inner(c: char) -> bool {
    is_apostrophe(c)
        || is_hyphen(c)
        || is_invisible(c)
        || matches!(c, '_' | '·' | '\u{200c}' | '\u{200d}')
}

/// Whether a character bears on how the letters next to it are read.
pub fn is_in_run(c: char) -> bool {
    is_letter(c)
        || is_inner(c)
        || is_dash(c)
        || matches!(c, '.' | '…' | ':' | '/' | '\\' | '@' | '?' | '=' | '&')
}

pub fn is_word(text: &str) -> bool {
    text.contains(char::is_alphabetic) && text.chars().all(|c| is_letter(c) || is_inner(c))
}

pub fn words_of(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c| !is_letter(c) && !is_inner(c));
    words.map(|it| it.trim_matches(is_inner)).filter(|it| !it.is_empty())
}

/// The form in which words are compared: composed, with a keyboard's apostrophe and hyphen.
pub fn plain(word: &str) -> String {
    let typed = word.chars().filter(|&c| !is_invisible(c)).map(|c| match c {
        _ if is_apostrophe(c) => '\'',
        _ if is_hyphen(c) => '-',
        _ => c,
    });
    let typed = String::from_iter(typed);
    if typed.is_ascii() { typed } else { composed(&typed).into_owned() }
}

pub fn shown(letters: &[Letter]) -> String {
    letters.iter().map(|it| it.shown).collect()
}

/// Some of a run's letters.
#[derive(Clone, Copy)]
struct Word<'a> {
    run: &'a [Letter],
    start: usize,
    end: usize,
}

impl<'a> Word<'a> {
    fn letters(self) -> &'a [Letter] {
        &self.run[self.start..self.end]
    }

    fn text(self) -> String {
        plain(&shown(self.letters()))
    }

    fn after(self) -> impl Iterator<Item = char> + 'a {
        self.run[self.end..].iter().map(|it| it.shown)
    }

    /// The stretches that lie between breaks, each from its first letter to its last.
    fn split(self, is_break: impl Fn(usize) -> bool) -> impl Iterator<Item = Self> {
        let (run, mut next) = (self.run, self.start);
        std::iter::from_fn(move || {
            let is_in_word = |&at: &usize| is_letter(run[at].shown);
            let start = (next..self.end).find(is_in_word)?;
            next = (start..self.end).find(|&at| is_break(at)).unwrap_or(self.end);
            Some(Self { run, start, end: (start..next).rfind(is_in_word)? + 1 })
        })
    }

    /// A number, a name in code, or an initial.
    fn is_no_word(self) -> bool {
        let text = self.text();
        text.chars().nth(1).is_none() || text.contains(|c: char| c.is_numeric() || c == '_')
    }

    /// `Wh-what`, `Wh…what`
    fn is_stuttered(self) -> bool {
        let mut rest = self.after().skip_while(|&c| is_dash(c) || matches!(c, '.' | '…'));
        let is_next =
            |it: &Letter| rest.next().is_some_and(|c| c.to_lowercase().eq(it.shown.to_lowercase()));
        self.letters().iter().all(is_next)
    }

    /// `What the he—`
    fn is_broken_off(self) -> bool {
        let is_written =
            |it: &Letter| is_dash(it.shown) && it.span.range().len() <= it.shown.len_utf8();
        self.run.get(self.end).is_some_and(is_written)
            && !self.after().find(|&c| !is_dash(c)).is_some_and(is_letter)
    }

    /// With or without the marks beside it: `'tis`, `goin'`, `etc.`
    fn is_known(self, knows: &mut dyn FnMut(&str) -> bool) -> bool {
        let text = self.text();
        let before = self.start.checked_sub(1).map(|at| self.run[at].shown);
        knows(&text)
            || before.is_some_and(is_apostrophe) && knows(&format!("'{text}"))
            || match self.after().next() {
                Some('.') => knows(&format!("{text}.")),
                Some(c) if is_apostrophe(c) => knows(&format!("{text}'")),
                _ => false,
            }
    }
}

/// Visits the words of a run that are not known. `knows` is given [`plain`] words.
pub fn unknown_in<'a>(
    run: &'a [Letter],
    knows: &mut dyn FnMut(&str) -> bool,
    mut visit: impl FnMut(&'a [Letter]),
) {
    let at = |at: usize| run.get(at).map_or(' ', |it| it.shown);
    let is_break = |index: usize| match at(index) {
        '-' => at(index + 1) == '-',
        c => !is_letter(c) && !is_inner(c),
    };
    let mut is_address = None;
    for word in (Word { run, start: 0, end: run.len() }).split(is_break) {
        if word.is_known(knows) {
            continue;
        } else if *is_address.get_or_insert_with(|| self::is_address(&shown(run))) {
            return;
        }
        let parts = Vec::from_iter(word.split(|index| is_hyphen(at(index))));
        let first = parts.iter().position(|it| !it.is_stuttered()).unwrap_or(parts.len());
        let Some(start) = parts.get(first).map(|it| it.start) else { continue };
        let spoken = Word { start, ..word };
        // `won-der-ful`, and `M-maud`, whose capital is on the stutter.
        let joined = spoken.text().replace('-', "");
        let mut rest = joined.chars();
        let recased =
            String::from_iter(rest.next().map(|_| at(word.start)).into_iter().chain(rest));
        if parts.len() > 1 && (spoken.is_known(knows) || knows(&joined) || knows(&recased)) {
            continue;
        }
        let is_excused = |it: &Word| it.is_no_word() || it.is_stuttered() || it.is_broken_off();
        let unknown = parts.into_iter().filter(|it| !is_excused(it) && !it.is_known(knows));
        unknown.for_each(|it| visit(it.letters()));
    }
}

/// Of a site, a mailbox or a file.
fn is_address(run: &str) -> bool {
    run.contains("://")
        || run.contains(":\\")
        || run.starts_with("www.")
        || run.split_once('@').is_some_and(|(name, host)| !name.is_empty() && host.contains('.'))
}
