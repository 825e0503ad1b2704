//! The lumps of an import, and how one finds another by name.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};

use chinwag_syntax::Diagnostic;

use crate::strife::archive::{self, Files, Lump};
use crate::strife::detect::{self, LONGEST_LUMP_NAME, MAP_DIALOGUE};
use crate::strife::limits::Budget;
use crate::strife::report::refusal;
use crate::{Disk, Input};
use packs::Pack;

mod packs;

/// Where a lump's includes are looked for: in its archive, then from its folder up to the root.
#[derive(Clone)]
pub struct Home {
    archive: Option<usize>,
    folder: PathBuf,
    root: Option<PathBuf>,
    /// Whether the user gave the archive or folder, and not just this file of it.
    pub is_whole: bool,
}

struct Archive<'a> {
    input: &'a Input,
    /// Its scripts, by lump name in upper case and by path in lower case.
    names: HashMap<String, usize>,
    has_scripts: bool,
    files: Option<Files<'a>>,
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
    archives: Vec<Archive<'a>>,
    pub packs: Vec<Pack>,
    /// The packs of the inputs, in the order given.
    given: Vec<usize>,
    /// The pack of each folder that has been searched for extras, if it has any.
    folder_packs: HashMap<PathBuf, Option<usize>>,
    /// The loose files that have been tried. Those that hold no dialogue have no lump.
    files: HashMap<PathBuf, Result<Option<usize>, String>>,
    folders: HashMap<PathBuf, Index>,
    disk: &'a dyn Disk,
}

impl<'a> Library<'a> {
    pub fn of(inputs: &[&'a Input], disk: &'a dyn Disk, diagnostics: &mut Vec<Diagnostic>) -> Self {
        let (lumps, homes, archives, files, folders, budget) = Default::default();
        let (packs, given, folder_packs) = Default::default();
        let mut library = Self {
            lumps,
            homes,
            archives,
            packs,
            given,
            folder_packs,
            files,
            folders,
            budget,
            disk,
        };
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

    fn add(&mut self, input: &'a Input, told: &mut Vec<Diagnostic>) -> Result<(), Box<Diagnostic>> {
        let path = plain(Path::new(&input.path));
        let folder = path.parent().unwrap_or(&path).to_owned();
        let root = self.disk.folder_given(&path).map(plain);
        if !detect::is_archive(&input.path, &input.bytes) {
            let (is_whole, root) = (root.is_some(), root.or(Some(folder.clone())));
            let home = Home { archive: None, folder, root, is_whole };
            return Ok(self
                .add_loose(input, path, home, told)
                .map_err(|it| refusal(&input.path, it))?);
        }
        let home = Home { archive: Some(self.archives.len()), folder, root, is_whole: true };
        let contents = archive::contents(input, &mut self.budget, told)?;
        let (mut names, has_scripts) = (HashMap::new(), !contents.scripts.is_empty());
        for lump in contents.scripts {
            names.extend(lump.found_as.iter().map(|name| (name.clone(), self.lumps.len())));
            self.homes.push(home.clone());
            self.lumps.push(lump);
        }
        self.archives.push(Archive { input, names, has_scripts, files: None });
        for extras in contents.extras.into_iter().filter(|extras| !extras.is_empty()) {
            self.given.push(self.packs.len());
            self.packs.push(Pack { home: home.clone(), extras });
        }
        Ok(())
    }

    fn add_loose(
        &mut self,
        input: &Input,
        path: PathBuf,
        home: Home,
        told: &mut Vec<Diagnostic>,
    ) -> Result<(), String> {
        if detect::is_extra(&detect::lump_name(&input.path)) && !is_script(&path, &input.bytes) {
            // It is read with the others of its folder, so that they keep their order.
            let pack = self.folder_pack(&home.folder, &home, told)?;
            self.given.extend(pack.filter(|pack| !self.given.contains(pack)));
        } else {
            let lump = self.add_file(&path, input.bytes.clone(), &home)?;
            self.files.insert(path, Ok(Some(lump)));
        }
        Ok(())
    }

    fn add_file(&mut self, path: &Path, bytes: Vec<u8>, near: &Home) -> Result<usize, String> {
        self.budget.admit_script(bytes.len())?;
        let folder = path.parent().unwrap_or(path).to_owned();
        self.homes.push(Home { archive: None, folder, ..near.clone() });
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

    pub fn home(&self, lump: usize) -> &Home {
        &self.homes[lump]
    }

    /// The script that `from` means by a name: a lump's name first, then a path.
    pub fn find(&mut self, from: usize, name: &str) -> Result<Option<usize>, String> {
        self.find_in(&self.homes[from].clone(), name)
    }

    pub fn find_in(&mut self, home: &Home, name: &str) -> Result<Option<usize>, String> {
        let path = inner_path(name)?;
        let lump = (name.len() <= LONGEST_LUMP_NAME).then(|| name.to_ascii_uppercase());
        if let Some(names) = home.archive.map(|archive| &self.archives[archive].names)
            && let Some(&found) = lump.iter().chain([&path]).find_map(|name| names.get(name))
        {
            return Ok(Some(found));
        }
        for folder in home.folders() {
            let short = lump.as_ref().and_then(|lump| self.index(folder).by_lump.get(lump));
            for file in short.cloned().unwrap_or_default() {
                if let Some(found) = self.load(folder.join(file), home, false)? {
                    return Ok(Some(found));
                }
            }
            if let Some(file) = self.spelled(folder, &path) {
                return self.load(file, home, true);
            }
        }
        Ok(None)
    }

    /// A path in lower case, as it is spelled under a folder.
    fn spelled(&mut self, folder: &Path, path: &str) -> Option<PathBuf> {
        let mut parts = path.split('/').filter(|part| !matches!(*part, "" | "."));
        let file = parts.try_fold(folder.to_owned(), |folder, part| {
            Some(folder.join(self.index(&folder).by_name.get(part)?))
        });
        file.filter(|file| file != folder)
    }

    /// Files of any kind may share a lump's name, so only a path is taken on trust.
    fn load(&mut self, path: PathBuf, near: &Home, is_sure: bool) -> Result<Option<usize>, String> {
        if let Some(known) = self.files.get(&path).filter(|known| !is_sure || **known != Ok(None)) {
            return known.clone();
        }
        let root = near.root.as_deref().unwrap_or(&near.folder);
        let loaded = self.disk.read(root, &path).and_then(|bytes| {
            let Some(bytes) = bytes else { return Ok(None) };
            if !is_sure && !is_script(&path, &bytes) {
                return Ok(None);
            }
            self.add_file(&path, bytes, near).map(Some)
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

impl Home {
    /// Its folder, and those above it up to the root.
    fn folders(&self) -> impl Iterator<Item = &Path> {
        let is_within =
            |folder: &&Path| self.root.as_ref().is_some_and(|it| folder.starts_with(it));
        self.folder.ancestors().take_while(is_within)
    }
}

fn is_script(path: &Path, bytes: &[u8]) -> bool {
    let head = &bytes[..bytes.len().min(detect::HEAD_BYTES)];
    detect::is_script(&path.to_string_lossy(), head, bytes.len())
}

/// A name as a path in lower case, if it stays within its mod.
fn inner_path(name: &str) -> Result<String, String> {
    let path = name.replace('\\', "/").to_lowercase();
    if path.starts_with('/') || path.contains(':') || path.split('/').any(|part| part == "..") {
        return Err("it leads out of the folder or archive".into());
    }
    Ok(path)
}

fn plain(path: &Path) -> PathBuf {
    path.components().filter(|part| *part != Component::CurDir).collect()
}
