//! Names for sections and phrases, made from their words.

use super::text::{self, Part};

const WORDS_IN_TITLE: usize = 3;
const LONGEST_WORD: usize = 20;

/// English words that say little about a line's subject.
const FILLER: &str = "a about actually after again ah all also am an and any anything are as at \
    be because been before being but by can cannot certainly could did do does else even for from \
    get got had has have he her here him his how i if in indeed into is it its just let like may \
    me might more most much must my no nor not now of off oh on one only or other our out perhaps \
    quite rather really say see shall she should so some something still such than that the their \
    them then there these they think this those though to too up us very was we well were what \
    when where whether which while who whom why will with would yes yet you your";

/// The first few telling words of a text, or else simply the first few.
pub fn title(text: &str) -> String {
    let plain = text::parts(text).into_iter().map(|part| match part {
        Part::Words(words) => words.to_lowercase(),
        _ => " ".to_owned(),
    });
    let plain: String = plain.collect();
    let words = plain.split(|c: char| !c.is_alphanumeric() && c != '\'');
    let words = words.map(|word| word.trim_matches('\''));
    let words = words.filter(|word| (1..=LONGEST_WORD).contains(&word.len()));
    let telling = words.clone().filter(|word| !word.ends_with("n't"));
    let telling = telling.filter_map(|word| word.split('\'').next());
    let telling = telling.filter(|&word| !FILLER.split(' ').any(|filler| filler == word));
    let mut chosen: Vec<_> = telling.take(WORDS_IN_TITLE).collect();
    if chosen.len() < 2 {
        chosen = words.take(WORDS_IN_TITLE + 1).collect();
    }
    chosen.join("_").replace('\'', "")
}
