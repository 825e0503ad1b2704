//! Which nodes a talk can reach, and which it can reach twice.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{Dfs, DfsPostOrder};

use super::graph::{Graph, Kind};

pub struct Flow {
    /// Every node, each after the followers that only it leads to.
    pub postorder: Vec<usize>,
    /// One circle for each part of the graph that nothing leads into.
    pub unreachable: Vec<usize>,
    /// Whether play can come round to the node after it was shown.
    pub on_cycle: Vec<bool>,
    /// Whether the node needs `[once per talk]` to be shown no more than once.
    pub needs_once: Vec<bool>,
}

impl Flow {
    /// `entries` are the circles that other dialogues lead to. If `is_reentered`, play may leave
    /// this dialogue and come back in the same talk.
    pub fn of(graph: &Graph, entries: &[usize], is_reentered: bool) -> Self {
        let count = graph.nodes.len();
        let (start, index) = (NodeIndex::new(graph.start), NodeIndex::new);
        let mut arrows = DiGraph::<(), ()>::new();
        (0..count).for_each(|_| _ = arrows.add_node(()));
        for (from, node) in graph.nodes.iter().enumerate() {
            node.followers.iter().for_each(|&to| _ = arrows.add_edge(index(from), index(to), ()));
        }
        let exits = (0..count).filter(|&at| matches!(graph.nodes[at].kind, Kind::Exit { .. }));
        exits
            .chain(entries.iter().copied())
            .for_each(|to| _ = arrows.add_edge(start, index(to), ()));

        let mut search = Dfs::new(&arrows, start);
        let mut unreachable = Vec::new();
        for at in [graph.start].into_iter().chain(0..count) {
            search.move_to(index(at));
            if std::iter::from_fn(|| search.next(&arrows)).count() > 0 && at != graph.start {
                unreachable.push(at);
            }
        }
        unreachable.iter().for_each(|&to| _ = arrows.add_edge(start, index(to), ()));

        let mut search = DfsPostOrder::new(&arrows, start);
        let postorder = std::iter::from_fn(|| search.next(&arrows)).map(NodeIndex::index).collect();
        let mut on_cycle = vec![is_reentered; count];
        for part in kosaraju_scc(&arrows) {
            if part.len() > 1 || arrows.contains_edge(part[0], part[0]) {
                part.iter().for_each(|node| on_cycle[node.index()] = true);
            }
        }
        let mut flow = Self { postorder, unreachable, on_cycle, needs_once: vec![false; count] };
        flow.find_once(graph, &arrows);
        flow
    }

    /// Splits the graph into intervals: each has one way in, its head, which all its cycles pass.
    /// If the head is shown only once, so is the rest, with no mark of its own.
    fn find_once(&mut self, graph: &Graph, arrows: &DiGraph<(), ()>) {
        let mut heads = vec![None; graph.nodes.len()];
        for &at in self.postorder.iter().rev() {
            let before = arrows.neighbors_directed(NodeIndex::new(at), petgraph::Incoming);
            let mut before = before.map(|node| heads[node.index()]);
            let head = before.next().flatten().filter(|&head| before.all(|it| it == Some(head)));
            let loops = graph.nodes[at].loops;
            self.needs_once[at] = head.is_none() && self.on_cycle[at] && !loops;
            heads[at] = head.or((!loops || !self.on_cycle[at]).then_some(at));
        }
    }
}
