//! Imports other dialogue formats as Chinwag scripts.
//!
//! Each format has a folder here, and all of them write through `writer`.

use std::collections::HashMap;
use std::path::Path;

use chinwag_compiler::Settings;
use chinwag_syntax::{Diagnostic, Source, composed};

mod adonthell;
mod cast;
mod circles;
mod d3;
mod disk;
mod ink;
mod monogame;
mod project;
mod report;
mod scan;
mod starts;
pub mod strife;
mod tokens;
mod writer;
mod yack;
mod yarn;

pub use disk::Disk;
use report::refusal;
pub use yarn::{Saliency, Version as YarnVersion};

/// A foreign file.
#[derive(Clone, Debug)]
pub struct Input {
    /// The path as messages should name it.
    pub path: String,
    pub bytes: Vec<u8>,
}

impl Input {
    /// The name of the module that this file becomes.
    pub fn module(&self) -> String {
        let stem = Path::new(&self.path).file_stem().and_then(|stem| stem.to_str());
        composed(stem.unwrap_or(&self.path)).into_owned()
    }

    /// The paths of the other files that this one uses, and that must be imported with it.
    pub fn references(&self) -> Vec<String> {
        match Format::of(&self.path, &self.bytes) {
            Some(Format::Adonthell) if self.bytes.len() <= MAX_FILE_BYTES => {
                adonthell::references(self)
            }
            _ => Vec::new(),
        }
    }
}

/// A project made from foreign files. It is whole only if no diagnostic is an error.
#[derive(Debug, Default)]
pub struct Imported {
    /// The scripts, each with a map from its lines to those of the foreign file.
    pub sources: Vec<Source>,
    /// The project's other files, such as the editor's layout: relative path, then text.
    pub files: Vec<(String, String)>,
    /// What `chinwag.toml` says, if that is among the files.
    pub settings: Settings,
    /// The places at which the game starts talks, as far as the files tell.
    pub talks: Vec<String>,
    /// What else `verify` should be told: each key of the `[verify]` table, with its value.
    pub stated: Vec<(&'static str, &'static str)>,
    pub diagnostics: Vec<Diagnostic>,
}

impl Imported {
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }
}

/// A format that can be imported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Yack,
    Adonthell,
    Strife,
    DialogTree,
    MonoGame,
    Yarn,
    Ink,
}

impl Format {
    pub const ALL: [Format; 7] = [
        Format::Yack,
        Format::Adonthell,
        Format::DialogTree,
        Format::MonoGame,
        Format::Yarn,
        Format::Ink,
        Format::Strife,
    ];

    /// The format that a file's extension names, in any letter case.
    pub fn named_by(path: &Path) -> Option<Format> {
        let extension = path.extension()?;
        let named = |format: &Format| extension.eq_ignore_ascii_case(format.extension());
        Self::ALL.into_iter().find(named).or(yarn::is_named(path).then_some(Format::Yarn))
    }

    /// The format of a file, by its extension, or else by how it opens.
    pub fn of(path: &str, bytes: &[u8]) -> Option<Format> {
        Self::named_by(Path::new(path))
            .map(|named| match named {
                Format::MonoGame if ink::is_compiled(bytes) => Format::Ink,
                Format::MonoGame if yarn::resembles_json(bytes) => Format::Yarn,
                _ => named,
            })
            .or_else(|| {
                if bytes.starts_with(d3::SIGNATURE) {
                    return Some(Format::DialogTree);
                }
                let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
                let is_adonthell = bytes.trim_ascii_start().starts_with(b"# Adonthell Dialogue");
                is_adonthell.then_some(Format::Adonthell)
            })
            .or_else(|| strife::is_meant(path, bytes).then_some(Format::Strife))
    }

