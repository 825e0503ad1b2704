//! Turns the linker's issues into diagnostics that show the source.

use chinwag::view::SymbolKind;
use chinwag::{Issue, IssueKind, Location, Module, Story};
use chinwag_syntax::{Diagnostic, Place, closest, did_you_mean};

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
            (searched.and_then(|(_, module)| suggest_target(module, target)), "")
        }
        IssueKind::MissingModule(name) => {
            let as_mod = || "if this is a mod, name its game with `--game`, or play the game with `--mod`".to_owned();
            let help = did_you_mean(name, modules.iter().map(|(name, _)| name.as_str()));
            (help.or_else(|| (!issue.location.module.contains(':')).then(as_mod)), "")
        }
        IssueKind::Stale => (
            Some("see that the override still fits, then delete its `[over …]` and run `chinwag fmt`".to_owned()),
            "the text beneath",
        ),
        IssueKind::Moved => (
            Some("name its new place in the mod, or have the game say where it came from with `[was]`".to_owned()),
            "",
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

/// A "did you mean" for a module, use, section or statement that the story does not have.
pub fn suggest_place(story: &Story, typed: &str) -> Option<String> {
    let linked = story.linked();
    let module_like = |name: &str| {
        closest(name, (0..linked.module_count()).map(|module| linked.module_name(module)))
    };
    let (path, last) = typed.split_at(typed.rfind(['.', '@']).unwrap_or(typed.len()));
    let meant = match linked.find_instance(path) {
        None => format!("{}{last}", module_like(path)?),
        Some(_) if last.is_empty() => return None,
        Some(_) if last.eq_ignore_ascii_case(".wag") => path.to_owned(),
        Some(instance) => {
            let instance = linked.instance(instance);
            let mut names = targets(linked.module(instance.module())?);
            names.extend(instance.declarations(SymbolKind::Use).map(|it| it.name().into()));
            let name = closest(last.trim_start_matches('.'), names.iter().map(String::as_str))?;
            format!("{path}{}{name}", if name.starts_with('@') { "" } else { "." })
        }
    };
    (meant != typed).then(|| format!("did you mean `{meant}`?"))
}

fn suggest_target(module: &Module, target: &str) -> Option<String> {
    did_you_mean(target, targets(module).iter().map(String::as_str))
}

fn targets(module: &Module) -> Vec<String> {
    let sections = module.declarations().filter(|it| it.kind() == SymbolKind::Section);
    let statements = module.remembered_ids().map(|id| format!("@{id}"));
    sections.map(|section| section.name().to_owned()).chain(statements).collect()
}
