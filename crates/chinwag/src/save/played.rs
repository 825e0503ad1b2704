//! The statements that have run, which are the bulk of a save.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::ids::{Ids, push_id};
use crate::format::{Code, Id};

/// Some statements of one instance. In the compact form these lists follow all else, so that they
/// can go from the world's bits into the save's bytes with no copy between.
#[derive(Clone, Debug)]
pub(super) enum Played<'a> {
    Listed(Ids<'a>),
    /// Of the nodes whose bits are set, either those that being seen has spent, or the others.
    Bits {
        code: &'a Code<'a>,
        seen: &'a [u64],
        spent: bool,
    },
}

impl Default for Played<'_> {
    fn default() -> Self {
        Self::Listed(Ids::default())
    }
}

impl Played<'_> {
    pub fn ids(&self) -> Ids<'_> {
        if let Self::Listed(ids) = self {
            return ids.packed().into();
        }
        let mut packed = Vec::with_capacity(self.likely_len());
        self.pack(&mut packed);
        packed.into()
    }

    /// How many bytes it packs into, if no id is long.
    pub fn likely_len(&self) -> usize {
        let mut len = 0;
        self.for_each_word(|_, _, bits| len += bits.count_ones() as usize * size_of::<Id>());
        if let Self::Listed(ids) = self { ids.packed().len() } else { len }
    }

    /// Appends the bytes of its [`Ids`].
    pub fn pack(&self, out: &mut Vec<u8>) {
        if let Self::Listed(ids) = self {
            out.extend_from_slice(ids.packed());
        }
        self.for_each_word(|code, first, mut bits| {
            while bits != 0 {
                let node = first + bits.trailing_zeros();
                bits &= bits - 1;
                match code.ids.at(node) {
                    id if id.place().is_none() => out.extend_from_slice(&id.bytes),
                    _ => push_id(out, code.id_bytes(node)),
                }
            }
        });
    }

    /// Gives the bits of 64 nodes at a time, with the number of the first.
    #[inline]
    fn for_each_word(&self, mut visit: impl FnMut(&Code, u32, u64)) {
        let &Self::Bits { code, seen, spent } = self else { return };
        for (word, &bits) in (0..).zip(seen).filter(|&(_, &bits)| bits != 0) {
            let once = code.once_bits.at(word).bits;
            visit(code, word * 64, bits & if spent { once } else { !once });
        }
    }
}

impl Serialize for Played<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        if out.is_human_readable() { self.ids().serialize(out) } else { out.serialize_unit() }
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for Played<'a> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        if input.is_human_readable() {
            Ids::deserialize(input).map(Self::Listed)
        } else {
            <()>::deserialize(input).map(|()| Self::default())
        }
    }
}
