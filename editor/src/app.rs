//! All that the server holds, shared by every tab.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Duration;

use chinwag_project::{Failure, Watcher};
use tokio::sync::watch;

use crate::api::Pulse;
use crate::checks::{Tested, Verifier};
use crate::play::Playtest;
use crate::project::{Folder, Project};
use crate::server::STACK_BYTES;

pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// What one call at a time works on.
pub struct Desk {
    pub project: Project,
    pub playtest: Playtest,
}

/// Slow work has locks of its own, so that it never holds up an edit.
pub struct App {
    desk: Mutex<Desk>,
    pub tested: Mutex<Arc<Tested>>,
    pub verifier: Mutex<Verifier>,
    pub pulse: watch::Sender<Pulse>,
}

impl App {
    pub fn open(path: &Path) -> Result<Arc<Self>, Failure> {
        let folder = Folder::open(path)?;
        // Watched before it is read, so that no change falls between the two.
        let mut watcher = Watcher::new()?;
        watcher.add(folder.root(), !folder.is_lone())?;
        let desk = Desk { project: Project::open(folder.clone()), playtest: Playtest::default() };
        let app = Arc::new(Self {
            desk: desk.into(),
            tested: Mutex::default(),
            verifier: Mutex::default(),
            pulse: watch::Sender::default(),
        });
        let weak = Arc::downgrade(&app);
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
        thread
            .spawn(move || follow_disk(&weak, &watcher, &folder))
            .map_err(|cause| Failure::new(format!("files cannot be watched: {cause}")))?;
        Ok(app)
    }

    /// Works at the desk, and tells every tab if that changed anything.
    pub fn with<T>(&self, work: impl FnOnce(&mut Desk) -> T) -> T {
        let mut desk = locked(&self.desk);
        if self.desk.is_poisoned() {
            // A panic may have left anything half done, but the files are whole.
            desk.project.reopen();
            desk.playtest.abandon();
            self.desk.clear_poison();
        }
        let result = work(&mut desk);
        let now = (desk.project.version, desk.playtest.version);
        self.pulse.send_if_modified(|pulse| {
            let before = (pulse.project, pulse.play);
            (pulse.project, pulse.play) = now;
            before != now
        });
        result
    }
}

fn follow_disk(app: &Weak<App>, watcher: &Watcher, folder: &Folder) {
    loop {
        let has_changed = watcher.has_changed(Duration::from_secs(1), |path| folder.shows(path));
        let Some(app) = app.upgrade() else { return };
        if has_changed {
            _ = catch_unwind(AssertUnwindSafe(|| app.with(|desk| desk.project.sync())));
        }
    }
}
