//! Timed menus whose clock would not run.

use chinwag::Value;
use chinwag::view::{At, Instance};
use chinwag_syntax::{Diagnostic, Place};

use super::rows;
use crate::script::Script;

const TIMEOUT: &str = "timeout";
const DEFAULT: &str = "default";

/// To a game with a clock of its own, a timeout is data like any other. So a project that marks no
/// default anywhere is told only once.
#[derive(Default)]
pub(super) struct Timeouts {
    slips: Vec<Diagnostic>,
    without_default: Vec<Diagnostic>,
    has_defaults: bool,
}

impl Timeouts {
    pub fn look_at(&mut self, module: Instance, script: &Script) {
        self.has_defaults |= rows(module).any(|it| it.is_choice() && may_be_default(it));
        rows(module).filter(|it| it.is_menu()).for_each(|menu| self.look_at_menu(menu, script));
    }

    pub fn warnings(mut self) -> impl Iterator<Item = Diagnostic> {
        if !self.has_defaults {
            self.without_default.truncate(1);
        }
        self.slips.into_iter().chain(self.without_default)
    }

    fn look_at_menu(&mut self, menu: At, script: &Script) {
        let place = |at: At| Place::at_line(&script.source.file, at.line());
        let warning =
            |at, message: &str, help: &str| Diagnostic::warning(place(at), message).with_help(help);
        let items = items_of(menu);
        let defaults = Vec::from_iter(items.iter().copied().filter(|&it| may_be_default(it)));
        if !has_key(menu, TIMEOUT) {
            let misplaced = defaults.iter().filter(|&&it| has_key(it, TIMEOUT));
            self.slips.extend(misplaced.map(|&choice| {
                let help = "put it on a row above the choices: `menu [#timeout: 5]`";
                warning(choice, "a `[#timeout]` on a choice starts no clock", help)
            }));
            return;
        }
        let is_seconds = |it: Value| it.as_float().is_some_and(|seconds| seconds > 0.0);
        let is_timed = menu.own_data().get(TIMEOUT).is_none_or(is_seconds);
        if defaults.is_empty() {
            // What an offer brings in may have one.
            if is_timed && items.iter().all(|&it| it.is_choice() && !has_key(it, DEFAULT)) {
                self.without_default.push(warning(
                    menu,
                    "this menu has a `[#timeout]` but no `[#default]`, so its clock does not run",
                    "mark the choice to take when time is up with `[#default]`; if the game has a \
                     clock of its own, `[#default: false]` on any choice says so",
                ));
            }
            return;
        }
        if !is_timed {
            let message = "this `[#timeout]` is not a number above 0, so the clock does not run";
            self.slips.push(warning(menu, message, "give it in seconds: `[#timeout: 2.5]`"));
        }
        let is_fallback = |it: At| it.choice_rules(menu).is_fallback;
        let is_always_there = |it: At| {
            let is_direct = it.written_parent().is_some_and(|parent| parent.pos == menu.pos);
            let is_enabled = it.choice_rules(menu).needs.iter().all(Option::is_none);
            let is_shown = it.is_certain() && menu.own_once().is_none() && !is_fallback(it);
            it.is_choice() && is_direct && is_enabled && is_shown
        };
        let mut sure = None;
        for &choice in &defaults {
            if is_fallback(choice) && items.iter().any(|&it| is_always_there(it)) {
                self.slips.push(warning(
                    choice,
                    "this `[#default]` is never taken, since a fallback is hidden here",
                    "time can only take a choice that is on show, so remove `[fallback]`",
                ));
            } else if let Some(first) = sure {
                let message = "this `[#default]` is never taken, since another comes first";
                let help = "remove one, or give the first a condition";
                self.slips
                    .push(warning(choice, message, help).with_related(place(first), "the first"));
            } else if is_always_there(choice) && choice.own_data().get(DEFAULT).is_some() {
                sure = Some(choice);
            }
        }
    }
}

/// Its choices and offers, with those under a `pick`.
fn items_of(menu: At) -> Vec<At> {
    let (mut items, mut pending) = (Vec::new(), vec![menu]);
    while let Some(row) = pending.pop() {
        let children = Vec::from_iter(row.written_children().map(At::without_overrides));
        if row.pos == menu.pos || row.is_pick() && !children.is_empty() {
            pending.extend(children.into_iter().rev());
        } else {
            items.push(row);
        }
    }
    items
}

fn is_worked_out(row: At, key: &str) -> bool {
    row.live_data().any(|it| it.0 == key)
}

fn has_key(row: At, key: &str) -> bool {
    row.own_data().get(key).is_some() || is_worked_out(row, key)
}

fn may_be_default(row: At) -> bool {
    row.own_data().get(DEFAULT) == Some(Value::Bool(true)) || is_worked_out(row, DEFAULT)
}
