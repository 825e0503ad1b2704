//! Lines and choices, for the page to show.

use chinwag::Passage;
use chinwag::view::At;
use chinwag_playtest::wording;

use crate::api::{Piece, Tag, Words};

pub fn key_of(statement: At) -> String {
    statement.story.place_name(statement.pos)
}

pub fn words(passage: &Passage) -> Words {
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
    }
}
