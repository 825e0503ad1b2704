//! All that the server holds, shared by every tab.

mod coverage;
mod findings;
mod marks;
mod spelling;
mod verify;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use chinwag_project::{Failure, Watcher};
use chinwag_spelling::Speller;
use tokio::sync::watch;

use crate::api::Pulse;
use crate::play::PlayPane;
use crate::project::{Folder, OpenProject};
use crate::threads::{STACK_BYTES, locked};
use coverage::Tested;
use verify::Verifier;

/// What one call at a time works on.
pub struct EditorState {
    pub project: OpenProject,
    pub playtest: PlayPane,
}

/// Slow work has locks of its own, so that it never holds up an edit.
pub struct App {
    state: Mutex<EditorState>,
    tested: Mutex<Arc<Tested>>,
    verifier: Mutex<Verifier>,
    /// Taken before `state`, where both are needed.
    speller: Mutex<Speller>,
    pub pulse: watch::Sender<Pulse>,
}

impl App {
    pub fn open(folder: Folder) -> Result<Arc<Self>, Failure> {
        // Watched before it is read, so that no change falls between the two.
        let mut watcher = Watcher::new()?;
        watcher.add(folder.root(), !folder.is_lone())?;
        let state = EditorState {
            project: OpenProject::open(folder.clone()),
            playtest: PlayPane::default(),
        };
        let app = Arc::new(Self {
            state: state.into(),
            tested: Mutex::default(),
            verifier: Mutex::default(),
            speller: Speller::new(folder.root(), folder.game_path.as_deref()).into(),
            pulse: watch::Sender::default(),
        });
        let weak = Arc::downgrade(&app);
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
        thread
            .spawn(move || follow_disk(&weak, &watcher, &folder))
            .map_err(|cause| Failure::new(format!("files cannot be watched: {cause}")))?;
        Ok(app)
    }

    /// Works on the project and its playtest, and tells every tab if that changed anything.
    pub fn with<T>(&self, work: impl FnOnce(&mut EditorState) -> T) -> T {
        let mut state = locked(&self.state);
        if self.state.is_poisoned() {
            // A panic may have left anything half done, but the files are whole.
            state.project.reopen();
            state.playtest.abandon();
            self.state.clear_poison();
        }
        let result = work(&mut state);
        let now = (state.project.version, state.playtest.version);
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
            _ = catch_unwind(AssertUnwindSafe(|| app.with(|state| state.project.sync())));
        }
    }
}
