//! Writing a file whole or not at all.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use crate::Failure;

/// How a file's name begins until it is whole. It is hidden, and so no part of a project.
const DRAFT: &str = ".chinwag-draft-";
/// A younger draft may belong to a command that is still running.
const ABANDONED_AFTER: Duration = Duration::from_secs(60);

/// Writes a file whole or not at all, making its folder if need be. A file that exists keeps its
/// permissions, and a link to it stays a link. One that holds these bytes is not touched.
pub fn write_file(path: &Path, contents: impl AsRef<[u8]>) -> Result<(), Failure> {
    write_file_if(path, contents.as_ref(), || true).map(drop)
}

/// As [`write_file`], but `is_wanted` is asked at the last moment. False if it said no.
pub fn write_file_if(
    path: &Path,
    contents: &[u8],
    is_wanted: impl FnOnce() -> bool,
) -> Result<bool, Failure> {
    replace(path, contents, is_wanted)
        .map_err(|cause| Failure::about(path, format!("this cannot be written: {cause}")))
}

fn replace(path: &Path, contents: &[u8], is_wanted: impl FnOnce() -> bool) -> io::Result<bool> {
    let path = if path.is_symlink() { fs::canonicalize(path)? } else { std::path::absolute(path)? };
    // A file that stays as it is gives a game's own build no reason to run again.
    if fs::metadata(&path).is_ok_and(|old| old.is_file() && old.len() == contents.len() as u64)
        && fs::read(&path).is_ok_and(|old| old == contents)
    {
        return Ok(true);
    }
    let permissions = match fs::metadata(&path) {
        Ok(old) if !old.is_file() => return Err(io::Error::other("it is not a file")),
        Ok(old) if old.permissions().readonly() => return Err(io::Error::other("it is read-only")),
        old => old.ok().map(|old| old.permissions()),
    };
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;
    sweep_drafts(folder);
    // Made as any new file is, since a temporary one would be private to its owner.
    let mut draft =
        tempfile::Builder::new().prefix(DRAFT).make_in(folder, |path| File::create_new(path))?;
    if let Some(permissions) = permissions {
        draft.as_file().set_permissions(permissions)?;
    }
    draft.as_file_mut().write_all(contents)?;
    draft.as_file().sync_all()?;
    if !is_wanted() {
        return Ok(false);
    }
    draft.persist(&path)?;
    Ok(true)
}

/// Deletes the drafts that killed commands have left, on the first write to each folder.
fn sweep_drafts(folder: &Path) {
    static SWEPT: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    if !SWEPT.lock().is_ok_and(|mut swept| swept.insert(folder.to_owned())) {
        return;
    }
    let age = |entry: &fs::DirEntry| entry.metadata().ok()?.modified().ok()?.elapsed().ok();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().as_encoded_bytes().starts_with(DRAFT.as_bytes())
            && age(&entry).is_some_and(|age| age > ABANDONED_AFTER)
        {
            _ = fs::remove_file(entry.path());
        }
    }
}
