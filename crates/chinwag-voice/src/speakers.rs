//! Who may say a line. A speaker is followed back to where it is written, whatever the order of
//! play, and a list counts as each of its items.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

use std::collections::BTreeSet;
use std::rc::Rc;

use chinwag::view::{At, Collective, Destination, Expr, Exprs, Pos, Source, Statement, Term};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::values::Holder;
use crate::walk::{Step, steps};

/// Who may say a line.
#[derive(Default)]
pub struct Speakers {
    /// Those that the scripts name.
    pub named: BTreeSet<String>,
    /// Whoever the game names as `npc`.
    pub npc: bool,
    /// Whoever it names as `player`.
    pub player: bool,
    /// It is read from a variable or parameter.
    pub varies: bool,
    /// It is read from a `temp` or an item, which the game cannot set.
    pub is_passing: bool,
    /// It may come from the game, or be worked out.
    pub is_open: bool,
}

pub fn speaker_of(line: At<'_>) -> Option<Expr<'_>> {
    if let Statement::Line { speaker, .. } = line.statement() { speaker } else { None }
}

/// A function, by its instance and its number there.
type Function = (u32, u32);

/// Where a value may come from.
#[derive(Clone, Copy)]
enum Giver<'s> {
    /// With the function that it is in.
    Value(Expr<'s>, Option<Function>),
    Game,
    /// What a section returns, or with none what any does.
    Result(Option<Pos>),
}

/// All that the scripts give to each variable, parameter and temp, and all that they return.
#[derive(Default)]
pub struct Assignments<'s> {
    given: FxHashMap<Holder, Vec<Giver<'s>>>,
    returned: FxHashMap<Option<Pos>, Vec<Giver<'s>>>,
    known: FxHashMap<Holder, Rc<Speakers>>,
}

impl<'s> Assignments<'s> {
    /// Of every statement that can play.
    pub fn of_story(story: &'s chinwag::Story) -> Self {
        Self::of(&steps(story.linked()))
    }

    pub(crate) fn of(steps: &[Step<'s>]) -> Self {
        let mut all = Self::default();
        steps.iter().for_each(|step| all.add(step.at));
        all
    }

    fn give(&mut self, holder: Holder, giver: Giver<'s>) {
        self.given.entry(holder).or_default().push(giver);
    }

    fn add(&mut self, at: At<'s>) {
        use Statement::*;
        if let Some(each) = at.each() {
            self.give(Holder::Temp(each.item.key()), Giver::Value(each.items, None));
        }
        let mut returned = None;
        match at.statement() {
            Set { place, value } => self.give(Holder::for_anyone(place), Giver::Value(value, None)),
            Do { answer_to: Some(place), .. } => self.give(Holder::for_anyone(place), Giver::Game),
            Call(way) => {
                let result = self.pass(way.destination(), way.args());
                way.result_to()
                    .into_iter()
                    .for_each(|it| self.give(Holder::for_anyone(it), result));
            }
            Jump(way) => returned = Some(self.pass(way.destination(), way.args())),
            Offer { section, args } => {
                returned = Some(self.pass(Destination::Fixed(section), args))
            }
            Return { value } => {
                returned = value.map(|value| Giver::Value(value, None));
                self.returned.entry(None).or_default().extend(returned);
            }
            Section | OnEnd | Line { .. } | Menu | Choice { .. } | Pick { .. } => {}
            If | Else | End { .. } | Do { .. } | Inert => {}
        }
        if let Some(giver) = returned {
            self.returned.entry(Some(at.root().pos)).or_default().push(giver);
        }
    }

    /// Gives a section its arguments, and stands for what it returns.
    fn pass(&mut self, destination: Destination<'s>, args: Exprs<'s>) -> Giver<'s> {
        // A computed jump passes nothing.
        let Destination::Fixed(target) = destination else { return Giver::Result(None) };
        let section = target.root().pos;
        for (index, arg) in (0..).zip(args) {
            self.give(Holder::Local(section, index), Giver::Value(arg, None));
        }
        Giver::Result(Some(section))
    }

