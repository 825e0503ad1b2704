//! Where a talk has got to. It is plain data too.

use super::entered::Entered;
use super::{Keeper, Local, Memory, Questions, Shown};
use crate::value::Val;
use crate::view::{At, Linked, Pos, Scope};

/// What is to happen at a position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Phase {
    /// The talk begins by going here.
    Start,
    /// Its conditions are tested, and it runs if they pass.
    Test,
    /// A `pick` has taken it, so it runs untested.
    Run,
    /// This line or spoken choice has been delivered.
    Line,
    /// This menu has been delivered, and waits for a choice.
    Menu,
    /// This choice was picked, and is to be spoken.
    Echo,
    /// Its block is next.
    Block,
    /// This command has been delivered, and has no answer.
    Command,
    /// This command has been delivered, and waits for its answer.
    Awaiting,
    /// This command's answer is to be stored.
    Answered,
    /// As `Answered`, and then the talk is stopped.
    Leaving,
    /// What follows it is next.
    After,
    /// The section is over. With no caller, the `on end` blocks run.
    Return,
    #[default]
    Ended,
    /// As `Test`, for the item that its `[for]` has just taken.
    Item,
}

impl Phase {
    /// Whether its statement has yet to take effect.
    #[inline]
    pub fn is_unrun(self) -> bool {
        matches!(self, Self::Test | Self::Item | Self::Run)
    }

    /// Whether a statement is being worked out, and so may be waiting for a query.
    #[inline]
    pub fn is_working_out(self) -> bool {
        use Phase::*;
        matches!(self, Test | Item | Run | Answered | Leaving | After)
    }
}

/// A caller that is waiting for a section to return.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Frame {
    /// The `call` or `offer`.
    pub at: Pos,
    pub phase: Phase,
    /// The caller's section, and where its parameters begin.
    pub section: Pos,
    pub base: usize,
    /// For an `offer`, the menu that it offered.
    pub offered: Pos,
}

/// What expressions can see of a talk.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Context {
    pub npc: Val,
    pub player: Val,
    /// What is kept `per talk`.
    pub memory: Memory,
    /// The parameters and then the temps of each section on the stack. The running one's begin at
    /// `base`.
    pub locals: Vec<Local>,
    pub base: usize,
}

impl Context {
    pub fn new(npc: Val, player: Val) -> Self {
        Self { npc, player, memory: Memory::new(), locals: Vec::new(), base: 0 }
    }

    /// For what is worked out with no talk.
    pub fn nobody() -> Self {
        Self::new(Val::EMPTY, Val::EMPTY)
    }

    /// Who keeps what has this scope, or `None` for the talk itself.
    #[inline]
    pub fn keeper<'a>(
        &'a self,
        story: &'a Linked,
        scope: Scope,
        of: Option<&'a Val>,
    ) -> Option<Keeper<'a>> {
        match scope {
            Scope::Talk => None,
            Scope::Playthrough | Scope::Game => Some(Keeper::World),
            Scope::Npc => Some(Keeper::Npc(story.text(of.unwrap_or(&self.npc)))),
            Scope::Player => Some(Keeper::Player(story.text(of.unwrap_or(&self.player)))),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Cursor {
    pub at: Pos,
    pub phase: Phase,
    /// The running section.
    pub section: Pos,
    pub frames: Vec<Frame>,
    pub context: Context,
    pub questions: Questions,
    pub shown: Shown,
    pub entered: Entered,
    pub reply: Option<Val>,
    pub outcome: Option<Val>,
}

impl Cursor {
    pub fn new(at: Pos, phase: Phase, context: Context) -> Self {
        Self {
            at,
            phase,
            section: Pos::NONE,
            frames: Vec::new(),
            context,
            questions: Questions::default(),
            shown: Shown::default(),
            entered: Entered::default(),
            reply: None,
            outcome: None,
        }
    }

    /// The menu whose end is the end of the running call.
    #[inline]
    pub fn offered(&self) -> Pos {
        self.frames.last().map_or(Pos::NONE, |frame| frame.offered)
    }

    /// Where the talk is, as a caller's place is kept.
    pub fn top_frame(&self) -> Frame {
        let Self { at, phase, section, .. } = *self;
        Frame { at, phase, section, base: self.context.base, offered: Pos::NONE }
    }

    /// Makes the `on end` of a section's module due.
    #[inline]
    pub fn make_due(&mut self, section: At) {
        if section.has_on_end() {
            self.entered.add(section.pos.instance, 0);
        }
    }

    /// Drops all calls and leaves only the `on end` blocks to run.
    pub fn wind_up(&mut self) {
        self.frames.clear();
        self.questions.forget();
        self.questions.untold = None;
        self.reply = None;
        self.phase = Phase::Return;
    }
}
