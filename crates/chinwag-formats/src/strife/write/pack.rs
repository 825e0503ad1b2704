//! Putting scripts into a WAD.

use std::collections::HashMap;

use chinwag_syntax::Diagnostic;

use super::{Written, compile};
use crate::Input;
use crate::strife::archive::Lump;
use crate::strife::archive::wad::{Entry, Wad};
use crate::strife::detect::{self, LONGEST_LUMP_NAME, MAP_DIALOGUE};
use crate::strife::limits::Budget;
use crate::strife::model::Layout;
use crate::strife::read::script_of;
use crate::strife::report::{quoted, refusal};

/// Where in a WAD a script goes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Slot {
    Lump(String),
    /// The DIALOGUE of this map.
    Map(String),
}

impl Slot {
    /// The lump that is named after a file.
    pub fn of_file(path: &str) -> Self {
        Slot::Lump(detect::stem(path).to_owned())
    }

    fn in_upper_case(&self) -> Self {
        match self {
            Slot::Lump(name) => Slot::Lump(name.to_ascii_uppercase()),
            Slot::Map(name) => Slot::Map(name.to_ascii_uppercase()),
        }
    }
}

/// A WAD with these scripts in it, and all else that `old` has. Text is compiled if it is to be a
/// SCRIPTxy lump, which the engines read only as binary.
pub fn pack(old: Option<&Input>, scripts: &[(Slot, Input)], layout: Layout) -> Written<Vec<u8>> {
    let (mut diagnostics, mut lumps, mut taken) = (Vec::new(), Vec::new(), HashMap::new());
    let mut budget = Budget::default();
    for (slot, input) in scripts {
        let slot = slot.in_upper_case();
        if let Some(first) = taken.insert(slot.clone(), &input.path) {
            diagnostics.push(refusal(&input.path, format!("this and {first} would be one lump")));
        }
        match lump(&slot, input, layout, &mut budget, &mut diagnostics) {
            Ok(bytes) => lumps.extend(bytes.map(|bytes| (slot, bytes))),
            Err(cause) => diagnostics.push(refusal(&input.path, cause)),
        }
    }
    if diagnostics.iter().any(Diagnostic::is_error) {
        return (None, diagnostics);
    }
    let packed = old.map_or(Ok(Wad::default()), |old| Wad::read(&old.bytes)).and_then(|mut wad| {
        lumps.iter().try_for_each(|(slot, bytes)| put(&mut wad, slot, bytes))?;
        wad.to_bytes()
    });
    let path = old.map_or("the new WAD", |old| &old.path);
    (packed.map_err(|cause| diagnostics.push(refusal(path, cause))).ok(), diagnostics)
}

fn lump(
    slot: &Slot,
    input: &Input,
    layout: Layout,
    budget: &mut Budget,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Option<Vec<u8>>, String> {
    let name = if let Slot::Lump(name) = slot { name } else { MAP_DIALOGUE };
    let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-[]".contains(&byte));
    if !is_plain || !(1..=LONGEST_LUMP_NAME).contains(&name.len()) {
        let rule = format!("a lump's name has up to {LONGEST_LUMP_NAME} letters and digits");
        return Err(format!("{rule}, so it cannot be {}; give one with `--lump`", quoted(name)));
    }
    if detect::is_archive(&input.path, &input.bytes) {
        return Err("this is an archive, not a script".into());
    }
    budget.admit_script(input.bytes.len())?;
    let is_binary = detect::is_binary(&input.bytes);
    if detect::is_script_lump(name) && !is_binary {
        let (bytes, told) = compile(input, layout);
        diagnostics.extend(told);
        return Ok(bytes);
    }
    if is_binary && name.starts_with("DIALOG") && detect::map_number(name).is_some() {
        return Err(format!("the engine reads {name} only as text; decompile this first"));
    }
    let lump = Lump::named(input.path.clone(), name, input.bytes.clone());
    let read = script_of(&lump, &mut budget.keys, diagnostics);
    Ok(read.map(|(_, report)| diagnostics.extend(report.finish())).map(|()| lump.bytes))
}

/// Of several lumps or maps with one name, the engine reads the last, so that one is replaced.
fn put<'a>(wad: &mut Wad<'a>, slot: &Slot, bytes: &'a [u8]) -> Result<(), String> {
    let maps = wad.maps();
    let last = |name: &str, map: Option<usize>| {
        (0..maps.len()).rfind(|&index| maps[index] == map && wad.entries[index].name() == name)
    };
    let (name, old, end) = match slot {
        Slot::Lump(name) => (name.as_str(), last(name, None), maps.len()),
        Slot::Map(map) => {
            let marker = last(map, None);
            let end = marker
                .and_then(|marker| last("ENDMAP", Some(marker)))
                .ok_or_else(|| format!("it has no map {} in the text format, UDMF", quoted(map)))?;
            (MAP_DIALOGUE, last(MAP_DIALOGUE, marker), end)
        }
    };
    match old {
        Some(index) => wad.entries[index].bytes = bytes,
        None => wad.entries.insert(end, Entry::new(name, bytes)),
    }
    Ok(())
}
