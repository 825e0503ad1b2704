//! Finding a line's recording, in whichever folder of the project it is kept.

use std::collections::HashMap;

use chinwag_project::Failure;
use chinwag_project::files::{audio_type, read_file};

use super::Folder;

const LARGEST_RECORDING: usize = 64 << 20;

fn stem(file: &str) -> &str {
    file.rsplit_once('.').map_or(file, |(stem, _)| stem)
}

fn last_part(name: &str) -> &str {
    name.rsplit('/').next().unwrap_or(name)
}

/// The project's audio files, by the last part of their stems.
#[derive(Default, PartialEq)]
pub struct Recordings(HashMap<String, Vec<String>>);

impl Recordings {
    pub fn offer(&mut self, file: String) {
        if audio_type(&file).is_some() {
            self.0.entry(last_part(stem(&file)).to_owned()).or_default().push(file);
        }
    }

    /// A translation's recording is under a folder named for its language, and the source's under
    /// none that is named for one of `translations`.
    pub fn find(
        &self,
        key: &str,
        language: Option<&str>,
        translations: &[&str],
    ) -> Option<&String> {
        self.0.get(last_part(key))?.iter().find(|file| {
            let Some(above) = stem(file).strip_suffix(key) else { return false };
            let is_under = |tag: &str| above.split('/').any(|it| it.eq_ignore_ascii_case(tag));
            let is_right = match language {
                Some(tag) => is_under(tag),
                None => !translations.iter().any(|tag| is_under(tag)),
            };
            is_right && (above.is_empty() || above.ends_with('/'))
        })
    }
}

impl Folder {
    /// A recording's media type and bytes.
    pub fn recording(&self, file: &str) -> Result<(&'static str, Vec<u8>), Failure> {
        let path = self.path(file)?;
        let media_type =
            audio_type(file).ok_or_else(|| Failure::new(format!("`{file}` is not a recording")))?;
        Ok((media_type, read_file(&path, LARGEST_RECORDING)?))
    }
}
