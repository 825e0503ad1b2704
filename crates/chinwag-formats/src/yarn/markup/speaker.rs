//! Who says a line: the name in `[character]`, or else what stands before the first colon.

use std::collections::HashSet;
use std::ops::Range;

use super::marker::Marker;
use super::pieces::{Piece, Pieces};
use super::{Atom, trim};

impl Pieces {
    /// Takes the speaker's name out of the text.
    pub fn take_speaker(&mut self) -> Option<Vec<Atom>> {
        let (name, range) = self.marked_name().or_else(|| self.leading_name())?;
        // A tag that goes on into the text stays.
        let closed = self.list[range.clone()].iter().filter_map(|piece| match piece {
            Piece::Close(index) => Some(*index),
            _ => None,
        });
        let closed: HashSet<_> = closed.collect();
        let goes = |piece: &mut Piece| match piece {
            Piece::Open(index) => closed.contains(index),
            Piece::Alone(index) => self.markers[*index].name == "character",
            _ => piece.is_shown(),
        };
        self.list.extract_if(range, goes).for_each(drop);
        Some(name)
    }

    /// A choice has no speaker, so its name stays in the text, marked as Yarn marks it.
    pub fn mark_speaker(&mut self) {
        let found = self.leading_name().filter(|_| self.marked_name().is_none());
        let Some((name, range)) = found.filter(|it| !it.0.is_empty()) else { return };
        self.list.insert(range.end, Piece::Close(self.markers.len()));
        self.list.insert(0, Piece::Open(self.markers.len()));
        self.markers.push(Marker::character(&name));
    }

    fn marked_name(&self) -> Option<(Vec<Atom>, Range<usize>)> {
        let index = self.markers.iter().position(|it| it.name == "character")?;
        let find = |piece: Piece| self.list.iter().position(|it| *it == piece);
        let start = find(Piece::Open(index)).or(find(Piece::Alone(index)))?;
        let name = trim(self.markers[index].property("name").unwrap_or_default());
        Some((name.to_vec(), start..find(Piece::Close(index)).unwrap_or(start) + 1))
    }

    /// The range takes in the colon and the blanks after it.
    fn leading_name(&self) -> Option<(Vec<Atom>, Range<usize>)> {
        let mut name = Vec::new();
        for (at, piece) in self.list.iter().enumerate() {
            match piece {
                Piece::Atom(Atom::Char(':')) => {
                    let after = self.list[at + 1..].iter().take_while(|piece| match piece {
                        Piece::Atom(atom) => atom.is_blank(),
                        _ => matches!(piece, Piece::Close(_)),
                    });
                    return Some((trim(&name).to_vec(), 0..at + 1 + after.count()));
                }
                Piece::Atom(atom) => name.push(*atom),
                Piece::Form(_) => return None,
                _ => {}
            }
        }
        None
    }
}
