//! The one count of words, which every command reports.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

use chinwag::view::{Case, Piece, Pieces, Text};
use icu_segmenter::WordSegmenter;

/// Deeper than the compiler lets forms nest.
const DEEPEST: usize = 256;
/// In bytes. The segmenter's time grows as the square of a run with no punctuation.
const LONGEST_RUN: usize = 4096;
/// How a take shows a value that has no name.
const VALUE: &str = "{…}";

/// What stands between blanks or long dashes is a word, if it has a letter or digit. Scripts with
/// no blanks between their words, such as Chinese and Thai, are split by ICU's dictionaries.
pub fn count_words(text: &str) -> usize {
    let runs = text.split(|letter: char| letter.is_whitespace() || letter == '—');
    let count = |run: &str| {
        let unnamed = || run.matches(VALUE).count();
        match run.contains(is_unspaced) {
            true => segmented(run) + unnamed(),
            false => usize::from(is_word(run) || unnamed() > 0),
        }
    };
    runs.map(count).sum()
}

/// The words that somebody wrote: each wording counts, a value is one word, and markup is none.
pub fn written_words(text: Text) -> usize {
    let mut prose = String::new();
    write_prose(text.pieces(), 0, &mut prose);
    count_words(&prose)
}

fn write_prose(pieces: Pieces, depth: usize, prose: &mut String) {
    for piece in pieces.take_while(|_| depth < DEEPEST) {
        match piece {
            Piece::Literal(words) => *prose += words,
            Piece::Value(_) | Piece::List(_) | Piece::Number => *prose += VALUE,
            Piece::Form(form) => write_cases(&mut form.cases(), depth, prose),
            Piece::Variety(variety) => write_cases(&mut variety.branches(), depth, prose),
            Piece::Open { .. } | Piece::Close | Piece::Damaged => {}
        }
    }
}

fn write_cases(cases: &mut dyn Iterator<Item = Case>, depth: usize, prose: &mut String) {
    for (index, case) in cases.enumerate() {
        *prose += if index == 0 { "" } else { " " };
        write_prose(case.pieces, depth + 1, prose);
    }
}

fn is_word(run: &str) -> bool {
    run.contains(char::is_alphanumeric)
}

fn is_unspaced(letter: char) -> bool {
    matches!(letter,
        '\u{e00}'..='\u{109f}' // Thai, Lao, Tibetan and Burmese
        | '\u{1780}'..='\u{17ff}' // Khmer
        | '\u{3040}'..='\u{30ff}' | '\u{ff66}'..='\u{ff9f}' // kana
        | '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{3ffff}')
}

fn segmented(mut run: &str) -> usize {
    let (segmenter, mut words) = (WordSegmenter::new_dictionary(Default::default()), 0);
    while !run.is_empty() {
        let head;
        (head, run) = run.split_at(run.floor_char_boundary(LONGEST_RUN));
        let breaks = Vec::from_iter(segmenter.segment_str(head));
        words += breaks.windows(2).filter(|ends| is_word(&head[ends[0]..ends[1]])).count();
    }
    words
}

#[cfg(test)]
mod tests {
    use super::count_words;

    #[test]
    fn words_are_counted_in_any_script() {
        let cases = [
            ("We're shut – by-law nine.", 4),
            ("Well—no. ...", 2),
            ("Vous encore ? « Oui ! »", 3),
            ("{a coin | {gold} coins}, or {…}", 6),
            ("我们喜欢音乐。", 3),
            ("今日は天気です。", 4),
            ("ฉันชอบกินข้าว", 4),
            ("音乐{…}音乐，OK", 4),
            ("나는 음악을 좋아해요", 3),
            ("لا عبّارة اليوم", 3),
        ];
        cases.iter().for_each(|(text, words)| assert_eq!(count_words(text), *words, "{text}"));
    }
}
