//! A `.yarnproject`: which scripts belong together, their translations, and the game's functions.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use chinwag_syntax::{Diagnostic, Place, SourceFile, Span};
use serde_json::Value;

use super::types::{Signature, Ty};
use super::{Outcome, error, open, warning};
use crate::{Disk, Input};
use files::{Files, tidy};
pub use strings::{Strings, Translation};

mod files;
mod strings;

pub const EXTENSION: &str = "yarnproject";

#[derive(Default)]
pub struct YarnProject {
    pub scripts: Vec<Arc<SourceFile>>,
    pub language: Option<String>,
    pub strings: Vec<Strings>,
    pub functions: HashMap<String, Signature>,
}

pub fn gather(
    inputs: &[&Input],
    disk: &dyn Disk,
    log: &mut Vec<Diagnostic>,
) -> Outcome<YarnProject> {
    let is_project = |input: &&Input| {
        Path::new(&input.path).extension().is_some_and(|it| it.eq_ignore_ascii_case(EXTENSION))
    };
    let (projects, mut loose): (Vec<&Input>, Vec<_>) = inputs.iter().copied().partition(is_project);
    let mut project = YarnProject::default();
    match projects[..] {
        [] => {}
        [input] => {
            let file = open(input)?;
            let files = Files::around(&file, disk);
            project = read(&files, log)?;
            let taken: HashSet<_> = project.scripts.iter().map(|it| tidy(&it.path)).collect();
            loose.retain(|input| !taken.contains(&tidy(&input.path)));
            for input in loose.extract_if(.., |input| files.holds(&input.path)) {
                let cause = format!("{} is left out: it is no part of this project", input.path);
                log.push(warning(&mention(&file, "sourceFiles"), cause));
            }
        }
        [first, second, ..] => {
            let cause = format!("{} is a project too; import one at a time", first.path);
            return Err(error(&Place::at_line(&open(second)?, 1), cause).into());
        }
    }
    for input in loose {
        project.scripts.extend(open(input).map_err(|error| log.push(*error)));
    }
    Ok(project)
}

/// Where a JSON file first has these words, or else its start.
fn mention(file: &Arc<SourceFile>, words: &str) -> Place {
    let span = file.text.find(words).map(|at| Span::new(at, at + words.len()));
    Place::new(file, span.unwrap_or_default())
}

fn json(file: &Arc<SourceFile>) -> Outcome<Value> {
    let parsed = jsonc_parser::parse_to_serde_value::<Value>(&file.text, &Default::default());
    let fail = |at, cause| error(&Place::new(file, Span::new(at, at)), cause).into();
    match parsed {
        Ok(value) if value.is_object() => Ok(value),
        Ok(_) => Err(fail(0, "this file must hold a JSON object".to_owned())),
        Err(cause) => Err(fail(cause.range().start, format!("this is not JSON: {}", cause.kind()))),
    }
}

/// Yarn's tools read keys in any letter case.
fn field<'a>(object: &'a Value, key: &str) -> &'a Value {
    let mut fields = object.as_object().into_iter().flatten();
    fields.find(|it| it.0.eq_ignore_ascii_case(key)).map_or(&Value::Null, |it| it.1)
}

fn items(value: &Value) -> &[Value] {
    match value {
        Value::Null => &[],
        Value::Array(items) => items,
        one => std::slice::from_ref(one),
    }
}

fn read(files: &Files, log: &mut Vec<Diagnostic>) -> Outcome<YarnProject> {
    let (file, settings) = (files.project, json(files.project)?);
    let fail = |key: &str, cause: &str| error(&mention(file, key), format!("`{key}` {cause}"));
    let texts = |object, key| -> Outcome<Vec<&str>> {
        let texts: Option<_> = items(field(object, key)).iter().map(Value::as_str).collect();
        Ok(texts.ok_or_else(|| fail(key, "must hold text in quotes"))?)
    };
    let mut sources = texts(&settings, "sourceFiles")?;
    if field(&settings, "sourceFiles").is_null() {
        sources.push("**/*.yarn");
    }
    let mut project = YarnProject::default();
    for path in files.matching(&sources, &texts(&settings, "excludeFiles")?)? {
        project.scripts.extend(files.open(&path).map_err(|error| log.push(*error)));
    }
    if project.scripts.is_empty() && log.is_empty() {
        return Err(fail("sourceFiles", "matches no file").into());
    }
    project.language = texts(&settings, "baseLanguage")?.first().map(|it| it.trim().to_owned());
    if project.language.as_ref().is_some_and(|it| !is_language(it)) {
        return Err(fail("baseLanguage", "must be a language, such as \"en\"").into());
    }
    let languages = field(&settings, "localisation");
    if !languages.is_null() && !languages.is_object() {
        return Err(fail("localisation", "must be an object, with a key for each language").into());
    }
    for (language, own) in languages.as_object().into_iter().flatten() {
        let is_base = project.language.as_deref().unwrap_or("en").eq_ignore_ascii_case(language);
        for path in texts(own, "strings")?.into_iter().filter(|it| !is_base && !it.is_empty()) {
            if path.starts_with("unity:") {
                let cause = format!("`{language}` is left out: only Unity can find its strings");
                log.push(
                    warning(&mention(file, path), cause).with_help("write the CSV's path here"),
                );
            } else if !is_language(language) {
                return Err(fail(language, "is not a language, such as \"de\"").into());
            } else {
                project.strings.push(Strings::read(
                    language,
                    &files.open(&files.path(path))?,
                    log,
                )?);
            }
        }
    }
    // Editors make these files, so a copy of a project often lacks them.
    for path in files.matching(&texts(&settings, "definitions")?, &[])? {
        project.functions.extend(functions(&json(&files.open(&path)?)?));
    }
    Ok(project)
}

fn is_language(tag: &str) -> bool {
    let is_part =
        |it: &str| (1..9).contains(&it.len()) && it.bytes().all(|c| c.is_ascii_alphanumeric());
    tag.split(['-', '_']).all(is_part)
}

/// From a `.ysls.json` file.
fn functions(definitions: &Value) -> Vec<(String, Signature)> {
    let ty = |object, key| field(object, key).as_str().and_then(Ty::named);
    let function = |it| {
        let params = items(field(it, "parameters")).iter().map(|it| ty(it, "type")).collect();
        let answer = ty(it, "returnType").or(ty(field(it, "return"), "type"));
        Some((field(it, "yarnName").as_str()?.to_owned(), Signature { params, answer }))
    };
    items(field(definitions, "functions")).iter().filter_map(function).collect()
}
