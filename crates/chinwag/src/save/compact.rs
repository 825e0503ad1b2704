//! Saves as bytes: the contents in postcard's encoding, then each record's [`Played`] lists.

use super::played::Played;
use super::schema::{Contents, Record};
use crate::format::sets::{put_block, take_block};

/// Enough for nearly any save, so that its buffer need not grow.
pub(super) fn likely_len(contents: &Contents) -> usize {
    let of_record = |record: &Record| {
        let named = record.variables.0.len() + record.taken.0.len() + record.visits.0.len();
        let lists = record.seen.likely_len() + record.spent.likely_len();
        64 + named * 16 + record.marks.packed().len() + record.remarks.packed().len() + lists
    };
    let lists = contents.story.iter().flat_map(|it| [&it.modules, &it.shared]);
    contents.world.iter().map(of_record).chain(lists.map(|list| list.packed().len())).sum::<usize>()
        + 2048
}

pub(super) fn encode(contents: &Contents, bytes: Vec<u8>) -> Vec<u8> {
    let mut bytes = postcard::serialize_with_flavor(contents, Append(bytes))
        .expect("every length is known, and a vector has room");
    for list in contents.world.iter().flat_map(|record| [&record.seen, &record.spent]) {
        put_block(&mut bytes, |out| list.pack(out));
    }
    bytes
}

pub(super) fn decode(bytes: &[u8]) -> Option<Contents<'_>> {
    let (mut contents, mut rest): (Contents, _) = postcard::take_from_bytes(bytes).ok()?;
    for record in &mut contents.world {
        record.seen = Played::Listed(take_block(&mut rest)?.into());
        record.spent = Played::Listed(take_block(&mut rest)?.into());
    }
    rest.is_empty().then_some(contents)
}

/// Postcard's own `Extend` sink copies a byte at a time.
struct Append(Vec<u8>);

impl postcard::ser_flavors::Flavor for Append {
    type Output = Vec<u8>;

    #[inline]
    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.0.push(byte);
        Ok(())
    }

    #[inline]
    fn try_extend(&mut self, bytes: &[u8]) -> postcard::Result<()> {
        self.0.extend_from_slice(bytes);
        Ok(())
    }

    fn finalize(self) -> postcard::Result<Vec<u8>> {
        Ok(self.0)
    }
}
