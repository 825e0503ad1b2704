//! What each project has put in a folder of loose modules, so that a build can clear away the
//! files of its own that it no longer makes, and nobody else's.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use chinwag_project::files::{Target, checksum, checksum_of_file, has_extension, identity};
use chinwag_project::{COMPILED, LANGUAGE, SCRIPT, compiled_beside};
use chinwag_syntax::Diagnostic;
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use crate::report::Failure;

/// It is hidden, and so never loaded.
const FILE: &str = ".chinwag-built";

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
    /// written. `inputs` are the files that the build read.
    pub fn clear(
        &mut self,
        outputs: &[(PathBuf, Vec<u8>)],
        inputs: &HashSet<PathBuf>,
    ) -> Result<Vec<Diagnostic>, Failure> {
        let made: HashSet<_> = outputs.iter().map(|(path, _)| self.name_of(path)).collect();
        let mut warnings = Vec::new();
        for path in self.loaded_files() {
            let name = self.name_of(&path);
            if made.contains(&name) || inputs.contains(&identity(&path)) {
                continue;
            }
            let row = self.rows.get(&name);
            if let Some(row) = row.filter(|row| self.is_own(&row.project))
                && checksum_of_file(&path)? == row.checksum
            {
                self.remove(&path)?;
            } else if row.is_none_or(|row| !self.is_neighbour(&row.project)) {
                // A project that has moved cannot be told from one that replaces some modules.
                let cause = "the project does not make this, but it is still loaded with it";
                warnings.push(warning(&path, cause).with_help("if it is not wanted, delete it"));
            }
        }
        self.rows.retain(|name, _| self.folder.join(name).exists());
        Ok(warnings)
    }

    /// Notes the outputs as the project's. It warns of each language that was another project's,
    /// since a folder has one file for a language.
    pub fn write(mut self, outputs: &[(PathBuf, Vec<u8>)]) -> Result<Vec<Diagnostic>, Failure> {
        let mut warnings = Vec::new();
        for (path, bytes) in outputs {
            let (file, project) = (self.name_of(path), self.project.clone());
            let row = Row { file: file.clone(), project, checksum: checksum(bytes) };
            if let Some(old) = self.rows.insert(file, row)
                && has_extension(path, LANGUAGE)
                && self.is_neighbour(&old.project)
            {
                let other = self.folder.join(old.project);
                let cause = format!("this replaces the translations of {}", other.display());
                let help = "a folder has one file for each language, so keep it in one project";
                warnings.push(warning(path, &cause).with_help(help));
            }
        }
        let rows = self.rows.values().flat_map(serde_json::to_string);
        self.target.write(String::from_iter(rows.map(|row| row + "\n")))?;
        Ok(warnings)
    }

    /// Whether an owner is the project, or a script in it that was built alone.
    fn is_own(&self, owner: &str) -> bool {
        let is_within = || Path::new(owner).parent() == Some(self.project.as_ref());
        owner == self.project || has_extension(owner.as_ref(), SCRIPT) && is_within()
    }

    /// Whether an owner is another project, which is still there to look after its files.
    fn is_neighbour(&self, owner: &str) -> bool {
        !self.is_own(owner) && self.folder.join(owner).exists()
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

    fn remove(&self, path: &Path) -> Result<(), Failure> {
        fs::remove_file(path).map_err(|cause| {
            Failure::about(path, format!("this is no longer built, but cannot be removed: {cause}"))
        })?;
        // Only an empty folder can be removed so.
        let inner = path.ancestors().skip(1).take_while(|it| *it != self.folder);
        _ = inner.into_iter().try_for_each(fs::remove_dir);
        Ok(())
    }
}

fn warning(path: &Path, cause: &str) -> Diagnostic {
    Diagnostic::warning(None, format!("{}: {cause}", path.display()))
}

fn spelled(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
