//! What an expression may be worth, as far as that is known without playing.

use std::collections::BTreeSet;
use std::rc::Rc;

use chinwag::Value;
use chinwag::format::{BindingKind, NONE, NodeKind, Op, OpCode, Pos, Type};
use chinwag::view::{At, Linked};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::walk::Step;

/// A longer chain of params and `let`s is taken to vary.
const LONGEST_CHAIN: usize = 256;

/// An expression, with the statement whose names it uses.
#[derive(Clone, Copy)]
pub struct Expr<'s> {
    pub scope: At<'s>,
    pub op: u32,
}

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
    Op(Pos, u32),
}

impl<'s> Expr<'s> {
    pub fn get(self) -> Op {
        self.scope.code.ops.at(self.op)
    }

    pub fn with(self, op: u32) -> Self {
        Self { op, ..self }
    }

    fn within(story: &'s Linked<'s>, instance: u32, op: u32) -> Self {
        Self { scope: story.at(Pos { instance, node: 0 }), op }
    }

    /// The expression behind any params, `let`s and conversions.
    pub fn resolved(self) -> Self {
        let behind = |expr: &Self| {
            let (story, op) = (expr.scope.story, expr.get());
            let binding = story.binding(expr.scope.instance, op.a);
            match (op.code(), binding.kind()) {
                (OpCode::Fit, _) if !Type::from_byte(op.mode).is_scalar() => Some(expr.with(op.a)),
                (OpCode::Read, BindingKind::Constant) => {
                    Some(Self::within(story, binding.a, binding.b))
                }
                (OpCode::Read, BindingKind::Derived) => {
                    let definition = story.code_of(binding.a).symbols.at(binding.b).value;
                    Some(Self::within(story, binding.a, definition))
                }
                _ => None,
            }
        };
        std::iter::successors(Some(self), behind).take(LONGEST_CHAIN).last().unwrap_or(self)
    }

    /// Equal for two expressions that have the same value at the same moment.
    pub fn holder(self) -> Holder {
        let expr = self.resolved();
        match (expr.get().code(), expr.variable()) {
            (OpCode::Npc, _) => Holder::Npc,
            (OpCode::Player, _) => Holder::Player,
            (OpCode::Speaker, _) => Holder::Speaker,
            (OpCode::Local, _) => Holder::Local(expr.scope.root().pos, expr.get().a),
            (OpCode::Read, Some(variable)) => Holder::Variable(variable),
            _ => Holder::Op(expr.scope.pos, expr.op),
        }
    }

    /// The variable that it reads, whoever that is kept for.
    fn variable(self) -> Option<u32> {
        let binding = self.scope.story.binding(self.scope.instance, self.get().a);
        let is_read = matches!(self.get().code(), OpCode::Read | OpCode::ReadOf);
        (is_read && matches!(binding.kind(), BindingKind::Cell | BindingKind::Stored))
            .then_some(binding.a)
    }

    fn place(self) -> Holder {
        self.variable().map_or_else(|| self.holder(), Holder::Variable)
    }

    /// The phrase that it names.
    pub fn phrase(self) -> Option<At<'s>> {
        let expr = self.resolved();
        let binding = expr.scope.story.binding(expr.scope.instance, expr.get().a);
        (expr.get().code() == OpCode::Read && binding.kind() == BindingKind::Node)
            .then(|| expr.scope.story.at(binding.pos()))
    }

    /// Its value, if that is a constant.
    pub fn constant(self) -> Option<Value<'s>> {
        let expr = self.resolved();
        (expr.get().code() == OpCode::Constant)
            .then(|| Value::constant(expr.scope.code, expr.get()))
    }

    /// As the writer would recognise it. Sums are left out.
    pub fn name(self) -> &'s str {
        let (code, mut op) = (self.scope.code, self.get());
        if op.code() == OpCode::Fit {
            op = code.ops.at(op.a);
        }
        let parameter = || self.scope.root().parameters().nth(op.a as usize);
        match op.code() {
            OpCode::Read | OpCode::ReadOf | OpCode::Ask => code.text.at(code.imports.at(op.a).name),
            OpCode::Local => parameter().map_or("…", |(name, _)| name),
            OpCode::Npc => "npc",
            OpCode::Player => "player",
            OpCode::Speaker => "speaker",
            _ => "…",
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
    given: FxHashMap<Holder, Vec<Expr<'s>>>,
    known: FxHashMap<Holder, Rc<Speakers>>,
}

impl<'s> Assignments<'s> {
    pub fn of(steps: &[Step<'s>]) -> Self {
        let mut all = Self::default();
        let mut give = |holder, value| all.given.entry(holder).or_default().push(value);
        for &Step { at, .. } in steps {
            let (own, way) = (Expr { scope: at, op: at.node.a }, at.redirect().unwrap_or(at));
            match way.kind() {
                NodeKind::Set => give(own.with(own.get().a).place(), own.with(own.get().b)),
                NodeKind::Do if at.detail().operand != NONE => {
                    give(own.with(at.detail().operand).place(), own);
                }
                NodeKind::Jump | NodeKind::Call if way.detail().operand != NONE => {
                    let section = at.target().root().pos;
                    for (index, op) in (0..).zip(way.code.list(way.detail().operand)) {
                        give(Holder::Local(section, index), Expr { scope: way, op });
                    }
                }
                _ => {}
            }
        }
        all
    }

    pub fn speakers(&mut self, speaker: Expr<'s>) -> Rc<Speakers> {
        let place = speaker.resolved().place();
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
        let mut waiting = vec![speaker];
        while let Some(expr) = waiting.pop().map(Expr::resolved) {
            let (story, op, place) = (expr.scope.story, expr.get(), expr.place());
            match (place, op.code()) {
                (_, OpCode::Constant) => {
                    found.named.extend(expr.constant().map(|it| it.to_string()))
                }
                _ if !seen.insert(place) => {}
                (Holder::Npc, _) => found.npc = true,
                (Holder::Player, _) => found.player = true,
                (Holder::Variable(_) | Holder::Local(..), _) => {
                    found.varies = true;
                    waiting.extend(self.given.get(&place).into_iter().flatten());
                    if let Holder::Variable(variable) = place {
                        let declared = story.links.variables.at(variable);
                        let first = story.symbol(declared).value;
                        waiting.push(Expr::within(story, declared.instance, first));
                    }
                }
                (_, OpCode::Conditional) => {
                    waiting.extend(expr.scope.code.list(op.b).skip(1).map(|op| expr.with(op)));
                }
                _ => found.is_open = true,
            }
        }
        found
    }
}
