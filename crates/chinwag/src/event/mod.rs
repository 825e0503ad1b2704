//! What a talk delivers. Events borrow from the talk and the story, so they cost no allocation.

mod call;
mod passage;

use std::fmt;
use std::ops::Deref;

pub use call::Call;
pub use passage::{Markup, Passage, Units};

use crate::state::{Entry, Shown, Told};
use crate::value::Value;
use crate::view::{Data, Linked, Pos};

/// The next thing for the host to do.
#[derive(Clone, Copy, Debug)]
pub enum Event<'a> {
    /// Show a line, then ask for the next event.
    Line(Line<'a>),
    /// Show choices, then call [`Talk::choose`](crate::Talk::choose).
    Menu(Menu<'a>),
    /// Carry something out. If it [`returns`](Call::returns) a value, give that to
    /// [`Talk::answer`](crate::Talk::answer).
    Command(Call<'a>),
    /// Look something up, change nothing, and call [`Talk::answer`](crate::Talk::answer).
    Query(Call<'a>),
    /// The talk is over, with the outcome that its `end` named.
    End(Option<&'a str>),
}

/// Something that is said or narrated.
#[derive(Clone, Copy)]
pub struct Line<'a>(pub(crate) Passage<'a>);

impl<'a> Line<'a> {
    /// The name to show, or `None` for narration.
    #[inline]
    pub fn speaker(&self) -> Option<&'a str> {
        self.character().map(|character| self.0.story.display_name(character))
    }

    /// Who is speaking, as the script or the host names them. Use it to find a portrait.
    #[inline]
    pub fn character(&self) -> Option<&'a str> {
        self.0.shown.speaker.as_ref().map(|speaker| self.0.story.text(speaker))
    }

    /// Whether to add it to the line that was said last. A `+` piece has that line's speaker, and
    /// a line that follows a `[runs on]` has its own.
    #[inline]
    pub fn continues(&self) -> bool {
        self.0.shown.run_into.is_some() || self.statement().continues()
    }

    /// Whether a `[runs on]` before it is to put a blank in front of its words.
    pub(crate) fn takes_blank(&self) -> bool {
        let is_source = matches!(
            self.0.told,
            None | Some(Told::Source | Told::Written { is_translated: false, .. })
        );
        self.words().starts_with(|first: char| !first.is_whitespace())
            && !self.statement().continues()
            && (is_source || !self.0.story.is_unspaced(self.statement()))
    }

    /// The key of the line's recording: `module/id`, then `.speaker`, then `.case` for each branch
    /// that was taken of a `select`, `if`, `cycle` or the like. A `[#voice: …]` takes the place of
    /// all but the branches of an `if` or a variety.
    pub fn voice(&self) -> String {
        self.statement().voice(self.character(), self.taken())
    }
}

/// One entry of a menu.
#[derive(Clone, Copy)]
pub struct Choice<'a>(Passage<'a>);

impl<'a> Choice<'a> {
    /// False if it is to be shown, but cannot be picked.
    #[inline]
    pub fn enabled(&self) -> bool {
        self.0.entry.enabled
    }

    /// The item that it stands for, if it has `[for]`. All those of one row have that row's id.
    pub fn item(&self) -> Option<Value<'a>> {
        self.0.shown.item_of(self.0.entry).map(|item| self.0.story.named_value(item))
    }
}

macro_rules! passages {
    ($($name:ident),*) => {$(
        impl<'a> Deref for $name<'a> {
            type Target = Passage<'a>;

            #[inline]
            fn deref(&self) -> &Passage<'a> {
                &self.0
            }
        }

        impl fmt::Debug for $name<'_> {
            fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
                out.debug_tuple(stringify!($name)).field(&self.text()).finish()
            }
        }
    )*};
}
passages!(Line, Choice);

/// Choices to pick from. At least one is enabled.
#[derive(Clone, Copy)]
pub struct Menu<'a> {
    pub(crate) story: &'a Linked<'a>,
    pub(crate) shown: &'a Shown,
    pub(crate) pos: Pos,
}

impl<'a> Menu<'a> {
    /// The choices in order, disabled ones included.
    #[inline]
    pub fn choices(&self) -> impl ExactSizeIterator<Item = Choice<'a>> + Clone + use<'a> {
        let menu = *self;
        menu.shown.entries.iter().enumerate().map(move |(at, entry)| menu.lend(at, entry))
    }

    /// One choice, counted from 0 with the disabled ones included.
    pub fn choice(&self, index: usize) -> Option<Choice<'a>> {
        self.shown.entries.get(index).map(|entry| self.lend(index, entry))
    }

    #[inline]
    fn lend(&self, index: usize, entry: &'a Entry) -> Choice<'a> {
        let Self { story, shown, .. } = *self;
        Choice(Passage { story, shown, entry, told: shown.told.get(index) })
    }

    /// The `[#key: value]` attributes of the `menu` line.
    pub fn data(&self) -> Data<'a> {
        let noted = self.shown.values.get(self.shown.menu_values.range()).unwrap_or_default();
        self.story.at(self.pos).data().with(self.story, noted)
    }
}

impl fmt::Debug for Menu<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_list().entries(self.choices()).finish()
    }
}
