//! Changing several files together, or none of them.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::target::changed;
use super::{identity, read_text, replace_text};
use crate::Failure;

/// One change to one file.
pub enum Step {
    /// With no old text, the file is new.
    Write {
        path: PathBuf,
        old: Option<String>,
        new: String,
    },
    Move {
        from: PathBuf,
        to: PathBuf,
    },
    Delete {
        path: PathBuf,
        old: String,
    },
}

/// Takes the steps in order. If one fails, or its file is not as it was seen, the others are undone.
pub fn all_or_nothing(steps: &[Step]) -> Result<(), Failure> {
    steps.iter().try_for_each(Step::check)?;
    for (done, step) in steps.iter().enumerate() {
        let Err(mut failure) = step.check().and_then(|()| step.take()) else { continue };
        let stuck = Vec::from_iter(steps[..done].iter().rev().filter_map(|it| it.undo().err()));
        if stuck.is_empty() {
            return Err(
                failure.with_help("no file has been changed; mend this, and run the command again")
            );
        }
        let help = "this could not be put back as it was";
        failure.0.extend(stuck.into_iter().flat_map(|it| it.with_help(help).0));
        return Err(failure);
    }
    for step in steps {
        if let Step::Move { from, .. } = step {
            prune(from);
        }
    }
    Ok(())
}

impl Step {
    /// The file that it makes, changes or deletes.
    pub fn path(&self) -> &Path {
        let (Self::Write { path, .. } | Self::Move { to: path, .. } | Self::Delete { path, .. }) =
            self;
        path
    }

    /// Fails if it is plain already that the step cannot be taken.
    pub fn check(&self) -> Result<(), Failure> {
        match self {
            Self::Write { path, old, .. } => check_holds(path, old.as_deref()),
            Self::Delete { path, old } => check_holds(path, Some(old)),
            Self::Move { from, to } => vacant(from, to),
        }
    }

    fn take(&self) -> Result<(), Failure> {
        match self {
            Self::Write { path, old, new } => write(path, old.as_deref(), new),
            Self::Move { from, to } => shift(from, to),
            Self::Delete { path, .. } => delete(path),
        }
    }

    fn undo(&self) -> Result<(), Failure> {
        match self {
            Self::Write { path, old: Some(old), new } => write(path, Some(new), old),
            Self::Write { path, new, .. } => {
                check_holds(path, Some(new)).and_then(|()| delete(path)).map(|()| prune(path))
            }
            Self::Delete { path, old } => write(path, None, old),
            Self::Move { from, to } => {
                vacant(to, from).and_then(|()| shift(to, from)).map(|()| prune(to))
            }
        }
    }
}

fn check_holds(path: &Path, text: Option<&str>) -> Result<(), Failure> {
    let now = path.exists().then(|| read_text(path)).transpose()?;
    if now.as_ref().map(|it| it.text.as_str()) != text {
        Err(changed(path))
    } else if path.metadata().is_ok_and(|it| it.permissions().readonly()) {
        Err(Failure::about(path, "this cannot be written: it is read-only"))
    } else {
        Ok(())
    }
}

fn delete(path: &Path) -> Result<(), Failure> {
    fs::remove_file(path)
        .map_err(|cause| Failure::about(path, format!("this cannot be deleted: {cause}")))
}

fn write(path: &Path, old: Option<&str>, new: &str) -> Result<(), Failure> {
    if replace_text(path, old, new)? { Ok(()) } else { Err(changed(path)) }
}

/// Where letter case is ignored, a file may stand in its own way.
fn vacant(from: &Path, to: &Path) -> Result<(), Failure> {
    match to.symlink_metadata().is_ok() && identity(from) != identity(to) {
        true => Err(Failure::about(
            to,
            format!("{} cannot move here: this file already exists", from.display()),
        )),
        false => Ok(()),
    }
}

fn shift(from: &Path, to: &Path) -> Result<(), Failure> {
    if from.read_link().is_ok_and(|it| it.is_relative()) && from.parent() != to.parent() {
        return Err(Failure::about(from, "this is a link, which would break in another folder"));
    }
    let moved = fs::create_dir_all(to.parent().unwrap_or(to)).and_then(|()| fs::rename(from, to));
    moved.and_then(|()| respell_folders(from, to)).map_err(|cause| {
        prune(to);
        Failure::about(from, format!("this cannot move to {}: {cause}", to.display()))
    })
}

/// Where letter case is ignored, `Inn/` is found as `inn/` and keeps that name until it is renamed.
fn respell_folders(from: &Path, to: &Path) -> io::Result<()> {
    let lower = |path: &Path| path.to_string_lossy().to_lowercase();
    let folders = from.ancestors().zip(to.ancestors()).skip(1);
    let is_respelled = |(old, new): &(&Path, &Path)| {
        old.file_name() != new.file_name()
            && lower(old) == lower(new)
            && identity(old) == identity(new)
    };
    folders.filter(is_respelled).try_for_each(|(old, new)| fs::rename(old, new))
}

/// Deletes the folders that a file has left, as far as they are now empty.
fn prune(file: &Path) {
    _ = file.ancestors().skip(1).try_for_each(fs::remove_dir);
}

#[cfg(test)]
#[test]
fn a_file_that_changes_midway_undoes_the_rest() {
    let folder = tempfile::tempdir().unwrap();
    let [a, b] = ["a", "b"].map(|name| folder.path().join(name));
    fs::write(&a, "one").unwrap();
    let write = |path: &Path, old: Option<&str>| Step::Write {
        path: path.into(),
        old: old.map(Into::into),
        new: "two".into(),
    };
    // The last step finds that its file is no longer as it was seen.
    assert!(
        all_or_nothing(&[write(&b, None), write(&a, Some("one")), write(&a, Some("one"))]).is_err()
    );
    assert_eq!((fs::read_to_string(&a).unwrap().as_str(), b.exists()), ("one", false));
}
