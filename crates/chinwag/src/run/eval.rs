//! What a statement is worked out with, and the limits on that. Nothing changes the world then, so
//! a statement that has to wait for the host can simply be worked out again.

use super::Turning;
use crate::error::Fault;
use crate::event::Call;
use crate::state::{Context, Dice, Questions, State};
use crate::value::{Val, Value};
use crate::view::{Linked, Pos};

/// How deep expressions, functions, phrases, picks and offers may nest, all told. So much fits a
/// 2 MB stack even in a debug build.
const MAX_LEVELS: u32 = 220;
/// An operator needs less stack than the others, so this many count as one level.
pub(super) const OPERATORS_IN_A_LEVEL: u32 = 5;
/// The longest text that a script can build, in bytes.
pub(super) const MAX_TEXT: usize = 16 << 20;
/// A statement costs this much fuel, and a step of an expression costs 1.
pub(crate) const STATEMENT_FUEL: i64 = 16;

/// Why a statement could not be finished.
pub(crate) enum Stop {
    /// The last question needs its answer.
    Ask,
    /// With the statement that is blamed.
    Fault(Box<(Fault, Pos)>),
}

pub(crate) type Flow<T> = Result<T, Stop>;

/// Answers a query at once, or with `None` says "later".
pub(crate) type Host<'h> = &'h mut dyn FnMut(Call<'_>) -> Option<Value<'static>>;

/// What one call from the host may use up.
pub(crate) struct Allowance<'h> {
    /// The world's dice are only updated when a statement is finished.
    pub dice: Dice,
    pub fuel: i64,
    pub host: Host<'h>,
    /// Stands in for the dice, which then only count the rolls.
    pub rigged: Option<Rigged<'h>>,
}

/// Gives a roll from its number, the most that it may be, and what it decides.
type Rigged<'h> = &'h mut dyn FnMut(u64, u64, Stake) -> u64;

/// What a roll decides.
pub enum Stake<'a> {
    /// A value, for which each number counts.
    Value,
    /// The branch of a variety, which is given by its text's holder and its place there.
    Branch(Pos, u16),
    /// What a `pick` takes. Each candidate has so many of the numbers, in this order.
    Child(&'a mut dyn Iterator<Item = (Pos, u64)>),
}

impl Allowance<'_> {
    /// A number from 0 to `most`, both included.
    pub fn roll(&mut self, most: u64) -> u64 {
        self.roll_for(most, Stake::Value)
    }

    pub fn roll_for(&mut self, most: u64, stake: Stake) -> u64 {
        match &mut self.rigged {
            _ if most == 0 => 0,
            None => self.dice.roll(most),
            Some(rigged) => {
                self.dice.0 += 1;
                rigged(self.dice.0 - 1, most, stake)
            }
        }
    }
}

pub(crate) struct Eval<'r, 'h> {
    pub story: &'r Linked<'r>,
    pub world: &'r State,
    pub context: &'r Context,
    pub questions: &'r mut Questions,
    pub allowance: &'r mut Allowance<'h>,
    /// The statement that a fault names.
    pub blamed: Pos,
    pub speaker: Option<Val>,
    /// How many choices the menu has so far.
    pub offered: u32,
    pub depth: u32,
    /// Where the arguments of the `let` or phrase that is being worked out begin on the stack.
    pub arguments: usize,
    pub turning: Turning,
    /// Whether a `pick` has passed its own conditions, and so has run even if it took nothing.
    pub has_picked: bool,
}

impl<'r, 'h> Eval<'r, 'h> {
    #[inline]
    pub fn new(
        story: &'r Linked<'r>,
        world: &'r State,
        context: &'r Context,
        questions: &'r mut Questions,
        allowance: &'r mut Allowance<'h>,
        blamed: Pos,
    ) -> Self {
        Self {
            story,
            world,
            context,
            questions,
            allowance,
            blamed,
            speaker: None,
            offered: 0,
            depth: 0,
            arguments: 0,
            turning: Turning::Looks,
            has_picked: false,
        }
    }

    #[cold]
    pub fn fault(&self, message: impl Into<String>) -> Stop {
        fault(self.story, self.blamed, message.into())
    }

    #[inline]
    pub fn spend(&mut self, fuel: i64) -> Flow<()> {
        self.allowance.fuel -= fuel;
        if self.allowance.fuel < 0 { Err(self.exhausted()) } else { Ok(()) }
    }

    #[cold]
    fn exhausted(&self) -> Stop {
        // No loop of statements is to blame for a function that has gone so deep.
        if self.depth > 10 * OPERATORS_IN_A_LEVEL && !self.questions.stack.is_empty() {
            return self.fault("this takes too many steps to work out");
        }
        out_of_fuel(self.story, self.blamed)
    }

    /// Does something one level deeper.
    #[inline]
    pub fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> Flow<T>) -> Flow<T> {
        self.deeper(OPERATORS_IN_A_LEVEL, work)
    }

    #[inline]
    pub(super) fn deeper<T>(
        &mut self,
        by: u32,
        work: impl FnOnce(&mut Self) -> Flow<T>,
    ) -> Flow<T> {
        self.spend(1)?;
        if self.depth >= MAX_LEVELS * OPERATORS_IN_A_LEVEL {
            return Err(self.too_deep());
        }
        self.depth += by;
        let result = work(self);
        self.depth -= by;
        result
    }

    pub(super) fn too_long(&self) -> Stop {
        self.fault(format!("this text has grown past {} MiB", MAX_TEXT >> 20))
    }

    #[cold]
    fn too_deep(&self) -> Stop {
        self.fault(format!("this nests more than {MAX_LEVELS} levels deep"))
    }
}

pub(super) const DAMAGED: &str = "the compiled story is damaged here";

#[cold]
pub(super) fn fault(story: &Linked, at: Pos, message: String) -> Stop {
    Stop::Fault(Box::new((Fault { location: story.location(at), message }, at)))
}

#[cold]
pub(super) fn out_of_fuel(story: &Linked, at: Pos) -> Stop {
    let message = "play goes round and round here without showing anything; \
                   this loop needs a line, a menu or a way out";
    fault(story, at, message.into())
}
