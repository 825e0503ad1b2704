//! Sorting. The standard library copies 5 kB of code for each type that it sorts, even to collect
//! a map. WebAssembly has to be downloaded, so there all types share one copy.

use std::cmp::Ordering;
use std::collections::BTreeMap;

const IS_SIZE_FIRST: bool = cfg!(target_family = "wasm");

/// The item, if there is just one.
pub(crate) fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

/// Equal items keep their order.
#[inline]
pub(crate) fn sort<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    if IS_SIZE_FIRST { sort_by_index(items, compare) } else { items.sort_by(compare) }
}

#[inline]
pub(crate) fn sort_unstable<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    if IS_SIZE_FIRST { sort_by_index(items, compare) } else { items.sort_unstable_by(compare) }
}

/// Later entries win.
#[inline]
pub(crate) fn add_all<K: Ord, V>(
    map: &mut BTreeMap<K, V>,
    entries: impl IntoIterator<Item = (K, V)>,
) {
    if IS_SIZE_FIRST { map.extend(entries) } else { map.append(&mut BTreeMap::from_iter(entries)) }
}

/// Later entries win.
#[inline]
pub(crate) fn map_of<K: Ord, V>(entries: impl IntoIterator<Item = (K, V)>) -> BTreeMap<K, V> {
    if !IS_SIZE_FIRST {
        return BTreeMap::from_iter(entries);
    }
    let mut map = BTreeMap::new();
    map.extend(entries);
    map
}

fn sort_by_index<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    let swaps = swaps_to_sort(items.len(), &|a, b| compare(&items[a], &items[b]));
    for (place, other) in swaps.into_iter().enumerate() {
        items.swap(place, other);
    }
}

/// For each place in turn, the place to swap it with.
#[inline(never)]
fn swaps_to_sort(len: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut sources = Vec::from_iter(0..len);
    sources.sort_unstable_by(|&a, &b| compare(a, b).then(a.cmp(&b)));
    for place in 0..len {
        // An item that was in an earlier place has been swapped out of it.
        while sources[place] < place {
            sources[place] = sources[sources[place]];
        }
    }
    sources
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::state::Dice;

    #[test]
    fn sorting_by_index_is_a_stable_sort() {
        let mut dice = Dice(1);
        for len in 0..200 {
            let mut items = Vec::from_iter((0..len).map(|index| (dice.roll(20), index)));
            let mut expected = items.clone();
            expected.sort_by_key(|item| item.0);
            sort_by_index(&mut items, |a, b| a.0.cmp(&b.0));
            assert_eq!(items, expected);
        }
    }
}
