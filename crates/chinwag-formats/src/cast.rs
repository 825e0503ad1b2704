//! Once a project declares one character it must declare all, and only some formats have them.

use chinwag_compiler::undeclared_speakers;
use chinwag_syntax::{Source, SourceFile, speaker_spelling};

/// Adds a `character` row for each speaker who needs one, at the end of the script's heading.
pub fn declare_speakers(sources: &mut [Source]) {
    for (names, source) in undeclared_speakers(sources).into_iter().zip(sources) {
        if names.is_empty() {
            continue;
        }
        let rows: Vec<_> = source.file.text.split_inclusive('\n').collect();
        let is_heading = |row: &&&str| row.starts_with('[') || row.split(' ').next() == Some("//");
        let heading = rows.iter().take_while(is_heading).count();
        // A comment with no gap below it belongs to the next row.
        let has_attributes = rows.first().is_some_and(|row| row.starts_with('['));
        let at = if rows.get(heading) == Some(&"\n") { heading + 1 } else { has_attributes.into() };

        let added = names.iter().map(|name| format!("character {}\n", speaker_spelling(name)));
        let text =
            [rows[..at].concat(), added.collect(), "\n".into(), rows[at..].concat()].concat();
        if let Some(origin) = &mut source.origin {
            origin.lines.splice(at..at, std::iter::repeat_n(1, names.len() + 1));
        }
        source.file = SourceFile::new(&source.file.path, text);
    }
}
