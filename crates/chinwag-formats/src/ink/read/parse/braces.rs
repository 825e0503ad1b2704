//! What stands in braces: a value, a condition or a sequence.

use super::Parser;
use crate::ink::model::{Kind, Order};
use crate::ink::read::faults::{Outcome, fail};
use crate::ink::read::tree::{Branch, DEEPEST_BLOCK, Form, Item, Term, too_deep};
use crate::tokens::TokenCursor;

const ORDER_WORDS: [(&str, char); 4] =
    [("once", '!'), ("cycle", '&'), ("shuffle", '~'), ("stopping", '$')];

impl Parser<'_> {
    /// From after the `{` to after the `}`.
    pub fn braces(&mut self) -> Outcome<Form> {
        if self.brace_depth == DEEPEST_BLOCK {
            return self.fail(too_deep());
        }
        let (opening, in_string) = (self.here().line, self.state.in_string);
        self.brace_depth += 1;
        self.blanks();
        let form = if let Some(order) = self.attempt(Self::order)? {
            Form::Sequence { order, branches: self.sequence()? }
        } else if self.eat("\n") {
            self.block_of_conditions(None)?
        } else {
            self.unmarked()?
        };
        if !self.eat_ahead("}") {
            return self.expected(&format!("`}}` to close the `{{` of line {opening}"));
        }
        self.brace_depth -= 1;
        self.state.in_string = in_string;
        if self.brace_depth == 0 && !self.is_sequence.is_empty() {
            self.is_sequence = Default::default();
        }
        Ok(form)
    }

    /// Braces that open with words or with an expression. Where both readings fit, as in
    /// `{a || b}`, ink takes the sequence.
    fn unmarked(&mut self) -> Outcome<Form> {
        let start = self.state;
        let key = (start.offset, start.in_string);
        let known = self.is_sequence.get(&key).copied();
        let value = if known == Some(true) { None } else { self.test()? };
        let value = match value {
            Some(query) if self.eat(":") => return self.conditional(query),
            value => value.filter(|_| self.ahead().starts_with('}')),
        };
        let after_value = self.state;
        if known != Some(false) {
            self.state = start;
            let branches = self.inline_branches()?;
            let is_sequence = branches.len() > 1 && self.ahead().starts_with('}');
            self.is_sequence.insert(key, is_sequence);
            if is_sequence || branches.len() > 1 && value.is_none() {
                return Ok(Form::Sequence { order: Order::Stopping, branches });
            }
        }
        let Some(value) = value else {
            self.state = start;
            return self.expected("a value, a condition or a sequence, and then `}`");
        };
        self.state = after_value;
        Ok(Form::Print(value))
    }

    fn test(&mut self) -> Outcome<Option<Term>> {
        match self.expression()? {
            Some(Term::Step(..)) => self.fail("`++` and `--` belong on a `~` line of their own"),
            test => Ok(test),
        }
    }

    fn order(&mut self) -> Outcome<Option<Order>> {
        let mut signs = self.take_while(|c| ORDER_WORDS.iter().any(|it| it.1 == c)).to_owned();
        if signs.is_empty() {
            while let Some((_, sign)) = ORDER_WORDS.into_iter().find(|it| self.keyword(it.0)) {
                signs.push(sign);
                self.blanks();
            }
            if signs.is_empty() || !self.eat(":") {
                return Ok(None);
            }
        }
        Ok(Some(match ORDER_WORDS.map(|it| signs.contains(it.1)) {
            [true, false, false, false] => Order::Once,
            [false, true, false, false] => Order::Cycle,
            [false, false, true, false] => Order::Shuffle,
            [false, false, false, true] => Order::Stopping,
            [true, false, true, false] => Order::ShuffleOnce,
            [false, false, true, true] => Order::ShuffleStopping,
            _ => {
                return self.fail("only `once` or `stopping` can be combined, each with `shuffle`");
            }
        }))
    }

    fn inline_branches(&mut self) -> Outcome<Vec<Vec<Item>>> {
        let mut branches = vec![self.content()?];
        while self.eat("|") {
            branches.push(self.content()?);
        }
        Ok(branches)
    }

    fn sequence(&mut self) -> Outcome<Vec<Vec<Item>>> {
        let mut branches = Vec::new();
        if self.eat_ahead("\n") {
            self.blank_lines();
            while self.dash() {
                let (at, mut body) = (self.here(), self.statements(true)?);
                if !body.iter().all(Item::is_comment) {
                    body.insert(0, Item::plain(at, Kind::Newline));
                }
                branches.push(body);
            }
        } else {
            branches = self.inline_branches()?;
            if matches!(&branches[..], [only] if only.is_empty()) {
                branches.clear();
            }
        }
        if branches.is_empty() { self.expected("the sequence's elements") } else { Ok(branches) }
    }

    /// From after the colon.
    fn conditional(&mut self, query: Term) -> Outcome<Form> {
        if self.eat_ahead("\n") {
            return self.block_of_conditions(Some(query));
        }
        let (at, mut bodies) = (self.here(), self.inline_branches()?);
        if bodies.len() > 1 && bodies.last().is_some_and(Vec::is_empty) {
            bodies.pop();
        }
        if bodies.len() > 2 {
            return self.fail("a condition within a line has one or two branches, and no more");
        } else if bodies[0].is_empty() {
            return self.fail("there must be something after the condition's `:`, if only a blank");
        }
        let mut test = Some(query);
        let branches = bodies.into_iter().map(|body| Branch { at, test: test.take(), body });
        Ok(Form::If { subject: None, branches: branches.collect() })
    }

    /// From the start of the line after the `{`.
    fn block_of_conditions(&mut self, mut query: Option<Term>) -> Outcome<Form> {
        let mut opening = self.here();
        opening.line -= 1;
        self.blank_lines();
        let mut branches = Vec::new();
        let is_bare = !self.ahead().starts_with('-') || self.ahead().starts_with("->");
        if is_bare && query.is_some() {
            branches.push(Branch { at: opening, test: None, body: self.branch_body(true)? });
        }
        while self.dash() {
            let (at, before) = (self.here(), self.state);
            let is_else = self.keyword("else") && self.eat_ahead(":");
            let mut test = None;
            if !is_else {
                self.state = before;
                test = self.attempt(|it| Ok(it.test()?.filter(|_| it.eat(":"))))?;
            }
            if is_bare && !is_else {
                return fail(at, "only `- else:` can follow the lines straight under a condition");
            } else if is_else && branches.is_empty() && query.is_some() {
                branches.push(Branch { at: opening, test: None, body: Vec::new() });
            }
            let body = self.branch_body(test.is_none())?;
            branches.push(Branch { at, test, body });
        }
        if query.is_some() && branches.iter().all(|it| it.test.is_none()) {
            branches.iter_mut().take(1).for_each(|first| first.test = query.take());
        }
        if branches.iter().all(|it| it.test.is_none()) {
            return fail(opening, "this block has no branch with a condition");
        } else if let Some(early) = branches.iter().rev().skip(1).rfind(|it| it.test.is_none()) {
            let cause = "only the last branch can be `else`, or lack a condition and its `:`";
            return fail(early.at, cause);
        }
        branches.iter_mut().for_each(|it| it.body.insert(0, Item::plain(it.at, Kind::Newline)));
        Ok(Form::If { subject: query, branches })
    }

    fn branch_body(&mut self, needs_content: bool) -> Outcome<Vec<Item>> {
        let body = self.statements(true)?;
        if needs_content && body.iter().all(Item::is_comment) {
            return self.expected("something in this branch");
        }
        Ok(body)
    }
}
