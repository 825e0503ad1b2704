//! A mod's texts outside its scripts: LANGUAGE lumps, their macros, and LOGn lumps.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use chinwag_syntax::{Diagnostic, Place};

use super::archive::Extra;
use super::detect::{LANGUAGE, MACROS, is_log, is_named_plainly, lump_name};
use super::layout::until_nul;
use super::limits::Allowance;
use super::model::COLOUR;
use super::read::tokens::{decode, decode_file, source_file, take_digits};
use super::report::{Report, remark};
use crate::scan::with_plain_line_ends;

pub(super) mod codes;
mod sections;
mod sheet;

/// The code of the texts that a language falls back on.
const DEFAULT: &str = "default";
/// The code of the texts that come before those of any language.
const EVERY: &str = "*";
/// How many `$$KEY`s may lead on from one another. The engine crashes on a circle.
const MAX_REDIRECTS: usize = 32;

/// One text of a LANGUAGE lump.
#[derive(Debug)]
pub struct Definition {
    pub text: String,
    pub place: Place,
    /// Whether its file has bytes that are not UTF-8.
    pub is_legacy: bool,
    is_for_other_game: bool,
}

#[derive(Debug, Default)]
struct Entry {
    /// By language code. An empty cell of a sheet takes an earlier text away.
    texts: BTreeMap<String, Option<Arc<Definition>>>,
    /// A new default text outdates the translations of the files that were loaded before.
    hides_earlier: bool,
}

/// The texts of one WAD, PK3 or folder. Keys are in upper case.
#[derive(Debug, Default)]
pub struct Table {
    entries: HashMap<String, Entry>,
    /// How many default texts each language has, by tag.
    defaults: BTreeMap<String, usize>,
    macros: Option<HashMap<String, Vec<String>>>,
    logs: HashMap<String, String>,
}

impl Table {
    pub(super) fn read(
        extras: &[Extra],
        texts: &mut Allowance,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Self {
        let mut table = Self::default();
        for extra in extras {
            if extra.name == LANGUAGE && !texts.is_spent() {
                let file = source_file(&extra.path, &extra.bytes, diagnostics);
                let is_legacy = encoding_rs::Encoding::for_bom(&extra.bytes).is_none()
                    && str::from_utf8(&extra.bytes).is_err();
                let report = Report::new(file, false);
                let mut loader = Loader { table: &mut table, extra, is_legacy, texts, report };
                if sheet::read(&mut loader).is_none() {
                    sections::read(&mut loader);
                }
                diagnostics.extend(loader.report.finish());
            } else if extra.name == MACROS {
                table.macros = Some(sheet::macros(&decode_file(&extra.bytes)));
            } else if is_log(&extra.name) && !is_named_plainly(&extra.path) {
                let cause =
                    "this is named as a LOG lump but is another kind of file, so it is left out";
                let help = "if it is the text of a log, end its name with `.txt`";
                diagnostics.push(remark(&extra.path, cause).with_help(help));
            } else if is_log(&extra.name) {
                let text = with_plain_line_ends(&decode_file(&extra.bytes));
                table.logs.insert(extra.name.clone(), decode(until_nul(text.as_bytes())));
            }
        }
        table
    }
}

/// Puts one lump's texts in a table.
struct Loader<'a> {
    table: &'a mut Table,
    extra: &'a Extra,
    is_legacy: bool,
    texts: &'a mut Allowance,
    report: Report,
}

impl Loader<'_> {
    /// Gives a key its text in some languages, or takes that away. `games` are those that it is
    /// meant for, if it names any. Gives nothing once the limit is reached.
    fn define(
        &mut self,
        key: &str,
        codes: &[String],
        games: &str,
        text: Option<String>,
        place: Place,
    ) -> Option<()> {
        if let Err(cause) = self.texts.spend(codes.len()) {
            self.report.error(place.span, cause, "import less at once");
            return None;
        }
        let is_for_other_game = self.extra.is_for_other_game
            || !(games.is_empty() || games.split(' ').any(|it| it.eq_ignore_ascii_case("strife")));
        let is_legacy = self.is_legacy;
        let text =
            text.map(|text| Arc::new(Definition { text, place, is_legacy, is_for_other_game }));
        let entry = self.table.entries.entry(key.to_ascii_uppercase()).or_default();
        for code in codes {
            let old = entry.texts.get(code).and_then(Option::as_ref);
            // Nothing says which game a mod is for, so another game's text is better than none.
            if !is_for_other_game || old.is_none_or(|old| old.is_for_other_game) {
                entry.texts.insert(code.clone(), text.clone());
                entry.hides_earlier |= code == DEFAULT;
            }
        }
        Some(())
    }

    /// Notes that a default text is in the language of a code, or in English if it names none.
    fn count_default(&mut self, code: Option<&str>) {
        let tag = code.map_or(codes::ENGLISH.to_owned(), codes::tag);
        *self.table.defaults.entry(tag).or_default() += 1;
    }
}

