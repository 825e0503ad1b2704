//! Reading and writing files, with errors that name them.

mod target;
mod turn;
mod write;

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use chinwag::Buffer;
use chinwag_syntax::SourceFile;

use crate::Failure;

pub use target::{Kind, Target, replace_text, rewrite};
pub use turn::Turn;
pub use write::write_file;
use write::write_file_if;

const LARGEST_TEXT: usize = 256 << 20;
pub const LARGEST_BINARY: usize = 1024 << 20;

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

/// A text file, under a path that leads back to it.
pub fn read_text(path: &Path) -> Result<Arc<SourceFile>, Failure> {
    decode(path, &read_file(path, LARGEST_TEXT)?)
}

/// UTF-8, or what a byte-order mark says. The mark is no part of the text.
pub fn decode(path: &Path, bytes: &[u8]) -> Result<Arc<SourceFile>, Failure> {
    Ok(chinwag_loc::decode(path_text(path)?, bytes)?)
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
