//! Bringing a translator's file up to date.

use std::mem::take;

use rustc_hash::FxHashMap;

use super::prune_retired;
use super::remarks::{CLASHING, DRAFT, EARLIER, add_lines};
use super::verdict::{Judged, Verdict, judge};
use crate::{Catalogue, Entry, Template};

impl Template {
    /// What to write over a translator's `file`: the `project`, which [`Self::fill`] made, with the
    /// work that only the file holds. Also returns how many translations were never imported.
    pub fn export(&self, mut project: Catalogue, mut file: Catalogue) -> (Catalogue, usize) {
        let (found, unknown) = self.match_up(&mut file, Some(&project));
        let mut unimported = 0;
        for (own, row) in project.entries.iter_mut().zip(found) {
            let judged = row.map(|row| judge(own, row, file.lacks_status));
            own.needs_approval = false;
            own.was_in.clear();
            own.revisions.drain(..own.revisions.len().saturating_sub(1));
            unimported += usize::from(judged.is_some_and(|judged| keep_work(own, judged)));
        }

        let kept = take(&mut project.retired);
        let kept: FxHashMap<_, _> = kept.iter().map(|it| (&it.key, it)).collect();
        let is_new = |row: &Entry| {
            let Some(own) = kept.get(&row.key) else { return true };
            let verdict = judge(own, row.clone(), file.lacks_status).verdict;
            verdict != Verdict::Unchanged && !is_remarked(own, row)
        };
        project.retired = file.retired.into_iter().chain(unknown).filter(is_new).collect();
        for row in &mut project.retired {
            row.is_stale &= row.needs_approval || !row.is_edited();
            row.needs_approval = row.is_stale;
            row.old_source.take_if(|_| !row.is_stale);
        }
        prune_retired(&mut project, &[]);
        unimported += project.retired.len();
        (project.header, project.has_crlf) = (file.header.or(project.header), file.has_crlf);
        (project, unimported)
    }

    /// The texts alone, with no language: what gettext calls a template.
    pub fn blank(&self) -> Catalogue {
        Catalogue { entries: self.entries.clone(), ..Catalogue::default() }
    }
}

/// Puts a row's work into the entry that replaces it. Returns whether the row's translation stays.
fn keep_work(own: &mut Entry, Judged { mut row, verdict, .. }: Judged) -> bool {
    let was_imported = is_remarked(own, &row);
    own.add_remarks_of(&row);
    own.added_cells = take(&mut row.added_cells);
    match verdict {
        Verdict::Unchanged | Verdict::Emptied | Verdict::RepeatsSource => return false,
        Verdict::Clashes | Verdict::Undated if was_imported => return false,
        Verdict::Superseded | Verdict::Outdated => {
            own.remark(EARLIER, &row.translation);
            return false;
        }
        _ => {}
    }
    if row.translation != own.translation && !own.translation.is_empty() {
        add_lines(&mut own.notes, &format!("The project has: {}", own.translation));
    }
    // It keeps its own revision, so that an import still sees what it was made from.
    (own.translation, own.old_source) = (row.translation, row.old_source);
    (own.is_stale, own.needs_approval, own.revisions) = (row.is_stale, row.is_stale, row.revisions);
    !(verdict == Verdict::Draft && was_imported)
}

fn is_remarked(own: &Entry, row: &Entry) -> bool {
    let labels = [EARLIER, CLASHING].into_iter().chain(row.is_stale.then_some(DRAFT));
    labels.into_iter().any(|label| own.has_remark(label, &row.translation))
}
