//! The project files of Yarn Spinner 2.0 to 2.2. They are Yarn text that holds declarations, and
//! Unity keeps their scripts and languages in the `.meta` beside them. Yarn Spinner 1 keeps
//! languages in the `.meta` of each script.

use chinwag_syntax::Diagnostic;

use super::files::Files;
use super::unity::{self, Setting};
use super::{Contents, is_language, mention};
use crate::yarn::model::Version;
use crate::yarn::{Outcome, error, warning};

pub fn read_project(files: &Files, log: &mut Vec<Diagnostic>) -> Outcome<Contents> {
    let mut project = Contents {
        version: Version::EarlyTwo,
        declarations: Some(files.project.clone()),
        ..Contents::default()
    };
    let Some(settings) = unity::settings_beside(files)? else {
        let cause = "no `.meta` lists this project's scripts, so all in its folder are taken";
        let place = mention(files.project, "title");
        log.push(warning(&place, cause));
        for path in files.matching(&["**/*.yarn"], &[])? {
            project.add_script(files, &path, &place, log);
        }
        return Ok(project);
    };
    for Setting { place, value, .. } in given(&settings, &["sourceScripts"]) {
        if let Some(path) = unity::find(files, value, place, log)? {
            project.add_script(files, &path, place, log);
        }
    }
    add_languages(&mut project, &settings, files, log)?;
    Ok(project)
}

/// Whether Yarn Spinner 1 wrote the `.meta` of a script.
pub fn is_old(files: &Files) -> bool {
    let settings = unity::settings_beside(files).ok().flatten().unwrap_or_default();
    settings.iter().any(|it| it.key == "compilationStatus")
}

/// The languages of a script of Yarn Spinner 1.
pub fn read_script(files: &Files, log: &mut Vec<Diagnostic>) -> Outcome<Contents> {
    let (mut own, settings) = (Contents::default(), unity::settings_beside(files)?);
    add_languages(&mut own, &settings.unwrap_or_default(), files, log)?;
    Ok(own)
}

fn add_languages(
    own: &mut Contents,
    settings: &[Setting],
    files: &Files,
    log: &mut Vec<Diagnostic>,
) -> Outcome<()> {
    let base = given(settings, &["defaultLanguage", "baseLanguageID"]).next();
    own.language = base.map(language).transpose()?;
    for pair in settings.windows(2) {
        if let Some(name) = given(&pair[..1], &["languageID", "languageName"]).next()
            && !own.is_base(&name.value)
            && let Some(file) = given(&pair[1..], &["stringsFile", "stringsAsset", "text"]).next()
        {
            let path = unity::find(files, &file.value, &file.place, log)?;
            own.add_strings(files, &language(name)?, path, &file.place, log)?;
        }
    }
    Ok(())
}

fn given<'a>(settings: &'a [Setting], keys: &[&str]) -> impl Iterator<Item = &'a Setting> {
    settings.iter().filter(|it| keys.contains(&&*it.key) && !["", "[]"].contains(&&*it.value))
}

fn language(setting: &Setting) -> Outcome<String> {
    let wrong = || error(&setting.place, "this is not a language, such as `de`").into();
    is_language(&setting.value).then(|| setting.value.clone()).ok_or_else(wrong)
}
