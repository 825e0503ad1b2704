//! Lists of statement ids. A save may hold one for every line, so they are packed.

use std::borrow::Cow;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::module::Module;
use super::{Id, Run};

/// Each id is eight bytes, as in a module. A long one follows an [`Id::pooled`] of its length.
#[derive(Clone, Debug, Default)]
pub(crate) struct Ids<'a>(Cow<'a, [u8]>);

impl Ids<'_> {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn packed(&self) -> &[u8] {
        &self.0
    }

    pub fn push(&mut self, id: &[u8]) {
        push_id(self.0.to_mut(), id);
    }

    /// Each id, and for a short one its form in a module.
    #[inline]
    fn entries(&self) -> impl Iterator<Item = (Option<Id>, &[u8])> {
        let mut rest = &self.0[..];
        std::iter::from_fn(move || {
            let bytes;
            (bytes, rest) = rest.split_first_chunk()?;
            let id = Id { bytes: *bytes };
            let Some(long) = id.place() else { return Some((Some(id), Id::unpadded(bytes))) };
            let text;
            (text, rest) = rest.split_at_checked(long.len as usize)?;
            Some((None, text))
        })
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u8]> {
        self.entries().map(|entry| entry.1)
    }

    /// Calls `found` with each id's node. Ids are saved in source order, so until an edit breaks
    /// that order a forward scan finds them, and the module needs no index.
    #[inline]
    pub fn find_in(&self, module: &Module, mut found: impl FnMut(&[u8], Option<u32>)) {
        let code = module.code();
        let mut unscanned = code.ids.iter().zip(0..);
        for (short, id) in self.entries() {
            let scanned = match short {
                Some(short) => unscanned.find(|(other, _)| other.bytes == short.bytes),
                None => unscanned
                    .find(|&(other, node)| other.place().is_some() && code.id_bytes(node) == id),
            };
            found(id, scanned.map(|(_, node)| node).or_else(|| module.find_id(id)));
        }
    }
}

/// Some nodes of a module, as the bits of a world. Either those are meant that being seen has
/// spent, or the others.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SeenBits<'a> {
    pub module: &'a Module,
    pub words: &'a [u64],
    pub spent: bool,
}

impl SeenBits<'_> {
    /// How many bytes they pack into, if no id is long.
    pub fn likely_len(self) -> usize {
        self.words().map(|(_, bits)| bits.count_ones() as usize * size_of::<Id>()).sum()
    }

    /// Appends the bytes of their [`Ids`].
    pub fn pack(self, out: &mut Vec<u8>) {
        let code = self.module.code();
        for (first, mut bits) in self.words() {
            while bits != 0 {
                let node = first + bits.trailing_zeros();
                bits &= bits - 1;
                match code.ids.at(node) {
                    id if id.place().is_none() => out.extend_from_slice(&id.bytes),
                    _ => push_id(out, code.id_bytes(node)),
                }
            }
        }
    }

    /// The bits of 64 nodes at a time, with the number of the first.
    #[inline]
    fn words(self) -> impl Iterator<Item = (u32, u64)> {
        let once_bits = self.module.code().once_bits;
        (0..).zip(self.words).filter(|&(_, &bits)| bits != 0).map(move |(word, &bits)| {
            let once = once_bits.at(word).bits;
            (word * 64, bits & if self.spent { once } else { !once })
        })
    }
}

fn push_id(bytes: &mut Vec<u8>, id: &[u8]) {
    let short = Id::inline(id);
    bytes.extend_from_slice(&short.unwrap_or_else(|| Id::pooled(Run::new(0, id.len()))).bytes);
    if short.is_none() {
        bytes.extend_from_slice(id);
    }
}

impl<'a, T: Into<Cow<'a, [u8]>>> From<T> for Ids<'a> {
    fn from(packed: T) -> Self {
        Self(packed.into())
    }
}

impl Serialize for Ids<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        if out.is_human_readable() {
            out.collect_seq(self.iter().map(String::from_utf8_lossy))
        } else {
            out.serialize_bytes(&self.0)
        }
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for Ids<'a> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        if !input.is_human_readable() {
            return <&[u8]>::deserialize(input).map(|bytes| Self(bytes.into()));
        }
        let mut ids = Self::default();
        Vec::<String>::deserialize(input)?.iter().for_each(|id| ids.push(id.as_bytes()));
        Ok(ids)
    }
}
