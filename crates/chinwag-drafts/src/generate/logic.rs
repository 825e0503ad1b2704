//! Makes up the rows that format 1 lacked: temps, loops, kept results and collections.
//!
//! Every temp and item is an int, and is named like a parameter so that an edit may make it one.

use super::Writer;
use crate::draft::Row;

/// What lines show. `§` is a number.
const VALUES: [&str; 10] = [
    "{bag, list, and} {count(bag)}",
    "{twice(§)} {sum_to(§ % 4)}",
    "{coins(§)}",
    "{first(all(Item))} {last(log)} {at(log, 0)} {§}",
    "{random(all(Item))}",
    "{common(bag, set(badge, key)), list, or} {key in bag}",
    "{bag == set(key)} {calm in moods}",
    "{int(best)} {max(best, ledger)} {best < key}",
    "{spoils, list, and}",
    "{half(§)} {tale}",
];

const CHANGES: [&str; 9] = [
    "set bag += random(all(Item))",
    "set bag -= best",
    "set best = if § % 2 == 0 then key else badge",
    "set log += §",
    "set log = list(§, 0)",
    "set moods += mood",
    "set spoils = list(bone, coins(§))",
    "set tale = coins(§)",
    "set tale = gossip(§)",
];

const ITEMS: [&str; 4] = ["range(1, 2)", "list(7, 3)", "stock(§)", "list(§, count(bag))"];

impl Writer {
    /// True one time in so many, and only in a story that has logic.
    pub(super) fn logic_in(&mut self, sides: usize) -> bool {
        self.draft.has_logic && self.extras.one_in(sides)
    }

    fn one_of(&mut self, texts: &[&str]) -> String {
        let (text, number) = (texts[self.rng.usize(..texts.len())], self.number());
        text.replace('§', &number)
    }

    pub(super) fn logic_value(&mut self) -> String {
        format!(" {}", self.one_of(&VALUES))
    }

    pub(super) fn live_data(&mut self) -> String {
        format!(" [#worth: {{{}}}]", self.one_of(&["§", "twice(§)", "log"]))
    }

    /// Writes a row with a `[for]`, whose item it may name.
    pub(super) fn for_each(&mut self, write: impl FnOnce(&mut Self) -> Row) -> Row {
        let (items, name) = (self.one_of(&ITEMS), format!("pi{}", self.draft.key()));
        let each = Some(format!("‹{name}› in {items}"));
        self.locals.push(name);
        let mut row = Row { each, ..write(self) };
        self.locals.pop();
        if row.once.is_none() && self.rng.u8(..4) == 0 {
            row.once = Some("once");
            row = row.stamped();
        }
        row
    }

    /// A call of a section that gives a value.
    fn valued_call(&mut self) -> Option<String> {
        let later = self.later().into_iter().map(|it| self.draft.sections[it].clone());
        let target = self.rng.choice(Vec::from_iter(later.filter(|it| it.gives_a_value)))?;
        let argument = target.parameters.first().map(|_| format!("({})", self.number()));
        Some(format!("call «{}»{}", target.key, argument.unwrap_or_default()))
    }

    /// A row that declares a temp or changes something.
    pub(super) fn logic_row(&mut self) -> Row {
        let (key, call) = (self.draft.key(), self.valued_call());
        let temp = self.locals.iter().rfind(|it| it.starts_with("pt")).cloned();
        let value = match (self.rng.u8(..10), call, temp) {
            (0..3, Some(call), _) => call,
            (3, Some(call), _) => {
                let text = format!("set «{}» = {call}", self.variable());
                return self.draft.row(text).stamped();
            }
            (4, _, Some(temp)) => return self.draft.row(format!("set ‹{temp}› += {key}")),
            (0 | 5, ..) => format!("random(1, 6) + {key}"),
            (1, ..) => format!("{} + {key}", self.number()),
            (2, ..) => format!("count(stock({key}))"),
            (6, ..) => format!("do roll({key})"),
            _ => {
                let text = self.one_of(&CHANGES);
                return self.draft.row(text);
            }
        };
        self.locals.push(format!("pt{key}"));
        let row = self.draft.row(format!("temp ‹pt{key}› = {value}"));
        if value.starts_with("call") || value.starts_with("do") { row.stamped() } else { row }
    }
}
