//! The rules of flow: where play goes next, and what a menu takes from its rows.
//!
//! The interpreter, saves and the prover all ask here. A second copy of one of these rules would
//! sooner or later prove something that play contradicts.

use std::iter::successors;

use super::{At, Destination, Expr, Exprs, Statement};
use crate::format::{NONE, Node, Once, Pos};

/// How a choice is shown, from its own attributes and those of its `menu` row.
#[derive(Clone, Copy)]
pub struct ChoiceRules<'s> {
    /// It is disabled unless both hold: the menu's `[needs]`, then its own.
    pub needs: [Option<Expr<'s>>; 2],
    /// Whether it is spoken when picked.
    pub say: Option<Expr<'s>>,
    /// It is shown only if no ordinary choice is enabled.
    pub is_fallback: bool,
}

/// What an `offer` brings in. Its choices are gathered if the section and then the menu pass.
#[derive(Clone, Copy)]
pub struct Offered<'s> {
    /// The section that it names.
    pub section: At<'s>,
    /// That section's first menu.
    pub menu: At<'s>,
    /// The values for the section's parameters, which are worked out between the two gates.
    pub args: Exprs<'s>,
}

impl<'s> Offered<'s> {
    /// What must pass, in the order in which play tests it.
    #[inline]
    pub fn gates(self) -> [At<'s>; 2] {
        [self.section, self.menu]
    }
}

/// Which of its gathered choices a menu shows.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Showing {
    /// None is enabled, so play goes on below the menu.
    Nothing,
    /// Only fallbacks are enabled.
    All,
    /// An ordinary choice is enabled, which hides the fallbacks.
    Ordinary,
}

impl Showing {
    /// Given, for each enabled choice, whether it is a fallback.
    #[inline]
    pub fn of(enabled: impl Iterator<Item = bool>) -> Self {
        let each = enabled.map(|is_fallback| if is_fallback { Self::All } else { Self::Ordinary });
        each.max().unwrap_or(Self::Nothing)
    }
}

/// Where a jump or call gets to.
#[derive(Clone, Copy)]
pub struct Arrival<'s> {
    /// The section that then runs.
    pub section: At<'s>,
    /// That section itself, or a statement in it.
    pub landing: At<'s>,
}

/// What a jump comes to in one of the calls that are under way. Those above that one are dropped.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Leap {
    /// It goes on at its landing.
    Arrives,
    /// It is the return of the offer that began this call.
    Returns,
}

impl Arrival<'_> {
    /// Whether the section is entered at its top, which is a visit.
    #[inline]
    pub fn is_entry(self) -> bool {
        self.landing.pos == self.section.pos
    }

    /// What a jump comes to in a call whose section is `running`, and whose menu is `offered` if an
    /// offer began it. Ask each call from the innermost outwards; the first answer stands. With no
    /// answer, the jump arrives in the innermost.
    #[inline]
    pub fn leap_in(self, running: Pos, offered: Pos) -> Option<Leap> {
        let section = self.section;
        let is_offered = || section.go(offered).parent().is_some_and(|it| it.pos == section.pos);
        if offered.is_some() && self.is_entry() && is_offered() {
            return Some(Leap::Returns);
        }
        (running == section.pos).then_some(Leap::Arrives)
    }
}

