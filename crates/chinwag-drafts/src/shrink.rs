//! Cuts a failing pair of drafts down to a size that can be read.

use crate::draft::{Draft, Key, Row};

fn remove(rows: &mut Vec<Row>, key: Key) {
    rows.retain(|row| row.key != key);
    rows.iter_mut().for_each(|row| remove(&mut row.block, key));
}

impl Draft {
    /// Takes the same rows out of both drafts, for as long as they compile and still fail.
    pub fn shrink(mut pair: [Self; 2], fails: impl Fn(&[Self; 2]) -> bool) -> [Self; 2] {
        loop {
            let keys = Vec::from_iter(pair[0].rows().map(|row| row.key));
            for &key in &keys {
                let mut less = pair.clone();
                for draft in &mut less {
                    draft.sections.iter_mut().for_each(|it| remove(&mut it.rows, key));
                    draft.overrides.retain(|it| it.subject != key);
                }
                let is_less = less[0].rows().count() < pair[0].rows().count();
                if is_less && less.iter().all(|it| it.story().is_ok()) && fails(&less) {
                    pair = less;
                }
            }
            if pair[0].rows().count() == keys.len() {
                return pair;
            }
        }
    }
}
