//! The marks that tests, play and `verify` put on a graph.

use std::collections::BTreeMap;

use chinwag_ide::graph::{Action, Standing, StatementKind, View};

use super::App;
use crate::api::{Mark, Marks};
use crate::project::all_of;
use crate::threads::locked;
use crate::written::Rows;

impl App {
    pub fn marks(&self, view: &View) -> Marks {
        let (tested, verified) = (self.tested(), locked(&self.verifier).last.clone());
        let mut by_key = BTreeMap::<_, Mark>::new();
        let (graph, story, played, is_outdated) = self.with(|it| {
            for (key, finding) in verified.placed(&it.project) {
                by_key.entry(key).or_default().findings.push(finding.clone());
            }
            let graph = it.project.graph(view, None).map(|reply| reply.graph);
            let is_outdated = verified.is_older_than(it.project.revision());
            (graph, it.project.workspace.linked().cloned(), it.playtest.played.clone(), is_outdated)
        });
        let (Ok(graph), Some(story)) = (graph, story) else { return Marks { by_key, is_outdated } };
        let mut rows = Rows::of(&story);
        for statement in graph.nodes.iter().flat_map(|node| all_of(&node.statements)) {
            let has_text = matches!(statement.kind, StatementKind::Line | StatementKind::Choice);
            if !has_text || statement.standing == Standing::Removed {
                continue;
            }
            let reword = statement.layers.iter().rfind(|layer| layer.action == Action::Reword);
            let reword = reword.and_then(|layer| rows.written(&layer.module, layer.line));
            let text = reword.or_else(|| rows.written(&statement.module, statement.line));
            let Some(text) = text else { continue };
            let mut mark = by_key.remove(&statement.key).unwrap_or_default();
            (mark.tested, mark.played) = (tested.shows(&text), played.contains(&text));
            mark.findings.extend(verified.about(&text));
            if mark != Mark::default() {
                by_key.insert(statement.key.clone(), mark);
            }
        }
        Marks { by_key, is_outdated }
    }
}
