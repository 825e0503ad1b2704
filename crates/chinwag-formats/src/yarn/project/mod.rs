//! Projects: which scripts belong together, their translations, and the game's functions.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use chinwag_syntax::{Diagnostic, Place, SourceFile, Span};

use super::model::{Membership, Version};
use super::types::Signature;
use super::{Outcome, error, warning};
use crate::Input;
use crate::report::open_text;
use files::Files;
use kinds::FileKind;
pub use strings::{Strings, Translation};
pub use surroundings::Surroundings;

pub mod editor;
mod files;
mod json;
mod kinds;
mod meta;
mod strays;
mod strings;
mod surroundings;
mod unity;

pub const EXTENSION: &str = "yarnproject";
const MOST_PROJECTS: usize = 500;

/// What one project file names.
#[derive(Default)]
struct Contents {
    version: Version,
    scripts: Vec<Arc<SourceFile>>,
    declarations: Option<Arc<SourceFile>>,
    language: Option<String>,
    strings: Vec<Strings>,
    functions: HashMap<String, Signature>,
}

impl Contents {
    fn is_base(&self, language: &str) -> bool {
        self.language.as_deref().unwrap_or("en").eq_ignore_ascii_case(language)
    }

    fn add_script(&mut self, files: &Files, path: &Path, at: &Place, log: &mut Vec<Diagnostic>) {
        match files.open(path, FileKind::Script, at, "its nodes are left out", log) {
            Ok(script) => self.scripts.extend(script),
            Err(error) => log.push(*error),
        }
    }

    fn add_strings(
        &mut self,
        files: &Files,
        language: &str,
        path: Option<PathBuf>,
        at: &Place,
        log: &mut Vec<Diagnostic>,
    ) -> Outcome<()> {
        if let Some(path) = path
            && let Some(file) = files.open(
                &path,
                FileKind::Strings,
                at,
                &format!("`{language}` is left out"),
                log,
            )?
        {
            self.strings.push(Strings::read(language, &file, log)?);
        }
        Ok(())
    }
}

pub struct Member {
    pub file: Arc<SourceFile>,
    pub projects: Membership,
    pub version: Version,
    /// Whether it is a project file, of whose Yarn text only the declarations count.
    pub only_declares: bool,
    /// Whether it is a `.yarn.txt` or `.json`, as in 0.9.
    pub has_old_name: bool,
    /// Whether Yarn Spinner 1 wrote its `.meta`.
    pub has_old_meta: bool,
}

impl Member {
    fn new(file: Arc<SourceFile>) -> Self {
        let (projects, version, only_declares, has_old_name, has_old_meta) = Default::default();
        Self { file, projects, version, only_declares, has_old_name, has_old_meta }
    }

    /// A script that is in no project.
    fn loose(file: Arc<SourceFile>, around: &Surroundings) -> Outcome<Self> {
        let path = file.path.to_lowercase();
        let has_old_name = !path.ends_with(".yarn");
        let has_old_meta = meta::is_old(&Files::around(&file, around));
        let file = if path.ends_with(".json") { editor::as_script(&file)? } else { file };
        Ok(Self { has_old_name, has_old_meta, ..Self::new(file) })
    }
}

/// All that is imported together. A script that several projects share is in it once.
#[derive(Default)]
pub struct Game {
    pub members: Vec<Member>,
    pub language: Option<String>,
    pub strings: Vec<Strings>,
    pub functions: HashMap<String, Signature>,
    /// A file under whose folder translations may lie that nothing names.
    beside: Option<Arc<SourceFile>>,
    /// By name and text, since one file may be reached by different paths.
    known: HashMap<(PathBuf, String), usize>,
}

