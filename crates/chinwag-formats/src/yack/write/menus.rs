//! Menus. A slot shows the first of its choices that is live, and slots show by number.

use std::collections::BTreeMap;

use super::{Module, offered, with_once};
use crate::writer::{Attributes, Expr, Op};
use crate::yack::model::{Choice, Code, Kind, Once, Row, Scope, Tags};

/// A choice, with the remarks above it.
struct Entry<'a> {
    remarks: Vec<&'a Row>,
    line: u32,
    choice: &'a Choice,
    tags: &'a Tags,
}

impl Entry<'_> {
    /// Whether this and the next are picked from at random.
    fn shares_a_draw(&self, next: &Self) -> bool {
        let both_random = self.tags.random.is_some() && next.tags.random.is_some();
        both_random && self.choice.slot == next.choice.slot
    }
}

impl<'a> Module<'a> {
    pub(super) fn menu(&mut self, rows: &[usize]) {
        let mut entries = self.entries(rows);
        self.at(entries[0].line);
        let header = match (self.parrot.at(rows[0]), &self.parrot_variable) {
            (None, Some(parrot)) => format!("menu [say if {parrot}]"),
            (Some(false), _) => "menu".to_owned(),
            _ => "menu [say]".to_owned(),
        };
        let mut slots: Vec<_> = entries.iter().map(|entry| entry.choice.slot).collect();
        let is_in_order = slots.is_sorted();
        slots.sort_unstable();
        slots.dedup();
        let fixed_limit = self.limit.at(rows[0]);
        let can_be_full = |filled: usize| fixed_limit.is_none_or(|limit| filled as i64 >= limit);
        let limit = fixed_limit.map(Expr::Int).or_else(|| self.limit_variable.clone());
        let limit = limit.filter(|_| can_be_full(slots.len() - 1));
        let counts = |test: &Code| test.holds(|code| *code == Code::SlotsFilled);
        let any_counts = entries.iter().any(|entry| entry.tags.tests.iter().any(counts));
        if !is_in_order && (limit.is_some() || any_counts) {
            return self.menu_filled_beforehand(&header, entries, &slots, limit);
        }
        self.out.row(header);
        entries.sort_by_key(|entry| entry.choice.slot);
        for (filled, slot) in entries.chunk_by(|a, b| a.choice.slot == b.choice.slot).enumerate() {
            let limit = limit.clone().filter(|_| can_be_full(filled));
            self.slot(slot, limit.map(|limit| offered().binary(Op::Less, limit)));
        }
    }

    fn entries(&self, rows: &[usize]) -> Vec<Entry<'a>> {
        let (mut entries, mut remarks) = (Vec::new(), Vec::new());
        for row in rows.iter().map(|&index| &self.rows[index]) {
            match &row.kind {
                Kind::Choice(choice) => {
                    let remarks = std::mem::take(&mut remarks);
                    entries.push(Entry { remarks, line: row.line, choice, tags: &row.tags });
                }
                _ => remarks.push(row),
            }
        }
        entries
    }

    fn slot(&mut self, entries: &[Entry], has_room: Option<Expr>) {
        let draws: Vec<_> = entries.chunk_by(Entry::shares_a_draw).collect();
        self.at(entries[0].line);
        self.pick("first", &draws, |module, draw| {
            module.pick("random", draw, |module, entry| {
                module.begin_entry(entry);
                let test =
                    Expr::all(has_room.clone().into_iter().chain(module.all(&entry.tags.tests)));
                module.choice(
                    entry,
                    with_once(Attributes::new().when(&test), entry.tags.once, true),
                    None,
                );
            });
        });
    }

    /// Writes the children under a `pick`, unless there is only one.
    fn pick<T>(&mut self, how: &str, children: &[T], mut write: impl FnMut(&mut Self, &T)) {
        if let [only] = children {
            return write(self, only);
        }
        self.out.row(format_args!("pick {how}"));
        self.out.indent();
        children.iter().for_each(|child| write(self, child));
        self.out.dedent();
    }

    fn begin_entry(&mut self, entry: &Entry) {
        entry.remarks.iter().for_each(|remark| self.remark(remark));
        self.at(entry.line);
    }

    /// `picked` is a variable that remembers the choice.
    fn choice(&mut self, entry: &Entry, attributes: Attributes, picked: Option<&Expr>) {
        let (text, attributes) = self.spoken(&entry.choice.words, attributes);
        let target = entry.choice.target.as_deref();
        self.out.choice(&text, target, &attributes);
        self.out.block(|out| {
            picked.iter().for_each(|picked| out.row(format_args!("set {picked} = true")));
            if target.is_none() {
                out.row("end");
            }
        });
    }

    /// For slots that are written out of order and counted as they fill: a menu would test them
    /// in the order that it shows them, so a variable for each slot first notes who won it.
    fn menu_filled_beforehand(
        &mut self,
        header: &str,
        entries: Vec<Entry>,
        slots: &[u32],
        limit: Option<Expr>,
    ) {
        self.out.comment("Fill the slots in the order written, then show them by number.");
        let filled = self.helper("slots_filled", Expr::Int(0), Scope::Talk);
        self.out.row(format_args!("set {filled} = 0"));
        let mut winners = BTreeMap::new();
        for &slot in slots {
            let winner = self.helper(&format!("slot_{slot}"), Expr::Int(0), Scope::Talk);
            self.out.row(format_args!("set {winner} = 0"));
            winners.insert(slot, winner);
        }
        let holds = |slot: u32, number: usize| {
            winners[&slot].clone().binary(Op::Equal, Expr::Int(number as i64))
        };
        self.slots_filled = filled.clone();
        let has_room = limit.map(|limit| filled.clone().binary(Op::Less, limit));
        let mut shown = Vec::new();
        for draw in entries.chunk_by(Entry::shares_a_draw) {
            self.pick("random", &draw.iter().collect::<Vec<_>>(), |module, &entry| {
                module.at(entry.line);
                let Entry { choice: &Choice { slot, .. }, tags, .. } = *entry;
                let picked = match tags.once {
                    Some(Once { shown: false, scope }) => {
                        Some(module.helper(&format!("picked_{slot}"), Expr::Bool(false), scope))
                    }
                    _ => None,
                };
                let free =
                    [Some(holds(slot, 0)), has_room.clone(), picked.clone().map(Expr::negated)];
                let tests = free.into_iter().flatten().chain(module.all(&tags.tests));
                let once = with_once(Attributes::new(), tags.once.filter(|it| it.shown), false);
                let test = Expr::all(tests).unwrap_or(Expr::Bool(true));
                module.out.statement(format_args!("if {test}"), &once);
                let number = shown.len() + 1;
                module.out.block(|out| {
                    out.row(format_args!("set {} = {number}", winners[&slot]));
                    out.row(format_args!("set {filled} += 1"));
                });
                shown.push((slot, number, entry, picked));
            });
        }
        self.slots_filled = offered();
        self.out.row(header);
        shown.sort_by_key(|&(slot, ..)| slot);
        for (slot, number, entry, picked) in shown {
            self.begin_entry(entry);
            self.choice(entry, Attributes::new().when(&holds(slot, number)), picked.as_ref());
        }
    }
}
