//! WAD files: a header, the lumps' bytes, and a directory.

use std::collections::HashMap;

use crate::strife::detect::{LONGEST_LUMP_NAME, is_wad};
use crate::strife::layout::{number_at, until_nul};
use crate::strife::limits::{MAX_ARCHIVE_BYTES, within};

const HEADER_BYTES: usize = 12;
const ENTRY_BYTES: usize = 16;

pub struct Wad<'a> {
    /// `IWAD` or `PWAD`.
    kind: &'a [u8],
    pub entries: Vec<Entry<'a>>,
}

pub struct Entry<'a> {
    raw_name: [u8; LONGEST_LUMP_NAME],
    pub bytes: &'a [u8],
}

impl<'a> Entry<'a> {
    /// The name must fit.
    pub fn new(name: &str, bytes: &'a [u8]) -> Self {
        Self { raw_name: std::array::from_fn(|at| *name.as_bytes().get(at).unwrap_or(&0)), bytes }
    }

    pub fn name(&self) -> String {
        String::from_utf8_lossy(until_nul(&self.raw_name)).to_ascii_uppercase()
    }
}

impl Default for Wad<'_> {
    fn default() -> Self {
        Self { kind: b"PWAD", entries: Vec::new() }
    }
}

impl<'a> Wad<'a> {
    pub fn read(bytes: &'a [u8]) -> Result<Self, String> {
        if !is_wad(bytes) || bytes.len() < HEADER_BYTES {
            return Err("this is not a WAD: it does not open with a whole WAD header".into());
        }
        let unsigned = |record, at| number_at(record, at).cast_unsigned() as usize;
        let part = |start: usize, length| bytes.get(start..)?.get(..length);
        let count = unsigned(bytes, 4);
        let directory = part(unsigned(bytes, 8), count.saturating_mul(ENTRY_BYTES));
        let directory = directory.ok_or_else(|| {
            format!("this WAD is damaged or cut short: its list of {count} lumps runs past its end")
        })?;
        super::check_count(count)?;
        let entries = directory.chunks(ENTRY_BYTES).map(|record| {
            let mut entry =
                Entry { raw_name: std::array::from_fn(|at| record[8 + at]), bytes: &[] };
            // A marker has no bytes, and its offset may be anything.
            if let length @ 1.. = unsigned(record, 4) {
                entry.bytes = part(unsigned(record, 0), length).ok_or_else(|| {
                    format!("this WAD is damaged: its lump {} runs past its end", entry.name())
                })?;
            }
            Ok(entry)
        });
        Ok(Self { kind: &bytes[..4], entries: entries.collect::<Result<_, String>>()? })
    }

    /// For each lump after a TEXTMAP and up to its ENDMAP, the index of the map's marker.
    pub fn maps(&self) -> Vec<Option<usize>> {
        let mut open = None;
        let maps = self.entries.iter().enumerate().map(|(index, entry)| {
            let own = open;
            match entry.name().as_str() {
                "TEXTMAP" => open = index.checked_sub(1),
                "ENDMAP" => open = None,
                _ => {}
            }
            own
        });
        maps.collect()
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>, String> {
        // Lumps that shared their bytes still do.
        let (mut offsets, mut stored, mut end) = (HashMap::new(), Vec::new(), HEADER_BYTES);
        let mut directory = Vec::new();
        let number = |value: usize| (value as u32).to_le_bytes();
        for Entry { raw_name, bytes } in &self.entries {
            let shared = offsets.entry((bytes.as_ptr(), bytes.len()));
            let offset = *shared.or_insert_with(|| {
                stored.push(*bytes);
                end += bytes.len();
                end - bytes.len()
            });
            directory.extend([&number(offset)[..], &number(bytes.len()), raw_name].concat());
            within(end + directory.len(), MAX_ARCHIVE_BYTES, "a WAD")?;
        }
        let header = [self.kind, &number(self.entries.len()), &number(end)].concat();
        Ok([vec![&header[..]], stored, vec![&directory]].concat().concat())
    }
}
