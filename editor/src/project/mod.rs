//! The project as it is on disk, kept compiled.

mod editing;
mod folder;
mod history;
mod merge;
mod overwrites;
mod patch;
mod reorganising;
mod shown;
mod voice;

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::time::{Instant, SystemTime};

use chinwag_compiler::{HostUses, Settings, Symbol};
use chinwag_ide::graph::{Located, View};
use chinwag_ide::{Workspace, layout, module_of};
use chinwag_project::files::has_extension;
use chinwag_project::recordings::Playable;
use chinwag_project::{
    Failure, LOCALES, Reader, SCRIPT, SETTINGS_FILE, Statement, TEST, host_uses, statements_in,
};
use chinwag_syntax::Diagnostic;

pub use folder::Folder;
pub use history::Direction;
use history::History;
use overwrites::Overwrite;
use shown::Shown;
pub use shown::all_of;

use crate::api::{GraphReply, Position, Problem, ProjectInfo, Refusal, RefusalKind};

const MOST_PROBLEMS: usize = 1000;

/// Files that are read only when they are needed, each with its length and time.
pub type Stamps = BTreeMap<String, Option<(u64, SystemTime)>>;

/// All but the scripts.
#[derive(Default, PartialEq)]
pub struct Others {
    settings: Option<String>,
    layouts: BTreeMap<String, String>,
    pub translations: Stamps,
    pub tests: Stamps,
    spelling: Stamps,
    pub recordings: Playable,
    /// Of files that are left out.
    problems: Vec<Problem>,
}

pub struct OpenProject {
    pub folder: Folder,
    pub workspace: Workspace,
    pub others: Others,
    /// The `[verify]` table.
    pub stated: Vec<Statement>,
    pub settings_problems: Vec<Problem>,
    /// Goes up with any change.
    pub version: u32,
    history: History,
    overwrites: Vec<Overwrite>,
    shown: Shown,
    /// The names that renames have made up since it was opened.
    coined: HashMap<Symbol, Instant>,
}

pub fn is_script(file: &str) -> bool {
    has_extension(Path::new(file), SCRIPT)
}

impl Folder {
    pub fn problem(&self, diagnostic: &Diagnostic) -> Problem {
        let place = diagnostic.place.as_ref();
        Problem {
            is_error: diagnostic.is_error(),
            message: diagnostic.message.clone(),
            help: diagnostic.help.clone(),
            file: place.map(|place| self.name_of(Path::new(&place.file.path))),
            line: place.map_or(0, |place| place.line()),
        }
    }

    pub fn problems(&self, failure: &Failure) -> Vec<Problem> {
        failure.0.iter().map(|diagnostic| self.problem(diagnostic)).collect()
    }

    /// Every script's text, and the rest.
    fn survey(&self) -> (BTreeMap<String, String>, Others) {
        let (mut scripts, mut others) = (BTreeMap::new(), Others::default());
        for listed in self.list() {
            let file = match listed {
                Ok(file) => file,
                Err(why) => {
                    others.problems.push(self.problem(&Diagnostic::warning(None, why)));
                    continue;
                }
            };
            let path = Path::new(&file);
            let mut read = || {
                self.read(&file).unwrap_or_else(|failure| {
                    others.problems.extend(self.problems(&failure));
                    None
                })
            };
            let stamp = || {
                let metadata = self.root().join(&file).metadata().ok()?;
                Some((metadata.len(), metadata.modified().ok()?))
            };
            if is_script(&file) {
                scripts.extend(read().map(|text| (file, text)));
            } else if file == SETTINGS_FILE {
                others.settings = read();
            } else if file == layout::file_beside(&file) {
                // Other programs use that extension too.
                let text = self.read(&file).ok().flatten();
                others.layouts.extend(text.map(|text| (file, text)));
            } else if has_extension(path, TEST) {
                others.tests.insert(file.clone(), stamp());
            } else if has_extension(path, "po") && path.parent() == Some(Path::new(LOCALES)) {
                others.translations.insert(file.clone(), stamp());
            } else if chinwag_spelling::depends_on(path) {
                others.spelling.insert(file.clone(), stamp());
            } else {
                others.recordings.offer(file);
            }
        }
        (scripts, others)
    }
}

impl OpenProject {
    pub fn open(folder: Folder) -> Self {
        let mut project = Self {
            folder,
            workspace: Workspace::default(),
            others: Others::default(),
            stated: Vec::new(),
            settings_problems: Vec::new(),
            version: 0,
            history: History::default(),
            overwrites: Vec::new(),
            shown: Shown::default(),
            coined: HashMap::new(),
        };
        project.reopen();
        project
    }

    /// Reads and compiles everything anew.
    pub fn reopen(&mut self) {
        let scripts;
        (scripts, self.others) = self.folder.survey();
        let (settings, host) = self.read_settings();
        self.workspace = Workspace::over(self.folder.game.clone(), scripts, settings, host);
        self.shown.scripts_changed();
        self.version += 1;
    }

