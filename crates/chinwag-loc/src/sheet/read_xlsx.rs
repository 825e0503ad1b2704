use std::fmt::Display;
use std::io::{self, Cursor, Read};

use calamine::{DataRef, Reader, Xlsx, XlsxError};
use chinwag_syntax::{Diagnostic, Place, SourceFile};

use super::columns::{Cell, HEADER_WITHIN, Header, MOST_COLUMNS, MOST_ROWS, no_header, too_large};
use crate::{Catalogue, LARGEST_FILE};

pub const DATE: &str = "a date or time";

type Book<'a> = Xlsx<Cursor<&'a [u8]>>;
/// The rows that hold anything, each with its number, counted from 1.
type Rows = Vec<(u32, Vec<Cell>)>;

/// Reads every tab that has a header. In a place, the line is the row's number.
pub fn read_xlsx(path: &str, bytes: &[u8]) -> Result<Catalogue, Diagnostic> {
    let (mut catalogue, mut has_header) = (Catalogue::default(), false);
    let tabs = tabs(path, bytes)?;
    for (tab, rows) in &tabs {
        let name = if tabs.len() == 1 { path.to_owned() } else { format!("{path} ({tab})") };
        let file = SourceFile::new(name, as_lines(rows));
        let mut placed = rows.iter().map(|(row, cells)| (cells, Place::at_line(&file, *row)));
        let mut top = placed.by_ref().take(HEADER_WITHIN);
        match top.find_map(|(cells, place)| Header::of(cells, &place).transpose()).transpose()? {
            Some(header) => {
                has_header = true;
                placed.try_for_each(|(cells, place)| header.read(cells, place, &mut catalogue))?;
            }
            None if rows.is_empty() => {}
            None => catalogue.other_tabs.push(tab.clone()),
        }
    }
    if has_header { Ok(catalogue) } else { Err(no_header(path)) }
}

/// Each tab's name and rows.
pub fn tabs(path: &str, bytes: &[u8]) -> Result<Vec<(String, Rows)>, Diagnostic> {
    check_unpacked_size(path, bytes)?;
    let mut book = Book::new(Cursor::new(bytes)).map_err(|cause| damaged(path, cause))?;
    let mut room = Room { rows: MOST_ROWS, bytes: LARGEST_FILE };
    let tabs = book.sheet_names().into_iter().map(|tab| {
        let rows = rows(&mut book, &tab, &mut room).map_err(|cause| damaged(path, cause))?;
        Ok((tab, rows.ok_or_else(|| too_large(path))?))
    });
    tabs.collect()
}

/// A small archive can unpack to any size, whatever it declares.
fn check_unpacked_size(path: &str, bytes: &[u8]) -> Result<(), Diagnostic> {
    let mut zip = zip::ZipArchive::new(Cursor::new(bytes)).map_err(|cause| damaged(path, cause))?;
    let mut room = LARGEST_FILE as u64;
    for index in 0..zip.len() {
        let part = zip.by_index(index).map_err(|cause| damaged(path, cause))?;
        let size = match part.size() {
            declared if declared > room => Ok(declared),
            _ => io::copy(&mut part.take(room + 1), &mut io::sink()),
        };
        let size = size.map_err(|cause| damaged(path, cause))?;
        room = room.checked_sub(size).ok_or_else(|| too_large(path))?;
    }
    Ok(())
}

/// What the remaining tabs may hold. Cells share strings, so the file's size does not bound it.
struct Room {
    rows: usize,
    bytes: usize,
}

/// `None` if there is no room for the tab.
fn rows(book: &mut Book, tab: &str, room: &mut Room) -> Result<Option<Rows>, XlsxError> {
    let mut reader = match book.worksheet_cells_reader(tab) {
        Err(XlsxError::NotAWorksheet(_)) => return Ok(Some(Rows::new())),
        reader => reader?,
    };
    let (mut rows, mut last) = (Rows::new(), 0);
    while let Some(found) = reader.next_cell()? {
        let Some(cell) = cell(found.get_value()) else { continue };
        let (row, column) = found.get_position();
        let (row, column) = (row.saturating_add(1), column as usize);
        if row < last {
            return Err(XlsxError::Unexpected("the rows are out of order"));
        } else if row > last {
            rows.push((row, Vec::new()));
            last = row;
        }
        let Some((_, cells)) = rows.last_mut() else { continue };
        let added = (column + 1).saturating_sub(cells.len());
        let size = cell.text.len() + added * size_of::<Cell>();
        if row as usize > room.rows || column >= MOST_COLUMNS || size > room.bytes {
            return Ok(None);
        }
        room.bytes -= size;
        cells.resize(cells.len() + added, Cell::default());
        cells[column] = cell;
    }
    room.rows -= last as usize;
    Ok(Some(rows))
}

fn cell(value: &DataRef) -> Option<Cell> {
    let (text, turned_into) = match value {
        DataRef::Empty => return None,
        DataRef::String(text) => (text.clone(), None),
        DataRef::SharedString(text) => ((*text).to_owned(), None),
        DataRef::Int(number) => (number.to_string(), Some("a number")),
        DataRef::Float(number) => (number.to_string(), Some("a number")),
        DataRef::Bool(truth) => (truth.to_string(), Some("true or false")),
        DataRef::Error(error) => (error.to_string(), Some("a failed formula")),
        DataRef::DateTime(date) => (date.to_string(), Some(DATE)),
        DataRef::DateTimeIso(date) | DataRef::DurationIso(date) => (date.clone(), Some(DATE)),
    };
    (!text.is_empty()).then_some(Cell { text, turned_into })
}

/// A tab as text, for messages to show.
fn as_lines(rows: &Rows) -> String {
    let (mut text, mut line) = (String::new(), 1);
    for (row, cells) in rows {
        text.extend((line..*row).map(|_| '\n'));
        line = *row;
        for (at, cell) in cells.iter().filter(|cell| !cell.text.is_empty()).enumerate() {
            text.extend([if at == 0 { "" } else { " | " }, &cell.text.replace(['\r', '\n'], " ")]);
        }
    }
    text
}

fn damaged(path: &str, cause: impl Display) -> Diagnostic {
    Diagnostic::error(None, format!("{path}: this is not a workbook that can be read: {cause}"))
        .with_help("open it in a spreadsheet, and save it as .xlsx with no password")
}
