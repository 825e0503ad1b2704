//! Which phrases and shown names in a line have a say in its voice key.
//!
//! Play and the recording scripts both ask here, so that they cannot disagree.

use rustc_hash::FxHashSet;

use super::{At, Binary, Expr, FormKind, Function, Hole, Pos, Source, Term, Text};

/// Phrases that nest deeper add nothing to a key.
const DEEPEST: usize = 8;
/// Nor do those in a longer chain of `+`, counted in terms.
const MOST_JOINED: u32 = 64;

/// Stands for a text whose cases and branches go into the key: the line's own, or a phrase that it
/// names. A phrase that a variable holds, or that holds itself, may come to anything and adds none.
#[derive(Clone, Copy)]
pub struct Keying {
    /// A bit for each argument of the innermost phrase that names a phrase.
    named: u32,
    depth: u8,
    open: [Pos; DEEPEST],
}

impl Keying {
    /// For the text of a line or choice.
    pub const LINE: Self = Self { named: 0, depth: 0, open: [Pos::NONE; DEEPEST] };

    /// Whether the text is a phrase's.
    #[inline]
    pub fn is_within_phrase(&self) -> bool {
        self.depth > 0
    }

    /// For the phrase or shown name that a hole of this text shows.
    pub fn within(mut self, hole: Hole, phrase: At) -> Option<Self> {
        let open = self.open.get(..usize::from(self.depth)).filter(|it| it.len() < DEEPEST)?;
        if open.contains(&phrase.pos) || phrase.code.header().keys_phrases == 0 {
            return None;
        }
        self.named = match hole.expr() {
            _ if hole.variants_of.is_some() => 0,
            Some(value) if value.code.header().keys_phrases != 0 && self.names_phrase(value) => {
                let args = (0..u32::BITS).zip(arguments(value));
                args.filter(|it| self.names_phrase(it.1)).fold(0, |bits, it| bits | 1 << it.0)
            }
            Some(_) | None => return None,
        };
        self.open[usize::from(self.depth)] = phrase.pos;
        Some(Self { depth: self.depth + 1, ..self })
    }

    /// Whether it is a phrase, or joins phrases with nothing but constants and speakers' names.
    fn names_phrase(&self, value: Expr) -> bool {
        self.is_named(value, &mut { MOST_JOINED })
    }

    fn is_named(&self, value: Expr, terms: &mut u32) -> bool {
        let Some(left) = terms.checked_sub(1) else { return false };
        *terms = left;
        let term = value.resolved().term();
        if let Term::Argument { index, .. } = term {
            return self.named.checked_shr(index).is_some_and(|bits| bits & 1 != 0);
        } else if let Some(mut parts) = value.joined() {
            return parts.all(|part| self.is_named(part, terms));
        }
        matches!(term, Term::Constant(_) | Term::ShownName(_)) || value.phrase().is_some()
    }
}

fn arguments(value: Expr<'_>) -> impl Iterator<Item = Expr<'_>> {
    let args =
        if let Term::Apply { args, .. } = value.resolved().term() { Some(args) } else { None };
    args.into_iter().flatten()
}

impl<'s> Expr<'s> {
    /// The operands of a `+` or of `text(…)`, even from behind a param or `let`.
    pub fn joined(self) -> Option<impl Iterator<Item = Self>> {
        let term = self.resolved().term();
        let parts = if let Term::Binary { operator: Binary::Add, left, right } = term {
            [Some(left), Some(right)]
        } else if let Term::Function { function: Function::Text, mut args } = term {
            [args.next(), None]
        } else {
            return None;
        };
        Some(parts.into_iter().flatten())
    }

    /// The phrase that it names, with arguments or without, even from behind a param or `let`.
    pub fn phrase(self) -> Option<At<'s>> {
        if let Term::Read { source, .. } | Term::Apply { function: source, .. } =
            self.resolved().term()
            && let Source::Phrase(phrase) = source
        {
            return Some(phrase);
        }
        None
    }
}

impl Hole<'_> {
    /// Whether a variant that it shows alone goes into the key: its enum has shown names.
    pub fn keys_variant(self) -> bool {
        self.variants_of.is_some_and(|of| of.has_shown_names())
    }
}

impl Text<'_> {
    /// A hash of the phrases that it names and that have cases or branches, or 0 with none. While
    /// it stays the same, so does the meaning of what they added to a key.
    pub(crate) fn keyed_phrases(self) -> u32 {
        let (mut waiting, mut sum) = (Vec::from_iter(self.expressions()), 0u32);
        let (mut met, mut phrases) = (FxHashSet::default(), FxHashSet::default());
        while let Some(value) = waiting.pop() {
            if !met.insert(value.key()) {
                continue;
            }
            waiting.extend(value.resolved().operands());
            let Some(phrase) = value.phrase().filter(|it| it.code.header().keys_phrases != 0)
            else {
                continue;
            };
            let text = phrase.text();
            if !phrases.insert(phrase.pos) {
                continue;
            }
            waiting.extend(text.expressions());
            if text.varieties().next().is_some()
                || text.forms().any(|it| it.kind == FormKind::Select)
            {
                sum = sum.wrapping_add(text.gist());
            }
        }
        sum
    }
}
