//! Which pools a section is in, what takes from them, and how likely a thing is to be picked.

use chinwag_syntax::{RowKind, composed, is_name};

use super::editor::{Editor, headless};
use super::parts::Field;
use super::{Done, LinkKind, NewStatement, Odds, Spot, refuse};

impl Editor<'_> {
    pub fn set_pools(&mut self, key: &str, typed: Option<&str>) -> Done {
        let names = typed.unwrap_or_default().split(|c: char| c == ',' || c.is_whitespace());
        let mut pools = Vec::<String>::new();
        for name in names.filter(|it| !it.is_empty()).map(composed) {
            if !is_name(&name) {
                refuse!("`{name}` cannot name a pool. Write names with commas between them.")
            } else if !pools.iter().any(|it| *it == name) {
                pools.push(name.into());
            }
        }
        let section = self.pick(key)?;
        match section.row() {
            _ if !section.is_section() => refuse!("Only a section can be in a pool."),
            None => Err(headless()),
            Some(header) if header.pools().eq(pools.iter().map(String::as_str)) => Ok(()),
            Some(_) => self.reshape(&section, |parts| parts.set_pools(&pools)),
        }
    }

    pub fn set_odds(&mut self, key: &str, odds: Odds, typed: Option<&str>) -> Done {
        let (field, word) = match odds {
            Odds::Priority => (Field::Priority, "priority"),
            Odds::Cooldown => (Field::Cooldown, "cooldown"),
            Odds::Weight => (Field::Weight, "weight"),
        };
        let inside = match typed.map(str::trim).filter(|it| !it.is_empty()).map(str::parse::<i32>) {
            None => None,
            Some(Ok(number)) if odds == Odds::Priority || (0..1_000_000_000).contains(&number) => {
                Some(format!("{word} {number}"))
            }
            Some(_) if odds == Odds::Priority => {
                refuse!("A priority is a whole number, such as 2 or -1.")
            }
            Some(_) => refuse!("A {word} is a whole number from 0, of up to nine digits."),
        };
        let picked = self.pick(key)?;
        let flags = picked.row().map(|row| row.flags()).unwrap_or_default();
        if flags.into_iter().find(|it| it.starts_with(word)) == inside {
            return Ok(());
        }
        self.reshape(&picked, |parts| parts.set(field, inside.as_deref()))
    }

    /// A link from a pool makes a section a member.
    pub fn join_pool(&mut self, pool: &str, key: &str) -> Done {
        let pools = self.pick(key)?.row().into_iter().flat_map(|row| row.pools());
        self.set_pools(key, Some(&Vec::from_iter(pools.chain([pool.into()])).join(",")))
    }

    /// A link to a pool takes from it.
    pub fn link_to_pool(&mut self, key: &str, pool: &str, how: Option<LinkKind>) -> Done {
        let from = self.pick(key)?;
        if let Some((row, old)) = from.row().and_then(|row| Some((row, row.pool_span()?))) {
            let lead = old.start as usize - row.head().start;
            return self.reshape(&from, |parts| parts.body.replace_range(lead.., pool));
        }
        let verb = if how == Some(LinkKind::Offer) { "offer" } else { "pick specific" };
        let is_inside = match from.kind() {
            Some(RowKind::Choice { .. }) => how != Some(LinkKind::Offer),
            Some(RowKind::Line { .. }) => from.is_conditional(),
            _ => from.takes_block(),
        };
        let last = from.played.pieces_below(from.index).last().unwrap_or(from.index);
        let spot = match is_inside {
            true => Spot::End { key: key.into() },
            false if from.always_leaves() => Spot::Before { key: key.into() },
            false => Spot::After { key: from.at(last).key.clone() },
        };
        self.add(&spot, &NewStatement::Code { code: format!("{verb} from {pool}") })
    }
}
