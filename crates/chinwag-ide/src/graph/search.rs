//! Finds words, speakers and names anywhere in a project.

use chinwag::view::SymbolKind;
use chinwag_compiler::Symbol;
use chinwag_syntax::{AttributeKind, composed};
use serde::{Deserialize, Serialize};

use super::Located;
use super::places::{Place, Places};
use super::prose::typed;
use crate::language::{declared_by, name_of, rows_naming};
use crate::pool::pool_symbol;
use crate::row::RowRef;
use crate::{Workspace, pool_named};

/// A match of a search.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Hit {
    pub place: Located,
    /// The section or use that it is in.
    pub within: Option<String>,
    pub speaker: Option<String>,
    pub text: String,
}

/// How much of a long row is shown before what was found in it.
const LEAD: usize = 24;

impl Workspace {
    /// Up to `limit` rows whose text, speaker, attributes or note hold every word of the query, in
    /// any case. A word that starts with `@` is matched against ids too. After `[in barks]`, only
    /// the members of that pool are searched.
    pub fn search(&self, query: &str, limit: usize) -> Vec<Hit> {
        let pool = query.split_inclusive(']').next().and_then(pool_named);
        let rest = pool.and(query.split_once(']')).map_or(query, |it| it.1);
        let (places, query) = (Places::new(self), folded(rest));
        let words: Vec<_> = query.split_whitespace().collect();
        let is_found = |row: &RowRef| {
            let searched = folded(&[row.speaker().unwrap_or_default(), described(*row)].join(" "));
            let has_id = |id: &str| row.id().is_some_and(|own| folded(&own).starts_with(id));
            words.iter().all(|it| searched.contains(it) || it.strip_prefix('@').is_some_and(has_id))
        };
        if let Some(pool) = pool.map(composed) {
            let has_words = |header: &RowRef| {
                let rows = header
                    .with_block()
                    .flat_map(|it| [it.speaker().unwrap_or_default(), described(it)]);
                let searched = folded(&Vec::from_iter(rows).join(" "));
                words.iter().all(|it| searched.contains(it))
            };
            let found = self.headers_in(&pool).filter(has_words);
            return found.filter_map(|row| places.hit(row, &[])).take(limit).collect();
        }
        let limit = if words.is_empty() { 0 } else { limit };
        let found = self.scripts().flat_map(RowRef::all).filter(is_found);
        found.filter_map(|row| places.hit(row, &words)).take(limit).collect()
    }

    /// Up to `limit` rows that name the section, use, pool, declaration or statement with a key.
    pub fn uses_of(&self, key: &str, limit: usize) -> Vec<Hit> {
        let places = Places::new(self);
        let symbol = places.find(key).and_then(|place| match place.site() {
            Some(site) => declared_by(self, site.row),
            None => Some(Symbol::Declared {
                module: Some(place.instance().module.name.clone()),
                kind: SymbolKind::Section,
                name: "start".into(),
            }),
        });
        let Some(symbol) = symbol.or_else(|| pool_symbol(key)) else { return Vec::new() };
        let (rows, name) = (rows_naming(self, &symbol), folded(name_of(&symbol)));
        rows.into_iter().filter_map(|row| places.hit(row, &[&name])).take(limit).collect()
    }
}

impl Places<'_> {
    fn hit(&self, row: RowRef, words: &[&str]) -> Option<Hit> {
        let instance = self.shared(&row.script.source.module)?;
        let place = Place::Row(instance.site(instance.module.row(row.index)));
        let within = self.node_of(&place).and_then(|node| node.name());
        let text = excerpt(described(row), words);
        Some(Hit { place: self.located(place), within, speaker: row.speaker(), text })
    }
}

/// All that a writer sees of a row, but for its speaker.
fn described(row: RowRef) -> String {
    let mut text = typed(row).unwrap_or_else(|| row.code().to_owned());
    if let Some(direction) = row.bracketed_direction() {
        text = format!("({direction}) {text}");
    } else if row.is_piece() && !row.row().broken {
        text.insert(0, '+');
    }
    text.extend(row.words().and(row.target_code()).map(|target| format!(" -> {target}")));
    for attribute in row.attributes() {
        if !matches!(attribute.kind, AttributeKind::Id(_) | AttributeKind::Over(_)) {
            text.extend([" ", row.source(attribute.span)]);
        }
    }
    text.extend(row.note().map(|note| format!(" /// {note}")));
    text
}

/// Without the differences that a keyboard or a word processor makes.
fn folded(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let plain = |c| match c {
        '‘' | '’' | 'ʼ' => '\'',
        '“' | '”' | '„' => '"',
        '‐' | '‑' | '–' | '—' => '-',
        'ς' => 'σ',
        c => c,
    };
    composed(text).to_lowercase().replace('…', "...").chars().map(plain).collect()
}

/// A text from shortly before the first of some words.
fn excerpt(text: String, words: &[&str]) -> String {
    let searched = folded(&text);
    let Some(found) = words.iter().filter_map(|word| searched.find(word)).min() else {
        return text;
    };
    let mut length = 0;
    let before = text.char_indices().take_while(|(_, c)| {
        length += folded(c.encode_utf8(&mut [0; 4])).len();
        length <= found
    });
    let starts = Vec::from_iter(before.map(|(at, _)| at));
    match starts.len().checked_sub(LEAD).filter(|&skipped| skipped > LEAD / 2) {
        Some(skipped) => format!("…{}", &text[starts[skipped]..]),
        None => text,
    }
}
