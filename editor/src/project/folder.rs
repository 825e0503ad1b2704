//! The project's folder. Every file is reached through this, and none outside it.

use std::fs;
use std::io::ErrorKind;
use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};

use chinwag_ide::{Game, layout, stem_of};
use chinwag_project::files::{has_extension, path_text, read_text, replace_text};
use chinwag_project::{
    COMPILED, Failure, Member, Reader, SCRIPT, TEST, mod_name, named_files, project_for,
};
use walkdir::{DirEntry, WalkDir};

#[derive(Clone)]
pub struct Folder {
    /// With every link followed.
    root: PathBuf,
    /// The script, if one that is in no project was opened.
    lone: Option<String>,
    /// The module to show first, if the project was opened by one of its scripts.
    pub start: Option<String>,
    /// The game that it is a mod of, as it was when the editor started.
    pub game: Option<Game>,
    pub game_path: Option<PathBuf>,
}

impl Folder {
    pub fn open(path: &Path) -> Result<Self, Failure> {
        if let Some(Member { project, module }) = Member::of(path) {
            return Ok(Self { start: Some(module), ..Self::open(&project)? });
        }
        let whole = fs::canonicalize(path).map_err(|cause| {
            Failure::unreadable(path, &cause)
                .with_help("give a project, a .wag script, or an empty folder to begin in")
        })?;
        let compiled = || {
            Failure::about(path, "this is compiled, and the editor changes only .wag scripts")
                .with_help("open the project that it was built from")
        };
        let foreign = || {
            let shown = path.display();
            Failure::about(path, "the editor changes only .wag scripts").with_help(format!(
                "convert this with `chinwag import {shown} -o FOLDER`, and open that folder"
            ))
        };
        if let (Some(parent), Some(name), false) =
            (whole.parent(), whole.file_name(), whole.is_dir())
        {
            if !has_extension(&whole, SCRIPT) {
                return Err(if has_extension(path, COMPILED) { compiled() } else { foreign() });
            }
            let lone = Some(path_text(Path::new(name))?.to_owned());
            return Ok(Self {
                root: parent.to_owned(),
                lone,
                start: None,
                game: None,
                game_path: None,
            });
        }
        let folder = Self { root: whole, lone: None, start: None, game: None, game_path: None };
        if folder.list().any(|file| file.is_ok_and(|it| has_extension(it.as_ref(), SCRIPT))) {
            Ok(folder)
        } else if Reader::default().foreign_files(path).is_ok() {
            Err(foreign())
        } else if named_files(path, COMPILED).is_empty() {
            Ok(folder)
        } else {
            Err(compiled())
        }
    }

