//! Lines and choices, for the page to show.

use std::collections::HashMap;

use chinwag::view::{At, Statement};
use chinwag::{Menu, Passage};
use chinwag_playtest::typed::as_typed;
use chinwag_playtest::wording;

use super::languages::Languages;
use crate::api::{Piece, Tag, Words};

/// The graph knows what has no row of its own, and overrides, only by their lines.
pub fn key_of(statement: At) -> String {
    let is_root_or_inert =
        matches!(statement.statement(), Statement::Section | Statement::OnEnd | Statement::Inert);
    if !is_root_or_inert && !statement.is_implied() {
        return statement.story.place_name(statement.pos);
    }
    format!("{}#{}", statement.instance().path(), statement.line())
}

/// The id of each choice. Those of one `[for]` differ by their items, which an edit may reorder.
/// Offers may bring one choice into a menu twice, and a list may hold one item twice.
pub fn choice_ids(menu: Menu) -> impl Iterator<Item = String> {
    let mut counts = HashMap::new();
    menu.choices().map(move |choice| {
        let item = choice.item().map(|item| format!(" ({})", as_typed(&item)));
        let key = key_of(choice.statement()) + &item.unwrap_or_default();
        match *counts.entry(key.clone()).and_modify(|count| *count += 1).or_insert(1) {
            1 => key,
            count => format!("{key} {count}"),
        }
    })
}

pub fn words(passage: &Passage, languages: &Languages) -> Words {
    let (text, markup) = (passage.text(), Vec::from_iter(passage.markup()));
    let edges = markup.iter().flat_map(|tag| [tag.range.start, tag.range.end]);
    let mut cuts: Vec<_> = edges.chain([0, text.len()]).collect();
    cuts.sort_unstable();
    cuts.dedup();
    let piece = |cut: &[usize]| Piece {
        text: text.get(cut[0]..cut[1]).unwrap_or_default().to_owned(),
        tags: (markup.iter().filter(|tag| tag.range.contains(&cut[0])))
            .map(|tag| Tag {
                name: tag.name.to_lowercase(),
                value: tag.value.as_ref().map(ToString::to_string),
            })
            .collect(),
    };
    Words {
        key: key_of(passage.statement()),
        pieces: cuts.windows(2).map(piece).collect(),
        data: wording::data(passage.data()).into_iter().collect(),
        is_untranslated: languages.lacks(passage.statement()),
    }
}
