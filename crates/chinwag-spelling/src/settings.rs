//! What a project's settings say of spelling.

use std::ops::Range;
use std::path::{Path, PathBuf};

use chinwag_project::files::read_text;
use chinwag_project::{Failure, SETTINGS_FILE, gather};
use chinwag_syntax::{Diagnostic, Place, Span, did_you_mean};
use toml::de::DeTable;

const KEYS: [&str; 2] = ["dictionary", "as-you-type"];

#[derive(Default)]
pub struct Settings {
    /// Only if it is written.
    pub language: Option<String>,
    pub has_table: bool,
    pub dictionaries: Vec<Named>,
    pub as_you_type: Option<bool>,
}

/// A dictionary's name, or its path from `folder`.
pub struct Named {
    pub name: String,
    pub folder: PathBuf,
    pub place: Place,
}

impl Settings {
    /// Each setting is taken from the first folder that has it.
    pub fn of(folders: &[PathBuf]) -> Result<Self, Failure> {
        let all = gather(folders.iter().map(|folder| Self::read(folder)))?;
        Ok(all.into_iter().reduce(Self::or).unwrap_or_default())
    }

    fn or(self, other: Self) -> Self {
        let has_own = !self.dictionaries.is_empty()
            || self.language.is_some() && self.language != other.language;
        Self {
            language: self.language.or(other.language),
            has_table: self.has_table || other.has_table,
            dictionaries: if has_own { self.dictionaries } else { other.dictionaries },
            as_you_type: self.as_you_type.or(other.as_you_type),
        }
    }

    /// Loading the project reports what is wrong outside `[spelling]`.
    fn read(folder: &Path) -> Result<Self, Failure> {
        let (path, mut read) = (folder.join(SETTINGS_FILE), Self::default());
        let Ok(file) = read_text(&path) else { return Ok(read) };
        let Ok(all) = DeTable::parse(&file.text) else { return Ok(read) };
        let language = all.get_ref().get("language").and_then(|it| it.get_ref().as_str());
        read.language = language.map(str::to_owned);
        let Some(value) = all.get_ref().get("spelling") else { return Ok(read) };
        read.has_table = true;

        let place = |span: Range<usize>| Place::new(&file, Span::new(span.start, span.end));
        let error = |span, message: &str, help: &str| {
            Failure::from(Diagnostic::error(place(span), message).with_help(help))
        };
        let table = value.get_ref().as_table().ok_or_else(|| {
            let help = "write `[spelling]` on a row, and its settings below";
            error(value.span(), "`spelling` must be a table", help)
        })?;
        gather(table.iter().map(|(key, value)| {
            match key.get_ref().as_ref() {
                "dictionary" => {
                    let listed = value.get_ref().as_array().filter(|it| !it.is_empty());
                    for value in listed.map_or(vec![value], |it| it.iter().collect()) {
                        let name = value.get_ref().as_str().filter(|it| !it.is_empty());
                        let name = name.ok_or_else(|| {
                            let help = "for example: dictionary = \"en_GB\"";
                            error(value.span(), "a dictionary is a name or a path, in quotes", help)
                        })?;
                        let (name, folder) = (name.to_owned(), folder.to_owned());
                        read.dictionaries.push(Named { name, folder, place: place(value.span()) });
                    }
                }
                "as-you-type" => {
                    read.as_you_type = Some(value.get_ref().as_bool().ok_or_else(|| {
                        let help = "for example: as-you-type = false";
                        error(value.span(), "`as-you-type` must be true or false", help)
                    })?);
                }
                name => {
                    let help = did_you_mean(name, KEYS)
                        .unwrap_or_else(|| format!("its settings are `{}`", KEYS.join("`, `")));
                    let message = format!("`[spelling]` has no setting `{name}`");
                    return Err(error(key.span(), &message, &help));
                }
            }
            Ok(())
        }))?;
        Ok(read)
    }
}
