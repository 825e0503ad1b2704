//! A strings file: one language's text for each `#line:` id, as CSV.

use std::collections::BTreeMap;
use std::sync::Arc;

use chinwag_syntax::{Diagnostic, Place, SourceFile};
use sha2::{Digest, Sha256};

use crate::yarn::markup::Atom;
use crate::yarn::model::Line;
use crate::yarn::{Outcome, error, warning};

/// How far down the header may be.
const TITLE_ROWS: usize = 100;
/// Yarn's tools put this before a translation when they renew its lock.
const OUTDATED: &str = "(NEEDS UPDATE)";

pub struct Strings {
    pub language: String,
    /// What the file's first row says that it is in.
    pub stated_language: Option<String>,
    /// By id, without its `line:`.
    pub texts: BTreeMap<String, Translation>,
}

pub struct Translation {
    pub place: Place,
    pub atoms: Vec<Atom>,
    /// The start of the SHA-256 of the text that was translated.
    lock: Option<u32>,
    is_outdated: bool,
}

impl Translation {
    fn new(place: &Place, text: &str, lock: Option<&str>) -> Self {
        let words = text.rsplit(OUTDATED).next().filter(|_| text.starts_with(OUTDATED));
        Self {
            place: place.clone(),
            atoms: atoms(words.unwrap_or(text).trim()),
            lock: lock.and_then(|lock| u32::from_str_radix(lock.trim(), 16).ok()),
            is_outdated: words.is_some(),
        }
    }

    /// Whether it was made from other words than the line has now.
    pub fn is_stale(&self, line: &Line) -> bool {
        let hash = || Sha256::digest(&line.listed);
        self.is_outdated || self.lock.is_some_and(|lock| !hash().starts_with(&lock.to_be_bytes()))
    }
}

impl Strings {
    pub fn read(
        language: &str,
        file: &Arc<SourceFile>,
        log: &mut Vec<Diagnostic>,
    ) -> Outcome<Self> {
        let table = b",;\t".iter().find_map(|&delimiter| {
            let mut reader = csv::ReaderBuilder::new();
            reader.delimiter(delimiter).has_headers(false).flexible(true);
            let mut rows = reader.from_reader(file.text.as_bytes()).into_records().flatten();
            let columns = rows.by_ref().take(TITLE_ROWS).find_map(|row| {
                let column = |name| row.iter().position(|it| it.trim().eq_ignore_ascii_case(name));
                Some((
                    column("id")?,
                    column("text")?,
                    column("lock"),
                    column("language"),
                    row.len(),
                ))
            })?;
            Some((columns, rows))
        });
        let Some(((id, text, lock, stated, width), rows)) = table else {
            let cause = "this has no header row with the columns `id` and `text`";
            return Err(error(&Place::at_line(file, 1), cause).into());
        };
        let mut strings =
            Self { language: language.to_owned(), stated_language: None, texts: BTreeMap::new() };
        for row in rows.filter(|row| row.iter().any(|cell| !cell.trim().is_empty())) {
            let start = row.position().map_or(0, |it| it.byte() as usize);
            let gap = file.text.bytes().skip(start).take_while(|&byte| byte == b'\n').count();
            let place = Place::at_line(file, file.line_of((start + gap) as u32));
            let key = row.get(id).unwrap_or_default().trim();
            if strings.stated_language.is_none() && key.starts_with("line:") {
                strings.stated_language =
                    stated.and_then(|at| Some(row.get(at)?.trim().to_owned()));
            }
            let key = key.strip_prefix("line:").unwrap_or(key);
            match row.get(text).map(str::trim) {
                _ if row.iter().skip(width).any(|cell| !cell.trim().is_empty()) => {
                    log.push(error(&place, "this row has more cells than the header"))
                }
                Some(text) if text.contains('\n') && row.len() < width => {
                    log.push(error(&place, "a quote in this row is never closed"))
                }
                None => log.push(warning(&place, "this row is left out: it has too few cells")),
                Some("") => {}
                Some(text) => {
                    let own = Translation::new(&place, text, lock.and_then(|at| row.get(at)));
                    strings.add(key.to_owned(), own, log);
                }
            }
        }
        if strings.texts.is_empty() {
            log.push(warning(&Place::at_line(file, 1), "this file holds no translation"));
        }
        Ok(strings)
    }

    pub fn add(&mut self, id: String, own: Translation, log: &mut Vec<Diagnostic>) {
        if self.texts.get(&id).is_some_and(|old| old.atoms != own.atoms) {
            log.push(error(&own.place, format!("`line:{id}` has two translations")));
        }
        self.texts.insert(id, own);
    }
}

/// Here `{0}` is the line's first value.
fn atoms(mut text: &str) -> Vec<Atom> {
    let mut atoms = Vec::new();
    while let Some(c) = text.chars().next() {
        let rest = &text[c.len_utf8()..];
        let digits = || rest.bytes().take_while(u8::is_ascii_digit).count();
        let (atom, len) = match c {
            '{' if rest[digits()..].starts_with('}') => match rest[..digits()].parse() {
                Ok(index) => (Atom::Value(index), digits() + 1),
                Err(_) => (Atom::Char(c), 0),
            },
            _ => (Atom::Char(c), 0),
        };
        atoms.push(atom);
        text = &rest[len..];
    }
    atoms
}
