//! Commands that read a file in order to change it take turns, so that both changes are kept.

use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crate::Failure;

/// A file of its own, since Windows locks no folder, and a file that is replaced loses its lock.
const LOCK: &str = ".chinwag-lock";
const LONGEST_WAIT: Duration = Duration::from_secs(300);
const PAUSE: Duration = Duration::from_millis(10);
/// Windows refuses to open a file for the moment in which it is being deleted.
const MOST_REFUSALS: u32 = 20;

/// No other command has a turn in the same folder until this is dropped, or its process dies.
pub struct Turn(Option<(File, PathBuf)>);

impl Turn {
    /// As [`Self::take`], in a folder that is made if need be.
    pub fn in_new_folder(folder: &Path) -> Result<Self, Failure> {
        let unmade = |cause| Failure::about(folder, format!("this cannot be a folder: {cause}"));
        fs::create_dir_all(folder).map_err(unmade)?;
        Self::take(folder)
    }

    /// Waits for a turn in a folder, or in that of a file. Where nothing can be locked, work goes
    /// on, and the later of two writes is refused by its [`Target`](super::Target).
    pub fn take(place: &Path) -> Result<Self, Failure> {
        let path = if place.is_dir() { place.join(LOCK) } else { place.with_file_name(LOCK) };
        let (began, mut refusals) = (Instant::now(), 0);
        while began.elapsed() < LONGEST_WAIT {
            match File::options().write(true).create(true).truncate(false).open(&path) {
                Ok(file) => match file.try_lock() {
                    Ok(()) if !is_spent(&file, &path) => return Ok(Self(Some((file, path)))),
                    Ok(()) | Err(TryLockError::WouldBlock) => {}
                    Err(TryLockError::Error(_)) => return Ok(Self(None)),
                },
                Err(cause)
                    if cause.kind() == ErrorKind::PermissionDenied && refusals < MOST_REFUSALS =>
                {
                    refusals += 1;
                }
                Err(_) => return Ok(Self(None)),
            }
            std::thread::sleep(PAUSE);
        }
        let failure = Failure::about(place, "another chinwag command is still changing this");
        Err(failure.with_help("let it finish, or stop it, and run this one again"))
    }
}

/// Whether its last holder deleted it between our opening and our locking.
fn is_spent(file: &File, path: &Path) -> bool {
    let is_marked = |metadata: fs::Metadata| metadata.len() > 0;
    file.metadata().is_ok_and(is_marked) && !path.metadata().is_ok_and(is_marked)
}

impl Drop for Turn {
    fn drop(&mut self) {
        if let Some((file, path)) = &self.0
            && fs::remove_file(path).is_ok()
        {
            _ = file.set_len(1);
        }
    }
}