pub fn gather(
    inputs: &[&Input],
    around: &Surroundings,
    log: &mut Vec<Diagnostic>,
) -> Outcome<Game> {
    let is_project = |input: &&Input| {
        Path::new(&input.path).extension().is_some_and(|it| it.eq_ignore_ascii_case(EXTENSION))
    };
    let (projects, loose): (Vec<&Input>, Vec<_>) = inputs.iter().copied().partition(is_project);
    let projects: Vec<_> = projects.into_iter().map(open_text).collect::<Outcome<_>>()?;
    if let Some(file) = projects.get(MOST_PROJECTS) {
        let cause = format!("there are more than {MOST_PROJECTS} projects");
        return Err(error(&Place::at_line(file, 1), cause).into());
    }
    let mut game = Game::default();
    let folders: Vec<_> = projects.iter().map(|file| Files::around(file, around)).collect();
    for (number, files) in folders.iter().enumerate() {
        let is_yarn = files.project.text.lines().any(|row| row.trim() == "---");
        let contents = if is_yarn { meta::read_project } else { json::read }(files, log)?;
        if contents.scripts.is_empty() && !log.iter().any(Diagnostic::is_error) {
            let tell = if projects.len() == 1 { error } else { warning };
            let place = mention(files.project, "sourceFiles");
            log.push(tell(&place, "this project's list of scripts matches no file"));
        }
        game.add(number, files.project, contents, log);
    }
    for input in loose {
        let opened = open_text(input);
        if opened.as_ref().is_ok_and(|file| game.known.contains_key(&identity(file))) {
            continue;
        } else if let Some(files) = folders.iter().find(|it| it.holds(&input.path)) {
            let cause = format!("{} is left out: it is no part of a project", input.path);
            log.push(warning(&mention(files.project, "sourceFiles"), cause));
        } else {
            match opened.and_then(|file| Member::loose(file, around)) {
                Ok(member) => game.members.push(member),
                Err(error) => log.push(*error),
            }
        }
    }
    let mut scripts = game.members.iter().map(|it| &it.file);
    let in_folder = scripts.find(|it| around.disk.folder_given(Path::new(&it.path)).is_some());
    game.beside = projects.first().or(in_folder).cloned();
    Ok(game)
}

fn identity(file: &SourceFile) -> (PathBuf, String) {
    (Path::new(&file.path).file_name().unwrap_or_default().into(), file.text.to_string())
}

impl Game {
    fn add(
        &mut self,
        number: usize,
        at: &Arc<SourceFile>,
        own: Contents,
        log: &mut Vec<Diagnostic>,
    ) {
        let scripts = own.scripts.into_iter().map(|file| (file, false));
        for (file, only_declares) in scripts.chain(own.declarations.map(|file| (file, true))) {
            let index = *self.known.entry(identity(&file)).or_insert(self.members.len());
            if index == self.members.len() {
                self.members.push(Member {
                    version: own.version,
                    only_declares,
                    ..Member::new(file)
                });
            }
            self.members[index].projects.0.insert(number);
        }
        let without_region = |tag: &str| tag.split(['-', '_']).next().map(str::to_lowercase);
        match (&self.language, own.language) {
            (Some(first), Some(own)) if without_region(first) != without_region(&own) => {
                let cause = format!("this project is in `{own}`, but is imported as `{first}`");
                let help = "an import has one language; import this project by itself";
                log.push(warning(&Place::at_line(at, 1), cause).with_help(help));
            }
            (None, language) => self.language = language,
            _ => {}
        }
        self.functions.extend(own.functions);
        own.strings.into_iter().for_each(|strings| self.add_strings(strings, log));
    }

    /// Yarn Spinner 1 keeps languages with each script.
    pub fn add_old_translations(
        &mut self,
        around: &Surroundings,
        log: &mut Vec<Diagnostic>,
    ) -> Outcome<()> {
        let old = self.members.iter().filter(|it| it.has_old_meta && it.version.is_old());
        for file in Vec::from_iter(old.map(|it| it.file.clone())) {
            let own = meta::read_script(&Files::around(&file, around), log)?;
            // Each script takes the language of its writer's computer, so only a translation tells.
            if !own.strings.is_empty() {
                self.add(0, &file, own, log);
            }
        }
        Ok(())
    }

    fn add_strings(&mut self, new: Strings, log: &mut Vec<Diagnostic>) {
        match self.strings.iter_mut().find(|it| it.language.eq_ignore_ascii_case(&new.language)) {
            Some(old) => new.texts.into_iter().for_each(|(id, text)| old.add(id, text, log)),
            None => self.strings.push(new),
        }
    }
}

/// Where a file first has these words, or else its start.
fn mention(file: &Arc<SourceFile>, words: &str) -> Place {
    let span = file.text.find(words).map(|at| Span::new(at, at + words.len()));
    Place::new(file, span.unwrap_or_default())
}

fn is_language(tag: &str) -> bool {
    let is_part =
        |it: &str| (1..9).contains(&it.len()) && it.bytes().all(|c| c.is_ascii_alphanumeric());
    tag.split(['-', '_']).all(is_part)
}
