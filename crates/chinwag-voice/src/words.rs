//! A text in the story's language, whether that is the script's or a translation's.

use std::ops::Range;

use chinwag::Value;
use chinwag::format::*;
use chinwag::view::At;

use crate::values::{Expr, Holder};

#[derive(Clone, Copy)]
pub struct Words<'s> {
    source: At<'s>,
    pub code: &'s Code<'s>,
    /// A translation's parts refer to these, and not to expressions.
    blanks: Option<Table<'s, Blank>>,
    /// A place in the pool, or with a length of [`NONE`] the first part.
    text: Run,
}

/// A value that a text shows or chooses by.
#[derive(Clone, Copy)]
pub struct Operand<'s> {
    pub holder: Holder,
    /// Absent if a translation names `speaker`, `player` or `npc` of its own accord.
    pub expr: Option<Expr<'s>>,
    pub aspect: Aspect<'s>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aspect<'s> {
    Whole,
    /// A speaker's shown name.
    Name,
    /// One of a speaker's data.
    Datum(&'s str, Type),
}

impl<'s> Words<'s> {
    pub fn of(source: At<'s>) -> Self {
        if let Some((code, index, text)) = source.translated() {
            return Self { source, code, blanks: Some(index.blanks), text };
        }
        let len = if source.node.has(Node::RICH) { NONE } else { source.node.len.into() };
        Self { source, code: source.code, blanks: None, text: Run { start: source.node.a, len } }
    }

    /// The text, if it has no parts.
    pub fn plain(self) -> Option<&'s str> {
        (self.text.len != NONE).then(|| self.code.text.at(self.text))
    }

    pub fn part(self, index: u32) -> Part {
        self.code.parts.at(index)
    }

    pub fn parts(self) -> Range<u32> {
        self.inside(self.text.start)
    }

    /// The parts within a form or case.
    pub fn inside(self, index: u32) -> Range<u32> {
        let part = self.part(index);
        let end = if part.kind() == PartKind::Start { part.a } else { part.b };
        index.saturating_add(1)..end.min(self.code.parts.len() as u32)
    }

    /// A form's cases, each with the value that it matches.
    pub fn cases(self, form: u32) -> Vec<(u32, Value<'s>)> {
        let (mut parts, mut cases) = (self.inside(form), Vec::new());
        while let Some(index) = parts.next() {
            let part = self.part(index);
            if part.kind() == PartKind::Case {
                cases.push((index, Value::constant(self.code, self.code.ops.at(part.a))));
                parts.start = parts.start.max(part.b);
            }
        }
        cases
    }

    /// The value of a part.
    pub fn operand(self, index: u32) -> Operand<'s> {
        let written = |part: Part| Expr { scope: self.source, op: part.a };
        let Some(blank) = self.blanks.map(|blanks| blanks.at(self.part(index).a)) else {
            return Operand::of(written(self.part(index)));
        };
        let lone = |holder| Operand { holder, expr: None, aspect: Aspect::Whole };
        let whole = match BlankOrigin::from_byte(blank.origin) {
            BlankOrigin::Speaker => lone(Holder::Speaker),
            BlankOrigin::Player => lone(Holder::Player),
            BlankOrigin::Npc => lone(Holder::Npc),
            BlankOrigin::Source => {
                let part = self.code.list(blank.parts).next().unwrap_or_default();
                let expr =
                    written(self.source.code.parts.at(self.source.node.a.wrapping_add(part)));
                let is_name = expr.get().code() == OpCode::Name;
                Operand::of(if is_name { expr.with(expr.get().a) } else { expr })
            }
        };
        let aspect = match Access::from_byte(blank.access) {
            Access::Name => Aspect::Name,
            Access::Datum => Aspect::Datum(self.code.text.at(blank.key), Type::from_byte(blank.ty)),
            _ => whole.aspect,
        };
        Operand { aspect, ..whole }
    }
}

impl<'s> Operand<'s> {
    fn of(written: Expr<'s>) -> Self {
        let behind = written.resolved();
        let (op, code) = (behind.get(), behind.scope.code);
        let (expr, aspect) = match op.code() {
            OpCode::Name => (behind.with(op.a), Aspect::Name),
            OpCode::Field => (
                behind.with(op.a),
                Aspect::Datum(code.constant_text(op.b), Type::from_byte(op.mode)),
            ),
            _ => (written, Aspect::Whole),
        };
        Self { holder: expr.holder(), expr: Some(expr), aspect }
    }

    /// As the writer would recognise it.
    pub fn name(self) -> String {
        let name = match (self.expr, self.holder) {
            (Some(expr), _) => expr.name(),
            (None, Holder::Player) => "player",
            (None, Holder::Npc) => "npc",
            (None, _) => "speaker",
        };
        if let Aspect::Datum(key, _) = self.aspect { format!("{name}.{key}") } else { name.into() }
    }

    /// Whether it is a bool or enum that can have no value but these.
    pub fn is_one_of(self, values: &[String]) -> bool {
        let Some(expr) = self.expr.filter(|_| self.aspect == Aspect::Whole) else { return false };
        let (code, op) = (expr.scope.code, expr.get());
        let is_listed = |value: &str| values.iter().any(|listed| listed == value);
        match (op.code(), Type::from_byte(op.mode)) {
            (OpCode::Read, Type::Bool) => is_listed("true") && is_listed("false"),
            (OpCode::Read, Type::Enum) => {
                let name = code.text.at(code.imports.at(op.a).signature);
                let mut variants = expr.scope.story.variants(name).peekable();
                variants.peek().is_some() && variants.all(is_listed)
            }
            _ => false,
        }
    }
}
