//! Coverage and `verify`, and their marks on a graph.

mod coverage;
mod verify;

use std::collections::{BTreeMap, HashMap};

use chinwag::format::NodeKind;
use chinwag::view::At;
use chinwag::{Location, Story};
use chinwag_ide::graph::{Action, Node, StatementKind, View};
use chinwag_ide::module_of;

pub use coverage::Tested;
pub use verify::Verifier;

use crate::api::{Mark, Marks};
use crate::app::{App, locked};
use crate::project::all_of;

/// A statement where it is written, named so that it is still known when its line has moved.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Written {
    module: String,
    id: String,
}

impl Written {
    /// Of the text that a statement shows, which may be a `reword`'s.
    pub fn of(statement: At) -> Self {
        let wording = statement.wording();
        let module = wording.story.module_name(wording.instance.module).to_owned();
        Self { module, id: wording.id().to_owned() }
    }
}

/// Finds statements by their lines, and lines by their statements.
struct Rows<'a> {
    story: &'a Story,
    modules: HashMap<&'a str, u32>,
    ids: HashMap<u32, HashMap<u32, &'a str>>,
}

impl<'a> Rows<'a> {
    fn of(story: &'a Story) -> Self {
        let linked = story.linked();
        let modules = (0..linked.module_count()).map(|it| (linked.module_name(it), it)).collect();
        Self { story, modules, ids: HashMap::new() }
    }

    fn written(&mut self, module: &str, line: u32) -> Option<Written> {
        let index = *self.modules.get(module)?;
        let compiled = self.story.linked().module(index)?;
        let ids = self.ids.entry(index).or_insert_with(|| {
            let mut nodes: Vec<_> = (0..).zip(compiled.code().nodes.iter()).collect();
            // A menu or section that is only implied shares the line of its first statement.
            nodes.sort_by_key(|(_, node)| {
                (node.kind().has_text(), !matches!(node.kind(), NodeKind::Menu | NodeKind::Section))
            });
            nodes.iter().map(|it| (compiled.line_of(it.0), compiled.code().id(it.0))).collect()
        });
        Some(Written { module: module.to_owned(), id: (*ids.get(&line)?).to_owned() })
    }

    fn at(&mut self, location: &Location) -> Option<Written> {
        self.written(&location.module, location.line)
    }

    fn line(&self, written: &Written) -> Option<u32> {
        let compiled = self.story.linked().module(*self.modules.get(&*written.module)?)?;
        Some(compiled.line_of(compiled.find_id(written.id.as_bytes())?))
    }
}

impl App {
    pub fn marks(&self, view: &View) -> Marks {
        let (tested, verified) = (self.tested(), locked(&self.verifier).last.clone());
        let (graph, story, played) = self.with(|it| {
            let graph = it.project.graph(view).map(|reply| reply.graph);
            (graph, it.project.workspace.linked().cloned(), it.playtest.played.clone())
        });
        let mut by_key = BTreeMap::new();
        let (Ok(graph), Some(story)) = (graph, story) else { return Marks { by_key } };
        let mut rows = Rows::of(&story);
        for statement in graph.nodes.iter().flat_map(|node| all_of(&node.statements)) {
            let own = rows.written(&statement.module, statement.line);
            let reword = statement.layers.iter().rfind(|layer| layer.action == Action::Reword);
            let reword = reword.and_then(|layer| rows.written(&layer.module, layer.line));
            let has_text = matches!(statement.kind, StatementKind::Line | StatementKind::Choice);
            let text = reword.as_ref().or(own.as_ref()).filter(|_| has_text);
            let mut findings = verified.about(reword.as_ref().or(own.as_ref()), true);
            findings.extend(verified.about(own.as_ref().filter(|_| reword.is_some()), false));
            let mark = Mark {
                tested: text.and_then(|text| tested.shows(text)),
                played: text.is_some_and(|text| played.contains(text)),
                findings,
            };
            if mark != Mark::default() {
                by_key.insert(statement.key.clone(), mark);
            }
        }
        // A section that is only implied has no row of its own.
        let has_row = |node: &&Node| node.statements.first().is_none_or(|it| it.line != node.line);
        for node in graph.nodes.iter().filter(has_row) {
            let findings =
                verified.about(rows.written(&module_of(&node.file), node.line).as_ref(), false);
            if !findings.is_empty() {
                by_key.insert(node.key.clone(), Mark { findings, ..Mark::default() });
            }
        }
        Marks { by_key }
    }
}
