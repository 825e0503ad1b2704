//! Statement ids: written as `[@id]`, or derived from a row's section and content.

use std::fmt;
use std::io::Write;
use std::ops::Deref;

use chinwag::view::stamps::{ALPHABET, LEN as BASE_LEN, LETTERS};
use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::{Row, SyntaxError, Tree};
use crate::{Span, scan};

/// The part of a derived id that identical rows share.
pub(crate) type Base = [u8; BASE_LEN];

#[derive(Clone, Copy, Debug)]
pub(crate) enum RowId {
    None,
    Explicit(Span),
    /// `twin` is 1 for the bare base, 2 for `base_2`, and so on.
    Derived {
        base: Base,
        twin: u32,
    },
}

/// A row's id, without the `@`. It reads as a `str` and allocates nothing.
#[derive(Clone, Copy)]
pub struct Id<'a>(Spelling<'a>);

#[derive(Clone, Copy)]
enum Spelling<'a> {
    Written(&'a str),
    Derived { bytes: [u8; 19], len: u8 },
}

impl Id<'_> {
    pub(crate) fn derived(base: Base, twin: u32) -> Self {
        let mut bytes = [0; 19];
        bytes[..BASE_LEN].copy_from_slice(&base);
        let mut spare = &mut bytes[BASE_LEN..];
        if twin > 1 {
            write!(spare, "_{twin}").expect("any u32 fits");
        }
        let len = 19 - spare.len() as u8;
        Self(Spelling::Derived { bytes, len })
    }
}

impl Deref for Id<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        match &self.0 {
            Spelling::Written(id) => id,
            Spelling::Derived { bytes, len } => {
                str::from_utf8(&bytes[..*len as usize]).expect("derived ids are ASCII")
            }
        }
    }
}

impl fmt::Display for Id<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(self)
    }
}

impl fmt::Debug for Id<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "@{self}")
    }
}

impl Row {
    /// Every statement and `reword` has an id. Unless the tree has errors, no two are the same.
    pub fn id<'a>(&self, text: &'a str) -> Option<Id<'a>> {
        match self.id {
            RowId::None => None,
            RowId::Explicit(span) => Some(Id(Spelling::Written(&text[span.range()]))),
            RowId::Derived { base, twin } => Some(Id::derived(base, twin)),
        }
    }

    /// Whether its id is written in the script.
    pub fn has_explicit_id(&self) -> bool {
        matches!(self.id, RowId::Explicit(_))
    }
}

/// Narrows the scope that ids are derived in: to a section, a use or an override's target.
/// Saves depend on this and on [`derive`], so neither may change.
pub(crate) fn scope(outer: u64, name: &str) -> u64 {
    xxh3_64_with_seed(name.as_bytes(), outer)
}

pub(crate) fn derive(scope: u64, content: &str) -> RowId {
    let mut hash = xxh3_64_with_seed(crate::unguarded(content).as_bytes(), scope);
    let base = std::array::from_fn(|place| {
        let choices = if place == 0 { LETTERS } else { ALPHABET.len() as u64 };
        let digit = hash % choices;
        hash /= choices;
        ALPHABET[digit as usize]
    });
    RowId::Derived { base, twin: 1 }
}

/// Reports ids that are written twice, and numbers the rows that derived the same id.
///
/// Twins take the free numbers in order. So writing one's id down frees nothing and takes
/// nothing from the others.
pub(crate) fn make_unique(text: &str, tree: &mut Tree) {
    // Hashes of the ids keep the set small enough to stay in the processor's cache.
    let mut taken = FxHashSet::with_capacity_and_hasher(tree.rows.len(), Default::default());
    let mut take = |id: &[u8]| taken.insert(xxh3_64(id));
    let mut all_differ = true;
    for row in &tree.rows {
        if let RowId::Explicit(span) = row.id {
            all_differ &= take(scan::composed(&text[span.range()]).as_bytes());
        }
    }
    if !all_differ {
        report_repeats(text, tree);
    }
    let mut last_twin: FxHashMap<Base, u32> = FxHashMap::default();
    for row in &mut tree.rows {
        if let RowId::Derived { base, twin } = &mut row.id
            && !take(base)
        {
            let last = last_twin.entry(*base).or_insert(1);
            *last += 1;
            while !take(Id::derived(*base, *last).as_bytes()) {
                *last += 1;
            }
            *twin = *last;
        }
    }
}

fn report_repeats(text: &str, tree: &mut Tree) {
    let mut first_lines = FxHashMap::default();
    for row in &tree.rows {
        let RowId::Explicit(span) = row.id else { continue };
        let id = &text[span.range()];
        let first = *first_lines.entry(scan::composed(id)).or_insert(row.line);
        if first != row.line {
            let message = format!("the id `@{id}` is already used on line {first}");
            let help = "`chinwag fmt` gives a copy a new id; if it cannot tell which is the copy, delete that one's id first";
            tree.errors.push(SyntaxError { span, message, help: Some(help.into()) });
        }
    }
}
