//! How an importer reaches the files that its inputs include. This crate opens none itself.

use std::path::Path;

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
