//! The project files of Yarn Spinner 2.3 and later, and the definitions that they name.

use std::sync::Arc;

use chinwag_syntax::{Diagnostic, Place, SourceFile, Span};
use serde_json::Value;

use super::files::Files;
use super::kinds::FileKind;
use super::{Contents, is_language, mention, unity};
use crate::yarn::model::Version;
use crate::yarn::types::{Signature, Ty};
use crate::yarn::{Outcome, error};

pub fn parse(file: &Arc<SourceFile>) -> Outcome<Value> {
    jsonc_parser::parse_to_serde_value(&file.text, &Default::default()).map_err(|cause| {
        let place = Place::new(file, Span::new(cause.range().start, cause.range().start));
        error(&place, format!("this is not JSON: {}", cause.kind())).into()
    })
}

pub fn object(file: &Arc<SourceFile>) -> Outcome<Value> {
    let no_object = || error(&Place::at_line(file, 1), "this file must hold a JSON object").into();
    Some(parse(file)?).filter(Value::is_object).ok_or_else(no_object)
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

pub fn read(files: &Files, log: &mut Vec<Diagnostic>) -> Outcome<Contents> {
    let (file, settings) = (files.project, object(files.project)?);
    let fail = |key: &str, cause: &str| error(&mention(file, key), format!("`{key}` {cause}"));
    let texts = |object, key| -> Outcome<Vec<&str>> {
        let texts: Option<_> = items(field(object, key)).iter().map(Value::as_str).collect();
        Ok(texts.ok_or_else(|| fail(key, "must hold text in quotes"))?)
    };
    let mut sources = texts(&settings, "sourceFiles")?;
    if field(&settings, "sourceFiles").is_null() {
        sources.push("**/*.yarn");
    }
    sources.retain(|written| files.allows(written, "its scripts are left out", log));
    let is_old = field(&settings, "projectFileVersion").as_u64().is_some_and(|it| it <= 2);
    let version = if is_old { Version::Two } else { Version::Three };
    let mut project = Contents { version, ..Contents::default() };
    for path in files.matching(&sources, &texts(&settings, "excludeFiles")?)? {
        project.add_script(files, &path, &mention(file, "sourceFiles"), log);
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
        let is_base = project.is_base(language);
        for written in texts(own, "strings")?.into_iter().filter(|it| !is_base && !it.is_empty()) {
            if !is_language(language) {
                return Err(fail(language, "is not a language, such as \"de\"").into());
            }
            let place = mention(file, written);
            let path = match written.strip_prefix("unity:") {
                Some(guid) => unity::find(files, guid, &place, log)?,
                None => {
                    let loss = format!("`{language}` is left out");
                    files.allows(written, &loss, log).then(|| files.path(written))
                }
            };
            project.add_strings(files, language, path, &place, log)?;
        }
    }
    for written in texts(&settings, "definitions")?.into_iter().filter(|it| !it.is_empty()) {
        let loss = "the types of the game's functions are inferred from their use";
        let paths = match written.contains('*') {
            _ if !files.allows(written, loss, log) => continue,
            true => files.matching(&[written], &[])?,
            false => [files.path(written)].into(),
        };
        for path in paths {
            let place = mention(file, written);
            if let Some(found) = files.open(&path, FileKind::Definitions, &place, loss, log)? {
                project.functions.extend(functions(&object(&found)?));
            }
        }
    }
    Ok(project)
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
