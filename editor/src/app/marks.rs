//! The marks that tests, play and `verify` put on a graph.

use std::collections::BTreeMap;

use chinwag_ide::graph::{Action, Node, StatementKind, View};
use chinwag_ide::module_of;

use super::App;
use crate::api::{Mark, Marks};
use crate::project::all_of;
use crate::threads::locked;
use crate::written::Rows;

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
