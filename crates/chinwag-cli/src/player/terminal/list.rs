//! A list to pick from, by number or with the arrow keys.

use crossterm::event::KeyCode;
use crossterm::style::{ContentStyle, Stylize};

use crate::player::prompt::{Item, numbered};
use crate::player::text::Text;

pub struct List {
    items: Vec<Item>,
    is_numbered: bool,
    selected: usize,
    /// The first item on screen.
    top: usize,
    /// The digits typed so far of a number that could go on.
    digits: String,
}

impl List {
    pub fn new(items: Vec<Item>, is_numbered: bool) -> Self {
        let selected = items.iter().position(|item| item.enabled).unwrap_or(0);
        Self { items, is_numbered, selected, top: 0, digits: String::new() }
    }

    /// Returns the index of the item that the key picks, which may be a disabled one.
    pub fn press(&mut self, key: KeyCode) -> Option<usize> {
        const PAGE: usize = 10;
        let count = self.items.len();
        let last = count.checked_sub(1)?;
        let digits = std::mem::take(&mut self.digits);
        match key {
            KeyCode::Enter => return Some(self.selected),
            KeyCode::Up | KeyCode::BackTab => self.selected = (self.selected + last) % count,
            KeyCode::Down | KeyCode::Tab => self.selected = (self.selected + 1) % count,
            KeyCode::PageUp => self.selected = self.selected.saturating_sub(PAGE),
            KeyCode::PageDown => self.selected = last.min(self.selected + PAGE),
            KeyCode::Home => self.selected = 0,
            KeyCode::End => self.selected = last,
            KeyCode::Char(digit @ '0'..='9') if self.is_numbered => {
                let typed = format!("{digits}{digit}");
                self.selected = numbered(&typed, count)?;
                if (self.selected + 1) * 10 > count {
                    return Some(self.selected);
                }
                self.digits = typed;
            }
            _ => {}
        }
        None
    }

    /// At most `height` rows, which show the selected item.
    pub fn rows(&mut self, width: usize, height: usize) -> Vec<Text> {
        let count = self.items.len();
        let all = (0..count)
            .flat_map(|index| self.item_rows(index, width))
            .take(height + 1)
            .collect::<Vec<_>>();
        if all.len() <= height {
            return all;
        }
        let room = height.saturating_sub(1).max(1);
        let mut used = 0;
        let fits = (0..=self.selected).rev().take_while(|&index| {
            used += self.item_rows(index, width).len();
            used <= room
        });
        self.top = self.top.clamp(fits.last().unwrap_or(self.selected), self.selected);
        let (mut rows, mut end) = (Vec::new(), self.top);
        while end < count {
            let item = self.item_rows(end, width);
            if rows.len() + item.len() > room && end > self.top {
                break;
            }
            rows.extend(item.into_iter().take(room));
            end += 1;
        }
        let more = [("↑", self.top), ("↓", count - end)].into_iter().filter(|more| more.1 > 0);
        rows.push(Text::dim(
            &more.map(|(arrow, count)| format!("  {arrow} {count} more")).collect::<String>(),
        ));
        rows.truncate(height);
        rows
    }

    fn item_rows(&self, index: usize, width: usize) -> Vec<Text> {
        let (item, is_selected) = (&self.items[index], index == self.selected);
        let mut label = String::from(if is_selected { "> " } else { "  " });
        if self.is_numbered {
            label += &format!("{:>1$}. ", index + 1, self.items.len().to_string().len());
        }
        let restyle = |style: ContentStyle| match (item.enabled, is_selected) {
            (false, _) => style.dim(),
            (true, true) => style.bold(),
            (true, false) => style,
        };
        let text = Text::new(&label, restyle(ContentStyle::new())).join(&item.labelled(), restyle);
        text.wrap_hanging(width, label.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn list(count: usize) -> List {
        List::new((1..=count).map(|number| Item::named(&format!("Topic {number}"))).collect(), true)
    }

    #[test]
    fn a_number_picks_as_soon_as_it_cannot_go_on() {
        let picks = |keys: &str| {
            let mut list = list(12);
            keys.chars().find_map(|key| {
                list.press(if key == '\n' { KeyCode::Enter } else { KeyCode::Char(key) })
            })
        };
        assert_eq!(
            ["2", "1", "1\n", "12", "13", "0"].map(picks),
            [Some(1), None, Some(0), Some(11), None, None]
        );
    }

    #[test]
    fn a_tall_list_scrolls_to_its_selection() {
        let mut list = list(30);
        list.press(KeyCode::PageDown);
        let rows: Vec<_> = list.rows(40, 4).iter().map(|row| row.as_str().to_owned()).collect();
        assert_eq!(
            rows,
            ["   9. Topic 9", "  10. Topic 10", "> 11. Topic 11", "  ↑ 8 more  ↓ 19 more"]
        );
    }
}
