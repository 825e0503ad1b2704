//! Pairs the things in a short list with what they have become, though none has an id.

use crate::order;

/// For each of `old` things, which of `new` it now is. `likeness` is 0 for two that share nothing,
/// and [`SAME`] for two that cannot be told apart.
pub(super) fn heirs(
    [old, new]: [usize; 2],
    likeness: &dyn Fn(usize, usize) -> usize,
) -> Vec<Option<usize>> {
    // The ends come first, so that an edit between them confuses no two that are the same.
    let head = (0..old.min(new)).take_while(|&it| likeness(it, it) == SAME).count();
    let ends = (1..=old.min(new) - head).take_while(|&it| likeness(old - it, new - it) == SAME);
    let tail = ends.count();
    let at_an_end =
        |it: usize| if it < head { Some(it) } else { (it >= old - tail).then(|| it + new - old) };
    let mut heirs = Vec::from_iter((0..old).map(at_an_end));
    let pairs = (head..old - tail).flat_map(|a| (head..new - tail).map(move |b| (a, b)));
    let mut pairs = Vec::from_iter(pairs.map(|(a, b)| (SAME - likeness(a, b), a, b)));
    pairs.retain(|it| it.0 < SAME);
    order::sort_unstable(&mut pairs, Ord::cmp);
    let mut is_taken = vec![false; new];
    for (_, a, b) in pairs {
        if heirs[a].is_none() && !std::mem::replace(&mut is_taken[b], true) {
            heirs[a] = Some(b);
        }
    }
    heirs
}

pub(super) const SAME: usize = usize::MAX;

/// Takes those that have no heir to have been reworded, if as many are left after the same
/// neighbour as there were.
pub(super) fn add_reworded(heirs: &mut [Option<usize>], new: usize) {
    let mut first = 0;
    while first < heirs.len() {
        let gap = heirs[first..].iter().take_while(|it| it.is_none()).count();
        let start = first.checked_sub(1).and_then(|it| heirs[it]).map_or(0, |it| it + 1);
        if gap > 0 && (start..new).take_while(|&it| !heirs.contains(&Some(it))).count() == gap {
            (0..gap).for_each(|it| heirs[first + it] = Some(start + it));
        }
        first += gap + 1;
    }
}
