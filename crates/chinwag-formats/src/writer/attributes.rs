//! The brackets at the end of a row.

use std::fmt::{self, Display};

use super::Expr;

/// Attributes, written in the order they were added, each after a blank.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Attributes(Vec<String>);

impl Attributes {
    pub const NONE: &Attributes = &Attributes(Vec::new());

    pub fn new() -> Self {
        Self::default()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Any attribute, without its brackets: `once per talk`, `say`, `priority 2`.
    pub fn with(mut self, attribute: impl Display) -> Self {
        self.0.push(attribute.to_string());
        self
    }

    /// `[if condition]`, if there is one.
    pub fn when<'a>(self, condition: impl Into<Option<&'a Expr>>) -> Self {
        match condition.into() {
            None | Some(Expr::Bool(true)) => self,
            Some(condition) => self.with(format_args!("if {condition}")),
        }
    }

    /// `[#key: value]`, for a literal value.
    pub fn data(self, key: &str, value: &Expr) -> Self {
        self.with(format_args!("#{key}: {value}"))
    }

    /// `[@id]`
    pub fn id(self, id: impl Display) -> Self {
        self.with(format_args!("@{id}"))
    }
}

impl Display for Attributes {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|attribute| write!(out, " [{attribute}]"))
    }
}
