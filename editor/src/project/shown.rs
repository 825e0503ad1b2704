//! The graphs that tabs have been sent, to tell whether an edit made on an old one still fits.

use std::collections::VecDeque;
use std::sync::Arc;

use chinwag_ide::Workspace;
use chinwag_ide::edit::Operation;
use chinwag_ide::graph::{Graph, Statement, View};
use serde_json::Value as Json;

const MOST_KEPT: usize = 16;
/// A graph with more nodes than this takes so much memory that only the one before it is kept.
const LARGE: usize = 1000;

pub struct Shown {
    /// Revisions start again with the server, so a tag has this too.
    run: u64,
    revision: u32,
    graphs: VecDeque<(u32, Arc<Graph>)>,
}

impl Default for Shown {
    fn default() -> Self {
        let run = getrandom::u64().expect("the system has random numbers");
        Self { run, revision: 0, graphs: VecDeque::new() }
    }
}

impl Shown {
    pub fn tag(&self) -> String {
        format!("{:x}-{}", self.run, self.revision)
    }

    /// The graph that was sent with a tag, if it is still kept.
    pub fn tagged(&self, view: &View, tag: &str) -> Option<Arc<Graph>> {
        self.kept(view, tag.strip_prefix(&format!("{:x}-", self.run))?.parse().ok()?)
    }

    pub fn revision(&self) -> u32 {
        self.revision
    }

    pub fn scripts_changed(&mut self) {
        self.revision += 1;
    }

    fn kept(&self, view: &View, revision: u32) -> Option<Arc<Graph>> {
        let found = self.graphs.iter().find(|it| it.0 == revision && it.1.view == *view);
        found.map(|it| it.1.clone())
    }

    pub fn graph(&mut self, workspace: &Workspace, view: &View) -> Option<Arc<Graph>> {
        self.kept(view, self.revision).or_else(|| {
            let earlier = self.graphs.iter().map(|it| &*it.1).find(|it| it.view == *view);
            let graph = Arc::new(workspace.graph_after(view, earlier)?);
            self.graphs.truncate(if graph.nodes.len() > LARGE { 1 } else { MOST_KEPT - 1 });
            self.graphs.push_front((self.revision, graph.clone()));
            Some(graph)
        })
    }

    /// Whether all that an operation names is now as it was at a revision.
    pub fn still_fits(
        &mut self,
        workspace: &Workspace,
        view: &View,
        operation: &Operation,
        revision: u32,
    ) -> bool {
        let keys = keys_in(&serde_json::json!(operation));
        if revision == self.revision || keys.is_empty() {
            return true;
        }
        let Some((old, new)) = self.kept(view, revision).zip(self.graph(workspace, view)) else {
            return false;
        };
        // What is inside a thing matters only if it would go with it.
        let ignored: &[_] = match operation {
            Operation::Delete { .. } | Operation::Revert { .. } => &["line"],
            _ => &["line", "statements", "children"],
        };
        keys.iter().all(|key| {
            likeness(&old, key, ignored).is_some_and(|it| Some(it) == likeness(&new, key, ignored))
        })
    }
}

fn keys_in(operation: &Json) -> Vec<String> {
    let keys = |(name, value): (&String, &Json)| match (name.as_str(), value) {
        ("key" | "from" | "to", Json::String(key)) => vec![key.clone()],
        _ => keys_in(value),
    };
    operation.as_object().into_iter().flatten().flat_map(keys).collect()
}

/// Each statement, followed by those of its block.
pub fn all_of(statements: &[Statement]) -> Vec<&Statement> {
    statements.iter().flat_map(|it| [it].into_iter().chain(all_of(&it.children))).collect()
}

/// All that a writer saw of the thing with a key, without some fields.
fn likeness(graph: &Graph, key: &str, ignored: &[&str]) -> Option<Json> {
    use serde_json::json;
    let rows = || graph.nodes.iter().flat_map(|node| all_of(&node.statements));
    let statement = || {
        let row = rows().find(|it| it.key == key)?;
        // Unstamped rows of the same words are told apart only by their order.
        let twins = rows().filter(|it| it.text == row.text && it.speaker == row.speaker);
        let home =
            graph.nodes.iter().find(|it| all_of(&it.statements).iter().any(|it| it.key == key));
        Some(json!([row, twins.count(), home.map(|node| &node.key)]))
    };
    let layers = || {
        let of_nodes = graph.nodes.iter().flat_map(|node| &node.layers);
        let of_rows = rows().flat_map(|row| row.layers.iter().map(|layer| (layer, Some(&row.key))));
        let mut all = of_rows.chain(of_nodes.chain(&graph.strays).map(|layer| (layer, None)));
        all.find(|it| it.0.key == key).map(|it| json!(it))
    };
    let mut found = (graph.nodes.iter().find(|it| it.key == key).map(|it| json!(it)))
        .or_else(statement)
        .or_else(|| graph.declarations.iter().find(|it| it.key == key).map(|it| json!(it)))
        .or_else(layers)
        .or_else(|| {
            graph.nodes.iter().flat_map(|it| &it.ports).find(|it| it.key == key).map(|it| json!(it))
        })?;
    forget(&mut found, ignored);
    Some(found)
}

fn forget(value: &mut Json, ignored: &[&str]) {
    match value {
        Json::Array(items) => items.iter_mut().for_each(|it| forget(it, ignored)),
        Json::Object(fields) => {
            fields.retain(|name, _| !ignored.contains(&name.as_str()));
            fields.values_mut().for_each(|it| forget(it, ignored));
        }
        _ => {}
    }
}
