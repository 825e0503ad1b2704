//! How an importer reaches the files that its inputs include. This crate opens none itself.

use std::path::{Component, Path, PathBuf};

use crate::Input;

/// The files around the inputs. The current folder is the empty path.
pub trait Disk {
    /// The folder that the user gave, if this input was found under one. Otherwise its includes
    /// stay within its own folder or archive.
    fn folder_given(&self, input: &Path) -> Option<&Path>;

    /// The names of the files and folders in a folder.
    fn list(&self, folder: &Path) -> Vec<String>;

    /// The bytes of a file, or none if it is a folder. One that a link takes out of `root` is an
    /// error.
    fn read(&self, root: &Path, path: &Path) -> Result<Option<Vec<u8>>, String>;
}

/// Inputs as one folder that holds nothing else.
impl Disk for &[Input] {
    fn folder_given(&self, _: &Path) -> Option<&Path> {
        Some(Path::new(""))
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        let inner = self.iter().filter_map(|it| Path::new(&it.path).strip_prefix(folder).ok());
        inner.filter_map(|path| Some(path.iter().next()?.to_str()?.to_owned())).collect()
    }

    fn read(&self, _: &Path, path: &Path) -> Result<Option<Vec<u8>>, String> {
        Ok(self.iter().find(|it| Path::new(&it.path) == path).map(|it| it.bytes.clone()))
    }
}

/// The path without `.`, and with each `..` taken back where it can be.
pub fn tidy(path: impl AsRef<Path>) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in path.as_ref().components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if tidy.file_name().is_some() => _ = tidy.pop(),
            _ => tidy.push(part),
        }
    }
    tidy
}

/// Both are tidy.
pub fn is_within(folder: &Path, path: &Path) -> bool {
    let steps_up = |it: &Path| it.components().take_while(|it| *it == Component::ParentDir).count();
    // A folder such as `../..` holds the current one, whose name no path tells.
    let is_above = steps_up(folder) == folder.components().count() && path.is_relative();
    steps_up(path) <= steps_up(folder) && (is_above || path.starts_with(folder))
}

/// The file that Windows and macOS would find.
pub fn in_any_case(disk: &dyn Disk, root: &Path, path: &Path) -> Option<PathBuf> {
    let inner = path.strip_prefix(root).ok().filter(|_| is_within(root, path))?;
    inner.iter().try_fold(root.to_owned(), |folder, part| {
        let (names, part) = (disk.list(&folder), part.to_str()?);
        let alike = || names.iter().find(|it| it.to_lowercase() == part.to_lowercase());
        Some(folder.join(names.iter().find(|it| *it == part).or_else(alike)?))
    })
}
