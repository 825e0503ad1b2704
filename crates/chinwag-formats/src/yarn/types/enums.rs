//! Enums, whose cases each stand for a number or a string.

use std::collections::{HashMap, HashSet};

use chinwag_syntax::Place;

use super::Ty;
use crate::yarn::model::{Case, ExprKind};
use crate::yarn::{Outcome, error};

pub struct Enum<'a> {
    pub name: &'a str,
    pub cases: &'a [Case],
    pub positions: HashMap<&'a str, usize>,
    /// The type of its raw values.
    pub raw: Ty,
}

impl<'a> Enum<'a> {
    pub fn new(place: &Place, name: &'a str, cases: &'a [Case]) -> Outcome<Self> {
        let Some(first) = cases.first() else {
            return Err(error(place, format!("the enum `{name}` has no cases")).into());
        };
        let is_text = |case: &Case| case.raw.as_ref().is_some_and(|it| it.fixed_text().is_some());
        let (mut positions, mut raws) = (HashMap::new(), HashSet::new());
        for (position, case) in cases.iter().enumerate() {
            let fail = |cause: &str| Err(error(&case.place, cause).into());
            let raw = match case.raw.as_ref().map(|it| &it.kind) {
                None => position.to_string(),
                Some(ExprKind::Number(number)) => number.to_string(),
                Some(ExprKind::Text(text)) => text.clone(),
                Some(_) => return fail("a raw value must be a plain number or string"),
            };
            if positions.insert(&*case.name, position).is_some() {
                return fail(&format!("the case `{}` is given twice", case.name));
            } else if case.raw.is_some() != first.raw.is_some() {
                return fail("either every case of an enum has a raw value, or none has");
            } else if is_text(case) != is_text(first) {
                return fail("the raw values of an enum must be all numbers or all strings");
            } else if !raws.insert(raw) {
                return fail("an earlier case has the same raw value");
            }
        }
        Ok(Self { name, cases, positions, raw: if is_text(first) { Ty::Text } else { Ty::Number } })
    }
}
