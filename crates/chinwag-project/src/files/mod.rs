//! Reading and writing files, with errors that name them.

mod batch;
mod target;
mod turn;
mod write;

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use chinwag::Buffer;
use chinwag_syntax::SourceFile;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use crate::Failure;

pub use batch::{Step, all_or_nothing};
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

pub fn read_compiled(path: &Path) -> Result<Buffer, Failure> {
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

/// Tells one file's contents from another's. It is stored, so it must never change.
pub fn checksum(bytes: &[u8]) -> String {
    format!("{:016x}", xxh3_64(bytes))
}

/// The [`checksum`] of a file of any size.
pub fn checksum_of_file(path: &Path) -> Result<String, Failure> {
    read_with(path, usize::MAX, |file, _| {
        let (mut reader, mut sum) = (BufReader::with_capacity(1 << 16, file), Xxh3::new());
        while let part @ [_, ..] = reader.fill_buf()? {
            let length = part.len();
            sum.update(part);
            reader.consume(length);
        }
        Ok(format!("{:016x}", sum.digest()))
    })
}

/// This path if nothing has it, or else the first free one of `name.2.ext`, `name.3.ext`…
pub fn unused_name(path: &Path) -> PathBuf {
    let extension = path.extension().unwrap_or_default().to_string_lossy();
    let numbered = (2_u64..).map(|number| path.with_extension(format!("{number}.{extension}")));
    let mut names = std::iter::once(path.to_owned()).chain(numbered);
    names.find(|it| it.symlink_metadata().is_err()).expect("a folder's files are finite")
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

/// The recordings that a browser can play, by extension and media type. The bulky ones are last.
pub const BROWSER_AUDIO: [(&str, &str); 8] = [
    ("mp3", "audio/mpeg"),
    ("m4a", "audio/mp4"),
    ("aac", "audio/aac"),
    ("opus", "audio/ogg"),
    ("ogg", "audio/ogg"),
    ("oga", "audio/ogg"),
    ("flac", "audio/flac"),
    ("wav", "audio/wav"),
];

/// The media type of a recording, if a browser can play it.
pub fn audio_type(file: &str) -> Option<&'static str> {
    let found = BROWSER_AUDIO.iter().find(|it| has_extension(Path::new(file), it.0));
    found.map(|it| it.1)
}
