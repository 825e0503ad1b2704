//! Names for sections and phrases, made from their words.

use super::text::{self, Part};

const WORDS_IN_TITLE: usize = 5;
const LONGEST_WORD: usize = 20;

/// English words that say little about a line's subject.
const FILLER: &str = "a about actually after again ah all also am an and any anything are as at \
    be because been before being but by can cannot certainly could did do does else even for from \
    get got had has have he her here him his how i if in indeed into is it its just let like may \
    me might more most much must my no nor not now of off oh on one only or other our out perhaps \
    quite rather really say see shall she should so some something still such than that the their \
    them then there these they think this those though to too up us very was we well were what \
    when where whether which while who whom why will with would yes yet you your";

/// A run of words from the first sentence that says something: `refer_to_the_argument`.
pub fn title(text: &str) -> String {
    let plain = text::parts(text).into_iter().map(|part| match part {
        Part::Words(words) => words.to_lowercase(),
        _ => " ".to_owned(),
    });
    let plain: String = plain.collect();
    let telling = plain.split(['.', '!', '?', ';', ':']).find_map(|sentence| {
        let words: Vec<_> = words(sentence).collect();
        let mut runs = (0..words.len()).filter(|&first| is_telling(words[first])).map(|first| {
            let run = &words[first..words.len().min(first + WORDS_IN_TITLE)];
            &run[..=run.iter().rposition(|word| is_telling(word)).unwrap_or(0)]
        });
        runs.find(|run| run.len() > 1).map(|run| run.join("_"))
    });
    let opening = || words(&plain).take(WORDS_IN_TITLE).collect::<Vec<_>>().join("_");
    telling.unwrap_or_else(opening).replace('\'', "")
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '\'');
    words
        .map(|word| word.trim_matches('\''))
        .filter(|word| (1..=LONGEST_WORD).contains(&word.len()))
}

fn is_telling(word: &str) -> bool {
    let stem = word.split('\'').next();
    !word.ends_with("n't") && !FILLER.split(' ').any(|filler| Some(filler) == stem)
}
