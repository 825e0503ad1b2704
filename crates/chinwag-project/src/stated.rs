//! What is stated for `verify`: in the `[verify]` table of the settings, or by flags of the same names.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use chinwag_compiler::HostUses;
use chinwag_syntax::{Diagnostic, Place, SourceFile, Span, did_you_mean, quote};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::SETTINGS_FILE;
use crate::files::read_text;
use crate::{Failure, gather};

/// Each key, with an example of its value.
const KEYS: [(&str, &str); 12] = [
    ("talk", "[\"inn\", \"guard,npc=Tom\"]"),
    ("one-talk", "true"),
    ("game-changes", "[\"gold\", \"hour=6,22\"]"),
    ("waits-for", "[\"door_is_open\"]"),
    ("always", "[\"gold >= 0\"]"),
    ("reach", "[\"inn@greeting\"]"),
    ("reach-outcome", "[\"victory\"]"),
    ("never-outcome", "[\"stuck\"]"),
    ("reach-if", "[\"gold > 100\"]"),
    ("time", "60"),
    ("memory", "2048"),
    ("output", "\"found\""),
];

/// One value of one key.
#[derive(Clone)]
pub struct Statement {
    pub key: &'static str,
    pub text: String,
    pub place: Place,
}

impl Statement {
    /// Messages show a flag as if it were a file of one row.
    pub fn of_flag(key: &'static str, text: impl ToString) -> Self {
        let text = text.to_string();
        let file = SourceFile::new(format!("--{key}"), &*text);
        Self { key, place: Place::new(&file, Span::new(0, text.len())), text }
    }

    pub fn error(&self, cause: impl ToString) -> Failure {
        Diagnostic::error(self.place.clone(), cause.to_string()).into()
    }

    /// The place of a `talk`, or the variable of a `game-changes`.
    pub fn subject(&self) -> &str {
        self.text.split([',', '=']).next().unwrap_or_default().trim()
    }
}

/// The `[verify]` table of a project, if it is a folder that has one.
pub fn statements_in(project: &Path) -> Result<Vec<Statement>, Failure> {
    let path = project.join(SETTINGS_FILE);
    let path = path.strip_prefix(".").unwrap_or(&path);
    if !path.is_file() {
        return Ok(Vec::new());
    }
    statements_of(read_text(path)?)
}

/// The `[verify]` table of a settings file.
pub fn statements_of(file: Arc<SourceFile>) -> Result<Vec<Statement>, Failure> {
    // Loading the project reports what is not TOML at all.
    let Ok(settings) = DeTable::parse(&file.text) else { return Ok(Vec::new()) };
    let Some(value) = settings.get_ref().get("verify") else { return Ok(Vec::new()) };
    let Some(table) = value.get_ref().as_table() else {
        let error = Diagnostic::error(place(&file, value.span()), "`verify` must be a table");
        return Err(error.with_help("write `[verify]` on a row, and its settings below").into());
    };
    let entries =
        table.iter().map(|(key, value)| read_entry(&file, key.get_ref(), key.span(), value));
    let mut statements = gather(entries)?.concat();
    statements.sort_by_key(|statement| statement.place.span);
    Ok(statements)
}

fn place(file: &Arc<SourceFile>, span: Range<usize>) -> Place {
    Place::new(file, Span::new(span.start, span.end))
}

fn read_entry(
    file: &Arc<SourceFile>,
    name: &str,
    name_span: Range<usize>,
    value: &Spanned<DeValue>,
) -> Result<Vec<Statement>, Failure> {
    let Some(&(key, example)) = KEYS.iter().find(|known| known.0 == name) else {
        let names = KEYS.map(|known| known.0);
        let help = did_you_mean(name, names)
            .unwrap_or_else(|| format!("its settings are `{}`", names.join("`, `")));
        let message = format!("`[verify]` has no setting `{name}`");
        return Err(Diagnostic::error(place(file, name_span), message).with_help(help).into());
    };
    let values = match value.get_ref().as_array() {
        Some(list) if example.starts_with('[') => list.iter().collect(),
        _ => vec![value],
    };
    gather(values.into_iter().map(|value| {
        let place = place(file, value.span());
        let text = match value.get_ref() {
            DeValue::String(text) if example.contains('"') => text.to_string(),
            DeValue::Boolean(value) if example == "true" => value.to_string(),
            DeValue::Integer(_) | DeValue::Float(_) if example.parse::<f64>().is_ok() => {
                file.text[value.span()].replace('_', "")
            }
            _ => {
                let error = Diagnostic::error(place, format!("this is no value for `{key}`"));
                return Err(error.with_help(format!("for example: {key} = {example}")).into());
            }
        };
        Ok(Statement { key, text, place })
    }))
}

/// A `[verify]` table that states these talks, and other keys with their values.
pub fn table_of_talks(talks: &[String], others: &[(&str, &str)]) -> String {
    let rows: String = talks.iter().map(|talk| format!("    {},\n", quote(talk))).collect();
    let about = "Where the game starts talks, as far as the imported files tell. Delete any that it never starts.";
    let row = |&(key, value): &(&str, &str)| match KEYS.iter().find(|known| known.0 == key) {
        Some((_, example)) if example.starts_with('[') => format!("{key} = [{}]\n", quote(value)),
        _ => format!("{key} = {value}\n"),
    };
    format!("[verify]\n# {about}\ntalk = [\n{rows}]\n{}", String::from_iter(others.iter().map(row)))
}

pub fn host_uses(statements: &[Statement]) -> HostUses {
    let subjects = |key| {
        let statements = statements.iter().filter(|statement| statement.key == key);
        statements.map(|statement| statement.subject().to_owned()).collect()
    };
    HostUses { starts: subjects("talk"), changes: subjects("game-changes") }
}
