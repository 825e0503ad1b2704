//! The types of expressions.

use chinwag::format::Type;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ty<'a> {
    /// An error has been reported, so nothing more is said about it.
    Unknown,
    Any,
    Bool,
    Int,
    Float,
    Text,
    Speaker,
    Section,
    Tags,
    Enum(&'a str),
    Nothing,
}

pub(crate) const TYPE_WORDS: [&str; 8] =
    ["bool", "int", "float", "text", "speaker", "section", "tags", "any"];

impl<'a> Ty<'a> {
    pub fn named(word: &'a str) -> Self {
        match Type::named(word) {
            Type::Any => Self::Any,
            Type::Bool => Self::Bool,
            Type::Int => Self::Int,
            Type::Float => Self::Float,
            Type::Text => Self::Text,
            Type::Speaker => Self::Speaker,
            Type::Section => Self::Section,
            Type::Tags => Self::Tags,
            Type::Nothing => Self::Nothing,
            Type::Enum if word == Self::Unknown.word() => Self::Unknown,
            Type::Enum => Self::Enum(word),
        }
    }

    /// As a signature spells it.
    pub fn word(self) -> &'a str {
        match self {
            Self::Unknown => "?",
            Self::Enum(name) => name,
            _ => self.base().word(),
        }
    }

    pub fn base(self) -> Type {
        match self {
            Self::Unknown | Self::Any => Type::Any,
            Self::Bool => Type::Bool,
            Self::Int => Type::Int,
            Self::Float => Type::Float,
            Self::Text => Type::Text,
            Self::Speaker => Type::Speaker,
            Self::Section => Type::Section,
            Self::Tags => Type::Tags,
            Self::Enum(_) => Type::Enum,
            Self::Nothing => Type::Nothing,
        }
    }

    /// In a writer's words.
    pub fn described(self) -> String {
        match self {
            Self::Enum(name) => format!("a `{name}`"),
            Self::Float => "a number with decimals".into(),
            _ => self.base().described().into(),
        }
    }

    /// Whether only play can tell what it is.
    pub fn is_open(self) -> bool {
        matches!(self, Self::Unknown | Self::Any)
    }

    pub fn is_number(self) -> bool {
        matches!(self, Self::Int | Self::Float)
    }

    /// The type that holds values of both, if there is one.
    pub fn join(self, other: Self) -> Option<Self> {
        match (self, other) {
            _ if self == other => Some(self),
            (Self::Unknown, _) | (_, Self::Unknown) => Some(Self::Unknown),
            (Self::Any, _) | (_, Self::Any) => Some(Self::Any),
            (Self::Int, Self::Float) | (Self::Float, Self::Int) => Some(Self::Float),
            (Self::Text, Self::Speaker) | (Self::Speaker, Self::Text) => Some(Self::Text),
            (Self::Text, Self::Tags) | (Self::Tags, Self::Text) => Some(Self::Tags),
            _ => None,
        }
    }
}
