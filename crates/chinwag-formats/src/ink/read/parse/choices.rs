//! The lines of choices and gathers.

use super::Parser;
use crate::ink::model::Kind;
use crate::ink::read::faults::Outcome;
use crate::ink::read::tree::{Choice, Form, Term};
use crate::tokens::TokenCursor;

impl Parser<'_> {
    pub fn gather(&mut self) -> Outcome<Option<Form>> {
        let depth = std::iter::from_fn(|| self.dash().then_some(())).count();
        if depth == 0 {
            return Ok(None);
        }
        Ok(Some(Form::Gather { depth, label: self.attempt(Self::label)? }))
    }

    pub fn choice(&mut self) -> Outcome<Option<Form>> {
        let Some(bullet) = self.eat_any("* +") else { return Ok(None) };
        if self.state.in_choice {
            return self.fail("a choice cannot stand within the text of another");
        }
        let depth = 1 + std::iter::from_fn(|| self.eat_ahead(bullet).then_some(())).count();
        self.blanks();
        let label = self.attempt(Self::label)?;
        self.blanks();
        if label.is_some() {
            self.eat("\n");
        }
        let conditions = self.choice_conditions()?;
        self.blanks();

        self.state.in_choice = true;
        let (start, mut bracketed, mut body) = (self.content()?, Vec::new(), Vec::new());
        if self.eat("[") {
            bracketed = self.content()?;
            self.expect("]", "to close the `[` of the choice")?;
            body = self.content()?;
        }
        let is_fallback = start.is_empty() && bracketed.is_empty() && body.is_empty();
        body.extend(self.diverts()?.into_iter().flatten());
        body.push(self.item(Form::Plain(Kind::Newline)));
        self.state.in_choice = false;

        Ok(Some(Form::Choice(Box::new(Choice {
            depth,
            label,
            place: 0,
            is_sticky: bullet == "+",
            is_fallback,
            conditions,
            start,
            bracketed,
            body,
        }))))
    }

    fn choice_conditions(&mut self) -> Outcome<Vec<Term>> {
        let (mut conditions, mut operators) = (Vec::new(), 0);
        while self.eat("{") {
            conditions.push(self.required_expression("the choice's condition")?);
            // The conditions become one expression, with `and` between them.
            operators += self.state.operators + usize::from(conditions.len() > 1);
            self.check_operators(operators)?;
            self.expect("}", "after the choice's condition")?;
            self.eat_ahead("\n");
            self.blanks();
        }
        Ok(conditions)
    }

    fn label(&mut self) -> Outcome<Option<String>> {
        if !self.eat("(") {
            return Ok(None);
        }
        self.blanks();
        let Some(name) = self.name() else { return Ok(None) };
        self.expect(")", "after the label")?;
        Ok(Some(name.to_owned()))
    }
}
