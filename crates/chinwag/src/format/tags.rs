//! A value of type `tags` is a text: the tags in lower case, sorted, with `, ` between them.
//!
//! A `list` is what a writer or host typed: tags in any case and order, with commas between them.

use std::borrow::Cow;

use super::forms;
use crate::order;

const JOINT: &str = ", ";

/// What a character counts as, where keyboards and word processors differ.
fn plain(c: char) -> Option<char> {
    match c {
        '\u{ad}' | '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' => {
            None
        }
        '\u{2060}'..='\u{2069}' | '\u{feff}' => None,
        '，' | '、' | '،' => Some(','),
        '‘' | '’' => Some('\''),
        '\u{2010}' | '\u{2011}' => Some('-'),
        _ if c.is_whitespace() => Some(' '),
        _ => Some(c),
    }
}

fn is_folded(list: &str) -> bool {
    let is_plain = |byte: u8| matches!(byte, b' '..=b'~') && !byte.is_ascii_uppercase();
    list.bytes().all(is_plain) && !list.as_bytes().windows(2).any(|pair| pair == b"  ")
}

/// A list in lower case and composed, with plain characters and single spaces.
fn folded(list: &str) -> Cow<'_, str> {
    if is_folded(list) {
        return list.into();
    }
    let mut tidy = String::with_capacity(list.len());
    for c in list.chars().filter_map(plain) {
        if c != ' ' || !tidy.ends_with(' ') {
            tidy.push(c);
        }
    }
    forms::composed(&tidy.to_lowercase()).into_owned().into()
}

/// A file that 0.1 compiled may hold a set that was not folded so far.
fn refolded(set: &str) -> Cow<'_, str> {
    let is_current = set.chars().all(|c| plain(c) == Some(c))
        && !set.as_bytes().windows(2).any(|pair| pair == b"  ")
        && forms::composed(set) == set;
    if is_current { set.into() } else { from_list(set).into() }
}

fn named_in(folded: &str) -> impl Iterator<Item = &str> {
    folded.split(',').map(str::trim).filter(|tag| !tag.is_empty())
}

fn sorted(folded: &str) -> Vec<&str> {
    let mut tags = Vec::from_iter(named_in(folded));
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
    let wanted = folded(list);
    let is_in = |set: &str| {
        let mut tags = named_in(&wanted).peekable();
        tags.peek().is_some() && tags.all(|tag| search(set, tag).is_ok())
    };
    is_in(set) || (!list.is_ascii() || list.len() != wanted.len()) && is_in(&refolded(set))
}

/// The set with each tag of the list added, or else taken out.
pub fn changed(set: &str, list: &str, is_added: bool) -> String {
    let (set, list) =
        (if set.is_ascii() && list.is_ascii() { set.into() } else { refolded(set) }, folded(list));
    let (set, mut pieces, mut done) = (&*set, Vec::new(), 0);
    for tag in sorted(&list) {
        let (start, resume, added) = match search(set, tag) {
            Err(start) if is_added => (start, start, tag),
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
    sorted(&folded(list)).join(JOINT)
}

/// Each tag of a set, in order.
pub fn each(set: &str) -> impl Iterator<Item = &str> {
    set.split(", ").filter(|tag| !tag.is_empty())
}
