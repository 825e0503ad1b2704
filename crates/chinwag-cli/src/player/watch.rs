//! `--watch`: noticing that a story's files have changed.

use std::path::{Path, PathBuf};
use std::time::Duration;

use chinwag_formats::Format;
use chinwag_project::files::{has_extension, identity};
use chinwag_project::{COMPILED, LANGUAGE, Loader, SCRIPT, SETTINGS_FILE, Watcher};

use super::session::Session;
use crate::report::{self, Failure};

/// How long a front end waits for input before it looks for changes.
pub const POLL: Duration = Duration::from_millis(25);

pub struct Watch {
    loader: Loader,
    watcher: Watcher,
    /// Watched with all that is under them.
    folders: Vec<PathBuf>,
    /// Watched through their folders, so that they may be replaced by a rename.
    files: Vec<PathBuf>,
}

impl Watch {
    pub fn new(loader: Loader) -> Result<Self, Failure> {
        let mut watch =
            Self { loader, watcher: Watcher::new()?, folders: Vec::new(), files: Vec::new() };
        watch.follow_loader()?;
        Ok(watch)
    }

    fn follow_loader(&mut self) -> Result<(), Failure> {
        for path in self.loader.watched_paths().iter().map(|path| identity(path)) {
            if !path.exists() || self.folders.contains(&path) || self.files.contains(&path) {
                continue;
            }
            match path.parent().filter(|_| !path.is_dir()) {
                None => self.watcher.add(&path, true)?,
                Some(_) if self.folders.iter().any(|folder| path.starts_with(folder)) => {}
                Some(parent) => self.watcher.add(parent, false)?,
            }
            if path.is_dir() { self.folders.push(path) } else { self.files.push(path) }
        }
        Ok(())
    }

    /// Returns at once if nothing has changed, and otherwise when the changes have stopped.
    pub fn has_changed(&self) -> bool {
        self.watcher.has_changed(Duration::ZERO, |path| self.is_part_of_story(path))
    }

    fn is_part_of_story(&self, path: &Path) -> bool {
        let is_visible =
            |inner: &Path| inner.iter().all(|name| !name.as_encoded_bytes().starts_with(b"."));
        let within = self.folders.iter().find_map(|folder| path.strip_prefix(folder).ok());
        let Some(inner) = within.filter(|inner| is_visible(inner)) else {
            return self.files.iter().any(|file| file == path);
        };
        let mut extensions = [SCRIPT, COMPILED, LANGUAGE, "po"]
            .into_iter()
            .chain(Format::ALL.map(|format| format.extension()));
        let held_a_script = || {
            self.loader.files().iter().any(|file| file.ancestors().any(|it| it.ends_with(inner)))
        };
        extensions.any(|extension| has_extension(path, extension))
            || path.ends_with(SETTINGS_FILE)
            || path.is_dir()
            || held_a_script()
    }

    /// Moves the session into the changed story and returns true, or shows why that cannot be done.
    pub fn reload(&mut self, session: &mut Session) -> bool {
        let loaded = self.loader.story();
        if let Err(failure) = self.follow_loader() {
            report::show(&failure.0);
        }
        match &loaded {
            Ok((story, warnings)) => {
                report::show(warnings);
                session.reload(story);
            }
            Err(failure) => {
                report::show(&failure.0);
                session.play.note("not reloaded; play goes on with the old story");
            }
        }
        loaded.is_ok()
    }
}
