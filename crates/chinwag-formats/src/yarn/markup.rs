//! Yarn's `[markup]`, and the speaker before a colon. Lines and their translations share both.

use std::collections::HashSet;

use chinwag_syntax::{Diagnostic, Place, is_id, quote};

use super::model::{Part, Speech};
use super::warning;

/// The longest tag, and the most that are open at once. Past these a bracket is text.
const LONGEST_TAG: usize = 2000;
const MOST_OPEN: usize = 32;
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

/// `[name=value key=value]`, `[name/]`, `[/name]` or `[/]`.
#[derive(Default)]
struct Marker {
    name: String,
    /// The value after the name has an empty key.
    properties: Vec<(String, Vec<Atom>)>,
    closes: bool,
    stands_alone: bool,
}

struct Scanner<'a>(&'a [Atom]);

impl Scanner<'_> {
    fn eat(&mut self, c: char) -> bool {
        self.0 = trim_start(self.0);
        self.0.first() == Some(&Atom::Char(c)) && self.0.split_off_first().is_some()
    }

    fn take_while(&mut self, wanted: impl Fn(Atom) -> bool) -> &[Atom] {
        let rest = trim_start(self.0);
        let taken;
        (taken, self.0) = rest.split_at(rest.iter().take_while(|it| wanted(**it)).count());
        taken
    }

    fn name(&mut self) -> String {
        let is_letter = |c: char| is_id(c.encode_utf8(&mut [0; 4]));
        fixed(self.take_while(|it| matches!(it, Atom::Char(c) if is_letter(c)))).unwrap_or_default()
    }

    fn value(&mut self) -> Option<Vec<Atom>> {
        if !self.eat('"') {
            let bare = self.take_while(|it| !it.is_blank() && !matches!(it, Atom::Char(']' | '/')));
            return (!bare.is_empty()).then(|| bare.to_vec());
        }
        let mut value = Vec::new();
        loop {
            match *self.0.split_off_first()? {
                Atom::Char('"') => return Some(value),
                Atom::Char('\\') => match *self.0.split_off_first()? {
                    Atom::Char(c) => value.push(Atom::Escaped(c)),
                    other => value.push(other),
                },
                atom => value.push(atom),
            }
        }
    }

    /// What follows a `[`.
    fn marker(&mut self) -> Option<Marker> {
        let mut marker = Marker { closes: self.eat('/'), name: self.name(), ..Marker::default() };
        if marker.closes {
            return self.eat(']').then_some(marker);
        }
        let mut key = String::new();
        loop {
            if self.eat('=') {
                marker.properties.push((key, self.value()?));
            } else if !key.is_empty() {
                return None;
            }
            key = self.name();
            if key.is_empty() {
                marker.stands_alone = self.eat('/');
                let is_named = marker.name.starts_with(char::is_alphabetic);
                return (self.eat(']') && is_named).then_some(marker);
            }
        }
    }
}

impl Marker {
    fn property(&self, key: &str) -> Option<&[Atom]> {
        self.properties.iter().find(|it| it.0 == key).map(|it| &it.1[..])
    }

    fn form(&self, kind: &'static str) -> Option<Part> {
        let &[subject @ Atom::Value(index)] = self.property("value")? else { return None };
        let is_case = |key: &str| match kind {
            "select" => !["", "value", "trimwhitespace"].contains(&key),
            _ => ["zero", "one", "two", "few", "many", "other"].contains(&key),
        };
        let case = |(key, text): &(String, Vec<Atom>)| {
            let filled = text.iter().map(|&it| if it == Atom::Char('%') { subject } else { it });
            (key.clone(), plain(&filled.collect::<Vec<_>>()))
        };
        let mut keys = HashSet::new();
        let cases = self.properties.iter().filter(|it| is_case(&it.0) && keys.insert(&it.0));
        Some(Part::Form(kind, index as usize, cases.map(case).collect()))
    }

    /// The inside of Chinwag's tag, without the properties that only play can tell.
    fn spelled(&self) -> String {
        let (mut tag, mut keys) = (self.name.clone(), HashSet::new());
        for (key, value) in &self.properties {
            let Some(value) = fixed(value).filter(|_| keys.insert(key)) else { continue };
            let is_bare = is_id(&value) || value.parse::<f64>().is_ok();
            let value = if is_bare { value } else { quote(&value) };
            tag += &if key.is_empty() { format!(" {value}") } else { format!(" {key}={value}") };
        }
        tag
    }
}

#[derive(Default)]
struct Builder {
    speech: Speech,
    /// The name and the inside of each open tag.
    open: Vec<(String, String)>,
    warnings: Vec<String>,
}

