//! Where indentation starts and ends the body of an option, and what ends a menu.
//!
//! Yarn measures every row, so an empty row or a comment at the margin ends a body too.

use std::mem::{replace, take};

use crate::yarn::model::Version;

#[derive(Clone, Copy, PartialEq)]
pub enum Mark {
    Body,
    EndOfBody,
    /// The options after it are another menu.
    Gap,
}

#[derive(Default)]
pub struct Indents {
    /// Each open level, and whether it is a body. Only the earliest versions keep other levels.
    levels: Vec<(usize, bool)>,
    /// The indentation of the last row, and whether it was empty.
    last: (usize, bool),
    /// Whether the last row came right after an option, or after all bodies.
    could_part: bool,
    /// Whether a body could start here, after `->` or `=>`.
    pub follows_item: bool,
}

impl Indents {
    /// What stands before the next row.
    pub fn marks(&mut self, indent: usize, is_empty: bool, version: Version) -> Vec<Mark> {
        let (last, was_empty) = replace(&mut self.last, (indent, is_empty));
        let (follows_item, mut marks) = (take(&mut self.follows_item), Vec::new());
        let is_deeper = if version == Version::EarlyTwo {
            indent > self.levels.last().map_or(0, |it| it.0)
        } else {
            marks.extend((self.could_part && was_empty).then_some(Mark::Gap));
            follows_item && indent > last
        };
        if is_deeper {
            self.levels.push((indent, follows_item));
            marks.push(if follows_item { Mark::Body } else { Mark::Gap });
        }
        self.could_part = follows_item;
        while let Some((_, is_body)) = self.levels.pop_if(|it| it.0 > indent) {
            marks.push(if is_body { Mark::EndOfBody } else { Mark::Gap });
            self.could_part |= self.levels.is_empty();
        }
        // The earliest versions look for a body past empty rows.
        self.follows_item = version == Version::EarlyTwo && follows_item && marks.is_empty();
        marks
    }
}
