//! The lumps that bear on dialogue and are no scripts: LANGUAGE, LMACROS, MAPINFO and LOGn.

use std::collections::HashMap;
use std::io::Cursor;

use zip::ZipArchive;

use super::wad::Wad;
use super::{Packed, unpacking_failed, zipped_names};
use crate::Input;
use crate::strife::detect;
use crate::strife::limits::Budget;

pub struct Extra {
    /// As messages name it.
    pub path: String,
    /// Its name as a lump.
    pub name: String,
    /// Whether it lies in a `filter/` folder that is not Strife's.
    pub is_for_other_game: bool,
    pub bytes: Vec<u8>,
    /// Where it loads among the files of a PK3 or folder.
    order: (bool, String),
}

impl Extra {
    /// The extra that a file is by its path within a mod, still without its bytes.
    pub fn named(path: &str, within: &str) -> Option<Self> {
        let within = within.to_lowercase();
        let (filter, file) = match Vec::from_iter(within.split('/'))[..] {
            [file] => (None, file),
            [detect::FILTERS, game, file] => (Some(game), file),
            _ => return None,
        };
        let name = Some(detect::lump_name(file)).filter(|name| detect::is_extra(name))?;
        if detect::is_backup(file) {
            return None;
        }
        let is_for_other_game = filter.is_some_and(|game| !game.contains("strife"));
        let order = (filter.is_some(), within.clone());
        Some(Self { path: path.into(), name, is_for_other_game, bytes: Vec::new(), order })
    }

    pub fn holding(self, bytes: Vec<u8>) -> Self {
        Self { bytes, ..self }
    }

    /// Puts files in the order in which the engine loads them.
    pub fn sort(extras: &mut [Self]) {
        extras.sort_by(|one, other| one.order.cmp(&other.order));
    }
}

/// An archive from which any file can be had by name, as MAPINFO's includes are.
pub enum Files<'a> {
    Wad(HashMap<String, &'a [u8]>),
    Zip(ZipArchive<Cursor<&'a [u8]>>, HashMap<String, usize>),
}

impl<'a> Files<'a> {
    pub fn of(input: &'a Input) -> Result<Self, String> {
        if detect::is_wad(&input.bytes) {
            let lumps = Wad::read(&input.bytes)?.entries.into_iter();
            return Ok(Self::Wad(lumps.map(|it| (it.name().to_lowercase(), it.bytes)).collect()));
        }
        let zip = ZipArchive::new(Cursor::new(&input.bytes[..])).map_err(unpacking_failed)?;
        let ((names, wrapper), mut found) = (zipped_names(&zip), HashMap::new());
        for (index, whole) in names {
            let name = whole[wrapper..].to_lowercase();
            if !name.contains('/') {
                found.entry(detect::lump_name(&name).to_lowercase()).or_insert(index);
            }
            found.insert(name, index);
        }
        Ok(Self::Zip(zip, found))
    }

    /// The bytes of a path or lump whose name is in lower case.
    pub fn get(&mut self, name: &str, budget: &mut Budget) -> Result<Option<Vec<u8>>, String> {
        match self {
            Self::Wad(lumps) => {
                let Some(bytes) = lumps.get(name) else { return Ok(None) };
                budget.admit_extra(bytes.len()).map(|()| Some(bytes.to_vec()))
            }
            Self::Zip(zip, names) => {
                let Some(&index) = names.get(name) else { return Ok(None) };
                let file = zip.by_index(index).map_err(unpacking_failed)?;
                let length = usize::try_from(file.size()).unwrap_or(usize::MAX);
                budget.admit_extra(length)?;
                let mut file = Packed { file, length, bytes: Vec::new() };
                file.unpack_all(budget).map(|()| Some(file.bytes))
            }
        }
    }
}