pub fn speech(
    mut atoms: &[Atom],
    finds_speaker: bool,
    place: &Place,
    log: &mut Vec<Diagnostic>,
) -> Speech {
    let mut builder = Builder::default();
    let colon = atoms.iter().position(|it| matches!(it, Atom::Char(':' | '[')));
    if let Some(colon) = colon.filter(|&at| finds_speaker && atoms[at] == Atom::Char(':')) {
        let (speaker, words) = (trim(&atoms[..colon]), trim(&atoms[colon + 1..]));
        if !speaker.is_empty() && !words.is_empty() {
            (builder.speech.speaker, atoms) = (plain(speaker), words);
        }
    }
    let mut after_blank = true;
    while let Some(&atom) = atoms.split_off_first() {
        // A row of brackets that are no markup is not searched again and again.
        let is_marker = atom == Atom::Char('[') && builder.warnings.len() < MOST_WARNINGS;
        match is_marker.then(|| builder.marker(atoms, after_blank, finds_speaker)) {
            Some(Some(rest)) => atoms = rest,
            Some(None) => {
                builder.warnings.push("a `[` here starts no valid markup, and stays text".into());
                atom.add_to(&mut builder.speech.parts);
            }
            None => atom.add_to(&mut builder.speech.parts),
        }
        after_blank = atom.is_blank();
    }
    builder.close_from(0);
    if builder.warnings.len() >= MOST_WARNINGS {
        builder.warnings.push("after so many faults, any further markup here stays text".into());
    }
    builder.warnings.dedup();
    log.extend(builder.warnings.into_iter().map(|cause| warning(place, cause)));
    builder.speech
}

/// The atoms before `[/name]` or `[/]`, and those after it.
fn enclosed<'a>(atoms: &'a [Atom], name: &str) -> (&'a [Atom], &'a [Atom]) {
    let closing = (0..atoms.len()).filter(|&at| atoms[at] == Atom::Char('[')).find_map(|at| {
        let mut after = Scanner(&atoms[at + 1..]);
        let closes = after.eat('/') && [name, ""].contains(&&*after.name()) && after.eat(']');
        closes.then_some((&atoms[..at], after.0))
    });
    closing.unwrap_or((atoms, &[]))
}

impl Builder {
    /// Takes the marker that `atoms` start with, and gives what follows it.
    fn marker<'a>(
        &mut self,
        atoms: &'a [Atom],
        after_blank: bool,
        finds_speaker: bool,
    ) -> Option<&'a [Atom]> {
        let window = &atoms[..atoms.len().min(LONGEST_TAG)];
        let mut scanner = Scanner(window);
        let marker = scanner.marker()?;
        let rest = &atoms[window.len() - scanner.0.len()..];
        let parts = &mut self.speech.parts;
        match &*marker.name {
            _ if marker.closes => self.close(&marker.name)?,
            "select" => parts.push(marker.form("select")?),
            "plural" => parts.push(marker.form("plural")?),
            "ordinal" => parts.push(marker.form("selectordinal")?),
            "nomarkup" if !marker.stands_alone => {
                let (words, rest) = enclosed(rest, "nomarkup");
                words.iter().for_each(|atom| atom.add_to(parts));
                return Some(rest);
            }
            "character" if finds_speaker => {
                self.speech.speaker = plain(trim(marker.property("name")?));
                return Some(if marker.stands_alone {
                    rest
                } else {
                    enclosed(rest, "character").1
                });
            }
            _ if self.open.len() == MOST_OPEN => return None,
            _ => return Some(self.tag(&marker, rest, after_blank)),
        }
        Some(rest)
    }

    fn tag<'a>(&mut self, marker: &Marker, rest: &'a [Atom], after_blank: bool) -> &'a [Atom] {
        let (name, tag) = (&marker.name, marker.spelled());
        if marker.properties.iter().any(|it| fixed(&it.1).is_none()) {
            let cause = "is left out, since markup in Chinwag is fixed";
            self.warnings.push(format!("the `{{…}}` in `[{name}]` {cause}"));
        }
        if !marker.stands_alone {
            self.speech.parts.push(Part::Tag(format!("<{tag}>")));
            self.open.push((name.clone(), tag));
            return rest;
        }
        self.speech.parts.push(Part::Tag(format!("<{tag}/>")));
        let keeps_blank = marker.property("trimwhitespace").and_then(fixed);
        match rest {
            [first, rest @ ..]
                if after_blank && first.is_blank() && keeps_blank.as_deref() != Some("false") =>
            {
                rest
            }
            _ => rest,
        }
    }

    /// Chinwag's tags must nest, so those that overlap are closed and opened again.
    fn close(&mut self, name: &str) -> Option<()> {
        if name.is_empty() {
            self.close_from(0);
            return Some(());
        }
        let index = self.open.iter().rposition(|it| it.0 == name)?;
        for inner in self.close_from(index).into_iter().skip(1) {
            self.speech.parts.push(Part::Tag(format!("<{}>", inner.1)));
            self.open.push(inner);
        }
        Some(())
    }

    fn close_from(&mut self, index: usize) -> Vec<(String, String)> {
        let closed = self.open.split_off(index);
        self.speech.parts.extend(closed.iter().rev().map(|it| Part::Tag(format!("</{}>", it.0))));
        closed
    }
}
