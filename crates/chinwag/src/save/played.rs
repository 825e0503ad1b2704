//! The statements that have run, which are the bulk of a save.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::format::ids::{Ids, SeenBits};

/// Some statements of one instance. In the compact form these lists follow all else, so that they
/// can go from the world's bits into the save's bytes with no copy between.
#[derive(Clone, Debug)]
pub(super) enum Played<'a> {
    Listed(Ids<'a>),
    Bits(SeenBits<'a>),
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
        match self {
            Self::Listed(ids) => ids.packed().len(),
            Self::Bits(bits) => bits.likely_len(),
        }
    }

    /// Appends the bytes of its [`Ids`].
    pub fn pack(&self, out: &mut Vec<u8>) {
        match self {
            Self::Listed(ids) => out.extend_from_slice(ids.packed()),
            Self::Bits(bits) => bits.pack(out),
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
