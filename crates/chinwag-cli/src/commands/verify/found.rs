//! The tests that a search leaves behind. Each is signed, so that a person's file is never replaced.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use chinwag::view::fingerprint;
use chinwag_project::files::{path_within, read_text, write_file};
use chinwag_project::{Statement, TEST, tests_under};

use crate::report::{Failure, printable};

/// It is hidden, so that its tests are not among the project's own.
const OWN_FOLDER: &str = ".chinwag/found";
const SIGNATURE: &str = "// Written by `chinwag verify`, which may replace it until it is edited: ";
/// In characters.
const LONGEST_NAME: usize = 50;

pub struct Found {
    pub folder: PathBuf,
    is_default: bool,
    written: HashSet<PathBuf>,
}

impl Found {
    pub fn new(project: &Path, flag: Option<&Path>, stated: &[Statement]) -> Result<Self, Failure> {
        let stated = stated.iter().find(|statement| statement.key == "output");
        let folder = match (flag, stated, project.file_name()) {
            (Some(folder), ..) => folder.to_owned(),
            (_, Some(stated), _) => path_within(project, &stated.text)
                .map_err(|_| stated.error("`output` must name a folder within the project"))?,
            (.., Some(name)) if !project.is_dir() => project.with_file_name(OWN_FOLDER).join(name),
            _ => project.join(OWN_FOLDER),
        };
        let folder = folder.strip_prefix(".").map_or(folder.clone(), Path::to_owned);
        Ok(Self { folder, is_default: flag.is_none() && stated.is_none(), written: HashSet::new() })
    }

    /// Writes a test under a name made of `title`, with `about` as its opening comment.
    pub fn write(&mut self, title: &str, about: &str, test: &str) -> Result<PathBuf, Failure> {
        let title = title.to_lowercase();
        let words = title.split(|letter: char| !letter.is_alphanumeric());
        let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
        let stem: String = words.join("-").chars().take(LONGEST_NAME).collect();
        let named = |count| match count {
            1 => self.folder.join(format!("{stem}.{TEST}")),
            _ => self.folder.join(format!("{stem}-{count}.{TEST}")),
        };
        let is_free = |path: &PathBuf| {
            !self.written.contains(path) && (path.symlink_metadata().is_err() || is_signed(path))
        };
        let path = (1_u64..).map(named).find(is_free).expect("a folder's files are finite");
        let body = format!("// {}\n\n{test}", printable(about));
        write_file(&path, signature_of(&body) + &body)?;
        self.written.insert(path.clone());
        Ok(path)
    }

    /// Deletes what earlier searches left in the default folder. Any other is the user's to tidy.
    pub fn remove_stale(&self) {
        if self.is_default && self.folder.is_dir() {
            let earlier = tests_under(&self.folder, 1).unwrap_or_default();
            let stale = earlier.iter().filter(|it| !self.written.contains(*it) && is_signed(it));
            // One that cannot be deleted does no harm.
            stale.for_each(|path| _ = fs::remove_file(path));
        }
    }
}

fn signature_of(body: &str) -> String {
    format!("{SIGNATURE}{:08x}\n", fingerprint(body))
}

fn is_signed(path: &Path) -> bool {
    let is_whole = |text: &str| {
        text.split_once('\n').is_some_and(|(_, body)| text.starts_with(&signature_of(body)))
    };
    !path.is_symlink() && read_text(path).is_ok_and(|file| is_whole(&file.text))
}
