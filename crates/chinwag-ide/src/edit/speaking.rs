//! Setting who says a line, and how.

use chinwag_syntax::{RowKind, is_blank, is_id, quote, speaker_spelling};

use super::editor::{Editor, Picked};
use super::names::Piece;
use super::parts::{lead, one_row, read};
use super::{Done, Refusal, refuse};
use crate::graph::module::Module;
use crate::row::{DIRECTION, RowRef};

impl<'a> Editor<'a> {
    fn pick_line(&self, key: &str, wanted: &str) -> Result<(Picked<'a>, RowRef<'a>), Refusal> {
        let picked = self.pick(key)?;
        match picked.row().filter(|row| matches!(row.kind(), RowKind::Line { .. })) {
            Some(row) => Ok((picked, row)),
            None => refuse!("Only a line has a {wanted}."),
        }
    }

    pub fn set_speaker(&mut self, key: &str, speaker: Option<&str>) -> Done {
        let (picked, row) = self.pick_line(key, "speaker")?;
        if row.speaker().unwrap_or_default() == speaker.unwrap_or_default().trim() {
            return Ok(());
        } else if row.is_piece() {
            refuse!("A piece is said by whoever said the line that it adds to. Change that line.")
        }
        let speaker = self.speaker_code(&picked, speaker)?;
        let lead = |direction| {
            let lead = lead(speaker.as_deref(), direction);
            self.typed_over(&picked, picked.author(), Piece::Lead, &lead)
        };
        // A copy has no brackets if a `reword` gives another direction.
        let is_covered =
            !picked.is_own() && picked.rewords().any(|by| by.direction_datum().is_some());
        let lead = lead(row.bracketed_direction().filter(|_| !is_covered));
        self.reshape(&picked, |parts| parts.lead = lead)
    }

    pub fn set_direction(&mut self, key: &str, typed: Option<&str>) -> Done {
        let ((picked, row), typed) = (self.pick_line(key, "direction")?, direction(typed));
        if picked.direction() == typed {
            return Ok(());
        }
        let covering = picked.rewords().find(|by| by.direction_datum().is_some());
        if let Some(by) = covering.filter(|_| picked.is_own()) {
            refuse!("The `reword` at {}:{} gives this its direction.", by.script.file(), by.line())
        }
        let lead = (!row.is_piece()).then(|| {
            let lead = lead(row.speaker_code().as_deref(), in_brackets(typed.as_deref()));
            self.respelled(&picked, picked.author(), Piece::Lead, &lead)
        });
        let datum =
            typed.as_deref().filter(|&it| row.is_piece() || in_brackets(Some(it)).is_none());
        self.reshape(&picked, |parts| {
            parts.remove_datum(DIRECTION);
            datum.into_iter().for_each(|words| parts.set_datum(&as_datum(words)));
            lead.into_iter().for_each(|lead| parts.lead = lead);
        })
    }

    /// The code of a new line near `at`, but for its id. Its words are as a script holds them.
    pub fn line_code(
        &self,
        at: &Picked<'a>,
        speaker: Option<&str>,
        typed_direction: Option<&str>,
        words: &str,
    ) -> Result<String, Refusal> {
        let (speaker, direction) = (self.speaker_code(at, speaker)?, direction(typed_direction));
        let bracketed = in_brackets(direction.as_deref());
        let mut code = lead(speaker.as_deref(), bracketed) + words;
        let datum = direction.as_deref().filter(|_| bracketed.is_none());
        code.extend(datum.map(|words| format!(" [{}]", as_datum(words))));
        Ok(code)
    }

    /// A typed speaker, as it is written near `at`.
    fn speaker_code(
        &self,
        at: &Picked<'a>,
        typed: Option<&str>,
    ) -> Result<Option<String>, Refusal> {
        let Some(name) = typed.map(one_row).filter(|name| !is_blank(name)) else {
            return Ok(None);
        };
        let is_value = name.starts_with('{') && name.ends_with('}')
            || at.played.instance.lineage().any(|instance| self.is_value(&instance.module, &name))
            || at.locals().iter().any(|it| it.name == name);
        let code = if is_value { name.clone() } else { speaker_spelling(&name) };
        let lead = lead(Some(&code), None);
        match read(&format!("{lead}x"), |row| row.words().map(|(_, words)| words.start)) {
            Some(Some(start)) if start == lead.len() => Ok(Some(code)),
            _ => refuse!("`{name}` is neither a name nor a value in braces."),
        }
    }

    /// Whether a name means a value in a module, and so must not be quoted.
    pub fn is_value(&self, module: &Module, name: &str) -> bool {
        matches!(name, "player" | "npc")
            || module.has_value(name)
            || name.split_once('.').is_some_and(|(alias, _)| module.use_named(alias).is_some())
            || self.places.workspace.census().globals.contains(name)
    }
}

fn direction(typed: Option<&str>) -> Option<String> {
    typed.map(one_row).filter(|words| !is_blank(words))
}

/// A direction, if round brackets can hold it.
fn in_brackets(direction: Option<&str>) -> Option<&str> {
    let code = lead(None, direction) + "x";
    let is_whole =
        |row: RowRef| row.script.tree.errors.is_empty() && row.bracketed_direction() == direction;
    direction.filter(|_| read(&code, is_whole) == Some(true))
}

/// What stands in the brackets of a `[#direction]` that is just these words.
fn as_datum(words: &str) -> String {
    let is_plain = words.starts_with(char::is_alphabetic)
        && words.split(' ').all(is_id)
        && words.parse::<bool>().is_err();
    format!("#{DIRECTION}: {}", if is_plain { words.to_owned() } else { quote(words) })
}
