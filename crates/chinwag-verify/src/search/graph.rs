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
/// such a node, or because they have `unchosen` edges and all of those do.
pub(super) fn forced(
    unchosen: &[(u32, u32)],
    chosen: &[(u32, u32)],
    mut marked: Vec<bool>,
) -> Vec<bool> {
    let mut unsettled = vec![0u32; marked.len()];
    unchosen.iter().for_each(|&(from, _)| unsettled[from as usize] += 1);
    let (unchosen, chosen) =
        (Backwards::of(unchosen.iter().copied()), Backwards::of(chosen.iter().copied()));
    let mut pending: Vec<usize> = (0..marked.len()).filter(|&node| marked[node]).collect();
    while let Some(node) = pending.pop() {
        let settled = unchosen.before(node).filter(|&from| {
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
    longest_path(nodes, edges).is_none()
}

/// How many nodes the longest path has, unless there is a cycle.
pub(super) fn longest_path(nodes: usize, edges: &[(u32, u32)]) -> Option<usize> {
    let mut unsettled = vec![0u32; nodes];
    edges.iter().for_each(|&(from, _)| unsettled[from as usize] += 1);
    let backwards = Backwards::of(edges.iter().copied());
    let mut layer: Vec<usize> = (0..nodes).filter(|&node| unsettled[node] == 0).collect();
    let mut layers = 0;
    while !layer.is_empty() {
        let settles = |&from: &usize| {
            unsettled[from] -= 1;
            unsettled[from] == 0
        };
        layer = layer.iter().flat_map(|&node| backwards.before(node)).filter(settles).collect();
        layers += 1;
    }
    unsettled.iter().all(|&count| count == 0).then_some(layers)
}

/// The cycles into which the nodes that cannot end lead.
pub(super) fn circles(edges: &[(u32, u32)], can_end: &[bool]) -> Vec<Vec<usize>> {
    let mut onward = vec![None; can_end.len()];
    // The latest node is followed, which leads past choices that can be spent.
    for &(from, to) in edges {
        onward[from as usize] = onward[from as usize].max(Some(to as usize));
    }
    let (mut is_met, mut circles) = (can_end.to_vec(), Vec::new());
    for first in 0..can_end.len() {
        let (mut walk, mut next) = (Vec::new(), Some(first));
        while let Some(node) = next.filter(|&node| !is_met[node]) {
            is_met[node] = true;
            walk.push(node);
            next = onward[node];
        }
        let start = walk.iter().position(|&node| Some(node) == next);
        circles.extend(start.map(|start| walk.split_off(start)));
    }
    circles
}
