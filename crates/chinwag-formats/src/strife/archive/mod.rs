//! Finding the scripts, and what goes with them, in a WAD or a PK3.

use std::collections::HashSet;
use std::io::{Cursor, Read};

use chinwag_syntax::Diagnostic;
use zip::ZipArchive;

use super::detect::{self, GLANCE_BYTES, HEAD_BYTES, MAP_DIALOGUE};
use super::limits::{Budget, MAX_ARCHIVE_ENTRIES, MAX_INNER_WAD_BYTES, within};
use super::report::{refusal, remark};
use crate::Input;
pub(super) use extras::{Extra, Files};
use wad::Wad;

mod extras;
pub(super) mod wad;

/// The bytes of one script.
pub(super) struct Lump {
    /// As messages name it, such as `mod.pk3/maps/MAP01.wad/DIALOGUE`.
    pub path: String,
    pub name: String,
    /// What its module is named after.
    pub title: String,
    /// The map whose DIALOGUE it is.
    pub map: Option<String>,
    /// The names by which an include in the same archive finds it: any paths, then any lump name.
    pub found_as: Vec<String>,
    pub bytes: Vec<u8>,
}

impl Lump {
    pub fn named(path: String, file: &str, bytes: Vec<u8>) -> Self {
        let (name, title) = (detect::lump_name(file), detect::stem(file).to_owned());
        Self { path, name, title, map: None, found_as: Vec::new(), bytes }
    }

    pub fn of_map(path: String, map: &str, bytes: Vec<u8>) -> Self {
        let (title, map) = (map.to_owned(), Some(map.to_ascii_uppercase()));
        Self { title, map, ..Self::named(path, MAP_DIALOGUE, bytes) }
    }
}

type Searched = Result<(), Box<Diagnostic>>;

pub(super) struct Contents {
    /// Of several with one name, the last counts.
    pub scripts: Vec<Lump>,
    /// Those of a PK3 itself, then those of each WAD, which the engine loads as a later file.
    pub extras: Vec<Vec<Extra>>,
}

pub(super) fn contents(
    input: &Input,
    budget: &mut Budget,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Contents, Box<Diagnostic>> {
    let mut search = Search { budget, diagnostics, found: Vec::new(), extras: vec![Vec::new()] };
    let is_named_wad = detect::has_extension(&input.path, &["wad"]);
    if detect::is_wad(&input.bytes) || (is_named_wad && !input.bytes.starts_with(b"PK")) {
        search.wad(&input.path, &input.bytes, None)?;
    } else {
        search.zip(&input.path, &input.bytes)?;
    }
    let (mut lumps, mut extras, mut names) = (search.found, search.extras, HashSet::new());
    Extra::sort(&mut extras[0]);
    extras[1..].sort_by_cached_key(|wad| wad.first().map(|extra| extra.path.to_lowercase()));
    lumps.reverse();
    lumps.retain(|lump| {
        // Files whose names begin alike share a lump's name, yet each can be included by its path.
        let is_loaded_by_name = detect::map_number(&lump.name).is_some();
        let name = if is_loaded_by_name { lump.found_as.last() } else { lump.found_as.first() };
        let is_last = names.insert((lump.map.clone(), name.cloned()));
        if !is_last {
            diagnostics.push(remark(&lump.path, "a later lump of the same name replaces this one"));
        }
        is_last
    });
    lumps.reverse();
    Ok(Contents { scripts: lumps, extras })
}

struct Search<'a> {
    budget: &'a mut Budget,
    diagnostics: &'a mut Vec<Diagnostic>,
    found: Vec<Lump>,
    extras: Vec<Vec<Extra>>,
}

