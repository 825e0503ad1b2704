//! The names in `chinwag.toml`.

use chinwag_ide::{TextEdit, apply_edits};
use chinwag_project::{Failure, SETTINGS_FILE, settings_of, statements_of};
use chinwag_syntax::{Place, SourceFile, is_name_char, quote};
use chinwag_verify::testing::Named::{self, *};

use crate::heirs::Heirs;

pub(crate) fn follow(heirs: &Heirs, text: &str) -> Result<String, Failure> {
    let file = SourceFile::new(SETTINGS_FILE, text);
    let (settings, mut edits) = (settings_of(&file)?, Vec::new());
    let mut put = |place: &Place, old: &str, new: String| {
        edits.extend((old != new).then(|| TextEdit::new("", place.span.range(), quote(&new))));
    };
    let name = |kinds: &[Named], old: &str| {
        let heir = kinds.iter().find_map(|&kind| heirs.of(kind, old.trim()));
        heir.map_or_else(|| old.into(), |new| old.replacen(old.trim(), &new, 1))
    };
    let list = |old: &str| {
        Vec::from_iter(old.split(',').map(|it| match it.split_once('=') {
            Some((key, value)) => format!("{key}={}", name(&[Speaker], value)),
            None => name(&[Place], it),
        }))
        .join(",")
    };
    if let Some((start, place)) = settings.start.as_ref().zip(settings.start_place.as_ref()) {
        put(place, start, name(&[Place], start));
    }
    for it in statements_of(file.clone())? {
        let new = match (it.key, it.text.split_once('=')) {
            ("talk" | "reach", _) => list(&it.text),
            ("game-changes", Some((variable, values))) => {
                let value = |it: &str| match it.strip_suffix([',', ')']) {
                    Some(own) => name(&[Value], own) + &it[own.len()..],
                    None if it.ends_with('(') => it.into(),
                    None => name(&[Value], it),
                };
                let values: String = values.split_inclusive([',', '(', ')']).map(value).collect();
                format!("{}={values}", name(&[Variable], variable))
            }
            ("game-changes" | "waits-for", _) => name(&[Variable, Call], &it.text),
            ("always" | "reach-if", _) => condition(heirs, &it.text),
            _ => continue,
        };
        put(&it.place, &it.text, new);
    }
    if let Some(start) = heirs.lost_start() {
        let end = if text.contains("\r\n") { "\r\n" } else { "\n" };
        let top = text.len() - text.trim_start_matches('\u{feff}').len();
        edits.push(TextEdit::new("", top..top, format!("start = {}{end}", quote(start))));
    }
    Ok(apply_edits(text, &edits).unwrap_or_else(|| text.into()))
}

/// Each path in a condition, by where it stands.
fn condition(heirs: &Heirs, text: &str) -> String {
    let (mut new, mut rest) = (String::new(), text);
    while let Some(first) = rest.chars().next() {
        let is_target =
            ["seen(", "visits(", "available("].iter().any(|it| new.trim_end().ends_with(it));
        let is_part =
            |it: char| is_name_char(it) || ".@".contains(it) || is_target && "/-".contains(it);
        let len = match first {
            '"' => rest[1..].find('"').map_or(rest.len(), |end| end + 2),
            _ => rest.find(|it| !is_part(it)).unwrap_or(rest.len()).max(first.len_utf8()),
        };
        let (word, after) = rest.split_at(len);
        let heir = match first {
            _ if is_target => heirs.of(Place, word),
            '"' => heirs.of(Speaker, word.trim_matches('"')).map(|it| quote(&it)),
            _ if !is_part(first) => None,
            _ => heirs.of(Variable, word).or_else(|| heirs.of(Value, word)).or_else(|| {
                let (of, variant) = word.split_once('.')?;
                heirs.word().and(Some(format!("{of}.{}", heirs.of(Value, variant)?)))
            }),
        };
        new += heir.as_deref().unwrap_or(word);
        rest = after;
    }
    new
}
