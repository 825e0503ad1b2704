//! Yarn's `[markup]`, and the speaker before a colon. Lines and their translations share both.

use chinwag_syntax::{Diagnostic, Place};

use super::model::{Part, Speech, Version};
use super::warning;
use pieces::Pieces;

mod formats;
mod marker;
mod pieces;
mod speaker;

/// For one line.
const MOST_WARNINGS: usize = 5;

#[derive(Clone, Copy, PartialEq)]
pub enum Atom {
    Char(char),
    Escaped(char),
    Value(u32),
}

impl Atom {
    fn is_blank(self) -> bool {
        matches!(self, Atom::Char(c) if c.is_whitespace())
    }

    /// As it stands in `[nomarkup]`, where a colon ends no name.
    fn escaped(self) -> Self {
        if self == Atom::Char(':') { Atom::Escaped(':') } else { self }
    }

    fn add_to(self, parts: &mut Vec<Part>) {
        match self {
            Atom::Char(c) | Atom::Escaped(c) => push(parts, c),
            Atom::Value(index) => parts.push(Part::Value(index as usize)),
        }
    }
}

/// Adds a letter. An empty piece of words stays as it is.
pub fn push(parts: &mut Vec<Part>, c: char) {
    match parts.last_mut() {
        Some(Part::Words(words)) if !words.is_empty() => words.push(c),
        _ => parts.push(Part::Words(c.into())),
    }
}

fn trim_start(atoms: &[Atom]) -> &[Atom] {
    &atoms[atoms.iter().take_while(|it| it.is_blank()).count()..]
}

pub fn trim(atoms: &[Atom]) -> &[Atom] {
    trim_start(&atoms[..atoms.len() - atoms.iter().rev().take_while(|it| it.is_blank()).count()])
}

/// As in a strings file: values are numbered, and only markup's own escapes are left.
pub fn listed(atoms: &[Atom]) -> String {
    let mut text = String::with_capacity(atoms.len());
    for &atom in atoms {
        match atom {
            Atom::Escaped(c @ ('[' | ']' | ':')) => text.extend(['\\', c]),
            Atom::Char(c) | Atom::Escaped(c) => text.push(c),
            Atom::Value(index) => text += &format!("{{{index}}}"),
        }
    }
    text
}

fn plain(atoms: &[Atom]) -> Vec<Part> {
    let mut parts = Vec::new();
    atoms.iter().for_each(|atom| atom.add_to(&mut parts));
    parts
}

/// The letters of atoms among which is no value.
fn fixed(atoms: &[Atom]) -> Option<String> {
    let letter = |atom: &Atom| match *atom {
        Atom::Char(c) | Atom::Escaped(c) => Some(c),
        Atom::Value(_) => None,
    };
    atoms.iter().map(letter).collect()
}

/// Yarn reads escapes twice: its compiler takes away most, and its line parser reads the result.
/// So `\\[` is a plain bracket too.
fn as_compiled(atoms: &[Atom]) -> Vec<Atom> {
    let mut compiled = Vec::with_capacity(atoms.len());
    for &atom in atoms {
        let next = match atom {
            Atom::Char(c @ ('[' | ']' | ':')) => {
                compiled.pop_if(|it| *it == Atom::Char('\\')).map_or(atom, |_| Atom::Escaped(c))
            }
            Atom::Escaped('[' | ']' | ':') => atom,
            Atom::Escaped(c) => Atom::Char(c),
            _ => atom,
        };
        compiled.push(next);
    }
    compiled
}

/// What becomes of a name before a colon.
#[derive(Clone, Copy, PartialEq)]
pub enum Name {
    Speaks,
    IsMarked,
    IsText,
}

pub fn speech(
    atoms: &[Atom],
    name: Name,
    version: Version,
    place: &Place,
    log: &mut Vec<Diagnostic>,
) -> Speech {
    let (atoms, name, version) = match (version.is_old(), name) {
        (true, Name::Speaks) => (formats::as_markup(atoms, version), name, Version::Two),
        (true, _) => (formats::as_markup(atoms, version), Name::IsText, Version::Two),
        (false, _) => (as_compiled(atoms), name, version),
    };
    let mut warnings = Vec::new();
    let mut pieces = Pieces::read(&atoms, version).unwrap_or_else(|cause| {
        warnings.push(format!("{cause}, so all in brackets here stays text"));
        Pieces::without_markup(&atoms)
    });
    let speaker = if name == Name::Speaks { pieces.take_speaker() } else { None };
    if name == Name::IsMarked {
        pieces.mark_speaker();
    }
    for (index, marker) in pieces.markers.iter().enumerate() {
        let (own, tag) = (&marker.name, marker.tag_name());
        warnings.push(match () {
            _ if own == "character" && speaker.is_some() => continue,
            _ if pieces.open.contains(&index) => {
                format!("`[{own}]` is never closed, so it is left out, as in Yarn Spinner 2")
            }
            _ if !marker.is_fixed() => {
                format!("the `{{…}}` in `[{own}]` is left out, since markup in Chinwag is fixed")
            }
            _ if tag != *own => format!("`[{own}]` is renamed to `{tag}`"),
            _ => continue,
        });
    }
    warnings.dedup();
    log.extend(warnings.into_iter().take(MOST_WARNINGS).map(|cause| warning(place, cause)));
    Speech { speaker: speaker.as_deref().map(plain), parts: pieces.into_parts() }
}
