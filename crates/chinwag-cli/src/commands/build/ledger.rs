//! What each project has put in a folder of loose modules, so that a build can clear away the
//! files of its own that it no longer makes, and nobody else's.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use chinwag::Package;
use chinwag_project::files::{
    Target, checksum, checksum_of_file, has_extension, identity, path_within, unused_name,
};
use chinwag_project::{COMPILED, LANGUAGE, SCRIPT, compiled_beside};
use chinwag_syntax::{Diagnostic, composed};
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use crate::report::Failure;

/// Both are hidden, and so never loaded.
const FILE: &str = ".chinwag-built";
const SET_ASIDE: &str = ".chinwag-removed";

/// One row of the ledger, as JSON.
#[derive(Serialize, Deserialize)]
struct Row {
    file: String,
    /// The way from the folder to the project, which is the same in every clone.
    project: String,
    checksum: String,
}

pub struct Ledger {
    folder: PathBuf,
    project: String,
    target: Target,
    /// By file.
    rows: BTreeMap<String, Row>,
}

impl Ledger {
    pub fn open(folder: &Path, project: &Path) -> Result<Self, Failure> {
        let target = Target::look(&folder.join(FILE))?;
        // What a merge has damaged is forgotten, and so is not deleted.
        let rows =
            target.seen().split(|&byte| byte == b'\n').flat_map(serde_json::from_slice::<Row>);
        let rows = rows.map(|row| (row.file.clone(), row)).collect();
        let (from, to) = (identity(folder), identity(project));
        let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
        let up = from.iter().skip(shared).map(|_| "..".as_ref());
        let project = spelled(&PathBuf::from_iter(up.chain(to.iter().skip(shared))));
        Ok(Self { folder: folder.to_owned(), project, target, rows })
    }

    /// Clears away what the project once built here, apart from `outputs`. Call it before they are
    /// written. `start` is the project's setting, and `inputs` are the files that the build read.
    pub fn clear(
        &mut self,
        outputs: &[(PathBuf, Vec<u8>)],
        start: Option<&str>,
        inputs: &HashSet<PathBuf>,
    ) -> Result<Vec<Diagnostic>, Failure> {
        let made: HashSet<_> = outputs.iter().map(|(path, _)| self.name_of(path)).collect();
        let predecessor = self.predecessor(outputs);
        let mut warnings = Vec::new();
        let mut warn = |path: &Path, cause: &str, help: String| {
            let message = format!("{}: {cause}", path.display());
            warnings.push(Diagnostic::warning(None, message).with_help(help));
        };
        for path in self.loaded_files() {
            let name = self.name_of(&path);
            if made.contains(&name) || inputs.contains(&identity(&path)) {
                continue;
            }
            let row = self.rows.get(&name);
            let owner = row.map(|row| &row.project);
            let is_intact = match row {
                Some(row) => checksum_of_file(&path)? == row.checksum,
                None => true,
            };
            let is_own = owner.is_some_and(|owner| self.is_own(owner));
            let kin = predecessor
                .as_ref()
                .filter(|it| is_intact && it.may_have_built(self, &path, owner));
            if is_own && is_intact {
                self.remove(&path, None)?;
            } else if kin.is_some_and(|it| start.is_some() || it.start.is_none()) {
                let aside = unused_name(&path_within(&self.folder.join(SET_ASIDE), &name)?);
                self.remove(&path, Some(&aside))?;
                let cause = "the project no longer makes this, so it is not loaded any more";
                let help = format!("if it is wanted, move it back from {}", aside.display());
                warn(&path, cause, help);
            } else if is_own || kin.is_some() || row.is_none() && self.may_be_left_over(&path) {
                let cause = "the project does not make this, but it is still loaded with it";
                warn(&path, cause, "if it is not wanted, delete it".into());
            }
        }
        self.rows.retain(|name, _| self.folder.join(name).exists());
        Ok(warnings)
    }

    /// Notes the outputs as the project's.
    pub fn write(mut self, outputs: &[(PathBuf, Vec<u8>)]) -> Result<(), Failure> {
        outputs.iter().for_each(|(path, bytes)| self.note(path, bytes));
        self.save()
    }

