use std::borrow::Cow;

use rust_xlsxwriter::{
    DocProperties, ExcelDateTime, Format, FormatAlign, Workbook, Worksheet, XlsxError,
};
use rustc_hash::FxHashSet;

use super::guard::guarded;

/// A table with a header row.
#[derive(Clone, Debug, Default)]
pub struct Sheet<Cell = String> {
    /// The name of its tab. It is made fit for one.
    pub name: String,
    /// Rows over the header. Only a workbook has them.
    pub above: Vec<Vec<Cell>>,
    /// Each column's title, and its width in letters.
    pub columns: Vec<(String, u16)>,
    pub rows: Vec<Vec<Cell>>,
}

/// What a workbook's cell can be.
pub trait Writable {
    fn write(&self, tab: &mut Worksheet, row: u32, column: u16) -> Result<(), XlsxError>;
}

impl Writable for String {
    /// It takes its column's format.
    fn write(&self, tab: &mut Worksheet, row: u32, column: u16) -> Result<(), XlsxError> {
        tab.write_string(row, column, self).map(drop)
    }
}

impl Sheet {
    pub fn new(name: &str, columns: &[(&str, u16)], rows: Vec<Vec<String>>) -> Self {
        let columns = columns.iter().map(|&(title, width)| (title.to_owned(), width)).collect();
        Self { name: name.to_owned(), above: Vec::new(), columns, rows }
    }
}

/// No cell becomes a formula or a number.
pub fn to_csv(sheet: &Sheet, separator: u8) -> Vec<u8> {
    let titles = sheet.columns.iter().map(|(title, _)| title.clone()).collect();
    let rows = std::iter::once(&titles).chain(&sheet.rows);
    write_csv(rows.map(|row| row.iter().map(|cell| guarded(cell))), separator)
}

/// UTF-8 with a byte-order mark, without which Excel misreads it. Every cell is quoted, as a
/// spreadsheet may split at more than one kind of separator.
pub fn write_csv<'a>(
    rows: impl Iterator<Item = impl Iterator<Item = Cow<'a, str>>>,
    separator: u8,
) -> Vec<u8> {
    let mut writer = csv::WriterBuilder::new()
        .delimiter(separator)
        .flexible(true)
        .quote_style(csv::QuoteStyle::Always)
        .terminator(csv::Terminator::CRLF)
        .from_writer(Vec::from("\u{feff}"));
    for row in rows {
        let cells: Vec<_> = row.collect();
        writer.write_record(cells.iter().map(|cell| cell.as_bytes())).expect("memory takes a row");
    }
    writer.into_inner().expect("memory takes a file")
}

/// A workbook with a tab for each sheet. It fails if a cell or sheet is too large for the format.
pub fn to_xlsx(sheets: &[Sheet<impl Writable>]) -> Result<Vec<u8>, String> {
    let text = Format::new().set_num_format("@").set_text_wrap().set_align(FormatAlign::Top);
    let heading = text.clone().set_bold();
    let (mut book, mut names) = (Workbook::new(), FxHashSet::default());
    let failed = |cause: XlsxError| cause.to_string();
    // With today's date in it, the same rows would never give the same bytes.
    let made = ExcelDateTime::from_ymd(2000, 1, 1).map_err(failed)?;
    book.set_properties(&DocProperties::new().set_creation_datetime(&made));
    for sheet in sheets {
        let tab = book.add_worksheet();
        tab.set_name(tab_name(&sheet.name, &mut names)).map_err(failed)?;
        let top = sheet.above.len() as u32;
        let first = top + u32::from(!sheet.columns.is_empty());
        tab.set_freeze_panes(first, 0).map_err(failed)?;
        for (column, (title, width)) in (0..).zip(&sheet.columns) {
            tab.set_column_width(column, *width).map_err(failed)?;
            tab.set_column_format(column, &text).map_err(failed)?;
            tab.write_string_with_format(top, column, title, &heading).map_err(failed)?;
        }
        for (row, cells) in (0..).zip(&sheet.above).chain((first..).zip(&sheet.rows)) {
            for (column, cell) in (0..).zip(cells) {
                let written = cell.write(tab, row, column);
                written.map_err(|cause| format!("row {}: {cause}", row + 1))?;
            }
        }
    }
    book.save_to_buffer().map_err(failed)
}

/// A tab's name is short, unique in any letter case, and free of some signs.
fn tab_name(wanted: &str, taken: &mut FxHashSet<String>) -> String {
    const LONGEST: usize = 24;
    let allowed = |it: char| if it.is_control() || "[]:*?/\\'".contains(it) { '_' } else { it };
    let mut name: String = wanted.chars().take(LONGEST).map(allowed).collect();
    let stem = name.clone();
    for number in taken.len() + 1.. {
        if !name.is_empty() && taken.insert(name.to_lowercase()) {
            break;
        }
        name = format!("{stem} {number}");
    }
    name
}
