//! A row of text being typed.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use crossterm::style::{ContentStyle, Stylize};

use crate::player::text::Text;

#[derive(Default)]
pub struct Field {
    pub text: String,
    /// The byte before which letters go in.
    caret: usize,
    /// A suggestion is replaced by typing, and kept by editing.
    is_suggestion: bool,
}

impl Field {
    pub fn suggesting(text: &str) -> Self {
        Self { text: text.into(), caret: text.len(), is_suggestion: true }
    }

    pub fn press(&mut self, key: KeyEvent) {
        let before = self.text[..self.caret].chars().next_back().map_or(0, char::len_utf8);
        let is_suggestion = std::mem::take(&mut self.is_suggestion);
        // AltGr arrives as Control and Alt together.
        let is_control = key.modifiers == KeyModifiers::CONTROL;
        match key.code {
            KeyCode::Char('u') if is_control => *self = Self::default(),
            KeyCode::Char(letter) if !is_control => {
                if is_suggestion {
                    *self = Self::default();
                }
                self.text.insert(self.caret, letter);
                self.caret += letter.len_utf8();
            }
            KeyCode::Backspace => {
                self.text.replace_range(self.caret - before..self.caret, "");
                self.caret -= before;
            }
            KeyCode::Delete => self.text.replace_range(self.caret..self.after_caret(), ""),
            KeyCode::Left => self.caret -= before,
            KeyCode::Right => self.caret = self.after_caret(),
            KeyCode::Home => self.caret = 0,
            KeyCode::End => self.caret = self.text.len(),
            _ => {}
        }
    }

    fn after_caret(&self) -> usize {
        self.text.ceil_char_boundary(self.caret + 1)
    }

    pub fn show(&self, label: &str) -> Text {
        let plain = ContentStyle::new();
        let (before, under) =
            (&self.text[..self.caret], &self.text[self.caret..self.after_caret()]);
        Text::new(label, plain.bold())
            .then(before, if self.is_suggestion { plain.underlined() } else { plain })
            // Wrapping would drop an ordinary blank.
            .then(if matches!(under, "" | " ") { "\u{a0}" } else { under }, plain.reverse())
            .then(&self.text[self.after_caret()..], plain)
    }
}