    /// Opens a mod of a game, which may be source or compiled.
    pub fn open_mod(path: &Path, game: &Path) -> Result<Self, Failure> {
        let (folder, project) = (Self::open(path)?, project_for(path));
        let input = Reader::apart_from([&*project, game].into_iter()).read(game)?;
        let game_path = Some(project_for(game));
        Ok(Self { game: Some(Game { mod_name: mod_name(&project)?, input }), game_path, ..folder })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The folder, or the lone script.
    pub fn opened(&self) -> PathBuf {
        self.lone.as_ref().map_or_else(|| self.root.clone(), |script| self.root.join(script))
    }

    pub fn is_lone(&self) -> bool {
        self.lone.is_some()
    }

    pub fn name(&self) -> String {
        let own = || self.root.file_name().unwrap_or_default().to_string_lossy().into_owned();
        self.lone.clone().unwrap_or_else(own)
    }

    /// Whether a name is of something that belongs to the project, leaving links aside.
    fn admits(&self, name: &Path) -> bool {
        let is_plain = |part| match part {
            Component::Normal(part) => !part.as_encoded_bytes().starts_with(b"."),
            _ => false,
        };
        match (&self.lone, name.to_str()) {
            (None, _) => name.components().all(is_plain),
            (Some(script), Some(text)) if name.components().count() == 1 => {
                let stem = format!("{}.", stem_of(script));
                text == script
                    || text == layout::file_beside(script)
                    || text.starts_with(&stem) && has_extension(name, TEST)
            }
            _ => false,
        }
    }

    pub fn shows(&self, path: &Path) -> bool {
        path.strip_prefix(&self.root).is_ok_and(|name| self.admits(name))
    }

    /// Whether a path stays inside, as far as it exists. A broken link could lead anywhere.
    fn encloses(&self, path: &Path) -> bool {
        let existing = path.ancestors().find(|it| it.symlink_metadata().is_ok());
        existing.and_then(|it| it.canonicalize().ok()).is_some_and(|it| it.starts_with(&self.root))
    }

    /// For a file that the editor keeps beside a lone script too.
    pub fn check_encloses(&self, path: &Path) -> Result<(), Failure> {
        let outside = || Failure::new(format!("{} leads outside the project", self.name_of(path)));
        self.encloses(path).then_some(()).ok_or_else(outside)
    }

    pub fn path(&self, file: &str) -> Result<PathBuf, Failure> {
        // A second spelling of one file would be a second module.
        let is_tidy = file.split('/').all(|part| !matches!(part, "" | "."));
        let path = self.root.join(file);
        if is_tidy && self.admits(file.as_ref()) && self.encloses(&path) {
            return Ok(path);
        }
        Err(Failure::new(match &self.lone {
            Some(script) => format!("only {script} is open; open its folder to reach `{file}`"),
            None => format!("`{file}` is not a file within the project"),
        }))
    }

    /// The name of a path under the root.
    pub fn name_of(&self, path: &Path) -> String {
        path.strip_prefix(&self.root).unwrap_or(path).to_string_lossy().replace(MAIN_SEPARATOR, "/")
    }

    /// Each file's name, or else why something is left out.
    pub fn list(&self) -> impl Iterator<Item = Result<String, String>> {
        let walk = WalkDir::new(&self.root).follow_links(true).sort_by_file_name();
        let belongs = |entry: &DirEntry| entry.depth() == 0 || self.shows(entry.path());
        let mut walk = walk.into_iter().filter_entry(belongs);
        std::iter::from_fn(move || {
            loop {
                let entry = match walk.next()? {
                    Ok(entry) => entry,
                    Err(error) => match (error.path(), error.io_error()) {
                        (Some(path), Some(cause)) if self.shows(path) && path.exists() => {
                            return Some(Err(format!(
                                "{} is left out: {cause}",
                                self.name_of(path)
                            )));
                        }
                        // It has just gone, or is a link back to a folder above.
                        _ => continue,
                    },
                };
                let (name, is_folder) = (self.name_of(entry.path()), entry.file_type().is_dir());
                if entry.path_is_symlink() && !self.encloses(entry.path()) {
                    if is_folder {
                        walk.skip_current_dir();
                    }
                    return Some(Err(format!("{name} is left out: it leads outside the project")));
                } else if !is_folder {
                    return Some(Ok(name));
                }
            }
        })
    }

    /// `None` if there is no such file.
    pub fn read(&self, file: &str) -> Result<Option<String>, Failure> {
        let path = self.path(file)?;
        match fs::metadata(&path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
            _ => Ok(Some(read_text(&path)?.text.clone())),
        }
    }

    pub fn holds(&self, file: &str, text: Option<&str>) -> bool {
        self.read(file).is_ok_and(|now| now.as_deref() == text)
    }

    /// Writes or deletes a file if it still holds `old`, and returns whether it did.
    pub fn replace(
        &self,
        file: &str,
        old: Option<&str>,
        new: Option<&str>,
    ) -> Result<bool, Failure> {
        let path = self.path(file)?;
        match new {
            Some(text) => replace_text(&path, old, text),
            None if !self.holds(file, old) => Ok(false),
            None => fs::remove_file(&path)
                .map(|()| true)
                .map_err(|cause| Failure::about(&path, format!("this cannot be deleted: {cause}"))),
        }
    }
}
