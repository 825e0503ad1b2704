//! Circles among pages or cards, each of which leads on by itself to at most one other.

/// Each circle once, in the order in which play goes round it.
pub fn circles(count: usize, next: impl Fn(usize) -> Option<usize>) -> Vec<Vec<usize>> {
    let (mut is_met, mut found) = (vec![false; count], Vec::new());
    for first in 0..count {
        let (mut path, mut at) = (Vec::new(), Some(first));
        while let Some(node) = at.filter(|&node| !is_met[node]) {
            is_met[node] = true;
            path.push(node);
            at = next(node);
        }
        if let Some(start) = path.iter().position(|&node| Some(node) == at) {
            found.push(path.split_off(start));
        }
    }
    found
}
