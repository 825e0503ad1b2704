use std::sync::Arc;

use chinwag_syntax::{Diagnostic, Place, SourceFile, Span};

use super::columns::{Cell, HEADER_WITHIN, Header, MOST_COLUMNS, MOST_ROWS, no_header, too_large};
use super::guard::unguarded;
use crate::Catalogue;

pub const UNCLOSED: &str = "a cell in this row opens with a quote, but does not end with one";
pub const QUOTING: &str = "put the whole cell in quotes, and double each quote inside it";

/// The separator is the one under which the file has a header.
pub fn read_csv(file: &Arc<SourceFile>) -> Result<Catalogue, Diagnostic> {
    for separator in *b",;\t|" {
        let mut rows = rows(file, separator, unguarded);
        let mut top = rows.by_ref().take(HEADER_WITHIN);
        let header = top.find_map(|(cells, place)| Header::of(&cells, &place).transpose());
        let Some(header) = header.transpose()? else { continue };

        let mut catalogue = Catalogue::default();
        for (count, (cells, place)) in rows.enumerate() {
            if count >= MOST_ROWS || cells.len() > MOST_COLUMNS {
                return Err(too_large(&file.path));
            }
            let cause = if !is_well_quoted(&file.text.as_bytes()[place.span.range()], separator) {
                UNCLOSED
            } else if cells.iter().skip(header.width()).any(|cell| !cell.text.trim().is_empty()) {
                "this row has more cells than the header"
            } else {
                header.read(&cells, place, &mut catalogue)?;
                continue;
            };
            return Err(Diagnostic::error(place, cause).with_help(QUOTING));
        }
        return Ok(catalogue);
    }
    Err(no_header(&file.path))
}

pub fn rows(
    file: &Arc<SourceFile>,
    separator: u8,
    read: fn(&str) -> &str,
) -> impl Iterator<Item = (Vec<Cell>, Place)> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(file.text.as_bytes());
    let mut record = csv::StringRecord::new();
    std::iter::from_fn(move || {
        let start = reader.position().byte() as usize;
        // Text in memory, with rows of any length, cannot fail to be read.
        reader.read_record(&mut record).ok().filter(|&has_row| has_row)?;
        let end = reader.position().byte() as usize;
        let row = file.text[start..end].trim_start_matches(['\r', '\n']);
        let start = end - row.len();
        let span = Span::new(start, start + row.trim_end_matches(['\r', '\n']).len());
        let cell = |text| Cell { text: read(text).into(), turned_into: None };
        Some((record.iter().take(MOST_COLUMNS + 1).map(cell).collect(), Place::new(file, span)))
    })
}

/// The CSV reader forgives a stray quote, by dropping it or by swallowing the rows below.
pub fn is_well_quoted(row: &[u8], separator: u8) -> bool {
    let (mut opens_cell, mut is_quoted, mut is_inside) = (true, false, false);
    for &byte in row {
        is_quoted = if opens_cell { byte == b'"' } else { is_quoted };
        opens_cell = byte == separator && !is_inside;
        if is_quoted && byte == b'"' {
            is_inside = !is_inside;
        } else if is_quoted && !is_inside && !opens_cell && byte != b' ' {
            return false;
        }
    }
    !is_inside
}
