//! What each statement is, and what it holds.

use super::{At, Declared, Expr, Exprs, HostCall, Text, Type};
use crate::format::{NONE, Node, NodeKind, Once, PickMode, SymbolKind};

/// What a statement does, with its overrides applied. Its block is [`At::children`]. What decides
/// whether it runs at all is the same for every kind: see [`At::conditions`] and [`At::once`].
#[derive(Clone, Copy)]
pub enum Statement<'s> {
    /// `== name`. See [`At::section`].
    Section,
    /// `on end`.
    OnEnd,
    /// Something said or narrated.
    Line {
        /// Absent for narration.
        speaker: Option<Expr<'s>>,
        /// Its words, or those of its `reword`.
        text: Text<'s>,
    },
    /// The choices, offers and picks of choices that stand together, with or without a `menu` row.
    Menu,
    /// `* text`. See [`At::choice_rules`].
    Choice {
        /// Its words, or those of its `reword`.
        text: Text<'s>,
    },
    /// `offer section`. See [`At::offered`].
    Offer {
        /// The section whose first menu it brings in.
        section: At<'s>,
    },
    /// Plays one of its children.
    Pick {
        /// How that child is chosen.
        mode: PickMode,
    },
    /// The first of its [`At::branches`].
    If,
    /// `else` or `else if`. It is a child of its `if`, after that one's block.
    Else,
    /// `-> target`, or a `return` or `end` that has been redirected.
    Jump(Way<'s>),
    /// `call target`.
    Call(Way<'s>),
    /// `return`.
    Return,
    /// `end`.
    End {
        /// A constant text.
        outcome: Option<Expr<'s>>,
    },
    /// `set place = value`. In `set x += 1`, the value is `x + 1`.
    Set {
        /// An expression that reads what is written. See [`Expr::place`].
        place: Expr<'s>,
        /// What is stored there.
        value: Expr<'s>,
    },
    /// `do command(…)`, `set place = do command(…)`, or the setting of an extern.
    Do {
        /// What the game is told.
        call: HostCall<'s>,
        /// Where its answer is kept.
        answer_to: Option<Expr<'s>>,
    },
    /// What never runs: a phrase, use, patch or override, or damage.
    Inert,
}

/// Where a jump or call leads, and with what.
#[derive(Clone, Copy)]
pub struct Way<'s> {
    /// The jump or call itself, or the jump of the `redirect` that is on it.
    pub written: At<'s>,
}

/// The far end of a jump, call or offer.
#[derive(Clone, Copy)]
pub enum Destination<'s> {
    /// A section or statement, as it is named. See [`At::landing`].
    Fixed(At<'s>),
    /// The section that a value holds, as in `-> {page}`.
    Computed(Expr<'s>),
}

impl<'s> Way<'s> {
    /// Where it leads.
    #[inline]
    pub fn destination(self) -> Destination<'s> {
        let jump = self.written;
        if jump.node.has(Node::COMPUTED) {
            return Destination::Computed(jump.expr(jump.node.a));
        }
        Destination::Fixed(jump.resolve(jump.node.a))
    }

    /// The values for the section's parameters.
    #[inline]
    pub fn args(self) -> Exprs<'s> {
        self.written.expr(NONE).list(self.written.detail().operand)
    }
}

impl<'s> Statement<'s> {
    /// The words of a line or choice.
    pub fn text(self) -> Option<Text<'s>> {
        if let Self::Line { text, .. } | Self::Choice { text } = self { Some(text) } else { None }
    }

    /// What it writes to. See [`Expr::place`].
    pub fn written_place(self) -> Option<Expr<'s>> {
        use Statement::*;
        match self {
            Set { place, .. } => Some(place),
            Do { answer_to, .. } => answer_to,
            Section | OnEnd | Line { .. } | Menu | Choice { .. } | Offer { .. } | Inert => None,
            Pick { .. } | If | Else | Jump(_) | Call(_) | Return | End { .. } => None,
        }
    }

    /// Where it names for play to go, if it is a jump, call or offer.
    pub fn exit(self) -> Option<Destination<'s>> {
        use Statement::*;
        match self {
            Jump(way) | Call(way) => Some(way.destination()),
            Offer { section } => Some(Destination::Fixed(section)),
            Section | OnEnd | Line { .. } | Menu | Choice { .. } | Pick { .. } | Inert => None,
            If | Else | Return | End { .. } | Set { .. } | Do { .. } => None,
        }
    }

    /// Whether play never goes on below it, once it runs.
    pub fn leaves(self) -> bool {
        use Statement::*;
        match self {
            Jump(_) | Return | End { .. } => true,
            Section | OnEnd | Line { .. } | Menu | Choice { .. } | Offer { .. } | Inert => false,
            Pick { .. } | If | Else | Call(_) | Set { .. } | Do { .. } => false,
        }
    }
}

/// Declares a quick test for one kind of statement, where opening it would be needless.
macro_rules! kind_tests {
    ($($test:ident: $kind:ident,)*) => {$(
        #[doc = concat!("Whether it is a [`Statement::", stringify!($kind), "`].")]
        #[inline]
        pub fn $test(self) -> bool {
            self.node.kind == NodeKind::$kind as u8
        }
    )*};
}

