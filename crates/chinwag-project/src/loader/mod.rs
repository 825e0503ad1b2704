//! From the paths of a game and its mods to a compiled story.

pub mod languages;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use chinwag::{Language, Package, Story};
use chinwag_compiler::{Build, Compiler, compile};
use chinwag_syntax::{Diagnostic, composed};

use crate::files::{self, has_extension, identity};
use crate::{COMPILED, Failure, Reader, SCRIPT, folder, gather, project_for};

/// Gives the translations for a language tag, and their warnings.
pub type LanguageSource = Box<dyn Fn(&str) -> Result<(Vec<Language>, Vec<Diagnostic>), Failure>>;

/// A game and its mods on disk. Loading again compiles only what has changed.
pub struct Loader {
    game: PathBuf,
    mods: Vec<PathBuf>,
    start: Option<String>,
    compiler: Compiler,
    files: Vec<PathBuf>,
    /// Each load reads with a copy of it.
    reader: Reader,
    /// The language in which [`Self::story`] is shown.
    language: Option<String>,
    /// Of the last load: the game's and each mod's modules, and what else their imports gave.
    packages: Vec<Package>,
    imported_files: Vec<(usize, String, String)>,
    imported_talks: Vec<String>,
    imported_stated: Vec<(&'static str, &'static str)>,
}

impl Loader {
    /// A script as `game` stands for its project. As a mod, it is read alone.
    pub fn new(game: PathBuf, mods: Vec<PathBuf>) -> Self {
        Self {
            game: project_for(&game),
            mods,
            start: None,
            compiler: Compiler::default(),
            files: Vec::new(),
            reader: Reader::default(),
            language: None,
            packages: Vec::new(),
            imported_files: Vec::new(),
            imported_talks: Vec::new(),
            imported_stated: Vec::new(),
        }
    }

    /// Sets how foreign files are imported.
    #[cfg(feature = "import")]
    pub fn importing(mut self, options: chinwag_formats::Options) -> Self {
        self.reader.options = options;
        self
    }

    /// Sets where a talk starts by default, in place of the project's own setting.
    pub fn starting_at(self, start: Option<String>) -> Self {
        Self { start, ..self }
    }

    pub fn in_language(self, language: Option<String>) -> Self {
        Self { language, ..self }
    }

    /// Reads the same files again, for what to play a language with.
    pub fn language_source(&self) -> LanguageSource {
        let (game, mods, reader) = (self.game.clone(), self.mods.clone(), self.reader.clone());
        Box::new(move |tag| {
            let mut loader =
                Self { reader: reader.clone(), ..Self::new(game.clone(), mods.clone()) };
            loader.story()?;
            Ok(loader.languages(tag))
        })
    }

    /// Reads and compiles. It fails only if something cannot be read or imported; mistakes in
    /// scripts are among the build's diagnostics.
    pub fn load(&mut self) -> Result<Build, Failure> {
        if self.mods.is_empty() && has_extension(&self.game, COMPILED) && self.game.is_file() {
            return self.load_image();
        }
        let names = mod_names(&self.mods)?;
        let mut reader = self.reader.clone();
        reader.apart = self.paths().map(identity).collect();
        let mut imported_files = Vec::new();
        let (mut imported_talks, mut stated) = (Vec::new(), Vec::new());
        let inputs = gather(self.paths().enumerate().map(|(index, path)| {
            let input = reader.read(path);
            if index == 0 {
                imported_talks = std::mem::take(&mut reader.imported_talks);
                stated = std::mem::take(&mut reader.imported_stated);
            }
            imported_files
                .extend(reader.imported_files.drain(..).map(|(name, text)| (index, name, text)));
            input
        }));
        (self.files, self.imported_files) = (reader.files, imported_files);
        (self.imported_talks, self.imported_stated) = (imported_talks, stated);
        let mut inputs = inputs?;
        let game = inputs.remove(0);

        let mut build = self.compiler.build(game, names.into_iter().zip(inputs).collect());
        build.diagnostics.splice(..0, reader.warnings);
        // Set after the build, since a script at which no talk can start is no mistake in itself.
        if self.start.is_some() && build.story.is_some() && build.game.start != self.start {
            build.game.start.clone_from(&self.start);
            build.story = Some(Story::link(&build.game, &build.mods)?);
        }
        let mods = build.mods.iter().map(|added| &added.package);
        self.packages = [&build.game].into_iter().chain(mods).cloned().collect();
        if let Some(error) = build.diagnostics.iter_mut().find(|diagnostic| diagnostic.is_error())
            && let Some(project) = self.missed_project(error)
        {
            let earlier = error.help.take().map(|help| help + "; or, ").unwrap_or_default();
            let hint = "if this script needs the others of its project, give the folder";
            error.help = Some(format!("{earlier}{hint}: `{}`", project.display()));
        }
        Ok(build)
    }

