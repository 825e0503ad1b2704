//! What an expression may be worth, as far as that is known without playing.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

use std::collections::BTreeSet;
use std::rc::Rc;

use chinwag::view::{Destination, Expr, Origin, Place, Pos, Statement, Term};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::walk::Step;

/// Something that holds a value which only play can tell.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Holder {
    Npc,
    Player,
    Speaker,
    Variable(u32),
    /// A section's parameter.
    Local(Pos, u32),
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
            (_, Some(Place::Local { index, .. })) => {
                Self::Local(expr.statement().root().pos, index)
            }
            (_, Some(Place::Variable { variable, whose: None })) => Self::Variable(variable.index),
            (_, Some(Place::Variable { .. } | Place::Temp(_)) | None) => {
                Self::Other(expr.pos, expr.key().1)
            }
        }
    }

    pub fn of_origin(origin: Origin) -> Self {
        match origin {
            Origin::Script(expr) => Self::of(expr),
            Origin::Speaker => Self::Speaker,
            Origin::Player => Self::Player,
            Origin::Npc => Self::Npc,
        }
    }

    /// As [`Self::of`], but a variable is one holder, whoever it is kept for.
    fn for_anyone(expr: Expr) -> Self {
        match expr.resolved().place() {
            Some(Place::Variable { variable, .. }) => Self::Variable(variable.index),
            Some(Place::Local { .. } | Place::Temp(_)) | None => Self::of(expr),
        }
    }
}

/// Who may say a line.
#[derive(Default)]
pub struct Speakers {
    /// Those that the scripts name.
    pub named: BTreeSet<String>,
    pub npc: bool,
    pub player: bool,
    /// It is read from a variable or parameter.
    pub varies: bool,
    /// It may come from the game, or be worked out.
    pub is_open: bool,
}

/// All that the scripts give to each variable and parameter.
#[derive(Default)]
pub struct Assignments<'s> {
    /// An answer of the game has no expression.
    given: FxHashMap<Holder, Vec<Option<Expr<'s>>>>,
    known: FxHashMap<Holder, Rc<Speakers>>,
}

impl<'s> Assignments<'s> {
    pub fn of(steps: &[Step<'s>]) -> Self {
        let mut all = Self::default();
        let mut give = |holder, value| all.given.entry(holder).or_default().push(value);
        for step in steps {
            use Statement::*;
            match step.at.statement() {
                Set { place, value } => give(Holder::for_anyone(place), Some(value)),
                Do { answer_to: Some(place), .. } => give(Holder::for_anyone(place), None),
                Jump(way) | Call(way) => {
                    // A computed jump passes nothing.
                    let Destination::Fixed(target) = way.destination() else { continue };
                    for (index, arg) in (0..).zip(way.args()) {
                        give(Holder::Local(target.root().pos, index), Some(arg));
                    }
                }
                Section
                | OnEnd
                | Line { .. }
                | Menu
                | Choice { .. }
                | Offer { .. }
                | Pick { .. }
                | If
                | Else
                | Return { .. }
                | End { .. }
                | Do { .. }
                | Inert => {}
            }
        }
        all
    }

    pub fn speakers(&mut self, speaker: Expr<'s>) -> Rc<Speakers> {
        let place = Holder::for_anyone(speaker);
        if let Some(known) = self.known.get(&place) {
            return known.clone();
        }
        let found = Rc::new(self.search(speaker));
        if found.varies {
            self.known.insert(place, found.clone());
        }
        found
    }

    fn search(&self, speaker: Expr<'s>) -> Speakers {
        let (mut found, mut seen) = (Speakers::default(), FxHashSet::default());
        let (story, mut waiting) = (speaker.statement().story, vec![Some(speaker)]);
        while let Some(next) = waiting.pop() {
            let Some(expr) = next.map(Expr::resolved) else {
                found.is_open = true;
                continue;
            };
            let place = Holder::for_anyone(expr);
            match (place, expr.term()) {
                (_, Term::Constant(name)) => _ = found.named.insert(name.to_string()),
                _ if !seen.insert(place) => {}
                (Holder::Npc, _) => found.npc = true,
                (Holder::Player, _) => found.player = true,
                (Holder::Variable(_) | Holder::Local(..), _) => {
                    found.varies = true;
                    waiting.extend(self.given.get(&place).into_iter().flatten());
                    if let Holder::Variable(variable) = place {
                        waiting.push(story.declaration_of(variable).value());
                    }
                }
                (_, Term::Conditional { then, otherwise, .. }) => {
                    waiting.extend([Some(then), Some(otherwise)]);
                }
                (Holder::Speaker | Holder::Other(..), _) => found.is_open = true,
            }
        }
        found
    }
}
