//! A project's optional `chinwag.toml`.

use std::ops::Range;
use std::sync::Arc;

use chinwag_compiler::Settings;
use chinwag_syntax::{Diagnostic, Place, SourceFile, Span, did_you_mean};
use toml::de::DeTable;

use crate::{Failure, gather};

pub const SETTINGS_FILE: &str = "chinwag.toml";
const KEYS: [&str; 5] = ["start", "language", "verify", "page", "spelling"];

pub fn parse(file: &Arc<SourceFile>) -> Result<Settings, Failure> {
    let place = |span: Range<usize>| Place::new(file, Span::new(span.start, span.end));
    let error = |span: Range<usize>, message: String, help: String| {
        Failure::from(Diagnostic::error(place(span), message).with_help(help))
    };
    let table = DeTable::parse(&file.text).map_err(|cause| {
        let help = "a setting looks like this: start = \"inn\"".into();
        error(cause.span().unwrap_or_default(), cause.message().to_owned(), help)
    })?;
    let mut settings = Settings::default();
    gather(table.get_ref().iter().map(|(key, value)| {
        let name: &str = key.get_ref();
        let text = |example: &str| {
            let text = value.get_ref().as_str().filter(|text| !text.is_empty());
            text.map(str::to_owned).ok_or_else(|| {
                let help = format!("for example: {name} = \"{example}\"");
                error(value.span(), format!("`{name}` must be a name in quotes"), help)
            })
        };
        let written = Some(place(value.span()));
        match name {
            "start" => (settings.start, settings.start_place) = (Some(text("inn")?), written),
            "language" => (settings.language, settings.language_place) = (text("en")?, written),
            // These are read by the commands that need them.
            "verify" | "page" | "spelling" => {}
            _ => {
                let help = did_you_mean(name, KEYS)
                    .unwrap_or_else(|| format!("the settings are `{}`", KEYS.join("`, `")));
                return Err(error(key.span(), format!("there is no setting `{name}`"), help));
            }
        }
        Ok(())
    }))?;
    Ok(settings)
}
