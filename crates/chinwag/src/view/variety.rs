//! Wordings that take turns, or are chosen by chance.

use super::{Case, MAX_BRANCHES, PickMode, Piece, Text, fingerprint};

/// The words that open a variety.
pub const VARIETY_MODES: &[(&str, PickMode)] = &[
    ("sequence", PickMode::Sequence),
    ("cycle", PickMode::Cycle),
    ("shuffle", PickMode::Shuffle),
    ("random", PickMode::Random),
];

/// `{cycle {Morning} {You again}}` and the like.
#[derive(Clone, Copy)]
pub struct Variety<'s> {
    pub(super) text: Text<'s>,
    pub(super) index: u32,
    pub(super) end: u32,
    /// One of [`VARIETY_MODES`]. It chooses as a `pick` of that mode does.
    pub mode: PickMode,
}

impl<'s> Variety<'s> {
    /// Its wordings, as they are written.
    pub fn branches(self) -> impl Iterator<Item = Case<'s>> + Clone {
        self.text.cases(self.index + 1, self.end).take(MAX_BRANCHES)
    }

    /// Its mode, as a script spells it.
    pub fn keyword(self) -> &'static str {
        VARIETY_MODES.iter().find(|it| it.1 == self.mode).map_or("random", |it| it.0)
    }

    /// The script's varieties that it stands for, each with its part: itself, unless it is a
    /// translation's. That follows the first of them that play has been through.
    pub fn sources(self) -> impl Iterator<Item = (u32, Self)> {
        self.text.source_varieties(self.index)
    }

    /// Its place among the varieties of the script's text, from 0.
    pub fn place(self) -> u16 {
        self.text.part(self.index).as_variety().1 as u16
    }

    /// The same for the cycles and sequences of one text that stand side by side, in no branch or
    /// in the same one. Those move in step. The other modes have none.
    pub fn clock(self) -> Option<u32> {
        let is_ordered = matches!(self.mode, PickMode::Sequence | PickMode::Cycle);
        is_ordered.then(|| self.text.case_around(self.index).unwrap_or(Self::OUTERMOST))
    }

    /// Those that have its [clock](Self::clock), itself among them.
    pub fn fellows(self) -> impl Iterator<Item = Self> {
        let clock = self.clock();
        self.text.varieties().filter(move |it| clock.is_some() && it.clock() == clock)
    }

    /// The [clock](Self::clock) of those that are in no branch.
    pub const OUTERMOST: u32 = 0;

    /// The text that it is in. A world remembers its turns under that text's holder.
    pub fn text(self) -> Text<'s> {
        self.text
    }
}

impl Case<'_> {
    /// A hash of its prose, or else of the names in it, by which a save knows it among its fellows.
    pub fn fingerprint(&self) -> u32 {
        let (mut prose, mut names) = (0u32, 0u32);
        for piece in self.pieces.throughout() {
            if let Piece::Literal(words) = piece {
                prose = prose.rotate_left(5) ^ fingerprint(words);
            } else if let (Piece::Value(hole), 0) = (piece, prose) {
                names = names.rotate_left(5) ^ fingerprint(&hole.to_string());
            }
        }
        if prose == 0 { names } else { prose }
    }
}
