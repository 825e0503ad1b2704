//! A project's texts, and the translations that it keeps.

use std::path::{Path, PathBuf};

use chinwag::Story;
use chinwag::view::language_tag;
use chinwag_compiler::locale;
use chinwag_loc::{Catalogue, Entry, LARGEST_FILE, Template};
use chinwag_project::files::{path_text, read_file};
use chinwag_project::{LOCALES, Loader, Reader, named_files};
use chinwag_syntax::Diagnostic;

use super::format_of;
use crate::commands::Subject;
use crate::report::Failure;

pub struct TranslatedProject {
    pub template: Template,
    pub source_language: String,
    pub locales: PathBuf,
    loader: Loader,
    story: Story,
    mod_name: Option<String>,
}

impl TranslatedProject {
    pub fn open(subject: &Subject) -> Result<Self, Failure> {
        let path = &subject.project();
        let mut loader = subject.loader(Vec::new());
        let build = loader.load()?;
        let Some(story) = build.story else { return Err(Failure(build.diagnostics)) };
        let mod_name = subject.mod_name()?;
        let unstamped = loader.compiler().unstamped(mod_name.as_deref());
        if !unstamped.is_empty() {
            return Err(Failure(unstamped));
        }
        let package = build.mods.last().map_or(&build.game, |own| &own.package);
        let template = Template::new(loader.compiler(), mod_name.as_deref(), package);
        if !path.is_dir() || template.entries.is_empty() {
            let help = "give the folder that holds the scripts; it keeps the translations too";
            return Err(Failure::about(path, "this is no project with text").with_help(help));
        }
        Ok(Self {
            template,
            source_language: Reader::default().settings(path)?.language,
            locales: path.strip_prefix(".").unwrap_or(path).join(LOCALES),
            loader,
            story,
            mod_name,
        })
    }

    /// Each language that the project has, and its file.
    pub fn languages(&self) -> Vec<(String, PathBuf)> {
        named_files(&self.locales, "po")
    }

    pub fn file_of(&self, language: &str) -> PathBuf {
        let same = self.languages().into_iter().filter(|(name, _)| locale::is_same(name, language));
        let known = same.min_by_key(|(name, _)| !language_tag::is_same(name, language));
        known.map_or_else(|| self.locales.join(format!("{language}.po")), |(_, path)| path)
    }

    /// The project's translations, brought up to date with its scripts.
    pub fn catalogue(&self, language: &str) -> Result<Catalogue, Failure> {
        let mut kept = self.read_if_there(&self.file_of(language), language)?.unwrap_or_default();
        kept.language.get_or_insert_with(|| language.to_owned());
        Ok(self.template.fill(kept))
    }

    /// Warnings of the words that a translator is not given.
    pub fn untranslatable(&self) -> Vec<Diagnostic> {
        self.loader.compiler().untranslatable(&self.story, self.mod_name.as_deref())
    }

    /// What the compiler has to say about some translations.
    pub fn check<'a>(
        &self,
        language: &str,
        entries: impl Iterator<Item = &'a Entry>,
    ) -> Vec<Diagnostic> {
        let entries = Vec::from_iter(entries.map(|entry| chinwag_compiler::Entry {
            key: entry.key.clone(),
            source: entry.source.clone(),
            text: entry.translation.clone(),
            place: entry.place.clone(),
        }));
        self.loader.compiler().translate(self.mod_name.as_deref(), language, &entries).1
    }

    /// A file that is empty counts as none.
    pub fn read_if_there(&self, path: &Path, language: &str) -> Result<Option<Catalogue>, Failure> {
        match path.metadata() {
            Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => Ok(None),
            Ok(file) if file.is_file() && file.len() == 0 => Ok(None),
            _ => self.read(path, language).map(Some),
        }
    }

    pub fn read(&self, path: &Path, language: &str) -> Result<Catalogue, Failure> {
        let read = format_of(path)?.read(path_text(path)?, &read_file(path, LARGEST_FILE)?);
        let catalogue = read.map_err(Failure)?;
        let languages = self.languages();
        let kept = Vec::from_iter(languages.iter().map(|(name, _)| name.as_str()));
        match &catalogue.language {
            Some(own) if !locale::is_for(own, language, &kept) => {
                let cause = format!("this file is for the language `{own}`, not `{language}`");
                let help =
                    "give another file or language; or, if the file is wrong, correct it here";
                Err(Diagnostic::error(catalogue.language_place, cause).with_help(help).into())
            }
            _ => Ok(catalogue),
        }
    }
}
