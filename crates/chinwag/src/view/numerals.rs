//! Numbers as a language writes them.

use super::At;
use crate::format::{Code, NumberStyle};

/// A language's decimal mark and groups of digits.
#[derive(Clone, Copy)]
pub struct Numerals<'s> {
    code: &'s Code<'s>,
    style: NumberStyle,
}

impl<'s> At<'s> {
    /// Those of the script that it is written in. If `is_translated`, they are those of the story's
    /// language, whether or not this text has a translation.
    pub fn numerals(self, is_translated: bool) -> Numerals<'s> {
        let books = self.story.translation.as_ref().filter(|_| is_translated);
        let closest = books.and_then(|it| it.books.last()).map(|book| &book.code);
        // A file of format 1 has none.
        let code = closest.filter(|it| !it.number_styles.is_empty()).unwrap_or(self.code);
        Numerals { code, style: code.number_styles.at(0) }
    }
}

impl<'s> Numerals<'s> {
    /// What stands before a fraction.
    pub fn decimal_mark(self) -> &'s str {
        Some(self.code.text.at(self.style.decimal)).filter(|it| !it.is_empty()).unwrap_or(".")
    }

    /// Adds a number to a text. It is given as a script spells it, such as `-1234.5`, and
    /// `is_grouped` is [`Hole::is_grouped`](super::Hole::is_grouped).
    pub fn write(self, spelled: &str, is_grouped: bool, out: &mut String) {
        let NumberStyle { group, minus, last_group, other_groups, least_before, .. } = self.style;
        let is_grouped = is_grouped && other_groups > 0;
        let digits =
            spelled.bytes().take_while(|&it| it != b'.').filter(u8::is_ascii_digit).count();
        let mut before_last = digits.saturating_sub(last_group.into());
        if !is_grouped || before_last < least_before.into() {
            before_last = 0;
        }
        for letter in spelled.chars() {
            match letter {
                '.' => out.push_str(self.decimal_mark()),
                '-' if is_grouped => out.push_str(self.code.text.at(minus)),
                _ => out.push(letter),
            }
            if letter != '-' && before_last > 0 {
                before_last -= 1;
                if before_last.is_multiple_of(other_groups.into()) {
                    out.push_str(self.code.text.at(group));
                }
            }
        }
    }
}
