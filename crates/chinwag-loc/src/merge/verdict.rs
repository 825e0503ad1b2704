//! What one row of a translator's file means, given the project's entry and the revision that both
//! started from.

use super::carried_over;
use crate::revision::{Revision, source_print, words_print};
use crate::{Entry, Status};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Verdict {
    /// The row has nothing new.
    Unchanged,
    /// It was made from what the project has, or the project has nothing.
    Follows,
    /// It is ready to play, and the project's is stale or only repeats the source.
    Improves,
    /// It differs, and nothing tells which of the two is the later.
    Undated,
    /// Both have changed.
    Clashes,
    Emptied,
    RepeatsSource,
    /// The project has had it, and has moved on.
    Superseded,
    /// It is unfinished, and the project's is ready to play.
    Draft,
    /// It is, or may be, for an older source, and the project's is ready to play.
    Outdated,
}

/// The source that a row was made for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum MadeFor {
    Present,
    Older,
    /// The row does not say, and there has been more than one.
    Unknown,
}

pub(super) struct Judged {
    /// The row, beside the text as it is now.
    pub row: Entry,
    pub made_for: MadeFor,
    pub verdict: Verdict,
}

/// How a row is related to the project's entry.
struct Descent<'a> {
    /// What the row was when it was exported.
    base: Option<Revision>,
    /// Whether the project has been in that state. If not, the file is from another copy of it.
    is_shared: bool,
    /// The project's revisions since then; with no shared base, all of them.
    since: &'a [Revision],
}

impl<'a> Descent<'a> {
    fn of(own: &'a Entry, row: &Entry) -> Self {
        // A copy of the project's own file has many revisions; so that the search stays short,
        // only the latest are tried.
        const MOST_TRIED: usize = 100;
        let position = |base: &Revision| {
            let exact = own.revisions.iter().rposition(|it| it == base);
            exact.or_else(|| own.revisions.iter().rposition(|it| it.is_like(base)))
        };
        match row.revisions.iter().rev().take(MOST_TRIED).find_map(position) {
            Some(at) => Self {
                base: Some(own.revisions[at]),
                is_shared: true,
                since: &own.revisions[at + 1..],
            },
            None => {
                let base = row.revisions.last().copied();
                Self { base, is_shared: false, since: &own.revisions }
            }
        }
    }

    fn began_with(&self, entry: &Entry) -> bool {
        self.base.is_some_and(|base| base.words == words_print(&entry.translation))
    }

    fn has_had(&self, entry: &Entry) -> bool {
        let words = words_print(&entry.translation);
        self.since.iter().any(|it| it.words == words)
    }

    fn shows_base_source(&self, row: &Entry) -> bool {
        let is_base = |base: Revision| base.source == source_print(&row.source);
        self.base.is_some_and(|base| row.source.is_empty() || is_base(base))
    }
}

/// `lacks_status` says that the row is from a sheet with no status column.
pub(super) fn judge(own: &Entry, mut row: Entry, lacks_status: bool) -> Judged {
    let descent = Descent::of(own, &row);
    read_status(own, &mut row, &descent, lacks_status);
    let is_untouched = descent.began_with(&row)
        && descent.shows_base_source(&row)
        && descent.base.is_some_and(|base| base.is_stale == row.is_stale);
    let is_copy = repeats_a_source(own, &row);

    let present = source_print(&own.source);
    let made_for = match (row.made_for(), descent.base) {
        ("", None) if own.was_reworded() => MadeFor::Unknown,
        ("", Some(base)) if base.source != present => MadeFor::Older,
        (source, _) if !source.is_empty() && source_print(source) != present => MadeFor::Older,
        _ => MadeFor::Present,
    };
    if source_print(&row.source) == present {
        row.source.clone_from(&own.source);
    }
    let is_draft = row.is_stale && row.made_for() == row.source;
    let mut row = carried_over(own, row);
    row.is_stale |= made_for != MadeFor::Present && !row.translation.is_empty();
    if is_draft {
        // Or it would be played if the source went back to that wording.
        row.old_source = None;
    }

    let verdict = if is_untouched && descent.is_shared {
        Verdict::Unchanged
    } else if row.translation.is_empty() {
        let is_no_loss = own.translation.is_empty() || descent.began_with(&row);
        if is_no_loss { Verdict::Unchanged } else { Verdict::Emptied }
    } else if row.translation == own.translation {
        of_status(own, &row, &descent, made_for)
    } else if is_copy && !own.translation.is_empty() && !own.repeats_source() {
        Verdict::RepeatsSource
    } else if is_copy && row.is_stale {
        Verdict::Unchanged
    } else {
        of_words(own, &row, &descent, made_for)
    };
    Judged { row, made_for, verdict }
}

/// Whether a row's translation is a source that the text has had.
fn repeats_a_source(own: &Entry, row: &Entry) -> bool {
    let written = [&row.source].into_iter().chain(&row.old_source).chain(&own.old_source);
    let remembered = own.revisions.iter().map(|it| it.source);
    let words = source_print(&row.translation);
    written.map(|source| source_print(source)).chain(remembered).any(|source| source == words)
}

/// Works out whether the translator means the row to be stale.
fn read_status(own: &Entry, row: &mut Entry, descent: &Descent, lacks_status: bool) {
    let is_same = row.translation == own.translation;
    let is_edited = match descent.base {
        Some(_) => !descent.began_with(row),
        None => !is_same && own.status() == Status::Stale && !descent.has_had(row),
    };
    if is_edited {
        row.is_stale &= row.needs_approval;
        if descent.shows_base_source(row) {
            row.old_source = None;
        }
    } else if lacks_status {
        row.is_stale = descent.base.map_or(is_same && own.is_stale, |base| base.is_stale);
    }
}

/// For a row whose words are the project's.
fn of_status(own: &Entry, row: &Entry, descent: &Descent, made_for: MadeFor) -> Verdict {
    let state = Revision::of(row);
    let is_earlier_draft = row.is_stale && descent.base.is_some() && !descent.began_with(row);
    if row.is_stale == own.is_stale || made_for != MadeFor::Present || is_earlier_draft {
        Verdict::Unchanged
    } else if descent.since.iter().any(|it| it.is_like(&state)) {
        Verdict::Superseded
    } else {
        Verdict::Follows
    }
}

/// For a row whose words are not the project's.
fn of_words(own: &Entry, row: &Entry, descent: &Descent, made_for: MadeFor) -> Verdict {
    // One reviewer's correction outweighs another's approval or doubt of the old words.
    let is_status_alone = descent.is_shared && descent.began_with(row);
    let improves = !row.is_stale && (own.is_stale || own.repeats_source());
    if is_status_alone && !improves {
        Verdict::Unchanged
    } else if !is_status_alone && descent.has_had(row) {
        Verdict::Superseded
    } else if own.translation.is_empty() {
        Verdict::Follows
    } else if row.is_stale && !own.is_stale {
        if made_for == MadeFor::Present { Verdict::Draft } else { Verdict::Outdated }
    } else if descent.began_with(own) {
        Verdict::Follows
    } else if improves {
        Verdict::Improves
    } else if descent.base.is_none() && !own.was_corrected() {
        Verdict::Undated
    } else {
        Verdict::Clashes
    }
}
