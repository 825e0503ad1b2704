//! The lumps of an import, and how one finds another by name.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};

use chinwag_syntax::Diagnostic;

use crate::strife::archive::{self, Lump};
use crate::strife::detect::{self, LONGEST_LUMP_NAME, MAP_DIALOGUE};
use crate::strife::limits::Budget;
use crate::strife::report::refusal;
use crate::{Disk, Input};

/// Where a lump's includes are looked for: in its archive, then from its folder up to the root.
#[derive(Clone)]
struct Home {
    archive: Option<usize>,
    folder: PathBuf,
    root: Option<PathBuf>,
}

/// A folder's entries, by name in lower case and by lump name.
#[derive(Default)]
struct Index {
    by_name: HashMap<String, String>,
    by_lump: HashMap<String, Vec<String>>,
}

pub struct Library<'a> {
    pub lumps: Vec<Lump>,
    pub budget: Budget,
    homes: Vec<Home>,
    /// For each archive, its lumps by lump name in upper case and by path in lower case.
    archives: Vec<HashMap<String, usize>>,
    /// The loose files that have been tried. Those that hold no dialogue have no lump.
    files: HashMap<PathBuf, Result<Option<usize>, String>>,
    folders: HashMap<PathBuf, Index>,
    disk: &'a dyn Disk,
}

impl<'a> Library<'a> {
    pub fn of(inputs: &[&Input], disk: &'a dyn Disk, diagnostics: &mut Vec<Diagnostic>) -> Self {
        let (lumps, homes, archives, files, folders, budget) = Default::default();
        let mut library = Self { lumps, homes, archives, files, folders, budget, disk };
        for input in inputs {
            if let Err(error) = library.add(input, diagnostics) {
                diagnostics.push(*error);
                if library.budget.is_spent() {
                    break;
                }
            }
        }
        library
    }

    fn add(&mut self, input: &Input, told: &mut Vec<Diagnostic>) -> Result<(), Box<Diagnostic>> {
        let path = plain(Path::new(&input.path));
        let folder = path.parent().unwrap_or(&path).to_owned();
        let root = self.disk.folder_given(&path).map(plain);
        if !detect::is_archive(&input.path, &input.bytes) {
            let root = root.unwrap_or(folder);
            let lump = self.add_file(&path, input.bytes.clone(), root);
            self.files.insert(path, Ok(Some(lump.map_err(|it| refusal(&input.path, it))?)));
            return Ok(());
        }
        let mut names = HashMap::new();
        for lump in archive::scripts(input, &mut self.budget, told)? {
            names.extend(lump.found_as.iter().map(|name| (name.clone(), self.lumps.len())));
            let archive = Some(self.archives.len());
            self.homes.push(Home { archive, folder: folder.clone(), root: root.clone() });
            self.lumps.push(lump);
        }
        self.archives.push(names);
        Ok(())
    }

    fn add_file(&mut self, path: &Path, bytes: Vec<u8>, root: PathBuf) -> Result<usize, String> {
        self.budget.admit_script(bytes.len())?;
        let folder = path.parent().unwrap_or(path).to_owned();
        self.homes.push(Home { archive: None, folder, root: Some(root) });
        let path = path.to_string_lossy();
        // Editors export a map's lump as `MAP01.wad.DIALOGUE` or `MAP01.DIALOGUE`.
        self.lumps.push(if detect::has_extension(&path, &[MAP_DIALOGUE]) {
            Lump::of_map(path.to_string(), detect::stem(detect::stem(&path)), bytes)
        } else {
            Lump::named(path.to_string(), &path, bytes)
        });
        Ok(self.lumps.len() - 1)
    }

    /// The same for lumps that a game would load together.
    pub fn group(&self, lump: usize) -> (Option<usize>, &Path) {
        (self.homes[lump].archive, &self.homes[lump].folder)
    }

    /// The lump that `from` means by a name: a lump's name first, then a path.
    pub fn find(&mut self, from: usize, name: &str) -> Result<Option<usize>, String> {
        let path = name.replace('\\', "/").to_lowercase();
        if path.starts_with('/') || path.contains(':') || path.split('/').any(|part| part == "..") {
            return Err("it leads out of the folder or archive".into());
        }
        let lump = (name.len() <= LONGEST_LUMP_NAME).then(|| name.to_ascii_uppercase());
        let Home { archive, folder, root } = self.homes[from].clone();
        if let Some(names) = archive.map(|archive| &self.archives[archive])
            && let Some(&found) = lump.iter().chain([&path]).find_map(|name| names.get(name))
        {
            return Ok(Some(found));
        }
        let Some(root) = root else { return Ok(None) };
        for folder in folder.ancestors().take_while(|folder| folder.starts_with(&root)) {
            let short = lump.as_ref().and_then(|lump| self.index(folder).by_lump.get(lump));
            for file in short.cloned().unwrap_or_default() {
                if let Some(found) = self.load(folder.join(file), &root, false)? {
                    return Ok(Some(found));
                }
            }
            let mut parts = path.split('/').filter(|part| !matches!(*part, "" | "."));
            let file = parts.try_fold(folder.to_owned(), |folder, part| {
                Some(folder.join(self.index(&folder).by_name.get(part)?))
            });
            if let Some(file) = file.filter(|file| file != folder) {
                return self.load(file, &root, true);
            }
        }
        Ok(None)
    }

    /// Files of any kind may share a lump's name, so only a path is taken on trust.
    fn load(&mut self, path: PathBuf, root: &Path, is_sure: bool) -> Result<Option<usize>, String> {
        if let Some(known) = self.files.get(&path).filter(|known| !is_sure || **known != Ok(None)) {
            return known.clone();
        }
        let loaded = self.disk.read(root, &path).and_then(|bytes| {
            let Some(bytes) = bytes else { return Ok(None) };
            let head = &bytes[..bytes.len().min(detect::HEAD_BYTES)];
            if !is_sure && !detect::is_script(&path.to_string_lossy(), head, bytes.len()) {
                return Ok(None);
            }
            self.add_file(&path, bytes, root.to_owned()).map(Some)
        });
        self.files.insert(path, loaded.clone());
        loaded
    }

    fn index(&mut self, folder: &Path) -> &Index {
        self.folders.entry(folder.to_owned()).or_insert_with(|| {
            let mut names = self.disk.list(folder);
            // A compiled lump comes before its source.
            let is_lump = |name: &str| !name.contains('.') || detect::has_extension(name, &["lmp"]);
            names.sort_by_cached_key(|name| (!is_lump(name), name.clone()));
            let mut index = Index::default();
            for name in names {
                index.by_name.entry(name.to_lowercase()).or_insert_with(|| name.clone());
                index.by_lump.entry(detect::lump_name(&name)).or_default().push(name);
            }
            index
        })
    }
}

fn plain(path: &Path) -> PathBuf {
    path.components().filter(|part| *part != Component::CurDir).collect()
}
