//! Rows with neither source nor revision, for texts of which their language's file has no note.

use chinwag::view::forms::composed;
use chinwag_syntax::Diagnostic;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Catalogue, Entry};

impl Catalogue {
    /// Learns from the project's `others` which of those texts have been reworded, and warns of the
    /// rows of `file` about which none can tell. All but `file` are as `Template::fill` made them.
    pub fn date_bare_rows(
        &mut self,
        file: &Catalogue,
        others: impl Iterator<Item = Catalogue>,
    ) -> Option<Diagnostic> {
        let is_bare = |row: &&Entry| {
            row.source.is_empty() && row.revisions.is_empty() && !row.translation.is_empty()
        };
        let bare = file.entries.iter().filter(is_bare);
        // A row is found by its id too, since its text may have moved.
        let by_id = bare.clone().filter_map(|row| Some((composed(row.id()?), row)));
        let bare: FxHashMap<_, _> =
            by_id.chain(bare.map(|row| (composed(&row.key), row))).collect();
        let keys =
            FxHashSet::from_iter(self.entries.iter().map(|it| composed(&it.key).into_owned()));
        let row_of = |own: &Entry| {
            let moved = || {
                bare.get(&*composed(own.id()?)).filter(|row| !keys.contains(&*composed(&row.key)))
            };
            bare.get(&*composed(&own.key)).or_else(moved).copied()
        };
        // Only an entry that was read from a file has a place.
        let mut is_known = Vec::from_iter(self.entries.iter().map(|it| it.place.is_some()));
        if bare.is_empty() || !is_known.contains(&false) {
            return None;
        }
        for other in others {
            for ((own, other), is_known) in
                self.entries.iter_mut().zip(other.entries).zip(&mut is_known)
            {
                if own.place.is_none() && other.place.is_some() {
                    own.note_rewording_of(&other);
                    *is_known = true;
                }
            }
        }
        let unknown = self.entries.iter().zip(is_known).filter(|(_, is_known)| !is_known);
        let mut rows = unknown.filter_map(|(own, _)| Some((own, row_of(own)?)));
        let (own, row) = rows.next()?;
        let more = match rows.count() {
            0 => String::new(),
            more => format!("; so it is with {more} more"),
        };
        let message = format!(
            "this is taken to translate `{}`, but the row has no source, and the project has no \
             note of its export{more}",
            own.source
        );
        let help =
            "if the scripts have been reworded since the sheet was made, export again and compare";
        Some(Diagnostic::warning(row.place.clone(), message).with_help(help))
    }
}
