//! Strife scripts as modules that play by the same rules.
//!
//! A script's conversations are grouped by speaker, each speaker's links are followed as its
//! engine would follow them, and the pages so found are written as sections.

use chinwag_syntax::{Diagnostic, Place};

use super::host::KILLED_SECTION;
use super::model::Script;
use crate::Imported;
use crate::report::in_file_order;

mod book;
mod choices;
mod links;
mod module;
mod needs;
mod pages;
mod speakers;
mod texts;
mod words;

pub(super) fn translate(scripts: &[Script], project: &mut Imported) {
    let mut reports = Vec::from_iter(scripts.iter().map(|_| Report::default()));
    let casts = reports.iter_mut().enumerate().map(|(at, it)| speakers::Cast::of(scripts, at, it));
    let (mut casts, mut followed) = (Vec::from_iter(casts), Vec::new());
    for (index, mut report) in reports.into_iter().enumerate() {
        let mut links = links::Links::new(scripts, index, &mut report);
        let speakers = casts[index].speakers.iter();
        let nodes: Vec<_> = speakers.map(|it| links.nodes(&casts, it, &mut report)).collect();
        let cast = &mut casts[index];
        for (speaker, nodes) in cast.speakers.iter_mut().zip(&nodes) {
            let drops = nodes.iter().any(|node| node.page.drop.is_some());
            speaker.drops = drops.then(|| cast.names.fresh(&format!("{}_killed", speaker.section)));
        }
        followed.push((nodes, report));
    }
    let mut book = book::Book::new(scripts);
    for (index, (nodes, mut report)) in followed.into_iter().enumerate() {
        project.sources.push(module::write(scripts, &casts, index, &nodes, &mut book, &mut report));
        let module = &scripts[index].module;
        project.talks.extend([module.clone(), format!("{module}.{KILLED_SECTION}")]);
        project.diagnostics.extend(in_file_order(report.diagnostics));
    }
    book.finish(project);
}

/// What there is to tell the writer about one script.
#[derive(Default)]
struct Report {
    diagnostics: Vec<Diagnostic>,
    /// Set at the copy of a page, whose faults are told where it is written.
    is_muted: bool,
}

impl Report {
    fn warn(&mut self, place: &Place, message: impl Into<String>, help: impl Into<String>) {
        if !self.is_muted {
            self.diagnostics.push(Diagnostic::warning(place.clone(), message).with_help(help));
        }
    }

    fn error(&mut self, place: &Place, message: impl Into<String>, help: impl Into<String>) {
        self.diagnostics.push(Diagnostic::error(place.clone(), message).with_help(help));
    }
}
