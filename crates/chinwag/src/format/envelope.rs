//! What every binary file begins with: its kind, version, length and checksum.

use std::borrow::Cow;

use super::checksum::crc32;
use super::sets::Bytes;
use super::v1;
use crate::error::Error;

/// Changes only if a file cannot be read by filling in what it lacks.
pub(crate) const FORMAT: u16 = 2;
/// Goes up with each release that adds a kind, flag, table or field. A file from a later revision
/// is refused, since what it says would be passed over in silence.
const REVISION: u16 = 0;

/// A kind of binary file.
pub(crate) struct Envelope {
    magic: [u8; 4],
    noun: &'static str,
    from_format_1: fn(&[u8]) -> Option<Vec<u8>>,
}

pub(crate) const COMPILED: Envelope =
    Envelope { magic: *b"WAGC", noun: "compiled file", from_format_1: v1::compiled };
pub(crate) const SAVE: Envelope =
    Envelope { magic: *b"WAGS", noun: "save", from_format_1: v1::save };
pub(crate) const LANGUAGE: Envelope =
    Envelope { magic: *b"WAGL", noun: "language file", from_format_1: v1::language };

const HEADER_LEN: usize = 20;

/// Whether a file's header says that it is of format 1.
pub fn is_format_1(file: &[u8]) -> bool {
    file.get(4..6) == Some(&1u16.to_le_bytes())
}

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
        header[4..8].copy_from_slice([FORMAT, REVISION].map(u16::to_le_bytes).as_flattened());
        header[8..16].copy_from_slice(&(contents.len() as u64).to_le_bytes());
        header[16..].copy_from_slice(&crc32(contents).to_le_bytes());
        bytes
    }

    /// The blocks of a file that consists of them.
    pub fn blocks(&self, file: &Bytes) -> Result<Vec<Bytes>, Error> {
        let contents = match self.open(file.get())? {
            Cow::Borrowed(contents) => file.tail(contents.len()),
            Cow::Owned(upgraded) => Bytes::new(upgraded),
        };
        contents.blocks().ok_or_else(|| self.unreadable())
    }

    /// The contents in today's format, once they are known to be whole.
    pub fn open<'a>(&self, bytes: &'a [u8]) -> Result<Cow<'a, [u8]>, Error> {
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
        let format = number(&header[4..6]);
        self.check_version(format, number(&header[6..8]))?;
        match (contents.len() as u64).cmp(&number(&header[8..16])) {
            std::cmp::Ordering::Less => Err(self.damaged("it is cut short")),
            std::cmp::Ordering::Greater => Err(self.damaged("there are stray bytes at its end")),
            _ if u64::from(crc32(contents)) != number(&header[16..]) => {
                Err(self.damaged("its checksum does not match"))
            }
            _ if format == 1 => {
                (self.from_format_1)(contents).map(Cow::Owned).ok_or_else(|| self.unreadable())
            }
            _ => Ok(contents.into()),
        }
    }

    pub fn check_version(&self, format: u64, revision: u64) -> Result<(), Error> {
        let (own_format, own_revision) = (u64::from(FORMAT), u64::from(REVISION));
        if (format, revision) == (1, 0) || format == own_format && revision <= own_revision {
            return Ok(());
        }
        let spelled = |format, revision| match revision {
            0 => format!("{format}"),
            _ => format!("{format}.{revision}"),
        };
        Err(Error::Damaged(format!(
            "this {} is in format {}, and this Chinwag reads formats 1 to {}: \
             it is from a newer release, or damaged",
            self.noun,
            spelled(format, revision),
            spelled(own_format, own_revision),
        )))
    }

    pub fn unreadable(&self) -> Error {
        self.damaged("its contents cannot be read")
    }

    pub fn damaged(&self, cause: impl std::fmt::Display) -> Error {
        Error::Damaged(format!("this {} is damaged: {cause}", self.noun))
    }
}
