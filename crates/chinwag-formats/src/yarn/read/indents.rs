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
        if version == Version::One && is_empty && indent == 0 {
            return Vec::new();
        }
        let (last, was_empty) = replace(&mut self.last, (indent, is_empty));
        let (follows_item, mut marks) = (take(&mut self.follows_item), Vec::new());
        let innermost = self.levels.last().map_or(0, |it| it.0);
        let is_early = version.is_old() || version == Version::EarlyTwo;
        let is_deeper = if version == Version::Zero {
            // Only an option's own level is kept, and leaving it parts no menu.
            self.levels.extend((follows_item && last > innermost).then_some((last, false)));
            follows_item && indent > innermost.max(last)
        } else if is_early {
            indent > innermost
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
            let gap = (version != Version::Zero).then_some(Mark::Gap);
            marks.extend(if is_body { Some(Mark::EndOfBody) } else { gap });
            self.could_part |= self.levels.is_empty();
        }
        // The earliest versions look for a body past empty rows.
        self.follows_item = is_early && follows_item && marks.is_empty();
        marks
    }
}
