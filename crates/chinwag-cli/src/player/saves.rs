//! Save files, each with the answers that the game would have kept in a file beside it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use chinwag::{Error, Loaded, Save, Story, Talk, World};
use chinwag_playtest::Answers;
use chinwag_project::files::{Kind, LARGEST_BINARY, Target, has_extension, read_file};

use crate::report::Failure;

pub const DEFAULT_FILE: &str = "chinwag-save.json";

/// The compact form is written to files with this extension.
const COMPACT_EXTENSION: &str = "wags";
const SAVE: Kind =
    Kind { noun: "a save", extension: COMPACT_EXTENSION, recognises: |bytes| parse(bytes).is_ok() };
const ANSWERS: Kind = Kind {
    noun: "a save's answers",
    extension: "answers",
    recognises: |bytes| parse_answers(bytes).is_ok(),
};

/// Writes a save, in which the talk is named for where it started. Only a save is ever replaced.
pub fn write(
    file: &str,
    world: &World,
    talk: Option<(&str, &Talk)>,
    answers: &Answers,
) -> Result<(), String> {
    let path = Path::new(file);
    let mut target = Target::of_kind(path, &SAVE).map_err(|refusal| {
        let old = read_file(path, LARGEST_BINARY).unwrap_or_default();
        match parse(&old).err().filter(|_| !old.is_empty()) {
            Some(cause) => {
                format!("{file} exists and is left as it is, so pick another name ({cause})")
            }
            None => message(refusal),
        }
    })?;
    let save = Save::new(world, talk).map_err(|cause| cause.to_string())?;
    let bytes = if has_extension(path, COMPACT_EXTENSION) {
        save.to_bytes()
    } else {
        save.to_json().into_bytes()
    };
    let beside = answers_beside(file);
    let beside =
        (!answers.is_empty() || beside.exists()).then(|| Target::of_kind(&beside, &ANSWERS));
    let beside = beside.transpose().map_err(message)?;
    target.write(bytes).map_err(message)?;
    let answers = format!("{:#}\n", serde_json::json!(answers.to_typed()));
    beside.map_or(Ok(()), |mut target| target.write(answers)).map_err(message)
}

pub fn read(file: &str, story: &Story) -> Result<(Loaded, Answers), String> {
    let bytes = read_file(Path::new(file), LARGEST_BINARY).map_err(message)?;
    let loaded = parse(&bytes).map_err(|cause| format!("{file}: {cause}"))?.load(story);
    let beside = answers_beside(file);
    if !beside.exists() {
        return Ok((loaded, Answers::default()));
    }
    let answers = parse_answers(&read_file(&beside, LARGEST_BINARY).map_err(message)?);
    let answers = answers.map_err(|cause| format!("{}: {cause}", beside.display()))?;
    Ok((loaded, Answers::from_typed(answers)))
}

fn answers_beside(file: &str) -> PathBuf {
    format!("{file}.{}", ANSWERS.extension).into()
}

fn parse_answers(bytes: &[u8]) -> serde_json::Result<BTreeMap<String, String>> {
    serde_json::from_slice(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes))
}

fn message(failure: Failure) -> String {
    failure.0.into_iter().map(|diagnostic| diagnostic.message).collect()
}

fn parse(bytes: &[u8]) -> Result<Save<'_>, Error> {
    match std::str::from_utf8(bytes) {
        Ok(text) if text.trim_start_matches('\u{feff}').trim_start().starts_with('{') => {
            Save::from_json(text)
        }
        _ => Save::from_bytes(bytes),
    }
}
