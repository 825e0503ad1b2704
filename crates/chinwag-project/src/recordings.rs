//! Which file is a line's recording, for the editor and for pages alike.

use std::collections::HashMap;
use std::path::Path;

use chinwag::view::language_tag;
use chinwag_syntax::composed;

use crate::files::{BROWSER_AUDIO, has_extension};

/// Files that a browser can play, by the last part of the voice keys that they may have.
#[derive(Default, PartialEq)]
pub struct Playable(HashMap<String, Vec<File>>);

#[derive(PartialEq)]
struct File {
    path: String,
    /// Its place in [`BROWSER_AUDIO`].
    kind: usize,
}

/// How a project's recordings are kept.
pub struct Filing<'a> {
    /// The tag of the scripts' own language.
    pub source: &'a str,
    /// The tags of all of its translations.
    pub translations: Vec<&'a str>,
    /// Whether any folder may be the audio folder. If not, paths start in that one.
    pub is_anywhere: bool,
}

/// A path without its extension.
pub fn stem(path: &str) -> &str {
    path.rsplit_once('.').map_or(path, |(stem, _)| stem)
}

fn last_part(name: &str) -> &str {
    name.rsplit('/').next().unwrap_or(name)
}

/// `pt` for `pt_BR`.
fn bare(tag: &str) -> String {
    language_tag::key(tag.split(['-', '_']).next().unwrap_or(tag))
}

impl Filing<'_> {
    /// The names of the folders for these translations or, with none, for the source. A folder
    /// with no region in its name serves too, unless it is another language's.
    fn folders(&self, languages: &[impl AsRef<str>]) -> Vec<String> {
        let mut tags = Vec::from_iter(languages.iter().map(AsRef::as_ref));
        tags.extend(languages.is_empty().then_some(self.source));
        let shared = bare(tags[0]);
        let is_taken = self.translations.iter().any(|it| language_tag::key(it) == shared)
            || !languages.is_empty() && bare(self.source) == shared;
        tags.iter().map(|it| language_tag::key(it)).chain((!is_taken).then_some(shared)).collect()
    }

    /// How well the folders above a key suit. The least is best.
    fn rank(&self, above: &[String], folders: &[String], is_source: bool) -> Option<usize> {
        if !self.is_anywhere && above.len() > 1 {
            return None;
        }
        let is_translated = || {
            self.translations
                .iter()
                .flat_map(|it| self.folders(&[it]))
                .any(|it| above.contains(&it))
        };
        let is_top = || above.is_empty() || self.is_anywhere && !is_translated();
        let named = folders.iter().position(|it| above.contains(it));
        named.or_else(|| (is_source && is_top()).then_some(folders.len()))
    }
}

impl Playable {
    /// Takes a path with `/` between its parts. Other files than recordings are passed over.
    pub fn offer(&mut self, path: String) {
        let is_kind = |kind: &(&str, &str)| has_extension(Path::new(&path), kind.0);
        if let Some(kind) = BROWSER_AUDIO.iter().position(is_kind) {
            let name = composed(last_part(stem(&path))).into_owned();
            self.0.entry(name).or_default().push(File { path, kind });
        }
    }

    /// A key's file in the first of `languages` that has one. With none, it is the source's.
    pub fn find(&self, key: &str, languages: &[String], filing: &Filing) -> Option<&str> {
        let key = composed(key);
        let (files, folders) = (self.0.get(last_part(&key))?, filing.folders(languages));
        let ranked = files.iter().filter_map(|File { path, kind }| {
            let name = composed(stem(path));
            let above = name.strip_suffix(&*key).filter(|it| it.is_empty() || it.ends_with('/'))?;
            let above = Vec::from_iter(above.split_terminator('/').map(language_tag::key));
            let rank = filing.rank(&above, &folders, languages.is_empty())?;
            // A deeper file may be an old take, or be for a module such as `town/inn`.
            Some((rank, above.len(), *kind, path.as_str()))
        });
        ranked.min().map(|(.., path)| path)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(files: &str, languages: &[&str], is_anywhere: bool) -> Option<String> {
        let mut playable = Playable::default();
        files.split(' ').for_each(|it| playable.offer(it.into()));
        let translations = vec!["de", "de-AT", "en-GB", "pt-BR"];
        let filing = Filing { source: "en", translations, is_anywhere };
        let languages = Vec::from_iter(languages.iter().map(|&it| it.to_owned()));
        playable.find("inn/é", &languages, &filing).map(str::to_owned)
    }

    #[test]
    fn the_same_file_is_found_in_an_audio_folder_and_in_its_project() {
        let cases: [(&str, &[&str], Option<&str>); 12] = [
            ("inn/é.wav inn/é.MP3 inn/é.wem", &[], Some("inn/é.MP3")),
            ("inn/e\u{301}.ogg", &[], Some("inn/e\u{301}.ogg")),
            ("inn/é.mp3 en/inn/é.wav", &[], Some("en/inn/é.wav")),
            ("fr/inn/é.mp3 a/inn/é.mp3 inn/é.wav", &[], Some("inn/é.wav")),
            ("de/inn/é.ogg pt_br/inn/é.ogg pt/inn/é.ogg pinn/é.ogg", &[], None),
            ("pt/inn/é.mp3 pt_br/inn/é.ogg", &["pt-BR"], Some("pt_br/inn/é.ogg")),
            ("pt/inn/é.ogg", &["pt-BR"], Some("pt/inn/é.ogg")),
            ("de/inn/é.mp3 de-AT/inn/é.ogg", &["de-AT", "de"], Some("de-AT/inn/é.ogg")),
            ("de/inn/é.ogg", &["de-AT", "de"], Some("de/inn/é.ogg")),
            ("de/inn/é.ogg", &["de-AT"], None),
            ("en/inn/é.ogg", &["en-GB"], None),
            ("inn/é.ogg", &["de"], None),
        ];
        for (files, languages, file) in cases {
            assert_eq!(found(files, languages, false).as_deref(), file, "{files}");
            let nested = format!("audio/{}", files.replace(' ', " audio/"));
            assert_eq!(found(&nested, languages, true), file.map(|it| format!("audio/{it}")));
            assert_eq!(found(&nested, languages, false), None, "{nested}");
        }
    }
}
