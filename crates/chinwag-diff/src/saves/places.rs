//! The saved talks that a load has notes about.

use chinwag::trial::Resumed;
use chinwag::view::{At, Pos};
use rustc_hash::FxHashMap;

use super::crossings::MOST_PLACES;
use super::outline::written;
use super::pairing::Pairing;
use super::state::advice_on_row;
use crate::loss::{Kind, Loss, quoted_old};

/// The places that have one cause.
struct Group<'s> {
    /// The row that is gone, or else the first place.
    row: At<'s>,
    is_gone: bool,
    resumed: Option<At<'s>>,
    note: String,
    places: Vec<Pos>,
}

/// What tells one cause from another.
#[derive(PartialEq, Eq, Hash)]
enum Cause {
    /// A row that seems to be there under another id, or a section that has lost rows.
    Gone(Pos),
    Note(String),
}

pub struct Places<'p, 's> {
    pairing: &'p Pairing<'p, 's>,
    numbers: FxHashMap<Cause, usize>,
    groups: Vec<Group<'s>>,
}

impl<'p, 's> Places<'p, 's> {
    pub fn new(pairing: &'p Pairing<'p, 's>) -> Self {
        Self { pairing, numbers: FxHashMap::default(), groups: Vec::new() }
    }

    pub fn add(&mut self, Resumed { saved, loaded, notes }: &Resumed) {
        let pairing = self.pairing;
        let stack = || saved.iter().rev().map(|it| pairing.old.story.at(it.at));
        let Some(place) = stack().next() else { return };
        for note in notes {
            let names = |row: At| !row.id().is_empty() && note.contains(&format!("@{}`", row.id()));
            let is_named = |&row: &At| names(row) || !row.is_line() && row.children().any(names);
            let gone = stack().find(is_named).filter(|_| !note.contains("parameter"));
            let cause = match gone {
                Some(row) if pairing.twin(row).is_some() => Cause::Gone(written(row)),
                Some(row) => Cause::Gone(written(row.root())),
                None => Cause::Note(note.clone()),
            };
            let number = *self.numbers.entry(cause).or_insert(self.groups.len());
            if number == self.groups.len() {
                let resumed = loaded.iter().rfind(|it| it.at.is_some());
                let resumed = resumed.map(|it| pairing.new.story.at(it.at));
                let (row, note) = (gone.unwrap_or(place), note.clone());
                self.groups.push(Group {
                    row,
                    is_gone: gone.is_some(),
                    resumed,
                    note,
                    places: Vec::new(),
                });
            }
            let places = &mut self.groups[number].places;
            if places.len() < MOST_PLACES && !places.contains(&written(place)) {
                places.push(written(place));
            }
        }
    }

    pub fn losses(self) -> Vec<Loss> {
        let pairing = self.pairing;
        let loss = |Group { row, is_gone, resumed, note, places }: Group| {
            let others = if places.len() > 1 { ", or nearby," } else { "" };
            let within = if places[0] == written(row) { "at" } else { "within" };
            let what = if is_gone { "loses its place" } else { "cannot go on as it was" };
            let message =
                format!("a talk saved {within} {}{others} {what}: {note}", quoted_old(row));
            let (help, new) = if is_gone {
                let (help, new) = advice_on_row(pairing, row);
                (help, new.or(resumed))
            } else if note.contains("parameter") {
                let help = "pass it the same constant from every jump and call, or keep the value \
                            in a variable instead";
                (help.into(), resumed.map(At::root))
            } else {
                (advice_on_note(&note).into(), resumed)
            };
            let saved_at = places.iter().map(|&it| pairing.old.story.location(it)).collect();
            Loss { saved_at, ..Loss::new(Kind::Place, message, help).between(Some(row), new) }
        };
        self.groups.into_iter().map(loss).collect()
    }
}

/// For a talk that keeps its place, and loses something else.
fn advice_on_note(note: &str) -> &'static str {
    if note.contains("was saved as") || note.contains("can no longer hold") {
        "keep its type, and put `[was]` on a value that was renamed"
    } else if note.contains("`[for]`") {
        "leave the rows in or out of a `[for]` as they were, and write new ones beside them"
    } else if note.contains("is not in the save") {
        "set the `temp` below the rows at which a talk may be waiting, or keep the value in a variable"
    } else {
        "keep the row as it was, and write the new one beside it"
    }
}
