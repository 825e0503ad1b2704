//! A line as a run of letters, forms and the ends of tags, with the blanks that Yarn drops gone.

use super::Atom;
use super::marker::Marker;
use crate::yarn::model::{Part, Version};

const MOST_OPEN: usize = 32;

/// A tag is known by its index among the markers.
#[derive(PartialEq)]
pub enum Piece {
    Atom(Atom),
    Form(Part),
    Open(usize),
    Close(usize),
    Alone(usize),
}

#[derive(Default)]
pub struct Pieces {
    pub list: Vec<Piece>,
    pub markers: Vec<Marker>,
    /// The tags that are not closed.
    pub open: Vec<usize>,
}

impl Pieces {
    /// Gives the cause if the brackets are not valid markup.
    pub fn read(mut atoms: &[Atom], version: Version) -> Result<Self, String> {
        let mut pieces = Self::default();
        let (mut follows_blank, mut trims) = (false, false);
        while let Some(&atom) = atoms.split_off_first() {
            if atom == Atom::Char('[') {
                let (marker, rest) = Marker::read(atoms).ok_or("a `[` starts no valid markup")?;
                let (before, wish) = (pieces.list.len(), marker.trims());
                let may_trim = follows_blank || pieces.is_at_start();
                atoms = pieces.add(marker, rest)?;
                let last = pieces.list[before..].last();
                let wish_of = |index: usize| pieces.markers[index].trims();
                trims = match (version, last) {
                    (Version::Zero | Version::One | Version::EarlyTwo | Version::Two, _) => {
                        may_trim && wish.unwrap_or(matches!(last, Some(Piece::Alone(_))))
                    }
                    // In Yarn 3 the last tag to end decides, whatever stands before it.
                    (Version::Three, Some(Piece::Alone(_))) => wish.unwrap_or(true),
                    (Version::Three, Some(&Piece::Close(index))) => wish_of(index) == Some(true),
                    (Version::Three, Some(Piece::Atom(_))) => false,
                    (Version::Three, _) => trims,
                };
            } else if std::mem::take(&mut trims) && atom.is_blank() {
                continue;
            } else {
                pieces.list.push(Piece::Atom(atom));
            }
            follows_blank = atom.is_blank();
        }
        match pieces.open.first().map(|&it| &pieces.markers[it].name) {
            Some(name) if version == Version::Three => Err(format!("`[{name}]` is never closed")),
            _ => Ok(pieces),
        }
    }

    pub fn without_markup(atoms: &[Atom]) -> Self {
        Self { list: atoms.iter().copied().map(Piece::Atom).collect(), ..Self::default() }
    }

    fn is_at_start(&self) -> bool {
        !self.list.iter().rev().take(2 * MOST_OPEN).any(Piece::is_shown)
    }

    /// Gives the atoms that are left to read.
    fn add<'a>(&mut self, marker: Marker, rest: &'a [Atom]) -> Result<&'a [Atom], String> {
        let (name, index) = (&*marker.name, self.markers.len());
        let enclosed = || match marker.stands_alone {
            true => Ok((&[][..], rest)),
            false => enclosed(rest, name).ok_or_else(|| format!("`[{name}]` is never closed")),
        };
        let kind = match name {
            "" => {
                self.list.extend(self.open.drain(..).rev().map(Piece::Close));
                return Ok(rest);
            }
            _ if marker.closes => {
                let at = self.open.iter().rposition(|&it| self.markers[it].name == name);
                let at = at.ok_or_else(|| format!("`[/{name}]` closes nothing"))?;
                self.list.push(Piece::Close(self.open.remove(at)));
                return Ok(rest);
            }
            "nomarkup" => {
                let (words, rest) = enclosed()?;
                self.list.extend(words.iter().map(|it| Piece::Atom(it.escaped())));
                return Ok(rest);
            }
            "select" => "select",
            "plural" => "plural",
            "ordinal" => "selectordinal",
            _ if self.open.len() == MOST_OPEN => {
                return Err(format!("more than {MOST_OPEN} tags are open"));
            }
            _ => {
                self.list.push(if marker.stands_alone { Piece::Alone } else { Piece::Open }(index));
                self.open.extend((!marker.stands_alone).then_some(index));
                self.markers.push(marker);
                return Ok(rest);
            }
        };
        let form = marker.form(kind).ok_or_else(|| format!("`[{name}]` has no fitting `value`"))?;
        self.list.push(Piece::Form(form));
        Ok(enclosed()?.1)
    }

    /// Chinwag's tags must nest, so those that overlap are closed and opened again.
    pub fn into_parts(self) -> Vec<Part> {
        let (mut parts, mut open) = (Vec::new(), Vec::new());
        let opening = |&index: &usize| Part::Tag(format!("<{}>", self.markers[index].spelled()));
        let closing = |&index: &usize| Part::Tag(format!("</{}>", self.markers[index].tag_name()));
        for piece in self.list {
            match piece {
                Piece::Atom(atom) => atom.add_to(&mut parts),
                Piece::Form(form) => parts.push(form),
                Piece::Alone(index) => {
                    parts.push(Part::Tag(format!("<{}/>", self.markers[index].spelled())))
                }
                Piece::Open(index) if self.open.contains(&index) => {}
                Piece::Open(index) => {
                    parts.push(opening(&index));
                    open.push(index);
                }
                Piece::Close(index) => {
                    let Some(at) = open.iter().position(|&it| it == index) else { continue };
                    parts.extend(open[at..].iter().rev().map(closing));
                    open.remove(at);
                    parts.extend(open[at..].iter().map(opening));
                }
            }
        }
        parts
    }
}

impl Piece {
    pub fn is_shown(&self) -> bool {
        matches!(self, Piece::Atom(_) | Piece::Form(_))
    }
}

/// The atoms before `[/name]` or `[/]`, and those after it.
fn enclosed<'a>(atoms: &'a [Atom], name: &str) -> Option<(&'a [Atom], &'a [Atom])> {
    let mut slashes = (0..atoms.len()).filter(|&at| {
        atoms[at] == Atom::Char('[')
            && super::trim_start(&atoms[at + 1..]).first() == Some(&Atom::Char('/'))
    });
    slashes.find_map(|at| {
        let (marker, rest) = Marker::read(&atoms[at + 1..])?;
        [name, ""].contains(&&*marker.name).then_some((&atoms[..at], rest))
    })
}
