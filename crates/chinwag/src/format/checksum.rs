//! CRC-32, as zip and PNG have it.

#[cfg(not(target_family = "wasm"))]
pub(super) use crc32fast::hash as crc32;

/// The 16 kB of tables do not compress, so they are worked out on first use and not downloaded.
#[cfg(target_family = "wasm")]
pub(super) fn crc32(bytes: &[u8]) -> u32 {
    use std::sync::LazyLock;

    use crc::{CRC_32_ISO_HDLC, Crc, Table};

    type Tables = Crc<u32, Table<16>>;
    static TABLES: LazyLock<Box<Tables>> = LazyLock::new(|| Tables::new(&CRC_32_ISO_HDLC).into());
    TABLES.checksum(bytes)
}
