//! Types, and how a compiled file spells them.

use std::borrow::Cow;
use std::fmt;

use crate::format::{BaseType, split_list};
use crate::value::Value;

/// The type of a variable, parameter or answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type<'s> {
    /// Any value, checked during play.
    Any,
    /// `true` or `false`.
    Bool,
    /// A whole number.
    Int,
    /// A number with decimals.
    Float,
    /// A string or a phrase.
    Text,
    /// Someone who can say a line.
    Speaker,
    /// A section with no parameters.
    Section,
    /// A set of tags.
    Tags,
    /// A variant of the enum of this name.
    Enum(&'s str),
    /// Some variants of the enum of this name, in its order.
    Set(&'s str),
    /// Values in order, of the type that is spelled so. See [`Type::item`].
    List(&'s str),
    /// The answer of a command that gives none.
    Nothing,
    /// Of something whose script has an error. No story that plays has it.
    Unknown,
}

impl<'s> Type<'s> {
    /// The type that is spelled so. Any word but a built-in type's names an enum.
    pub fn named(spelling: &'s str) -> Self {
        match BaseType::named(spelling) {
            BaseType::Any => Self::Any,
            BaseType::Bool => Self::Bool,
            BaseType::Int => Self::Int,
            BaseType::Float => Self::Float,
            BaseType::Text => Self::Text,
            BaseType::Speaker => Self::Speaker,
            BaseType::Section => Self::Section,
            BaseType::Tags => Self::Tags,
            BaseType::Set => Self::Set(&spelling[BaseType::Set.word().len()..]),
            BaseType::List => Self::List(&spelling[BaseType::List.word().len()..]),
            BaseType::Nothing => Self::Nothing,
            BaseType::Enum if spelling == Self::Unknown.spelling() => Self::Unknown,
            BaseType::Enum => Self::Enum(spelling),
        }
    }

    /// The type of a literal.
    pub fn of(value: &Value) -> Self {
        match value {
            Value::Bool(_) => Self::Bool,
            Value::Int(_) => Self::Int,
            Value::Float(_) => Self::Float,
            Value::Text(_) => Self::Text,
            Value::List(_) => Self::List(BaseType::Any.word()),
        }
    }

    /// The spelling of each type that needs no declaring, with `any` last.
    pub fn built_in() -> impl Iterator<Item = &'s str> {
        use BaseType::*;
        let plain =
            BaseType::ALL.iter().filter(|ty| !matches!(ty, Any | Enum | Nothing | Set | List));
        plain.chain(&[Any]).map(|ty| -> &'s str { ty.word() })
    }

    /// As a script spells it.
    pub fn spelling(self) -> Cow<'s, str> {
        let (Self::Set(item) | Self::List(item)) = self else { return self.word().into() };
        [self.base().word(), item].concat().into()
    }

    fn word(self) -> &'s str {
        if let Self::Enum(name) = self {
            return name;
        }
        if self == Self::Unknown { "?" } else { self.base().word() }
    }

    /// The type of each item, if it is a set or a list.
    pub fn item(self) -> Option<Self> {
        if let Self::Set(item) | Self::List(item) = self { Some(Self::named(item)) } else { None }
    }

    /// A list of this type, unless no list can hold it.
    pub fn list(self) -> Option<Self> {
        let is_plural = self.item().is_some() || matches!(self, Self::Tags | Self::Nothing);
        (!is_plural).then(|| if self == Self::Unknown { self } else { Self::List(self.word()) })
    }

    /// How its values are held.
    pub fn base(self) -> BaseType {
        match self {
            Self::Unknown | Self::Any => BaseType::Any,
            Self::Bool => BaseType::Bool,
            Self::Int => BaseType::Int,
            Self::Float => BaseType::Float,
            Self::Text => BaseType::Text,
            Self::Speaker => BaseType::Speaker,
            Self::Section => BaseType::Section,
            Self::Tags => BaseType::Tags,
            Self::Enum(_) => BaseType::Enum,
            Self::Set(_) => BaseType::Set,
            Self::List(_) => BaseType::List,
            Self::Nothing => BaseType::Nothing,
        }
    }

    /// In a writer's words.
    pub fn described(self) -> String {
        if let Self::Enum(_) | Self::Set(_) | Self::List(_) = self {
            return format!("a `{self}`");
        }
        if self == Self::Float { "a number with decimals" } else { self.base().described() }.into()
    }

    /// Whether only play can tell what it is.
    pub fn is_open(self) -> bool {
        matches!(self, Self::Unknown | Self::Any)
    }

    /// Whether it is `int` or `float`.
    pub fn is_number(self) -> bool {
        match self {
            Self::Int | Self::Float => true,
            Self::Any | Self::Bool | Self::Text | Self::Speaker | Self::Section => false,
            Self::Tags | Self::Enum(_) | Self::Nothing | Self::Unknown => false,
            Self::Set(_) | Self::List(_) => false,
        }
    }

    /// The type that holds values of both, if there is one.
    pub fn join(self, other: Self) -> Option<Self> {
        match (self, other) {
            _ if self == other => Some(self),
            (Self::Unknown, _) | (_, Self::Unknown) => Some(Self::Unknown),
            (Self::Set(set), Self::List(list)) | (Self::List(list), Self::Set(set)) => {
                (set == list).then_some(Self::List(list))
            }
            _ if self.item().or(other.item()).is_some() => None,
            (Self::Any, _) | (_, Self::Any) => Some(Self::Any),
            (Self::Int, Self::Float) | (Self::Float, Self::Int) => Some(Self::Float),
            (Self::Text, Self::Speaker) | (Self::Speaker, Self::Text) => Some(Self::Text),
            (Self::Text, Self::Tags) | (Self::Tags, Self::Text) => Some(Self::Tags),
            _ => None,
        }
    }
}

impl fmt::Display for Type<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.spelling())
    }
}

/// What something takes and gives, spelled `(int, any...) -> bool`. A value's is all answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Signature<'s> {
    parameters: &'s str,
    /// The type of a value, or of a query's or command's answer.
    pub answer: Type<'s>,
    /// That type as it is spelled.
    pub spelled_answer: &'s str,
}

impl<'s> Signature<'s> {
    /// Reads the spelling.
    pub fn parse(spelling: &'s str) -> Self {
        let callable = spelling.strip_prefix('(').and_then(|rest| {
            rest.bytes().position(|byte| byte == b')').map(|at| (&rest[..at], &rest[at + 1..]))
        });
        let (parameters, answer) = callable.unwrap_or(("", spelling));
        let spelled_answer = answer.strip_prefix(" -> ").unwrap_or(answer);
        Self { parameters, answer: Type::named(spelled_answer), spelled_answer }
    }

    /// The type of each parameter.
    pub fn parameters(self) -> impl Iterator<Item = Type<'s>> {
        split_list(self.parameters).map(|ty| Type::named(ty.trim_end_matches("...")))
    }

    /// Whether the last parameter takes any number of arguments.
    pub fn is_variadic(self) -> bool {
        self.parameters.ends_with("...")
    }
}
