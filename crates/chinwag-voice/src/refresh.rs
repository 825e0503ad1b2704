//! Bringing an actor's sheet up to date, with all that people have written in it.

use std::collections::VecDeque;

use chinwag_syntax::{Diagnostic, composed};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::audit::likenesses;
use crate::printed::Printed;
use crate::script::{COLUMNS, Script};
use chinwag_loc::sheet::grid::{self, Grid, Held, cell_at};
use chinwag_loc::sheet::{Sheet, guarded, to_csv, to_xlsx, unguarded, write_csv};

/// The column that takes what was typed into one of the script's own.
const NOTES: &str = "notes";
const GONE: &str = "(no longer in the script)";
const ADDED_WIDTH: u16 = 26;

/// A workbook that is up to date.
pub struct Refreshed {
    /// The file's contents.
    pub bytes: Vec<u8>,
    /// Whether the old one may hold what this lacks, such as colours and formulas.
    pub leaves_something: bool,
}

impl Script<'_> {
    /// The CSV to put in place of `old`, which may be empty. `printed` is what last went out.
    pub fn csv(&self, path: &str, old: &[u8], printed: &Printed) -> Result<Vec<u8>, Diagnostic> {
        if old.is_empty() {
            return Ok(to_csv(&self.sheet(), b','));
        }
        let read = grid::csv(&chinwag_loc::decode(path, old)?, is_header)?;
        let (before, separator) = read.ok_or_else(|| not_a_script(path))?;
        let after = refreshed(&before, self.sheet().rows, printed, |text| guarded(&text).into());
        if is_same(&before, &after) {
            return Ok(old.to_vec());
        }
        Ok(write_csv(
            after.iter().map(|row| row.iter().map(|cell| cell.text.as_str().into())),
            separator,
        ))
    }

    /// The same for a workbook.
    pub fn xlsx(&self, path: &str, old: &[u8], printed: &Printed) -> Result<Refreshed, Diagnostic> {
        let failed = |cause| Diagnostic::error(None, format!("{path}: {cause}"));
        if old.is_empty() {
            let bytes = to_xlsx(&[self.sheet()]).map_err(failed)?;
            return Ok(Refreshed { bytes, leaves_something: false });
        }
        let mut tabs = grid::workbook(path, old)?;
        let has_header = |grid: &Grid| grid.iter().any(|row| is_header(row));
        // A copy of the tab may have been put in front of it.
        let own = (0..tabs.len()).filter(|&at| has_header(&tabs[at].1));
        let own =
            own.min_by_key(|&at| tabs[at].0 != self.stem).ok_or_else(|| not_a_script(path))?;
        let after = refreshed(&tabs[own].1, self.sheet().rows, printed, |text| text);
        if is_same(&tabs[own].1, &after) {
            return Ok(Refreshed { bytes: old.to_vec(), leaves_something: false });
        }
        let write = |tabs: &[(String, Grid)]| {
            to_xlsx(&Vec::from_iter(tabs.iter().map(|(name, grid)| sheet(name, grid))))
        };
        let leaves_something = !write(&tabs).is_ok_and(|it| grid::is_same_workbook(&it, old));
        tabs[own].1 = after;
        Ok(Refreshed { bytes: write(&tabs).map_err(failed)?, leaves_something })
    }
}

fn not_a_script(path: &str) -> Diagnostic {
    let cause = "this is left as it is, since no row names a `file` and a `line` column";
    Diagnostic::error(None, format!("{path}: {cause}"))
        .with_help("put back the header row, move the file away, or give `-o` another folder")
}

fn column_titled(header: &[Held], title: &str) -> Option<usize> {
    header.iter().position(|cell| cell.text.trim().eq_ignore_ascii_case(title))
}

fn is_header(row: &[Held]) -> bool {
    ["file", "line"].iter().all(|title| column_titled(row, title).is_some())
}

fn sheet(name: &str, grid: &Grid) -> Sheet<Held> {
    let top = grid.iter().position(|row| is_header(row));
    let Some((above, [header, rows @ ..])) = top.map(|top| grid.split_at(top)) else {
        return Sheet { name: name.into(), rows: grid.clone(), ..Sheet::default() };
    };
    let columns = header.iter().map(|Held { text, .. }| {
        let own = COLUMNS.iter().find(|(title, _)| title == text);
        (text.clone(), own.map_or(ADDED_WIDTH, |(_, width)| *width))
    });
    Sheet { name: name.into(), above: above.into(), columns: columns.collect(), rows: rows.into() }
}

fn is_same(one: &Grid, other: &Grid) -> bool {
    fn filled(row: &[Held]) -> impl Iterator<Item = (usize, &Held)> {
        row.iter().enumerate().filter(|(_, cell)| !cell.is_empty())
    }
    one.len() == other.len() && one.iter().zip(other).all(|(a, b)| filled(a).eq(filled(b)))
}

/// Where each column is, in a sheet that people may have rearranged.
struct Layout {
    header: Vec<Held>,
    /// In the order of [`COLUMNS`].
    own: [usize; COLUMNS.len()],
}

impl Layout {
    fn of(header: &[Held], width: usize) -> Self {
        let mut layout = Self { header: header.into(), own: Default::default() };
        layout.header.resize(width, Held::default());
        layout.own = COLUMNS.map(|(title, _)| layout.column(title));
        layout
    }

