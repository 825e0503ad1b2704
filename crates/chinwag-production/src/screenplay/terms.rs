//! Expressions in words that somebody who does not program can read.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

use std::cell::{Cell, RefCell};

use chinwag::view::{
    Aspect, At, Binary, Collective, Expr, Exprs, Function, HostCall, Origin, Source, Term,
};
use chinwag::{Story, Value};
use chinwag_voice::{Call, Given};

use super::prose::{Link, Prose, prose};

/// Well beyond what the compiler lets an expression be, but damage has no bounds.
const DEEPEST: usize = 128;
const MOST_TERMS: usize = 100_000;

pub const PLAYER: &str = "the player";
pub const NPC: &str = "whoever is being talked to";

/// Puts the expressions of one part into words.
pub struct Teller<'s> {
    pub story: &'s Story,
    /// The instance that the part plays.
    part: u32,
    depth: Cell<usize>,
    terms: Cell<usize>,
    /// Whether a param is called by its name, and not by its value.
    names_params: Cell<bool>,
    /// Those of the `let` that is being told.
    function_parameters: RefCell<Vec<&'s str>>,
    /// The phrases that are filled into the text that is being told, and the one that it is in.
    calls: RefCell<Vec<Call<'s>>>,
    call: Cell<Option<usize>>,
}

impl<'s> Teller<'s> {
    pub fn new(story: &'s Story, part: u32) -> Self {
        let (depth, terms, names_params, function_parameters, calls, call) = Default::default();
        Self { story, part, depth, terms, names_params, function_parameters, calls, call }
    }

    pub fn link(&self, at: At) -> Link {
        Link::to(at, self.part)
    }

    fn deeper(&self, tell: impl FnOnce() -> Prose) -> Prose {
        let depth = self.depth.get();
        self.terms.set(if depth == 0 { 0 } else { self.terms.get() + 1 });
        if depth >= DEEPEST || self.terms.get() > MOST_TERMS {
            return "…".into();
        }
        self.depth.set(depth + 1);
        let told = tell();
        self.depth.set(depth);
        told
    }

    /// What follows "if".
    pub fn claim(&self, expr: Expr<'s>) -> Prose {
        self.claim_that(expr, true)
    }

    /// Conditions that must all hold.
    pub fn claims(&self, all: impl Iterator<Item = Expr<'s>>) -> Prose {
        match &Vec::from_iter(all)[..] {
            [one] => self.claim(*one),
            all => Prose::list(all.iter().map(|&it| self.joined(it, true, true)), " and "),
        }
    }

    fn claim_that(&self, expr: Expr<'s>, holds: bool) -> Prose {
        if let Some(Value::Bool(value)) = fixed(expr).filter(|_| !self.names_params.get())
            && expr.literal().is_none()
        {
            self.names_params.set(true);
            let named = self.claim_that(expr, holds);
            self.names_params.set(false);
            return prose![
                named,
                if value == holds { " (always, here)" } else { " (never, here)" }
            ];
        }
        let not = if holds { "" } else { "not " };
        self.deeper(|| {
            let term = unfitted(expr).term();
            if let Term::Not(inner) = term {
                self.claim_that(inner, !holds)
            } else if let Term::And(left, right) | Term::Or(left, right) = term {
                let is_and = matches!(term, Term::And(..)) == holds;
                let [left, right] = [left, right].map(|it| self.joined(it, holds, is_and));
                prose![left, if is_and { " and " } else { " or " }, right]
            } else if let Term::Seen(target) = term {
                let done = if target.is_choice() { "picked" } else { "played" };
                prose![self.link(target.successor()), format!(" has {not}been {done}")]
            } else if let Term::Available(target) = term {
                prose![
                    self.link(target.successor()),
                    if holds { " can play" } else { " cannot play" }
                ]
            } else if let Some((operator, left, right)) = comparison(&term) {
                self.compared(operator, left, right, holds)
            } else {
                prose![not, self.operand(expr)]
            }
        })
    }

    /// One side of an `and` or `or`, in brackets if it is of the other kind.
    fn joined(&self, expr: Expr<'s>, holds: bool, is_and: bool) -> Prose {
        let (mut inner, mut sense) = (unfitted(expr), holds);
        for _ in 0..DEEPEST {
            let Term::Not(negated) = inner.term() else { break };
            (inner, sense) = (unfitted(negated), !sense);
        }
        let is_other = matches!(inner.term(), Term::And(..) | Term::Or(..))
            && (matches!(inner.term(), Term::And(..)) == sense) != is_and;
        let claim = self.claim_that(expr, holds);
        if is_other { prose!["(", claim, ")"] } else { claim }
    }

