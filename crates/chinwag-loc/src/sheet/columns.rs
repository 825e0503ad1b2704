//! A catalogue as rows, and rows as a catalogue.

use chinwag::view::language_tag;
use chinwag_syntax::{Diagnostic, Place};
use rustc_hash::FxHashMap;

use super::Sheet;
use crate::{Catalogue, Entry, Revision, Status};

/// How far down a sheet its header may be.
pub const HEADER_WITHIN: usize = 100;
pub const MOST_ROWS: usize = 2_000_000;
pub const MOST_COLUMNS: usize = 256;
/// A byte-order mark, to a spreadsheet that takes the file for Western European.
const MISREAD_MARK: &str = "ï»¿";
const REVIEW: &str = "review";
const REMOVED: &str = "removed";
/// The statuses of work that is ready, in letters alone. People have countless words for unfinished
/// work, in every language, so any other status counts as one of those.
const READY: &str = "translated done ok okay yes ready finished complete completed final approved \
    accepted confirmed reviewed checked proofread verified signedoff fixed corrected edited updated";

#[derive(Clone, Copy, PartialEq)]
enum Column {
    Id,
    Speaker,
    Notes,
    Neighbour,
    Source,
    Translation,
    Status,
    OldSource,
    Comments,
    Language,
    Revision,
}

/// In the order of [`Column`], each with its title and width.
const COLUMNS: [(Column, &str, u16); 11] = [
    (Column::Id, "id", 26),
    (Column::Speaker, "speaker", 14),
    (Column::Notes, "notes", 26),
    (Column::Neighbour, "neighbouring line", 32),
    (Column::Source, "source", 48),
    (Column::Translation, "translation", 48),
    (Column::Status, "status", 11),
    (Column::OldSource, "old source", 32),
    (Column::Comments, "translator remarks", 26),
    (Column::Language, "language", 10),
    (Column::Revision, "revision", 24),
];

pub fn of(catalogue: &Catalogue) -> Sheet {
    let language = catalogue.language.as_deref().unwrap_or_default();
    let columns = COLUMNS.map(|(_, title, width)| (title, width));
    let mut sheet = Sheet::new(language, &columns, Vec::new());
    let mut added = FxHashMap::default();
    let current = catalogue.entries.iter().map(|entry| match entry.status() {
        Status::Stale if entry.needs_approval => (entry, REVIEW),
        status => (entry, status.name()),
    });
    let retired =
        catalogue.retired.iter().map(|it| (it, if it.is_draft() { REVIEW } else { REMOVED }));
    for (entry, status) in current.chain(retired) {
        let revisions = Revision::spell(&entry.revisions);
        let mut row = Vec::from(COLUMNS.map(|(column, ..)| {
            String::from(match column {
                Column::Id => &entry.key,
                Column::Speaker => &entry.speaker,
                Column::Notes => &entry.notes,
                Column::Neighbour => &entry.neighbour,
                Column::Source => &entry.source,
                Column::Translation => &entry.translation,
                Column::Status => status,
                Column::OldSource => entry.old_source.as_deref().unwrap_or_default(),
                Column::Comments => &entry.comments,
                Column::Language => language,
                Column::Revision => &revisions,
            })
        }));
        for (title, cell) in &entry.added_cells {
            let at = *added.entry(title).or_insert_with(|| {
                sheet.columns.push((title.clone(), 26));
                sheet.columns.len() - 1
            });
            row.resize(sheet.columns.len(), String::new());
            row[at].clone_from(cell);
        }
        sheet.rows.push(row);
    }
    sheet.rows.iter_mut().for_each(|row| row.resize(sheet.columns.len(), String::new()));
    sheet
}

#[derive(Clone, Default)]
pub struct Cell {
    pub text: String,
    /// What the spreadsheet made of it, if its text is lost: "a date".
    pub turned_into: Option<&'static str>,
}

/// Which column is where.
pub struct Header {
    known: [Option<usize>; COLUMNS.len()],
    titles: Vec<String>,
}

impl Header {
    /// `None` if the row does not name both an id and a translation column.
    pub fn of(cells: &[Cell], place: &Place) -> Result<Option<Self>, Diagnostic> {
        let mut header = Self { known: Default::default(), titles: Vec::new() };
        let mut repeated = None;
        for (at, cell) in cells.iter().enumerate() {
            let title = cell.text.trim();
            if title.starts_with(MISREAD_MARK) {
                let cause = "this sheet's letters have been garbled by a wrong encoding";
                let help = "open the export again, with the encoding set to UTF-8";
                return Err(Diagnostic::error(place.clone(), cause).with_help(help));
            }
            if let Some(column) = column_titled(title)
                && header.known[column as usize].replace(at).is_some()
            {
                repeated = Some(title);
            }
            let is_unique = !title.is_empty() && !header.titles.iter().any(|other| other == title);
            header.titles.push(if is_unique { title.into() } else { format!("column {}", at + 1) });
        }
        if !header.has(Column::Id) || !header.has(Column::Translation) {
            return Ok(None);
        }
        let Some(title) = repeated else { return Ok(Some(header)) };
        let error = Diagnostic::error(place.clone(), format!("there are two `{title}` columns"));
        Err(error.with_help("rename or delete the one that is not to be read"))
    }

