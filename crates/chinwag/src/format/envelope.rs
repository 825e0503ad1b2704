//! What every binary file begins with: its kind, version, length and checksum.

use super::checksum::crc32;
use crate::error::Error;

/// A kind of binary file.
pub(crate) struct Envelope {
    magic: [u8; 4],
    /// The format that is written. Every earlier one is read too.
    pub version: u32,
    pub noun: &'static str,
}

pub(crate) const COMPILED: Envelope =
    Envelope { magic: *b"WAGC", version: 1, noun: "compiled file" };
pub(crate) const SAVE: Envelope = Envelope { magic: *b"WAGS", version: 1, noun: "save" };
pub(crate) const LANGUAGE: Envelope =
    Envelope { magic: *b"WAGL", version: 2, noun: "language file" };

const HEADER_LEN: usize = 20;

impl Envelope {
    /// A buffer with room for the header, to which the contents are appended.
    pub fn begin(&self, capacity: usize) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(HEADER_LEN + capacity);
        bytes.resize(HEADER_LEN, 0);
        bytes
    }

    pub fn seal(&self, mut bytes: Vec<u8>) -> Vec<u8> {
        let (header, contents) = bytes.split_at_mut(HEADER_LEN);
        header[..4].copy_from_slice(&self.magic);
        header[4..8].copy_from_slice(&self.version.to_le_bytes());
        header[8..16].copy_from_slice(&(contents.len() as u64).to_le_bytes());
        header[16..].copy_from_slice(&crc32(contents).to_le_bytes());
        bytes
    }

    /// The contents, once they are known to be whole.
    pub fn open<'a>(&self, bytes: &'a [u8]) -> Result<&'a [u8], Error> {
        self.open_with_version(bytes).map(|(contents, _)| contents)
    }

    pub fn open_with_version<'a>(&self, bytes: &'a [u8]) -> Result<(&'a [u8], u64), Error> {
        if bytes.is_empty() {
            return Err(self.damaged("it is empty"));
        }
        if !self.magic.starts_with(&bytes[..bytes.len().min(4)]) {
            return Err(Error::Damaged(format!("this is not a Chinwag {}", self.noun)));
        }
        let (header, contents) = bytes
            .split_first_chunk::<HEADER_LEN>()
            .ok_or_else(|| self.damaged("it is cut short"))?;
        let number =
            |field: &[u8]| field.iter().rev().fold(0, |sum, &byte| sum << 8 | u64::from(byte));
        let version = number(&header[4..8]);
        self.check_version(version)?;
        match (contents.len() as u64).cmp(&number(&header[8..16])) {
            std::cmp::Ordering::Less => Err(self.damaged("it is cut short")),
            std::cmp::Ordering::Greater => Err(self.damaged("there are stray bytes at its end")),
            _ if u64::from(crc32(contents)) != number(&header[16..]) => {
                Err(self.damaged("its checksum does not match"))
            }
            _ => Ok((contents, version)),
        }
    }

    pub fn check_version(&self, version: u64) -> Result<(), Error> {
        if (1..=u64::from(self.version)).contains(&version) {
            return Ok(());
        }
        Err(Error::Damaged(format!(
            "this {} is in format {version}, and this Chinwag reads format {}: \
             it is from a newer release, or damaged",
            self.noun, self.version
        )))
    }

    pub fn damaged(&self, cause: impl std::fmt::Display) -> Error {
        Error::Damaged(format!("this {} is damaged: {cause}", self.noun))
    }
}
