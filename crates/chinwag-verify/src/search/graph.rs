//! Questions about a graph whose nodes are numbers.

/// Each node's predecessors, as ranges of one sorted list.
struct Backwards(Vec<(u32, u32)>);

impl Backwards {
    fn of(edges: impl Iterator<Item = (u32, u32)>) -> Self {
        let mut reversed: Vec<_> = edges.map(|(from, to)| (to, from)).collect();
        reversed.sort_unstable();
        Self(reversed)
    }

    fn before(&self, node: usize) -> impl Iterator<Item = usize> {
        let own = &self.0[self.0.partition_point(|edge| (edge.0 as usize) < node)..];
        own.iter().take_while(move |edge| edge.0 as usize == node).map(|edge| edge.1 as usize)
    }
}

/// The nodes from which some path leads to a marked one.
pub(super) fn reaching(edges: &[(u32, u32)], marked: Vec<bool>) -> Vec<bool> {
    forced(&[], edges, marked)
}

/// The nodes from which a marked one is sure to be reached: by one `chosen` edge that leads to
/// such a node, or because they have `fated` edges and all of those do.
pub(super) fn forced(
    fated: &[(u32, u32)],
    chosen: &[(u32, u32)],
    mut marked: Vec<bool>,
) -> Vec<bool> {
    let mut unsettled = vec![0u32; marked.len()];
    fated.iter().for_each(|&(from, _)| unsettled[from as usize] += 1);
    let (fated, chosen) =
        (Backwards::of(fated.iter().copied()), Backwards::of(chosen.iter().copied()));
    let mut pending: Vec<usize> = (0..marked.len()).filter(|&node| marked[node]).collect();
    while let Some(node) = pending.pop() {
        let settled = fated.before(node).filter(|&from| {
            unsettled[from] -= 1;
            unsettled[from] == 0
        });
        pending.extend(
            settled
                .chain(chosen.before(node))
                .filter(|&from| !std::mem::replace(&mut marked[from], true)),
        );
    }
    marked
}

pub(super) fn has_cycle(nodes: usize, edges: &[(u32, u32)]) -> bool {
    let mut is_end = vec![true; nodes];
    edges.iter().for_each(|&(from, _)| is_end[from as usize] = false);
    forced(edges, &[], is_end).contains(&false)
}
