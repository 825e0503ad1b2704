//! What each statement is, and what it holds.

use super::{At, Declared, Expr, Exprs, HostCall, Piece, Text, Type};
use crate::format::{NONE, Node, NodeKind, Once, PickMode, Pos, SymbolKind};

/// What a statement does, with its overrides applied. Its block is [`At::children`]. What decides
/// whether it runs at all is the same for every kind: see [`At::each`], [`At::conditions`] and
/// [`At::once`].
#[derive(Clone, Copy)]
pub enum Statement<'s> {
    /// `== name`. See [`At::section`].
    Section,
    /// `on end`.
    OnEnd,
    /// Something said or narrated.
    Line {
        /// Absent for narration. If the line [continues](At::continues) another, it is a
        /// [`Term::Speaker`](super::Term), and stands for whoever said that one, or for nobody.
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
        /// The values for that section's parameters.
        args: Exprs<'s>,
    },
    /// Plays one of its children. With [`PickMode::Every`], it is an `offer from`. See [`At::pool`].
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
    /// `call target`, or `set place = call target`. See [`Way::result_to`].
    Call(Way<'s>),
    /// `return`.
    Return {
        /// What it gives. See [`At::returned_type`].
        value: Option<Expr<'s>>,
    },
    /// `end`.
    End {
        /// A constant text.
        outcome: Option<Expr<'s>>,
    },
    /// `set place = value` or `temp place = value`. In `set x += 1`, the value is `x + 1`.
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

/// How a line runs on into the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RunOn {
    /// `[runs on]`
    Spaced,
    /// `[runs on tight]`
    Tight,
}

