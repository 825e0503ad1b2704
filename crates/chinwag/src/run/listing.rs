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
        let (mut written, mut len) = (Vec::new(), page.buffer.len());
        let keying = page.keying.take();
        for (index, item) in (0u32..).zip(&*self.story.items(collection)) {
            // Each item may be a phrase with values of its own to note.
            let key = if key == 0 { 0 } else { key.wrapping_add(index << 12) };
            if listing.is_none() && index > 0 {
                page.buffer.push_str(", ");
            }
            let start = page.buffer.len();
            self.nested(|eval| eval.write_shown(item.clone(), hole, key, page))?;
            len += page.buffer.len() - start;
            if len > MAX_TEXT {
                return Err(self.too_long());
            } else if listing.is_some() {
                // The words before an item may depend on how it begins.
                written.push(page.buffer.split_off(start));
            }
        }
        page.keying = keying;
        listing.into_iter().for_each(|it| it.join(&written, page.is_translated(), page.buffer));
        Ok(())
    }
}
