//! Joins a main file and all that it includes.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use chinwag_syntax::{SourceFile, composed};

use super::faults::{Faults, Outcome, fail};
use super::parse;
use super::tree::{Flow, Form, Item};
use crate::disk::{in_any_case, is_within, tidy};
use crate::ink::model::{At, File, FileId, Kind};
use crate::report::open_text;
use crate::{Disk, Format, Input, MAX_FILE_BYTES};

const DEEPEST_INCLUDE: usize = 32;
const MOST_INCLUDES: usize = 5_000;

/// The root, and then the other flows in the order of their files and lines.
pub fn gather(
    main: Arc<SourceFile>,
    disk: &dyn Disk,
    files: &mut Vec<File>,
    faults: &mut Faults,
) -> Vec<Flow> {
    let path = tidy(&main.path);
    let folder = path.parent().unwrap_or(&path).to_owned();
    let mut loader = Loader {
        root: disk.folder_given(Path::new(&main.path)).map_or(folder.clone(), tidy),
        folder,
        disk,
        files,
        faults,
        known: HashMap::new(),
        modules: HashSet::new(),
        open: Vec::new(),
        flows: Vec::new(),
        includes: 0,
        bytes: main.text.len(),
    };
    let file = loader.add(path, 1, main);
    let root = Flow { at: At { file, line: 1 }, body: loader.load(file), ..Flow::default() };
    loader.flows.sort_by_key(|it| it.at.file);
    std::iter::once(root).chain(loader.flows).collect()
}

struct Loader<'a> {
    disk: &'a dyn Disk,
    files: &'a mut Vec<File>,
    faults: &'a mut Faults,
    /// The main file's folder, where every include's path starts.
    folder: PathBuf,
    /// The folder that was given. Only `.ink` files are read outside it.
    root: PathBuf,
    known: HashMap<PathBuf, FileId>,
    modules: HashSet<String>,
    open: Vec<FileId>,
    flows: Vec<Flow>,
    includes: usize,
    bytes: usize,
}

impl Loader<'_> {
    /// The module is named by the last `depth` parts of the path, wherever the story is kept.
    fn add(&mut self, path: PathBuf, depth: usize, source: Arc<SourceFile>) -> FileId {
        let stem = path.with_extension("");
        let parts = Vec::from_iter(names_in(&stem));
        let mut module =
            composed(&parts[parts.len().saturating_sub(depth)..].join("/")).into_owned();
        while !self.modules.insert(module.to_lowercase()) {
            module += &format!("_{}", self.files.len());
        }
        self.known.insert(path, self.files.len());
        self.files.push(File { source, module });
        self.files.len() - 1
    }

    /// Keeps the file's knots, and gives what stands above them.
    fn load(&mut self, file: FileId) -> Vec<Item> {
        let parsed = parse::script(file, &self.files[file].source.text, self.faults);
        let Some((top, flows)) = self.faults.note(parsed) else { return Vec::new() };
        self.flows.extend(flows);
        self.open.push(file);
        let mut joined = Vec::new();
        for item in top {
            let Form::Include(written) = &item.form else {
                joined.push(item);
                continue;
            };
            let found = self.find(written, item.at);
            let inner = self.faults.note(found).flatten().map(|it| self.load(it));
            match inner.unwrap_or_default() {
                comments if comments.iter().all(Item::is_comment) => joined.extend(comments),
                inner => joined.push(Item { at: item.at, form: Form::Included(inner) }),
            }
            joined.push(Item::plain(item.at, Kind::Newline));
        }
        self.open.pop();
        joined
    }

    /// None if it is not to be read, for a cause that has been told.
    fn find(&mut self, written: &str, at: At) -> Outcome<Option<FileId>> {
        if self.includes > MOST_INCLUDES || self.bytes > MAX_FILE_BYTES || self.faults.is_full() {
            return Ok(None);
        }
        self.includes += 1;
        if self.includes > MOST_INCLUDES {
            return fail(at, format!("the story includes more than {MOST_INCLUDES} files"));
        } else if self.open.len() > DEEPEST_INCLUDE {
            return fail(at, format!("includes are nested more than {DEEPEST_INCLUDE} deep here"));
        }
        let Some(file) = self.file(written, at)? else { return Ok(None) };
        self.bytes += self.files[file].source.text.len();
        if self.open.contains(&file) {
            fail(at, format!("`{written}` is included within itself"))
        } else if self.bytes > MAX_FILE_BYTES {
            fail(at, format!("the story's files come to more than {} MiB", MAX_FILE_BYTES >> 20))
        } else {
            Ok(Some(file))
        }
    }

    fn file(&mut self, written: &str, at: At) -> Outcome<Option<FileId>> {
        let way = tidy(written.replace('\\', "/"));
        let mut path = tidy(self.folder.join(&way));
        if way.has_root() {
            let help = "write its path from the main file's folder";
            return fail(at, format!("`{written}` is a path on one computer; {help}"));
        }
        let root = self.reach(&path, way.iter().count());
        let Some(root) = root else {
            let help = "only .ink files are included from there";
            return fail(at, format!("`{written}` is outside the folder that is imported; {help}"));
        };
        let read = |path: &Path| self.disk.read(&root, path);
        let mut bytes = read(&path);
        if !matches!(bytes, Ok(Some(_)))
            && let Some(stored) = in_any_case(self.disk, &root, &path)
        {
            (bytes, path) = (read(&stored), stored);
        } else if !matches!(bytes, Ok(Some(_))) {
            bytes = Ok(None);
        }
        if let Some(&file) = self.known.get(&path) {
            return Ok(Some(file));
        }
        let Some(bytes) = bytes.or_else(|cause| fail(at, cause))? else {
            let help = "an include's path starts from the main file's folder";
            return fail(at, format!("there is no file `{written}` to include; {help}"));
        };
        let source = open_text(&Input { path: path.to_string_lossy().into(), bytes });
        let source = source.map_err(|it| self.faults.unopened.push(*it)).ok();
        Ok(source.map(|it| self.add(path, names_in(&way).count(), it)))
    }

    /// The nearest folder that holds both the root and a path. A stranger's story could otherwise
    /// have any file of this computer read as its prose, so outside the root it must be a script.
    fn reach(&self, path: &Path, most_steps: usize) -> Option<PathBuf> {
        let is_script = Format::named_by(path) == Some(Format::Ink);
        let above = |folder: &PathBuf| is_script.then(|| tidy(folder.join("..")));
        let folders = std::iter::successors(Some(self.root.clone()), above);
        folders.take(most_steps + 1).find(|folder| is_within(folder, path))
    }
}

fn names_in(path: &Path) -> impl Iterator<Item = Cow<'_, str>> {
    let names = path.components().filter(|it| matches!(it, Component::Normal(_)));
    names.map(|it| it.as_os_str().to_string_lossy())
}
