//! One project: its files on disk, with the editor's unsaved text laid over them.

use std::collections::BTreeMap;
use std::fs;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::time::Duration;

use chinwag_compiler::{Input, Settings};
use chinwag_ide::{Game, Workspace};
use chinwag_project::files::{has_extension, identity};
use chinwag_project::{
    COMPILED, Failure, Reader, SCRIPT, SETTINGS_FILE, Watcher, host_uses, mod_name, project_around,
    statements_in,
};
use chinwag_syntax::{Diagnostic, Source};

use crate::spelling::Spelling;

pub struct WatchedProject {
    /// A folder, or a lone script.
    pub path: PathBuf,
    pub workspace: Workspace,
    pub spelling: Spelling,
    /// What could not be read.
    pub troubles: Vec<Diagnostic>,
    game: Option<PathBuf>,
    watcher: Result<Watcher, Failure>,
}

/// The project that a script is in. `folders` are those that the editor has open.
pub fn project_of(script: &Path, folders: &[PathBuf]) -> PathBuf {
    let above = || script.ancestors().skip(1);
    let with_settings = above().find(|folder| folder.join(SETTINGS_FILE).is_file());
    let is_open = |folder: &&Path| folders.iter().any(|open| folder.starts_with(open));
    let holds_script = |folder: &&Path| {
        let mut entries = fs::read_dir(folder).into_iter().flatten().flatten();
        Some(*folder) == script.parent() || entries.any(|it| has_extension(&it.path(), SCRIPT))
    };
    let found = with_settings.or_else(|| above().take_while(is_open).filter(holds_script).last());
    let found = found.map(Path::to_owned).or_else(|| project_around(script));
    found
        .filter(|folder| has_extension(script, SCRIPT) && is_shown(script, folder))
        .unwrap_or(script.into())
}

fn is_shown(path: &Path, folder: &Path) -> bool {
    let inner = path.strip_prefix(folder);
    inner.is_ok_and(|it| it.iter().all(|name| !name.as_encoded_bytes().starts_with(b".")))
}

impl WatchedProject {
    /// It is empty until it is [read](Self::read).
    pub fn new(path: PathBuf, game: Option<&Path>) -> Self {
        let game = game.filter(|game| identity(game) != identity(&path)).map(Path::to_owned);
        let watcher = Watcher::new().and_then(|mut watcher| {
            for watched in [&path].into_iter().chain(&game) {
                // A file is watched through its folder, so that it may be replaced by a rename.
                let folder = watched.parent().filter(|_| !watched.is_dir()).unwrap_or(watched);
                if folder.is_dir() {
                    watcher.add(folder, watched.is_dir())?;
                }
            }
            Ok(watcher)
        });
        let spelling = Spelling::new(&path, game.as_deref());
        Self {
            path,
            workspace: Workspace::default(),
            spelling,
            troubles: Vec::new(),
            game,
            watcher,
        }
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().filter(|_| !self.path.is_dir()).unwrap_or(&self.path)
    }

    /// What the workspace calls a script.
    pub fn file(&self, script: &Path) -> Option<String> {
        Some(script.strip_prefix(self.folder()).ok()?.to_str()?.replace(MAIN_SEPARATOR, "/"))
    }

    pub fn has_changed(&self) -> bool {
        let matters = |path: &Path| {
            let is_part = [SCRIPT, COMPILED, "toml"].iter().any(|it| has_extension(path, it));
            let mut roots = [&self.path].into_iter().chain(&self.game);
            roots.any(|root| is_shown(path, root)) && (is_part || !path.is_file())
                || chinwag_spelling::depends_on(path)
        };
        self.watcher.as_ref().is_ok_and(|watcher| watcher.has_changed(Duration::ZERO, matters))
    }

    /// Reads everything again. `unsaved` is by file.
    pub fn read(&mut self, unsaved: Vec<(String, String)>) {
        let paths = [&self.path].into_iter().chain(&self.game);
        let mut reader = Reader::apart_from(paths.map(PathBuf::as_path));
        let (sources, Failure(mut troubles)) = reader.readable_scripts(&self.path);
        let mut kept = |Failure(errors)| troubles.extend(errors);
        let (mut settings, mut statements) = (Settings::default(), Vec::new());
        if self.path.is_dir() {
            settings = reader.settings(&self.path).map_err(&mut kept).unwrap_or_default();
            statements = statements_in(&self.path).map_err(&mut kept).unwrap_or_default();
        }
        let game = self.game.as_ref().and_then(|game| {
            let read = |input: Input| Ok(Game { mod_name: mod_name(&self.path)?, input });
            reader.read(game).and_then(read).map_err(&mut kept).ok()
        });
        // What is wrong with a file on disk is beside the point while the editor has its text.
        let is_open = |path: &str| {
            unsaved.iter().any(|(file, _)| self.folder().join(file) == Path::new(path))
        };
        troubles.retain(|it| !it.place.as_ref().is_some_and(|at| is_open(&at.file.path)));
        troubles.extend(self.watcher.as_ref().err().into_iter().flat_map(|it| it.0.clone()));
        self.troubles = troubles;

        let saved = sources.iter().filter_map(|Source { file, .. }| {
            Some((self.file(file.path.as_ref())?, file.text.clone()))
        });
        let files: BTreeMap<_, _> = saved.chain(unsaved).collect();
        self.workspace.reset(game, files, settings, host_uses(&statements));
        self.troubles.extend(self.spelling.read(&self.workspace));
    }
}
