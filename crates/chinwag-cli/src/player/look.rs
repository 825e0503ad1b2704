//! How lines, choices and values look.

use std::collections::HashMap;
use std::fmt::Display;

use chinwag::{Line, Markup, Passage};
use chinwag_playtest::wording::data;
use crossterm::style::{Color, ContentStyle, Stylize};

use super::text::Text;

/// Of the 256 standard colours, hues of middle brightness, which read on both black and white.
const SPEAKER_COLOURS: [u8; 10] = [32, 166, 64, 133, 30, 167, 136, 99, 29, 162];

/// Gives each speaker a colour: the one that their name hashes to, or the next that is free.
#[derive(Default)]
pub struct Palette(HashMap<String, usize>);

impl Palette {
    fn colour(&mut self, character: &str) -> Color {
        let count = SPEAKER_COLOURS.len();
        let slot = self.0.get(character).copied().unwrap_or_else(|| {
            let own =
                character.bytes().fold(0, |hash, byte| (hash * 31 + usize::from(byte)) % 65_521)
                    % count;
            let is_free =
                |slot: &usize| self.0.len() < count && self.0.values().all(|taken| taken != slot);
            (own..own + count).map(|slot| slot % count).find(is_free).unwrap_or(own)
        });
        self.0.insert(character.to_owned(), slot);
        Color::AnsiValue(SPEAKER_COLOURS[slot])
    }

    /// What stands before the words of a line, and their style.
    pub fn opening(&mut self, line: Line) -> (Text, ContentStyle) {
        let plain = ContentStyle::new();
        match line.character().zip(line.speaker()) {
            Some((character, name)) => {
                let name =
                    Text::new(&format!("{name}:"), plain.with(self.colour(character)).bold());
                (name.then(" ", plain), plain)
            }
            None => (Text::default(), plain.italic()),
        }
    }
}

/// The words of a choice in their markup, then its data.
pub fn choice(choice: &Passage) -> Text {
    with_data(words(Text::default(), choice, ContentStyle::new()), data(choice.data()))
}

pub fn with_data(text: Text, data: impl IntoIterator<Item = impl Display>) -> Text {
    data.into_iter().fold(text, |text, it| text.then(&format!(" {it}"), ContentStyle::new().dim()))
}

/// Appends the words of a line or choice in their markup.
pub fn words(mut text: Text, passage: &Passage, base: ContentStyle) -> Text {
    let words = passage.text();
    let mut tags = passage.markup().filter(|tag| !tag.range.is_empty()).peekable();
    let mut open = vec![(words.len(), base)];
    let mut at = 0;
    while let Some(&(end, style)) = open.last() {
        let inner = tags.next_if(|tag| tag.range.start < end);
        let until = inner.as_ref().map_or(end, |tag| tag.range.start).max(at);
        text = text.then(words.get(at..until).unwrap_or_default(), style);
        at = until;
        match inner {
            Some(tag) => open.push((tag.range.end, marked(style, &tag))),
            None => drop(open.pop()),
        }
    }
    text
}

fn marked(mut style: ContentStyle, tag: &Markup) -> ContentStyle {
    let colour = tag.value.as_ref().and_then(|value| named_colour(&value.to_string()));
    match (tag.name.to_lowercase().as_str(), colour) {
        ("b", _) => style.bold(),
        // As in print, stress within italics is upright.
        ("i", _) => {
            style.attributes.toggle(crossterm::style::Attribute::Italic);
            style
        }
        ("u", _) => style.underlined(),
        ("s", _) => style.crossed_out(),
        ("color" | "colour", Some(colour)) => style.with(colour),
        _ => style.dim().underlined(),
    }
}

fn named_colour(name: &str) -> Option<Color> {
    if let Some(digits) = name.strip_prefix('#').filter(|digits| digits.len() == 6) {
        let [_, r, g, b] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
        return Some(Color::Rgb { r, g, b });
    }
    Some(Color::AnsiValue(match name.to_lowercase().as_str() {
        "red" => 160,
        "orange" => 166,
        "yellow" | "gold" => 136,
        "green" => 28,
        "cyan" | "teal" => 30,
        "blue" => 33,
        "purple" | "violet" => 99,
        "magenta" | "pink" => 163,
        "brown" => 130,
        "grey" | "gray" => 244,
        _ => return None,
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn speakers_keep_a_colour_of_their_own() {
        let mut palette = Palette::default();
        let mut colours = || {
            (0..10)
                .map(|guard| palette.colour(&format!("Guard {}", guard * 10)))
                .collect::<Vec<_>>()
        };
        let first = colours();
        assert_eq!(first, colours());
        assert_eq!(first.iter().collect::<std::collections::HashSet<_>>().len(), 10);
    }
}
