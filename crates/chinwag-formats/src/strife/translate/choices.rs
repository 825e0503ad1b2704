//! Writes a choice: check, give, take, then the log, the message and the next page.
//!
//! All effects come before the message, so that leaving at the message leaves no deal half done.

use chinwag_syntax::{Place, quote};

use super::pages::{Body, Helper, Plan};
use super::texts::{Said, Words};
use super::{needs, words};
use crate::strife::model::{Choice, Dialect, Item, Log, Rules, Script, Special};
use crate::writer::{Attributes, Expr, Speaker, Type, Writer};

/// What a choice does to the words at the top of the screen.
enum Message {
    Show(Said),
    Clear,
    /// The log as a line, since a command's arguments are never translated.
    Log(Said),
}

impl Message {
    fn write(&self, when: Option<Expr>, out: &mut Writer) {
        let when = Attributes::new().when(&when);
        match self {
            Self::Show(said) => out.line(&Speaker::Narrator, &said.text, &said.attributes(when)),
            Self::Log(said) => {
                out.line(&Speaker::Narrator, &said.text, &said.attributes(when.with("#log")));
            }
            Self::Clear => out.statement("do strife.clear_message()", &when),
        }
    }
}

impl Body<'_> {
    pub fn choice(&mut self, plan: &Plan, choice: &Choice, next: Option<usize>) {
        self.at(&choice.place);
        let rules = self.script.rules;
        let price = choice.costs.first().map(|cost| cost.amount).filter(|&amount| amount > 0);
        let price = price.filter(|_| choice.display_cost || rules == Rules::Vanilla);
        let said = self.offer(&choice.text, price, &choice.place);
        let shown = Attributes::new().when(&needs::shown(choice, rules, self.report));

        let outer = std::mem::take(&mut self.out);
        self.out.at(self.line);
        let (log, translated_log) = self.log_rows(choice);
        self.refusal(plan, choice, &log);
        let gift = self.gift(choice);
        self.exchange(plan, choice, gift.as_deref());
        log.iter().for_each(|log| self.out.row(log));
        let mut messages = self.messages(choice, gift.is_some());
        messages.extend(translated_log.map(|said| (Message::Log(said), None)));
        // The slideshow takes the screen.
        let closes = choice.closes || gift.as_deref() == Some("SlideshowStarter");
        if let Some(next) = next
            && (closes || plan.is_jumped_to[next] || !messages.is_empty())
        {
            plan.remember(next, &mut self.out);
        }
        messages.into_iter().for_each(|(message, when)| message.write(when, &mut self.out));

        let block = std::mem::replace(&mut self.out, outer);
        let target = next.filter(|_| !closes).map(|next| plan.sections[next].as_str());
        self.out.choice(&said.text, target, &said.attributes(shown));
        self.out.block(|out| out.append(block));
    }

    /// What happens if the costs are not met.
    fn refusal(&mut self, plan: &Plan, choice: &Choice, log: &[String]) {
        let rules = self.script.rules;
        let Some(affordable) = needs::affordable(choice, rules, self.report) else {
            // A lump has this field in every choice, whether it is meant or left over.
            let is_meant = !matches!(self.script.dialect, Dialect::Binary(_));
            if is_meant && choice.costs.iter().all(|cost| cost.amount == 0) {
                self.tell_of_lost_refusal(choice, "only a `cost` that is not met shows it");
            }
            return;
        };
        let is_vanilla = rules == Rules::Vanilla;
        let is_told = is_vanilla || needs::item(&choice.costs[0], rules).is_some();
        let message = is_told.then(|| self.message(&choice.no_message, &choice.place)).flatten();
        if !is_told {
            let help = "GZDoom shows it only if the first `cost` is an item; put that cost first";
            self.tell_of_lost_refusal(choice, help);
        }
        self.out.row(format_args!("if {}", affordable.negated()));
        self.out.block(|out| {
            // Vanilla's merchant says no as the talk ends.
            if plan.is_merchant && !is_vanilla {
                out.row("do strife.merchant(\"no\")");
            }
            log.iter().filter(|_| is_vanilla).for_each(|log| out.row(log));
            message.inspect(|message| message.write(None, out));
            out.row("end");
        });
    }

    fn tell_of_lost_refusal(&mut self, choice: &Choice, help: &str) {
        // Writers fill a message that they do not want with a mark, such as `_` or `-`.
        if choice.no_message.contains(char::is_alphanumeric) {
            self.report.warn(&choice.place, "this choice's `nomessage` can never show", help);
        }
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

    /// The commands that set the log, and its text if that has translations.
    fn log_rows(&mut self, choice: &Choice) -> (Vec<String>, Option<Said>) {
        let (lump, words) = match &choice.log {
            None => (None, None),
            Some(Log::Text(words)) => (None, Some(self.resolve(words, &choice.place))),
            Some(Log::Number(number)) => (
                Some(format!("do strife.log(\"LOG{number}\", \"VOC{number}\")")),
                self.log_words(*number, &choice.place),
            ),
        };
        let translated = match &words {
            Some(Words::Known(it)) if !it.others.is_empty() => {
                Some(self.say(Words::Known(it.clone())))
            }
            _ => None,
        };
        let text = words.map(|words| format!("do strife.log_text({})", self.phrase(words)));
        (lump.into_iter().chain(text).collect(), translated)
    }

    /// What follows a deal, each with its condition.
    fn messages(&mut self, choice: &Choice, has_gift: bool) -> Vec<(Message, Option<Expr>)> {
        let Script { dialect, rules, .. } = *self.script;
        let is_dropped = rules == Rules::GzDoom
            && matches!(dialect, Dialect::Binary(_))
            && matches!(&*choice.yes_message, "_" | ".");
        let yes = (!is_dropped).then(|| self.message(&choice.yes_message, &choice.place)).flatten();
        let enough = has_gift.then(|| (Message::Show(self.have_enough()), Some(given().negated())));
        yes.map(|yes| (yes, has_gift.then(given))).into_iter().chain(enough).collect()
    }

    /// A yes or no message, unless nothing of it would be seen.
    fn message(&mut self, words: &str, place: &Place) -> Option<Message> {
        let is_vanilla = self.script.rules == Rules::Vanilla;
        if is_vanilla && words.starts_with('.') {
            self.helpers.insert(Helper::Clear);
            return Some(Message::Clear);
        }
        let is_drawn = is_vanilla && words::language_key(words, self.script).is_none();
        match self.resolve(&words.replace('_', if is_drawn { " " } else { "_" }), place) {
            Words::Known(wordings) if wordings.is_blank() => None,
            words => Some(Message::Show(self.say(words))),
        }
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
