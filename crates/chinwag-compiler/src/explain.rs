//! Turns the linker's issues into diagnostics that show the source.

use chinwag::format::{Code, Node, SymbolKind};
use chinwag::{Issue, IssueKind, Location, Module};
use chinwag_syntax::{Diagnostic, Place, closest};

use crate::script::Script;

/// `find` gives the script of a module, named as the linker names it. Close names are sought
/// in `modules`, which need no source.
pub(crate) fn explain<'a>(
    issue: &Issue,
    modules: &[(String, &Module)],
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
        IssueKind::MissingTarget { module, target } => {
            let searched = modules.iter().find(|(name, _)| name == module);
            (searched.and_then(|(_, module)| suggest_target(module.code(), target)), "")
        }
        IssueKind::MissingModule(name) => (suggest(name, modules.iter().map(|(name, _)| name.as_str())), ""),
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

fn suggest_target(code: &Code, target: &str) -> Option<String> {
    let sections =
        code.symbols_of(SymbolKind::Section).map(|section| code.symbol_name(section).to_owned());
    let statements = (0..).zip(code.nodes.iter()).filter(|(_, node)| node.has(Node::TRACKED));
    let names: Vec<String> =
        sections.chain(statements.map(|(node, _)| format!("@{}", code.id(node)))).collect();
    suggest(target, names.iter().map(String::as_str))
}

fn suggest<'a>(typed: &str, known: impl Iterator<Item = &'a str>) -> Option<String> {
    closest(typed, known).map(|name| format!("did you mean `{name}`?"))
}
