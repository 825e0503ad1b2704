//! The lines that open with a word in capitals.

use super::Parser;
use crate::ink::model::Kind;
use crate::ink::read::faults::Outcome;
use crate::ink::read::tree::{Entry, Form, Item, Term};
use crate::tokens::TokenCursor;

impl Parser<'_> {
    pub fn declaration(&mut self) -> Outcome<Option<Form>> {
        Ok(Some(if self.keyword("TODO") {
            self.eat_ahead(":");
            match self.rest_of_line() {
                "" => return Ok(None),
                task => Form::Todo(format!("TODO: {task}")),
            }
        } else if self.keyword("VAR") {
            self.global(false)?
        } else if self.keyword("CONST") {
            self.global(true)?
        } else if self.keyword("LIST") {
            self.list()?
        } else if self.keyword("EXTERNAL") {
            let name = self.required_name("the external function's name")?;
            self.expect("(", "and the parameters, even if there are none")?;
            let parameters = self.parameters()?.into_iter().map(|it| it.name).collect();
            Form::External { name, parameters }
        } else if self.rest().starts_with("INCLUDE") {
            self.state.offset += "INCLUDE".len();
            match self.rest_of_line() {
                "" => return self.expected("a file to include"),
                path => Form::Include(path.to_owned()),
            }
        } else {
            return Ok(None);
        }))
    }

    fn global(&mut self, is_constant: bool) -> Outcome<Form> {
        let name = self.required_name("a name to declare")?;
        self.expect("=", "and a first value")?;
        let value = self.required_expression("a first value")?;
        let is_words = |it: &Item| matches!(it.form, Form::Plain(Kind::Text(_) | Kind::Newline));
        let cause = match &value {
            _ if self.rest().starts_with(',') => "a list is declared with `LIST`",
            Term::Text(items) if !items.iter().all(is_words) => {
                "a declared string cannot have logic in it"
            }
            Term::Bool(_) | Term::Int(_) | Term::Float(_) | Term::Text(_) | Term::Address(_) => "",
            _ if is_constant => "a constant must be a number, a string or a divert target",
            Term::Name(_) | Term::Items(_) => "",
            _ => "a first value must be a number, a string, a constant, a list or a divert target",
        };
        if cause.is_empty() {
            Ok(Form::Global { name, value, is_constant })
        } else {
            self.fail(cause)
        }
    }

    fn list(&mut self) -> Outcome<Form> {
        let name = self.required_name("the list's name")?;
        self.expect("=", "and the list's items")?;
        let mut entries = Vec::<Entry>::new();
        loop {
            self.blank_lines();
            entries.push(self.entry(entries.last().map_or(1, |it| it.number.saturating_add(1)))?);
            let end = self.state;
            self.blank_lines();
            if !self.eat_ahead(",") {
                self.state = end;
                return Ok(Form::List { name, entries });
            }
        }
    }

    /// `a`, `(a)`, `a = 2`, `(a) = 2` or `(a = 2)`
    fn entry(&mut self, mut number: i64) -> Outcome<Entry> {
        let is_on = self.eat_ahead("(");
        let name = self.required_name("the name of a list item")?;
        let is_open = is_on && !self.eat(")");
        if self.eat_ahead("=") {
            let is_negative = self.eat_ahead("-");
            self.blanks();
            let Some(Term::Int(size)) = self.number()? else {
                return self.expected("a whole number for the list item");
            };
            number = if is_negative { -size } else { size };
        }
        if is_open {
            self.expect(")", "after the list item")?;
        }
        Ok(Entry { name, number, is_on })
    }
}
