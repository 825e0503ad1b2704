//! Which expressions have the same value, as far as that is known without playing.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

use chinwag::view::{Expr, Origin, Place, Pos, Source, Term};

/// Something that holds a value which only play can tell.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Holder {
    Npc,
    Player,
    Speaker,
    Variable(u32),
    /// A section's parameter.
    Local(Pos, u32),
    /// A `temp`, or the item of a `[for]`.
    Temp(Pos),
    /// Any other expression.
    Other(Pos, u32),
}

impl Holder {
    /// Equal for two expressions that have the same value at the same moment.
    pub fn of(expr: Expr) -> Self {
        let expr = expr.resolved();
        match (expr.term(), expr.place()) {
            (Term::Npc, _) => Self::Npc,
            (Term::Player, _) => Self::Player,
            (Term::Speaker, _) => Self::Speaker,
            (_, Some(Place::Local { index, .. })) => Self::Local(expr.section().pos, index),
            (_, Some(Place::Variable { variable, whose: None })) => Self::Variable(variable.index),
            (_, Some(Place::Temp(temp))) => Self::Temp(temp.key()),
            (_, Some(Place::Variable { .. }) | None) => Self::Other(expr.pos, expr.key().1),
        }
    }

    pub fn of_origin(origin: Origin) -> Self {
        match origin {
            Origin::Script(expr) => Self::of(expr),
            Origin::Speaker => Self::Speaker,
            Origin::Player => Self::Player,
            Origin::Npc => Self::Npc,
            Origin::Grammar(global) => match global.global_source() {
                Source::Variable(variable) => Self::Variable(variable.index),
                Source::Let { value, .. } | Source::Param(value) => Self::of(value),
                Source::Extern(global) => Self::Other(Pos::NONE, global),
                Source::Phrase(_) | Source::Unbound => Self::Other(Pos::NONE, u32::MAX),
            },
        }
    }

    /// As [`Self::of`], but a variable is one holder, whoever it is kept for.
    pub fn for_anyone(expr: Expr) -> Self {
        match expr.resolved().place() {
            Some(Place::Variable { variable, .. }) => Self::Variable(variable.index),
            Some(Place::Local { .. } | Place::Temp(_)) | None => Self::of(expr),
        }
    }
}
