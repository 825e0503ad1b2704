//! Writes a choice: check, give, take, then the log, the message and the next page.
//!
//! All effects come before the message, so that leaving at the message leaves no deal half done.

use chinwag_syntax::quote;

use super::pages::{Body, Helper, Plan};
use super::{needs, words};
use crate::strife::model::{Choice, Dialect, Item, Log, Rules, Special};
use crate::writer::{Attributes, Expr, Speaker, Text, Type};

impl Body<'_> {
    pub fn choice(&mut self, plan: &Plan, choice: &Choice, next: Option<usize>) {
        self.at(&choice.place);
        let rules = self.script.rules;
        let price = choice.costs.first().map(|cost| cost.amount).filter(|&amount| amount > 0);
        let price = price.filter(|_| choice.display_cost || rules == Rules::Vanilla);
        let label = price.map(|price| format!(" for {price}")).unwrap_or_default();
        let text = words::text(&choice.text, &label, self.script);
        let shown = Attributes::new().when(&needs::shown(choice, rules, self.report));

        let outer = std::mem::take(&mut self.out);
        self.out.at(self.line);
        let log = self.log_row(choice);
        self.refusal(plan, choice, log.as_deref());
        let gift = self.gift(choice);
        self.exchange(plan, choice, gift.as_deref());
        log.iter().for_each(|log| self.out.row(log));
        let messages = self.messages(choice, gift.is_some());
        // The slideshow takes the screen.
        let closes = choice.closes || gift.as_deref() == Some("SlideshowStarter");
        if let Some(next) = next
            && (closes || plan.is_jumped_to[next] || !messages.is_empty())
        {
            plan.remember(next, &mut self.out);
        }
        messages.iter().for_each(|(text, when)| self.out.line(&Speaker::Narrator, text, when));

        let block = std::mem::replace(&mut self.out, outer);
        let target = next.filter(|_| !closes).map(|next| plan.sections[next].as_str());
        self.out.choice(&text, target, &shown);
        self.out.block(|out| out.append(block));
    }

    /// What happens if the costs are not met.
    fn refusal(&mut self, plan: &Plan, choice: &Choice, log: Option<&str>) {
        let rules = self.script.rules;
        let Some(affordable) = needs::affordable(choice, rules, self.report) else { return };
        let is_vanilla = rules == Rules::Vanilla;
        let is_told = is_vanilla || needs::item(&choice.costs[0], rules).is_some();
        let message = words::message(&choice.no_message, self.script).filter(|_| is_told);
        self.out.row(format_args!("if {}", affordable.negated()));
        self.out.block(|out| {
            // Vanilla's merchant says no as the talk ends.
            if plan.is_merchant && !is_vanilla {
                out.row("do strife.merchant(\"no\")");
            }
            log.filter(|_| is_vanilla).inspect(|log| out.row(log));
            message.inspect(|text| out.line(&Speaker::Narrator, text, Attributes::NONE));
            out.row("end");
        });
    }

    fn gift(&mut self, choice: &Choice) -> Option<String> {
        let item = choice.give.as_ref()?;
        let gift = needs::existing(item);
        if let (None, Item::Number(number @ 1..)) = (&gift, item) {
            let cause = format!("Strife has no item {number} to give");
            self.report.warn(&choice.place, cause, "nothing is given, and the costs are taken");
        }
        gift
    }

    fn exchange(&mut self, plan: &Plan, choice: &Choice, gift: Option<&str>) {
        if plan.is_merchant {
            if self.script.rules == Rules::Vanilla {
                self.out.row("set waiting = false");
            }
            self.out.row("do strife.merchant(\"yes\")");
        }
        if let Some(gift) = gift {
            self.helpers.insert(Helper::Given);
            self.out.row(format_args!("set given = do strife.give({})", quote(gift)));
        }
        match (special(choice), gift) {
            (Some(special), Some(_)) => {
                self.helpers.insert(Helper::Worked);
                self.out.row(format_args!("set worked = do {special}"));
                self.out.row("set given = given or worked");
            }
            (Some(special), None) => self.out.row(format_args!("do {special}")),
            (None, _) => {}
        }
        let when = Attributes::new().when(&gift.map(|_| given()));
        for cost in &choice.costs {
            if let Some((item, amount)) = needs::payment(cost, self.script.rules) {
                self.out
                    .statement(format_args!("do strife.take({}, {amount})", quote(&item)), &when);
            }
        }
    }

    /// The command that sets the log. A message of the script's own is declared here as a phrase.
    fn log_row(&mut self, choice: &Choice) -> Option<String> {
        Some(match choice.log.as_ref()? {
            Log::Number(number) => format!("do strife.log(\"LOG{number}\", \"VOC{number}\")"),
            Log::Text(message) => {
                let (plain, _) = words::uncoloured(message);
                let value = match words::language_entry(message, self.script) {
                    Some(entry) => entry.to_string(),
                    None if plain.is_empty() => quote(""),
                    None => {
                        let phrase = self.names.fresh("log");
                        self.out.row(format_args!("phrase {phrase}: {}", Text::plain(&plain)));
                        phrase
                    }
                };
                format!("do strife.log_text({value})")
            }
        })
    }

    fn messages(&self, choice: &Choice, has_gift: bool) -> Vec<(Text, Attributes)> {
        let is_binary = matches!(self.script.dialect, Dialect::Binary(_));
        let is_filler = is_binary && matches!(&*choice.yes_message, "_" | ".");
        let yes = words::message(&choice.yes_message, self.script).filter(|_| !is_filler);
        let yes = yes.map(|text| (text, Attributes::new().when(&has_gift.then(given))));
        let enough = words::value(Expr::name("have_enough", Type::Text));
        let enough = has_gift.then(|| (enough, Attributes::new().when(&given().negated())));
        yes.into_iter().chain(enough).collect()
    }
}

fn given() -> Expr {
    Expr::name("given", Type::Bool)
}

fn special(choice: &Choice) -> Option<Expr> {
    let special = match choice.special.as_ref()? {
        Special::Number(number) => Expr::Int((*number).into()),
        Special::Name(name) => Expr::text(name),
    };
    let args = choice.args.map(|arg| Expr::Int(arg.into()));
    Some(Expr::call("strife.special", [&[special][..], &args].concat(), Type::Bool))
}
