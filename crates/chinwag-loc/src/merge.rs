//! Bringing the scripts, the project's translations and a translator's file together. No
//! translation is dropped: one whose text is gone is retired.

use std::mem::take;

use chinwag_syntax::Diagnostic;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Catalogue, Entry, Status, Template};

/// What an import did.
#[derive(Debug, Default)]
pub struct Imported {
    pub added: usize,
    pub changed: usize,
    pub diagnostics: Vec<Diagnostic>,
}

impl Template {
    /// A catalogue with exactly the template's entries, in its order.
    pub fn fill(&self, mut old: Catalogue) -> Catalogue {
        let (found, unknown) = self.match_up(&mut old);
        let fill =
            |(text, found): (&Entry, Option<Entry>)| carried_over(text, found.unwrap_or_default());
        old.entries = self.entries.iter().zip(found).map(fill).collect();
        old.retired.extend(unknown);
        prune_retired(&mut old);
        old
    }

    /// Takes a translator's file into `project`, which [`Self::fill`] made.
    pub fn import(&self, project: &mut Catalogue, mut file: Catalogue) -> Imported {
        let mut done = Imported::default();
        let (found, unknown) = self.match_up(&mut file);
        let first_place = unknown.first().and_then(|entry| entry.place.clone());
        if found.iter().all(Option::is_none) {
            let error = Diagnostic::error(first_place, "no id in the file belongs to this project");
            done.diagnostics.push(error.with_help("ids must stay as they were exported"));
            return done;
        }
        for (own, row) in project.entries.iter_mut().zip(found) {
            let Some(row) = row else { continue };
            let mut row = as_meant(own, row, file.lacks_status);
            let mut warn = |cause: &str| {
                let message = format!("the project's translation of `{}` stays: {cause}", own.key);
                done.diagnostics.push(Diagnostic::warning(row.place.clone(), message));
            };
            if row.translation.is_empty() || is_outdated(&row, own) {
                if row.translation.is_empty() && !own.translation.is_empty() {
                    warn("this one is empty");
                } else if row.translation != own.translation {
                    warn("this one is for an older source");
                }
                add_lines(&mut own.comments, &row.comments);
                continue;
            }
            if row.old_source.is_some() && row.translation != own.translation {
                let message = format!("this is stale: the script now says `{}`", own.source);
                done.diagnostics.push(Diagnostic::warning(row.place.clone(), message));
            }
            if own.translation.is_empty() {
                done.added += 1;
            } else if row.translation != own.translation || row.is_stale != own.is_stale {
                done.changed += 1;
            }
            add_lines(&mut own.comments, &row.comments);
            row.comments = take(&mut own.comments);
            if row.flags.is_empty() {
                row.flags = take(&mut own.flags);
            }
            *own = row;
        }
        let unknown = unknown.into_iter().filter(|row| !row.translation.is_empty());
        let unknown: Vec<_> = unknown.collect();
        done.diagnostics.extend(unknown.iter().map(unknown_id));
        // Later entries win, and a text that returns should get the newest translation.
        project.retired.extend(file.retired.into_iter().chain(unknown));
        prune_retired(project);
        project.header = project.header.take().or(file.header);
        done
    }

    /// What to write over a translator's `file`: the `project`, which [`Self::fill`] made, with the
    /// work that only the file holds. Also returns how many translations were never imported.
    pub fn export(&self, mut project: Catalogue, mut file: Catalogue) -> (Catalogue, usize) {
        let (found, unknown) = self.match_up(&mut file);
        let mut unimported = 0;
        for (own, row) in project.entries.iter_mut().zip(found) {
            own.needs_approval = false;
            let Some(row) = row else { continue };
            let mut row = as_meant(own, row, file.lacks_status);
            add_lines(&mut own.comments, &row.comments);
            own.added_cells = take(&mut row.added_cells);
            let is_same = row.translation == own.translation;
            if row.translation.is_empty() || is_same && (row.is_stale || !own.is_stale) {
                continue;
            } else if is_outdated(&row, own) {
                add_lines(&mut own.comments, &earlier(&row));
                continue;
            }
            unimported += 1;
            if !is_same && !own.translation.is_empty() {
                add_lines(&mut own.notes, &format!("The project has: {}", own.translation));
            }
            (own.translation, own.old_source) = (row.translation, row.old_source);
            // With no copy in the project, an import could not tell whether it was edited.
            (own.is_stale, own.needs_approval) = (row.is_stale, row.is_stale);
        }
        let kept = take(&mut project.retired);
        let kept: FxHashSet<_> = kept.iter().map(|it| (&it.key, &it.translation)).collect();
        let rows = file.retired.into_iter().chain(unknown);
        project.retired =
            rows.filter(|row| !kept.contains(&(&row.key, &row.translation))).collect();
        prune_retired(&mut project);
        unimported += project.retired.len();
        (project.header, project.has_crlf) = (file.header.or(project.header), file.has_crlf);
        (project, unimported)
    }

