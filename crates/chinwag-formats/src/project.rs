//! The files that all the formats of one import share.

use std::collections::HashSet;

use chinwag_compiler::Settings;
use chinwag_syntax::{Diagnostic, quote};

use crate::Imported;

/// Writes `chinwag.toml`, if there is anything to say. The first of the stated languages counts.
pub fn write_settings(project: &mut Imported, languages: &[String]) {
    let (settings, usual) = (&mut project.settings, Settings::default().language);
    settings.language = languages.first().unwrap_or(&usual).clone();
    project.diagnostics.extend(disagreement(languages, &settings.language));
    if settings.start.is_some() || settings.language != usual {
        let rows = [("start", settings.start.as_ref()), ("language", languages.first())];
        let rows = rows.iter().filter_map(|(key, it)| Some(format!("{key} = {}\n", quote((*it)?))));
        project.files.push(("chinwag.toml".into(), rows.collect()));
    }
}

/// A warning, if the languages differ by more than their regions.
pub fn disagreement(languages: &[impl AsRef<str>], taken: &str) -> Option<Diagnostic> {
    let tags = Vec::from_iter(languages.iter().map(AsRef::as_ref));
    let plain = |tag: &str| tag.split(['-', '_']).next().unwrap_or(tag).to_lowercase();
    tags.iter().any(|tag| plain(tag) != plain(tags[0])).then(|| {
        let tags = tags.join("` and `");
        let cause =
            format!("the scripts are in `{tags}`, but a project has one language: `{taken}`");
        let help = "import each into a project of its own, or set `language` in chinwag.toml";
        Diagnostic::warning(None, cause).with_help(help)
    })
}

/// Makes one file of those that several formats have written for one language.
pub fn join_translations(files: &mut Vec<(String, String)>) {
    fn key(entry: &str) -> Option<&str> {
        entry.lines().find(|row| row.starts_with("msgctxt "))
    }
    let (mut joined, mut places) = (Vec::<(String, String)>::new(), Vec::new());
    for (path, text) in files.drain(..) {
        let is_translation = path.starts_with("locales/");
        let is_same = |&&at: &&usize| is_translation && joined[at].0.eq_ignore_ascii_case(&path);
        let Some(&at) = places.iter().find(is_same) else {
            places.extend(is_translation.then_some(joined.len()));
            joined.push((path, text));
            continue;
        };
        let known = HashSet::<_>::from_iter(joined[at].1.split("\n\n").filter_map(key));
        let new = text.split("\n\n").filter(|it| key(it).is_some_and(|key| !known.contains(key)));
        let new = String::from_iter(new.flat_map(|entry| ["\n", entry.trim_end(), "\n"]));
        joined[at].1 += &new;
    }
    *files = joined;
}
