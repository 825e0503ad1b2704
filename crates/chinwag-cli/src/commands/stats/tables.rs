//! The figures, for a person.

use chinwag_production::{Counts, Edition};
use textwrap::core::display_width;

use crate::report::printable;

/// A title, and its figure if there is one.
type Column = (&'static str, fn(&Counts) -> Option<usize>);

const LINES: Column = ("lines", |it| Some(it.lines));
const CHOICES: Column = ("choices", |it| Some(it.choices));
const WRITTEN: [Column; 6] = [
    LINES,
    CHOICES,
    ("rewords", |it| Some(it.rewords)),
    ("phrases", |it| Some(it.phrases)),
    ("names", |it| Some(it.names)),
    ("words", |it| Some(it.texts.words)),
];
const STATUS: [Column; 3] = [
    ("translated", |it| Some(it.translation.as_ref()?.translated)),
    ("stale", |it| Some(it.translation.as_ref()?.stale)),
    ("missing", |it| Some(it.translation.as_ref()?.missing)),
];
const TO_TRANSLATE: [Column; 2] = [
    ("to translate", |it| Some(it.translation.as_ref()?.to_translate.count)),
    ("words", |it| Some(it.translation.as_ref()?.to_translate.words)),
];
const SPOKEN: [Column; 4] = [
    ("recordings", |it| Some(it.recordings.count)),
    ("words", |it| Some(it.recordings.words)),
    ("to record", |it| Some(it.to_record.count)),
    ("words", |it| Some(it.to_record.words)),
];

/// Modules and characters are given for the language that is `shown`.
pub fn tables(editions: &[Edition], shown: &Edition, has_audio: bool) -> String {
    let (language, total) = (&shown.language, ("total", &shown.total));
    let left = if shown.total.translation.is_some() { &TO_TRANSLATE[..] } else { &[] };
    let modules = shown.modules.iter().map(|it| (&*it.module, &it.counts));
    let mut out = String::from(
        "Written: each text once, however many modules use it, with the words of all its wordings.\n",
    );
    out += &table("module", &[&WRITTEN, left].concat(), modules.chain([total]));

    out += &format!("\nSpoken ({language}): a recording for each speaker and wording of a line.\n");
    let characters = shown.characters.iter().map(|it| (&*it.name, &it.counts));
    let sum =
        |figure: fn(&Counts) -> usize| shown.characters.iter().map(|it| figure(&it.counts)).sum();
    let spoken =
        Counts { lines: sum(|it| it.lines), choices: sum(|it| it.choices), ..shown.total.clone() };
    let columns = [&[LINES, CHOICES][..], &SPOKEN].concat();
    out += &table("character", &columns, characters.chain([("total", &spoken)]));

    if editions.len() > 1 {
        out += "\nLanguages: what is left to translate is in words of the source.\n";
        let languages = editions.iter().map(|it| (&*it.language, &it.total));
        out += &table("language", &[&STATUS[..], &TO_TRANSLATE, &SPOKEN].concat(), languages);
    }
    out + &match has_audio {
        true => format!("\nWhat is left to record in {language} goes by the audio folder.\n"),
        false => "\nWhat is left to record is as `chinwag voice --audio` last found it.\n".into(),
    }
}

fn table<'c>(
    title: &str,
    columns: &[Column],
    rows: impl Iterator<Item = (&'c str, &'c Counts)>,
) -> String {
    let titles = [title].into_iter().chain(columns.iter().map(|it| it.0));
    let mut cells = vec![Vec::from_iter(titles.map(str::to_owned))];
    cells.extend(rows.map(|(name, counts)| {
        let figures = columns.iter().map(|it| it.1(counts).map_or("-".into(), |it| it.to_string()));
        Vec::from_iter([printable(name).into_owned()].into_iter().chain(figures))
    }));
    // One long name must not push every row's figures out of sight.
    let widest =
        |at: usize| cells.iter().map(|row| display_width(&row[at])).max().unwrap_or(0).min(48);
    let widths = Vec::from_iter((0..=columns.len()).map(widest));
    let mut out = String::new();
    for row in &cells {
        out += &row[0];
        out += &" ".repeat(widths[0].saturating_sub(display_width(&row[0])));
        out.extend(
            row.iter().zip(&widths).skip(1).map(|(cell, width)| format!("  {cell:>width$}")),
        );
        out.push('\n');
    }
    out
}
