//! Finds words, speakers and names anywhere in a project.

use serde::{Deserialize, Serialize};

use super::Located;
use super::places::{Place, Places};
use super::prose::typed;
use crate::Workspace;
use crate::row::RowRef;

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

impl Workspace {
    /// Up to `limit` rows whose text, speaker or name holds every word of the query, in any case.
    /// A word that starts with `@` is matched against ids.
    pub fn search(&self, query: &str, limit: usize) -> Vec<Hit> {
        let (places, query) = (Places::new(self), query.to_lowercase());
        let words: Vec<_> = query.split_whitespace().collect();
        let hit = |row: RowRef| {
            let text = typed(row).unwrap_or_else(|| row.code().to_owned());
            let speaker = row.speaker();
            let searched = [speaker.as_deref().unwrap_or_default(), &text].join(" ").to_lowercase();
            let has_id = |id: &str| row.id().is_some_and(|own| own.to_lowercase().starts_with(id));
            let has =
                |word: &&str| searched.contains(word) || word.strip_prefix('@').is_some_and(has_id);
            if !words.iter().all(has) {
                return None;
            }
            let instance = places.shared(&row.script.source.module)?;
            let place = Place::Row(instance.site(instance.module.row(row.index)));
            let within = places.node_of(&place).and_then(|node| node.name());
            Some(Hit { place: places.located(place), within, speaker, text })
        };
        let limit = if words.is_empty() { 0 } else { limit };
        self.scripts().flat_map(RowRef::all).filter_map(hit).take(limit).collect()
    }
}
