//! The files that a project names, by paths and patterns from its own folder.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use chinwag_syntax::{Diagnostic, Place, SourceFile};
use glob::{MatchOptions, Pattern};

use super::mention;
use crate::yarn::{Outcome, error, open, warning};
use crate::{Disk, Input};

const MOST_ENTRIES: usize = 500_000;
const MOST_PATTERNS: usize = 10_000;
const MOST_FOLDERS_UP: usize = 32;
const MATCHING: MatchOptions = MatchOptions {
    case_sensitive: false,
    require_literal_separator: true,
    require_literal_leading_dot: false,
};

/// The path without `.`, and with each `..` taken back where it can be.
fn tidy(path: impl AsRef<Path>) -> PathBuf {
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
    /// Outside this folder, only Yarn's kinds of file are read.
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

    /// The project's folder and those above it, each as the start of a path.
    pub fn upwards() -> impl Iterator<Item = String> {
        (0..=MOST_FOLDERS_UP).map(|steps| "../".repeat(steps))
    }

    pub fn names_in(&self, folder: &str) -> Vec<String> {
        self.disk.list(&self.path(folder))
    }

    /// Whether a file is, by its name, a script, strings or definitions.
    pub fn is_of_yarn(path: &Path) -> bool {
        let name = path.to_string_lossy().to_lowercase();
        [".yarn", ".yarnproject", ".csv", ".json"].iter().any(|end| name.ends_with(end))
    }

    pub fn path(&self, written: &str) -> PathBuf {
        tidy(self.folder.join(self.spelled(written)))
    }

    /// A root such as `${UnityProjectRoot}` is the nearest folder that holds what follows it.
    fn spelled(&self, written: &str) -> String {
        let spelled = written.trim().replace('\\', "/");
        let rooted = spelled.strip_prefix("${").and_then(|it| it.split_once("}/"));
        let found = rooted.and_then(|(_, rest)| {
            let first = rest.split('/').next()?;
            let holds = |up: &String| self.names_in(up).iter().any(|it| it == first);
            Some(Self::upwards().find(holds)? + rest)
        });
        found.unwrap_or(spelled)
    }

    fn refuse<T>(&self, path: &Path, cause: String) -> Outcome<T> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        Err(error(&mention(self.project, &name), cause).into())
    }

    pub fn open_if_there(&self, path: &Path) -> Outcome<Option<Arc<SourceFile>>> {
        let is_meta = path.extension().is_some_and(|it| it == "meta");
        let root = if is_within(&self.root, path) {
            &self.root
        } else if is_meta || Self::is_of_yarn(path) {
            path.parent().unwrap_or(path)
        } else {
            let cause = "is outside the project's folder, and is no .yarn, .csv or .json file";
            return self.refuse(path, format!("{} {cause}", path.display()));
        };
        let input = |bytes| Input { path: path.to_string_lossy().into(), bytes };
        let bytes = self.disk.read(root, path).or_else(|cause| self.refuse(path, cause))?;
        bytes.map(|bytes| open(&input(bytes))).transpose()
    }

    /// If the file is missing, it warns of the `loss` at the place that names it.
    pub fn open(
        &self,
        path: &Path,
        place: &Place,
        loss: &str,
        log: &mut Vec<Diagnostic>,
    ) -> Outcome<Option<Arc<SourceFile>>> {
        let file = self.open_if_there(path)?;
        if file.is_none() {
            log.push(warning(place, format!("there is no file {}, so {loss}", path.display())));
        }
        Ok(file)
    }

    /// The folder above a pattern's first wildcard, and the rest of the pattern.
    fn pattern(&self, written: &str) -> Outcome<(PathBuf, Pattern)> {
        let spelled = self.spelled(written);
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
