//! Unity's `.meta` files, in which one asset names another by its guid.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use chinwag_syntax::{Diagnostic, Place, SourceFile};

use super::files::Files;
use super::kinds::FileKind;
use crate::yarn::{Outcome, warning};

/// A row of a `.meta` file.
pub struct Setting {
    pub place: Place,
    /// An item of a list has the key of that list.
    pub key: String,
    /// For a reference, its guid, which is empty if it leads nowhere.
    pub value: String,
}

pub fn settings(file: &Arc<SourceFile>) -> Vec<Setting> {
    let mut key = "";
    let setting = |(row, number): (_, u32)| {
        let mut value = str::trim_start_matches(row, [' ', '\t', '-']);
        // Unity wraps a long reference after its guid.
        if value.trim_end().ends_with('}') && !value.contains('{') {
            return None;
        }
        if !value.starts_with('{') {
            (key, value) = value.split_once(':')?;
        }
        if value.trim_start().starts_with('{') {
            let after = value.split_once("guid:").map_or("", |it| it.1);
            value = after.split([',', '}']).next()?;
        }
        let value = value.trim().trim_matches(['"', '\'']).to_owned();
        Some(Setting { place: Place::at_line(file, number), key: key.to_owned(), value })
    };
    file.text.lines().zip(1..).filter_map(setting).collect()
}

/// The settings of the `.meta` beside a file, if there is one.
pub fn settings_beside(files: &Files) -> Outcome<Option<Vec<Setting>>> {
    Ok(files.open_meta(Path::new(&files.project.path))?.map(|file| settings(&file)))
}

/// Finds a script or strings file, searching outwards no further than it must. Warns if it is missing.
pub fn find(
    files: &Files,
    guid: &str,
    place: &Place,
    log: &mut Vec<Diagnostic>,
) -> Outcome<Option<PathBuf>> {
    let mut searched = files.around.assets.borrow_mut();
    for up in Files::upwards() {
        let folder = files.path(&up);
        if !files.around.marks(&folder).is_of_assets || files.oversteps(&folder).is_some() {
            break;
        }
        let assets = match searched.entry(folder) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(assets_under(files, &up)?),
        };
        if let Some(path) = assets.get(guid) {
            return Ok(Some(path.clone()));
        }
    }
    log.push(warning(
        place,
        "this file is left out: no script or CSV has this guid in its `.meta`",
    ));
    Ok(None)
}

fn assets_under(files: &Files, folder: &str) -> Outcome<HashMap<String, PathBuf>> {
    let mut by_guid = HashMap::new();
    for path in files.matching(&[&format!("{folder}**/*.meta")], &[])? {
        let asset = path.with_extension("");
        if [FileKind::Script, FileKind::Strings].iter().any(|kind| kind.fits_name(&asset))
            && let Ok(Some(meta)) = files.open_meta(&asset)
            && let Some(own) = settings(&meta).into_iter().find(|it| it.key == "guid")
        {
            by_guid.entry(own.value).or_insert(asset);
        }
    }
    Ok(by_guid)
}
