//! What an ink value may be, and the `.wag` type that holds it.

use crate::ink::model::ListId;

pub(super) type Kinds = u16;

pub(super) const BOOL: Kinds = 1;
pub(super) const INT: Kinds = 1 << 1;
/// A float that is not whole.
pub(super) const FRACTION: Kinds = 1 << 2;
/// One that may have more decimals than a line shows.
pub(super) const LONG: Kinds = 1 << 3;
/// A whole float. inkjs makes an int of every whole sum or product, so only `FLOAT`, `FLOOR` and
/// `CEILING` give one, and only a division can tell.
pub(super) const WHOLE: Kinds = 1 << 4;
/// A number that owes something to a literal such as `2.0`, which inkjs reads as an int.
pub(super) const DOTTED: Kinds = 1 << 5;
pub(super) const TEXT: Kinds = 1 << 6;
pub(super) const SECTION: Kinds = 1 << 7;
/// What a function gives that returns nothing. An `any` holds it as empty text.
pub(super) const VOID: Kinds = 1 << 8;
/// A list that has an item.
pub(super) const FILLED: Kinds = 1 << 9;
/// One that has more than one.
pub(super) const SEVERAL: Kinds = 1 << 10;
/// An empty list that belongs to no `LIST`.
pub(super) const BLANK: Kinds = 1 << 11;
/// An empty list that remembers the `LIST`s of the items that it had.
pub(super) const EMPTIED: Kinds = 1 << 12;
/// While it is empty, it holds a mark for each of those.
pub(super) const MARKED: Kinds = 1 << 13;

pub(super) const EMPTY: Kinds = BLANK | EMPTIED;
pub(super) const LIST: Kinds = FILLED | SEVERAL | EMPTY | MARKED;
pub(super) const NUMBER: Kinds = BOOL | INT | FRACTION | WHOLE;
pub(super) const SCALAR: Kinds = NUMBER | TEXT | SECTION;
/// What a game may answer.
pub(super) const ANY: Kinds = BOOL | INT | FRACTION | TEXT;

/// The `LIST`s that a value's items come from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Lists {
    #[default]
    None,
    One(ListId),
    /// With one of them.
    Many(ListId),
}

impl Lists {
    pub fn some(self) -> Option<ListId> {
        match self {
            Lists::None => None,
            Lists::One(list) | Lists::Many(list) => Some(list),
        }
    }

    pub fn join(self, other: Lists) -> Lists {
        match (self.some(), other) {
            (None, _) => other,
            (Some(list), _) if other != Lists::None && other != self => Lists::Many(list),
            _ => self,
        }
    }
}

/// One of no kinds is never there: ink stops with an error first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Shape {
    pub(super) kinds: Kinds,
    pub(super) from: Lists,
}

/// A `.wag` type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    Nothing,
    Bool,
    Int,
    Float,
    Text,
    Section,
    /// A variant, for a list that always has one item.
    Item,
    Items,
    Any,
}

impl Shape {
    pub(super) const NEVER: Shape = Shape::of(0);

    pub(super) const fn of(kinds: Kinds) -> Shape {
        Shape { kinds, from: Lists::None }
    }

    /// Whether it may be any of these.
    pub(super) fn may(self, kinds: Kinds) -> bool {
        self.kinds & kinds != 0
    }

    pub(super) fn with(self, kinds: Kinds) -> Shape {
        Shape { kinds: self.kinds | kinds, ..self }
    }

    pub(super) fn without(self, kinds: Kinds) -> Shape {
        let kinds = self.kinds & !kinds;
        Shape { kinds, from: if kinds & LIST == 0 { Lists::None } else { self.from } }
    }

    pub(super) fn join(self, other: Shape) -> Shape {
        let joined = Shape { kinds: self.kinds | other.kinds, from: self.from.join(other.from) };
        if joined.may(LIST) && joined.may(VOID) { joined.with(BLANK) } else { joined }
    }

    pub(super) fn is_never(self) -> bool {
        self.kinds == 0
    }

    /// Whether it is a list at some times and not at others.
    pub(super) fn is_mixed(self) -> bool {
        self.may(LIST) && self.may(SCALAR)
    }

    /// What it is as a list, and what otherwise.
    pub(super) fn parts(self) -> [Shape; 2] {
        [self.without(!LIST), self.without(LIST)]
    }

    /// Whether ink takes it for a float, whatever its value.
    pub(super) fn is_always_float(self) -> bool {
        self.form() == Form::Float && !self.may(INT)
    }

    /// The `LIST` that it belongs to at all times, empty or not.
    pub(super) fn sure_list(self) -> Option<ListId> {
        match self.from {
            Lists::One(list) if !self.may(BLANK) => Some(list),
            _ => None,
        }
    }

    /// Whether it takes marks to tell which `LIST`s it belongs to.
    pub(super) fn needs_marks(self) -> bool {
        self.may(EMPTIED) && self.from != Lists::None && self.sure_list().is_none()
    }

    pub(super) fn form(self) -> Form {
        let is_only = |kinds: Kinds| self.kinds & !(kinds | LONG | DOTTED) == 0;
        match self.kinds {
            0 => Form::Any,
            VOID => Form::Nothing,
            _ if is_only(BOOL) => Form::Bool,
            _ if is_only(INT) => Form::Int,
            _ if is_only(INT | FRACTION) || is_only(FRACTION | WHOLE) => Form::Float,
            _ if is_only(TEXT | VOID) => Form::Text,
            _ if is_only(SECTION | VOID) => Form::Section,
            _ if is_only(FILLED) => Form::Item,
            _ if is_only(LIST | VOID) => Form::Items,
            _ => Form::Any,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ty {
    Void,
    Bool,
    Int,
    /// One that is never whole.
    Float,
    Text,
    Section,
    /// A bool, number or text.
    Any,
    /// A list, or some other mix of kinds.
    Other(Shape),
}

impl Ty {
    pub(super) fn of(shape: Shape) -> Ty {
        let shape = shape.without(DOTTED);
        match (shape.form(), shape.kinds) {
            (Form::Nothing, _) => Ty::Void,
            (Form::Bool, _) => Ty::Bool,
            (Form::Int, _) => Ty::Int,
            (Form::Text, _) => Ty::Text,
            (Form::Section, _) => Ty::Section,
            (_, FRACTION) => Ty::Float,
            (_, ANY) => Ty::Any,
            _ => Ty::Other(shape),
        }
    }

    pub(super) fn shape(self) -> Shape {
        Shape::of(match self {
            Ty::Void => VOID,
            Ty::Bool => BOOL,
            Ty::Int => INT,
            Ty::Float => FRACTION,
            Ty::Text => TEXT,
            Ty::Section => SECTION,
            Ty::Any => ANY,
            Ty::Other(shape) => return shape,
        })
    }
}
