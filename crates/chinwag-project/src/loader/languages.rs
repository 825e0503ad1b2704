//! The translations of a game and its mods: PO files beside scripts, `.wagl` beside compiled files.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use chinwag::{Language, Package};
use chinwag_compiler::locale::{self, serves};
use chinwag_compiler::{Compiler, Entry};
use chinwag_loc::{Catalogue, Format, LARGEST_FILE, Status, Template, pseudo};
use chinwag_syntax::{Diagnostic, Severity};

use super::{Loader, mod_name};
use crate::COMPILED;
use crate::Failure;
use crate::LANGUAGE;
use crate::files::{has_extension, path_text, read_compiled, read_file};

pub const LOCALES: &str = "locales";

/// One language of the game or of a mod.
pub struct Translation {
    pub mod_name: Option<String>,
    pub language: Language,
    /// Its `.wagl` file, if it has just been compiled.
    pub bytes: Option<Vec<u8>>,
    /// Of each of its texts, if it has just been compiled.
    pub statuses: Vec<Status>,
}

/// A [`Translation`] that has yet to be given its mod.
type Loaded = (Language, Option<Vec<u8>>, Vec<Status>);

/// The files in a folder that have an extension, each with its stem. Sorted.
pub fn named_files(folder: &Path, extension: &str) -> Vec<(String, PathBuf)> {
    let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
    let paths = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let files = paths.filter(|path| has_extension(path, extension));
    let named = files.filter_map(|path| Some((path.file_stem()?.to_str()?.to_owned(), path)));
    let mut found: Vec<_> = named.filter(|(name, _)| !name.starts_with('.')).collect();
    found.sort();
    found
}

impl Loader {
    /// The translations of what was last loaded, in load order: all, or those that serve one
    /// language. An entry with an error is left out.
    pub fn translations(&self, only: Option<&str>) -> (Vec<Translation>, Vec<Diagnostic>) {
        let (mut found, mut diagnostics) = (Vec::new(), Vec::new());
        let is_wanted = |tag: &str| only.is_none_or(|wanted| serves(tag, wanted));
        for (index, (path, package)) in self.paths().zip(&self.packages).enumerate() {
            let origin = mod_name(path).ok().filter(|_| index > 0);
            let mut add = |read: Result<Loaded, Failure>, diagnostics: &mut Vec<_>| match read {
                Ok((language, bytes, statuses)) => {
                    let language =
                        origin.iter().fold(language, |language, name| language.of_mod(name));
                    found.push(Translation { mod_name: origin.clone(), language, bytes, statuses });
                }
                Err(failure) => diagnostics.extend(failure.0),
            };
            for file in compiled_beside(path) {
                let read = read_compiled(&file).and_then(|bytes| {
                    Language::from_bytes(bytes).map_err(|cause| Failure::about(&file, cause))
                });
                if read.as_ref().map_or(true, |it| only.is_none_or(|tag| it.serves(tag))) {
                    add(read.map(|language| (language, None, Vec::new())), &mut diagnostics);
                }
            }
            let mut catalogues = self.catalogues(index, path, &is_wanted);
            // A pseudo-language is made from scripts, which a compiled file lacks.
            let has_scripts = || !self.compiler.texts(origin.as_deref()).is_empty();
            catalogues.extend(
                only.filter(|tag| pseudo::is_pseudo(tag) && has_scripts())
                    .map(|tag| (tag.to_owned(), Ok(Catalogue::default()))),
            );
            let template =
                (!catalogues.is_empty()).then(|| self.template(origin.as_deref(), package));
            for (template, (tag, catalogue)) in template.iter().cycle().zip(catalogues) {
                let compiled = catalogue.and_then(|catalogue| {
                    let catalogue = template.fill(catalogue);
                    let statuses = catalogue.statuses();
                    diagnostics.extend(catalogue.left_behind());
                    let entries = entries(catalogue, &tag, origin.is_some());
                    let (bytes, mistakes) =
                        self.compiler.translate(origin.as_deref(), &tag, &entries);
                    diagnostics.extend(mistakes);
                    Ok((
                        Language::from_bytes(bytes.clone())
                            .map_err(|cause| Failure::about(path, cause))?,
                        Some(bytes),
                        statuses,
                    ))
                });
                add(compiled, &mut diagnostics);
            }
        }
        (found, diagnostics)
    }

    /// What to play a language with. Whatever is wrong is a warning, and shows in the source language.
    pub fn languages(&self, tag: &str) -> (Vec<Language>, Vec<Diagnostic>) {
        let (mut found, mut warnings) = self.translations(Some(tag));
        found.retain(|it| it.language.serves(tag));
        warnings.iter_mut().for_each(|warning| warning.severity = Severity::Warning);
        if found.is_empty() && !self.compiler.source_language().is_some_and(|own| serves(own, tag))
        {
            warnings.push(Diagnostic::warning(
                None,
                format!("there is no translation into `{tag}`, so the source text is shown"),
            ));
        }
        (found.into_iter().map(|it| it.language).collect(), warnings)
    }

