//! Recordings among a project's files, where any folder may be an audio folder.

use std::collections::BTreeSet;

use chinwag_syntax::composed;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{AUDIO_EXTENSIONS, Manifest, Moved, Stem};

/// Whether a file's name ends as a recording's may.
pub fn is_audio(file: &str) -> bool {
    let (_, extension) = file.rsplit_once('.').unwrap_or_default();
    AUDIO_EXTENSIONS.iter().any(|it| it.eq_ignore_ascii_case(extension))
}

/// Each audio folder and key that a path with no extension may be made of, the longest key first.
pub fn endings_of(name: &str) -> impl Iterator<Item = (&str, &str)> {
    let starts = [0].into_iter().chain(name.match_indices('/').map(|(at, _)| at + 1));
    starts.map(|at| name.split_at(at))
}

/// For each line, the folders that its files may be in.
#[derive(Default)]
pub struct Filed(FxHashMap<Stem, BTreeSet<String>>);

impl Filed {
    /// Of the files whose id, speaker and cases some manifest has.
    pub fn of<'m>(files: &[String], manifests: impl Iterator<Item = &'m Manifest>) -> Self {
        let keys = manifests.flat_map(|it| it.0.keys());
        let names = FxHashSet::from_iter(keys.filter_map(|key| key.rsplit('/').next()));
        let mut filed = Self::default();
        for file in files.iter().filter(|it| is_audio(it)) {
            let path = composed(file.rsplit_once('.').unwrap_or_default().0);
            let Some((folder, _)) = path.rsplit_once('/').filter(|it| names.contains(it.1)) else {
                continue;
            };
            for stem in endings_of(&path).filter_map(|(_, key)| Stem::of(key)) {
                filed.0.entry(stem).or_default().insert(folder.into());
            }
        }
        filed
    }

    /// How many folders have a line's files under its new keys, if none has them under the old.
    pub fn followers(&self, line: &Moved) -> usize {
        let Some(new) = self.0.get(&line.to).filter(|_| !line.displaces) else { return 0 };
        // `town/inn` ends like `inn`.
        let is_new =
            |folder: &String| new.contains(folder) && line.to.folder.len() > line.from.folder.len();
        if self.0.get(&line.from).into_iter().flatten().all(is_new) { new.len() } else { 0 }
    }
}
