//! Where a game starts talks, for the formats that let it name any node.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

/// The `usual` node, then each that no other leads to. Of a circle that nothing leads into, the
/// first node is given.
pub fn starts(
    count: usize,
    usual: Option<usize>,
    ways: impl Iterator<Item = (usize, usize)>,
) -> Vec<usize> {
    let mut graph = DiGraph::<(), (), usize>::default();
    (0..count).for_each(|_| _ = graph.add_node(()));
    graph.extend_with_edges(ways);
    let (groups, mut group_of) = (kosaraju_scc(&graph), vec![0; count]);
    for (index, group) in groups.iter().enumerate() {
        group.iter().for_each(|node| group_of[node.index()] = index);
    }
    let mut is_entered = vec![false; groups.len()];
    for way in graph.raw_edges() {
        let (from, to) = (group_of[way.source().index()], group_of[way.target().index()]);
        is_entered[to] |= from != to;
    }
    usual.iter().for_each(|&node| is_entered[group_of[node]] = true);
    let others = (0..count).filter(|&it| !std::mem::replace(&mut is_entered[group_of[it]], true));
    usual.into_iter().chain(others).collect()
}
