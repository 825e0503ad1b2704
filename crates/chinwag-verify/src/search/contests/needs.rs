//! Finds the rivals that pass whenever a child does, without looking at every rival.

use rustc_hash::FxHashMap;

use super::claims::{Claim, Test};

/// So many subjects, and so many tests of each, are tried at one branch.
const MOST_TRIED: usize = 64;
/// So many branches are looked at in one search.
const MOST_BRANCHES: usize = 500;
/// So many rivals may between them leave a child no turn.
const MOST_RIVALS: usize = 8;

/// A tree in which the way to each rival is made of the claims that it needs. Its root is 0.
#[derive(Default)]
pub(in crate::search) struct Needs {
    branches: FxHashMap<(usize, Claim), usize>,
    subjects: FxHashMap<usize, Vec<u32>>,
    tests: FxHashMap<(usize, u32), Vec<(Test, usize)>>,
    rivals: FxHashMap<usize, usize>,
}

impl Needs {
    pub fn add(&mut self, rival: usize, needed: &[Claim]) {
        let mut node = 0;
        for &claim in needed {
            let (from, new) = (node, self.branches.len() + 1);
            node = *self.branches.entry((from, claim)).or_insert(new);
            if node == new {
                let tests = self.tests.entry((from, claim.subject)).or_default();
                let subjects = self.subjects.entry(from).or_default();
                subjects.extend(tests.is_empty().then_some(claim.subject));
                tests.push((claim.test, node));
            }
        }
        self.rivals.entry(node).or_insert(rival);
    }

    /// Some rivals, of which one has all it needs whenever these claims hold.
    pub fn met_by(&self, mut claims: Vec<Claim>) -> Option<Vec<usize>> {
        let mut rivals = Vec::new();
        while rivals.len() < MOST_RIVALS {
            let found = self.find(&claims, false).or_else(|| self.find(&claims, true));
            let (rival, lacking) = found?;
            rivals.push(rival);
            // What is left is the case in which this one fails, for want of its last claim.
            let Some(claim) = lacking else { return Some(rivals) };
            claims.push(Claim { test: claim.test.negated(), ..claim });
        }
        None
    }

    /// A rival whose needs follow from some claims, but for one that they leave open if it may.
    fn find(&self, claims: &[Claim], may_lack: bool) -> Option<(usize, Option<Claim>)> {
        let mut pending = vec![(0, None)];
        for _ in 0..MOST_BRANCHES {
            let (node, lacking) = pending.pop()?;
            if let Some(&rival) = self.rivals.get(&node) {
                return Some((rival, lacking));
            }
            let subjects = self.subjects.get(&node).into_iter().flatten().take(MOST_TRIED);
            for &subject in subjects.filter(|_| may_lack && lacking.is_none()) {
                let known = || claims.iter().filter(|it| it.subject == subject);
                let is_open = |test: Test| {
                    !known().any(|it| it.test.implies(test) || it.test.implies(test.negated()))
                };
                let open = self.tests_at(node, subject).filter(|it| is_open(it.0));
                pending.extend(open.map(|(test, next)| (next, Some(Claim { subject, test }))));
            }
            for &claim in claims {
                pending.extend(self.branches.get(&(node, claim)).map(|&next| (next, lacking)));
                let tests = self.tests_at(node, claim.subject);
                let wider = tests.filter(|it| it.0 != claim.test && claim.test.implies(it.0));
                pending.extend(wider.map(|(_, next)| (next, lacking)));
            }
        }
        None
    }

    fn tests_at(&self, node: usize, subject: u32) -> impl Iterator<Item = (Test, usize)> {
        self.tests.get(&(node, subject)).into_iter().flatten().copied().take(MOST_TRIED)
    }
}
