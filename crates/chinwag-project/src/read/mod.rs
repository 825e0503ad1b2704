//! Turning each form of path into input for the compiler.

#[cfg(feature = "import")]
pub mod foreign;
#[cfg(feature = "import")]
mod strife;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use chinwag::Package;
use chinwag_compiler::{Input, Settings};
use chinwag_syntax::{Diagnostic, Source, composed};

use crate::files::{self, has_extension, identity, path_text};
use crate::folder::Listing;
use crate::member::module_name;
use crate::{COMPILED, SCRIPT, SETTINGS_FILE, settings};
use crate::{Failure, gather};

/// Reads projects, and remembers what it came across.
#[derive(Clone, Default)]
pub struct Reader {
    pub files: Vec<PathBuf>,
    /// What imports gave besides scripts, such as translations: each path and text.
    pub imported_files: Vec<(String, String)>,
    /// Where the imported files' game starts talks.
    pub imported_talks: Vec<String>,
    /// What else they tell `verify`: each key and value.
    pub imported_stated: Vec<(&'static str, &'static str)>,
    pub warnings: Vec<Diagnostic>,
    #[cfg(feature = "import")]
    pub options: chinwag_formats::Options,
    pub(crate) apart: Vec<PathBuf>,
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
            #[cfg(feature = "import")]
            return self.foreign(&alone, &alone).map(|it| Input::Sources(it.sources, it.settings));
            #[cfg(not(feature = "import"))]
            return Err(Failure::about(path, "this is neither a .wag script nor a compiled file"));
        };
        Ok(Input::Sources(sources, Settings::default()))
    }

    fn folder(&mut self, folder: &Path) -> Result<Input, Failure> {
        let listing = Listing::of(folder, &self.apart)?;
        let Listing { scripts, compiled, misnamed, .. } = &listing;
        let advice = "save it as plain text, under a name that ends in .wag";
        for path in misnamed {
            self.warn(format!("{} is left out: {advice}", path.display()));
        }
        #[cfg(feature = "import")]
        if let Some(imported) = self.foreign_folder(folder, &listing) {
            return imported;
        }
        if !scripts.is_empty() {
            let sources = self.scripts(folder, scripts);
            self.with_settings(folder, sources)
        } else if !compiled.is_empty() {
            self.compiled(compiled)
        } else {
            let failure = Failure::about(folder, "this folder holds no .wag script");
            Err(failure.with_help(match misnamed.first() {
                Some(path) => format!("if {} is one, {advice}", path.display()),
                None => "`chinwag new FOLDER` starts a project".into(),
            }))
        }
    }

    fn with_settings(
        &mut self,
        folder: &Path,
        sources: Result<Vec<Source>, Failure>,
    ) -> Result<Input, Failure> {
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

    fn warn(&mut self, message: String) {
        self.warnings.push(Diagnostic::warning(None, message));
    }
}
