//! The files that a project names, by paths and patterns from its own folder.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use chinwag_syntax::{Diagnostic, Place, SourceFile};
use glob::{MatchOptions, Pattern};

use super::kinds::FileKind;
use super::mention;
use super::surroundings::{Marks, Surroundings};
use crate::Input;
use crate::disk::{in_any_case, is_within, tidy};
use crate::report::open_text;
use crate::yarn::{Outcome, error, warning};

const MOST_ENTRIES: usize = 500_000;
const MOST_PATTERNS: usize = 10_000;
const MOST_FOLDERS_UP: usize = 32;
const MATCHING: MatchOptions = MatchOptions {
    case_sensitive: false,
    require_literal_separator: true,
    require_literal_leading_dot: false,
};

pub struct Files<'a> {
    pub project: &'a Arc<SourceFile>,
    pub around: &'a Surroundings<'a>,
    folder: PathBuf,
    /// What the user gave. Outside this folder, only Yarn's kinds of file are read.
    root: PathBuf,
}

impl<'a> Files<'a> {
    pub fn around(project: &'a Arc<SourceFile>, around: &'a Surroundings<'a>) -> Self {
        let path = Path::new(&project.path);
        let folder = tidy(path.parent().unwrap_or(path));
        let root = around.disk.folder_given(path).map_or(folder.clone(), tidy);
        Self { project, around, folder, root }
    }

    pub fn holds(&self, path: &str) -> bool {
        is_within(&self.root, &tidy(path))
    }

    /// The project's folder and those above it, each as the start of a path.
    pub fn upwards() -> impl Iterator<Item = String> {
        (0..=MOST_FOLDERS_UP).map(|steps| "../".repeat(steps))
    }

    /// The folder that no path may leave, and what that is.
    fn limit(&self) -> Option<(PathBuf, &'static str)> {
        let nearest = |test: fn(Marks) -> bool| {
            Self::upwards().map(|up| self.path(&up)).find(|it| test(self.around.marks(it)))
        };
        // A repository may be only a part of a game's assets, so it comes second.
        let unity = nearest(|it| it.is_unity_project).map(|it| (it, "Unity project"));
        unity.or_else(|| Some((nearest(|it| it.is_repository)?, "repository")))
    }

    /// What a path leaves, if it goes too far.
    pub fn oversteps(&self, path: &Path) -> Option<&'static str> {
        let (limit, name) = (!is_within(&self.root, path)).then(|| self.limit())??;
        (!is_within(&limit, path)).then_some(name)
    }

    /// Whether a path or pattern may be followed. If not, it warns of the `loss`.
    pub fn allows(&self, written: &str, loss: &str, log: &mut Vec<Diagnostic>) -> bool {
        let spelled = self.spelled(written);
        let has_drive =
            matches!(spelled.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic());
        let fixed = spelled.split('*').next().unwrap_or_default();
        let fault = if spelled.starts_with('/') || has_drive {
            "is an absolute path".to_owned()
        } else if let Some(limit) = self.oversteps(&self.path(fixed)) {
            format!("leads out of the {limit}")
        } else {
            return true;
        };
        let place = mention(self.project, &written.replace('\\', "\\\\"));
        let help =
            "move the files into the game's folders, and give the path from this project file";
        log.push(warning(&place, format!("`{written}` {fault}, so {loss}")).with_help(help));
        false
    }

    pub fn path(&self, written: &str) -> PathBuf {
        tidy(self.folder.join(self.spelled(written)))
    }

    /// A root such as `${UnityProjectRoot}` or `res://` is the nearest folder that holds what follows it.
    fn spelled(&self, written: &str) -> String {
        let spelled = written.trim().replace('\\', "/");
        let rooted = spelled.strip_prefix("${").and_then(|it| it.split_once("}/"));
        let found = rooted.map(|it| it.1).or(spelled.strip_prefix("res://")).and_then(|rest| {
            let first = rest.split('/').next()?;
            let holds =
                |up: &String| self.around.disk.list(&self.path(up)).iter().any(|it| it == first);
            Some(Self::upwards().find(holds)? + rest)
        });
        found.unwrap_or(spelled)
    }

    fn refuse<T>(&self, path: &Path, cause: String) -> Outcome<T> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        Err(error(&mention(self.project, &name), cause).into())
    }

    fn read(&self, path: &Path) -> Outcome<Option<Input>> {
        let root = match is_within(&self.root, path) {
            true => self.root.clone(),
            false => self.limit().map_or_else(|| path.parent().unwrap_or(path).into(), |it| it.0),
        };
        let bytes = self.around.disk.read(&root, path).or_else(|cause| self.refuse(path, cause))?;
        Ok(bytes.map(|bytes| Input { path: path.to_string_lossy().into(), bytes }))
    }

    /// Every CSV in the folder that the user gave, of those that are text.
    pub fn sheets(mut self) -> impl Iterator<Item = Arc<SourceFile>> + use<'a> {
        self.folder.clone_from(&self.root);
        let paths = self.matching(&["**/*.csv"], &[]).unwrap_or_default();
        paths.into_iter().filter_map(move |path| open_text(&self.read(&path).ok()??).ok())
    }

    /// The `.meta` of a file, if it has one.
    pub fn open_meta(&self, asset: &Path) -> Outcome<Option<Arc<SourceFile>>> {
        let path = tidy(format!("{}.meta", asset.display()));
        self.read(&path)?.as_ref().map(open_text).transpose()
    }

    /// Tells, at the place that names it, if the file is outside, or of the `loss` if it is missing.
    pub fn open(
        &self,
        path: &Path,
        kind: FileKind,
        place: &Place,
        loss: &str,
        log: &mut Vec<Diagnostic>,
    ) -> Outcome<Option<Arc<SourceFile>>> {
        let (is_outside, shown) = (!is_within(&self.root, path), path.display());
        // A project may come from anyone, and must not bring a private file's words into a log.
        let misfit = || {
            let cause =
                format!("{shown} is outside the project's folder, and is no {}", kind.name());
            let help = "if it should be one, move it into that folder to see what is wrong";
            Box::new(error(place, cause).with_help(help))
        };
        if is_outside && !kind.fits_name(path) {
            return Err(misfit());
        }
        let Some(input) = self.read(path)? else {
            if let Some(stored) =
                in_any_case(self.around.disk, &self.root, path).filter(|it| it != path)
            {
                return self.open(&stored, kind, place, loss, log);
            }
            log.push(warning(place, format!("there is no file {shown}, so {loss}")));
            return Ok(None);
        };
        if !is_outside {
            return open_text(&input).map(Some);
        }
        let file = open_text(&input).ok().filter(|file| kind.fits_text(file)).ok_or_else(misfit)?;
        log.push(warning(place, format!("{shown} is read, from outside the project's folder")));
        Ok(Some(file))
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
                let names = self.around.disk.list(&path);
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
