//! Finds dictionaries, in a project and where systems and office programs keep them.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, fs};

use chinwag_compiler::locale::closeness;
use chinwag_project::files::has_extension;
use chinwag_project::{Failure, named_files};
use chinwag_syntax::Diagnostic;

use crate::settings::Named;

const OWN_FOLDER: &str = "dictionaries";
/// Lists folders to search in place of the usual ones.
const VARIABLE: &str = "CHINWAG_DICTIONARIES";
const MOST_NAMED: usize = 12;

/// Each dictionary's name and `.dic` file, in the order of their folders.
pub struct Shelf {
    own: Vec<(String, PathBuf)>,
    installed: Vec<(String, PathBuf)>,
}

impl Shelf {
    pub fn around(projects: &[PathBuf]) -> Self {
        let own = projects.iter().flat_map(|it| [it.join(OWN_FOLDER), it.clone()]);
        let within = |folder: PathBuf| named_files(&folder, "dic");
        let installed = installed_folders().into_iter().flat_map(within).collect();
        Self { own: own.flat_map(within).collect(), installed }
    }

    /// The project's own, if it has one that fits.
    pub fn own_for(&self, language: &str) -> Option<PathBuf> {
        closest(&self.own, language)
    }

    pub fn for_language(&self, language: &str) -> Result<PathBuf, Failure> {
        self.own_for(language).or_else(|| closest(&self.installed, language)).ok_or_else(|| {
            let message = format!("there is no dictionary for the language `{language}`");
            Failure::new(message).with_help(self.advice())
        })
    }

    pub fn named(&self, Named { name, folder, place }: &Named) -> Result<PathBuf, Failure> {
        let has_ending = ["dic", "aff"].iter().any(|it| has_extension(Path::new(name), it));
        let stem = if has_ending { &name[..name.len() - ".dic".len()] } else { name };
        let is_meant = |it: &&(String, PathBuf)| {
            it.0.replace('-', "_").eq_ignore_ascii_case(&stem.replace('-', "_"))
        };
        let as_path =
            [name.clone(), format!("{stem}.dic")].map(|it| folder.join(it.replace('\\', "/")));
        let as_path = as_path.into_iter().find(|it| has_extension(it, "dic") && it.is_file());
        let by_name =
            || self.own.iter().chain(&self.installed).find(is_meant).map(|it| it.1.clone());
        as_path.or_else(by_name).ok_or_else(|| {
            let error =
                Diagnostic::error(place.clone(), format!("there is no dictionary `{name}`"));
            error.with_help(self.advice()).into()
        })
    }

    fn advice(&self) -> String {
        let mut advice = format!(
            "put a Hunspell dictionary's two files, such as en_US.aff and en_US.dic, in the \
             project's folder `{OWN_FOLDER}`. LibreOffice's are at \
             https://github.com/LibreOffice/dictionaries, and Linux has packages such as hunspell-en-us"
        );
        let names = BTreeSet::from_iter(self.own.iter().chain(&self.installed).map(|it| &*it.0));
        if !names.is_empty() {
            let more = if names.len() > MOST_NAMED { ", …" } else { "" };
            let names = Vec::from_iter(names.into_iter().take(MOST_NAMED)).join(", ");
            advice += &format!(
                ". Or name one of these as `dictionary` under `[spelling]` in chinwag.toml: {names}{more}"
            );
        }
        advice
    }
}

fn closest(dictionaries: &[(String, PathBuf)], language: &str) -> Option<PathBuf> {
    let fitting = dictionaries.iter().filter_map(|it| Some((closeness(&it.0, language)?, &it.1)));
    fitting.min_by_key(|it| Reverse(it.0)).map(|it| it.1.clone())
}

fn installed_folders() -> Vec<PathBuf> {
    let listed = |name| env::var_os(name).map(|it| Vec::from_iter(env::split_paths(&it)));
    let mut folders = listed(VARIABLE)
        .unwrap_or_else(|| [listed("DICPATH").unwrap_or_default(), usual_folders()].concat());
    folders.retain(|it| !it.as_os_str().is_empty());
    folders
}

fn usual_folders() -> Vec<PathBuf> {
    let under = |variable, rest| env::var_os(variable).map(|it| Path::new(&it).join(rest));
    let (mut folders, mut offices) = (Vec::new(), Vec::new());
    if cfg!(windows) {
        folders.extend(["APPDATA", "PROGRAMDATA"].into_iter().flat_map(|it| under(it, "hunspell")));
        let programs = ["ProgramFiles", "ProgramFiles(x86)"].into_iter();
        offices.extend(programs.flat_map(|it| under(it, "LibreOffice/share/extensions")));
    } else {
        if cfg!(target_os = "macos") {
            folders.extend(under("HOME", "Library/Spelling"));
            folders
                .extend(["/Library/Spelling", "/opt/homebrew/share/hunspell"].map(PathBuf::from));
            offices.push("/Applications/LibreOffice.app/Contents/Resources/extensions".into());
        }
        let own = under("XDG_DATA_HOME", "").or_else(|| under("HOME", ".local/share"));
        let shared = env::var_os("XDG_DATA_DIRS").unwrap_or_default();
        let shared =
            env::split_paths(&shared).chain(["/usr/local/share", "/usr/share"].map(PathBuf::from));
        for data in own.into_iter().chain(shared).filter(|it| it.is_absolute()) {
            folders.extend(["hunspell", "myspell", "myspell/dicts"].map(|it| data.join(it)));
        }
    }
    let extensions = offices.iter().flat_map(fs::read_dir).flatten().flatten();
    let bundled = extensions.filter(|it| it.file_name().as_encoded_bytes().starts_with(b"dict-"));
    folders.extend(BTreeSet::from_iter(bundled.map(|it| it.path())));
    folders
}
