//! Unity's `.meta` files, in which one asset names another by its guid.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use chinwag_syntax::{Diagnostic, Place, SourceFile};

use super::files::Files;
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
    let path = PathBuf::from(format!("{}.meta", files.project.path));
    Ok(files.open_if_there(&path)?.map(|file| settings(&file)))
}

/// Finds scripts and strings files, searching outwards from a folder no further than it must.
pub struct Assets<'a> {
    files: &'a Files<'a>,
    by_guid: HashMap<String, PathBuf>,
    /// The folders that are still to be searched, the nearest last.
    unsearched: Vec<String>,
}

impl<'a> Assets<'a> {
    pub fn around(files: &'a Files<'a>) -> Self {
        // Every folder of a game's assets holds a `.meta`, and the one above them holds none.
        let is_of_assets =
            |folder: &String| files.names_in(folder).iter().any(|it| it.ends_with(".meta"));
        let mut unsearched = Vec::from_iter(Files::upwards().take_while(is_of_assets));
        unsearched.reverse();
        Self { files, by_guid: HashMap::new(), unsearched }
    }

    /// Warns if the asset is missing.
    pub fn find(
        &mut self,
        guid: &str,
        place: &Place,
        log: &mut Vec<Diagnostic>,
    ) -> Outcome<Option<PathBuf>> {
        while !self.by_guid.contains_key(guid)
            && let Some(folder) = self.unsearched.pop()
        {
            for path in self.files.matching(&[&format!("{folder}**/*.meta")], &[])? {
                let asset = path.with_extension("");
                if Files::is_of_yarn(&asset)
                    && let Ok(Some(meta)) = self.files.open_if_there(&path)
                    && let Some(own) = settings(&meta).into_iter().find(|it| it.key == "guid")
                {
                    self.by_guid.entry(own.value).or_insert(asset);
                }
            }
        }
        let found = self.by_guid.get(guid).cloned();
        if found.is_none() {
            let cause = "this file is left out: no script or CSV has this guid in its `.meta`";
            log.push(warning(place, cause));
        }
        Ok(found)
    }
}