    /// As [`Self::load`], but any error fails. Returns the story and its warnings.
    pub fn story(&mut self) -> Result<(Story, Vec<Diagnostic>), Failure> {
        let Build { story, mut diagnostics, .. } = self.load()?;
        let Some(story) = story else { return Err(Failure(diagnostics)) };
        let Some(tag) = &self.language else { return Ok((story, diagnostics)) };
        let (languages, warnings) = self.languages(tag);
        diagnostics.extend(warnings);
        Ok((story.in_language(tag, &languages), diagnostics))
    }

    /// What to watch for changes: the paths as given, folders with all that is under them, and
    /// the files outside those that the last load read.
    pub fn watched_paths(&self) -> Vec<PathBuf> {
        let is_outside = |file: &&Path| !self.paths().any(|path| file.starts_with(path));
        let others = self.files.iter().map(PathBuf::as_path).filter(is_outside);
        self.paths().chain(others).map(Path::to_owned).collect()
    }

    /// Every file that the last load read.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// If the game is foreign files, where it starts talks.
    pub fn imported_talks(&self) -> &[String] {
        &self.imported_talks
    }

    /// If the game is foreign files, what else they tell `verify`: each key and value.
    pub fn imported_stated(&self) -> &[(&'static str, &'static str)] {
        &self.imported_stated
    }

    /// The compiler, as the last load left it.
    pub fn compiler(&self) -> &Compiler {
        &self.compiler
    }

    fn paths(&self) -> impl Iterator<Item = &Path> {
        std::iter::once(&self.game).chain(&self.mods).map(PathBuf::as_path)
    }

    /// A lone compiled file is loaded as a game would load it, with no linking if it needs none.
    fn load_image(&mut self) -> Result<Build, Failure> {
        self.files = vec![self.game.clone()];
        let bytes = files::read_compiled(&self.game)?;
        let story = Story::from_bytes(bytes).map_err(|cause| match cause {
            chinwag::Error::Link(issues) => {
                let errors = issues.iter().filter(|issue| issue.is_error);
                Failure(errors.flat_map(|issue| Failure::about(&self.game, issue).0).collect())
            }
            cause => Failure::about(&self.game, cause),
        })?;
        let warnings =
            story.issues().iter().map(|issue| Diagnostic::warning(None, issue.to_string()));
        let diagnostics = warnings.collect();
        self.packages = vec![story.game()];
        Ok(Build { game: story.game(), story: Some(story), mods: Vec::new(), diagnostics })
    }

    /// The project around a lone script, if the error goes away when that is read with it.
    fn missed_project(&self, error: &Diagnostic) -> Option<PathBuf> {
        if !has_extension(&self.game, SCRIPT) || !self.game.is_file() {
            return None;
        }
        let (place, project) = (error.place.as_ref()?, folder::project_around(&self.game)?);
        let sources = Reader::default().scripts(&project, &folder::scripts_near(&project)).ok()?;
        let stays = compile(sources)
            .diagnostics
            .into_iter()
            .filter_map(|it| it.place)
            .any(|other| other.span == place.span && other.file.text == place.file.text);
        (!stays).then_some(project)
    }
}

/// A mod is named by its folder, or by its file without the extension.
pub fn mod_name(path: &Path) -> Result<String, Failure> {
    let named = if path.file_name().is_some() { path.to_owned() } else { identity(path) };
    let name = if named.is_dir() { named.file_name() } else { named.file_stem() };
    let name =
        name.ok_or_else(|| Failure::about(path, "a mod needs a folder or file with a name"))?;
    files::path_text(Path::new(name)).map(|name| composed(name).into_owned())
}

fn mod_names(paths: &[PathBuf]) -> Result<Vec<String>, Failure> {
    let mut taken = HashMap::new();
    gather(paths.iter().map(|path| {
        let name = mod_name(path)?;
        let Some(first) = taken.insert(name.clone(), path) else { return Ok(name) };
        let cause = format!("this and {} would both be the mod `{name}`", first.display());
        Err(Failure::about(path, cause).with_help("give each mod once, under a name of its own"))
    }))
}
