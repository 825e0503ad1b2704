//! LANGUAGE and LMACROS lumps that are CSV.

use std::collections::HashMap;

use chinwag_syntax::Span;
use csv::{ReaderBuilder, StringRecord};

use super::{DEFAULT, Loader, codes, unescape};
use crate::strife::read::tokens::{Kind, Tokens, decode};

const KEY: &str = "identifier";
const GAMES: &str = "filter";
const SEPARATORS: &[u8] = b",;\t";
/// How many rows may stand above the header.
const MOST_TITLE_ROWS: usize = 20;

/// Gives nothing if the lump is no sheet.
pub fn read(loader: &mut Loader) -> Option<()> {
    let file = loader.report.file.clone();
    if Tokens::new(&file.text).next()?.kind == Kind::Mark('[') {
        return None;
    }
    let (header, key, rest) = SEPARATORS.iter().find_map(|&separator| {
        let mut rows = rows(&file.text, separator);
        let mut first = rows.by_ref().take(MOST_TITLE_ROWS);
        let (key, header) = first.find_map(|row| Some((column(&row, KEY)?, row)))?;
        Some((header, key, rows))
    })?;
    let opening = loader.extra.bytes.iter().take(KEY.len() + 1).map(u8::to_ascii_lowercase);
    let opening = Vec::from_iter(opening);
    if !opening.starts_with(b"default,") && opening != b"identifier," {
        let cause = "GZDoom does not read this sheet, though it is read here";
        let help = "it must open with `default,` or `Identifier,`, and have no byte-order mark";
        loader.report.warn(file.line_span(1), cause, help);
    }
    let games = column(&header, GAMES);
    let languages = header.iter().map(languages).enumerate().filter(|it| !it.1.is_empty());
    let languages = Vec::from_iter(languages);
    for row in rest {
        let cell = |column| row.get(column).unwrap_or_default();
        let name = cell(key).trim();
        if name.is_empty() {
            continue;
        }
        // A row's position is before the line ends that lead to it.
        let before = row.position().map_or(0, |it| it.byte() as usize);
        let start = file.text.len() - file.text[before..].trim_start_matches(['\r', '\n']).len();
        let place = loader.report.place(Span::new(start, start));
        let games = games.map_or("", |games| cell(games).trim());
        for (column, codes) in &languages {
            let text = Some(words(cell(*column))).filter(|text| !text.is_empty());
            if codes.iter().any(|code| code == DEFAULT) {
                loader.count_default(codes.iter().find(|it| *it != DEFAULT).map(String::as_str));
            }
            if loader.define(name, codes, games, text, place.clone()).is_none() {
                return Some(());
            }
        }
    }
    Some(())
}

/// Each macro's four forms, by its name in upper case.
pub fn macros(text: &str) -> HashMap<String, Vec<String>> {
    let forms = |row: &StringRecord| row.iter().skip(2).take(4).map(words).collect();
    let named = |row: StringRecord| Some((row.get(0)?.to_ascii_uppercase(), forms(&row)));
    let fits = |&separator: &u8| rows(text, separator).next().is_some_and(|it| it.len() > 2);
    rows(text, SEPARATORS.iter().copied().find(fits).unwrap_or(b','))
        .skip(1)
        .filter_map(named)
        .collect()
}

/// Reading cannot fail, as the text is in memory and rows may differ in length.
fn rows(text: &str, separator: u8) -> impl Iterator<Item = StringRecord> {
    let mut builder = ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(separator);
    builder.from_reader(text.as_bytes()).into_records().flatten()
}

fn column(header: &StringRecord, name: &str) -> Option<usize> {
    header.iter().position(|cell| cell.trim().eq_ignore_ascii_case(name))
}

/// The codes in a column's heading. Words of other lengths, such as `Remarks`, name no language.
fn languages(heading: &str) -> Vec<String> {
    let words = heading.split_whitespace().map(str::to_ascii_lowercase);
    words.filter(|word| word == DEFAULT || codes::is_code(word)).collect()
}

fn words(cell: &str) -> String {
    decode(&unescape(&cell.replace('\r', "")))
}