    /// It is added if it is not there.
    fn column(&mut self, title: &str) -> usize {
        column_titled(&self.header, title).unwrap_or_else(|| {
            self.header.push(title.to_owned().into());
            self.header.len() - 1
        })
    }

    fn text<'r>(&self, row: &'r [Held], own: usize) -> &'r str {
        row.get(self.own[own]).map_or("", |cell| unguarded(&cell.text))
    }

    fn key(&self, row: &[Held]) -> String {
        composed(self.text(row, 0).trim()).into_owned()
    }

    /// What has been typed into the script's own columns: all that is neither old nor new.
    fn typed(&self, row: &[Held], new: Option<&[String]>, printed: &Printed) -> Vec<String> {
        let key = self.key(row);
        let typed = (1..COLUMNS.len()).filter_map(|at| {
            let (title, text) = (COLUMNS[at].0, self.text(row, at).replace("\r\n", "\n"));
            let is_new = new.is_some_and(|new| new[at].trim() == text.trim());
            let is_ours = text.trim().is_empty() || is_new || printed.has(&key, title, text.trim());
            (!is_ours).then(|| format!("{title}: {text}"))
        });
        typed.collect()
    }

    fn has_additions(&self, row: &[Held]) -> bool {
        let is_added = |(at, cell): (usize, &Held)| {
            !cell.comment.is_empty() || !cell.text.is_empty() && !self.own.contains(&at)
        };
        row.iter().enumerate().any(is_added)
    }

    fn add_note(&mut self, row: &mut Vec<Held>, note: &str) {
        let cell = cell_at(row, self.column(NOTES));
        if !cell.text.contains(note) {
            cell.text.extend([if cell.text.is_empty() { "" } else { "\n" }, note]);
            cell.number = None;
        }
    }

    fn remove_note(&self, row: &mut [Held], note: &str) {
        let cell = column_titled(&self.header, NOTES).and_then(|at| row.get_mut(at));
        if let Some(cell) = cell.filter(|cell| cell.text.contains(note)) {
            cell.text = cell.text.replace(note, "").trim().into();
        }
    }
}

/// For each old row, the new one that it is: by its key, or else by what a rename leaves of that.
fn pair(old: &[String], new: &[String], printed: &Printed) -> Vec<Option<usize>> {
    let mut by_key = FxHashMap::<_, VecDeque<_>>::default();
    new.iter().enumerate().for_each(|(at, key)| by_key.entry(key).or_default().push_back(at));
    let mut pairs = Vec::from_iter(old.iter().map(|key| by_key.get_mut(key)?.pop_front()));

    let mut unpaired = FxHashMap::<_, (Vec<_>, Vec<_>)>::default();
    for at in (0..old.len()).filter(|&at| pairs[at].is_none() && printed.has_row(&old[at])) {
        unpaired.entry(likenesses(&old[at])[0]).or_default().0.push(at);
    }
    for &at in by_key.values().flatten() {
        unpaired.entry(likenesses(&new[at])[0]).or_default().1.push(at);
    }
    for (old, new) in unpaired.values() {
        if let ([old], [new]) = (&old[..], &new[..]) {
            pairs[*old] = Some(*new);
        }
    }
    pairs
}

/// Today's rows, in the story's order. A row that was added stays below the one that it was under.
fn refreshed(
    before: &Grid,
    new: Vec<Vec<String>>,
    printed: &Printed,
    spelled: fn(String) -> String,
) -> Grid {
    let top = before.iter().position(|row| is_header(row)).unwrap_or_default();
    let (old, width) = (&before[top + 1..], before[top..].iter().map(Vec::len).max());
    let mut layout = Layout::of(&before[top], width.unwrap_or_default());
    let old_keys = Vec::from_iter(old.iter().map(|row| layout.key(row)));
    let new_keys = Vec::from_iter(new.iter().map(|row| composed(&row[0]).into_owned()));
    let wanted: FxHashSet<_> = new_keys.iter().collect();

    let mut rows = vec![Vec::new(); new.len()];
    // Under the header, and then under each new row.
    let (mut added, mut under) = (vec![Grid::new(); new.len() + 1], 0);
    for ((row, key), pair) in old.iter().zip(&old_keys).zip(pair(&old_keys, &new_keys, printed)) {
        let (typed, mut row) = (layout.typed(row, pair.map(|at| &*new[at]), printed), row.clone());
        if let Some(at) = pair {
            layout.remove_note(&mut row, GONE);
            typed.iter().for_each(|note| layout.add_note(&mut row, note));
            (rows[at], under) = (row, at + 1);
        } else if !printed.has_row(key) || wanted.contains(key) {
            added[under].push(row);
        } else if !typed.is_empty() || layout.has_additions(&row) {
            layout.add_note(&mut row, GONE);
            added[under].push(row);
        }
    }

    let (mut after, mut added) = (before[..top].to_vec(), added.into_iter());
    after.push(layout.header.clone());
    after.extend(added.next().unwrap_or_default());
    for ((mut row, texts), below) in rows.into_iter().zip(new).zip(added) {
        for (column, text) in layout.own.into_iter().zip(texts) {
            let cell = cell_at(&mut row, column);
            (cell.text, cell.number) = (spelled(text), None);
        }
        cell_at(&mut row, layout.header.len() - 1);
        after.push(row);
        after.extend(below);
    }
    after
}
