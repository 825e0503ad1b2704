//! Turning each form of path into input for the compiler.

use std::collections::{HashMap, HashSet, VecDeque};
use std::path::{Path, PathBuf};

use chinwag::Package;
use chinwag_compiler::{Input, Settings};
use chinwag_formats::{Imported, Options};
use chinwag_syntax::{Diagnostic, Source, composed};

use crate::files::{self, has_extension, identity, path_text};
use crate::folder::{Listing, opening};
use crate::member::module_name;
use crate::strife::Includes;
use crate::{COMPILED, SCRIPT, SETTINGS_FILE, settings};
use crate::{Failure, gather};

/// Reads projects, and remembers what it came across.
#[derive(Default)]
pub struct Reader {
    pub files: Vec<PathBuf>,
    /// What imports gave besides scripts, such as translations: each path and text.
    pub imported_files: Vec<(String, String)>,
    /// Where the imported files' game starts talks.
    pub imported_talks: Vec<String>,
    pub warnings: Vec<Diagnostic>,
    pub options: Options,
    apart: Vec<PathBuf>,
}

impl Reader {
    /// A reader for which these paths are projects of their own, even inside one another.
    pub fn apart_from<'a>(paths: impl Iterator<Item = &'a Path>) -> Self {
        Self { apart: paths.map(identity).collect(), ..Self::default() }
    }

    pub fn read(&mut self, path: &Path) -> Result<Input, Failure> {
        let alone = [path.to_owned()];
        let sources = if path.is_dir() {
            return self.folder(path);
        } else if has_extension(path, COMPILED) {
            return self.compiled(&alone);
        } else if has_extension(path, SCRIPT) {
            self.scripts(path.parent().unwrap_or(path), &alone)?
        } else {
            let imported = self.foreign(&alone, &alone)?;
            return Ok(Input::Sources(imported.sources, imported.settings));
        };
        Ok(Input::Sources(sources, Settings::default()))
    }

    /// The file itself, or the foreign files under a folder.
    pub fn foreign_files(&mut self, path: &Path) -> Result<Vec<PathBuf>, Failure> {
        if !path.is_dir() {
            return Ok(vec![path.to_owned()]);
        }
        let mut listing = Listing::of(path, &[])?;
        listing.look_into_others(path);
        let Listing { foreign, unrelated, .. } = listing;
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
        Ok(imported)
    }

    fn folder(&mut self, folder: &Path) -> Result<Input, Failure> {
        let mut listing = Listing::of(folder, &self.apart)?;
        if listing.scripts.is_empty() {
            listing.look_into_others(folder);
        }
        let Listing { scripts, foreign, unrelated, compiled, misnamed, .. } = listing;
        let advice = "save it as plain text, under a name that ends in .wag";
        for path in &misnamed {
            self.warn(format!("{} is left out: {advice}", path.display()));
        }
        let sources = if !scripts.is_empty() {
            self.warn_of_unimported(&foreign, &scripts);
            self.scripts(folder, &scripts)
        } else if !foreign.is_empty() {
            self.warn_of_unrelated(&unrelated);
            match self.foreign(&foreign, &[folder.to_owned()]) {
                Ok(imported) if folder.join(SETTINGS_FILE).symlink_metadata().is_err() => {
                    return Ok(Input::Sources(imported.sources, imported.settings));
                }
                imported => imported.map(|imported| imported.sources),
            }
        } else if !compiled.is_empty() {
            return self.compiled(&compiled);
        } else {
            let failure = Failure::about(folder, "this folder holds no .wag script");
            return Err(failure.with_help(match misnamed.first() {
                Some(path) => format!("if {} is one, {advice}", path.display()),
                None => "`chinwag new FOLDER` starts a project".into(),
            }));
        };
        match (self.settings(folder), sources) {
            (Ok(settings), Ok(sources)) => Ok(Input::Sources(sources, settings)),
            (settings, sources) => {
                let failures = settings.err().into_iter().chain(sources.err());
                Err(Failure(failures.flat_map(|failure| failure.0).collect()))
            }
        }
    }

    /// The scripts of a folder, or a lone one, for an editor: it goes on past what cannot be read.
    pub fn readable_scripts(&mut self, path: &Path) -> (Vec<Source>, Failure) {
        let (folder, paths) = match Listing::of(path, &self.apart) {
            _ if !path.exists() => return Default::default(),
            Ok(listing) if path.is_dir() => (path, listing.scripts),
            Ok(_) => (path.parent().unwrap_or(path), vec![path.to_owned()]),
            Err(failure) => return (Vec::new(), failure),
        };
        let (mut sources, mut failures) = (Vec::new(), Vec::new());
        for path in paths {
            match self.scripts(folder, &[path]) {
                Ok(source) => sources.extend(source),
                Err(failure) => failures.extend(failure.0),
            }
        }
        (sources, Failure(failures))
    }

    pub fn settings(&mut self, folder: &Path) -> Result<Settings, Failure> {
        let path = folder.join(SETTINGS_FILE);
        if path.symlink_metadata().is_err() {
            return Ok(Settings::default());
        }
        self.files.push(path.clone());
        settings::parse(&files::read_text(&path)?)
    }

    pub(crate) fn scripts(
        &mut self,
        folder: &Path,
        paths: &[PathBuf],
    ) -> Result<Vec<Source>, Failure> {
        self.files.extend_from_slice(paths);
        let folder = folder.strip_prefix(".").unwrap_or(folder);
        let mut taken = HashMap::new();
        gather(paths.iter().map(|path| {
            let inner = path.strip_prefix(".").unwrap_or(path);
            let inner = inner.strip_prefix(folder).unwrap_or(inner).with_extension("");
            let module = module_name(path_text(&inner)?);
            // Some file systems ignore letter case or normal form, and there the project could not be kept.
            if let Some(first) = taken.insert(module.to_lowercase(), path) {
                let is_same = composed(path_text(first)?) == composed(path_text(path)?);
                let what = if is_same { "how their accents are stored" } else { "letter case" };
                let cause = format!("this and {} differ only in {what}", first.display());
                return Err(Failure::about(path, cause).with_help("rename one of the two files"));
            }
            Ok(Source { module, file: files::read_text(path)?, origin: None })
        }))
    }

    fn compiled(&mut self, paths: &[PathBuf]) -> Result<Input, Failure> {
        self.files.extend_from_slice(paths);
        let packages = gather(paths.iter().map(|path| {
            let bytes = files::read_compiled(path)?;
            Package::from_bytes(bytes).map_err(|cause| Failure::about(path, cause))
        }))?;
        let (mut whole, mut homes) = (Package::default(), HashMap::new());
        for (path, package) in paths.iter().zip(packages) {
            for module in package.modules.iter().map(|module| module.name()) {
                if let Some(earlier) = homes.insert(module.to_owned(), path) {
                    let (path, earlier) = (path.display(), earlier.display());
                    self.warn(format!("{path}: its module `{module}` replaces that of {earlier}"));
                }
            }
            whole.merge(package);
        }
        Ok(Input::Compiled(whole))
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

    fn warn(&mut self, message: String) {
        self.warnings.push(Diagnostic::warning(None, message));
    }
}

/// A foreign file of any kind.
pub fn read_input(path: &Path) -> Result<chinwag_formats::Input, Failure> {
    let name = path_text(path)?;
    let bytes = files::read_file(path, chinwag_formats::size_limit(name, &opening(path)))?;
    Ok(chinwag_formats::Input { path: name.to_owned(), bytes })
}

fn foreign_input(path: &Path) -> Result<chinwag_formats::Input, Failure> {
    let input = read_input(path)?;
    if chinwag_formats::Format::of(&input.path, &input.bytes).is_none() {
        let foreign = chinwag_formats::Format::ALL.map(|format| format!(".{}", format.extension()));
        let help =
            format!("scripts end in .wag, and these can be imported: {}", foreign.join(", "));
        return Err(
            Failure::about(path, "this is not a kind of file that is read here").with_help(help)
        );
    }
    Ok(input)
}
