//! A value of type `tags` is a text: the tags in lower case, sorted, with `, ` between them.
//!
//! A `list` is what a writer or host typed: tags in any case and order, with commas between them.

use std::borrow::Cow;

use super::split_names;
use crate::order;

const JOINT: &str = ", ";

fn named_in(list: &str) -> impl Iterator<Item = Cow<'_, str>> {
    let is_folded = |tag: &str| tag.bytes().all(|it| it.is_ascii() && !it.is_ascii_uppercase());
    let tags = list.split(',').map(str::trim).filter(|tag| !tag.is_empty());
    tags.map(move |tag| if is_folded(tag) { tag.into() } else { tag.to_lowercase().into() })
}

fn sorted(list: &str) -> Vec<Cow<'_, str>> {
    let mut tags = Vec::from_iter(named_in(list));
    order::sort_unstable(&mut tags, Ord::cmp);
    tags.dedup();
    tags
}

/// Where a tag starts, or else where it would.
fn search(set: &str, tag: &str) -> Result<usize, usize> {
    let (bytes, is_comma) = (set.as_bytes(), |byte: &u8| *byte == b',');
    let (mut low, mut high) = (0, set.len());
    while low < high {
        let middle = low.midpoint(high);
        let before = bytes[low..middle].iter().rposition(is_comma);
        let start = before.map_or(low, |comma| low + comma + JOINT.len()).min(high);
        let len = bytes[start..].iter().position(is_comma).unwrap_or(set.len() - start);
        match bytes[start..start + len].cmp(tag.as_bytes()) {
            std::cmp::Ordering::Equal => return Ok(start),
            std::cmp::Ordering::Less => low = start + len + JOINT.len(),
            std::cmp::Ordering::Greater => high = start.min(high).saturating_sub(JOINT.len()),
        }
    }
    Err(low)
}

/// Whether the list names a tag, and the set has all that it names.
pub fn has(set: &str, list: &str) -> bool {
    let mut tags = named_in(list).peekable();
    tags.peek().is_some() && tags.all(|tag| search(set, &tag).is_ok())
}

/// The set with each tag of the list added, or else taken out.
pub fn changed(set: &str, list: &str, is_added: bool) -> String {
    let (tags, mut pieces, mut done) = (sorted(list), Vec::new(), 0);
    for tag in &tags {
        let (start, resume, added) = match search(set, tag) {
            Err(start) if is_added => (start, start, &**tag),
            Ok(start) if !is_added => (start, start + tag.len() + JOINT.len(), ""),
            _ => continue,
        };
        pieces.extend([set.get(done..start.saturating_sub(JOINT.len())).unwrap_or(""), added]);
        done = resume;
    }
    pieces.extend(set.get(done..));
    pieces.retain(|piece| !piece.is_empty());
    pieces.join(JOINT)
}

/// The set that a list names.
pub fn from_list(list: &str) -> String {
    sorted(list).join(JOINT)
}

/// Each tag of a set, in order.
pub fn each(set: &str) -> impl Iterator<Item = &str> {
    split_names(set)
}
