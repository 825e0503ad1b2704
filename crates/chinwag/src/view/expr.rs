//! Expressions, with each name resolved for the instance that works them out.

use super::{At, Declared, Enumeration, Linked, Temp};
use crate::format::{
    self as raw, BaseType, Binary, Binding, BindingKind, Code, Collective, Function, Item, NONE,
    Op, OpCode, Pos, Scope,
};
use crate::value::{MAX_ITEMS, Value};

/// An expression. Two are equal if they are the same code, seen from the same instance.
#[derive(Clone, Copy)]
pub struct Expr<'s> {
    pub(super) story: &'s Linked<'s>,
    pub(super) code: &'s Code<'s>,
    pub(super) instance: &'s raw::Instance,
    /// The statement that holds it. For a declaration's value, only the instance means anything.
    pub pos: Pos,
    pub(super) op: u32,
}

/// What an expression does at its top.
#[derive(Clone)]
pub enum Term<'s> {
    /// A literal, a variant, or a speaker who is named outright.
    Constant(Value<'s>),
    /// A name's value.
    Read {
        /// What the name stands for.
        source: Source<'s>,
        /// The speaker after `of`.
        whose: Option<Expr<'s>>,
        /// What the value is held as.
        ty: BaseType,
    },
    /// A parameter of the running section.
    Local {
        /// Its place among them.
        index: u32,
        /// What the value is held as.
        ty: BaseType,
    },
    /// A `temp`, or the item of a `[for]`. Reading one that has no value is a fault.
    Temp(Temp<'s>),
    /// A parameter of the `let` or phrase that holds it.
    Argument {
        /// Its place among them.
        index: u32,
        /// What the value is held as.
        ty: BaseType,
    },
    /// A `let` or phrase that takes parameters.
    Apply {
        /// A [`Source::Let`] or a [`Source::Phrase`].
        function: Source<'s>,
        /// The values for its parameters.
        args: Exprs<'s>,
    },
    /// A function or operator of sets, lists or the order of an enum.
    Collective {
        /// Which one.
        function: Collective,
        /// The enum, for `Set`, `All`, `Place`, `Variant` and `Shown`.
        of: Option<Enumeration<'s>>,
        /// Its operands.
        args: Exprs<'s>,
    },
    /// `npc`.
    Npc,
    /// `player`.
    Player,
    /// `speaker`: whoever says the line that is being worked out.
    Speaker,
    /// `not a`.
    Not(Expr<'s>),
    /// `a and b`. The second is worked out only if the first holds.
    And(Expr<'s>, Expr<'s>),
    /// `a or b`. The second is worked out only if the first fails.
    Or(Expr<'s>, Expr<'s>),
    /// Arithmetic or a comparison.
    Binary {
        /// What is done with the two.
        operator: Binary,
        /// The first operand.
        left: Expr<'s>,
        /// The second.
        right: Expr<'s>,
    },
    /// `if condition then a else b`.
    Conditional {
        /// What decides.
        condition: Expr<'s>,
        /// The value if it holds.
        then: Expr<'s>,
        /// The value if it fails.
        otherwise: Expr<'s>,
    },
    /// A built-in function of values.
    Function {
        /// Which one.
        function: Function,
        /// At most three; a longer `min` or `max` is nested.
        args: Exprs<'s>,
    },
    /// A conversion that the compiler put in. It faults if the value does not fit. A set or tags
    /// can be made a list.
    Fit {
        /// What is converted.
        value: Expr<'s>,
        /// What it must become.
        ty: BaseType,
    },
    /// A query.
    Ask(HostCall<'s>),
    /// `seen(target)`.
    Seen(At<'s>),
    /// `visits(section)`.
    Visits(At<'s>),
    /// `available(target)`.
    Available(At<'s>),
    /// `offered()`.
    Offered,
    /// A section as a value.
    Section(At<'s>),
    /// `who.name`, or a speaker who is shown in a text.
    ShownName(Expr<'s>),
    /// `who.key`.
    Datum {
        /// Whose it is.
        speaker: Expr<'s>,
        /// The key in a `character`'s data.
        key: &'s str,
        /// What the value is held as. One who lacks the key has this type's zero.
        ty: BaseType,
    },
    /// It cannot be read, and is a fault in play.
    Damaged,
}

/// What a name stands for.
#[derive(Clone, Copy)]
pub enum Source<'s> {
    /// A `global` or `var`.
    Variable(Variable),
    /// A param, as what its use passes, or else its default.
    Param(Expr<'s>),
    /// A `let`, which is worked out at each read.
    Let {
        /// For its name and place.
        declared: Declared<'s>,
        /// Its definition.
        value: Expr<'s>,
    },
    /// An `extern`, by its number for [`Linked::global`].
    Extern(u32),
    /// A phrase. See [`At::text`].
    Phrase(At<'s>),
    /// Nothing: the story has errors, or is damaged.
    Unbound,
}

/// A `global`, or the `var` of one instance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Variable {
    /// Its number in the story, for [`Linked::variable`].
    pub index: u32,
    /// What its value is held as.
    pub ty: BaseType,
    /// For whom it is kept.
    pub scope: Scope,
}

/// What a `set` writes to.
#[derive(Clone, Copy)]
pub enum Place<'s> {
    /// A `global` or `var`.
    Variable {
        /// Which one.
        variable: Variable,
        /// The speaker after `of`.
        whose: Option<Expr<'s>>,
    },
    /// A parameter of the running section.
    Local {
        /// Its place among them.
        index: u32,
        /// What the value is held as.
        ty: BaseType,
    },
    /// A `temp`.
    Temp(Temp<'s>),
}

/// A query or command, with its arguments.
#[derive(Clone, Copy)]
pub struct HostCall<'s> {
    /// Its number for [`Linked::global`].
    pub global: u32,
    /// Its arguments.
    pub args: Exprs<'s>,
}

/// Some expressions, in order.
#[derive(Clone, Copy)]
pub struct Exprs<'s> {
    beside: Expr<'s>,
    items: &'s [Item],
}

impl<'s> Iterator for Exprs<'s> {
    type Item = Expr<'s>;

    #[inline]
    fn next(&mut self) -> Option<Expr<'s>> {
        Some(self.beside.with(self.items.split_off_first()?.value))
    }
}

impl PartialEq for Expr<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl<'s> At<'s> {
    #[inline]
    pub(super) fn expr(self, op: u32) -> Expr<'s> {
        Expr { story: self.story, code: self.code, instance: self.instance, pos: self.pos, op }
    }

    #[inline]
    pub(super) fn optional_expr(self, op: u32) -> Option<Expr<'s>> {
        (op != NONE).then(|| self.expr(op))
    }
}

impl<'s> Expr<'s> {
    #[inline]
    pub(super) fn record(self) -> Op {
        self.code.ops.at(self.op)
    }

    #[inline]
    pub(super) fn with(self, op: u32) -> Self {
        Self { op, ..self }
    }

    #[inline]
    pub(super) fn list(self, list: u32) -> Exprs<'s> {
        Exprs { beside: self, items: self.code.items(list) }
    }

    #[inline]
    pub(super) fn binding(self) -> Binding {
        self.story.binding(self.instance, self.record().a)
    }

    #[inline]
    fn temp(self) -> Temp<'s> {
        self.story.instance(self.pos.instance).temp(self.record().a)
    }

    /// What an override has borrowed, unless that override was not applied.
    #[inline(never)]
    fn borrowed(self) -> Option<Place<'s>> {
        let (binding, ty) = (self.binding(), BaseType::from_byte(self.record().mode));
        if binding.kind() == BindingKind::Temp {
            return Some(Place::Temp(self.story.instance(binding.a).temp(binding.b)));
        }
        (binding.kind() == BindingKind::Local).then_some(Place::Local { index: binding.b, ty })
    }

    pub(super) fn host_call(self) -> HostCall<'s> {
        HostCall { global: self.binding().a, args: self.list(self.record().b) }
    }

    /// The statement that holds it.
    pub fn statement(self) -> At<'s> {
        self.story.at(self.pos)
    }

    /// The same for equal expressions, for use in a map.
    pub fn key(self) -> (u32, u32) {
        (self.pos.instance, self.op)
    }

    /// What it does at its top.
    #[inline]
    pub fn term(self) -> Term<'s> {
        let op = self.record();
        let (a, b, ty) = (self.with(op.a), self.with(op.b), || BaseType::from_byte(op.mode));
        let target = || self.statement().resolve(op.a);
        match op.code() {
            OpCode::Constant => Term::Constant(Value::constant(self.code, op)),
            OpCode::Read | OpCode::ReadOf => Term::Read {
                source: self.story.source(self.binding()),
                whose: (op.code() == OpCode::ReadOf).then_some(b),
                ty: ty(),
            },
            OpCode::Local => Term::Local { index: op.a, ty: ty() },
            OpCode::Temp => Term::Temp(self.temp()),
            OpCode::Borrowed => match self.borrowed() {
                Some(Place::Local { index, ty }) => Term::Local { index, ty },
                Some(Place::Temp(temp)) => Term::Temp(temp),
                Some(Place::Variable { .. }) | None => {
                    Term::Read { source: Source::Unbound, whose: None, ty: ty() }
                }
            },
            OpCode::Argument => Term::Argument { index: op.a, ty: ty() },
            OpCode::Apply => {
                Term::Apply { function: self.story.source(self.binding()), args: self.list(op.b) }
            }
            OpCode::Collective => Term::Collective {
                function: Collective::from_byte(op.mode),
                of: (op.a != NONE).then(|| self.story.enumeration(self.binding().a)),
                args: self.list(op.b),
            },
            OpCode::Npc => Term::Npc,
            OpCode::Player => Term::Player,
            OpCode::Speaker => Term::Speaker,
            OpCode::Not => Term::Not(a),
            OpCode::And => Term::And(a, b),
            OpCode::Or => Term::Or(a, b),
            OpCode::Binary => {
                Term::Binary { operator: Binary::from_byte(op.mode), left: a, right: b }
            }
            OpCode::Conditional => match *self.code.items(op.b) {
                [condition, then, otherwise] => Term::Conditional {
                    condition: self.with(condition.value),
                    then: self.with(then.value),
                    otherwise: self.with(otherwise.value),
                },
                _ => Term::Damaged,
            },
            OpCode::Function => {
                Term::Function { function: Function::from_byte(op.mode), args: self.list(op.b) }
            }
            OpCode::Fit => Term::Fit { value: a, ty: ty() },
            OpCode::Ask => Term::Ask(self.host_call()),
            OpCode::Seen => Term::Seen(target()),
            OpCode::Visits => Term::Visits(target()),
            OpCode::Available => Term::Available(target()),
            OpCode::Offered => Term::Offered,
            OpCode::Section => Term::Section(target()),
            OpCode::Name => Term::ShownName(a),
            OpCode::Field => {
                Term::Datum { speaker: a, key: self.code.constant_text(op.b), ty: ty() }
            }
            OpCode::Assign | OpCode::Damaged => Term::Damaged,
        }
    }

    /// The expressions that are written directly inside it.
    pub fn operands(self) -> Vec<Self> {
        use Term::*;
        match self.term() {
            Read { whose, .. } => whose.into_iter().collect(),
            Not(one) | Fit { value: one, .. } | ShownName(one) | Datum { speaker: one, .. } => {
                vec![one]
            }
            And(left, right) | Or(left, right) | Binary { left, right, .. } => vec![left, right],
            Conditional { condition, then, otherwise } => vec![condition, then, otherwise],
            Function { args, .. } | Ask(HostCall { args, .. }) => args.collect(),
            Apply { args, .. } | Collective { args, .. } => args.collect(),
            Constant(_)
            | Temp(_)
            | Argument { .. }
            | Local { .. }
            | Npc
            | Player
            | Speaker
            | Seen(_)
            | Visits(_)
            | Available(_)
            | Offered
            | Section(_)
            | Damaged => Vec::new(),
        }
    }

    /// The variable, parameter or `temp` that it reads, if it is nothing more than that.
    #[inline]
    pub fn place(self) -> Option<Place<'s>> {
        let op = self.record();
        if op.code() == OpCode::Local {
            return Some(Place::Local { index: op.a, ty: BaseType::from_byte(op.mode) });
        } else if op.code() == OpCode::Temp {
            return Some(Place::Temp(self.temp()));
        } else if op.code() == OpCode::Borrowed {
            return self.borrowed();
        }
        let is_read = matches!(op.code(), OpCode::Read | OpCode::ReadOf);
        let variable = Variable::of(self.binding()).filter(|_| is_read)?;
        let whose = (op.code() == OpCode::ReadOf).then(|| self.with(op.b));
        Some(Place::Variable { variable, whose })
    }

    /// The expression behind any params, `let`s, and conversions that leave a value as it is.
    pub fn resolved(self) -> Self {
        // Damage can make a name stand for itself.
        const LONGEST_CHAIN: usize = 256;
        let behind = |expr: &Self| {
            let term = expr.term();
            if let Term::Read { source: Source::Param(value) | Source::Let { value, .. }, .. } =
                term
            {
                return Some(value);
            }
            if let Term::Fit { value, ty } = term {
                (!ty.is_scalar() && !ty.is_collection()).then_some(value)
            } else {
                None
            }
        };
        std::iter::successors(Some(self), behind).take(LONGEST_CHAIN).last().unwrap_or(self)
    }

    /// The type with which its name is declared, if it is a name and nothing more.
    pub fn declared_type(self) -> Option<super::Type<'s>> {
        let read = Some(self.record()).filter(|op| op.code() == OpCode::Read)?;
        Some(super::Type::named(self.code.text.at(self.code.imports.at(read.a).signature)))
    }

    /// Its value, if that is written out.
    #[inline]
    pub fn literal(self) -> Option<Value<'s>> {
        let op = Some(self.record()).filter(|op| op.code() == OpCode::Constant)?;
        Some(Value::constant(self.code, op))
    }

    /// As [`Self::literal`], and also for a set or list whose items are written out.
    pub fn spelled_out(self) -> Option<Value<'s>> {
        use Collective::*;
        let Term::Collective { function, of, args } = self.term() else { return self.literal() };
        let items = args.map(Self::literal).collect::<Option<Vec<_>>>()?;
        let variants = of.into_iter().flat_map(|of| of.declared().variants());
        let is_named = |variant: &&str| items.iter().any(|it| it.as_text() == Some(variant));
        match (function, &items[..]) {
            (List, _) => Some(items.into()),
            (All, _) => Some(variants.collect()),
            (Set, _) => Some(variants.filter(is_named).collect()),
            (Range, &[Value::Int(low), Value::Int(high)]) => {
                (high.saturating_sub(low) < MAX_ITEMS as i64).then(|| (low..=high).collect())
            }
            _ => None,
        }
    }

    /// Its value, if it is a literal, or a param or `let` that comes to one.
    pub fn constant(self) -> Option<Value<'s>> {
        self.resolved().literal()
    }
}

