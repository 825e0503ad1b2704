//! Where Yarn needs a whole number, it takes the nearest, and for a half the even one.

use std::cell::Cell;

use super::values::number;
use crate::writer::{Expr, Names, Type};
use crate::yarn::types::is_whole;

/// The function that rounds so. Each module that calls it declares its own.
#[derive(Default)]
pub struct Rounding {
    name: String,
    parameter: String,
    is_called: Cell<bool>,
}

impl Rounding {
    /// It takes no name that is in `names`, or that `is_taken`.
    pub fn new(names: &mut Names, is_taken: impl Fn(&str) -> bool) -> Self {
        let [name, parameter] = ["round_even", "x"].map(|wanted| {
            let mut tries = std::iter::repeat_with(|| names.fresh(wanted));
            tries.find(|name| !is_taken(name)).unwrap_or_default()
        });
        Self { name, parameter, is_called: Cell::new(false) }
    }

    pub fn nearest(&self, value: Expr) -> Expr {
        match value {
            _ if value.ty() == Type::Int => value,
            Expr::Float(known) if is_whole(known.round()) => number(known.round_ties_even()),
            _ => {
                self.is_called.set(true);
                Expr::call(&self.name, [value], Type::Int)
            }
        }
    }

    /// Whether a call has been written since this was last asked.
    pub fn take_calls(&self) -> bool {
        self.is_called.take()
    }

    pub fn declaration(&self) -> String {
        let Self { name, parameter: x, .. } = self;
        format!(
            "let {name}({x}: float) = if {x} - floor({x}) == 0.5 then 2 * round({x} / 2) else round({x})"
        )
    }
}