    /// As [`Self::write`], for a part of the project. A file that is replaced keeps its owner, or
    /// its lack of one, so that the next whole build still knows which files it succeeds.
    pub fn amend(mut self, outputs: &[(PathBuf, Vec<u8>)]) -> Result<(), Failure> {
        for (path, bytes) in outputs {
            let name = self.name_of(path);
            match self.rows.get_mut(&name) {
                Some(row) => row.checksum = checksum(bytes),
                None if path.exists() => {}
                None => self.note(path, bytes),
            }
        }
        self.save()
    }

    fn note(&mut self, path: &Path, bytes: &[u8]) {
        let (file, project) = (self.name_of(path), self.project.clone());
        self.rows.insert(file.clone(), Row { file, project, checksum: checksum(bytes) });
    }

    fn save(mut self) -> Result<(), Failure> {
        let rows = self.rows.values().flat_map(serde_json::to_string);
        self.target.write(String::from_iter(rows.map(|row| row + "\n")))
    }

    /// Whether an owner is the project, or a script in it that was built alone.
    fn is_own(&self, owner: &str) -> bool {
        let is_within = || Path::new(owner).parent() == Some(self.project.as_ref());
        owner == self.project || has_extension(owner.as_ref(), SCRIPT) && is_within()
    }

    /// Whether a file that is nobody's is worth a warning.
    fn may_be_left_over(&self, path: &Path) -> bool {
        has_extension(path, LANGUAGE) || self.rows.is_empty() && self.loose_module(path).is_some()
    }

    fn name_of(&self, path: &Path) -> String {
        spelled(path.strip_prefix(&self.folder).unwrap_or(path))
    }

    /// Links are left out, since no build makes one.
    fn loaded_files(&self) -> Vec<PathBuf> {
        let walk = WalkDir::new(&self.folder).sort_by_file_name().into_iter();
        let shown = walk.filter_entry(|it| {
            it.depth() == 0 || !it.file_name().as_encoded_bytes().starts_with(b".")
        });
        let files = shown.flatten().filter(|it| it.file_type().is_file()).map(|it| it.into_path());
        let modules = files.filter(|path| has_extension(path, COMPILED));
        modules.chain(compiled_beside(&self.folder)).collect()
    }

    /// The build whose modules these outputs replace, unless it is known as some project's.
    fn predecessor(&self, outputs: &[(PathBuf, Vec<u8>)]) -> Option<Predecessor> {
        let is_gone = |project: &String| !self.folder.join(project).exists();
        outputs.iter().find_map(|(path, _)| {
            let project = self.rows.get(&self.name_of(path)).map(|row| row.project.clone());
            if !project.as_ref().is_none_or(is_gone) {
                return None;
            }
            Some(Predecessor { project, start: self.loose_module(path)?.start })
        })
    }

    /// The file's contents, if they are just what `--modules` would put under its name.
    fn loose_module(&self, path: &Path) -> Option<Package> {
        let bytes = Target::look(path).ok()?.seen().to_vec();
        let package = Package::from_bytes(bytes.clone()).ok()?;
        let [module] = &package.modules[..] else { return None };
        let is_in_place =
            composed(&self.name_of(&path.with_extension(""))) == composed(module.name());
        // A whole game is longer, by its link tables.
        (is_in_place && package.to_bytes() == bytes).then_some(package)
    }

    fn remove(&self, path: &Path, aside: Option<&Path>) -> Result<(), Failure> {
        let removed = match aside {
            None => fs::remove_file(path),
            Some(aside) => (aside.parent().map_or(Ok(()), fs::create_dir_all))
                .and_then(|()| fs::rename(path, aside)),
        };
        removed.map_err(|cause| {
            Failure::about(path, format!("this is no longer built, but cannot be removed: {cause}"))
        })?;
        // Only an empty folder can be removed so.
        let inner = path.ancestors().skip(1).take_while(|it| *it != self.folder);
        _ = inner.into_iter().try_for_each(fs::remove_dir);
        Ok(())
    }
}

/// An earlier build that is probably of this project: one that kept no ledger, or one from where
/// the project used to be. Since that is not certain, its files are never deleted.
struct Predecessor {
    project: Option<String>,
    start: Option<String>,
}

impl Predecessor {
    fn may_have_built(&self, ledger: &Ledger, path: &Path, owner: Option<&String>) -> bool {
        let is_alike = || ledger.loose_module(path).is_some_and(|it| it.start == self.start);
        owner == self.project.as_ref() && (has_extension(path, LANGUAGE) || is_alike())
    }
}

fn spelled(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
