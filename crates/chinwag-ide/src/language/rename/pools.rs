//! A pool is ordered by module and then by place, so to move a member can change what is picked.

use crate::Workspace;
use crate::row::RowRef;

/// Tells of the pools whose order changes. `home` gives a section's new file, from its old one and its name.
pub(super) fn reordered<'a>(
    old: &'a Workspace,
    new: &Workspace,
    home: impl Fn(&'a str, &str) -> &'a str,
) -> Option<String> {
    let name = |header: RowRef| header.name().unwrap_or_default();
    let differs = |pool: &&String| {
        let before = old.headers_in(pool).map(|it| (home(it.script.file(), &name(it)), name(it)));
        !before.eq(new.headers_in(pool).map(|it| (it.script.file(), name(it))))
    };
    let mut pools =
        Vec::from_iter(old.census().members.keys().filter(differs).map(|it| format!("`{it}`")));
    pools.sort();
    (!pools.is_empty()).then(|| {
        format!(
            "The members of {} are now in another order, so a pick or offer from there may play otherwise.",
            pools.join(" and ")
        )
    })
}
