//! Screenplays, read back as a person would read them.

mod played;
mod reading;

use chinwag::Story;
use chinwag_compiler::{Compiler, Input, Notes, Settings, Source};
use chinwag_production::{Layout, Screenplay};

fn build(files: &[(&str, &str)]) -> (Story, Notes) {
    let sources = files.iter().map(|(name, text)| Source::new(name, *text)).collect();
    let mut compiler = Compiler::default();
    let build = compiler.build(Input::Sources(sources, Settings::default()), Vec::new());
    let errors = Vec::from_iter(build.diagnostics.iter().map(ToString::to_string));
    let story = build.story.unwrap_or_else(|| panic!("{}", errors.join("\n")));
    let notes = compiler.notes(&story);
    (story, notes)
}

fn screenplay(files: &[(&str, &str)], layout: Layout) -> Screenplay {
    let (story, notes) = build(files);
    Screenplay::of(&story, &notes, layout).unwrap()
}

/// Each text that lies between two others.
fn between<'t>(text: &'t str, opening: &'t str, closing: &'t str) -> impl Iterator<Item = &'t str> {
    text.split(opening).skip(1).map(move |rest| rest.split_once(closing).unwrap().0)
}

#[track_caller]
fn assert_links_lead_somewhere(page: &str) {
    let mut ids = std::collections::HashSet::new();
    between(page, " id=\"", "\"").for_each(|id| assert!(ids.insert(id), "two have the id {id}"));
    between(page, " href=\"#", "\"")
        .for_each(|id| assert!(ids.contains(id), "none has the id {id}"));
}
