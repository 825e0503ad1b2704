//! The kinds of file that a project names.

use std::path::Path;
use std::sync::Arc;

use chinwag_syntax::SourceFile;

use super::{Strings, json};

#[derive(Clone, Copy)]
pub enum FileKind {
    Script,
    Strings,
    Definitions,
}

impl FileKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Script => "`.yarn` script",
            Self::Strings => "`.csv` of Yarn's strings",
            Self::Definitions => "`.json` of definitions",
        }
    }

    pub fn fits_name(self, path: &Path) -> bool {
        let wanted = match self {
            Self::Script => "yarn",
            Self::Strings => "csv",
            Self::Definitions => "json",
        };
        path.extension().is_some_and(|it| it.eq_ignore_ascii_case(wanted))
    }

    /// Whether it is enough like its kind that messages may show its rows.
    pub fn fits_text(self, file: &Arc<SourceFile>) -> bool {
        let rows = || file.text.lines().map(str::trim);
        match self {
            Self::Script => {
                rows().any(|row| row.starts_with("title"))
                    && rows().any(|row| row.starts_with("---"))
                    || rows().all(|row| row.is_empty() || row.starts_with("//"))
            }
            Self::Strings => {
                let has_ids = || {
                    file.text
                        .split([',', ';', '\t', '\n', '"'])
                        .any(|it| it.trim().starts_with("line:"))
                };
                let is_bare = || rows().filter(|row| !row.is_empty()).nth(1).is_none();
                Strings::read("", file, &mut Vec::new()).is_ok() && (has_ids() || is_bare())
            }
            Self::Definitions => json::object(file).is_ok(),
        }
    }
}
