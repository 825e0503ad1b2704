//! Writes the items of a set or list as prose.

use super::eval::{Eval, Flow, MAX_TEXT};
use super::text::{Keys, Page};
use crate::value::Val;
use crate::view::{Hole, Listing};

impl<'r> Eval<'r, '_> {
    #[inline(never)]
    pub(super) fn write_listing(
        &mut self,
        listing: Listing<'r>,
        keys: Keys,
        page: &mut Page,
    ) -> Flow<()> {
        let (value, key) = self.fill(listing.items(), keys, page)?;
        let items = self.as_list(value)?;
        self.write_items(&items, listing.items(), key, Some(listing), page)
    }

    /// With no `listing`, they have only commas between them.
    #[inline(never)]
    pub(super) fn write_items(
        &mut self,
        collection: &Val,
        hole: Hole<'r>,
        key: u32,
        listing: Option<Listing>,
        page: &mut Page,
    ) -> Flow<()> {
        let items = self.story.items(collection);
        let words = |index: usize| match listing {
            _ if index + 1 == items.len() => [""; 3],
            Some(listing) => listing.words_around(index, items.len()),
            None => ["", ", ", ""],
        };
        for (index, item) in items.iter().enumerate() {
            let [before, between, _] = words(index);
            page.buffer.push_str(before);
            // Each item may be a phrase with values of its own to note.
            let key = if key == 0 { 0 } else { key.wrapping_add((index as u32) << 12) };
            self.nested(|eval| eval.write_shown(item.clone(), hole, key, page))?;
            page.buffer.push_str(between);
            if page.buffer.len() > MAX_TEXT {
                return Err(self.too_long());
            }
        }
        page.buffer.extend((0..items.len()).rev().map(|index| words(index)[2]));
        Ok(())
    }
}