impl<'s> At<'s> {
    /// Where a jump or call that names it gets to.
    #[inline]
    pub fn arrival(self) -> Arrival<'s> {
        if self.is_section() {
            return Arrival { section: self, landing: self };
        }
        let landing = self.landing();
        Arrival { section: landing.root(), landing }
    }

    /// What must be available for a `pick` to take it: where it leads, if it is a jump or call.
    #[inline]
    pub fn pick_target(self) -> Option<Destination<'s>> {
        self.statement().exit().filter(|_| !self.is_offer())
    }

    /// As [`Self::following`], when it has run or failed once: one that repeats has its next item.
    #[inline]
    pub fn after_turn(self, offered: Pos) -> Option<Self> {
        if self.repeats() { Some(self) } else { self.following(offered) }
    }

    /// The statement to which play passes when this one is done, or `None` at the end of a
    /// section or of a choice from the `offered` menu. At the end of a block that
    /// [repeats](Self::repeats), it is that block's own statement, which goes on to its next item.
    #[inline]
    pub fn following(self, offered: Pos) -> Option<Self> {
        let mut done = self;
        for _ in 0..self.story.longest_walk {
            let parent = done.parent()?;
            if parent.is_menu() && parent.pos == offered {
                return None;
            }
            // Only one child of a menu or `pick` plays, and only one branch of an `if`.
            if !parent.is_menu()
                && !parent.is_pick()
                && let Some(next) = done.next().filter(|next| !next.is_else())
            {
                return Some(next);
            }
            if parent.repeats() {
                return Some(parent);
            }
            done = parent;
        }
        None
    }

    /// The first statement of its block.
    #[inline]
    pub fn block(self) -> Option<Self> {
        self.first_child().filter(|child| !child.is_else())
    }

    /// Where a jump to this statement lands. If that is removed, play goes on to what follows.
    pub fn landing(self) -> Self {
        let heir = self.successor();
        let Some(gone) = heir.lineage().filter(|node| node.is_removed()).last() else {
            // A jump to a replaced statement must pass the guards that were on it.
            let beside = self.parent().map(|parent| parent.pos);
            let is_around = |it: &Self| it.is_group() && Some(it.pos) != beside;
            return heir.lineage().skip(1).take_while(is_around).last().unwrap_or(heir);
        };
        // If choices followed it, they may have joined the menu before it.
        let has_joined =
            |menu: &Self| menu.splice.is_some_and(|splice| splice.successor == splice.removed_by);
        let onwards = successors(Some(gone.successor()), |node| node.next());
        let mut removed = onwards.take(self.story.longest_walk).take_while(|it| it.is_removed());
        removed.find(has_joined).unwrap_or(gone).successor()
    }

    /// Whether it runs whenever play gets to it: it has no condition, `once`, `for` or guard.
    pub fn is_certain(self) -> bool {
        !self.node.has(Node::GUARDED) && self.guards().next().is_none()
    }

    /// Whether play never gets past it.
    pub fn always_leaves(self) -> bool {
        self.statement().leaves() && self.is_certain()
    }

    /// When it is spent. A choice with no `[once]` has its menu's, and a menu is never spent.
    #[cfg_attr(not(any(debug_assertions, target_family = "wasm")), inline(always))]
    pub fn once(self) -> Option<Once> {
        let menu = if self.is_choice() { self.menu() } else { None };
        self.once_under(menu.and_then(At::own_once))
    }

    /// As [`Self::once`], for a caller that has the menu's at hand.
    #[inline]
    pub fn once_under(self, of_menu: Option<Once>) -> Option<Once> {
        if self.is_menu() { None } else { self.own_once().or(of_menu.filter(|_| self.is_choice())) }
    }

    /// The menu of which it is a choice, `offer` or `pick`.
    #[cfg_attr(not(any(debug_assertions, target_family = "wasm")), inline(always))]
    pub fn menu(self) -> Option<Self> {
        let mut holder = self.parent()?;
        if holder.is_pick() {
            holder = holder.lineage().find(|node| !node.is_pick())?;
        }
        holder.is_menu().then_some(holder)
    }

    /// The menu that `offer` and `extend` find in a section.
    pub fn first_menu(self) -> Option<Self> {
        self.children().find(|child| child.is_menu())
    }

    /// What it brings in, if it is an `offer` of a section that has a menu left.
    pub fn offered(self) -> Option<Offered<'s>> {
        let Statement::Offer { section, args } = self.statement() else { return None };
        Some(Offered { section, menu: section.first_menu()?, args })
    }

    /// How it is shown as a choice of `menu`, which is the menu that it is written in.
    #[inline]
    pub fn choice_rules(self, menu: Self) -> ChoiceRules<'s> {
        ChoiceRules {
            needs: [menu.needs(), self.needs()],
            say: self.say().or(menu.say()),
            is_fallback: self.is_fallback_in(menu),
        }
    }

    /// Whether its [`ChoiceRules`] hold any expression. Most do not, and this is quicker to ask.
    #[inline]
    pub(crate) fn has_choice_conditions(self, menu: Self) -> bool {
        let (own, common) = (self.detail(), menu.detail());
        own.operand & common.operand & own.say & common.say != NONE
    }

    #[inline]
    pub(crate) fn is_fallback_in(self, menu: Self) -> bool {
        self.is_fallback() || menu.is_fallback()
    }

    /// Whether `[fallback]` is written on it.
    #[inline]
    pub fn is_fallback(self) -> bool {
        self.node.has(Node::FALLBACK)
    }

    #[inline]
    pub(super) fn needs(self) -> Option<Expr<'s>> {
        self.optional_expr(self.detail().operand)
    }

    #[inline]
    pub(super) fn say(self) -> Option<Expr<'s>> {
        self.optional_expr(self.detail().say)
    }
}