impl Search<'_> {
    /// A PK3 names each of its maps by the WAD's file, whatever the marker inside says.
    fn wad(&mut self, path: &str, bytes: &[u8], map_name: Option<&str>) -> Searched {
        let wad = Wad::read(bytes).map_err(|cause| refusal(path, cause))?;
        let (mut extras, mut is_art) = (Vec::new(), false);
        for (entry, marker) in wad.entries.iter().zip(wad.maps()) {
            let (name, bytes) = (entry.name(), entry.bytes);
            let map = marker.map(|marker| wad.entries[marker].name());
            let own_path = match &map {
                Some(map) => format!("{path}/{map}/{name}"),
                None => format!("{path}/{name}"),
            };
            let refused = |cause| refusal(&own_path, cause);
            let is_script = if map.is_some() || map_name.is_some() {
                name == MAP_DIALOGUE
            } else {
                let head = &bytes[..bytes.len().min(head_length(bytes))];
                self.budget.searched_bytes.spend(head.len()).map_err(refused)?;
                detect::is_script(&name, head, bytes.len())
            };
            // Pictures and sounds stand between such markers, and have names of their own.
            is_art = name.ends_with("_START") || (is_art && !name.ends_with("_END"));
            let is_global = !is_script && !is_art && map.is_none() && map_name.is_none();
            if is_global
                && let Some(extra) = Extra::named(&own_path, &name)
                && detect::is_plain_text(bytes)
            {
                self.budget.admit_extra(bytes.len()).map_err(refused)?;
                extras.push(extra.holding(bytes.to_vec()));
            }
            if !is_script || bytes.is_empty() {
                continue;
            }
            self.budget.admit_script(bytes.len()).map_err(refused)?;
            self.found.push(match map_name.or(map.as_deref()) {
                Some(map) => Lump::of_map(own_path, map, bytes.to_vec()),
                None => {
                    let lump = Lump::named(own_path, &name, bytes.to_vec());
                    Lump { found_as: vec![name], ..lump }
                }
            });
        }
        self.extras.push(extras);
        Ok(())
    }

    fn zip(&mut self, path: &str, bytes: &[u8]) -> Searched {
        let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(|cause| {
            let help = "it may be damaged or cut short; a PK7 must be packed again as a zip";
            refusal(path, format!("this cannot be opened as a PK3: {cause}")).with_help(help)
        })?;
        check_count(zip.len()).map_err(|cause| refusal(path, cause))?;
        let (names, wrapper) = zipped_names(&zip);
        let mut unopened = Vec::new();
        for &(index, ref whole) in &names {
            let (own_path, name) = (format!("{path}/{whole}"), &whole[wrapper..]);
            match zip.by_index(index) {
                Ok(file) if !file.is_file() => {}
                Ok(file) => {
                    let length = usize::try_from(file.size()).unwrap_or(usize::MAX);
                    let file = Packed { file, length, bytes: Vec::new() };
                    self.zipped(own_path, whole, name, file)?;
                }
                Err(cause) if is_inner_wad(name) || is_surely_script(name) => {
                    return Err(refusal(&own_path, unpacking_failed(cause)).into());
                }
                Err(cause) => unopened.push((own_path, cause)),
            }
        }
        if let Some((first, cause)) = unopened.first() {
            let warning = remark(first, unpacking_failed(cause));
            let help = format!("files that were not searched for dialogue: {}", unopened.len());
            self.diagnostics.push(warning.with_help(help));
        }
        Ok(())
    }

    /// `name` is the file's `whole` name, less any folder that wraps the mod.
    fn zipped(
        &mut self,
        path: String,
        whole: &str,
        name: &str,
        mut file: Packed<impl Read>,
    ) -> Searched {
        let refused = |cause| refusal(&path, cause);
        if is_inner_wad(name) {
            within(file.length, MAX_INNER_WAD_BYTES, "a WAD inside a PK3").map_err(refused)?;
            file.unpack_all(self.budget).map_err(refused)?;
            return self.wad(&path, &file.bytes, name.contains('/').then(|| detect::stem(name)));
        }
        file.unpack(GLANCE_BYTES, self.budget).map_err(refused)?;
        file.unpack(head_length(&file.bytes), self.budget).map_err(refused)?;
        if !detect::is_script(name, &file.bytes, file.length) {
            if let Some(extra) = Extra::named(&path, name)
                && detect::is_plain_text(&file.bytes)
            {
                self.budget.admit_extra(file.length).map_err(refused)?;
                file.unpack_all(self.budget).map_err(refused)?;
                self.extras[0].push(extra.holding(file.bytes));
            }
            return Ok(());
        }
        self.budget.admit_script(file.length).map_err(refused)?;
        file.unpack_all(self.budget).map_err(refused)?;
        let mut lump = Lump::named(path, name, file.bytes);
        lump.found_as.extend([whole, name].map(str::to_lowercase));
        if !name.contains('/') {
            lump.found_as.push(lump.name.clone());
        }
        self.found.push(lump);
        Ok(())
    }
}

