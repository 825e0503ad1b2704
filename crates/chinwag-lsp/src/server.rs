//! The open files, their projects, and what the editor has been told is wrong with them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use chinwag_ide::language::{TextLocation, TextPosition, TextProblem, TextRange};
use chinwag_project::SETTINGS_FILE;
use lsp_server::{Message, Notification};
use lsp_types::notification::{self, LogMessage, PublishDiagnostics};
use lsp_types::{
    Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, Location, LogMessageParams,
    MessageType, Position, PublishDiagnosticsParams, Range, Uri,
};
use serde::Deserialize;
use serde_json::Value;

use crate::buffer::{Buffer, Change};
use crate::spelling;
use crate::uri::{path_of, uri_of};
use crate::watched::{WatchedProject, project_of};

/// In one file.
const MOST_MISSPELLINGS: usize = 1000;

#[derive(Default)]
pub struct Server {
    pub outbox: Vec<Message>,
    /// Whether the editor can rename a file as a part of an edit.
    pub moves_files: bool,
    game: Option<PathBuf>,
    folders: Vec<PathBuf>,
    buffers: BTreeMap<PathBuf, Buffer>,
    /// The project of each buffer.
    homes: BTreeMap<PathBuf, PathBuf>,
    projects: BTreeMap<PathBuf, WatchedProject>,
    /// The buffers whose text their projects have yet to see.
    typed_in: BTreeSet<PathBuf>,
    to_read: BTreeSet<PathBuf>,
    published: BTreeMap<PathBuf, Vec<Diagnostic>>,
}

impl Server {
    pub fn new(game: Option<PathBuf>) -> Self {
        Self { game, ..Self::default() }
    }

    pub fn add_folders(&mut self, folders: &Value) {
        folders.as_array().into_iter().flatten().for_each(|folder| self.add_folder(&folder["uri"]));
    }

    pub fn add_folder(&mut self, uri: &Value) {
        self.folders.extend(uri.as_str().and_then(path_of));
    }

    pub fn tell<N: notification::Notification>(&mut self, params: N::Params) {
        self.outbox.push(Notification::new(N::METHOD.into(), params).into());
    }

    pub fn notice(&mut self, Notification { method, params }: Notification) {
        if self.follow(&method, &params).is_none() {
            let message =
                format!("`{method}` was ignored: it names no open file, or is incomplete");
            self.tell::<LogMessage>(LogMessageParams { typ: MessageType::WARNING, message });
        }
    }

    /// Reads only the fields that it needs, so that an editor which omits others is still served.
    fn follow(&mut self, method: &str, params: &Value) -> Option<()> {
        let document = &params["textDocument"];
        let (uri, version) =
            (document["uri"].as_str(), i32::deserialize(&document["version"]).unwrap_or(0));
        let path = uri.and_then(path_of);
        match method {
            "textDocument/didOpen" => {
                let (path, text) = (path?, document["text"].as_str()?.to_owned());
                let uri = uri?.parse().unwrap_or_else(|_| uri_of(&path));
                self.buffers.insert(path.clone(), Buffer { uri, version, text });
                self.find_home(&path);
                self.to_read.extend(self.homes.get(&path).cloned());
                self.typed_in.insert(path);
            }
            "textDocument/didChange" => {
                let changes = Vec::<Change>::deserialize(&params["contentChanges"]).ok()?;
                let buffer = self.buffers.get_mut(path.as_ref()?)?;
                changes.into_iter().for_each(|change| buffer.apply(change));
                buffer.version = version;
                self.typed_in.extend(path);
            }
            "textDocument/didClose" => {
                self.buffers.remove(path.as_ref()?)?;
                self.to_read.extend(self.homes.remove(&path?));
            }
            "workspace/didChangeWorkspaceFolders" => self.add_folders(&params["event"]["added"]),
            _ => {}
        }
        Some(())
    }

    fn find_home(&mut self, script: &Path) {
        let home = project_of(script, &self.folders);
        if !self.projects.contains_key(&home) {
            self.projects
                .insert(home.clone(), WatchedProject::new(home.clone(), self.game.as_deref()));
        }
        let earlier = self.homes.insert(script.to_owned(), home.clone());
        if earlier.as_ref() != Some(&home) {
            self.to_read.extend(earlier.into_iter().chain([home]));
        }
    }

