//! Any sheet, cell by cell, so that what people have added to it can be written back.

use std::io::{Cursor, Read};
use std::sync::Arc;

use chinwag_syntax::{Diagnostic, SourceFile};
use quick_xml::events::Event;
use rust_xlsxwriter::{Format, Note, Worksheet, XlsxError};
use zip::ZipArchive;

use super::columns::{Cell, HEADER_WITHIN, MOST_COLUMNS, MOST_ROWS, too_large};
use super::read_csv::{QUOTING, UNCLOSED, is_well_quoted, rows};
use super::read_xlsx::{DATE, tabs};
use super::write::Writable;

type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

/// A cell as a person left it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Held {
    pub text: String,
    /// If the spreadsheet holds it as a number: that, and whether it is shown as a date.
    pub number: Option<(f64, bool)>,
    /// The comment that pops up over it.
    pub comment: String,
}

impl Held {
    pub fn is_empty(&self) -> bool {
        self.text.is_empty() && self.comment.is_empty()
    }
}

impl From<String> for Held {
    fn from(text: String) -> Self {
        Self { text, ..Self::default() }
    }
}

impl Writable for Held {
    fn write(&self, tab: &mut Worksheet, row: u32, column: u16) -> Result<(), XlsxError> {
        match self.number {
            None => self.text.write(tab, row, column)?,
            Some((number, is_date)) => {
                let shown = match number {
                    _ if !is_date => "General",
                    ..1.0 => "hh:mm:ss",
                    _ if number.fract() == 0.0 => "yyyy-mm-dd",
                    _ => "yyyy-mm-dd hh:mm",
                };
                let format = Format::new().set_num_format(shown);
                tab.write_number_with_format(row, column, number, &format)?;
            }
        }
        if !self.comment.is_empty() {
            tab.insert_note(row, column, &Note::new(&self.comment).add_author_prefix(false))?;
        }
        Ok(())
    }
}

pub type Grid = Vec<Vec<Held>>;

/// The cells of a CSV as they stand, with any apostrophe in front. `None` if no separator gives it
/// a header.
pub fn csv(
    file: &Arc<SourceFile>,
    is_header: fn(&[Held]) -> bool,
) -> Result<Option<(Grid, u8)>, Diagnostic> {
    let held = |cells: Vec<Cell>| Vec::from_iter(cells.into_iter().map(|it| Held::from(it.text)));
    let rows =
        |separator| rows(file, separator, |cell| cell).map(|(cells, place)| (held(cells), place));
    let has_header =
        |&separator: &u8| rows(separator).take(HEADER_WITHIN).any(|it| is_header(&it.0));
    let Some(separator) = b",;\t|".iter().copied().find(has_header) else { return Ok(None) };
    let checked = rows(separator).enumerate().map(|(count, (cells, place))| {
        if count >= MOST_ROWS || cells.len() > MOST_COLUMNS {
            return Err(too_large(&file.path));
        } else if !is_well_quoted(&file.text.as_bytes()[place.span.range()], separator) {
            return Err(Diagnostic::error(place, UNCLOSED).with_help(QUOTING));
        }
        Ok(cells)
    });
    Ok(Some((checked.collect::<Result<_, _>>()?, separator)))
}

/// Each tab of a workbook, with its name.
pub fn workbook(path: &str, bytes: &[u8]) -> Result<Vec<(String, Grid)>, Diagnostic> {
    let read = tabs(path, bytes)?;
    let mut archive = Archive::new(Cursor::new(bytes)).ok();
    let grids = (1..).zip(read).map(|(number, (name, rows))| {
        let mut grid = Grid::new();
        for (row, cells) in rows {
            grid.resize(row as usize - 1, Vec::new());
            grid.push(Vec::from_iter(cells.into_iter().map(|cell| {
                let typed = |kind| Some((cell.text.parse().ok()?, kind == DATE));
                Held { number: cell.turned_into.and_then(typed), ..cell.text.into() }
            })));
        }
        let comments = archive.as_mut().and_then(|archive| comments(archive, number));
        for ((row, column), comment) in comments.unwrap_or_default() {
            if row >= MOST_ROWS || column >= MOST_COLUMNS {
                return Err(too_large(path));
            }
            grid.resize(grid.len().max(row + 1), Vec::new());
            cell_at(&mut grid[row], column).comment = comment;
        }
        Ok((name, grid))
    });
    grids.collect()
}

/// A cell of a row, which is made long enough to have it.
pub fn cell_at(row: &mut Vec<Held>, column: usize) -> &mut Held {
    row.resize(row.len().max(column + 1), Held::default());
    &mut row[column]
}

/// The comments on a tab, by row and column. The library that reads cells does not give them.
fn comments(archive: &mut Archive, tab: usize) -> Option<Vec<((usize, usize), String)>> {
    let mut part = |name: &str| {
        let mut text = String::new();
        archive.by_name(name).ok()?.read_to_string(&mut text).ok().map(|_| text)
    };
    let links = part(&format!("xl/worksheets/_rels/sheet{tab}.xml.rels"))?;
    let name = links.split('"').find(|it| it.contains("/comments") && it.ends_with(".xml"))?;
    let xml = part(&format!("xl/{}", name.trim_start_matches("../").trim_start_matches("/xl/")))?;
    let (mut reader, mut found) = (quick_xml::Reader::from_str(&xml), Vec::new());
    loop {
        match reader.read_event().ok()? {
            Event::Start(tag) if tag.local_name().into_inner() == "comment" => {
                let name = tag.try_get_attribute("ref").ok()??;
                found.push((position(&name.value)?, String::new()));
            }
            Event::Start(tag) if tag.local_name().into_inner() == "t" => {
                let span = reader.read_to_end(tag.name()).ok()?;
                let text = &xml[span.start as usize..span.end as usize];
                found.last_mut()?.1 += &quick_xml::escape::unescape(text).ok()?;
            }
            Event::Eof => return Some(found),
            _ => {}
        }
    }
}

/// `(1, 2)` for `C2`.
fn position(name: &str) -> Option<(usize, usize)> {
    let (letters, row) = name.split_at(name.find(|it: char| !it.is_ascii_uppercase())?.min(3));
    let column = letters.bytes().fold(0, |sum, letter| sum * 26 + usize::from(letter - b'A') + 1);
    Some((row.parse::<usize>().ok()?.checked_sub(1)?, column.checked_sub(1)?))
}

/// Whether two workbooks differ in nothing but when they were made.
pub fn is_same_workbook(one: &[u8], other: &[u8]) -> bool {
    let parts = |bytes| {
        let mut archive = Archive::new(Cursor::new(bytes)).ok()?;
        let dated = archive.index_for_name("docProps/core.xml");
        let others = (0..archive.len()).filter(|&index| Some(index) != dated);
        others.map(|index| Some(archive.by_index(index).ok()?.crc32())).collect::<Option<Vec<_>>>()
    };
    parts(one).is_some_and(|one| Some(one) == parts(other))
}
