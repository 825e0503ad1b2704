//! Finds voice manifests by their names.

use std::path::{Path, PathBuf};

use crate::files::has_extension;
use crate::named_files;

/// What the name of a voice manifest tells: `door.voice.de.jsonl` has both parts.
pub struct ManifestName<'a> {
    /// The script that has it to itself.
    pub script: Option<&'a str>,
    /// The translation that it is of.
    pub language: Option<&'a str>,
}

impl<'a> ManifestName<'a> {
    /// `None` unless the file is a manifest, and its path is only a name.
    pub fn of(file: &'a str) -> Option<Self> {
        let is_possible = !file.contains('/') && has_extension(Path::new(file), "jsonl");
        let (stem, _) = file.rsplit_once('.').filter(|_| is_possible)?;
        let named = |plain: &'a str, language| match plain.strip_suffix("voice")? {
            "" => Some(Self { script: None, language }),
            script => Some(Self { script: Some(script.strip_suffix('.')?), language }),
        };
        let translated = || stem.rsplit_once('.').and_then(|(plain, tag)| named(plain, Some(tag)));
        named(stem, None).or_else(translated)
    }
}

/// The manifests of a folder or of a lone script, each with its language.
pub fn manifests_of(project: &Path) -> Vec<(Option<String>, PathBuf)> {
    let (folder, script) = match project.is_dir() {
        true => (project, None),
        false => (project.parent().unwrap_or(project), project.file_stem()),
    };
    let own = named_files(folder, "jsonl").into_iter().filter_map(|(_, path)| {
        let name = ManifestName::of(path.file_name()?.to_str()?)?;
        let is_own = name.script.map(std::ffi::OsStr::new) == script;
        is_own.then(|| (name.language.map(str::to_owned), path.clone()))
    });
    own.collect()
}