impl Place<'_> {
    /// What its value is held as.
    pub fn ty(self) -> BaseType {
        match self {
            Self::Variable { variable, .. } => variable.ty,
            Self::Local { ty, .. } => ty,
            Self::Temp(temp) => temp.ty().base(),
        }
    }
}

impl Variable {
    #[inline]
    pub(super) fn of(binding: Binding) -> Option<Self> {
        matches!(binding.kind(), BindingKind::Cell | BindingKind::Stored).then(|| Self {
            index: binding.a,
            ty: BaseType::from_byte(binding.ty),
            scope: Scope::from_byte(binding.scope),
        })
    }

    /// Whether a world holds it in its array of scalars, and not in a map.
    #[inline]
    pub(crate) fn is_cell(self) -> bool {
        Binding::is_cell(self.ty, self.scope)
    }
}

impl<'s> Linked<'s> {
    #[inline]
    pub(super) fn source(&'s self, binding: Binding) -> Source<'s> {
        let owner = self.instance(binding.a);
        match binding.kind() {
            BindingKind::Cell | BindingKind::Stored => {
                Variable::of(binding).map_or(Source::Unbound, Source::Variable)
            }
            BindingKind::Constant => Source::Param(owner.at(0).expr(binding.b)),
            BindingKind::Derived => {
                let declared = owner.declaration(binding.b);
                Source::Let { declared, value: owner.at(0).expr(declared.symbol().value) }
            }
            BindingKind::Host => Source::Extern(binding.a),
            BindingKind::Node => Source::Phrase(owner.at(binding.b)),
            BindingKind::Local | BindingKind::Temp | BindingKind::Unbound => Source::Unbound,
        }
    }
}