/// A zipped file, of which `bytes` have been unpacked. `length` is only what the zip claims.
struct Packed<R> {
    file: R,
    length: usize,
    bytes: Vec<u8>,
}

impl<R: Read> Packed<R> {
    fn unpack(&mut self, up_to: usize, budget: &mut Budget) -> Result<(), String> {
        let wanted = up_to.min(self.length.saturating_add(1)).saturating_sub(self.bytes.len());
        budget.searched_bytes.spend(wanted)?;
        let mut part = self.file.by_ref().take(wanted as u64);
        part.read_to_end(&mut self.bytes).map(drop).map_err(unpacking_failed)
    }

    fn unpack_all(&mut self, budget: &mut Budget) -> Result<(), String> {
        self.unpack(usize::MAX, budget)?;
        if self.bytes.len() != self.length {
            return Err(unpacking_failed("its size is not what the archive says"));
        }
        Ok(())
    }
}

fn unpacking_failed(cause: impl std::fmt::Display) -> String {
    format!("this cannot be unpacked: {cause}")
}

fn head_length(bytes: &[u8]) -> usize {
    let glance = &bytes[..bytes.len().min(GLANCE_BYTES)];
    if detect::may_be_text(glance) { HEAD_BYTES } else { GLANCE_BYTES }
}

/// Each file's index and name, and the length of the folder's name that wraps them all.
fn zipped_names(zip: &ZipArchive<Cursor<&[u8]>>) -> (Vec<(usize, String)>, usize) {
    let name_of = |index| {
        let name = zip.name_for_index(index).and_then(Result::ok).unwrap_or_default();
        (index, name.replace('\\', "/"))
    };
    // An archive made on a Mac has a hidden twin of each file.
    let names = (0..zip.len()).map(name_of).filter(|it| !it.1.starts_with("__MACOSX/"));
    let names: Vec<_> = names.collect();
    let wrapper = wrapper(names.iter().map(|it| it.1.as_str())).len();
    (names, wrapper)
}

/// The folder that holds every file, with its slash, as when a mod's folder is zipped whole.
fn wrapper<'n>(mut names: impl Iterator<Item = &'n str>) -> &'n str {
    let top = names.next().and_then(|name| name.split_inclusive('/').next()).unwrap_or_default();
    let wraps = top.ends_with('/') && !top.eq_ignore_ascii_case("maps/");
    if wraps && names.all(|name| name.starts_with(top)) { top } else { "" }
}

fn is_surely_script(name: &str) -> bool {
    detect::is_named_as_script(name) || detect::is_script_lump(&detect::lump_name(name))
}

/// The engine opens those at the top of a PK3, and those in its `maps` folder.
fn is_inner_wad(name: &str) -> bool {
    let folder = name.rsplit_once('/').map(|(folder, _)| folder);
    detect::has_extension(name, &["wad"]) && folder.is_none_or(|it| it.eq_ignore_ascii_case("maps"))
}

fn check_count(count: usize) -> Result<(), String> {
    if count > MAX_ARCHIVE_ENTRIES {
        return Err(format!(
            "its {count} entries are more than the limit of {MAX_ARCHIVE_ENTRIES}"
        ));
    }
    Ok(())
}
