//! DialogTree's binary decks (`.d3`).
//!
//! A [`deck`] is read, [`links`] finds where its answers lead, and [`script`] writes it.

use std::collections::BTreeMap;
use std::sync::Arc;

use chinwag_syntax::{Diagnostic, Place, SourceFile};

use crate::writer::Locales;
use crate::{Imported, Input};

mod deck;
mod links;
mod script;

pub(crate) use deck::SIGNATURE;
use deck::{Deck, Remark, Spot};

pub(crate) fn import(inputs: &[&Input], imported: &mut Imported) {
    let mut locales = Locales::default();
    for input in inputs {
        let mut warnings = Vec::new();
        match Deck::read(&input.bytes, &mut warnings) {
            Ok(deck) => {
                let links = links::Links::of(&deck, &mut warnings);
                imported.talks.extend(links.talks(&deck.cards, &input.module()));
                let script =
                    script::write(&deck, links, &input.module(), &mut locales, &mut warnings);
                let file = listing(input, warnings.iter().map(|it| &it.0).chain(deck.spots()));
                imported.sources.push(script.finish(&input.module(), &file));
                warnings.sort_by_key(|(spot, _)| spot.byte);
                let told = warnings.iter().map(|it| tell(&file, it, Diagnostic::warning));
                imported.diagnostics.extend(told);
            }
            Err(error) => {
                let file = listing(input, [&error.0].into_iter());
                imported.diagnostics.push(tell(&file, &error, Diagnostic::error));
            }
        }
    }
    imported.files.extend(locales.into_files());
}

fn tell(
    file: &Arc<SourceFile>,
    (spot, cause): &Remark,
    diagnostic: fn(Place, String) -> Diagnostic,
) -> Diagnostic {
    diagnostic(Place::at_line(file, spot.byte as u32), format!("{spot}: {cause}"))
}

/// A text that stands for a deck in messages. Line N says what lies at byte N, so that the number
/// in `gate.d3:96` is an offset, even in a fault during play.
fn listing<'a>(input: &Input, spots: impl Iterator<Item = &'a Spot>) -> Arc<SourceFile> {
    let (mut text, mut line) = (String::new(), 1);
    for (byte, spot) in BTreeMap::from_iter(spots.map(|spot| (spot.byte.max(1), spot))) {
        text += &"\n".repeat(byte - std::mem::replace(&mut line, byte));
        text += &spot.to_string();
    }
    SourceFile::new(&input.path, text)
}
