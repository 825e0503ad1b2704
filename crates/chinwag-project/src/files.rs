//! Reading and writing files, with errors that name them.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use chinwag::Buffer;
use chinwag_syntax::{Diagnostic, Place, SourceFile, Span};

use crate::Failure;

const LARGEST_TEXT: usize = 256 << 20;
pub const LARGEST_BINARY: usize = 1024 << 20;

/// How a file's name begins until it is whole. It is hidden, and so no part of a project.
const DRAFT: &str = ".chinwag-draft-";
/// A younger draft may belong to a command that is still running.
const ABANDONED_AFTER: Duration = Duration::from_secs(60);

/// A whole file, of at most `limit` bytes.
pub fn read_file(path: &Path, limit: usize) -> Result<Vec<u8>, Failure> {
    read_with(path, limit, |file, len| {
        let mut bytes = Vec::with_capacity(len as usize);
        file.take(limit as u64).read_to_end(&mut bytes).map(|_| bytes)
    })
}

pub(crate) fn read_compiled(path: &Path) -> Result<Buffer, Failure> {
    read_with(path, LARGEST_BINARY, Buffer::read)
}

/// Hands `read` an open file and its length.
fn read_with<T>(
    path: &Path,
    limit: usize,
    read: impl FnOnce(File, u64) -> io::Result<T>,
) -> Result<T, Failure> {
    let unreadable = |cause| Failure::unreadable(path, &cause);
    // Asked before opening, since opening a pipe may wait for ever.
    let metadata = fs::metadata(path).map_err(unreadable)?;
    if !metadata.is_file() {
        return Err(Failure::about(path, "this is not a file"));
    }
    if metadata.len() > limit as u64 {
        let cause = format!("the file is larger than the limit of {} MB", limit >> 20);
        return Err(Failure::about(path, cause));
    }
    File::open(path).and_then(|file| read(file, metadata.len())).map_err(unreadable)
}

/// A UTF-8 file, under a path that leads back to it.
pub fn read_text(path: &Path) -> Result<Arc<SourceFile>, Failure> {
    let name = path_text(path)?;
    let text = String::from_utf8(read_file(path, LARGEST_TEXT)?).map_err(|error| {
        let at = error.utf8_error().valid_up_to();
        let file = SourceFile::new(name, String::from_utf8_lossy(error.as_bytes()));
        let span = Span::new(at, at + char::REPLACEMENT_CHARACTER.len_utf8());
        let error = Diagnostic::error(Place::new(&file, span), "this file is not UTF-8 text");
        Failure::from(error.with_help("save it again, with the encoding set to UTF-8"))
    })?;
    Ok(SourceFile::new(name, text))
}

pub fn path_text(path: &Path) -> Result<&str, Failure> {
    path.to_str().ok_or_else(|| Failure::about(path, "this name is not UTF-8 text; rename it"))
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// The same for all paths that lead to one existing file.
pub fn identity(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}

/// A path in `folder`, from a name that an input file chose and so may not lead out of it.
pub fn path_within(folder: &Path, name: &str) -> Result<PathBuf, Failure> {
    if Path::new(name).components().all(|part| matches!(part, Component::Normal(_))) {
        return Ok(folder.join(name));
    }
    Err(Failure::about(folder, format!("`{name}` would be written outside this folder")))
}

/// Writes a file whole or not at all, making its folder if need be. A file that exists keeps its
/// permissions, and a link to it stays a link.
pub fn write_file(path: &Path, contents: impl AsRef<[u8]>) -> Result<(), Failure> {
    write_file_if(path, contents.as_ref(), || true).map(drop)
}

/// As [`write_file`], but `is_wanted` is asked at the last moment. Returns its answer.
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
