//! Choices that were likely meant as one menu, and are two.

use std::iter::successors;

use chinwag::view::{At, Instance, Statement};
use chinwag_syntax::{Diagnostic, Place};

use super::rows;
use crate::script::Script;

pub(super) fn split(module: Instance, script: &Script) -> Vec<Diagnostic> {
    let mut pairs = Vec::new();
    // An `if` is walked with the block that it stands in.
    for holder in rows(module).filter(|it| !it.is_if() && !it.is_else() && !it.is_pick()) {
        last_menu(holder, None, &mut pairs);
    }
    let place = |at: At| Place::at_line(&script.source.file, at.line());
    let warning = |(first, second)| {
        Diagnostic::warning(
            place(second),
            "this is a second menu, with nothing shown since the first",
        )
        .with_related(place(first), "the first")
        .with_help(
            "for one menu, put `[if …]` on the choices themselves, or bring some in with \
                 `offer`; for two, start this one with a `menu` row",
        )
    };
    pairs.into_iter().map(warning).collect()
}

/// The menu with which a block ends, or which was `before` it, if no row since can show anything.
fn last_menu<'a>(
    holder: At<'a>,
    before: Option<At<'a>>,
    pairs: &mut Vec<(At<'a>, At<'a>)>,
) -> Option<At<'a>> {
    use Statement::*;
    let mut last = before;
    let written = successors(holder.written_block().next(), |row| row.written_next());
    for row in written.map(At::without_overrides).filter(|it| !it.is_else()) {
        last = match row.statement() {
            Menu => {
                pairs.extend(last.filter(|_| row.is_implied()).map(|first| (first, row)));
                Some(row)
            }
            If => {
                let ends =
                    Vec::from_iter(row.branches().map(|branch| last_menu(branch, last, pairs)));
                ends.into_iter().flatten().next()
            }
            Set { .. } => last,
            Line { .. } | Choice { .. } | Offer { .. } | Pick { .. } | Do { .. } | Call(_) => None,
            Jump(_) | Return { .. } | End { .. } | Section | OnEnd | Else | Inert => None,
        };
    }
    last
}