    pub fn extension(self) -> &'static str {
        match self {
            Format::Yack => "yack",
            Format::Adonthell => "adlg",
            Format::Strife => "usdf",
            Format::DialogTree => "d3",
            Format::MonoGame => "json",
            Format::Yarn => "yarn",
            Format::Ink => "ink",
        }
    }

    /// For a format whose extension other files have too, a test of how a file opens.
    pub fn telltale(self) -> Option<fn(&[u8]) -> bool> {
        (self == Format::MonoGame)
            .then_some(|it| monogame::resembles(it) || yarn::resembles_json(it))
    }

    /// An importer gets all its files at once, since what they share must be declared alike.
    fn import(self, inputs: &[&Input], options: &Options, disk: &dyn Disk, project: &mut Imported) {
        match self {
            Format::Yack => yack::import(inputs, project),
            Format::Adonthell => adonthell::import(inputs, project),
            Format::Strife => strife::import(inputs, options, disk, project),
            Format::DialogTree => d3::import(inputs, project),
            Format::MonoGame => monogame::import(inputs, project),
            Format::Yarn => yarn::import(inputs, options, disk, project),
            Format::Ink => ink::import(inputs, disk, project),
        }
    }
}

/// The largest file that is imported: far above any real dialogue.
pub const MAX_FILE_BYTES: usize = 64 << 20;

/// The largest file of this kind that is imported, by its path and its first bytes.
pub fn size_limit(path: &str, head: &[u8]) -> usize {
    if strife::is_archive(path, head) { strife::MAX_ARCHIVE_BYTES } else { MAX_FILE_BYTES }
}

/// What the user may choose about an import.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// The rules for every Strife script, instead of those of its own dialect.
    pub strife_rules: Option<strife::model::Rules>,
    /// The strategy that a Yarn game sets in its own code.
    pub yarn_saliency: Saliency,
    /// The version of every Yarn script, instead of the one that its files suggest.
    pub yarn_version: Option<YarnVersion>,
}

/// Imports files as one project, with a module for each.
pub fn import(inputs: &[Input]) -> Imported {
    import_with(inputs, &Options::default())
}

/// As [`import`], with options. Includes are found among the inputs.
pub fn import_with(inputs: &[Input], options: &Options) -> Imported {
    import_from(inputs, options, &inputs)
}

/// As [`import_with`], but includes are found on `disk`.
pub fn import_from(inputs: &[Input], options: &Options, disk: &dyn Disk) -> Imported {
    let mut project = Imported::default();
    let mut modules = HashMap::new();
    let mut accepted = Vec::new();
    for input in inputs {
        match admit(input, &mut modules) {
            Ok(format) => accepted.push((format, input)),
            Err(error) => project.diagnostics.push(*error),
        }
    }
    let mut languages = Vec::new();
    for format in Format::ALL {
        let own = accepted.iter().filter(|(of, _)| *of == format).map(|&(_, input)| input);
        let own: Vec<_> = own.collect();
        if !own.is_empty() {
            // An importer leaves it empty unless its files name a language.
            project.settings.language.clear();
            format.import(&own, options, disk, &mut project);
            languages.extend(Some(project.settings.language.clone()).filter(|it| !it.is_empty()));
        }
    }
    project::write_settings(&mut project, &languages);
    project::join_translations(&mut project.files);
    if accepted.windows(2).any(|pair| pair[0].0 != pair[1].0) && !project.has_errors() {
        cast::declare_speakers(&mut project.sources);
    }
    project
}

fn admit<'a>(
    input: &'a Input,
    modules: &mut HashMap<String, &'a str>,
) -> Result<Format, Box<Diagnostic>> {
    let Some(format) = Format::of(&input.path, &input.bytes) else {
        let known = Format::ALL.map(|format| format!(".{}", format.extension())).join(", ");
        let error = refusal(&input.path, "this is not a format that can be imported");
        return Err(error.with_help(format!("the formats are {known}")).into());
    };
    let limit = size_limit(&input.path, &input.bytes);
    if input.bytes.len() > limit {
        let cause = format!("the file is larger than the limit of {} MB", limit >> 20);
        return Err(refusal(&input.path, cause).into());
    }
    // An archive, project or story holds any number of modules, so these importers name their own.
    if matches!(format, Format::Strife | Format::Yarn | Format::Ink) {
        return Ok(format);
    }
    let module = match format {
        Format::MonoGame => monogame::module(input),
        _ => input.module(),
    };
    // Some file systems ignore letter case, and there one script would overwrite the other.
    if let Some(first) = modules.insert(module.to_lowercase(), &input.path) {
        let cause = format!("this and {first} would both be the module `{module}`");
        return Err(refusal(&input.path, cause).with_help("rename one of the two files").into());
    }
    Ok(format)
}
