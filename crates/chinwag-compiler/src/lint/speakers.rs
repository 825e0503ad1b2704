//! Speakers who are likely slips: for another name, or for the start of a sentence.

use std::cmp::Reverse;

use chinwag::view::{At, Instance, forms};
use chinwag_syntax::{Diagnostic, Place, closest};
use rustc_hash::FxHashMap;

use super::mentions::{Mentions, Speaker};
use crate::script::Script;

/// In bytes. Longer names are not compared.
const LONGEST_NAME: usize = 100;
/// Shorter words differ by one letter too often: Jon and Jan.
const SHORTEST_WORD: usize = 5;
/// A name with more lines than this is taken to be meant, unless only case or marks set it apart.
const MOST_LINES_OF_A_SLIP: usize = 2;
/// English words that lead up to a colon in narration, and that no name holds.
const TELLING: &str = "says said reads asks asked replies replied answers answered whispers \
    whispered shouts shouted mutters muttered adds added writes wrote thinks saying follows";

pub(super) fn slips<'a>(
    mentions: &Mentions,
    script_of: impl Fn(Instance) -> Option<&'a Script>,
) -> Vec<Diagnostic> {
    let place = |at: At| Some(Place::at_line(&script_of(at.instance())?.source.file, at.line()));
    let mut speakers = Vec::from_iter(mentions.speakers.values().filter(|it| is_compared(it)));
    speakers.sort_by_key(|speaker| (Reverse(speaker.lines), speaker.first.pos));
    // Two names that are one slip apart are the same with at most one letter taken from each.
    let mut commonest: FxHashMap<String, &Speaker> = FxHashMap::default();
    let phrases = speakers.iter().filter(|speaker| speaker.name.contains(' '));
    let mut warnings = Vec::from_iter(phrases.filter_map(|it| narration(it, place(it.first)?)));
    for &speaker in &speakers {
        let folded = words(speaker.name).concat();
        let shortened = folded
            .char_indices()
            .map(|(at, letter)| [&folded[..at], &folded[at + letter.len_utf8()..]].concat());
        let keys: Vec<_> = [folded.clone()].into_iter().chain(shortened).collect();
        let mut alike = keys.iter().filter_map(|key| commonest.get(key));
        let Some(meant) = alike.find(|other| is_slip(speaker, other)) else {
            keys.into_iter().for_each(|key| _ = commonest.entry(key).or_insert(speaker));
            continue;
        };
        let Some(own) = place(speaker.first) else { continue };
        let (name, other) = (speaker.name, meant.name);
        let help = match forms::same(name, other) {
            true => {
                "their accents are stored differently, so the game gets two spellings; \
                copy one over the other, or declare every speaker with `character`"
            }
            false => "if they are two people, declare every speaker with `character`",
        };
        let mut warning =
            Diagnostic::warning(own, format!("`{name}` is very like `{other}`")).with_help(help);
        warning.related.extend(place(meant.first).map(|it| (it, format!("`{other}` speaks here"))));
        warnings.push(warning);
    }
    warnings
}

/// Warns of a speaker whose first `row` reads as one sentence, with a colon in it.
fn narration(speaker: &Speaker, row: Place) -> Option<Diagnostic> {
    let name = speaker.name;
    let after = row.file.text[row.span.range()].strip_prefix(name)?;
    let text = after.trim_start().strip_prefix(':')?.trim_start();
    let words = Vec::from_iter(name.split_whitespace());
    let (first, last) = (words.first()?, words.last()?);
    let tells = words.iter().any(|word| TELLING.split(' ').any(|verb| verb == *word));
    let runs_on = words.len() > 2 && text.starts_with(char::is_lowercase);
    let has_subject = ["I", "You", "He", "She", "It", "We", "They", "There"].contains(first);
    let is_sentence =
        speaker.lines == 1 && last.starts_with(char::is_lowercase) && (runs_on || has_subject);
    (tells || is_sentence).then(|| {
        let message = format!("this reads like narration, but `{name}` would be its speaker");
        let help = format!("start narration with `: `, or if it is a speaker write `\"{name}\":`");
        Diagnostic::warning(row.clone(), message).with_help(help)
    })
}

/// One who is declared is meant.
fn is_compared(speaker: &Speaker) -> bool {
    speaker.name.len() <= LONGEST_NAME
        && speaker.name.contains(char::is_alphanumeric)
        && speaker.first.story.character(speaker.name).is_none()
}

fn words(name: &str) -> Vec<String> {
    let name = forms::composed(name);
    let words = name.split(|letter: char| letter.is_whitespace() || "_.-'’".contains(letter));
    words.filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

fn is_slip(rare: &Speaker, common: &Speaker) -> bool {
    let (own, other) = (words(rare.name), words(common.name));
    if own.concat() == other.concat() {
        return true;
    }
    let is_rare = rare.lines <= MOST_LINES_OF_A_SLIP && rare.lines < common.lines;
    let differing: Vec<_> = own.iter().zip(&other).filter(|(own, other)| own != other).collect();
    let [(own_word, other_word)] = differing[..] else { return false };
    // Guard1 and Guard2, or GuardA and GuardB, are told apart on purpose.
    let is_numbered = |name: &str| {
        name.contains(char::is_numeric)
            || name.ends_with(char::is_uppercase) && name.contains(char::is_lowercase)
    };
    is_rare
        && own.len() == other.len()
        && !is_numbered(rare.name)
        && !is_numbered(common.name)
        && own_word.chars().count().max(other_word.chars().count()) >= SHORTEST_WORD
        && closest(own_word, [other_word.as_str()]).is_some()
}
