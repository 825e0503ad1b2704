//! The compiled format: tables of fixed-size records that are used in place.
//!
//! Nothing in a table is trusted. An index past the end reads as a zeroed record, which every
//! reader treats as damage, and every walk over records is bounded.
//!
//! Files outlive releases. So add a table, a record's field or an enum's variant only at the end,
//! with zero meaning what files without it meant, and raise `REVISION` in `envelope.rs`.

mod checksum;
mod code;
pub(crate) mod envelope;
pub mod forms;
pub(crate) mod ids;
mod language;
pub(crate) mod language_file;
pub mod language_tag;
mod links;
pub(crate) mod module;
mod plural;
pub(crate) mod sets;
pub mod stamps;
mod tables;
pub mod tags;
mod v1;

pub use code::*;
pub use language::*;
pub use links::*;
pub use plural::{PLURAL_CATEGORIES, PluralOperand, PluralRange, plural_category};
pub use sets::Table;
pub use tables::{
    Audience, AudienceBuilder, Bits, Code, CodeBuilder, Gist, Item, Landmark, Links, LinksBuilder,
    Phrasebook, PhrasebookBuilder,
};

#[cfg(target_endian = "big")]
compile_error!("compiled stories are little-endian and are used in place");

/// No node, expression or other record.
pub const NONE: u32 = u32::MAX;

/// Declares records that can be read from any bytes at any address.
macro_rules! records {
    ($($(#[$doc:meta])* $name:ident { $($(#[$note:meta])* $field:ident: $ty:ty,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[derive(bytemuck::Pod, bytemuck::Zeroable)]
        #[repr(C, packed)]
        pub struct $name { $($(#[$note])* pub $field: $ty,)* }
    )*};
}
use records;

/// Declares enums that are stored as one byte. An unknown byte reads as the first variant.
macro_rules! byte_enums {
    ($($(#[$doc:meta])* $name:ident { $($(#[$note:meta])* $variant:ident,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[repr(u8)]
        pub enum $name { $($(#[$note])* $variant,)* }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            #[inline]
            pub fn from_byte(byte: u8) -> Self {
                match byte {
                    $(_ if byte == Self::$variant as u8 => Self::$variant,)*
                    _ => Self::ALL[0],
                }
            }
        }
    )*};
}
use byte_enums;

records! {
    /// A range of bytes in a text pool, or of records in a table.
    Run {
        start: u32,
        len: u32,
    }
}

impl Run {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, len: (end - start) as u32 }
    }

    #[inline]
    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..(self.start as usize).saturating_add(self.len as usize)
    }
}

/// A short, portable hash of some wording, to tell whether it has changed.
pub fn fingerprint(text: &str) -> u32 {
    checksum::crc32(text.as_bytes())
}