impl<'s> At<'s> {
    /// What it does.
    #[cfg_attr(not(any(debug_assertions, target_family = "wasm")), inline(always))]
    pub fn statement(self) -> Statement<'s> {
        use NodeKind::*;
        let a = self.node.a;
        match self.node.kind() {
            Section => Statement::Section,
            OnEnd => Statement::OnEnd,
            Line => Statement::Line {
                speaker: self.optional_expr(self.detail().operand),
                text: self.text(),
            },
            Menu => Statement::Menu,
            Choice => Statement::Choice { text: self.text() },
            Offer => Statement::Offer { section: self.resolve(a) },
            Pick => Statement::Pick { mode: PickMode::from_byte(a as u8) },
            If => Statement::If,
            Else => Statement::Else,
            Call => Statement::Call(Way { written: self.redirect().unwrap_or(self) }),
            Jump | Return | End => match self.redirect() {
                Some(written) => Statement::Jump(Way { written }),
                None if self.node.kind() == Jump => Statement::Jump(Way { written: self }),
                None if self.node.kind() == Return => Statement::Return,
                None => Statement::End { outcome: self.optional_expr(a) },
            },
            Set => {
                let assign = self.code.ops.at(a);
                Statement::Set { place: self.expr(assign.a), value: self.expr(assign.b) }
            }
            Do => Statement::Do {
                call: self.expr(a).host_call(),
                answer_to: self.optional_expr(self.detail().operand),
            },
            Phrase | Use | Patch | Reword | Replace | Before | After | Extend | Guard
            | Redirect | Remove | Damaged => Statement::Inert,
        }
    }

    kind_tests! {
        is_section: Section,
        is_on_end: OnEnd,
        is_line: Line,
        is_menu: Menu,
        is_choice: Choice,
        is_offer: Offer,
        is_pick: Pick,
        is_if: If,
        is_else: Else,
    }

    /// Whether it is a line or a choice.
    #[inline]
    pub fn has_text(self) -> bool {
        self.node.kind().has_text()
    }

    /// Whether it is a `reword`, which holds a text but is no line or choice itself.
    pub fn is_reword(self) -> bool {
        self.node.kind() == NodeKind::Reword
    }

    /// Whether it is a `phrase`.
    pub fn is_phrase(self) -> bool {
        self.node.kind() == NodeKind::Phrase
    }

    /// Whether it has no row of its own: a menu with no `menu` row, the `->` at the end of a choice
    /// or `redirect`, or the `if` that a `guard` puts around several statements of a `replace`.
    pub fn is_implied(self) -> bool {
        self.node.has(Node::IMPLIED)
    }

    /// Whether its id stands in the script. Lines and choices do not keep track of that.
    pub fn is_named(self) -> bool {
        self.node.has(Node::NAMED)
    }

    /// Whether a world remembers that it has run.
    #[inline]
    pub fn is_remembered(self) -> bool {
        self.node.has(Node::TRACKED) || self.identity().pos != self.pos
    }

    /// Its `[if]`, joined with the condition of an `if` or `else if`.
    #[inline]
    pub fn condition(self) -> Option<Expr<'s>> {
        self.optional_expr(self.detail().condition)
    }

    /// Its own condition and then those of its guards, in the order in which play tests them.
    pub fn conditions(self) -> impl Iterator<Item = Expr<'s>> {
        self.condition().into_iter().chain(self.guards().filter_map(At::condition))
    }

    /// The `[once]` that is written on it. On a menu, that is for its choices: see [`Self::once`].
    #[inline]
    pub fn own_once(self) -> Option<Once> {
        if self.node.has(Node::GUARDED) { Once::from_byte(self.detail().once) } else { None }
    }

    /// Its own `[priority]`, or 0.
    pub fn priority(self) -> i32 {
        self.detail().priority
    }

    /// The declaration of a section.
    pub fn section(self) -> Option<Declared<'s>> {
        let first = self.code.symbols_of(SymbolKind::Section).start;
        self.is_section().then(|| self.instance().declaration(first.wrapping_add(self.node.a)))
    }

    /// The name and type of each parameter, if it is a section.
    pub fn parameters(self) -> impl Iterator<Item = (&'s str, Type<'s>)> {
        self.section().into_iter().flat_map(|section| section.parameters())
    }

    /// Every expression that it holds, those in its text and its guards included, but none of its
    /// block's.
    pub fn expressions(self) -> Vec<Expr<'s>> {
        use Statement::*;
        let mut all = Vec::from_iter(self.conditions());
        let statement = self.statement();
        match statement {
            Line { speaker, .. } => all.extend(speaker),
            Menu | Choice { .. } => all.extend(self.needs().into_iter().chain(self.say())),
            Jump(way) | Call(way) => all.extend(way.args()),
            End { outcome } => all.extend(outcome),
            Set { place, value } => all.extend([place, value]),
            Do { call, answer_to } => all.extend(call.args.chain(answer_to)),
            Section | OnEnd | Offer { .. } | Pick { .. } | If | Else | Return | Inert => {}
        }
        if let Some(Destination::Computed(section)) = statement.exit() {
            all.push(section);
        }
        all.extend(statement.text().into_iter().flat_map(Text::expressions));
        all
    }
}
