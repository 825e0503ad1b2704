//! What only play and saves need: where a world keeps each thing, and quick answers for the
//! commonest cases, which spare opening a statement or expression.

use std::ops::Range;

use super::{At, Expr, Instance, Linked};
use crate::format::{
    BaseType, Binary, BindingKind, Node, OpCode, Pos, Run, Scope, SymbolKind, forms,
};
use crate::value::Val;

/// An expression that needs nothing worked out.
pub(crate) enum Leaf {
    Constant(Val),
    /// A scalar variable of the playthrough.
    Cell(u32, BaseType),
}

/// The commonest kinds of [`Term`](super::Term), which are all operators.
pub(crate) enum Operation {
    Not,
    And,
    Or,
    Binary(Binary),
}

impl Expr<'_> {
    /// Its operator and operands. `not` has only the first.
    #[inline]
    pub(crate) fn operation(self) -> Option<(Operation, Self, Self)> {
        let op = self.record();
        let operation = match op.code {
            code if code == OpCode::Binary as u8 => Operation::Binary(Binary::from_byte(op.mode)),
            code if code == OpCode::And as u8 => Operation::And,
            code if code == OpCode::Or as u8 => Operation::Or,
            code if code == OpCode::Not as u8 => Operation::Not,
            _ => return None,
        };
        Some((operation, self.with(op.a), self.with(op.b)))
    }

    #[inline]
    pub(crate) fn leaf(self) -> Option<Leaf> {
        let op = self.record();
        if op.code == OpCode::Constant as u8 {
            return Some(Leaf::Constant(Val::constant(self.instance.module, op)));
        }
        let binding = (op.code == OpCode::Read as u8).then(|| self.binding())?;
        (binding.kind() == BindingKind::Cell)
            .then(|| Leaf::Cell(binding.a, BaseType::from_byte(binding.ty)))
    }

    /// Whether it is a [`Term::Collective`](super::Term::Collective).
    #[inline]
    pub(crate) fn is_collective(self) -> bool {
        self.record().code == OpCode::Collective as u8
    }

    /// As [`Self::literal`], but it borrows nothing.
    #[inline]
    pub(crate) fn held(self) -> Option<Val> {
        let op = Some(self.record()).filter(|op| op.code == OpCode::Constant as u8)?;
        Some(Val::constant(self.instance.module, op))
    }
}

impl At<'_> {
    /// Whether there may be anything to test before it runs.
    #[inline]
    pub(crate) fn is_conditional(self) -> bool {
        self.node.has(Node::GUARDED) || self.is_overridden()
    }

    /// Whether it has no attributes, and no override lies on it.
    #[inline]
    pub(crate) fn is_bare(self) -> bool {
        self.node.detail == 0
            && !self.node.has(Node::FALLBACK)
            && !self.is_each()
            && !self.is_overridden()
    }

    /// The module and the place in its pool of its words, if they are plain and its data is too.
    #[cfg_attr(not(any(debug_assertions, target_family = "wasm")), inline(always))]
    pub(crate) fn plain_words(self) -> Option<(u32, Run)> {
        let At { instance, node, .. } = match self.splice {
            None => self,
            Some(_) if self.node.has(Node::LIVE_DATA) => return None,
            Some(splice) => self.go(splice.wording),
        };
        let words = Run { start: node.a, len: node.len.into() };
        (!node.has(Node::RICH | Node::LIVE_DATA)).then_some((instance.module, words))
    }

    /// A line's speaker, unless that has to be worked out. Narration has none.
    #[inline]
    pub(crate) fn plain_speaker(self) -> Option<Option<Val>> {
        let Some(op) = self.code.ops.all().get(self.detail().operand as usize) else {
            return Some(None);
        };
        let named = || Some(Val::Literal { module: self.instance.module, text: op.run() });
        (op.code == OpCode::Constant as u8).then(named)
    }

    /// Whether entering its module makes an `on end` due.
    #[inline]
    pub(crate) fn has_on_end(self) -> bool {
        self.code.on_ends().len() > 0
    }

    /// The word of a world's seen bits that holds its own, and that bit.
    #[cfg_attr(not(any(debug_assertions, target_family = "wasm")), inline(always))]
    pub(crate) fn seen_bit(self) -> (usize, u64) {
        let At { instance, pos, .. } = self.identity();
        (instance.first_mark_word as usize + pos.node as usize / 64, 1 << (pos.node % 64))
    }

    /// The index of a section's visit count.
    #[inline]
    pub(crate) fn visit_index(self) -> u32 {
        self.instance.first_section.wrapping_add(self.node.a)
    }

    /// Under what a once-mark of this scope is kept. All uses share the shared copy's `per game`.
    pub fn mark_key(self, scope: Scope) -> Pos {
        let At { instance, pos, .. } = self.identity();
        if scope == Scope::Game { Pos { instance: instance.module, ..pos } } else { pos }
    }
}

impl Instance<'_> {
    /// Its words of a world's seen bits.
    pub(crate) fn seen_words(self) -> Range<usize> {
        let record = self.record();
        Run { start: record.first_mark_word, len: record.mark_words(self.code()) }.range()
    }

    /// The index of the visit count of one of its sections, by that one's declaration.
    #[inline]
    pub(crate) fn visit_indices(self) -> impl Fn(u32) -> u32 + use<> {
        let first = self.code().symbols_of(SymbolKind::Section).start;
        let offset = self.record().first_section.wrapping_sub(first);
        move |declaration| declaration.wrapping_add(offset)
    }
}

impl<'s> Linked<'s> {
    /// How many words of seen bits a world has, and how many visit counts.
    pub(crate) fn state_size(&self) -> (usize, usize) {
        let totals = self.links.totals.at(0);
        (totals.mark_words as usize, totals.sections as usize)
    }

    /// Some of a module's pool of text.
    #[inline]
    pub(crate) fn pooled(&self, module: u32, text: Run) -> &'s str {
        self.code(module).text.at(text)
    }

    /// A character's shown name in the source language, as a value that borrows nothing.
    pub(crate) fn held_name(&'s self, speaker: &str) -> Option<Val> {
        let character = self.character(speaker)?;
        Some(Val::Literal {
            module: character.instance.module(),
            text: character.symbol().signature,
        })
    }

    /// One of a character's data, likewise.
    pub(crate) fn held_datum(&'s self, speaker: &str, key: &str) -> Option<Val> {
        let character = self.character(speaker)?;
        let (code, data) = character.data().under;
        let datum = data.iter().find(|datum| forms::same(code.text.at(datum.key), key))?;
        Some(Val::constant(character.instance.module(), datum.value))
    }
}
