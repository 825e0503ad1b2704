//! Noticing that files have changed.

use std::path::Path;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use notify::event::ModifyKind;
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};

use crate::Failure;

/// An editor saves in several steps, so files must be left alone this long before they are read.
const SETTLE: Duration = Duration::from_millis(40);
/// A file that never stops changing must not hide the others.
const LONGEST_SETTLE: Duration = Duration::from_secs(1);

pub struct Watcher {
    watcher: RecommendedWatcher,
    events: Receiver<notify::Result<Event>>,
}

impl Watcher {
    pub fn new() -> Result<Self, Failure> {
        let (sender, events) = mpsc::channel();
        let watcher = notify::recommended_watcher(sender)
            .map_err(|cause| Failure::new(format!("files cannot be watched: {cause}")))?;
        Ok(Self { watcher, events })
    }

    /// Watches the files in a folder, and if `is_deep` all that is under it.
    pub fn add(&mut self, folder: &Path, is_deep: bool) -> Result<(), Failure> {
        let mode = if is_deep { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive };
        let watched = self.watcher.watch(folder, mode);
        watched.map_err(|cause| Failure::about(folder, format!("this cannot be watched: {cause}")))
    }

    /// Waits up to `patience` for a change to a path that matters, and then for changes to stop.
    pub fn has_changed(&self, patience: Duration, matters: impl Fn(&Path) -> bool) -> bool {
        let (mut until, mut first) = (Instant::now() + patience, None);
        while let Ok(event) =
            self.events.recv_timeout(until.saturating_duration_since(Instant::now()))
        {
            let Ok(event) = event else { continue };
            let is_read = matches!(
                event.kind,
                EventKind::Access(_) | EventKind::Modify(ModifyKind::Metadata(_))
            );
            if event.need_rescan() || !is_read && event.paths.iter().any(|path| matters(path)) {
                let now = Instant::now();
                until = (now + SETTLE).min(*first.get_or_insert(now) + LONGEST_SETTLE);
            }
        }
        first.is_some()
    }
}
