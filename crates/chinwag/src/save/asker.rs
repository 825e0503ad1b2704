//! Finds the statement that a talk was working out when it was saved in the middle of a query.
//!
//! That statement is worked out again, so the talk must stand at the one that asks. This changes
//! when a condition goes to an `if` or a call, and an unstamped row changes its id when it moves.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::anchor;
use super::finder::Finder;
use super::future::{Followers, compare};
use super::routes::{landing, leading_to, with_block};
use super::schema::{Level, SavedCall};
use super::stack::Place;
use crate::format::fingerprint;
use crate::view::{At, Expr, HostCall, Pos, Source, Term, Type};

/// How many sections are searched for a statement with no id to go by, and how many are weighed.
const NEAREST: usize = 64;
/// How many parts of an expression are looked at.
const MOST_TERMS: usize = 1000;

/// An expression and its parts.
fn parts_of(expr: Expr<'_>) -> impl Iterator<Item = Expr<'_>> {
    let mut pending = vec![expr];
    let all = std::iter::from_fn(move || {
        let next = pending.pop()?;
        pending.extend(next.operands());
        Some(next)
    });
    all.take(MOST_TERMS)
}

/// The expressions that a name stands for.
fn behind(expr: Expr<'_>) -> Vec<Expr<'_>> {
    let (Term::Read { source, .. } | Term::Apply { function: source, .. }) = expr.term() else {
        return Vec::new();
    };
    match source {
        Source::Param(value) | Source::Let { value, .. } => vec![value],
        Source::Phrase(phrase) => Vec::from_iter(phrase.text().expressions()),
        Source::Extern(_) | Source::Variable(_) | Source::Unbound => Vec::new(),
    }
}

/// Some expressions and their parts, with those of the params, `let`s and phrases that they name.
pub(super) fn all_parts(mut pending: Vec<Expr<'_>>) -> impl Iterator<Item = Expr<'_>> {
    let mut known = FxHashSet::<(Pos, u32)>::default();
    std::iter::from_fn(move || {
        let next = std::iter::from_fn(|| pending.pop()).find(|it| known.insert(key_of(*it)))?;
        pending.extend(next.operands().into_iter().chain(behind(next)));
        Some(next)
    })
}

/// The type of a statement's expression that is just a variable, parameter, temp or item.
pub(super) fn held_type<'r>(statement: At<'r>, value: Expr<'r>) -> Option<Type<'r>> {
    use crate::view::Place::*;
    Some(match value.place()? {
        Temp(temp) => temp.ty(),
        Local { index, .. } => statement.root().parameters().nth(index as usize)?.1,
        Variable { variable, .. } => statement.story.declaration_of(variable.index).ty(),
    })
}

/// Whether it reads a variable, parameter or temp that may have been given a phrase.
fn may_hold_a_phrase(expr: Expr) -> bool {
    let ty = held_type(expr.statement(), expr);
    ty.is_some_and(|ty| matches!(ty.item().unwrap_or(ty), Type::Text | Type::Any))
}

fn key_of(expr: Expr) -> (Pos, u32) {
    let (instance, number) = expr.key();
    (Pos { instance, node: u32::MAX }, number)
}

/// The [`print`] of each of a statement's expressions.
pub(super) fn terms(statement: At) -> Vec<u32> {
    statement.expressions().into_iter().map(print).collect()
}

/// A fingerprint of the constants and names in an expression. It is the same in any section or module.
pub(super) fn print(expr: Expr) -> u32 {
    fingerprint(&String::from_iter(parts_of(expr).map(word)))
}

/// As [`print`], but it also tells operators and functions apart. A `let` counts by what it says,
/// so that it may be renamed.
pub(super) fn exact_print(expr: Expr) -> u32 {
    let spelled = |part: Expr| {
        let term = part.term();
        if let Term::Binary { operator, .. } = term {
            format!("b{} ", operator as u8)
        } else if let Term::Function { function, .. } = term {
            format!("f{} ", function as u8)
        } else if let Term::Collective { function, .. } = term {
            format!("c{} ", function as u8)
        } else if matches!(term, Term::And(..)) {
            "and ".into()
        } else {
            word(part) + " "
        }
    };
    fingerprint(&String::from_iter(all_parts(vec![expr]).take(MOST_TERMS).map(spelled)))
}

fn word(part: Expr) -> String {
    let (story, term) = (part.statement().story, part.term());
    if let Term::Constant(value) = &term {
        value.to_string()
    } else if let Term::Read { source: Source::Variable(variable), .. } = term {
        story.declaration_of(variable.index).name().into()
    } else if let Term::Read { source: Source::Extern(global), .. }
    | Term::Ask(HostCall { global, .. }) = term
    {
        story.global(global).name().into()
    } else {
        ".".into()
    }
}

/// The last question of a saved talk.
#[derive(Clone, Copy)]
pub(super) struct Query<'c> {
    pub global: u32,
    pub saved: &'c SavedCall<'c>,
}

impl Query<'_> {
    /// `level` is the top of `stack`, and `found` the statement that its names lead to.
    pub fn asker<'r>(
        self,
        finder: &Finder<'r>,
        level: &Level,
        stack: &[Level],
        found: Option<At<'r>>,
    ) -> Option<At<'r>> {
        let is_own = |it: &At| {
            !level.unstamped
                && level.at.first().is_some_and(|name| {
                    finder.named(name).is_some_and(|named| named.successor().pos == it.pos)
                })
        };
        let is_same = |it: &At| is_own(it) || level.section.is_none() || terms(*it) == level.terms;
        let may_still_ask =
            |it: At| terms(it) == level.terms && self.is_asked_in(vec![it], Vec::new(), true);
        if found.is_some_and(|it| self.is_asked_by(it) && is_same(&it) || may_still_ask(it)) {
            return found;
        }
        let named = |name: &String| finder.named(name.trim_start_matches('^')).map(At::successor);
        let above = Vec::from_iter(level.above.iter().filter_map(named));
        let is_ahead =
            |it: &At| !above.iter().any(|line| line.lineage().any(|holder| holder.pos == it.pos));
        let inner = level.at.iter().take(NEAREST).chain(level.at.last()).filter_map(named);
        let around = inner.flat_map(|it| leading_to(finder, it)).filter(is_ahead);
        let askers = around.chain(found).filter(|&it| self.is_asked_by(it));
        let best =
            askers.min_by_key(|&it| Reverse((likeness(level, it), terms(it) == level.terms)));
        best.or(found.filter(is_own))
            .or_else(|| self.asker_nearby(finder, level, stack, above))
            .or(found)
    }

    /// The one that is most like it, and is followed by most of what followed it.
    fn asker_nearby<'r>(
        self,
        finder: &Finder<'r>,
        level: &Level,
        stack: &[Level],
        above: Vec<At<'r>>,
    ) -> Option<At<'r>> {
        let (routes, survivors) = (finder.routes(), level.survivors(finder));
        let followers = Followers::from_iter(survivors.iter().map(|it| (it.pos, 1)));
        let nearest_line = level.above.first().and_then(|name| anchor::find(finder, name));
        let has_same_place = |it: At| {
            let line = anchor::lines_above(it).next().map(|line| line.pos);
            line.is_some() && line == nearest_line.map(|line| line.pos) && terms(it) == level.terms
        };
        let neighbours = above.into_iter().chain(survivors).map(At::root);
        let mut known = FxHashSet::default();
        let near =
            level.home(finder).into_iter().chain(neighbours).filter(|it| known.insert(it.pos));
        let mut near = Vec::from_iter(near);
        if near.is_empty() {
            // It was all of a section that has been inlined, so only its callers tell where.
            near.extend(stack.iter().rev().find_map(|it| it.home(finder)));
        }
        let origin = *near.first()?;
        // An inlined section's rows are in the one that called it.
        let callers = near.iter().flat_map(|&it| routes.ways_in(it)).map(|site| site.root());
        let near = [near.clone(), callers.filter(|it| known.insert(it.pos)).collect()].concat();
        let rows = routes.outwards(near).take(NEAREST).flat_map(with_block);
        let is_new = |it: &At| {
            let was_there = it.is_remembered() && finder.former().has_played_anywhere(it.id());
            !was_there && !it.is_else() && !followers.contains_key(&it.pos)
        };
        let weigh = |candidate: At<'r>| {
            let matches =
                routes.chains(origin, candidate).into_iter().chain([Vec::new()]).map(|sites| {
                    let stack =
                        Vec::from_iter(sites.into_iter().chain([candidate]).map(Place::Added));
                    let found = compare(finder, &stack, &followers, &[], false);
                    (found.met, Reverse(found.strangers))
                });
            let (likeness, (met, strangers)) = (likeness(level, candidate), matches.max()?);
            let is_placed = strangers.0 == 0 && (met > 0 || followers.is_empty());
            let is_it = likeness > 0 && (met > 0 || strangers.0 == 0 || has_same_place(candidate))
                || is_placed && !candidate.is_remembered();
            is_it.then_some(((likeness, met, strangers), candidate))
        };
        let askers = rows.filter(is_new).filter(|&it| self.is_asked_by(it));
        let weighed = Vec::from_iter(askers.take(NEAREST).filter_map(weigh));
        let most = weighed.iter().map(|it| it.0).max()?;
        let mut best = weighed.into_iter().filter(|it| it.0 == most).map(|it| it.1);
        // The same row in another use is no rival, for the nearest comes first.
        let row = |it: At| (it.instance().module(), it.pos.node);
        best.next().filter(|&first| best.all(|it| row(it) == row(first)))
    }

    /// Whether working a statement out may put this question to the game.
    fn is_asked_by(self, statement: At) -> bool {
        self.is_asked_in(vec![statement], Vec::new(), false)
    }

    /// Whether it may be asked in deciding if a statement runs.
    pub fn is_a_condition_of(self, statement: At) -> bool {
        self.is_asked_in(Vec::new(), statement.conditions().collect(), true)
    }

    /// With `by_any_phrase`, a value that may be a phrase is taken to ask it.
    fn is_asked_in<'r>(
        self,
        mut statements: Vec<At<'r>>,
        mut exprs: Vec<Expr<'r>>,
        by_any_phrase: bool,
    ) -> bool {
        let mut known = FxHashSet::<(Pos, u32)>::default();
        loop {
            while let Some(expr) = exprs.pop() {
                if !known.insert(key_of(expr)) {
                    continue;
                }
                exprs.extend(expr.operands().into_iter().chain(behind(expr)));
                let term = expr.term();
                if matches!(term, Term::Ask(call) if self.is(call))
                    || by_any_phrase && may_hold_a_phrase(expr)
                {
                    return true;
                } else if let Term::Available(target) = term {
                    statements.push(target.landing());
                } else if matches!(term, Term::Read { source: Source::Extern(it), .. } if it == self.global)
                {
                    return true;
                }
            }
            let Some(next) = statements.pop() else { return false };
            if !known.insert((next.pos, u32::MAX)) {
                continue;
            }
            // A `pick` or menu tests its children, and they the sections that they lead to.
            let tests_all = next.is_pick() || next.is_menu();
            statements.extend(next.children().filter(|child| tests_all || child.is_else()));
            let is_tested = next.is_offer() || next.parent().is_some_and(At::is_pick);
            statements.extend(landing(next).filter(|_| is_tested));
            statements.extend(next.offered().map(|it| it.menu));
            exprs.extend(next.expressions());
        }
    }

    /// An argument that is no constant may have been anything.
    fn is(self, call: HostCall) -> bool {
        let mut args = call.args.zip(&self.saved.args);
        call.global == self.global
            && args.all(|(arg, saved)| arg.literal().is_none_or(|it| it == saved.plain()))
    }
}

/// How many of a statement's expressions the saved one had.
fn likeness(level: &Level, statement: At) -> usize {
    terms(statement).iter().filter(|it| level.terms.contains(it)).count()
}
