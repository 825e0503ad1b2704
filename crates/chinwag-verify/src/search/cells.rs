//! The parts of a state, and what the story does with each.

use chinwag::Value;
use chinwag::view::{BaseType, Enumeration, Expr, Linked, Pos, Temp, Type};

/// One part of the state, or a source of the host's answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Cell {
    Variable(u32),
    /// Whether a variable that is a set holds the variant at this place.
    Member(u32, u32),
    /// By its key: a `temp`, or the item or what is left of a `[for]`.
    Temp(Pos),
    /// A section's, by its place.
    Parameter(Pos, u32),
    Query(u32),
    Seen(Pos),
    /// A once-mark that is not simply "has been seen".
    Spent(Pos),
    /// What a `pick` has taken, and which of its children are cooling down.
    Ranks(Pos),
    Visits(Pos),
    /// Where a variety has got to, by its text's holder and its place there.
    Turns(Pos, u16),
    /// Who spoke last, as this `+` row reads it.
    Speaker(Pos),
}

/// All that the story does with a cell.
#[derive(Clone, Debug, Default)]
pub(super) struct Usage {
    /// What it is compared with, or searched for.
    pub constants: Vec<Value<'static>>,
    /// It is used in some other way, so every value may make a difference.
    pub is_opaque: bool,
    pub rises: bool,
    pub falls: bool,
}

impl Cell {
    /// The parameter that an expression reads, unless it stands outside that section's block.
    pub fn parameter(read: Expr, index: u32) -> Option<Self> {
        let section = read.section();
        let is_own = section.pos != read.pos && (index as usize) < section.parameters().count();
        (is_own && section.is_section()).then_some(Self::Parameter(section.pos, index))
    }

    /// The variable of which it is a member, or else itself.
    pub fn whole(self) -> Self {
        if let Self::Member(variable, _) = self { Self::Variable(variable) } else { self }
    }

    pub fn is_local(self) -> bool {
        matches!(self, Self::Temp(_) | Self::Parameter(..))
    }

    /// The type of what scripts store in it.
    pub fn ty<'s>(self, story: &'s Linked) -> Option<Type<'s>> {
        match self {
            Self::Variable(variable) => Some(story.declaration_of(variable).ty()),
            Self::Temp(key) => Some(temp_at(story, key).ty()),
            Self::Parameter(at, index) => Some(story.at(at).parameters().nth(index as usize)?.1),
            Self::Member(..) | Self::Query(_) | Self::Seen(_) => None,
            Self::Spent(_) | Self::Ranks(_) | Self::Visits(_) => None,
            Self::Turns(..) | Self::Speaker(_) => None,
        }
    }

    /// The enum, if it holds a set.
    pub fn set_of<'s>(self, story: &'s Linked) -> Option<Enumeration<'s>> {
        let Type::Set(name) = self.ty(story)? else { return None };
        story.find_enum(name)
    }

    pub fn may_hold_phrase(self, story: &Linked) -> bool {
        self.ty(story).is_some_and(may_be_phrase)
    }
}

pub(super) fn temp_at<'s>(story: &'s Linked, key: Pos) -> Temp<'s> {
    story.instance(key.instance).temp(key.node)
}

/// Whether a value of a type may be a phrase, or hold one.
pub(super) fn may_be_phrase(ty: Type) -> bool {
    use BaseType::*;
    match ty.item().unwrap_or(ty).base() {
        Text | Any => true,
        Bool | Int | Float | Speaker | Enum | Nothing | Section | Tags | Set | List => false,
    }
}
