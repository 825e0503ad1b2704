//! Menus, with what their choices share on the `menu` row.

use chinwag_syntax::guarded_choice;

use super::{Next, Out, Printer, Sort, is_statement, row, runs_on, trimmed};
use crate::ink::lower::rows::{Item, Menu, Offer, Step};
use crate::ink::lower::words::Side;

impl Printer<'_> {
    pub(super) fn menu(&mut self, line: u32, menu: Menu, next: &Next, outs: &mut Vec<Out>) {
        let (mut items, next) = (Vec::new(), if menu.is_offered { &Next::default() } else { next });
        for item in menu.items {
            match item {
                Item::Choice(offer) => items.push(self.choice(*offer, next)),
                Item::Other(other, label) => {
                    self.row(other, next, &mut items);
                    label.and(items.last_mut()).into_iter().for_each(|it| it.sort = Sort::Choice);
                }
            }
        }
        if !items.iter().any(is_statement) {
            return outs.append(&mut items);
        }
        let mut head = row(line, Sort::Menu, "menu");
        let mut own = Vec::from_iter(items.iter_mut().filter(|it| it.code.starts_with('*')));
        for shared in ["once", "say"] {
            if own.len() > 1 && own.iter().all(|it| it.attributes.iter().any(|it| it == shared)) {
                own.iter_mut().for_each(|it| it.attributes.retain(|it| it != shared));
                head.attributes.push(shared.into());
            }
        }
        let above = outs.iter().rfind(|it| self.is_needed(it)).map(|it| it.sort);
        if !head.attributes.is_empty() || matches!(above, Some(Sort::Choice | Sort::Label(_))) {
            outs.push(head);
        }
        outs.append(&mut items);
    }

    fn choice(&mut self, mut offer: Offer, next: &Next) -> Out {
        offer.words.tidy();
        [Side::Start, Side::End].into_iter().for_each(|side| offer.words.trim(side));
        let mut out = row(
            offer.at.line,
            Sort::Choice,
            format!("* {}", guarded_choice(offer.words.spelled(true))),
        );
        out.attributes.extend(offer.condition.map(|test| format!("if {test}")));
        out.attributes.extend(offer.is_once.then(|| "once".into()));
        let first = offer
            .rows
            .iter()
            .position(|it| !matches!(it.step, Step::Mark(_) | Step::Code(_)))
            .filter(|_| offer.is_echoed);
        if let Some((first, Step::Say(say))) = first.map(|it| (it, &offer.rows[it].step))
            && trimmed(say) == offer.words
            && offer.words.clone().take_speaker(false).is_none()
            && say.tags == offer.tags
        {
            out.attributes.extend(["say".into()].into_iter().chain(runs_on(say)));
            offer.rows.remove(first);
        }
        out.id = offer.label.and_then(|it| self.naming.id(it)).map(str::to_owned);
        self.tagged(&mut out, &offer.tags);
        (out.label, out.block) = (offer.label, self.block(offer.rows, next));
        self.drop_spare_labels(&mut out.block);
        if let [only] = &out.block[..]
            && only.sort == Sort::Simple
            && only.code.starts_with("-> ")
        {
            out.code = format!("{} {}", out.code, out.block.remove(0).code);
        }
        out
    }
}
