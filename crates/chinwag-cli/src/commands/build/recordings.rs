//! `build --html --audio`: which file each line plays in each language, and what is amiss with them.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::Path;

use chinwag_project::files::{Target, audio_type, read_file};
use chinwag_project::manifests_of;
use chinwag_project::recordings::{Filing, Playable, stem};
use chinwag_syntax::{Diagnostic, composed};
use chinwag_voice::{Audio, Casting, Recording, Take, Wanted, plan, split_key};
use chinwag_web::Recordings;

use super::page::Built;
use crate::commands::Subject;
use crate::commands::voice::{read_manifest, recordings};
use crate::report::{Failure, counted};

/// A browser holds the whole page in memory, several times over.
const MOST_BYTES: u64 = 100 << 20;
const MOST_NAMED: usize = 5;

/// An audio folder, in which a language's files may have a folder of their own.
struct Folder<'a> {
    built: &'a Built<'a>,
    playable: Playable,
    filing: Filing<'a>,
    /// By path.
    files: HashMap<&'a str, &'a Recording>,
    casting: Casting,
}

pub fn of(
    path: &Path,
    subject: &Subject,
    built: &Built,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Recordings, Failure> {
    let mut files = recordings(path)?;
    files.retain(|file| file.checksum.is_some());
    let (playable, others): (Vec<_>, Vec<_>) =
        files.iter().partition(|it| audio_type(&it.path).is_some());
    let folder = Folder::new(built, &playable);

    let Filing { source, translations, .. } = &folder.filing;
    let (mut voices, mut used) = (BTreeMap::<_, BTreeMap<_, _>>::new(), HashSet::new());
    let (mut chosen, mut indices) = (Vec::new(), HashMap::new());
    for &language in translations.iter().chain([source]) {
        let serving = folder.serving(Some(language));
        for Take { key, .. } in folder.takes(Some(language)) {
            let file = folder.find(&serving, &key).or_else(|| folder.find(&[], &key));
            let Some(file) = file else { continue };
            used.insert(stem(&file.path));
            let index = *indices.entry(&file.checksum).or_insert_with(|| {
                chosen.push(file);
                chosen.len() - 1
            });
            voices.entry(language.to_owned()).or_default().insert(key, index);
        }
    }

    let left_out = |files: &[&Recording], why: &str, help: &str| {
        let names = files.iter().map(|it| &*it.path).filter(|it| !used.contains(stem(it)));
        let names = Vec::from_iter(names);
        let message = format!(
            "the page leaves out {} {why}: {}",
            counted(names.len(), "file"),
            listed(&names)
        );
        (!names.is_empty()).then(|| Diagnostic::warning(None, message).with_help(help))
    };
    let help = "`chinwag voice PATH --audio DIR` lists the names that it looks for";
    let remarks = [
        left_out(&playable, "that no line asks for", help),
        left_out(&others, "that a browser cannot play", "convert them to .mp3 or .ogg"),
    ];
    warnings.extend(remarks.into_iter().flatten());
    if chosen.is_empty() {
        let cause = "no line of the story has a recording here that a browser can play";
        return Err(Failure::about(path, cause).with_help(help));
    }
    let sounds = read(path, &chosen)?;
    for project in [subject.project()].iter().chain(&subject.game) {
        for (language, manifest) in manifests_of(project) {
            // `build` has already warned of a manifest that cannot be read.
            warnings.extend(folder.outdated(language.as_deref(), &manifest, &used));
        }
    }
    Ok(Recordings { sounds, voices })
}

fn read(folder: &Path, files: &[&Recording]) -> Result<Vec<(&'static str, Vec<u8>)>, Failure> {
    let size = |file: &&Recording| folder.join(&file.path).metadata().map_or(0, |it| it.len());
    let total: u64 = files.iter().map(size).sum();
    if total > MOST_BYTES {
        let (total, most) = (total.div_ceil(1 << 20), MOST_BYTES >> 20);
        let cause =
            format!("these recordings are {total} MiB, and a page holds at most {most} MiB");
        let help = "convert them to .mp3 or .ogg, or serve them beside the npm package's player";
        return Err(Failure::about(folder, cause).with_help(help));
    }
    let sound = |file: &&Recording| {
        let bytes = read_file(&folder.join(&file.path), MOST_BYTES as usize)?;
        Ok((audio_type(&file.path).unwrap_or_default(), bytes))
    };
    files.iter().map(sound).collect()
}

impl<'a> Folder<'a> {
    fn new(built: &'a Built<'a>, files: &[&'a Recording]) -> Self {
        let (mut playable, mut speakers) = (Playable::default(), BTreeSet::new());
        for file in files {
            playable.offer(file.path.clone());
            let key = composed(stem(&file.path));
            speakers.extend(split_key(&key).1.split('.').nth(1).map(str::to_owned));
        }
        let tags = BTreeSet::from_iter(built.translations.iter().map(|it| it.language.tag()));
        let filing = Filing {
            source: built.compiler.source_language().unwrap_or("und"),
            translations: Vec::from_iter(tags),
            is_anywhere: false,
        };
        let files = files.iter().map(|&it| (&*it.path, it)).collect();
        // A stand-in, or the reader, may name anyone as the speaker that the game would.
        let casting = Casting { speakers: Vec::from_iter(speakers), ..Casting::default() };
        Self { built, playable, filing, files, casting }
    }

    fn story_in(&self, language: &str) -> chinwag::Story {
        let languages = self.built.translations.iter().map(|it| it.language.clone());
        self.built.story.in_language(language, &Vec::from_iter(languages))
    }

    fn takes(&self, language: Option<&str>) -> Vec<Take> {
        let story = language.map_or_else(|| self.built.story.clone(), |tag| self.story_in(tag));
        plan(&story, &self.casting, &|_, _| None).takes
    }

    /// A language, and then the translations that it falls back on.
    fn serving(&self, language: Option<&str>) -> Vec<String> {
        let Some(tag) = language else { return Vec::new() };
        let story = self.story_in(tag);
        let tags = [tag].into_iter().chain(story.translations().map(|it| it.tag()));
        tags.map(str::to_owned).collect()
    }

    fn find(&self, languages: &[String], key: &str) -> Option<&'a Recording> {
        self.files.get(self.playable.find(key, languages, &self.filing)?).copied()
    }

    /// What `voice` would say of the files of a manifest's language that are in the page.
    fn outdated(
        &self,
        language: Option<&str>,
        manifest: &Path,
        used: &HashSet<&str>,
    ) -> Option<Diagnostic> {
        let mut manifest = read_manifest(&Target::look(manifest).ok()?).ok()?;
        let (takes, serving) = (self.takes(language), self.serving(language));
        let wanted = Wanted::of(&takes);
        let in_page = |key| self.find(&serving, key).filter(|it| used.contains(stem(&it.path)));
        let files = Vec::from_iter(wanted.keys().filter_map(|key| {
            Some(Recording { path: format!("{key}."), checksum: in_page(key)?.checksum.clone() })
        }));
        manifest.follow_renames(&wanted);
        let outdated = manifest.audit(&wanted, &Audio::of(&wanted, &files), true).outdated;
        let names = outdated.iter().filter_map(|it| self.find(&serving, &it.key));
        let names = Vec::from_iter(names.map(|it| &*it.path));
        let count = counted(names.len(), "recording");
        let message =
            format!("the page plays {count} that may be of other words: {}", listed(&names));
        let option = language.map(|tag| format!(" --lang {tag}")).unwrap_or_default();
        let help = format!(
            "`chinwag voice PATH{option} --audio DIR` shows both texts; record again, or accept with `--accept KEY`"
        );
        (!names.is_empty()).then(|| Diagnostic::warning(None, message).with_help(help))
    }
}

fn listed(names: &[&str]) -> String {
    let more = if names.len() > MOST_NAMED { ", …" } else { "" };
    names[..names.len().min(MOST_NAMED)].join(", ") + more
}