    /// Compiles what has changed in the editor or on disk, and publishes what is now wrong.
    pub fn catch_up(&mut self) {
        let changed = self.projects.values().filter(|project| project.has_changed());
        self.to_read.extend(changed.map(|project| project.path.clone()));
        if self.to_read.is_empty() && self.typed_in.is_empty() {
            return;
        }
        if !self.to_read.is_empty() {
            // A settings file may have come or gone.
            Vec::from_iter(self.buffers.keys().cloned()).iter().for_each(|it| self.find_home(it));
            self.projects.retain(|path, _| self.homes.values().any(|home| home == path));
        }
        let (to_read, typed_in) =
            (std::mem::take(&mut self.to_read), std::mem::take(&mut self.typed_in));
        for (home, project) in &mut self.projects {
            let is_read = to_read.contains(home);
            let buffers = self.buffers.iter().filter(|(path, _)| {
                self.homes.get(*path) == Some(home) && (is_read || typed_in.contains(*path))
            });
            let texts =
                buffers.filter_map(|(path, it)| Some((project.file(path)?, it.text.clone())));
            let texts: Vec<_> = texts.collect();
            if is_read {
                project.read(texts);
            } else {
                project.workspace.update(texts.into_iter().map(|(file, text)| (file, Some(text))));
            }
            project.spelling.follow(&project.workspace);
        }
        self.publish(typed_in);
    }

    /// Tells of the files whose problems differ, and of those in `due` in any case.
    fn publish(&mut self, mut due: BTreeSet<PathBuf>) {
        let mut found: BTreeMap<PathBuf, Vec<Diagnostic>> = BTreeMap::new();
        for (home, project) in &self.projects {
            let first_open = self.homes.iter().find(|it| it.1 == home).map(|it| it.0.clone());
            for diagnostic in project.troubles.iter().chain(project.workspace.diagnostics()) {
                let path = diagnostic.place.as_ref().map(|at| project.folder().join(&at.file.path));
                let path = path.or(first_open.clone()).unwrap_or(home.join(SETTINGS_FILE));
                let problem = self.problem(project, &path, TextProblem::of(diagnostic));
                let known = found.entry(path).or_default();
                // A game's problem is also one of each of its mods.
                if self.projects.len() == 1 || !known.contains(&problem) {
                    known.push(problem);
                }
            }
        }
        for path in self.buffers.keys() {
            let mut misspelt = self.misspellings(path).unwrap_or_default();
            if !misspelt.is_empty() {
                found.entry(path.clone()).or_default().append(&mut misspelt);
            }
        }
        let paths = found.keys().chain(self.published.keys());
        due.extend(paths.filter(|&path| found.get(path) != self.published.get(path)).cloned());
        for path in due {
            self.tell::<PublishDiagnostics>(PublishDiagnosticsParams {
                uri: self.uri(&path),
                diagnostics: found.get(&path).cloned().unwrap_or_default(),
                version: self.buffers.get(&path).map(|buffer| buffer.version),
            });
        }
        self.published = found;
    }

    fn misspellings(&self, path: &Path) -> Option<Vec<Diagnostic>> {
        let (_, project) = self.open(path)?;
        let source = project.workspace.script(&project.file(path)?)?.source;
        let found = project.spelling.misspellings(source);
        let placed = found.iter().take(MOST_MISSPELLINGS).map(|it| {
            spelling::diagnostic(it, self.range(path, TextRange::of(&source.file, it.span)))
        });
        Some(placed.collect())
    }

    /// Reads an open file's project again, at the next chance.
    pub fn read_again(&mut self, path: &Path) {
        self.to_read.extend(self.homes.get(path).cloned());
    }

    fn problem(&self, project: &WatchedProject, path: &Path, problem: TextProblem) -> Diagnostic {
        let TextProblem { range, is_error, message, help, related } = problem;
        let related = related.into_iter().map(|(at, message)| DiagnosticRelatedInformation {
            location: self.location(project, &at),
            message,
        });
        Diagnostic {
            range: self.range(path, range),
            severity: Some(if is_error {
                DiagnosticSeverity::ERROR
            } else {
                DiagnosticSeverity::WARNING
            }),
            source: Some("chinwag".into()),
            message: Vec::from_iter([message].into_iter().chain(help)).join("\n"),
            related_information: Some(related.collect()),
            ..Diagnostic::default()
        }
    }

    pub fn open(&self, path: &Path) -> Option<(&Buffer, &WatchedProject)> {
        self.buffers.get(path).zip(self.projects.get(self.homes.get(path)?))
    }

    pub fn uri(&self, path: &Path) -> Uri {
        self.buffers.get(path).map_or_else(|| uri_of(path), |buffer| buffer.uri.clone())
    }

    pub fn range(&self, path: &Path, range: TextRange) -> Range {
        let position = |at: TextPosition| {
            let at = self.buffers.get(path).map_or(at, |buffer| buffer.outward(at));
            Position::new(at.line, at.character)
        };
        Range::new(position(range.start), position(range.end))
    }

    pub fn location(&self, project: &WatchedProject, at: &TextLocation) -> Location {
        let path = project.folder().join(&at.file);
        Location::new(self.uri(&path), self.range(&path, at.range))
    }
}
