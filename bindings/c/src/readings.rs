//! What `chinwag_get` has lent. Each text and list is kept once, however often it is read.

use std::borrow::Cow;
use std::hash::{Hash, Hasher};

use rustc_hash::FxHashSet;

use crate::value::{ChinwagText, ChinwagValue, Store};

#[derive(Default)]
pub struct Readings(FxHashSet<Part>);

/// One set holds both kinds, since a second would add kilobytes to the WebAssembly.
enum Part {
    Text(String),
    /// Their texts are kept once too, so equal lists have equal fields.
    Items(Vec<ChinwagValue>),
}

impl Part {
    fn contents(&self) -> (&str, &[ChinwagValue]) {
        match self {
            Self::Text(text) => (text, &[]),
            Self::Items(items) => ("", items),
        }
    }
}

impl PartialEq for Part {
    fn eq(&self, other: &Self) -> bool {
        let ((text, items), (other_text, others)) = (self.contents(), other.contents());
        text == other_text
            && items.len() == others.len()
            && items.iter().zip(others).all(|(item, other)| item.fields() == other.fields())
    }
}

impl Eq for Part {}

impl Hash for Part {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let (text, items) = self.contents();
        text.hash(hasher);
        items.iter().for_each(|item| item.fields().hash(hasher));
    }
}

impl Readings {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// The set keeps the copy that it has, to which earlier values point.
    fn keep(&mut self, part: Part) -> (ChinwagText, *const ChinwagValue) {
        let known = self.0.get(&part);
        let (text, items) = known.unwrap_or(&part).contents();
        let lent = (text.into(), items.as_ptr());
        if known.is_none() {
            self.0.insert(part);
        }
        lent
    }
}

impl Store for Readings {
    fn text(&mut self, text: Cow<str>) -> ChinwagText {
        self.keep(Part::Text(text.into_owned())).0
    }

    fn items(&mut self, items: Vec<ChinwagValue>) -> *const ChinwagValue {
        self.keep(Part::Items(items)).1
    }
}
