//! Finds a rival that needs no more than a child does, without looking at every rival.

use rustc_hash::FxHashMap;

use super::claims::{Claim, Test};

/// So many ranges of one subject are tried at one branch.
const MOST_RANGES: usize = 64;
/// So many branches are looked at for one child.
const MOST_BRANCHES: usize = 500;

/// A tree in which the way to each rival is made of the claims that it needs. Its root is 0.
#[derive(Default)]
pub(in crate::search) struct Needs {
    branches: FxHashMap<(usize, Claim), usize>,
    /// By subject, the branches whose tests are passed by many values.
    ranges: FxHashMap<(usize, u32), Vec<(Test, usize)>>,
    rivals: FxHashMap<usize, usize>,
}

impl Needs {
    pub fn add(&mut self, rival: usize, needed: &[Claim]) {
        let mut node = 0;
        for &claim in needed {
            let (from, new) = (node, self.branches.len() + 1);
            node = *self.branches.entry((from, claim)).or_insert(new);
            if node == new && !matches!(claim.test, Test::Is(_)) {
                self.ranges.entry((from, claim.subject)).or_default().push((claim.test, node));
            }
        }
        self.rivals.entry(node).or_insert(rival);
    }

    /// A rival that has all it needs whenever these claims hold.
    pub fn met_by(&self, claims: impl Iterator<Item = Claim> + Clone) -> Option<usize> {
        let mut pending = vec![0];
        for _ in 0..MOST_BRANCHES {
            let node = pending.pop()?;
            if let Some(&rival) = self.rivals.get(&node) {
                return Some(rival);
            }
            for claim in claims.clone() {
                pending.extend(self.branches.get(&(node, claim)));
                let ranges = self.ranges.get(&(node, claim.subject)).into_iter().flatten();
                let wider = |it: &&(Test, usize)| it.0 != claim.test && claim.test.implies(it.0);
                pending.extend(ranges.take(MOST_RANGES).filter(wider).map(|it| it.1));
            }
        }
        None
    }
}
