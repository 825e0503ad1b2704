//! Finding a project's files.

use std::fs;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::Failure;
use crate::files::{has_extension, identity};
use crate::{COMPILED, SCRIPT};

/// The files under a folder, each kind sorted by path.
#[derive(Default)]
pub struct Listing {
    pub scripts: Vec<PathBuf>,
    pub compiled: Vec<PathBuf>,
    /// Such as `inn.wag.txt`: some editors add their own extension, and hide it.
    pub misnamed: Vec<PathBuf>,
    pub others: Vec<PathBuf>,
}

impl Listing {
    /// Leaves out what is hidden, and the files and folders whose [`identity`] is in `apart`.
    pub fn of(folder: &Path, apart: &[PathBuf]) -> Result<Self, Failure> {
        let is_apart = |path: &Path| {
            apart
                .iter()
                .any(|other| other.file_name() == path.file_name() && *other == identity(path))
        };
        let belongs = |entry: &DirEntry| {
            entry.depth() == 0 || !(is_hidden(entry.path()) || is_apart(entry.path()))
        };
        let mut listing = Self::default();
        let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name();
        for entry in walk.into_iter().filter_entry(belongs) {
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {}
                Ok(entry) => listing.add(entry.path()),
                Err(error) => match (error.path(), error.io_error()) {
                    // A link back to a folder above holds nothing new.
                    (_, None) => {}
                    (Some(path), _) if is_hidden(path) => {}
                    // A broken link is an error only if it is to be read.
                    (Some(path), _) if path.is_symlink() && !path.exists() => listing.add(path),
                    (path, Some(cause)) => {
                        return Err(Failure::unreadable(path.unwrap_or(folder), cause));
                    }
                },
            }
        }
        Ok(listing)
    }

    fn add(&mut self, path: &Path) {
        let path = path.strip_prefix(".").unwrap_or(path);
        if has_extension(path, SCRIPT) {
            self.scripts.push(path.to_owned());
        } else if has_extension(path, COMPILED) {
            self.compiled.push(path.to_owned());
        } else if has_extension(&path.with_extension(""), SCRIPT)
            && ["txt", "rtf"].iter().any(|added| has_extension(path, added))
        {
            self.misnamed.push(path.to_owned());
        } else {
            self.others.push(path.to_owned());
        }
    }
}

/// Every file under a folder that is not hidden, by its path from there, with `/` between folders.
pub fn files_under(folder: &Path) -> Result<Vec<String>, Failure> {
    let Listing { scripts, others, .. } = Listing::of(folder, &[])?;
    let root = folder.strip_prefix(".").unwrap_or(folder);
    let name = |path: &PathBuf| {
        Some(path.strip_prefix(root).ok()?.to_str()?.replace(std::path::MAIN_SEPARATOR, "/"))
    };
    Ok(scripts.iter().chain(&others).filter_map(name).collect())
}

pub(crate) fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// The scripts in a folder's top few levels. It is only a guess at a project, and may be vast.
pub fn scripts_near(folder: &Path) -> Vec<PathBuf> {
    const LEVELS: usize = 4;
    let walk = WalkDir::new(folder).max_depth(LEVELS).into_iter();
    let visible = walk.filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry.path()));
    visible.flatten().map(DirEntry::into_path).filter(|path| has_extension(path, SCRIPT)).collect()
}

/// A guess at the project of a script that has no settings file: its folder, if it has company.
pub fn project_around(script: &Path) -> Option<PathBuf> {
    let own_folder = script.parent().filter(|parent| *parent != Path::new(""));
    let own_folder = own_folder.unwrap_or(Path::new("."));
    let holds_script = |folder: &Path| {
        let mut paths =
            fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
        paths.any(|path| has_extension(&path, SCRIPT) && identity(&path) != identity(script))
    };
    let mut inner = fs::read_dir(own_folder).ok()?.flatten().map(|entry| entry.path());
    (holds_script(own_folder) || inner.any(|path| !is_hidden(&path) && holds_script(&path)))
        .then(|| own_folder.to_owned())
}
