//! One pair of brackets: `[name=value key=value]`, `[name/]`, `[/name]` or `[/]`.

use std::collections::HashSet;

use chinwag_syntax::{is_name, is_name_char, quote};

use super::{Atom, fixed, plain, trim_start};
use crate::writer::Expr;
use crate::yarn::model::Part;

const LONGEST: usize = 2000;

#[derive(Default)]
pub struct Marker {
    pub name: String,
    properties: Vec<Property>,
    pub closes: bool,
    pub stands_alone: bool,
}

struct Property {
    /// The value after the name has an empty key.
    key: String,
    value: Vec<Atom>,
    is_quoted: bool,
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
        let is_letter = |it| matches!(it, Atom::Char(c) if is_name_char(c) || c == '|');
        fixed(self.take_while(is_letter)).unwrap_or_default()
    }

    fn property(&mut self, key: String) -> Option<Property> {
        if !self.eat('"') {
            let bare = self.take_while(|it| !it.is_blank() && !matches!(it, Atom::Char(']' | '/')));
            let value = bare.to_vec();
            return (!value.is_empty()).then_some(Property { key, value, is_quoted: false });
        }
        let mut value = Vec::new();
        loop {
            match *self.0.split_off_first()? {
                Atom::Char('"') => return Some(Property { key, value, is_quoted: true }),
                Atom::Char('\\') => match *self.0.split_off_first()? {
                    Atom::Char(c) => value.push(Atom::Escaped(c)),
                    other => value.push(other),
                },
                atom => value.push(atom),
            }
        }
    }

    fn marker(&mut self) -> Option<Marker> {
        let mut marker = Marker { closes: self.eat('/'), name: self.name(), ..Marker::default() };
        if marker.closes {
            return self.eat(']').then_some(marker);
        }
        let mut key = String::new();
        loop {
            if self.eat('=') {
                marker.properties.push(self.property(key)?);
            } else if !key.is_empty() {
                return None;
            }
            key = self.name();
            if key.is_empty() {
                marker.stands_alone = self.eat('/');
                return (self.eat(']') && !marker.name.is_empty()).then_some(marker);
            }
        }
    }
}

impl Property {
    /// As Chinwag spells a value of the type that Yarn gives it, unless only play can tell.
    fn spelled(&self) -> Option<String> {
        let text = fixed(&self.value)?;
        let digits = text.strip_prefix('-').unwrap_or(&text);
        let is_number = digits.starts_with(|c: char| c.is_ascii_digit())
            && digits.chars().all(|c| c.is_ascii_digit() || c == '.');
        let float = || text.parse().ok().filter(|it: &f64| it.is_finite()).map(Expr::Float);
        let number = text.parse().ok().map(Expr::Int).or_else(float).filter(|_| is_number);
        let bool = text.to_lowercase().parse().ok().map(Expr::Bool);
        Some(match number.or(bool) {
            Some(typed) if !self.is_quoted => typed.to_string(),
            None if is_name(&text) => text,
            _ => quote(&text),
        })
    }
}

impl Marker {
    /// The marker that follows a `[`, and what follows that.
    pub fn read(atoms: &[Atom]) -> Option<(Self, &[Atom])> {
        let window = &atoms[..atoms.len().min(LONGEST)];
        let mut scanner = Scanner(window);
        Some((scanner.marker()?, &atoms[window.len() - scanner.0.len()..]))
    }

    /// What Yarn puts around `Name: `.
    pub fn character(name: &[Atom]) -> Self {
        let own = Property { key: "name".into(), value: name.to_vec(), is_quoted: true };
        let properties = Vec::from_iter(own.spelled().map(|_| own));
        Self { name: "character".into(), properties, ..Self::default() }
    }

    pub fn property(&self, key: &str) -> Option<&[Atom]> {
        self.properties.iter().find(|it| it.key == key).map(|it| &it.value[..])
    }

    pub fn is_fixed(&self) -> bool {
        self.properties.iter().all(|it| fixed(&it.value).is_some())
    }

    /// Whether it says to drop the blank after it, or to keep it.
    pub fn trims(&self) -> Option<bool> {
        fixed(self.property("trimwhitespace")?)?.to_lowercase().parse().ok()
    }

    pub fn form(&self, kind: &'static str) -> Option<Part> {
        let subject = self.property("value")?;
        let is_number = |text: String| text.parse().is_ok_and(f64::is_finite);
        if kind != "select" && !matches!(subject, [Atom::Value(_)]) && !is_number(fixed(subject)?) {
            return None;
        }
        let mut keys = HashSet::new();
        let case = |Property { key, value, .. }: &Property| {
            let lower = key.to_lowercase();
            let key = match &*lower {
                "" | "value" | "trimwhitespace" => return None,
                _ if kind == "select" => key.clone(),
                "zero" | "one" | "two" | "few" | "many" | "other" => lower.clone(),
                _ => return None,
            };
            let pieces: Vec<_> = value.split(|it| *it == Atom::Char('%')).collect();
            let filled = pieces.iter().flat_map(|&piece| [subject, piece]).skip(1).flatten();
            keys.insert(lower).then(|| (key, plain(&filled.copied().collect::<Vec<_>>())))
        };
        Some(Part::Form(kind, plain(subject), self.properties.iter().filter_map(case).collect()))
    }

    /// Its name, as a tag of Chinwag's can have it.
    pub fn tag_name(&self) -> String {
        let lead = if self.name.starts_with(char::is_alphabetic) { "" } else { "tag" };
        format!("{lead}{}", self.name.replace('|', "-"))
    }

    /// The inside of Chinwag's tag, without the properties that only play can tell.
    pub fn spelled(&self) -> String {
        let (mut tag, mut keys) = (self.tag_name(), HashSet::new());
        for property in &self.properties {
            let key = property.key.replace('|', "-");
            let Some(value) = property.spelled().filter(|_| keys.insert(key.clone())) else {
                continue;
            };
            tag += &if key.is_empty() { format!(" {value}") } else { format!(" {key}={value}") };
        }
        tag
    }
}
