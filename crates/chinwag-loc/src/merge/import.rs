//! Taking a translator's file into the project.

use std::mem::{replace, take};

use chinwag_syntax::Diagnostic;
use rustc_hash::FxHashMap;

use super::remarks::{CLASHING, DRAFT, EARLIER};
use super::verdict::{Judged, MadeFor, Verdict, judge};
use super::{carried_over, garbled, prune_retired};
use crate::revision::source_print;
use crate::{Catalogue, Entry, Template};

const TO_FINISH: &str = "once it is ready, mark it as `translated`, and import it again";

/// Whose translation is played, where both have changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    File,
    Project,
}

/// What an import did.
#[derive(Debug, Default)]
pub struct Imported {
    pub added: usize,
    pub changed: usize,
    /// The rows that clash with the project, and were not settled.
    pub clashes: usize,
    pub diagnostics: Vec<Diagnostic>,
}

impl Template {
    /// Takes a translator's file into `project`, which [`Self::fill`] made. With no side to
    /// `prefer`, a clash stays open, and the project's translation is played meanwhile.
    pub fn import(
        &self,
        project: &mut Catalogue,
        mut file: Catalogue,
        prefer: Option<Side>,
    ) -> Imported {
        let (found, unknown) = self.match_up(&mut file, Some(project));
        let (done, lacks_status) = (Imported::default(), file.lacks_status);
        let mut import = Import { done, prefer, lacks_status, copies: Vec::new() };
        if found.iter().all(Option::is_none) {
            let place = unknown.first().and_then(|entry| entry.place.clone());
            let error = Diagnostic::error(place, "no id in the file belongs to this project");
            import.done.diagnostics.push(error.with_help("ids must stay as they were exported"));
            return import.done;
        }
        for (own, row) in project.entries.iter_mut().zip(found) {
            row.into_iter().for_each(|row| import.merge(own, row));
        }
        import.warn_of_copies();

        let unknown = Vec::from_iter(unknown.into_iter().filter(|it| !it.translation.is_empty()));
        import.done.diagnostics.extend(unknown.iter().map(unknown_id));
        let counts = (import.done.added, import.done.changed);
        import.retire(&mut project.retired, file.retired.into_iter().chain(unknown));
        (import.done.added, import.done.changed) = counts;
        prune_retired(project, &self.entries);
        project.header = project.header.take().or(file.header);
        import.done
    }
}

struct Import {
    done: Imported,
    prefer: Option<Side>,
    lacks_status: bool,
    /// The lines that were taken, though they only repeat their source.
    copies: Vec<Entry>,
}

impl Import {
    fn merge(&mut self, own: &mut Entry, row: Entry) {
        if let Some(error) = garbled::refusal(own, &row) {
            return self.done.diagnostics.push(error);
        }
        let Judged { row, made_for, verdict } = judge(own, row, self.lacks_status);
        own.add_remarks_of(&row);
        let (key, ours, theirs) = (&row.key, own.translation.clone(), &row.translation);
        let warning = |message: String| Diagnostic::warning(row.place.clone(), message);
        let stays =
            |cause: &str| warning(format!("the project's translation of `{key}` stays: {cause}"));
        let to_force = "to use it all the same, type it into a new export";
        let told = match (verdict, self.prefer) {
            (Verdict::Unchanged, _) => return,
            (Verdict::Follows, _) if !row.is_stale => return self.take(own, row, made_for, false),
            (Verdict::Follows | Verdict::Improves, _)
            | (Verdict::Clashes | Verdict::Undated, Some(Side::File)) => {
                return self.take(own, row, made_for, true);
            }
            (Verdict::Clashes | Verdict::Undated, Some(Side::Project)) => {
                own.settle(|rival| rival == theirs);
                return own.remark(EARLIER, theirs);
            }
            (Verdict::Clashes | Verdict::Undated, None) if own.has_remark(EARLIER, theirs) => {
                stays("this one was set aside earlier").with_help(to_force)
            }
            (Verdict::Undated, None) => {
                let message = format!(
                    "this replaces the project's `{ours}`, but the row has no revision to show \
                     that it is the later"
                );
                let help = "if the project's was right, put it back: it is kept in the remarks";
                self.done.diagnostics.push(warning(message).with_help(help));
                return self.take(own, row, made_for, true);
            }
            (Verdict::Clashes, None) => {
                own.remark(CLASHING, theirs);
                self.done.clashes += 1;
                let message = format!(
                    "two translations of `{key}` clash: the project has `{ours}`, \
                     and this file has `{theirs}`"
                );
                warning(message).with_help(
                    "both are kept, and the project's stays in use; \
                     to choose, import again with `--prefer file` or `--prefer project`",
                )
            }
            (Verdict::Emptied, _) => stays("this one is empty"),
            (Verdict::RepeatsSource, _) => stays("this one only repeats the source")
                .with_help("if that is meant, write it in the project's PO file"),
            (Verdict::Superseded, _) => {
                stays("this one has been changed since").with_help(to_force)
            }
            (Verdict::Draft, _) => {
                own.remark(DRAFT, theirs);
                stays("this one is marked as a draft")
                    .with_help(format!("it is kept in the remarks; {TO_FINISH}"))
            }
            (Verdict::Outdated, _) => {
                own.remark(EARLIER, theirs);
                let verb = if made_for == MadeFor::Older { "is" } else { "may be" };
                stays(&format!("this one {verb} for an older source"))
            }
        };
        self.done.diagnostics.push(told);
    }

