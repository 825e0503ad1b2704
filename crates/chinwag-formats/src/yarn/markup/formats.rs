//! Yarn 1 has no markup. Its brackets are text, but for the format functions of 1.1 and later.

use super::{Atom, trim_start};
use crate::yarn::model::Version;

fn chars(text: &str) -> impl Iterator<Item = Atom> {
    text.chars().map(Atom::Char)
}

fn after<'a>(atoms: &'a [Atom], text: &str) -> Option<&'a [Atom]> {
    trim_start(atoms).strip_prefix(&Vec::from_iter(chars(text))[..])
}

/// What follows the `[` of `[plural {$n} one="…"]` as later markup, and the atoms after its `]`.
fn format(atoms: &[Atom]) -> Option<(Vec<Atom>, &[Atom])> {
    let named = |name| Some((name, after(atoms, name)?));
    let (name, rest) = ["select", "plural", "ordinal"].into_iter().find_map(named)?;
    // A strings file has the value in quotes.
    let (&value @ Atom::Value(_), rest) =
        trim_start(after(rest, "\"").unwrap_or(rest)).split_first()?
    else {
        return None;
    };
    let cases = rest.strip_prefix(&[Atom::Char('"')]).unwrap_or(rest);
    let (mut is_quoted, mut is_escaped) = (false, false);
    let end = cases.iter().position(|&atom| {
        is_quoted ^= atom == Atom::Char('"') && !is_escaped;
        is_escaped = atom == Atom::Char('\\') && !is_escaped;
        !is_quoted && matches!(atom, Atom::Char('[' | ']'))
    })?;
    let head = chars("[").chain(chars(name)).chain(chars(" value=")).chain([value]);
    let markup = head.chain(chars(" ")).chain(cases[..end].iter().copied()).chain(chars("/]"));
    (cases[end] == Atom::Char(']')).then(|| (markup.collect(), &cases[end + 1..]))
}

pub fn as_markup(mut atoms: &[Atom], version: Version) -> Vec<Atom> {
    /// Keeps the search for a closing bracket short.
    const LONGEST: usize = 2000;
    let mut markup = Vec::with_capacity(atoms.len());
    while let Some(&atom) = atoms.split_off_first() {
        let window = &atoms[..atoms.len().min(LONGEST)];
        let may_format = atom == Atom::Char('[') && version == Version::One;
        match (may_format.then(|| format(window)).flatten(), atom) {
            (Some((own, rest)), _) => {
                markup.extend(own);
                atoms = &atoms[window.len() - rest.len()..];
            }
            (None, Atom::Char(c @ ('[' | ']' | '\\'))) => markup.push(Atom::Escaped(c)),
            (None, _) => markup.push(atom),
        }
    }
    markup
}
