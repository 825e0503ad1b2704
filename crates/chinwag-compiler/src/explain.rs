//! Turns the linker's issues into diagnostics that show the source.

use chinwag::{Issue, IssueKind, Location};
use chinwag_syntax::{Diagnostic, Place, RowKind, closest};

use crate::script::Script;

/// `find` gives the script of a module, named as the linker names it.
pub(crate) fn explain<'a>(
    issue: &Issue,
    suggests: bool,
    find: impl Fn(&str) -> Option<&'a Script>,
) -> Diagnostic {
    let place = |location: &Location| {
        Some(Place::at_line(find(&location.module)?.source.shown_file(), location.line))
    };
    let own_place = place(&issue.location);
    let mut message = if own_place.is_some() {
        issue.message.clone()
    } else {
        format!("{}: {}", issue.location, issue.message)
    };
    let other = issue.other.as_ref().and_then(|other| {
        place(other).or_else(|| {
            message += &format!(" (see {other})");
            None
        })
    });
    let (help, role) = match &issue.kind {
        IssueKind::MissingTarget { module, target } => (find(module).filter(|_| suggests).and_then(|script| suggest_target(script, target)), ""),
        IssueKind::Stale => (
            Some("see that the override still fits, then delete its `[over …]` and run `chinwag fmt`".to_owned()),
            "the text beneath",
        ),
        IssueKind::Unreachable => (Some("insert it `before` that statement instead".to_owned()), "play does not get past this"),
        IssueKind::Conflict => (None, "the other one"),
        _ => (None, "because of this"),
    };
    let diagnostic = if issue.is_error {
        Diagnostic::error(own_place, message)
    } else {
        Diagnostic::warning(own_place, message)
    };
    Diagnostic {
        help,
        related: other.map(|place| (place, role.to_owned())).into_iter().collect(),
        ..diagnostic
    }
}

fn suggest_target(script: &Script, target: &str) -> Option<String> {
    let text = &script.source.file.text;
    let names = script.tree.rows.iter().filter_map(|row| match row.kind {
        RowKind::Section { name, .. } => Some(text[name.range()].to_owned()),
        _ => row.id(text).filter(|_| row.has_explicit_id()).map(|id| format!("@{}", &*id)),
    });
    let names: Vec<String> = names.collect();
    closest(target, names.iter().map(String::as_str)).map(|name| format!("did you mean `{name}`?"))
}
