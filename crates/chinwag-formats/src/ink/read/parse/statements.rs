//! Runs of lines, and the lines of logic.

use super::Parser;
use crate::ink::model::{Kind, Operator};
use crate::ink::read::faults::Outcome;
use crate::ink::read::tree::{Form, Item, Term};
use crate::tokens::TokenCursor;

impl Parser<'_> {
    /// The lines up to a heading or, in braces, to the end of the branch.
    pub fn statements(&mut self, in_braces: bool) -> Outcome<Vec<Item>> {
        if in_braces && self.dash() {
            return self.fail("a gather cannot stand in braces, where a branch has only one `-`");
        }
        let mut items = Vec::new();
        loop {
            self.blank_lines();
            self.blanks();
            let rest = self.rest();
            let is_branch = in_braces && rest.starts_with('-') && !rest.starts_with("->");
            if rest.is_empty() || is_branch || self.next_heading()?.is_some() {
                return Ok(items);
            }
            items.extend(self.comments_through(self.here().line));
            if !self.statement(&mut items)? {
                return Ok(items);
            }
        }
    }

    /// Tells whether there was one.
    fn statement(&mut self, out: &mut Vec<Item>) -> Outcome<bool> {
        let at = self.here();
        if let Some(diverts) = self.diverts()? {
            out.extend(diverts);
        } else if let Some(form) = self.gather()? {
            out.push(Item { at, form });
            return Ok(true);
        } else if let Some(form) = self.choice()? {
            out.push(Item { at, form });
        } else if let Some(form) = self.attempt(Self::declaration)? {
            out.push(Item { at, form });
        } else if self.eat("~") {
            let calls = self.state.calls;
            out.push(Item { at, form: self.logic()? });
            // A function may print, so ink ends the line of any call.
            out.extend((self.state.calls > calls).then(|| Item::plain(at, Kind::Newline)));
        } else if let Some(line) = self.line_of_text()? {
            out.extend(line);
        } else {
            return Ok(false);
        }
        self.end_of_line()?;
        Ok(true)
    }

    /// What follows a `~`.
    fn logic(&mut self) -> Outcome<Form> {
        self.blanks();
        if self.keyword("return") {
            return Ok(Form::Return(self.expression()?));
        } else if let Some(assignment) = self.attempt(Self::assignment)? {
            return Ok(assignment);
        }
        match self.required_expression("an assignment, a call or `return` after `~`")? {
            call @ Term::Call(_) => Ok(Form::Run(call)),
            Term::Step(name, operator) => Ok(Form::Step { name, operator, amount: Term::Int(1) }),
            _ => self.fail("a `~` line must be an assignment, a call or `return`"),
        }
    }

    fn assignment(&mut self) -> Outcome<Option<Form>> {
        let declares = self.keyword("temp");
        self.blanks();
        let Some(name) = self.name().map(str::to_owned) else {
            return if declares { self.expected("a name after `temp`") } else { Ok(None) };
        };
        self.blanks();
        let Some(sign) = self.eat_any("= += -=") else {
            return if declares { self.expected("`=` and a value") } else { Ok(None) };
        };
        let value = self.required_expression("a value to assign")?;
        Ok(Some(match sign {
            "+=" => Form::Step { name, operator: Operator::Add, amount: value },
            "-=" => Form::Step { name, operator: Operator::Subtract, amount: value },
            _ => Form::Assign { name, value, declares },
        }))
    }
}
