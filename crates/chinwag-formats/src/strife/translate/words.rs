//! A script's texts: colours, language keys and random sets.

use chinwag_syntax::{is_name, quote};

use crate::strife::model::{COLOUR, Dialect, Rules, Script};
use crate::writer::{Expr, Text, Type};

const VANILLA_SETS: [&str; 5] = ["PEASANT", "REBEL", "AGUARD", "BEGGAR", "PGUARD"];

/// The colours of `\ca` to `\cz`.
const LETTERS: &str = "brick tan gray green brown gold red blue orange white yellow untranslated \
    black lightblue cream olive darkgreen darkred darkbrown purple darkgray cyan ice fire sapphire \
    teal";

/// The key of the LANGUAGE lumps that a text stands for.
pub fn language_key<'w>(words: &'w str, script: &Script) -> Option<&'w str> {
    let is_plain = script.rules == Rules::Vanilla && matches!(script.dialect, Dialect::Binary(_));
    words.strip_prefix('$').filter(|key| !key.is_empty() && !is_plain)
}

/// Words with their colours as markup.
pub fn text(words: &str) -> Text {
    let (mut text, words) = (Text::default(), words.trim_end().replace("\r\n", "\n"));
    let runs = runs(&words);
    if runs.iter().all(|(_, run)| run.trim().is_empty()) {
        return text;
    }
    for (colour, run) in runs {
        match colour.filter(|_| !run.trim().is_empty()) {
            Some(name) if is_name(&name) => text.push_marked("color", &name, run),
            Some(name) => text.push_marked("color", &quote(&name), run),
            None => text.push(run),
        }
    }
    text
}

/// The random set that a page's text or goodbye names.
pub fn random_set(words: &str, rules: Rules) -> Option<&str> {
    if rules == Rules::GzDoom {
        return words.strip_prefix("RANDOM_");
    }
    let holds = |at: usize, part: &str| {
        words.get(at..at + part.len()).is_some_and(|it| it.eq_ignore_ascii_case(part))
    };
    VANILLA_SETS.into_iter().find(|set| holds(0, "RANDOM") && holds(7, &set[..4]))
}

pub fn is_strifes_set(set: &str) -> bool {
    VANILLA_SETS.iter().any(|own| own.eq_ignore_ascii_case(set))
}

pub fn random_line(set: &str, count: i64) -> Expr {
    line_of(set, Expr::call("random", [Expr::Int(1), Expr::Int(count)], Type::Int))
}

pub fn line_of(set: &str, roll: Expr) -> Expr {
    Expr::call("strife.line", [Expr::text(set), roll], Type::Text)
}

pub fn value(value: Expr) -> Text {
    let mut text = Text::default();
    text.push_value(value);
    text
}

/// A text that can hold no markup, and its first colour.
pub fn uncoloured(words: &str) -> (String, Option<String>) {
    let (colours, runs): (Vec<_>, String) = runs(words).into_iter().unzip();
    (runs.trim().to_owned(), colours.into_iter().flatten().next())
}

/// The stretches between colour codes, each with its colour.
fn runs(words: &str) -> Vec<(Option<String>, &str)> {
    let mut parts = words.split(COLOUR);
    let first = parts.next().map(|plain| (None, plain));
    first.into_iter().chain(parts.map(coloured)).filter(|(_, run)| !run.is_empty()).collect()
}

fn coloured(part: &str) -> (Option<String>, &str) {
    let mut rest = part.chars();
    let name = match rest.next().map(|code| code.to_ascii_lowercase()) {
        Some('[') => {
            let (name, run) = rest.as_str().split_once(']').unwrap_or((rest.as_str(), ""));
            return (Some(name.to_lowercase()).filter(|name| !name.is_empty()), run);
        }
        Some(letter @ 'a'..='z') => LETTERS.split(' ').nth(letter as usize - 'a' as usize),
        Some('+') => Some("bold"),
        Some('*') => Some("chat"),
        Some('!') => Some("teamchat"),
        _ => None,
    };
    (name.map(str::to_owned), rest.as_str())
}
