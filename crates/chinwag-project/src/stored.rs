//! The ids by which a project's translations, recordings, tests and layouts know its rows.

use std::fs;
use std::path::{Path, PathBuf};

use chinwag_syntax::{IdStore, StoredIds};

use crate::files::has_extension;
use crate::folder::Listing;
use crate::{LOCALES, TEST};

const STORES: [(&str, IdStore); 4] = [
    ("po", IdStore::Texts),
    ("jsonl", IdStore::Texts),
    (TEST, IdStore::Notes),
    ("layout", IdStore::Notes),
];

/// `project` is a folder or a lone script.
pub fn stored_ids(project: &Path) -> StoredIds {
    let mut stored = StoredIds::default();
    let files = if project.is_dir() {
        Listing::of(project, &[]).ok().map(|listing| listing.others)
    } else {
        Some(files_beside(project))
    };
    stored.is_partial = files.is_none();
    for path in files.unwrap_or_default() {
        // A recording is named for its line.
        stored.add(IdStore::Texts, &path.to_string_lossy());
        let Some(&(_, store)) = STORES.iter().find(|it| has_extension(&path, it.0)) else {
            continue;
        };
        let Ok(bytes) = fs::read(&path) else {
            stored.is_partial = true;
            continue;
        };
        // Without its zeros, UTF-16 spells ids as UTF-8 does.
        let text = String::from_utf8_lossy(&bytes).replace('\0', "");
        stored.add(store, &text);
        text.lines().filter_map(revised).for_each(|(module, id)| stored.add_listed(module, id));
    }
    stored
}

/// The module and id in a PO file's `Revision` note. Chinwag 0.1 wrote none, and what writes one
/// gives every text of the project an entry.
fn revised(row: &str) -> Option<(&str, &str)> {
    let (module, rest) = row.strip_prefix("#. Revision: ")?.rsplit_once('@')?;
    Some((module, rest.split(' ').next()?))
}

fn files_beside(script: &Path) -> Vec<PathBuf> {
    let folders = [".", LOCALES].map(|name| script.with_file_name(name));
    let entries = folders.iter().flat_map(fs::read_dir).flatten().flatten();
    entries.map(|entry| entry.path()).filter(|path| path.is_file()).collect()
}
