//! Takes a language's words for lists from CLDR, in the form that the runtime reads.

use chinwag::format::{CodeBuilder, Joint, ListChange, ListPattern};
use chinwag_syntax::Diagnostic;

use super::cldr::{Facts, LIST_AND, LIST_OR};
use super::{Locale, ROOT};

/// The texts from the first up to, but not with, the second.
type Range = (String, String);

/// `respell` is for the pseudo-language, whose words are the source's in other letters.
pub(crate) fn add_patterns(language: &str, respell: fn(char) -> char, code: &mut CodeBuilder) {
    let respelled = |words: &str| String::from_iter(words.chars().map(respell));
    let locale = Locale::of(language);
    for (joint, facts) in [(Joint::And, &LIST_AND), (Joint::Or, &LIST_OR)] {
        let mut last = "";
        for pattern in locale.inherited_or_root(facts).split(';') {
            let around = pattern.strip_prefix("{0}").and_then(|it| it.split_once("{1}"));
            let (between, after) = around.expect("each of CLDR's patterns begins with its item");
            last = between;
            let [between, after] = [between, after].map(|it| code.add_text(&respelled(it)));
            code.list_patterns.push(ListPattern { between, after });
        }
        let Some((between, ranges)) = change(&locale.0.language, last) else { continue };
        let between = code.add_text(&respelled(between));
        for (from, until) in ranges {
            let [from, until] = [from, until].map(|it| code.add_text(&it));
            code.list_changes.push(ListChange { joint: joint as u8, from, until, between });
        }
    }
}

/// A warning, if CLDR has no word for a language's lists. Some do have only commas for `and`.
pub(crate) fn lack(language: &str, joint: Joint) -> Option<Diagnostic> {
    let locale = Locale::of(language);
    let is_root = |facts: &Facts| facts.get(ROOT) == Some(locale.inherited_or_root(facts));
    let is_english = locale.0.language == "en" && locale.0.script == "latn";
    let outcome = match joint {
        _ if is_english || !is_root(&LIST_OR) => return None,
        Joint::And => is_root(&LIST_AND).then_some("`and` gives only commas")?,
        Joint::Or => "`or` is shown in English",
    };
    let message = format!("CLDR has no list patterns for the language `{language}`, so {outcome}");
    Some(Diagnostic::warning(None, message).with_help("write `{items}` for commas alone"))
}

/// What the last word of a list becomes before some items. These are ICU's rules, and Spanish's
/// also hold for a vowel with an accent.
fn change(language: &str, usual: &str) -> Option<(&'static str, Vec<Range>)> {
    let starting = |starts: &str| {
        Vec::from_iter(starts.split(' ').map(|it| (it.to_owned(), format!("{it}{}", char::MAX))))
    };
    let range = |from: &str, until: &str| (from.to_owned(), until.to_owned());
    match (language, usual) {
        ("es", " y ") => {
            let mut ranges = starting("i I í Í hí hÍ Hí HÍ");
            // Not before `hia` and `hie`, which begin with a consonant.
            let gaps = [("", "A"), ("B", "E"), ("F", "a"), ("b", "e"), ("f", "\u{10ffff}")];
            for start in ["hi", "hI", "Hi", "HI"] {
                ranges.extend(gaps.map(|gap| (start.to_owned() + gap.0, start.to_owned() + gap.1)));
            }
            Some((" e ", ranges))
        }
        ("es", " o ") => {
            let mut ranges = starting("o O ó Ó ho hO Ho HO hó hÓ Hó HÓ 8");
            ranges.extend([range("11", "11\0"), range("11 ", "11!")]);
            Some((" u ", ranges))
        }
        // Before all but Hebrew letters.
        ("he", " \u{5d5}") => {
            let others = [("\0", "\u{591}"), ("\u{5f5}", "\u{fb1d}"), ("\u{fb50}", "\u{10ffff}")];
            Some((" \u{5d5}-", others.map(|(from, until)| range(from, until)).into()))
        }
        _ => None,
    }
}