    /// Takes from a catalogue the entry for each text, and the entries that are for none.
    fn match_up(&self, catalogue: &mut Catalogue) -> (Vec<Option<Entry>>, Vec<Entry>) {
        let index: FxHashMap<&str, usize> =
            self.entries.iter().enumerate().map(|(at, text)| (text.key.as_str(), at)).collect();
        let position = |key: &str| {
            index.get(key).copied().or_else(|| {
                let (module, id) = key.rsplit_once('@')?;
                index.get(format!("{}@{id}", self.renames.get(module)?).as_str()).copied()
            })
        };
        let mut found: Vec<Option<Entry>> = vec![None; self.entries.len()];
        let mut unknown = Vec::new();
        // The first to claim a text gets it: an entry under its present name, or the newest retired.
        let (present, former): (Vec<_>, Vec<_>) =
            take(&mut catalogue.entries).into_iter().partition(|it| index.contains_key(&*it.key));
        let live = present.into_iter().chain(former).map(|entry| (entry, false));
        let retired = take(&mut catalogue.retired).into_iter().rev().map(|entry| (entry, true));
        for (mut entry, is_retired) in live.chain(retired) {
            match position(&entry.key).map(|at| &mut found[at]) {
                Some(Some(first)) if !first.translation.is_empty() => {
                    if !entry.translation.is_empty() && entry.translation != first.translation {
                        add_lines(&mut first.comments, &earlier(&entry));
                    }
                }
                Some(slot) => {
                    slot.iter().for_each(|first| add_lines(&mut entry.comments, &first.comments));
                    *slot = Some(entry);
                }
                None if is_retired => catalogue.retired.push(entry),
                None => unknown.push(entry),
            }
        }
        catalogue.retired.reverse();
        (found, unknown)
    }
}

/// An old entry's translation, beside the text as it is now.
fn carried_over(text: &Entry, old: Entry) -> Entry {
    let is_translated = !old.translation.is_empty();
    let made_for = Some(old.made_for()).filter(|source| is_translated && !source.is_empty());
    let old_source = made_for.filter(|&source| source != text.source).map(str::to_owned);
    // If the source is back to what was translated, the reason for the mark is gone.
    let is_restored = old.old_source.as_ref() == Some(&text.source) && old.source != text.source;
    Entry {
        key: text.key.clone(),
        source: text.source.clone(),
        speaker: text.speaker.clone(),
        notes: text.notes.clone(),
        neighbour: text.neighbour.clone(),
        script: text.script.clone(),
        is_stale: is_translated && (old_source.is_some() || old.is_stale && !is_restored),
        old_source,
        ..old
    }
}

/// A row of a translator's file, given the project's `own` entry for that text.
fn as_meant(own: &Entry, mut row: Entry, lacks_status: bool) -> Entry {
    // An editor may change one kind of blank for another.
    if row.source != own.source && row.source.split_whitespace().eq(own.source.split_whitespace()) {
        row.source.clone_from(&own.source);
    }
    let is_same = row.translation == own.translation;
    if is_same && (lacks_status && own.is_stale || row.source.is_empty() && row.is_stale) {
        (row.is_stale, row.old_source) = (own.is_stale, own.old_source.clone());
    } else if !is_same && !row.needs_approval && own.status() == Status::Stale {
        row.is_stale = false;
    }
    carried_over(own, row)
}

/// Whether the project has translated a newer source than the row has.
fn is_outdated(row: &Entry, own: &Entry) -> bool {
    row.old_source.is_some() && own.status() == Status::Translated
}

fn unknown_id(row: &Entry) -> Diagnostic {
    let (place, key) = (row.place.clone(), &row.key);
    if key.contains(['@', ':']) {
        let cause = format!("the scripts have no `{key}`, so this is kept but will not be played");
        return Diagnostic::warning(place, cause);
    }
    Diagnostic::error(place, format!("`{key}` is not an id"))
        .with_help("ids must stay as they were exported, such as `inn@greeting`")
}

fn earlier(entry: &Entry) -> String {
    format!("Earlier translation: {}", entry.translation)
}

/// Leaves one retired entry for each key: the last, with the others' words in its remarks.
fn prune_retired(catalogue: &mut Catalogue) {
    let mut positions = FxHashMap::default();
    let retired = take(&mut catalogue.retired).into_iter();
    for mut entry in retired.filter(|it| !it.translation.is_empty() || !it.comments.is_empty()) {
        let at = *positions.entry(entry.key.clone()).or_insert(catalogue.retired.len());
        let Some(first) = catalogue.retired.get_mut(at) else {
            catalogue.retired.push(entry);
            continue;
        };
        let mut comments = take(&mut first.comments);
        add_lines(&mut comments, &take(&mut entry.comments));
        if !first.translation.is_empty() && first.translation != entry.translation {
            add_lines(&mut comments, &earlier(first));
        }
        *first = Entry { comments, ..entry };
    }
}

/// Adds the lines that a text does not have yet.
fn add_lines(text: &mut String, lines: &str) {
    if text.is_empty() || lines.is_empty() {
        return text.push_str(lines);
    }
    let known: FxHashSet<_> = text.lines().map(str::trim).collect();
    let new: Vec<_> = lines.lines().filter(|line| !known.contains(line.trim())).collect();
    text.extend(new.into_iter().flat_map(|line| ["\n", line]));
}