    pub fn width(&self) -> usize {
        self.titles.len()
    }

    fn has(&self, column: Column) -> bool {
        self.known[column as usize].is_some()
    }

    /// Adds a row below the header to a catalogue.
    pub fn read(&self, cells: &[Cell], place: Place, to: &mut Catalogue) -> Result<(), Diagnostic> {
        let cell = |column: Column| self.known[column as usize].and_then(|at| cells.get(at));
        let text = |column| cell(column).map_or("", |cell| cell.text.trim_ascii());
        let is_header_again = column_titled(text(Column::Id)) == Some(Column::Id);
        if is_header_again || text(Column::Id).is_empty() && text(Column::Translation).is_empty() {
            return Ok(());
        }
        let turned_into = cell(Column::Translation).and_then(|cell| cell.turned_into);
        let failed = is_formula_error(text(Column::Translation)).then_some("a failed formula");
        if let Some(kind) = turned_into.or(failed) {
            let cause = format!("the spreadsheet has turned this row's translation into {kind}");
            let help = "type it again, with an apostrophe in front";
            return Err(Diagnostic::error(place, cause).with_help(help));
        }
        match (text(Column::Language), &to.language) {
            ("", _) => {}
            (own, None) => {
                (to.language, to.language_place) = (Some(own.into()), Some(place.clone()))
            }
            (own, Some(first)) if language_tag::is_same(own, first) => {}
            (own, Some(first)) => {
                let cause =
                    format!("this row's language is `{own}`, but those above are `{first}`");
                return Err(Diagnostic::error(place, cause));
            }
        }

        let status = letters(text(Column::Status));
        let old_source = Some(text(Column::OldSource)).filter(|old| !old.is_empty());
        let is_added =
            |&(at, cell): &(usize, &Cell)| !cell.text.is_empty() && !self.known.contains(&Some(at));
        let titled = |(at, cell): (usize, &Cell)| {
            let title = self.titles.get(at).cloned();
            (title.unwrap_or_else(|| format!("column {}", at + 1)), cell.text.clone())
        };
        let is_removed = status == REMOVED;
        let needs_approval = is_draft(text(Column::Status)) || is_removed && old_source.is_some();
        let mut entry = Entry {
            key: text(Column::Id).trim().into(),
            source: text(Column::Source).into(),
            translation: text(Column::Translation).into(),
            is_stale: needs_approval || status == Status::Stale.name(),
            needs_approval,
            old_source: old_source.map(str::to_owned),
            revisions: Revision::all_in(text(Column::Revision)).collect(),
            comments: text(Column::Comments).replace("\r\n", "\n"),
            added_cells: cells.iter().enumerate().filter(is_added).map(titled).collect(),
            place: Some(place),
            ..Entry::default()
        };
        // Somebody's own column may have that title.
        if entry.revisions.is_empty() && !text(Column::Revision).is_empty() {
            entry.added_cells.push(("own revision".into(), text(Column::Revision).into()));
        }
        to.lacks_status |= !self.has(Column::Status);
        if is_removed { &mut to.retired } else { &mut to.entries }.push(entry);
        Ok(())
    }
}

pub fn no_header(path: &str) -> Diagnostic {
    let cause = format!("{path}: no row near the top names an `id` and a `translation` column");
    Diagnostic::error(None, cause).with_help("put back the header row that was exported")
}

pub fn too_large(path: &str) -> Diagnostic {
    let limits =
        format!("{MOST_ROWS} rows, {MOST_COLUMNS} columns or {} MB", crate::LARGEST_FILE >> 20);
    Diagnostic::error(None, format!("{path}: the sheet is larger than the limit of {limits}"))
}

fn letters(text: &str) -> String {
    text.chars().filter(|it| it.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn is_draft(status: &str) -> bool {
    let exported = ["", REMOVED, Status::Missing.name(), Status::Stale.name()];
    let word = letters(status);
    status.contains('?') || !READY.split(' ').chain(exported).any(|it| it == word)
}

fn column_titled(title: &str) -> Option<Column> {
    let title = letters(title);
    let is_titled = |own: &str| own.bytes().filter(|&byte| byte != b' ').eq(title.bytes());
    COLUMNS.iter().find(|(_, own, _)| is_titled(own)).map(|&(column, ..)| column)
}

fn is_formula_error(text: &str) -> bool {
    ["#NAME?", "#VALUE!", "#REF!", "#DIV/0!", "#N/A", "#NUM!", "#ERROR!"].contains(&text)
        || text.strip_prefix("Err:").is_some_and(|code| code.parse::<u16>().is_ok())
}