    /// Who may say a line that has this speaker.
    pub fn speakers(&mut self, speaker: Expr<'s>) -> Rc<Speakers> {
        let place = Holder::for_anyone(speaker);
        if let Some(known) = self.known.get(&place) {
            return known.clone();
        }
        let mut search = Search { waiting: vec![Giver::Value(speaker, None)], ..Search::default() };
        while let Some(giver) = search.waiting.pop() {
            match giver {
                Giver::Value(expr, within) => search.follow(expr.resolved(), within, self),
                Giver::Game => search.found.is_open = true,
                Giver::Result(section) if search.results.insert(section) => {
                    search.waiting.extend(self.returned.get(&section).into_iter().flatten());
                }
                Giver::Result(_) => {}
            }
        }
        let found = Rc::new(search.found);
        if found.varies || found.is_passing {
            self.known.insert(place, found.clone());
        }
        found
    }
}

#[derive(Default)]
struct Search<'s> {
    found: Speakers,
    waiting: Vec<Giver<'s>>,
    /// Functions may share an expression, which means something else in each.
    seen: FxHashSet<(Holder, Option<Function>)>,
    results: FxHashSet<Option<Pos>>,
    /// What the calls that have been met pass to each parameter of a function. `None` once the
    /// function is known to give that back.
    arguments: FxHashMap<(Function, u32), Option<Vec<Giver<'s>>>>,
}

impl<'s> Search<'s> {
    fn follow(&mut self, expr: Expr<'s>, within: Option<Function>, all: &Assignments<'s>) {
        let place = Holder::for_anyone(expr);
        let beside = |expr| Giver::Value(expr, within);
        match (place, expr.term()) {
            (_, Term::Constant(name)) => _ = self.found.named.insert(name.to_string()),
            _ if !self
                .seen
                .insert((place, within.filter(|_| matches!(place, Holder::Other(..))))) => {}
            (Holder::Npc, _) => self.found.npc = true,
            (Holder::Player, _) => self.found.player = true,
            (Holder::Variable(_) | Holder::Local(..) | Holder::Temp(_), _) => {
                let is_temp = matches!(place, Holder::Temp(_));
                self.found.is_passing |= is_temp;
                self.found.varies |= !is_temp;
                self.waiting.extend(all.given.get(&place).into_iter().flatten());
                if let Holder::Variable(variable) = place {
                    let first = expr.statement().story.declaration_of(variable).value();
                    self.waiting.push(first.map_or(Giver::Game, beside));
                }
            }
            (_, Term::Conditional { then, otherwise, .. }) => {
                self.waiting.extend([then, otherwise].map(beside));
            }
            (_, Term::Fit { value, ty }) if ty.is_collection() => self.waiting.push(beside(value)),
            (_, Term::Collective { function, args, .. }) if let Some(count) = sources(function) => {
                self.waiting.extend(args.take(count).map(beside));
            }
            (_, Term::Apply { function: Source::Let { declared, value }, args }) => {
                let function = (declared.instance.index, declared.index);
                for (index, arg) in (0..).zip(args) {
                    let passed =
                        self.arguments.entry((function, index)).or_insert(Some(Vec::new()));
                    passed.as_mut().unwrap_or(&mut self.waiting).push(beside(arg));
                }
                self.waiting.push(Giver::Value(value, Some(function)));
            }
            (_, Term::Argument { index, .. }) if let Some(function) = within => {
                let passed = self.arguments.insert((function, index), None);
                self.waiting.extend(passed.into_iter().flatten().flatten());
            }
            (Holder::Speaker | Holder::Other(..), _) => self.found.is_open = true,
        }
    }
}

/// How many of its operands a function takes its items from, unless it makes its own.
fn sources(function: Collective) -> Option<usize> {
    use Collective::*;
    match function {
        Set | List | Add => Some(usize::MAX),
        First | Last | At | Random | Common | Remove | Shown => Some(1),
        All | Range | Count | Within | Equal | Place | Variant => None,
    }
}