    fn compared(&self, operator: Binary, left: Expr<'s>, right: Expr<'s>, holds: bool) -> Prose {
        use Binary::*;
        if let Term::Visits(scene) = left.term()
            && let Some(Value::Int(0)) = right.literal()
            && matches!(operator, Equal | NotEqual | Greater)
        {
            let not = if (operator == Equal) == holds { "not " } else { "" };
            return prose![self.link(scene), format!(" has {not}been played")];
        }
        let [yes, no] = match operator {
            Equal => ["is", "is not"],
            NotEqual => ["is not", "is"],
            Less => ["is less than", "is at least"],
            LessOrEqual => ["is at most", "is more than"],
            Greater => ["is more than", "is at most"],
            GreaterOrEqual => ["is at least", "is less than"],
            In | Add | Subtract | Multiply | Divide | Remainder | AddTags | RemoveTags => {
                ["is in", "is not in"]
            }
        };
        let side = |it: Expr<'s>| match is_sum(&unfitted(it).term()) {
            true => self.value(it),
            false => self.operand(it),
        };
        prose![side(left), format!(" {} ", if holds { yes } else { no }), side(right)]
    }

    /// A value, in brackets unless it is one thing.
    fn operand(&self, expr: Expr<'s>) -> Prose {
        let term = unfitted(expr).term();
        let is_loose = is_sum(&term)
            || comparison(&term).is_some()
            || matches!(
                term,
                Term::Not(_) | Term::And(..) | Term::Or(..) | Term::Conditional { .. }
            );
        let value = self.value(expr);
        if is_loose && fixed(expr).is_none() { prose!["(", value, ")"] } else { value }
    }

    pub fn value(&self, expr: Expr<'s>) -> Prose {
        if let Some(value) = fixed(expr).filter(|_| !self.names_params.get()) {
            return constant(&value);
        }
        self.deeper(|| match expr.term() {
            Term::Constant(value) => constant(&value),
            Term::Read { source: Source::Param(value), .. } if !self.names_params.get() => {
                self.value(value)
            }
            Term::Read { source: Source::Phrase(phrase), .. }
                if let Some(words) =
                    phrase.text().translated().unwrap_or(phrase.text()).plain() =>
            {
                constant(&words.into())
            }
            Term::Read { whose: Some(whose), .. } => {
                prose![name_of(expr), " of ", self.operand(whose)]
            }
            Term::Read { .. } | Term::Local { .. } | Term::Temp(_) => name_of(expr),
            Term::Argument { index, .. } => self.argument(expr, index),
            Term::Apply { args, .. } | Term::Ask(HostCall { args, .. }) => {
                prose![name_of(expr), self.arguments(args)]
            }
            Term::Npc => NPC.into(),
            Term::Player => PLAYER.into(),
            Term::Speaker => "the speaker".into(),
            Term::Not(_) | Term::And(..) | Term::Or(..) | Term::Seen(_) | Term::Available(_) => {
                prose!["whether ", self.claim(expr)]
            }
            ref term if comparison(term).is_some() => prose!["whether ", self.claim(expr)],
            Term::Binary { operator, left, right } => self.sum(operator, left, right),
            Term::Collective { function, of, args } => match (function, of) {
                (Collective::All, Some(of)) => prose!["every ", Prose::name(of.declared().name())],
                _ => self.collective(function, args),
            },
            Term::Conditional { condition, then, otherwise } => prose![
                self.operand(then),
                " if ",
                self.claim(condition),
                ", or else ",
                self.value(otherwise)
            ],
            Term::Function { function, args } => self.function(function, args),
            Term::Fit { value, .. } => self.value(value),
            Term::Visits(scene) => prose!["the number of visits to ", self.link(scene)],
            Term::Offered => "the number of choices so far".into(),
            Term::Section(scene) => self.link(scene).into(),
            Term::ShownName(speaker) => prose!["the name of ", self.operand(speaker)],
            Term::Datum { speaker, key, .. } => {
                prose!["the ", Prose::name(key), " of ", self.operand(speaker)]
            }
            Term::Damaged => "…".into(),
        })
    }

    /// A parameter of the phrase or `let` that holds an expression.
    fn argument(&self, expr: Expr<'s>, index: u32) -> Prose {
        let given = self.call.get().and_then(|call| {
            let calls = self.calls.borrow();
            Some((*calls.get(call)?.args.get(index as usize)?, calls[call].outer))
        });
        if let Some((arg, outer)) = given {
            return self.within(outer, || self.operand(arg));
        }
        let of_phrase = expr.statement().parameters().nth(index as usize).map(|it| it.0);
        let of_let = self.function_parameters.borrow().get(index as usize).copied();
        Prose::name(of_let.or(of_phrase).unwrap_or("…"))
    }

    /// ` (a, b)`, or nothing.
    pub fn arguments(&self, args: Exprs<'s>) -> Prose {
        let args = Prose::list(args.map(|arg| self.value(arg)), ", ");
        if args.is_empty() { args } else { prose![" (", args, ")"] }
    }

    fn sum(&self, operator: Binary, left: Expr<'s>, right: Expr<'s>) -> Prose {
        use Binary::*;
        let is_additive = |it: Binary| matches!(it, Add | Subtract | AddTags | RemoveTags);
        let runs_on = matches!(left.term(), Term::Binary { operator: first, .. }
            if is_additive(first) && is_additive(operator));
        let word = match operator {
            Subtract | RemoveTags => " minus ",
            Multiply => " times ",
            Divide => " divided by ",
            Remainder => " modulo ",
            Add | AddTags | Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual
            | In => " plus ",
        };
        prose![
            if runs_on { self.value(left) } else { self.operand(left) },
            word,
            self.operand(right)
        ]
    }

    /// Puts the arguments in the places of a pattern's `_`s.
    fn filled(&self, pattern: &str, mut args: Exprs<'s>) -> Prose {
        let mut all = Vec::new();
        for (index, words) in pattern.split('_').enumerate() {
            all.extend(
                (index > 0)
                    .then(|| args.next())
                    .flatten()
                    .into_iter()
                    .flat_map(|it| self.operand(it).0),
            );
            all.extend(Prose::from(words).0.into_iter().filter(|_| !words.is_empty()));
        }
        Prose(all)
    }

    fn collective(&self, function: Collective, args: Exprs<'s>) -> Prose {
        use Collective::*;
        let pattern = match function {
            Set | List => {
                let items = Prose::list(args.map(|it| self.operand(it)), ", ");
                return if items.is_empty() { "none".into() } else { prose!["(", items, ")"] };
            }
            All => "all",
            Range => "the numbers from _ to _",
            Count => "the number of _",
            First => "the first of _",
            Last => "the last of _",
            At => "the item of _ at place _",
            Random => "any one of _",
            Common => "what _ and _ share",
            Add => "_ with _",
            Remove => "_ without _",
            Within => "_ is in _",
            Equal => "_ is _",
            Place | Variant | Shown => "_",
        };
        self.filled(pattern, args)
    }

    fn function(&self, function: Function, args: Exprs<'s>) -> Prose {
        use Function::*;
        let pattern = match function {
            Random => "a random number from _ to _",
            Min | Max => {
                let which = if function == Min { "the least of (" } else { "the greatest of (" };
                return prose![which, Prose::list(args.map(|it| self.value(it)), ", "), ")"];
            }
            Abs => "the size of _",
            Clamp => "_ kept between _ and _",
            Floor => "_ rounded down",
            Ceil => "_ rounded up",
            Round => "_ rounded",
            Sqrt => "the square root of _",
            Pow => "_ to the power of _",
            Int => "_ as a whole number",
            Float | Text | Bool => "_",
            BitAnd => "the bits in both _ and _",
            BitOr => "the bits in _ or _",
            BitXor => "the bits in just one of _ and _",
            Contains => "_ contains _",
        };
        self.filled(pattern, args)
    }

    /// What a `let` stands for.
    pub fn definition(&self, parameters: Vec<&'s str>, value: Expr<'s>) -> Prose {
        self.function_parameters.replace(parameters);
        let told = self.value(value);
        self.function_parameters.take();
        told
    }

    /// Names the phrases that the next values may be written in.
    pub fn fill_in(&self, calls: Vec<Call<'s>>) {
        self.calls.replace(calls);
    }

    fn within(&self, call: Option<usize>, tell: impl FnOnce() -> Prose) -> Prose {
        let outer = self.call.replace(call);
        let told = tell();
        self.call.set(outer);
        told
    }

    /// The condition of an `{if}`.
    pub fn held(&self, (hole, call): Given<'s>) -> Prose {
        match hole.expr().filter(|_| hole.aspect == Aspect::Whole) {
            Some(condition) => self.within(call, || self.claim(condition)),
            None => self.hole((hole, call)),
        }
    }

    pub fn hole(&self, (hole, call): Given<'s>) -> Prose {
        let whole = match hole.origin {
            Origin::Script(expr) => self.within(call, || self.value(expr)),
            Origin::Speaker => "the speaker".into(),
            Origin::Player => PLAYER.into(),
            Origin::Npc => NPC.into(),
            Origin::Grammar(global) => Prose::name(global.name()),
        };
        match hole.aspect {
            Aspect::Whole => whole,
            Aspect::Name => prose!["the name of ", whole],
            Aspect::Datum { key, .. } => prose!["the ", Prose::name(key), " of ", whole],
        }
    }

    /// What a `set` does.
    pub fn change(&self, place: Expr<'s>, value: Expr<'s>) -> Prose {
        let (name, term) = (self.value(place), unfitted(value).term());
        let operands = unfitted(value).operands();
        let verb = if let Term::Binary { operator: Binary::Add, .. } = term {
            if place.place().is_some_and(|it| it.ty().is_scalar()) {
                " goes up by "
            } else {
                " gains "
            }
        } else if let Term::Binary { operator: Binary::Subtract, .. } = term {
            " goes down by "
        } else if let Term::Binary { operator: Binary::AddTags, .. }
        | Term::Collective { function: Collective::Add, .. } = term
        {
            " gains "
        } else if let Term::Binary { operator: Binary::RemoveTags, .. }
        | Term::Collective { function: Collective::Remove, .. } = term
        {
            " loses "
        } else {
            ""
        };
        match operands[..] {
            [own, by] if !verb.is_empty() && self.value(own) == name => {
                prose![name, verb, self.value(by)]
            }
            _ => prose![name, " becomes ", self.value(value)],
        }
    }
}

