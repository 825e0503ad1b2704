//! Compiles a draft, to see what it would break.

use chinwag_compiler::undeclared_speakers;
use chinwag_syntax::{Diagnostic, closest, speaker_spelling};
use rustc_hash::FxHashMap;

use super::draft::Draft;
use super::locals::Meanings;
use super::upkeep::ParsedDraft;
use super::{Operation, Refusal, Remedy};
use crate::Workspace;

pub(super) enum Verdict {
    /// It breaks nothing. Here is the `[over]` that each line lacks.
    Sound(Vec<(u32, u32)>),
    /// It has new errors. Declaring these characters may mend them.
    Broken(Refusal, Vec<String>),
}

pub(super) fn judge(
    workspace: &mut Workspace,
    draft: &mut Draft,
    reading: &ParsedDraft,
    may_declare: bool,
    meanings: Option<Meanings>,
) -> Verdict {
    let file = draft.file.clone();
    let syntax_errors = |it: &Workspace| it.script(&file).map_or(0, |it| it.tree.errors.len());
    let old_syntax_errors = syntax_errors(workspace);
    let mut known: FxHashMap<_, usize> = FxHashMap::default();
    errors(workspace).for_each(|error| *known.entry(gist(error)).or_default() += 1);

    let tried = workspace.trying(reading.source.clone(), reading.tree.clone());
    let mut is_known = |error: &Diagnostic| {
        known.get_mut(&gist(error)).filter(|left| **left > 0).map(|left| *left -= 1).is_some()
    };
    let new: Vec<_> = errors(tried).filter(|error| !is_known(error)).collect();
    // Mending a row brings to light errors that it hid.
    let Some(first) = new.first().filter(|_| syntax_errors(tried) >= old_syntax_errors) else {
        if let Some(Err(refusal)) = meanings.map(|it| it.check(tried, draft)) {
            return Verdict::Broken(refusal, Vec::new());
        }
        let module = tried.story_name(&file);
        let stamps = tried.linked().into_iter().flat_map(|story| story.missing_stamps());
        let own = stamps.filter(|(name, ..)| *name == module);
        return Verdict::Sound(own.map(|&(_, line, stamp)| (line, stamp)).collect());
    };
    let mut characters = Vec::new();
    if may_declare && !tried.census().characters.is_empty() {
        let sources: Vec<_> = tried.scripts().map(|script| script.source.clone()).collect();
        characters = undeclared_speakers(&sources).concat();
        characters.retain(|name| new.iter().any(|error| error.message.contains(name)));
        characters.sort_unstable();
        characters.dedup();
    }
    Verdict::Broken(explain(first, draft), characters)
}

/// A speaker who is not declared may be new, or a slip.
pub(super) fn ask_about(workspace: &Workspace, name: &str) -> Refusal {
    let known = workspace.census().characters.iter().map(String::as_str);
    let question = match closest(name, known) {
        Some(meant) => format!("Did you mean `{meant}`, or is this someone new?"),
        None => "Is this someone new?".into(),
    };
    let operation =
        Operation::AddDeclaration { code: format!("character {}", speaker_spelling(name)) };
    Refusal {
        message: format!("No character is called `{name}`. {question}"),
        remedy: Some(Box::new(Remedy { label: format!("Add the character {name}"), operation })),
    }
}

fn errors(workspace: &Workspace) -> impl Iterator<Item = &Diagnostic> {
    workspace.diagnostics().iter().filter(|diagnostic| diagnostic.is_error())
}

/// What stays the same about an error when lines move.
fn gist(error: &Diagnostic) -> (Option<String>, String) {
    let file = error.place.as_ref().map(|place| place.file.path.clone());
    (file, error.message.replace(|c: char| c.is_ascii_digit(), ""))
}

fn explain(error: &Diagnostic, draft: &mut Draft) -> Refusal {
    let elsewhere = error.place.as_ref().filter(|place| {
        let is_written = |draft: &mut Draft| {
            draft.lines().get(place.line() as usize - 1).is_some_and(|line| line.is_written)
        };
        place.file.path != draft.file || !is_written(draft)
    });
    let Some(place) = elsewhere else {
        return Refusal::because(&error.message, error.help.as_deref());
    };
    let row = place.file.text[place.file.line_span(place.line()).range()].trim();
    Refusal::new(format!("That would break `{row}` in {}: {}.", place.file.path, error.message))
}
