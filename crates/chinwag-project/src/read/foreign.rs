//! Finding and importing other tools' files.

use std::collections::{HashSet, VecDeque};
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use chinwag_compiler::Input;
use chinwag_formats::{Format, Imported};

use super::Reader;
use super::strife::{self, Includes};
use crate::files::{self, identity, path_text};
use crate::folder::Listing;
use crate::{Failure, SETTINGS_FILE, gather};

impl Reader {
    /// The file itself, or the foreign files under a folder.
    pub fn foreign_files(&mut self, path: &Path) -> Result<Vec<PathBuf>, Failure> {
        if !path.is_dir() {
            return Ok(vec![path.to_owned()]);
        }
        let (foreign, unrelated) = foreign_among(&Listing::of(path, &[])?.others, Some(path));
        if foreign.is_empty() {
            return Err(Failure::about(path, "this folder holds no file that can be imported"));
        }
        self.warn_of_unrelated(&unrelated);
        Ok(foreign)
    }

    /// Imports files, with all that they refer to. `given` are the paths that the user typed.
    pub fn foreign(&mut self, paths: &[PathBuf], given: &[PathBuf]) -> Result<Imported, Failure> {
        let mut waiting = VecDeque::from(paths.to_vec());
        let (mut known, mut inputs) = (HashSet::new(), Vec::new());
        while let Some(path) = waiting.pop_front() {
            if !known.insert(identity(&path)) {
                continue;
            }
            let input = foreign_input(&path);
            // The importer reports a missing file, at the place that refers to it.
            let references = input.iter().flat_map(|input| input.references()).map(PathBuf::from);
            waiting.extend(references.filter(|path| path.is_file()));
            inputs.push(input);
            self.files.push(path);
        }
        let folders = given.iter().filter(|path| path.is_dir()).cloned().collect();
        let disk = Includes { folders, ..Includes::default() };
        let mut imported = chinwag_formats::import_from(&gather(inputs)?, &self.options, &disk);
        self.files.extend(disk.files_read.take());
        if imported.has_errors() {
            return Err(Failure(imported.diagnostics));
        }
        self.warnings.append(&mut imported.diagnostics);
        self.imported_files.clone_from(&imported.files);
        self.imported_talks.clone_from(&imported.talks);
        self.imported_stated.clone_from(&imported.stated);
        Ok(imported)
    }

    /// Imports a folder that has foreign files and no scripts.
    pub(super) fn foreign_folder(
        &mut self,
        folder: &Path,
        listing: &Listing,
    ) -> Option<Result<Input, Failure>> {
        let Listing { scripts, others, .. } = listing;
        let (foreign, unrelated) = foreign_among(others, scripts.is_empty().then_some(folder));
        if foreign.is_empty() || !scripts.is_empty() {
            self.warn_of_unimported(&foreign, scripts);
            return None;
        }
        self.warn_of_unrelated(&unrelated);
        Some(match self.foreign(&foreign, &[folder.to_owned()]) {
            Ok(imported) if folder.join(SETTINGS_FILE).symlink_metadata().is_err() => {
                Ok(Input::Sources(imported.sources, imported.settings))
            }
            imported => self.with_settings(folder, imported.map(|imported| imported.sources)),
        })
    }

    fn warn_of_unimported(&mut self, foreign: &[PathBuf], scripts: &[PathBuf]) {
        let stems: HashSet<_> = scripts.iter().map(|path| path.file_stem()).collect();
        for path in foreign.iter().filter(|path| !stems.contains(&path.file_stem())) {
            let cause = "a folder with .wag scripts plays only those; `chinwag import` converts it";
            self.warn(format!("{} is left out: {cause}", path.display()));
        }
    }

    fn warn_of_unrelated(&mut self, paths: &[PathBuf]) {
        for path in paths.iter().map(|path| path.display()) {
            self.warn(format!("{path} is left out: it looks like no conversation or list of NPCs"));
        }
    }
}

/// The foreign files, and those with a foreign extension that hold something else, such as a game's
/// other JSON. Given their folder, it opens every other file too, since Strife's go by any name.
fn foreign_among(paths: &[PathBuf], folder: Option<&Path>) -> (Vec<PathBuf>, Vec<PathBuf>) {
    let (mut foreign, mut unrelated) = (Vec::new(), Vec::new());
    for path in paths {
        if let Some(format) = Format::named_by(path) {
            let is_foreign = format.telltale().is_none_or(|resembles| resembles(&opening(path)));
            if is_foreign { &mut foreign } else { &mut unrelated }.push(path.clone());
        } else if folder.is_some_and(|folder| strife::is_found(folder, path)) {
            foreign.push(path.clone());
        }
    }
    // ink's editors keep the compiled story beside its scripts.
    let is_ink =
        |path: &PathBuf| Format::of(&path.to_string_lossy(), &opening(path)) == Some(Format::Ink);
    if foreign.iter().any(|path| Format::named_by(path) == Some(Format::Ink)) {
        unrelated.retain(|path| !is_ink(path));
    }
    (foreign, unrelated)
}

/// The first bytes of a file; none if it cannot be read.
pub(super) fn opening(path: &Path) -> Vec<u8> {
    const ENOUGH: u64 = 64 << 10;
    let mut bytes = Vec::new();
    if path.is_file() {
        _ = fs::File::open(path).and_then(|file| file.take(ENOUGH).read_to_end(&mut bytes));
    }
    bytes
}

/// A foreign file of any kind.
pub fn read_input(path: &Path) -> Result<chinwag_formats::Input, Failure> {
    let name = path_text(path)?;
    let bytes = files::read_file(path, chinwag_formats::size_limit(name, &opening(path)))?;
    Ok(chinwag_formats::Input { path: name.to_owned(), bytes })
}

fn foreign_input(path: &Path) -> Result<chinwag_formats::Input, Failure> {
    let input = read_input(path)?;
    if Format::of(&input.path, &input.bytes).is_none() {
        let foreign = Format::ALL.map(|format| format!(".{}", format.extension()));
        let help =
            format!("scripts end in .wag, and these can be imported: {}", foreign.join(", "));
        return Err(
            Failure::about(path, "this is not a kind of file that is read here").with_help(help)
        );
    }
    Ok(input)
}