/// Where a jump or call leads, and with what.
#[derive(Clone, Copy)]
pub struct Way<'s> {
    /// The jump or call itself, or the jump of the `redirect` that is on it.
    pub written: At<'s>,
    site: Pos,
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
        Destination::Fixed(jump.fixed_target())
    }

    /// Where a call keeps the value that it is given. Coming back with none is then a fault.
    pub fn result_to(self) -> Option<Expr<'s>> {
        self.written.go(self.site).kept_result().map(|(place, _)| place)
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
            Call(way) => way.result_to(),
            Section | OnEnd | Line { .. } | Menu | Choice { .. } | Offer { .. } | Inert => None,
            Pick { .. } | If | Else | Jump(_) | Return { .. } | End { .. } => None,
        }
    }

    /// Where it names for play to go, if it is a jump, call or offer.
    pub fn exit(self) -> Option<Destination<'s>> {
        use Statement::*;
        match self {
            Jump(way) | Call(way) => Some(way.destination()),
            Offer { section, .. } => Some(Destination::Fixed(section)),
            Section | OnEnd | Line { .. } | Menu | Choice { .. } | Pick { .. } | Inert => None,
            If | Else | Return { .. } | End { .. } | Set { .. } | Do { .. } => None,
        }
    }

    /// Whether play never goes on below it, once it runs.
    pub fn leaves(self) -> bool {
        use Statement::*;
        match self {
            Jump(_) | Return { .. } | End { .. } => true,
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
            Offer => Statement::Offer { section: self.fixed_target(), args: self.way(self).args() },
            Pick => Statement::Pick { mode: PickMode::from_byte(a as u8) },
            If => Statement::If,
            Else => Statement::Else,
            Call => Statement::Call(self.way(self.redirect().unwrap_or(self))),
            Jump | Return | End => match self.redirect() {
                Some(written) => Statement::Jump(self.way(written)),
                None if self.node.kind() == Jump => Statement::Jump(self.way(self)),
                None if self.node.kind() == Return => {
                    Statement::Return { value: self.optional_expr(a) }
                }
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

    #[inline]
    fn way(self, written: Self) -> Way<'s> {
        Way { written, site: self.pos }
    }

    /// If it is a call that keeps a value: where, and of what type that is to be.
    #[inline]
    pub fn kept_result(self) -> Option<(Expr<'s>, Type<'s>)> {
        let is_kept = self.node.kind == NodeKind::Call as u8 && self.detail().say != NONE;
        let assign = is_kept.then(|| self.code.ops.at(self.detail().say))?;
        Some((self.expr(assign.a), Type::named(self.code.constant_text(assign.b))))
    }

    /// The type of what a `return` gives. In an override, that may differ from its section's.
    pub fn returned_type(self) -> Type<'s> {
        Type::named(self.code.constant_text(self.detail().operand))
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

    /// Whether it is a `+` row, which adds to the line that was said last; or the `reword` of one.
    #[inline]
    pub fn continues(self) -> bool {
        self.node.has(Node::CONTINUES)
    }

    /// Whether it is a `+{""}`, which has nothing to show or to translate.
    pub fn is_empty_piece(self) -> bool {
        let is_empty = |piece: Piece| {
            let Piece::Value(hole) = piece else { return false };
            hole.expr().and_then(Expr::literal).is_some_and(|it| it.as_text() == Some(""))
        };
        self.continues() && self.text().pieces().map(is_empty).eq([true])
    }

    /// How the next line is added to this one, or to what this choice says. A `reword` has no say.
    #[inline]
    pub fn runs_on(self) -> Option<RunOn> {
        let how = if self.node.has(Node::TIGHT) { RunOn::Tight } else { RunOn::Spaced };
        self.node.has(Node::RUNS_ON).then_some(how)
    }

    /// Whether it is a `phrase`.
    pub fn is_phrase(self) -> bool {
        self.node.kind() == NodeKind::Phrase
    }

    /// Whether it has no row of its own: a menu with no `menu` row, the `->` at the end of a choice
    /// or `redirect`, the `if` that a `guard` puts around several statements of a `replace`, or a
    /// [seat](Self::is_seat).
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

    /// Its own `[cooldown]`.
    pub fn cooldown(self) -> Option<u32> {
        self.detail().cooldown.checked_sub(1)
    }

    /// Its own `[weight]`.
    pub fn weight(self) -> Option<u32> {
        self.detail().weight.checked_sub(1)
    }

    /// The declaration of a section.
    pub fn section(self) -> Option<Declared<'s>> {
        let first = self.code.symbols_of(SymbolKind::Section).start;
        self.is_section().then(|| self.instance().declaration(first.wrapping_add(self.node.a)))
    }

    /// The declaration of a phrase. A variant's shown name has none.
    pub fn phrase(self) -> Option<Declared<'s>> {
        let name = self.id().strip_prefix(':').filter(|_| self.is_phrase())?;
        Some(self.instance().declaration(self.code.find_symbol(SymbolKind::Phrase, name)?))
    }

    /// The name and type of each parameter, if it is a section or phrase.
    pub fn parameters(self) -> impl Iterator<Item = (&'s str, Type<'s>)> {
        self.section().or_else(|| self.phrase()).into_iter().flat_map(|it| it.parameters())
    }

    /// Every expression that it holds, those in its text, data and guards included, but none of its
    /// block's.
    pub fn expressions(self) -> Vec<Expr<'s>> {
        use Statement::*;
        let mut all =
            Vec::from_iter(self.each().map(|it| it.items).into_iter().chain(self.conditions()));
        let statement = self.statement();
        match statement {
            Line { speaker, .. } => all.extend(speaker),
            Menu | Choice { .. } => all.extend(self.needs().into_iter().chain(self.say())),
            Jump(way) | Call(way) => all.extend(way.args().chain(way.result_to())),
            Offer { args, .. } => all.extend(args),
            End { outcome: value } | Return { value } => all.extend(value),
            Set { place, value } => all.extend([place, value]),
            Do { call, answer_to } => all.extend(call.args.chain(answer_to)),
            Section | OnEnd | Pick { .. } | If | Else | Inert => {}
        }
        if let Some(Destination::Computed(section)) = statement.exit() {
            all.push(section);
        }
        all.extend(statement.text().into_iter().flat_map(Text::expressions));
        all.extend(self.live_data().map(|(_, value)| value));
        all
    }
}