/// The tables that a script can see, in the order in which they load.
#[derive(Clone, Debug, Default)]
pub struct Lexicon(pub(super) Vec<Arc<Table>>);

impl Lexicon {
    pub fn has_no_keys(&self) -> bool {
        self.0.iter().all(|table| table.entries.is_empty())
    }

    /// The tag of the language that most default texts are in.
    pub fn language(&self) -> Option<&str> {
        let counts = self.0.iter().flat_map(|table| &table.defaults);
        counts.max_by_key(|(tag, count)| (**count, *tag == codes::ENGLISH)).map(|it| &**it.0)
    }

    /// What a player of a language sees for a key; with no language, the default text.
    pub fn find(&self, key: &str, code: Option<&str>) -> Option<&Definition> {
        let own = code.into_iter().flat_map(|code| [code, &code[..2]]);
        let order = Vec::from_iter([EVERY].into_iter().chain(own).chain([DEFAULT]));
        let mut key = key;
        for _ in 0..MAX_REDIRECTS {
            let entries = self.entries(key);
            let text = |code: &&str| entries.iter().find_map(|it| it.texts.get(*code))?.as_deref();
            let found = order.iter().find_map(text)?;
            match found.text.strip_prefix("$$") {
                Some(next) => key = next,
                None => return Some(found),
            }
        }
        None
    }

    /// The languages that have a text for a key, or for one that it leads to.
    pub fn codes(&self, key: &str) -> BTreeSet<&str> {
        let (mut codes, mut waiting, mut seen) = (BTreeSet::new(), vec![key], HashSet::new());
        while let Some(key) = waiting.pop().filter(|_| seen.len() < MAX_REDIRECTS) {
            let entries = if seen.insert(key) { self.entries(key) } else { Vec::new() };
            for (code, text) in entries.into_iter().flat_map(|entry| &entry.texts) {
                let Some(text) = text else { continue };
                codes.insert(code.as_str());
                waiting.extend(text.text.strip_prefix("$$"));
            }
        }
        codes.retain(|code| ![DEFAULT, EVERY].contains(code));
        codes
    }

    /// The forms of `@[name]`, for a player who is male, female, neutral or a thing.
    pub fn forms(&self, name: &str) -> Option<&[String]> {
        let last = self.0.iter().rev().find_map(|table| table.macros.as_ref())?;
        last.get(&name.to_ascii_uppercase()).map(Vec::as_slice)
    }

    pub fn log(&self, number: u32) -> Option<&str> {
        let lump = lump_name(&format!("LOG{number}"));
        self.0.iter().rev().find_map(|table| table.logs.get(&lump)).map(String::as_str)
    }

    /// The entries of a key that still count, the latest first.
    fn entries(&self, key: &str) -> Vec<&Entry> {
        let (key, mut entries) = (key.to_ascii_uppercase(), Vec::new());
        for entry in self.0.iter().rev().filter_map(|table| table.entries.get(&key)) {
            entries.push(entry);
            if entry.hides_earlier {
                break;
            }
        }
        entries
    }
}

/// Undoes a LANGUAGE lump's escapes, which are fewer than a script's. `\x` gives a byte.
fn unescape(text: &str) -> Vec<u8> {
    let (mut rest, mut bytes) = (until_nul(text.as_bytes()), Vec::with_capacity(text.len()));
    while let Some(&byte) = rest.split_off_first() {
        if byte != b'\\' {
            bytes.push(byte);
            continue;
        }
        bytes.extend(rest.split_off_first().and_then(|letter| match letter {
            b'n' => Some(b'\n'),
            b'r' => Some(b'\r'),
            b't' => Some(b'\t'),
            b'c' => Some(COLOUR as u8),
            b'x' => Some(take_digits(&mut rest, 16, 2)).filter(|&byte| byte != 0),
            b'\n' => None,
            &other => Some(other),
        }));
    }
    bytes
}
