//! Tests of the player's items, as each engine makes them.

use chinwag_syntax::Place;

use super::Report;
use crate::strife::host::catalog::{self, Kind};
use crate::strife::model::{Choice, Item, Link, Need, Page, Rules, Target};
use crate::writer::{Expr, Type};

/// How many items one jump or choice may test.
const MAX_TESTS: usize = 50;

/// An actor or item as scripts name it.
pub fn thing(item: &Item) -> String {
    match item {
        Item::Number(number) => catalog::name(*number),
        Item::Class(class) => catalog::canonical(class),
    }
}

/// The same, unless the engine knows no such thing.
pub fn existing(item: &Item) -> Option<String> {
    let exists = match item {
        Item::Number(number) => (1..=catalog::LAST_NUMBER).contains(number),
        Item::Class(class) => !class.is_empty(),
    };
    exists.then(|| thing(item))
}

/// The item of a test, if an inventory can hold it.
pub fn item(need: &Need, rules: Rules) -> Option<String> {
    existing(&need.item).filter(|item| catalog::kind(item, rules) != Kind::NoItem)
}

/// The conditions joined by `and`; none if they always hold.
pub fn all(mut tests: Vec<Expr>, place: &Place, report: &mut Report) -> Option<Expr> {
    tests.retain(|test| *test != Expr::Bool(true));
    if tests.contains(&Expr::Bool(false)) {
        return Some(Expr::Bool(false));
    }
    if tests.len() > MAX_TESTS {
        let cause = format!("this tests more than the limit of {MAX_TESTS} items");
        report.error(place, cause, "give the player one token that stands for several");
        return None;
    }
    Expr::all(tests)
}

/// The conditions of a page's item jump; none if it is never made.
pub fn jump(page: &Page, link: &Link, rules: Rules, report: &mut Report) -> Option<Vec<Expr>> {
    let mut tests: Vec<_> = match rules {
        Rules::Vanilla => {
            let checks = page.if_items.iter().filter(|need| need.item != Item::Number(0));
            let test = |need: &Need| {
                if !matches!(need.amount, -1 | 1) {
                    let cause = "vanilla Strife has no amount for an `ifitem`";
                    report.warn(&need.place, cause, "holding one is enough");
                }
                held(&Need { amount: 1, ..need.clone() }, rules, report)
            };
            checks.map(test).collect()
        }
        Rules::GzDoom if page.if_items.first().and_then(|it| item(it, rules)).is_none() => {
            if !matches!(link.target, Target::Number(..=0)) {
                let cause = "this link is never followed, as no `ifitem` with an item comes first";
                report.warn(&link.place, cause, "GZDoom jumps only for an item; add an `ifitem`");
            }
            return None;
        }
        Rules::GzDoom => page.if_items.iter().map(|need| held(need, rules, report)).collect(),
    };
    tests.retain(|test| *test != Expr::Bool(true));
    (!tests.contains(&Expr::Bool(false))).then_some(tests)
}

/// When a choice is in the menu; none if it always is.
pub fn shown(choice: &Choice, rules: Rules, report: &mut Report) -> Option<Expr> {
    if rules == Rules::Vanilla {
        if let Some(need) = choice.requires.iter().chain(&choice.excludes).next() {
            let cause = "vanilla Strife has no `require` or `exclude`";
            report.warn(&need.place, cause, "the choice is always shown; GZDoom's rules hide it");
        }
        return None;
    }
    let mut tests: Vec<_> = choice.requires.iter().map(|it| held(it, rules, report)).collect();
    tests.extend(choice.excludes.iter().map(|it| held(it, rules, report).negated()));
    all(tests, &choice.place, report)
}

/// When a choice's costs are met; none if they always are.
pub fn affordable(choice: &Choice, rules: Rules, report: &mut Report) -> Option<Expr> {
    let is_free = |need: &&Need| rules == Rules::Vanilla && need.amount < 0;
    for need in choice.costs.iter().filter(is_free).filter(|need| item(need, rules).is_some()) {
        let cause = "in vanilla Strife, a cost with no amount, or one below 0, is always met";
        report.warn(&need.place, cause, "write `amount = 1;`, or play with `--rules gzdoom`");
    }
    let tests = choice.costs.iter().map(|need| held(need, rules, report)).collect();
    all(tests, &choice.place, report)
}

/// The item and amount that paying a cost removes.
pub fn payment(need: &Need, rules: Rules) -> Option<(String, i64)> {
    let amount = i64::from(need.amount);
    let amount = if rules == Rules::GzDoom { amount.abs() } else { amount };
    let item = item(need, rules).filter(|item| amount > 0 && !catalog::is_kept(item, rules))?;
    Some((item, amount))
}

fn held(need: &Need, rules: Rules, report: &mut Report) -> Expr {
    let is_vanilla = rules == Rules::Vanilla;
    match item(need, rules) {
        _ if need.amount == 0 || need.amount < 0 && is_vanilla => Expr::Bool(true),
        Some(item) => {
            let amount = Expr::Int(need.amount.max(1).into());
            Expr::call("strife.has", [Expr::Text(item), amount], Type::Bool)
        }
        None => {
            if need.amount > 0 || need.item != Item::Number(0) {
                let cause = format!("`{}` is not an item that can be held", thing(&need.item));
                let outcome = if is_vanilla { "fails" } else { "passes" };
                report.warn(&need.place, cause, format!("this test always {outcome}"));
            }
            Expr::Bool(!is_vanilla)
        }
    }
}