    /// With `keeps_old`, the translation that gives way is kept in the remarks.
    fn take(&mut self, own: &mut Entry, mut row: Entry, made_for: MadeFor, keeps_old: bool) {
        let is_new = own.translation.is_empty();
        *if is_new { &mut self.done.added } else { &mut self.done.changed } += 1;
        if row.is_stale {
            self.done.diagnostics.push(not_played(&row, made_for));
        } else if row.repeats_source() && row.key.contains('@') {
            self.copies.push(row.clone());
        }
        let seen_rivals = Vec::from_iter(row.rivals().map(str::to_owned));
        (row.comments, row.revisions) = (take(&mut own.comments), take(&mut own.revisions));
        row.was_in = take(&mut own.was_in);
        if row.flags.is_empty() {
            row.flags = take(&mut own.flags);
        }
        let old = replace(own, row);
        let is_renewed = old.old_source.is_some() && !own.is_stale;
        let is_chosen = !own.is_stale && own.translation != old.translation;
        own.settle(|rival| is_renewed || is_chosen && seen_rivals.iter().any(|it| it == rival));
        if keeps_old {
            own.remark(EARLIER, &old.translation);
        }
        own.note_revision();
    }

    /// Rows whose text is gone are merged like any others, since it may return.
    fn retire(&mut self, retired: &mut Vec<Entry>, rows: impl Iterator<Item = Entry>) {
        let mut positions: FxHashMap<_, _> =
            retired.iter().enumerate().map(|(at, it)| (it.key.clone(), at)).collect();
        for mut row in rows {
            let at = *positions.entry(row.key.clone()).or_insert(retired.len());
            let Some(own) = retired.get_mut(at) else {
                if row.is_stale && !row.needs_approval && row.is_edited() {
                    (row.is_stale, row.old_source) = (false, None);
                }
                // If the text returns, nothing will show that it has the same words.
                row.is_stale |= row.source.is_empty();
                row.note_revision();
                retired.push(row);
                continue;
            };
            // No script has the present source, so one that the project has not met is the newer.
            let source = source_print(&row.source);
            if !row.source.is_empty() && own.revisions.iter().all(|it| it.source != source) {
                *own = carried_over(&row, take(own));
                own.note_revision();
            }
            self.merge(own, row);
        }
    }

    /// Some tools fill in the source for whatever is not translated, but `OK` may well be right.
    fn warn_of_copies(&mut self) {
        let Some(first) = self.copies.first() else { return };
        let message = match self.copies.len() - 1 {
            0 => "this translation only repeats its source".into(),
            more => format!("this translation and {more} more only repeat their source"),
        };
        let help = "if the translator's tool fills in what is not translated, turn that off";
        self.done
            .diagnostics
            .push(Diagnostic::warning(first.place.clone(), message).with_help(help));
    }
}

fn not_played(row: &Entry, made_for: MadeFor) -> Diagnostic {
    let warning = |message: String| Diagnostic::warning(row.place.clone(), message);
    let source = &row.source;
    match made_for {
        MadeFor::Older => warning(format!("this is stale: the script now says `{source}`")),
        MadeFor::Unknown => warning(format!(
            "this is stale: the row has no source, and the script has been reworded to `{source}`"
        ))
        .with_help("export again; if the translation fits, clear its status and import that"),
        MadeFor::Present => {
            warning(format!("`{}` is marked as a draft, so it will not be played", row.key))
                .with_help(TO_FINISH)
        }
    }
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