    fn template(&self, mod_name: Option<&str>, package: &Package) -> Template {
        Template::new(&self.compiler, mod_name, package)
    }

    fn catalogues(
        &self,
        index: usize,
        path: &Path,
        is_wanted: &dyn Fn(&str) -> bool,
    ) -> Vec<(String, Result<Catalogue, Failure>)> {
        let on_disk =
            named_files(&path.join(LOCALES), "po").into_iter().filter(|(tag, _)| is_wanted(tag));
        let imported = self.imported_files.iter().filter(|file| file.0 == index).filter_map(
            |(_, name, text)| {
                let tag = name
                    .strip_prefix(LOCALES)?
                    .strip_prefix('/')?
                    .strip_suffix(".po")
                    .filter(|tag| is_wanted(tag))?;
                Some((tag.to_owned(), Format::Po.read(name, text.as_bytes()).map_err(Failure)))
            },
        );
        let mut built = HashMap::new();
        let on_disk = on_disk.map(|(tag, file)| {
            let read = match built.insert(locale::file_name(&tag), file.clone()) {
                None => read_catalogue(&file),
                Some(first) => {
                    let cause = format!("{} is for the same language", first.display());
                    Err(Failure::about(&file, cause).with_help("keep one of the two"))
                }
            };
            (tag, read)
        });
        on_disk.chain(imported).collect()
    }
}

fn read_catalogue(file: &Path) -> Result<Catalogue, Failure> {
    Format::Po.read(path_text(file)?, &read_file(file, LARGEST_FILE)?).map_err(Failure)
}

/// As [`Loader::languages`], for a game that `compiler` has just built. `files` are its PO files,
/// each with its language.
pub fn languages_of(
    compiler: &Compiler,
    game: &Package,
    files: &[(String, PathBuf)],
    wanted: &str,
) -> (Vec<Language>, Vec<Diagnostic>) {
    let template = Template::new(compiler, None, game);
    let served = files.iter().filter(|(tag, _)| serves(tag, wanted));
    let catalogues = served.map(|(tag, file)| (tag.as_str(), read_catalogue(file)));
    let made_up = pseudo::is_pseudo(wanted).then(|| (wanted, Ok(Catalogue::default())));
    let (mut languages, mut diagnostics) = (Vec::new(), Vec::new());
    for (tag, catalogue) in catalogues.chain(made_up) {
        let compiled = catalogue.and_then(|catalogue| {
            let entries = entries(template.fill(catalogue), tag, false);
            let (bytes, mistakes) = compiler.translate(None, tag, &entries);
            diagnostics.extend(mistakes);
            Ok(Language::from_bytes(bytes)?)
        });
        match compiled {
            Ok(language) => languages.push(language),
            Err(failure) => diagnostics.extend(failure.0),
        }
    }
    (languages, diagnostics)
}

/// `game.de.wagl` for `game.wagc`, or every one in a folder.
pub fn compiled_beside(path: &Path) -> Vec<PathBuf> {
    let is_file = has_extension(path, COMPILED) && path.is_file();
    let is_loose = || !named_files(path, COMPILED).is_empty() || !path.join(LOCALES).is_dir();
    let files = named_files(if is_file { path.parent().unwrap_or(path) } else { path }, LANGUAGE);
    let is_own = |name: &str| {
        name.rsplit_once('.').is_some_and(|(stem, _)| path.file_stem() == Some(stem.as_ref()))
    };
    let own = files
        .into_iter()
        .filter(|(name, _)| if is_file { is_own(name) } else { is_loose() && !name.contains('.') });
    own.map(|(_, file)| file).collect()
}

/// The translations that are fit to play. A mod's may be of its game's texts too.
fn entries(catalogue: Catalogue, tag: &str, is_mod: bool) -> Vec<Entry> {
    let Catalogue { mut entries, retired, .. } = catalogue;
    for entry in
        entries.iter_mut().filter(|entry| pseudo::is_pseudo(tag) && entry.translation.is_empty())
    {
        entry.translation = pseudo::translate(&entry.source);
    }
    let all = entries.into_iter().chain(retired.into_iter().filter(|_| is_mod));
    let fresh = all.filter(|entry| entry.status() == Status::Translated);
    fresh
        .map(|entry| Entry {
            key: entry.key,
            source: entry.source,
            text: entry.translation,
            place: entry.place,
        })
        .collect()
}

/// A filled catalogue as play would have it, without the entries that have mistakes.
pub fn compile_catalogue(
    compiler: &Compiler,
    mod_name: Option<&str>,
    tag: &str,
    catalogue: Catalogue,
) -> Option<Language> {
    let (bytes, _) =
        compiler.translate(mod_name, tag, &entries(catalogue, tag, mod_name.is_some()));
    Some(mod_name.iter().fold(Language::from_bytes(bytes).ok()?, |it, name| it.of_mod(name)))
}