fn name_of(expr: Expr) -> Prose {
    Prose::name(&expr.import().map_or_else(|| expr.to_string(), |name| format!("{name:#}")))
}

pub fn constant(value: &Value) -> Prose {
    match value.as_text() {
        Some(text) => prose!["“", Prose::quoted(text), "”"],
        None => value.to_string().into(),
    }
}

/// Without the conversions that the compiler puts in.
fn unfitted(expr: Expr<'_>) -> Expr<'_> {
    let is_fit = |it: &Expr| {
        matches!(it.term(), Term::Fit { .. } | Term::Collective { function: Collective::Place, .. })
    };
    let chain = std::iter::successors(Some(expr), |it| is_fit(it).then(|| it.operands().pop())?);
    chain.take(DEEPEST).last().unwrap_or(expr)
}

fn comparison<'s>(term: &Term<'s>) -> Option<(Binary, Expr<'s>, Expr<'s>)> {
    if let Term::Collective {
        function: function @ (Collective::Within | Collective::Equal),
        mut args,
        ..
    } = *term
    {
        let operator = if function == Collective::Within { Binary::In } else { Binary::Equal };
        return Some((operator, args.next()?, args.next()?));
    }
    let Term::Binary { operator, left, right } = *term else { return None };
    (!is_sum(term)).then_some((operator, left, right))
}

fn is_sum(term: &Term) -> bool {
    use Binary::*;
    matches!(
        term,
        Term::Binary {
            operator: Add | Subtract | Multiply | Divide | Remainder | AddTags | RemoveTags,
            ..
        } | Term::Collective { function: Collective::Add | Collective::Remove, .. }
    )
}

/// The value of literals, params, and sums of those.
pub fn fixed(expr: Expr<'_>) -> Option<Value<'static>> {
    fixed_within(expr, &mut 64)
}

fn fixed_within(expr: Expr<'_>, steps: &mut usize) -> Option<Value<'static>> {
    *steps = steps.checked_sub(1)?;
    let term = expr.term();
    if let Term::Read { source: Source::Param(value), .. } = term {
        fixed_within(value, steps)
    } else if let Term::Fit { value, ty } = term {
        ty.fit(fixed_within(value, steps)?).ok()
    } else if let Term::Binary { operator, left, right } = term {
        operator.apply(&fixed_within(left, steps)?, &fixed_within(right, steps)?).ok()
    } else {
        expr.literal().map(Value::into_owned)
    }
}
