//! Where a talk has got to. It is plain data too.

use super::entered::Entered;
use super::{Keeper, Memory};
use crate::format::Run;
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
}

impl Phase {
    /// Whether a statement is being worked out, and so may be waiting for a query.
    #[inline]
    pub fn is_working_out(self) -> bool {
        matches!(self, Self::Test | Self::Run | Self::Answered | Self::Leaving)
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
    /// The parameters of every section on the stack; the running one's begin at `base`.
    pub locals: Vec<Val>,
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

/// A query that the present statement has put to the host.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Question {
    pub global: u32,
    /// In [`Questions::values`].
    pub args: Run,
    /// Absent for the last question, while the talk waits for it.
    pub answer: Option<Val>,
}

/// What the present statement has asked and been told.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Questions {
    pub asked: Vec<Question>,
    pub values: Vec<Val>,
    /// The arguments of calls that are being worked out, or of the delivered command.
    pub stack: Vec<Val>,
}

impl Questions {
    #[inline]
    pub fn unanswered(&self) -> Option<&Question> {
        self.asked.last().filter(|question| question.answer.is_none())
    }

    #[inline]
    pub fn forget(&mut self) {
        if !self.asked.is_empty() {
            self.asked.clear();
            self.values.clear();
        }
    }
}

/// A range of a delivered text that a tag covers, or a `select` case that was taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Mark {
    /// Counted from the text's first part.
    pub part: u32,
    pub start: u32,
    pub end: u32,
}

/// A value that went into a delivered text, kept so that a translation can show it too.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Noted {
    /// Which of the text's values it is.
    pub key: u32,
    pub value: Val,
}

/// How a delivered text reads in the story's language.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Told {
    Source,
    /// In the pool of a language file.
    Plain {
        book: u32,
        text: Run,
    },
    /// In [`Shown::told_buffer`]. It was made from a translation, or else from the script's own
    /// text, for the sake of a phrase or name in it.
    Written {
        is_translated: bool,
        text: Run,
        marks: Run,
    },
}

/// A delivered line or choice, in the source language.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Entry {
    pub pos: Pos,
    /// In the pool of this module, or with none in [`Shown::buffer`].
    pub module: u32,
    pub text: Run,
    pub marks: Run,
    pub values: Run,
    /// The offers through which a choice came, outermost first, in [`Shown::routes`].
    pub route: Run,
    pub enabled: bool,
    pub spoken: bool,
    pub fallback: bool,
    pub spent_by_showing: bool,
}

/// The waiting line or menu, as it was delivered. Its buffers are reused.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Shown {
    pub entries: Vec<Entry>,
    pub speaker: Option<Val>,
    pub buffer: String,
    pub marks: Vec<Mark>,
    pub values: Vec<Noted>,
    pub routes: Vec<Pos>,
    /// What the menu's picks took, to be remembered on delivery.
    pub taken: Vec<Pos>,
    /// For each entry, if the story has a translation.
    pub told: Vec<Told>,
    pub told_buffer: String,
    pub told_marks: Vec<Mark>,
}

impl Shown {
    #[inline]
    pub fn clear(&mut self) {
        self.entries.clear();
        self.buffer.clear();
        self.marks.clear();
        self.values.clear();
        self.routes.clear();
        self.taken.clear();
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
        self.reply = None;
        self.phase = Phase::Return;
    }
}