    /// Takes in whatever other programs have changed.
    pub fn sync(&mut self) {
        let (mut scripts, others) = self.folder.survey();
        self.await_refills(&mut scripts);
        scripts.iter().for_each(|(file, text)| self.notice_overwrite(file, text));
        let earlier = std::mem::replace(&mut self.others, others);
        self.version += u32::from(earlier != self.others);
        if earlier.settings != self.others.settings {
            let (settings, host) = self.read_settings();
            self.workspace.set_settings(settings, host);
            self.shown.scripts_changed();
        }
        let gone = self.workspace.files().filter(|file| !scripts.contains_key(*file));
        let gone: Vec<_> = gone.map(|file| (file.to_owned(), None)).collect();
        gone.iter().for_each(|(file, _)| self.notice_deletion(file, &scripts));
        self.take_in(scripts.into_iter().map(|(file, text)| (file, Some(text))).chain(gone));
    }

    fn take_in(&mut self, scripts: impl IntoIterator<Item = (String, Option<String>)>) {
        let before = self.workspace.revision();
        self.workspace.update(scripts);
        if self.workspace.revision() != before {
            self.shown.scripts_changed();
            self.review_overwrites();
            self.version += 1;
        }
    }

    /// Goes up when the scripts or settings change.
    pub fn revision(&self) -> u32 {
        self.shown.revision()
    }

    fn read_settings(&mut self) -> (Settings, HostUses) {
        let root = self.folder.root();
        let read = match self.others.settings {
            None => Ok(Default::default()),
            Some(_) => {
                Reader::default().settings(root).and_then(|it| Ok((it, statements_in(root)?)))
            }
        };
        let failure = read.as_ref().err();
        self.settings_problems = failure.map(|it| self.folder.problems(it)).unwrap_or_default();
        let settings;
        (settings, self.stated) = read.unwrap_or_default();
        (settings, host_uses(&self.stated))
    }

    /// Each language that has a PO file, and its path.
    pub fn translations(&self) -> Vec<(String, PathBuf)> {
        let named = |file: &String| {
            let path = self.folder.path(file).ok()?;
            Some((path.file_stem()?.to_str()?.to_owned(), path))
        };
        self.others.translations.keys().filter_map(named).collect()
    }

    pub fn info(&self) -> ProjectInfo {
        let own = self.settings_problems.iter().chain(&self.others.problems);
        let compiled = self.workspace.diagnostics();
        let of_severity = |is_error: bool| {
            let compiled = compiled.iter().filter(move |it| it.is_error() == is_error);
            let own = own.clone().filter(move |it| it.is_error == is_error);
            let count = own.clone().count() + compiled.clone().count();
            (count as u32, own.cloned().chain(compiled.map(|it| self.folder.problem(it))))
        };
        let ((errors, first), (warnings, then)) = (of_severity(true), of_severity(false));
        let story = self.workspace.linked().or(self.workspace.playable());
        let start = story.and_then(|story| {
            let linked = story.linked();
            let place =
                linked.find_place(story.default_start().or(story.modules().next())?).ok()?;
            Some(linked.location(place).module)
        });
        ProjectInfo {
            version: self.version,
            name: self.folder.name(),
            path: self.folder.opened().to_string_lossy().into_owned(),
            is_lone: self.folder.is_lone(),
            files: self.workspace.files().map(str::to_owned).collect(),
            start: (self.folder.start.clone().into_iter().chain(start))
                .find(|module| self.workspace.files().any(|file| module_of(file) == *module))
                .or_else(|| self.workspace.files().next().map(module_of)),
            language: self.workspace.settings().language.clone(),
            problems: first.chain(then).take(MOST_PROBLEMS).collect(),
            errors,
            warnings,
            overwritten: self.overwrites.iter().map(|it| it.told.clone()).collect(),
            undo: self.history.next(Direction::Undo).map(|step| step.label.to_owned()),
            redo: self.history.next(Direction::Redo).map(|step| step.label.to_owned()),
        }
    }

    /// `since` is the tag of a graph that the caller has.
    pub fn graph(&mut self, view: &View, since: Option<&str>) -> Result<GraphReply, Refusal> {
        let known = since.and_then(|tag| self.shown.tagged(view, tag));
        let gone = || Refusal::new(RefusalKind::Missing, "That module is no longer there.");
        let graph = self.shown.graph(&self.workspace, view).ok_or_else(gone)?;
        let layout = self.others.layouts.get(&layout::file_beside(&graph.file));
        let points = layout.map(|text| layout::read(text)).unwrap_or_default().into_iter();
        let positions = points.map(|(id, at)| (id, Position { x: at.x.into(), y: at.y.into() }));
        let (rest, patch) = known.map(|known| patch::between(&known, &graph)).unzip();
        Ok(GraphReply {
            revision: self.revision(),
            tag: self.shown.tag(),
            graph: rest.unwrap_or_else(|| (*graph).clone()),
            patch,
            positions: positions.collect(),
        })
    }

    pub fn locate_line(&self, view: Option<&View>, file: &str, line: u32) -> Option<Located> {
        let row = chinwag_syntax::Place::at_line(&self.workspace.script(file)?.source.file, line);
        self.workspace.locate_offset(view, file, row.span.start)
    }
}
