//! The files that a project names, by paths and patterns from its own folder.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use chinwag_syntax::SourceFile;
use glob::{MatchOptions, Pattern};

use super::mention;
use crate::yarn::{Outcome, error, open};
use crate::{Disk, Input};

const MOST_ENTRIES: usize = 500_000;
const MOST_PATTERNS: usize = 10_000;
const MATCHING: MatchOptions = MatchOptions {
    case_sensitive: false,
    require_literal_separator: true,
    require_literal_leading_dot: false,
};

/// The path without `.`, and with each `..` taken back where it can be.
pub fn tidy(path: impl AsRef<Path>) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in path.as_ref().components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if tidy.file_name().is_some() => _ = tidy.pop(),
            _ => tidy.push(part),
        }
    }
    tidy
}

pub struct Files<'a> {
    pub project: &'a Arc<SourceFile>,
    disk: &'a dyn Disk,
    folder: PathBuf,
    /// Nothing outside this folder is read.
    root: PathBuf,
}

impl<'a> Files<'a> {
    pub fn around(project: &'a Arc<SourceFile>, disk: &'a dyn Disk) -> Self {
        let path = Path::new(&project.path);
        let folder = tidy(path.parent().unwrap_or(path));
        let root = disk.folder_given(path).map_or(folder.clone(), tidy);
        Self { project, disk, folder, root }
    }

    pub fn holds(&self, path: &str) -> bool {
        is_within(&self.root, &tidy(path))
    }

    pub fn path(&self, written: &str) -> PathBuf {
        tidy(self.folder.join(written.trim().replace('\\', "/")))
    }

    fn refuse<T>(&self, path: &Path, cause: String) -> Outcome<T> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        Err(error(&mention(self.project, &name), cause).into())
    }

    fn check_within(&self, path: &Path) -> Outcome<()> {
        if is_within(&self.root, path) {
            return Ok(());
        }
        let cause = "is outside the project's folder; import a folder that holds both";
        self.refuse(path, format!("{} {cause}", path.display()))
    }

    pub fn open(&self, path: &Path) -> Outcome<Arc<SourceFile>> {
        self.check_within(path)?;
        match self.disk.read(&self.root, path) {
            Ok(Some(bytes)) => open(&Input { path: path.to_string_lossy().into(), bytes }),
            Ok(None) => self.refuse(path, format!("there is no file {}", path.display())),
            Err(cause) => self.refuse(path, cause),
        }
    }

    /// The folder above a pattern's first wildcard, and the rest of the pattern.
    fn pattern(&self, written: &str) -> Outcome<(PathBuf, Pattern)> {
        let spelled = written.trim().replace('\\', "/");
        let fixed = &spelled[..spelled.find('*').unwrap_or(spelled.len())];
        let (folder, rest) = spelled.split_at(fixed.rfind('/').map_or(0, |at| at + 1));
        // The star is Yarn's only wildcard.
        let mut rest = rest.split('*').map(Pattern::escape).collect::<Vec<_>>().join("*");
        if rest.is_empty() {
            rest += "**/*";
        }
        let pattern = Pattern::new(&rest.replace("**.", "**/*.")).map_err(|cause| {
            error(&mention(self.project, written), format!("this is no pattern: {}", cause.msg))
        })?;
        Ok((self.path(folder), pattern))
    }

    pub fn matching(&self, wanted: &[&str], unwanted: &[&str]) -> Outcome<BTreeSet<PathBuf>> {
        if wanted.len() + unwanted.len() > MOST_PATTERNS {
            return self.refuse(Path::new(""), format!("there are over {MOST_PATTERNS} patterns"));
        }
        let fits = |(folder, pattern): &(PathBuf, Pattern), path: &Path| {
            path.strip_prefix(folder).is_ok_and(|inner| pattern.matches_path_with(inner, MATCHING))
        };
        let unwanted: Vec<_> =
            unwanted.iter().map(|it| self.pattern(it)).collect::<Outcome<_>>()?;
        let (mut found, mut entries) = (BTreeSet::new(), 0);
        for written in wanted {
            let pattern = self.pattern(written)?;
            self.check_within(&pattern.0)?;
            let (is_deep, mut waiting) = (written.contains("**"), vec![(pattern.0.clone(), 0)]);
            let deepest = pattern.1.as_str().split('/').count();
            while let Some((path, depth)) = waiting.pop() {
                if unwanted.iter().any(|it| fits(it, &path)) {
                    continue;
                }
                let names = self.disk.list(&path);
                entries += names.len();
                if entries > MOST_ENTRIES {
                    let cause = format!("this searches more than {MOST_ENTRIES} files");
                    return Err(error(&mention(self.project, written), cause).into());
                } else if names.is_empty() && depth > 0 && fits(&pattern, &path) {
                    found.insert(path);
                } else if is_deep || depth < deepest {
                    let shown = names.iter().filter(|name| !name.starts_with('.'));
                    waiting.extend(shown.map(|name| (path.join(name), depth + 1)));
                }
            }
        }
        Ok(found)
    }
}

fn is_within(folder: &Path, path: &Path) -> bool {
    let is_name = |part| matches!(part, Component::Normal(_));
    path.strip_prefix(folder).is_ok_and(|inner| inner.components().all(is_name))
}
