//! The `[page]` table of the settings, for `build --html`.

use std::path::Path;
use std::sync::Arc;

use chinwag_syntax::{Diagnostic, Place, SourceFile, Span, did_you_mean};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::files::read_text;
use crate::{Failure, SETTINGS_FILE, gather};

const KEYS: [&str; 3] = ["id", "words", "questions"];

#[derive(Default)]
pub struct PageSettings {
    /// Pages that have the same one share the reader's place.
    pub id: Option<String>,
    pub words: Vec<PageText>,
    pub questions: Vec<PageText>,
}

/// A row of `[page.words.LANGUAGE]` or `[page.questions.LANGUAGE]`.
pub struct PageText {
    pub language: String,
    pub key: String,
    pub text: String,
    /// Of its key.
    pub place: Place,
}

impl PageSettings {
    /// Those of a project, if it is a folder that has any.
    pub fn of(project: &Path) -> Result<Self, Failure> {
        let (path, mut settings) = (project.join(SETTINGS_FILE), Self::default());
        let path = path.strip_prefix(".").unwrap_or(&path);
        if !path.is_file() {
            return Ok(settings);
        }
        let file = Reader(read_text(path)?);
        // Loading the project reports what is not TOML at all.
        let Ok(all) = DeTable::parse(&file.0.text) else { return Ok(settings) };
        let Some(page) = all.get_ref().get("page") else { return Ok(settings) };
        gather(file.table(page, "page")?.iter().map(|(key, value)| {
            match &**key.get_ref() {
                "id" => settings.id = Some(file.text(value)?),
                "words" => settings.words = file.texts(value, "page.words.de")?,
                "questions" => settings.questions = file.texts(value, "page.questions.de")?,
                name => {
                    let help = did_you_mean(name, KEYS)
                        .unwrap_or_else(|| format!("its settings are `{}`", KEYS.join("`, `")));
                    let message = format!("`[page]` has no setting `{name}`");
                    return Err(file.error(key, message).with_help(help));
                }
            }
            Ok(())
        }))?;
        Ok(settings)
    }
}

struct Reader(Arc<SourceFile>);

impl Reader {
    fn place<T>(&self, written: &Spanned<T>) -> Place {
        Place::new(&self.0, Span::new(written.span().start, written.span().end))
    }

    fn error<T>(&self, written: &Spanned<T>, message: impl Into<String>) -> Failure {
        Diagnostic::error(self.place(written), message).into()
    }

    fn table<'v, 't>(
        &self,
        value: &'v Spanned<DeValue<'t>>,
        example: &str,
    ) -> Result<&'v DeTable<'t>, Failure> {
        value.get_ref().as_table().ok_or_else(|| {
            let help = format!("write a heading such as `[{example}]`, and its rows below");
            self.error(value, "this must be a table").with_help(help)
        })
    }

    fn text(&self, value: &Spanned<DeValue>) -> Result<String, Failure> {
        let text = value.get_ref().as_str().filter(|text| !text.trim().is_empty());
        text.map(str::to_owned).ok_or_else(|| {
            let failure = self.error(value, "this must be some text in quotes");
            match value.get_ref().is_table() {
                true => failure.with_help("a name with a dot needs quotes, as in \"Bank.open\""),
                false => failure,
            }
        })
    }

    fn texts(&self, value: &Spanned<DeValue>, example: &str) -> Result<Vec<PageText>, Failure> {
        let languages = self.table(value, example)?.iter().map(|(language, rows)| {
            gather(self.table(rows, example)?.iter().map(|(key, value)| {
                Ok(PageText {
                    language: language.get_ref().to_string(),
                    key: key.get_ref().to_string(),
                    text: self.text(value)?,
                    place: self.place(key),
                })
            }))
        });
        Ok(gather(languages)?.into_iter().flatten().collect())
    }
}
