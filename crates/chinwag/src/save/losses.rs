//! Notes the state that has no place in the story, and sets it aside.

use rustc_hash::FxHashSet;

use super::former::texts;
use super::marks::has_run;
use super::restore::Restorer;
use super::schema::Record;
use crate::state::State;
use crate::view::census::{LEADS_TO, SECTION, SPENT_BY_ENTRY, WATCHED};
use crate::view::split_seat_key;

/// How many names a note lists.
const NAMES_IN_A_NOTE: usize = 5;

fn listed(what: &str, names: &[String], path: &str) -> Option<String> {
    let named = Vec::from_iter(names.iter().take(NAMES_IN_A_NOTE).map(|name| format!("`{name}`")));
    let more =
        (names.len() > named.len()).then(|| format!(" and {} more", names.len() - named.len()));
    let (named, more) = (named.join(", "), more.unwrap_or_default());
    (!names.is_empty())
        .then(|| format!("the story no longer knows the {what} of {named}{more} in `{path}`"))
}

impl<'r> Restorer<'r> {
    /// Notes what cannot be kept, and readies it for the next save.
    pub fn set_aside(&mut self, mut unknown: Vec<Record<'r>>, state: &State) -> Vec<Record<'r>> {
        let mut noted = FxHashSet::default();
        for record in &mut unknown {
            let notes = self.notes_on(record, state);
            self.notes.extend(notes.into_iter().filter(|note| noted.insert(note.clone())));
            record.set_aside = true;
        }
        unknown
    }

    fn notes_on(&self, unknown: &Record, state: &State) -> Vec<String> {
        let path = unknown.path();
        let joint = if path.is_empty() { "" } else { "." };
        let variables = unknown.variables.0.iter().map(|(name, _)| {
            format!("the story has no variable `{path}{joint}{}` like the saved one", name.0)
        });
        let id = |id: &str| format!("@{id}");
        let holder = |key: &str| key.strip_prefix(':').map_or_else(|| id(key), str::to_owned);
        let (seen, spent) = (unknown.seen.ids(), unknown.spent.ids());
        let marks = [&spent, &unknown.marks, &unknown.spent_for_all].into_iter().flat_map(texts);
        let marks = marks.chain(unknown.spent_items.0.iter().map(|it| &*it.0.0));
        // Every line is marked as seen and every section counted, but few of those marks are read.
        let may_be_read = !unknown.set_aside
            && self.contents.story.is_none()
            && self.asks_of_what_is_unseen(path, state);
        let is_read = |key: &str| {
            let has = |sign| self.finder.former().remark(path, sign, key).is_some();
            may_be_read || !unknown.set_aside && (has(WATCHED) || has(SPENT_BY_ENTRY))
        };
        let visited = unknown.visits.0.iter().map(|it| it.0.0.to_string());
        let lists: [(_, Vec<String>); 5] = [
            ("once-mark", marks.map(id).collect()),
            ("`pick` state", self.lost_picks(unknown).into_iter().map(id).collect()),
            ("turns", unknown.varieties.0.iter().map(|it| holder(&it.0.0)).collect()),
            ("seen mark", texts(&seen).filter(|it| is_read(it)).map(id).collect()),
            ("visits", visited.filter(|name| is_read(&[SECTION, name].concat())).collect()),
        ];
        variables
            .chain(lists.iter().filter_map(|(what, names)| listed(what, names, path)))
            .collect()
    }

    /// The children whose rank or cooldown is lost. A pool's members may come and go, so for those
    /// it is only the `pick` itself.
    fn lost_picks<'a>(&self, unknown: &'a Record) -> Vec<&'a str> {
        let mut known = FxHashSet::default();
        let keys = unknown.taken.0.iter().chain(&unknown.cooling.0).map(|it| &*it.0.0);
        let lost = keys.filter_map(|key| {
            let Some((row, _)) = split_seat_key(key) else {
                return known.insert(key).then_some(key);
            };
            let pool = || self.finder.statement(unknown.path(), row)?.successor().pool();
            (known.insert(row) && pool().is_none()).then_some(row)
        });
        lost.collect()
    }

    /// Whether the story reads a mark in this instance that the save has not set, and so may have
    /// had under another name. A save with no outline tells no more.
    fn asks_of_what_is_unseen(&self, path: &str, state: &State) -> bool {
        let Some(instance) = self.finder.heir(path) else { return false };
        let remarks = self.story.census().remarks.get(instance.module() as usize);
        let mut read = remarks.into_iter().flatten().filter(|it| !it.1.starts_with(LEADS_TO));
        read.any(|&(node, _)| !has_run(instance.at(node), state))
    }
}
