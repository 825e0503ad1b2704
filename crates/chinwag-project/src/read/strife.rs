//! Strife's files on disk. They go by any name, and include one another.

use std::cell::RefCell;
use std::fs;
use std::path::{Path, PathBuf};

use chinwag_formats::{Disk, MAX_FILE_BYTES, strife};

use super::foreign::opening;
use crate::files::{identity, read_file};

/// Reads includes, from within the folders that the user gave.
#[derive(Default)]
pub struct Includes {
    pub folders: Vec<PathBuf>,
    pub files_read: RefCell<Vec<PathBuf>>,
}

impl Disk for Includes {
    fn folder_given(&self, input: &Path) -> Option<&Path> {
        let folders = self.folders.iter().map(|it| it.strip_prefix(".").unwrap_or(it));
        // Every path starts with the empty one, even those that lead out of the current folder.
        let holds = |folder: &&Path| input.starts_with(folder) && is_within(folder, input);
        folders.filter(holds).min()
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        let entries = fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
        entries.filter_map(|entry| entry.file_name().into_string().ok()).collect()
    }

    fn read(&self, root: &Path, path: &Path) -> Result<Option<Vec<u8>>, String> {
        if !path.is_file() {
            return Ok(None);
        } else if !is_within(root, path) {
            return Err(format!("{} is a link that leads out of the folder", path.display()));
        }
        self.files_read.borrow_mut().push(path.to_owned());
        let read = read_file(path, MAX_FILE_BYTES);
        read.map(Some).map_err(|failure| failure.0.into_iter().map(|it| it.message).collect())
    }
}

fn is_within(folder: &Path, path: &Path) -> bool {
    identity(path).starts_with(identity(&Path::new(".").join(folder)))
}

/// Whether a file under a folder is a script or an archive, by how it opens.
pub fn is_found(folder: &Path, path: &Path) -> bool {
    let length = fs::metadata(path).map_or(0, |metadata| metadata.len() as usize);
    strife::is_found(&path.to_string_lossy(), &opening(path), length) && is_within(folder, path)
}
